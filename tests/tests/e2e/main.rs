//! End-to-end tests of the `strata` command: one module a topic, in one binary to keep linking short.
//!
//! A test starts from a [`sandbox::Sandbox`]:
//!
//! ```text
//! let sandbox = Sandbox::new();
//! sandbox.write("home/.claude/settings.json", r#"{"model": "opus"}"#);
//! sandbox.run(&["claude", "get", "model"]).check(expect![[r#"
//!     opus
//! "#]]);
//! ```
//!
//! `UPDATE_EXPECT=1 cargo test -p strata-tests` rewrites the inline snapshots.
#![cfg(unix)]

mod bundled;
mod can;
mod check;
mod codes;
mod conformance;
mod diff;
mod docs;
mod edit;
mod embedded;
mod fleet;
mod flowcast;
mod hermes;
mod hermes_homes;
mod json;
mod languages;
mod lsp;
mod manifest;
mod mistakes;
mod moving;
mod overview;
mod policy;
mod reading;
mod report;
mod sandbox;
mod secrets;
mod service;
mod strength;
mod terminal;
mod watch;

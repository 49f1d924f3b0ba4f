//! What a person asks of any app's settings: a check, a diff, a reviewed edit, and reports as data.
//!
//! Each takes a [`Tool`]. An [`App`](config_sources::App) is one as it is. A type of your own can
//! add what only your app knows, such as which changes loosen it.
//!
//! ```
//! use config_sources::{App, Host, Inline, map};
//! use config_tool::check::Report;
//!
//! let app = App::new("acme")
//!     .sample(map! { "timeout" => 30 })
//!     .layer("user", Inline::json(r#"{"timeuot": 5}"#));
//!
//! let report = Report::of(&app, &Host::rooted("/nowhere"))?;
//! assert_eq!(report.findings[0].diagnostic.code, "misspelt-key");
//! # Ok::<(), config_sources::Error>(())
//! ```
//!
//! This crate knows no particular app, and nothing of the terminal.

pub mod check;
pub mod codes;
pub mod diff;
mod edit;
pub mod expect;
mod install;
#[cfg(feature = "manifest")]
pub mod manifest;
mod reference;
mod release;
pub mod report;
mod tool;

pub use edit::{Aim, Move, edit, edit_all};
pub use install::{Install, Installed};
pub use reference::{Setting, settings, template};
pub use release::{Basis, nearest_release, newer_release, older_release};
pub use tool::{Tool, Topic};

//! Declare an app's layered settings, load them, and ask where any value came from.
//!
//! ```
//! use config_sources::{App, Env, File, Host, Inline};
//!
//! let app = App::new("acme")
//!     .layer("defaults", Inline::json(r#"{"server": {"port": 8080}}"#))
//!     .layer("user", File::new("~/.acme/config.json"))
//!     .layer("env", Env::prefixed("ACME_"))
//!     .union("plugins");
//!
//! // A staged machine. `app.load()` would read the real one.
//! let scratch = tempfile::tempdir()?;
//! let config = app.load_on(&Host::rooted(scratch.path()).with_var("ACME_SERVER_PORT", "81"))?;
//! assert_eq!(config.get::<u16>("server.port")?, 81);
//! println!("{}", config.explain("server.port")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | declare layers and rules | [`App`] |
//! | read files | [`File`], [`FirstOf`], [`Upward`], [`DropIns`], [`Profile`] |
//! | read variables, flags and defaults | [`Env`], [`Overrides`], [`Inline`] |
//! | get typed values, and explain them | [`Snapshot`] |
//! | change a file | [`App::edit`], [`Transaction`] |
//! | test without touching the machine | [`Host`] |
//! | extend it | [`Source`], [`Format`], [`Pass`] |
//!
//! Everything in `config-core` is re-exported, so one dependency is enough. This crate knows nothing
//! of policy (`config-policy`) or of watching (`config-watch`).

mod app;
pub mod codes;
mod edit;
mod format;
mod homes;
mod host;
mod json_schema;
mod layers;
mod passes;
mod source;
mod trigger;

pub use app::{App, Loaded};
pub use config_core::*;
pub use edit::*;
pub use format::*;
pub use homes::{Choice, Custody, Home, Homes, PackageManager};
pub use host::*;
pub use json_schema::JsonSchema;
pub use layers::*;
pub use passes::*;
pub use source::{Context, Dependencies, Pass, Source};
pub use trigger::Trigger;

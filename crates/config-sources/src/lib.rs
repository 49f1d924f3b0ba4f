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
mod clock;
mod discovery;
mod edit;
mod env;
#[cfg(feature = "figment")]
mod figment;
mod file;
mod first_of;
mod format;
#[cfg(feature = "process")]
mod git;
mod homes;
mod host;
mod inline;
mod interpolate;
mod migrate;
mod paths;
#[cfg(feature = "process")]
pub mod process;
mod read;
mod source;
mod view;

#[cfg(feature = "figment")]
pub use self::figment::FromFigment;
pub use app::{App, Loaded};
pub use clock::{Clock, ManualClock};
pub use config_core::*;
pub use discovery::{DropIns, Profile, Upward};
pub use edit::{Backend, Edit, Editor, FileChange, Journal, Modes, Target, Transaction, Written};
pub use env::{Env, Overrides, leaf_variables};
pub use file::File;
pub use first_of::FirstOf;
pub use format::*;
pub use homes::{Choice, Custody, Home, Homes, Manager};
pub use host::{Host, Platform};
pub use inline::Inline;
pub use interpolate::{Interpolate, MAX_EXPANDED_BYTES};
pub use migrate::{Migration, Migrations, Rewrite};
pub use read::{MAX_FILE_BYTES, decode};
pub use source::{Context, Dependencies, Pass, Source};
pub use view::FileView;

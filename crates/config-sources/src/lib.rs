//! Declare an app's layered settings, load them, and ask where any value came from.
//!
//! ```
//! use config_sources::{App, File, Host, Inline};
//!
//! let config = App::new("acme")
//!     .layer("defaults", Inline::json(r#"{"server": {"port": 8080}}"#))
//!     .layer("user", File::new("~/.acme/config.json"))
//!     .union("plugins")
//!     .load_on(&Host::rooted(tempfile::tempdir()?.path()))?;
//! assert_eq!(config.get::<u16>("server.port")?, 8080);
//! println!("{}", config.explain("server.port")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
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
mod leaf_variables;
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
pub use edit::{Backend, Edit, Editor, Journal, Modes, Revision, Target, Transaction, Written};
pub use env::{Env, Overrides};
pub use file::File;
pub use first_of::FirstOf;
pub use format::*;
pub use homes::{Choice, Custody, Home, Homes, Manager};
pub use host::{Host, Platform};
pub use inline::Inline;
pub use interpolate::{Interpolate, MAX_EXPANDED_BYTES};
pub use leaf_variables::leaf_variables;
pub use migrate::{Migration, Migrations, Rewrite};
pub use read::{MAX_FILE_BYTES, decode};
pub use source::{Context, Dependencies, Pass, Source};
pub use view::FileView;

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
//! | declare layers and rules | [`App`], [`App::conventional`] |
//! | read files | [`File`], [`FirstOf`], [`Upward`], [`DropIns`], [`Profile`] |
//! | read variables, flags and defaults | [`Env`], [`Overrides`], [`Inline`] |
//! | get typed values, and explain them | [`Snapshot`] |
//! | change a file | [`App::edit`], [`Transaction`] |
//! | test without touching the machine | [`Host`] |
//! | extend it | [`Source`], [`Format`], [`passes::Pass`] |
//!
//! The root has what most programs need, and the modules have the rest. They include `config-core`, so
//! one dependency is enough. This crate knows nothing of policy (`config-policy`) or of watching
//! (`config-watch`).

mod app;
pub mod codes;
pub mod edit;
pub mod format;
pub mod homes;
pub mod host;
mod json_schema;
mod layers;
pub mod passes;
pub mod source;
mod trigger;
mod typed;

pub use app::App;
pub use config_core::{
    Cost, Diagnostic, Document, Error, ErrorKind, Field, KeyPath, Layer, Merge, Segment, Severity,
    Shape, Snapshot, Trust, Unknown, Value, declare_codes, declare_flaws, flaw, map, msg,
};
pub use edit::{Backend, Edit, Editor, Journal, Migrations, Target, Transaction, Written};
#[cfg(feature = "toml")]
pub use format::Toml;
#[cfg(feature = "yaml")]
pub use format::Yaml;
pub use format::{Dotenv, Format, Json, Jsonc};
pub use homes::{Custody, Homes};
pub use host::Host;
#[cfg(feature = "figment")]
pub use layers::FromFigment;
pub use layers::{DropIns, Env, File, FirstOf, IfTrusted, Inline, Overrides, Profile, Upward};
pub use source::{Context, Source};
pub use typed::Faults;
#[cfg(feature = "schema")]
pub use typed::Secret;

/// Why a key has its value, and what became of each layer.
pub mod explain {
    pub use config_core::{Candidate, Explanation, Outcome, Status, Step};
}

/// What an app declares about its keys, for rules of your own.
pub mod rules {
    pub use config_core::{Claim, Claims, Pattern, Rules, TrustRules};
}

/// Sentences for people, which can be translated.
pub mod message {
    pub use config_core::{CodeTable, Message, Tally, ToMessage, closest, printable};
}

/// Which keys exist, and what their values may be.
pub mod schema {
    pub use crate::json_schema::JsonSchema;
    pub use config_core::{
        Checked, Checker, Form, KeyInfo, Kind, Refine, Salvage, Schema, Schemas, Verdict,
    };
}

/// Finding and masking secrets.
pub mod secrets {
    pub use config_core::{Evidence, MASK, Secrets, Snippet};
}

/// The parts of a [`Value`], and where each is written.
pub mod tree {
    pub use config_core::{
        Change, Encoding, Location, MAX_TYPED_DEPTH, Map, Origin, Text, ToKey, Type, View,
    };
}

//! Layered settings with an origin on every value.
//!
//! [`Layer`]s merge by [`Rules`] into an immutable [`Snapshot`], which gives typed values and
//! explains any key: its value, where that was set, what lost, and why.
//!
//! ```
//! use config_core::{Document, Layer, Merge, Rules, Snapshot, Value, map};
//!
//! let layer = |name: &'static str, settings: Value| {
//!     let document = Document::labelled(name);
//!     Layer::new(name, document.clone(), document.adopt(settings))
//! };
//! let mut rules = Rules::new();
//! rules.merge("plugins".parse()?, Merge::Union);
//!
//! let snapshot = Snapshot::new(
//!     vec![
//!         layer("user", map! { "port" => 80, "plugins" => Value::from_iter(["a"]) }),
//!         layer("project", map! { "port" => 8080, "plugins" => Value::from_iter(["a", "b"]) }),
//!     ],
//!     rules,
//! );
//! assert_eq!(snapshot.get::<u16>("port")?, 8080);
//! assert_eq!(snapshot.get::<Vec<String>>("plugins")?, ["a", "b"]);
//! assert_eq!(snapshot.explain("port")?.candidates[0].outcome.as_str(), "shadowed");
//! # Ok::<(), config_core::Error>(())
//! ```
//!
//! This crate knows nothing of files, processes or clocks. To read settings from those, start with
//! `config-sources`.

pub mod codes;
mod diagnostic;
mod error;
mod explain;
mod extract;
#[cfg(feature = "figment")]
mod figment;
mod key;
mod merge;
mod message;
mod schema;
mod secrets;
mod snapshot;
mod tree;

pub use diagnostic::{CodeTable, Cost, Diagnostic, Severity, Tally};
pub use error::{Error, ErrorKind};
pub use explain::{Candidate, Explanation, Outcome, Step};
pub use key::{KeyPath, Pattern, Segment, ToKey};
pub use merge::{Claim, Claims, Merge, Rules, Trust, TrustRules};
pub use message::{Message, ToMessage};
pub use schema::{
    Checked, Checker, Field, Form, KeyInfo, Kind, Refine, Salvage, Schema, Schemas, Shape, Unknown,
    Verdict,
};
pub use secrets::{Evidence, MASK, Secrets, Snippet};
pub use snapshot::{Draft, Layer, Snapshot, Status};
pub use tree::{
    Change, Document, Encoding, Location, Map, Origin, Text, Type, Value, View, closest, printable,
};
// Not API: `config-sources` needs these, and so depends on one exact version of this crate.
#[doc(hidden)]
pub use {
    extract::probe::TypeSchema, extract::settings::Fit, extract::settings::OwnDefaults,
    key::spelling::Spelling, snapshot::late_keys::GuessedKeys,
};

/// The deepest nesting that passes through serde, which recurses once a level.
pub const MAX_TYPED_DEPTH: usize = 128;

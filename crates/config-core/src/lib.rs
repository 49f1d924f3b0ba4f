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

mod candidates;
mod check;
mod children;
mod diagnostic;
mod diff;
mod error;
mod explain;
mod extract;
#[cfg(feature = "figment")]
mod figment;
mod guesses;
mod index;
mod json;
mod json_schema;
mod key;
mod layer;
mod ledger;
mod map;
mod merge;
mod mismatch;
mod origin;
mod pattern;
mod redact;
mod rules;
mod secrets;
mod shape;
mod snapshot;
mod snippet;
mod spelling;
mod text;
mod trust;
mod value;
mod walk;

pub use check::{Checked, Checker, Verdict};
pub use diagnostic::{Cost, Diagnostic, Severity};
pub use diff::Change;
pub use error::{Error, ErrorKind};
pub use explain::{Candidate, Explanation, Outcome, Step};
pub use key::{KeyPath, Segment, ToKey};
pub use layer::{Layer, Status};
pub use map::Map;
pub use merge::Merge;
pub use origin::{Document, Encoding, Location, Origin};
pub use pattern::Pattern;
pub use rules::Rules;
pub use secrets::{MASK, Secrets};
pub use shape::{Field, Form, Kind, Refine, Salvage, Shape, Unknown};
pub use snapshot::{Draft, Snapshot};
pub use snippet::Snippet;
pub use text::{Text, closest, printable};
pub use trust::{Claim, Hearing, Trust};
pub use value::{Value, View};

// Not API: `config-sources` needs these, and so depends on one exact version of this crate.
#[doc(hidden)]
pub use {guesses::Guesses, spelling::Spelling};

/// The deepest nesting that passes through serde, which recurses once a level.
pub const MAX_TYPED_DEPTH: usize = 128;

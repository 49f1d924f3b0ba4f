//! The shape of a settings file. The tables are generated from `data/claude-keys.json`; the modules
//! here are the checks that those tables name.

mod credentials;
mod entries;
pub(super) mod forms;
mod free_content;
pub(super) mod guard_hooks;
pub(super) mod hooks;
pub(super) mod javascript;
pub(super) mod passes;
pub(super) mod permission;
mod sandbox;
mod values;

use config_sources::schema::{Form, Salvage};
use config_sources::{Field, Shape, Unknown, Value};

use super::releases::Version;

/// The keys of a settings file, from some release on.
pub(crate) struct Keys {
    pub(crate) since: Version,
    pub(crate) settings: &'static Shape,
    /// Each top-level key and its family.
    pub(crate) families: &'static [(&'static str, &'static str)],
}

/// A value that the program does not check.
static UNCHECKED: Shape = Shape::any().refined(javascript::unchecked);

include!(concat!(env!("OUT_DIR"), "/claude_shapes.rs"));

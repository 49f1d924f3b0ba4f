//! The shape of a settings file. The tables are generated from `data/claude-keys.json`; the modules
//! here are the checks that those tables name.

mod credentials;
mod entries;
pub(super) mod forms;
pub(super) mod hooks;
pub(super) mod javascript;
pub(super) mod permission;

use config_sources::schema::{Form, Salvage};
use config_sources::{Field, Shape, Unknown, Value};

use super::releases;

/// A value that the program does not check.
static UNCHECKED: Shape = Shape::any().refined(javascript::unchecked);

include!(concat!(env!("OUT_DIR"), "/claude_shapes.rs"));

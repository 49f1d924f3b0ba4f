//! The shape of a settings file. The tables are generated from `data/claude-keys.json` and
//! `data/claude-changes.json`, one for each release; the modules here are the checks that they name.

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

/// A value that the program does not check.
static UNCHECKED: Shape = Shape::any().refined(javascript::unchecked);

include!(concat!(env!("OUT_DIR"), "/claude_shapes.rs"));

//! The shape of a settings file. The tables are generated from `data/claude-keys.json`; the modules
//! here are the checks that those tables name.

mod credentials;
mod entries;
mod forms;
mod hooks;
mod javascript;
mod permission;

use config_sources::{Field, Form, Salvage, Shape, Unknown};

/// A value that the program does not check.
static UNCHECKED: Shape = Shape::any().refined(javascript::unchecked);

include!(concat!(env!("OUT_DIR"), "/claude_shapes.rs"));

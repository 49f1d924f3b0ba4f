//! The value tree: values, maps, shared text, and where each was written.

pub(crate) mod children;
pub(crate) mod diff;
pub(crate) mod index;
pub(crate) mod json;
pub(crate) mod map;
pub(crate) mod origin;
mod outline;
pub(crate) mod text;
pub(crate) mod value;
pub(crate) mod walk;

pub use diff::Change;
pub use map::Map;
pub use origin::{Document, Encoding, Location, Origin};
pub use text::{Text, closest, printable};
pub use value::{Type, Value, View};

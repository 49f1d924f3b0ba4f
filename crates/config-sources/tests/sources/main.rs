//! The crate, tested through its public API.

#[cfg(all(feature = "toml", feature = "yaml"))]
mod formats;
mod json_read;
mod write;

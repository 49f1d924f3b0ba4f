//! The crate, tested through its public API.

mod discovery;
mod env;
mod extract;
#[cfg(feature = "figment")]
mod figment;
#[cfg(all(feature = "toml", feature = "yaml"))]
mod formats;
mod json_read;
mod machine;
mod outline;
mod overrides;
mod schema;
mod write;

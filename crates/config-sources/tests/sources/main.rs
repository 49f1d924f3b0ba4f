//! The crate, tested through its public API.

#[cfg(all(feature = "toml", feature = "yaml"))]
mod containers;
mod discovery;
mod env;
mod extract;
#[cfg(feature = "figment")]
mod figment;
#[cfg(all(feature = "toml", feature = "yaml"))]
mod formats;
mod items;
mod json_read;
mod machine;
mod outline;
mod overrides;
#[cfg(feature = "toml")]
mod rocket;
mod schema;
mod write;

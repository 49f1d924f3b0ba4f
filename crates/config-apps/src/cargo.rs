//! Cargo's `config.toml`. Its manifest says everything.

/// The text for [`Manifest::bundled`](crate::manifest::Manifest::bundled).
pub const MANIFEST: &str = include_str!("../manifests/cargo-config.toml");

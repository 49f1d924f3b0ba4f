//! The settings of real tools, resolved as each tool resolves them.
//!
//! Each app is behind a feature of its name, uses only the engine's public API, and is a [`Tool`].
//!
//! ```
//! # #[cfg(feature = "claude")] {
//! use config_apps::Tool;
//! use config_apps::claude::{Claude, Options};
//! use config_sources::Host;
//!
//! let machine = tempfile::tempdir().unwrap();
//! let mut options = Options::default();
//! options.settings = Some(r#"{"model": "opus"}"#.to_owned());
//!
//! let settings = Claude::new(options)?.load(&Host::rooted(machine.path()))?;
//! assert_eq!(settings.get::<String>("model")?, "opus");
//! # }
//! # Ok::<(), config_sources::Error>(())
//! ```
//!
//! [`Tool`], [`check`] and [`diff`] are those of `config-tool`, so one dependency is enough. This
//! crate knows nothing of the terminal.

#[cfg(feature = "cargo")]
pub mod cargo;
#[cfg(feature = "claude")]
pub mod claude;
#[cfg(feature = "codex")]
pub mod codex;
#[cfg(any(feature = "claude", feature = "flowcast", feature = "hermes"))]
mod descriptions;
#[cfg(feature = "flowcast")]
pub mod flowcast;
#[cfg(feature = "gemini")]
pub mod gemini;
#[cfg(feature = "hermes")]
pub mod hermes;
#[cfg(any(feature = "claude", feature = "flowcast", feature = "gemini"))]
#[allow(dead_code, reason = "each app uses a part")]
mod javascript;

#[cfg(feature = "manifest")]
pub use config_tool::manifest;
pub use config_tool::{Tool, Topic, check, diff, edit, nearest_release, report};

//! A program's settings from one struct: read from layers, checked, explained, edited and reloaded.
//!
//! ```
//! use strata_config::{App, Env, File, Host};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Settings {
//!     /// Port to listen on.
//!     #[schemars(range(min = 1024))]
//!     port: u16,
//! }
//!
//! let app = App::of::<Settings>("acme")
//!     .layer("user", File::new("~/.acme.toml"))
//!     .layer("env", Env::prefixed("ACME_"));
//!
//! // A staged machine. `app.load()` would read the real one.
//! let scratch = tempfile::tempdir()?;
//! let config = app.load_on(&Host::rooted(scratch.path()).with_var("ACME_PORT", "8080"))?;
//! assert_eq!(config.extract::<Settings>()?.port, 8080);
//! println!("{}", config.explain("port")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate only re-exports. Start at [`App`].
//!
//! | Feature | Adds | Default |
//! | --- | --- | --- |
//! | `schema` | `App::of` and `Secret` | yes |
//! | `json`, `toml`, `yaml` | each format | yes |
//! | `watch` | the module `watch`: settings that follow their files | |
//! | `policy` | the module `policy`: an administrator's tiers | |
//! | `remote` | policy from a web server | |
//! | `etcd` | settings and policy from etcd | |
//! | `cli` | the modules `cli` and `tool`: every verb as a subcommand, and their reports as data | |
//! | `figment` | a bridge in both directions | |

#[cfg(feature = "cli")]
#[doc(inline)]
pub use config_cli as cli;
#[cfg(feature = "policy")]
#[doc(inline)]
pub use config_policy as policy;
#[doc(inline)]
pub use config_sources::*;
#[cfg(feature = "cli")]
#[doc(inline)]
pub use config_tool as tool;
#[cfg(feature = "watch")]
#[doc(inline)]
pub use config_watch as watch;

//! An administrator's policy for an app's layered settings.
//!
//! To the engine a [`Policy`] is one more source. It reads its [tiers](Tier), lets the highest that
//! has settings win, and keeps the others so that what was displaced can be explained.
//!
//! ```
//! use config_policy::{ManagedFile, Policy, Tier};
//! use config_sources::{App, Host, Inline, Trust};
//!
//! let policy = Policy::new().tier(Tier::admin("file", ManagedFile::new("/etc/acme/policy.json")));
//! let app = App::new("acme")
//!     .layer("user", Inline::json(r#"{"telemetry": true, "plugins": ["mine"]}"#))
//!     .layer("policy", policy)
//!     .union("plugins")
//!     .trust("plugins", Trust::only(["policy"]).when_set("policy", "lockPlugins"));
//!
//! // A staged machine. `app.load()` would read the real one.
//! let root = tempfile::tempdir()?;
//! let file = root.path().join("etc/acme/policy.json");
//! std::fs::create_dir_all(root.path().join("etc/acme"))?;
//! std::fs::write(&file, r#"{"telemetry": false, "lockPlugins": true, "plugins": ["audit"]}"#)?;
//!
//! let config = app.load_on(&Host::rooted(root.path()))?;
//! assert!(!config.get::<bool>("telemetry")?);
//! assert_eq!(config.get::<Vec<String>>("plugins")?, ["audit"]);
//!
//! // A broken policy stops the app, rather than leaving it unprotected.
//! std::fs::write(&file, r#"{"telemetry": false,"#)?;
//! assert!(app.load_on(&Host::rooted(root.path())).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Any source can feed a tier. This crate adds [`ManagedFile`], [`Plist`], [`RegistryValue`] and
//! [`Remote`]. Once the winner is known, the [steps](Policy::step) run in order:
//!
//! | Step | Does |
//! | --- | --- |
//! | [`Across`] | reads one key from every admin tier |
//! | [`Variables`] | fills in a map of variables from the tiers that lost |
//! | [`Helpers`] | runs a program that the policy names, whose output replaces it |
//! | a closure | anything else, on the [`Composition`] |
//!
//! A broken policy stops the app, unless [`StandIns`] give the broken key a restrictive value.
//!
//! With the feature `remote`, `Fleet` feeds a tier from a web server. With the feature `etcd`, `Etcd`
//! is a layer or feeds a `Fleet`. Nothing else here uses the network, and nothing here reloads: a
//! policy tells a watcher which files, deadlines and triggers it depends on.

pub mod codes;
mod composition;
mod policy;
mod steps;
mod tiers;

pub use composition::{Composition, LoadedTier};
pub use policy::{Policy, Role, Tier};
pub use steps::across::Across;
pub use steps::helper::{
    HELPER_TIER, Helper, HelperOutcome, HelperState, Helpers, MAX_OUTPUT_BYTES, is_normal_path,
};
pub use steps::stand_in::{StandIn, StandIns};
pub use steps::variables::Variables;
#[cfg(feature = "etcd")]
pub use tiers::fleet::etcd::Etcd;
#[cfg(feature = "remote")]
pub use tiers::fleet::{Consent, Endpoint, Fetched, Fleet, FleetStatus, Server};
pub use tiers::managed_file::ManagedFile;
pub use tiers::plist::Plist;
pub use tiers::registry::{Hive, RegistryValue};
pub use tiers::remote::{Remote, RemoteState};

/// The largest policy file, property list, registry value or remote payload that is read: 2 MiB.
pub const MAX_POLICY_BYTES: u64 = 2 << 20;

/// How often a watcher should read device management's settings again, since no event tells of a
/// change to them. Claude Code polls as often.
const DEVICE_POLL: std::time::Duration = std::time::Duration::from_secs(30 * 60);

//! Policy for a made-up app, on a staged machine.

mod devices;
#[cfg(unix)]
mod helpers;
mod remote;
mod tiers;

use std::fs;
use std::path::PathBuf;

use config_policy::Policy;
use config_sources::host::ManualClock;
use config_sources::{App, Error, Host, Snapshot};

/// A scratch root with a clock that moves only when told to.
struct Machine {
    root: tempfile::TempDir,
    clock: ManualClock,
}

impl Machine {
    fn new() -> Self {
        Self { root: tempfile::tempdir().unwrap(), clock: ManualClock::new() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn host(&self) -> Host {
        Host::rooted(self.root.path()).with_clock(self.clock.clone())
    }

    fn load(&self, policy: &Policy) -> Result<Snapshot, Error> {
        app(policy).load_on(&self.host())
    }

    /// The effective settings, as JSON.
    #[track_caller]
    fn settings(&self, policy: &Policy) -> String {
        self.load(policy).unwrap().effective().to_json()
    }
}

fn app(policy: &Policy) -> App {
    App::new("acme").union("deny").layer("policy", policy.clone())
}

/// Each candidate for `key`, lowest first: its tier, value and outcome.
fn candidates(snapshot: &Snapshot, key: &str) -> Vec<String> {
    let describe = |candidate: config_sources::explain::Candidate| {
        let tier = candidate.tier.unwrap_or_default();
        format!("{tier} {} {}", candidate.value.to_json(), candidate.outcome.as_str())
    };
    snapshot.explain(key).unwrap().candidates.into_iter().map(describe).collect()
}

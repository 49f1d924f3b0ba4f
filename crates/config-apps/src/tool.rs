//! What the common verbs need to know about any app.

use config_sources::{App, Diagnostic, Error, Host, KeyPath, Map, Snapshot};

/// An app, with what it can say about its own settings. Whatever implements this has every common
/// verb of the `strata` command.
pub trait Tool: Send + Sync {
    /// The sources and rules.
    fn app(&self) -> &App;

    /// Loads the settings that `host` has. An error means that the program would refuse to start.
    fn load(&self, host: &Host) -> Result<Snapshot, Error> {
        self.app().load_on(host)
    }

    /// The release of the program whose behaviour is followed, if it has releases.
    fn release(&self) -> Option<&str> {
        None
    }

    /// The same program, started in the same way, at the [nearest](crate::nearest_release) known
    /// release to `version`.
    fn at_release(&self, version: &str) -> Result<Box<dyn Tool>, Error> {
        Err(crate::nearest_release(&[], version).expect_err("no release is known"))
    }

    /// Facts besides the settings, such as the model that would be used. They become fields of the
    /// JSON of `show`.
    fn facts(&self, _snapshot: &Snapshot, _host: &Host) -> Map {
        Map::new()
    }

    /// What someone who asks about `key` should also know. The key may be the root.
    fn remarks(&self, _snapshot: &Snapshot, _host: &Host, _key: &KeyPath) -> Vec<Diagnostic> {
        Vec::new()
    }
}

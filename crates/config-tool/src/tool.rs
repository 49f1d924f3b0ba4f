//! What the common verbs need to know about any app.

use config_sources::explain::Step;
use config_sources::schema::Schema;
use config_sources::tree::Map;
use config_sources::{
    App, Diagnostic, Edit, Error, ErrorKind, Host, Journal, KeyPath, Layer, Snapshot, Transaction,
    Value, Written,
};

use crate::check::Review;
use crate::diff::Guard;
use crate::expect::Kind;
use crate::{Basis, Installed, codes};

#[cfg(feature = "watch")]
use config_watch::{Event, Store, StoreBuilder, Watch};

/// An app, with what it can say about its own settings. Whatever implements this has every common
/// verb.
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

    /// Why that release is followed.
    fn basis(&self) -> Basis {
        Basis::Assumed
    }

    /// The newest release whose behaviour is known.
    fn newest_release(&self) -> Option<&str> {
        None
    }

    /// The oldest release whose behaviour is known, if [`release`](Self::release) can be older.
    fn oldest_release(&self) -> Option<&str> {
        None
    }

    /// The release that `host` has, followed or not. An [`Install`](crate::Install) finds it.
    fn installed(&self, _host: &Host) -> Option<Installed> {
        None
    }

    /// The same program, started in the same way, at the [nearest](crate::nearest_release) known
    /// release to `version`.
    fn at_release(&self, version: &str) -> Result<Box<dyn Tool>, Error> {
        Err(crate::nearest_release(&[], version).expect_err("no release is known"))
    }

    /// The same program at the release that the files of `host` show, if files choose its release.
    fn for_files(&self, _host: &Host) -> Option<Box<dyn Tool>> {
        None
    }

    /// The names of the app's profiles.
    fn profiles(&self, _host: &Host) -> Result<Vec<String>, Error> {
        Err(no_profiles())
    }

    /// The same program, started with one of its [`profiles`](Self::profiles).
    fn at_profile(&self, _name: &str) -> Result<Box<dyn Tool>, Error> {
        Err(no_profiles())
    }

    /// The changes that loosen the settings, which a [diff](crate::diff) calls out.
    fn guards(&self) -> Vec<Guard> {
        Vec::new()
    }

    /// What the program reads besides its settings and a [diff](crate::diff) should compare too, as
    /// layers to merge above them.
    fn compared_too(&self, _snapshot: &Snapshot, _host: &Host) -> Vec<Layer> {
        Vec::new()
    }

    /// The variables of the program's `.env` that set no key, each with its purpose, for editors.
    fn other_variables(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The JSON Schema of a settings file, for editors.
    fn schema(&self) -> Option<Value> {
        self.app().schemas().json_schema()
    }

    /// The layer that is edited unless another is named: `user`, or else the lowest that can be.
    fn user_layer(&self, host: &Host) -> String {
        let mut editable: Vec<_> = self.app().editable_layers(host).collect();
        // A layer on a server is shared, so an edit goes there last unless it is named.
        editable.sort_by_key(|name| {
            (*name != "user", self.app().target(host, name).is_ok_and(|it| it.backend.is_some()))
        });
        editable.first().copied().unwrap_or("user").to_owned()
    }

    /// The value that someone means who types `text` for `key`.
    fn typed(&self, key: &KeyPath, text: &str) -> Value {
        self.app().typed(key, text)
    }

    /// Each key that has an old name which means its opposite, and that name.
    fn opposites(&self) -> &[(KeyPath, KeyPath)] {
        &[]
    }

    /// Adds `edit` to `transaction` and commits it, under the app's own rules for writing.
    /// [`edit`](crate::edit()) calls this, and adds what the edit will not achieve.
    fn edit(
        &self,
        transaction: Transaction<'_>,
        layer: &str,
        edit: &Edit,
    ) -> Result<Written, Error> {
        self.edit_all(transaction, &[(layer, edit.clone())])
    }

    /// Like [`edit`](Self::edit), for several edits, each with its layer. All are made, or none.
    fn edit_all(
        &self,
        transaction: Transaction<'_>,
        edits: &[(&str, Edit)],
    ) -> Result<Written, Error> {
        self.commit(transaction.edit_layers(self.app(), edits))
    }

    /// Commits changes that are not one [`edit`](Self::edit), under the app's own rules for writing.
    fn commit(&self, transaction: Transaction<'_>) -> Result<Written, Error> {
        transaction.commit()
    }

    /// Where the app's edits are recorded.
    fn journal(&self, host: &Host) -> Journal {
        Journal::new(host, self.app().name())
    }

    /// Takes back the last edit in the [journal](Self::journal) of what the layers read here.
    fn undo(&self, transaction: Transaction<'_>) -> Result<Written, Error> {
        let (host, app) = (transaction.host(), self.app());
        let targets = Vec::from_iter(app.sources().filter_map(|(_, source)| source.target(host)));
        let mut files = Vec::from_iter(targets.iter().map(|target| target.path.clone()));
        if let Ok((snapshot, _)) = crate::check::load(self, host) {
            files.extend(snapshot.sources().filter_map(|layer| Some(layer.file()?.to_owned())));
        }
        self.journal(host).within(files).backends(targets).undo(transaction)
    }

    /// Facts besides the settings, such as the model that would be used. They become fields of the
    /// JSON of `show`.
    fn facts(&self, _snapshot: &Snapshot, _host: &Host) -> Map {
        Map::new()
    }

    /// What the program goes on to do with the value of `key`, as further steps of its explanation.
    fn consequences(&self, _snapshot: &Snapshot, _host: &Host, _key: &KeyPath) -> Vec<Step> {
        Vec::new()
    }

    /// What someone who looks at `topic` should also know.
    fn remarks(&self, _snapshot: &Snapshot, _host: &Host, _topic: Topic<'_>) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Adds the app's own findings to a [check](crate::check), which already has the snapshot's
    /// diagnostics and the remarks about the root.
    fn check(&self, _review: &mut Review<'_>) {}

    /// The app's own kinds of [expectation](crate::expect), ready to be judged on these settings.
    fn expectations<'a>(&self, _snapshot: &'a Snapshot, _host: &'a Host) -> Vec<Kind<'a>> {
        Vec::new()
    }

    /// A live store of the settings, whose events say when the program takes up each key.
    #[cfg(feature = "watch")]
    fn store(&self, host: &Host) -> StoreBuilder {
        Store::builder(self.app().clone(), host.clone())
    }

    /// How the program watches its files: its timing and its vetoes.
    #[cfg(feature = "watch")]
    fn watch(&self, _host: &Host) -> Watch {
        Watch::new()
    }
}

/// What [remarks](Tool::remarks) are wanted on. A key may be the root.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Topic<'a> {
    /// A key's value, as in `show` and `get`. Scripts ask often, so say only what is quick to find.
    Value(&'a KeyPath),
    /// All about a key, as in `explain` and `check`.
    Explanation(&'a KeyPath),
    /// An event of `watch` or, without one, its start.
    #[cfg(feature = "watch")]
    Watch(Option<&'a Event>),
}

fn no_profiles() -> Error {
    Error::new(ErrorKind::Usage, codes::NO_PROFILES, "this app has no profiles")
}

impl Tool for App {
    fn app(&self) -> &App {
        self
    }
}

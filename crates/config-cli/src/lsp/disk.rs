//! Hearing that a file which a check asked about has changed on the disk.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;

use config_core::{Error, Layer};
use config_sources::{App, Context, Host, Source};
use config_watch::{Store, Watch, Watcher};

use super::files::{Asked, Question};
use super::wire::Input;

const LAYER: &str = "files";

/// A store whose one source depends on the files, parses none, and rings whenever it is loaded. An
/// app's own store keeps quiet about a broken save, and about the files that only a check reads.
pub(super) struct Disk {
    store: Store,
    paths: Paths,
    _watcher: Watcher,
}

impl Disk {
    pub(super) fn watch(host: &Host, to: SyncSender<Input>) -> Result<Self, Error> {
        let paths = Paths { asked: Asked::new(), was_loaded: Arc::default(), to };
        let store = Store::open(App::new(LAYER).layer(LAYER, paths.clone()), host.clone())?;
        Ok(Self { _watcher: Watch::new().start(&store)?, store, paths })
    }

    /// Watches these paths from now on. A new one counts as changed, as it may have since it was read.
    pub(super) fn follow(&mut self, asked: Asked) {
        if asked.iter().any(|(path, what)| self.paths.asked.get(path) < Some(what)) {
            self.paths.asked = asked;
            self.store.replace(LAYER, self.paths.clone()).expect("the source cannot fail");
        }
    }

    /// Whether something has changed since the last call.
    pub(super) fn has_changed(&self) -> bool {
        self.paths.was_loaded.swap(false, Ordering::SeqCst)
    }
}

#[derive(Clone)]
struct Paths {
    asked: Asked,
    was_loaded: Arc<AtomicBool>,
    to: SyncSender<Input>,
}

impl Source for Paths {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        for (path, question) in &self.asked {
            match question {
                Question::Exists => drop(context.host().exists(path)),
                Question::Bytes => context.depend_on_file(path),
                Question::Entries => context.depend_on_folder(path),
            }
        }
        self.was_loaded.store(true, Ordering::SeqCst);
        // If the channel is full, the server is awake.
        drop(self.to.try_send(Input::Wake));
        Ok(vec![Layer::absent(LAYER)])
    }
}

//! Writes through the store.

use std::path::Path;
use std::sync::{Arc, Mutex};

use config_core::Error;
use config_sources::{App, Backend, Edit, Target, Transaction, Written};

use crate::files::Content;
use crate::lock;
use crate::reload::no_veto;
use crate::state::{Refusal, Save, State};
use crate::store::{Store, Superseded};

/// How many of a backend's earlier contents are known again if it lags.
const MAX_SUPERSEDED: usize = 16;

impl Store {
    /// Makes `edits` in `layer`, as [`App::edit`] does or through its backend. When this returns they
    /// are in force and subscribers have been told; no veto is asked, and the file's echo is no event.
    ///
    /// Only the edits are adopted. Whatever else the file holds that the store has not accepted, such
    /// as a vetoed change, stays in the file and out of the settings, for the watcher to judge.
    pub fn edit(&self, layer: &str, edits: &[Edit]) -> Result<Written, Error> {
        let mut own_writes = lock(&self.0.own_writes);
        let (app, disk) = (self.state().app.clone(), &self.0.disk);
        let (written, _) =
            self.transact(&app, layer, edits, |path| disk.backends.get(path).cloned())?;
        let after = written.applied_to(&disk.host);
        let content = |path: &Path| Content::from(after.read_bytes(path, u64::MAX).ok().flatten());
        let on_disk: Vec<_> = written
            .files
            .iter()
            .map(|file| Save { path: file.path.clone(), content: content(&file.path) })
            .collect();

        loop {
            let base = self.state();
            let held = |path: &Path| {
                let bytes = base.files.content(path).bytes().map(<[u8]>::to_vec);
                Arc::new(InMemory(Mutex::new(bytes))) as Arc<dyn Backend>
            };
            let known = on_disk.iter().all(|save| base.files.holds(&save.path));
            let replayed = self.transact(&app, layer, edits, |path| Some(held(path)));
            let mut saves = match replayed.ok().filter(|_| known) {
                Some((_, targets)) => targets.iter().filter_map(saved).collect(),
                None => on_disk.clone(),
            };
            saves.retain(|save| save.content != *base.files.content(&save.path));

            let forced = [base.position(layer)?];
            let (mut next, events) = self.plan(&base, &forced).run(saves, &mut no_veto);
            keep_vetoes(&base, &on_disk, &mut next);
            if self.commit(&base, next, events) {
                for Save { path, .. } in
                    on_disk.iter().filter(|save| self.is_in_backend(&save.path))
                {
                    let earlier = own_writes.entry(path.clone()).or_default();
                    earlier.drain(..earlier.len().saturating_sub(MAX_SUPERSEDED - 1));
                    let content = base.last_seen(path).clone();
                    earlier.push(Superseded { content, at: disk.host.clock().now() });
                }
                return Ok(written);
            }
        }
    }

    /// Makes the edits, each in its file or in what `backend` gives for that, and returns where.
    fn transact(
        &self,
        app: &App,
        layer: &str,
        edits: &[Edit],
        backend: impl Fn(&Path) -> Option<Arc<dyn Backend>>,
    ) -> Result<(Written, Vec<Target>), Error> {
        let host = &self.0.disk.host;
        let (mut transaction, mut targets) = (Transaction::new(host), Vec::<Target>::new());
        for edit in edits {
            let mut target = app.target_for(host, layer, &edit.key())?;
            match targets.iter().find(|known| known.path == target.path) {
                Some(known) => target = known.clone(),
                None => {
                    target.backend = backend(&target.path).or(target.backend);
                    targets.push(target.clone());
                }
            }
            transaction = transaction.layer_at(app, layer, target, |editor| editor.apply(edit));
        }
        Ok((transaction.commit()?, targets))
    }
}

fn saved(target: &Target) -> Option<Save> {
    Some(Save { path: target.path.clone(), content: target.backend.as_ref()?.read().ok()?.into() })
}

/// A veto of a file goes on to its edited form, so that not even an invalidation reads that in.
fn keep_vetoes(base: &State, on_disk: &[Save], next: &mut State) {
    for Save { path, content } in on_disk {
        let was_vetoed = base.refused.get(path).is_some_and(|refusal| refusal.vetoed);
        if was_vetoed && content != next.files.content(path) {
            next.refused.insert(path.clone(), Refusal { content: content.clone(), vetoed: true });
        }
    }
}

/// A file as the store has accepted it, to make the edits in once more.
struct InMemory(Mutex<Option<Vec<u8>>>);

impl Backend for InMemory {
    fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        Ok(lock(&self.0).clone())
    }

    fn swap(&self, _: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool, Error> {
        *lock(&self.0) = new.map(<[u8]>::to_vec);
        Ok(true)
    }
}

impl std::fmt::Debug for InMemory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("InMemory")
    }
}

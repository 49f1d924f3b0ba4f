//! Everything that a store holds at one moment. A reload makes a new state and swaps it in.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use config_core::{Error, ErrorKind, Layer, Snapshot};
use config_sources::source::Trigger;
use config_sources::{App, Host};

use crate::codes;
use crate::files::{Content, Disk, Files, Question, View};

/// A source that asks to be refreshed sooner than this waits this long.
const SHORTEST_REFRESH: Duration = Duration::from_millis(100);

/// A refresh that failed is tried again this soon, unless the source asked for less.
const RETRY: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct State {
    pub(crate) epoch: u64,
    /// It was invalidated, and the next read must load.
    pub(crate) stale: bool,
    pub(crate) app: App,
    pub(crate) files: Files,
    /// What is on the disk and was not accepted.
    pub(crate) refused: BTreeMap<PathBuf, Refusal>,
    pub(crate) sources: Vec<Arc<Cached>>,
    pub(crate) snapshot: Snapshot,
}

#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) content: Content,
    /// A veto stands until the file changes. A broken file gets another chance whenever any does.
    pub(crate) vetoed: bool,
}

/// One source's layers, and what would make them differ.
#[derive(Clone)]
pub(crate) struct Cached {
    pub(crate) name: String,
    pub(crate) layers: Vec<Layer>,
    pub(crate) paths: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    lower_layers: bool,
    refresh: Option<Duration>,
    pub(crate) due: Option<Instant>,
    pub(crate) triggers: Vec<(Trigger, u64)>,
}

impl Cached {
    pub(crate) fn depends_on(&self, path: &Path) -> bool {
        self.paths.contains(path) || path.parent().is_some_and(|up| self.folders.contains(up))
    }

    /// Starts the wait for the next refresh.
    fn schedule(&mut self, host: &Host) {
        let now = host.clock().now();
        self.due = self.refresh.and_then(|wait| now.checked_add(wait.max(SHORTEST_REFRESH)));
    }

    /// Starts the wait after a refresh that failed, and so could not say when it wants the next.
    pub(crate) fn schedule_retry(&mut self, host: &Host) {
        self.refresh = self.refresh.map(|wait| wait.min(RETRY));
        self.schedule(host);
    }
}

/// New content for a path.
#[derive(Clone)]
pub(crate) struct Save {
    pub(crate) path: PathBuf,
    pub(crate) content: Content,
}

impl State {
    pub(crate) fn first(app: App, disk: &Arc<Disk>) -> Result<Self, Error> {
        let empty = Self {
            epoch: 0,
            stale: false,
            app,
            files: Files::default(),
            refused: BTreeMap::new(),
            sources: Vec::new(),
            snapshot: Snapshot::new(Vec::new(), config_core::Rules::new()),
        };
        empty.load(&[], &[], disk)
    }

    /// The state in which `saves` are accepted. Only the sources that they concern, and those at the
    /// positions `forced`, are loaded.
    pub(crate) fn with(
        &self,
        saves: &[Save],
        forced: &[usize],
        disk: &Arc<Disk>,
    ) -> Result<Self, Error> {
        catch_unwind(AssertUnwindSafe(|| self.load(saves, forced, disk))).unwrap_or_else(|_| {
            let error = Error::new(ErrorKind::Load, codes::PANICKED, "a source or a pass panicked");
            Err(error.with_help("report this to the program's authors"))
        })
    }

    fn load(&self, saves: &[Save], forced: &[usize], disk: &Arc<Disk>) -> Result<Self, Error> {
        let mut next = self.clone();
        for Save { path, content } in saves {
            next.files.accept(path, content.clone());
            next.refused.remove(path);
        }
        let view = View::new(disk.clone(), std::mem::take(&mut next.files));
        let host = disk.host.clone().with_view(view.clone());
        let (mut layers, mut lower_changed) = (Vec::new(), false);
        next.sources.clear();
        for position in 0..self.app.sources().len() {
            let current = self.sources.get(position).filter(|source| {
                !(forced.contains(&position)
                    || source.lower_layers && lower_changed
                    || saves.iter().any(|save| source.depends_on(&save.path)))
            });
            lower_changed |= current.is_none();
            let source = match current {
                Some(source) => source.clone(),
                None => Arc::new(self.load_source(position, &host, &view, &layers)?),
            };
            layers.extend(source.layers.iter().cloned());
            next.sources.push(source);
        }
        next.snapshot = self.app.assemble(layers, &host)?;
        // Worked out here, so that no reader waits for another to do it.
        next.snapshot.obeyed();

        let by_final_passes = view.take_asked();
        let sources = &next.sources;
        let named = |path: &Path| {
            by_final_passes.contains(path) || sources.iter().any(|s| s.paths.contains(path))
        };
        let listed = |path: &Path| sources.iter().any(|source| source.depends_on(path));
        next.files = view.take_files();
        next.files.retain(|path, held| named(path) || listed(path) && *held != Content::Absent);
        Ok(next)
    }

    fn load_source(
        &self,
        position: usize,
        host: &Host,
        view: &View,
        below: &[Layer],
    ) -> Result<Cached, Error> {
        let loaded = self.app.load_source(position, host, below)?;
        let declared = loaded.dependencies;
        for folder in &declared.folders {
            view.ask(folder, Question::Entries);
        }
        declared.files.iter().for_each(|file| view.declare(file));
        let paths = view.take_asked();
        let mut source = Cached {
            name: self.app.sources().nth(position).map_or("", |(name, _)| name).to_owned(),
            layers: loaded.layers,
            folders: paths.iter().filter(|path| view.is_folder(path)).cloned().collect(),
            paths,
            lower_layers: declared.lower_layers,
            refresh: declared.refresh,
            due: None,
            triggers: declared.triggers,
        };
        source.schedule(host);
        Ok(source)
    }

    pub(crate) fn concerns(&self, path: &Path) -> bool {
        self.files.holds(path) || self.files.is_in_folder(path)
    }

    /// The highest source that depends on `path`.
    pub(crate) fn source_of(&self, path: &Path) -> Option<&Cached> {
        self.sources.iter().rev().map(|source| &**source).find(|source| source.depends_on(path))
    }

    pub(crate) fn position(&self, layer: &str) -> Result<usize, Error> {
        self.sources.iter().position(|source| source.name == layer).ok_or_else(|| {
            let names: Vec<_> = self.sources.iter().map(|source| &*source.name).collect();
            Error::new(
                ErrorKind::Usage,
                codes::UNKNOWN_LAYER,
                format!("no layer is named {layer:?}"),
            )
            .with_help(format!("choose from {}", names.join(", ")))
        })
    }

    /// What was last seen at `path`, accepted or not.
    pub(crate) fn last_seen(&self, path: &Path) -> &Content {
        self.refused.get(path).map_or_else(|| self.files.content(path), |refusal| &refusal.content)
    }

    /// `path` and, if it is a folder, its entries past and present.
    pub(crate) fn with_entries(&self, path: &Path, disk: &Disk) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::from([path.to_owned()]);
        if self.files.is_folder(path) {
            paths.extend(self.files.entries_anywhere(path, disk));
            paths.extend(self.refused.keys().filter(|other| other.parent() == Some(path)).cloned());
        }
        paths
    }

    /// What is at `paths` now, wherever that is news.
    pub(crate) fn survey<'a>(
        &self,
        paths: impl Iterator<Item = &'a Path>,
        disk: &Disk,
    ) -> Vec<Save> {
        let paths: BTreeSet<_> = paths.flat_map(|path| self.with_entries(path, disk)).collect();
        let saves =
            paths.into_iter().map(|path| Save { content: self.files.look(&path, disk), path });
        saves.filter(|save| save.content != *self.last_seen(&save.path)).collect()
    }
}

//! Changing one or more files as a whole: lock, read, edit, verify, stage, rename.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use config_core::{Diagnostic, Document, Error, Secrets, Value};

use super::disk::{self, Staged, failure};
use super::lock::Lock;
use super::{Edit, Editor, Journal, Target, refusal, refused_in, system, vetting};
use crate::app::App;
use crate::codes;
use crate::host::{Host, decode};

/// How often a write starts again because a writer that takes no lock got in between.
const MAX_ATTEMPTS: usize = 100;

/// Changes to one or more files, which are all made or all refused.
///
/// Nothing happens until [`commit`](Self::commit). Each file is then read again under a lock that
/// holds across threads and processes, changed, verified, and replaced by a rename. Links, mode and
/// owner stay. If another program changes a file meanwhile, everything starts again, so a closure
/// can be called more than once.
///
/// ```
/// use config_sources::{App, Edit, File, Host, Journal, Transaction};
///
/// let scratch = tempfile::tempdir()?;
/// let host = Host::rooted(scratch.path());
/// let app = App::new("acme").layer("user", File::new("~/.acme.json"));
/// let journal = Journal::new(&host, app.name());
///
/// let edits = [Edit::set("port", 443)?];
/// let written = Transaction::new(&host).journal(&journal).edit(&app, "user", &edits).commit()?;
/// assert_eq!(written.files[0].after().unwrap().text(), "{\n  \"port\": 443\n}\n");
///
/// journal.undo(Transaction::new(&host))?;
/// assert!(!written.files[0].path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is written until `commit`"]
pub struct Transaction<'a> {
    host: &'a Host,
    dry_run: bool,
    pub(super) journal: Option<Journal>,
    sequel_of: Option<PathBuf>,
    steps: Vec<Step<'a>>,
    /// The app whose type the result must fit.
    typed: Option<&'a App>,
    mistake: Option<Error>,
}

#[derive(Clone)]
struct Step<'a> {
    target: Target,
    layer: Option<String>,
    secrets: Secrets,
    change: std::rc::Rc<Rewrite<'a>>,
}

/// From a file's bytes to the bytes that it is to have.
type Rewrite<'a> = dyn Fn(&Target, Option<&[u8]>) -> Result<Option<Vec<u8>>, Error> + 'a;

/// What a [`Transaction`] did or, in a dry run, would do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// The files whose bytes changed.
    pub files: Vec<FileChange>,
    /// What else the user should know.
    pub diagnostics: Vec<Diagnostic>,
    /// The item that an edit by index removed or replaced, with its secrets masked, if the caller
    /// has looked it up.
    pub removed: Option<Value>,
    /// The files that were already as they should be.
    pub(super) unchanged: Vec<FileChange>,
    /// The journal's entry.
    entry: Option<PathBuf>,
}

impl Written {
    /// `host` as it is once these files are written, to load the result of a dry run.
    pub fn applied_to(&self, host: &Host) -> Host {
        self.files
            .iter()
            .fold(host.clone(), |host, file| host.with_file(&file.path, file.after.clone()))
    }

    /// Adds the result of a later transaction.
    pub fn extend(&mut self, later: Written) {
        self.files.extend(later.files);
        self.unchanged.extend(later.unchanged);
        self.diagnostics.extend(later.diagnostics);
        self.entry = later.entry.or(self.entry.take());
    }
}

/// One file, before and after.
#[derive(Clone)]
#[non_exhaustive]
pub struct FileChange {
    /// The file as the app names it, which may be a link.
    pub path: PathBuf,
    /// The layer, if the file was edited as one.
    pub layer: Option<String>,
    pub(super) real: PathBuf,
    pub(super) before: Option<Vec<u8>>,
    pub(super) after: Option<Vec<u8>>,
    pub(super) target: Target,
}

impl FileChange {
    /// The old text, secrets included; `None` if the file was created.
    pub fn before(&self) -> Option<Document> {
        self.before.as_ref().map(|bytes| decode(&self.path, bytes))
    }

    /// The new text, secrets included; `None` if the file was deleted.
    pub fn after(&self) -> Option<Document> {
        self.after.as_ref().map(|bytes| decode(&self.path, bytes))
    }

    /// Makes a new file that holds a secret readable by its owner alone.
    fn keep_private(&mut self, secrets: &Secrets) {
        let new = self.before.is_none().then(|| self.after()).flatten();
        let root = new.and_then(|new| self.target.format.parse(&new, &mut Vec::new()).ok());
        if root.is_some_and(|root| secrets.mask(&[], &root) != root) {
            self.target.modes = self.target.modes.new_file(0o600);
        }
    }

    fn is_on_disk(&self) -> bool {
        self.target.backend.is_none()
    }

    fn stage(&self, bytes: Option<&[u8]>) -> Result<Option<Staged>, Error> {
        let staged = self.is_on_disk().then(|| Staged::new(&self.real, bytes, self.target.modes));
        staged.transpose().map_err(|error| failure(&self.path, &error))
    }

    /// Replaces `old` by `new`, and says whether that was still possible.
    fn publish(
        &self,
        mut staged: Option<Staged>,
        old: Option<&[u8]>,
        new: Option<&[u8]>,
    ) -> Result<bool, Error> {
        if let Some(backend) = &self.target.backend {
            return backend.swap(old, new);
        }
        let is_unchanged = || -> Result<bool, Error> {
            Ok(real_path(&self.target)? == self.real && read(&self.target)?.as_deref() == old)
        };
        // Whoever holds the file may be writing it, so it is compared before each try.
        let published = system::retry_while_held(|| match (is_unchanged(), &mut staged) {
            (Ok(true), Some(staged)) => staged.publish().map(|()| Ok(true)),
            (answer, _) => Ok(answer),
        });
        published.map_err(|error| failure(&self.path, &error))?
    }
}

impl<'a> Transaction<'a> {
    /// A transaction that changes nothing yet.
    pub fn new(host: &'a Host) -> Self {
        Self {
            host,
            dry_run: false,
            journal: None,
            sequel_of: None,
            steps: Vec::new(),
            typed: None,
            mistake: None,
        }
    }

    /// Works out and verifies the change, and writes nothing.
    pub fn dry_run(self, dry_run: bool) -> Self {
        Self { dry_run, ..self }
    }

    /// Records the change, so that it can be [undone](Journal::undo). A [`Backend`](crate::Backend)'s
    /// bytes are recorded only if it has an [address](crate::Backend::address).
    pub fn journal(self, journal: &Journal) -> Self {
        Self { journal: Some(journal.clone()), ..self }
    }

    /// Makes one undo take back both this change and an `earlier` one, to other files.
    pub fn after(self, earlier: &Written) -> Self {
        Self { sequel_of: earlier.entry.clone(), ..self }
    }

    /// The machine.
    pub fn host(&self) -> &'a Host {
        self.host
    }

    /// Whether nothing will be written.
    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// Makes `edits` in one of the app's layers, as [`layer`](Self::layer) does. Each goes to the
    /// file that the layer keeps its key in.
    pub fn edit(mut self, app: &'a App, layer: &str, edits: &[Edit]) -> Self {
        let mut files: Vec<(Target, Vec<Edit>)> = Vec::new();
        for edit in edits {
            match app.target_for(self.host, layer, &edit.key()) {
                Ok(target) => match files.iter_mut().find(|(other, _)| other.path == target.path) {
                    Some((_, edits)) => edits.push(edit.clone()),
                    None => files.push((target, vec![edit.clone()])),
                },
                Err(mistake) => self.mistake = self.mistake.or(Some(mistake)),
            }
        }
        files.into_iter().fold(self, |transaction, (target, edits)| {
            transaction.layer_at(app, layer, target, move |editor| {
                edits.iter().try_for_each(|edit| editor.apply(edit))
            })
        })
    }

    /// Like [`edit`](Self::edit), for edits that each name their layer.
    pub fn edit_layers(mut self, app: &'a App, edits: &[(&str, Edit)]) -> Self {
        for run in edits.chunk_by(|a, b| a.0 == b.0) {
            let edits = Vec::from_iter(run.iter().map(|(_, edit)| edit.clone()));
            self = self.edit(app, run[0].0, &edits);
        }
        self
    }

    /// Changes one of the app's layers. A key is written under the alias that the file already uses.
    /// A value that the app would reject is refused, as is a masked secret; faults that the file had
    /// before may stay.
    pub fn layer(
        self,
        app: &'a App,
        layer: &str,
        change: impl Fn(&mut Editor<'_>) -> Result<(), Error> + 'a,
    ) -> Self {
        match app.target(self.host, layer) {
            Ok(target) => self.layer_at(app, layer, target, change),
            Err(mistake) => Self { mistake: self.mistake.or(Some(mistake)), ..self },
        }
    }

    /// Like [`layer`](Self::layer), in a file of that layer other than its usual target.
    pub fn layer_at(
        self,
        app: &'a App,
        layer: &str,
        target: Target,
        change: impl Fn(&mut Editor<'_>) -> Result<(), Error> + 'a,
    ) -> Self {
        let (host, name) = (self.host, layer.to_owned());
        let mut this = self.step(target, Some(name.clone()), move |target, bytes| {
            let mut editor = Editor::open(target, Some(app.rules()), bytes)?;
            let before = editor.value().ok().cloned();
            change(&mut editor)?;
            vetting::vet(app, host, &name, before.as_ref(), &editor)?;
            Ok(editor.bytes())
        });
        this.steps.last_mut().expect("it was just added").secrets = app.rules().secrets().clone();
        this.typed = this.typed.or(Some(app).filter(|app| !app.checks.is_empty()));
        this
    }

    /// Changes any file, under no app's rules.
    pub fn file(
        self,
        target: Target,
        change: impl Fn(&mut Editor<'_>) -> Result<(), Error> + 'a,
    ) -> Self {
        self.step(target, None, move |target, bytes| {
            let mut editor = Editor::open(target, None, bytes)?;
            change(&mut editor).map(|()| editor.bytes())
        })
    }

    pub(super) fn step(
        mut self,
        target: Target,
        layer: Option<String>,
        change: impl Fn(&Target, Option<&[u8]>) -> Result<Option<Vec<u8>>, Error> + 'a,
    ) -> Self {
        self.steps.push(Step {
            target,
            layer,
            secrets: Secrets::default(),
            change: std::rc::Rc::new(change),
        });
        self
    }

    /// Makes the changes. After an error, every file is as it was.
    pub fn commit(self) -> Result<Written, Error> {
        self.mistake.clone().map_or(Ok(()), Err)?;
        for step in self.steps.iter().filter(|step| step.target.backend.is_none()) {
            self.host
                .refuse_project_link(&step.target.path)
                .map_err(|error| refusal(error.diagnostic().clone()))?;
        }
        let mut created = Vec::new();
        for _ in 0..MAX_ATTEMPTS {
            if let Some(written) = self.attempt(&mut created)? {
                return Ok(written);
            }
        }
        let (message, help) =
            ("another program keeps changing the file", "try again when it has finished");
        Err(refused_in(&self.steps[0].target.path, codes::BUSY, message, help))
    }

    /// `None` means that the world changed, and that nothing was written.
    fn attempt(&self, created: &mut Vec<PathBuf>) -> Result<Option<Written>, Error> {
        let places =
            self.steps.iter().map(|step| real_path(&step.target)).collect::<Result<Vec<_>, _>>()?;
        // Every writer locks in the same order, so none waits for another that waits for it.
        let folders: BTreeSet<_> = (self.steps.iter().zip(&places))
            .filter(|(step, _)| !self.dry_run && step.target.backend.is_none())
            .map(|(_, real)| disk::folder(real))
            .filter(|folder| folder.is_dir())
            .collect();
        let lock = |folder: &Path| Lock::on(folder).map_err(|error| failure(folder, &error));
        let locks = folders.into_iter().map(lock).collect::<Result<Vec<_>, _>>()?;
        for lock in &locks {
            disk::sweep(lock.folder());
        }

        let (files, unchanged): (Vec<_>, _) =
            self.plan(&places)?.into_iter().partition(|file| file.before != file.after);
        for file in files.iter().filter(|file| self.dry_run && file.is_on_disk()) {
            disk::ensure_writable(&file.real).map_err(|error| failure(&file.path, &error))?;
        }
        if self.dry_run || files.is_empty() {
            return Ok(Some(Written { files, unchanged, ..Written::default() }));
        }
        let is_locked =
            |file: &FileChange| locks.iter().any(|lock| lock.folder() == disk::folder(&file.real));
        if let Some(file) = files.iter().find(|file| file.is_on_disk() && !is_locked(file)) {
            let made = disk::create_folders(disk::folder(&file.real), file.target.modes.new_folder);
            created.extend(made.map_err(|error| failure(&file.path, &error))?);
            return Ok(None);
        }
        self.write(files, created)
    }

    /// Each file, before and after its steps. Steps on one file build on each other.
    fn plan(&self, places: &[PathBuf]) -> Result<Vec<FileChange>, Error> {
        let mut files: Vec<FileChange> = Vec::new();
        for (Step { target, layer, secrets, change }, real) in self.steps.iter().zip(places) {
            let position = files.iter().position(|file| file.real == *real).unwrap_or(files.len());
            if position == files.len() {
                let before = read(target)?;
                files.push(FileChange {
                    path: target.path.clone(),
                    layer: layer.clone(),
                    real: real.clone(),
                    after: before.clone(),
                    before,
                    target: target.clone(),
                });
            }
            let file = &mut files[position];
            file.after = change(target, file.after.as_deref())?;
            file.keep_private(secrets);
            let limit = target.max_bytes;
            if file.after.as_ref().is_some_and(|bytes| bytes.len() as u64 > limit) {
                let message = format!("the file would be larger than the limit of {limit} bytes");
                let help = "remove what is not needed";
                return Err(refused_in(&target.path, codes::TOO_LARGE, &message, help));
            }
        }
        if let Some(app) = self.typed {
            vetting::vet_merged(app, self.host, &files)?;
        }
        Ok(files)
    }

    fn write(&self, files: Vec<FileChange>, created: &[PathBuf]) -> Result<Option<Written>, Error> {
        let staged = files
            .iter()
            .map(|file| file.stage(file.after.as_deref()))
            .collect::<Result<Vec<_>, _>>()?;
        let on_disk: Vec<_> = files.iter().filter(|file| file.is_on_disk()).collect();
        let mut diagnostics = Vec::new();
        for file in on_disk.iter().filter(|file| system::hard_links(&file.real) > 1) {
            let message = "the file's other hard links keep the old content";
            let warning = Diagnostic::warning(codes::HARD_LINK, message).in_file(&file.path);
            diagnostics.push(warning.with_help("link them again, or use a symbolic link"));
        }
        // The old bytes are recorded first, so that no crash leaves a change that cannot be undone.
        let is_undoable =
            |file: &&FileChange| file.is_on_disk() || file.target.backend_address().is_some();
        let undoable: Vec<_> = files.iter().filter(is_undoable).collect();
        let journal = self.journal.as_ref().filter(|_| !undoable.is_empty());
        let recorded =
            journal.map(|journal| journal.record(&undoable, created, self.sequel_of.as_deref()));
        let entry = recorded.transpose().unwrap_or_else(|warning| {
            diagnostics.push(warning.diagnostic().clone());
            None
        });
        for (done, (file, staged)) in files.iter().zip(staged).enumerate() {
            let published = file.publish(staged, file.before.as_deref(), file.after.as_deref());
            if !matches!(published, Ok(true)) {
                for file in files[..done].iter().rev() {
                    let old = file.before.as_deref();
                    file.publish(file.stage(old)?, file.after.as_deref(), old)?;
                }
                // If the backend did save it, the record is the only way back.
                let is_unsure =
                    published.as_ref().is_err_and(|error| error.code() == codes::EDIT_UNCONFIRMED);
                if let Some(entry) = entry.as_ref().filter(|_| !is_unsure) {
                    Journal::forget(entry);
                }
                return published.map(|_| None);
            }
        }
        if let Some(journal) = journal {
            journal.prune();
        }
        Ok(Some(Written { files, diagnostics, entry, ..Written::default() }))
    }
}

fn real_path(target: &Target) -> Result<PathBuf, Error> {
    match target.backend {
        Some(_) => Ok(target.path.clone()),
        None => disk::resolve(&target.path).map_err(|error| failure(&target.path, &error)),
    }
}

fn read(target: &Target) -> Result<Option<Vec<u8>>, Error> {
    let Some(backend) = &target.backend else {
        // The caller's host may pretend or cache; only the disk will do here.
        return Host::rooted("").read_bytes(&target.path, target.max_bytes).map_err(|error| {
            let mut problem = error.diagnostic().clone();
            problem.cost = None;
            refusal(problem)
        });
    };
    backend.read()
}

impl fmt::Debug for Transaction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files: Vec<_> = self.steps.iter().map(|step| &step.target.path).collect();
        f.debug_struct("Transaction")
            .field("files", &files)
            .field("dry_run", &self.dry_run)
            .finish_non_exhaustive()
    }
}

/// Leaves out the text, which can hold secrets.
impl fmt::Debug for FileChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileChange")
            .field("path", &self.path)
            .field("layer", &self.layer)
            .finish_non_exhaustive()
    }
}

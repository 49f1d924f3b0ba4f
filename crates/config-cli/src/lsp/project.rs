//! One app as it is started in one folder, and what a check of it finds.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use config_core::{Candidate, Error, KeyPath, Layer, Location, Segment, Snapshot, Status};
use config_sources::Host;
use config_tool::Tool;
use config_tool::check::Report;
use lsp_types::Uri;

use super::files::{Asked, Buffer, Files};
use crate::session::Session;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Start {
    /// The app's position among those that are served.
    pub(super) app: usize,
    pub(super) folder: PathBuf,
    pub(super) profile: Option<String>,
}

/// What an app has to do with a file.
pub(super) enum Claim {
    Read,
    /// It is no layer here, but a check has something to say of it.
    Noticed,
}

pub(super) struct Project<'a> {
    pub(super) start: Start,
    plain: &'a dyn Tool,
    profiled: Option<Box<dyn Tool>>,
    session: Session,
    checked: Option<Checked>,
}

pub(super) struct Checked {
    pub(super) files: Arc<Files>,
    pub(super) host: Host,
    /// The app at the release that the files choose, if they do.
    chosen: Option<Box<dyn Tool>>,
    pub(super) report: Result<Report, Error>,
    pub(super) snapshot: Option<Snapshot>,
    candidates: OnceCell<Vec<Candidate>>,
}

impl<'a> Project<'a> {
    pub(super) fn new(plain: &'a dyn Tool, start: Start, session: &Session) -> Option<Self> {
        let profiled =
            start.profile.as_ref().map(|name| plain.at_profile(name)).transpose().ok()?;
        let host = session.host.clone().with_cwd(&start.folder);
        let session = session.on(host.only_looking().masking_variables());
        Some(Self { start, plain, profiled, session, checked: None })
    }

    fn tool(&self) -> &dyn Tool {
        self.profiled.as_deref().unwrap_or(self.plain)
    }

    pub(super) fn claim(&self, buffers: Vec<Buffer>, buffer: &Buffer) -> Option<Claim> {
        let (files, uri) = (Files::new(&self.session.host, buffers), &buffer.uri);
        let host = files.host().as_if_trusted();
        let snapshot = load(self.tool(), &host);
        let layers = snapshot.iter().flat_map(Snapshot::sources);
        let own = Vec::from_iter(layers.filter(|layer| files.is_buffer(layer.file(), uri)));
        if own.iter().any(|it| it.status() != Status::Skipped)
            || own.is_empty() && files.has_read(uri)
        {
            return Some(Claim::Read);
        }
        // A check also reads files that are no layers, such as a list of servers beside them.
        let is_beside = buffer.path.parent().map(super::files::real).as_deref() == Some(host.cwd());
        let is_checked = || Report::of(self.tool(), &host).is_ok() && files.has_read(uri);
        (!own.is_empty() || is_beside && is_checked()).then_some(Claim::Noticed)
    }

    pub(super) fn forget(&mut self) {
        self.checked = None;
    }

    pub(super) fn forget_if_it_read(&mut self, uri: &Uri) {
        self.checked.take_if(|checked| checked.files.has_read(uri));
    }

    pub(super) fn asked(&self) -> Asked {
        self.checked.as_ref().map(|checked| checked.files.asked()).unwrap_or_default()
    }

    /// One of the project's files. The project is checked first, unless its last check still holds.
    pub(super) fn file<'p>(&'p mut self, buffer: &'p Buffer, buffers: Vec<Buffer>) -> File<'p> {
        let started = self.profiled.as_deref().unwrap_or(self.plain);
        let checked = self.checked.get_or_insert_with(|| {
            let files = Files::new(&self.session.host, buffers);
            let host = files.host();
            let chosen = started.for_files(&host);
            let tool = chosen.as_deref().unwrap_or(started);
            let report = Report::within(tool, &host, |path| files.buffer(path).is_some());
            // A check takes the folder for trusted, so its snapshot may not be what is in force.
            let snapshot = load(tool, &host);
            Checked { files, host, chosen, report, snapshot, candidates: OnceCell::new() }
        });
        let tool = checked.chosen.as_deref().unwrap_or(started);
        File { buffer, tool, session: &self.session, checked }
    }
}

/// The settings or, if the program would refuse to start, what its sound layers give.
pub(super) fn load(tool: &dyn Tool, host: &Host) -> Option<Snapshot> {
    config_tool::check::load(tool, host).ok().map(|(snapshot, _)| snapshot)
}

/// `key` up to its first index. An index in one file says nothing of the merged list.
pub(super) fn before_index(key: &[Segment]) -> &[Segment] {
    &key[..key.iter().take_while(|segment| matches!(segment, Segment::Name(_))).count()]
}

/// An open file, with all that is known of its project.
pub(super) struct File<'p> {
    pub(super) buffer: &'p Buffer,
    pub(super) tool: &'p dyn Tool,
    pub(super) session: &'p Session,
    pub(super) checked: &'p Checked,
}

impl<'p> File<'p> {
    /// Whether the app means this file by `path`.
    pub(super) fn is(&self, path: Option<&Path>) -> bool {
        self.checked.files.is_buffer(path, &self.buffer.uri)
    }

    /// The layers that were read from the file, lowest first.
    pub(super) fn layers(&self) -> Vec<&'p Layer> {
        let all = self.checked.snapshot.iter().flat_map(Snapshot::sources);
        all.filter(|layer| self.is(layer.file())).collect()
    }

    /// Every value of every layer, with what became of it.
    pub(super) fn candidates(&self) -> &'p [Candidate] {
        self.checked.candidates.get_or_init(|| {
            let explained = self.checked.snapshot.as_ref().map(|it| it.explain(KeyPath::root()));
            explained.and_then(Result::ok).map(|all| all.candidates).unwrap_or_default()
        })
    }

    /// A short name for a place, as seen from this file, such as `settings.local.json:2`.
    pub(super) fn cite(&self, place: &Location) -> String {
        let folder = self.layers().first().and_then(|layer| layer.file()?.parent());
        let name = match place.file() {
            Some(file) if file.parent() == folder => {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                config_core::printable(&name).into_owned()
            }
            Some(file) => self.session.host.abbreviate(file),
            None => place.document().to_string(),
        };
        place.position().map_or_else(|| name.clone(), |(line, _)| format!("{name}:{line}"))
    }
}

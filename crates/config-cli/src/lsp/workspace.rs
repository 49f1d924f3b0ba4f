//! The open files, and the project that each belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use config_tool::Tool;
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use super::files::{Asked, Buffer, real};
use super::project::{Claim, File, Project, Start};
use super::text::Text;
use super::{findings, wire};
use crate::session::Session;

/// A project's file lies at most this many folders below where its program is started.
const MOST_FOLDERS: usize = 3;

pub(super) struct Workspace<'a> {
    tools: &'a [&'a dyn Tool],
    session: &'a Session,
    /// The folders that the editor has open; never none.
    folders: Vec<PathBuf>,
    open: BTreeMap<String, Open>,
    projects: BTreeMap<Start, Project<'a>>,
}

struct Open {
    buffer: Buffer,
    /// `None` for a file that no app reads.
    owner: Option<Start>,
    /// What the editor was last sent.
    published: Option<Vec<Diagnostic>>,
    is_edited: bool,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(tools: &'a [&'a dyn Tool], session: &'a Session) -> Self {
        let folders = vec![session.host.cwd().to_owned()];
        Self { tools, session, folders, open: BTreeMap::new(), projects: BTreeMap::new() }
    }

    pub(super) fn set_folders(&mut self, folders: Vec<PathBuf>) {
        if !folders.is_empty() {
            self.folders = folders.iter().map(|folder| real(folder)).collect();
        }
    }

    pub(super) fn open(&mut self, uri: Uri, version: i32, text: String) {
        let Some(path) = wire::path(uri.as_str()) else { return };
        self.add(Buffer::new(uri, path, version, Arc::new(Text::new(text))));
    }

    pub(super) fn change(&mut self, uri: &Uri, version: i32, text: String) {
        let Some(open) = self.open.get_mut(uri.as_str()) else { return };
        (open.buffer.version, open.buffer.text) = (version, Arc::new(Text::new(text)));
        open.is_edited = true;
        for project in self.projects.values_mut() {
            project.forget_if_it_read(uri);
        }
    }

    /// A save can change a file's encoding and mode, and which app reads it.
    pub(super) fn saved(&mut self, uri: &Uri) {
        if let Some(open) = self.open.get(uri.as_str()) {
            let Buffer { uri, path, version, text, .. } = open.buffer.clone();
            self.add(Buffer::new(uri, path, version, text));
        }
    }

    /// Says whether the editor has diagnostics of the file.
    pub(super) fn close(&mut self, uri: &Uri) -> bool {
        let closed = self.open.remove(uri.as_str());
        self.start_again();
        closed.is_some_and(|closed| closed.published.is_some())
    }

    pub(super) fn disk_changed(&mut self) {
        self.projects.values_mut().for_each(Project::forget);
    }

    fn add(&mut self, buffer: Buffer) {
        let name = buffer.uri.as_str().to_owned();
        let published = self.open.remove(&name).and_then(|earlier| earlier.published);
        let mut open = Open { buffer, owner: None, published, is_edited: true };
        if let Some(project) = self.claim(&open.buffer) {
            open.owner = Some(project.start.clone());
            self.projects.entry(project.start.clone()).or_insert(project);
        }
        self.open.insert(name, open);
        self.start_again();
    }

    fn start_again(&mut self) {
        let is_used = |start: &Start| self.open.values().any(|it| it.owner.as_ref() == Some(start));
        self.projects.retain(|start, _| is_used(start));
        self.disk_changed();
    }

    /// The app, folder and profile under which the file counts for most; of equals, the first.
    fn claim(&self, buffer: &Buffer) -> Option<Project<'a>> {
        let path = real(buffer.path.parent()?);
        let holder = self.folders.iter().find(|folder| path.starts_with(folder));
        let usual = holder.unwrap_or(&self.folders[0]).as_path();
        // Nobody starts a program inside its own hidden folder.
        let is_hidden = |it: &Path| {
            it.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let around =
            path.ancestors().take(MOST_FOLDERS).filter(|it| *it != usual && !is_hidden(it));
        let apps = || 0..self.tools.len();
        let start = |app, folder: &Path, profile| Start { app, folder: folder.to_owned(), profile };
        let plain = |folder| apps().map(move |app| start(app, folder, None));
        let profiles = apps().flat_map(|app| {
            let names = self.tools[app].profiles(&self.session.host).unwrap_or_default();
            names.into_iter().map(move |name| start(app, usual, Some(name)))
        });
        let mut buffers = self.buffers();
        buffers.push(buffer.clone());
        let mut best = None;
        for start in plain(usual).chain(profiles).chain(around.flat_map(plain)) {
            let Some(project) = Project::new(self.tools[start.app], start, self.session) else {
                continue;
            };
            match project.claim(buffers.clone(), buffer) {
                Some(Claim::Read) => return Some(project),
                Some(Claim::Noticed) => best = best.or(Some(project)),
                None => {}
            }
        }
        best
    }

    fn buffers(&self) -> Vec<Buffer> {
        self.open.values().map(|open| open.buffer.clone()).collect()
    }

    /// An open file with a current check of its project.
    pub(super) fn file(&mut self, uri: &Uri) -> Option<File<'_>> {
        let (buffers, open) = (self.buffers(), self.open.get(uri.as_str())?);
        Some(self.projects.get_mut(open.owner.as_ref()?)?.file(&open.buffer, buffers))
    }

    /// The diagnostics that the editor lacks, each with whether it changed that file itself.
    pub(super) fn news(&mut self) -> Vec<(PublishDiagnosticsParams, bool)> {
        let mut news = Vec::new();
        for Buffer { uri, version, .. } in self.buffers() {
            let found = self.file(&uri).map(|file| findings::diagnostics(&file));
            let open = self.open.get_mut(uri.as_str()).expect("the buffer is an open file's");
            let was_edited = std::mem::take(&mut open.is_edited);
            if found != open.published || was_edited && found.is_some() {
                open.published.clone_from(&found);
                let found = found.unwrap_or_default();
                news.push((PublishDiagnosticsParams::new(uri, found, Some(version)), was_edited));
            }
        }
        news
    }

    /// Every path on which the checks depend.
    pub(super) fn asked(&self) -> Asked {
        let mut all = Asked::new();
        for (path, question) in self.projects.values().flat_map(Project::asked) {
            let most = all.entry(path).or_insert(question);
            *most = question.max(*most);
        }
        all
    }
}

//! A check in progress.

use config_sources::message::Tally;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use config_sources::explain::Status;
use config_sources::rules::Pattern;
use config_sources::schema::{Schema, Schemas};
use config_sources::tree::Origin;
use config_sources::{
    App, Cost, Diagnostic, Host, KeyPath, Layer, Segment, Severity, Snapshot, Value, msg,
};

use super::single_file::SingleFile;
use super::{Finding, Fix};
use crate::codes;

/// A check in progress, as [`Tool::check`](crate::Tool::check) sees it. The app adds findings of
/// its own, and says what the general checks, which run next, should know.
#[derive(Debug)]
pub struct Review<'a> {
    pub(super) app: &'a App,
    snapshot: &'a Snapshot,
    host: &'a Host,
    single: Option<&'a SingleFile>,
    pub(super) findings: Vec<Finding>,
    /// The positions in `findings` of those about each value.
    by_origin: HashMap<Origin, Vec<usize>>,
    /// For a misspelt or misplaced key, the one that its author probably meant.
    pub(super) meant: HashMap<Origin, KeyPath>,
    pub(super) schemas: Schemas,
    pub(super) secrets_files: Vec<PathBuf>,
    /// The layers whose keys are not those of the schemas.
    pub(super) foreign: Vec<String>,
    /// Why git could not say whether a file is shared.
    git_refusal: OnceCell<Diagnostic>,
    pub(super) harmless: Vec<Pattern>,
    pub(super) widens: Option<fn(&Value, &Value) -> bool>,
    tally: Tally,
    /// The positions in `findings` of those that are too many to list.
    unlisted: Vec<usize>,
    /// Whether findings that are alike become one.
    pub(super) folds: bool,
    /// For a source and a message, the position of the first such finding and the items of the others.
    alike: HashMap<(usize, String), (usize, Vec<Segment>)>,
}

impl<'a> Review<'a> {
    pub(super) fn new(
        app: &'a App,
        snapshot: &'a Snapshot,
        host: &'a Host,
        single: Option<&'a SingleFile>,
    ) -> Self {
        Self {
            app,
            snapshot,
            host,
            single,
            findings: Vec::new(),
            by_origin: HashMap::new(),
            meant: HashMap::new(),
            schemas: app.schemas().clone(),
            secrets_files: Vec::new(),
            foreign: Vec::new(),
            git_refusal: OnceCell::new(),
            harmless: Vec::new(),
            widens: None,
            tally: Tally::default(),
            unlisted: Vec::new(),
            folds: true,
            alike: HashMap::new(),
        }
    }

    /// The settings being checked.
    pub fn snapshot(&self) -> &'a Snapshot {
        self.snapshot
    }

    /// The machine.
    pub fn host(&self) -> &'a Host {
        self.host
    }

    /// Each source that someone wrote and the program reads, voided or not, lowest first, with its
    /// settings as they are written.
    pub fn written(&self) -> impl Iterator<Item = (&'a Layer, &'a Value)> + use<'a> {
        self.snapshot.sources().filter_map(|source| {
            let is_read = matches!(
                source.status(),
                Status::Loaded | Status::Empty | Status::Invalid | Status::Displaced
            );
            let is_written = source.document().is_some_and(|document| !document.text().is_empty());
            Some((source, source.raw().filter(|_| is_read && is_written)?))
        })
    }

    /// Adds a finding. Its layer and place are filled in from its [origin](Diagnostic::at).
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.add(diagnostic, None);
    }

    /// Adds a finding that can be fixed, if the file can be edited.
    pub fn report_with_fix(&mut self, diagnostic: Diagnostic, fix: Fix) {
        self.add(diagnostic, Some(fix));
    }

    /// Adds a finding about an item of a list. All in one file that have the same message have one
    /// cause, and are reported as one finding, whose fix covers them all.
    pub fn report_item(&mut self, diagnostic: Diagnostic, fix: Option<Fix>) {
        let source = self.snapshot.layer_of(diagnostic.origin()).filter(|_| self.folds);
        let Some(source) = source else { return self.add(diagnostic, fix) };
        let identity = (std::ptr::from_ref(source).addr(), diagnostic.message.to_string());
        if let Some((_, others)) = self.alike.get_mut(&identity) {
            others.extend(diagnostic.path.last().cloned());
            return self.add_unlisted(diagnostic, fix);
        }
        let (position, code) = (self.findings.len(), diagnostic.code);
        self.add(diagnostic, fix);
        let is_listed = self.findings.get(position).is_some_and(|it| it.diagnostic.code == code);
        if is_listed && self.unlisted.last() != Some(&position) {
            self.alike.insert(identity, (position, Vec::new()));
        }
    }

    /// A finding that is not listed, but is still fixed.
    fn add_unlisted(&mut self, diagnostic: Diagnostic, fix: Option<Fix>) {
        if fix.is_some() {
            self.unlisted.push(self.findings.len());
            self.findings.push(Finding { diagnostic, fix });
        }
    }

    /// Makes each finding that stands for others name them.
    pub(super) fn fold(&mut self) {
        const MOST_NAMED: usize = 8;
        for (position, others) in std::mem::take(&mut self.alike).into_values() {
            if others.is_empty() {
                continue;
            }
            let named = others.iter().take(MOST_NAMED).map(|item| format!("[{}]", item.as_name()));
            let rest = (others.len() > MOST_NAMED).then(|| "…".to_owned());
            let (count, items) = (others.len(), Vec::from_iter(named.chain(rest)).join(", "));
            let message = &mut self.findings[position].diagnostic.message;
            *message = msg!(
                "check.alike",
                "{message}; the same goes for {count} more: {items}",
                message = message.clone(),
                count,
                items
            );
        }
    }

    pub(super) fn add(&mut self, mut diagnostic: Diagnostic, fix: Option<Fix>) {
        // What voids a file is an error, so a note that names this cost loses nothing.
        if diagnostic.severity == Severity::Note && diagnostic.cost == Some(Cost::File) {
            diagnostic.cost = None;
        }
        let code = diagnostic.code;
        let Some(diagnostic) = self.tally.admit(diagnostic.clone()) else {
            return self.add_unlisted(diagnostic, fix);
        };
        let fix = fix.filter(|_| diagnostic.code == code);
        self.by_origin.entry(diagnostic.origin()).or_default().push(self.findings.len());
        self.findings.push(Finding { diagnostic: self.snapshot.place(diagnostic), fix });
    }

    /// Says which key the author of the one at `written` probably meant, so that whoever asks about
    /// that key hears of this one.
    pub fn meant(&mut self, written: Origin, key: KeyPath) {
        self.meant.insert(written, key);
    }

    /// Gives the findings so far about the value or key at `origin` this help in place of their own.
    pub fn replace_help(&mut self, origin: Origin, help: &'static str) {
        for &position in self.by_origin.get(&origin).into_iter().flatten() {
            self.findings[position].diagnostic.help = Some(help.into());
        }
    }

    /// The first finding about the value or key at `origin` that `wanted` picks.
    pub(super) fn earlier(
        &mut self,
        origin: Origin,
        wanted: impl Fn(&Diagnostic) -> bool,
    ) -> Option<&mut Finding> {
        let positions = self.by_origin.get(&origin)?;
        let position = *positions.iter().find(|&&at| wanted(&self.findings[at].diagnostic))?;
        self.findings.get_mut(position)
    }

    /// Knows the keys of `schema` too, besides those of the app's own. Beside a sample, such as the
    /// defaults, an unknown key is reported only if it looks like a mistake for a known one.
    pub fn know(&mut self, schema: impl Schema + 'static) {
        self.schemas.push(std::sync::Arc::new(schema));
    }

    /// Names a layer whose file has other keys than the settings, so that none is taken for a mistake.
    pub fn has_own_keys(&mut self, layer: impl Into<String>) {
        self.foreign.push(layer.into());
    }

    /// Names a file that is meant for secrets, so that nobody else should be able to read it.
    pub fn secrets_file(&mut self, file: impl Into<PathBuf>) {
        self.secrets_files.push(file.into());
    }

    /// Lets a fix give a value to these keys, and to those below them, because none of them grants or
    /// runs anything. By default no fix changes a setting.
    pub fn allow_fixes(&mut self, keys: impl IntoIterator<Item = Pattern>) {
        self.harmless.extend(keys);
    }

    /// In place of [a list of keys](Self::allow_fixes), withholds a fix if `widens` says that it may
    /// permit more, as one that breaches the app's [guards](crate::Tool::guards) is anyway. It is given
    /// what the file contributes before and after; a voided file contributes an empty map.
    pub fn guard_fixes(&mut self, widens: fn(&Value, &Value) -> bool) {
        self.widens = Some(widens);
    }

    /// An origin for a message, such as `~/.acme/config.json:3`.
    pub fn cite(&self, origin: Origin) -> String {
        let Some(location) = self.snapshot.locate(origin) else {
            return "another layer".to_owned();
        };
        let name = match location.file() {
            Some(file) => self.host.abbreviate(self.on_disk(file)),
            None => location.document().to_string(),
        };
        location.position().map_or_else(|| name.clone(), |(line, _)| format!("{name}:{line}"))
    }

    /// Whether other people get this source's file: git tracks it, or it is the `project` layer's
    /// and git does not ignore it. This runs git, so ask only about a file with a finding.
    pub fn is_shared(&self, source: &Layer) -> bool {
        // A path that is not absolute only names what a backend holds.
        let file = source.file().map(|file| self.on_disk(file)).filter(|file| file.is_absolute());
        let Some(file) = file else { return false };
        let real = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let is_project = source.name() == "project";
        let answer = if is_project {
            self.host.is_ignored(&real).map(|ignored| !ignored)
        } else {
            self.host.is_tracked(&real)
        };
        answer.unwrap_or_else(|error| {
            if error.code() == codes::GIT_REFUSED {
                self.git_refusal
                    .get_or_init(|| source.place(error.diagnostic().clone().in_file(file)));
            }
            is_project
        })
    }

    /// The file whose bytes were read for `file`.
    pub(super) fn on_disk<'f>(&'f self, file: &'f Path) -> &'f Path {
        self.single.filter(|single| single.place == file).map_or(file, |single| &single.file)
    }

    /// Takes the fixes of the findings that are too many to list, each with its code.
    pub(super) fn take_unlisted(&mut self) -> Vec<(&'static str, Fix)> {
        let take = |&position: &usize| {
            let finding = &mut self.findings[position];
            Some((std::mem::replace(&mut finding.diagnostic.code, WITHDRAWN), finding.fix.take()?))
        };
        self.unlisted.iter().filter_map(take).collect()
    }

    pub(super) fn into_findings(mut self) -> Vec<Finding> {
        if let Some(refusal) = self.git_refusal.take() {
            self.report(refusal);
        }
        self.findings.into_iter().filter(|finding| finding.diagnostic.code != WITHDRAWN).collect()
    }
}

/// Marks a finding that a later check found not worth reporting.
pub(super) const WITHDRAWN: &str = "";

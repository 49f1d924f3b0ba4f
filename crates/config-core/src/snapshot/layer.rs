//! A layer: what one source gave, used or not.

use crate::diagnostic::Tally;
use smallvec::SmallVec;
use std::any::Any;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Cost, Diagnostic};
use crate::explain::{Outcome, Step};
use crate::key::KeyPath;
use crate::message::Message;
use crate::tree::{Document, Location, Origin, Value};

/// What became of a layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has settings, and they are merged.
    Loaded,
    /// It was read and has no settings.
    Empty,
    /// It does not exist.
    #[default]
    Absent,
    /// The user chose to leave it out.
    Excluded,
    /// A fault of its own voids it.
    Invalid,
    /// It is the same file as another layer.
    Duplicate,
    /// A higher tier of policy is used in its place.
    Displaced,
    /// The app does not read it.
    Skipped,
}

impl Status {
    /// The word used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Loaded => "loaded",
            Self::Empty => "empty",
            Self::Absent => "absent",
            Self::Excluded => "excluded",
            Self::Invalid => "invalid",
            Self::Duplicate => "duplicate",
            Self::Displaced => "displaced",
            Self::Skipped => "skipped",
        }
    }
}

/// The settings of one source, kept whole even when they are not used, so that a loser can be
/// explained.
///
/// A layer may be *composed* of parts, as a policy is of its tiers. Only the composed value is
/// merged; the parts are listed in its place and their values explained one by one.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    name: Cow<'static, str>,
    status: Status,
    is_defaults: bool,
    reason: Option<Message>,
    tier: Option<Cow<'static, str>>,
    file: Option<PathBuf>,
    pub(super) documents: SmallVec<[Document; 2]>,
    raw: Option<Value>,
    value: Option<Value>,
    pub(crate) obeyed: Option<Value>,
    details: Vec<Arc<dyn Any + Send + Sync>>,
    diagnostics: Vec<Diagnostic>,
    tally: Tally,
    parts: Vec<Layer>,
    pub(crate) reductions: Vec<Reduction>,
    pub(crate) steps: Vec<Step>,
    /// The lists of which it changes single items.
    pub(crate) item_lists: foldhash::HashSet<KeyPath>,
}

/// A value as it was before a pass took part of it away, and why.
#[derive(Clone, Debug)]
pub(crate) struct Reduction {
    pub(crate) before: Value,
    pub(crate) after: Value,
    pub(crate) outcome: Outcome,
    pub(crate) reason: Message,
}

impl Layer {
    /// A layer that does not exist.
    pub fn absent(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// A layer with the settings in `value`, a map whose origins lie in `document`.
    pub fn new(name: impl Into<Cow<'static, str>>, document: Document, value: Value) -> Self {
        let mut layer = Self::absent(name);
        layer.status = Status::Loaded;
        layer.documents.push(document);
        layer.raw = Some(value.clone());
        layer.value = Some(value);
        layer
    }

    /// A layer whose `value` was put together from `parts`, lowest first, keeping their origins.
    pub fn composed(name: impl Into<Cow<'static, str>>, parts: Vec<Layer>, value: Value) -> Self {
        let item_lists = parts.iter().flat_map(|part| part.item_lists.iter().cloned()).collect();
        Self { status: Status::Loaded, value: Some(value), parts, item_lists, ..Self::absent(name) }
    }

    /// Names the file that was looked for, where the layer has no document to say so.
    #[must_use]
    pub fn with_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.file = Some(file.into());
        self
    }

    /// Names the tier of policy that the layer belongs to or, for a composed one, that won.
    #[must_use]
    pub fn with_tier(mut self, tier: impl Into<Cow<'static, str>>) -> Self {
        self.tier = Some(tier.into());
        self
    }

    /// Says why the layer has its status, or why it was chosen.
    #[must_use]
    pub fn with_reason(mut self, reason: impl Into<Message>) -> Self {
        self.reason = Some(reason.into());
        self
    }

    /// Gives the settings that are obeyed, for a layer that has more of them than the
    /// [effective](crate::Snapshot::effective) settings show.
    #[must_use]
    pub fn with_obeyed(mut self, settings: Value) -> Self {
        self.obeyed = Some(settings);
        self
    }

    /// Says that the layer holds what the program does unless told otherwise. No trust rule judges it.
    #[must_use]
    pub fn into_defaults(self) -> Self {
        Self { is_defaults: true, ..self }
    }

    /// Whether it holds the [defaults](Self::into_defaults).
    pub fn is_defaults(&self) -> bool {
        self.is_defaults
    }

    /// Keeps a fact of the source's own with the layer, in place of any other of its type.
    pub fn set_detail<T: Any + Send + Sync>(&mut self, detail: T) {
        self.remove_detail::<T>();
        self.details.push(Arc::new(detail));
    }

    /// Forgets the [fact](Self::set_detail) of this type.
    pub fn remove_detail<T: Any>(&mut self) {
        self.details.retain(|other| !other.is::<T>());
    }

    /// The fact of this type that the source [kept](Self::set_detail) with the layer.
    pub fn detail<T: Any>(&self) -> Option<&T> {
        self.details.iter().find_map(|detail| detail.downcast_ref())
    }

    /// The name that the app gave the source. Several layers can share one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What became of the layer.
    pub fn status(&self) -> Status {
        match self.status {
            Status::Loaded if self.value.as_ref().is_none_or(Value::is_leaf) => Status::Empty,
            status => status,
        }
    }

    /// Why the layer has its status.
    pub fn reason(&self) -> Option<&Message> {
        self.reason.as_ref()
    }

    /// The tier of policy.
    pub fn tier(&self) -> Option<&str> {
        self.tier.as_deref()
    }

    /// The file that was read or looked for.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref().or_else(|| self.document()?.file())
    }

    /// The document that was read.
    pub fn document(&self) -> Option<&Document> {
        self.documents.first()
    }

    /// Keeps one more document that origins in this layer point into.
    pub fn attach(&mut self, document: Document) {
        self.documents.push(document);
    }

    /// The settings as parsed, before any pass. For a file with a syntax error, as much as could be
    /// made out.
    pub fn raw(&self) -> Option<&Value> {
        self.raw.as_ref()
    }

    /// The settings after the passes so far, whether or not the layer is used.
    pub fn value(&self) -> Option<&Value> {
        self.value.as_ref()
    }

    /// The settings, for a pass to change.
    pub fn value_mut(&mut self) -> Option<&mut Value> {
        self.value.as_mut()
    }

    /// The settings that take part in the merge: `None` unless the layer is loaded or empty.
    pub fn contribution(&self) -> Option<&Value> {
        self.value.as_ref().filter(|_| self.status == Status::Loaded)
    }

    /// The settings that the trust rules judge: the [contribution](Self::contribution), unless the
    /// layer [has others](Self::with_obeyed) for that.
    pub fn claims(&self) -> Option<&Value> {
        self.contribution().map(|shown| self.obeyed.as_ref().unwrap_or(shown))
    }

    /// The parts of a composed layer, lowest first.
    pub fn parts(&self) -> &[Layer] {
        &self.parts
    }

    /// The parts of a composed layer, or else the layer itself.
    pub fn sources(&self) -> &[Layer] {
        if self.parts.is_empty() { std::slice::from_ref(self) } else { &self.parts }
    }

    /// The problems of the layer's parts, then its own.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.parts.iter().flat_map(|part| &part.diagnostics).chain(&self.diagnostics)
    }

    /// The problems reported on the layer itself, for a pass to reword or withdraw.
    pub fn diagnostics_mut(&mut self) -> &mut Vec<Diagnostic> {
        &mut self.diagnostics
    }

    /// Records a problem. One that costs the [file](Cost::File) voids the layer. Those past the
    /// [most](Tally::MOST) of a kind are dropped.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let diagnostic = self.place(diagnostic);
        if diagnostic.cost == Some(Cost::File) && self.status != Status::Invalid {
            self.set_aside(Status::Invalid, diagnostic.headline());
        }
        self.diagnostics.extend(self.tally.admit(diagnostic));
    }

    /// Fills in a diagnostic's layer, file and location from this layer.
    pub fn place(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.layer.get_or_insert_with(|| self.name.to_string());
        diagnostic.location = diagnostic.location.or_else(|| self.locate(diagnostic.origin));
        if diagnostic.location.is_none() && diagnostic.file.is_none() {
            diagnostic.file = self.file().map(Path::to_owned);
        }
        diagnostic
    }

    /// Takes the layer out of the merge. Its settings can still be explained.
    pub fn set_aside(&mut self, status: Status, reason: impl Into<Message>) {
        self.status = status;
        self.reason = Some(reason.into());
    }

    /// Replaces the settings by a part of them. An explanation gives `outcome` and `reason` for
    /// whatever went.
    pub fn reduce(&mut self, kept: Value, outcome: Outcome, reason: impl Into<Message>) {
        if let Some(before) = self.value.replace(kept.clone()) {
            self.reductions.push(Reduction { before, after: kept, outcome, reason: reason.into() });
        }
    }

    /// Changes each version of the settings that a pass has made.
    pub(super) fn change_everywhere(&mut self, change: &dyn Fn(&mut Value)) {
        let reduced = self.reductions.iter_mut().flat_map(|it| [&mut it.before, &mut it.after]);
        for settings in self.value.iter_mut().chain(&mut self.obeyed).chain(reduced) {
            change(settings);
        }
        for part in &mut self.parts {
            part.change_everywhere(change);
        }
    }

    /// Records how a pass rewrote a value, for its explanation.
    pub fn trace(&mut self, step: Step) {
        self.steps.push(step);
    }

    /// The layer or part whose documents hold `origin`.
    pub fn layer_of(&self, origin: Origin) -> Option<&Layer> {
        let holds = |layer: &&Layer| layer.documents.iter().any(|document| document.holds(origin));
        self.parts.iter().chain([self]).find(holds)
    }

    /// The place of an origin in this layer or its parts.
    pub fn locate(&self, origin: Origin) -> Option<Location> {
        let document = self.layer_of(origin)?.documents.iter().find(|d| d.holds(origin))?;
        Some(Location::new(document, origin.offset()))
    }
}

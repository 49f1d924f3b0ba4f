//! Merged settings: first a draft that passes may change, then an immutable snapshot.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::Layer;
use super::late_keys::Corrections;
use crate::diagnostic::{Diagnostic, Severity};
use crate::error::{Error, ErrorKind};
use crate::explain::{Explanation, Step};
use crate::key::{KeyPath, ToKey};
use crate::merge::Rules;
use crate::merge::ledger::Ledger;
use crate::message::Message;
use crate::secrets::Secrets;
use crate::tree::{Document, Location, Origin, Value, closest};
use crate::{codes, msg};

/// Merged settings that a final pass may still change.
#[derive(Clone, Debug)]
pub struct Draft {
    layers: Vec<Layer>,
    rules: Arc<Rules>,
    value: Value,
    /// Holds the diagnostics, steps and documents that passes add.
    extras: Layer,
    refusal: Option<Diagnostic>,
    /// Why a pass took away the values with these origins.
    overruled: HashMap<Origin, Message>,
}

impl Draft {
    /// Merges `layers`, lowest first.
    pub fn new(layers: Vec<Layer>, rules: Arc<Rules>) -> Self {
        let value = rules.cascade(&layers);
        let (extras, refusal, overruled) = Default::default();
        Self { layers, rules, value, extras, refusal, overruled }
    }

    /// The merged settings.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The merged settings, to change.
    pub fn value_mut(&mut self) -> &mut Value {
        &mut self.value
    }

    /// Changes the merged settings and those of each layer, with what passes have taken from them.
    pub fn change_everywhere(&mut self, change: &dyn Fn(&mut Value)) {
        change(&mut self.value);
        for layer in &mut self.layers {
            layer.change_everywhere(change);
        }
    }

    /// The layers, lowest first.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The app's rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Keeps a document that a pass's values or steps point into.
    pub fn attach(&mut self, document: Document) {
        self.extras.attach(document);
    }

    /// Records how a pass rewrote a value, for its explanation.
    pub fn trace(&mut self, step: Step) {
        self.extras.trace(step);
    }

    /// Records a problem.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let diagnostic = self.place(diagnostic);
        self.extras.diagnostics_mut().push(diagnostic);
    }

    /// Records a fault that keeps the app from starting, in place of what its layer said of it.
    /// Unlike an error of the pass, it lets a check find the other faults too.
    pub fn refuse(&mut self, mut fault: Diagnostic) {
        for layer in &mut self.layers {
            let is_same =
                |said: &Diagnostic| (said.origin(), said.code) == (fault.origin(), fault.code);
            layer.diagnostics_mut().retain(|said| !is_same(said));
        }
        (fault.severity, fault.cost) = (Severity::Error, None);
        let fault = self.place(fault);
        self.refusal.get_or_insert_with(|| fault.clone());
        self.report(fault);
    }

    /// The first fault that was [refused](Self::refuse).
    pub fn refusal(&self) -> Option<&Diagnostic> {
        self.refusal.as_ref()
    }

    /// Replaces the value of `key` or, with `None`, removes it. An explanation gives `reason` for
    /// whatever went.
    pub fn overrule(&mut self, key: &KeyPath, value: Option<Value>, reason: impl Into<Message>) {
        let before = self.value.at(key).cloned().unwrap_or_default();
        let after = value.clone().unwrap_or_default();
        match value {
            Some(value) => self.value.set(key, value),
            None => drop(self.value.remove(key)),
        }
        let reason = reason.into();
        let mut stays = HashSet::default();
        after.walk(|_, node| stays.extend([node.origin()]));
        before.walk(|_, node| {
            if !stays.contains(&node.origin()) {
                self.overruled.insert(node.origin(), reason.clone());
            }
        });
    }

    /// Fills in a diagnostic's layer and location from its origin.
    pub fn place(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        match self.layers.iter().find(|layer| layer.layer_of(diagnostic.origin()).is_some()) {
            Some(layer) => layer.place(diagnostic),
            None => {
                let found = self.extras.locate(diagnostic.origin());
                diagnostic.location = diagnostic.location.or(found);
                diagnostic
            }
        }
    }

    /// The snapshot of the draft as it is.
    pub fn finish(self) -> Snapshot {
        Snapshot::of(self, OnceLock::new(), None)
    }

    /// Runs `passes` and takes the snapshot. If trust rules refuse something, `passes` runs a second
    /// time, on the settings that are obeyed.
    pub fn finish_with(
        self,
        passes: impl Fn(&mut Draft) -> Result<(), Error> + Send + Sync + 'static,
    ) -> Result<Snapshot, Error> {
        self.pass(Passes(Arc::new(passes)))
    }

    fn pass(mut self, kept: Passes) -> Result<Snapshot, Error> {
        let (passes, mut obeyed) = (&*kept.0, None);
        if self.rules.has_trust(&self.layers)
            && let (value, true) = self.rules.obey(&self.layers, &mut Ledger::default())
        {
            let mut trusted = Self { value, ..self.clone() };
            passes(&mut trusted)?;
            self.extras.documents.extend(trusted.extras.documents);
            obeyed = Some(trusted.value);
        }
        passes(&mut self)?;
        let obeyed = obeyed.unwrap_or_else(|| self.value.clone());
        Ok(Snapshot::of(self, obeyed.into(), Some(kept)))
    }
}

/// The final passes, kept for when the layers are merged again.
#[derive(Clone)]
struct Passes(Arc<Pass>);

type Pass = dyn Fn(&mut Draft) -> Result<(), Error> + Send + Sync;

impl std::fmt::Debug for Passes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

/// Merged settings with everything needed to explain them. Immutable and cheap to clone.
///
/// Merging gives each key its [effective](Self::effective) value. An app's trust rules may refuse some keys
/// from some layers, such as a hook from a cloned repository. What remains is the [obeyed](Self::obeyed)
/// value, which [`get`](Self::get), [`value`](Self::value) and [`extract`](Self::extract) return. Without
/// trust rules the two are the same.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    draft: Draft,
    obeyed: OnceLock<Value>,
    ledger: OnceLock<Ledger>,
    corrections: Corrections,
    passes: Option<Passes>,
    /// For each document, its layer's position, its part's, and the document.
    documents: OnceLock<HashMap<u32, (usize, usize, Document)>>,
}

impl Snapshot {
    /// Merges `layers`, lowest first.
    pub fn new(layers: Vec<Layer>, rules: impl Into<Arc<Rules>>) -> Self {
        Draft::new(layers, rules.into()).finish()
    }

    fn of(draft: Draft, obeyed: OnceLock<Value>, passes: Option<Passes>) -> Self {
        Self(Arc::new(Shared {
            corrections: Corrections::default(),
            passes,
            draft,
            obeyed,
            ledger: OnceLock::new(),
            documents: OnceLock::new(),
        }))
    }

    /// The plain cascade of the layers.
    pub fn effective(&self) -> &Value {
        &self.0.draft.value
    }

    /// The settings that count under the trust rules.
    pub fn obeyed(&self) -> &Value {
        if !self.rules().has_trust(self.layers()) {
            return self.effective();
        }
        self.0.obeyed.get_or_init(|| self.rules().obey(self.layers(), &mut Ledger::default()).0)
    }

    /// The obeyed value of a key, or a [`NotSet`](ErrorKind::NotSet) error.
    pub fn value(&self, key: impl ToKey) -> Result<&Value, Error> {
        let key = key.to_key()?;
        self.knowing_key(&key)?.lookup(&key).ok_or_else(|| self.not_set(&key))
    }

    pub(crate) fn lookup(&self, key: &KeyPath) -> Option<&Value> {
        self.obeyed().at(key).or_else(|| self.obeyed().at(&self.rules().canonical(key)))
    }

    /// The value of a key, every candidate for it, and what became of each. A key that is not set is
    /// explained too.
    pub fn explain(&self, key: impl ToKey) -> Result<Explanation, Error> {
        let key = key.to_key()?;
        Ok(crate::explain::candidates::explain(self.knowing_key(&key)?, &key))
    }

    /// The error for a key that is not set, with a near key that is, or that is set and not obeyed.
    pub fn not_set(&self, key: &KeyPath) -> Error {
        let mut diagnostic = Diagnostic::error(codes::NOT_SET, msg!("not_set.message", "not set"));
        if self.effective().at(key).is_some() && self.obeyed().at(key).is_none() {
            let explain = Message::command("explain");
            diagnostic.message = msg!("not_set.not_obeyed", "set, but not obeyed");
            diagnostic.help =
                Some(msg!("not_set.help", "`{explain}` names the trust rule", explain));
        } else {
            diagnostic.help = self.near(key).map(|near| Message::did_you_mean(near.for_shell()));
        }
        Error::from_diagnostic(ErrorKind::NotSet, diagnostic.with_path(key.clone()))
    }

    /// A key that is set, and of which `key` splits a dotted name, is a misspelling, or skips a level.
    fn near(&self, key: &KeyPath) -> Option<KeyPath> {
        let known = (0..key.len()).take_while(|&len| self.effective().at(&key[..=len]).is_some());
        let (parent, rest) = key.split_at(known.count());
        let (map, parent) = (self.effective().at(parent)?, KeyPath::from(parent));
        let typed = rest.first()?.as_name();
        let joined = || {
            let mut name = typed.to_string();
            (1..rest.len()).find_map(|last| {
                name.extend([".", &rest[last].as_name()]);
                map.get(&name).map(|_| parent.child(name.as_str()).join(&rest[last + 1..]))
            })
        };
        let respelled = || {
            let name = closest(&typed, map.entries().map(|entry| entry.0))?;
            Some(parent.child(name).join(&rest[1..]))
        };
        let deeper = || {
            let (name, _) = map.entries().find(|(_, inner)| inner.at(rest).is_some())?;
            Some(parent.child(name).join(rest))
        };
        joined().or_else(respelled).or_else(deeper)
    }

    /// The layers as they were merged, lowest first, unused ones included.
    pub fn layers(&self) -> &[Layer] {
        &self.0.draft.layers
    }

    /// Every place that was looked at, lowest first: the layers, with a composed one's parts in its
    /// place.
    pub fn sources(&self) -> impl Iterator<Item = &Layer> {
        self.layers().iter().flat_map(Layer::sources)
    }

    /// Every problem met, in the order of the layers.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.layers().iter().chain([self.extras()]).flat_map(Layer::diagnostics)
    }

    /// The app's rules.
    pub fn rules(&self) -> &Rules {
        &self.0.draft.rules
    }

    /// What counts as a secret.
    pub fn secrets(&self) -> &Secrets {
        self.rules().secrets()
    }

    /// The file, line and column of an origin.
    pub fn locate(&self, origin: Origin) -> Option<Location> {
        self.holder(origin).map(|(.., document)| Location::new(document, origin.offset()))
    }

    /// The layer, or the part of a composed one, that an origin lies in.
    pub fn layer_of(&self, origin: Origin) -> Option<&Layer> {
        let &(layer, part, _) = self.holder(origin)?;
        let layer = self.layers().get(layer)?;
        Some(layer.parts().get(part).unwrap_or(layer))
    }

    /// Fills in a diagnostic's layer and location from its origin.
    pub fn place(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.0.draft.place(diagnostic)
    }

    fn holder(&self, origin: Origin) -> Option<&(usize, usize, Document)> {
        let documents = self.0.documents.get_or_init(|| {
            let mut documents = HashMap::default();
            for (position, layer) in self.layers().iter().chain([self.extras()]).enumerate() {
                for (part, source) in layer.parts().iter().chain([layer]).enumerate() {
                    for document in &source.documents {
                        let holder = (position, part, document.clone());
                        documents.entry(document.id()).or_insert(holder);
                    }
                }
            }
            documents
        });
        documents.get(&origin.document())
    }

    /// The same settings, with further problems.
    #[must_use]
    pub fn with_diagnostics(&self, problems: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut draft = self.0.draft.clone();
        problems.into_iter().for_each(|problem| draft.report(problem));
        Self::of(draft, self.0.obeyed.clone(), self.0.passes.clone())
    }

    /// Other layers and rules, through the same final passes.
    pub(crate) fn merged_again(&self, layers: Vec<Layer>, rules: Rules) -> Result<Self, Error> {
        let draft = Draft::new(layers, rules.into());
        match self.0.passes.clone() {
            Some(passes) => draft.pass(passes),
            None => Ok(draft.finish()),
        }
    }

    pub(crate) fn corrections(&self) -> &Corrections {
        &self.0.corrections
    }

    pub(crate) fn overruled(&self, origin: Origin) -> Option<&Message> {
        self.0.draft.overruled.get(&origin)
    }

    pub(crate) fn extras(&self) -> &Layer {
        &self.0.draft.extras
    }

    /// Replays the merge, once, with a ledger that records.
    pub(crate) fn ledger(&self) -> &Ledger {
        self.0.ledger.get_or_init(|| {
            let mut ledger = Ledger::recording();
            self.rules().obey(self.layers(), &mut ledger);
            ledger
        })
    }
}

//! Restrictive values that take the place of invalid ones.

use config_core::{
    Diagnostic, Error, KeyPath, Layer, Origin, Schema, Segment, Shape, Step, Value, msg,
};
use config_sources::Context;
use config_sources::passes::Pass;

use crate::codes;

/// A [check](crate::Policy::check) that fails closed without stopping the app: where a listed key is
/// invalid by the app's schema, its restrictive value stands in, with a warning. Any other fault is
/// left to the schema.
///
/// A typo must not displace a good policy, so a tier that holds nothing but stand-ins does not win
/// over a lower one. Its stand-ins are laid over the winner instead, as in Claude Code 2.1.358.
///
/// ```
/// use config_policy::{Policy, StandIn, StandIns, Tier};
/// use config_sources::{App, Field, Host, Inline, Shape, Unknown};
///
/// static SCHEMA: Shape =
///     Shape::object(&[Field::optional("uploads", &Shape::boolean())], Unknown::Deny);
///
/// let policy = Policy::new()
///     .tier(Tier::admin("file", Inline::json(r#"{"uploads": "of"}"#)))
///     .check(StandIns::from_iter([StandIn::new("uploads", false)]));
/// let app = App::new("acme").schema(&SCHEMA).layer("policy", policy);
/// assert!(!app.load_on(&Host::rooted("/nowhere"))?.get::<bool>("uploads")?);
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct StandIns(Vec<StandIn>);

/// One key and its restrictive value.
#[derive(Clone, Debug)]
pub struct StandIn {
    pub(crate) key: KeyPath,
    pub(crate) value: Value,
    for_parents: bool,
    pub(crate) overrules: bool,
    is_content: bool,
}

/// The stand-ins in a layer that are no content: the layer's detail.
#[derive(Clone, Default)]
pub(crate) struct StoodIn(pub(crate) Vec<StandIn>);

impl StandIn {
    /// `value` stands in when the dotted `key` is invalid, or a parent of it is no map.
    pub fn new(key: &str, value: impl Into<Value>) -> Self {
        let (key, value) = (KeyPath::dotted(key), value.into());
        Self { key, value, for_parents: true, overrules: true, is_content: false }
    }

    /// It stands in only where the key itself is written.
    #[must_use]
    pub fn not_for_parents(mut self) -> Self {
        self.for_parents = false;
        self
    }

    /// It is not laid over a lower tier that wins.
    #[must_use]
    pub fn within_its_tier(mut self) -> Self {
        self.overrules = false;
        self
    }

    /// It counts as if the administrator had written it, so it can make its tier win.
    #[must_use]
    pub fn counted(mut self) -> Self {
        self.is_content = true;
        self
    }

    /// Puts the value into `layer`, for a fault at `origin` that the caller has found and reports.
    pub fn put(&self, layer: &mut Layer, origin: Origin) {
        self.set(layer, origin);
        layer.trace(step(origin));
    }

    fn set(&self, layer: &mut Layer, origin: Origin) {
        let mut value = self.value.clone();
        value.walk_mut(|_, node| *node = std::mem::take(node).with_origin(origin));
        if let Some(root) = layer.value_mut() {
            root.set(&self.key, value.clone());
        }
        if !self.is_content {
            let mut stood_in = layer.detail::<StoodIn>().cloned().unwrap_or_default();
            stood_in.0.retain(|other| other.key != self.key);
            stood_in.0.push(Self { value, ..self.clone() });
            layer.set_detail(stood_in);
        }
    }

    /// The key itself, or the parent that keeps it from being read, and what is written there.
    fn subject<'a>(&'a self, root: &'a Value) -> Option<(&'a [Segment], &'a Value)> {
        let mut node = root;
        for depth in 1..=self.key.len() {
            node = node.at(&self.key[depth - 1..depth])?;
            if depth == self.key.len() || node.as_map().is_none() {
                let applies = depth == self.key.len() || self.for_parents;
                return applies.then_some((&self.key[..depth], node));
            }
        }
        None
    }
}

impl StandIns {
    /// Puts in the stand-ins that `layer` needs by `shape`, and checks nothing else.
    pub fn repair(&self, shape: &Shape, layer: &mut Layer) {
        let Some(root) = layer.value().cloned() else { return };
        let mut reported: Vec<&[Segment]> = Vec::new();
        for stand_in in &self.0 {
            let Some((path, written)) = stand_in.subject(&root) else { continue };
            let Some(shape) = shape.at(path) else { continue };
            let checked = shape.check(written);
            let invalid = match &checked.value {
                None => !checked.faults.is_empty(),
                // The schema may have a replacement of its own.
                Some(left) => left != written && *left == stand_in.value && !left.is_container(),
            };
            if !invalid {
                continue;
            }
            stand_in.set(layer, written.origin());
            if !reported.contains(&path) {
                reported.push(path);
                layer.trace(step(written.origin()));
                let instead = if path.len() == stand_in.key.len() {
                    format!("{} stands in", stand_in.value.to_json())
                } else {
                    "the restrictive values of its keys stand in".to_owned()
                };
                let fault = checked.faults.into_iter().next();
                layer.report(warning(fault, shape, path, &instead).at(written.origin()));
            }
        }
    }
}

fn step(origin: Origin) -> Step {
    Step::new(origin, "a restrictive value stands in for what is written there")
}

fn warning(fault: Option<Diagnostic>, shape: &Shape, key: &[Segment], instead: &str) -> Diagnostic {
    let (problem, help) = match fault {
        Some(fault) => (fault.headline(), fault.help),
        None => {
            (msg!("invalid.expected", "expected {expected}", expected = shape.expectation()), None)
        }
    };
    Diagnostic::warning(codes::POLICY_STAND_IN, format!("{problem}; {instead}"))
        .with_help(help.unwrap_or_else(|| "correct the value, or remove it".into()))
        .with_path(key.into())
}

impl FromIterator<StandIn> for StandIns {
    fn from_iter<I: IntoIterator<Item = StandIn>>(rows: I) -> Self {
        Self(rows.into_iter().collect())
    }
}

impl Pass for StandIns {
    fn apply(&self, layer: &mut Layer, context: &Context<'_>) -> Result<(), Error> {
        context.rules().apply_aliases(layer);
        if let Some(shape) = context.app().schemas().shape() {
            self.repair(shape, layer);
        }
        context.prepare(layer)
    }
}

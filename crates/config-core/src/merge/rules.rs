//! Everything an app declares about its keys.

use std::cell::LazyCell;
use std::sync::Arc;

use super::algebra::{merge, rule_for};
use super::items::{NO_SUCH_ITEM, merge_layers};
use super::ledger::{Ledger, Loss};
use super::parents::replacing_parent;
use super::{Merge, Trust, TrustRules, Variants};
use crate::diagnostic::{Cost, Diagnostic};
use crate::explain::Step;
use crate::key::{KeyPath, Pattern, Segment};
use crate::schema::{Schema, Schemas};
use crate::secrets::Secrets;
use crate::snapshot::Layer;
use crate::tree::{Origin, Value};
use crate::{codes, msg};

/// Merge rules, pins, trust rules, aliases, secrets and schemas.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub(super) merges: Vec<(Pattern, Merge)>,
    pub(super) variants: Variants,
    pins: Vec<(Pattern, String)>,
    trust: Vec<TrustRules>,
    pub(crate) aliases: Vec<(KeyPath, KeyPath)>,
    secrets: Secrets,
    schemas: Schemas,
}

impl Rules {
    /// No rules: maps merge by name, and anything else replaces.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says how values combine at the keys of `pattern`.
    pub fn merge(&mut self, pattern: Pattern, rule: Merge) -> &mut Self {
        self.merges.push((pattern, rule));
        self
    }

    /// After the merge, the value that `layer` has for a key of `pattern` replaces the merged one
    /// exactly.
    pub fn pin(&mut self, pattern: Pattern, layer: impl Into<String>) -> &mut Self {
        self.pins.push((pattern, layer.into()));
        self
    }

    /// Adds rules that decide what is [obeyed](crate::Snapshot::obeyed), such as one
    /// `(Pattern, Trust)`. They apply in order, the [enforced](TrustRules::enforced) ones first.
    pub fn trust(&mut self, rules: impl Into<TrustRules>) -> &mut Self {
        let rules = rules.into();
        let position = self.trust.partition_point(|own| own.enforced || !rules.enforced);
        self.trust.insert(position, rules);
        self
    }

    /// Adds to what is known of the keys.
    pub fn schema(&mut self, schema: Arc<dyn Schema>) -> &mut Self {
        if schema.has_secrets() {
            self.secrets.revised().schemas.push(schema.clone());
        }
        if schema.has_variants() {
            self.variants.add(schema.clone());
        }
        self.schemas.push(schema);
        self
    }

    /// All that is known of the keys.
    pub fn schemas(&self) -> &Schemas {
        &self.schemas
    }

    /// In each layer, `alias` is another name for `canonical`. It counts only where the canonical
    /// key is absent or null.
    pub fn alias(&mut self, alias: KeyPath, canonical: KeyPath) -> &mut Self {
        self.secrets.alias(alias.clone(), canonical.clone());
        self.aliases.push((alias, canonical));
        self
    }

    /// The keys that a rule, an alias or a declared secret names exactly, with repeats.
    pub fn keys(&self) -> impl Iterator<Item = KeyPath> {
        let aliases = self.aliases.iter().flat_map(|(alias, key)| [alias.clone(), key.clone()]);
        self.patterns().filter_map(Pattern::only_key).chain(aliases)
    }

    /// The patterns of all merge rules, pins, trust rules and declared secrets.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.merges.iter().map(|(pattern, _)| pattern).chain(self.guards())
    }

    /// The patterns that must hold under any name of their keys.
    pub(crate) fn guards(&self) -> impl Iterator<Item = &Pattern> {
        (self.pins.iter().map(|(pattern, _)| pattern))
            .chain(self.trust_rules().map(|(pattern, _)| pattern))
            .chain(&self.secrets.declared)
    }

    /// Whether a pin, a trust rule or a declared secret singles out a name in the map at `key`.
    #[doc(hidden)]
    pub fn guards_a_name_in(&self, key: &[Segment]) -> bool {
        self.guards().any(|pattern| pattern.names_after(key).next().is_some())
    }

    pub(crate) fn has_guards(&self) -> bool {
        !(self.pins.is_empty() && self.trust.is_empty() && self.secrets.declared.is_empty())
    }

    /// Each layer that a pin or a trust rule names, with that rule's pattern. A
    /// [lazy](TrustRules::lazy) table is not looked at.
    pub fn named_layers(&self) -> impl Iterator<Item = (&Pattern, &str)> {
        let trusted =
            self.trust.iter().flat_map(TrustRules::built_rows).flat_map(|(pattern, rule)| {
                rule.layers.iter().map(move |layer| (pattern, &**layer))
            });
        self.pins.iter().map(|(pattern, layer)| (pattern, &**layer)).chain(trusted)
    }

    pub(crate) fn enum_at(&mut self, key: KeyPath, tag: Option<&'static str>) {
        self.variants.keys.insert(key, tag);
    }

    pub(crate) fn has_enum_at(&self, key: &KeyPath) -> bool {
        self.variants.keys.contains_key(key)
    }

    /// What counts as a secret.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// What counts as a secret, to add to.
    pub fn secrets_mut(&mut self) -> &mut Secrets {
        &mut self.secrets
    }

    /// The key that `path` stands for once aliases are replaced.
    pub fn canonical(&self, path: &[Segment]) -> KeyPath {
        self.renamed_key(path).unwrap_or_else(|| path.into())
    }

    /// The [canonical](Self::canonical) key, if `path` lies under an alias.
    pub fn renamed_key(&self, path: &[Segment]) -> Option<KeyPath> {
        self.aliases.iter().find_map(|(alias, key)| Some(key.join(path.strip_prefix(&**alias)?)))
    }

    /// The name under which one layer's unprocessed `settings` have a key: `path` itself, unless what
    /// counts there is written under another of its names.
    pub fn as_written(&self, path: &[Segment], settings: &Value) -> KeyPath {
        let canonical = self.canonical(path);
        let is_written = |key: &KeyPath| settings.at(key).is_some_and(|value| !value.is_null());
        let written = |(alias, key): &(KeyPath, KeyPath)| {
            let rest = canonical.strip_prefix(&**key)?;
            Some([key, alias].into_iter().find(|name| is_written(name))?.join(rest))
        };
        self.aliases.iter().find_map(written).unwrap_or_else(|| path.into())
    }

    /// The rule by which a value like `sample` would meet another of its kind at `path`.
    pub fn merge_rule(&self, path: &[Segment], sample: &Value) -> Merge {
        rule_for(&self.merges, path, sample, sample)
    }

    /// Merges values, lowest first, by the merge rules alone: no pins and no trust.
    pub fn combine<'a>(&self, values: impl IntoIterator<Item = &'a Value>) -> Value {
        merge(&self.merges, &self.variants, values.into_iter().collect(), &mut Ledger::default())
    }

    /// One layer's unprocessed `settings`, with what each alias holds also at its canonical key.
    pub fn renamed(&self, settings: &Value) -> Value {
        let mut renamed = settings.clone();
        for (_, key) in &self.aliases {
            if let Some(value) = settings.at(&self.as_written(key, settings)) {
                renamed.set(key, value.clone());
            }
        }
        renamed
    }

    /// Moves each alias in a layer to its canonical key.
    pub fn apply_aliases(&self, layer: &mut Layer) {
        for (alias, canonical) in &self.aliases {
            let Some(root) = layer.value_mut() else { return };
            let Some(value) = root.remove(alias) else { continue };
            let origin = value.origin();
            if root.at(canonical).is_none_or(Value::is_null) {
                let step = msg!("step.alias", "written as {alias}, an alias", alias);
                root.set(canonical, value);
                layer.trace(Step::new(origin, step));
            } else {
                let message = format!("this file also sets {canonical}");
                let ignored = Diagnostic::warning(codes::ALIAS_IGNORED, message)
                    .with_help(format!("move what you need into {canonical}"));
                layer.report(ignored.with_path(alias.clone()).with_cost(Cost::Key).at(origin));
            }
        }
    }

    /// The [changes of items](Layer::mark_items) in the last of `layers` whose lists are too short.
    pub fn missing_items(&self, layers: &[Layer]) -> Vec<(KeyPath, Origin)> {
        let Some(layer) = layers.last() else { return Vec::new() };
        let mut ledger = Ledger::recording();
        self.obey(layers, &mut ledger);
        let items = layer.take_items(&mut layer.claims().cloned().unwrap_or_default());
        let values = layer.item_values(&items).into_iter().map(|(key, it)| (key, it.origin()));
        values.filter(|it| matches!(ledger.loss(it.1), Some(Loss::Ignored(NO_SUCH_ITEM)))).collect()
    }

    pub(crate) fn has_trust(&self, layers: &[Layer]) -> bool {
        self.trust.iter().any(|rules| !rules.enforced)
            || layers.iter().any(|layer| layer.obeyed.is_some())
    }

    fn trust_rules(&self) -> impl Iterator<Item = &(Pattern, Trust)> {
        self.trust.iter().flat_map(TrustRules::rows)
    }

    /// The trust rules that concern a key or a parent of it.
    pub fn trust_for<'a>(&'a self, path: &'a [Segment]) -> impl Iterator<Item = &'a Trust> {
        self.trust_rules().filter(|(pattern, _)| pattern.covers(path)).map(|(_, rule)| rule)
    }

    /// Whether `layer` pins any key.
    pub fn is_pinning(&self, layer: &str) -> bool {
        self.pins.iter().any(|(_, pinner)| pinner == layer)
    }

    /// Whether `layer` pins a key or a parent of it.
    pub(crate) fn pins(&self, layer: &str, path: &[Segment]) -> bool {
        self.pins.iter().any(|(pattern, pinner)| pinner == layer && pattern.covers(path))
    }

    /// The plain cascade: enforced rules, merge, pins.
    pub(crate) fn cascade(&self, layers: &[Layer]) -> Value {
        let enforced = self.trust.iter().filter(|rules| rules.enforced).flat_map(TrustRules::rows);
        self.resolve(layers, Layer::contribution, enforced, &mut Ledger::default()).0
    }

    /// The cascade of what the trust rules leave, and whether it can differ from the plain one.
    pub(crate) fn obey(&self, layers: &[Layer], ledger: &mut Ledger) -> (Value, bool) {
        let (value, refused) = self.resolve(layers, Layer::claims, self.trust_rules(), ledger);
        (value, refused || layers.iter().any(|layer| layer.obeyed.is_some()))
    }

    fn resolve<'a>(
        &self,
        layers: &[Layer],
        settings: fn(&Layer) -> Option<&Value>,
        trust: impl Iterator<Item = &'a (Pattern, Trust)>,
        ledger: &mut Ledger,
    ) -> (Value, bool) {
        let mut values: Vec<_> = layers.iter().map(|l| settings(l).cloned()).collect();
        let mut refused = false;
        // Of a long table, most rules are for keys that no layer has, so the names at the top of the layers
        // are gathered once. With a root that is no map, no rule can be passed over.
        let tops = LazyCell::new(|| {
            let mut tops = foldhash::HashSet::default();
            for root in layers.iter().filter_map(settings) {
                tops.extend(root.as_map()?.keys());
            }
            Some(tops)
        });
        for (pattern, rule) in trust {
            let top = pattern.steps().next().flatten().zip(tops.as_ref());
            if top.is_none_or(|(top, tops)| tops.contains(&*top.as_name())) {
                refused |= rule.apply(pattern, layers, &mut values, self, ledger);
            }
        }
        let mut merged = merge_layers(self, layers, &mut values, ledger);

        for (pattern, pinner) in &self.pins {
            let own = layers.iter().zip(&values).filter(|(layer, _)| layer.name() == pinner);
            let pins = own
                .flat_map(|(_, root)| root)
                .flat_map(|root| root.select(pattern).into_iter().map(move |pin| (root, pin)));
            for (root, (path, pinned)) in pins {
                for path in self.pinned_with(path, root, &merged) {
                    let own = root.at(&path);
                    let displaced = replacing_parent(&merged, &path, &[]);
                    if let Some(loser) = merged.at(displaced.as_ref().unwrap_or(&path)) {
                        ledger.record(loser, || Loss::PinnedOver(own.unwrap_or(pinned).origin()));
                    }
                    if let Some(own) = own {
                        ledger.restore(own);
                        merged.set(&path, own.clone());
                    } else {
                        merged.remove(&path);
                    }
                }
            }
        }
        (merged, refused)
    }

    /// The keys that become as they are in `pinner` for the sake of `key`. A field is pinned with
    /// its variant.
    fn pinned_with(&self, key: KeyPath, pinner: &Value, merged: &Value) -> Vec<KeyPath> {
        let Some(parent) = self.variants.switching_parent(&key, pinner, merged) else {
            return vec![key];
        };
        let names = |old: &Value, new: &Value| {
            self.variants.names(&parent, old.at(&parent)?, new.at(&parent)?)
        };
        let Some((own, other)) = names(pinner, merged).zip(names(merged, pinner)) else {
            return vec![parent];
        };
        let others = other.iter().filter(|name| !own.contains(name));
        own.iter().chain(others).map(|&name| parent.child(name)).collect()
    }
}

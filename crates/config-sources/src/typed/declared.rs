//! A struct as the whole declaration: its keys, types, defaults, ranges and descriptions.

use std::collections::HashMap;
use std::sync::Arc;

use config_core::{
    Cost, Diagnostic, Document, Error, ErrorKind, GuessedKeys, KeyInfo, KeyPath, Layer, Message,
    Outcome, OwnDefaults, Pattern, Rules, Schema, Secrets, Segment, Snapshot, Type, TypeSchema,
    Value,
};
use serde::de::DeserializeOwned;

use super::conform::{Walk, flattened_names, variants_of};
use super::wants::{Want, Wants};
use crate::app::App;
use crate::codes;
use crate::json_schema::JsonSchema;
use crate::source::{Context, Source};

/// Structs nested deeper than this give no defaults and are not searched for aliases.
const MOST_LEVELS: usize = 16;

type Judge = fn(&Value, &KeyPath, &Secrets) -> Option<Result<(), Diagnostic>>;

/// What is known of a type.
#[derive(Clone)]
pub(super) struct Declared {
    pub(super) schema: JsonSchema,
    own: TypeSchema,
    judge: Judge,
    /// For the position of a field's part and an alias of that field, the field's name.
    aliases: HashMap<(usize, String), String>,
    has_variants: bool,
}

impl App {
    /// An app whose settings are a `T`. Its keys, types, ranges and doc comments become the
    /// [schema](Self::schema), its [`Secret`](crate::Secret) fields are masked, and its defaults are
    /// the lowest layer, `defaults`. The type guards loads, edits and reloads, as with
    /// [`validate`](Self::validate).
    ///
    /// ```
    /// use config_sources::{App, Env, Host};
    ///
    /// #[derive(serde::Deserialize, schemars::JsonSchema)]
    /// struct Settings {
    ///     #[schemars(range(min = 1024))]
    ///     port: u16,
    /// }
    ///
    /// let app = App::of::<Settings>("acme").layer("env", Env::prefixed("ACME_"));
    /// let error = app.load_on(&Host::rooted("/nowhere").with_var("ACME_PORT", "80")).unwrap_err();
    /// assert_eq!(error.to_string(), "$ACME_PORT: port: expected a whole number from 1024 to 65535");
    /// ```
    pub fn of<T: DeserializeOwned + schemars::JsonSchema + 'static>(
        name: impl Into<std::borrow::Cow<'static, str>>,
    ) -> Self {
        let declared = Declared::of::<T>();
        let (settings, keys) = declared.defaults();
        let own = OwnDefaults { of: std::any::type_name::<T>(), keys: keys.into() };
        let defaults = Defaults(settings, own);
        let mut app = Self::new(name).schema(declared.clone()).layer("defaults", defaults);
        app = super::pins::add(app, &declared.schema.parts);
        app.checks.push(Arc::new(move |snapshot| {
            declared.check_rules(snapshot.rules())?;
            let fit = snapshot.fit::<T>()?;
            let faults = declared.check_merged(fit.snapshot, fit.faults, fit.value.is_some());
            Ok((fit.snapshot.clone(), faults))
        }));
        app
    }
}

struct Defaults(Value, OwnDefaults);

impl Source for Defaults {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let document = Document::labelled("<defaults>");
        let settings = document.adopt(self.0.clone());
        let mut layer = Layer::new(context.name().to_owned(), document, settings).into_defaults();
        layer.set_detail(self.1.clone());
        Ok(vec![layer])
    }
}

impl Declared {
    fn of<T: DeserializeOwned + schemars::JsonSchema + 'static>() -> Self {
        let schema = JsonSchema::of::<T>();
        let has_maps = |group: &Vec<usize>| {
            let is_map =
                |&&at: &&usize| schema.wants(&[at]).iter().any(|want| want.takes(Type::Map));
            group.iter().filter(is_map).count() > 1
        };
        let has_variants = schema.parts.iter().flat_map(|part| &part.alternatives).any(has_maps);
        let judge: Judge = |settings, key, secrets| TypeSchema::judge::<T>(settings, key, secrets);
        let mut declared = Self {
            schema,
            own: TypeSchema::of::<T>(),
            judge,
            aliases: HashMap::new(),
            has_variants,
        };
        declared.learn_aliases();
        declared
    }

    /// Gives each alias that serde lists the part of its field. The schema has none of them.
    fn learn_aliases(&mut self) {
        let (own, parts, mut found) = (self.own, &self.schema.parts, Vec::new());
        let (mut pending, mut seen) = (vec![(KeyPath::root(), 0)], vec![false; parts.len()]);
        while let Some((key, position)) = pending.pop() {
            let part = &parts[position];
            if std::mem::replace(&mut seen[position], true) || key.len() > MOST_LEVELS {
                continue;
            }
            let fields = || part.names().filter_map(|name| Some((name, part.property(name)?)));
            let may_be_struct = |at: &usize| {
                parts[*at].types.iter().any(|it| matches!(it, Type::Map | Type::List))
                    || parts[*at].types.is_empty()
            };
            pending.extend(
                part.all
                    .iter()
                    .chain(part.alternatives.iter().flatten())
                    .map(|&at| (key.clone(), at)),
            );
            pending.extend(part.items.filter(may_be_struct).map(|at| (key.child(0), at)));
            pending.extend(part.others.iter().map(|&at| (key.child("0"), at)));
            pending.extend(
                fields().filter(|it| may_be_struct(&it.1)).map(|(name, at)| (key.child(name), at)),
            );
            let names = (!part.properties.is_empty())
                .then(|| own.describe(&key, None))
                .flatten()
                .unwrap_or_default()
                .names;
            for alias in names.iter().filter(|name| !part.properties.contains(name)) {
                let field = fields()
                    .find(|(field, _)| names.contains(field) && own.is_alias(&key, alias, field));
                found.extend(
                    field.map(|(field, at)| (position, at, (*alias).to_owned(), field.to_owned())),
                );
            }
        }
        for (position, at, alias, field) in found {
            Arc::make_mut(&mut self.schema.parts)[position].properties.insert(&alias, at);
            self.aliases.insert((at, alias), field);
        }
    }

    /// The field that `name` is an alias of.
    pub(super) fn field_of(&self, wants: &[Want<'_>], name: &str) -> Option<&str> {
        let parts = wants.iter().filter(|_| !self.aliases.is_empty()).flat_map(Want::parts);
        let mut positions = parts.filter_map(|part| part.property(name));
        positions.find_map(|at| self.aliases.get(&(at, name.to_owned()))).map(String::as_str)
    }

    /// The defaults that the type reads back. One that `deserialize_with` does not is left to serde.
    /// With them come the keys that the type can fill itself.
    fn defaults(&self) -> (Value, Vec<KeyPath>) {
        let mut own = Vec::new();
        let mut defaults = self.defaults_in(&self.schema.wants(&[0]), &KeyPath::root(), &mut own);
        let mut unread = Vec::new();
        defaults.descend(KeyPath::root(), |key, _| {
            let verdict = (self.judge)(&defaults, key, &Secrets::none());
            let is_unread =
                matches!(&verdict, Some(Err(fault)) if fault.path == *key && !key.is_empty());
            unread.extend(is_unread.then(|| key.clone()));
            !is_unread && !matches!(verdict, Some(Ok(())))
        });
        for key in unread {
            let whole =
                key.iter().position(|it| matches!(it, Segment::Index(_))).unwrap_or(key.len());
            defaults.remove(&key[..whole]);
        }
        (defaults, own)
    }

    fn defaults_in(&self, wants: &[Want<'_>], key: &KeyPath, own: &mut Vec<KeyPath>) -> Value {
        let mut defaults = Value::empty_map();
        let Some(first) = wants.first().filter(|_| key.len() < MOST_LEVELS) else {
            return defaults;
        };
        // Of several variants, only what they all have can be given.
        let is_common =
            |name: &&str| wants[1..].iter().all(|want| want.names().any(|it| it == *name));
        for name in first.names().filter(is_common) {
            let key = key.child(name);
            let segment = &key[key.len() - 1..];
            let inner = self.schema.wants_in(wants, &segment[0]);
            let default = inner
                .first()
                .and_then(Want::default_value)
                .filter(|it| inner.iter().all(|want| want.default_value() == Some(it)));
            let is_struct = !inner.is_empty()
                && inner.iter().all(|want| {
                    !want.takes(Type::Null)
                        && !want.takes(Type::Text)
                        && want.names().next().is_some()
                });
            let is_required = first.required().any(|it| it == name);
            let value = match default {
                Some(default) => Some(without_nulls(default.clone())),
                None if is_struct
                    && (is_required
                        || inner.iter().all(|want| want.required().next().is_none())) =>
                {
                    Some(self.defaults_in(&inner, &key, own))
                        .filter(|it| !it.is_leaf() || is_required && inner.len() == 1)
                }
                None => None,
            };
            if let Some(value) = value.filter(|it| !it.is_null()) {
                defaults.set(segment, value);
                own.extend((!is_required).then_some(key));
            }
        }
        defaults
    }

    /// Refuses a rule for a key that the type lacks.
    fn check_rules(&self, rules: &Rules) -> Result<(), Error> {
        let Some((pattern, near)) = rules.patterns().find_map(|it| Some((it, self.lacks(it)?)))
        else {
            return Ok(());
        };
        let message =
            format!("the app has a rule for {pattern}, and its settings have no such key");
        let help = near.unwrap_or_else(|| "give the key as a file spells it".into());
        Err(Error::new(ErrorKind::Usage, codes::UNKNOWN_RULE_KEY, message).with_help(help))
    }

    /// Whether no key of the type is in `pattern` and, if none is, the name that was probably meant.
    fn lacks(&self, pattern: &Pattern) -> Option<Option<Message>> {
        let mut wants = self.schema.wants(&[0]);
        for step in pattern.steps() {
            if wants.iter().any(|want| want.takes(Type::Map) && want.takes(Type::Bool)) {
                return None;
            }
            let names = || wants.iter().flat_map(Want::names);
            let segments = match step {
                Some(step) if self.field_of(&wants, &step.as_name()).is_some() => Vec::new(),
                Some(step) => {
                    [step.clone()].into_iter().chain(step.as_index().map(Segment::Index)).collect()
                }
                None => names().map(Segment::from).chain([0.into(), "".into()]).collect(),
            };
            let inner =
                Wants::from_iter(segments.iter().flat_map(|it| self.schema.wants_in(&wants, it)));
            if inner.is_empty() {
                let takes_any = |want: &Want<'_>| want.takes(Type::Map) && want.is_open();
                let name = step.map(Segment::as_name).unwrap_or_default();
                let field = self.field_of(&wants, &name).map(Message::did_you_mean);
                return (!wants.iter().any(takes_any))
                    .then(|| field.or_else(|| Message::typo(&name, names())));
            }
            wants = inner;
        }
        None
    }

    /// Adds what the schema knows to the type's own `faults`, of which serde gives one for each struct.
    fn check_merged(
        &self,
        snapshot: &Snapshot,
        faults: Vec<Diagnostic>,
        was_read: bool,
    ) -> Vec<Diagnostic> {
        let found = Walk::merged(self, snapshot.obeyed());
        let mut all = found.faults;
        // The type may take a name that its schema denies, as a variant's alias, or fill fields from
        // a list by position. No rule knows of either.
        let unknown =
            std::collections::HashSet::<_>::from_iter(found.unknown.iter().map(|it| &it.0));
        let evades = |it: &&Diagnostic| {
            if unknown.contains(&it.path) {
                return snapshot.rules().guards_a_name_in(it.path.parent());
            }
            snapshot.obeyed().at(&it.path).and_then(Value::as_list).is_some()
                && snapshot.rules().guards_a_name_in(&it.path)
                && self.schema.describe(&it.path, None).is_some_and(|it| !it.names.is_empty())
        };
        all.extend(found.suspects.iter().filter(evades).cloned());
        if !was_read {
            let is_real = |it: &Diagnostic| {
                !matches!(
                    (self.judge)(snapshot.obeyed(), &it.path, snapshot.secrets()),
                    Some(Ok(()))
                )
            };
            all.extend(
                found
                    .suspects
                    .into_iter()
                    .take(config_core::Tally::MOST)
                    .filter(is_real)
                    .chain(found.missing),
            );
        }
        all.into_iter().map(|fault| snapshot.place(fault)).chain(faults).collect()
    }

    /// Gives variables their types, where the type agrees. A secret stays text, as only text is marked.
    fn settle(&self, settings: &mut Value, typed: Vec<(KeyPath, Value)>) {
        for (key, value) in typed {
            let Some(text) = settings
                .at(&key)
                .filter(|it| !it.is_marked_secret() || it.is_presumed_secret())
                .cloned()
            else {
                continue;
            };
            settings.set(&key, value);
            if matches!((self.judge)(settings, &key, &Secrets::none()), Some(Err(_))) {
                settings.set(&key, text);
            }
        }
    }

    /// The faults that the type confirms, in its own words where it has more to say than "wrong type".
    fn confirmed(
        &self,
        settings: &Value,
        suspects: Vec<Diagnostic>,
        texts: &[KeyPath],
    ) -> Vec<Diagnostic> {
        // One reading of the whole clears them all, unless it lacks a required key.
        let reads_whole =
            || matches!((self.judge)(settings, &KeyPath::root(), &Secrets::none()), Some(Ok(())));
        if suspects.is_empty() && (texts.is_empty() || reads_whole()) {
            return Vec::new();
        }
        let mut secrets = Rules::new();
        let secrets = secrets.schema(Arc::new(self.schema.clone())).secrets();
        let refusal = |key: &KeyPath| (self.judge)(settings, key, secrets)?.err();
        let confirm = |suspect: Diagnostic| {
            Some(refusal(&suspect.path)?).map(|own| if own.help.is_none() { own } else { suspect })
        };
        suspects.into_iter().filter_map(confirm).chain(texts.iter().filter_map(refusal)).collect()
    }
}

fn without_nulls(mut value: Value) -> Value {
    if value.is_leaf() {
        return value;
    }
    value.walk_mut(|_, node| {
        if let Some(map) = node.as_map_mut() {
            map.retain(|_, child| !child.is_null());
        }
    });
    value
}

impl Schema for Declared {
    fn describe(&self, key: &[Segment], settings: Option<&Value>) -> Option<KeyInfo<'_>> {
        let mut info = self.schema.describe(key, settings)?;
        info.complete = !info.names.is_empty()
            && !self.schema.wants_at(key).iter().any(|it| it.takes(Type::Map) && it.is_open());
        if info.names.len() > 1
            && let Some(own) = self.own.describe(key, None)
        {
            // The schema has them in the order of the alphabet.
            info.names.sort_by_cached_key(|name| own.names.iter().position(|it| it == name));
        }
        info.default = info.default.filter(|default| !default.is_null());
        Some(info)
    }

    fn type_of(&self, key: &[Segment]) -> Option<Type> {
        // A `deserialize_with` may split text into a list by itself.
        match self.schema.type_of(key)? {
            Type::List if self.own.type_of(key) == Some(Type::Text) => Some(Type::Text),
            known => Some(known),
        }
    }

    fn each_name<'a>(&'a self, key: &[Segment], found: &mut dyn FnMut(&'a str)) {
        self.schema.each_name(key, found);
    }

    fn fits(&self, key: &[Segment], value: &Value) -> bool {
        let found = Walk::layer(self, key, value);
        found.faults.is_empty() && found.suspects.is_empty()
    }

    /// A value that does not fit is taken out, so that the faults of all others are found too.
    fn check(&self, layer: &mut Layer) {
        let Some(mut settings) = layer.value().filter(|_| !layer.is_defaults()).cloned() else {
            return;
        };
        let mut found = Walk::layer(self, &[], &settings);
        if !found.aliases.is_empty() {
            let mut renames = Rules::new();
            // Inner names go first, while their keys still lead to them.
            for (alias, field) in found.aliases.into_iter().rev() {
                renames.alias(alias, field);
            }
            renames.apply_aliases(layer);
            settings = layer.value().cloned().unwrap_or_default();
            found = Walk::layer(self, &[], &settings);
        }
        self.settle(&mut settings, found.typed);

        let mut faults = Vec::new();
        for (key, near) in found.unknown.into_iter().filter(|it| {
            layer.detail::<GuessedKeys>().is_some_and(|guessed| guessed.lies_in(&it.0))
        }) {
            let origin = settings.at(&key).map(Value::origin).unwrap_or_default();
            let help = near.map_or("correct its name, or unset it".into(), |near| {
                Message::did_you_mean(KeyPath::from(key.parent()).child(near))
            });
            let stray = Diagnostic::warning(
                codes::UNUSED_KEY,
                "no setting has this name, so the variable is ignored",
            );
            found.suspects.retain(|suspect| suspect.path != key);
            faults.push(stray.with_help(help).with_path(key).at(origin));
        }
        faults.extend(
            self.confirmed(&settings, found.suspects, &found.texts).into_iter().chain(found.faults),
        );

        *layer.value_mut().expect("it had settings") = settings.clone();
        if !faults.is_empty() {
            let (doomed, mut keys) = (
                std::collections::HashSet::<_>::from_iter(faults.iter().map(|it| &it.path)),
                Vec::new(),
            );
            settings.descend(KeyPath::root(), |key, _| {
                keys.extend(doomed.contains(key).then(|| key.clone()));
                !doomed.contains(key)
            });
            settings.remove_all(&keys);
            // A map that only stray variables made must not switch on an optional section.
            for stray in faults.iter().filter(|fault| fault.code == codes::UNUSED_KEY) {
                let mut parent = stray.path.parent();
                while matches!(parent.last(), Some(Segment::Name(_)))
                    && settings.at(parent).is_some_and(Value::is_leaf)
                {
                    settings.remove(parent);
                    parent = &parent[..parent.len() - 1];
                }
            }
            layer.reduce(settings, Outcome::Invalid, "it does not fit the settings' type");
        }
        for fault in faults {
            layer.report(fault.with_cost(Cost::Key));
        }
    }

    /// serde fills a struct from a list too, and then any item may be the secret.
    fn is_secret(&self, key: &[Segment]) -> bool {
        let is_positional = |at: &usize| {
            matches!(key[*at], Segment::Index(_))
                && self.schema.describe(&key[..=*at], None).is_none()
        };
        // One secret may be written where a list or a map of them belongs.
        let holds_secrets = || {
            self.schema.is_secret(&KeyPath::from(key).child(usize::MAX))
                && self.schema.describe(key, None).is_some_and(|it| it.names.is_empty())
        };
        // The schema has no alias of a variant, so an unknown variant may be any.
        let may_be_variant = |at: usize| {
            let wants = self.schema.wants_at(&key[..at]);
            let as_variant = |name| KeyPath::from(&key[..at]).child(name).join(&key[at + 1..]);
            wants.len() > 1
                && !wants.iter().any(|want| want.takes(Type::Map) && want.knows(&key[at].as_name()))
                && wants
                    .iter()
                    .flat_map(Want::names)
                    .any(|name| self.schema.is_secret(&as_variant(name)))
        };
        self.schema.is_secret(key)
            || (0..key.len()).any(may_be_variant)
            || holds_secrets()
            || (0..key.len()).find(is_positional).is_some_and(|at| {
                self.schema.describe(&key[..at], None).is_some_and(|it| !it.names.is_empty())
            })
    }

    fn has_secrets(&self) -> bool {
        self.schema.has_secrets()
    }

    fn is_other_variant(&self, key: &[Segment], lower: &Value, higher: &Value) -> bool {
        let wants = self.schema.wants_at(key);
        if wants.iter().filter(|want| want.takes(Type::Map)).count() < 2 {
            return false;
        }
        let (lower, higher) = (variants_of(wants.clone(), lower), variants_of(wants, higher));
        !lower.iter().any(|want| higher.contains(want))
    }

    fn variant_names(&self, key: &[Segment], lower: &Value, higher: &Value) -> Option<Vec<&str>> {
        flattened_names(&self.schema, key, lower, higher)
    }

    fn has_variants(&self) -> bool {
        self.has_variants
    }

    fn json_schema(&self) -> Option<Value> {
        self.schema.json_schema()
    }
}

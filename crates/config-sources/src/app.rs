//! An app: its sources, lowest first, and its rules.

use crate::codes;
use crate::typed::Check;
use config_core::{ErrorKind, Message};
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use config_core::{
    Cost, Diagnostic, Draft, Error, GuessedKeys, Layer, Merge, Pattern, Rules, Schema, Schemas,
    Snapshot, Status, ToKey, Trust, Value,
};

use crate::host::Host;
use crate::passes::Pass;
use crate::source::{Context, Dependencies, Source};

/// The declaration of a program's settings. Cheap to clone.
///
/// Each layer goes through the aliases, the [passes](Self::pass) and the [schema](Self::schema). Then
/// the layers are merged, pins are applied, and the [final passes](Self::final_pass) run. A
/// mistake in the declaration, such as a malformed key or a rule for a layer that is not there, is
/// reported when the app is loaded.
#[derive(Clone)]
pub struct App {
    name: Cow<'static, str>,
    sources: Vec<(Cow<'static, str>, Arc<dyn Source>)>,
    rules: Arc<Rules>,
    passes: Vec<Arc<dyn Pass>>,
    final_passes: Vec<Arc<dyn Pass<Draft>>>,
    /// The keys that hold [paths](Self::path).
    pub(crate) paths: Vec<Pattern>,
    pub(crate) checks: Vec<Arc<Check>>,
    pub(crate) tolerant: bool,
    mistake: Option<Error>,
}

/// One source's layers, ready to merge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The layers, lowest first.
    pub layers: Vec<Layer>,
    /// What they depend on.
    pub dependencies: Dependencies,
}

impl App {
    /// An app with no sources yet.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: name.into(),
            sources: Vec::new(),
            rules: Arc::default(),
            passes: Vec::new(),
            final_passes: Vec::new(),
            paths: Vec::new(),
            checks: Vec::new(),
            tolerant: false,
            mistake: None,
        }
    }

    /// Adds a source above those added so far, under a name of its own.
    #[must_use]
    pub fn layer(
        mut self,
        name: impl Into<Cow<'static, str>>,
        source: impl Source + 'static,
    ) -> Self {
        let name = name.into();
        if self.sources.iter().any(|(taken, _)| *taken == name) {
            let message = format!("the app has two layers called \"{name}\"");
            let mistake = Error::new(ErrorKind::Usage, codes::REPEATED_LAYER, message);
            self.mistake.get_or_insert(mistake.with_help("rename one, or call `App::replace`"));
        }
        self.sources.push((name, Arc::new(source)));
        self
    }

    /// Gives the layer called `name` another source, in the same place.
    #[must_use]
    pub fn replace(mut self, name: &str, source: impl Source + 'static) -> Self {
        match self.sources.iter().position(|(own, _)| own == name) {
            Some(position) => self.sources[position].1 = Arc::new(source),
            None => self.mistake = self.mistake.clone().or(Some(self.no_layer("`replace`", name))),
        }
        self
    }

    /// Adds a source below all others.
    #[must_use]
    pub fn lowest_layer(
        self,
        name: impl Into<Cow<'static, str>>,
        source: impl Source + 'static,
    ) -> Self {
        let mut app = self.layer(name, source);
        app.sources.rotate_right(1);
        app
    }

    fn no_layer(&self, asker: &str, name: &str) -> Error {
        let names = || self.sources().map(|(name, _)| name);
        let help = Message::typo(name, names()).unwrap_or_else(|| {
            format!("choose from {}", Vec::from_iter(names()).join(", ")).into()
        });
        let message = format!("{asker} names the layer \"{name}\", which the app does not have");
        Error::new(ErrorKind::Usage, codes::UNKNOWN_LAYER, message).with_help(help)
    }

    /// Joins the lists at the keys of `pattern`, without repeats.
    #[must_use]
    pub fn union(self, pattern: &str) -> Self {
        self.merge(pattern, Merge::Union)
    }

    /// Says how values combine at the keys of `pattern`.
    #[must_use]
    pub fn merge(self, pattern: &str, rule: Merge) -> Self {
        self.with_pattern(pattern, |rules, pattern| rules.merge(pattern, rule))
    }

    /// Makes `layer`'s value, where it has one, the exact value of the keys of `pattern`.
    #[must_use]
    pub fn pin(self, pattern: &str, layer: &str) -> Self {
        self.with_pattern(pattern, |rules, pattern| rules.pin(pattern, layer))
    }

    /// Says whose values are obeyed for the keys of `pattern`.
    #[must_use]
    pub fn trust(self, pattern: &str, rule: Trust) -> Self {
        self.with_pattern(pattern, |rules, pattern| rules.trust((pattern, rule)))
    }

    /// Masks the keys of `pattern` in every output, besides those whose names give them away.
    #[must_use]
    pub fn secret(self, pattern: &str) -> Self {
        self.with_pattern(pattern, |rules, pattern| {
            rules.secrets_mut().declare(pattern);
            rules
        })
    }

    /// Accepts `alias` as another name for `key`.
    #[must_use]
    pub fn alias(self, alias: &str, key: &str) -> Self {
        self.with_rules(|rules| {
            rules.alias(alias.to_key()?.into_owned(), key.to_key()?.into_owned());
            Ok(())
        })
    }

    fn with_pattern(
        self,
        pattern: &str,
        add: impl FnOnce(&mut Rules, Pattern) -> &mut Rules,
    ) -> Self {
        self.with_rules(|rules| {
            add(rules, pattern.parse()?);
            Ok(())
        })
    }

    /// Changes the rules in any other way. An error is reported when the app is loaded.
    #[must_use]
    pub fn with_rules(mut self, change: impl FnOnce(&mut Rules) -> Result<(), Error>) -> Self {
        if let Err(mistake) = change(Arc::make_mut(&mut self.rules)) {
            self.mistake.get_or_insert(mistake);
        }
        self
    }

    /// Adds a schema, such as a constant [`Shape`](config_core::Shape). It checks each layer, and
    /// makes its keys known to variables, edits and checks.
    #[must_use]
    pub fn schema(mut self, schema: impl Schema + 'static) -> Self {
        Arc::make_mut(&mut self.rules).schema(Arc::new(schema));
        self
    }

    /// Makes the keys of `sample` known, as those of a [schema](Self::schema) are. It sets nothing and
    /// refuses nothing: of its values, only the type counts.
    #[must_use]
    pub fn sample(self, sample: Value) -> Self {
        self.schema(sample)
    }

    /// Adds a pass over each layer that has settings.
    #[must_use]
    pub fn pass(mut self, pass: impl Pass + 'static) -> Self {
        self.passes.push(Arc::new(pass));
        self
    }

    /// Adds a pass over the merged settings.
    #[must_use]
    pub fn final_pass(mut self, pass: impl Pass<Draft> + 'static) -> Self {
        self.final_passes.push(Arc::new(pass));
        self
    }

    /// Goes on without a broken layer, which the snapshot's diagnostics then report. By default a
    /// broken layer is an error.
    #[must_use]
    pub fn tolerant(mut self) -> Self {
        self.tolerant = true;
        self
    }

    /// Loads the settings of this process.
    pub fn load(&self) -> Result<Snapshot, Error> {
        self.load_on(&Host::current()?)
    }

    /// Loads the settings that `host` has.
    pub fn load_on(&self, host: &Host) -> Result<Snapshot, Error> {
        let mut layers = Vec::with_capacity(self.sources.len() + 1);
        for (name, source) in &self.sources {
            layers.extend(self.layers_of(&**source, &Context::new(self, host, name, &layers))?);
        }
        self.assemble(layers, host)
    }

    /// The first half of a load: reads the source at `position` among the
    /// [`sources`](Self::sources), given the layers of those before it.
    ///
    /// # Panics
    /// If there is no such source.
    pub fn load_source(
        &self,
        position: usize,
        host: &Host,
        below: &[Layer],
    ) -> Result<Loaded, Error> {
        let (name, source) = &self.sources[position];
        let context = Context::new(self, host, name, below).noting_dependencies();
        let layers = self.layers_of(&**source, &context)?;
        Ok(Loaded { layers, dependencies: context.into_dependencies() })
    }

    fn layers_of(&self, source: &dyn Source, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let mut layers = source.load(context)?;
        for layer in layers.iter_mut().filter(|layer| layer.parts().is_empty()) {
            // Reading the variables again would undo what a source around them has changed.
            if layer.detail::<GuessedKeys>().is_some() && layer.value() != layer.raw() {
                layer.remove_detail::<GuessedKeys>();
            }
            self.prepare(layer, context)?;
        }
        Ok(layers)
    }

    /// The second half of a load: merges every source's layers and runs the final passes.
    pub fn assemble(&self, layers: Vec<Layer>, host: &Host) -> Result<Snapshot, Error> {
        self.mistake.clone().map_or(Ok(()), Err)?;
        let exists = |name| {
            self.sources().any(|it| it.0 == name) || layers.iter().any(|it| it.name() == name)
        };
        if let Some((pattern, name)) = self.rules.named_layers().find(|(_, name)| !exists(*name)) {
            return Err(self.no_layer(&format!("the rule for {pattern}"), name));
        }
        let broken =
            layers.iter().filter(|layer| !self.tolerant && layer.status() == Status::Invalid);
        let costs_file = |fault: &&Diagnostic| fault.cost == Some(Cost::File);
        let faults = broken.flat_map(Layer::diagnostics).filter(costs_file).cloned().collect();
        Error::from_all(ErrorKind::Load, faults, self.rules.secrets()).map_or(Ok(()), Err)?;

        let draft = Draft::new(layers, self.rules.clone());
        if self.final_passes.is_empty() && !host.masks_variables() {
            return self.check(draft.finish());
        }
        let (app, host) = (self.clone(), host.clone());
        self.check(draft.finish_with(move |draft| {
            let context = Context::new(&app, &host, "", &[]);
            app.final_passes.iter().try_for_each(|pass| pass.apply(draft, &context))?;
            if host.masks_variables() {
                crate::passes::mask_drawn(draft, &host);
            }
            match draft.refusal().filter(|_| !app.tolerant) {
                Some(fault) => Err(fault.clone().with_cost(Cost::File).into()),
                None => Ok(()),
            }
        })?)
    }

    pub(crate) fn prepare(&self, layer: &mut Layer, context: &Context<'_>) -> Result<(), Error> {
        if layer.contribution().is_none() {
            return Ok(());
        }
        self.rules.apply_aliases(layer);
        self.passes.iter().try_for_each(|pass| pass.apply(layer, context))?;
        self.schemas().check(layer);
        Ok(())
    }

    /// The app's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The sources and their names, lowest first.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = (&str, &Arc<dyn Source>)> {
        self.sources.iter().map(|(name, source)| (&**name, source))
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// All that is known of the keys.
    pub fn schemas(&self) -> &Schemas {
        self.rules.schemas()
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sources: Vec<_> = self.sources().map(|(name, _)| name).collect();
        f.debug_struct("App")
            .field("name", &self.name)
            .field("sources", &sources)
            .finish_non_exhaustive()
    }
}

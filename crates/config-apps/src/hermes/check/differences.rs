//! Where the newest release would make something else of the user's files and environment.

use config_sources::explain::Status;
use config_sources::passes::Interpolate;
use config_sources::tree::{Change, Origin};
use config_sources::{Diagnostic, Error, Host, KeyPath, Layer, Segment, Severity, Snapshot, Value};

use config_tool::Basis;

use crate::hermes::program::{ADMIN, DEFAULTS, DOTENV, ENVIRONMENT, USER};
use crate::hermes::read::dotenv;
use crate::hermes::read::variables::Variables;
use crate::hermes::{Hermes, Options, Release, codes};

impl Hermes {
    /// A remark for each key at, above or below `asked` that the newest release gives another
    /// value. Keys that differ only by their defaults are left out. To someone who knows their own
    /// release, it is only a note.
    pub(crate) fn differences(
        &self,
        ours: &Snapshot,
        host: &Host,
        asked: &KeyPath,
    ) -> Vec<Diagnostic> {
        let section = &asked[..asked.len().min(1)];
        let release = Release::V0_19;
        if self.options.release == release || !may_differ(ours, section) {
            return Vec::new();
        }
        let severity =
            if self.basis == Basis::Assumed { Severity::Warning } else { Severity::Note };
        let Ok(theirs) = self.load_as(release, ours, host) else { return Vec::new() };
        let ours = Side {
            snapshot: ours,
            variables: Variables::new(self.options.release, ours.layers(), host),
        };
        let theirs =
            Side { snapshot: &theirs, variables: Variables::new(release, theirs.layers(), host) };
        let part = |side: &Side<'_>| {
            let mut part = Value::empty_map();
            if let Some(settings) = side.snapshot.effective().at(section) {
                part.set(section, settings.clone());
            }
            part
        };
        let mut changes = part(&ours).diff(&part(&theirs));
        changes.retain(|change| {
            let layers = [ours.layer(change.before.as_ref()), theirs.layer(change.after.as_ref())];
            change.path.overlaps(asked)
                && layers.into_iter().flatten().any(|layer| layer.name() != DEFAULTS)
        });
        changes.iter().map(|change| describe(severity, change, &ours, &theirs)).collect()
    }

    /// The settings under `release`, from the very `config.yaml` that `snapshot` holds.
    fn load_as(
        &self,
        release: Release,
        snapshot: &Snapshot,
        host: &Host,
    ) -> Result<Snapshot, Error> {
        let app = Self::new(Options { release, ..self.options.clone() })?.app;
        let mut layers = Vec::new();
        for (position, (name, _)) in app.sources().enumerate() {
            // 0.13 knows fewer of the older forms, so its layer is not the one that 0.19 reads.
            let is_shared = name == USER && self.options.release == Release::Specification;
            match snapshot.layers().iter().find(|layer| is_shared && layer.name() == USER) {
                Some(user) => layers.push(user.clone()),
                None => layers.extend(app.load_source(position, host, &layers)?.layers),
            }
        }
        app.assemble(layers, host)
    }
}

/// Whether `section` holds any of the things that the releases treat differently. Seeing that it
/// does not costs far less than a second load.
fn may_differ(snapshot: &Snapshot, section: &[Segment]) -> bool {
    snapshot.layers().iter().any(|layer| match layer.name() {
        DEFAULTS => false,
        ADMIN => layer.status() != Status::Absent,
        USER => layer.contribution().and_then(|file| file.at(section)).is_some_and(|settings| {
            let mut found = false;
            settings.walk(|key, value| {
                found |= value.is_null()
                    || value.as_str().is_some_and(|text| text.contains("${"))
                    || key.last().is_some_and(|name| name.as_name() == "aliases");
            });
            found
        }),
        _ => layer
            .raw()
            .and_then(|overrides| overrides.at(section))
            .is_some_and(|found| !section.is_empty() || !found.is_leaf()),
    })
}

struct Side<'a> {
    snapshot: &'a Snapshot,
    variables: Variables<'a>,
}

impl Side<'_> {
    fn layer(&self, value: Option<&Value>) -> Option<&Layer> {
        self.snapshot.layer_of(value?.origin())
    }
}

fn describe(severity: Severity, change: &Change, ours: &Side<'_>, theirs: &Side<'_>) -> Diagnostic {
    let Change { path, before, after, .. } = change;
    let layers = [ours.layer(before.as_ref()), theirs.layer(after.as_ref())];
    let from = |name: &str| layers.iter().flatten().any(|layer| layer.name() == name);
    let reference =
        layers[1].and_then(|layer| differing_reference(layer.value()?.at(path)?, ours, theirs));
    let is_behind_mark = |name: &str| theirs.variables.get(&format!("\u{feff}{name}")).is_some();
    let cause = if from(ADMIN) {
        "only 0.19 reads the administrator's files"
    } else if from(DOTENV) || from(ENVIRONMENT) {
        "0.19 has no general HERMES_* overrides"
    } else if reference.as_deref().is_some_and(is_behind_mark) {
        "in 0.19 a byte-order mark hides the first variable of .env"
    } else if reference.is_some() {
        "in 0.19 .env beats the environment, and a placeholder is a value"
    } else if before.iter().chain(after).any(Value::is_null) {
        "in 0.19 an empty section keeps its defaults"
    } else if ours.variables.release == Release::V0_13 {
        "0.19 reads more older forms of the model's fields"
    } else {
        "0.19 resolves an alias only when the model is used"
    };

    let mut snapshot = theirs.snapshot;
    let mut origin = after.as_ref().map(Value::origin).unwrap_or_default();
    let source = match (reference.map(|name| (theirs.variables.get(&name), name)), layers[1]) {
        (Some((None, name)), _) => format!(", as {name} is not set"),
        (Some((Some(variable), name)), _) if snapshot.locate(variable.origin()).is_some() => {
            origin = variable.origin();
            format!(", from {name} in .env")
        }
        (Some((_, name)), _) => format!(", from {name} in the environment"),
        (None, Some(layer)) if layer.name() == DEFAULTS => {
            // A default has no line to show, so the place is that of what causes the difference.
            (snapshot, origin) =
                (ours.snapshot, before.as_ref().map(Value::origin).unwrap_or_default());
            ", its default".to_owned()
        }
        (None, Some(layer)) => format!(", from the {} layer", layer.name()),
        (None, None) => String::new(),
    };
    let release = theirs.variables.release;
    let who = format!("Hermes {}", release.as_str());
    let message = match after {
        Some(value) => {
            format!("{who} gives {}{source}", crate::hermes::values::brief(snapshot, path, value))
        }
        None => format!("{who} leaves this unset"),
    };
    let help = format!("{cause}; `--like {}` shows that reading", release.as_str());
    let warning = Diagnostic::new(severity, codes::RELEASE_DIFFERS, message)
        .with_help(help)
        .with_path(path.clone());
    let mut warning = snapshot.place(warning.at(origin));
    // A line of `.env` is masked by its own name, which need not show that it holds a secret.
    let is_secret =
        before.iter().chain(after).any(|value| snapshot.secrets().mask(path, value) != *value);
    if let Some(at) = warning
        .location
        .take_if(|at| is_secret && at.file().is_some_and(|file| file.ends_with(dotenv::FILE)))
        && let (Some(file), Some((line, _))) = (at.file(), at.position())
    {
        warning.message = format!("{}, line {line}", warning.message).into();
        return warning.at(Origin::UNKNOWN).in_file(file);
    }
    warning
}

/// The first `${NAME}` in a value as it is written that the two sides fill differently.
fn differing_reference(written: &Value, ours: &Side<'_>, theirs: &Side<'_>) -> Option<String> {
    let mut found = None;
    let look = |name: &str| {
        if found.is_none() && ours.variables.get(name) != theirs.variables.get(name) {
            found = Some(name.to_owned());
        }
        None
    };
    Interpolate::lenient().tree(&mut written.clone(), &KeyPath::root(), look).ok()?;
    found
}

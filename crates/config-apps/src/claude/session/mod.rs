//! What a session would start with once variables and policy have had their say, and why.

mod effort;
mod model;
mod names;
mod overrules;
mod provider;

use config_sources::explain::Step;
use config_sources::message::{Message, printable};
use config_sources::passes::Draft;
use config_sources::tree::Origin;
use config_sources::{Diagnostic, Error, Host, KeyPath, Layer, Severity, Snapshot, Value, map};

use super::codes;
use super::policy::is_on;
use super::program::would;
use super::releases::Release;

/// What a session would use, given an API key, the first-party provider and a fresh home.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Applied {
    /// The model's id.
    pub model: String,
    /// The level of effort, or `None` if none is sent.
    pub effort: Option<String>,
    /// The advisor's model, if `advisorModel` is set and nothing here rules it out. The account must
    /// have the feature too.
    pub advisor: Option<String>,
    model_steps: Vec<Step>,
    effort_step: Step,
    advisor_step: Option<Step>,
}

impl Applied {
    pub(super) fn of(snapshot: &Snapshot, host: &Host, release: Release) -> Self {
        let mut session = Session::new(snapshot.effective(), snapshot.layers(), host, release);
        let model = session.model();
        let (effort, why, origin) = session.effort(&model);
        let shown =
            effort.map_or("no effort is sent".to_owned(), |level| format!("the effort is {level}"));
        let advisor = session.advisor();
        let advisor_step = advisor.as_ref().map(|advisor| match advisor {
            Ok(id) => format!("the advisor is {}", printable(id)),
            Err(why) => format!("there is no advisor: {why}"),
        });
        let steps = session.steps.into_iter();
        Self {
            model,
            effort: effort.map(str::to_owned),
            advisor: advisor.and_then(Result::ok),
            model_steps: steps.map(|(text, origin)| step(snapshot, text, origin)).collect(),
            effort_step: step(snapshot, format!("{shown}: {why}").into(), origin),
            advisor_step: advisor_step.map(|text| step(snapshot, text.into(), Origin::UNKNOWN)),
        }
    }

    pub(super) fn to_value(&self) -> Value {
        map! { "model" => &self.model, "effort" => self.effort.as_ref(), "advisor" => self.advisor.as_ref() }
    }
}

/// A step with its place, and without secrets.
fn step(snapshot: &Snapshot, text: Message, origin: Origin) -> Step {
    let masked = snapshot.secrets().mask_text(&text);
    let mut step = Step::new(origin, if text == masked { text.clone() } else { (&masked).into() });
    step.location = snapshot.locate(origin);
    step
}

/// How the value of `key` bears on a session, and which variables decide in its place.
pub(super) fn consequences(
    release: Release,
    snapshot: &Snapshot,
    host: &Host,
    key: &KeyPath,
) -> Vec<Step> {
    let applied = || Applied::of(snapshot, host, release);
    match &*key.to_string() {
        "model" | "env.ANTHROPIC_MODEL" => applied().model_steps,
        "effortLevel" | "maxEffortLevel" | "lockedEffortLevel" => vec![applied().effort_step],
        "advisorModel" => match applied().advisor_step {
            Some(step) => vec![step],
            None => overrules::steps(snapshot, host, "advisorModel"),
        },
        key => overrules::steps(snapshot, host, key),
    }
}

/// A warning for each setting at or below `key` that is set, and would not be used.
pub(super) fn overruled(
    release: Release,
    snapshot: &Snapshot,
    host: &Host,
    key: &KeyPath,
) -> Vec<Diagnostic> {
    let is_asked = |name: &str| key.len() <= 1 && key.iter().all(|top| top.as_name() == name);
    // The lock beats the variable too.
    let is_locked = release.knows(effort::LOCK) && snapshot.obeyed().get(effort::LOCK).is_some();
    let counts = |name: &str| is_asked(name) && !(is_locked && name == "effortLevel");
    let mut warnings = overrules::warnings(snapshot, host, counts);
    if is_asked("model") {
        warnings.extend(unused_model(release, snapshot, host));
    }
    warnings
}

fn unused_model(release: Release, snapshot: &Snapshot, host: &Host) -> Option<Diagnostic> {
    let setting = snapshot.effective().get("model")?;
    let mut session = Session::new(snapshot.effective(), snapshot.layers(), host, release);
    let model = session.model();
    let (why, origin) = session.overruled?;
    let origin = if origin == Origin::UNKNOWN { setting.origin() } else { origin };
    let message = format!("a session would use {}: {why}", printable(&model));
    let warning =
        Diagnostic::warning(codes::MODEL_OVERRULED, step(snapshot, message.into(), origin).text)
            .with_help("change or remove what overrules it")
            .overruling();
    Some(snapshot.place(warning.with_path(KeyPath::dotted("model")).at(origin)))
}

/// Fails where policy leaves a session no provider or no model.
pub(super) fn refuse(draft: &mut Draft, host: &Host, release: Release) -> Result<(), Error> {
    let mut session = Session::new(draft.value(), draft.layers(), host, release);
    let faults = [session.provider_refusal(), session.model_refusal()];
    for mut fault in faults.into_iter().flatten() {
        if fault.severity == Severity::Error {
            fault.message = would("Claude Code", format!("would not start: {}", fault.message));
            return Err(draft.place(fault).into());
        }
        draft.report(draft.place(fault));
    }
    Ok(())
}

/// A variable as a session sees it: that of the merged `env` in `settings`, or else the process's.
pub(super) fn variable<'a>(
    settings: &'a Value,
    host: &'a Host,
    name: &str,
) -> Option<(&'a str, Origin)> {
    match settings.get("env").and_then(|env| env.get(name)) {
        Some(value) => Some((value.as_str()?, value.origin())),
        None => Some((host.var(name)?, Origin::UNKNOWN)),
    }
}

struct Session<'a> {
    settings: &'a Value,
    layers: &'a [Layer],
    host: &'a Host,
    release: Release,
    /// How the model was arrived at.
    steps: Vec<(Message, Origin)>,
    /// Why the `model` setting is not what is used, and the origin of the cause.
    overruled: Option<(Message, Origin)>,
}

impl<'a> Session<'a> {
    fn new(settings: &'a Value, layers: &'a [Layer], host: &'a Host, release: Release) -> Self {
        Self { settings, layers, host, release, steps: Vec::new(), overruled: None }
    }

    fn variable(&self, name: &str) -> Option<(&'a str, Origin)> {
        variable(self.settings, self.host, name).filter(|(text, _)| !text.is_empty())
    }

    fn is_on(&self, name: &str) -> bool {
        is_on(self.variable(name).map(|(text, _)| text))
    }

    /// A top-level key's value, if the release knows the key.
    fn known(&self, key: &str) -> Option<&'a Value> {
        self.settings.get(key).filter(|_| self.release.knows(key))
    }

    fn setting(&self, key: &str) -> Option<(&'a str, Origin)> {
        let value = self.known(key)?;
        Some((value.as_str().filter(|text| !text.is_empty())?, value.origin()))
    }
}

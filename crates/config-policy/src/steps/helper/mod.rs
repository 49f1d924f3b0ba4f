//! Programs that compute the policy: the step that drives the state machine.

mod machine;
mod program;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use config_core::{Cost, Diagnostic, Document, Error, KeyPath, Layer, Map, Status, Value};
use config_sources::passes::Pass;
use config_sources::{Context, Format, Json};

use crate::codes;
use crate::composition::{Composition, LoadedTier};
use crate::policy::Role;
use crate::tiers::remote::{Remote, RemoteState};
use machine::{Action, Arming, Machine};
use program::Program;

pub use machine::HelperOutcome;
pub use program::{Helper, MAX_OUTPUT_BYTES, is_normal_path};

/// The name of the tier that a helper's output or default makes.
pub const HELPER_TIER: &str = "helper";

/// A step that runs the program that the winning tier names. Its output is then the whole policy.
///
/// | The run | With a default | Without |
/// | --- | --- | --- |
/// | prints settings, even `{}` | they are the policy | the same |
/// | prints an [envelope](Self::envelope) without settings | the tiers apply | the same |
/// | fails at start | the default is the policy | the load fails |
/// | fails on a refresh | the default is the policy | the last output stays |
///
/// A helper gets no arguments and no input, and runs in `/`. At its timeout its whole process group
/// is killed. Clones share the last output: a load runs the helper only when a refresh is due or its
/// entry has changed, and waits for a run that another load has begun.
///
/// ```
/// use config_policy::{Helpers, ManagedFile, Policy, Tier};
///
/// // The file may hold {"helper": {"path": "/usr/libexec/acme-policy", "refreshIntervalMs": 60000}}
/// let policy = Policy::new()
///     .tier(Tier::admin("file", ManagedFile::new("/etc/acme/policy.json")))
///     .step(Helpers::at("helper").named_by(["file"]));
/// ```
#[derive(Clone)]
pub struct Helpers {
    choose: Arc<Choose>,
    /// The one key that decides which program runs, if that is known.
    key: Option<KeyPath>,
    device_tiers: Vec<String>,
    remote: Option<(String, Remote)>,
    envelope: Option<(String, Vec<String>)>,
    format: Arc<dyn Format>,
    check: Option<Arc<dyn Pass>>,
    variables: Option<Arc<Environment>>,
    not_run: Option<String>,
    live: Arc<Mutex<Option<Live>>>,
}

type Choose = dyn Fn(&Value, &Context<'_>) -> Result<Option<Helper>, Error> + Send + Sync;
type Environment = dyn Fn(&Composition, &Context<'_>) -> Vec<(String, String)> + Send + Sync;

/// How a helper stood at a load: the [`detail`](Layer::detail) of the helper tier's layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HelperState {
    /// Its path, or words for a script. `None` for a default with nothing to run.
    pub program: Option<String>,
    /// The tier that names it.
    pub named_by: String,
    /// Whether it has been run.
    pub ran: bool,
    /// What stands for its policy.
    pub outcome: HelperOutcome,
    /// Why its last run failed.
    pub failure: Option<String>,
    /// How long a run may take.
    pub timeout: Duration,
    /// The time between runs.
    pub refresh: Option<Duration>,
    /// The texts that came with the settings in the [envelope](Helpers::envelope).
    pub texts: Value,
}

struct Live {
    helper: Helper,
    machine: Machine<Output>,
    failure: Option<String>,
}

#[derive(Clone)]
struct Output {
    settings: Option<Layer>,
    texts: Value,
}

impl Helpers {
    /// Takes the helper from the [entry](Helper::from_entry) at the dotted `key`.
    pub fn at(key: impl Into<String>) -> Self {
        let key = key.into();
        let path = KeyPath::dotted(&key);
        let helpers = Self::chosen_by(move |settings, _| {
            settings.find(&key).filter(|entry| !entry.is_null()).map(Helper::from_entry).transpose()
        });
        Self { key: Some(path), ..helpers }
    }

    /// Takes the helper that `choose` finds in the winning tier's settings.
    pub fn chosen_by(
        choose: impl Fn(&Value, &Context<'_>) -> Result<Option<Helper>, Error> + Send + Sync + 'static,
    ) -> Self {
        Self {
            choose: Arc::new(choose),
            key: None,
            device_tiers: Vec::new(),
            remote: None,
            envelope: None,
            format: Arc::new(Json::new()),
            check: None,
            variables: None,
            not_run: None,
            live: Arc::default(),
        }
    }

    /// Lets these tiers name a helper. No tier can until it is listed here.
    #[must_use]
    pub fn named_by(mut self, tiers: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.device_tiers.extend(tiers.into_iter().map(Into::into));
        self
    }

    /// Lets the tier that `remote` feeds name a helper, while its payload is verified and consented
    /// to. That must be a plain local path, and its first failure is only a warning. Output is
    /// discarded if the payload or the consent changed during the run.
    #[must_use]
    pub fn armed_by(mut self, tier: impl Into<String>, remote: Remote) -> Self {
        self.remote = Some((tier.into(), remote));
        self
    }

    /// Expects the settings under the field `settings` of the output, beside optional fields of text.
    /// Without an envelope the whole output is the settings.
    #[must_use]
    pub fn envelope(
        mut self,
        settings: impl Into<String>,
        texts: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.envelope = Some((settings.into(), texts.into_iter().map(Into::into).collect()));
        self
    }

    /// Sets the format of the output, in place of JSON.
    #[must_use]
    pub fn format(mut self, format: impl Format + 'static) -> Self {
        self.format = Arc::new(format);
        self
    }

    /// Checks output and defaults with `pass`; they are refused if it voids the layer. By default they
    /// go through the app's aliases, passes and schema, and are refused if anything is lost.
    #[must_use]
    pub fn check(mut self, pass: impl Pass + 'static) -> Self {
        self.check = Some(Arc::new(pass));
        self
    }

    /// Gives the helper these variables on top of the host's.
    #[must_use]
    pub fn variables(
        mut self,
        variables: impl Fn(&Composition, &Context<'_>) -> Vec<(String, String)> + Send + Sync + 'static,
    ) -> Self {
        self.variables = Some(Arc::new(variables));
        self
    }

    /// Runs nothing, for a tool that only inspects. A warning then says that the real policy may
    /// differ, with `help` as the way out.
    #[must_use]
    pub fn without_running(mut self, help: impl Into<String>) -> Self {
        self.not_run = Some(help.into());
        self
    }

    /// On whose word the winner's helper would run, as things stood when the tier was read.
    fn arming(&self, winner: &LoadedTier) -> Option<Arming> {
        if self.device_tiers.iter().any(|tier| tier == winner.name()) {
            return Some(Arming::Device);
        }
        self.remote.as_ref().filter(|(tier, _)| tier == winner.name())?;
        let state = winner.parts().iter().find_map(Layer::detail::<RemoteState>)?;
        state
            .allows(&self.key.clone().unwrap_or_default())
            .then_some(Arming::Remote(state.generation))
    }

    fn arming_now(&self, at_reading: Arming) -> Arming {
        match (at_reading, &self.remote) {
            (Arming::Remote(_), Some((_, remote))) => Arming::Remote(remote.generation()),
            _ => at_reading,
        }
    }

    /// The layer of `settings`, or the fault for which they are refused.
    fn checked(
        &self,
        document: Document,
        settings: &Value,
        context: &Context<'_>,
    ) -> Result<Layer, Error> {
        let mut layer = Layer::new(context.name().to_owned(), document, settings.clone())
            .with_tier(HELPER_TIER);
        match &self.check {
            _ if settings.as_map().is_none() => layer.report(
                Diagnostic::error(
                    codes::NOT_A_MAP,
                    format!("expected settings, found {}", settings.kind()),
                )
                .with_cost(Cost::File)
                .at(settings.origin()),
            ),
            Some(check) => check.apply(&mut layer, context)?,
            None => context.prepare(&mut layer)?,
        }
        let least = if self.check.is_some() { Cost::File } else { Cost::Item };
        let fault = layer.diagnostics().find(|fault| fault.cost >= Some(least)).cloned();
        fault.map_or(Ok(layer), |fault| Err(fault.into()))
    }

    fn read_output(&self, bytes: &[u8], context: &Context<'_>) -> Result<Output, String> {
        let text = String::from_utf8_lossy(bytes);
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
        if text.chars().all(|c| c.is_whitespace() || c == '\u{FEFF}') {
            return Err("it printed nothing".to_owned());
        }
        let invalid = |error: Error| format!("its output is invalid: {error}");
        let document = Document::from_text("<helper output>", text);
        let root = self.format.parse(&document, &mut Vec::new()).map_err(invalid)?;
        if root.as_map().is_none() {
            return Err(format!("it printed {}, not a map", root.kind()));
        }
        let (mut settings, mut texts) = (Some(&root), Map::new());
        if let Some((field, names)) = &self.envelope {
            settings = root.get(field);
            for (name, value) in names.iter().filter_map(|name| Some((name, root.get(name)?))) {
                value.as_str().ok_or_else(|| format!("{name} in its output is not text"))?;
                texts.insert(name, value);
            }
        }
        let settings = settings.map(|settings| self.checked(document, settings, context));
        Ok(Output { settings: settings.transpose().map_err(invalid)?, texts: texts.into() })
    }

    /// Runs the helper if it is due, and returns what the machine then asks for.
    fn advance(
        &self,
        live: &mut Live,
        program: &Program,
        policy: &Composition,
        context: &Context<'_>,
    ) -> Action {
        let (host, arming) = (context.host(), live.machine.arming());
        let action = live.machine.poll(host.clock().now(), self.arming_now(arming));
        if action != Action::Run {
            return action;
        }
        let unfit = program.unfit_for_remote(host.platform()).filter(|_| arming != Arming::Device);
        let result = match unfit {
            Some(what) => Err(format!("remote policy may not name {what}")),
            None => {
                let variables = self.variables.as_ref().map(|variables| variables(policy, context));
                let printed = program.run(live.helper.timeout, host, variables.unwrap_or_default());
                printed.and_then(|bytes| self.read_output(&bytes, context))
            }
        };
        live.failure = result.as_ref().err().cloned();
        live.machine.finish(host.clock().now(), self.arming_now(arming), result.ok())
    }

    /// The layer of the helper's static default, which must be valid even while it is not needed.
    fn default_layer(
        &self,
        helper: &Helper,
        policy: &Composition,
        context: &Context<'_>,
    ) -> Result<Option<Layer>, Error> {
        let Some(settings) = &helper.default else { return Ok(None) };
        let document = policy.layer_of(settings.origin()).and_then(Layer::document).cloned();
        let document = document.unwrap_or_else(|| Document::labelled("<helper default>"));
        self.checked(document, settings, context).map(Some)
    }
}

impl Pass<Composition> for Helpers {
    fn apply(&self, policy: &mut Composition, context: &Context<'_>) -> Result<(), Error> {
        let armed = policy.winner().and_then(|winner| Some((winner, self.arming(winner)?)));
        let placed = |error: Error| Error::from(policy.place(error.diagnostic().clone()));
        let helper = armed.map(|(winner, _)| (self.choose)(winner.value(), context));
        let helper = helper.transpose().map_err(placed)?.flatten();
        // The lock is held through a run, which is what keeps two loads from overlapping theirs.
        let mut slot = self.live.lock().unwrap_or_else(PoisonError::into_inner);
        let (Some((winner, arming)), Some(helper)) = (armed, helper) else {
            *slot = None;
            return Ok(());
        };
        let default = self.default_layer(&helper, policy, context)?;
        let mut state = HelperState {
            program: helper.describe(),
            named_by: winner.name().to_owned(),
            ran: false,
            outcome: HelperOutcome::Nothing,
            failure: None,
            timeout: helper.timeout,
            refresh: helper.refresh,
            texts: Value::empty_map(),
        };
        let mut output = None;
        let looking = context.host().only_looks().then_some("no helper is run from an editor");
        match (&helper.program, looking.or(self.not_run.as_deref())) {
            (None, _) => state.outcome = HelperOutcome::Default,
            (Some(_), Some(help)) => {
                let message = "the policy helper was not run, so the real policy may differ";
                let warning = Diagnostic::warning(codes::HELPER_NOT_RUN, message).with_help(help);
                policy.report(warning.at(helper.origin));
            }
            (Some(program), None) => {
                slot.take_if(|live| {
                    !live.helper.runs_like(&helper) || live.machine.arming() != arming
                });
                let live = slot.get_or_insert_with(|| Live {
                    machine: Machine::new(helper.refresh, default.is_some(), arming),
                    helper: helper.clone(),
                    failure: None,
                });
                let action = self.advance(live, program, policy, context);
                if action == Action::Invalidate {
                    (*slot, policy.stale) = (None, true);
                    return Ok(());
                }
                (state.ran, state.outcome) = (true, live.machine.outcome());
                state.failure.clone_from(&live.failure);
                if let Some(failure) = failure(&state, action) {
                    let failure = policy.place(failure.at(helper.origin));
                    if action == Action::Refuse {
                        return Err(failure.into());
                    }
                    policy.report(failure);
                }
                if let Some(due) = live.machine.due() {
                    context
                        .refresh_after(due.saturating_duration_since(context.host().clock().now()));
                }
                if let Some(Output { settings, texts }) = live.machine.output().cloned() {
                    (output, state.texts) = (settings, texts);
                }
            }
        }
        let settings = if state.outcome == HelperOutcome::Default { default } else { output };
        install(settings, state, policy, context);
        Ok(())
    }
}

fn failure(state: &HelperState, action: Action) -> Option<Diagnostic> {
    let message = format!("the policy helper failed: {}", state.failure.as_ref()?);
    let meanwhile = match (action, state.outcome) {
        (Action::Refuse, _) => {
            let help = "repair the helper, or give it default settings to fall back on";
            return Some(Diagnostic::error(codes::HELPER_FAILED, message).with_help(help));
        }
        (_, HelperOutcome::Default) => "its default is the policy",
        (_, HelperOutcome::Retained) => "its last output stays in force",
        _ => "the tiers apply without it",
    };
    let warning = Diagnostic::warning(codes::HELPER_FAILED, format!("{message}; {meanwhile}"));
    Some(warning.with_help("run the helper by hand to see what goes wrong"))
}

/// Adds the helper's tier, which wins if it has `settings`.
fn install(
    settings: Option<Layer>,
    state: HelperState,
    policy: &mut Composition,
    context: &Context<'_>,
) {
    let reason = match state.outcome {
        HelperOutcome::Default if state.ran => "the helper failed, so this is its default",
        HelperOutcome::Default => "a default with no helper to run",
        HelperOutcome::Retained => "the helper failed, so its last output stays",
        HelperOutcome::Output if settings.is_some() => "the helper's output",
        HelperOutcome::Output => "the helper's output has no settings",
        HelperOutcome::Nothing if state.ran => "the helper failed",
        HelperOutcome::Nothing => "the helper was not run",
    };
    let wins = settings.is_some();
    let absent = || Layer::absent(context.name().to_owned()).with_tier(HELPER_TIER);
    let mut layer = settings.unwrap_or_else(absent).with_reason(reason);
    if !wins {
        layer.set_aside(Status::Skipped, reason);
    }
    layer.set_detail(state);
    let tier = LoadedTier::new(HELPER_TIER.into(), Role::Admin, vec![layer], context.rules());
    let position = policy.push(tier);
    if wins {
        policy.elect(position);
    }
}

impl fmt::Debug for Helpers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Helpers").field("named_by", &self.device_tiers).finish_non_exhaustive()
    }
}

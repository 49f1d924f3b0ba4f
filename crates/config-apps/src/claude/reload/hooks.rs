//! The `ConfigChange` hooks, as a veto.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use config_sources::host::process::{self, Ending, Run};
use config_sources::{Diagnostic, Host, Json, Snapshot, Value, map};
use config_watch::{Decision, Event};

use crate::claude::codes;
use crate::claude::hooks::identity;
use crate::claude::matcher::matches;

const EVENT: &str = "ConfigChange";

/// For a hook that sets no `timeout`. Every other change waits meanwhile.
const TIMEOUT: Duration = Duration::from_secs(600);

const MAX_OUTPUT: u64 = 1 << 20;

const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";

/// How many hooks run side by side.
const AT_ONCE: usize = 16;

/// Runs the hooks that are in force before the change, so that none can block its own arrival.
pub(super) fn run(event: &Event, host: &Host) -> Decision {
    let Some((source, file)) = source(event).zip(event.file.as_deref()) else {
        return Decision::Adopt;
    };
    let (settings, input) = (&event.before, input(source, file, host));
    let mut seen = HashSet::new();
    let hooks: Vec<_> = groups(settings)
        .filter(|group| matches(group.get("matcher").and_then(Value::as_str), source))
        .flat_map(handlers)
        .filter(|hook| is_command(hook) && seen.insert(identity(hook)))
        .collect();

    let mut decisions = Vec::new();
    for batch in hooks.chunks(AT_ONCE) {
        let started: Vec<_> = batch
            .iter()
            .map(|&hook| {
                let run = prepare(hook, settings, host).input(input.clone());
                (hook, thread::Builder::new().spawn(move || answer(run)))
            })
            .collect();
        // One in the background has no say.
        for (hook, thread) in started.into_iter().filter(|(hook, _)| !is_async(hook)) {
            let decision = thread.ok().and_then(|thread| thread.join().ok());
            decisions.push((
                hook,
                decision.unwrap_or(Decision::Undecided("could not be started".to_owned())),
            ));
        }
    }
    let account = |hook: &Value, what: &str| {
        let place = settings.locate(hook.origin()).map_or_else(String::new, |at| {
            let name =
                at.file().map_or_else(|| at.document().to_string(), |file| host.abbreviate(file));
            format!(
                " at {name}{}",
                at.position().map_or_else(String::new, |(line, _)| format!(":{line}"))
            )
        });
        format!("the {EVENT} hook{place} {}", settings.secrets().mask_text(what))
    };
    decisions.into_iter().fold(Decision::Adopt, |so_far, (hook, decision)| {
        match (so_far, decision) {
            (Decision::Adopt | Decision::Undecided(_), Decision::Block(what)) => {
                Decision::Block(account(hook, &what))
            }
            (Decision::Adopt, Decision::Undecided(what)) => {
                Decision::Undecided(account(hook, &what))
            }
            (so_far, _) => so_far,
        }
    })
}

/// A note on the first hook that is in force and will not be run.
pub(super) fn not_run(snapshot: &Snapshot, run_hooks: bool) -> Option<Diagnostic> {
    let hook = groups(snapshot).flat_map(handlers).find(|hook| !(run_hooks && is_command(hook)))?;
    let message =
        format!("this {EVENT} hook is not run, so Claude Code may block what is adopted here");
    let help = if run_hooks {
        "only hooks that are plain commands can be run"
    } else {
        "pass --run-hooks to run it"
    };
    Some(
        snapshot.place(
            Diagnostic::note(codes::HOOK_NOT_RUN, message).with_help(help).at(hook.origin()),
        ),
    )
}

/// The program's name for what changed. Of the policy, only the managed files have hooks.
fn source(event: &Event) -> Option<&'static str> {
    let mut layers = event.before.sources().chain(event.after.sources());
    match event.layer.as_deref()? {
        "user" => Some("user_settings"),
        "project" => Some("project_settings"),
        "local" => Some("local_settings"),
        "policy"
            if layers.any(|part| {
                part.tier() == Some("file") && part.file() == event.file.as_deref()
            }) =>
        {
            Some("policy_settings")
        }
        _ => None,
    }
}

fn groups(settings: &Snapshot) -> impl Iterator<Item = &Value> {
    settings
        .obeyed()
        .get("hooks")
        .and_then(|hooks| hooks.get(EVENT))
        .into_iter()
        .flat_map(Value::items)
}

fn handlers(group: &Value) -> &[Value] {
    group.get("hooks").map_or(&[], Value::items)
}

/// A hook with `if` is for tool events, and runs at no other.
fn is_command(hook: &Value) -> bool {
    hook.get("type").and_then(Value::as_str) == Some("command") && hook.get("if").is_none()
}

fn is_async(hook: &Value) -> bool {
    ["async", "asyncRewake"].iter().any(|key| hook.get(key).and_then(Value::as_bool) == Some(true))
}

/// There is no session, so it has a made-up name and no transcript.
fn input(source: &str, file: &Path, host: &Host) -> String {
    let input = map! {
        "session_id" => format!("strata-watch-{}", std::process::id()),
        "transcript_path" => "",
        "cwd" => &*host.cwd().to_string_lossy(),
        "hook_event_name" => EVENT,
        "source" => source,
        "file_path" => &*file.to_string_lossy(),
    };
    input.to_json() + "\n"
}

fn prepare(hook: &Value, settings: &Snapshot, host: &Host) -> Run {
    let text = |key| hook.get(key).and_then(Value::as_str).unwrap_or_default();
    let mut command = match (hook.get("args"), text("shell")) {
        // No shell is there to expand the variable.
        (Some(args), _) => {
            let (variable, folder) = (format!("${{{PROJECT_DIR}}}"), host.cwd().to_string_lossy());
            let expand = |word: &str| word.replace(&variable, &folder);
            let mut command = Command::new(expand(text("command")));
            command.args(args.items().iter().filter_map(Value::as_str).map(expand));
            command
        }
        (None, "powershell") => {
            let mut command = Command::new("pwsh");
            command.args(["-NoProfile", "-Command", text("command")]);
            command
        }
        (None, _) => process::shell(text("command")),
    };
    let env = settings.obeyed().get("env").into_iter().flat_map(Value::entries);
    command
        .current_dir(host.cwd())
        .env_clear()
        .envs(host.vars())
        .envs(env.filter_map(|(name, value)| Some((name, value.as_str()?))))
        .env(PROJECT_DIR, host.cwd())
        .stderr(Stdio::null());
    let seconds = hook.get("timeout").and_then(Value::as_f64);
    let timeout =
        seconds.map_or(TIMEOUT, |s| Duration::try_from_secs_f64(s).unwrap_or(Duration::MAX));
    Run::new(command).timeout(timeout).capture(MAX_OUTPUT)
}

fn answer(run: Run) -> Decision {
    let finished = match run.wait() {
        Ok(finished) => finished,
        Err(error) => return Decision::Undecided(format!("could not be started: {error}")),
    };
    let status = match finished.ending {
        Ending::Exited(status) => status,
        Ending::TooMuchOutput => return Decision::Undecided("printed more than 1 MiB".to_owned()),
        _ => return Decision::Undecided("timed out".to_owned()),
    };
    let printed = Json::new().value(String::from_utf8_lossy(&finished.stdout).trim()).ok();
    let field = |name| printed.as_ref()?.get(name)?.as_str();
    if status.code() == Some(2) || field("decision") == Some("block") {
        let reason = field("reason").map_or_else(String::new, |reason| format!(": {reason:.500}"));
        return Decision::Block(format!("blocks this change{reason}"));
    }
    if status.success() {
        Decision::Adopt
    } else {
        Decision::Undecided(format!("failed ({status})"))
    }
}

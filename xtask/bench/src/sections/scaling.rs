//! What ten times the input costs each verb, in time and in memory.

use std::fs;

use serde_json::{Value, json};
use strata_bench::Result;
use strata_workload::Size;

use crate::measure::{self, Workload};
use crate::report::{self, Report, Table};

/// The commands to measure. Those before a `;` only set the scene for the last. `{agent}` and
/// `{provider}` are names from the workload. The first, with no verb, is the overview.
const VERBS: &[&str] = &[
    "--color never",
    "claude show",
    "claude show --like 2.1.358",
    "claude show --json --origins",
    "claude get permissions.allow",
    "claude explain permissions.allow",
    "claude explain env",
    "claude sources",
    "claude check",
    "claude policy",
    "claude report",
    "claude can --mode default Bash ls|wc",
    "claude can --mode default Bash cat<README.md",
    "claude can --mode default Read README.md",
    "claude hooks",
    "claude mcp search --url https://search.example.com",
    "claude diff --dir ..",
    "claude diff --against-release 2.1.358",
    "claude set model opus",
    "claude unset model",
    "claude add permissions.allow Bash(ls)",
    "claude add permissions.allow Bash(ls); claude remove permissions.allow Bash(ls)",
    "claude set model opus; claude undo",
    "claude move permissions.allow --from local --to project",
    "claude test expectations.toml",
    "codex show",
    "codex check",
    "gemini show",
    "gemini check",
    "cargo show",
    "cargo check",
    "hermes show",
    "hermes show --json --origins",
    "hermes get model.default",
    "hermes explain mcp_servers",
    "hermes sources",
    "hermes check",
    "hermes model",
    "hermes report",
    "hermes diff --against-release 0.19",
    "hermes set agent.max_turns 50",
    "hermes unset agent.max_turns",
    "hermes env list",
    "hermes env get OPENROUTER_API_KEY",
    "hermes env set OPENROUTER_API_KEY fake",
    "hermes env unset OPENROUTER_API_KEY",
    "hermes migrate",
    "flowcast show",
    "flowcast get providers",
    "flowcast explain providers",
    "flowcast sources",
    "flowcast check",
    "flowcast diff --dir ..",
    "flowcast set providers.{provider}.model other",
    "flowcast provider {provider}",
    "flowcast agent {agent}",
];

const MAX_GROWTH: f64 = 12.0;
const ROUNDS: usize = 5;

#[derive(Clone, Copy, Default)]
struct Usage {
    status: i32,
    seconds: f64,
    resident: f64,
}

pub(super) fn run(report: &mut Report) -> Result {
    let mut table =
        Table::new(&["command", "large: time", "peak memory", "huge: time", "peak memory"]);
    for steps in VERBS {
        let verb = steps.rsplit("; ").next().unwrap_or(steps);
        let [large, huge] = medians(steps)?;
        if let Some(why) = measure::objection(large.status).or(measure::objection(huge.status)) {
            report.unmeasured(&format!("huge / large: {verb}"), &why);
            continue;
        }
        let [large_time, huge_time] = [large.seconds, huge.seconds].map(report::seconds);
        let [large_peak, huge_peak] = [large.resident, huge.resident].map(report::bytes);
        table.row(&[verb, &large_time, &large_peak, &huge_time, &huge_peak]);
        let (time, memory) = (huge.seconds / large.seconds, huge.resident / large.resident);
        report.ratio(&format!("time, huge / large: {verb}"), time, None, MAX_GROWTH);
        report.ratio(&format!("memory, huge / large: {verb}"), memory, None, MAX_GROWTH);
    }
    table.print(&format!("Each verb as a whole process; medians of {ROUNDS} runs"));
    Ok(())
}

/// The usage on `large` and on `huge`; or, twice, that of the first run to fail.
fn medians(steps: &str) -> Result<[Usage; 2]> {
    let mut runs = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (size, runs) in [Size::Large, Size::Huge].into_iter().zip(&mut runs) {
            let usage = once(steps, size)?;
            if usage.status != 0 {
                return Ok([usage; 2]);
            }
            runs.push(usage);
        }
    }
    Ok(runs.map(|runs| Usage {
        status: 0,
        seconds: measure::median(runs.iter().map(|run| run.seconds).collect()),
        resident: measure::median(runs.iter().map(|run| run.resident).collect()),
    }))
}

/// Runs the steps on a new tree, since some verbs edit it, and stops at one that fails.
fn once(steps: &str, size: Size) -> Result<Usage> {
    let workload = Workload::new(size)?;
    add_derived_files(&workload)?;
    let (agent, provider) = agent_and_provider(&workload)?;
    let key = format!("{}_API_KEY", provider.to_uppercase().replace('-', "_"));
    let mut usage = Usage::default();
    for step in steps.replace("{agent}", &agent).replace("{provider}", &provider).split("; ") {
        let mut command = workload.command(&measure::sibling("bench-usage")?);
        command.env(&key, "fake").arg(measure::sibling("strata")?).args(workload.arguments(step));
        let line = measure::stdout(&mut command)?;
        let [status, seconds, resident] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!("bench-usage printed {line:?}").into());
        };
        let (status, seconds, resident) = (status.parse()?, seconds.parse()?, resident.parse()?);
        usage = Usage { status, seconds, resident };
        if usage.status != 0 {
            break;
        }
    }
    Ok(usage)
}

/// Files that grow with the user's allow rules: an expectation for each, and in the settings of Codex,
/// Gemini CLI and Cargo a server or an alias.
fn add_derived_files(workload: &Workload) -> Result {
    let user: Value =
        serde_json::from_slice(&fs::read(workload.root().join("home/.claude/settings.json"))?)?;
    let rules = user["permissions"]["allow"].as_array().ok_or("the user allows nothing")?;
    let expect = Vec::from_iter(
        rules.iter().map(|rule| json!({"key": "permissions.allow", "contains": rule})),
    );
    let named = |value: Value| {
        Value::from_iter((0..rules.len()).map(|at| (format!("tool-{at}"), value.clone())))
    };
    let servers = named(json!({"command": "serve", "args": ["--stdio"]}));
    for (path, text) in [
        ("project/expectations.toml", toml::to_string(&json!({"expect": expect}))?),
        ("home/.codex/config.toml", toml::to_string(&json!({"mcp_servers": servers}))?),
        ("home/.gemini/settings.json", json!({"mcpServers": servers}).to_string()),
        ("home/.cargo/config.toml", toml::to_string(&json!({"alias": named(json!("build"))}))?),
    ] {
        let path = workload.root().join(path);
        fs::create_dir_all(path.parent().ok_or("the file is in no folder")?)?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// An agent of the project whose executor takes a provider of any type, and that provider.
fn agent_and_provider(workload: &Workload) -> Result<(String, String)> {
    let file = workload.root().join("project/.flowcast/agents.json");
    let settings: Value = serde_json::from_slice(&fs::read(file)?)?;
    let mut agents = settings["agents"].as_object().into_iter().flatten();
    let (name, agent) =
        agents.find(|(_, agent)| agent["executor"] == "recursive").ok_or("no agent to resolve")?;
    Ok((name.clone(), agent["provider"].as_str().ok_or("an agent has no provider")?.to_owned()))
}

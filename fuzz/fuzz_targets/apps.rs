//! Whole apps: their schemas and passes, property lists, manifests, `explain` and `check`.
//!
//! Each part of an input is a file, and its first byte picks a row of `FILES`. The first part's row
//! also picks the app.
#![no_main]

use std::sync::LazyLock;

use config_apps::check::Report;
use config_apps::claude::{self, Claude, McpServer};
use config_apps::flowcast::{self, Flowcast};
use config_apps::hermes::{self, Hermes};
use config_apps::manifest::{self, Manifest};
use config_apps::{Tool, Topic, cargo, codex, diff, gemini};
use config_sources::host::Platform;
use config_sources::{Host, KeyPath, Snapshot};
use strata_fuzz::{SEPARATOR, host, show};

const FILES: [&str; 21] = [
    "home/.claude/settings.json",
    "project/.claude/settings.json",
    "project/.claude/settings.local.json",
    "etc/claude-code/managed-settings.json",
    "home/.claude/remote-settings.json",
    "Library/Managed Preferences/com.anthropic.claudecode.plist",
    "home/.hermes/config.yaml",
    "home/.hermes/.env",
    "etc/hermes/config.yaml",
    "home/.flowcast/providers.json",
    "home/.flowcast/agents.json",
    "project/.flowcast/providers.yaml",
    "project/.flowcast/agents.yaml",
    "home/.codex/config.toml",
    "etc/codex/requirements.toml",
    "home/.gemini/settings.json",
    "project/.gemini/settings.json",
    "project/.cargo/config.toml",
    "project/strata.toml",
    "project/schema.json",
    "project/.acme/config.toml",
];

static CLAUDES: LazyLock<[Claude; 2]> = LazyLock::new(|| {
    std::array::from_fn(|at| {
        let mut options = claude::Options::default();
        options.release = Some(claude::RELEASES[at * (claude::RELEASES.len() - 1)].to_owned());
        Claude::new(options).unwrap()
    })
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let row = |byte: u8| usize::from(byte) % FILES.len();
    let parts = input.split(|&byte| byte == SEPARATOR).filter_map(<[u8]>::split_first);
    let host = parts.clone().fold(host(), |host, (&first, bytes)| {
        let path = host.root().unwrap().join(FILES[row(first)]);
        host.with_file(path, Some(bytes.to_vec()))
    });
    match parts.clone().next().map(|(&first, _)| row(first)) {
        Some(row @ 0..6) => {
            let host = if row == 5 { host.with_platform(Platform::MacOs) } else { host };
            let [old, new] = CLAUDES.each_ref().map(|claude| {
                let snapshot = ask(claude, &host)?;
                claude.policy(&snapshot);
                claude.mcp(
                    &snapshot,
                    &host,
                    &McpServer::named("a").with_url("https://a.example/x"),
                );
                Some(snapshot)
            });
            old.zip(new).map(|(old, new)| diff::between(&CLAUDES[0], &old, &new));
        }
        Some(6..9) => {
            let mut options = hermes::Options::default();
            if input.len() % 2 == 0 {
                options.release = hermes::Release::V0_19;
            }
            ask(&Hermes::new(options).unwrap(), &host);
        }
        Some(9..13) => {
            let flowcast = Flowcast::new(flowcast::Options::default());
            let Some(snapshot) = ask(&flowcast, &host) else { return };
            let catalog = flowcast.catalog_of(snapshot.clone(), &host);
            for (name, _) in snapshot.effective().entries().flat_map(|(_, map)| map.entries()) {
                let _ = (
                    catalog.agent(name).map(|it| it.to_value()),
                    catalog.provider(name).map(|it| it.to_value()),
                );
            }
        }
        Some(13..15) => drop(ask(&codex::open(&host, Default::default()).unwrap(), &host)),
        Some(15..17) => drop(ask(&gemini::open(&host, Default::default()).unwrap(), &host)),
        Some(17) => {
            let cargo = Manifest::bundled(cargo::MANIFEST, &host, Default::default(), None);
            ask(&cargo.unwrap(), &host);
        }
        _ => match Manifest::open("strata.toml", &host, manifest::Options::default()) {
            Ok(manifest) => drop(ask(&manifest, &host)),
            Err(error) => show(error.diagnostic()),
        },
    }
});

/// Asks what the common verbs ask.
fn ask(tool: &dyn Tool, host: &Host) -> Option<Snapshot> {
    let snapshot = tool.load(host).inspect_err(|error| show(error.diagnostic())).ok()?;
    tool.facts(&snapshot, host);
    let mut keys = Vec::new();
    for written in
        snapshot.sources().filter(|layer| layer.file().is_some()).filter_map(|layer| layer.raw())
    {
        written.descend(KeyPath::root(), |path, _| {
            keys.push(path.clone());
            keys.len() < 100
        });
    }
    for key in keys.iter().step_by(keys.len() / 4 + 1) {
        let _ = snapshot.explain(key).map(|explanation| explanation.to_string());
        tool.consequences(&snapshot, host, key);
        tool.remarks(&snapshot, host, Topic::Explanation(key)).iter().for_each(show);
    }
    Report::of(tool, host).ok()?.findings.iter().for_each(|finding| show(&finding.diagnostic));
    Some(snapshot)
}

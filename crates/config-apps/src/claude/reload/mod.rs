//! How a running Claude Code follows its files, and where strata does better.

mod hooks;

use std::time::Duration;

use config_sources::{Diagnostic, Host, KeyPath, Snapshot};
use config_watch::{Event, EventKind, Store, StoreBuilder, TakesEffect, Timing, Watch};

use super::releases::since;
use super::tables::lookup;
use super::{Claude, codes};

/// When each family of keys typically takes effect. Where that varies, the surest moment is given.
const FAMILIES: &[(&str, TakesEffect)] = &[
    ("base", TakesEffect::Restart),
    ("files-skills", TakesEffect::NextRequest),
    ("permissions-models", TakesEffect::NextRequest),
    ("hooks-locks", TakesEffect::NextRequest),
    ("plugins-login", TakesEffect::Restart),
    ("sandbox-interaction", TakesEffect::Live),
    ("cloud-updates", TakesEffect::NextRequest),
    ("context-memory", TakesEffect::NextRequest),
    ("ui-session", TakesEffect::Live),
];

/// Keys that Claude Code 2.1.235 was seen to take up otherwise than their family.
const KEYS: &[(&str, TakesEffect)] =
    &[("env", TakesEffect::NextRequest), ("model", TakesEffect::Restart)];

/// The waits of Claude Code 2.1.235, which trusts no rename and no close.
fn timing() -> Timing {
    let mut timing = Timing::default();
    timing.prompt = false;
    timing.stable = Duration::from_millis(1000);
    timing.stable_poll = Some(Duration::from_millis(500));
    timing.delete_grace = Duration::from_millis(1700);
    timing.backend_delete_grace = Duration::from_millis(3200);
    timing.own_write = Duration::from_millis(5000);
    timing
}

pub(super) fn store(claude: &Claude, host: &Host) -> StoreBuilder {
    let known = claude.clone();
    Store::builder(claude.app.clone(), host.clone()).uptake(move |key| uptake(&known, key))
}

fn uptake(claude: &Claude, key: &KeyPath) -> TakesEffect {
    let Some(name) = key.first().map(|segment| segment.as_name()) else {
        return TakesEffect::Unknown;
    };
    lookup(KEYS, &name)
        .or_else(|| lookup(FAMILIES, claude.family(&name)?))
        .copied()
        .unwrap_or_default()
}

pub(super) fn watch(claude: &Claude, host: &Host) -> Watch {
    let (watch, host) =
        (Watch::new().timing(timing()).policy("policy").ignore("flag"), host.clone());
    if claude.options.run_hooks { watch.veto(move |event| hooks::run(event, &host)) } else { watch }
}

pub(super) fn remarks(
    claude: &Claude,
    snapshot: &Snapshot,
    event: Option<&Event>,
) -> Vec<Diagnostic> {
    let differs = |message: &str| Diagnostic::note(codes::PROGRAM_DIFFERS, message);
    let Some(event) = event else { return at_start(claude, snapshot) };
    let is_policy = event.layer.as_deref() == Some("policy");
    let remark = match event.kind {
        // Later releases fail closed on broken policy.
        EventKind::Rejected if is_policy && claude.release.has(since::BROKEN_POLICY_IS_FATAL) => None,
        EventKind::Rejected if event.file.is_some() => Some(
            differs("Claude Code itself keeps no last good copy: it drops this file, its deny rules and hooks too")
                .with_help("repair the file, and it counts again"),
        ),
        EventKind::Blocked => Some(differs(
            "in Claude Code itself a block does not last: the next change to any other file reads this one in",
        )),
        _ => None,
    };
    let placed = remark.map(|mut remark| {
        remark.layer.clone_from(&event.layer);
        remark
    });
    placed.into_iter().collect()
}

fn at_start(claude: &Claude, snapshot: &Snapshot) -> Vec<Diagnostic> {
    let flag =
        snapshot.sources().find(|layer| layer.name() == "flag").and_then(|layer| layer.file());
    let unwatched = flag.map(|file| {
        Diagnostic::note(
            codes::NOT_WATCHED,
            "Claude Code does not watch a --settings file, so nor does this",
        )
        .with_help("start again after changing it")
        .in_file(file)
    });
    let not_run = hooks::not_run(snapshot, claude.options.run_hooks);
    unwatched.into_iter().chain(not_run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::Options;

    #[test]
    fn a_key_is_taken_up_with_its_family_unless_it_was_seen_to_differ() {
        let newest = Options { release: Some("latest".into()), ..Options::default() };
        let claude = Claude::new(newest).unwrap();
        let of = |key: &str| uptake(&claude, &key.parse().unwrap());
        assert_eq!(
            ["permissions.allow", "model", "env.A", "apiKeyHelper", "sandbox.enabled", "mine"]
                .map(of)
                .map(TakesEffect::as_str),
            ["next-request", "restart", "next-request", "restart", "live", "unknown"]
        );
        for (key, _) in crate::claude::tables::FAMILIES {
            assert_ne!(
                uptake(&claude, &KeyPath::root().child(*key)),
                TakesEffect::Unknown,
                "{key}"
            );
        }
    }

    #[test]
    fn the_waits_are_the_program_s() {
        let Timing {
            stable,
            stable_poll,
            delete_grace,
            backend_delete_grace,
            own_write,
            prompt,
            ..
        } = timing();
        let waits = [stable, stable_poll.unwrap(), delete_grace, backend_delete_grace, own_write];
        assert_eq!(waits.map(|wait| wait.as_millis()), [1000, 500, 1700, 3200, 5000]);
        assert!(!prompt);
    }

    #[test]
    fn plist_and_registry_are_polled_every_30_minutes() {
        use config_sources::host::Platform::{Linux, MacOs, Windows};
        let (app, scratch) =
            (Claude::new(Options::default()).unwrap().app, tempfile::tempdir().unwrap());
        let refresh = |platform| {
            let host = Host::rooted(scratch.path()).with_platform(platform);
            app.load_source(app.sources().len() - 1, &host, &[]).unwrap().dependencies.refresh
        };
        let half_hour = Some(Duration::from_secs(30 * 60));
        assert_eq!([Linux, MacOs, Windows].map(refresh), [None, half_hour, half_hour]);
    }
}

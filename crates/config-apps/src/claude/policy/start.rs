//! What follows from the finished policy: whether the program starts, and a default that a lock brings.

use config_policy::{Composition, RemoteState};
use config_sources::{Context, Diagnostic, Error, KeyPath, Value};

use crate::claude::codes;
use crate::claude::program::would;
use crate::claude::releases::{Release, since};

pub(crate) fn conditions(
    policy: &mut Composition,
    release: Release,
    context: &Context<'_>,
) -> Result<(), Error> {
    let settings = policy.value().clone();
    let own = (release.version, true);
    for (key, too_old) in [("requiredMinimumVersion", true), ("requiredMaximumVersion", false)] {
        let Some(written) = settings.get(key) else { continue };
        let about = |fault: Diagnostic| fault.with_path(KeyPath::dotted(key)).at(written.origin());
        let Some(bound) = written.as_str().and_then(version) else {
            let fault = Diagnostic::error(
                codes::POLICY_FAILS_OPEN,
                "not a full version; lost: this bound on the program's version",
            );
            let fault =
                policy.place(about(fault.with_help("write all three numbers, as in \"2.1.0\"")));
            policy.report(fault);
            continue;
        };
        if if too_old { own < bound } else { own > bound } {
            let side = if too_old { "older" } else { "newer" };
            if release.is_assumed {
                let message = format!(
                    "no Claude Code is found to compare with this bound; {release}, which is assumed, is {side} and would not start"
                );
                let note = Diagnostic::note(codes::VERSION_NOT_ALLOWED, message)
                    .with_help("--like names the release that you run");
                let note = policy.place(about(note));
                policy.report(note);
                continue;
            }
            let message = would(
                &format!("Claude Code {release}"),
                format!("would not start: it is {side} than policy allows"),
            );
            let fault = Diagnostic::error(codes::VERSION_NOT_ALLOWED, message)
                .with_help("--like shows what another release does");
            return Err(policy.place(about(fault)).into());
        }
    }
    let method = settings.get("forceLoginMethod").filter(|method| {
        method.as_str() == Some("claudeai")
            || method.as_str() == Some("console") && release.has(since::CONSOLE_LOGIN_REFUSES_KEY)
    });
    let login = method.map(|method| ("forceLoginMethod", method));
    let login = login.or(settings.get("forceLoginOrgUUID").map(|id| ("forceLoginOrgUUID", id)));
    let has_key = || context.host().var("ANTHROPIC_API_KEY").is_some_and(|key| !key.is_empty());
    if let Some((key, value)) = login.filter(|_| has_key()) {
        let message =
            "policy asks for a login, so Claude Code would not start with ANTHROPIC_API_KEY set";
        let warning = Diagnostic::warning(codes::LOGIN_REQUIRED, message)
            .with_help("unset the variable, and log in");
        let warning = policy.place(warning.with_path(KeyPath::dotted(key)).at(value.origin()));
        policy.report(warning);
    }
    let helper = ["policyHelpers", "policyHelper"].into_iter().find_map(|key| settings.get(key));
    let is_given = |helper: &&Value| {
        let holder = policy.layer_of(helper.origin());
        holder.is_some_and(|part| {
            part.tier() == Some("remote") && part.detail::<RemoteState>().is_none()
        })
    };
    if let Some(helper) = helper.filter(is_given) {
        let message = "a helper that the server names is not run, so the real policy may differ";
        let warning = Diagnostic::warning(codes::HELPER_NOT_RUN, message)
            .with_help("stage it in a managed file under --root to try it");
        let warning = policy.place(warning.at(helper.origin()));
        policy.report(warning);
    }
    let lock = settings.get("allowManagedHooksOnly").filter(|lock| **lock == Value::from(true));
    if let Some(lock) = lock.filter(|_| settings.get("disableCommandPluginSources").is_none()) {
        policy.set_only_obeyed(KeyPath::dotted("disableCommandPluginSources"), lock.clone());
    }
    Ok(())
}

/// A full version's three numbers, and whether it is the release rather than a pre-release of it.
fn version(text: &str) -> Option<([u64; 3], bool)> {
    let text = text.trim();
    let text = text.strip_prefix('v').unwrap_or(text).split('+').next()?;
    let (numbers, is_release) =
        text.split_once('-').map_or((text, true), |(numbers, _)| (numbers, false));
    let numbers: Option<Vec<u64>> = numbers.split('.').map(|number| number.parse().ok()).collect();
    Some((numbers?.try_into().ok()?, is_release))
}

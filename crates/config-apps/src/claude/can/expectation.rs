//! Expectations about the decision on a tool call.

use config_sources::{Error, Value};
use config_tool::expect::{Expectation, Kind, Verdict};

use super::{Call, Mode, Permissions};

pub(crate) fn kind(permissions: Permissions<'_>) -> Kind<'_> {
    Kind::new(&["tool", "input", "mode", "decision"], move |it| judge(it, &permissions))
}

fn judge(it: &Expectation<'_>, permissions: &Permissions<'_>) -> Result<Verdict, Error> {
    let (tool, input) = (it.text("tool")?.unwrap_or_default(), it.get("input"));
    let call = match input.filter(|input| input.as_map().is_some()) {
        Some(fields) => Call::with_fields(tool, fields.clone()),
        None => Call::parse(tool, it.text("input")?),
    };
    let call = call.map_err(|error| {
        let fault = error.diagnostic().clone();
        it.mistake("tool", fault.message, fault.help.unwrap_or_else(|| "".into()))
    })?;
    // `unknown` proves nothing, so it cannot be expected.
    let wanted = it.words("decision", &["allow", "ask", "deny"])?;
    if wanted.is_empty() {
        return Err(it.mistake(
            "tool",
            "no decision is expected",
            r#"add one, like decision = "deny""#,
        ));
    }
    it.words("mode", &Vec::from_iter(Mode::ALL.iter().map(|mode| mode.as_str())))?;
    let mode = it.text("mode")?.and_then(Mode::named);
    let answer = match mode {
        Some(mode) => permissions.clone().with_mode(mode).decide(&call),
        None => permissions.decide(&call),
    };

    let (snapshot, secrets) = (permissions.snapshot, it.secrets());
    let mut deciding = answer.parts.iter().filter(|part| part.decision == answer.decision);
    let rule = deciding.find_map(|part| part.rule.as_ref());
    let is_by_mode = mode.is_none() && answer.mode != Mode::Default;
    let setting = snapshot.obeyed().find("permissions.defaultMode").filter(|_| is_by_mode);
    let cause = rule.or(setting).and_then(|value| snapshot.locate(value.origin()));
    let spelt = |before: &str, value: Option<&Value>| {
        value
            .map(|value| format!("{before}{}", secrets.mask(&[], value).to_json()))
            .unwrap_or_default()
    };
    let mode = mode.map(|mode| format!(" in mode {}", mode.as_str())).unwrap_or_default();
    let expected = format!("{} for {tool}{}{mode}", wanted.join(" or "), spelt(" ", input));
    let found = format!("{}: {}{}", answer.decision.as_str(), answer.reason, spelt(": ", rule));
    Ok(Verdict::new(wanted.contains(&answer.decision.as_str()), expected, found, cause))
}

//! Judges a Claude Code case.

use serde_json::{Value, json};

use super::trial::{Judged, Place, REFUSED, Trial, entries, field, items, listed, object, text};

const FIELDS: &[&str] =
    &["fatal", "effective", "policy_origin", "applied", "sources", "errors", "policy_warnings"];

pub(super) fn judge(trial: &mut Trial) -> Judged {
    if trial.op == "can" {
        return judge_calls(trial);
    }
    let expect = trial.expectation(FIELDS)?;
    let fatal = !matches!(expect["fatal"], Value::Null | Value::Bool(false));
    let (status, report) = trial.call("show", &[])?;
    trial.compare_status(if fatal { REFUSED } else { 0 }, status);
    if fatal || status != 0 {
        return Ok(());
    }

    for name in ["effective", "policy_origin"] {
        if let Some(wanted) = expect.get(name) {
            trial.compare(name, wanted, &report[name]);
        }
    }
    for (name, wanted) in entries(&expect["applied"]) {
        let got = object(field(&report, "applied")?)?.get(name).unwrap_or(&Value::Null);
        trial.compare(&format!("applied/{name}"), wanted, got);
    }
    if let Some(wanted) = expect.get("sources") {
        compare_sources(trial, items(wanted)?, items(field(&report, "sources")?)?)?;
    }

    let (voiding, others) = trial.problems(&report)?;
    // The program also lists a policy file whose other keys still apply.
    let in_policy = |place: &&Place| place.0.as_ref().is_some_and(|file| file.starts_with("etc/"));
    for (name, got) in [("errors", &voiding), ("policy_warnings", &others)] {
        for wanted in listed(&expect[name]) {
            if !got.iter().chain(others.iter().filter(in_policy)).any(|place| covers(wanted, place))
            {
                trial.fault(format!("{name}: none for {wanted}"));
            }
        }
    }
    // Extra warnings are welcome, but a file voided for no recorded reason is not.
    if let Some(errors) = expect.get("errors") {
        for place in &voiding {
            if !items(errors)?.iter().any(|wanted| covers(wanted, place)) {
                trial.fault(format!("errors: unexpected {place:?}"));
            }
        }
    }
    Ok(())
}

fn judge_calls(trial: &mut Trial) -> Judged {
    let expect = trial.expectation(&["decisions"])?;
    let (calls, wanted) = (items(&trial.args["calls"])?.to_vec(), items(&expect["decisions"])?);
    let line = |call: &Value| {
        format!("{}\n", json!({"tool_name": call["tool"], "tool_input": call["input"]}))
    };
    let answers = trial.converse("can -", &calls.iter().map(line).collect::<String>())?;
    trial.compare("answers", &wanted.len().into(), &answers.len().into());
    for ((call, wanted), answer) in calls.iter().zip(wanted).zip(&answers) {
        trial.compare(&call.to_string(), wanted, &answer["decision"]);
    }
    Ok(())
}

/// An empty or duplicate layer adds nothing, so it may count either way.
fn compare_sources(trial: &mut Trial, wanted: &[Value], sources: &[Value]) -> Judged {
    let mut got = Vec::new();
    for source in sources {
        let name = field(source, "name")?;
        match text(field(source, "status")?)? {
            "loaded" => got.push(name.clone()),
            "empty" | "duplicate" if wanted.contains(name) => got.push(name.clone()),
            _ => {}
        }
    }
    trial.compare("sources", &distinct(wanted), &distinct(&got));
    Ok(())
}

fn distinct(names: &[Value]) -> Value {
    let firsts = names.iter().enumerate().filter(|&(index, name)| !names[..index].contains(name));
    firsts.map(|(_, name)| name.clone()).collect()
}

/// A diagnostic may point deeper than the recorded key.
fn covers(wanted: &Value, (file, key): &Place) -> bool {
    let Some(recorded) = wanted["key"].as_str() else { return false };
    let recorded = recorded.strip_suffix("[]").unwrap_or(recorded);
    let recorded = &recorded.replace('[', ".").replace(']', "");
    wanted["file"].as_str() == file.as_deref()
        && (recorded.is_empty() || key == recorded || key.starts_with(&format!("{recorded}.")))
}

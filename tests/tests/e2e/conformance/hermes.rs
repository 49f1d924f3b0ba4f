//! Judges a Hermes Agent case.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;

use serde_json::{Map, Value};

use super::trial::{Judged, REFUSED, Trial, entries, field, items, listed, octal, text};
use crate::json::{ABSENT, Numbers};

const FIELDS: &[&str] = &[
    "fails", "value", "new_vars", "vars", "values", "absent", "ignored", "home", "files", "modes",
];

pub(super) fn judge(trial: &mut Trial) -> Judged {
    let expect = trial.expectation(FIELDS)?;
    let (status, answer) = perform(trial)?;
    let fails = !matches!(expect["fails"], Value::Null | Value::Bool(false));
    let unset = expect.get("value").is_some_and(Value::is_null);
    trial.compare_status(if fails { REFUSED } else { unset.into() }, status);

    if !expect["value"].is_null() {
        trial.compare("value", &expect["value"], &answer);
    }
    if let Some(wanted) = expect.get("new_vars") {
        trial.compare("new_vars", wanted, field(&answer, "new_vars")?);
    }
    if let Some(wanted) = expect.get("vars") {
        let listing =
            if trial.op == "dotenv" { answer.clone() } else { trial.call("env list", &[])?.1 };
        let mut vars = Map::new();
        for var in items(field(&listing, "vars")?)? {
            vars.insert(text(field(var, "name")?)?.into(), field(var, "value")?.clone());
        }
        trial.compare("vars", wanted, &vars.into());
    }
    if ["values", "absent", "ignored", "home"].iter().any(|name| expect.get(name).is_some()) {
        let report = if trial.op == "resolve" { answer } else { trial.call("show", &[])?.1 };
        compare_report(trial, &expect, &report)?;
    }
    compare_disk(trial, &expect)
}

fn perform(trial: &mut Trial) -> Judged<(i32, Value)> {
    match trial.op.as_str() {
        "resolve" => trial.call("show", &[]),
        "dotenv" => {
            let reader = trial.args["reader"].as_str().unwrap_or("lookup");
            trial.call(&format!("env list --reader {reader}"), &[])
        }
        "redact" => {
            trial.sandbox.env("OPENAI_API_KEY", text(&trial.args["value"])?);
            trial.call_masked("env get", &["OPENAI_API_KEY".into()])
        }
        "set" => trial.call("set", &trial.operands(&["key", "value"])),
        "migrate" => match trial.operands(&["to"]).first() {
            Some(version) => trial.call(&format!("migrate --to {version}"), &[]),
            None => trial.call("migrate", &[]),
        },
        op => trial.call(&op.replace('-', " "), &trial.operands(&["name", "value"])),
    }
}

fn compare_report(trial: &mut Trial, expect: &Value, report: &Value) -> Judged {
    let absent = Value::from(ABSENT);
    let mut values = Vec::from_iter(entries(&expect["values"]).map(|(at, v)| (at.as_str(), v)));
    for pointer in listed(&expect["absent"]) {
        values.push((text(pointer)?, &absent));
    }
    for (pointer, wanted) in values {
        let got = field(report, "effective")?.pointer(pointer).unwrap_or(&absent);
        trial.compare_by(Numbers::ByType, pointer, wanted, got);
    }

    let ignored: BTreeSet<_> =
        trial.problems(report)?.0.into_iter().map(|(file, _)| file).collect();
    trial.compare("ignored", &listed(&expect["ignored"]).into(), &Value::from_iter(ignored));
    if let Some(wanted) = expect.get("home") {
        let got = trial.relative(field(report, "home")?)?;
        trial.compare("home", wanted, &got.into());
    }
    Ok(())
}

fn compare_disk(trial: &mut Trial, expect: &Value) -> Judged {
    for (name, wanted) in entries(&expect["files"]) {
        let path = trial.sandbox.path(name);
        let got = path.exists().then(|| fs::read_to_string(&path)).transpose()?;
        trial.compare(name, wanted, &got.into());
    }
    for (name, wanted) in entries(&expect["modes"]) {
        let (wanted, got) =
            (octal(wanted)?, fs::metadata(trial.sandbox.path(name))?.mode() & 0o7777);
        if wanted != got {
            trial.fault(format!("mode of {name}: wanted {wanted:o}, got {got:o}"));
        }
    }
    Ok(())
}

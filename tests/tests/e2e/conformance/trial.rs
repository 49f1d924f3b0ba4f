//! One case laid out in its own sandbox, with what the judges share.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};

use crate::json::{self, Numbers};
use crate::sandbox::{Sandbox, capture};

/// The exit status of a command that could not be done.
pub(super) const REFUSED: i32 = 3;

/// The release of a case that names none.
const SPECIFIED: [(&str, &str); 2] = [("claude", "2.1.235"), ("hermes", "spec")];

/// An error means that the answer, or the case, had no shape that could be judged.
pub(super) type Judged<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Where a diagnostic points: a file relative to the root, and a dotted key.
pub(super) type Place = (Option<String>, String);

pub(super) struct Trial {
    app: &'static str,
    pub(super) sandbox: Sandbox,
    pub(super) op: String,
    pub(super) args: Value,
    expect: Value,
    faults: Vec<String>,
}

impl Trial {
    pub(super) fn lay_out(app: &'static str, case: &str) -> Judged<Self> {
        let mut sandbox = Sandbox::empty();
        let mut case = json::parse(&sandbox.expand(case))?;
        for (name, body) in entries(&case["files"]) {
            match body {
                Value::String(text) => sandbox.write(name, text),
                _ => sandbox.write(name, BASE64_STANDARD.decode(text(field(body, "base64")?)?)?),
            };
        }
        for (name, target) in entries(&case["symlinks"]) {
            sandbox.symlink(name, text(target)?);
        }
        for (name, value) in entries(&case["env"]) {
            sandbox.env(name, text(value)?);
        }
        sandbox.cd(case["cwd"].as_str().unwrap_or("project")).mkdir("home");
        // Deepest first, since a folder's mode may shut us out of it.
        for (name, mode) in entries(&case["modes"]).rev() {
            sandbox.chmod(name, octal(mode)?);
        }
        let op = case["op"].as_str().unwrap_or("resolve").to_owned();
        let (mut args, expect) = (case["args"].take(), case["expect"].take());
        if let Some((_, release)) = SPECIFIED.iter().find(|(name, _)| *name == app)
            && args["like"].is_null()
        {
            args["like"] = (*release).into();
        }
        Ok(Self { app, sandbox, op, args, expect, faults: Vec::new() })
    }

    /// What the case expects. A field that the judge does not know would pass unseen, so it is an error.
    pub(super) fn expectation(&self, known: &[&str]) -> Judged<Value> {
        match object(&self.expect)?.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => Err(format!("nothing compares `expect.{name}`").into()),
            None => Ok(self.expect.clone()),
        }
    }

    /// Those of the named arguments that the case has, in the order asked.
    pub(super) fn operands(&self, names: &[&str]) -> Vec<String> {
        names.iter().filter_map(|name| self.args.get(name)).map(bare).collect()
    }

    /// Runs a verb with secrets revealed: the exit status, and stdout as JSON (null if empty).
    pub(super) fn call(&self, verb: &str, operands: &[String]) -> Judged<(i32, Value)> {
        self.call_masked(&format!("{verb} --reveal"), operands)
    }

    pub(super) fn call_masked(&self, verb: &str, operands: &[String]) -> Judged<(i32, Value)> {
        let mut command = self.command(verb)?;
        if !operands.is_empty() {
            command.arg("--").args(operands);
        }
        let output = capture(command, "")?;
        if ![0, 1, REFUSED].contains(&output.status) {
            let said = output.stderr.trim();
            return Err(format!("`{verb}` exited {}: {said:.300}", output.status).into());
        }
        let silent = output.stdout.trim().is_empty();
        Ok((output.status, if silent { Value::Null } else { json::parse(&output.stdout)? }))
    }

    /// Runs a verb on `input`, for the JSON on each line that it prints.
    pub(super) fn converse(&self, verb: &str, input: &str) -> Judged<Vec<Value>> {
        let output = capture(self.command(verb)?, input)?;
        Ok(output.stdout.lines().map(json::parse).collect::<Result<_, _>>()?)
    }

    fn command(&self, verb: &str) -> Judged<Command> {
        let mut command = self.sandbox.program(self.sandbox.binary());
        command.arg(self.app).args(verb.split(' ')).arg("--json");
        command.arg(self.sandbox.expand("--root={root}")).args(self.options()?);
        Ok(command)
    }

    fn options(&self) -> Judged<Vec<String>> {
        let mut options = Vec::new();
        for flag in listed(&self.args["config"]) {
            options.push(format!("--config={}", text(flag)?));
        }
        for (name, value) in entries(&self.args).filter(|(_, value)| !value.is_null()) {
            options.push(match name.as_str() {
                "like" | "profile" | "mode" => format!("--{name}={}", text(value)?),
                "flag_settings" => format!("--settings={}", text(value)?),
                "parent_settings" => format!("--managed-settings={value}"),
                "remote_settings" => format!("--remote-settings={value}"),
                "setting_sources" => format!("--setting-sources={}", join(items(value)?, ",")),
                "run_helpers" | "allow_js" | "dry_run" if *value == true => {
                    format!("--{}", name.replace('_', "-"))
                }
                _ => continue,
            });
        }
        Ok(options)
    }

    /// A reported path relative to the root, by its text alone. Any other path matches no case.
    pub(super) fn relative(&self, file: &Value) -> Judged<Option<String>> {
        if file.is_null() {
            return Ok(None);
        }
        let mut path = PathBuf::new();
        for part in Path::new(text(file)?).components() {
            match part {
                Component::ParentDir => _ = path.pop(),
                _ => path.push(part),
            }
        }
        Ok(Some(match path.strip_prefix(self.sandbox.root()) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
            Ok(inside) => inside.display().to_string(),
            Err(_) => format!("(not under the root) {}", path.display()),
        }))
    }

    /// Where a report's diagnostics point: those that void a file, then all the others.
    pub(super) fn problems(&self, report: &Value) -> Judged<(BTreeSet<Place>, BTreeSet<Place>)> {
        let (mut voiding, mut others) = (BTreeSet::new(), BTreeSet::new());
        for diagnostic in items(field(report, "diagnostics")?)? {
            object(diagnostic)?;
            let path = &diagnostic["path"];
            let key = if path.is_null() { String::new() } else { join(items(path)?, ".") };
            let group = if diagnostic["cost"] == "file" { &mut voiding } else { &mut others };
            group.insert((self.relative(&diagnostic["file"])?, key));
        }
        Ok((voiding, others))
    }

    pub(super) fn compare(&mut self, what: &str, wanted: &Value, got: &Value) {
        self.compare_by(Numbers::ByValue, what, wanted, got);
    }

    pub(super) fn compare_by(&mut self, numbers: Numbers, what: &str, wanted: &Value, got: &Value) {
        self.faults.extend(json::differences(what, wanted, got, numbers));
    }

    pub(super) fn compare_status(&mut self, wanted: i32, got: i32) {
        self.compare("exit", &wanted.into(), &got.into());
    }

    pub(super) fn fault(&mut self, fault: String) {
        self.faults.push(fault);
    }

    pub(super) fn into_faults(self) -> Vec<String> {
        self.faults
    }
}

/// The entries of an object that a case may leave out.
pub(super) fn entries(value: &Value) -> impl DoubleEndedIterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The items of a list that a case may leave out.
pub(super) fn listed(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A field that must be there.
pub(super) fn field<'a>(value: &'a Value, name: &str) -> Judged<&'a Value> {
    value.get(name).ok_or_else(|| lacks(&format!("`{name}`"), value))
}

pub(super) fn object(value: &Value) -> Judged<&Map<String, Value>> {
    value.as_object().ok_or_else(|| lacks("an object", value))
}

pub(super) fn items(value: &Value) -> Judged<&[Value]> {
    value.as_array().map(Vec::as_slice).ok_or_else(|| lacks("a list", value))
}

pub(super) fn text(value: &Value) -> Judged<&str> {
    value.as_str().ok_or_else(|| lacks("a string", value))
}

pub(super) fn octal(value: &Value) -> Judged<u32> {
    Ok(u32::from_str_radix(text(value)?, 8)?)
}

fn lacks(wanted: &str, value: &Value) -> Box<dyn std::error::Error> {
    format!("looked for {wanted} in {:.300}", value.to_string()).into()
}

/// A value as one would type it: a string has no quotes.
fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn join(values: &[Value], separator: &str) -> String {
    values.iter().map(bare).collect::<Vec<_>>().join(separator)
}

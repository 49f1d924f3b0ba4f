//! Lines of `.env` that replace what the environment has, or that Hermes reads in two ways.

use std::collections::HashSet;

use config_sources::secrets::Secrets;
use config_sources::tree::Location;
use config_sources::{Diagnostic, Host, KeyPath, Layer, Severity, Snapshot, Value};
use config_tool::Basis;

use crate::hermes::program::DOTENV;
use crate::hermes::read::dotenv::is_known;
use crate::hermes::read::variables::Exported;
use crate::hermes::{Hermes, Reader, Release, codes};

impl Hermes {
    /// A finding for each line that the reader at start-up and the later one take differently, unless
    /// a reader has a complaint of its own about it. No value is quoted.
    pub(super) fn two_readings(&self, lookup: Option<&Layer>, host: &Host) -> Vec<Diagnostic> {
        let (Some(lookup), Ok(startup)) = (lookup, self.dotenv(host, Reader::Startup)) else {
            return Vec::new();
        };
        let line = |at: &Location| Some(at.position()?.0);
        let complaints = startup.diagnostics().filter(|it| it.severity > Severity::Note);
        let said = HashSet::<_>::from_iter(complaints.filter_map(|it| line(it.location.as_ref()?)));
        let mut found = Vec::new();
        for (name, first) in startup.value().into_iter().flat_map(Value::entries) {
            let later = lookup.value().and_then(|all| all.get(name));
            let is_said = startup
                .locate(first.origin())
                .and_then(|at| line(&at))
                .is_some_and(|line| said.contains(&line));
            if later.and_then(Value::as_str) == first.as_str() || is_said {
                continue;
            }
            let (cause, help) =
                difference(first.as_str().unwrap_or_default(), later.and_then(Value::as_str));
            // Hermes looks up its own variables and keys. Others are for the programs that it starts.
            let is_looked_up = is_known(name) || Secrets::is_secret_name(name);
            let is_meant = matches!(cause, REFERENCE | LINES | NOT_FOUND);
            let severity =
                if is_meant && !is_looked_up { Severity::Note } else { Severity::Warning };
            let message = format!("when Hermes looks this up after start-up, it {cause}");
            let finding = Diagnostic::new(severity, codes::READERS_DIFFER, message).with_help(help);
            found.push(
                startup.place(finding.with_path(KeyPath::from_iter([name])).at(first.origin())),
            );
        }
        found
    }

    /// A finding for each variable that has one value in the environment and another in `.env`:
    /// someone who exports a new key goes on using the old one. Neither value is quoted.
    pub(super) fn replaced_variables(
        &self,
        snapshot: &Snapshot,
        written: Option<&Layer>,
        host: &Host,
    ) -> Vec<Diagnostic> {
        let finding = match (self.options.release, &self.basis) {
            (Release::Specification, Basis::Assumed) => Diagnostic::note(
                codes::RELEASE_DIFFERS,
                "in Hermes 0.13 and 0.19 this replaces the other value that the environment has",
            ),
            (Release::Specification, _) => return Vec::new(),
            _ => Diagnostic::warning(
                codes::ENVIRONMENT_REPLACED,
                "the environment has another value, but Hermes replaces it with this one",
            ),
        };
        let finding = finding.with_help("update or remove this line, or unset the variable");
        let layer = snapshot.layers().iter().find(|layer| layer.name() == DOTENV);
        let Some(Exported(variables)) = layer.and_then(|layer| layer.detail()) else {
            return Vec::new();
        };
        // `PATH=${PATH}:/opt/bin` builds on the environment's value.
        let builds_on = |name: &str| {
            let text = written.and_then(|file| file.contribution()?.get(name)?.as_str());
            let has = |end| text.is_some_and(|text| text.contains(&format!("${{{name}{end}")));
            has("}") || has(":-")
        };
        let mut found = Vec::new();
        for (name, value) in variables.entries() {
            let outer = host.var(name).filter(|outer| !outer.is_empty());
            if outer.is_some() && outer != value.as_str() && !builds_on(name) {
                let finding = finding.clone().with_path(KeyPath::from_iter([name]));
                found.push(snapshot.place(finding.at(value.origin())));
            }
        }
        found
    }
}

// The differences that come of writing the file for a shell, and so may be meant.
const NOT_FOUND: &str = "does not find it";
const REFERENCE: &str = "leaves ${…} as it is written";
const LINES: &str = "takes only the first line of the value";

/// Why the `later` reading of a variable is not the `first`, and the way out.
fn difference(first: &str, later: Option<&str>) -> (&'static str, &'static str) {
    let Some(later) = later else {
        return (NOT_FOUND, "write it as NAME=value, with nothing before the name");
    };
    let marks = |text: &str| text.matches('#').count();
    if later.contains("${") && !first.contains("${") {
        (REFERENCE, "write the value out")
    } else if first.contains('\n') && later.starts_with(['"', '\'']) {
        (LINES, "put the value on one line")
    } else if marks(later) > marks(first) {
        ("takes the comment for a part of the value", "move the comment to a line of its own")
    } else if later.contains('\\') {
        (
            "keeps a backslash that at start-up is an escape",
            "write the value without quotes or escapes",
        )
    } else {
        ("gets another value", "`env list` and `env list --reader startup` show the two")
    }
}

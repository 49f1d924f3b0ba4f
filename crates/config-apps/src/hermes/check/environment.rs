//! Lines of `.env` that replace what the environment has, or that Hermes reads in two ways.

use config_sources::{Diagnostic, Host, KeyPath, Layer, Snapshot, Value};
use config_tool::Basis;

use crate::hermes::program::DOTENV;
use crate::hermes::read::variables::Exported;
use crate::hermes::{Hermes, Reader, Release, codes};

impl Hermes {
    /// A finding for each comment after a value, which only the reader at start-up leaves out.
    pub(super) fn trailing_comments(&self, lookup: Option<&Layer>, host: &Host) -> Vec<Diagnostic> {
        let (Some(lookup), Ok(startup)) = (lookup, self.dotenv(host, Reader::Startup)) else {
            return Vec::new();
        };
        let has_mark = |value: &Value| {
            value.as_str().is_some_and(|it| it.contains(" #") || it.contains("\t#"))
        };
        let mut found = Vec::new();
        for (name, value) in lookup.value().into_iter().flat_map(Value::entries) {
            if has_mark(value)
                && startup.value().and_then(|all| all.get(name)).is_some_and(|it| !has_mark(it))
            {
                let message = "when Hermes looks this up after start-up, it takes the comment for a part of the value";
                let finding = Diagnostic::warning(codes::READERS_DIFFER, message)
                    .with_help("move the comment to a line of its own");
                found.push(
                    lookup.place(finding.with_path(KeyPath::from_iter([name])).at(value.origin())),
                );
            }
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

//! Findings as a SARIF 2.1.0 log.

use std::collections::BTreeSet;
use std::path::Path;

use config_sources::message::CodeTable;
use config_sources::{Diagnostic, Host, Value, map};

use super::findings::in_checkout;
use super::{Reporter, with};
use crate::check::Report;

/// The codes of this crate and of those that it builds on.
const OWN_CODES: &[CodeTable] = &[
    config_sources::codes::CORE,
    #[cfg(feature = "manifest")]
    config_policy::codes::ALL,
    config_sources::codes::ALL,
    crate::codes::ALL,
];

impl Reporter {
    /// The findings as a SARIF 2.1.0 log.
    pub fn sarif(&self, report: &Report, host: &Host) -> Value {
        let codes = BTreeSet::from_iter(report.diagnostics().map(|diagnostic| diagnostic.code));
        let rules = Value::from_iter(codes.into_iter().map(|code| {
            let name = code.replace('-', " ");
            let meaning = self.meaning(code).unwrap_or_else(|| name.clone());
            let text = map! { "text" => literal(&meaning) };
            map! {
                "id" => code,
                "shortDescription" => map! { "text" => name },
                "fullDescription" => text.clone(),
                "help" => text,
            }
        }));
        let version = self.version.as_ref().map(|version| map! { "version" => version });
        let driver = with(map! { "name" => &self.name }, version.into());
        let results = report.diagnostics().map(|diagnostic| {
            map! {
                "ruleId" => diagnostic.code,
                "level" => diagnostic.severity.as_str(),
                "message" => map! { "text" => literal(&self.prose(diagnostic)) },
                "locations" => Value::from_iter([location(report, diagnostic, host)]),
            }
        });
        let run = map! {
            "tool" => map! { "driver" => with(driver, map! { "rules" => rules }) },
            "columnKind" => "unicodeCodePoints",
            "results" => results.collect::<Value>(),
        };
        map! {
            "$schema" => "https://json.schemastore.org/sarif-2.1.0.json",
            "version" => "2.1.0",
            "runs" => Value::from_iter([run]),
        }
    }

    /// What a code means, without the targets of links, which lead to the manual's other pages.
    fn meaning(&self, code: &str) -> Option<String> {
        let tables = self.codes.iter().chain(OWN_CODES);
        let (_, meaning) = tables.flat_map(|table| table.rows()).find(|row| row.0 == code)?;
        let without_link = || {
            let (before, link) = meaning.split_once("](")?;
            Some(before.replacen('[', "", 1) + link.split_once(')')?.1)
        };
        Some(without_link().unwrap_or_else(|| meaning.to_owned()))
    }
}

/// GitHub refuses a log in which a result has no location, so the working folder stands in for one.
fn location(report: &Report, diagnostic: &Diagnostic, host: &Host) -> Value {
    let file = diagnostic.file().unwrap_or(host.cwd());
    let artifact = match in_checkout(host, file) {
        Some(relative) if relative.as_os_str().is_empty() => {
            map! { "uri" => ".", "uriBaseId" => "%SRCROOT%" }
        }
        Some(relative) => map! { "uri" => uri_path(relative), "uriBaseId" => "%SRCROOT%" },
        None => map! { "uri" => format!("file:///{}", uri_path(file).trim_start_matches('/')) },
    };
    let mut physical = map! { "artifactLocation" => artifact };
    if let Some((line, column)) =
        diagnostic.location.as_ref().filter(|at| at.file().is_some()).and_then(|at| at.position())
    {
        let snippet = map! { "text" => report.line(diagnostic).unwrap_or_default() };
        physical.set(&["region".into()], map! { "startLine" => line, "startColumn" => column });
        physical.set(&["contextRegion".into()], map! { "startLine" => line, "snippet" => snippet });
    }
    map! { "physicalLocation" => physical }
}

fn uri_path(path: &Path) -> String {
    let encode = |&byte: &u8| match char::from(byte) {
        c if std::path::is_separator(c) => "/".to_owned(),
        c if c.is_ascii_alphanumeric() || "-._~".contains(c) => c.to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.as_os_str().as_encoded_bytes().iter().map(encode).collect()
}

/// Text in which a viewer finds no `{0}` placeholder and no `[text](target)` link.
fn literal(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")
    } else {
        text
    }
}

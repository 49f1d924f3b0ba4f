//! Findings as workflow commands of GitHub Actions, which show as annotations.

use config_sources::message::printable;
use config_sources::{Diagnostic, Host, Severity};

use super::Reporter;
use super::findings::in_checkout;
use crate::check::Report;

impl Reporter {
    /// The findings as annotations for GitHub Actions, one a line.
    pub fn github(&self, report: &Report, host: &Host) -> String {
        report.diagnostics().map(|found| annotation(found, &self.prose(found), host)).collect()
    }
}

pub(super) fn annotation(diagnostic: &Diagnostic, prose: &str, host: &Host) -> String {
    let level = match diagnostic.severity {
        Severity::Note => "notice",
        other => other.as_str(),
    };
    let file = diagnostic.file().map(|file| {
        let file = in_checkout(host, file).unwrap_or(file).to_string_lossy();
        let file = printable(&file).replace(std::path::MAIN_SEPARATOR, "/");
        format!("file={},", data(&file).replace(':', "%3A").replace(',', "%2C"))
    });
    let position =
        diagnostic.location.as_ref().filter(|_| file.is_some()).and_then(|at| at.position());
    let position = position.map(|(line, column)| format!("line={line},col={column},"));
    let place = file.unwrap_or_default() + &position.unwrap_or_default();
    format!("::{level} {place}title={}::{}\n", diagnostic.code, data(prose))
}

/// Printable text and line feeds, as a command's data.
fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

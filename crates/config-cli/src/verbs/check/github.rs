//! Findings as workflow commands of GitHub Actions, which show as annotations.

use config_core::{Diagnostic, Severity, printable};
use config_sources::Host;

use super::{Outcome, in_checkout, prose};

pub(super) fn render(outcome: &Outcome, host: &Host) -> String {
    outcome.diagnostics().map(|diagnostic| annotation(diagnostic, host)).collect()
}

fn annotation(diagnostic: &Diagnostic, host: &Host) -> String {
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
    format!("::{level} {place}title={}::{}\n", diagnostic.code, data(&prose(diagnostic)))
}

/// Printable text and line feeds, as a command's data.
fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

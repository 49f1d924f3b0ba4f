//! Colours, and the words for the engine's enums.

use anstyle::{AnsiColor, Style};
use config_core::{Outcome, Severity, Status};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const LAYER: Style = AnsiColor::Cyan.on_default();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();

/// `text`, which must be printable, in a style.
pub(crate) fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(crate) fn outcome(outcome: Outcome) -> (String, Style) {
    match outcome {
        Outcome::Won => (t!("outcome.won", "won"), GOOD.bold()),
        Outcome::Merged => (t!("outcome.merged", "merged"), GOOD),
        Outcome::Pinned => (t!("outcome.pinned", "pinned"), GOOD.bold()),
        Outcome::Shadowed => (t!("outcome.shadowed", "shadowed"), DOUBTFUL),
        Outcome::Duplicate => (t!("outcome.duplicate", "duplicate"), FAINT),
        Outcome::Untrusted => (t!("outcome.untrusted", "untrusted"), BAD),
        Outcome::Invalid => (t!("outcome.invalid", "invalid"), BAD),
        Outcome::Displaced => (t!("outcome.displaced", "displaced"), DOUBTFUL),
        Outcome::Excluded => (t!("outcome.excluded", "excluded"), DOUBTFUL),
        other => (other.as_str().to_owned(), PLAIN),
    }
}

pub(crate) fn status(status: Status) -> (String, Style) {
    match status {
        Status::Loaded => (t!("status.loaded", "loaded"), GOOD),
        Status::Empty => (t!("status.empty", "empty"), FAINT),
        Status::Absent => (t!("status.absent", "absent"), FAINT),
        Status::Excluded => (t!("status.excluded", "excluded"), DOUBTFUL),
        Status::Invalid => (t!("status.invalid", "invalid"), BAD),
        Status::Duplicate => (t!("status.duplicate", "duplicate"), FAINT),
        Status::Displaced => (t!("status.displaced", "displaced"), DOUBTFUL),
        Status::Skipped => (t!("status.skipped", "skipped"), DOUBTFUL),
        other => (other.as_str().to_owned(), PLAIN),
    }
}

pub(crate) fn severity(severity: Severity) -> (String, Style) {
    match severity {
        Severity::Error => (t!("severity.error", "error"), BAD.bold()),
        Severity::Warning => (t!("severity.warning", "warning"), DOUBTFUL.bold()),
        Severity::Note => (t!("severity.note", "note"), LAYER.bold()),
    }
}

/// A layer's name, with its tier of policy if it has one.
pub(crate) fn layer_name(name: &str, tier: Option<&str>) -> String {
    tier.map_or_else(|| name.to_owned(), |tier| format!("{name} ({tier})"))
}

//! Colours, and the words for the engine's enums.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use config_core::{Outcome, Severity, Status, printable};
use config_tool::Tool;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const LAYER: Style = AnsiColor::Cyan.on_default();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();

/// Whether either stream may show colour. If not, no style is written only to be removed.
static COLOURED: AtomicBool = AtomicBool::new(true);

pub(crate) fn set_coloured(coloured: bool) {
    COLOURED.store(coloured, Ordering::Relaxed);
}

/// `text`, which must be printable, in a style.
pub(crate) fn paint(style: Style, text: impl Display) -> String {
    if COLOURED.load(Ordering::Relaxed) {
        format!("{style}{text}{style:#}")
    } else {
        text.to_string()
    }
}

/// Appends what [`paint`] gives.
pub(crate) fn push_painted(out: &mut String, style: Style, text: &str) {
    if COLOURED.load(Ordering::Relaxed) { *out += &paint(style, text) } else { *out += text }
}

/// A line made printable, but with its tabs.
pub(crate) fn keeping_tabs(line: &str) -> String {
    Vec::from_iter(line.split('\t').map(printable)).join("\t")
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
        Outcome::Separate => (t!("outcome.separate", "separate"), PLAIN),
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

/// The app's name, with the release that is followed.
pub(crate) fn title(tool: &dyn Tool) -> String {
    let name = tool.app().name();
    tool.release().map_or_else(|| name.to_owned(), |release| format!("{name} {release}"))
}

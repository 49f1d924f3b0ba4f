//! What another known release would make of the same files.

use config_sources::explain::Status;
use config_sources::tree::Change;
use config_sources::{Cost, Diagnostic, Host, KeyPath, Layer, Severity, Snapshot, Value};
use config_tool::Tool;
use config_tool::diff::{self, Impact};

use super::{RELEASES, numbers};
use crate::claude::{Claude, codes};

/// A value longer than this is not quoted.
const LONGEST: usize = 80;
/// Past this many, `diff` is the better report.
const MOST: usize = 20;

/// Where each other release differs about `key`, which may be the root.
pub(crate) fn remarks(
    claude: &Claude,
    ours: &Snapshot,
    host: &Host,
    key: &KeyPath,
) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    for name in [RELEASES[0], RELEASES[RELEASES.len() - 1]] {
        let version = numbers(name).expect("each release is a version");
        // Someone who knows their release has no use for what an older one did.
        let is_older = claude.release.has(version) && !claude.release.is_assumed;
        if is_older || version == claude.release.tables().since {
            continue;
        }
        // What an upgrade would lose is a warning; what an older release lacks is only a fact.
        let loss = if claude.release.has(version) { Severity::Note } else { Severity::Warning };
        let other = Other { name, loss };
        match claude.at_release(name).and_then(|tool| tool.load(host)) {
            Ok(theirs) => remarks.extend(other.differences(claude, ours, &theirs, key)),
            Err(error) => remarks.push(other.because(error.diagnostic(), "would not start")),
        }
    }
    remarks
}

struct Other {
    name: &'static str,
    /// How much it matters that this release loses a protection.
    loss: Severity,
}

impl Other {
    fn differences(
        &self,
        claude: &Claude,
        ours: &Snapshot,
        theirs: &Snapshot,
        key: &KeyPath,
    ) -> Vec<Diagnostic> {
        let is_asked = |source: &&Layer| source.raw().is_some_and(|raw| raw.at(key).is_some());
        let voided = voided_only_in(theirs, ours).filter(|(source, _)| is_asked(source));
        let mut found: Vec<_> =
            voided.map(|(_, fault)| self.because(fault, "would ignore this file")).collect();
        for (_, fault) in voided_only_in(ours, theirs).filter(|(source, _)| is_asked(source)) {
            let mut remark = self.remark(Severity::Note, "would still read this file");
            (remark.layer, remark.location) = (fault.layer.clone(), fault.location.clone());
            found.push(remark);
        }
        // Every value of such a file differs, which says nothing more.
        if key.is_empty() && !found.is_empty() {
            return found;
        }
        let is_there = |value: &&Value| !(value.is_container() && value.is_leaf());
        let matters = |change: &Change<Impact>| {
            let [old, new] =
                [ours, theirs].map(|side| side.obeyed().at(&change.path).filter(is_there));
            key.overlaps(&change.path) && (!key.is_empty() || old != new)
        };
        let mut changes: Vec<_> =
            diff::between(claude, ours, theirs).into_iter().filter(matters).collect();
        changes.sort_by_key(|change| lost(change).is_none());
        found.extend(changes.iter().take(MOST).map(|change| self.value(ours, theirs, change)));
        found
    }

    fn value(&self, ours: &Snapshot, theirs: &Snapshot, change: &Change<Impact>) -> Diagnostic {
        let shown =
            change.after.as_ref().map(|new| theirs.secrets().mask(&change.path, new).to_json());
        let what = match (shown, diff::items(change)) {
            (None, _) => "would leave this unset".to_owned(),
            (Some(shown), _) if shown.len() <= LONGEST => format!("would give {shown}"),
            (_, Some((gone, came))) => match (gone.len(), came.len()) {
                (gone, 0) => format!("would drop {gone} of these"),
                (0, came) => format!("would keep {came} more of these"),
                (gone, came) => format!("would replace {gone} of these with {came}"),
            },
            _ => "would give another value".to_owned(),
        };
        let remark = match lost(change) {
            Some(how) => self.remark(self.loss, &format!("{what}, so {how}")),
            None => self.remark(Severity::Note, &what),
        };
        // The place to look at is the first item that only one side has.
        let (gone, came) = diff::items(change).unwrap_or_default();
        let sides = [(ours, &change.before, gone), (theirs, &change.after, came)];
        let item = sides
            .iter()
            .find_map(|(side, value, at)| Some((side, value.as_ref()?.items().get(*at.first()?)?)));
        let whole = || sides.iter().find_map(|(side, value, _)| Some((side, value.as_ref()?)));
        let remark = remark.with_path(change.path.clone());
        match item.or_else(whole) {
            Some((side, value)) => side.place(remark.at(value.origin())),
            None => remark,
        }
    }

    /// A remark at the place of the other release's `fault`.
    fn because(&self, fault: &Diagnostic, what: &str) -> Diagnostic {
        // An administrator who bounds the version means to keep that release out.
        let severity =
            if fault.code == codes::VERSION_NOT_ALLOWED { Severity::Note } else { self.loss };
        let text = match fault.message.argument("would") {
            Some(would) => would.to_string(),
            None => format!("{what}: {}", fault.message),
        };
        let said = self.remark(severity, &text);
        let mut remark = fault.clone();
        (remark.code, remark.severity, remark.cost) = (said.code, said.severity, None);
        (remark.message, remark.help) = (said.message, remark.help.or(said.help));
        remark
    }

    fn remark(&self, severity: Severity, what: &str) -> Diagnostic {
        let name = self.name;
        Diagnostic::new(severity, codes::RELEASE_DIFFERS, format!("Claude Code {name} {what}"))
            .with_help(format!(
                "`--like {name}` follows that release; `diff --against-release {name}` compares"
            ))
    }
}

/// The sources that only `this` voids, each with its first fault.
fn voided_only_in<'a>(
    this: &'a Snapshot,
    other: &'a Snapshot,
) -> impl Iterator<Item = (&'a Layer, &'a Diagnostic)> {
    let is_read_there = |source: &&Layer| {
        let same = |theirs: &&Layer| {
            (theirs.name(), theirs.tier(), theirs.file())
                == (source.name(), source.tier(), source.file())
        };
        other.sources().find(same).is_some_and(|theirs| theirs.contribution().is_some())
    };
    let voided =
        this.sources().filter(|source| source.status() == Status::Invalid).filter(is_read_there);
    voided.filter_map(|source| {
        Some((source, source.diagnostics().find(|fault| fault.cost == Some(Cost::File))?))
    })
}

/// The protection that a change loses. To keep a rule that its author wrote loses none, and neither
/// does reading more fields of the same hooks.
fn lost(change: &Change<Impact>) -> Option<&str> {
    let handlers = |groups: &Option<Value>| -> usize {
        let groups = groups.iter().flat_map(Value::items);
        groups.filter_map(|group| group.get("hooks")).map(|hooks| hooks.items().len()).sum()
    };
    let is_hooks = change.path.first().is_some_and(|top| top.as_name() == "hooks");
    let keeps_all = if is_hooks {
        handlers(&change.after) >= handlers(&change.before)
    } else {
        diff::items(change).is_some_and(|(gone, _)| gone.is_empty()) && change.after.is_some()
    };
    change.detail.loosens.as_deref().filter(|_| !keeps_all)
}

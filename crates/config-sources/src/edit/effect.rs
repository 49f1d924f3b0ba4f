//! Saying when an edit that was saved does not have the effect that its author expects.

use std::path::Path;

use config_core::{Candidate, Diagnostic, KeyPath, Layer, Message, Outcome, Snapshot, Status, msg};

use super::Edit;
use crate::codes;
use crate::host::Host;

impl Edit {
    /// The [`caveat`](Self::caveat) of an edit that a dry run only pretended to make.
    pub fn dry_run_caveat(&self, file: &Path, after: &Snapshot, host: &Host) -> Option<Diagnostic> {
        self.explain_effect(msg!("edit.would_be_saved", "would be saved"), file, after, host)
    }

    /// Why this edit of `file` does not do what it seems to, given the settings as loaded after it:
    /// the value is overridden, pinned or not read from that layer, or another layer still has what
    /// was removed. `None` if it takes effect.
    pub fn caveat(&self, file: &Path, after: &Snapshot, host: &Host) -> Option<Diagnostic> {
        self.explain_effect(msg!("edit.saved", "saved"), file, after, host)
    }

    fn explain_effect(
        &self,
        saved: Message,
        file: &Path,
        after: &Snapshot,
        host: &Host,
    ) -> Option<Diagnostic> {
        let key = after.rules().canonical(&self.key());
        let explanation = after.explain(&key).ok()?;
        let is_ours = |candidate: &Candidate| {
            candidate.location.as_ref().and_then(|at| at.file()) == Some(file)
        };
        let rivals =
            || explanation.candidates.iter().rev().filter(|c| c.outcome.counts() && !is_ours(c));
        let concerns = |candidate: &Candidate| match self {
            Self::Add(_, item) | Self::Remove(_, item) => {
                candidate.value == *item || candidate.value.items().contains(item)
            }
            Self::Patch(patch) => {
                patch.at(&candidate.path).is_some()
                    || patch.at(candidate.path.parent()).is_some_and(|v| v.as_list().is_some())
            }
            _ => true,
        };
        let warn = |code, message: String, rival: &Candidate| {
            let mut warning = Diagnostic::warning(code, message).with_path(key.clone());
            warning.location = rival.location.clone();
            warning.layer = Some(rival.layer.clone());
            warning
        };
        if matches!(self, Self::Unset(_) | Self::Remove(..)) {
            // After an item is unset, its index names the next one.
            let is_item = matches!(self, Self::Unset(_))
                && after.effective().at(key.parent())?.as_list().is_some();
            let rival = explanation.candidates.iter().rev().find(|candidate| {
                candidate.outcome.counts()
                    && !is_item
                    && concerns(candidate)
                    && candidate.location.as_ref().is_some_and(|at| at.file().is_some())
            })?;
            let message = format!("still set by {}", place(rival, host));
            return Some(warn(codes::STILL_SET, message, rival));
        }

        let ours = || after.sources().filter(|layer| layer.file() == Some(file));
        if let Some(unread) =
            ours().next().filter(|_| ours().all(|layer| layer.contribution().is_none()))
        {
            return Some(unread_layer(unread, &key, &saved));
        }
        let lost = |c: &&Candidate| {
            is_ours(c) && concerns(c) && !c.outcome.counts() && c.outcome != Outcome::Duplicate
        };
        let Some(loser) = explanation.candidates.iter().find(lost) else {
            // A list that joins others is not the whole value, which `set` makes it look like.
            let joined = matches!(self, Self::Set(_, value) if value.as_list().is_some());
            let rival = rivals().next().filter(|_| joined)?;
            let message = format!("{saved}, and joined with the list of {}", place(rival, host));
            let mut note = warn(codes::JOINED, message, rival);
            note.severity = config_core::Severity::Note;
            return Some(note);
        };
        let rival =
            rivals().find(|rival| rival.path.overlaps(&loser.path)).or_else(|| rivals().next());
        Some(match (loser.outcome, rival) {
            (Outcome::Shadowed, Some(rival)) if rival.outcome == Outcome::Pinned => {
                let message = format!("{saved}, but pinned by {}", place(rival, host));
                warn(codes::PINNED, message, rival)
                    .with_help("only an administrator can change this key")
            }
            (Outcome::Shadowed, Some(rival)) => {
                let explain = Message::command(format!("explain {}", key.for_shell()));
                let by = located(rival, host).unwrap_or_else(|| rival.layer.clone());
                let message = format!("{saved}, but overridden by {by} ({})", rival.layer);
                let help = msg!("edit.see_explain", "`{explain}` lists every candidate", explain);
                warn(codes::OVERRIDDEN, message, rival).with_help(help)
            }
            (outcome, _) => {
                let (code, what) = match outcome {
                    Outcome::Shadowed => (codes::OVERRIDDEN, "overridden"),
                    _ => (codes::NOT_READ, "not read from this layer"),
                };
                let why =
                    loser.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                warn(code, format!("{saved}, but {what}{why}"), loser)
            }
        })
    }
}

fn unread_layer(layer: &Layer, key: &KeyPath, saved: &Message) -> Diagnostic {
    let why = layer.reason().cloned().unwrap_or_else(|| layer.status().as_str().into());
    let message = match layer.status() {
        Status::Invalid => format!("{saved}, but the whole file is ignored: {why}"),
        _ => format!("{saved}, but not read from this layer: {why}"),
    };
    layer.place(Diagnostic::warning(codes::NOT_READ, message).with_path(key.clone()))
}

fn place(candidate: &Candidate, host: &Host) -> String {
    let at = located(candidate, host).map(|at| format!(" at {at}"));
    format!("{}{}", candidate.layer, at.unwrap_or_default())
}

fn located(candidate: &Candidate, host: &Host) -> Option<String> {
    let location = candidate.location.as_ref()?;
    Some(match (location.file(), location.position()) {
        (Some(file), Some((line, _))) => format!("{}:{line}", host.abbreviate(file)),
        (Some(file), None) => host.abbreviate(file),
        (None, _) => location.document().to_string(),
    })
}

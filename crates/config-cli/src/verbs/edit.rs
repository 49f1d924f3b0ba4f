//! `set`, `unset`, `add`, `remove`, `move` and `undo`.

use clap::Args;
use config_core::{Error, KeyPath, Secrets, Value};
use config_sources::{Edit, Transaction};
use config_tool::{Aim, Tool};

use super::dry_run::DryRun;
use crate::exit::Exit;
use crate::render::table::{brief, shorten};
use crate::session::Session;

#[derive(Args, Clone)]
pub(crate) struct Place {
    /// A dotted key, such as permissions.allow[0], or a JSON Pointer
    key: String,
    /// The layer to edit; the user's unless given
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,
    #[command(flatten)]
    dry_run: DryRun,
}

#[derive(Args, Clone)]
pub(crate) struct Assignment {
    #[command(flatten)]
    place: Place,
    /// Typed by the key's schema, else read as JSON, else as text
    #[arg(allow_negative_numbers = true)]
    value: String,
    /// Take the value as text, whatever it looks like
    #[arg(long)]
    string: bool,
}

#[derive(Args, Clone)]
pub(crate) struct Items {
    #[command(flatten)]
    place: Place,
    /// Each is typed by the key's schema, else read as JSON, else as text
    #[arg(value_name = "ITEM", required = true, allow_negative_numbers = true)]
    items: Vec<String>,
    /// Take each item as text, whatever it looks like
    #[arg(long)]
    string: bool,
}

#[derive(Args, Clone)]
pub(crate) struct Move {
    /// A dotted key, such as permissions.allow[0], or a JSON Pointer
    key: String,
    /// Move only this item of the list
    #[arg(allow_negative_numbers = true)]
    item: Option<String>,
    /// The layer that has it
    #[arg(long, value_name = "LAYER")]
    from: String,
    /// The layer that is to have it
    #[arg(long, value_name = "LAYER")]
    to: String,
    #[command(flatten)]
    dry_run: DryRun,
}

#[derive(Args, Clone)]
pub(crate) struct Undo {
    #[command(flatten)]
    dry_run: DryRun,
}

impl Assignment {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        self.place.make(Edit::Set, &[self.value], self.string, tool, session)
    }
}

impl Items {
    /// Makes the edit that `kind` makes of the key and each item.
    pub(crate) fn run(
        self,
        kind: fn(KeyPath, Value) -> Edit,
        tool: &dyn Tool,
        session: &Session,
    ) -> Result<Exit, Error> {
        self.place.make(kind, &self.items, self.string, tool, session)
    }
}

impl Place {
    pub(crate) fn unset(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        self.make(|key, _| Edit::Unset(key), &[String::new()], true, tool, session)
    }

    /// Makes the edit that `kind` makes of the key and each of `texts`, as one write.
    fn make(
        &self,
        kind: fn(KeyPath, Value) -> Edit,
        texts: &[String],
        as_text: bool,
        tool: &dyn Tool,
        session: &Session,
    ) -> Result<Exit, Error> {
        let (key, layer, dry_run) = (self.key.parse()?, self.layer.as_deref(), self.dry_run.0);
        let aim = Aim::new(tool, &session.host, layer, &key);
        let mut edits = Vec::new();
        for text in texts {
            let edit = aim.edit(tool, kind, &key, text, as_text);
            if !edits.contains(&edit) {
                edits.push(edit);
            }
        }
        let transaction = session.transaction(tool, dry_run);
        let written = config_tool::edit_all(tool, transaction, layer, &edits)?;
        // Of several items, one changes nothing if it is added and was there, or removed and was not.
        let is_idle = |edit: &&Edit| {
            written.files.is_empty()
                || edits.len() > 1
                    && aim.has_item(tool, edit) == Some(matches!(edit, Edit::Add(..)))
        };
        let (idle, made): (Vec<_>, Vec<_>) = edits.iter().partition(is_idle);
        let secrets = session.secrets(None);
        let parts = [(made, true), (idle, false)]
            .map(|(edits, changed)| summary(&edits, changed, &written, &secrets));
        let mut summary = Vec::from_iter(parts.into_iter().flatten()).join("; ");
        if let Some(item) = &written.removed {
            let (key, value) = (KeyPath::from(edits[0].key().parent()), brief(item));
            let went = t!("edit.removed", "removed {value} from {key}", key, value);
            summary =
                if let Edit::Unset(_) = edits[0] { went } else { format!("{summary}; {went}") };
        }
        session.report_written(&written, dry_run, &summary);
        Ok(Exit::Done)
    }
}

impl Move {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let (key, from, to) = (self.key.parse()?, &*self.from, &*self.to);
        let aim = Aim::new(tool, &session.host, Some(from), &key);
        let text = self.item.as_deref().unwrap_or_default();
        let (mut key, item) = match aim.edit(tool, Edit::Remove, &key, text, false) {
            Edit::Remove(key, item) if self.item.is_some() => (key, Some(item)),
            whole => (whole.key(), None),
        };
        let movement = match &item {
            Some(item) => config_tool::Move::item(key.clone(), item.clone(), from, to),
            None => config_tool::Move::key(key.clone(), from, to),
        };
        let written = movement.make(tool, session.transaction(tool, self.dry_run.0))?;
        let mut item = item.map(|item| written.masked(&key, &item, &session.secrets(None)));
        if let Some(by_index) = &written.removed {
            (key, item) = (key.parent().into(), Some(by_index.clone()));
        }
        let key = shorten(key.to_string(), 100);
        let what = item.map_or_else(|| key.clone(), |item| format!("{} ({key})", brief(&item)));
        let summary = t!("edit.moved", "moved {what} from {from} to {to}", what, from, to);
        session.report_written(&written, self.dry_run.0, &summary);
        Ok(Exit::Done)
    }
}

impl Undo {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let written = tool.undo(Transaction::new(&session.host).dry_run(self.dry_run.0))?;
        let summary = if written.files.is_empty() {
            t!("undo.unchanged", "the last edit had already been taken back")
        } else {
            t!("undo.done", "took back the last edit")
        };
        session.report_written(&written, self.dry_run.0, &summary);
        Ok(Exit::Done)
    }
}

/// One sentence on edits of one kind and one key.
fn summary(
    edits: &[&Edit],
    changed: bool,
    written: &config_sources::Written,
    secrets: &Secrets,
) -> Option<String> {
    let (edit, path) = (edits.first()?, edits.first()?.key());
    let key = shorten(path.to_string(), 100);
    let values = edits.iter().filter_map(|edit| match edit {
        Edit::Set(_, value) | Edit::Add(_, value) | Edit::Remove(_, value) => {
            Some(brief(&written.masked(&path, value, secrets)))
        }
        _ => None,
    });
    let value = Vec::from_iter(values).join(", ");
    Some(match (edit, changed) {
        (Edit::Set(..), true) => t!("edit.set", "set {key} = {value}", key, value),
        (Edit::Set(..), false) => {
            t!("edit.set_already", "no change: {key} is already {value}", key, value)
        }
        (Edit::Add(..), true) => {
            t!("edit.added", "added {value} to {key}", key, value)
        }
        (Edit::Add(..), false) => {
            t!("edit.added_already", "no change: {key} already has {value}", key, value)
        }
        (Edit::Remove(..), true) => {
            t!("edit.removed", "removed {value} from {key}", key, value)
        }
        (Edit::Remove(..), false) => {
            t!(
                "edit.removed_already",
                "no change: {key} does not have {value} in this layer",
                key,
                value
            )
        }
        (_, true) => t!("edit.unset", "unset {key}", key),
        (_, false) => {
            t!("edit.unset_already", "no change: {key} is not set in this layer", key)
        }
    })
}

//! `set`, `unset`, `add`, `remove` and `undo`.

use clap::Args;
use config_core::{Error, KeyPath, Secrets, Value, map};
use config_sources::{Edit, Transaction};
use config_tool::report::with;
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
pub(crate) struct Undo {
    #[command(flatten)]
    dry_run: DryRun,
}

impl Assignment {
    /// Makes the edit that `kind` makes of the key and the value.
    pub(crate) fn run(
        self,
        kind: fn(KeyPath, Value) -> Edit,
        tool: &dyn Tool,
        session: &Session,
    ) -> Result<Exit, Error> {
        self.place.make(kind, &self.value, self.string, tool, session)
    }
}

impl Place {
    pub(crate) fn unset(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        self.make(|key, _| Edit::Unset(key), "", true, tool, session)
    }

    fn make(
        &self,
        kind: fn(KeyPath, Value) -> Edit,
        text: &str,
        as_text: bool,
        tool: &dyn Tool,
        session: &Session,
    ) -> Result<Exit, Error> {
        let (key, layer, dry_run) = (self.key.parse()?, self.layer.as_deref(), self.dry_run.0);
        let edit = Aim::new(tool, &session.host, layer, &key).edit(tool, kind, &key, text, as_text);
        let written = config_tool::edit(tool, session.transaction(tool, dry_run), layer, &edit)?;
        let secrets = session.secrets(None);
        let mut summary = summary(&edit, &written, &secrets);
        if let Some(item) = &written.removed {
            if session.options.json {
                let report = session.written_json(&written, dry_run, &secrets);
                session.console.json(&with(report, map! { "removed" => item }));
                session.report_all(&written.diagnostics, &secrets);
                return Ok(Exit::Done);
            }
            let (key, value) = (KeyPath::from(edit.key().parent()), brief(item));
            let went = t!("edit.removed", "removed {value} from {key}", key, value);
            summary = if let Edit::Unset(_) = edit { went } else { format!("{summary}; {went}") };
        }
        session.report_written(&written, dry_run, &summary);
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

fn summary(edit: &Edit, written: &config_sources::Written, secrets: &Secrets) -> String {
    let (path, changed) = (edit.key(), !written.files.is_empty());
    let key = shorten(path.to_string(), 100);
    let value = match edit {
        Edit::Set(_, value) | Edit::Add(_, value) | Edit::Remove(_, value) => {
            brief(&written.masked(&path, value, secrets))
        }
        _ => String::new(),
    };
    match (edit, changed) {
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
    }
}

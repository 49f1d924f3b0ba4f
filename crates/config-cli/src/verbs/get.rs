//! `get`.

use std::io::IsTerminal;

use clap::Args;
use config_core::{Error, ErrorKind, KeyPath, View};
use config_tool::{Tool, Topic};

use crate::exit::Exit;
use crate::render::style::keeping_tabs;
use crate::session::Session;

#[derive(Args, Clone)]
pub(crate) struct Get {
    /// A dotted key, such as permissions.allow[0], or a JSON Pointer
    key: String,
    /// With =false, give the merged value, before the trust rules
    #[arg(long, value_name = "BOOL", action = clap::ArgAction::Set, num_args = 0..=1)]
    #[arg(require_equals = true, default_value = "true", default_missing_value = "true")]
    obeyed: bool,
}

impl Get {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let key: KeyPath = self.key.parse()?;
        let snapshot = tool.load(&session.host)?;
        let key = snapshot.rules().canonical(&key);
        let remarks = tool.remarks(&snapshot, &session.host, Topic::Value(&key));
        session.report_about(&snapshot, &key, &remarks);
        let settings = if self.obeyed { snapshot.obeyed() } else { snapshot.effective() };
        let value = settings.at(&key).ok_or_else(|| snapshot.not_set(&key))?;
        let shown = session.secrets(Some(&snapshot)).mask_at(settings, &key).unwrap_or_default();
        if shown != *value {
            if !value.is_container() && !std::io::stdout().is_terminal() {
                let message =
                    format!("{key} holds a secret, and a script would take its mask for it");
                return Err(Error::new(ErrorKind::Refused, crate::codes::MASKED_VALUE, message)
                    .with_help("add --reveal to get the value"));
            }
            session.remark(&t!("get.masked", "a secret is masked; --reveal shows it"));
        }
        match shown.view() {
            View::Text(text) | View::Timestamp(text) if !session.options.json => {
                session.console.out(&bare(text))
            }
            _ => session.console.json(&shown),
        }
        Ok(Exit::Done)
    }
}

/// Line breaks and tabs stay; other control characters are escaped. `--json` gives the exact text.
fn bare(text: &str) -> String {
    text.split('\n').map(|line| keeping_tabs(line) + "\n").collect()
}

//! `strata claude hooks`.

use clap::Args;
use config_apps::claude::{Claude, Hook};
use config_core::{Error, KeyPath, Layer, Snapshot, Value, map};
use config_tool::{Tool, report};

use crate::exit::Exit;
use crate::render::style::{FAINT, LAYER, PLAIN, STRONG};
use crate::render::table::Table;
use crate::session::Session;

#[derive(Args)]
pub(crate) struct Hooks {
    /// Only the hooks of this event, such as PreToolUse
    event: Option<String>,
    /// Only those whose matcher fits this tool, or whatever else the event matches on
    tool: Option<String>,
}

impl Hooks {
    pub(crate) fn run(self, claude: &Claude, session: &Session) -> Result<Exit, Error> {
        let snapshot = claude.load(&session.host)?;
        let hooks = claude.hooks(&snapshot, self.event.as_deref(), self.tool.as_deref());
        if session.options.json {
            session.console.json(&map! { "hooks" => to_value(&hooks, &snapshot, session) });
        } else if hooks.is_empty() {
            session.remark(&why_none(claude, &snapshot));
        } else {
            session.console.out(&table(&hooks, &snapshot, session, 0));
        }
        session.report_about(&snapshot, &KeyPath::dotted("hooks"), &[]);
        Ok(Exit::Done)
    }
}

fn why_none(claude: &Claude, snapshot: &Snapshot) -> String {
    let mut events: Vec<_> =
        claude.hooks(snapshot, None, None).into_iter().map(|hook| hook.event).collect();
    events.dedup();
    let is_set =
        |layer: &Layer| layer.claims().is_some_and(|settings| settings.get("hooks").is_some());
    if !events.is_empty() {
        config_core::printable(&format!("no hook fits; there are hooks for {}", events.join(", ")))
            .into_owned()
    } else if snapshot.layers().iter().any(is_set) {
        "no hook would run; `strata claude explain hooks` says why".to_owned()
    } else {
        "no settings file defines a hook".to_owned()
    }
}

pub(super) fn to_value(hooks: &[Hook], snapshot: &Snapshot, session: &Session) -> Value {
    let secrets = session.secrets(Some(snapshot));
    let describe = |hook: &Hook| {
        let origin = hook.handler.origin();
        let fields = map! {
            "event" => &hook.event,
            "matcher" => hook.matcher.as_ref().map(|matcher| secrets.mask(&[], matcher)),
            "handler" => secrets.mask(&[], &hook.handler),
            "layer" => snapshot.layer_of(origin).map(Layer::name),
        };
        report::located(fields, snapshot.locate(origin).as_ref())
    };
    hooks.iter().map(describe).collect()
}

pub(super) fn table(
    hooks: &[Hook],
    snapshot: &Snapshot,
    session: &Session,
    indent: usize,
) -> String {
    let (secrets, mut table) = (session.secrets(Some(snapshot)), Table::indented(indent));
    for hook in hooks {
        let matcher = hook.matcher.as_ref().and_then(Value::as_str).filter(|text| !text.is_empty());
        table.row([
            (hook.event.clone(), STRONG),
            (secrets.mask_text(matcher.unwrap_or("*")).into_owned(), PLAIN),
            (snapshot.layer_of(hook.handler.origin()).map_or("", Layer::name).to_owned(), LAYER),
            (session.origin(snapshot, &hook.handler), FAINT),
        ]);
        table.note(0, &format!("  {}", secrets.mask(&[], &hook.handler).to_json()), PLAIN);
    }
    table.render()
}

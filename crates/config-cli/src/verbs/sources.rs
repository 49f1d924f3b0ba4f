//! `sources`.

use config_core::{Error, KeyPath, Layer, Status, map};
use config_tool::Tool;
use config_tool::report;

use crate::exit::Exit;
use crate::lang;
use crate::render::style::{self, FAINT, LAYER, PLAIN, paint};
use crate::render::table::Table;
use crate::session::Session;

pub(crate) fn run(tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
    let snapshot = tool.load(&session.host)?;
    if session.options.json {
        let sources = report::sources(&snapshot, &session.secrets(Some(&snapshot)));
        let sources = map! { "sources" => sources };
        session.console.json(&report::with(sources, session.release_json(tool)));
    } else {
        let app = config_core::printable(&style::title(tool)).into_owned();
        let heading = t!("sources.heading", "{app}, lowest precedence first:", app);
        let mut table = Table::indented(2);
        for layer in snapshot.sources() {
            add(&mut table, session, layer);
        }
        session.console.out(&format!("{}\n{}", paint(style::STRONG, heading), table.render()));
        for line in session.release_lines(tool) {
            session.answer("", &format!("{line}\n"));
        }
    }
    session.report_about(&snapshot, &KeyPath::root(), &[]);
    Ok(Exit::Done)
}

fn add(table: &mut Table, session: &Session, layer: &Layer) {
    let place = session.source(layer);
    let keys = layer.contribution().map_or(0, |settings| settings.entries().count());
    let size = match keys {
        0 => String::new(),
        1 => t!("sources.one_key", "1 key"),
        count => t!("sources.keys", "{count} keys", count),
    };
    table.row([
        (style::layer_name(layer.name(), layer.tier()), LAYER),
        style::status(layer.status()),
        (place, if layer.status() == Status::Absent { FAINT } else { PLAIN }),
        (size, FAINT),
    ]);
    if let Some(reason) = layer.reason() {
        table.note(2, &lang::sentence(reason), FAINT);
    }
}

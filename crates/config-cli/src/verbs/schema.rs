//! `schema`.

use config_core::{Error, ErrorKind, Map, Value};
use config_tool::Tool;

use crate::codes;
use crate::exit::Exit;
use crate::render::style::title;
use crate::session::Session;

pub(crate) fn run(tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
    let schema = tool.schema().ok_or_else(|| {
        Error::new(
            ErrorKind::Load,
            codes::NO_SCHEMA,
            format!("{} declares no schema", tool.app().name()),
        )
        .with_help("its authors can declare one, with `App::schema` or a manifest's `schema`")
    })?;
    let mut document = Map::from_iter([
        ("$schema", Value::from("https://json-schema.org/draft/2020-12/schema")),
        ("title", title(tool).into()),
    ]);
    document.extend(schema.entries());
    session.console.json(&if schema.as_map().is_some() { document.into() } else { schema });
    Ok(Exit::Done)
}

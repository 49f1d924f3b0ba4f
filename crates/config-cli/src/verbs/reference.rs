//! `schema`, `template` and `variables`: what the app declares, written out.

use clap::Args;
use config_core::{Error, ErrorKind, Map, Value, map};
use config_tool::{Setting, Tool};

use crate::codes;
use crate::exit::Exit;
use crate::render::style::{FAINT, PLAIN, STRONG, title};
use crate::render::table::{Table, brief};
use crate::session::Session;

#[derive(Args, Clone)]
pub(crate) struct Template {
    /// That of the user's file unless given
    #[arg(long, value_name = "F", value_parser = ["toml", "yaml", "json", "env"])]
    format: Option<String>,
}

impl Template {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let settings = declared(tool, session)?;
        let file =
            tool.app().target(&session.host, &tool.user_layer(&session.host)).map(|it| it.path);
        let extension = file.ok().and_then(|file| Some(file.extension()?.to_str()?.to_lowercase()));
        let format = self.format.as_deref().unwrap_or(match extension.as_deref() {
            Some("yaml" | "yml") => "yaml",
            Some("json" | "jsonc") => "json",
            _ => "toml",
        });
        if format == "env" {
            with_variables(tool, &settings)?;
        }
        let text = config_tool::template(&settings, format)?;
        if session.options.json {
            session.console.json(&map! { "format" => format, "text" => text });
        } else {
            session.console.out(&text);
        }
        Ok(Exit::Done)
    }
}

pub(crate) fn variables(tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
    let settings = declared(tool, session)?;
    let settings = with_variables(tool, &settings)?;
    if session.options.json {
        let row = |setting: &&Setting| {
            map! {
                "name" => setting.variable.as_ref(),
                "path" => setting.key.to_value(),
                "takes" => &setting.takes(),
                "default" => setting.default.as_ref(),
                "description" => setting.description.as_ref(),
            }
        };
        session.console.json(&map! { "variables" => Value::from_iter(settings.iter().map(row)) });
        return Ok(Exit::Done);
    }
    let mut table = Table::indented(0);
    for setting in settings {
        let summary = setting.description.as_deref().and_then(|text| text.split("\n\n").next());
        table.row([
            (setting.variable.clone().unwrap_or_default(), STRONG),
            (
                setting.default.as_ref().map_or_else(|| format!("({})", setting.takes()), brief),
                PLAIN,
            ),
            (summary.unwrap_or_default().replace('\n', " "), FAINT),
        ]);
    }
    session.console.out(&table.render());
    Ok(Exit::Done)
}

pub(crate) fn schema(tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
    let schema = tool.schema().ok_or_else(|| no_schema(tool))?;
    let mut document = Map::from_iter([
        ("$schema", Value::from("https://json-schema.org/draft/2020-12/schema")),
        ("title", title(tool).into()),
    ]);
    document.extend(schema.entries());
    session.console.json(&if schema.as_map().is_some() { document.into() } else { schema });
    Ok(Exit::Done)
}

fn declared(tool: &dyn Tool, session: &Session) -> Result<Vec<Setting>, Error> {
    let settings = config_tool::settings(tool, &session.host);
    if settings.is_empty() { Err(no_schema(tool)) } else { Ok(settings) }
}

fn with_variables<'a>(tool: &dyn Tool, settings: &'a [Setting]) -> Result<Vec<&'a Setting>, Error> {
    let found =
        Vec::from_iter(settings.iter().filter(|it| it.variable.is_some() && !it.is_section));
    let message = format!("{} has no layer of variables", tool.app().name());
    if found.is_empty() {
        Err(Error::new(ErrorKind::Load, codes::NO_SCHEMA, message))
    } else {
        Ok(found)
    }
}

fn no_schema(tool: &dyn Tool) -> Error {
    let message = format!("{} declares no schema", tool.app().name());
    Error::new(ErrorKind::Load, codes::NO_SCHEMA, message)
        .with_help("its authors can declare one, with `App::of` or a manifest's `schema`")
}

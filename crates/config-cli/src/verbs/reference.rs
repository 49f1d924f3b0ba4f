//! `schema`, `template` and `variables`: what the app declares, written out.

use clap::Args;
use config_core::{Document, Error, ErrorKind, Map, Value, map};
use config_tool::{Setting, Tool};

use crate::codes;
use crate::exit::Exit;
use crate::render::style::{FAINT, PLAIN, STRONG, title};
use crate::render::table::{Table, brief};
use crate::session::Session;

#[derive(Args, Clone)]
pub(crate) struct Template {
    /// The format; by default that of the user's file
    #[arg(long, value_name = "FORMAT", value_parser = ["toml", "yaml", "json", "env"])]
    format: Option<String>,
}

impl Template {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let settings = declared(tool, session)?;
        let target = tool.app().target(&session.host, &tool.user_layer(&session.host)).ok();
        let extension = target.as_ref().and_then(|it| it.path.extension()?.to_str());
        let usual = match extension.map(str::to_lowercase).as_deref() {
            Some("yaml" | "yml") => "yaml",
            Some("json" | "jsonc") => "json",
            _ => "toml",
        };
        let format = self.format.as_deref().unwrap_or(usual);
        if format == "env" {
            with_variables(tool, &settings)?;
        }
        let text = config_tool::template(&settings, format)?;
        let refusing = target.filter(|target| {
            (format, usual) == ("json", "json")
                && target.format.parse(&Document::from_text("", &text), &mut Vec::new()).is_err()
        });
        if session.options.json {
            session.console.json(&map! { "format" => format, "text" => text });
        } else {
            session.console.out(&text);
        }
        if let Some(target) = refusing {
            let file = session.host.abbreviate(&target.path);
            session.remark(&format!(
                "{file} takes no comments, so copy only the keys that you want into it"
            ));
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
    if found.is_empty() {
        let message = format!("{} has no layer of variables", tool.app().name());
        return Err(Error::new(ErrorKind::Load, codes::NO_SCHEMA, message));
    }
    Ok(found)
}

fn no_schema(tool: &dyn Tool) -> Error {
    let message = format!("{} declares no schema", tool.app().name());
    Error::new(ErrorKind::Load, codes::NO_SCHEMA, message)
        .with_help("its authors can declare one, with `App::of` or a manifest's `schema`")
}

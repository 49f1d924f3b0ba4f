//! A program with settings of its own, and every verb for them: try `cargo run -p acme -- config show`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use config_cli::Config;
use config_sources::host::MAX_FILE_BYTES;
use config_sources::{
    App, Context, Env, Error, Field, File, Host, Inline, Json, Layer, Shape, Source, Target, Trust,
    Unknown,
};

/// A server that only says where it would listen
#[derive(Debug, Parser)]
#[command(name = "acme", bin_name = "acme")]
enum Command {
    /// Start the server
    Serve,
    Config(Config),
}

/// With this, `set` refuses a port that is no number, `check` finds typos, and `schema` serves editors.
static SETTINGS: Shape = Shape::object(
    &[
        Field::optional("port", &Shape::integer().between(1.0, 65535.0))
            .described("Where to listen."),
        Field::optional("plugins", &Shape::list(&Shape::text())).described("What to load."),
        Field::optional("on_start", &Shape::text()).described("A command to run first."),
        Field::optional("pepper", &Shape::text()).described("What is added to each password."),
    ],
    Unknown::Keep(&Shape::any()),
);

fn main() -> Result<ExitCode, Error> {
    let app = App::new("acme")
        .schema(&SETTINGS)
        .layer("defaults", Inline::json(r#"{"port": 8080, "plugins": []}"#))
        .layer("user", File::new("~/.acme/config.toml"))
        .layer("machine", ThisMachine)
        .layer("project", File::new("acme.toml"))
        .layer("env", Env::prefixed("ACME_"))
        .union("plugins")
        .trust("on_start", Trust::only(["user", "machine"]))
        .secret("pepper");
    Ok(match Command::parse() {
        Command::Config(config) => config.run(&app),
        Command::Serve => {
            println!("listening on port {}", app.load()?.get::<u16>("port")?);
            ExitCode::SUCCESS
        }
    })
}

/// A source of our own: `~/.acme/HOSTNAME.json`, for a home folder that several machines share.
struct ThisMachine;

const HOSTNAME: &str = "/etc/hostname";

impl Source for ThisMachine {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        // `watch` follows this file, and the one that `read_layer` is given.
        context.depend_on_file(&context.host().system_path(HOSTNAME));
        let path = file(context.host())?;
        let layer = context.read_layer(&path, MAX_FILE_BYTES, &Json::new())?;
        Ok(vec![layer.unwrap_or_else(|| Layer::absent(context.name().to_owned()).with_file(path))])
    }

    /// With this, `set --layer machine` and `undo` work too.
    fn target(&self, host: &Host) -> Option<Target> {
        Some(Target::new(file(host).ok()?, Arc::new(Json::new())))
    }
}

fn file(host: &Host) -> Result<PathBuf, Error> {
    let hostname = host.read(&host.system_path(HOSTNAME), MAX_FILE_BYTES)?;
    let name = hostname.as_ref().map_or("localhost", |document| document.text().trim());
    Ok(host.resolve(format!("~/.acme/{name}.json")))
}

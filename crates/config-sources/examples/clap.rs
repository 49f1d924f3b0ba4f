//! A typed struct from defaults, files, the environment and a clap command line.
//!
//! `cargo run -p config-sources --example clap -- --port 81 --set server.host=example.com`

use clap::Parser;
use config_sources::{App, Env, Error, File, Inline, Overrides, Upward};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

// No flag has a `default_value`: clap could not tell it from one that was typed, and it would beat
// every file. The defaults are the lowest layer instead.
#[derive(Parser)]
struct Args {
    /// The port to listen on
    #[arg(long)]
    port: Option<u16>,
    /// Say more
    #[arg(long, short)]
    verbose: bool,
    /// Set any key
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Say where a key's value comes from
    #[arg(long, value_name = "KEY")]
    explain: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Settings {
    server: Server,
    verbose: bool,
    #[serde(skip_serializing)]
    api_token: Option<SecretString>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Server {
    host: String,
    port: u16,
}

impl Default for Server {
    fn default() -> Self {
        Self { host: "localhost".to_owned(), port: 8080 }
    }
}

fn main() -> Result<(), Error> {
    let args = Args::parse();
    let flags = Overrides::new().pairs(&args.set).flag("--port", "server.port", args.port).flag(
        "--verbose",
        "verbose",
        args.verbose.then_some(true),
    );

    let config = App::new("acme")
        .layer("defaults", Inline::serialized(&Settings::default()))
        .layer("user", File::in_config_folder("acme/config.toml"))
        .layer("project", Upward::nearest([File::new("acme.toml")]).until(".git"))
        .layer("env", Env::prefixed("ACME_").secret_files())
        .layer("flags", flags)
        .load()?;

    let settings: Settings = config.extract()?;
    for unused in config.unused::<Settings>()? {
        eprintln!("warning: {unused}; {}", unused.help.as_deref().unwrap_or_default());
    }
    match args.explain {
        Some(key) => println!("{}", config.explain(key)?),
        None => {
            let Server { host, port } = &settings.server;
            let token = if settings.api_token.is_some() { "with" } else { "without" };
            println!("serving {host}:{port} {token} a token, verbose: {}", settings.verbose);
        }
    }
    Ok(())
}

//! A service that greets whoever connects. docs/own-app/tutorial.md builds it step by step.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
struct Settings {
    server: Server,
    /// What each visitor is told.
    #[serde(default = "hello")]
    #[schemars(length(min = 1, max = 200))]
    greeting: String,
}

#[derive(Deserialize, JsonSchema)]
struct Server {
    /// Where to listen. It is read once, at the start.
    #[serde(default = "loopback")]
    listen: std::net::SocketAddr,
    /// A legal notice, sent before anything else.
    #[serde(default)]
    #[schemars(extend("x-pin" = "system"))]
    notice: String,
}

fn hello() -> String {
    "Hello".into()
}

fn loopback() -> std::net::SocketAddr {
    ([127, 0, 0, 1], 8080).into()
}

// The service.
use strata_config::watch::{Live, Watch};
use strata_config::{App, cli};
use tokio::io::AsyncWriteExt;

#[derive(clap::Parser)]
enum Command {
    Serve(cli::HostOptions),
    Config(cli::Config),
}

#[tokio::main]
async fn main() -> Result<std::process::ExitCode, Box<dyn std::error::Error>> {
    let app = App::of::<Settings>("hello").conventional();
    let live = match clap::Parser::parse() {
        Command::Config(config) => return Ok(config.run(&app)),
        Command::Serve(options) => Live::<Settings>::start_on(app, options.host()?, Watch::new())?,
    };
    let listener = tokio::net::TcpListener::bind(live.get().server.listen).await?;
    println!("listening on {}", listener.local_addr()?);
    loop {
        let ((mut visitor, _), now) = (listener.accept().await?, live.get());
        let reply = format!("{}\n{}\n", now.server.notice, now.greeting);
        tokio::spawn(async move { visitor.write_all(reply.as_bytes()).await });
    }
}

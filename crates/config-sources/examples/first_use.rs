//! Two files and the environment, read and explained.
//!
//! `ACME_SERVER_PORT=81 cargo run -p config-sources --example first_use`

use config_sources::{App, Env, File};

fn main() -> Result<(), config_sources::Error> {
    let config = App::new("acme")
        .layer("user", File::new("~/.acme/config.toml"))
        .layer("project", File::new(".acme/config.toml"))
        .layer("env", Env::prefixed("ACME_"))
        .union("plugins")
        .load()?;
    let port: Option<u16> = config.get("server.port")?;
    println!("{}", config.explain("server.port")?);
    if port.is_none() {
        println!("try again with ACME_SERVER_PORT=81");
    }
    Ok(())
}

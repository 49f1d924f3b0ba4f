//! Explains a Claude Code setting on a staged machine. `Host::current()` would be the real one.
//!
//! `cargo run -p config-apps --example explain`

use std::fs;

use config_apps::Tool;
use config_apps::claude::{Claude, Options};
use config_sources::Host;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = tempfile::tempdir()?;
    let host = Host::rooted(root.path());
    for (folder, model) in [(host.home(), "opus"), (host.cwd(), "haiku")] {
        fs::create_dir_all(folder.join(".claude"))?;
        fs::write(folder.join(".claude/settings.json"), format!(r#"{{"model": "{model}"}}"#))?;
    }
    let settings = Claude::on(&host, Options::default())?.load(&host)?;
    println!("{}", settings.explain("model")?);
    Ok(())
}

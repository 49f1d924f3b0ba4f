//! An administrator's file and its drop-in overrule a user, on a staged machine.
//!
//! `cargo run -p config-policy --example managed`

use std::fs;

use config_policy::{ManagedFile, Policy, Tier};
use config_sources::{App, Host, Inline, Trust};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = tempfile::tempdir()?;
    let etc = root.path().join("etc/acme");
    fs::create_dir_all(etc.join("policy.d"))?;
    fs::write(etc.join("policy.json"), r#"{"telemetry": false}"#)?;
    fs::write(etc.join("policy.d/10-plugins.json"), r#"{"plugins": ["audit"]}"#)?;

    let policy = Policy::new().tier(Tier::admin("file", ManagedFile::new("/etc/acme/policy.json")));
    let config = App::new("acme")
        .layer("user", Inline::json(r#"{"telemetry": true, "plugins": ["mine"]}"#))
        .layer("policy", policy)
        .union("plugins")
        .trust("plugins", Trust::only(["policy"]))
        .load_on(&Host::rooted(root.path()))?;

    println!("{}\n{}", config.explain("telemetry")?, config.explain("plugins")?);
    Ok(())
}

//! Merges layers that were made in code, and explains a key.
//!
//! `cargo run -p config-core --example merge`

use config_core::{Document, Error, Layer, Merge, Rules, Snapshot, Value, map};

fn main() -> Result<(), Error> {
    let mut rules = Rules::new();
    rules.merge("plugins".parse()?, Merge::Union).pin("port".parse()?, "admin");

    let layers = vec![
        layer("admin", map! { "port" => 443 }),
        layer("user", map! { "port" => 8080, "plugins" => Value::from_iter(["lint"]) }),
        layer("project", map! { "plugins" => Value::from_iter(["lint", "deploy"]) }),
    ];
    let config = Snapshot::new(layers, rules);
    println!("{}\n{}", config.explain("port")?, config.explain("plugins")?);
    Ok(())
}

fn layer(name: &'static str, settings: Value) -> Layer {
    let document = Document::labelled(format!("<{name}>"));
    Layer::new(name, document.clone(), document.adopt(settings))
}

//! A small service that changes its behaviour when its file is saved.
//!
//! `cargo run -p config-watch --example greeter -- greeter.json` answers each name that is typed.
//! Save `{"greeting": "Hallo", "shout": true}` in that file, and the next answer differs. Save
//! something broken, and the service says so and goes on as it was.

use std::io::BufRead;

use config_sources::{App, Error, File, Host, Inline};
use config_watch::{EventKind, Store, Watch};
use serde::Deserialize;

#[derive(Deserialize)]
struct Manners {
    greeting: String,
    shout: bool,
}

fn main() -> Result<(), Error> {
    let file = std::env::args().nth(1).unwrap_or_else(|| "greeter.json".to_owned());
    let app = App::new("greeter")
        .layer(
            "defaults",
            Inline::json(r#"{"greeting": "Hello", "shout": false, "name": "greeter"}"#),
        )
        .layer("file", File::new(&file));
    let store = Store::open(app, Host::current()?)?;
    let _watcher = Watch::new().start(&store)?;

    let name = store.capture::<String>("name")?;
    let manners = store.rebuild(|settings| {
        settings.extract::<Manners>().inspect_err(|error| eprintln!("not used: {error}"))
    })?;
    let _log = store.subscribe().listen(|event| match event.kind {
        EventKind::Changed => {
            event.changes.iter().for_each(|change| eprintln!("{} changed", change.path))
        }
        _ => event.diagnostics.iter().for_each(|problem| eprintln!("not used: {problem}")),
    })?;

    eprintln!("{} follows {file}; type a name", *name);
    for guest in std::io::stdin().lock().lines().map_while(Result::ok) {
        let manners = manners.get();
        let answer = format!("{}, {guest}", manners.greeting);
        println!("{}", if manners.shout { answer.to_uppercase() } else { answer });
        if name.is_stale() {
            eprintln!("a new name takes a restart");
        }
    }
    Ok(())
}

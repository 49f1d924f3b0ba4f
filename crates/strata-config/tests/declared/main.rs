//! Apps whose settings are a struct, with and without `App::of`.
#![allow(dead_code, reason = "the structs are read through `Debug`")]

mod flattened;
mod guards;
mod live;
mod loading;
mod variables;

use std::fmt::Debug;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use strata_config::{App, Env, Host, Inline, Toml};

/// `app` with these files, lowest first, and then the variables that start with `A_`.
fn layered(app: App, files: &[(&'static str, &str)]) -> App {
    let add = |app: App, &(name, text): &(&'static str, &str)| {
        app.layer(name, Inline::new(text, Toml::new()).label(name))
    };
    files.iter().fold(app, add).layer("env", Env::prefixed("A_"))
}

fn host(variables: &[(&str, &str)]) -> Host {
    variables
        .iter()
        .fold(Host::rooted("/nowhere"), |host, (name, value)| host.with_var(name, value))
}

/// The struct's `Debug`, or the error's `Display`.
fn read<T: DeserializeOwned + Debug>(app: &App, variables: &[(&str, &str)]) -> String {
    let read = app.load_on(&host(variables)).and_then(|config| config.extract::<T>());
    read.map_or_else(|error| error.to_string(), |settings| format!("{settings:?}"))
}

/// The outcome holds `expected`, whether the app is told its type first or learns it from `extract`.
#[track_caller]
fn check<T: DeserializeOwned + JsonSchema + Debug + 'static>(
    rules: fn(App) -> App,
    files: &[(&'static str, &str)],
    variables: &[(&str, &str)],
    expected: &str,
) {
    for (how, app) in [("new", App::new("a")), ("of", App::of::<T>("a"))] {
        let found = read::<T>(&rules(layered(app, files)), variables);
        assert!(found.contains(expected), "App::{how}: {found}");
    }
}

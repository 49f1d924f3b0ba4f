//! The apps that are bundled manifests, and the parts of the manifest's language that they brought.

mod agents;
mod cargo;
mod language;

use crate::sandbox::{Output, Sandbox};

/// Runs `app` with the sandbox for the system's root.
#[track_caller]
fn run(sandbox: &Sandbox, app: &str, words: &str) -> Output {
    sandbox.run(&[app].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
}

#[track_caller]
fn get(sandbox: &Sandbox, app: &str, key: &str) -> serde_json::Value {
    run(sandbox, app, &format!("get {key} --json --reveal")).exits(0).json()
}

//! `strata cargo`, held against the real cargo.

use std::process::Command;

use serde_json::{Value, json};

use super::{get, run};
use crate::sandbox::{Output, Sandbox, capture};

type Variables<'a> = &'a [(&'a str, &'a str)];

fn cargo(sandbox: &Sandbox, folder: &str, variables: Variables<'_>, words: &str) -> Output {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(sandbox.path(folder)).env_clear().env("HOME", sandbox.path("home"));
    command.envs(variables.iter().map(|(name, value)| (name, sandbox.expand(value))));
    command.env("RUSTC_BOOTSTRAP", "1").args(words.split(' '));
    capture(command, "").unwrap()
}

/// Asks both for each key. Cargo's `config get` is not stable yet.
#[track_caller]
fn compare(mut sandbox: Sandbox, folder: &str, variables: Variables<'_>, keys: &[&str]) {
    sandbox.cd(folder);
    for (name, value) in variables {
        sandbox.env(name, value);
    }
    for key in keys {
        let words = format!("-Zunstable-options config get --format=json-value {key}");
        let real: Value = cargo(&sandbox, folder, variables, &words).exits(0).json();
        assert_eq!(get(&sandbox, "cargo", key), real, "{key} in {folder} with {variables:?}");
    }
}

#[test]
fn the_files_are_found_and_merged_as_cargo_does_it() {
    let tables = ["build", "alias"];
    let moved: &[_] = &[("CARGO_HOME", "{root}/cargo")];
    let inside: &[_] = &[("CARGO_HOME", "{root}/project/.cargo")];
    for (folder, variables) in [
        ("project/crate/src", &[][..]),
        ("home/work", &[]),
        ("home/work", moved),
        ("project/crate", inside),
    ] {
        let sandbox = Sandbox::new();
        for (file, name) in [
            (".cargo/config.toml", "top"),
            ("cargo/config.toml", "moved"),
            ("home/.cargo/config.toml", "home"),
            ("home/work/.cargo/config", "old"),
            ("project/.cargo/config.toml", "project"),
            ("project/crate/.cargo/config", "both-old"),
            ("project/crate/.cargo/config.toml", "both-new"),
        ] {
            let settings = format!(
                "build.rustflags = ['{name}', 'same']\nbuild.target-dir = '{name}'\nalias.{name} = 'x'"
            );
            sandbox.write(file, settings);
        }
        compare(sandbox, folder, variables, &tables);
    }
}

/// Each key stands alone: beside others, Cargo 1.95 joins such a list in some runs and not in others.
#[test]
fn the_lists_that_cargo_replaces_are_replaced() {
    for key in [
        "credential-alias.a",
        "doc.browser",
        "host.runner",
        "registries.a.credential-provider",
        "registry.credential-provider",
        "target.a.runner",
    ] {
        let sandbox = Sandbox::new();
        for name in ["home", "project"] {
            sandbox.write(&format!("{name}/.cargo/config.toml"), format!("{key} = ['{name}']"));
        }
        compare(sandbox, "project", &[], &[key]);
    }
}

#[test]
fn every_key_has_a_variable() {
    let table = [
        ("CARGO_PROFILE_RELEASE_LTO", "true", "profile.release.lto"),
        ("CARGO_PROFILE_DEV_LTO", "off", "profile.dev.lto"),
        ("CARGO_PROFILE_MY_OWN_OPT_LEVEL", "3", "profile.my_own.opt-level"),
        ("CARGO_PROFILE_RELEASE_FAST_DEBUG", "1", "profile.release-fast.debug"),
        ("CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL", "s", "profile.dev.build-override.opt-level"),
        (
            "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER",
            "cc",
            "target.x86_64-unknown-linux-gnu.linker",
        ),
        ("CARGO_TARGET_A_RUNNER", "b  c", "target.a.runner"),
        ("CARGO_BUILD_TARGET_DIR", "out", "build.target-dir"),
        ("CARGO_BUILD_RUSTFLAGS", "b c", "build.rustflags"),
        ("CARGO_BUILD_RUSTDOCFLAGS", "b c", "build.rustdocflags"),
        ("CARGO_REGISTRIES_MY_FIRM_INDEX", "https://a.example", "registries.my-firm.index"),
        ("CARGO_NET_GIT_FETCH_WITH_CLI", "true", "net.git-fetch-with-cli"),
        ("CARGO_ALIAS_B", "build -q", "alias.b"),
    ];
    let sandbox = Sandbox::new();
    let file = "build = { rustflags = ['a'], rustdocflags = 'a' }\ntarget.a.runner = ['a']\nprofile.my_own.debug = 1";
    sandbox.write("project/.cargo/config.toml", file);
    let flags = "build.rustflags --config build.rustflags=['d'] --config build.rustflags=['e']";
    let keys = Vec::from_iter(table.iter().map(|row| row.2).chain([flags]));
    compare(sandbox, "project", &table.map(|row| (row.0, row.1)), &keys);
}

#[test]
fn variables_that_are_no_settings_are_left_out() {
    let mut sandbox = Sandbox::new();
    for name in
        ["CARGO_PKG_NAME", "CARGO_MANIFEST_DIR", "CARGO_TARGET_TMPDIR", "CARGO_BUILD", "CARGO_"]
    {
        sandbox.env(name, "x");
    }
    let shown = run(&sandbox, "cargo", "show --json").exits(0).json();
    assert_eq!((&shown["effective"], &shown["diagnostics"]), (&json!({}), &json!([])));
}

#[test]
fn included_files_lie_below_their_own() {
    let sandbox = Sandbox::new();
    let own =
        "include = ['a.toml', { path = 'none.toml', optional = true }]\nbuild.rustflags = ['own']";
    sandbox.write("project/.cargo/config.toml", own);
    sandbox.write("project/.cargo/a.toml", "include = ['../b.toml']\nbuild.rustflags = ['a']");
    sandbox.write("project/b.toml", "include = ['.cargo/a.toml']");
    run(&sandbox, "cargo", "show").exits(3);
    sandbox.write("project/b.toml", "build.rustflags = ['b']");
    compare(sandbox, "project", &[], &["build"]);
}

/// `config get` does not know these variables, so a stand-in for rustc shows the flags that it gets.
#[test]
fn rustflags_replaces_the_flags_of_every_file() {
    let encoded = ("CARGO_ENCODED_RUSTFLAGS", "--cfg=c\u{1f}--cfg=d");
    let plain = ("RUSTFLAGS", " --cfg=a  --cfg=b");
    for variables in [&[][..], &[plain], &[plain, encoded], &[("RUSTFLAGS", "")]] {
        let mut sandbox = Sandbox::new();
        sandbox.write("project/.cargo/config.toml", "build.rustflags = ['--cfg=file']");
        sandbox
            .write("project/Cargo.toml", "package = { name = 'a', edition = '2021' }\n[workspace]")
            .write("project/src/lib.rs", "");
        let version = "rustc 1.95.0\\nhost: x86_64-unknown-linux-gnu\\nrelease: 1.95.0\\n";
        sandbox.script(
            "rustc",
            &format!(
                "[ $1 = -vV ] && printf '{version}' && exit\necho \"$@\" >{{root}}/asked; exit 1"
            ),
        );
        cargo(
            &sandbox,
            "project",
            &[variables, &[("RUSTC", "{root}/rustc")]].concat(),
            "check --offline",
        );
        let asked = sandbox.read("asked");
        let real =
            Vec::from_iter(asked.split_whitespace().filter(|word| word.starts_with("--cfg=")));
        for (name, value) in variables {
            sandbox.env(name, value);
        }
        assert_eq!(get(&sandbox, "cargo", "build.rustflags"), json!(real), "{variables:?}");
    }
}

#[test]
fn a_project_below_the_home_gets_a_file_of_its_own_under_the_new_name() {
    let mut sandbox = Sandbox::new();
    run(sandbox.cd("home/work"), "cargo", "set net.retry 1").exits(0);
    let explained = run(&sandbox, "cargo", "explain net.retry").exits(0).stdout;
    assert!(explained.contains("won        1  user"), "{explained}");
    run(&sandbox, "cargo", "set net.retry 2 --layer project").exits(0);
    let files = ["home/.cargo/config.toml", "home/work/.cargo/config.toml"];
    assert_eq!(files.map(|file| sandbox.read(file)), ["[net]\nretry = 1\n", "[net]\nretry = 2\n"]);
}

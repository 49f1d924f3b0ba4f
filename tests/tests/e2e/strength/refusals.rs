//! Input that is past a limit, or is no file, is refused by name and cause in little memory.

use std::fs;

use super::{OWN_APP, Place, Syntax, at_every_place, fault, place, words};
use crate::sandbox::{Output, Sandbox};

const HALF_A_MILLION: usize = 500_000;

/// Runs the command in 512 MB of address space.
fn capped(sandbox: &Sandbox, arguments: &[&str]) -> Output {
    let mut shell = sandbox.program("sh");
    let command = sandbox.command(arguments);
    shell.args(["-c", r#"ulimit -v 524288 2>/dev/null; exec "$0" "$@""#]);
    shell.arg(command.get_program()).args(command.get_args());
    sandbox.finish(shell, "")
}

fn alias_bomb() -> String {
    let level = |n: u32| format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 9].join(", "));
    (1..30).fold("l0: &l0 [lol]\n".to_owned(), |text, n| text + &level(n))
}

/// Puts each kind of bad input at the place in turn, with the words that must name its cause.
fn each_input(place: &Place, mut try_it: impl FnMut(&Sandbox, &str)) {
    let with = |make: &dyn Fn(&Sandbox)| {
        let sandbox = place.sandbox();
        let _ = fs::remove_file(sandbox.path(place.file));
        make(&sandbox);
        sandbox
    };
    let nests: &[(&str, &str)] = match place.syntax {
        Syntax::Json => &[("{\"a\":", "["), ("", "{\"\":")],
        Syntax::Yaml => &[("a: ", "["), ("a: ", "{"), ("a:\n", "- ")],
        Syntax::Toml => &[("a = ", "["), ("", "a.")],
        Syntax::Dotenv => &[],
    };
    for (start, bracket) in nests {
        let text = format!("{start}{}a = 1", bracket.repeat(HALF_A_MILLION));
        try_it(
            &with(&|sandbox| {
                sandbox.write(place.file, &text);
            }),
            "deep",
        );
    }
    if place.syntax == Syntax::Yaml {
        try_it(
            &with(&|sandbox| {
                sandbox.write(place.file, alias_bomb());
            }),
            "alias",
        );
    }
    try_it(
        &with(&|sandbox| {
            fs::File::create(sandbox.path(place.file)).unwrap().set_len(80 << 20).unwrap()
        }),
        "larger than",
    );
    let fifo = |sandbox: &Sandbox| {
        let mut mkfifo = sandbox.program("mkfifo");
        mkfifo.arg(sandbox.path(place.file));
        sandbox.finish(mkfifo, "").exits(0);
    };
    try_it(&with(&fifo), "pipe");
    try_it(
        &with(&|sandbox| {
            sandbox.symlink(place.file, "{root}/loop").symlink("loop", place.file);
        }),
        "links",
    );
}

fn unrefused(place: &Place, verbs: &[&str]) -> Vec<String> {
    let (name, mut faults) = (place.file.rsplit('/').next().unwrap(), Vec::new());
    each_input(place, |sandbox, cause| {
        for verb in verbs {
            let arguments = place.arguments(verb, "A");
            let output = capped(sandbox, &words(&arguments));
            let said = output.to_string();
            let must_fail = *verb != "show";
            if !(said.contains(name) && said.contains(cause))
                || output.status > 3
                || must_fail && output.status == 0
            {
                faults.push(fault(
                    place,
                    &format!("no refusal for `{cause}`"),
                    &arguments,
                    &output,
                ));
            }
        }
    });
    faults
}

#[test]
fn a_settings_file_is_refused_by_reading_checking_and_editing() {
    at_every_place(|place| match (place.syntax, place.layer) {
        (Syntax::Dotenv, _) => unrefused(place, &["show", "check", "env list", "env set NAME 1"]),
        (_, "") => unrefused(place, &["show", "check"]),
        _ => unrefused(place, &["show", "check", "set KEY 1 --layer LAYER"]),
    });
}

#[test]
fn so_is_a_file_that_is_named_on_the_command_line_or_in_a_manifest() {
    let faults = [
        place("claude --settings flags.json", "project/flags.json", Syntax::Json, "env", ""),
        place("claude --managed-settings host.json", "project/host.json", Syntax::Json, "env", ""),
        place("claude --remote-settings sent.json", "project/sent.json", Syntax::Json, "env", ""),
        place("app own.toml", "project/own.toml", Syntax::Toml, "", ""),
    ]
    .iter()
    .flat_map(|place| unrefused(place, &["show"]))
    .collect::<Vec<_>>();
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    let schema = place(OWN_APP, "project/schema.json", Syntax::Json, "", "");
    each_input(&schema, |sandbox, cause| {
        sandbox.write("strata.toml", "version = 1\nname = 'own'\nschema = 'project/schema.json'\n");
        let output = capped(sandbox, &words(&schema.arguments("show", ""))).exits(3);
        assert!(output.stderr.contains("schema.json") && output.stderr.contains(cause), "{output}");
    });
}

//! What must never come out: a secret, a raw control character, a complaint about a closed pipe.

use std::process::Stdio;

use regex::Regex;

use super::{Place, Syntax, at_every_place, fault, words};
use crate::sandbox::{Output, Sandbox, spawn};
use crate::watch::Watching;

/// A mask may show its ends.
const SECRET: &str = "Zq7xPLANTED4417k9Lm2";
const CORE: &str = "PLANTED";

/// A title change, a bell, a one-byte CSI, a backspace, a return and a delete.
const CONTROLS: &str = "a\x1b]0;t\x07\u{9b}2J\x08\r\x7fz";

/// The runs of every command whose output `is_bad`, with each of `texts` in the file in turn. Then
/// `watch` sees each of them saved.
fn leaks(
    place: &Place,
    prepare: impl Fn(&mut Sandbox),
    name: &str,
    texts: &[String],
    is_bad: impl Fn(&str) -> bool,
) -> Vec<String> {
    let (mut sandbox, mut faults) = (place.sandbox(), Vec::new());
    prepare(&mut sandbox);
    let coloured = |arguments: Vec<String>| [arguments, vec!["--color=always".to_owned()]].concat();
    for (text, number) in texts.iter().zip(0..) {
        sandbox.write(place.file, text);
        for arguments in place.every_command(name).into_iter().map(coloured) {
            let output = sandbox.run(&words(&arguments));
            if output.status > 3 || output.stderr.contains("Usage:") || is_bad(&output.to_string())
            {
                let shown = output.to_string();
                let lines: Vec<_> = shown.split('\n').filter(|line| is_bad(line)).collect();
                let stderr = if lines.is_empty() { output.stderr } else { format!("{lines:?}") };
                let output = Output { stdout: String::new(), stderr, ..output };
                faults.push(fault(place, &format!("text {number}"), &arguments, &output));
            }
        }
    }
    for verb in ["watch --fast", "watch --fast --json"] {
        let arguments = coloured(place.arguments(verb, name));
        let plain = place.text(&[("PLAIN", "1")]);
        sandbox.write(place.file, &plain);
        let watching = Watching::start(&sandbox, &words(&arguments));
        let heard: String = texts
            .iter()
            .chain([&plain])
            .map(|text| watching.put(place.file, text).next_event())
            .collect();
        faults.extend(
            is_bad(&heard).then(|| format!("== {arguments:?}, in {}: {heard:?}", place.file)),
        );
    }
    faults
}

#[test]
fn a_planted_secret_appears_in_no_output() {
    let url = format!("https://me:{SECRET}@example.com/x");
    let command = format!("API_TOKEN={SECRET} ./ship --password {SECRET}");
    at_every_place(|place| {
        let entries = [
            ("MY_API_KEY", SECRET),
            ("apiKey", SECRET),
            ("URL", &url),
            ("RUN", &command),
            ("MY_API_KEY", SECRET),
        ];
        let sound = place.text(&entries[..if place.syntax == Syntax::Toml { 4 } else { 5 }]);
        // The line that the error quotes is the secret's own, and lacks its closing quote.
        let broken = sound.replacen(&format!("{SECRET}\""), SECRET, 1).replacen(
            &format!("{SECRET}'"),
            SECRET,
            1,
        );
        let prepare = |sandbox: &mut Sandbox| {
            sandbox.env("OPENAI_API_KEY", SECRET);
        };
        leaks(place, prepare, "MY_API_KEY", &[sound, broken], |output| output.contains(CORE))
    });
}

#[test]
fn nor_does_one_in_the_places_that_each_app_has_for_them() {
    let claude = format!(
        r#"{{"permissions": {{"allow": ["Bash(TOKEN={SECRET} ./ship)", "Bash(TOKEN={SECRET} ./ship)", "bash(TOKEN={SECRET}"]}},
            "apiKeyHelper": "curl -H 'Authorization: Bearer {SECRET}' x", "env": {{"MY_API_KEY": "{SECRET}"}},
            "hooks": {{"Stop": [{{"hooks": [{{"type": "command", "command": "x", "args": ["--token", "{SECRET}"]}}]}}]}}}}"#
    );
    let hermes = format!(
        "_config_version: 11\nmodel:\n  api_key: {SECRET}\n  base_url: https://x.example/?key=${{OPENAI_API_KEY}}\n\
         custom_providers:\n  - name: a\n    base_url: https://a.example\n    api_key: {SECRET}\n\
         extra:\n  MY_API_KEY: |\n    first line\n    {SECRET}\n  note: ${{OPENAI_API_KEY}}\n"
    );
    let toml = format!("[extra]\nMY_API_KEY = '''\n{SECRET}\n'''\n");
    at_every_place(|place| {
        let texts = match (place.app.split(' ').next().unwrap(), place.syntax) {
            ("claude", _) => vec![
                claude.clone(),
                claude.replace(
                    &format!(r#""{SECRET}"}}"#),
                    &format!(r#"["{SECRET}"]}}, "model": 1"#),
                ),
            ],
            ("hermes", Syntax::Yaml) => vec![hermes.clone()],
            (_, Syntax::Dotenv) => vec![format!(
                "MY_API_KEY=\"first\n{SECRET}\"\nOPENAI_API_KEY={SECRET}GITHUB_TOKEN={SECRET}\n{SECRET}\n"
            )],
            ("flowcast", Syntax::Json) => {
                vec![place.text(&[("type", "anthropic"), ("apiKey", "${OPENAI_API_KEY}")])]
            }
            (_, Syntax::Toml) => {
                vec![toml.clone(), toml.replace(SECRET, &format!("{SECRET}\u{1}"))]
            }
            _ => return Vec::new(),
        };
        let prepare = |sandbox: &mut Sandbox| {
            sandbox
                .env("OPENAI_API_KEY", SECRET)
                .write("home/.flowcast/agents.yaml", "a: {executor: claude, provider: p}");
        };
        leaks(place, prepare, "MY_API_KEY", &texts, |output| output.contains(CORE))
    });
}

#[test]
fn control_characters_in_keys_values_and_paths_are_never_printed_raw() {
    let own_colours = Regex::new(r"\x1b\[[0-9;]*m").unwrap();
    let is_raw = |output: &str| {
        own_colours
            .replace_all(output, "")
            .contains(|c: char| c.is_control() && c != '\n' && c != '\t')
    };
    at_every_place(|place| {
        let entries =
            [(CONTROLS, CONTROLS), ("model", CONTROLS), ("executor", CONTROLS), ("type", CONTROLS)];
        let sound = place.text(&entries);
        let raw = place.text(&[("A", "@")]).replace('@', CONTROLS) + CONTROLS;
        // The home and the project get such names, and links keep their usual paths working.
        let prepare = |sandbox: &mut Sandbox| {
            for folder in ["home", "project"] {
                let odd = format!("{folder}{CONTROLS}");
                std::fs::rename(sandbox.path(folder), sandbox.path(&odd)).unwrap();
                sandbox.symlink(folder, &odd);
            }
            sandbox.env("HOME", &format!("{{root}}/home{CONTROLS}")).env("HERMES_MODEL", CONTROLS);
        };
        leaks(place, prepare, CONTROLS, &[sound, raw], is_raw)
    });
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_messages() {
    at_every_place(|place| {
        let (sandbox, mut faults) = (place.sandbox(), Vec::new());
        sandbox.write(place.file, place.text(&[("A", "1")]));
        let others = ["--help", "--version", "completions bash"]
            .map(|verb| verb.split(' ').map(str::to_owned).collect());
        let writes =
            |words: &Vec<String>| words.iter().any(|word| word == "other" || word == "undo");
        for arguments in
            place.every_command("A").into_iter().filter(|words| !writes(words)).chain(others)
        {
            let open = sandbox.run(&words(&arguments));
            let (_, closed) =
                std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
            let mut command = sandbox.command(&words(&arguments));
            let child = spawn(command.stdin(Stdio::null()).stdout(closed).stderr(Stdio::piped()));
            let ended = child.unwrap().wait_with_output().unwrap();
            let stderr = String::from_utf8_lossy(&ended.stderr).into_owned();
            if ended.status.code() != Some(open.status) || stderr != sandbox.expand(&open.stderr) {
                let output = Output {
                    status: ended.status.code().unwrap_or(-1),
                    stdout: String::new(),
                    stderr,
                };
                faults.push(fault(place, "a closed pipe", &arguments, &output));
            }
        }
        faults
    });
}

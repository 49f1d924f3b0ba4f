//! The command examples of the README and the manual, run for real.
//!
//! Each page has a sandbox of its own, with a copy of `examples/` in the working folder, and is
//! read from top to bottom:
//!
//! - in a `console` block, a line that starts with `$ ` goes to `sh`, and the lines after it are its
//!   standard output and standard error. The sandbox's root is left out of paths;
//! - a block whose opening fence has `file=home/.acme/config.toml` is written to that file;
//! - `<!-- machine: claude -->` lays `examples/claude` over the sandbox's root.
//!
//! `UPDATE_EXPECT=1` rewrites the output in the pages.

use std::fs;
use std::path::Path;

use crate::sandbox::{ROOT, Sandbox};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[test]
fn the_examples_in_the_docs_are_current() {
    let manual = fs::read_dir(Path::new(REPOSITORY).join("docs")).unwrap();
    let pages =
        manual.map(|entry| entry.unwrap().path()).chain([Path::new(REPOSITORY).join("README.md")]);
    let mut stale = String::new();
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let written = fs::read_to_string(&page).unwrap();
        let real = replay(&written);
        // A column's width can depend on the length of the root that was left out.
        if written.split_whitespace().eq(real.split_whitespace()) {
            continue;
        }
        if std::env::var_os("UPDATE_EXPECT").is_some() {
            fs::write(&page, real).unwrap();
            continue;
        }
        let alike = |(a, b): &(&str, &str)| a.split_whitespace().eq(b.split_whitespace());
        let same = written.lines().zip(real.lines()).take_while(alike).count();
        let printed: Vec<_> = real.lines().skip(same).take(8).collect();
        stale += &format!("{}:{} should be:\n{}\n", page.display(), same + 1, printed.join("\n"));
    }
    assert!(stale.is_empty(), "{stale}UPDATE_EXPECT=1 rewrites the pages");
}

/// The page with the output that its commands really give.
fn replay(page: &str) -> String {
    let sandbox = sandbox();
    let mut replayed = String::new();
    let mut lines = page.split_inclusive('\n');
    while let Some(line) = lines.next() {
        replayed += line;
        if let Some(name) = line.trim().strip_prefix("<!-- machine: ") {
            copy(&sandbox, &format!("examples/{}", name.trim_end_matches(" -->")), "");
        }
        let Some(info) = line.strip_prefix("```") else { continue };
        let block: String = lines.by_ref().take_while(|line| !line.starts_with("```")).collect();
        if let Some(file) = info.split_whitespace().find_map(|word| word.strip_prefix("file=")) {
            sandbox.write(file, &block);
        }
        if info.trim() == "console" {
            for command in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
                let mut shell = sandbox.program("sh");
                shell.arg("-c").arg(format!("exec 2>&1; {command}"));
                let output = sandbox.finish(shell, "").stdout.replace(ROOT, "");
                replayed += &format!("$ {command}\n");
                replayed.extend(output.lines().flat_map(|line| [line, "\n"]));
            }
        } else {
            replayed += &block;
        }
        replayed += "```\n";
    }
    replayed
}

/// In it, `strata` and the examples stay under the root, and `cargo run -q --` is `strata`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let strata = format!("exec '{}'", sandbox.binary().display());
    let rooted =
        format!(r#"case "$*" in *--root*) {strata} "$@";; esac; {strata} --root '{ROOT}' "$@""#);
    sandbox.script("bin/strata", &rooted).script("bin/cargo", r#"shift 3; exec strata "$@""#);
    for (name, program) in [("bin/acme", sandbox.example()), ("bin/hello", sandbox.service())] {
        sandbox.script(name, &format!(r#"exec '{}' "$@" --root '{ROOT}'"#, program.display()));
    }
    copy(&sandbox, "examples", "project/examples/");
    sandbox
}

pub(crate) fn copy(sandbox: &Sandbox, folder: &str, to: &str) {
    for entry in fs::read_dir(Path::new(REPOSITORY).join(folder)).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            copy(sandbox, &format!("{folder}/{name}"), &format!("{to}{name}/"));
        } else {
            sandbox.write(&format!("{to}{name}"), fs::read(entry.path()).unwrap());
        }
    }
}

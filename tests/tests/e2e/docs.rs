//! The command examples of the README and the manual, run for real, and their links.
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
use std::path::{Path, PathBuf};

use crate::sandbox::{ROOT, Sandbox};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[test]
fn the_examples_in_the_docs_are_current() {
    let mut stale = String::new();
    for page in pages() {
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

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&fs::read_to_string(&page).unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).any(|a| a == anchor);
            if !target.exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn the_contents_list_every_page() {
    let manual = Path::new(REPOSITORY).join("docs");
    let listed = links(include_str!("../../../docs/README.md"));
    for page in pages().iter().filter_map(|page| page.strip_prefix(&manual).ok()) {
        let is_listed = listed.iter().any(|link| Path::new(link) == page);
        assert!(is_listed || page == Path::new("README.md"), "{} is not listed", page.display());
    }
}

/// The README, the changelog and every page of the manual.
fn pages() -> Vec<PathBuf> {
    let mut pages = Vec::new();
    let mut paths = Vec::from(
        ["README.md", "CHANGELOG.md", "docs"].map(|name| Path::new(REPOSITORY).join(name)),
    );
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

/// The lines outside code blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("\n```").step_by(2).flat_map(str::lines)
}

/// The targets of the relative links.
fn links(page: &str) -> Vec<String> {
    let mut links = Vec::new();
    for line in prose(page) {
        let without_code: String = line.split('`').step_by(2).collect();
        for rest in without_code.split("](").skip(1) {
            links.extend(rest.split_once(')').map(|(target, _)| target.to_owned()));
        }
    }
    links.retain(|link| !link.contains("://"));
    links
}

/// The anchor that GitHub gives each heading.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    })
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

/// In it, `strata` and the examples stay under the root, and `cargo demo` is what its alias runs.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let strata = format!("exec '{}'", sandbox.binary().display());
    let rooted =
        format!(r#"case "$*" in *--root*) {strata} "$@";; esac; {strata} --root '{ROOT}' "$@""#);
    let aliases = include_str!("../../../.cargo/config.toml");
    let demo = aliases.lines().find_map(|line| line.strip_prefix(r#"demo = "run -- "#)).unwrap();
    let demo = format!(r#"shift; exec strata {} "$@""#, demo.trim_end_matches('"'));
    sandbox.script("bin/strata", &rooted).script("bin/cargo", &demo);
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

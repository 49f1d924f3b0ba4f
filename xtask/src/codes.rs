//! `docs/codes.md`: every code that the crates can give, with its meaning from `xtask/codes.tsv`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::{Result, shell};

const PAGE: &str = "docs/codes.md";
const MEANINGS: &str = include_str!("../codes.tsv");

/// The sections, each with a word that the path of a source file has if it belongs there.
const SECTIONS: [(&str, &str); 5] = [
    ("Any app", ""),
    ("Claude Code", "claude"),
    ("Hermes Agent", "hermes"),
    ("flowcast", "flowcast"),
    ("Apps with a manifest", "manifest"),
];

const INTRODUCTION: &str = "\
# Codes

<!-- Written by `cargo xtask codes` from the sources and xtask/codes.tsv. -->

Every diagnostic and error has a code: the word in `error[syntax]`, and `code` in JSON. Codes are stable, so a script can
rely on them; messages are not. How severe a finding is depends on what it costs: see [check](check.md).
";

/// Writes the page.
pub(crate) fn run() -> Result {
    Ok(fs::write(shell::root().join(PAGE), page()?)?)
}

pub(crate) fn check() -> Result {
    let written = fs::read_to_string(shell::root().join(PAGE)).unwrap_or_default();
    match written.lines().eq(page()?.lines()) {
        true => Ok(()),
        false => Err(format!("{PAGE} is out of date; run `cargo xtask codes`").into()),
    }
}

fn page() -> Result<String> {
    let meanings: BTreeMap<_, _> =
        MEANINGS.lines().filter_map(|row| row.split_once('\t')).collect();
    let mut used = BTreeMap::new();
    for entry in fs::read_dir(shell::root().join("crates"))? {
        gather(&Path::new("crates").join(entry?.file_name()).join("src"), &mut used)?;
    }
    let new = used.keys().filter(|code| !meanings.contains_key(code.as_str()));
    let gone = meanings.keys().filter(|code| !used.contains_key(**code));
    let faults: Vec<_> = (new.map(|code| format!("add a row for {code}")))
        .chain(gone.map(|code| format!("remove the row of {code}, which nothing gives")))
        .collect();
    if !faults.is_empty() {
        return Err(format!("xtask/codes.tsv is out of date\n  {}", faults.join("\n  ")).into());
    }
    let mut page = INTRODUCTION.to_owned();
    for (section, (title, _)) in SECTIONS.iter().enumerate() {
        write!(page, "\n## {title}\n\n| Code | Meaning |\n| --- | --- |\n")?;
        for (code, _) in used.iter().filter(|(_, own)| **own == section) {
            writeln!(page, "| `{code}` | {} |", meanings[code.as_str()])?;
        }
    }
    Ok(page)
}

/// Notes the section of each code at or below `path`. One that several have is any app's.
fn gather(path: &Path, used: &mut BTreeMap<String, usize>) -> Result {
    let full = shell::root().join(path);
    if full.is_dir() {
        return fs::read_dir(full)?
            .try_for_each(|entry| gather(&path.join(entry?.file_name()), used));
    }
    if path.extension().is_none_or(|extension| extension != "rs") || path.ends_with("tests.rs") {
        return Ok(());
    }
    let section = SECTIONS.iter().rposition(|(_, word)| path.to_string_lossy().contains(word));
    let section = section.unwrap_or_default();
    let source = fs::read_to_string(full)?;
    // A code of several words that has a meaning already is found however it is passed on.
    let listed = MEANINGS.lines().filter_map(|row| Some(row.split_once('\t')?.0));
    let listed =
        listed.filter(|code| code.contains('-') && source.contains(&format!("\"{code}\"")));
    for code in codes_in(&source).into_iter().chain(listed.map(str::to_owned)) {
        let own = used.entry(code).or_insert(section);
        *own = if *own == section { section } else { 0 };
    }
    Ok(())
}

/// The codes in one source file. A code is a literal that is given to a constructor of `Diagnostic`
/// or `Error`, to a function or closure of this file whose parameter is called `code`, or to a
/// variable or field of that name.
fn codes_in(source: &str) -> BTreeSet<String> {
    let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let lines = product.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let text = lines.collect::<Vec<_>>().join(" ").replace("( ", "(");
    let after = |marker: &str| -> Vec<&str> {
        text.match_indices(marker).map(|(at, _)| &text[at + marker.len()..]).collect()
    };
    let constructors = ["Diagnostic::error", "Diagnostic::warning", "Diagnostic::note"];
    let mut calls: Vec<_> = constructors.iter().map(|name| (name.to_string(), 0)).collect();
    calls.extend(["Diagnostic::new", "Error::new"].map(|name| (name.to_owned(), 1)));
    calls.extend(after("fn ").into_iter().filter_map(|rest| helper(rest, "(", ')')));
    calls.extend(after("let ").into_iter().filter_map(|rest| helper(rest, " = |", '|')));

    let mut found = Vec::new();
    for (name, position) in calls {
        let arguments = after(&format!("{name}("));
        found.extend(
            arguments.into_iter().filter_map(|rest| rest.splitn(position + 1, ", ").last()),
        );
    }
    found.extend(after("code = "));
    for statement in after("let (code, ") {
        let statement = statement.split("};").next().unwrap_or_default();
        let tuples = statement.match_indices("(\"").map(|(at, _)| statement.split_at(at));
        let is_call =
            |before: &str| before.ends_with(|c: char| c.is_alphanumeric() || "!_".contains(c));
        found.extend(tuples.filter(|(before, _)| !is_call(before)).map(|(_, tuple)| &tuple[1..]));
    }
    found.into_iter().filter_map(literal).collect()
}

/// The name of the function or closure that is defined here, and the place of its `code`.
fn helper(definition: &str, opens: &str, closes: char) -> Option<(String, usize)> {
    let (name, rest) = definition.trim_start_matches("mut ").split_once(opens)?;
    let parameters = rest.split(closes).next()?.split(", ").filter(|it| !it.ends_with("self"));
    let position = parameters.map(|it| it.split(':').next()).position(|it| it == Some("code"))?;
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then(|| (name.to_owned(), position))
}

/// The code that `text` starts with, in quotes.
fn literal(text: &str) -> Option<String> {
    let (code, _) = text.strip_prefix('"')?.split_once('"')?;
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    };
    code.split('-').all(is_word).then(|| code.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_found_through_helpers_but_not_in_comments() {
        let source = r#"
            // Diagnostic::error("in-comment", "…")
            fn warn(&self, key: &str, code: &'static str) {}
            fn all() {
                Error::new(
                    ErrorKind::Io,
                    "direct", "message");
                let fault = |code, help| Diagnostic::error(code, "not-a-code");
                fault("by-closure", "help");
                self.warn("key", "by-method");
                let (code, text) = match x { 1 => ("by-tuple", format!("text")), };
            }"#;
        let found: Vec<_> = codes_in(source).into_iter().collect();
        assert_eq!(found, ["by-closure", "by-method", "by-tuple", "direct"]);
    }
}

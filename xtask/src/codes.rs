//! `docs/command/codes.md`: every code with its meaning, from the `codes.rs` table of each crate and app.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::{Result, shell};

const PAGE: &str = "docs/command/codes.md";

/// The sections, each with a word that the path of a table has if it belongs there.
const SECTIONS: [(&str, &str); 4] = [
    ("Any app", ""),
    ("Claude Code", "claude"),
    ("Hermes Agent", "hermes"),
    ("flowcast", "flowcast"),
];

const INTRODUCTION: &str = "\
# Codes

<!-- Written by `cargo xtask codes` from the codes.rs of each crate. -->

Every diagnostic and error has a code: the word in `error[syntax]`, and `code` in JSON. Codes are stable, so a script can
rely on them; messages are not. How severe a finding is depends on what it costs: see [check](check.md).
";

/// A row of a table, after the number of its section.
type Row = (usize, String, String);

pub(crate) fn write() -> Result {
    Ok(fs::write(shell::root().join(PAGE), page()?)?)
}

pub(crate) fn check() -> Result {
    let written = fs::read_to_string(shell::root().join(PAGE)).unwrap_or_default();
    if written.lines().eq(page()?.lines()) {
        return Ok(());
    }
    Err(format!("{PAGE} is out of date; run `cargo xtask codes`").into())
}

/// Fails if a code is named in no test.
pub(crate) fn check_tested() -> Result {
    let mut tests = String::new();
    for folder in ["crates", "tests/tests", "tests/scenarios"] {
        for file in shell::files(Path::new(folder))? {
            if file.extension().is_some_and(|extension| extension == "rs" || extension == "jsonl") {
                tests += test_part(&file, &fs::read_to_string(shell::root().join(&file))?);
            }
        }
    }
    let lines = tests.lines().filter(|line| !line.trim_start().starts_with("//"));
    let words: HashSet<_> = lines
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)))
        .collect();
    let mut codes = Vec::from_iter(rows()?.into_iter().map(|row| row.1));
    codes.retain(|code| !words.contains(code.as_str()));
    if codes.is_empty() {
        return Ok(());
    }
    Err(format!("no test names {}; add a row to tests/tests/e2e/codes.rs", codes.join(", ")).into())
}

/// All of a file of tests, and of any other file the module of tests at its end.
fn test_part<'a>(file: &Path, text: &'a str) -> &'a str {
    if file.iter().any(|name| name == "tests" || name == "tests.rs") {
        return text;
    }
    text.split_once("mod tests {").map_or("", |(_, tests)| tests)
}

fn page() -> Result<String> {
    let (rows, mut page) = (rows()?, INTRODUCTION.to_owned());
    for (section, (title, _)) in SECTIONS.iter().enumerate() {
        write!(page, "\n## {title}\n\n| Code | Meaning |\n| --- | --- |\n")?;
        for (_, code, meaning) in rows.iter().filter(|row| row.0 == section) {
            writeln!(page, "| `{code}` | {meaning} |")?;
        }
    }
    Ok(page)
}

/// The rows of all tables, in the order of their codes.
fn rows() -> Result<Vec<Row>> {
    let mut rows: Vec<Row> = Vec::new();
    for table in shell::files(Path::new("crates"))?.iter().filter(|it| it.ends_with("codes.rs")) {
        let section = SECTIONS.iter().rposition(|(_, word)| table.to_string_lossy().contains(word));
        for (code, meaning) in
            fs::read_to_string(shell::root().join(table))?.lines().filter_map(row)
        {
            if rows.iter().any(|known| known.1 == code) {
                return Err(format!("{} declares {code} a second time", table.display()).into());
            }
            rows.push((section.unwrap_or_default(), code.to_owned(), meaning));
        }
    }
    rows.sort();
    Ok(rows)
}

/// Reads `NAME "code" "Meaning."`.
fn row(line: &str) -> Option<(&str, String)> {
    let (code, meaning) = line.split_once(" \"")?.1.split_once("\" ")?;
    Some((code, serde_json::from_str(meaning).ok()?))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_row_gives_its_code_and_meaning() {
        let row = super::row(r#"    NOT_SET "not-set" "A \"key\" is not set.""#);
        assert_eq!(row, Some(("not-set", "A \"key\" is not set.".to_owned())));
        assert_eq!(super::row("crate::declare_codes! {"), None);
    }
}

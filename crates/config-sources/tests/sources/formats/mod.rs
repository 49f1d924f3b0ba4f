//! The YAML and TOML readers and editors.

mod documents;
mod everyday;
mod properties;
mod toml;
mod yaml_edit;
mod yaml_read;

use config_sources::format::Splice;
use config_sources::{Document, Error, Format, Json, KeyPath, Value};

fn parse(format: &dyn Format, text: &str) -> Result<Value, Error> {
    format.parse(&Document::from_text("test", text), &mut Vec::new())
}

#[track_caller]
fn json(text: &str) -> Value {
    parse(&Json::new(), &format!("{{\"v\": {text}}}")).unwrap().get("v").unwrap().clone()
}

/// Makes a change, and holds the result against the tree that was meant.
#[track_caller]
fn splice(format: &dyn Format, text: &str, change: Splice<'_>) -> Result<String, Error> {
    let edited = format.splice(&Document::from_text("test", text), change)?;
    let mut meant = parse(format, text).unwrap();
    match change {
        Splice::Set(path, value) => meant.set(path, value.clone()),
        Splice::Unset(path) => drop(meant.remove(path)),
        Splice::Push(path, item) => {
            meant.at_mut(path).unwrap().as_list_mut().unwrap().push(item.clone());
        }
        _ => unreachable!("the tests make no other change"),
    }
    let read = parse(format, &edited);
    assert!(
        read.as_ref().is_ok_and(|read| *read == meant),
        "{change:?}\n--- before\n{text}\n--- after\n{edited}\n--- meant\n{}\n{:?}",
        meant.to_json(),
        read.map(|read| read.to_json()),
    );
    Ok(edited)
}

/// Runs `set KEY JSON`, `push KEY JSON` or `unset KEY`.
#[track_caller]
fn edit(format: &dyn Format, text: &str, command: &str) -> Result<String, Error> {
    let mut words = command.splitn(3, ' ');
    let (verb, key) = (words.next().unwrap(), words.next().unwrap().parse::<KeyPath>().unwrap());
    let value = json(words.next().unwrap_or("null"));
    let change = match verb {
        "set" => Splice::Set(&key, &value),
        "push" => Splice::Push(&key, &value),
        _ => Splice::Unset(&key),
    };
    splice(format, text, change)
}

/// Checks `(before, command, after)` rows, with each kind of line break.
#[track_caller]
fn check(format: &dyn Format, rows: &[(&str, &str, &str)]) {
    for (before, command, after) in rows {
        assert_eq!(edit(format, before, command).unwrap(), *after, "{command} in {before:?}");
        if before.contains('\n') {
            let edited = edit(format, &before.replace('\n', "\r\n"), command).unwrap();
            assert_eq!(edited, after.replace('\n', "\r\n"), "{command} in {before:?}");
        }
    }
}

/// The code, line and column of the error that reading `text` gives.
#[track_caller]
fn failure(format: &dyn Format, text: &str) -> (&'static str, usize, usize) {
    let error = parse(format, text).unwrap_err();
    assert!(error.diagnostic().help.is_some(), "no way out for {error}");
    let (line, column) = error.diagnostic().location.as_ref().unwrap().position().unwrap();
    (error.code(), line, column)
}

#[test]
fn a_trace_of_pasting_is_named_as_the_cause() {
    let (yaml, toml) = (config_sources::Yaml::new(), config_sources::Toml::new());
    let rows: [(&dyn Format, &str, &str); 6] = [
        (&yaml, "```yaml\na: 1\n```\n", "1:1: this line is a Markdown fence"),
        (&yaml, "a:\u{a0}1\nb: 2\n", "1:3: this is a no-break space"),
        (&yaml, "a: 1\nb:\u{a0}2\nc: 3\n", "2:3: this is a no-break space"),
        (&toml, "```toml\na = 1\n```\n", "1:1: this line is a Markdown fence"),
        (&toml, "a =\u{a0}1\n", "1:4: this is a no-break space"),
        (&toml, "a = “x”\n", "1:5: this is a curly quote"),
    ];
    for (format, text, expected) in rows {
        assert_eq!(parse(format, text).unwrap_err().to_string(), format!("test:{expected}"));
    }
}
mod toml_tables;

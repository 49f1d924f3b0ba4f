//! What is being typed at a place. The text there seldom parses, so this only follows its brackets,
//! headers and indents up to the cursor, and passes over whatever makes no sense.

use std::ops::Range;

use config_core::{Document, KeyPath, Segment};
use config_sources::format::format_of;

use super::project::File;

/// No schema goes deeper, and each level costs a look at it.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Json,
    Toml,
    Yaml,
    Dotenv,
}

impl Syntax {
    /// A format does not say what it is, and an app may give any to any file, so it is tried out.
    pub(super) fn of(file: &File<'_>) -> Option<Self> {
        let path = file.layers().first()?.file()?;
        let format = format_of(path).ok().or_else(|| {
            let sources = file.tool.app().sources();
            let mut targets = sources.filter_map(|(_, source)| source.target(&file.checked.host));
            targets.find(|target| target.path == path).map(|target| target.format)
        })?;
        let reads = |text| {
            let read = format.parse(&Document::from_text("", text), &mut Vec::new());
            read.is_ok_and(|root| root.as_map().is_some())
        };
        if format.holds_only_text() {
            return Some(Self::Dotenv);
        }
        let samples = [("a: 1", Self::Yaml), ("a = 1", Self::Toml), ("{}", Self::Json)];
        samples.into_iter().find(|(text, _)| reads(text)).map(|(_, syntax)| syntax)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    /// A name in the map at the path.
    Name,
    /// The same, in the header of a TOML table.
    Header,
    /// The value of the path.
    Value,
    /// After a YAML dash: the item at the path, or its first name.
    Item,
}

#[derive(Debug)]
pub(super) struct Cursor {
    /// From the top of the file. Every item of a list has the index 0.
    pub(super) path: KeyPath,
    pub(super) slot: Slot,
    /// The word that a completion replaces, with its quotes.
    pub(super) word: Range<usize>,
}

/// `None` in a comment, and wherever else nothing can be completed.
pub(super) fn cursor(syntax: Syntax, text: &str, at: usize) -> Option<Cursor> {
    let cursor = match syntax {
        Syntax::Json | Syntax::Toml => flow(syntax, text, 0, at, KeyPath::root()),
        Syntax::Yaml => block(text, at),
        Syntax::Dotenv => variable(text, at),
    };
    cursor.filter(|cursor| cursor.path.len() <= MAX_DEPTH)
}

/// An open bracket, or the top of a TOML table.
#[derive(Default)]
struct Level {
    is_list: bool,
    /// The names of the entry so far.
    names: Vec<Segment>,
    is_assigned: bool,
    has_value: bool,
}

/// JSON, TOML, and YAML in brackets, from `next` on. `base` is the key of what starts there.
fn flow(
    syntax: Syntax,
    text: &str,
    mut next: usize,
    at: usize,
    mut base: KeyPath,
) -> Option<Cursor> {
    let is_toml = syntax == Syntax::Toml;
    let mut levels = Vec::from_iter(is_toml.then(Level::default));
    let (mut in_header, mut lists, mut word) = (false, Vec::<KeyPath>::new(), at..at);
    while let Some(c) = text[next..].chars().next().filter(|_| next <= at) {
        let is_top = is_toml && levels.len() == 1;
        let is_name = levels.last().is_some_and(|it| !it.is_list && !it.is_assigned);
        let rest = &text[next..];
        let comment = match syntax {
            Syntax::Json if rest.starts_with("/*") => Some("*/"),
            Syntax::Json => rest.starts_with("//").then_some("\n"),
            _ => (c == '#').then_some("\n"),
        };
        if let Some(ending) = comment.filter(|_| next < at) {
            next += rest.find(ending)? + if ending == "\n" { 0 } else { ending.len() };
            if next > at || next == at && ending == "\n" {
                return None;
            }
            continue;
        }
        let len = word_len(rest, is_toml && is_name);
        if len > 0 && comment.is_none() {
            // A comma is often typed last.
            if let Some(level) = levels.last_mut().filter(|it| it.has_value && !is_top) {
                *level = Level { is_list: level.is_list, ..Level::default() };
            }
            if next + len >= at {
                word = next..next + len;
                break;
            }
            match levels.last_mut() {
                Some(level) if level.is_list || level.is_assigned => level.has_value = true,
                Some(level) if is_toml => level.names.push(unquoted(&rest[..len]).into()),
                Some(level) => level.names = vec![unquoted(&rest[..len]).into()],
                None => {}
            }
            next += len;
            continue;
        }
        if next == at {
            break;
        }
        match (c, levels.last_mut()) {
            ('[', Some(level)) if is_top && !level.is_assigned => in_header = true,
            (']', Some(level)) if in_header => {
                (base, in_header) = (table(&level.names, &lists), false);
                if rest.starts_with("]]") {
                    if !lists.contains(&base) && lists.len() < MAX_DEPTH {
                        lists.push(base.clone());
                    }
                    base = table(&level.names, &lists);
                }
                level.has_value = true;
            }
            ('\n', Some(level)) if is_top => (*level, in_header) = (Level::default(), false),
            ('[' | '{', _) => levels.push(Level { is_list: c == '[', ..Level::default() }),
            (']' | '}', _) if !is_top => {
                levels.pop();
                levels.last_mut()?.has_value = true;
            }
            (':' | '=', Some(level)) => level.is_assigned = true,
            (',', Some(level)) => *level = Level { is_list: level.is_list, ..Level::default() },
            _ => {}
        }
        next += c.len_utf8();
    }
    let last = levels.last().filter(|it| !it.has_value && !text[word.clone()].contains('\n'))?;
    if in_header {
        return Some(Cursor { path: table(&last.names, &lists), slot: Slot::Header, word });
    }
    let slot = if last.is_list || last.is_assigned { Slot::Value } else { Slot::Name };
    if slot == Slot::Name && !is_toml {
        levels.pop();
    }
    for level in levels {
        let segments = if level.is_list { vec![Segment::Index(0)] } else { level.names };
        for segment in segments {
            base.push(segment);
        }
    }
    Some(Cursor { path: base, slot, word })
}

/// The key of a TOML header. A name that is a list of tables means its last item.
fn table(names: &[Segment], lists: &[KeyPath]) -> KeyPath {
    let mut key = KeyPath::root();
    for name in names {
        key.push(name.clone());
        if lists.contains(&key) {
            key.push(0);
        }
    }
    key
}

/// The length of the quoted or bare word that `text` starts with. A quote that its line does not
/// close is taken to end with the word after it.
fn word_len(text: &str, ends_at_dot: bool) -> usize {
    let bare = |text: &str| {
        // An escaped quote opens nothing, or each would start a search for its line's end.
        let mut is_escaped = false;
        let ends = |c: char| {
            let opens = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            opens || c.is_whitespace() || "'{}[],:=#".contains(c) || ends_at_dot && c == '.'
        };
        text.find(ends).unwrap_or(text.len())
    };
    if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(|it| text.starts_with(it)) {
        return text[3..].find(quotes).map_or(text.len(), |end| end + 6);
    }
    let Some(quote) = text.chars().next().filter(|c| "\"'".contains(*c)) else { return bare(text) };
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1).take_while(|(_, c)| *c != '\n') {
        if c == quote && !is_escaped {
            return at + 1;
        }
        is_escaped = c == '\\' && quote == '"' && !is_escaped;
    }
    1 + bare(&text[1..])
}

pub(super) fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

/// YAML, by its indents and dashes.
fn block(text: &str, at: usize) -> Option<Cursor> {
    // Each open name or dash, with its column.
    let mut open = Vec::<(usize, Segment)>::new();
    let path = |open: &[(usize, Segment)]| {
        KeyPath::from(&Vec::from_iter(open.iter().map(|it| it.1.clone()))[..])
    };
    let (mut next, mut scalar_from) = (0, None);
    loop {
        let start = next;
        let line = text[start..].split('\n').next()?;
        next += line.len() + 1;
        let (is_last, line) = (next > at, line.trim_end_matches('\r'));
        let skip =
            |from: usize| from + line[from..].len() - line[from..].trim_start_matches(' ').len();
        let mut column = if is_last { skip(0).min(at - start) } else { skip(0) };
        let is_blank = line[column..].starts_with('#') || !is_last && column == line.len();
        // The lines below a key that has a value go on with that value.
        if is_blank || scalar_from.is_some_and(|from| column > from) {
            if is_last {
                return None;
            }
            continue;
        }
        let mut slot = Slot::Name;
        while line[column..].starts_with("- ") || &line[column..] == "-" {
            // A list may stand in the column of its key.
            let is_closed = |it: &mut (usize, Segment)| {
                it.0 > column || it.0 == column && matches!(it.1, Segment::Index(_))
            };
            while open.pop_if(is_closed).is_some() {}
            open.push((column, Segment::Index(0)));
            (column, slot) = (skip(column + 1), Slot::Item);
        }
        while open.pop_if(|it| it.0 >= column).is_some() {}
        let len = word_len(&line[column..], false);
        let colon = line[column + len..].find(':').map(|colon| column + len + colon);
        let colon = colon.filter(|colon| line[colon + 1..].chars().next().is_none_or(|c| c == ' '));
        let is_flow = |column: usize| line[column..].starts_with(['[', '{']);
        scalar_from = None;
        if let Some(colon) = colon.filter(|colon| start + colon < at && !is_flow(column)) {
            open.push((column, unquoted(line[column..colon].trim_end()).into()));
            let value = skip(colon + 1);
            let has_value = line[value..].starts_with(|c| !"#&!".contains(c));
            (scalar_from, column, slot) = (has_value.then_some(column), value, Slot::Value);
        }
        let (from, indent) = (start + column, line.len() - line.trim_start_matches(' ').len());
        if is_flow(column) && from < at && stays_open(&text[from..at], indent) {
            return flow(Syntax::Yaml, text, from, at, path(&open));
        }
        if is_last {
            let from = from.min(at);
            let word = from..from + word_len(&text[from..], false);
            return (word.end >= at).then(|| Cursor { path: path(&open), slot, word });
        }
    }
}

/// Whether the bracket that `text` starts with is open at its end. A line that is indented no more
/// than the bracket's own ends it too.
fn stays_open(text: &str, indent: usize) -> bool {
    let mut depth = 0;
    for (number, line) in text.lines().enumerate() {
        let content = line.trim_start_matches(' ');
        if number > 0 && !content.is_empty() && line.len() - content.len() <= indent {
            return false;
        }
        for c in content.chars() {
            depth += i32::from("[{".contains(c)) - i32::from("]}".contains(c));
            if depth == 0 {
                return false;
            }
        }
    }
    true
}

/// A line of `.env`. The path of a value is its variable's name.
fn variable(text: &str, at: usize) -> Option<Cursor> {
    let line = text[..at].rsplit('\n').next()?.trim_start();
    let typed = line.strip_prefix("export ").unwrap_or(line).trim_start();
    let (path, slot, typed) = match typed.split_once('=') {
        Some((name, value)) => {
            (KeyPath::root().child(name.trim()), Slot::Value, value.trim_start())
        }
        None => (KeyPath::root(), Slot::Name, typed),
    };
    let start = at - typed.len();
    let word = start..start + word_len(&text[start..], false);
    (word.end >= at && !line.starts_with('#')).then_some(Cursor { path, slot, word })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `‸` is the cursor.
    #[track_caller]
    fn check(syntax: Syntax, marked: &str, expected: &str) {
        for marked in [marked.to_owned(), marked.replace('\n', "\r\n")] {
            let (at, text) = (marked.find('‸').unwrap(), marked.replace('‸', ""));
            let found = cursor(syntax, &text, at).map(|Cursor { path, slot, word }| {
                let names = Vec::from_iter(path.iter().map(|it| it.as_name().into_owned()));
                format!("{slot:?} /{} <{}>", names.join("/"), &text[word])
            });
            assert_eq!(found.unwrap_or_default(), expected, "{marked}");
        }
    }

    #[test]
    fn json_is_followed_through_what_does_not_parse() {
        let check = |marked, expected| check(Syntax::Json, marked, expected);
        check("{‸", "Name / <>");
        check(r#"{"a": {"b‸c": 1}}"#, r#"Name /a <"bc">"#);
        check("{\"a\": {\"x\": \"}\"\n  \"b‸\n}", "Name /a <\"b>");
        check(r#"{"a": [1, {"b": tr‸}]}"#, "Value /a/0/b <tr>");
        check(r#"{"a": [1], "b": ["x", "‸"]}"#, r#"Value /b/0 <"">"#);
        check("{// \"a\": {\n /* { */ \"b\": ‸", "Value /b <>");
        check(r#"{"a": "\"b\"c‸"#, r#"Value /a <"\"b\"c>"#);
        check("{ // b‸\n}", "");
        check("{}‸", "");
    }

    #[test]
    fn toml_is_followed_through_headers_and_dotted_keys() {
        let check = |marked, expected| check(Syntax::Toml, marked, expected);
        check("a = 1.5\nb‸", "Name / <b>");
        check("[a.\"b.c\"]\nbroken\nd.e‸ = 1", "Name /a/b.c/d <e>");
        check("[a]\nx = 1\n[b.‸]", "Header /b <>");
        check("[[a]]\n[a.b]\nc = { d = [\n 1,\n ‸", "Value /a/0/b/c/d/0 <>");
        check("a = '''\n[b]\n'''\nc = \"x‸\"", "Value /c <\"x\">");
        check("a = 1 # b‸\n", "");
        check("a = '''\nb‸\n'''", "");
    }

    #[test]
    fn yaml_is_followed_by_its_indents() {
        let check = |marked, expected| check(Syntax::Yaml, marked, expected);
        check("a:\n  b: 1\n\n  c‸\nd: 2", "Name /a <c>");
        check("a:\n  b:\n    c: 1\n  ‸\n", "Name /a <>");
        check("a:\n  b: 1\nc: x‸y # z", "Value /c <xy>");
        check("a:\n- b: 1\n- c: 2\n  d‸", "Name /a/0 <d>");
        check("a:\n  - x\n  - ‸", "Item /a/0 <>");
        check("a: [1]\nb: {c: [x,\n  y‸", "Value /b/c/0 <y>");
        check("a: |\n  b‸", "");
        check("# a‸", "");
    }

    #[test]
    fn a_variable_has_a_name_and_a_value() {
        check(Syntax::Dotenv, "A=1\nexport B‸C=2", "Name / <BC>");
        check(Syntax::Dotenv, "A=t‸\nB=2", "Value /A <t>");
        check(Syntax::Dotenv, "# A‸", "");
    }

    #[test]
    fn any_text_gives_a_word_around_the_cursor_or_nothing() {
        let pieces = [
            "a", "é", "😀", " ", "  ", "\n", "\r\n", "\r", "\"", "'", "'''", "\\", "{", "}", "[",
            "]", ":", ": ", "=", ",", ".", "#", "//", "/*", "*/", "- ", "-", "\t", "\u{A0}",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
            for at in (0..=text.len()).filter(|at| text.is_char_boundary(*at)) {
                for syntax in [Syntax::Json, Syntax::Toml, Syntax::Yaml, Syntax::Dotenv] {
                    let word = cursor(syntax, &text, at).map_or(at..at, |found| found.word);
                    assert!(text.get(word.clone()).is_some() && word.start <= at && at <= word.end);
                }
            }
        }
    }
}

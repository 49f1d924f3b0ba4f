//! JSON with comments. It is read from a copy that has spaces in their place, so every offset holds.

use std::ops::Range;

use config_core::{Diagnostic, Document, Encoding, Error, Segment, Value};

use super::edit::{
    Container, Layout, Replacement, indent_before, line_indent, splice_commented, string_end,
};
use super::{Json, read::read, scan, syntax::diagnose};
use crate::format::patch::BLANKS;
use crate::format::{Format, Splice, syntax_error};

const BREAKS: [char; 2] = ['\r', '\n'];

/// [JSON](Json) with `//` and `/* */` comments, in which a comma may follow the last entry or item.
///
/// An edit keeps every comment but those inside a list or map that it removes or replaces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jsonc {
    is_strict: bool,
}

impl Jsonc {
    /// The format of `.jsonc` files, and of many an editor's `.json`.
    pub const fn new() -> Self {
        Self { is_strict: false }
    }

    /// Allows the comments and nothing else, as a program does that strips them for `JSON.parse`: no
    /// comma after the last entry, no byte-order mark, and no file without a value.
    pub const fn strict() -> Self {
        Self { is_strict: true }
    }
}

impl Format for Jsonc {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        document.outline_with(|document| {
            scan::spans(&Document::from_text("", &strict(document.text())))
        });
        document.reread_with(|document| Self::new().parse(document, &mut Vec::new()).ok());
        let text = if self.is_strict {
            without_comments(document.text())
        } else {
            strict(document.text())
        };
        let refuse = |problem: &str, help: &str| {
            Err(syntax_error((problem.into(), help.into()), document, 0).into())
        };
        if self.is_strict && document.encoding() != Encoding::Utf8 {
            return refuse(
                "the file starts with a byte-order mark",
                "save it as UTF-8 without one",
            );
        }
        if self.is_strict && text.trim().is_empty() {
            return refuse("the file has no settings, not even {}", "write {} in it, or remove it");
        }
        if text.trim().is_empty() {
            return Ok(Value::empty_map().with_origin(document.origin(0)));
        }
        read(Json::new(), document, &text, notes).map_err(|stop| {
            let flaw = match text.as_bytes()[stop.offset..] {
                [b'/', b'*', ..] => ("this comment never ends", "close it with */"),
                [b'#', ..] => ("a comment cannot start with #", "start it with //"),
                _ => return diagnose(document, &stop).into(),
            };
            syntax_error((flaw.0.into(), flaw.1.into()), document, stop.offset).into()
        })
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        Json::new().recover(document)
    }

    fn comments(&self, text: &str) -> Vec<Range<usize>> {
        comments(text)
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        let mut written = document.text().to_owned();
        if without_comments(&written).trim().is_empty() {
            let newline = if written.contains("\r\n") { "\r\n" } else { "\n" };
            let is_ended = written.is_empty() || written.ends_with('\n');
            written.extend([if is_ended { "" } else { newline }, "{}", newline]);
        }
        Ok(splice_commented(&written, &without_comments(&written), change))
    }
}

/// The length of the comment that `rest` starts with, if it starts with one that ends.
fn comment_len(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'/', b'/', ..] => Some(rest.iter().take_while(|it| !b"\r\n".contains(it)).count()),
        [b'/', b'*', inside @ ..] => {
            inside.windows(2).position(|it| it == b"*/").map(|len| len + 4)
        }
        _ => None,
    }
}

fn comments(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    while at < bytes.len() {
        match bytes[at] {
            b'"' => at = string_end(text, at),
            b'/' => {
                // Reading stops at any other slash.
                let Some(len) = comment_len(&bytes[at..]) else { break };
                found.push(at..at + len);
                at += len;
            }
            _ => at += 1,
        }
    }
    found
}

/// `text` with spaces in place of its comments, whose line breaks stay.
fn without_comments(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for comment in comments(text) {
        for byte in bytes[comment].iter_mut().filter(|it| !b"\r\n".contains(it)) {
            *byte = b' ';
        }
    }
    String::from_utf8(bytes).expect("only whole characters were replaced, by spaces")
}

/// `text` with spaces in place of its comments and trailing commas.
fn strict(text: &str) -> String {
    let mut bytes = without_comments(text).into_bytes();
    let (mut at, mut comma, mut last) = (0, None, b'[');
    while let Some(&byte) = bytes.get(at) {
        if let (b']' | b'}', Some(trailing)) = (byte, comma) {
            bytes[trailing] = b' ';
        }
        if !byte.is_ascii_whitespace() {
            comma = (byte == b',' && !b"[{,:".contains(&last)).then_some(at);
            last = byte;
        }
        at = if byte == b'"' { string_end(text, at) } else { at + 1 };
    }
    String::from_utf8(bytes).expect("only commas were replaced, by spaces")
}

/// A list or map that has a comment or a trailing comma, which an edit must work around.
pub(super) struct Commented<'a> {
    written: &'a str,
    /// The same without comments.
    text: &'a str,
    container: &'a Container,
}

impl<'a> Commented<'a> {
    pub(super) fn new(written: &'a str, text: &'a str, container: &'a Container) -> Option<Self> {
        let inside = container.open..container.close;
        let is_plain = !text[inside.clone()].trim_end().ends_with(',')
            && written[inside.clone()] == text[inside];
        (!is_plain).then_some(Self { written, text, container })
    }

    /// The offset of the comma that follows `at`.
    fn comma_after(&self, at: usize) -> Option<usize> {
        let rest = self.text[at..].trim_start();
        rest.starts_with(',').then(|| self.text.len() - rest.len())
    }

    /// The end of the comments that follow `at` on its line, or of the line if no more is on it.
    fn after_comments(&self, mut at: usize) -> usize {
        loop {
            let rest = self.written[at..].trim_start_matches(BLANKS);
            if rest.starts_with(BREAKS) {
                return self.written.len() - rest.len();
            }
            let Some(len) = comment_len(rest.as_bytes()) else { return at };
            at = self.written.len() - rest.len() + len;
        }
    }

    /// Adds a member after the last one and its comment. A trailing comma stays one.
    pub(super) fn append(
        &self,
        layout: &Layout<'_>,
        name: Option<&str>,
        value: &Value,
    ) -> Vec<Replacement> {
        let (Container { open, close, members }, text) = (self.container, self.text);
        let insert = |at: usize, new: String| (at..at, new);
        let on_new_line = |at: usize, indent: &str| {
            let own =
                ["\r\n", "\n", "\r"].into_iter().find(|&it| self.written[at..].starts_with(it));
            let newline = own.unwrap_or(layout.newline);
            format!("{newline}{indent}{}", layout.member(name, value, Some(indent)))
        };
        let on_same_line = || format!("{}{}", layout.gap, layout.member(name, value, None));
        let Some(last) = members.last() else {
            let indent =
                format!("{}{}", line_indent(self.written, *open), layout.unit.unwrap_or("  "));
            let at = self.written[..*close].trim_end_matches([' ', '\t', '\r', '\n']).len();
            return vec![match self.written[at..*close].find(BREAKS) {
                Some(blanks) => insert(at + blanks, on_new_line(at + blanks, &indent)),
                None => insert(at, on_same_line()),
            }];
        };
        let comma = self.comma_after(last.end);
        let end = comma.map_or(last.end, |comma| comma + 1);
        let (at, new) = match indent_before(text, last.start) {
            Some(_) => {
                let at = self.after_comments(end);
                // Blanks between a new comma and a new member would be removed with them.
                let is_bare = comma.is_none() && self.written[end..at].trim().is_empty();
                let at = if is_bare { end } else { at };
                (at, on_new_line(at, line_indent(self.written, last.start)))
            }
            None => (end, on_same_line()),
        };
        match comma {
            Some(_) => vec![insert(at, new + ",")],
            None => vec![insert(end, ",".to_owned()), insert(at, new)],
        }
    }

    /// Removes each member that `segment` names, with its comma, and leaves the comments around it.
    pub(super) fn remove(&self, segment: &Segment) -> Vec<Replacement> {
        let (members, text) = (&self.container.members, self.text);
        let is_doomed = |position: usize| self.container.is_named(text, position, segment);
        let comma = |end: usize| self.comma_after(end).map(|at| at..at + 1);
        let mut gone: Vec<Range<usize>> = Vec::new();
        for member in (0..members.len()).filter(|&at| is_doomed(at)).map(|at| members[at]) {
            if member.start < member.value {
                let name_end = string_end(text, member.start);
                let colon = name_end + text[name_end..].find(':').unwrap_or(0);
                gone.extend([member.start..name_end, colon..colon + 1]);
            }
            gone.push(member.value..member.end);
            gone.extend(comma(member.end));
        }
        // A file that had no trailing comma gains none.
        let kept = (0..members.len()).rfind(|&position| !is_doomed(position));
        if members.last().is_some_and(|last| comma(last.end).is_none()) {
            gone.extend(kept.and_then(|kept| comma(members[kept].end)));
        }
        gone.sort_by_key(|range| range.start);
        gone.dedup_by(|next, joined| {
            let adjoins = self.written[joined.end..next.start].trim().is_empty();
            joined.end = if adjoins { next.end } else { joined.end };
            adjoins
        });
        gone.into_iter().map(|range| (self.with_space(range), String::new())).collect()
    }

    /// `range` with the blanks after it, or before it if it is last, or with its lines if nothing
    /// else is on them.
    fn with_space(&self, range: Range<usize>) -> Range<usize> {
        let before = self.written[..range.start].trim_end_matches(BLANKS);
        let after = self.written[range.end..].trim_start_matches(BLANKS);
        let next_line = after.strip_prefix("\r\n").or(after.strip_prefix(BREAKS));
        let is_last = self.text[range.end..self.container.close].trim_start().is_empty();
        match next_line.filter(|_| before.ends_with(BREAKS)) {
            Some(rest) => before.len()..self.written.len() - rest.len(),
            None if self.text[range.start..].starts_with(',') => range,
            None if is_last && !before.ends_with(BREAKS) => before.len()..range.end,
            None => match self.break_before_last_line(&range) {
                Some(line_break) => line_break..range.end,
                None => range.start..self.written.len() - after.len(),
            },
        }
    }

    /// The line break before `range`, if the closing bracket after it can join the line above.
    fn break_before_last_line(&self, range: &Range<usize>) -> Option<usize> {
        let above = self.written[..range.start].trim_end_matches(BLANKS).strip_suffix('\n')?;
        let above = above.strip_suffix('\r').unwrap_or(above);
        let is_last = self.written[range.end..self.container.close].trim_matches(BLANKS).is_empty();
        let mut rest = above[self.text[..above.len()].trim_end().len()..].trim_start();
        while let Some(len) = comment_len(rest.as_bytes()) {
            if len == rest.len() && rest.starts_with("//") {
                return None;
            }
            rest = rest[len..].trim_start();
        }
        is_last.then_some(above.len())
    }
}

#[cfg(test)]
mod tests {
    use config_core::KeyPath;
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::super::edit::tests::texts;
    use super::*;

    fn read(text: &str) -> Value {
        let parsed = Jsonc::new().parse(&Document::from_text("", text), &mut Vec::new());
        parsed.unwrap_or_else(|error| panic!("{error} in {text:?}"))
    }

    #[test]
    fn a_closing_bracket_returns_to_its_place() {
        let (key, value) = (KeyPath::dotted("n"), Value::from(2));
        let splice = |text: &str, change| {
            Jsonc::new().splice(&Document::from_text("", text), change).unwrap()
        };
        for text in [
            "{\n  \"a\": 1, }\n",
            "{\r\n  \"a\": 1 /* // */}",
            "{\n\"a\": 1,/**/ }",
            "{\n\"a\": 1, //\r}",
        ] {
            assert_eq!(splice(&splice(text, Splice::Set(&key, &value)), Splice::Unset(&key)), text);
        }
        let below_comment = "{\n  \"a\": 1, // c\n  \"n\": 2, }";
        assert_eq!(splice(below_comment, Splice::Unset(&key)), "{\n  \"a\": 1, // c\n  }");
    }

    /// `json` with numbered comments between its tokens and some trailing commas, as `dice` fall.
    fn commented(json: &str, dice: &[u8]) -> String {
        let (mut out, mut at, mut dice, mut last) = (String::new(), 0, dice.iter().cycle(), '{');
        while let Some(next) = json[at..].chars().next() {
            let end = if next == '"' { string_end(json, at) } else { at + next.len_utf8() };
            let roll = dice.next().unwrap();
            if "]}".contains(next) && !"[{".contains(last) && roll % 2 == 0 {
                out.push(',');
            }
            match roll % 7 {
                _ if !"\"[]{},: ".contains(next) => {}
                0 => out += &format!("/*<{at}> é\"]*/"),
                1 => out += &format!(" //<{at}> }}, \n"),
                2 => out += &format!("/*<{at}>\n*/"),
                _ => {}
            }
            last = if next.is_whitespace() { last } else { next };
            out += &json[at..end];
            at = end;
        }
        out
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

        #[test]
        fn an_edit_gives_the_intended_tree_and_keeps_the_comments_outside_its_value(
            json in texts(), dice in prop::collection::vec(any::<u8>(), 1..20), pick: Index,
        ) {
            let text = commented(&json, &dice);
            let (document, new) = (Document::from_text("", &text), config_core::map! { "x" => 1 });
            let tree = Jsonc::new().parse(&document, &mut Vec::new()).unwrap();
            prop_assert!(tree == Json::new().value(&json).unwrap());
            let mut paths: Vec<KeyPath> = Vec::new();
            tree.walk(|path, _| paths.push(path.clone()));
            let path = pick.get(&paths);
            let node = tree.at(path).unwrap();
            let marks = |text: &str| text.matches('<').count();
            let own = marks(&text[document.span_of(node).unwrap()]);

            let (child, mut intended) = (path.child("new"), tree.clone());
            let grow = match intended.at_mut(path).unwrap().as_list_mut() {
                Some(items) => {
                    items.push(new.clone());
                    Splice::Push(path, &new)
                }
                None => {
                    intended.set(&child, new.clone());
                    Splice::Set(&child, &new)
                }
            };
            let grown = Jsonc::new().splice(&document, grow).unwrap();
            prop_assert!(read(&grown) == intended && marks(&grown) == marks(&text), "{grown:?}");
            if node.is_container() {
                let added = if node.as_map().is_some() { child } else { path.child(node.items().len()) };
                let back = Jsonc::new().splice(&Document::from_text("", &grown), Splice::Unset(&added));
                prop_assert_eq!(&back.unwrap(), &text, "by way of {:?}", grown);
            }

            if !path.is_empty() {
                intended.remove(path);
                let shrunk = Jsonc::new().splice(&document, Splice::Unset(path)).unwrap();
                prop_assert!(read(&shrunk) == intended, "{shrunk:?}");
                // A key that is written twice loses both of its values.
                let is_repeated = json.matches("\"a\"").count() + json.matches("u0061").count() > 1
                    || json.matches(&Value::from(&*path.last().unwrap().as_name()).to_json()).count() > 1;
                prop_assert!(is_repeated || marks(&shrunk) + own == marks(&text), "{shrunk:?}");
            }
        }
    }
}

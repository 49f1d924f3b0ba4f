//! Changes valid JSON in place, in the layout that the text already has.

use std::ops::Range;

use config_core::{Segment, Value};

use super::comments::Commented;
use crate::format::{Json, Splice};

const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// `text`, which is valid JSON or blank, with one change made.
pub(super) fn splice(text: &str, change: Splice<'_>) -> String {
    if !text.contains(['{', '[']) {
        return splice(if text.contains("\r\n") { "{}\r\n" } else { "{}\n" }, change);
    }
    splice_commented(text, text, change)
}

/// `written` with one change made. `text` is the same with spaces in place of any comments.
pub(super) fn splice_commented(written: &str, text: &str, change: Splice<'_>) -> String {
    let root = text.find(['{', '[']).unwrap_or(0);
    let path = change.path();
    let layout = Layout::of(text, &Container::at(text, root));
    let (mut parent, mut depth) = (Container::at(text, root), 0);
    let last = path.len().saturating_sub(usize::from(!matches!(change, Splice::Push(..))));
    while let Some(member) = path[..last].get(depth).and_then(|segment| parent.find(text, segment))
        && text[member.value..].starts_with(['{', '['])
    {
        (parent, depth) = (Container::at(text, member.value), depth + 1);
    }
    let nested = |value: &Value| {
        let wrap = |inner, name: &Segment| config_core::map! { &*name.as_name() => inner };
        path[depth + 1..].iter().rev().fold(value.clone(), wrap)
    };
    let commented = Commented::new(written, text, &parent);
    let append = |name: Option<&str>, value: &Value| match &commented {
        Some(commented) => commented.append(&layout, name, value),
        None => vec![parent.append(text, &layout, name, value)],
    };
    let replacements = match (change, path.get(depth)) {
        (Splice::Push(_, item), _) => append(None, item),
        (Splice::Set(_, value), Some(segment)) => match parent.find(text, segment) {
            Some(member) => {
                // A container that was written on one line stays on one.
                let old = &text[member.value..member.end];
                let one_line = !old.contains('\n')
                    && old.starts_with(['{', '['])
                    && !Container::at(text, member.value).members.is_empty();
                let indent = indent_before(text, member.start).filter(|_| !one_line);
                vec![(member.value..member.end, layout.write(&nested(value), indent))]
            }
            None => append(Some(&segment.as_name()), &nested(value)),
        },
        (Splice::Unset(_), Some(segment)) => match &commented {
            Some(commented) => commented.remove(segment),
            None => parent.remove(text, &layout, segment),
        },
        (_, None) => Vec::new(),
    };
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in replacements {
        out.extend([&written[copied..range.start], &new]);
        copied = range.end;
    }
    out + &written[copied..]
}

/// How the text is laid out.
pub(super) struct Layout<'a> {
    pub(super) newline: &'static str,
    /// One level of indentation, or `None` for text on one line.
    pub(super) unit: Option<&'a str>,
    /// What follows a colon, and a comma on one line.
    pub(super) gap: &'static str,
}

impl<'a> Layout<'a> {
    fn of(text: &'a str, root: &Container) -> Self {
        let is_crlf = text.find('\n').is_some_and(|at| text[..at].ends_with('\r'));
        let first = root.members.first();
        let own_line = root.members.iter().find_map(|member| indent_before(text, member.start));
        let unit = own_line
            .map(|indent| indent.strip_prefix(line_indent(text, root.open)).unwrap_or(indent));
        let is_compact = first.is_some_and(|member| text[..member.value].ends_with(':'));
        Self {
            newline: if is_crlf { "\r\n" } else { "\n" },
            unit: unit.or(first.is_none().then_some("  ")),
            gap: if is_compact { "" } else { " " },
        }
    }

    /// An entry, or without a `name` an item.
    pub(super) fn member(&self, name: Option<&str>, value: &Value, indent: Option<&str>) -> String {
        let name = name.map(|name| format!("{}:{}", Value::from(name).to_json(), self.gap));
        name.unwrap_or_default() + &self.write(value, indent)
    }

    /// `value` over several lines, the first of which has `indent`, or without that on one.
    fn write(&self, value: &Value, indent: Option<&str>) -> String {
        let mut out = String::new();
        for (number, line) in value.to_json_pretty().lines().enumerate() {
            let content = line.trim_start_matches(' ');
            match indent.filter(|_| number > 0) {
                Some(indent) => {
                    let levels = (line.len() - content.len()) / 2;
                    out.extend([self.newline, indent, &self.unit.unwrap_or("  ").repeat(levels)]);
                }
                None if out.ends_with(',') => out.push_str(self.gap),
                None => {}
            }
            let (name, rest) =
                content.split_at(if content.starts_with('"') { string_end(content, 0) } else { 0 });
            match rest.strip_prefix(": ") {
                Some(rest) => out.extend([name, ":", self.gap, rest]),
                None => out.push_str(content),
            }
        }
        out
    }
}

/// An object or array in the text.
pub(super) struct Container {
    pub(super) open: usize,
    pub(super) close: usize,
    pub(super) members: Vec<Member>,
}

/// An entry or an item, by its offsets.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) start: usize,
    pub(super) value: usize,
    pub(super) end: usize,
}

pub(super) type Replacement = (Range<usize>, String);

impl Container {
    fn at(text: &str, open: usize) -> Self {
        let next = |from: usize| {
            text.len() - text[from..].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']).len()
        };
        let (mut members, mut start) = (Vec::new(), next(open + 1));
        while start < text.len() && !text[start..].starts_with(['}', ']']) {
            let value =
                if text[open..].starts_with('{') { next(string_end(text, start)) } else { start };
            let end = value_end(text, value);
            members.push(Member { start, value, end });
            start = next(end);
        }
        Self { open, close: start, members }
    }

    /// Whether the member at `position` is the one that `segment` names, or a repeat of it.
    pub(super) fn is_named(&self, text: &str, position: usize, segment: &Segment) -> bool {
        let Member { start, value, .. } = self.members[position];
        if start == value {
            return segment.as_index() == Some(position);
        }
        let quoted = &text[start..string_end(text, start)];
        if quoted.contains('\\') {
            Json::new().value(quoted).is_ok_and(|name| name.as_str() == Some(&segment.as_name()))
        } else {
            quoted[1..quoted.len() - 1] == segment.as_name()
        }
    }

    /// Of repeated keys the last one counts.
    fn find(&self, text: &str, segment: &Segment) -> Option<Member> {
        let position =
            (0..self.members.len()).rfind(|&position| self.is_named(text, position, segment))?;
        Some(self.members[position])
    }

    fn append(
        &self,
        text: &str,
        layout: &Layout<'_>,
        name: Option<&str>,
        value: &Value,
    ) -> Replacement {
        let member = |indent| layout.member(name, value, indent);
        let newline = layout.newline;
        if let Some(last) = self.members.last() {
            let new = match indent_before(text, last.start) {
                Some(indent) => format!(",{newline}{indent}{}", member(Some(indent))),
                None if self.members.len() == 1 => format!(",{}{}", layout.gap, member(None)),
                None => format!(",{}{}", space_before(text, last.start), member(None)),
            };
            return (last.end..last.end, new);
        }
        // The space inside an empty container stays, so that `remove` can give it back.
        let inside = &text[self.open + 1..self.close];
        let new = match layout.unit.filter(|_| inside.is_empty() || inside.contains('\n')) {
            Some(unit) => {
                let outer = line_indent(text, self.open);
                let indent = format!("{outer}{unit}");
                format!("{newline}{indent}{}{newline}{outer}", member(Some(&indent)))
            }
            None if inside.contains('\n') => member(None),
            None => format!("{inside}{}", member(None)),
        };
        (self.open + 1..self.open + 1, new)
    }

    /// The reverse of [`append`](Self::append), for any member.
    fn remove(&self, text: &str, layout: &Layout<'_>, segment: &Segment) -> Vec<Replacement> {
        let doomed = |position: &usize| self.is_named(text, *position, segment);
        let Some(last) = self.members.last() else { return Vec::new() };
        let Some(kept) = (0..self.members.len()).rfind(|position| !doomed(position)) else {
            let closing = format!("{}{}", layout.newline, line_indent(text, self.open));
            let spread = indent_before(text, self.members[0].start).is_some()
                && text[last.end..].starts_with(&closing);
            let end = last.end + if spread { closing.len() } else { 0 };
            return vec![(self.open + 1..end, String::new())];
        };
        let before =
            (0..kept).filter(doomed).map(|at| self.members[at].start..self.members[at + 1].start);
        before
            .chain(std::iter::once(self.members[kept].end..last.end))
            .map(|range| (range, String::new()))
            .collect()
    }
}

/// The offset after the string whose opening quote is at `start`.
pub(super) fn string_end(text: &str, start: usize) -> usize {
    let mut at = start + 1;
    while let Some(byte) = text.as_bytes().get(at) {
        at += if *byte == b'\\' { 2 } else { 1 };
        if *byte == b'"' {
            break;
        }
    }
    at.min(text.len())
}

/// The offset after the value at `start`.
fn value_end(text: &str, start: usize) -> usize {
    let (mut at, mut depth) = (start, 0usize);
    while let Some(byte) = text.as_bytes().get(at) {
        match byte {
            b',' | b'}' | b']' | b' ' | b'\t' | b'\r' | b'\n' if depth == 0 && at > start => break,
            b'"' => at = string_end(text, at) - 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    at
}

fn space_before(text: &str, at: usize) -> &str {
    &text[text[..at].trim_end_matches(SPACE).len()..at]
}

/// The indentation before `at`, if it is the first thing on its line.
pub(super) fn indent_before(text: &str, at: usize) -> Option<&str> {
    space_before(text, at).rsplit_once('\n').map(|(_, indent)| indent)
}

/// The indentation of the line that `at` is on.
pub(super) fn line_indent(text: &str, at: usize) -> &str {
    let line = &text[text[..at].rfind('\n').map_or(0, |end| end + 1)..at];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

#[cfg(test)]
pub(super) mod tests {
    use config_core::KeyPath;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    /// JSON in any layout, with repeated keys and odd spellings.
    pub(in crate::format::json) fn texts() -> impl Strategy<Value = String> {
        fn join(
            brackets: [char; 2],
            members: impl Strategy<Value = String>,
        ) -> impl Strategy<Value = String> {
            (prop::collection::vec((space(), members, space()), 0..4), space()).prop_map(
                move |(members, last)| {
                    let members: Vec<_> =
                        members.iter().map(|(a, member, b)| format!("{a}{member}{b}")).collect();
                    format!("{}{}{last}{}", brackets[0], members.join(","), brackets[1])
                },
            )
        }
        fn space() -> impl Strategy<Value = &'static str> {
            select(vec!["", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    "])
        }
        fn object(values: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
            let names = select(vec!["a", "b", "\\u0061", "é", "", "0", "q\\\"}"]);
            join(
                ['{', '}'],
                (names, space(), values)
                    .prop_map(|(name, gap, value)| format!("\"{name}\":{gap}{value}")),
            )
        }
        let scalars = select(vec![
            "1.50",
            "-0",
            "1e3",
            "null",
            "true",
            "\"\\\\\"",
            "\"], {\"",
            "\"\\ud800\"",
        ]);
        let values = scalars.prop_map(str::to_owned).prop_recursive(3, 24, 4, |inner| {
            prop_oneof![join(['[', ']'], inner.clone()), object(inner)]
        });
        (space(), object(values), space()).prop_map(|(a, root, b)| format!("{a}{root}{b}"))
    }

    fn read(text: &str) -> Value {
        Json::new().value(text).unwrap_or_else(|error| panic!("{error} in {text:?}"))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

        #[test]
        fn an_edit_gives_the_intended_tree_and_moves_no_other_byte(text in texts(), new in texts(), pick: Index) {
            let (tree, new) = (read(&text), read(&new));
            let mut paths: Vec<KeyPath> = Vec::new();
            tree.walk(|path, _| paths.push(path.clone()));
            let path = pick.get(&paths);
            let node = tree.at(path).unwrap();

            if node.is_container() {
                let mut intended = tree.clone();
                let (child, grown) = match intended.at_mut(path).unwrap().as_list_mut() {
                    Some(items) => {
                        items.push(new.clone());
                        (path.child(items.len() - 1), splice(&text, Splice::Push(path, &new)))
                    }
                    None => {
                        let deep = path.child("new").child("deep");
                        intended.set(&deep, new.clone());
                        (path.child("new"), splice(&text, Splice::Set(&deep, &new)))
                    }
                };
                prop_assert!(read(&grown) == intended, "{grown:?}");
                let same = text.bytes().zip(grown.bytes()).take_while(|(a, b)| a == b).count();
                prop_assert!(grown.as_bytes().ends_with(&text.as_bytes()[same..]), "not one insertion: {grown:?}");
                prop_assert_eq!(&splice(&grown, Splice::Unset(&child)), &text);
            }
            if !path.is_empty() {
                let mut intended = tree.clone();
                intended.set(path, new.clone());
                let changed = splice(&text, Splice::Set(path, &new));
                prop_assert!(read(&changed) == intended, "{changed:?}");
                let start = node.origin().offset();
                prop_assert!(changed.starts_with(&text[..start]));
                prop_assert_eq!(&changed[value_end(&changed, start)..], &text[value_end(&text, start)..]);

                intended.remove(path);
                let shrunk = splice(&text, Splice::Unset(path));
                prop_assert!(read(&shrunk) == intended, "{shrunk:?}");
                let parent = tree.at(path.parent()).unwrap().origin().offset();
                prop_assert!(shrunk.starts_with(&text[..parent]) && shrunk.ends_with(&text[value_end(&text, parent)..]));
                let mut old = text.chars();
                prop_assert!(shrunk.chars().all(|kept| old.any(|c| c == kept)), "not only removals: {shrunk:?}");
            }
        }
    }
}

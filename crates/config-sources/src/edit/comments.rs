//! Comments that go with a value from one file to another.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use config_core::{Document, Error, KeyPath, Origin, Segment, Value};

use super::{Editor, Target};
use crate::format::Format;
use crate::format::patch::{
    BLANKS, Patch, indent_before, line_end, line_start, next_line, skip_blanks,
};

/// Each comment's place is searched for, so those of a value that has more stay where they are.
const MAX_MOVED: usize = 1000;

/// The comments that were [taken](Editor::take_comments) from one value. `Debug` shows none.
#[derive(Clone, Default)]
pub struct Comments {
    /// The value or, for an item, its list.
    value: Value,
    /// Each with a key that counts from that value.
    taken: Vec<Comment>,
}

#[derive(Clone)]
struct Comment {
    key: KeyPath,
    /// Whether it follows something on its line.
    is_beside: bool,
    /// Its lines, without their marks.
    lines: Vec<String>,
    bytes: Range<usize>,
}

impl Comments {
    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.taken.is_empty()
    }
}

impl fmt::Debug for Comments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Comments").finish_non_exhaustive()
    }
}

impl Editor<'_> {
    /// Takes out the comments right above, beside and inside a key or an item that is about to move to
    /// `destination`. Some stay, above the value, where its removal leaves them: one that holds a secret
    /// or speaks to an editor, and all if the other format has no comments.
    pub fn take_comments(
        &mut self,
        key: &KeyPath,
        destination: &Target,
    ) -> Result<Comments, Error> {
        let path = self.locate(key)?;
        let (own, root, text) = (self.comments_of(&path)?, self.value()?, self.document().text());
        if own.is_empty() {
            return Ok(Comments::default());
        }
        let has_room = line_mark(&*destination.format).is_some() && own.len() <= MAX_MOVED;
        let secrets = self.rules.map(|rules| rules.secrets().clone()).unwrap_or_default();
        let names = path.iter().take_while(|segment| matches!(segment, Segment::Name(_))).count();
        let (first, indent) = line_of(self.document(), root, &path);
        let (mut patch, mut taken) = (Patch::new(text), Vec::new());
        for comment in own {
            let (bytes, written) = (comment.bytes.clone(), &text[comment.bytes.clone()]);
            let is_directive = written.starts_with("#:") || written.contains("$schema");
            if has_room && !is_directive && secrets.mask_text(written) == written {
                taken.push(Comment { key: comment.key[names..].into(), ..comment.clone() });
            } else if bytes.start < first {
                continue;
            } else {
                patch.insert(first, &format!("{indent}{}\n", written.replace("\r\n", "\n")));
            }
            if !comment.is_beside && skip_blanks(text, bytes.end) == line_end(text, bytes.end) {
                patch.remove_lines(bytes);
            } else {
                patch.remove(text[..bytes.start].trim_end_matches(BLANKS).len()..bytes.end);
            }
        }
        let value = root.at(&path[..names]).cloned().unwrap_or_default();
        let (text, intended) = (patch.finish(), root.clone());
        self.accept(&path, &text, &intended)?;
        Ok(Comments { value, taken })
    }

    /// Puts `comments` by the parts of `key` that they stood by, unless these have them already. For an
    /// item, `key` is its list.
    pub fn put_comments(&mut self, key: &KeyPath, comments: &Comments) -> Result<(), Error> {
        let Some(mark) = line_mark(&*self.target.format).filter(|_| !comments.is_empty()) else {
            return Ok(());
        };
        let path = self.locate(key)?;
        let (document, root) = (self.document().clone(), self.value()?.clone());
        let present = self.comments_of(&path)?.into_iter().map(|it| (it.key, it.lines));
        let (text, present) = (document.text(), HashSet::<_>::from_iter(present));
        let ends = self.target.format.comments(text).into_iter().map(|bytes| bytes.end);
        let mut commented = HashSet::<_>::from_iter(ends);
        let mut patches = [Patch::new(text), Patch::new(text)];
        for comment in &comments.taken {
            let key = counterpart(&comments.value, &comment.key, &root, &path);
            let (start, indent) = line_of(&document, &root, &key);
            if present.contains(&(key, comment.lines.clone())) {
                continue;
            }
            let above = comment.lines.iter().map(|line| format!("{indent}{mark}{line}\n"));
            let (above, end) = (String::from_iter(above), line_end(text, start));
            match &comment.lines[..] {
                [line] if comment.is_beside && commented.insert(end) => {
                    patches[0].insert(end, &format!(" {mark}{line}"));
                }
                _ => patches[0].insert(start, &above),
            }
            patches[1].insert(start, &above);
        }
        // Where a comment beside a value would become part of it, all of them go above.
        let [as_they_were, above] = patches.map(Patch::finish);
        self.accept(&path, &as_they_were, &root).or_else(|_| self.accept(&path, &above, &root))
    }

    /// The comments that belong to `path` or to something in it, in order. A comment belongs to its own
    /// line or, if it is alone there, to the line right below.
    fn comments_of(&self, path: &KeyPath) -> Result<Vec<Comment>, Error> {
        let (document, root, text) = (self.document(), self.value()?, self.document().text());
        let all = self.target.format.comments(text);
        let Some(value) = root.at(path).filter(|_| !all.is_empty()) else { return Ok(Vec::new()) };
        let (starts, whole) = (starts(document, root), document.span_of(value).unwrap_or_default());
        let first_from = |offset: usize| starts.partition_point(|(at, _)| *at < offset);
        let on_line = |line| subject(&starts[first_from(line)..first_from(line_end(text, line))]);
        let (mut found, mut line, mut owner) = (Vec::new(), usize::MAX, None);
        for bytes in all.into_iter().rev() {
            let is_beside = indent_before(text, bytes.start).is_none();
            let (before, after) = starts.split_at(first_from(bytes.start));
            let previous = before.last().map(|(_, key)| key);
            if bytes.start < line {
                let below = std::mem::replace(&mut line, line_start(text, bytes.start));
                owner = on_line(line).or_else(|| match next_line(text, bytes.end) {
                    _ if is_beside => closed_since(document, root, previous?, line),
                    Some(next) if next == below => owner.clone(),
                    next => on_line(next?),
                });
            }
            let is_own = |key: &&KeyPath| key.starts_with(path);
            let inside = previous.filter(|key| is_own(key) && bytes.start < whole.end);
            let next = after.first().map(|(_, key)| key).filter(is_own);
            if let Some(key) = owner.as_ref().filter(is_own).or(inside.and(next)).or(inside) {
                let lines = words(&text[bytes.clone()]);
                found.push(Comment { key: key.clone(), is_beside, lines, bytes });
            }
        }
        found.reverse();
        Ok(found)
    }
}

/// How a comment starts in `format`, if it has any.
fn line_mark(format: &dyn Format) -> Option<&'static str> {
    ["#", "//"].into_iter().find(|mark| !format.comments(mark).is_empty())
}

/// The lines of a comment, without its marks.
fn words(comment: &str) -> Vec<String> {
    if let Some(line) = comment.strip_prefix('#').or(comment.strip_prefix("//")) {
        return vec![line.trim_end().to_owned()];
    }
    let inside = comment.trim_start_matches("/*").trim_end_matches("*/").trim();
    let lines = inside.split(['\r', '\n']).map(|line| line.trim().trim_start_matches('*').trim());
    lines.filter(|line| !line.is_empty()).map(|line| format!(" {line}")).collect()
}

/// Where each name and each value starts, in the order of the text, outer ones first.
fn starts(document: &Document, root: &Value) -> Vec<(usize, KeyPath)> {
    let mut found = Vec::new();
    root.walk(|key, node| {
        // A header such as `[[name]]` starts its value before its name.
        let is_in_header = |name: &Origin| {
            let gap = document.text().get(node.origin().offset()..name.offset());
            gap.is_some_and(|gap| gap.starts_with('[') && !gap.contains('\n'))
        };
        let name = name_origin(root, key).filter(|name| !is_in_header(name));
        let origins = name.into_iter().chain([node.origin()]);
        let own = origins.filter(|origin| !key.is_empty() && document.holds(*origin));
        found.extend(own.map(|origin| (origin.offset(), key.clone())));
    });
    found.sort_by_key(|(offset, key)| (*offset, key.len()));
    found
}

fn name_origin(root: &Value, key: &KeyPath) -> Option<Origin> {
    root.at(key.parent())?.as_map()?.key_origin(&key.last()?.as_name())
}

/// What a line is about, given what starts on it: the innermost key that holds all its values.
fn subject(starts: &[(usize, KeyPath)]) -> Option<KeyPath> {
    let mut common = starts.last()?.1.clone();
    for pair in starts.windows(2).filter(|pair| !pair[1].1.starts_with(&pair[0].1)) {
        let same = common.iter().zip(pair[0].1.iter()).take_while(|(one, other)| one == other);
        common.truncate(same.count());
    }
    Some(common)
}

/// The outermost value around `key` that ends on the line that starts at `line`.
fn closed_since(document: &Document, root: &Value, key: &KeyPath, line: usize) -> Option<KeyPath> {
    let this_line = line..=line_end(document.text(), line);
    let ends_here = |key: &&[Segment]| {
        let span = root.at(key).and_then(|value| document.span_at(value.origin()));
        span.is_some_and(|span| this_line.contains(&span.end))
    };
    (1..=key.len()).map(|len| &key[..len]).find(ends_here).map(KeyPath::from)
}

/// The start and the indentation of the line on which `key` starts.
fn line_of<'a>(document: &'a Document, root: &Value, key: &KeyPath) -> (usize, &'a str) {
    let origin = name_origin(root, key).or_else(|| Some(root.at(key)?.origin()));
    let offset = origin.filter(|origin| document.holds(*origin)).map_or(0, |it| it.offset());
    let (text, start) = (document.text(), line_start(document.text(), offset));
    (start, &text[start..skip_blanks(text, start)])
}

/// The key in `root` of what `moved` has at `key`, now that it is at `place`, as far as it is there. An
/// item may have another index.
fn counterpart(moved: &Value, key: &KeyPath, root: &Value, place: &KeyPath) -> KeyPath {
    let mut found = place.clone();
    for (depth, segment) in key.iter().enumerate() {
        let (old, here) = (moved.at(&key[..=depth]), root.at(&found));
        let next = match segment {
            Segment::Index(_) => here
                .and_then(|list| list.items().iter().position(|item| Some(item) == old))
                .map(Segment::Index),
            name => here.and_then(|map| map.get(&name.as_name())).map(|_| name.clone()),
        };
        let Some(next) = next else { break };
        found.push(next);
    }
    found
}

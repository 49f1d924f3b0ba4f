//! Changes one value in the text and leaves the rest as it is written. A printer of whole
//! documents would respell line ends and regroup dotted keys.

use std::ops::Range;

use config_core::{Document, Error, KeyPath, Segment, Value};

use super::node::{Kind, Node};
use super::{read, write};
use crate::format::Splice;
use crate::format::patch::{
    Patch, check_depth, line_end, line_start, lines_below, nest, next_line, next_token,
    no_such_place, previous_line_end, skip_blanks,
};

pub(super) fn splice(document: &Document, change: Splice<'_>) -> Result<String, Error> {
    let path = change.path();
    if let Splice::Set(_, value) | Splice::Push(_, value) = change {
        check_depth(path, value)?;
        write::check(path, value)?;
    }
    let parsed = read::parse(document)?;
    let tree = &parsed.root;
    let mut trail = vec![parsed.root()];
    while let Some(child) = path.get(trail.len() - 1).and_then(|s| trail[trail.len() - 1].child(s))
    {
        trail.push(child);
    }
    let text = document.text();
    let editor = Splicer { text, tree, path, trail, patch: Patch::new(text) };
    match (change, tree.at(path)) {
        _ if path.is_empty() => Err(no_such_place(path)),
        (Splice::Set(_, value), old) if old == Some(value) => Ok(text.to_owned()),
        (Splice::Set(_, value), _) => editor.set(value),
        (Splice::Unset(_), None) => Ok(text.to_owned()),
        (Splice::Unset(_), Some(_)) => editor.unset(),
        (Splice::Push(_, item), Some(list)) if list.as_list().is_some() => editor.push(item),
        (Splice::Push(..), _) => Err(no_such_place(path)),
    }
}

struct Splicer<'a> {
    text: &'a str,
    tree: &'a Value,
    path: &'a [Segment],
    /// The root, and a node for each segment of `path` as far as they exist.
    trail: Vec<Node<'a>>,
    patch: Patch<'a>,
}

impl<'a> Splicer<'a> {
    fn set(mut self, value: &Value) -> Result<String, Error> {
        let depth = self.trail.len() - 1;
        let (node, rest) = (self.trail[depth], &self.path[depth..]);
        match rest.split_first() {
            Some((name, rest)) if node.is_table() => {
                self.add(&name.as_name(), &nest(rest, value));
            }
            _ => return self.replace(&nest(rest, value)),
        }
        Ok(self.patch.finish())
    }

    fn replace(mut self, new: &Value) -> Result<String, Error> {
        let depth = self.trail.len() - 1;
        let (node, path) = (self.trail[depth], KeyPath::from(&self.path[..depth]));
        if let Some(span) = written_value(node) {
            self.patch.replace(span.clone(), &write::in_place_of(&self.text[span], new));
        } else if let Some(header) = header(node).filter(|_| new.as_map().is_some()) {
            let (own, others): (Vec<_>, _) =
                self.statements(node).into_iter().partition(|lines| lines.start == header.start);
            for lines in others {
                self.remove_statement(lines);
            }
            let pairs = write::pairs(new).into_iter().map(|pair| format!("\n{pair}"));
            let nested = write::subsections(&path, new).into_iter().map(|s| format!("\n\n{s}"));
            let body = line_end(self.text, header.end)..line_end(self.text, own[0].end);
            self.patch.replace(body, &pairs.chain(nested).collect::<String>());
        } else if self.trail[depth - 1].kind == Kind::Tables {
            let mut list = self.tree.at(path.parent()).cloned().unwrap_or_default();
            list.set(&path[depth - 1..], new.clone());
            self.trail.pop();
            return self.replace(&list);
        } else {
            self.remove();
            return again(self.text, &self.patch.finish(), Splice::Set(&path, new));
        }
        Ok(self.patch.finish())
    }

    fn push(mut self, item: &Value) -> Result<String, Error> {
        let node = self.trail[self.path.len()];
        if let Some(span) = written_value(node) {
            let last = self.items(node).pop();
            self.patch.push_item(span, last, "", &write::inline(item));
        } else if item.as_map().is_some() {
            self.add_sections(node, &write::sections(&self.path.into(), &Value::from_iter([item])));
        } else {
            let old = self.tree.at(self.path).map_or(&[][..], Value::items);
            return self.replace(&old.iter().chain([item]).collect());
        }
        Ok(self.patch.finish())
    }

    fn unset(mut self) -> Result<String, Error> {
        let (parent, path) = (self.trail[self.path.len() - 1], &self.path[..self.path.len() - 1]);
        self.remove();
        let edited = self.patch.finish();
        // Such a parent is written only as a part of its children's keys.
        let vanishes = !path.is_empty()
            && header(parent).or(written_value(parent)).is_none()
            && parent.children().count() == 1;
        match parent.kind {
            Kind::Tables if vanishes => {
                again(self.text, &edited, Splice::Set(path, &Vec::new().into()))
            }
            _ if vanishes => again(self.text, &edited, Splice::Set(path, &Value::empty_map())),
            _ => Ok(edited),
        }
    }

    /// Removes the last node of the trail.
    fn remove(&mut self) {
        let depth = self.trail.len() - 1;
        let (node, (_, holder)) = (self.trail[depth], self.holder(depth - 1));
        if written_value(holder).is_none() {
            for lines in self.statements(node) {
                self.remove_statement(lines);
            }
            return;
        }
        let items = self.items(holder);
        let gone = written_value(node).map_or_else(|| values(node), |span| vec![span]);
        let doomed: Vec<usize> =
            gone.iter().map(|value| items.partition_point(|item| item.end < value.end)).collect();
        self.patch.remove_items(&items, &doomed, pad(holder));
    }

    /// Removes a pair, or a section with the blank line above it.
    fn remove_statement(&mut self, lines: Range<usize>) {
        let start = line_start(self.text, lines.start);
        let above = previous_line_end(self.text, start);
        let is_section = self.text[lines.start..].starts_with('[');
        let has_gap = is_section && line_start(self.text, above) == above;
        self.patch.remove_lines(if has_gap { above } else { start }..lines.end);
    }

    /// Adds a key to the table at the end of the trail.
    fn add(&mut self, name: &str, value: &Value) {
        let depth = self.trail.len() - 1;
        let (table, path) = (self.trail[depth], KeyPath::from(&self.path[..depth]));
        let (holder_depth, holder) = self.holder(depth);
        let pair = write::pair(&path[holder_depth..], name, value);
        if let Some(span) = written_value(holder) {
            let last = self.items(holder).pop();
            return self.patch.push_item(span, last, pad(holder), &pair);
        }
        if write::has_headers(value) && table.kind != Kind::Dotted {
            return self.add_sections(table, &write::sections(&path.child(name), value));
        }
        // Some readers let no dotted key into a table that a header further up has implied.
        let opens_at = header(holder).map_or(0, |header| header.start);
        let implied = self.trail.get(holder_depth + 1).filter(|child| child.kind == Kind::Implied);
        if implied.is_some_and(|&child| self.statements(child)[0].start < opens_at) {
            let entry = nest(&[name.into()], value);
            return self.add_sections(table, &write::sections(&path, &entry));
        }
        match values(table).pop().or_else(|| values(holder).pop()).or(header(holder)) {
            Some(last) => {
                let start = line_start(self.text, last.start);
                let indent = &self.text[start..skip_blanks(self.text, start)];
                self.patch.insert_below(last.end, &format!("{indent}{pair}"));
            }
            None => self.add_first(&pair),
        }
    }

    /// Adds the root's first pair, above the first header and the comment that leads to it.
    fn add_first(&mut self, pair: &str) {
        let (text, header) = (self.text, next_token(self.text, 0));
        if header == text.len() {
            return self.patch.append(pair);
        }
        let mut at = line_start(text, header);
        for passes in [|line: &str| line.starts_with('#'), |line: &str| line.is_empty()] {
            while at > 0 {
                let above = line_start(text, previous_line_end(text, at));
                // Taplo looks for a `#:schema` directive on the first line.
                if !passes(text[above..at].trim()) || text[above..].starts_with("#:") {
                    break;
                }
                at = above;
            }
        }
        self.patch.insert(at, &format!("{pair}\n"));
    }

    /// Adds sections after everything that `node` holds.
    fn add_sections(&mut self, node: Node<'_>, sections: &str) {
        let last = self.statements(node).pop().filter(|_| self.trail.len() > 1);
        let Some(Range { end, .. }) = last else {
            let gap = if self.text.is_empty() { "" } else { "\n" };
            return self.patch.append(&format!("{gap}{sections}"));
        };
        // Comments right below stay with their table, unless they lead to the next header.
        let comments =
            lines_below(self.text, end).take_while(|(_, line)| line.trim_start().starts_with('#'));
        let last_comment = comments.last().map(|(start, _)| start).filter(|&start| {
            next_line(self.text, start)
                .is_none_or(|next| !self.text[skip_blanks(self.text, next)..].starts_with('['))
        });
        self.patch.insert_below(last_comment.unwrap_or(end), &format!("\n{sections}"));
    }

    /// The innermost node of the trail, up to `depth`, with brackets or a header, or else the root.
    fn holder(&self, depth: usize) -> (usize, Node<'a>) {
        let holds = |&depth: &usize| {
            header(self.trail[depth]).or(written_value(self.trail[depth])).is_some()
        };
        let depth = (1..=depth).rev().find(holds).unwrap_or(0);
        (depth, self.trail[depth])
    }

    /// What stands between the commas of an array or an inline table.
    fn items(&self, container: Node<'_>) -> Vec<Range<usize>> {
        let mut comma = written_value(container).map_or(0, |span| span.start);
        let item = |value: Range<usize>| {
            let start = next_token(self.text, comma + 1);
            comma = next_token(self.text, value.end);
            start..value.end
        };
        values(container).into_iter().map(item).collect()
    }

    /// The pairs, and the sections from header to last pair, that write `node`, in their order.
    fn statements(&self, node: Node<'_>) -> Vec<Range<usize>> {
        let (mut found, mut pending) = (Vec::new(), vec![(node, false)]);
        while let Some((node, mut covered)) = pending.pop() {
            if let Some(value) = written_value(node) {
                let start = || skip_blanks(self.text, line_start(self.text, value.start));
                found.extend((!covered).then(|| start()..value.end));
                continue;
            }
            if let Some(header) = header(node) {
                found.push(header.start..values(node).pop().unwrap_or(header).end);
                covered = true;
            }
            pending.extend(node.children().map(|child| (child, covered)));
        }
        found.sort_by_key(|lines| lines.start);
        found
    }
}

/// Makes a further change to an edited text, which may have lost every line break of the `old` one.
fn again(old: &str, edited: &str, change: Splice<'_>) -> Result<String, Error> {
    let new = splice(&Document::from_text("the edited text", edited), change)?;
    let lost_breaks = old.contains("\r\n") && !edited.contains('\n');
    Ok(if lost_breaks { new.replace('\n', "\r\n") } else { new })
}

/// Where a node is written, if it stands after a `=` or in an array.
fn written_value(node: Node<'_>) -> Option<Range<usize>> {
    node.span(Kind::Written)
}

/// The `[header]` of a table that has one.
fn header(node: Node<'_>) -> Option<Range<usize>> {
    node.span(Kind::Section)
}

/// The values written right in a container, under dotted keys too, in their order.
fn values(container: Node<'_>) -> Vec<Range<usize>> {
    let (mut found, mut pending) = (Vec::new(), vec![container]);
    while let Some(node) = pending.pop() {
        for child in node.children() {
            match written_value(child) {
                Some(span) => found.push(span),
                None if child.is_table() && header(child).is_none() => {
                    pending.push(child);
                }
                None => {}
            }
        }
    }
    found.sort_by_key(|span| span.start);
    found
}

fn pad(container: Node<'_>) -> &'static str {
    if container.is_table() { " " } else { "" }
}

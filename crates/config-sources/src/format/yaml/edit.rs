//! Changes one value in the text and leaves the rest as it is written.

use std::ops::Range;

use config_core::{Diagnostic, Document, Error, ErrorKind, Segment, Severity, Value};

use super::outline::{Form, Id, Node, indicators, outline};
use super::write::{self, Writer, new_line};
use super::{Dialect, libyaml, read};
use crate::codes;
use crate::format::Splice;
use crate::format::patch::{
    BLANKS, Patch, check_depth, indent_before, line_end, line_start, lines_below, nest, next_line,
    next_token, no_such_place, previous_line_end, skip_blanks,
};

pub(super) fn splice(
    dialect: Dialect,
    document: &Document,
    change: Splice<'_>,
) -> Result<String, Error> {
    let (tree, omitted) = read::read_noting_omitted(dialect, document, &mut Vec::new())?;
    if let Some(plain) = libyaml::with_plain_breaks(dialect, document.text()) {
        let mut obstacle = libyaml::old_break(document, &plain, 0);
        obstacle.severity = Severity::Error;
        return Err(Error::from_diagnostic(ErrorKind::Refused, obstacle));
    }
    let nodes = outline(dialect, document)?;
    let text = document.text();
    let writer = layout(dialect, text, &nodes);
    let mut editor = Splicer { document, text, nodes: &nodes, writer, patch: Patch::new(text) };
    let is_written = |old: &&Value| !(old.is_null() && omitted.contains(&old.origin()));
    match change {
        Splice::Set(path, value) if tree.at(path).filter(is_written) == Some(value) => {}
        Splice::Set(path, value) => editor.set(&tree, path, value)?,
        Splice::Unset(path) if tree.at(path).is_none() => {}
        Splice::Unset(path) => return editor.unset(&tree, path),
        Splice::Push(path, item) => editor.push(&tree, path, item)?,
    }
    Ok(editor.patch.finish())
}

/// Takes the indentation from the first map and the first list that stand under a key.
fn layout(dialect: Dialect, text: &str, nodes: &[Node]) -> Writer {
    let indent = |is_map: bool| {
        nodes.iter().filter(|map| map.form == Form::Block && map.is_map).find_map(|map| {
            let mut children = map.children.iter().map(|&child| &nodes[child]);
            let child = children.find(|node| node.form == Form::Block && node.is_map == is_map)?;
            column(text, child.span.start).checked_sub(column(text, map.span.start))
        })
    };
    let map_indent = indent(true).unwrap_or(2).max(1);
    Writer { dialect, map_indent, list_indent: indent(false).unwrap_or(map_indent) }
}

fn column(text: &str, at: usize) -> usize {
    at - line_start(text, at)
}

struct Splicer<'a> {
    document: &'a Document,
    text: &'a str,
    nodes: &'a [Node],
    writer: Writer,
    patch: Patch<'a>,
}

/// A node and the container that it stands in.
#[derive(Clone, Copy)]
struct NodeInParent {
    id: Id,
    parent: Option<Id>,
}

impl Splicer<'_> {
    fn set(&mut self, tree: &Value, path: &[Segment], value: &Value) -> Result<(), Error> {
        check_depth(path, value)?;
        if self.nodes.first().is_none_or(|root| root.form == Form::Omitted && root.tag.is_none()) {
            self.fill_empty_document(&nest(path, value));
            return Ok(());
        }
        let (place, rest) = self.follow(tree, path)?;
        let (node, new) = (&self.nodes[place.id], nest(rest, value));
        if rest.is_empty() || !node.is_map {
            self.refuse_shared(place.id..node.last + 1)?;
            self.replace(place, &new);
        } else {
            self.add(place, &new);
        }
        Ok(())
    }

    fn push(&mut self, tree: &Value, path: &[Segment], item: &Value) -> Result<(), Error> {
        check_depth(path, item)?;
        if path.is_empty() || tree.at(path).and_then(Value::as_list).is_none() {
            return Err(no_such_place(path));
        }
        let place = self.container(tree, path)?;
        self.add(place, &Value::from_iter([item]));
        Ok(())
    }

    fn unset(mut self, tree: &Value, path: &[Segment]) -> Result<String, Error> {
        let (last, parent) = path.split_last().ok_or_else(|| no_such_place(path))?;
        let place = self.container(tree, parent)?;
        let node = &self.nodes[place.id];
        let doomed: Vec<usize> = self.matches(node, last).collect();
        for &index in &doomed {
            let (first, value) = self.entry(node, index);
            self.refuse_shared(first..self.nodes[value].last + 1)?;
        }
        let count = self.count(node);
        match node.form {
            Form::Block if doomed.len() == count => self.empty(place),
            Form::Block => self.remove_entries(node, &doomed),
            Form::Pair if !doomed.is_empty() => self.patch.replace(node.span.clone(), "{}"),
            _ => {
                let items: Vec<_> = (0..count).map(|index| self.extent(node, index)).collect();
                self.patch.remove_items(&items, &doomed, "");
            }
        }
        let merge = self.merge_key(node).map(|key| self.through_alias(key));
        let edited = self.patch.finish();
        if let Some(refusal) = merge {
            let document = Document::from_text("", &edited);
            if read::read(self.writer.dialect, &document, &mut Vec::new())?.at(path).is_some() {
                return Err(refusal);
            }
        }
        Ok(edited)
    }

    /// Goes as far along `path` as is written, and returns what is left of it.
    fn follow<'p>(
        &self,
        tree: &Value,
        path: &'p [Segment],
    ) -> Result<(NodeInParent, &'p [Segment]), Error> {
        let mut place = NodeInParent { id: 0, parent: None };
        for (depth, segment) in path.iter().enumerate() {
            let node = &self.nodes[place.id];
            let is_container = |depth| tree.at(&path[..depth]).is_some_and(Value::is_container);
            if node.last_alias.is_some() {
                return Err(self.shared(node));
            }
            if let Some(index) = self.matches(node, segment).last() {
                place = NodeInParent { id: self.entry(node, index).1, parent: Some(place.id) };
                continue;
            }
            return match self.merge_key(node) {
                Some(key) if depth + 1 < path.len() && is_container(depth + 1) => {
                    Err(self.through_alias(key))
                }
                _ if node.form == Form::Alias && is_container(depth) => {
                    Err(self.through_alias(node))
                }
                _ => Ok((place, &path[depth..])),
            };
        }
        Ok((place, &[]))
    }

    /// The list or map at `path`, which the tree has, if it can be changed alone.
    fn container(&self, tree: &Value, path: &[Segment]) -> Result<NodeInParent, Error> {
        let (place, rest) = self.follow(tree, path)?;
        let node = &self.nodes[place.id];
        if node.form == Form::Alias || !rest.is_empty() {
            return Err(self.through_alias(self.merge_key(node).unwrap_or(node)));
        }
        node.last_alias.map_or(Ok(place), |_| Err(self.shared(node)))
    }

    fn count(&self, container: &Node) -> usize {
        container.children.len() / if container.is_map { 2 } else { 1 }
    }

    /// The first node of an entry or item, and its value.
    fn entry(&self, container: &Node, index: usize) -> (Id, Id) {
        if container.is_map {
            (container.children[2 * index], container.children[2 * index + 1])
        } else {
            (container.children[index], container.children[index])
        }
    }

    fn extent(&self, container: &Node, index: usize) -> Range<usize> {
        let (first, value) = self.entry(container, index);
        self.nodes[first].entry..self.nodes[value].span.end
    }

    /// The entries that `segment` names.
    fn matches(&self, container: &Node, segment: &Segment) -> impl Iterator<Item = usize> {
        let name = segment.as_name();
        (0..self.count(container)).filter(move |&index| {
            let key = &self.nodes[self.entry(container, index).0];
            if container.is_map {
                !key.is_merge && key.name.as_deref() == Some(&name)
            } else {
                segment.as_index() == Some(index)
            }
        })
    }

    fn merge_key(&self, map: &Node) -> Option<&Node> {
        let mut keys = map.children.iter().step_by(2).map(|&key| &self.nodes[key]);
        keys.find(|key| map.is_map && key.is_merge)
    }

    /// Refuses to drop nodes that an alias elsewhere repeats.
    fn refuse_shared(&self, ids: Range<Id>) -> Result<(), Error> {
        let is_shared = |node: &&Node| node.last_alias.is_some_and(|alias| alias >= ids.end);
        self.nodes[ids.clone()].iter().find(is_shared).map_or(Ok(()), |node| Err(self.shared(node)))
    }

    fn shared(&self, node: &Node) -> Error {
        self.refusal(node, "an alias repeats this value, so the edit would change other keys too")
    }

    fn through_alias(&self, node: &Node) -> Error {
        self.refusal(node, "the value comes through this alias or merge, and is written elsewhere")
    }

    fn refusal(&self, node: &Node, message: &str) -> Error {
        let diagnostic = Diagnostic::error(codes::YAML_ALIAS, message)
            .with_help("edit the file by hand, or write the value out in place of the alias")
            .in_document(self.document, node.span.start);
        Error::from_diagnostic(ErrorKind::Refused, diagnostic)
    }

    fn fill_empty_document(&mut self, map: &Value) {
        let lines = self.writer.block(map, 0);
        let end_marker = next_token(self.text, self.nodes.first().map_or(0, |root| root.head));
        if end_marker < self.text.len() {
            self.patch.insert(end_marker, &format!("{lines}\n"));
        } else {
            self.patch.append(&lines);
        }
    }

    /// Adds the one entry or item of `new` to a container of its kind.
    fn add(&mut self, place: NodeInParent, new: &Value) {
        let node = &self.nodes[place.id];
        let last = self.count(node).checked_sub(1).map(|index| self.extent(node, index));
        if node.form == Form::Block {
            return self.add_lines(node, last.map_or(node.span.start, |last| last.start), new);
        }
        // Removing the last entry of a block gives `{}` back.
        let unfolds = place.parent.is_some()
            && !node.in_flow
            && node.tag.is_none()
            && matches!(&self.text[node.head..node.span.end], " {}" | " []")
            && new.items().first().is_none_or(|item| !item.is_leaf());
        let item = match new.items() {
            [item] => self.writer.inline(item, true),
            _ => self.writer.pairs(new),
        };
        if unfolds {
            self.replace(place, new);
        } else if node.form == Form::Pair {
            self.patch.insert(node.span.start, "{");
            self.patch.insert(node.span.end, &format!(", {item}}}"));
        } else {
            self.patch.push_item(node.span.clone(), last, "", &item);
        }
    }

    fn add_lines(&mut self, block: &Node, last_entry: usize, new: &Value) {
        let column = column(self.text, block.span.start);
        let lines = self.writer.block(new, column);
        let leaf = &self.nodes[block.last];
        if matches!(leaf.form, Form::BlockText(_)) && leaf.span.end == self.text.len() {
            // A line break after the file's last line would become part of its text.
            if block.is_map {
                return self.patch.insert(last_entry, &(lines + &new_line(column)));
            }
            let header = indicators(self.text, leaf.span.start);
            if self.writer.dialect == Dialect::PyYaml && !header.contains('-') {
                let stripping = header.replace('+', "") + "-";
                self.patch.replace(leaf.span.start..leaf.span.start + header.len(), &stripping);
            }
        }
        // Comments that are indented further belong to the entry above.
        let is_inner = |&(start, line): &(usize, &str)| {
            let at = skip_blanks(self.text, start);
            at - start > column && line[at - start..].starts_with('#')
        };
        let end = lines_below(self.text, block.span.end).take_while(is_inner).last();
        let at = end.map_or(block.span.end, |(start, _)| start);
        self.patch.insert_below(at, &format!("{}{lines}", " ".repeat(column)));
    }

    fn replace(&mut self, place: NodeInParent, new: &Value) {
        let (text, node) = (self.text, &self.nodes[place.id]);
        let Range { start, end } = node.span;
        let parent = place.parent.map(|parent| &self.nodes[parent]);
        let outer = parent.map_or(0, |parent| column(text, parent.span.start));
        let under_key = parent.is_some_and(|parent| parent.is_map);
        if let Some(tag) = &node.tag {
            let before = text[..tag.start].trim_end_matches(BLANKS).len();
            if indent_before(text, tag.start).is_some() || node.in_flow && !under_key {
                self.patch.remove(tag.start..skip_blanks(text, tag.end).min(start))
            } else {
                self.patch.remove(before..tag.end)
            }
        }
        if under_key && !node.is_led {
            let gap = if node.in_flow { String::new() } else { new_line(outer) };
            let at = if node.in_flow { start } else { line_end(text, start) };
            return self.patch.insert(at, &format!("{gap}: {}", self.writer.inline(new, true)));
        }

        let stays_flow = node.in_flow || node.form == Form::Flow && !node.children.is_empty();
        let is_inline = new.is_leaf() || stays_flow;
        let inline = match (node.form, new.as_str()) {
            (Form::Quoted(quote), Some(content)) => write::quoted(content, quote),
            _ => self.writer.inline(new, node.in_flow),
        };
        let is_compact = !under_key && !node.anchor && node.tag.is_none();
        let own_line = node.form != Form::Omitted && indent_before(text, start).is_some();
        let here = column(text, start);
        match node.form {
            Form::Omitted if is_inline => self.patch.insert(start, &format!(" {inline}")),
            Form::BlockText(indent) if is_inline => {
                let literal = (new.as_str().zip(indent))
                    .filter(|_| end < text.len() && !self.is_followed_by_indented(end, indent))
                    .and_then(|(content, indent)| write::literal(content, indent));
                let (header, body) = literal.unwrap_or((&inline, String::new()));
                self.patch.replace(start..start + indicators(text, start).len(), header);
                self.patch.replace(line_end(text, start)..end, &body);
            }
            Form::Block if is_inline && own_line && parent.is_some() => {
                self.patch.insert(node.head, &format!(" {inline}"));
                self.patch.remove_lines(start..end);
            }
            _ if is_inline => self.patch.replace(start..end, &inline),
            // A list may stand at its key's own column, and a map may not.
            Form::Block if !under_key || here > outer || new.as_list().is_some() => {
                self.patch.replace(start..line_end(text, end), &self.writer.block(new, here));
            }
            Form::Plain | Form::Quoted(_) | Form::Alias | Form::Flow
                if is_compact && (own_line || parent.is_some()) =>
            {
                self.patch.replace(start..end, &self.writer.block(new, here));
            }
            _ => {
                let indent = if under_key { self.writer.indent(new) } else { 2 };
                let column = parent.map_or(0, |_| outer + indent);
                let from = if own_line {
                    previous_line_end(text, line_start(text, start))
                } else {
                    text[..start].trim_end_matches(BLANKS).len().max(node.head)
                };
                if matches!(node.form, Form::BlockText(_)) && !own_line {
                    self.patch.remove(from..start + indicators(text, start).len());
                    self.patch.remove(line_end(text, start)..end);
                } else {
                    self.patch.remove(from..if own_line { line_end(text, end) } else { end });
                }
                let lines = new_line(column) + &self.writer.block(new, column);
                self.patch.insert(line_end(text, end), &lines);
            }
        }
    }

    /// Whether a block scalar that ended at `end` would take in what follows.
    fn is_followed_by_indented(&self, end: usize, indent: Option<usize>) -> bool {
        let next = lines_below(self.text, end).find(|(_, line)| !line.is_empty());
        next.is_some_and(|(start, _)| Some(skip_blanks(self.text, start) - start) >= indent)
    }

    /// Removes every entry of a block, which would read as null without brackets.
    fn empty(&mut self, place: NodeInParent) {
        let node = &self.nodes[place.id];
        let brackets = if node.is_map { "{}" } else { "[]" };
        if indent_before(self.text, node.span.start).is_none() {
            return self.patch.replace(node.span.clone(), brackets);
        }
        if place.parent.is_some() || node.tag.is_some() {
            self.patch.insert(node.head, &format!(" {brackets}"));
        }
        for index in 0..self.count(node) {
            self.patch.remove_lines(self.extent(node, index));
        }
    }

    /// Removes some entries of a block, but not all.
    fn remove_entries(&mut self, block: &Node, doomed: &[usize]) {
        let text = self.text;
        for run in doomed.chunk_by(|a, b| a + 1 == *b) {
            let start = self.extent(block, run[0]).start;
            let end = self.extent(block, run[run.len() - 1]).end;
            if indent_before(text, start).is_none() {
                // The first entry shares its line with a `-`, which passes to the next.
                let next = text.len() - text[line_end(text, end)..].trim_start().len();
                self.patch.remove(start..next);
                continue;
            }
            for &index in run {
                self.patch.remove_lines(self.extent(block, index));
            }
            let above = &self.nodes[self.entry(block, run[0]).0 - 1];
            if matches!(above.form, Form::BlockText(_)) && next_token(text, above.span.end) == start
            {
                self.close_block_text(above, start, end);
            }
        }
    }

    /// Keeps a block scalar from taking in the lines after `start..end`, which stood in between.
    fn close_block_text(&mut self, above: &Node, start: usize, end: usize) {
        let text = self.text;
        if text[above.span.end..start].contains('#') {
            return;
        }
        let header = indicators(text, above.span.start);
        if !header.contains('-') {
            self.patch.keep_last_break();
        }
        let column = column(text, start);
        for (at, line) in lines_below(text, end) {
            let indented = skip_blanks(text, at);
            let only_spaces = line.bytes().all(|byte| byte == b' ');
            let is_harmless = only_spaces
                && !matches!(above.form, Form::BlockText(Some(indent)) if line.len() > indent);
            if indented == at + line.len() && header.contains('+') {
                self.patch.remove(at..next_line(text, at).unwrap_or(text.len()));
            } else if indented - at > column && !is_harmless {
                self.patch.remove(at + column..indented);
            }
            if indented < at + line.len() {
                break;
            }
        }
    }
}

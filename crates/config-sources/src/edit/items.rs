//! Changing many items of a list or entries of a map, so that those that stay keep their comments.

use std::collections::HashMap;
use std::ops::Range;

use config_core::{Document, Error, KeyPath, Value};

use super::Editor;
use super::editor::MAX_SINGLE_CHANGES;
use crate::format::Splice;
use crate::format::patch::{self, line_start, previous_line_end};

impl Editor<'_> {
    /// Makes the value at `path`, which was `old` and has comments in it, equal to `new`.
    pub(super) fn revise(&mut self, path: &KeyPath, old: &Value, new: &Value) -> Result<(), Error> {
        if let (Some(old), Some(new)) = (old.as_list(), new.as_list()) {
            return self.revise_list(path, old, new);
        }
        let changed = new.entries().filter(|(name, value)| old.get(name) != Some(value));
        let gone = old.entries().filter(|(name, _)| new.get(name).is_none());
        let (changed, gone) = (Vec::from_iter(changed), Vec::from_iter(gone));
        if changed.len() + gone.len() > MAX_SINGLE_CHANGES || path.len() > MAX_SINGLE_CHANGES {
            return Err(self.would_lose_comments(path));
        }
        for (name, value) in changed {
            self.set(&path.child(name), value)?;
        }
        gone.into_iter().try_for_each(|(name, _)| self.unset(&path.child(name)))
    }

    fn revise_list(&mut self, path: &KeyPath, old: &[Value], new: &[Value]) -> Result<(), Error> {
        let mut unused = HashMap::<String, Vec<usize>>::new();
        for (position, item) in old.iter().enumerate().rev() {
            unused.entry(item.to_json()).or_default().push(position);
        }
        // Where each new item is, once those that the list lacks are appended to it.
        let (mut order, mut fresh) = (Vec::new(), Vec::new());
        for item in new {
            let kept = unused.get_mut(&item.to_json()).and_then(Vec::pop);
            order.push(kept.unwrap_or(old.len() + fresh.len()));
            fresh.extend(kept.is_none().then_some(item));
        }
        if fresh.len() > MAX_SINGLE_CHANGES {
            return Err(self.would_lose_comments(path));
        }
        for item in fresh {
            self.push(path, item)?;
        }
        let mut doomed = Vec::from_iter(unused.into_values().flatten());
        doomed.sort_unstable();
        self.unset_items(path, &doomed)?;
        for position in &mut order {
            *position -= doomed.partition_point(|gone| gone < position);
        }
        if order.is_sorted() { Ok(()) } else { self.reorder(path, &order) }
    }

    /// Puts the items in this order, each with its lines and the comments above it.
    fn reorder(&mut self, path: &KeyPath, order: &[usize]) -> Result<(), Error> {
        // While another item follows, each has its comma and its line break.
        let extra = self.items(path)?[order.len() - 1].clone();
        self.push(path, &extra)?;
        let (items, text) = (self.items(path)?, self.document().text());
        let spans = spans(self.document(), items).ok_or_else(|| self.would_lose_comments(path))?;
        let mut cuts = vec![comments_above(text, spans[0].start)];
        cuts.extend(spans[..order.len()].iter().map(|span| next_line(text, span.end)));
        let mut moved = text[..cuts[0]].to_owned();
        for &position in order {
            moved.push_str(text.get(cuts[position]..cuts[position + 1]).unwrap_or_default());
        }
        moved.push_str(&text[cuts[order.len()]..]);
        let list = order.iter().map(|&position| &items[position]).chain([&extra]).collect();
        let intended = self.with(path, list)?;
        self.accept(path, &moved, &intended).map_err(|_| self.would_lose_comments(path))?;
        self.unset(&path.child(order.len()))
    }

    /// Removes the items at these positions, which ascend, from the list at `key`. However many they
    /// are, the file is read only a few times.
    pub fn unset_items(&mut self, key: &KeyPath, positions: &[usize]) -> Result<(), Error> {
        let path = self.locate(key)?;
        let items = self.items(&path)?;
        let positions = &positions[..positions.partition_point(|&at| at < items.len())];
        if positions.len() <= MAX_SINGLE_CHANGES {
            return positions.iter().rev().try_for_each(|&at| self.unset(&path.child(at)));
        }
        // The last item has no comma of its own, so the format removes that one.
        let inner = positions.strip_suffix(&[items.len() - 1]).unwrap_or(positions);
        let without = |doomed: &[usize]| -> Value {
            let kept = (0..items.len()).filter(|at| doomed.binary_search(at).is_err());
            kept.map(|at| &items[at]).collect()
        };
        let (shorter, kept) = (self.with(&path, without(inner))?, without(positions));
        let cut = spans(self.document(), items).map(|all| cut(self.document().text(), &all, inner));
        if cut.is_some_and(|text| self.accept(&path, &text, &shorter).is_ok()) {
            return self.unset(&path.child(kept.items().len()));
        }
        if self.has_comments(&path) {
            return Err(self.would_lose_comments(&path));
        }
        let intended = self.with(&path, kept.clone())?;
        self.splice(key, Splice::Set(&path, &kept), &intended)
    }

    /// Whether a comment stands among the items or entries at `path`.
    pub(super) fn has_comments(&self, path: &KeyPath) -> bool {
        let (document, text) = (self.document(), self.document().text());
        let Some(value) = self.value().ok().and_then(|tree| tree.at(path)) else { return false };
        let Some(whole) = document.span_of(value) else { return false };
        let mut words = Vec::new();
        value.walk(|_, node| {
            if let Some(map) = node.as_map() {
                let keys = map.keys().filter_map(|name| map.key_origin(name));
                words.extend(keys.filter_map(|origin| document.span_at(origin)));
            } else if !node.is_container() {
                words.extend(document.span_at(node.origin()));
            }
        });
        words.sort_by_key(|word| word.start);
        let has_brackets = document.span_at(value.origin()).is_some_and(|span| span == whole);
        let end = if has_brackets { whole.end } else { next_line(text, whole.end) };
        let mut from = if has_brackets { whole.start } else { comments_above(text, whole.start) };
        words.into_iter().chain(std::iter::once(end..end)).any(|word| {
            let gap = text.get(from..word.start).unwrap_or_default();
            from = from.max(word.end);
            is_commented(gap)
        })
    }

    /// Whether `text`, which has `item` at `path`, has lost comments besides those of the item that was
    /// there. TOML writes a list of tables anew when it gains an item of another kind.
    pub(super) fn drops_comments_of_other_items(
        &self,
        path: &KeyPath,
        item: &Value,
        text: &str,
    ) -> bool {
        let items = self.items(&path.parent().into()).unwrap_or_default();
        if item.as_map().is_some() || items.first().and_then(Value::as_map).is_none() {
            return false;
        }
        let (document, old) = (self.document(), self.document().text());
        let replaced = path.last().and_then(|last| document.span_of(items.get(last.as_index()?)?));
        let own =
            replaced.map_or("", |span| &old[line_start(old, span.start)..next_line(old, span.end)]);
        let marks = |text: &str| text.matches('#').count();
        marks(text) + marks(own) < marks(old) + marks(&item.to_json())
    }

    fn items(&self, path: &KeyPath) -> Result<&[Value], Error> {
        Ok(self.list(path)?.unwrap_or_default())
    }

    pub(super) fn would_lose_comments(&self, path: &KeyPath) -> Error {
        let message = "this change would lose the comments of items that stay";
        let help = "change the items one at a time, or by hand";
        self.refuse(crate::codes::UNVERIFIED_EDIT, path, message, help)
    }
}

fn spans(document: &Document, items: &[Value]) -> Option<Vec<Range<usize>>> {
    let spans: Vec<_> = items.iter().map(|item| document.span_of(item)).collect::<Option<_>>()?;
    spans.is_sorted_by(|one, next| one.end <= next.start).then_some(spans)
}

/// `text` without the `doomed` ones of its `items`, of which none is the last.
fn cut(text: &str, items: &[Range<usize>], doomed: &[usize]) -> String {
    let (mut kept, mut copied) = (String::with_capacity(text.len()), 0);
    for &position in doomed {
        let (item, next) = (&items[position], items[position + 1].start);
        let gone = if is_commented(&text[item.end..next]) {
            let lines = line_start(text, item.start)..next_line(text, item.end);
            let is_alone = text[lines.start..item.start].trim_matches([' ', '\t', '-']).is_empty();
            let comma = text[item.end..].find(',').map_or(item.end, |at| item.end + at + 1);
            if is_alone { lines } else { item.start..comma }
        } else {
            item.start..next
        };
        if gone.start < copied {
            // The item before it has taken this line's start, and left its own.
            kept.truncate(line_start(&kept, kept.len()));
        }
        kept.push_str(text.get(copied..gone.start).unwrap_or_default());
        copied = gone.end;
    }
    kept + &text[copied..]
}

/// Whether text between values has a comment, in any format.
fn is_commented(gap: &str) -> bool {
    gap.contains(['#', '/'])
}

/// Where the line after the one that holds `at` starts, or else the end of the text.
fn next_line(text: &str, at: usize) -> usize {
    patch::next_line(text, at).unwrap_or(text.len())
}

/// Where the line that holds `at` starts, or the comments right above it.
fn comments_above(text: &str, at: usize) -> usize {
    let mut start = line_start(text, at);
    while start > 0 {
        let above = line_start(text, previous_line_end(text, start));
        if !text[above..start].trim_start().starts_with(['#', '/']) {
            break;
        }
        start = above;
    }
    start
}

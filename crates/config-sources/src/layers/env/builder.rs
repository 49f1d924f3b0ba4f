//! A layer whose values each come from a place of their own.

use config_core::{Cost, Diagnostic, Document, KeyPath, Layer, Segment, Value};

use crate::source::Context;

/// Where a variable or a flag is given.
#[derive(Clone)]
pub(super) enum Position {
    /// In a document of its own.
    Whole(Document),
    /// In a file of variables, with the offsets of its name and its value.
    Line(Document, usize, usize),
}

impl Position {
    pub(super) fn locate(&self, fault: Diagnostic) -> Diagnostic {
        match self {
            Self::Whole(document) => fault.in_document(document, 0),
            Self::Line(document, name, _) => fault.in_document(document, *name),
        }
    }

    /// Gives an origin of its own to each node of `nested`, which has the value itself at `depth`.
    fn adopt(&self, mut nested: Value, depth: usize) -> Value {
        let (document, name, start) = match self {
            Self::Whole(document) => return document.adopt(nested),
            Self::Line(document, name, start) => (document, *name, *start),
        };
        // A list without brackets stands at the `=`, since its first item starts the value.
        let (text, mut next) = (document.text(), start);
        let is_bare = !text[start..].starts_with(['[', '{', '"', '\'']);
        nested.walk_mut(|key, node| {
            let mut at = (name + key.len()).min(start.saturating_sub(1));
            if key.len() == depth && is_bare && node.is_container() {
                at = start.saturating_sub(1);
            } else if key.len() >= depth {
                let is_here = |at: &usize| {
                    node.as_str()
                        .zip(text.get(*at..))
                        .is_some_and(|(own, rest)| rest.starts_with(own))
                };
                let line = (next..text.len()).take_while(|&at| text.as_bytes()[at] != b'\n');
                at = line
                    .take(MAX_ITEM_GAP)
                    .filter(|_| key.len() > depth)
                    .find(is_here)
                    .unwrap_or(next);
                next = at + 1;
            }
            *node = std::mem::take(node).with_origin(document.origin(at));
        });
        nested
    }
}

/// An item of a value is looked for this far after the one before it.
const MAX_ITEM_GAP: usize = 256;

pub(super) struct LayerBuilder {
    root: Value,
    documents: Vec<Document>,
    /// The lists of which single items are set.
    lists: Vec<KeyPath>,
}

impl Default for LayerBuilder {
    fn default() -> Self {
        Self { root: Value::empty_map(), documents: Vec::new(), lists: Vec::new() }
    }
}

impl LayerBuilder {
    pub(super) fn root(&self) -> &Value {
        &self.root
    }

    /// Sets `key`, in which each item of a list is an index. False if it names an item that a list
    /// of this very layer lacks.
    pub(super) fn add(&mut self, position: &Position, key: &KeyPath, value: Value) -> bool {
        let mut existing = 0;
        for (depth, segment) in key.iter().enumerate() {
            let parent = self.root.at(&key[..depth]);
            match (segment, parent.and_then(Value::as_list)) {
                (Segment::Index(index), Some(items)) if *index > items.len() => return false,
                (Segment::Index(_), Some(_)) => existing = depth,
                (Segment::Index(_), None) => self.lists.push(key[..depth].into()),
                (Segment::Name(_), _) => {}
            }
            existing =
                if parent.is_some_and(|it| it.as_map().is_some()) { depth } else { existing };
        }
        let (place, inside) = key.split_at(key.len().min(existing + 1));
        let mut nested = Value::null();
        nested.set(inside, value);
        let nested = position.adopt(nested, inside.len());
        let is_new = self.root.at(place).is_none();
        match self.root.at_mut(&key[..existing]).and_then(Value::as_list_mut) {
            Some(items) if is_new => items.push(nested),
            _ => self.root.set(place, nested),
        }
        if let Position::Whole(document) = position {
            self.documents.push(document.clone());
        }
        true
    }

    /// The layer, given one with its status, document and diagnostics. An index past the end of a
    /// list below is a fault with this `code`.
    pub(super) fn into_layer(
        self,
        blank: &Layer,
        context: &Context<'_>,
        code: &'static str,
    ) -> Layer {
        let Some(document) = blank.contribution().and(blank.document()) else {
            return blank.clone();
        };
        let mut layer = Layer::new(
            blank.name().to_owned(),
            document.clone(),
            self.root.with_origin(document.origin(0)),
        );
        layer.diagnostics_mut().extend(blank.diagnostics().cloned());
        for document in self.documents {
            layer.attach(document);
        }
        if self.lists.is_empty() {
            return layer;
        }
        for list in self.lists {
            layer.mark_items(list);
        }
        let layers = [context.below(), std::slice::from_ref(&layer)].concat();
        for (key, origin) in context.rules().missing_items(&layers) {
            layer.report(no_such_item(code).with_path(key).at(origin));
        }
        layer
    }
}

pub(super) fn no_such_item(code: &'static str) -> Diagnostic {
    Diagnostic::error(code, "the list has no such item")
        .with_help("count from 0, and add items in order, without a gap")
        .with_cost(Cost::File)
}

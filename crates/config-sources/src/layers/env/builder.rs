//! A layer whose values each come from a place of their own.

use config_core::{Document, KeyPath, Layer, Value};

pub(super) struct LayerBuilder {
    root: Value,
    documents: Vec<Document>,
}

impl Default for LayerBuilder {
    fn default() -> Self {
        Self { root: Value::empty_map(), documents: Vec::new() }
    }
}

impl LayerBuilder {
    pub(super) fn root(&self) -> &Value {
        &self.root
    }

    /// Sets `key` to a value that came from the place called `label`.
    pub(super) fn add(&mut self, label: String, key: &KeyPath, value: Value) {
        let is_map = |len: &usize| self.root.at(&key[..*len]).is_some_and(|v| v.as_map().is_some());
        let (existing, new) = key.split_at((1..key.len()).take_while(is_map).count());
        let mut nested = Value::null();
        nested.set(new.get(1..).unwrap_or_default(), value);
        let document = Document::labelled(label);
        self.root.set(&key[..key.len().min(existing.len() + 1)], document.adopt(nested));
        self.documents.push(document);
    }

    pub(super) fn into_layer(self, name: &str, label: String) -> Layer {
        let document = Document::labelled(label);
        let root = self.root.with_origin(document.origin(0));
        let mut layer = Layer::new(name.to_owned(), document, root);
        for document in self.documents {
            layer.attach(document);
        }
        layer
    }
}

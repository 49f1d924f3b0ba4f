//! Where a value ends, and which key is at a place. Loading pays nothing for either: the text is
//! scanned again when someone first asks.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Document, Origin, Value};
use crate::key::KeyPath;

type Scan = dyn Fn(&Document) -> Vec<Range<usize>> + Send + Sync;

pub(super) type Reader = dyn Fn(&Document) -> Option<Value> + Send + Sync;

pub(super) struct Outline {
    scan: Box<Scan>,
    /// In the order of the text, outer ones first.
    spans: OnceLock<Vec<Range<usize>>>,
}

impl Document {
    /// For a format's `parse`: says how to find the bytes of every key, every scalar with its quotes,
    /// and every list or map that has brackets, in any order.
    pub fn outline_with(&self, scan: impl Fn(&Self) -> Vec<Range<usize>> + Send + Sync + 'static) {
        self.outline().get_or_init(|| Outline { scan: Box::new(scan), spans: OnceLock::new() });
    }

    /// For a format's `parse`: says how to get the values as they are written, or `None` if the text
    /// does not parse. Without that, a source line or a diff has all its values masked.
    pub fn reread_with(&self, read: impl Fn(&Self) -> Option<Value> + Send + Sync + 'static) {
        self.reader().get_or_init(|| Box::new(read));
    }

    /// The same text, in the same format, as that of another file.
    #[must_use]
    pub fn renamed(&self, file: &std::path::Path) -> Self {
        let (old, new) =
            (self.clone(), Self::from_file(file, self.text(), self.encoding(), self.is_lossy()));
        new.reread_with(move |new| old.reader().get()?(new));
        new
    }

    pub(crate) fn reread(&self) -> Option<Value> {
        self.reader().get()?(self)
    }

    fn spans(&self) -> &[Range<usize>] {
        let Some(outline) = self.outline().get() else { return &[] };
        outline.spans.get_or_init(|| {
            let mut spans = (outline.scan)(self);
            spans.sort_by_key(|span| (span.start, Reverse(span.end)));
            spans
        })
    }

    /// The bytes of the key, scalar or bracketed value at `origin`, if that is in this document.
    pub fn span_at(&self, origin: Origin) -> Option<Range<usize>> {
        let spans = self.holds(origin).then(|| self.spans())?;
        let last = spans[..spans.partition_point(|span| span.start <= origin.offset())].last()?;
        last.contains(&origin.offset()).then(|| last.clone())
    }

    /// The bytes of a value with all that is in it, as far as this document has it.
    pub fn span_of(&self, value: &Value) -> Option<Range<usize>> {
        let mut whole = self.span_at(value.origin());
        value.walk(|_, node| {
            if let Some(part) = self.span_at(node.origin()) {
                let so_far = whole.take().unwrap_or(part.clone());
                whole = Some(so_far.start.min(part.start)..so_far.end.max(part.end));
            }
        });
        whole
    }

    /// The key whose name or value is written at `offset` or ends there: the innermost of several.
    /// `root` is what this document was parsed into.
    pub fn key_at(&self, root: &Value, offset: usize) -> Option<KeyPath> {
        let len = |origin| {
            self.span_at(origin)
                .filter(|span| span.start <= offset && offset <= span.end)
                .map(|span| span.len())
        };
        let mut best: Option<(usize, KeyPath)> = None;
        // Of equal spans, the first is the original of a YAML alias, and a name beats the map that
        // starts with it.
        let mut offer = |len: Option<usize>, key: &dyn Fn() -> KeyPath| {
            if let Some(len) = len.filter(|len| best.as_ref().is_none_or(|best| *len < best.0)) {
                best = Some((len, key()));
            }
        };
        root.descend(KeyPath::root(), |key, node| {
            if let Some(map) = node.as_map() {
                for name in map.keys() {
                    offer(map.key_origin(name).and_then(len), &|| key.child(name));
                }
            }
            offer(len(node.origin()), &|| key.clone());
            true
        });
        best.map(|(_, key)| key)
    }
}

//! In which of TOML's ways each value of a file is written.

use std::collections::BTreeSet;
use std::ops::Range;

use config_core::{Document, Segment, Value};

pub(super) struct Parsed<'a> {
    pub(super) document: &'a Document,
    pub(super) root: Value,
    /// The offsets of the [implied](Kind::Implied) tables.
    pub(super) implied: BTreeSet<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It stands after a `=` or in an array.
    Written,
    /// A table under a header of its own.
    Section,
    /// An array whose tables each have a `[[header]]`.
    Tables,
    /// A table that is only a part of dotted keys.
    Dotted,
    /// A table that is only a part of longer headers, or the root.
    Implied,
}

impl Parsed<'_> {
    /// A table's origin is its header, its brace, or else its name.
    pub(super) fn kind(&self, value: &Value) -> Kind {
        let offset = value.origin().offset();
        if value.as_map().is_none() {
            let first = value.items().first().filter(|first| first.origin() == value.origin());
            return if first.is_some() { Kind::Tables } else { Kind::Written };
        }
        match self.document.text().as_bytes().get(offset) {
            Some(b'[') => Kind::Section,
            Some(b'{') => Kind::Written,
            _ if self.implied.contains(&offset) => Kind::Implied,
            _ => Kind::Dotted,
        }
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { file: self, value: &self.root, kind: Kind::Implied }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    file: &'a Parsed<'a>,
    pub(super) value: &'a Value,
    pub(super) kind: Kind,
}

impl<'a> Node<'a> {
    fn of(self, value: &'a Value) -> Self {
        Self { value, kind: self.file.kind(value), ..self }
    }

    /// Where it is written if it is of this `kind`: a value whole, or a section's header.
    pub(super) fn span(self, kind: Kind) -> Option<Range<usize>> {
        (self.kind == kind).then(|| self.file.document.span_at(self.value.origin()))?
    }

    pub(super) fn is_table(self) -> bool {
        self.value.as_map().is_some()
    }

    pub(super) fn child(self, segment: &Segment) -> Option<Self> {
        self.value.at(std::slice::from_ref(segment)).map(|child| self.of(child))
    }

    /// The entries of a table, or the items of an array.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let entries = self.value.entries().map(|(_, child)| child);
        entries.chain(self.value.items()).map(move |child| self.of(child))
    }
}

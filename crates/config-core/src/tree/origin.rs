//! Where a value came from: a document, and a place in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use arcstr::ArcStr;

use super::outline::{Outline, Reader};
use super::{Text, Value, printable};
use crate::secrets::MaskCache;

/// A document and a byte offset in it. [`Snapshot::locate`](crate::Snapshot::locate) turns one into
/// a file, line and column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    document: u32,
    offset: u32,
}

impl Origin {
    /// The origin of a value that was made in code and never given one.
    pub const UNKNOWN: Self = Self { document: 0, offset: 0 };

    /// The byte offset in the document's [text](Document::text).
    pub fn offset(self) -> usize {
        self.offset as usize
    }

    pub(crate) fn document(self) -> u32 {
        self.document
    }
}

/// How a document's bytes were stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8 with no byte-order mark.
    #[default]
    Utf8,
    /// UTF-8 after a byte-order mark.
    Utf8Bom,
    /// UTF-16, little-endian, after a byte-order mark.
    Utf16Le,
    /// UTF-16, big-endian, after a byte-order mark.
    Utf16Be,
}

/// One text that values were read from, kept so that nothing has to be read twice. Cheap to clone.
#[derive(Clone)]
pub struct Document(Arc<Contents>);

struct Contents {
    id: u32,
    name: Name,
    text: ArcStr,
    has_lines: bool,
    encoding: Encoding,
    lossy: bool,
    lines: OnceLock<Lines>,
    outline: OnceLock<Outline>,
    reader: OnceLock<Box<Reader>>,
    masks: MaskCache,
}

enum Name {
    File(PathBuf),
    Label(String),
}

impl Document {
    /// A file's decoded text, without its byte-order mark. `lossy` says that bad bytes were replaced.
    pub fn from_file(
        path: impl Into<PathBuf>,
        text: &str,
        encoding: Encoding,
        lossy: bool,
    ) -> Self {
        Self::new(Name::File(path.into()), Some(text), encoding, lossy)
    }

    /// Text that came from no file. `label` names it in messages, as `--settings` would.
    pub fn from_text(label: impl Into<String>, text: &str) -> Self {
        Self::new(Name::Label(label.into()), Some(text), Encoding::Utf8, false)
    }

    /// A place without lines, such as a variable or built-in defaults.
    pub fn labelled(label: impl Into<String>) -> Self {
        Self::new(Name::Label(label.into()), None, Encoding::Utf8, false)
    }

    /// A file without lines, such as a binary one.
    pub fn binary(path: impl Into<PathBuf>) -> Self {
        Self::new(Name::File(path.into()), None, Encoding::Utf8, false)
    }

    fn new(name: Name, text: Option<&str>, encoding: Encoding, lossy: bool) -> Self {
        // Ids are unique in the process, so that a parsed layer can move between snapshots.
        static NEXT: AtomicU32 = AtomicU32::new(1);
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        let (has_lines, text) = (text.is_some(), ArcStr::from(text.unwrap_or_default()));
        Self(Arc::new(Contents {
            id,
            name,
            text,
            has_lines,
            encoding,
            lossy,
            lines: OnceLock::new(),
            outline: OnceLock::new(),
            reader: OnceLock::new(),
            masks: MaskCache::default(),
        }))
    }

    /// The file, if the document is one.
    pub fn file(&self) -> Option<&Path> {
        match &self.0.name {
            Name::File(path) => Some(path),
            Name::Label(_) => None,
        }
    }

    /// The name of a document that is no file.
    pub fn label(&self) -> Option<&str> {
        match &self.0.name {
            Name::File(_) => None,
            Name::Label(label) => Some(label),
        }
    }

    /// The text, secrets included. Empty for a document without lines.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// How the bytes were stored.
    pub fn encoding(&self) -> Encoding {
        self.0.encoding
    }

    /// Whether some bytes were not valid text and were replaced by U+FFFD.
    pub fn is_lossy(&self) -> bool {
        self.0.lossy
    }

    /// The origin at a byte offset of the text.
    #[inline]
    pub fn origin(&self, offset: usize) -> Origin {
        Origin { document: self.0.id, offset: offset as u32 }
    }

    /// Whether `origin` lies in this document.
    pub fn holds(&self, origin: Origin) -> bool {
        self.0.id == origin.document
    }

    /// `part` as a [`Text`]: shared if it is a slice of this document's text, else copied.
    #[inline]
    pub fn share(&self, part: &str) -> Text {
        match self.0.text.try_substr_from(part) {
            Some(shared) => Text(shared),
            None => Text::from(part),
        }
    }

    /// The bytes `range` of this document's text, shared.
    ///
    /// # Panics
    /// Where slicing the [text](Self::text) would.
    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> Text {
        Text(self.0.text.substr(range))
    }

    /// Gives every node of a value made in code its own origin in this document.
    pub fn adopt(&self, mut value: Value) -> Value {
        let mut serial = 0;
        value.walk_mut(|_, node| {
            node.origin = self.origin(serial);
            serial += 1;
        });
        value
    }

    /// The line and column of a byte offset, from 1. Columns count characters.
    pub fn position(&self, offset: usize) -> Option<(usize, usize)> {
        let text = self.0.has_lines.then(|| self.text().as_bytes())?;
        let lines = self.0.lines.get_or_init(|| Lines::of(text));
        let offset = offset.min(text.len());
        let line = lines.starts.partition_point(|&start| start as usize <= offset);
        let start = lines.starts[line - 1] as usize;
        Some((line, lines.characters(text, offset) - lines.characters(text, start) + 1))
    }

    pub(super) fn outline(&self) -> &OnceLock<Outline> {
        &self.0.outline
    }

    pub(super) fn reader(&self) -> &OnceLock<Box<Reader>> {
        &self.0.reader
    }

    pub(crate) fn masks(&self) -> &MaskCache {
        &self.0.masks
    }

    pub(crate) fn id(&self) -> u32 {
        self.0.id
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.name {
            Name::File(path) => f.write_str(&printable(&path.to_string_lossy())),
            Name::Label(label) => f.write_str(&printable(label)),
        }
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({self})")
    }
}

/// Line starts, and character counts at fixed intervals so that a column in a minified file does
/// not cost a scan of its one line.
struct Lines {
    starts: Vec<u32>,
    characters_before_block: Vec<u32>,
}

impl Lines {
    const BLOCK: usize = 128;

    fn of(text: &[u8]) -> Self {
        let ends_line =
            |at: usize| text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
        let mut starts = vec![0];
        starts.extend((0..text.len()).filter(|&at| ends_line(at)).map(|at| at as u32 + 1));
        let mut characters_before_block = vec![0];
        let mut total = 0;
        for block in text.chunks(Self::BLOCK) {
            total += count_characters(block) as u32;
            characters_before_block.push(total);
        }
        Self { starts, characters_before_block }
    }

    fn characters(&self, text: &[u8], end: usize) -> usize {
        let block = end / Self::BLOCK;
        self.characters_before_block[block] as usize
            + count_characters(&text[block * Self::BLOCK..end])
    }
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

/// An [`Origin`] made readable. Displays as `file:line:column`.
#[derive(Clone)]
pub struct Location {
    document: Document,
    offset: usize,
}

impl Location {
    /// The place at a byte offset of `document`.
    pub fn new(document: &Document, offset: usize) -> Self {
        Self { document: document.clone(), offset }
    }

    /// The document.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The byte offset in the document's text.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The file, or `None` for text that came from no file.
    pub fn file(&self) -> Option<&Path> {
        self.document.file()
    }

    /// The line and column, from 1, or `None` in a document without lines.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.document.position(self.offset)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position() {
            Some((line, column)) => write!(f, "{}:{line}:{column}", self.document),
            None => write!(f, "{}", self.document),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Location({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_under_any_line_end() {
        let text = format!("a\r\n{}x\ry", "é".repeat(200));
        let document = Document::from_text("test", &text);
        assert_eq!(document.position(0), Some((1, 1)));
        assert_eq!(document.position(text.find('x').unwrap()), Some((2, 201)));
        assert_eq!(document.position(text.find('y').unwrap()), Some((3, 1)));
        assert_eq!(document.position(usize::MAX), Some((3, 2)));
    }
}

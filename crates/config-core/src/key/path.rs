//! Keys: paths of names and indexes.

use arcstr::ArcStr;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use crate::codes;
use crate::error::{Error, ErrorKind};
use crate::tree::text::push_quoted;
use crate::tree::{Text, Value, printable};

/// One step of a [`KeyPath`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Segment {
    /// An entry of a map.
    Name(Text),
    /// An item of a list, from 0.
    Index(usize),
}

impl Segment {
    /// The name, or the index in digits.
    #[inline]
    pub fn as_name(&self) -> Cow<'_, str> {
        match self {
            Self::Name(name) => Cow::Borrowed(name),
            Self::Index(index) => Cow::Owned(index.to_string()),
        }
    }

    /// The [name](Self::as_name), shared.
    pub(crate) fn to_text(&self) -> Text {
        match self {
            Self::Name(name) => name.clone(),
            Self::Index(index) => index.to_string().into(),
        }
    }

    /// The index, or the number that a name of plain digits spells.
    pub fn as_index(&self) -> Option<usize> {
        match self {
            Self::Name(name) => index_like(name),
            Self::Index(index) => Some(*index),
        }
    }
}

pub(crate) fn index_like(name: &str) -> Option<usize> {
    let canonical = name == "0" || !name.starts_with(['0', '+']);
    name.parse().ok().filter(|_| canonical)
}

impl From<&str> for Segment {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<String> for Segment {
    fn from(name: String) -> Self {
        Self::Name(name.into())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Debug for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.as_str().fmt(f),
            Self::Index(index) => index.fmt(f),
        }
    }
}

/// The key of a setting. It is a list of segments because real names contain dots.
///
/// As text it is dotted, with quotes and indexes where needed, or a JSON Pointer if it starts with
/// `/`. Empty text is the root.
///
/// ```
/// use config_core::KeyPath;
///
/// let key: KeyPath = r#"plugins."lint@acme.dev".args[0]"#.parse()?;
/// assert_eq!(key.len(), 4);
/// assert_eq!("/a~1b/c".parse::<KeyPath>()?.to_string(), "a/b.c");
/// # Ok::<(), config_core::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(SmallVec<[Segment; 3]>);

impl KeyPath {
    /// The key as a word of a command line: in single quotes, if a shell would take away its own.
    pub fn for_shell(&self) -> String {
        let text = self.to_string();
        if text.contains('"') { format!("'{}'", text.replace('\'', r"'\''")) } else { text }
    }

    /// The key of the whole tree.
    pub fn root() -> Self {
        Self::default()
    }

    /// A key written in code, split at every dot.
    pub fn dotted(names: &str) -> Self {
        names.split('.').collect()
    }

    /// This key with one more segment.
    #[must_use]
    pub fn child(&self, segment: impl Into<Segment>) -> Self {
        self.join(&[segment.into()])
    }

    /// This key followed by another.
    #[must_use]
    pub fn join(&self, rest: &[Segment]) -> Self {
        let mut joined = Self::root();
        for segment in self.0.iter().chain(rest) {
            joined.push(segment.clone());
        }
        joined
    }

    /// Adds a segment.
    #[inline]
    pub fn push(&mut self, segment: impl Into<Segment>) {
        self.0.push(segment.into());
    }

    /// Keeps the first `len` segments.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub(crate) fn prepend(&mut self, segment: Segment) {
        self.0.insert(0, segment);
    }

    /// All segments but the last.
    pub fn parent(&self) -> &[Segment] {
        self.0.split_last().map_or(&[], |(_, parent)| parent)
    }

    /// Whether one key is the other or lies inside it.
    pub fn overlaps(&self, other: &[Segment]) -> bool {
        self.0.iter().zip(other).all(|(a, b)| a == b || a.as_name() == b.as_name())
    }

    /// The key as a list of names and indexes.
    pub fn to_value(&self) -> Value {
        let segment = |segment: &Segment| match segment {
            Segment::Name(name) => Value::from(name.clone()),
            Segment::Index(index) => Value::from(*index),
        };
        self.0.iter().map(segment).collect()
    }
}

impl Deref for KeyPath {
    type Target = [Segment];

    #[inline]
    fn deref(&self) -> &[Segment] {
        &self.0
    }
}

impl std::borrow::Borrow<[Segment]> for KeyPath {
    fn borrow(&self) -> &[Segment] {
        &self.0
    }
}

impl From<&[Segment]> for KeyPath {
    fn from(segments: &[Segment]) -> Self {
        Self(segments.into())
    }
}

impl<S: Into<Segment>> FromIterator<S> for KeyPath {
    fn from_iter<I: IntoIterator<Item = S>>(segments: I) -> Self {
        Self(segments.into_iter().map(Into::into).collect())
    }
}

impl Extend<Segment> for KeyPath {
    fn extend<I: IntoIterator<Item = Segment>>(&mut self, segments: I) {
        self.0.extend(segments);
    }
}

impl FromStr for KeyPath {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some(pointer) = text.strip_prefix('/') {
            let unescape = |name: &str| name.replace("~1", "/").replace("~0", "~");
            return Ok(pointer.split('/').map(unescape).collect());
        }
        let mut path = Self::root();
        scan(text, |(Token::Bare(segment) | Token::Exact(segment))| path.push(segment))?;
        Ok(path)
    }
}

/// A piece of a dotted key. Only a bare name can be a pattern's wildcard.
pub(crate) enum Token {
    Bare(Segment),
    Exact(Segment),
}

pub(crate) fn scan(text: &str, mut emit: impl FnMut(Token)) -> Result<(), Error> {
    // The names share one copy of the text.
    let shared = ArcStr::from(text);
    let text = shared.as_str();
    let bare = |name| Token::Bare(Segment::Name(Text(shared.substr_from(name))));
    let bad = |problem: &str| {
        let message = format!("`{}` is no key: {problem}", printable(text));
        Error::new(ErrorKind::Usage, codes::BAD_KEY, message)
            .with_help(r#"write keys like server.port, hosts[0] or plugins."a.b""#)
    };
    let mut rest = text;
    while !rest.is_empty() {
        if let Some(inside) = rest.strip_prefix('[') {
            let (index, after) =
                inside.split_once(']').ok_or_else(|| bad("a `[` is not closed"))?;
            emit(match index {
                "*" => bare(index),
                _ => Token::Exact(Segment::Index(
                    index.parse().map_err(|_| bad("an index must be a whole number"))?,
                )),
            });
            rest = after;
        } else if rest.starts_with(['"', '\'']) {
            let (name, after) = unquote(rest).ok_or_else(|| bad("a quote is not closed"))?;
            emit(Token::Exact(name.into()));
            rest = after;
        } else {
            let end = rest.bytes().position(|b| matches!(b, b'.' | b'[')).unwrap_or(rest.len());
            if end == 0 {
                return Err(bad("a name is empty"));
            }
            emit(bare(&rest[..end]));
            rest = &rest[end..];
        }
        rest = match rest.strip_prefix('.') {
            Some("") => return Err(bad("a name is empty")),
            Some(next) => next,
            None if rest.is_empty() || rest.starts_with('[') => rest,
            None => return Err(bad("a dot is missing")),
        };
    }
    Ok(())
}

/// Splits off a quoted name. Double quotes take the escapes that `Display` writes.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let quote = chars.next()?;
    let mut name = String::new();
    loop {
        name.push(match chars.next()? {
            c if c == quote => return Some((name, chars.as_str())),
            '\\' if quote == '"' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'u' => {
                    let digits: String = chars.by_ref().take(4).collect();
                    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                }
                c => c,
            },
            c => c,
        });
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |c: char| c.is_alphanumeric() || "_-@$/:+".contains(c);
        let mut out = String::new();
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => out.push_str(&format!("[{index}]")),
                Segment::Name(name) => {
                    if position > 0 {
                        out.push('.');
                    }
                    if !name.is_empty() && !name.starts_with('/') && name.chars().all(plain) {
                        out.push_str(name);
                    } else {
                        push_quoted(&mut out, name);
                    }
                }
            }
        }
        f.pad(&out)
    }
}

impl fmt::Debug for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeyPath({self})")
    }
}

/// Anything that names a setting: text, or a [`KeyPath`].
pub trait ToKey {
    /// The key, or an error if the text is malformed.
    fn to_key(&self) -> Result<Cow<'_, KeyPath>, Error>;
}

impl ToKey for str {
    fn to_key(&self) -> Result<Cow<'_, KeyPath>, Error> {
        self.parse().map(Cow::Owned)
    }
}

impl ToKey for String {
    fn to_key(&self) -> Result<Cow<'_, KeyPath>, Error> {
        self.as_str().to_key()
    }
}

impl ToKey for KeyPath {
    fn to_key(&self) -> Result<Cow<'_, KeyPath>, Error> {
        Ok(Cow::Borrowed(self))
    }
}

impl<T: ToKey + ?Sized> ToKey for &T {
    fn to_key(&self) -> Result<Cow<'_, KeyPath>, Error> {
        (**self).to_key()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_displayed_key_parses_back() {
        let names = ["a", "b.c", "", "/x", "q\"\\", "\x1b\n", "*", "é-1"];
        for name in names {
            let key = KeyPath::root().child(name).child(3).child(name);
            assert_eq!(key.to_string().parse::<KeyPath>().unwrap(), key);
        }
    }

    #[test]
    fn malformed_keys_are_refused() {
        for text in ["a..b", "a.", ".a", "a[", "a[x]", "\"a", "\"a\"b", "a[0]b"] {
            assert_eq!(text.parse::<KeyPath>().unwrap_err().code(), "bad-key", "{text}");
        }
    }
}

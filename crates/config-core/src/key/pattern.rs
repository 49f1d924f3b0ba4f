//! Key patterns, which rules are attached to.

use smallvec::SmallVec;
use std::fmt;
use std::str::FromStr;

use super::path::{Token, scan};
use super::{KeyPath, Segment};
use crate::error::Error;

/// A set of keys, written like a dotted [`KeyPath`]. A bare `*` stands for one name or index, and
/// `**` for any number of them, none included.
///
/// ```
/// use config_core::{KeyPath, Pattern};
///
/// let pattern: Pattern = "**.servers.*".parse()?;
/// assert!(pattern.matches(&KeyPath::dotted("eu.servers.a")));
/// assert!(!pattern.matches(&KeyPath::dotted("servers")));
/// # Ok::<(), config_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Pattern(SmallVec<[Part; 3]>);

#[derive(Clone, PartialEq, Eq)]
enum Part {
    Exact(Segment),
    One,
    Many,
}

impl Part {
    fn admits(&self, segment: &Segment) -> bool {
        match self {
            Self::Exact(exact) => exact == segment || exact.as_name() == segment.as_name(),
            Self::One | Self::Many => true,
        }
    }

    fn exact(&self) -> Option<&Segment> {
        if let Self::Exact(segment) = self { Some(segment) } else { None }
    }
}

impl Pattern {
    /// The key, with any index in place of each of its own.
    pub(crate) fn at_any_index(key: &[Segment]) -> Self {
        let part = |segment: &Segment| match segment {
            Segment::Index(_) => Part::One,
            name => Part::Exact(name.clone()),
        };
        Self(key.iter().map(part).collect())
    }

    /// Whether the key is in the set.
    pub fn matches(&self, path: &[Segment]) -> bool {
        // From the end, so that the usual `**.name` fails on its first comparison.
        let (mut parts, mut path) = (self.0.as_slice(), path);
        let mut retry: Option<(&[Part], &[Segment])> = None;
        loop {
            match (parts.split_last(), path.split_last()) {
                (None, None) | (Some((Part::Many, [])), _) => return true,
                (Some((Part::Many, before)), _) => {
                    retry = Some((before, path));
                    parts = before;
                }
                (Some((part, before)), Some((segment, parent))) if part.admits(segment) => {
                    (parts, path) = (before, parent);
                }
                _ => {
                    let Some((before, [shorter @ .., _])) = retry else { return false };
                    retry = Some((before, shorter));
                    (parts, path) = (before, shorter);
                }
            }
        }
    }

    /// Whether the key is in the set or lies inside a key that is.
    pub fn covers(&self, path: &[Segment]) -> bool {
        (0..=path.len()).any(|len| self.matches(&path[..len]))
    }

    /// Whether a longer key that starts with `path` could be in the set.
    pub(crate) fn may_match_below(&self, path: &[Segment]) -> bool {
        for (part, segment) in self.0.iter().zip(path) {
            if *part == Part::Many {
                return true;
            }
            if !part.admits(segment) {
                return false;
            }
        }
        self.0.len() > path.len()
    }

    /// The fixed names that could come next after `path`, in a key of the set.
    pub(crate) fn names_after(&self, path: &[Segment]) -> impl Iterator<Item = &Segment> {
        let many =
            self.0.iter().position(|part| *part == Part::Many).filter(|&at| at <= path.len());
        let next = match many {
            _ if !self.may_match_below(path) => &[],
            Some(many) => &self.0[many..],
            None => &self.0[path.len()..=path.len()],
        };
        next.iter().filter_map(Part::exact).filter(|segment| segment.as_index().is_none())
    }

    /// Whether a key of the set needs a map at `path`. That is not known of what `**` stands for, nor of
    /// a first `*`, since the keys at the top are not alike as a collection's entries are.
    pub(crate) fn needs_map_at(&self, path: &[Segment]) -> bool {
        (path.len() > 1 || self.0.first() != Some(&Part::One))
            && self.0.iter().take(path.len() + 1).all(|part| *part != Part::Many)
            && self.names_after(path).next().is_some()
    }

    /// The set's one key up to the first `**`, with `None` for each `*`.
    pub fn steps(&self) -> impl Iterator<Item = Option<&Segment>> {
        self.0.iter().take_while(|part| **part != Part::Many).map(Part::exact)
    }

    /// The segments before the first wildcard.
    pub(crate) fn literal_prefix(&self) -> KeyPath {
        self.0.iter().map_while(Part::exact).cloned().collect()
    }

    /// The key that it names outright: with no wildcard, or with only `**` at its end.
    pub(crate) fn only_key(&self) -> Option<KeyPath> {
        let mut rest = self.0.iter().skip_while(|part| part.exact().is_some());
        rest.all(|part| *part == Part::Many).then(|| self.literal_prefix())
    }

    /// Whether `root` can hold a key of the set or something in place of its parent, judged by the
    /// segments before the first wildcard.
    pub(crate) fn may_match_in(&self, root: &crate::Value) -> bool {
        let mut exact = self.0.iter().map_while(Part::exact);
        let reached = exact.try_fold(root, |node, segment| match node.as_map() {
            Some(map) => map.get(&segment.as_name()),
            None => Some(node),
        });
        reached.is_some()
    }

    /// The last segment that is no wildcard.
    pub(crate) fn last_literal(&self) -> Option<&Segment> {
        self.0.iter().rev().find_map(Part::exact)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parts = SmallVec::new();
        scan(text, |token| {
            parts.push(match token {
                Token::Bare(name) if name.as_name() == "*" => Part::One,
                Token::Bare(name) if name.as_name() == "**" => Part::Many,
                Token::Bare(segment) | Token::Exact(segment) => Part::Exact(segment),
            });
        })?;
        Ok(Self(parts))
    }
}

impl From<&KeyPath> for Pattern {
    fn from(path: &KeyPath) -> Self {
        Self(path.iter().cloned().map(Part::Exact).collect())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |part: &Part| match part {
            Part::Exact(segment) => KeyPath::root().child(&*segment.as_name()).to_string(),
            Part::One => "*".to_owned(),
            Part::Many => "**".to_owned(),
        };
        f.pad(&self.0.iter().map(part).collect::<Vec<_>>().join("."))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_by_segment() {
        let cases = [
            ("**", "", true),
            ("**.x", "x", true),
            ("**.x", "a.b.x", true),
            ("**.x", "x.a", false),
            ("a.*", "a[2]", true),
            ("a[*].b", "a[2].b", true),
            ("a.*", "a", false),
            ("a.**.c", "a.c", true),
            ("a.**.c.**", "a.b.c.c.d", true),
            ("a.**.c", "b.a.c", false),
            ("\"*\"", "a", false),
        ];
        for (pattern, key, expected) in cases {
            let key: KeyPath = key.parse().unwrap();
            assert_eq!(
                pattern.parse::<Pattern>().unwrap().matches(&key),
                expected,
                "{pattern} {key}"
            );
        }
    }
}

//! The answer to "why does this key have this value?".

use std::fmt;

use crate::key::KeyPath;
use crate::message::Message;
use crate::secrets::Secrets;
use crate::tree::{Location, Origin, Value, printable};

/// What became of a [`Candidate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It is the value.
    Won,
    /// It is part of the value.
    Merged,
    /// It is the value, and no other layer can change it.
    Pinned,
    /// Another value replaced it.
    Shadowed,
    /// The list already had it.
    Duplicate,
    /// Its layer is not obeyed for this key.
    Untrusted,
    /// It, or its file, is faulty.
    Invalid,
    /// A higher tier of policy is used in place of its own.
    Displaced,
    /// Its file is not read.
    Excluded,
    /// It is no setting, and is read apart from them, as a variable or a limit is.
    Separate,
}

impl Outcome {
    /// The word used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Won => "won",
            Self::Merged => "merged",
            Self::Pinned => "pinned",
            Self::Shadowed => "shadowed",
            Self::Duplicate => "duplicate",
            Self::Untrusted => "untrusted",
            Self::Invalid => "invalid",
            Self::Displaced => "displaced",
            Self::Excluded => "excluded",
            Self::Separate => "separate",
        }
    }

    /// Whether the candidate is in the result.
    pub fn counts(self) -> bool {
        matches!(self, Self::Won | Self::Merged | Self::Pinned)
    }

    /// Whether the candidate has no effect at all.
    pub fn is_idle(self) -> bool {
        !self.counts() && self != Self::Separate
    }
}

/// One value that some layer has for the key. A map gives one for each value in it, and a list that
/// joins others one for each item.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// Its key within its own layer.
    pub path: KeyPath,
    /// The value.
    pub value: Value,
    /// The name of its layer.
    pub layer: String,
    /// Its tier, in a policy.
    pub tier: Option<String>,
    /// Where it is written.
    pub location: Option<Location>,
    /// What became of it.
    pub outcome: Outcome,
    /// Why, if it lost.
    pub reason: Option<Message>,
}

/// One thing that a pass did to a value, such as expanding a variable in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// What was done. It never quotes a secret.
    pub text: Message,
    /// Where the new content came from. Filled in by [`Snapshot::explain`](crate::Snapshot::explain).
    pub location: Option<Location>,
    pub(crate) subject: Origin,
    pub(crate) source: Origin,
}

impl Step {
    /// A step taken on the value whose origin is `subject`.
    pub fn new(subject: Origin, text: impl Into<Message>) -> Self {
        Self { text: text.into(), location: None, subject, source: Origin::UNKNOWN }
    }

    /// The origin of the value that it was taken on.
    pub fn subject(&self) -> Origin {
        self.subject
    }

    /// Says where the new content came from. The steps taken on that value are explained too.
    #[must_use]
    pub fn with_source(mut self, source: Origin) -> Self {
        self.source = source;
        self
    }
}

/// A key's value and everything that had a say in it. `Display` masks secrets; the fields hold
/// them until [`masked`](Self::masked) is called.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The key, with aliases replaced.
    pub path: KeyPath,
    /// Its effective value.
    pub value: Option<Value>,
    /// Its value under the trust rules.
    pub obeyed: Option<Value>,
    /// What the key is for, if the app's schema says.
    pub description: Option<String>,
    /// What the program uses if nothing sets the key, if the app's schema says.
    pub default: Option<Value>,
    /// How layers combine here: the [word](crate::Merge::as_str) of a merge rule, or `pinned`.
    pub rule: &'static str,
    /// The [names](crate::Trust::name) of the trust rules on this key.
    pub trust: Vec<&'static str>,
    /// Every candidate, lowest layer first.
    pub candidates: Vec<Candidate>,
    /// What passes did to the value, in order.
    pub steps: Vec<Step>,
    pub(crate) secrets: Secrets,
    pub(crate) roots: Roots,
}

/// The trees that the values come from. A value's neighbours there can make it a secret.
#[derive(Clone, Default)]
pub(crate) struct Roots(pub(crate) Vec<Value>);

impl fmt::Debug for Roots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Explanation {
    /// The same explanation with every secret masked.
    #[must_use]
    pub fn masked(mut self) -> Self {
        let secrets = std::mem::replace(&mut self.secrets, Secrets::none());
        let roots = std::mem::take(&mut self.roots).0;
        let mask = |path: &KeyPath, value: &mut Value| {
            let holds = |root: &&Value| root.at(path).is_some_and(|v| v.origin() == value.origin());
            *value = secrets.mask_under(roots.iter().find(holds), path, value);
        };
        for value in [&mut self.value, &mut self.obeyed, &mut self.default].into_iter().flatten() {
            mask(&self.path, value);
        }
        for candidate in &mut self.candidates {
            mask(&candidate.path, &mut candidate.value);
            if candidate.path.len() > self.path.len() {
                candidate.path = secrets.mask_key(&candidate.path, &candidate.value);
            }
        }
        self
    }

    /// The candidates in reading order: those that count, then the losers, highest layer first.
    pub fn ranked(&self) -> Vec<&Candidate> {
        let same_source = |a: &Candidate, b: &Candidate| {
            let document = |c: &Candidate| c.location.as_ref().map(|at| at.document().id());
            a.layer == b.layer && document(a) == document(b)
        };
        let losers = self.candidates.chunk_by(same_source).rev().flatten();
        let counting = self.candidates.iter().filter(|candidate| candidate.outcome.counts());
        counting.chain(losers.filter(|candidate| !candidate.outcome.counts())).collect()
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let this = self.clone().masked();
        match &this.obeyed {
            Some(value) => write!(f, "{} = {}", this.path, value.to_json())?,
            None => write!(f, "{} is not set", this.path)?,
        }
        if let Some(description) = &this.description {
            write!(f, "\n  {}", printable(&description.replace('\n', " ")))?;
        }
        let describe = |candidate: &Candidate| match candidate.path.get(this.path.len()..) {
            Some([] | [crate::Segment::Index(_)]) => candidate.value.to_json(),
            _ => format!("{} = {}", candidate.path, candidate.value.to_json()),
        };
        let rows: Vec<_> = this.ranked().into_iter().map(|c| (c, describe(c))).collect();
        let widest = |width: fn(&(&Candidate, String)) -> usize| rows.iter().map(width).max();
        let outcomes = widest(|row| row.0.outcome.as_str().len()).unwrap_or(0);
        let values = widest(|row| row.1.chars().count()).unwrap_or(0).min(48);
        let layers = widest(|row| row.0.layer.chars().count()).unwrap_or(0);
        for (candidate, value) in &rows {
            let (outcome, layer) = (candidate.outcome.as_str(), printable(&candidate.layer));
            write!(f, "\n  {outcome:outcomes$}  {value:values$}  {layer:layers$}")?;
            if let Some(location) = &candidate.location {
                write!(f, "  {location}")?;
            }
            if let Some(reason) = &candidate.reason {
                write!(f, "  ({})", printable(reason))?;
            }
        }
        for step in &this.steps {
            write!(f, "\n  then: {}", printable(&step.text))?;
            if let Some(location) = &step.location {
                write!(f, "  {location}")?;
            }
        }
        Ok(())
    }
}

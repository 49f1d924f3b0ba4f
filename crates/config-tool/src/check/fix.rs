//! Mending findings on the lossless writer.

use std::collections::BTreeMap;
use std::path::PathBuf;

use config_sources::message::Message;
use config_sources::tree::Origin;
use config_sources::{
    App, Diagnostic, Document, Edit, Editor, Error, ErrorKind, Host, KeyPath, Layer, Target,
    Transaction, Value, Written, msg,
};

use super::{Report, Review};
use crate::{Tool, codes};

/// The most fixes that one run makes in a file, since each reads the file again.
const MAX_FIXES: usize = 200;

/// The most fixes in a file that are tried out, to see whether they permit more.
const MAX_TRIALS: usize = 32;

/// A change to the file of a finding that mends it. `Debug` shows no value.
#[derive(Clone, Debug)]
pub struct Fix {
    description: Message,
    repair: Repair,
    /// Set once the fix is known to be safe.
    site: Option<Site>,
}

#[derive(Clone, Debug)]
enum Repair {
    Edits(Vec<Edit>),
    /// Takes out what has no effect.
    Tidy(KeyPath),
    /// Rewrites a key's name where it stands.
    Respell {
        offset: usize,
        from: String,
        to: String,
    },
}

/// The file that a fix is for.
#[derive(Clone, Debug)]
struct Site {
    layer: String,
    target: Target,
    /// The text that was checked.
    document: Document,
}

impl Fix {
    /// These edits, by the keys as they are written. `description` reads like "move it to …".
    pub fn new(description: impl Into<Message>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::of(description.into(), Repair::Edits(edits.into_iter().collect()))
    }

    /// The removal of a key or item that makes no difference.
    pub fn remove(key: KeyPath) -> Self {
        Self::of(msg!("help.remove", "remove it"), Repair::Tidy(key))
    }

    /// Another name for the key at `origin`.
    pub fn respell(origin: Origin, from: &str, to: &str) -> Self {
        let repair = Repair::Respell { offset: origin.offset(), from: from.into(), to: to.into() };
        Self::of(msg!("help.rename", "rename it to \"{to}\"", to), repair)
    }

    fn of(description: Message, repair: Repair) -> Self {
        Self { description, repair, site: None }
    }

    /// What the fix does, in words.
    pub fn description(&self) -> &Message {
        &self.description
    }
}

impl Report {
    /// Adds every [`Fix`] to `transaction` and commits it. It is refused if a file has changed since the check.
    pub fn fix<'a>(
        &'a self,
        tool: &'a dyn Tool,
        mut transaction: Transaction<'a>,
    ) -> Result<Written, Error> {
        let mut files = BTreeMap::<&PathBuf, (&Site, Vec<&Fix>)>::new();
        for fix in self.findings.iter().filter_map(|finding| finding.fix.as_ref()) {
            if let Some(site) = &fix.site {
                let (first, fixes) = files.entry(&site.target.path).or_insert((site, Vec::new()));
                if first.layer == site.layer {
                    fixes.push(fix);
                }
            }
        }
        for (site, fixes) in files.into_values() {
            transaction = site.add(tool.app(), transaction, fixes);
        }
        tool.commit(transaction)
    }
}

impl Site {
    fn add<'a>(
        &'a self,
        app: &'a App,
        to: Transaction<'a>,
        mut fixes: Vec<&'a Fix>,
    ) -> Transaction<'a> {
        // Names first, then removals, each from the end, so that none moves what a later one means.
        fixes.sort_by_key(|fix| match &fix.repair {
            Repair::Respell { offset, .. } => (0, usize::MAX - offset),
            Repair::Edits(_) => (1, 0),
            Repair::Tidy(key) => {
                (2, usize::MAX - key.last().and_then(|s| s.as_index()).unwrap_or(0))
            }
        });
        to.layer_at(app, &self.layer, self.target.clone(), move |editor| {
            if editor.document().text() != self.document.text() {
                let changed =
                    Diagnostic::error(codes::BUSY, "the file has changed since it was checked");
                let changed = changed.with_help("check it again").in_file(&self.target.path);
                return Err(Error::from_diagnostic(ErrorKind::Refused, changed));
            }
            fixes.iter().try_for_each(|fix| fix.repair.make(editor))
        })
    }

    /// What the file at `place` would contribute after `fixes`; `None` if they are refused.
    fn trial(&self, app: &App, host: &Host, place: &Layer, fixes: Vec<&Fix>) -> Option<Value> {
        let written = self.add(app, Transaction::new(host).dry_run(true), fixes).commit().ok()?;
        let bytes = written.applied_to(host).read_bytes(&self.target.path, u64::MAX).ok()?;
        let host = host.clone().with_file(place.file()?, bytes);
        let position = app.sources().position(|(name, _)| name == self.layer)?;
        let mut layers = Vec::new();
        for position in 0..=position {
            layers.extend(app.load_source(position, &host, &layers).ok()?.layers);
        }
        let mut sources =
            layers.iter().flat_map(Layer::sources).filter(|it| it.name() == self.layer);
        Some(contribution(sources.find(|source| source.file() == place.file())?))
            .filter(|_| !written.files.is_empty())
    }
}

impl Repair {
    fn make(&self, editor: &mut Editor<'_>) -> Result<(), Error> {
        match self {
            Self::Edits(edits) => edits.iter().try_for_each(|edit| editor.apply(edit)),
            Self::Tidy(key) => editor.unset(key),
            Self::Respell { offset, from, to } => {
                let (before, rest) = editor.document().text().split_at(*offset);
                let (quote, rest) = rest.split_at(usize::from(rest.starts_with(['"', '\''])));
                // A name that is written with escapes is left as it is.
                let text =
                    rest.strip_prefix(from.as_str()).map(|rest| [before, quote, to, rest].concat());
                text.map_or(Ok(()), |text| editor.replace(&text))
            }
        }
    }
}

fn contribution(source: &Layer) -> Value {
    source.contribution().cloned().unwrap_or_else(Value::empty_map)
}

/// Keeps the fixes that can be made, and that do not make their file permit more.
pub(super) fn vet(review: &mut Review<'_>, tool: &dyn Tool) {
    let (own, guards) = (review.widens, tool.guards());
    let widens = |before: &Value, after: &Value| {
        own(before, after) || guards.iter().any(|guard| !guard.breaches(before, after).is_empty())
    };
    let (app, host) = (review.app, review.host());
    let mut offered: Vec<_> =
        review.findings.iter_mut().map(|finding| finding.fix.take()).collect();
    for (source, _) in review.written() {
        let (Some(file), Some(document)) = (source.file(), source.document()) else { continue };
        let Ok(mut target) = app.target(host, source.name()) else { continue };
        if target.path.extension() != file.extension() {
            continue;
        }
        target.path = review.on_disk(file).to_owned();
        let site = Site { layer: source.name().to_owned(), target, document: document.clone() };
        let (mut tried, mut trials, mut kept) = (Vec::new(), 0, 0);
        for (finding, offer) in review.findings.iter_mut().zip(&mut offered) {
            let is_due = kept < MAX_FIXES && document.holds(finding.diagnostic.origin());
            let Some(mut fix) = offer.take_if(|_| is_due) else { continue };
            if !matches!(fix.repair, Repair::Tidy(_)) {
                trials += 1;
                let together = tried.iter().chain([&fix]).collect();
                let after = (trials <= MAX_TRIALS).then(|| site.trial(app, host, source, together));
                if after.flatten().is_none_or(|after| widens(&contribution(source), &after)) {
                    continue;
                }
                tried.push(fix.clone());
            }
            kept += 1;
            fix.site = Some(site.clone());
            finding.fix = Some(fix);
        }
    }
}

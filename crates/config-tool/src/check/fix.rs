//! Fixing findings, through the editor that keeps the rest of a file.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use config_sources::message::Message;
use config_sources::rules::Pattern;
use config_sources::tree::Origin;
use config_sources::{
    App, Backend, Diagnostic, Document, Edit, Editor, Error, ErrorKind, Host, KeyPath, Layer,
    Segment, Target, Transaction, Value, Written, msg,
};

use super::{Finding, Report, Review};
use crate::{Tool, codes};

/// A fix is tried out by reading its file again. Trials read about this much of one file in all.
const TRIAL_BYTES: usize = 16 << 20;

/// This many trials are made in a file however large it is.
const MIN_TRIALS: usize = 32;

/// A fix can bring more to light, as in a section whose name it fixes. Sections nest only so deep.
const MAX_ROUNDS: usize = 8;

/// A change to the file of a finding that fixes it. `Debug` shows no value.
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

    /// The text of its file once this fix alone is made, secrets included, or `None` if it is refused.
    /// Nothing is written. `host` is the one that was checked, and may [pretend](Host::with_file).
    pub fn preview(&self, app: &App, host: &Host) -> Option<Document> {
        let site = self.site.as_ref()?;
        let after = site.dry_run(app, host, vec![self])?.files.first()?.after()?;
        // Parsing tells a document where its secrets are.
        site.target.format.parse(&after, &mut Vec::new()).ok()?;
        Some(after)
    }
}

impl Report {
    /// Adds every [`Fix`] to `transaction` and commits it. It is refused if a file has changed since the check.
    pub fn fix<'a>(
        &self,
        tool: &'a dyn Tool,
        transaction: Transaction<'a>,
    ) -> Result<Written, Error> {
        tool.commit(self.add_fixes(tool.app(), transaction))
    }

    /// Like [`fix`](Self::fix), and goes on with the fixes that `check` finds once those are made, all
    /// as one edit. Also returns the findings that are fixed.
    pub fn fix_all<'a>(
        &self,
        tool: &'a dyn Tool,
        mut transaction: Transaction<'a>,
        check: impl Fn(&Host) -> Result<Report, Error>,
    ) -> Result<(Written, Vec<Finding>), Error> {
        let (mut report, mut fixed) = (self.clone(), Vec::new());
        let mut pretended = transaction.host().clone();
        for _ in 0..MAX_ROUNDS {
            if report.findings.iter().all(|finding| finding.fix.is_none()) {
                break;
            }
            transaction = report.add_fixes(tool.app(), transaction);
            fixed.extend(report.findings.into_iter().filter(|finding| finding.fix.is_some()));
            pretended = transaction.clone().dry_run(true).commit()?.applied_to(&pretended);
            report = check(&pretended)?;
        }
        Ok((tool.commit(transaction)?, fixed))
    }

    fn add_fixes<'a>(&self, app: &'a App, mut transaction: Transaction<'a>) -> Transaction<'a> {
        let mut files = BTreeMap::<&PathBuf, (&Site, Vec<&Fix>)>::new();
        let listed = || {
            self.findings
                .iter()
                .filter_map(|found| Some((found.diagnostic.code, found.fix.as_ref()?)))
        };
        // The caller may have taken a code or a file out of the report.
        let kind = |code, fix: &Fix| (code, fix.site.as_ref().map(|site| site.target.path.clone()));
        let wanted: std::collections::HashSet<_> =
            listed().map(|(code, fix)| kind(code, fix)).collect();
        let unlisted =
            self.unlisted.iter().filter(|(code, fix)| wanted.contains(&kind(*code, fix)));
        for fix in listed().map(|(_, fix)| fix).chain(unlisted.map(|(_, fix)| fix)) {
            if let Some(site) = &fix.site {
                let (first, fixes) = files.entry(&site.target.path).or_insert((site, Vec::new()));
                if first.layer == site.layer {
                    fixes.push(fix);
                }
            }
        }
        for (site, fixes) in files.into_values() {
            transaction = site.add(app, transaction, fixes);
        }
        transaction
    }
}

impl Site {
    fn add<'a>(&self, app: &'a App, to: Transaction<'a>, fixes: Vec<&Fix>) -> Transaction<'a> {
        let repairs = in_order(fixes);
        let checked = self.clone();
        to.layer_at(app, &self.layer, self.target.clone(), move |editor| {
            if editor.document().text() != checked.document.text() {
                let changed =
                    Diagnostic::error(codes::BUSY, "the file has changed since it was checked");
                let changed = changed.with_help("check it again").in_file(&checked.target.path);
                return Err(Error::from_diagnostic(ErrorKind::Refused, changed));
            }
            make(&repairs, editor)
        })
    }

    /// `None` if `fixes` are refused.
    fn dry_run(&self, app: &App, host: &Host, fixes: Vec<&Fix>) -> Option<Written> {
        let repairs = in_order(fixes);
        // A transaction reads the disk, which need not have the text that was checked.
        let read = |host: &Host| host.read_bytes(&self.target.path, self.target.max_bytes).ok();
        let (checked, mut target) = (read(host)?, self.target.clone());
        if read(&Host::rooted("")).as_ref() != Some(&checked) {
            target = target.with_backend(Arc::new(Unsaved(checked)));
        }
        let change = |editor: &mut Editor<'_>| {
            editor.replace(self.document.text())?;
            make(&repairs, editor)
        };
        Transaction::new(host)
            .dry_run(true)
            .layer_at(app, &self.layer, target, change)
            .commit()
            .ok()
    }

    /// What the file at `place` would be read as after `fixes`; `None` if they are refused.
    fn trial(&self, app: &App, host: &Host, place: &Layer, fixes: Vec<&Fix>) -> Option<Layer> {
        let written = self.dry_run(app, host, fixes)?;
        written.files.first()?.after().filter(|after| after.text() != self.document.text())?;
        let bytes = written.applied_to(host).read_bytes(&self.target.path, u64::MAX).ok()?;
        let host = host.clone().with_file(place.file()?, bytes);
        let position = app.sources().position(|(name, _)| name == self.layer)?;
        let mut layers = Vec::new();
        for position in 0..=position {
            layers.extend(app.load_source(position, &host, &layers).ok()?.layers);
        }
        let mut sources =
            layers.iter().flat_map(Layer::sources).filter(|it| it.name() == self.layer);
        sources.find(|source| source.file() == place.file()).cloned()
    }
}

/// Bytes that a host pretends to have, for a dry run to start from.
struct Unsaved(Option<Vec<u8>>);

impl Backend for Unsaved {
    fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        Ok(self.0.clone())
    }

    fn swap(&self, _: Option<&[u8]>, _: Option<&[u8]>) -> Result<bool, Error> {
        Ok(false)
    }
}

/// Leaves out the bytes, which can hold secrets.
impl fmt::Debug for Unsaved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Unsaved")
    }
}

/// Names first, from the end, so that none moves what a later one means.
fn in_order(fixes: Vec<&Fix>) -> Vec<Repair> {
    let mut repairs = Vec::from_iter(fixes.into_iter().map(|fix| fix.repair.clone()));
    repairs.sort_by_key(|repair| match repair {
        Repair::Respell { offset, .. } => (0, usize::MAX - offset),
        Repair::Edits(_) | Repair::Tidy(_) => (1, 0),
    });
    repairs
}

/// Items are removed last, each list's together.
fn make(repairs: &[Repair], editor: &mut Editor<'_>) -> Result<(), Error> {
    let mut items = HashMap::<KeyPath, Vec<usize>>::new();
    for repair in repairs {
        match repair {
            Repair::Edits(edits) => edits.iter().try_for_each(|edit| editor.apply(edit))?,
            Repair::Tidy(key) => match key.last() {
                Some(Segment::Index(at)) => items.entry(key.parent().into()).or_default().push(*at),
                _ => editor.unset(key)?,
            },
            Repair::Respell { offset, from, to } => {
                let (before, rest) = editor.document().text().split_at(*offset);
                let (quote, rest) = rest.split_at(usize::from(rest.starts_with(['"', '\''])));
                // A name that is written with escapes is left as it is.
                if let Some(rest) = rest.strip_prefix(from.as_str()) {
                    editor.replace(&[before, quote, to, rest].concat())?;
                }
            }
        }
    }
    let mut lists = Vec::from_iter(items);
    // A list inside another goes first, while its key still leads to it.
    lists.sort_by_key(|(list, _)| usize::MAX - list.len());
    for (list, mut positions) in lists {
        positions.sort_unstable();
        positions.dedup();
        editor.unset_items(&list, &positions)?;
    }
    Ok(())
}

/// Whether `after` gives a new value to a key that is not `harmless`.
fn sets_other_keys(harmless: &[Pattern], before: &Value, after: &Value) -> bool {
    let mut found = false;
    after.walk(|key, value| {
        let is_setting = value.as_map().is_none() && before.at(key) != Some(value);
        found |= is_setting && !harmless.iter().any(|pattern| pattern.covers(key));
    });
    found
}

/// What is written in `after`, without and with the values that are not written in `before`.
fn adds<'a>(before: &Layer, after: &'a Layer) -> Option<(Value, &'a Value)> {
    let (old, new) = (before.raw()?, after.raw()?);
    let mut without = new.clone();
    for change in old.diff(new) {
        without.remove(&change.path);
    }
    Some((without, new))
}

fn contribution(source: &Layer) -> Value {
    source.contribution().cloned().unwrap_or_else(Value::empty_map)
}

/// Keeps the fixes that can be made, that are no guess, and that are known to be harmless.
pub(super) fn vet(review: &mut Review<'_>, tool: &dyn Tool) {
    let (own, guards) = (review.widens, tool.guards());
    let harmless = std::mem::take(&mut review.harmless);
    let widens = |before: &Value, after: &Value| {
        own.map_or_else(|| sets_other_keys(&harmless, before, after), |own| own(before, after))
            || guards.iter().any(|guard| !guard.breaches(before, after).is_empty())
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
        // Of a file's several layers, such as its profiles, edits reach only one.
        let layers =
            review.snapshot().sources().filter(|it| it.layer_of(document.origin(0)).is_some());
        let edited = || target.format.parse(document, &mut Vec::new()).ok().map(|it| it.origin());
        if layers.count() > 1 && edited() != source.raw().map(Value::origin) {
            continue;
        }
        // What a backend holds may be a whole fleet's. A file that is checked
        // in its place is fixed on the disk.
        if target.backend.take().is_some() && review.on_disk(file) == file {
            continue;
        }
        target.path = review.on_disk(file).to_owned();
        let site = Site { layer: source.name().to_owned(), target, document: document.clone() };
        let mut claims = HashMap::<&KeyPath, usize>::new();
        for (_, key) in review.meant.iter().filter(|(origin, _)| document.holds(**origin)) {
            *claims.entry(key).or_default() += 1;
        }
        let (mut tried, mut trials, mut so_far) = (Vec::new(), 0, source.clone());
        let most_trials = MIN_TRIALS.max(TRIAL_BYTES / document.text().len().max(1));
        for (finding, offer) in review.findings.iter_mut().zip(&mut offered) {
            let origin = finding.diagnostic.origin();
            // Of two keys that seem to mean the same one, nobody knows which is to count.
            let is_contested = |key| claims.get(key).is_some_and(|&count| count > 1);
            let is_due =
                document.holds(origin) && !review.meant.get(&origin).is_some_and(is_contested);
            let Some(mut fix) = offer.take_if(|_| is_due) else { continue };
            if !matches!(fix.repair, Repair::Tidy(_)) {
                trials += 1;
                let together = tried.iter().chain([&fix]).collect();
                let after =
                    (trials <= most_trials).then(|| site.trial(app, host, source, together));
                let Some(after) = after.flatten() else { continue };
                // A fix in something that stays ignored takes effect once the rest is fixed.
                let is_dormant = contribution(&after) == contribution(&so_far);
                if widens(&contribution(source), &contribution(&after))
                    || is_dormant
                        && adds(&so_far, &after).is_some_and(|(old, new)| widens(&old, new))
                {
                    continue;
                }
                so_far = after;
                tried.push(fix.clone());
            }
            fix.site = Some(site.clone());
            finding.fix = Some(fix);
        }
    }
}

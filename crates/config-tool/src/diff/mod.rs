//! What differs between two states of an app's settings, and which of it loosens them.
//!
//! ```
//! use config_sources::{App, Host, Inline};
//! use config_tool::diff;
//!
//! let app = |text| App::new("acme").layer("user", Inline::json(text));
//! let (old, new) = (app(r#"{"port": 80}"#), app(r#"{"port": 443}"#));
//! let host = Host::rooted("/nowhere");
//!
//! let changes = diff::between(&new, &old.load_on(&host)?, &new.load_on(&host)?);
//! assert_eq!(changes[0].path.to_string(), "port");
//! # Ok::<(), config_sources::Error>(())
//! ```

mod guard;

use std::collections::HashMap;
use std::path::PathBuf;

use config_sources::tree::Change;
use config_sources::{Diagnostic, Error, Host, Layer, Snapshot, Value};

use crate::{Tool, codes};
use guard::lacking;

pub use guard::Guard;

/// What the present settings are compared with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Baseline {
    /// The repository's files at a git revision. With `A..B` they are compared with those at `B`, not
    /// with the present ones; with `A...B`, `B` is compared with the commit at which it left `A`.
    Revision(String),
    /// The program as started in another folder.
    Folder(PathBuf),
    /// Another release of the program. Whichever is older comes before.
    Release(String),
    /// Another profile.
    Profile(String),
}

/// What a layer of a manifest's app has besides settings, and a diff [compares too](Tool::compared_too).
/// The layer keeps it as a [detail](Layer::set_detail).
#[derive(Clone, Debug)]
pub struct Compared(pub Value);

/// The result of [`against`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The settings before.
    pub before: Side,
    /// The settings after.
    pub after: Side,
    /// What differs.
    pub changes: Vec<Change<Impact>>,
    /// Why the comparison may not be the one that was meant.
    pub remarks: Vec<Diagnostic>,
}

/// One side of a [`Comparison`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Side {
    /// The revision, folder, release or profile; `None` for the settings as they are now.
    pub name: Option<String>,
    /// The settings.
    pub snapshot: Snapshot,
}

/// What a change means for the protections of the settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// How it loosens the settings, if it does.
    pub loosens: Option<String>,
    /// Whether only what is obeyed differs, as when a lock puts a rule out of force. The values are
    /// then the obeyed ones, and otherwise the effective ones.
    pub obeyed_only: bool,
}

/// For a key whose value is a list or is not set, the positions of the old items that are gone, and
/// of the new items that came.
pub fn items<Detail>(change: &Change<Detail>) -> Option<(Vec<usize>, Vec<usize>)> {
    let [before, after] = [&change.before, &change.after]
        .map(|side| side.as_ref().map_or(Some(&[][..]), Value::as_list));
    Some((lacking(before?, after?), lacking(after?, before?)))
}

/// Compares the settings that `host` has with a baseline, both [as if trusted](Host::as_if_trusted).
pub fn against(tool: &dyn Tool, host: &Host, baseline: &Baseline) -> Result<Comparison, Error> {
    let host = &host.clone().as_if_trusted();
    let now = |name: Option<&str>| {
        Ok::<_, Error>(Side { name: name.map(str::to_owned), snapshot: load(tool, host)? })
    };
    let other = |name: &str, tool: &dyn Tool, host: &Host| {
        let snapshot = load(tool, host).map_err(|error| {
            let mut problem = error.diagnostic().clone();
            problem.message = format!("{} (in {name})", problem.message).into();
            Error::from_diagnostic(error.kind(), problem)
        })?;
        Ok::<_, Error>(Side { name: Some(name.to_owned()), snapshot })
    };
    let (before, after) = match baseline {
        Baseline::Revision(revisions) => {
            let at = |name: &str| other(name, tool, &host.at_revision(name)?);
            let or_head = |name: &str| if name.is_empty() { "HEAD" } else { name }.to_owned();
            match (revisions.split_once("..."), revisions.split_once("..")) {
                (Some((base, tip)), _) => {
                    let (base, tip) = (or_head(base), or_head(tip));
                    let parting = host.at_revision(&format!("{base}...{tip}"))?;
                    (other(&format!("{base} (merge base)"), tool, &parting)?, at(&tip)?)
                }
                (_, Some((base, tip))) => (at(&or_head(base))?, at(&or_head(tip))?),
                _ => (at(revisions)?, now(None)?),
            }
        }
        Baseline::Folder(folder) => {
            (other(&host.abbreviate(folder), tool, &host.clone().with_cwd(folder))?, now(None)?)
        }
        Baseline::Profile(profile) => {
            (other(profile, &*tool.at_profile(profile)?, host)?, now(None)?)
        }
        Baseline::Release(version) => {
            let released = tool.at_release(version)?;
            let name = released.release().unwrap_or(version);
            let (theirs, ours) = (other(name, &*released, host)?, now(tool.release())?);
            if tool.release().is_some_and(|own| crate::release::is_older(own, name)) {
                (ours, theirs)
            } else {
                (theirs, ours)
            }
        }
    };
    // Going on without that file would hide whatever it has lost since.
    if let Some(gap) = before
        .snapshot
        .diagnostics()
        .chain(after.snapshot.diagnostics())
        .find(|found| found.code == codes::INCOMPLETE_REVISION)
    {
        let mut gap =
            gap.clone().with_help("fetch the revision's files, as `git show REV:FILE` does");
        gap.cost = None;
        return Err(gap.into());
    }
    let changes = between(tool, &before.snapshot, &after.snapshot);
    let same_files =
        before.snapshot.sources().map(Layer::file).eq(after.snapshot.sources().map(Layer::file));
    let pointless = match baseline {
        Baseline::Folder(_) | Baseline::Profile(_) if same_files => {
            Some("both sides read the same files")
        }
        Baseline::Revision(_) if changes.is_empty() && !reads_repository(&after.snapshot, host) => {
            Some("the app reads no file of this repository")
        }
        Baseline::Release(_) if before.name == after.name => {
            Some("both sides are the same release")
        }
        _ => None,
    };
    let remarks =
        pointless.map(|why| Diagnostic::note(codes::SAME_SIDES, why)).into_iter().collect();
    Ok(Comparison { before, after, changes, remarks })
}

fn load(tool: &dyn Tool, host: &Host) -> Result<Snapshot, Error> {
    let snapshot = tool.load(host)?;
    let more = tool.compared_too(&snapshot, host);
    if more.is_empty() {
        return Ok(snapshot);
    }
    tool.app().assemble([snapshot.layers(), &more].concat(), host)
}

fn reads_repository(snapshot: &Snapshot, host: &Host) -> bool {
    let top = host.project_folder();
    let mut files = snapshot.sources().filter_map(Layer::file);
    files.any(|file| {
        file.starts_with(top) || file.canonicalize().is_ok_and(|real| real.starts_with(top))
    })
}

/// The keys whose effective values differ. Whether one loosens is judged by the app's
/// [guards](Tool::guards) on what is obeyed, so a rule that never counted is no loss.
pub fn between(tool: &dyn Tool, before: &Snapshot, after: &Snapshot) -> Vec<Change<Impact>> {
    let harmless = |change: Change| change.with(Impact { loosens: None, obeyed_only: false });
    let (old, new) = (before.effective(), after.effective());
    // Counted first, since a list that grows may take twice the room.
    let mut count = 0;
    old.diff_each(new, |_| count += 1);
    let mut changes = Vec::with_capacity(count);
    old.diff_each(new, |change| changes.push(harmless(change)));
    let (old, new) = (before.obeyed(), after.obeyed());
    let breaches = Vec::from_iter(tool.guards().iter().flat_map(|guard| guard.breaches(old, new)));
    let paths =
        changes.iter().take_while(|_| !breaches.is_empty()).map(|change| change.path.clone());
    let positions: HashMap<_, _> = paths.zip(0..).collect();
    for (path, how) in breaches {
        match (0..=path.len()).find_map(|len| positions.get(&path[..len])) {
            Some(&position) => {
                changes[position].detail.loosens.get_or_insert(how);
            }
            None => {
                let (before, after) = (old.at(&path).cloned(), new.at(&path).cloned());
                let detail = Impact { loosens: Some(how), obeyed_only: true };
                changes.push(Change { path, before, after, detail });
            }
        }
    }
    changes
}

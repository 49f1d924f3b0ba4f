//! What subscribers are told.

use std::fmt;
use std::path::PathBuf;

use config_core::{Change, Diagnostic, Location, Snapshot, Value};

/// What became of a change to one file or layer.
///
/// Files that change together are adopted together: each has its event, and they share one epoch
/// and one snapshot.
#[derive(Clone)]
#[non_exhaustive]
pub struct Event {
    /// Whether the change was adopted.
    pub kind: EventKind,
    /// The store's epoch after it.
    pub epoch: u64,
    /// The layer that changed, where that is known.
    pub layer: Option<String>,
    /// The file that changed, by the path that its source uses. `None` if no file did.
    pub file: Option<PathBuf>,
    /// The [obeyed](Snapshot::obeyed) keys that differ or, for a blocked change, would have. It is
    /// empty after an edit that a higher layer hides.
    pub changes: Vec<Change<Arrival>>,
    /// The problems that are new, or why the change was refused.
    pub diagnostics: Vec<Diagnostic>,
    /// The settings in force before.
    pub before: Snapshot,
    /// The settings in force after: the same ones, unless the change was adopted.
    pub after: Snapshot,
}

/// Whether a change was adopted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// It is in force.
    Changed,
    /// It is broken, and the last good layer stays.
    Rejected,
    /// A veto refused it, and the layer stays as it was.
    Blocked,
}

impl EventKind {
    /// The word used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Rejected => "rejected",
            Self::Blocked => "blocked",
        }
    }
}

/// Where a changed key now comes from, and when that counts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arrival {
    /// The layer that sets the new value.
    pub layer: Option<String>,
    /// Where the new value is set; for a list that grew, its first new item.
    pub location: Option<Location>,
    /// When the app acts on it.
    pub uptake: TakesEffect,
}

/// When an app acts on a changed key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TakesEffect {
    /// At once.
    Live,
    /// At its next request or operation.
    NextRequest,
    /// Only once it is started again.
    Restart,
    /// The app has not said.
    #[default]
    Unknown,
}

impl TakesEffect {
    /// The word used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::NextRequest => "next-request",
            Self::Restart => "restart",
            Self::Unknown => "unknown",
        }
    }
}

impl Arrival {
    pub(crate) fn of(change: &Change, snapshot: &Snapshot, uptake: TakesEffect) -> Self {
        let Change { before, after, .. } = change;
        let origin = after.as_ref().map(|after| {
            let (old, new) = (before.as_ref().map_or(&[][..], Value::items), after.items());
            let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
            new.get(same).filter(|_| new.len() >= old.len()).unwrap_or(after).origin()
        });
        let layer = origin.and_then(|origin| Some(snapshot.layer_of(origin)?.name().to_owned()));
        let location = origin.and_then(|origin| snapshot.locate(origin));
        Self { layer, location, uptake }
    }
}

/// Leaves out the snapshots.
impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event")
            .field("kind", &self.kind)
            .field("epoch", &self.epoch)
            .field("layer", &self.layer)
            .field("file", &self.file)
            .field("changes", &self.changes)
            .field("diagnostics", &self.diagnostics)
            .finish_non_exhaustive()
    }
}

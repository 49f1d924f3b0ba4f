//! Deciding which of some changes are adopted, and what subscribers are told.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use config_core::{Cost, Diagnostic, KeyPath, Layer, Snapshot, Status};

use crate::event::{Arrival, Event, EventKind, TakesEffect};
use crate::files::Disk;
use crate::state::{Refusal, Save, State};

pub(crate) type EffectRule = dyn Fn(&KeyPath) -> TakesEffect + Send + Sync;

/// What the vetoes say of a change as it would be announced. A remark that costs the file blocks it.
pub(crate) type Judge<'a> = dyn FnMut(&Event) -> Vec<Diagnostic> + 'a;

/// One reload, worked out beside the state in force.
pub(crate) struct Reload<'a> {
    pub(crate) base: &'a State,
    pub(crate) disk: &'a Arc<Disk>,
    pub(crate) uptake: &'a EffectRule,
    /// The positions of the sources to load whatever their files did.
    pub(crate) forced: &'a [usize],
}

impl Reload<'_> {
    /// The next state, with as many of `saves` as load and pass the `judge`, and its events.
    pub(crate) fn run(&self, mut saves: Vec<Save>, judge: &mut Judge<'_>) -> (State, Vec<Event>) {
        let mut refused = self.base.refused.clone();
        let mut events = Vec::new();
        let broken = refused.iter().filter(|(_, refusal)| !refusal.vetoed);
        let again: Vec<_> = broken
            .filter(|(path, _)| saves.iter().all(|save| save.path != **path))
            .map(|(path, refusal)| Save { path: path.clone(), content: refusal.content.clone() })
            .collect();
        saves.extend(again);

        let mut next = loop {
            if saves.is_empty() && self.forced.is_empty() {
                break self.base.clone();
            }
            let (refusals, vetoed) = match self.attempt(&saves) {
                Ok(mut next) => {
                    let mut adopted = self.describe(&mut next, &saves);
                    let blocked = self.judge(&mut adopted, judge);
                    if blocked.is_empty() {
                        events.extend(adopted);
                        for save in &saves {
                            refused.remove(&save.path);
                        }
                        refused.retain(|path, _| next.concerns(path));
                        break next;
                    }
                    (blocked, true)
                }
                Err(faults) if saves.is_empty() => {
                    events.push(self.refusal(None, faults));
                    break self.postponed();
                }
                Err(faults) => (self.culprits(&saves, faults), false),
            };
            for event in refusals {
                let named = saves.iter().position(|save| Some(&save.path) == event.file.as_ref());
                let Save { path, content } = saves.remove(named.expect("a refusal names a save"));
                let known = refused.insert(path, Refusal { content: content.clone(), vetoed });
                if known.is_none_or(|known| known.content != content || known.vetoed != vetoed) {
                    events.push(event);
                }
            }
        };
        next.refused = refused;
        (next, events)
    }

    /// The state with `saves`, or what they break.
    pub(crate) fn attempt(&self, saves: &[Save]) -> Result<State, Vec<Diagnostic>> {
        let next = self.base.with(saves, self.forced, self.disk);
        let next = next.map_err(|error| Vec::from_iter(error.diagnostics().cloned()))?;
        let is_invalid = |layer: &&Layer| layer.status() == Status::Invalid;
        let is_news = |layer: &&Layer| {
            let mut invalid_before = self.base.snapshot.sources().filter(is_invalid);
            saves.iter().any(|save| layer.file() == Some(&save.path))
                || !invalid_before
                    .any(|old| old.name() == layer.name() && old.file() == layer.file())
        };
        let broken = next.snapshot.sources().filter(is_invalid).filter(is_news);
        let faults = broken.flat_map(Layer::diagnostics).filter(|d| d.cost == Some(Cost::File));
        let misfits = new_problems(&self.base.snapshot, &next.snapshot)
            .into_iter()
            .filter(|it| next.app.is_misfit(it));
        let faults: Vec<_> = faults.cloned().chain(misfits).collect();
        if faults.is_empty() { Ok(next) } else { Err(faults) }
    }

    /// The rejections of the saves that are to blame for `faults`: at least one.
    fn culprits(&self, saves: &[Save], faults: Vec<Diagnostic>) -> Vec<Event> {
        let was_refused = |save: &Save| {
            self.base.refused.get(&save.path).is_some_and(|it| it.content == save.content)
        };
        // A save that was refused before must not take a good one with it.
        let (again, fresh): (Vec<_>, Vec<_>) = saves.iter().cloned().partition(was_refused);
        let fresh_are_good = !again.is_empty() && !fresh.is_empty() && self.attempt(&fresh).is_ok();
        let suspects = if fresh_are_good { &again } else { saves };

        let blame = |find: &dyn Fn(&Save) -> Vec<Diagnostic>| -> Vec<Event> {
            let found = suspects.iter().map(|save| (save, find(save)));
            let guilty = found.filter(|(_, faults)| !faults.is_empty());
            guilty.map(|(save, faults)| self.refusal(Some(&save.path), faults)).collect()
        };
        // Those that the faults name, or else those that fail alone, or else all.
        let mut guilty = blame(&|save| {
            faults.iter().filter(|fault| fault.file() == Some(&save.path)).cloned().collect()
        });
        if guilty.is_empty() && !fresh_are_good && saves.len() > 1 {
            guilty =
                blame(&|save| self.attempt(std::slice::from_ref(save)).err().unwrap_or_default());
        }
        if guilty.is_empty() { blame(&|_| faults.clone()) } else { guilty }
    }

    /// Adds the judge's remarks to the events, and returns the refusals of those that it blocks.
    fn judge(&self, adopted: &mut [Event], judge: &mut Judge<'_>) -> Vec<Event> {
        let mut blocked = Vec::new();
        for event in adopted.iter_mut().filter(|event| event.file.is_some()) {
            let remarks = judge(event);
            if remarks.iter().all(|remark| remark.cost.is_none()) {
                event.diagnostics.extend(remarks);
                continue;
            }
            blocked.push(Event {
                kind: EventKind::Blocked,
                epoch: self.base.epoch,
                diagnostics: remarks
                    .into_iter()
                    .map(|mut remark| {
                        remark.cost = None;
                        remark
                    })
                    .collect(),
                after: self.base.snapshot.clone(),
                ..event.clone()
            });
        }
        blocked
    }

    fn refusal(&self, file: Option<&Path>, faults: Vec<Diagnostic>) -> Event {
        let layer = match file {
            Some(file) => layer_of(self.base, self.base, file),
            None => self.forced_layer().or_else(|| faults.first()?.layer.clone()),
        };
        let event = self.event(self.base, layer, file.map(Path::to_owned));
        Event { kind: EventKind::Rejected, diagnostics: faults, ..event }
    }

    /// The state in force, with the refreshes that failed put off until their next try.
    fn postponed(&self) -> State {
        let mut state = self.base.clone();
        for &position in self.forced {
            Arc::make_mut(&mut state.sources[position]).schedule_retry(&self.disk.host);
        }
        state
    }

    fn forced_layer(&self) -> Option<String> {
        let [position] = self.forced else { return None };
        Some(self.base.sources[*position].name.clone())
    }

    fn event(&self, next: &State, layer: Option<String>, file: Option<PathBuf>) -> Event {
        Event {
            kind: EventKind::Changed,
            epoch: next.epoch,
            layer,
            file,
            changes: Vec::new(),
            diagnostics: Vec::new(),
            before: self.base.snapshot.clone(),
            after: next.snapshot.clone(),
        }
    }

    /// The events of adopting `next`, whose epoch is raised if there are any.
    pub(crate) fn describe(&self, next: &mut State, saves: &[Save]) -> Vec<Event> {
        let (before, after) = (&self.base.snapshot, next.snapshot.clone());
        let changes = before.obeyed().diff(after.obeyed());
        let problems = new_problems(before, &after);
        let mut files: Vec<_> = saves.iter().map(|save| &save.path).collect();
        let counts =
            |path: &&PathBuf| reader_of(before, path).or(reader_of(&after, path)).is_some();
        let differs = !(changes.is_empty() && problems.is_empty());
        if files.iter().any(counts) || !differs {
            files.retain(counts);
        }
        if files.is_empty() && !differs {
            return Vec::new();
        }
        next.epoch += 1;
        let event = |path: &&PathBuf| {
            self.event(next, layer_of(self.base, next, path), Some((*path).clone()))
        };
        let mut events: Vec<_> = files.iter().map(event).collect();
        if events.is_empty() {
            events.push(self.event(next, self.forced_layer(), None));
        }
        let among =
            |file: Option<&Path>| files.iter().position(|path| Some(path.as_path()) == file);
        for change in changes {
            let was = change.before.as_ref().and_then(|value| before.locate(value.origin()));
            let uptake = (self.uptake)(&change.path);
            let arrival = Arrival::of(&change, &after, uptake);
            let change = change.with(arrival);
            let cause = [&change.detail.location, &was]
                .into_iter()
                .flatten()
                .find_map(|at| among(at.file()));
            events[cause.unwrap_or(0)].changes.push(change);
        }
        for problem in problems {
            events[among(problem.file()).unwrap_or(0)].diagnostics.push(problem);
        }
        events
    }
}

/// The highest layer whose settings come, or would come, from the file at `path`.
fn reader_of<'a>(snapshot: &'a Snapshot, path: &Path) -> Option<&'a Layer> {
    let unused = [Status::Excluded, Status::Skipped, Status::Duplicate];
    snapshot.sources().filter(|l| l.file() == Some(path) && !unused.contains(&l.status())).last()
}

fn layer_of(base: &State, next: &State, path: &Path) -> Option<String> {
    let reader = reader_of(&next.snapshot, path).or_else(|| reader_of(&base.snapshot, path));
    let source = || Some(&*next.source_of(path).or_else(|| base.source_of(path))?.name);
    reader.map(Layer::name).or_else(source).map(str::to_owned)
}

/// A problem that has only moved to another line is not new.
fn new_problems(before: &Snapshot, after: &Snapshot) -> Vec<Diagnostic> {
    fn identity(problem: &Diagnostic) -> (&str, &str, &KeyPath, Option<&Path>) {
        (problem.code, &problem.message, &problem.path, problem.file())
    }
    let known: HashSet<_> = before.diagnostics().map(identity).collect();
    after.diagnostics().filter(|problem| !known.contains(&identity(problem))).cloned().collect()
}

/// The judge of a change that no veto is asked about.
pub(crate) fn no_veto(_: &Event) -> Vec<Diagnostic> {
    Vec::new()
}

/// A judge that asks `judge` about each file once, however often the reload starts again.
pub(crate) fn asking_once<'a>(
    mut judge: impl FnMut(&Event) -> Vec<Diagnostic> + 'a,
) -> impl FnMut(&Event) -> Vec<Diagnostic> + 'a {
    let mut decisions = BTreeMap::new();
    move |event| decisions.entry(event.file.clone()).or_insert_with(|| judge(event)).clone()
}

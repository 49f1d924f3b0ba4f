//! A snapshot's settings as a type.

use std::cell::RefCell;

use foldhash::HashSet;
use serde::Deserialize;

use super::lessons::Study;
use super::mismatch::{Cause, Mismatch};
use super::reader::{Extraction, absent, address};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind};
use crate::key::{KeyPath, ToKey};
use crate::secrets::Secrets;
use crate::snapshot::Snapshot;
use crate::tree::{Origin, Value};
use crate::{Message, codes};

/// Each fault costs another reading, so no more are looked for.
const MOST_FAULTS: usize = 100;

impl Value {
    /// The value as any type that serde can read. [`Snapshot::get`] adds the file and line to errors.
    pub fn extract<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        Extraction::default().read(self).map_err(|mismatch| {
            let fault = mismatch.finish(&KeyPath::root(), self, &Secrets::default());
            Error::from_diagnostic(ErrorKind::Type, fault)
        })
    }
}

/// A [detail](crate::Layer::set_detail) of the lowest layer: the keys whose values were copied from a
/// type's own defaults. While nothing changes them, that type is left to fill them itself, since its
/// schema may tell only half, as of a default that is not `Serialize` or has a `deserialize_with`.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct OwnDefaults {
    /// The type's name. `TypeId` would rule out the types that borrow.
    pub of: &'static str,
    /// The keys.
    pub keys: std::sync::Arc<[KeyPath]>,
}

/// How settings fit a type.
#[derive(Debug)]
pub struct Fit<'a, T> {
    /// The settings, merged again if the type knew more of their keys than the app did.
    pub snapshot: &'a Snapshot,
    /// What could be read once the faulty values were left out.
    pub value: Option<T>,
    /// Every fault.
    pub faults: Vec<Diagnostic>,
}

impl<'a, T> Fit<'a, T> {
    fn into_result(self) -> Result<(T, &'a Snapshot), Error> {
        match Error::from_all(ErrorKind::Type, self.faults, self.snapshot.secrets()) {
            Some(error) => Err(error),
            None => Ok((self.value.expect("what has no fault was read"), self.snapshot)),
        }
    }
}

impl Snapshot {
    /// The obeyed value of a key, as any type that serde can read. A key that is not set is `None`
    /// for an `Option`, and otherwise a [`NotSet`](ErrorKind::NotSet) error.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, key: impl ToKey) -> Result<T, Error> {
        Ok(self.read(&*key.to_key()?, &mut Extraction::default())?.into_result()?.0)
    }

    /// All obeyed settings, as any type that serde can read. An error has
    /// [every fault](Error::diagnostics) that serde reaches.
    pub fn extract<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        self.get(KeyPath::root())
    }

    #[doc(hidden)]
    pub fn fit<'a, T: Deserialize<'a>>(&'a self) -> Result<Fit<'a, T>, Error> {
        self.read(&KeyPath::root(), &mut Extraction::default())
    }

    /// A warning for each key that [extracting](Self::extract) a `T` passes over, with its place and
    /// the field that was probably meant. serde hides the fields of a struct that has a `flatten`
    /// and of an enum that is not externally tagged, so the keys in those all count as used.
    pub fn unused<'a, T: Deserialize<'a>>(&'a self) -> Result<Vec<Diagnostic>, Error> {
        let mut run = Extraction { structs: Some(RefCell::default()), ..Extraction::default() };
        let (_, snapshot) = self.read::<T>(&KeyPath::root(), &mut run)?.into_result()?;
        let (structs, mut unused) = (run.structs.unwrap_or_default().into_inner(), Vec::new());
        snapshot.obeyed().walk(|path, node| {
            let Some((fields, map)) = structs.get(&address(node)).zip(node.as_map()) else {
                return;
            };
            for name in map.keys().filter(|name| !fields.contains(name)) {
                let help = match crate::closest(name, fields.iter().copied()) {
                    Some(near) => Message::did_you_mean(path.child(near)),
                    None => "correct it, or remove it".into(),
                };
                let warning = Diagnostic::warning(codes::UNUSED_KEY, "nothing reads this key")
                    .with_help(help)
                    .with_path(path.child(name))
                    .at(map.key_origin(name).unwrap_or_default());
                unused.push(snapshot.place(warning));
            }
        });
        Ok(unused)
    }

    /// Reads again and again: on better settings for as long as the type has something to teach, and
    /// without each faulty value so as to reach the next.
    fn read<'a, T: Deserialize<'a>>(
        &'a self,
        key: &KeyPath,
        run: &mut Extraction,
    ) -> Result<Fit<'a, T>, Error> {
        let (mut snapshot, mut faults) = (self.knowing_type::<T>(key)?, Vec::<Diagnostic>::new());
        let mut own = snapshot.own_defaults::<T>(key);
        run.skipped.clone_from(&own);
        loop {
            let Some(root) = snapshot.lookup(key) else {
                let value = Some(absent().ok_or_else(|| snapshot.not_set(key))?);
                return Ok(Fit { snapshot, value, faults });
            };
            run.by_name_only = root.is_container() && snapshot.rules().has_guards();
            let read = run.read(root);
            let better = snapshot.improved::<T>(key, root, run, read.as_ref().err())?;
            if !std::ptr::eq(better, snapshot) {
                (snapshot, faults) = (better.knowing_type::<T>(key)?, Vec::new());
                own = snapshot.own_defaults::<T>(key);
                run.skipped.clone_from(&own);
                continue;
            }
            let mismatch = match read {
                Ok(value) => return Ok(Fit { snapshot, value: Some(value), faults }),
                Err(mismatch) => mismatch,
            };
            // A default that only the schema has is needed after all.
            let missed = root.at(&mismatch.0.diagnostic.path).map(address);
            if missed.is_some_and(|it| own.remove(&it) && run.skipped.remove(&it)) {
                continue;
            }
            let is_unknown = mismatch.0.cause == Cause::UnknownName;
            let mut fault = mismatch.finish(key, root, snapshot.secrets());
            // The settings as a whole lie in no one file.
            if fault.origin != snapshot.obeyed().origin() {
                fault = snapshot.place(fault);
            } else {
                fault.origin = Origin::UNKNOWN;
            }
            let inner = &fault.path[key.len()..];
            let culprit = (1..=inner.len()).rev().find_map(|len| root.at(&inner[..len]));
            // What is missing because it was left out takes its parent with it.
            let culprit = match culprit {
                Some(value) if run.skips(value) => root.at(&inner[..inner.len() - 1]),
                culprit => culprit,
            };
            let is_stray = is_unknown && snapshot.is_guessed(&fault);
            // Of what it copied aside, serde names only the missing field and not its map.
            let is_vague = fault.code == codes::NOT_SET && run.has_copied.get();
            let follows = |earlier: &Diagnostic| {
                earlier.path.starts_with(&fault.path)
                    || is_vague && fault.path.last().is_some_and(|it| earlier.path.contains(it))
            };
            if !is_stray && !faults.iter().any(follows) {
                faults.push(fault);
            }
            let culprit =
                culprit.filter(|value| !std::ptr::eq(*value, root) && faults.len() < MOST_FAULTS);
            if !culprit.is_some_and(|value| run.skipped.insert(address(value))) {
                return Ok(Fit { snapshot, value: None, faults });
            }
        }
    }

    /// The addresses of the values that are still the [defaults](OwnDefaults) of a `T` at `key`.
    fn own_defaults<T>(&self, key: &KeyPath) -> HashSet<usize> {
        let mut found = HashSet::default();
        let Some(layer) = self.layers().iter().find(|layer| layer.is_defaults()) else {
            return found;
        };
        let is_meant = |own: &&OwnDefaults| key.is_empty() && own.of == std::any::type_name::<T>();
        let is_foreign = |node: &Value| node.is_leaf() && layer.layer_of(node.origin()).is_none();
        for key in layer.detail().filter(is_meant).into_iter().flat_map(|own| &*own.keys) {
            let own = self.obeyed().at(key).filter(|value| value.count(is_foreign) == 0);
            let default = || layer.raw().and_then(|defaults| defaults.at(key));
            found.extend(own.filter(|&value| Some(value) == default()).map(address));
        }
        found
    }

    /// The settings merged again with what a reading of `root` shows of `T`, or else these.
    fn improved<'a, T: Deserialize<'a>>(
        &'a self,
        key: &KeyPath,
        root: &'a Value,
        run: &Extraction,
        mismatch: Option<&Mismatch>,
    ) -> Result<&'a Self, Error> {
        let study = Study::<T>::new(self, key, root, run);
        let failure = mismatch.map(|it| (it.0.cause, key.join(&it.0.diagnostic.path)));
        let repeated = failure.as_ref().filter(|it| it.0 == Cause::RepeatedField).map(|it| &it.1);
        let lessons = study.lessons(repeated)?;
        if !lessons.is_empty() {
            return self.learning(lessons);
        }
        let mut better = self;
        if run.has_copied.get() {
            better = self
                .knowing_hidden::<T>(key, &|spelling, guess| study.hidden_keys(spelling, guess))?;
        }
        match failure {
            Some((_, missed)) if std::ptr::eq(better, self) => self.knowing_key(&missed),
            _ => Ok(better),
        }
    }
}

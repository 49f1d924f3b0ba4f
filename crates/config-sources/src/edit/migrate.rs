//! Bringing a file that carries a version number up to date, step by step.

use std::fmt;

use config_core::{Change, Diagnostic, Error, KeyPath, Value};

use crate::codes;

/// The steps that take a file's settings from one version to the next.
///
/// A step works on the file's own settings as they are written, without defaults or expanded
/// variables. What it changes is recorded, to be shown, or [made](crate::Editor::migrate) as edits
/// that keep the rest of the file.
///
/// ```
/// use config_sources::{KeyPath, Migrations, map};
///
/// let migrations = Migrations::new(KeyPath::dotted("version")).step(2, |file| {
///     if let Some(port) = file.take("port") {
///         file.set("server.port", port);
///     }
/// });
/// let migration = migrations.run(&map! { "version" => 1, "port" => 80 }, 3)?;
/// assert_eq!(migration.settings().to_json(), r#"{"version":3,"server":{"port":80}}"#);
/// # Ok::<(), config_sources::Error>(())
/// ```
pub struct Migrations<'a> {
    key: KeyPath,
    steps: Vec<(u32, Step<'a>)>,
}

type Step<'a> = Box<dyn Fn(&mut Migration) + 'a>;

impl<'a> Migrations<'a> {
    /// No steps yet, for a file that keeps its version at `key`. A file without one is at version 0.
    pub fn new(key: KeyPath) -> Self {
        Self { key, steps: Vec::new() }
    }

    /// Adds what must change on the way to `version`. A version without a step only raises the number.
    #[must_use]
    pub fn step(mut self, version: u32, step: impl Fn(&mut Migration) + 'a) -> Self {
        let place = self.steps.partition_point(|(earlier, _)| *earlier <= version);
        self.steps.insert(place, (version, Box::new(step)));
        self
    }

    /// Runs the steps above the version of `settings`, up to `target`, and then sets the version.
    /// Settings at or above the target are left alone. A version that is no whole number is refused.
    pub fn run(&self, settings: &Value, target: u32) -> Result<Migration, Error> {
        let from = self.version_of(settings)?;
        let to = target.max(from);
        let mut migration =
            Migration { from, to, version: to, settings: settings.clone(), changes: Vec::new() };
        for (version, step) in &self.steps {
            if migration.crosses(*version) {
                migration.version = *version;
                step(&mut migration);
            }
        }
        if from < to {
            migration.version = to;
            migration.set_at(self.key.clone(), to);
        }
        Ok(migration)
    }

    /// The version of a file's settings.
    fn version_of(&self, settings: &Value) -> Result<u32, Error> {
        let Some(written) = settings.at(&self.key).filter(|version| !version.is_null()) else {
            return Ok(0);
        };
        let number = written.as_f64().or_else(|| written.as_str()?.trim().parse().ok());
        // The cast saturates, and a version too large for it is newer than any target.
        number.filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u32).ok_or_else(|| {
            let fault = Diagnostic::error(codes::BAD_VERSION, "the version is not a whole number")
                .with_help("correct it, or remove it to run every step")
                .with_path(self.key.clone())
                .at(written.origin());
            super::refusal(fault)
        })
    }
}

impl fmt::Debug for Migrations<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let versions: Vec<_> = self.steps.iter().map(|step| step.0).collect();
        f.debug_struct("Migrations").field("key", &self.key).field("steps", &versions).finish()
    }
}

/// One file's way through [`Migrations`]. Keys given as text are names joined by dots.
#[derive(Clone, Debug)]
pub struct Migration {
    from: u32,
    to: u32,
    /// The version of the step that is running.
    version: u32,
    settings: Value,
    changes: Vec<Change<u32>>,
}

impl Migration {
    /// The version that the file had.
    pub fn from(&self) -> u32 {
        self.from
    }

    /// The version that it has afterwards.
    pub fn to(&self) -> u32 {
        self.to
    }

    /// Whether the step to `version` is among those taken.
    pub fn crosses(&self, version: u32) -> bool {
        self.from < version && version <= self.to
    }

    /// The settings after the changes so far.
    pub fn settings(&self) -> &Value {
        &self.settings
    }

    /// The changes so far, in order, each with the version that its step leads to.
    pub fn changes(&self) -> &[Change<u32>] {
        &self.changes
    }

    /// The value of a key, even if it is null.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.settings.find(key)
    }

    /// Removes a key, and returns its value.
    pub fn take(&mut self, key: &str) -> Option<Value> {
        self.get(key)?;
        let path = KeyPath::dotted(key);
        let before = self.settings.remove(&path);
        self.changes.push(Change {
            detail: self.version,
            path,
            before: before.clone(),
            after: None,
        });
        before
    }

    /// Sets a key.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.set_at(KeyPath::dotted(key), value);
    }

    /// Sets a key whose names may hold dots.
    pub fn set_at(&mut self, path: KeyPath, value: impl Into<Value>) {
        let (before, after) = (self.settings.at(&path).cloned(), value.into());
        if before.as_ref() != Some(&after) {
            self.settings.set(&path, after.clone());
            self.changes.push(Change { detail: self.version, path, before, after: Some(after) });
        }
    }
}

#[cfg(test)]
mod tests {
    use config_core::map;

    use super::*;

    fn steps_taken(version: Value, target: u32) -> Result<Vec<u32>, &'static str> {
        let migrations = Migrations::new(KeyPath::dotted("v"))
            .step(5, |file| file.set("five", true))
            .step(2, |file| file.set("two", true))
            .step(3, |file| file.set("same", 1));
        let migration = migrations.run(&map! { "v" => version, "same" => 1 }, target);
        Ok(migration.map_err(|e| e.code())?.changes().iter().map(|change| change.detail).collect())
    }

    #[test]
    fn only_the_steps_between_the_file_and_the_target_run_in_order() {
        assert_eq!(steps_taken(Value::null(), 6), Ok(vec![2, 5, 6]));
        assert_eq!(steps_taken(2.into(), 5), Ok(vec![5, 5]));
        assert_eq!(steps_taken(" 1".into(), 4), Ok(vec![2, 4]));
        assert_eq!(steps_taken(5.into(), 5), Ok(vec![]));
        assert_eq!(steps_taken(i64::MAX.into(), 5), Ok(vec![]));
    }

    #[test]
    fn a_version_that_is_no_whole_number_is_refused() {
        for version in
            [Value::from(-1), 1.5.into(), "new".into(), true.into(), f64::INFINITY.into()]
        {
            assert_eq!(steps_taken(version, 5), Err("bad-version"));
        }
    }
}

//! An app that knows the type of its settings, which then guards every load, edit and reload.

#[cfg(feature = "schema")]
mod conform;
#[cfg(feature = "schema")]
mod declared;
#[cfg(feature = "schema")]
mod pins;
#[cfg(feature = "schema")]
mod secret;
#[cfg(feature = "schema")]
mod wants;

use std::sync::Arc;

use config_core::{Diagnostic, Error, ErrorKind, Layer, Message, Severity, Snapshot, ToKey};
use serde::de::DeserializeOwned;

use crate::app::App;
use crate::codes;

#[cfg(feature = "schema")]
pub use secret::Secret;

/// Gives the settings as a type would have them merged, and their faults.
pub(crate) type Check =
    dyn Fn(&Snapshot) -> Result<(Snapshot, Vec<Diagnostic>), Error> + Send + Sync;

/// What a [validation](App::validate) finds.
#[derive(Debug)]
pub struct Faults<'a> {
    snapshot: &'a Snapshot,
    found: Vec<Diagnostic>,
}

impl Faults<'_> {
    /// Reports a fault at the line that set `key`. The message is shown as it is, so quote no secret.
    pub fn at(&mut self, key: impl ToKey, message: impl Into<Message>) {
        let key = match key.to_key() {
            Ok(key) => key.into_owned(),
            Err(mistake) => return self.found.push(mistake.diagnostic().clone()),
        };
        let set = (1..=key.len()).rev().find_map(|len| self.snapshot.obeyed().at(&key[..len]));
        let fault = Diagnostic::error(codes::VALIDATION, message).with_path(key);
        self.found
            .push(self.snapshot.place(fault.at(set.map(|it| it.origin()).unwrap_or_default())));
    }
}

impl App {
    /// Requires that the settings are a `T`, in which `validate` finds no fault. A load that breaks this
    /// fails with every fault, an edit is refused, and a reload is rejected.
    ///
    /// ```
    /// use config_sources::{App, Faults, Host, Inline};
    ///
    /// #[derive(serde::Deserialize)]
    /// struct Pool { min: u8, max: u8 }
    ///
    /// let app = App::new("acme")
    ///     .layer("user", Inline::json(r#"{"min": 9, "max": 2}"#))
    ///     .validate(|pool: &Pool, faults: &mut Faults| {
    ///         if pool.min > pool.max {
    ///             faults.at("min", "must not be above max");
    ///         }
    ///     });
    /// let error = app.load_on(&Host::rooted("/nowhere")).unwrap_err();
    /// assert_eq!(error.to_string(), "<user>:1:9: min: must not be above max");
    /// ```
    #[must_use]
    pub fn validate<T: DeserializeOwned>(
        mut self,
        validate: impl Fn(&T, &mut Faults<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.checks.push(Arc::new(move |snapshot| {
            let fit = snapshot.fit::<T>()?;
            let mut faults = Faults { snapshot: fit.snapshot, found: fit.faults };
            if let Some(settings) = &fit.value {
                validate(settings, &mut faults);
            }
            Ok((fit.snapshot.clone(), faults.found))
        }));
        self
    }

    /// Whether `problem` says that the settings do not fit the app's type or its validation.
    pub fn is_misfit(&self, problem: &Diagnostic) -> bool {
        let codes = [codes::WRONG_TYPE, codes::INVALID_VALUE, codes::NOT_SET, codes::VALIDATION];
        !self.checks.is_empty()
            && problem.severity == Severity::Error
            && codes.contains(&problem.code)
    }

    /// Holds merged settings against the type. A tolerant app only reports the faults.
    pub(crate) fn check(&self, mut snapshot: Snapshot) -> Result<Snapshot, Error> {
        if self.checks.is_empty() {
            return Ok(snapshot);
        }
        let mut found = Vec::new();
        for check in &self.checks {
            let faults;
            (snapshot, faults) = check(&snapshot)?;
            found.extend(faults);
        }
        let used = snapshot.sources().filter(|source| source.contribution().is_some());
        let in_layers = used.flat_map(Layer::diagnostics).filter(|it| self.is_misfit(it));
        let mut faults = Vec::from_iter(in_layers.cloned());
        let known = faults.len();
        for fault in found {
            // A value that was left out for its fault is not missed as well.
            let follows = |earlier: &Diagnostic| match fault.code {
                codes::NOT_SET => earlier.path.overlaps(&fault.path),
                _ => {
                    earlier.path == fault.path
                        && (earlier.code != fault.code || earlier.message == fault.message)
                }
            };
            if !faults.iter().any(follows) {
                faults.push(fault);
            }
        }
        if !self.tolerant {
            return Error::from_all(ErrorKind::Type, faults, snapshot.secrets())
                .map_or(Ok(snapshot), Err);
        }
        let mut new = faults.split_off(known);
        new.retain(|fault| {
            !snapshot.diagnostics().any(|it| it.path == fault.path && it.message == fault.message)
        });
        Ok(if new.is_empty() { snapshot } else { snapshot.with_diagnostics(new) })
    }
}

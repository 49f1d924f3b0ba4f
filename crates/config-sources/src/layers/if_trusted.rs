//! Files that count only in a folder that the user has trusted.

use std::path::Path;

use config_core::{Diagnostic, Error, KeyPath, Layer, Message, Schema, Status, msg};

use crate::codes;
use crate::edit::Target;
use crate::host::Host;
use crate::source::{Context, Source};

type Judge = dyn Fn(&Path, &Context<'_>) -> Result<Option<Message>, Error> + Send + Sync;

/// Skips each file of a source whose folder the user has not trusted, as a cloned repository's
/// should be. Its values can still be explained. A host [as if trusted](Host::as_if_trusted) reads all.
///
/// ```
/// use config_sources::{App, File, Host, IfTrusted};
///
/// let project = IfTrusted::new(File::new("acme.json"), |_file, context| {
///     Ok(context.host().var("ACME_TRUST").is_none().then(|| "set ACME_TRUST".into()))
/// });
/// let app = App::new("acme").layer("project", project);
///
/// let host = Host::rooted(std::path::absolute("/nowhere")?);
/// let host = host.clone().with_file(host.resolve("acme.json"), Some(br#"{"port": 1}"#.into()));
/// assert!(app.load_on(&host)?.value("port").is_err());
/// assert_eq!(app.load_on(&host.as_if_trusted())?.get::<u16>("port")?, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct IfTrusted {
    source: Box<dyn Source>,
    judge: Box<Judge>,
    always_parsed: bool,
}

impl IfTrusted {
    /// `judge` is asked about each file that exists. It gives `None` if its folder is trusted, and
    /// otherwise says how to trust it.
    pub fn new(
        source: impl Source + 'static,
        judge: impl Fn(&Path, &Context<'_>) -> Result<Option<Message>, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { source: Box::new(source), judge: Box::new(judge), always_parsed: false }
    }

    /// Makes a broken file a fault even where it is not trusted, as it is in Gemini CLI.
    #[must_use]
    pub fn always_parsed(mut self) -> Self {
        self.always_parsed = true;
        self
    }
}

impl Source for IfTrusted {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let mut layers = self.source.load(context)?;
        for layer in layers.iter_mut().filter(|_| !context.host().trusts_folders()) {
            let counts = layer.contribution().is_some()
                || layer.status() == Status::Invalid && !self.always_parsed;
            let Some(file) = layer.file().filter(|_| counts) else { continue };
            let Some(help) = (self.judge)(file, context)? else { continue };
            let why = msg!("reason.untrusted_folder", "this folder is not trusted");
            let message = msg!("reason.unread", "the file is not read: {why}", why);
            layer.diagnostics_mut().clear();
            layer.set_aside(Status::Skipped, why);
            layer.report(Diagnostic::note(codes::UNTRUSTED_FOLDER, message).with_help(help));
        }
        Ok(layers)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        self.source.target(host)
    }

    fn target_for(&self, host: &Host, key: &KeyPath) -> Option<Target> {
        self.source.target_for(host, key)
    }

    fn variable_for(&self, key: &KeyPath, schema: &dyn Schema) -> Option<String> {
        self.source.variable_for(key, schema)
    }
}

impl std::fmt::Debug for IfTrusted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("IfTrusted").finish_non_exhaustive()
    }
}

//! The first of several files that exists.

use std::path::Path;

use config_core::{Error, Layer, Status, msg};

use super::File;
use crate::edit::Target;
use crate::host::Host;
use crate::source::{Context, Source};

/// Reads only the first of several files that exists, even if that one is empty or broken.
///
/// The files that it hides are listed as [skipped](Status::Skipped) layers, and are never opened.
/// Edits go to the file that is read or, if there is none, to the first that is no [old name](File::old_name).
#[derive(Clone, Debug)]
pub struct FirstOf {
    files: Vec<File>,
}

impl FirstOf {
    /// The files, most preferred first.
    pub fn new(files: impl IntoIterator<Item = File>) -> Self {
        Self { files: files.into_iter().collect() }
    }

    fn usual(&self) -> Option<&File> {
        self.files.iter().find(|file| !file.is_old_name).or(self.files.first())
    }

    /// Loads the source with `read` in place of [`File::read`], for a source that does more to the
    /// chosen file than parse it. If none exists, `read` is given the one that an edit would create.
    pub fn load_with(
        &self,
        context: &Context<'_>,
        read: impl FnOnce(&File) -> Result<Layer, Error>,
    ) -> Result<Vec<Layer>, Error> {
        let host = context.host();
        let mut present = Vec::new();
        for file in &self.files {
            context.depend_on_file(&file.path(host));
            if file.is_present(host) {
                present.push(file);
            }
        }
        let Some(chosen) = present.first().copied().or(self.usual()) else {
            return Ok(Vec::new());
        };
        let hide = |file: &&File| Ok(hidden_layer(context, &file.path(host), &chosen.path(host)));
        present.iter().skip(1).rev().map(hide).chain([read(chosen)]).collect()
    }
}

/// The layer of a file that is not read, because `chosen` is.
pub(super) fn hidden_layer(context: &Context<'_>, path: &Path, chosen: &Path) -> Layer {
    let file = context.host().abbreviate(chosen);
    let mut layer = Layer::absent(context.name().to_owned()).with_file(path);
    layer.set_aside(Status::Skipped, msg!("reason.hidden", "hidden by {file}", file));
    layer
}

impl Source for FirstOf {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        self.load_with(context, |file| file.read(context))
    }

    fn target(&self, host: &Host) -> Option<Target> {
        let present = self.files.iter().find(|file| file.is_present(host));
        present.or(self.usual())?.target(host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::App;

    #[test]
    fn the_first_file_that_exists_hides_the_rest() {
        let files = FirstOf::new(["/no/a.json", "/no/b.json", "/no/c.json"].map(File::new));
        let bare = Host::rooted("/no");
        assert!(files.target(&bare).unwrap().path.ends_with("a.json"));

        let host = bare
            .with_file("/no/b.json", Some(br#"{"from": "b"}"#.into()))
            .with_file("/no/c.json", Some(b"broken".into()));
        assert!(files.target(&host).unwrap().path.ends_with("b.json"));
        let config = App::new("acme").layer("user", files).load_on(&host).unwrap();
        assert_eq!(config.get::<&str>("from").unwrap(), "b");
        let statuses: Vec<_> = config.sources().map(Layer::status).collect();
        assert_eq!(statuses, [Status::Skipped, Status::Loaded]);
    }
}

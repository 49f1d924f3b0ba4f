//! Paths that are relative to the file that set them.

use std::path::{Path, PathBuf};

use config_core::{Diagnostic, Draft, Error, KeyPath, Pattern, Step, Value};

use crate::app::App;
use crate::codes;
use crate::source::Context;

impl App {
    /// Says that the keys of `pattern` hold a path, or a list of paths. A relative one is made
    /// absolute from the folder of the file that set it, or from the working folder if no file did,
    /// and `~` is the home. This is a [final pass](Self::final_pass), run in its turn.
    #[must_use]
    pub fn path(self, pattern: &str) -> Self {
        self.anchored(pattern.parse(), false)
    }

    /// Like [`path`](Self::path), and each `..` is folded as text, without following links.
    #[must_use]
    pub fn folded_path(self, pattern: Pattern) -> Self {
        self.anchored(Ok(pattern), true)
    }

    /// The [paths](Self::path) in one file's `settings` that count from its folder.
    pub fn relative_paths(&self, settings: &Value) -> Vec<(KeyPath, Value)> {
        let is_relative = |path: &Path| path.is_relative() && !path.starts_with("~");
        let paths = self.paths.iter().flat_map(|pattern| paths_in(settings, pattern));
        paths.filter(|(_, path)| path.as_str().map(Path::new).is_some_and(is_relative)).collect()
    }

    fn anchored(mut self, pattern: Result<Pattern, Error>, folds: bool) -> Self {
        self.paths.extend(pattern.clone().ok());
        self.final_pass(move |draft: &mut Draft, context: &Context<'_>| {
            anchor(pattern.as_ref().map_err(Error::clone)?, folds, draft, context)
        })
    }
}

fn paths_in(settings: &Value, pattern: &Pattern) -> Vec<(KeyPath, Value)> {
    let mut paths = Vec::new();
    for (key, value) in settings.select(pattern) {
        let items = value.items().iter().enumerate();
        paths.extend(items.map(|(index, item)| (key.child(index), item.clone())));
        paths.push((key, value.clone()));
    }
    paths
}

fn anchor(
    pattern: &Pattern,
    folds: bool,
    draft: &mut Draft,
    context: &Context<'_>,
) -> Result<(), Error> {
    for (key, value) in paths_in(draft.value(), pattern) {
        let Some(written) = value.as_str().filter(|text| folds || !text.is_empty()).map(Path::new)
        else {
            continue;
        };
        if written.is_absolute()
            && (!folds || context.host().absolute(written).as_os_str() == written)
        {
            continue;
        }
        let location = draft.layers().iter().find_map(|layer| layer.locate(value.origin()));
        let (path, base) = match location.as_ref().and_then(|at| at.file()?.parent()) {
            _ if written.is_absolute() => (written.to_owned(), "the top"),
            _ if written.starts_with("~") => (context.host().resolve(written), "the home folder"),
            Some(folder) => (folder.join(written), "the folder of its file"),
            None => (context.host().resolve(written), "the working folder"),
        };
        let path: PathBuf =
            if folds { context.host().absolute(path) } else { path.components().collect() };
        let text = path.to_str().ok_or_else(|| {
            let fault =
                Diagnostic::error(codes::BAD_PATH, format!("the name of {base} is not valid text"));
            draft.place(fault.with_help("rename it").with_path(key.clone()).at(value.origin()))
        })?;
        let text = Value::from(text);
        if let Some(slot) = draft.value_mut().at_mut(&key) {
            slot.rewrite(if value.is_marked_secret() { text.into_secret() } else { text });
        }
        draft.trace(Step::new(value.origin(), format!("taken as a path from {base}")));
    }
    Ok(())
}

//! A policy file and its folder of drop-ins.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use config_core::{Cost, Diagnostic, Error, Layer, Status};
use config_sources::{Context, Format, Source, format_of, parse_layer};

use crate::MAX_POLICY_BYTES;

/// A file at a [system path](config_sources::Host::system_path), then its drop-ins: for
/// `/etc/acme/policy.json`, the files `/etc/acme/policy.d/*.json`.
///
/// Drop-ins are read in the order of their names' UTF-16 code units, so `10.json` comes before
/// `9.json`. Hidden files, folders and dangling links are left out.
#[derive(Clone, Debug)]
pub struct ManagedFile {
    path: String,
    format: Option<Arc<dyn Format>>,
}

impl ManagedFile {
    /// The file at `path`, whose extension names its format.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), format: None }
    }

    /// Sets the format, whatever the extension.
    #[must_use]
    pub fn format(mut self, format: impl Format + 'static) -> Self {
        self.format = Some(Arc::new(format));
        self
    }
}

impl Source for ManagedFile {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let base = context.host().system_path(&self.path);
        let format = self.format.clone().map_or_else(|| format_of(&base), Ok)?;
        let folder = base.with_extension("d");
        let wanted = base.extension().unwrap_or_default();
        let mut layers = vec![read(&base, &*format, context)];
        context.depend_on_folder(&folder);
        let files = match list(&folder) {
            Ok(files) => files,
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(layers),
            Err(error) => {
                let fault = Diagnostic::error("unreadable", format!("cannot be listed: {error}"))
                    .with_help("give every user permission to read the folder");
                layers.push(unusable(&folder, fault, context));
                return Ok(layers);
            }
        };
        for file in files {
            let extension = file.extension().unwrap_or_default();
            let hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
            if !extension.eq_ignore_ascii_case(wanted) || hidden {
                continue;
            }
            let skipped = if extension != wanted {
                format!("a drop-in's name must end in .{}, in that letter case", wanted.display())
            } else if !file.is_file() {
                context.depend_on_file(&file);
                "not a file, nor a link to one".to_owned()
            } else {
                layers.push(read(&file, &*format, context));
                continue;
            };
            let mut layer = Layer::absent(context.name().to_owned()).with_file(file);
            layer.report(Diagnostic::warning("drop-in-skipped", format!("not read: {skipped}")));
            layer.set_aside(Status::Skipped, skipped);
            layers.push(layer);
        }
        Ok(layers)
    }
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<io::Result<Vec<_>>>()?;
    files.sort_by_cached_key(|file| file.to_string_lossy().encode_utf16().collect::<Vec<_>>());
    Ok(files)
}

fn read(path: &Path, format: &dyn Format, context: &Context<'_>) -> Layer {
    context.depend_on_file(path);
    match context.host().read(path, MAX_POLICY_BYTES) {
        Ok(Some(document)) => parse_layer(context.name(), document, format),
        Ok(None) => Layer::absent(context.name().to_owned()).with_file(path),
        Err(error) => unusable(path, error.diagnostic().clone(), context),
    }
}

/// The layer of a file that `fault` voids.
pub(crate) fn unusable(path: &Path, fault: Diagnostic, context: &Context<'_>) -> Layer {
    let mut layer = Layer::absent(context.name().to_owned()).with_file(path);
    layer.report(fault.with_cost(Cost::File));
    layer
}

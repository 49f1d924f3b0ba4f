//! A folder of files that each add some settings.

use std::io;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use config_core::{Cost, Diagnostic, Error, Layer, Status};

use super::File;
use crate::codes;
use crate::host::Host;
use crate::source::{Context, Source};

/// Every file of a folder that has some extension, each a layer above the one before. They cannot
/// be edited.
///
/// The order is that of the names' UTF-16 code units, so `10.json` comes before `9.json`. Hidden
/// files, folders and dangling links are left out.
///
/// ```
/// use config_sources::{App, DropIns, File};
///
/// let app = App::new("acme").layer("site", DropIns::new(File::system("/etc/acme/conf.d/*.json")));
/// ```
#[derive(Clone, Debug)]
pub struct DropIns {
    pattern: File,
}

impl DropIns {
    /// The files in the folder of `pattern` that have its extension. Each is read as it would be.
    pub fn new(pattern: File) -> Self {
        Self { pattern }
    }
}

impl Source for DropIns {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let pattern = self.pattern.path(context.host());
        let folder = pattern.parent().unwrap_or(&pattern);
        let wanted = pattern.extension().unwrap_or_default();
        let unread = |path: &Path, fault| {
            let mut layer = Layer::absent(context.name().to_owned()).with_file(path);
            layer.report(fault);
            layer
        };
        context.depend_on_folder(folder);
        let files = match list(folder, context.host()) {
            Ok(files) => files,
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Vec::new(),
            Err(error) => {
                let fault =
                    Diagnostic::error(codes::UNREADABLE, format!("cannot be listed: {error}"))
                        .with_help("give this user permission to read the folder");
                return Ok(vec![unread(folder, fault.with_cost(Cost::File))]);
            }
        };
        let mut layers = Vec::new();
        for file in files {
            let extension = file.extension().unwrap_or_default();
            let hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
            if !extension.eq_ignore_ascii_case(wanted) || hidden {
                continue;
            }
            let skipped = if extension != wanted {
                format!("a drop-in's name must end in .{}, in that letter case", wanted.display())
            } else if !context.host().is_file(&file) {
                context.depend_on_file(&file);
                "not a file, nor a link to one".to_owned()
            } else {
                layers.push(self.pattern.moved_to(file).read(context)?);
                continue;
            };
            let warning =
                Diagnostic::warning(codes::DROP_IN_SKIPPED, format!("not read: {skipped}"));
            let mut layer = unread(&file, warning);
            layer.set_aside(Status::Skipped, skipped);
            layers.push(layer);
        }
        Ok(layers)
    }
}

fn list(folder: &Path, host: &Host) -> io::Result<Vec<PathBuf>> {
    let mut files = host.list(folder)?;
    files.sort_by_cached_key(|file| file.to_string_lossy().encode_utf16().collect::<Vec<_>>());
    Ok(files)
}

//! Files in the working folder or above it.

use std::path::PathBuf;

use config_core::{Error, Layer};

use super::first_of::hidden_layer;
use super::{File, FirstOf};
use crate::edit::Target;
use crate::host::Host;
use crate::source::{Context, Source};

/// Looks for files with relative paths in the working folder, and then in each folder above it.
///
/// In each folder the [first of](FirstOf) the files counts. Edits go to the nearest one or, if there
/// is none, to the folder where the search [stopped](Self::until), or else to the working folder. A
/// search does not leave the host's [root](Host::root).
#[derive(Clone, Debug)]
pub struct Upward {
    files: Vec<File>,
    all: bool,
    marker: Option<PathBuf>,
    top: Option<PathBuf>,
}

impl Upward {
    /// Only the nearest folder's file is read. Those further up are listed as skipped.
    pub fn nearest(files: impl IntoIterator<Item = File>) -> Self {
        Self { files: files.into_iter().collect(), all: false, marker: None, top: None }
    }

    /// Every folder's file is a layer, and a nearer one is higher.
    pub fn all(files: impl IntoIterator<Item = File>) -> Self {
        Self { all: true, ..Self::nearest(files) }
    }

    /// Goes no higher than the first folder that holds `marker`, such as `.git`.
    #[must_use]
    pub fn until(mut self, marker: impl Into<PathBuf>) -> Self {
        self.marker = Some(marker.into());
        self
    }

    /// Goes no higher than this folder, such as a project's [root](Host::marked_folder).
    #[must_use]
    pub fn up_to(mut self, folder: impl Into<PathBuf>) -> Self {
        self.top = Some(folder.into());
        self
    }

    /// The files of each folder, nearest first, and the position of the folder for a new file.
    fn candidates(&self, host: &Host) -> (Vec<Vec<File>>, usize) {
        let mut folders = Vec::new();
        for folder in host.upwards() {
            folders.push(self.files.iter().map(|file| file.inside(folder, host)).collect());
            if self.top.as_deref() == Some(folder)
                || self.marker.as_ref().is_some_and(|marker| host.exists(&folder.join(marker)))
            {
                let top = folders.len() - 1;
                return (folders, top);
            }
        }
        (folders, 0)
    }
}

fn first_present(files: &[File], host: &Host) -> Option<PathBuf> {
    files.iter().find(|file| file.is_present(host)).map(|file| file.path(host))
}

impl Source for Upward {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let host = context.host();
        let (folders, fallback) = self.candidates(host);
        for file in folders.iter().flatten() {
            context.depend_on_file(&file.path(host));
        }
        let found: Vec<_> =
            folders.iter().filter_map(|files| Some((files, first_present(files, host)?))).collect();
        let Some((_, nearest)) = found.first() else {
            return FirstOf::new(folders[fallback].clone()).load(context);
        };
        let mut layers = Vec::new();
        for (files, path) in found.iter().rev() {
            if self.all || path == nearest {
                layers.extend(FirstOf::new(files.to_vec()).load(context)?);
            } else {
                layers.push(hidden_layer(context, path, nearest));
            }
        }
        Ok(layers)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        let (folders, fallback) = self.candidates(host);
        let nearest = folders.iter().find(|files| first_present(files, host).is_some());
        FirstOf::new(nearest.unwrap_or(&folders[fallback]).clone()).target(host)
    }
}

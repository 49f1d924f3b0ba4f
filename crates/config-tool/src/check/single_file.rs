//! One file, read in the place of a layer's own.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use config_sources::explain::Status;
use config_sources::host::MAX_FILE_BYTES;
use config_sources::message::{Message, closest};
use config_sources::{App, Diagnostic, Document, Error, ErrorKind, Host, Layer};

use crate::codes;

#[derive(Debug)]
pub(super) struct SingleFile {
    /// The file to check.
    pub(super) file: PathBuf,
    /// Where the app looks for the layer's file.
    pub(super) place: PathBuf,
    /// Files of the layer that could hide that one.
    rivals: Vec<PathBuf>,
    /// The text that was read, under the name of `file`.
    renamed: OnceCell<Document>,
}

impl SingleFile {
    pub(super) fn new(
        app: &App,
        host: &Host,
        file: &Path,
        layer: Option<&str>,
    ) -> Result<Self, Error> {
        let mut below = Vec::new();
        let layers: Vec<_> = (app.sources().enumerate())
            .map(|(position, (name, _))| (name, places(app, host, position, &mut below)))
            .filter(|(_, places)| !places.is_empty())
            .collect();
        let names = || layers.iter().map(|(name, _)| *name);
        let chosen = match layer {
            Some(layer) => layers.iter().find(|(name, _)| *name == layer),
            None => {
                let likeness = |places: &[PathBuf]| {
                    places.iter().map(|place| likeness(host, file, place)).max()
                };
                let best = layers.iter().filter_map(|(_, places)| likeness(places)).max();
                let best = best.filter(|&best| best > 0);
                // Among equals the higher layer wins: a project's file is named like its user's.
                layers.iter().rfind(|(_, places)| best.is_some() && likeness(places) == best)
            }
        };
        let Some((_, places)) = chosen else {
            let message = match layer {
                Some(layer) => format!("no layer called \"{layer}\" is read from a file"),
                None => format!("{} could be the file of any layer", host.abbreviate(file)),
            };
            let help = match layer.and_then(|layer| closest(layer, names())) {
                Some(near) => Message::did_you_mean(format!("\"{near}\"")),
                None => {
                    format!("give --layer one of {}", names().collect::<Vec<_>>().join(", ")).into()
                }
            };
            return Err(Error::new(ErrorKind::Usage, codes::UNKNOWN_LAYER, message).with_help(help));
        };
        let fit = |place: &&PathBuf| {
            let same_name = place.file_name() == file.file_name();
            (*place == file, same_name, place.extension() == file.extension())
        };
        let place = places.iter().rev().max_by_key(fit).expect("the layer has a place").clone();
        let is_rival = |other: &&PathBuf| {
            **other != place && other.with_extension("") == place.with_extension("")
        };
        let rivals = places.iter().filter(is_rival).cloned().collect();
        Ok(Self { file: file.to_owned(), place, rivals, renamed: OnceCell::new() })
    }

    /// `host` with the file's bytes in the layer's place.
    pub(super) fn host(&self, host: &Host) -> Result<Host, Error> {
        host.refuse_tracked_link(&self.file)?;
        let bytes = host.read_bytes(&self.file, MAX_FILE_BYTES)?.ok_or_else(|| {
            let missing = Diagnostic::error(codes::MISSING_FILE, "no such file")
                .with_help("correct the path");
            Error::from_diagnostic(ErrorKind::Io, missing.in_file(&self.file))
        })?;
        let host = self.rivals.iter().fold(host.clone(), |host, rival| host.with_file(rival, None));
        Ok(host.with_file(&self.place, Some(bytes)))
    }

    /// If `diagnostic` is about the layer's place, points it at the file and returns true.
    pub(super) fn relocate(&self, diagnostic: &mut Diagnostic) -> bool {
        if diagnostic.file() != Some(&self.place) {
            return false;
        }
        *diagnostic = match &diagnostic.location {
            Some(location) => {
                let renamed = self.renamed.get_or_init(|| location.document().renamed(&self.file));
                diagnostic.clone().in_document(renamed, location.offset())
            }
            None => diagnostic.clone().in_file(&self.file),
        };
        true
    }
}

/// The files that the source at `position` reads or would read, its most usual first. Its
/// layers are added to those `below` it.
fn places(app: &App, host: &Host, position: usize, below: &mut Vec<Layer>) -> Vec<PathBuf> {
    let (name, source) = app.sources().nth(position).expect("the position is a source's");
    let mut places: Vec<_> = source.target(host).into_iter().map(|target| target.path).collect();
    // A broken file must not hide where the source looks, so each is taken for missing in turn.
    let mut host = host.clone();
    let loaded = loop {
        let error = match app.load_source(position, &host, below) {
            Ok(loaded) => break loaded,
            Err(error) => error,
        };
        match error.diagnostic().file().filter(|file| host.exists(file)) {
            Some(broken) => host = host.with_file(broken, None),
            None => {
                below.push(Layer::absent(name.to_owned()));
                return places;
            }
        }
    };
    let mut sources: Vec<_> = loaded.layers.iter().flat_map(|layer| layer.sources()).collect();
    sources.sort_by_key(|source| source.tier().is_some_and(|tier| tier != "file"));
    let (skipped, read): (Vec<_>, Vec<_>) =
        sources.into_iter().partition(|source| source.status() == Status::Skipped);
    places.extend(read.iter().filter_map(|source| Some(source.file()?.to_owned())));
    let is_read = |file: &PathBuf| skipped.iter().all(|source| source.file() != Some(file));
    places.extend(loaded.dependencies.files.into_iter().filter(is_read));
    below.extend(loaded.layers);
    places
}

/// How many of its last names `file` shares with `place`, if that is enough to take it for one of
/// its kind: all of a path from the working folder or the home, or a system file's name.
fn likeness(host: &Host, file: &Path, place: &Path) -> usize {
    if file == place {
        return usize::MAX;
    }
    let mut bases = host.cwd().ancestors().take(1).chain([host.home()]);
    let relative = bases.find_map(|base| place.strip_prefix(base).ok());
    let tail = relative.or(place.file_name().map(Path::new)).filter(|tail| file.ends_with(tail));
    tail.map_or(0, |tail| tail.components().count())
}

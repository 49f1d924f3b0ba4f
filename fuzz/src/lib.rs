//! What must hold for any input to any format. Nothing here touches a file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use config_sources::format::parse_layer;
use config_sources::host::{FileView, decode};
use config_sources::secrets::Secrets;
use config_sources::{Backend, Diagnostic, Edit, Error, Format, Host, Json, KeyPath, Target, Transaction, Value};

/// Divides an input into parts.
pub const SEPARATOR: u8 = 0x1E;

/// An input is a file, then perhaps a key and a JSON value to edit it with. Returns the file's
/// settings, and the edits that were refused because they did not read back.
pub fn read_and_edit(format: impl Format + 'static, input: &[u8]) -> Option<(Value, Vec<Error>)> {
    let mut parts = input.split(|&byte| byte == SEPARATOR);
    let (file, format) = (parts.next()?, Arc::new(format) as Arc<dyn Format>);
    let mut text = || String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned();
    let (typed_key, typed_value) = (text(), text());

    let layer = parse_layer("fuzz", decode(Path::new("/file"), file), &*format);
    layer.diagnostics().for_each(show);
    let (settings, document) = (layer.contribution()?.clone(), layer.document()?);
    let mut keys = Vec::new();
    settings.descend(KeyPath::root(), |path, node| {
        let offset = node.origin().offset();
        assert!(document.text().is_char_boundary(offset), "{path} is not at a character");
        keys.extend((!path.is_empty()).then(|| path.clone()));
        keys.len() < 200
    });
    Secrets::default().mask(&[], &settings).to_json();

    let value = Json::new().value(&typed_value).unwrap_or_else(|_| typed_value.as_str().into());
    let chosen = keys.get(input.len() % keys.len().max(1)).cloned();
    let named = typed_key.parse::<KeyPath>().ok().filter(|key| !key.is_empty());
    let mut unverified = Vec::new();
    for key in chosen.into_iter().chain(named) {
        let item =
            settings.at(&key).and_then(|list| list.items().first()).unwrap_or(&value).clone();
        for edit in [
            Edit::Set(key.clone(), value.clone()),
            Edit::Set(key.child("new"), value.clone()),
            Edit::Unset(key.clone()),
            Edit::Add(key.clone(), value.clone()),
            Edit::Remove(key, item),
        ] {
            match edited(&format, file, &[edit]) {
                Ok(new) => {
                    let new = decode(Path::new("/file"), &new);
                    format.restore_comments(document, &new, &[]);
                }
                Err(error) if error.code() == "unverified-edit" => unverified.push(error),
                Err(error) => show(error.diagnostic()),
            }
        }
    }

    let fresh = KeyPath::dotted("FUZZ_FRESH");
    let there_and_back = [Edit::Set(fresh.clone(), "x".into()), Edit::Unset(fresh.clone())];
    if settings.at(&fresh).is_none()
        && !settings.is_leaf()
        && let Ok(back) = edited(&format, file, &there_and_back)
    {
        assert_eq!(back.escape_ascii().to_string(), file.escape_ascii().to_string());
    }
    Some((settings, unverified))
}

/// The write path checks for itself that the result reads back as intended.
fn edited(format: &Arc<dyn Format>, file: &[u8], edits: &[Edit]) -> Result<Vec<u8>, Error> {
    let held = Arc::new(Held(Mutex::new(file.to_vec())));
    let target = Target::new("/file", format.clone()).with_backend(held.clone());
    Transaction::new(&host())
        .file(target, |editor| edits.iter().try_for_each(|edit| editor.apply(edit)))
        .commit()?;
    Ok(std::mem::take(&mut held.0.lock().unwrap()))
}

/// Renders a problem, which must then be safe for a terminal.
pub fn show(problem: &Diagnostic) {
    let snippet = problem.location.as_ref().and_then(|at| at.snippet(&Secrets::default()));
    let line = snippet.map(|snippet| snippet.before + &snippet.after).unwrap_or_default();
    let shown = format!("{problem}{line}");
    assert!(!shown.contains(char::is_control), "{shown:?}");
}

/// A machine that has no file but those that it is then told to pretend.
pub fn host() -> Host {
    Host::rooted("/no/such/machine").with_view(Arc::new(NoFiles))
}

#[derive(Debug)]
struct Held(Mutex<Vec<u8>>);

impl Backend for Held {
    fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        Ok(Some(self.0.lock().unwrap().clone()))
    }

    fn swap(&self, _: Option<&[u8]>, new: Option<&[u8]>) -> Result<bool, Error> {
        *self.0.lock().unwrap() = new.unwrap_or_default().to_vec();
        Ok(true)
    }
}

struct NoFiles;

impl FileView for NoFiles {
    fn read(&self, _: &Path, _: u64) -> Result<Option<Vec<u8>>, Error> {
        Ok(None)
    }

    fn exists(&self, _: &Path) -> bool {
        false
    }

    fn is_file(&self, _: &Path) -> bool {
        false
    }

    fn list(&self, _: &Path) -> io::Result<Vec<PathBuf>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

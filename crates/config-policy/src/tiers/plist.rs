//! Managed preferences on macOS: property lists, XML or binary.

use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use ::plist::stream::{BinaryReader, Event, OwnedEvent, XmlReader};
use config_core::{Diagnostic, Document, Error, Layer, Map, Origin, Status, Text, Value};
use config_sources::format::MAX_DEPTH;
use config_sources::host::decode;
use config_sources::{Context, Host, Source};

use super::managed_file::unusable;
use crate::{DEVICE_POLL, MAX_POLICY_BYTES, codes};

const FOLDER: &str = "/Library/Managed Preferences";

/// A binary list can name one object many times, so its size does not bound what it expands to. Each
/// value costs one, and one more for each byte of it.
const BUDGET: usize = 4 * MAX_POLICY_BYTES as usize;

/// The managed preferences of one domain: the user's own property list or, if that has no settings,
/// the machine's.
///
/// Values in an XML list have lines and columns. Dates become timestamps, and binary data null.
#[derive(Clone, Debug)]
pub struct Plist {
    domain: String,
}

impl Plist {
    /// The preferences of a domain such as `com.example.acme`. The user is the account that runs the
    /// process. Only on a pretended machine, under a root or off macOS, is it the one in `USER`, or else
    /// the one that the home folder is named after.
    pub fn managed(domain: impl Into<String>) -> Self {
        Self { domain: domain.into() }
    }
}

impl Source for Plist {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let host = context.host();
        let (folder, name) = (host.system_path(FOLDER), format!("{}.plist", self.domain));
        let user = user(host);
        context.refresh_after(DEVICE_POLL);
        let mut machine = read(&folder.join(&name), context);
        let own = user.map(|user| read(&folder.join(user).join(&name), context));
        let loaded = |layer: &Layer| layer.status() == Status::Loaded;
        if own.as_ref().is_some_and(loaded) && loaded(&machine) {
            machine.set_aside(Status::Displaced, "the user's managed preferences come first");
        }
        Ok([machine].into_iter().chain(own).collect())
    }
}

fn user(host: &Host) -> Option<OsString> {
    // A user could shed their policy by changing a variable.
    #[cfg(target_os = "macos")]
    if host.root().is_none() {
        return Some(nix::unistd::User::from_uid(nix::unistd::getuid()).ok()??.name.into());
    }
    let is_name = |user: &&OsStr| Path::new(user).file_name() == Some(user);
    host.var_os("USER").filter(is_name).or(host.home().file_name()).map(OsStr::to_owned)
}

fn read(path: &Path, context: &Context<'_>) -> Layer {
    context.depend_on_file(path);
    let parsed = context.host().read_bytes(path, MAX_POLICY_BYTES).and_then(|bytes| {
        bytes.map(|bytes| parse(path, &bytes)).transpose().map_err(|fault| Error::from(*fault))
    });
    match parsed {
        Ok(Some((document, value))) => Layer::new(context.name().to_owned(), document, value),
        Ok(None) => Layer::absent(context.name().to_owned()).with_file(path),
        Err(error) => unusable(path, error.diagnostic().clone(), context),
    }
}

fn parse(path: &Path, bytes: &[u8]) -> Result<(Document, Value), Box<Diagnostic>> {
    if bytes.starts_with(b"bplist00") {
        let document = Document::binary(path);
        let value = build(&document, (0..).zip(BinaryReader::new(Cursor::new(bytes))))?;
        return Ok((document, value));
    }
    let document = decode(path, bytes);
    let (text, consumed) = (document.text(), Cell::new(0));
    let mut reader = XmlReader::new(Counted { bytes: text.as_bytes(), consumed: &consumed });
    let events = std::iter::from_fn(|| {
        let from = consumed.get();
        let event = reader.next()?;
        let until = consumed.get();
        Some((if event.is_ok() { element_between(text, from, until) } else { until }, event))
    });
    let value = build(&document, events)?;
    Ok((document, value))
}

/// Where the first element of a value or key opens in `from..until`.
fn element_between(text: &str, from: usize, until: usize) -> usize {
    let mut rest = text.get(from..until).unwrap_or_default();
    while let Some(at) = rest.find('<') {
        rest = &rest[at + 1..];
        if rest.starts_with("!--") {
            rest = rest.split_once("-->").map_or("", |(_, after)| after);
        } else if !rest.starts_with(['/', '?', '!']) && !rest.starts_with("plist") {
            return until - rest.len() - 1;
        }
    }
    from
}

/// A container that is still being filled, with the key that waits for its value.
type Open = (Value, Option<(Text, Origin)>);

fn build(
    document: &Document,
    events: impl Iterator<Item = (usize, Result<OwnedEvent, ::plist::Error>)>,
) -> Result<Value, Box<Diagnostic>> {
    let fault = |code, message: &str, offset| {
        let help = "check it with `plutil -lint`, and deploy the profile again";
        Box::new(Diagnostic::error(code, message).with_help(help).in_document(document, offset))
    };
    // The reader's own errors can quote the file, and so a secret.
    let malformed = |offset| fault(codes::SYNTAX, "not a valid property list", offset);
    let mut open: Vec<Open> = Vec::new();
    let mut spent = 0;
    for (offset, event) in events {
        let (event, origin) = (event.map_err(|_| malformed(offset))?, document.origin(offset));
        spent += 1 + match &event {
            Event::String(text) => text.len(),
            Event::Data(bytes) => bytes.len(),
            _ => 8,
        };
        if spent > BUDGET || open.len() > MAX_DEPTH {
            return Err(fault(codes::TOO_LARGE, "expands or nests beyond the limit", offset));
        }
        let value = match event {
            Event::StartArray(_) | Event::StartDictionary(_) => {
                let is_list = matches!(event, Event::StartArray(_));
                let empty: Value = if is_list { Vec::new().into() } else { Map::new().into() };
                open.push((empty.with_origin(origin), None));
                continue;
            }
            Event::EndCollection => match open.pop() {
                Some((container, None)) => container,
                _ => return Err(malformed(offset)),
            },
            scalar => convert(scalar).with_origin(origin),
        };
        let Some((parent, key)) = open.last_mut() else {
            let not_a_map = || fault(codes::NOT_A_MAP, "expected a dictionary of settings", offset);
            return value.as_map().is_some().then_some(value).ok_or_else(not_a_map);
        };
        if let Some(items) = parent.as_list_mut() {
            items.push(value);
        } else if let (Some(map), Some((name, at))) = (parent.as_map_mut(), key.take()) {
            map.insert_at(name, at, value);
        } else {
            *key = Some((value.as_str().ok_or_else(|| malformed(offset))?.into(), origin));
        }
    }
    Err(malformed(document.text().len()))
}

fn convert(scalar: OwnedEvent) -> Value {
    match scalar {
        Event::Boolean(flag) => flag.into(),
        Event::Integer(number) => Value::from_digits(&number.to_string()),
        Event::Real(number) => number.into(),
        Event::String(text) => Value::from(&*text),
        Event::Date(date) => Value::timestamp(date.to_xml_format()),
        _ => Value::null(),
    }
}

/// Tells how far the XML reader has come, which it does not say itself.
struct Counted<'a> {
    bytes: &'a [u8],
    consumed: &'a Cell<usize>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Counted<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(&self.bytes[self.consumed.get()..])
    }

    fn consume(&mut self, count: usize) {
        self.consumed.set(self.consumed.get() + count);
    }
}

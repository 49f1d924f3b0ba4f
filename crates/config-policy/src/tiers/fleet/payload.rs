//! A policy as a server gave it, and what keeps one from being taken.

use std::path::Path;
use std::sync::Arc;

use config_core::{Diagnostic, Document, Error, ErrorKind, Layer, Severity, Value};
use config_sources::format::parse_layer;
use config_sources::host::decode;
use config_sources::{App, Context, Format, Host, Source};

use super::net::failure;
use super::store::digest;
use crate::codes;

#[derive(Clone)]
pub(super) struct Payload {
    pub(super) text: String,
    /// The bytes that were sent and signed, if they are not the text's own.
    pub(super) encoded: Option<Vec<u8>>,
    pub(super) etag: Option<String>,
    pub(super) signature: Option<String>,
    /// Whether it is known to be as it was sent. 0.1.0 stored no digest to tell by.
    pub(super) is_checked: bool,
    /// Whether it was fetched from an address that the user had not agreed to.
    pub(super) is_unasked: bool,
}

impl Payload {
    /// Refuses more than `limit` bytes, and bytes that are no text.
    pub(super) fn new(bytes: &[u8], limit: u64) -> Result<Self, Error> {
        let document = decode(Path::new(""), bytes);
        if bytes.starts_with(b"\x1f\x8b") {
            let help = "unpack it, or serve it with the header Content-Encoding: gzip";
            return Err(failure(codes::ENCODING, "the policy is a gzip file", help));
        }
        if bytes.len().max(document.text().len()) as u64 > limit {
            let message = format!("the policy is over the limit of {limit} bytes");
            return Err(failure(codes::TOO_LARGE, message, "remove what is not needed"));
        }
        if document.is_lossy() {
            return Err(failure(
                codes::ENCODING,
                "the policy is not valid text",
                "save it as UTF-8",
            ));
        }
        let text = document.text().to_owned();
        let encoded = (text.as_bytes() != bytes).then(|| bytes.to_vec());
        Ok(Self { text, encoded, etag: None, signature: None, is_checked: true, is_unasked: false })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.encoded.as_deref().unwrap_or(self.text.as_bytes())
    }

    pub(super) fn digest(&self) -> String {
        digest(&self.text)
    }
}

/// Reads `{}` as no settings, also in a format that has no such way to write them.
#[derive(Clone, Debug)]
pub(super) struct Liftable(pub(super) Arc<dyn Format>);

impl Format for Liftable {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        if marks(document.text()).eq("{}".chars()) {
            return Ok(Value::empty_map().with_origin(document.origin(0)));
        }
        self.0.parse(document, notes)
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        self.0.recover(document)
    }
}

/// The characters of a text but for blanks, lines of comment and the bounds of a YAML document.
fn marks(text: &str) -> impl Iterator<Item = char> {
    let lines = text.lines().map(|line| line.split(" #").next().unwrap_or_default().trim());
    let lines =
        lines.filter(|line| !line.starts_with('#') && !line.starts_with("//") && *line != "...");
    lines.flat_map(|line| line.trim_start_matches("---").chars()).filter(|c| !c.is_whitespace())
}

pub(super) fn web_page(sign: &str) -> Error {
    let message = format!("the server sent a web page in place of the policy: {sign}");
    let help = "check the address and any login page or proxy on the way; serve the policy as plain text or JSON";
    Error::new(ErrorKind::Load, codes::NOT_A_POLICY, message).with_help(help)
}

/// Refuses what is no policy, and a policy of which the app would lose any part.
pub(super) fn vet(
    app: &App,
    host: &Host,
    document: Document,
    format: &Liftable,
) -> Result<(), Error> {
    const TRIAL: &str = "fetched policy";
    if document.text().trim_start().starts_with('<') {
        return Err(web_page("it starts with <"));
    }
    let written: String = marks(document.text()).collect();
    let layer = parse_layer(TRIAL, document, format);
    // A heading with nothing below it is what is left of a file that was cut short.
    let is_setting = |value: &Value| value.as_map().is_none() && !value.is_null();
    let is_bare = layer.contribution().is_some_and(|all| all.count(is_setting) == 0);
    if written.is_empty() || is_bare && !written.contains("{}") && !written.contains(":null") {
        let error =
            Error::new(ErrorKind::Load, codes::EMPTY_POLICY, "the server's policy sets nothing");
        return Err(error.with_help("to lift the policy, serve {}"));
    }
    let app = app.clone().layer(TRIAL, Parsed(layer));
    let loaded = app.load_source(app.sources().len() - 1, host, &[])?;
    let mut faults = loaded.layers.iter().flat_map(Layer::diagnostics);
    faults.find(|fault| fault.cost.is_some()).map_or(Ok(()), |fault| {
        let mut fault = fault.clone();
        (fault.severity, fault.cost) = (Severity::Error, None);
        Err(fault.into())
    })
}

/// A layer that is ready, as a source.
struct Parsed(Layer);

impl Source for Parsed {
    fn load(&self, _: &Context<'_>) -> Result<Vec<Layer>, Error> {
        Ok(vec![self.0.clone()])
    }
}

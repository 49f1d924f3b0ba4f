//! Messages on standard input and output.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;

use lsp_server::{ErrorCode, Message, Notification, RequestId};
use lsp_types as lsp;
use serde_json::{Value as Json, json};
use url::Url;

/// Eight times the largest file, which leaves room for every escape.
const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_HEADER_BYTES: u64 = 4096;

/// What the server waits for.
pub(super) enum Input {
    Message(Message),
    /// Bytes that were no message.
    Bad(Refusal),
    /// The disk may have news.
    Wake,
    End,
}

/// Why a message gets an error. It never quotes the message, which may hold a secret.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Refusal {
    code: ErrorCode,
    message: String,
}

impl Refusal {
    pub(super) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

pub(super) fn read_all(to: &SyncSender<Input>) {
    let mut stdin = io::stdin().lock();
    while let Ok(input) = read(&mut stdin) {
        if to.send(input).is_err() {
            return;
        }
    }
    drop(to.send(Input::End));
}

/// The next message. lsp-server's own reader allocates whatever a header asks for, and cannot go on
/// after a fault.
fn read(from: &mut impl BufRead) -> io::Result<Input> {
    let bad = |code, message: &str| Ok(Input::Bad(Refusal::new(code, message)));
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if from.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // What is left of a bad message stands before the next one's header, on the same line.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<u64>().ok();
        }
    }
    let Some(length) = length else {
        return bad(ErrorCode::ParseError, "a message has no Content-Length");
    };
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut from.take(length), &mut io::sink())?;
        let message = format!("a message is larger than the limit of {MAX_MESSAGE_BYTES} bytes");
        return bad(ErrorCode::InvalidRequest, &message);
    }
    let mut body = vec![0; length as usize];
    from.read_exact(&mut body)?;
    // Vim sends a file's bad bytes as they are.
    match serde_json::from_str(&String::from_utf8_lossy(&body)) {
        Ok(message) => Ok(Input::Message(message)),
        Err(error) if error.is_data() => bad(ErrorCode::InvalidRequest, "a message is no JSON-RPC"),
        Err(_) => bad(ErrorCode::ParseError, "a message is not valid JSON"),
    }
}

/// A failure is not reported: an editor that has gone has closed the input too.
pub(super) fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::BufWriter::new(io::stdout().lock()));
}

/// Answers a request or, without an id, bytes that were none. lsp-server's response must have an id.
pub(super) fn respond(id: Option<RequestId>, outcome: Result<Json, Refusal>) {
    let mut response = json!({ "jsonrpc": "2.0", "id": id });
    match outcome {
        Ok(result) => response["result"] = result,
        Err(Refusal { code, message }) => {
            response["error"] = json!({ "code": code as i32, "message": message });
        }
    }
    let (body, mut stdout) = (response.to_string(), io::stdout().lock());
    let _ = write!(stdout, "Content-Length: {}\r\n\r\n{body}", body.len()).and(stdout.flush());
}

pub(super) fn publish(news: &lsp::PublishDiagnosticsParams) {
    send(Notification::new("textDocument/publishDiagnostics".into(), news));
}

/// Shows the user an error that no response would.
pub(super) fn complain(message: &str) {
    let params = lsp::ShowMessageParams { typ: lsp::MessageType::ERROR, message: message.into() };
    send(Notification::new("window/showMessage".into(), params));
}

/// The file that a URI names, if it names one.
pub(super) fn path(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

pub(super) fn uri(path: &Path) -> Option<lsp::Uri> {
    let mut uri = String::new();
    // A URL may hold these, and a URI may not.
    for c in Url::from_file_path(path).ok()?.as_str().chars() {
        if "[]^|".contains(c) {
            uri += &format!("%{:X}", c as u32);
        } else {
            uri.push(c);
        }
    }
    uri.parse().ok()
}

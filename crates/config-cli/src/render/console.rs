//! Standard output and standard error. Data goes to the first, everything else to the second.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{AutoStream, ColorChoice};
use config_core::Value;

use crate::exit::Exit;

/// Writes text that may hold styles, which are removed where colour is not wanted.
#[derive(Clone)]
pub(crate) struct Console {
    choice: ColorChoice,
    closed: Arc<AtomicBool>,
    failed: Arc<AtomicBool>,
}

impl Console {
    pub(crate) fn new(color: clap::ColorChoice) -> Self {
        let choice = match color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        let streams = || [AutoStream::choice(&io::stdout()), AutoStream::choice(&io::stderr())];
        crate::render::style::set_coloured(match choice {
            ColorChoice::Auto => streams() != [ColorChoice::Never; 2],
            chosen => chosen != ColorChoice::Never,
        });
        Self { choice, closed: Arc::default(), failed: Arc::default() }
    }

    /// Writes to standard output. Users' text in it must have been made printable.
    pub(crate) fn out(&self, text: &str) {
        let stdout = io::stdout().lock();
        let Err(error) = write(self.choice, stdout, text) else { return };
        if !self.closed.swap(true, Ordering::Relaxed) && error.kind() != io::ErrorKind::BrokenPipe {
            self.failed.store(true, Ordering::Relaxed);
            self.tell(&t!("console.failed", "the output could not be written: {error}", error));
        }
    }

    /// Writes a line, which must be printable, to standard output.
    pub(crate) fn say(&self, line: &str) {
        self.out(&format!("{line}\n"));
    }

    /// Writes one JSON document to standard output.
    pub(crate) fn json(&self, document: &Value) {
        document.stream_json_pretty(|piece| self.out(piece));
        self.out("\n");
    }

    /// Writes to standard error. There is nowhere to report that this failed.
    pub(crate) fn err(&self, text: &str) {
        let _ = write(self.choice, io::stderr().lock(), text);
    }

    /// Writes a line, which must be printable, to standard error.
    pub(crate) fn tell(&self, line: &str) {
        self.err(&format!("{line}\n"));
    }

    /// Whether standard output can no longer be written.
    pub(crate) fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }

    /// The exit status, given the verb's. A closed pipe is no failure; a full disk is.
    pub(crate) fn finish(&self, exit: Exit) -> Exit {
        if self.failed.load(Ordering::Relaxed) { Exit::Failed } else { exit }
    }
}

fn write<S>(choice: ColorChoice, mut stream: S, text: &str) -> io::Result<()>
where
    S: anstream::stream::RawStream + anstream::stream::AsLockedWrite,
{
    if !text.contains('\x1b') {
        return stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
    }
    let choice = if choice == ColorChoice::Auto { AutoStream::choice(&stream) } else { choice };
    // Stripped in one piece, since the stream is flushed at every line that it is given.
    let text = match choice {
        ColorChoice::Never => anstream::adapter::strip_str(text).to_string(),
        _ => text.to_owned(),
    };
    let mut stream = AutoStream::always(stream);
    stream.write_all(text.as_bytes()).and_then(|()| stream.flush())
}

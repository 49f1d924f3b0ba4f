//! Reading a file into a document, with the guards that come before any parser.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use config_core::{Cost, Diagnostic, Document, Encoding, Error};

use super::Host;
use crate::codes;

/// The largest file that is read unless an app sets its own limit: 8 MiB.
pub const MAX_FILE_BYTES: u64 = 8 << 20;

impl Host {
    /// The bytes of a regular file of at most `limit` bytes, or `None` if it does not exist. Links are
    /// followed. A FIFO or a device is refused without blocking.
    pub fn read_bytes(&self, path: &Path, limit: u64) -> Result<Option<Vec<u8>>, Error> {
        let refuse = |code, message: String, help: &str| {
            let diagnostic = Diagnostic::error(code, message).with_help(help);
            Error::from(diagnostic.with_cost(Cost::File).in_file(path))
        };
        let unreadable = |error: io::Error| {
            let help = match error.kind() {
                io::ErrorKind::PermissionDenied => "give this user permission to read it",
                io::ErrorKind::NotADirectory => {
                    "a file stands where its folder should be; move that file"
                }
                _ => "check the path, and any links in it",
            };
            refuse(codes::UNREADABLE, format!("cannot be read: {error}"), help)
        };
        let too_large = || {
            let message = format!("larger than the limit of {limit} bytes");
            refuse(codes::TOO_LARGE, message, "remove what is not needed")
        };

        if let Some(view) = self.view() {
            return match view.read(path, limit) {
                Ok(Some(bytes)) if bytes.len() as u64 > limit => Err(too_large()),
                Err(error) if error.code() == codes::TOO_LARGE => Err(too_large()),
                read => read,
            };
        }
        self.refuse_project_link(path)?;
        let file = match open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(unreadable)?,
        };
        let metadata = file.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            let what = if metadata.is_dir() { "a folder" } else { "a pipe or device" };
            let message = format!("{what}, not a file");
            return Err(refuse(codes::UNREADABLE, message, "put a regular file in its place"));
        }
        if metadata.len() > limit {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(Some(bytes)) }
    }

    /// Like [`read_bytes`](Self::read_bytes), decoded by [`decode`].
    pub fn read(&self, path: &Path, limit: u64) -> Result<Option<Document>, Error> {
        Ok(self.read_bytes(path, limit)?.map(|bytes| decode(path, &bytes)))
    }
}

fn open(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::OpenOptions::new();
    // Opening a FIFO waits for a writer unless told not to.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits() as i32,
    );
    options.read(true).open(path)
}

/// The document in a file's bytes: UTF-8, or what a byte-order mark says. Bad bytes become U+FFFD.
pub fn decode(path: &Path, bytes: &[u8]) -> Document {
    let (text, _, lossy) = encoding_rs::UTF_8.decode(bytes);
    let encoding = match encoding_rs::Encoding::for_bom(bytes) {
        None => Encoding::Utf8,
        Some((marked, _)) if marked == encoding_rs::UTF_16LE => Encoding::Utf16Le,
        Some((marked, _)) if marked == encoding_rs::UTF_16BE => Encoding::Utf16Be,
        Some(_) => Encoding::Utf8Bom,
    };
    Document::from_file(path, &text, encoding, lossy)
}

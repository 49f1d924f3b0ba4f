//! What is kept of a fleet's policy between runs: three small files, each replaced whole.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use config_core::{Diagnostic, Error, ErrorKind, Value, map};
use config_sources::edit::{retry_while_held, sync};
use config_sources::{Host, Json};
use sha2::{Digest, Sha256};

use crate::{MAX_POLICY_BYTES, codes};

/// The version of the files. One of another version counts as missing.
const VERSION: i64 = 1;
const PAYLOAD: &str = "payload.json";
const ATTEMPT: &str = "attempt.json";
const CONSENT: &str = "consent.json";

/// A policy's text, as the server gave it.
#[derive(Clone)]
pub(super) struct Payload {
    pub(super) text: String,
    pub(super) etag: Option<String>,
}

impl Payload {
    pub(super) fn digest(&self) -> String {
        digest(&self.text)
    }
}

/// The last try to fetch.
#[derive(Clone)]
pub(super) struct Attempt {
    pub(super) at: SystemTime,
    /// When a try last succeeded.
    pub(super) confirmed: Option<SystemTime>,
    pub(super) failure: Option<String>,
}

/// The folder of one app and one address.
pub(super) struct Store {
    host: Host,
    folder: PathBuf,
}

fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn millis(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

fn time(record: &Value, name: &str) -> Option<SystemTime> {
    UNIX_EPOCH.checked_add(Duration::from_millis(record.get(name)?.as_i64()?.try_into().ok()?))
}

fn text(record: &Value, name: &str) -> Option<String> {
    record.get(name)?.as_str().map(str::to_owned)
}

impl Store {
    /// The folder is named by a digest, since an address can hold a secret. So neither a payload
    /// nor a consent passes to another app or another address.
    pub(super) fn new(host: &Host, app: &str, url: &str) -> Self {
        let name = &digest(&format!("{app}\n{url}"))[..32];
        Self { host: host.clone(), folder: host.state_folder().join("strata/policy").join(name) }
    }

    /// The files that decide what is in force.
    pub(super) fn watched(&self) -> [PathBuf; 2] {
        [PAYLOAD, CONSENT].map(|name| self.folder.join(name))
    }

    pub(super) fn payload(&self) -> Option<Payload> {
        let record = self.read(PAYLOAD)?;
        Some(Payload { text: text(&record, "text")?, etag: text(&record, "etag") })
    }

    pub(super) fn set_payload(&self, payload: &Payload) -> Result<(), Error> {
        self.write(PAYLOAD, map! { "etag" => payload.etag.as_ref(), "text" => &payload.text })
    }

    pub(super) fn attempt(&self) -> Option<Attempt> {
        let record = self.read(ATTEMPT)?;
        let (confirmed, failure) = (time(&record, "confirmed_ms"), text(&record, "failure"));
        Some(Attempt { at: time(&record, "at_ms")?, confirmed, failure })
    }

    pub(super) fn set_attempt(&self, attempt: &Attempt) -> Result<(), Error> {
        let record = map! {
            "at_ms" => millis(attempt.at),
            "confirmed_ms" => attempt.confirmed.map(millis),
            "failure" => attempt.failure.as_ref(),
        };
        self.write(ATTEMPT, record)
    }

    /// The digest of the payload that the user agreed to.
    pub(super) fn consent(&self) -> Option<String> {
        text(&self.read(CONSENT)?, "sha256")
    }

    pub(super) fn set_consent(&self, digest: Option<&str>) -> Result<(), Error> {
        self.write(CONSENT, map! { "sha256" => digest })
    }

    /// A file that is damaged, or is a link, counts as missing: the next fetch replaces it.
    fn read(&self, name: &str) -> Option<Value> {
        let file = Some(self.folder.join(name)).filter(|file| !file.is_symlink())?;
        // JSON needs up to six bytes for one.
        let document = self.host.read(&file, 7 * MAX_POLICY_BYTES).ok()??;
        let record = Json::new().value(document.text()).ok()?;
        (record.get("version")?.as_i64()? == VERSION).then_some(record)
    }

    /// Replaces a file in one step. Only its owner can read it.
    fn write(&self, name: &str, mut record: Value) -> Result<(), Error> {
        record.set(&["version".into()], VERSION.into());
        let file = self.folder.join(name);
        let replace = || -> io::Result<()> {
            fs::create_dir_all(&self.folder)?;
            let mut new = tempfile::NamedTempFile::new_in(&self.folder)?;
            new.write_all(record.to_json().as_bytes())?;
            sync(new.as_file())?;
            let mut staged = Some(new.into_temp_path());
            retry_while_held(|| {
                staged.take().expect("a failure gives it back").persist(&file).map_err(|failed| {
                    staged = Some(failed.path);
                    failed.error
                })
            })?;
            Ok(())
        };
        replace().map_err(|error| {
            let fault = Diagnostic::error(
                codes::NOT_STORED,
                format!("cannot be written: {}", error.kind()),
            )
            .with_help("make the folder writable, or point XDG_STATE_HOME at one that is");
            Error::from_diagnostic(ErrorKind::Io, fault.in_file(file))
        })
    }
}

//! What is kept of a server's settings between runs: small files, each replaced whole.

use std::fs::{self, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use config_core::{Diagnostic, Error, ErrorKind, Value, map};
use config_sources::edit::{retry_while_held, sync};
use config_sources::{Host, Json};
use sha2::{Digest, Sha256};

use super::consent::Given;
use super::payload::Payload;
use crate::{MAX_POLICY_BYTES, codes};

/// The version of the files. One of another version is not used. Programs of several releases share
/// the files, so a field that an older release can do without is added within the version.
const VERSION: i64 = 1;
const PAYLOAD: &str = "payload.json";
const ATTEMPT: &str = "attempt.json";
const CONSENT: &str = "consent.json";
const AGREED: &str = "agreed.json";
#[cfg(feature = "etcd")]
const COPY: &str = "copy.json";

/// The last try to fetch.
#[derive(Clone)]
pub(super) struct Attempt {
    pub(super) at: SystemTime,
    /// When a try last succeeded.
    pub(super) confirmed: Option<SystemTime>,
    pub(super) failure: Option<String>,
    /// When the latest payload that was ever in force was signed.
    pub(super) signed: Option<SystemTime>,
    /// The public keys of which one signed that payload.
    pub(super) keys: Vec<String>,
    /// By how many thousandths the wait for the next try is shortened.
    pub(super) spread: u8,
}

/// One folder of such files.
#[derive(Clone)]
pub(super) struct Store {
    host: Host,
    folder: PathBuf,
}

pub(super) fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The digest that is stored with a payload.
fn seal(payload: &Payload) -> String {
    let beside =
        map! { "etag" => payload.etag.as_ref(), "signature" => payload.signature.as_ref() };
    digest(digest(payload.bytes()) + &beside.to_json())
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

fn bytes(record: &Value) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(record.get("base64")?.as_str()?).ok()
}

impl Store {
    /// The folder of one app's policy. Neither a payload nor a consent passes to another app or
    /// another address.
    pub(super) fn of_policy(host: &Host, app: &str, address: &str) -> Self {
        Self::new(host, "strata/policy", &format!("{app}\n{address}"))
    }

    /// The folder of one app's layer in etcd.
    #[cfg(feature = "etcd")]
    pub(super) fn of_layer(host: &Host, app: &str, address: &str) -> Self {
        Self::new(host, "strata/etcd", &format!("{app}\n{address}"))
    }

    /// The folder that says whether the user has agreed to an address.
    pub(super) fn of_address(host: &Host, address: &str) -> Self {
        Self::new(host, "strata/addresses", address)
    }

    /// The folder is named by a digest, since an address can hold a secret. A live store's view of
    /// its files would lag behind what is written here.
    fn new(host: &Host, parent: &str, name: &str) -> Self {
        let folder = host.state_folder().join(parent).join(&digest(name)[..32]);
        Self { host: host.without_view(), folder }
    }

    /// The files that decide what is in force.
    pub(super) fn watched(&self) -> [PathBuf; 2] {
        [PAYLOAD, CONSENT].map(|name| self.folder.join(name))
    }

    /// Keeps other processes from writing until this is dropped. Where a folder cannot be locked, or
    /// one of them has stopped with the lock, the write goes ahead.
    pub(super) fn lock(&self) -> Option<fs::File> {
        let (folder, began) = (fs::File::open(&self.folder).ok()?, Instant::now());
        while matches!(folder.try_lock(), Err(TryLockError::WouldBlock))
            && began.elapsed().as_secs() < 2
        {
            std::thread::sleep(Duration::from_millis(2));
        }
        Some(folder)
    }

    /// The payload, or an error if what is there is not what was stored.
    pub(super) fn payload(&self) -> Result<Option<Payload>, Error> {
        let whole = self.read(PAYLOAD).and_then(|record| {
            let (written, stored) = (text(&record, "text")?, text(&record, "sha256"));
            let sent = bytes(&record).unwrap_or_else(|| written.clone().into_bytes());
            let payload = Payload {
                etag: text(&record, "etag"),
                signature: text(&record, "signature"),
                is_checked: stored.is_some(),
                is_unasked: record.get("unasked").and_then(Value::as_bool) == Some(true),
                ..Payload::new(&sent, MAX_POLICY_BYTES).ok()?
            };
            let is_whole = |stored| stored == seal(&payload) && written == payload.text;
            stored.is_none_or(is_whole).then_some(payload)
        });
        if whole.is_none() && self.folder.join(PAYLOAD).exists() {
            let message = "it was altered or damaged";
            return Err(Error::new(ErrorKind::Load, codes::DAMAGED_CACHE, message));
        }
        Ok(whole)
    }

    pub(super) fn set_payload(&self, payload: &Payload) -> Result<(), Error> {
        let record = map! {
            "etag" => payload.etag.as_ref(),
            "text" => &payload.text,
            "base64" => payload.encoded.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)),
            "signature" => payload.signature.as_ref(),
            "sha256" => seal(payload),
            "unasked" => payload.is_unasked,
        };
        self.write(PAYLOAD, record)
    }

    pub(super) fn attempt(&self) -> Option<Attempt> {
        let record = self.read(ATTEMPT)?;
        let keys = record.get("keys").map(Value::items).unwrap_or_default();
        Some(Attempt {
            keys: keys.iter().filter_map(Value::as_str).map(Into::into).collect(),
            at: time(&record, "at_ms")?,
            confirmed: time(&record, "confirmed_ms"),
            failure: text(&record, "failure"),
            signed: time(&record, "signed_ms"),
            spread: record.get("spread").and_then(|it| it.as_i64()?.try_into().ok()).unwrap_or(0),
        })
    }

    pub(super) fn set_attempt(&self, attempt: &Attempt) -> Result<(), Error> {
        let record = map! {
            "at_ms" => millis(attempt.at),
            "confirmed_ms" => attempt.confirmed.map(millis),
            "failure" => attempt.failure.as_ref(),
            "signed_ms" => attempt.signed.map(millis),
            "keys" => attempt.keys.iter().collect::<Value>(),
            "spread" => i64::from(attempt.spread),
        };
        self.write(ATTEMPT, record)
    }

    pub(super) fn consent(&self) -> Option<Given> {
        let record = self.read(CONSENT)?;
        let settings = record.get("settings").and_then(Value::as_list);
        let settings =
            settings.map(|all| all.iter().filter_map(Value::as_str).map(Into::into).collect());
        Some(Given { payload: text(&record, "sha256")?, settings })
    }

    pub(super) fn set_consent(&self, given: Option<&Given>) -> Result<(), Error> {
        let settings = given.and_then(|given| given.settings.as_ref());
        let record = map! {
            "sha256" => given.map(|given| &given.payload),
            "settings" => settings.map(|all| all.iter().collect::<Value>()),
        };
        self.write(CONSENT, record)
    }

    pub(super) fn is_agreed(&self) -> bool {
        self.read(AGREED).is_some()
    }

    pub(super) fn set_agreed(&self) -> Result<(), Error> {
        if self.is_agreed() { Ok(()) } else { self.write(AGREED, Value::empty_map()) }
    }

    /// The last good copy of a key, if there is one: its bytes, or `None` if the key did not exist.
    #[cfg(feature = "etcd")]
    pub(super) fn copy(&self) -> Option<Option<Vec<u8>>> {
        let record = self.read(COPY)?;
        let copy = bytes(&record);
        (text(&record, "sha256") == copy.as_ref().map(digest)).then_some(copy)
    }

    #[cfg(feature = "etcd")]
    pub(super) fn set_copy(&self, copy: Option<&[u8]>) -> Result<(), Error> {
        let encoded = copy.map(|bytes| BASE64_STANDARD.encode(bytes));
        self.write(COPY, map! { "base64" => encoded, "sha256" => copy.map(digest) })
    }

    /// A file that is damaged, or is a link, counts as missing: the next fetch replaces it.
    fn read(&self, name: &str) -> Option<Value> {
        let file = Some(self.folder.join(name)).filter(|file| !file.is_symlink())?;
        // JSON needs up to six bytes for one, and base64 less than two.
        let document = self.host.read(&file, 8 * MAX_POLICY_BYTES).ok()??;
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

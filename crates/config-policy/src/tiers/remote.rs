//! Policy from a server: its cache, its verification and the user's consent.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use config_core::{
    Diagnostic, Document, Error, ErrorKind, KeyPath, Layer, Outcome, Pattern, Status, Value,
};
use config_sources::format::parse_layer;
use config_sources::{Context, Format, Host, Json, Source};

use crate::{MAX_POLICY_BYTES, codes};

/// The tier that a server feeds. Clones share one session, so keep one to report events on.
///
/// Three payloads are told apart. The *session's* is the one in use: the last
/// [received](Self::receive), or else what the cache holds. The *verified* one is what the server
/// last confirmed, and the *consented* one what the user agreed to. Until the session's payload is
/// verified, its variables are cut down to an allowlist. Its dangerous keys count only while all three
/// are the same text.
///
/// A cache that cannot be used is skipped with a warning, never an error, since the user could as
/// well delete it.
///
/// ```
/// use config_policy::{Policy, Remote, Tier};
/// use config_sources::{App, Host};
///
/// let remote = Remote::new().dangerous("onStart".parse()?);
/// let policy = Policy::new().tier(Tier::admin("remote", remote.clone()));
/// let app = App::new("acme").layer("policy", policy);
/// let host = Host::rooted("/nowhere");
///
/// let payload = r#"{"port": 443, "onStart": "audit --now"}"#;
/// remote.receive(remote.epoch(), payload)?;
/// assert!(app.load_on(&host)?.value("onStart").is_err());
/// remote.consent(payload);
/// assert!(app.load_on(&host)?.value("onStart").is_ok());
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone)]
pub struct Remote {
    file: Option<Arc<Locate>>,
    format: Arc<dyn Format>,
    dangerous: Vec<Pattern>,
    dangerous_table: fn() -> Vec<Pattern>,
    allowlist: Option<(KeyPath, Arc<Allows>)>,
    session: Arc<Mutex<Session>>,
}

type Locate = dyn Fn(&Host) -> PathBuf + Send + Sync;
type Allows = dyn Fn(&str) -> bool + Send + Sync;

/// How a [`Remote`] stood when it was read: the [`detail`](Layer::detail) of its layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RemoteState {
    /// Whether the server has confirmed this payload.
    pub verified: bool,
    /// Whether the user has agreed to this payload.
    pub consented: bool,
    /// The dangerous keys that were held back.
    pub held_back: Vec<KeyPath>,
    /// The variables that were withheld.
    pub withheld: Vec<String>,
    /// The dangerous keys whose values the user agreed to in an earlier payload.
    agreed: Arc<HashSet<KeyPath>>,
    pub(crate) generation: u64,
}

impl RemoteState {
    /// Whether the server has confirmed the value at `key`, and the user has agreed to it.
    pub(crate) fn allows(&self, key: &KeyPath) -> bool {
        let is_agreed = |len| self.agreed.contains(&key[..len]);
        self.verified && (self.consented || (0..=key.len()).any(is_agreed))
    }
}

#[derive(Default)]
struct Session {
    epoch: u64,
    /// Rises whenever one of the three payloads changes.
    generation: u64,
    current: Option<Document>,
    /// Whether `current` came from the server, so that the cache has nothing to add.
    received: bool,
    verified: Option<String>,
    consented: Option<String>,
    /// Keys of `current` that count without consent to the whole of it.
    agreed: Arc<HashSet<KeyPath>>,
}

impl Session {
    fn text(&self) -> Option<&str> {
        self.current.as_ref().map(Document::text)
    }

    fn adopt(&mut self, payload: Option<Document>) {
        if self.text() != payload.as_ref().map(Document::text) {
            self.generation += 1;
            self.agreed = Arc::default();
        }
        self.current = payload;
    }

    fn mark(&mut self, slot: fn(&mut Self) -> &mut Option<String>, payload: Option<&str>) {
        if slot(self).as_deref() != payload {
            *slot(self) = payload.map(str::to_owned);
            self.generation += 1;
        }
    }

    fn state(&self) -> RemoteState {
        let is_current =
            |other: &Option<String>| other.is_some() && other.as_deref() == self.text();
        RemoteState {
            verified: is_current(&self.verified),
            consented: is_current(&self.consented),
            held_back: Vec::new(),
            withheld: Vec::new(),
            agreed: self.agreed.clone(),
            generation: self.generation,
        }
    }
}

impl Default for Remote {
    fn default() -> Self {
        Self::new()
    }
}

impl Remote {
    /// A tier of JSON payloads, with no cache and nothing dangerous yet.
    pub fn new() -> Self {
        let (dangerous, session) = Default::default();
        Self {
            file: None,
            format: Arc::new(Json::new()),
            dangerous,
            dangerous_table: Vec::new,
            allowlist: None,
            session,
        }
    }

    /// Names the cache file by its absolute path on a machine. A link there counts as no file.
    #[must_use]
    pub fn cache_file(mut self, locate: impl Fn(&Host) -> PathBuf + Send + Sync + 'static) -> Self {
        self.file = Some(Arc::new(locate));
        self
    }

    /// Sets the format of payloads.
    #[must_use]
    pub fn format(mut self, format: impl Format + 'static) -> Self {
        self.format = Arc::new(format);
        self
    }

    /// Holds back the keys of `pattern`, under any alias, until the payload is both verified and
    /// consented to.
    #[must_use]
    pub fn dangerous(mut self, pattern: Pattern) -> Self {
        self.dangerous.push(pattern);
        self
    }

    /// Sets a table of further [dangerous](Self::dangerous) keys, built only when there is a payload.
    #[must_use]
    pub fn dangerous_table(mut self, build: fn() -> Vec<Pattern>) -> Self {
        self.dangerous_table = build;
        self
    }

    /// Until the payload is verified, keeps of the map at the dotted `key` only the names that
    /// `allows` passes.
    #[must_use]
    pub fn allow_variables(
        mut self,
        key: &str,
        allows: impl Fn(&str) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.allowlist = Some((KeyPath::dotted(key), Arc::new(allows)));
        self
    }

    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of account changes so far. Note it before asking the server.
    pub fn epoch(&self) -> u64 {
        self.session().epoch
    }

    /// Takes the server's answer to a request made at `epoch`: it becomes the session's payload, and
    /// the verified one. It is refused if it is too large, or if the account has changed since.
    pub fn receive(&self, epoch: u64, payload: &str) -> Result<(), Error> {
        self.receive_document(epoch, Document::from_text("<remote policy>", payload))
    }

    /// Like [`receive`](Self::receive), for a payload with a name of its own.
    pub(crate) fn receive_document(&self, epoch: u64, payload: Document) -> Result<(), Error> {
        let mut session = self.session();
        if session.epoch != epoch {
            let message = "the payload is for an earlier account";
            return Err(Error::new(ErrorKind::Refused, codes::ACCOUNT_CHANGED, message));
        }
        check_size(payload.text().as_bytes())?;
        session.mark(|session| &mut session.verified, Some(payload.text()));
        session.adopt(Some(payload));
        session.received = true;
        Ok(())
    }

    /// Notes that the server confirmed this text, while the session goes on reading the cache.
    pub fn verify(&self, payload: &str) {
        self.session().mark(|session| &mut session.verified, Some(payload));
    }

    /// Notes that the user agreed to this text, and to no other.
    pub fn consent(&self, payload: &str) {
        self.session().mark(|session| &mut session.consented, Some(payload));
    }

    /// Notes that the user agreed to these keys of the session's payload, if that is still this text,
    /// and to no more of it.
    #[cfg(feature = "remote")]
    pub(crate) fn consent_to_keys(&self, payload: &str, keys: HashSet<KeyPath>) {
        let mut session = self.session();
        session.mark(|session| &mut session.consented, None);
        if session.text() == Some(payload) && *session.agreed != keys {
            session.agreed = Arc::new(keys);
            session.generation += 1;
        }
    }

    /// Takes the consent back.
    pub fn revoke(&self) {
        let mut session = self.session();
        session.mark(|session| &mut session.consented, None);
        session.generation += u64::from(!std::mem::take(&mut session.agreed).is_empty());
    }

    /// Starts a new epoch: forgets all three payloads.
    pub fn change_account(&self) {
        let mut session = self.session();
        *session = Session {
            epoch: session.epoch + 1,
            generation: session.generation + 1,
            ..Session::default()
        };
    }

    /// A number that rises whenever a payload or a consent changes.
    pub(crate) fn generation(&self) -> u64 {
        self.session().generation
    }

    /// The session's payload and how it stands, or why the cache cannot be used. No lock is held while
    /// the cache is read, so what it gave for an earlier account is thrown away.
    fn payload(&self, context: &Context<'_>) -> (Result<Option<Document>, Error>, RemoteState) {
        loop {
            let session = self.session();
            if session.received {
                return (Ok(session.current.clone()), session.state());
            }
            let epoch = session.epoch;
            drop(session);
            let cached = self.read_file(context);
            let mut session = self.session();
            if session.epoch == epoch && !session.received {
                session.adopt(cached.clone().ok().flatten());
                return (cached, session.state());
            }
        }
    }

    fn read_file(&self, context: &Context<'_>) -> Result<Option<Document>, Error> {
        let Some(file) = &self.file else { return Ok(None) };
        let file = file(context.host());
        context.depend_on_file(&file);
        if file.is_symlink() {
            return Ok(None);
        }
        context.host().read(&file, MAX_POLICY_BYTES)
    }

    fn without_payload(&self, context: &Context<'_>) -> Layer {
        let layer = Layer::absent(context.name().to_owned());
        let Some(file) = &self.file else { return layer };
        let layer = layer.with_file(file(context.host()));
        if layer.file().is_some_and(Path::is_symlink) {
            layer.with_reason("a link is not followed here")
        } else {
            layer
        }
    }

    fn hold_back(&self, layer: &mut Layer, state: &mut RemoteState, context: &Context<'_>) {
        if state.verified && state.consented {
            return;
        }
        // An alias must not carry a key past its pattern.
        context.rules().apply_aliases(layer);
        if let Some((key, allows)) = self.allowlist.as_ref().filter(|_| !state.verified)
            && let Some(mut kept) = layer.contribution().cloned()
            && let Some(variables) = kept.at_mut(key).and_then(Value::as_map_mut)
        {
            state.withheld.extend(variables.keys().filter(|name| !allows(name)).map(Into::into));
            variables.retain(|name, _| allows(name));
            layer.reduce(
                kept,
                Outcome::Untrusted,
                "withheld until the server confirms the payload",
            );
        }
        let Some(mut kept) = layer.contribution().cloned() else { return };
        for pattern in self.dangerous.iter().chain(&(self.dangerous_table)()) {
            let keys = kept.select(pattern).into_iter().map(|(key, _)| key);
            let keys: Vec<_> = keys.filter(|key| !state.allows(key)).collect();
            kept.remove_all(&keys);
            state.held_back.extend(keys);
        }
        let reason = if state.verified {
            "held back until the user consents to this payload"
        } else {
            "held back until the server confirms the payload and the user consents to it"
        };
        layer.reduce(kept, Outcome::Untrusted, reason);
    }
}

fn check_size(payload: &[u8]) -> Result<(), Error> {
    if payload.len() as u64 > MAX_POLICY_BYTES {
        let message = format!("the payload is over {MAX_POLICY_BYTES} bytes");
        return Err(Error::new(ErrorKind::Refused, codes::TOO_LARGE, message));
    }
    Ok(())
}

/// Skips a cache that cannot be used, with a warning.
fn skip(layer: &mut Layer, mut fault: Diagnostic) {
    let reason = config_core::msg!(
        "policy.cache_unused",
        "the cached policy is not used: {why}",
        why = fault.message
    );
    (fault.severity, fault.cost) = (config_core::Severity::Warning, None);
    fault.message = reason.clone();
    layer.report(fault.with_help("fetch the policy again, or delete the cache"));
    layer.set_aside(Status::Skipped, reason);
}

impl Source for Remote {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let (payload, mut state) = self.payload(context);
        let mut layer = match &payload {
            Ok(Some(payload)) => parse_layer(context.name(), payload.clone(), &*self.format),
            _ => self.without_payload(context),
        };
        if let Err(error) = payload {
            skip(&mut layer, error.diagnostic().clone());
        } else if layer.status() == Status::Invalid && !state.verified {
            let faults = std::mem::take(layer.diagnostics_mut());
            faults.into_iter().for_each(|fault| skip(&mut layer, fault));
        } else if layer.contribution().is_some() {
            self.hold_back(&mut layer, &mut state, context);
        }
        layer.set_detail(state);
        Ok(vec![layer])
    }
}

/// Leaves out the payloads, which can hold secrets.
impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").finish_non_exhaustive()
    }
}

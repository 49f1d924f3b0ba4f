//! Policy for a fleet: a [`Remote`] tier fed from an ordinary web server, or from etcd.

mod cache;
mod consent;
mod endpoint;
mod error_reply;
#[cfg(feature = "etcd")]
pub(crate) mod etcd;
mod freshness;
mod net;
mod payload;
mod server;
mod signature;
mod store;

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use config_core::{
    Diagnostic, Document, Error, ErrorKind, KeyPath, Layer, Pattern, Severity, Value,
};
use config_sources::format::parse_layer;
use config_sources::{App, Context, Format, Host, Json, Source};
use minisign_verify::PublicKey;

use crate::{Remote, RemoteState, codes};
use cache::{Cached, Memory};
use consent::Given;
use freshness::{DAY, DEFAULT_REFRESH, MIN_REFRESH, RETRY, span};
use payload::{Liftable, Payload};
use store::Store;

pub use endpoint::Endpoint;
pub use server::Server;

/// A tier whose policy is one file on a web server or in an object store, or one key in etcd.
///
/// A payload is kept only if the app would take all of it, so the last good one stays in force
/// through an outage or a broken upload. Each of its [dangerous](Self::dangerous) keys counts only
/// while the user has consented to its value. Payload and consent are stored for the user, under the
/// [state folder](Host::state_folder), and are shared by every process of the app.
///
/// It fails closed: until a first fetch succeeds, loading is an error.
///
/// ```no_run
/// use std::time::Duration;
///
/// use config_policy::{Endpoint, Fleet, Policy, Tier};
/// use config_sources::App;
///
/// let endpoint = Endpoint::new("https://config.example.com/acme.json")
///     .ca_file("/etc/acme/ca.pem")
///     .token_variable("ACME_POLICY_TOKEN");
/// let fleet = Fleet::new(endpoint)
///     .signed_by("RWSN+2sJgjYbMEsl2SJRhfyifLJqwGubtBMEob2/PXSF/2J15HQosXHA")?
///     .refresh(Duration::from_secs(900))
///     .dangerous("onStart".parse()?);
/// let policy = Policy::new().tier(Tier::admin("remote", fleet));
/// let config = App::new("acme").layer("policy", policy).load()?;
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone)]
pub struct Fleet {
    server: Server,
    format: Liftable,
    keys: Vec<PublicKey>,
    /// The same keys as text.
    key_lines: Vec<String>,
    dangerous: Vec<Pattern>,
    refresh: Duration,
    max_age: Option<Duration>,
    /// The help to give, if loading must not fetch.
    offline: Option<String>,
    optional: bool,
    remote: Remote,
    memory: Arc<Mutex<Memory>>,
}

/// What a [fetch](Fleet::fetch) found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fetched {
    /// A new payload, which is now in force.
    Changed,
    /// The server says that the stored payload is still current, and did not send it.
    NotModified,
    /// The server sent the same payload again.
    Same,
}

/// How the user's consent stands to the payload in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Consent {
    /// None was given, or it was revoked.
    None,
    /// It holds for every dangerous setting of this payload.
    Given,
    /// It was given to an earlier payload, and some dangerous settings have changed since.
    Outdated,
}

/// How a [`Fleet`] stands for one user.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FleetStatus {
    /// The address, without the parts that can hold a secret.
    pub url: String,
    /// The SHA-256 of the payload in force, in hexadecimal. `None` if there is none.
    pub digest: Option<String>,
    /// The server's tag for that payload.
    pub etag: Option<String>,
    /// When the server last gave or confirmed it.
    pub confirmed: Option<SystemTime>,
    /// When it was signed, if the tier has keys.
    pub signed: Option<SystemTime>,
    /// Why the payload is not used: it is too old, or the stored one fails its checks.
    pub fault: Option<Error>,
    /// When the last fetch was tried and why it failed, if it did.
    pub failure: Option<(SystemTime, String)>,
    /// The user's consent.
    pub consent: Consent,
    /// The payload's dangerous settings, secrets included.
    pub dangerous: Vec<(KeyPath, Value)>,
    /// The keys of those that wait for consent.
    pub held_back: Vec<KeyPath>,
}

impl Fleet {
    /// The policy on `server`, which is an [`Endpoint`] or an `Etcd`. It is JSON, unless an `Etcd` has
    /// another format.
    pub fn new(server: impl Into<Server>) -> Self {
        let server = server.into();
        let format = Liftable(match &server {
            Server::Web(_) => Arc::new(Json::new()),
            #[cfg(feature = "etcd")]
            Server::Etcd(etcd) => etcd.reader(),
        });
        Self {
            server,
            keys: Vec::new(),
            key_lines: Vec::new(),
            dangerous: Vec::new(),
            refresh: DEFAULT_REFRESH,
            max_age: None,
            offline: None,
            optional: false,
            remote: Remote::new().format(format.clone()),
            format,
            memory: Arc::default(),
        }
    }

    /// Sets the format of the payload.
    #[must_use]
    pub fn format(mut self, format: impl Format + 'static) -> Self {
        self.format = Liftable(Arc::new(format));
        self.remote = self.remote.format(self.format.clone());
        self
    }

    /// Takes only a payload that `minisign` signed with this public key, or with that of another
    /// call. The signature is checked at each fetch and each load, and a payload that was signed
    /// before the one in force is refused. It fails if `key` is no such key.
    pub fn signed_by(mut self, key: &str) -> Result<Self, Error> {
        let line = key.trim().lines().next_back().unwrap_or_default().trim();
        self.keys.push(signature::public_key(line)?);
        self.key_lines.push(line.to_owned());
        self.server = self.server.signed();
        Ok(self)
    }

    /// Makes loading an error once the payload was [signed](Self::signed_by) longer ago than this
    /// or, without keys, once the server has not confirmed it for so long.
    ///
    /// A live store keeps the policy that it has, since dropping it would lift its restrictions, and
    /// reports a rejection each minute. The [status](Self::status) has the fault at any time.
    #[must_use]
    pub fn max_age(mut self, limit: Duration) -> Self {
        self.max_age = Some(limit);
        self
    }

    /// Holds back each key of `pattern`, under any alias, until the user consents to its value.
    #[must_use]
    pub fn dangerous(mut self, pattern: Pattern) -> Self {
        self.remote = self.remote.dangerous(pattern.clone());
        self.dangerous.push(pattern);
        self
    }

    /// Fetches again, on loading, once this long has passed since the last try, or a minute since a
    /// failed one. A watcher loads again at that time. It is an hour unless set, and at least a
    /// second. Each wait is up to a quarter shorter, at random, so that machines do not ask together.
    #[must_use]
    pub fn refresh(mut self, interval: Duration) -> Self {
        self.refresh = interval;
        self
    }

    /// Never fetches on loading. A fetch that is due is reported, with `help` as the way out.
    #[must_use]
    pub fn offline(mut self, help: impl Into<String>) -> Self {
        self.offline = Some(help.into());
        self
    }

    /// Fails open: while there is no payload, the app loads without this tier, with a warning.
    #[must_use]
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// The session behind this tier, for [`Helpers::armed_by`](crate::Helpers::armed_by).
    pub fn remote(&self) -> &Remote {
        &self.remote
    }

    /// Asks the server now. This counts as the user's [agreement](Endpoint::needs_agreement) to its
    /// address. After an error the payload in force is as it was.
    pub fn fetch(&self, app: &App, host: &Host) -> Result<Fetched, Error> {
        if self.server.needs_agreement() {
            self.agreement(host).set_agreed()?;
        }
        let (fetched, saved) =
            self.update(app, host, None, &mut self.cached(&self.store(app, host)));
        fetched.and_then(|fetched| saved.map(|()| fetched))
    }

    /// What is in force and what waits for consent. The server is not asked.
    pub fn status(&self, app: &App, host: &Host) -> FleetStatus {
        let store = self.store(app, host);
        let (cached, given) = (self.cached(&store), store.consent());
        let payload = cached.payload.as_ref();
        let digest = payload.map(Payload::digest);
        let dangerous = payload.map(|payload| self.dangerous_in(payload, app)).unwrap_or_default();
        let is_held = |setting: &&(KeyPath, Value)| {
            given.as_ref().is_none_or(|given| {
                Some(&given.payload) != digest.as_ref() && !given.covers(setting)
            })
        };
        let held_back: Vec<_> =
            dangerous.iter().filter(is_held).map(|(key, _)| key.clone()).collect();
        let expired = payload.and_then(|_| self.time_left(&cached, host.clock().wall()).err());
        FleetStatus {
            url: self.server.label(),
            consent: match given {
                None => Consent::None,
                Some(_) if payload.is_some() && held_back.is_empty() => Consent::Given,
                Some(_) => Consent::Outdated,
            },
            digest,
            etag: payload.and_then(|payload| payload.etag.clone()),
            confirmed: cached.confirmed(),
            signed: cached.signed,
            fault: cached.fault.or(expired),
            failure: cached.attempt.and_then(|attempt| Some((attempt.at, attempt.failure?))),
            dangerous,
            held_back,
        }
    }

    /// Records the user's consent to the dangerous settings of the payload in force. `digest` is that
    /// of the [status](Self::status) that they saw, or its first twelve digits or more: if the payload
    /// has changed since, this is refused.
    pub fn consent(&self, app: &App, host: &Host, digest: &str) -> Result<(), Error> {
        let store = self.store(app, host);
        let refuse = |code, message: &str, help: &str| {
            Err(Error::new(ErrorKind::Refused, code, message).with_help(help))
        };
        match self.cached(&store).payload {
            None => refuse(codes::NO_POLICY, "no policy has been fetched yet", "fetch it first"),
            Some(payload) if digest.len() >= 12 && payload.digest().starts_with(digest) => {
                let given = Given::to(payload.digest(), &self.dangerous_in(&payload, app));
                let _lock = store.lock();
                store.set_consent(Some(&given))
            }
            Some(_) => refuse(
                codes::POLICY_CHANGED,
                "that is not the digest of the policy in force",
                "look at its status again, and give at least twelve digits",
            ),
        }
    }

    /// Takes the user's consent back, if there is any.
    pub fn revoke(&self, app: &App, host: &Host) -> Result<(), Error> {
        self.remote.revoke();
        let store = self.store(app, host);
        let _lock = store.lock();
        store.set_consent(None)
    }

    fn store(&self, app: &App, host: &Host) -> Store {
        Store::of_policy(host, app.name(), &self.server.address())
    }

    fn agreement(&self, host: &Host) -> Store {
        Store::of_address(host, &self.server.address())
    }

    fn document(&self, text: &str) -> Document {
        Document::from_text(self.server.label(), text)
    }

    /// What a payload sets, under the app's own names, if it parses.
    fn settings_in(&self, payload: &Payload, app: &App) -> Option<Value> {
        let mut layer = parse_layer("", self.document(&payload.text), &self.format);
        app.rules().apply_aliases(&mut layer);
        layer.contribution().cloned()
    }

    fn dangerous_in(&self, payload: &Payload, app: &App) -> Vec<(KeyPath, Value)> {
        let settings = self.settings_in(payload, app);
        settings.map(|all| consent::select(&all, &self.dangerous)).unwrap_or_default()
    }

    /// Fails if a fetch would send credentials to an address that the user has not agreed to.
    fn require_agreement(&self, host: &Host, cached: &Cached) -> Result<(), Error> {
        if !self.server.needs_agreement() {
            return Ok(());
        }
        // A payload shows that they once asked for it. If that cannot be noted, it shows so again.
        if cached.was_asked_for {
            let _ = self.agreement(host).set_agreed();
            return Ok(());
        }
        self.server.require_agreement(host)
    }

    /// Fetches, if that is due and allowed. Gives the failure of that fetch, and what else is to
    /// be said.
    fn fetch_on_load(
        &self,
        context: &Context<'_>,
        cached: &mut Cached,
    ) -> Result<(Option<Error>, Option<Diagnostic>), Error> {
        let (host, now) = (context.host(), context.host().clock().wall());
        let is_due = self.wait(cached, now).is_zero();
        let looking = host.only_looks().then_some("the program fetches it when it next runs");
        if let Some(help) = self.offline.as_deref().or(looking) {
            return Ok((None, is_due.then(|| self.due(cached, now).with_help(help))));
        }
        if !is_due && self.server.is_polled() {
            return Ok((None, None));
        }
        if let Err(refusal) = self.require_agreement(host, cached) {
            if cached.payload.is_none() && !self.optional {
                return Err(refusal);
            }
            return Ok((None, Some(warning(&refusal))));
        }
        let (fetched, saved) = self.update(context.app(), host, Some(context), cached);
        Ok((fetched.err(), saved.err().as_ref().map(warning)))
    }

    /// The note that a fetch is due. After a week it is a warning.
    fn due(&self, cached: &Cached, now: SystemTime) -> Diagnostic {
        let age = cached.confirmed().and_then(|then| now.duration_since(then).ok());
        let since = age.map(|age| format!("; it was last confirmed {} ago", span(age)));
        let message = format!("the policy is due to be fetched again{}", since.unwrap_or_default());
        let is_old = age.is_some_and(|age| age.saturating_sub(self.interval()) > 7 * DAY);
        Diagnostic::new(
            if is_old { Severity::Warning } else { Severity::Note },
            codes::POLICY_DUE,
            message,
        )
    }

    /// The layer of a tier that has no payload, or the error for that. `failure` is this load's own.
    fn without_payload(
        &self,
        cached: &Cached,
        failure: Option<&Error>,
        context: &Context<'_>,
    ) -> Result<Layer, Error> {
        self.remote.change_account();
        let label = self.server.label();
        let (code, mut message) = match &cached.fault {
            Some(fault) => {
                (fault.code(), format!("the stored policy from {label} is not used: {fault}"))
            }
            None => (codes::NO_POLICY, format!("no policy has been fetched from {label}")),
        };
        if let Some(failure) = cached.failure() {
            message += if cached.fault.is_some() { "; the last fetch failed: " } else { ": " };
            message += failure;
        }
        let own = failure.and_then(|failure| failure.diagnostic().help.as_deref());
        let help =
            self.offline.as_deref().or(own).unwrap_or("make the server reachable, and try again");
        let error = Error::new(ErrorKind::Load, code, message).with_help(help);
        if !self.optional {
            return Err(error);
        }
        let mut layer = Layer::absent(context.name().to_owned()).with_reason("never fetched");
        layer.report(warning(&error));
        Ok(layer)
    }

    /// The payload's layers, without the dangerous keys that the user has not consented to.
    fn layers(
        &self,
        payload: &Payload,
        store: &Store,
        context: &Context<'_>,
    ) -> Result<Vec<Layer>, Error> {
        self.remote.receive_document(self.remote.epoch(), self.document(&payload.text))?;
        match store.consent() {
            Some(given) if given.payload == payload.digest() => self.remote.consent(&payload.text),
            Some(given) => {
                let dangerous = self.dangerous_in(payload, context.app()).into_iter();
                let agreed = dangerous.filter(|setting| given.covers(setting)).map(|(key, _)| key);
                self.remote.consent_to_keys(&payload.text, agreed.collect());
            }
            None => self.remote.revoke(),
        }
        let mut layers = self.remote.load(context)?;
        for layer in &mut layers {
            let state = layer.detail::<RemoteState>();
            for key in state.map(|state| state.held_back.clone()).unwrap_or_default() {
                let written = layer.raw().and_then(|raw| raw.at(&key)).map(Value::origin);
                let held = Diagnostic::warning(
                    codes::HELD_BACK,
                    "not in force until you consent to this policy",
                );
                layer.report(held.with_path(key).at(written.unwrap_or_default()));
            }
        }
        Ok(layers)
    }
}

impl Source for Fleet {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let store = self.store(context.app(), context.host());
        store.watched().iter().for_each(|file| context.depend_on_file(file));
        let mut cached = self.cached(&store);
        let (failure, remark) = self.fetch_on_load(context, &mut cached)?;
        let now = context.host().clock().wall();
        if self.offline.is_none() {
            let wait = self.wait(&cached, now);
            context.refresh_after(if wait.is_zero() { RETRY } else { wait });
        }
        let Some(payload) = &cached.payload else {
            let mut layer = self.without_payload(&cached, failure.as_ref(), context)?;
            if let Some(remark) = remark.filter(|remark| remark.code != codes::POLICY_DUE) {
                layer.report(remark);
            }
            return Ok(vec![layer]);
        };
        let left = self.time_left(&cached, now).map_err(|expired| match &self.offline {
            Some(help) => expired.with_help(help),
            None => expired,
        })?;
        if let Some(left) = left {
            context.refresh_after(left.max(MIN_REFRESH));
        }
        let stale = cached.failure().map(|failure| {
            // In whole days, or a watcher would have news at every try.
            let age = cached.confirmed().and_then(|then| now.duration_since(then).ok());
            let age =
                age.filter(|age| *age >= 2 * DAY).map(|age| format!(" from {} ago", span(age)));
            let message = format!(
                "the last good policy{} is used, since a fetch failed: {failure}",
                age.unwrap_or_default()
            );
            Diagnostic::warning(codes::POLICY_STALE, message)
        });
        let mut layers = self.layers(payload, &store, context)?;
        for problem in remark.into_iter().chain(stale) {
            layers[0].report(problem);
        }
        Ok(layers)
    }
}

/// An error that loading goes on after.
fn warning(error: &Error) -> Diagnostic {
    let mut warning = error.diagnostic().clone();
    (warning.severity, warning.cost) = (Severity::Warning, None);
    warning
}

/// Leaves out the payload, which can hold secrets.
impl fmt::Debug for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fleet").field("server", &self.server).finish_non_exhaustive()
    }
}

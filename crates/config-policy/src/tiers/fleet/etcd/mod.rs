//! A document in etcd, as a layer or as a fleet's policy.

mod cluster;
mod copy;
mod feed;
mod gateway;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use config_core::{Cost, Diagnostic, Error, ErrorKind, Layer};
use config_sources::format::{format_of, parse_layer};
use config_sources::host::decode;
use config_sources::{Context, Format, Host, Json, Source, Target};

use super::freshness::MIN_REFRESH;
use super::net::credentials::Secret;
use super::net::{Connection, MAX_TIMEOUT, failure};
use super::payload::Payload;
use super::store::Store;
use super::{signature, warning};
use crate::{MAX_POLICY_BYTES, codes};
use cluster::{Cluster, is_exposed};
use copy::{Bytes, LastGood};
use feed::Feed;
use gateway::Gateway;

/// One key in etcd that holds a document. It is a layer like a file, whose name in origins is
/// `etcd:KEY`, or the server of a [`Fleet`](crate::Fleet).
///
/// A load reads the key. A live store is then told of each change by etcd's watch stream. Its
/// threads end when the last clone is dropped. Clones share those threads and their
/// connections, and belong to the first app and host that they are used with.
///
/// The last good copy is kept under the [state folder](Host::state_folder). It is used, with the
/// diagnostic `copy-used`, while etcd cannot be read or the document is broken. An edit is a
/// compare-and-swap, which starts again if another editor came first.
///
/// ```no_run
/// use config_policy::Etcd;
/// use config_sources::App;
///
/// let endpoints = ["https://etcd1.example.com:2379", "https://etcd2.example.com:2379"];
/// let shared = Etcd::new(endpoints, "/acme/settings.json")
///     .ca_file("/etc/acme/ca.pem")
///     .password_variable("acme", "ACME_ETCD_PASSWORD");
/// let config = App::new("acme").layer("shared", shared).load()?;
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone)]
pub struct Etcd {
    cluster: Cluster,
    format: Arc<dyn Format>,
    optional: bool,
    editable: bool,
    session: Arc<Session>,
}

#[derive(Default)]
struct Session {
    feed: OnceLock<Arc<Feed>>,
    last_good: OnceLock<Arc<LastGood>>,
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(feed) = self.feed.get() {
            feed.close();
        }
        if let Some(last_good) = self.last_good.get() {
            last_good.flush();
        }
    }
}

impl Etcd {
    /// The document at `key`, from whichever of the cluster's `endpoints` answers. The key's
    /// extension names its format; without one that is known, it is JSON.
    pub fn new(endpoints: impl IntoIterator<Item: Into<String>>, key: impl Into<String>) -> Self {
        let key = key.into();
        let format = format_of(Path::new(&key)).unwrap_or_else(|_| Arc::new(Json::new()));
        let cluster = Cluster {
            endpoints: endpoints.into_iter().map(Into::into).collect(),
            key,
            is_signed: false,
            connection: Connection::new(Duration::from_secs(5)),
            login: None,
            agreement: None,
            refresh: Duration::from_secs(60),
        };
        Self { cluster, format, optional: false, editable: true, session: Arc::default() }
    }

    fn with(mut self, change: impl FnOnce(&mut Cluster)) -> Self {
        change(&mut self.cluster);
        Self { session: Arc::default(), ..self }
    }

    /// Sets the format, whatever the key's extension.
    #[must_use]
    pub fn format(self, format: impl Format + 'static) -> Self {
        Self { format: Arc::new(format), ..self }
    }

    /// Trusts the authorities in this PEM file, and no others. The path may start with `~`.
    #[must_use]
    pub fn ca_file(self, path: impl Into<PathBuf>) -> Self {
        self.with(|cluster| cluster.connection.ca_file = Some(path.into()))
    }

    /// Shows etcd the certificate in the first PEM file, whose key is in the second.
    #[must_use]
    pub fn client_certificate(
        self,
        certificate: impl Into<PathBuf>,
        key: impl Into<PathBuf>,
    ) -> Self {
        self.with(|cluster| cluster.connection.identity = Some((certificate.into(), key.into())))
    }

    /// Logs in as `user`, with the password in this variable. Except on loopback, that needs HTTPS.
    #[must_use]
    pub fn password_variable(self, user: impl Into<String>, name: impl Into<String>) -> Self {
        self.with(|cluster| cluster.login = Some((user.into(), Secret::Variable(name.into()))))
    }

    /// Like [`password_variable`](Self::password_variable), from a file that is read at each login.
    #[must_use]
    pub fn password_file(self, user: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        self.with(|cluster| cluster.login = Some((user.into(), Secret::File(path.into()))))
    }

    /// For endpoints that someone else may have chosen: no password, client certificate or edit is
    /// sent until the user has [agreed](Self::agree). `help` tells them how.
    #[must_use]
    pub fn needs_agreement(self, help: impl Into<String>) -> Self {
        self.with(|cluster| cluster.agreement = Some(help.into()))
    }

    /// Sets the time that one endpoint has for one request, in place of five seconds.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        self.with(|cluster| cluster.connection.timeout = timeout.min(MAX_TIMEOUT))
    }

    /// Sets how long a watch may be silent before the key is read again, in place of a minute. This
    /// is how a member is found out that died without closing its connections.
    #[must_use]
    pub fn refresh(self, interval: Duration) -> Self {
        self.with(|cluster| cluster.refresh = interval.clamp(MIN_REFRESH, MAX_TIMEOUT))
    }

    /// Lets the app load without this layer, with a warning, while etcd cannot be read and there is
    /// no copy. By default that is an error.
    #[must_use]
    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    /// Refuses edits to the layer.
    #[must_use]
    pub fn read_only(self) -> Self {
        Self { editable: false, ..self }
    }

    /// Records that the user agrees to these endpoints, if that is [needed](Self::needs_agreement),
    /// and makes sure that the key can be read.
    pub fn agree(&self, host: &Host) -> Result<(), Error> {
        if self.is_agreement_needed() {
            Store::of_address(host, &self.address()).set_agreed()?;
        }
        self.feed(host).look().map(drop)
    }

    /// The key and the endpoints, for people.
    pub fn place(&self) -> String {
        format!("{} at {}", self.label(), self.cluster.places())
    }

    fn feed(&self, host: &Host) -> &Arc<Feed> {
        self.session.feed.get_or_init(|| Feed::new(Gateway::new(self.cluster.clone(), host)))
    }

    pub(super) fn address(&self) -> String {
        self.cluster.address()
    }

    pub(super) fn label(&self) -> String {
        self.cluster.label()
    }

    pub(super) fn reader(&self) -> Arc<dyn Format> {
        self.format.clone()
    }

    pub(super) fn signed(self) -> Self {
        self.with(|cluster| cluster.is_signed = true)
    }

    pub(super) fn is_agreement_needed(&self) -> bool {
        self.cluster.agreement.is_some()
    }

    pub(super) fn require_agreement(&self, host: &Host) -> Result<(), Error> {
        self.cluster.require_agreement(host)
    }

    /// The key as a fleet's payload, or `None` if `known` is still current.
    pub(super) fn payload(
        &self,
        host: &Host,
        load: Option<&Context<'_>>,
        known: Option<&Payload>,
    ) -> Result<Option<Payload>, Error> {
        if !self.cluster.is_signed && self.cluster.urls()?.iter().any(is_exposed) {
            let message = "anyone on the way could alter a policy that comes over http://";
            return Err(failure(
                codes::BAD_URL,
                message,
                "use https:// endpoints, or sign the policy",
            ));
        }
        // Another process may have stored a later payload than the watch has brought so far.
        let seen = match load.map(|context| self.feed(host).current(context, true)) {
            Some((_, Some(failure))) => return Err(failure),
            Some((Some(seen), None)) => seen,
            _ => self.feed(host).look()?,
        };
        let document = seen.document.ok_or_else(|| {
            let message = format!("etcd has no key {}", self.cluster.key);
            failure(codes::EMPTY_POLICY, message, "put the policy there; to lift it, put {}")
        })?;
        if self.cluster.is_signed && seen.signature.is_none() {
            return Err(signature::missing(&format!("etcd:{}", self.cluster.signature_key())));
        }
        let mut payload = Payload::new(&document, MAX_POLICY_BYTES)?;
        payload.signature = seen.signature.map(|text| String::from_utf8_lossy(&text).into());
        let is_same =
            |it: &Payload| it.bytes() == payload.bytes() && it.signature == payload.signature;
        Ok(if known.is_some_and(is_same) { None } else { Some(payload) })
    }

    fn layer(&self, bytes: Option<&[u8]>, context: &Context<'_>) -> Layer {
        let path = PathBuf::from(self.label());
        let absent = || Layer::absent(context.name().to_owned()).with_file(&path);
        let Some(bytes) = bytes else { return absent() };
        if bytes.len() as u64 > MAX_POLICY_BYTES {
            let message = format!("larger than the limit of {MAX_POLICY_BYTES} bytes");
            let fault = Diagnostic::error(codes::TOO_LARGE, message).with_cost(Cost::File);
            let mut layer = absent();
            layer.report(fault.with_help("remove what is not needed"));
            return layer;
        }
        parse_layer(context.name(), decode(&path, bytes), &*self.format)
    }

    /// The layer of `latest`, which becomes the last good copy. If it is broken, that of the copy.
    fn latest_or_copy(
        &self,
        latest: Bytes,
        last_good: &Arc<LastGood>,
        context: &Context<'_>,
    ) -> Layer {
        let mut layer = self.layer(latest.as_deref(), context);
        let Some(fault) = fatal_fault(&layer, context) else {
            if let Some(unsaved) = last_good.set(latest, context.is_followed()) {
                layer.report(warning(&unsaved));
            }
            return layer;
        };
        if let Some(copy) = last_good.get() {
            let message =
                format!("the last good copy is used, since the document is broken: {fault}");
            let help = "put a corrected document in etcd";
            layer = self.layer(copy.as_deref(), context);
            layer.report(Diagnostic::error(codes::COPY_USED, message).with_help(help));
        }
        layer
    }

    /// The layer of a key that cannot be read and has no copy, or the error for that.
    fn never_read(&self, failure: &Error, context: &Context<'_>) -> Result<Layer, Error> {
        let (label, mut fault) = (self.label(), failure.diagnostic().clone());
        fault.message =
            format!("{label} cannot be read, and there is no copy of it: {}", fault.message).into();
        let error = Error::from_diagnostic(ErrorKind::Load, fault);
        if !self.optional {
            return Err(error);
        }
        let mut layer = self.layer(None, context).with_reason("never read");
        layer.report(warning(&error));
        Ok(layer)
    }
}

/// The fault for which the app would not use `layer` at all.
fn fatal_fault(layer: &Layer, context: &Context<'_>) -> Option<Diagnostic> {
    let mut trial = layer.clone();
    if let Err(error) = context.prepare(&mut trial) {
        return Some(error.diagnostic().clone());
    }
    trial.diagnostics().find(|fault| fault.cost == Some(Cost::File)).cloned()
}

impl Source for Etcd {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let host = context.host();
        if let Some(bytes) = host.substitute(Path::new(&self.label())) {
            return Ok(vec![self.layer(bytes.as_deref(), context)]);
        }
        let store = || LastGood::new(Store::of_layer(host, context.app().name(), &self.address()));
        let last_good = self.session.last_good.get_or_init(store);
        if host.only_looks() {
            return Ok(vec![self.layer(last_good.get().flatten().as_deref(), context)]);
        }
        let (seen, failure) = self.feed(host).current(context, false);
        let mut layer = match (seen, &failure) {
            (Some(seen), _) => self.latest_or_copy(seen.document, last_good, context),
            (None, None) => self.layer(last_good.get().flatten().as_deref(), context),
            (None, Some(failure)) => match last_good.get() {
                Some(copy) => self.layer(copy.as_deref(), context),
                None => return Ok(vec![self.never_read(failure, context)?]),
            },
        };
        if let Some(failure) = failure {
            let message =
                format!("the last good copy is used, since etcd cannot be read: {failure}");
            let mut stale = Diagnostic::warning(codes::COPY_USED, message);
            stale.help.clone_from(&failure.diagnostic().help);
            layer.report(stale);
        }
        Ok(vec![layer])
    }

    fn target(&self, host: &Host) -> Option<Target> {
        let target =
            Target::new(self.label(), self.format.clone()).with_max_bytes(MAX_POLICY_BYTES);
        // Even the trial of a fix would read the key.
        (self.editable && !host.only_looks()).then(|| target.with_backend(self.feed(host).clone()))
    }
}

impl fmt::Debug for Etcd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Etcd").field(&self.place()).finish()
    }
}

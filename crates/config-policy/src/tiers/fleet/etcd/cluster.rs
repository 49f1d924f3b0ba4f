//! Where a key is in etcd, and as whom it is read.

use std::time::Duration;

use config_core::Error;
use config_sources::Host;
use url::Url;

use super::super::net::credentials::{Secret, require_agreement};
use super::super::net::{self, Connection, failure};
use crate::codes;

#[derive(Clone)]
pub(super) struct Cluster {
    pub(super) endpoints: Vec<String>,
    pub(super) key: String,
    /// Whether the key of a signature is read too.
    pub(super) is_signed: bool,
    pub(super) connection: Connection,
    /// A user, and where the password is.
    pub(super) login: Option<(String, Secret)>,
    /// The help to give while the user has not agreed to the address, if they must.
    pub(super) agreement: Option<String>,
    /// How long a silent watch is trusted.
    pub(super) refresh: Duration,
}

impl Cluster {
    pub(super) fn signature_key(&self) -> String {
        format!("{}.minisig", self.key)
    }

    /// What a stored copy and an agreement belong to.
    pub(super) fn address(&self) -> String {
        let mut endpoints = self.endpoints.clone();
        endpoints.sort_unstable();
        format!("etcd {}\n{}", endpoints.join(" "), self.key)
    }

    pub(super) fn label(&self) -> String {
        format!("etcd:{}", self.key)
    }

    pub(super) fn places(&self) -> String {
        self.endpoints.iter().map(|url| net::label(url)).collect::<Vec<_>>().join(", ")
    }

    /// The time of one watch's silence, a little shorter at random.
    pub(super) fn silence(&self) -> Duration {
        self.refresh.mul_f64(1.0 - fastrand::f64() / 4.0)
    }

    pub(super) fn require_agreement(&self, host: &Host) -> Result<(), Error> {
        if self.login.is_none() && self.connection.identity.is_none() {
            return Ok(());
        }
        self.require_agreement_to("credentials", host)
    }

    pub(super) fn require_agreement_to(&self, what: &str, host: &Host) -> Result<(), Error> {
        let Some(help) = &self.agreement else { return Ok(()) };
        require_agreement(host, what, &self.address(), &self.places(), help)
    }

    /// The endpoints, of which there is at least one.
    pub(super) fn urls(&self) -> Result<Vec<Url>, Error> {
        let usable = |url: &Url| {
            matches!(url.scheme(), "http" | "https") && net::label(url.as_str()) == url.as_str()
        };
        let urls = self.endpoints.iter().map(|url| Url::parse(url).ok().filter(usable));
        let urls = urls.collect::<Option<Vec<_>>>().filter(|urls| !urls.is_empty());
        let urls = urls.ok_or_else(|| {
            let message =
                "etcd needs endpoints that are http:// or https:// URLs, without a user or a query";
            failure(codes::BAD_URL, message, "write each like https://etcd1.example.com:2379")
        })?;
        if self.login.is_some() && urls.iter().any(is_exposed) {
            let message = "the password would cross the network in plain text";
            return Err(failure(codes::BAD_URL, message, "use https:// endpoints"));
        }
        Ok(urls)
    }
}

/// Whether others can read and alter what is sent to `url`.
pub(super) fn is_exposed(url: &Url) -> bool {
    url.scheme() == "http" && !net::is_loopback(url)
}

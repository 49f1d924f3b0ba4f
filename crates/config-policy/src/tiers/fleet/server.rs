//! The two kinds of server that a fleet's policy can be on.

use config_core::Error;
use config_sources::{Context, Host};

#[cfg(feature = "etcd")]
use super::etcd::Etcd;
use super::payload::Payload;
use super::{Endpoint, net};

/// Where a [`Fleet`](crate::Fleet)'s policy is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Server {
    /// A file on a web server, which is asked on a timer.
    Web(Endpoint),
    /// A key in etcd, which is read at each load and tells a live store of each change.
    #[cfg(feature = "etcd")]
    Etcd(Etcd),
}

impl From<Endpoint> for Server {
    fn from(endpoint: Endpoint) -> Self {
        Self::Web(endpoint)
    }
}

#[cfg(feature = "etcd")]
impl From<Etcd> for Server {
    fn from(etcd: Etcd) -> Self {
        Self::Etcd(etcd)
    }
}

impl Server {
    /// The whole address, which can hold a secret.
    pub(super) fn address(&self) -> String {
        match self {
            Self::Web(endpoint) => endpoint.url().to_owned(),
            #[cfg(feature = "etcd")]
            Self::Etcd(etcd) => etcd.address(),
        }
    }

    pub(super) fn label(&self) -> String {
        match self {
            Self::Web(endpoint) => net::label(endpoint.url()),
            #[cfg(feature = "etcd")]
            Self::Etcd(etcd) => etcd.label(),
        }
    }

    /// The same server, asked for a signature too.
    pub(super) fn signed(self) -> Self {
        match self {
            Self::Web(_) => self,
            #[cfg(feature = "etcd")]
            Self::Etcd(etcd) => Self::Etcd(etcd.signed()),
        }
    }

    /// Whether a load waits for the timer before it asks.
    pub(super) fn is_polled(&self) -> bool {
        matches!(self, Self::Web(_))
    }

    /// Whether someone other than the program's author may have chosen the address.
    pub(super) fn needs_agreement(&self) -> bool {
        match self {
            Self::Web(endpoint) => endpoint.agreement.is_some(),
            #[cfg(feature = "etcd")]
            Self::Etcd(etcd) => etcd.is_agreement_needed(),
        }
    }

    pub(super) fn require_agreement(&self, host: &Host) -> Result<(), Error> {
        match self {
            Self::Web(endpoint) => endpoint.require_agreement(host),
            #[cfg(feature = "etcd")]
            Self::Etcd(etcd) => etcd.require_agreement(host),
        }
    }

    /// The server's payload, or `None` if `known` is still current. `load` is the load that asks.
    #[cfg_attr(not(feature = "etcd"), allow(unused_variables))]
    pub(super) fn get(
        &self,
        host: &Host,
        load: Option<&Context<'_>>,
        known: Option<&Payload>,
        is_signed: bool,
    ) -> Result<Option<Payload>, Error> {
        match self {
            Self::Web(endpoint) => endpoint.get(host, known, is_signed),
            #[cfg(feature = "etcd")]
            Self::Etcd(etcd) => etcd.payload(host, load, known),
        }
    }
}

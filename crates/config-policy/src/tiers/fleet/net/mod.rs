//! How a server is reached: TLS, proxies, credentials, and what to say when it fails.

pub(crate) mod credentials;
mod proxy;

use std::path::{Path, PathBuf};
use std::time::Duration;

use config_core::{Diagnostic, Error, ErrorKind};
use config_sources::Host;
use config_sources::message::Message;
use ureq::Agent;
use ureq::tls::{Certificate, ClientCert, PemItem, PrivateKey, RootCerts, TlsConfig, parse_pem};
use url::Url;

use crate::{MAX_POLICY_BYTES, codes};

/// The longest time that a request may be given.
pub(crate) const MAX_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Clone)]
pub(crate) struct Connection {
    pub(crate) ca_file: Option<PathBuf>,
    /// The files of a client certificate and of its key.
    pub(crate) identity: Option<(PathBuf, PathBuf)>,
    pub(crate) timeout: Duration,
}

pub(crate) fn failure(
    code: &'static str,
    message: impl Into<Message>,
    help: impl Into<Message>,
) -> Error {
    Error::new(ErrorKind::Io, code, message).with_help(help)
}

/// An address for people, without a password or a query.
pub(crate) fn label(url: &str) -> String {
    // A password with a bare `/`, `?` or `#` in it makes an address that does not parse.
    if Url::parse(url).is_err()
        && let Some((login, place)) = url.rsplit_once('@')
    {
        let scheme = login.find("://").map_or("", |end| &login[..end + 3]);
        return format!("{scheme}{}", place.split(['?', '#']).next().unwrap_or_default());
    }
    let url = url.split(['?', '#']).next().unwrap_or_default();
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        _ => url.host_str() == Some("localhost"),
    }
}

impl Connection {
    pub(crate) fn new(timeout: Duration) -> Self {
        Self { ca_file: None, identity: None, timeout }
    }

    /// A client for the server of `url` alone. It follows no redirect.
    pub(crate) fn agent(&self, url: &Url, host: &Host) -> Result<Agent, Error> {
        let roots = match &self.ca_file {
            Some(file) => RootCerts::new_with_certs(&certificates(file, codes::BAD_CA, host)?),
            None => RootCerts::PlatformVerifier,
        };
        let identity = self.identity.as_ref().map(|(chain, key)| identity(chain, key, host));
        let tls = TlsConfig::builder().root_certs(roots).client_cert(identity.transpose()?);
        #[cfg(any(windows, target_vendor = "apple"))]
        let tls = tls.provider(ureq::tls::TlsProvider::NativeTls);
        #[cfg(not(any(windows, target_vendor = "apple")))]
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but costs no start-up"
        )]
        let tls =
            tls.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy::choose(url, host)?.map(|(_, proxy)| proxy))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(self.timeout))
            .user_agent(concat!("strata/", env!("CARGO_PKG_VERSION")));
        Ok(config.build().new_agent())
    }

    /// The client's error in our words. Its own may quote an address, which can hold a secret.
    pub(crate) fn explain(&self, error: &ureq::Error, url: &Url, host: &Host) -> Error {
        let said = error.to_string();
        let said = said.strip_prefix("io: ").unwrap_or(&said);
        // Each TLS library has error types of its own, some of them inside an I/O error.
        let says = |words: &str| said.to_lowercase().contains(words);
        let proxy = proxy::choose(url, host).ok().flatten();
        let way =
            proxy.map(|(name, _)| format!(" through the proxy in {name}")).unwrap_or_default();
        match error {
            ureq::Error::Timeout(_) => {
                let message = format!("no whole answer came{way} within {:?}", self.timeout);
                failure(codes::TIMEOUT, message, "try again later, or allow more time")
            }
            ureq::Error::BadUri(_) => {
                failure(codes::BAD_URL, "the address is no URL", "check the address")
            }
            ureq::Error::Decompress(..) => {
                let message = format!("the answer cannot be unpacked: {said}");
                failure(codes::ENCODING, message, "check the file's Content-Encoding")
            }
            _ if says("alert") && (says("certificate") || says("unknownca")) => failure(
                codes::BAD_CLIENT_CERTIFICATE,
                format!("the server wants a client certificate that it trusts: {said}"),
                "give a client certificate from the server's authority",
            ),
            _ if says("certificate") => {
                let help = if says("causedasendentity") {
                    "the server's own certificate is marked as an authority's; make it again with \
                     `-addext basicConstraints=critical,CA:FALSE`, and name the new one as the CA file"
                } else if says("not valid for name") {
                    "use a host name that the certificate has in its subjectAltName"
                } else if says("expired") || says("not valid yet") {
                    "check this machine's clock, or renew the server's certificate"
                } else if self.ca_file.is_some() {
                    "the CA file must hold the authority that signed the server's certificate, and \
                     the server must send any certificates between the two"
                } else {
                    "name your authority's certificate as the CA file"
                };
                failure(codes::BAD_CERTIFICATE, format!("the server is not trusted: {said}"), help)
            }
            _ => failure(
                codes::UNREACHABLE,
                format!("the server cannot be reached{way}: {said}"),
                "check the address and the network",
            ),
        }
    }
}

fn unusable(file: &Path, code: &'static str, message: &str, help: &str) -> Error {
    Diagnostic::error(code, message).with_help(help).in_file(file).into()
}

fn certificates(
    file: &Path,
    code: &'static str,
    host: &Host,
) -> Result<Vec<Certificate<'static>>, Error> {
    let file = host.resolve(file);
    let unusable =
        |message| unusable(&file, code, message, "put the certificate there, in PEM form");
    let pem = host.read(&file, MAX_POLICY_BYTES)?.ok_or_else(|| unusable("no such file"))?;
    let found: Vec<_> = parse_pem(pem.text().as_bytes())
        .filter_map(|item| match item {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        })
        .collect();
    if found.is_empty() { Err(unusable("holds no certificate")) } else { Ok(found) }
}

fn identity(chain: &Path, key: &Path, host: &Host) -> Result<ClientCert, Error> {
    let (code, file) = (codes::BAD_CLIENT_CERTIFICATE, host.resolve(key));
    let chain = certificates(chain, code, host)?;
    let help = "put the client certificate's key there, in PEM form and without a password";
    let unusable = |message| unusable(&file, code, message, help);
    let pem = host.read(&file, MAX_POLICY_BYTES)?.ok_or_else(|| unusable("no such file"))?;
    let key = PrivateKey::from_pem(pem.text().as_bytes()).map_err(|_| unusable("holds no key"))?;
    // ureq panics on a pair that rustls does not take.
    #[cfg(not(any(windows, target_vendor = "apple")))]
    {
        use rustls::pki_types::PrivateKeyDer;
        use rustls::pki_types::pem::PemObject;
        let der = PrivateKeyDer::from_pem_slice(pem.text().as_bytes());
        let certificates = chain.iter().map(|it| it.der().to_vec().into()).collect();
        #[allow(deprecated, reason = "as where the client is made")]
        let provider = rustls::crypto::ring::default_provider();
        let pair = rustls::sign::CertifiedKey::from_der;
        let pair = pair(certificates, der.map_err(|_| unusable("holds no key"))?, &provider);
        pair.map_err(|why| {
            let message = format!("cannot be used with the client certificate: {why}");
            self::unusable(&file, code, &message, help)
        })?;
    }
    Ok(ClientCert::new_with_certs(&chain, key))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_label_has_no_password_and_no_query() {
        let label = super::label("https://me:p@ss@a.example/x@y/p.json?sig=abc");
        assert_eq!(label, "https://a.example/x@y/p.json");
        for password in ["p/ss", "p?ss", "p#ss", "p@s:s/s"] {
            let label = super::label(&format!("https://me:{password}@a.example/p.json?sig=abc"));
            assert_eq!(label, "https://a.example/p.json");
        }
    }
}

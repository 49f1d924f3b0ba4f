//! One conditional HTTPS request.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use config_core::{Diagnostic, Error, ErrorKind};
use config_sources::Host;
use config_sources::host::decode;
use config_sources::message::Message;
use ureq::config::RedirectAuthHeaders;
use ureq::http::{HeaderValue, Response, Uri, header};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Body};

use super::store::Payload;
use crate::{MAX_POLICY_BYTES, codes};

const MOST_REDIRECTS: u32 = 3;
const MAX_TOKEN_BYTES: u64 = 16 << 10;

/// Where a [`Fleet`](crate::Fleet)'s policy is, and how to ask for it. Only HTTPS is spoken.
#[derive(Clone)]
pub struct Endpoint {
    url: String,
    ca_file: Option<PathBuf>,
    token: Option<Token>,
    timeout: Duration,
    max_bytes: u64,
}

#[derive(Clone)]
enum Token {
    Variable(String),
    File(PathBuf),
}

fn failure(code: &'static str, message: impl Into<Message>, help: impl Into<Message>) -> Error {
    Error::new(ErrorKind::Io, code, message).with_help(help)
}

impl Endpoint {
    /// The file at `url`, trusted by the system's certificates, within ten seconds and
    /// [`MAX_POLICY_BYTES`].
    pub fn new(url: impl Into<String>) -> Self {
        let timeout = Duration::from_secs(10);
        Self { url: url.into(), ca_file: None, token: None, timeout, max_bytes: MAX_POLICY_BYTES }
    }

    /// Trusts the authorities in this PEM file, and no others. The path may start with `~`.
    #[must_use]
    pub fn ca_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.ca_file = Some(path.into());
        self
    }

    /// Sends this variable's value as a bearer token. It never follows a redirect to another host.
    #[must_use]
    pub fn token_variable(mut self, name: impl Into<String>) -> Self {
        self.token = Some(Token::Variable(name.into()));
        self
    }

    /// Like [`token_variable`](Self::token_variable), from a file that is read at each fetch.
    #[must_use]
    pub fn token_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.token = Some(Token::File(path.into()));
        self
    }

    /// Sets the time for the whole request, from looking up the name to the last byte. More than a
    /// day counts as one.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout.min(Duration::from_secs(24 * 60 * 60));
        self
    }

    /// Lowers the size of the largest payload that is taken.
    #[must_use]
    pub fn max_bytes(mut self, limit: u64) -> Self {
        self.max_bytes = limit.min(MAX_POLICY_BYTES);
        self
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    /// The address for people, without a password or a signature.
    pub(super) fn label(&self) -> String {
        let url = self.url.split(['?', '#']).next().unwrap_or_default();
        let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
        let authority = rest.split('/').next().unwrap_or_default();
        format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
    }

    /// The server's payload, or `None` if it is still the one with `etag`.
    pub(super) fn get(&self, host: &Host, etag: Option<&str>) -> Result<Option<Payload>, Error> {
        let uri = self.url.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("https"));
        let uri = uri.ok_or_else(|| {
            failure(
                codes::BAD_URL,
                "the policy's address is no https:// URL",
                "serve it over HTTPS",
            )
        })?;
        let mut request = self.agent(host)?.get(uri);
        if let Some(token) = self.authorization(host)? {
            request = request.header(header::AUTHORIZATION, token);
        }
        let etag = etag.and_then(|etag| HeaderValue::from_str(etag).ok());
        if let Some(etag) = &etag {
            request = request.header(header::IF_NONE_MATCH, etag);
        }
        let response = request.call().map_err(|error| self.explain(error))?;
        match response.status().as_u16() {
            200 => self.payload(response).map(Some),
            304 if etag.is_some() => Ok(None),
            status => {
                let help = match status {
                    401 | 403 => "check the token",
                    404 | 410 => "check the address",
                    _ => "try again later",
                };
                Err(failure(
                    codes::HTTP_STATUS,
                    format!("the server answered {}", response.status()),
                    help,
                ))
            }
        }
    }

    fn payload(&self, response: Response<Body>) -> Result<Payload, Error> {
        let etag = response.headers().get(header::ETAG).and_then(|etag| etag.to_str().ok());
        let etag = etag.map(str::to_owned);
        let mut bytes = Vec::new();
        let read =
            response.into_body().into_reader().take(self.max_bytes + 1).read_to_end(&mut bytes);
        read.map_err(|error| self.explain(error.into()))?;
        let document = decode(Path::new(""), &bytes);
        if bytes.len().max(document.text().len()) as u64 > self.max_bytes {
            let message = format!("the policy is over the limit of {} bytes", self.max_bytes);
            return Err(failure(codes::TOO_LARGE, message, "remove what is not needed"));
        }
        if document.is_lossy() {
            return Err(failure(
                codes::ENCODING,
                "the policy is not valid text",
                "save it as UTF-8",
            ));
        }
        Ok(Payload { text: document.text().to_owned(), etag })
    }

    fn agent(&self, host: &Host) -> Result<Agent, Error> {
        let tls = TlsConfig::builder().root_certs(self.roots(host)?);
        #[cfg(any(windows, target_vendor = "apple"))]
        let tls = tls.provider(ureq::tls::TlsProvider::NativeTls);
        #[cfg(not(any(windows, target_vendor = "apple")))]
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but costs no start-up"
        )]
        let tls =
            tls.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .https_only(true)
            .http_status_as_error(false)
            .max_redirects(MOST_REDIRECTS)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_global(Some(self.timeout))
            .user_agent(concat!("strata/", env!("CARGO_PKG_VERSION")));
        // The client reads the process's proxy variables, which a staged host does not share.
        let proxies = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];
        if proxies.iter().all(|name| host.var_os(name).is_none()) {
            config = config.proxy(None);
        }
        Ok(config.build().new_agent())
    }

    fn roots(&self, host: &Host) -> Result<RootCerts, Error> {
        let Some(file) = &self.ca_file else { return Ok(RootCerts::PlatformVerifier) };
        let file = host.resolve(file);
        let unusable = |message| {
            let help = "put the authority's certificate there, in PEM form";
            Error::from(Diagnostic::error(codes::BAD_CA, message).with_help(help).in_file(&file))
        };
        let pem = host.read(&file, MAX_POLICY_BYTES)?.ok_or_else(|| unusable("no such file"))?;
        let certificates: Vec<_> = parse_pem(pem.text().as_bytes())
            .filter_map(|item| match item {
                Ok(PemItem::Certificate(certificate)) => Some(certificate),
                _ => None,
            })
            .collect();
        if certificates.is_empty() {
            Err(unusable("holds no certificate"))
        } else {
            Ok(RootCerts::new_with_certs(&certificates))
        }
    }

    fn authorization(&self, host: &Host) -> Result<Option<HeaderValue>, Error> {
        let (place, token) = match &self.token {
            None => return Ok(None),
            Some(Token::Variable(name)) => (name.clone(), host.var(name).map(str::to_owned)),
            Some(Token::File(file)) => {
                let file = host.resolve(file);
                let token = host.read(&file, MAX_TOKEN_BYTES)?;
                (host.abbreviate(&file), token.map(|token| token.text().to_owned()))
            }
        };
        let token = token.filter(|token| !token.trim().is_empty());
        let value =
            token.and_then(|it| HeaderValue::try_from(format!("Bearer {}", it.trim())).ok());
        let mut value = value.ok_or_else(|| {
            let help = format!("put the token in {place}, on one line");
            failure(codes::NO_TOKEN, format!("there is no usable token in {place}"), help)
        })?;
        value.set_sensitive(true);
        Ok(Some(value))
    }

    /// The client's error in our words. Its own may quote an address, which can hold a secret.
    fn explain(&self, error: ureq::Error) -> Error {
        use ureq::Error::{BadUri, RedirectFailed, RequireHttpsOnly, Timeout, TooManyRedirects};
        let said = error.to_string();
        let said = said.strip_prefix("io: ").unwrap_or(&said);
        match error {
            Timeout(_) => {
                let message = format!("no whole answer came within {:?}", self.timeout);
                failure(codes::TIMEOUT, message, "try again later, or allow more time")
            }
            BadUri(_) | RequireHttpsOnly(_) | RedirectFailed | TooManyRedirects => {
                let message =
                    format!("it is not at an HTTPS address within {MOST_REDIRECTS} redirects");
                failure(codes::BAD_REDIRECT, message, "use the policy's final address")
            }
            // Each TLS library has error types of its own, some of them inside an I/O error.
            _ if said.to_lowercase().contains("certificate") => failure(
                codes::BAD_CERTIFICATE,
                format!("the server is not trusted: {said}"),
                "name your authority's certificate as the CA file, and check the host name",
            ),
            _ => failure(
                codes::UNREACHABLE,
                format!("the server cannot be reached: {said}"),
                "check the address and the network",
            ),
        }
    }
}

/// Leaves out the parts of the address that can hold a secret.
impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint").field("url", &self.label()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_label_has_no_password_and_no_signature() {
        let endpoint = Endpoint::new("https://me:p@ss@a.example/x@y/p.json?sig=abc");
        assert_eq!(endpoint.label(), "https://a.example/x@y/p.json");
    }

    #[test]
    fn a_token_is_one_line_and_is_never_quoted() {
        let endpoint = Endpoint::new("").token_variable("T");
        let header = |token| endpoint.authorization(&Host::rooted("/no").with_var("T", token));
        assert_eq!(header("abc\r\n").unwrap().unwrap(), "Bearer abc");
        for unusable in ["", "abc\r\nX-Other: 1"] {
            assert_eq!(header(unusable).unwrap_err().to_string(), "there is no usable token in T");
        }
    }
}

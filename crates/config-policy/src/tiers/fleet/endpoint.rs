//! A policy on a web server: a conditional HTTPS request, and one for its signature.

use std::fmt;
use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use config_core::Error;
use config_sources::Host;
use percent_encoding::percent_decode_str;
use ureq::Body;
use ureq::http::{HeaderValue, Response, header};
use url::Url;

use super::net::credentials::{Secret, require_agreement};
use super::net::{self, Connection, MAX_TIMEOUT, failure};
use super::payload::{Payload, web_page};
use super::signature::{self, MAX_SIGNATURE_BYTES};
use crate::{MAX_POLICY_BYTES, codes};

const MOST_REDIRECTS: u32 = 3;

/// Where a [`Fleet`](crate::Fleet)'s policy is, and how to ask for it. Only HTTPS is spoken, through
/// the proxy that curl would use.
#[derive(Clone)]
pub struct Endpoint {
    url: String,
    signature_url: Option<String>,
    connection: Connection,
    token: Option<Secret>,
    max_bytes: u64,
    /// The help to give while the user has not agreed to the address, if they must.
    pub(super) agreement: Option<String>,
}

impl Endpoint {
    /// The file at `url`, trusted by the system's certificates, within ten seconds and
    /// [`MAX_POLICY_BYTES`].
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            signature_url: None,
            connection: Connection::new(Duration::from_secs(10)),
            token: None,
            max_bytes: MAX_POLICY_BYTES,
            agreement: None,
        }
    }

    /// Says where the [signature](crate::Fleet::signed_by) is. By default its address is the
    /// policy's, with `.minisig` after the file's name.
    #[must_use]
    pub fn signature_url(mut self, url: impl Into<String>) -> Self {
        self.signature_url = Some(url.into());
        self
    }

    /// Trusts the authorities in this PEM file, and no others. The path may start with `~`.
    #[must_use]
    pub fn ca_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.connection.ca_file = Some(path.into());
        self
    }

    /// Sends this variable's value as a bearer token, to the policy's host and port alone.
    #[must_use]
    pub fn token_variable(mut self, name: impl Into<String>) -> Self {
        self.token = Some(Secret::Variable(name.into()));
        self
    }

    /// Like [`token_variable`](Self::token_variable), from a file that is read at each fetch.
    #[must_use]
    pub fn token_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.token = Some(Secret::File(path.into()));
        self
    }

    /// For an address that someone else may have chosen: the token is not sent until the user has
    /// agreed, by a [fetch](crate::Fleet::fetch). `help` tells them how.
    #[must_use]
    pub fn needs_agreement(mut self, help: impl Into<String>) -> Self {
        self.agreement = Some(help.into());
        self
    }

    /// Sets the time for the whole fetch, from looking up the name to the last byte. More than a
    /// day counts as one.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.connection.timeout = timeout.min(MAX_TIMEOUT);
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

    /// Fails if a request would take a token to an address that the user has not agreed to.
    pub(super) fn require_agreement(&self, host: &Host) -> Result<(), Error> {
        match (&self.token, &self.agreement) {
            (Some(_), Some(help)) => {
                require_agreement(host, "credentials", &self.url, &net::label(&self.url), help)
            }
            _ => Ok(()),
        }
    }

    /// The server's payload, or `None` if it says that `known` is still current.
    pub(super) fn get(
        &self,
        host: &Host,
        known: Option<&Payload>,
        is_signed: bool,
    ) -> Result<Option<Payload>, Error> {
        let (url, deadline) = (https(&self.url)?, Instant::now() + self.connection.timeout);
        let token = self.token.as_ref().map(|token| token.read("token", host)).transpose()?;
        let bearer = token.map(|token| format!("Bearer {}", token.trim()));
        let authorization = bearer.or_else(|| basic(&url));
        let fetch = Fetch { endpoint: self, host, home: &url, authorization, deadline };

        // A tag says nothing of a text that may have changed since it was stored.
        let known = known.filter(|known| known.is_checked);
        let etag = known.and_then(|known| HeaderValue::from_str(known.etag.as_ref()?).ok());
        let response = fetch.follow(url.clone(), etag.as_ref())?;
        let is_sent = response.status() == 200;
        let mut payload = match known {
            _ if is_sent => fetch.payload(response)?,
            Some(known) if etag.is_some() && response.status() == 304 => known.clone(),
            _ => return Err(refusal(&response, "")),
        };
        if is_signed {
            payload.signature = Some(fetch.signature()?);
        }
        let is_news = is_sent || known.is_some_and(|known| known.signature != payload.signature);
        Ok(is_news.then_some(payload))
    }
}

/// The requests of one fetch.
struct Fetch<'a> {
    endpoint: &'a Endpoint,
    host: &'a Host,
    /// The policy's address. Only its host and port get the `authorization`.
    home: &'a Url,
    authorization: Option<String>,
    deadline: Instant,
}

impl Fetch<'_> {
    fn follow(&self, mut url: Url, etag: Option<&HeaderValue>) -> Result<Response<Body>, Error> {
        let connection = &self.endpoint.connection;
        for _ in 0..=MOST_REDIRECTS {
            let own = self.authorization.clone().filter(|_| url.origin() == self.home.origin());
            let bare = url.origin().ascii_serialization()
                + &url[url::Position::BeforePath..url::Position::AfterQuery];
            let mut request = connection.agent(&url, self.host)?.get(bare);
            if let Some(authorization) = own.or_else(|| basic(&url)) {
                request = request.header(header::AUTHORIZATION, authorization);
            }
            if let Some(etag) = etag {
                request = request.header(header::IF_NONE_MATCH, etag);
            }
            let left = self.deadline.saturating_duration_since(Instant::now());
            let response = request.config().timeout_global(Some(left)).build().call();
            let response = response.map_err(|error| connection.explain(&error, &url, self.host))?;
            if !matches!(response.status().as_u16(), 301..=303 | 307 | 308) {
                return Ok(response);
            }
            match text(&response, header::LOCATION).and_then(|next| url.join(next).ok()) {
                Some(next) if next.scheme() == "https" => url = next,
                _ => break,
            }
        }
        let message = format!("it is not at an HTTPS address within {MOST_REDIRECTS} redirects");
        Err(failure(codes::BAD_REDIRECT, message, "use the policy's final address"))
    }

    fn payload(&self, response: Response<Body>) -> Result<Payload, Error> {
        let kind = response.body().mime_type().unwrap_or_default().trim().to_ascii_lowercase();
        if kind == "text/html" || kind == "application/xhtml+xml" {
            return Err(web_page(&format!("its content type is {kind}")));
        }
        let etag = text(&response, header::ETAG).map(str::to_owned);
        let limit = self.endpoint.max_bytes;
        Ok(Payload { etag, ..Payload::new(&self.body(response, limit)?, limit)? })
    }

    fn signature(&self) -> Result<String, Error> {
        let mut url = self.home.clone();
        match &self.endpoint.signature_url {
            Some(own) => url = https(own)?,
            None => url.set_path(&format!("{}.minisig", self.home.path())),
        }
        let response = self.follow(url.clone(), None)?;
        match response.status().as_u16() {
            200 => Ok(String::from_utf8_lossy(&self.body(response, MAX_SIGNATURE_BYTES)?).into()),
            404 | 410 => Err(signature::missing(&net::label(url.as_str()))),
            _ => Err(refusal(&response, " for the signature")),
        }
    }

    /// The body, unpacked, up to one byte more than `limit`.
    fn body(&self, response: Response<Body>, limit: u64) -> Result<Vec<u8>, Error> {
        // The client takes this header away from a body that it unpacks.
        let packing = text(&response, header::CONTENT_ENCODING).unwrap_or_default();
        if ["br", "compress", "deflate", "x-gzip", "zstd"].contains(&packing) {
            let message = format!("the answer has the content encoding {packing}");
            return Err(failure(codes::ENCODING, message, "serve it as it is, or with gzip"));
        }
        let mut bytes = Vec::new();
        let read = response.into_body().into_reader().take(limit + 1).read_to_end(&mut bytes);
        read.map_err(|error| {
            self.endpoint.connection.explain(&error.into(), self.home, self.host)
        })?;
        Ok(bytes)
    }
}

fn https(address: &str) -> Result<Url, Error> {
    Url::parse(address).ok().filter(|url| url.scheme() == "https").ok_or_else(|| {
        let help = "serve it over HTTPS, and percent-encode any password in the address";
        failure(codes::BAD_URL, "the policy's address is no https:// URL", help)
    })
}

/// The header for the user and password in an address.
fn basic(url: &Url) -> Option<String> {
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let decoded: Vec<u8> = percent_decode_str(&pair).collect();
    (pair != ":").then(|| format!("Basic {}", BASE64_STANDARD.encode(decoded)))
}

fn text(response: &Response<Body>, name: header::HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

fn refusal(response: &Response<Body>, subject: &str) -> Error {
    let help = match response.status().as_u16() {
        401 | 403 => "check the token or password",
        404 | 410 => "check the address",
        _ => "try again later",
    };
    let message = format!("the server answered {}{subject}", response.status());
    failure(codes::HTTP_STATUS, message, help)
}

/// Leaves out the parts of the address that can hold a secret.
impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint").field("url", &net::label(&self.url)).finish_non_exhaustive()
    }
}

//! Requests to etcd's JSON gateway, each to whichever endpoint answers.

use std::io::{BufRead, BufReader, Read};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use config_core::{Error, Value, map};
use config_sources::{Host, Json};
use ureq::http::header;
use ureq::{Agent, BodyReader};
use url::Url;

use super::super::net::failure;
use super::cluster::Cluster;
use crate::codes;

/// The longest answer, or message of a watch, that is read.
const MAX_MESSAGE_BYTES: u64 = 16 << 20;
/// The pause between tries while the members elect a leader.
const ELECTION_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Gateway {
    pub(super) cluster: Cluster,
    pub(super) host: Host,
    state: Mutex<State>,
}

struct State {
    /// The endpoint to try first.
    current: usize,
    agents: Vec<Option<Agent>>,
    token: Option<String>,
    is_closed: bool,
}

/// Why one endpoint gave no result.
enum Miss {
    /// It did not answer.
    Down(Error),
    /// It has no leader, or is too busy.
    Unavailable(Error),
    /// Every other would say the same.
    Refused(Error),
}

/// The result of a request.
pub(super) struct Answer {
    /// All of it or, for a watch, its first message.
    pub(super) message: Value,
    rest: BufReader<BodyReader<'static>>,
}

impl Answer {
    /// A watch's next message, or `None` at its end.
    pub(super) fn next(&mut self) -> Result<Option<Value>, ureq::Error> {
        let mut line = String::new();
        (&mut self.rest).take(MAX_MESSAGE_BYTES).read_line(&mut line)?;
        Ok(Json::new().value(&line).ok().and_then(|message| message.get("result").cloned()))
    }
}

pub(super) fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// The bytes at `key`. The gateway leaves out what is empty.
pub(super) fn bytes(message: &Value, key: &str) -> Vec<u8> {
    let encoded = message.find(key).and_then(Value::as_str);
    encoded.and_then(|it| BASE64_STANDARD.decode(it).ok()).unwrap_or_default()
}

/// The number at `key`. The gateway writes it as text, and leaves out 0.
pub(super) fn number(message: &Value, key: &str) -> i64 {
    message.find(key).and_then(|it| it.as_str()?.parse().ok()).unwrap_or(0)
}

pub(super) fn is_true(message: &Value, key: &str) -> bool {
    message.find(key).and_then(Value::as_bool) == Some(true)
}

impl Gateway {
    /// Machines start at different endpoints, which spreads them over the members.
    pub(super) fn new(cluster: Cluster, host: &Host) -> Self {
        let count = cluster.endpoints.len();
        let current = fastrand::usize(..count.max(1));
        let state = State { current, agents: vec![None; count], token: None, is_closed: false };
        Self { cluster, host: host.without_view(), state: Mutex::new(state) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends every request that is under way, and lets no other start.
    pub(super) fn close(&self) {
        let mut state = self.state();
        state.is_closed = true;
        state.agents.iter_mut().filter_map(Option::take).for_each(Agent::shutdown);
    }

    /// Sends the next request to another endpoint first.
    pub(super) fn move_on(&self) {
        self.state().current += 1;
    }

    /// The answer to a request at `/v3/{path}`. `is_doubtful` is set if an endpoint may have carried
    /// it out without saying so.
    pub(super) fn call(
        &self,
        path: &str,
        body: &Value,
        is_doubtful: &mut bool,
    ) -> Result<Answer, Error> {
        let urls = self.cluster.urls()?;
        self.cluster.require_agreement(&self.host)?;
        let (body, deadline) = (body.to_json(), Instant::now() + self.cluster.connection.timeout);
        loop {
            let (first, mut misses, mut is_electing) = (self.state().current, Vec::new(), false);
            for index in (first..first + urls.len()).map(|index| index % urls.len()) {
                let error = match self.call_as_user(index, &urls[index], path, &body) {
                    Ok(answer) => {
                        self.state().current = index;
                        return Ok(answer);
                    }
                    Err(Miss::Refused(error)) => return Err(error),
                    Err(Miss::Down(error)) => error,
                    Err(Miss::Unavailable(error)) => {
                        is_electing = true;
                        error
                    }
                };
                *is_doubtful = true;
                misses.push((index, error));
            }
            if !is_electing || Instant::now() >= deadline {
                // What a member said tells more than that another is down.
                misses.sort_by_key(|(index, error)| (error.code() == codes::UNREACHABLE, *index));
                let (index, error) = misses.swap_remove(0);
                let mut fault = error.diagnostic().clone();
                let others =
                    if misses.is_empty() { "" } else { "; the other endpoints failed too" };
                let place = urls[index].origin().ascii_serialization();
                fault.message = format!("{place}: {}{others}", fault.message).into();
                return Err(Error::from_diagnostic(error.kind(), fault));
            }
            std::thread::sleep(ELECTION_PAUSE);
        }
    }

    /// Logs in first, if there is a user. A token expires, so a refusal of an old one is not final.
    fn call_as_user(
        &self,
        index: usize,
        url: &Url,
        path: &str,
        body: &str,
    ) -> Result<Answer, Miss> {
        let Some((user, password)) = &self.cluster.login else {
            return self.post(index, url, path, body, None);
        };
        let old = self.state().token.clone();
        if let Some(old) = old {
            match self.post(index, url, path, body, Some(&old)) {
                Err(Miss::Refused(_)) => self.state().token = None,
                answer => return answer,
            }
        }
        let password = password.read("password", &self.host).map_err(Miss::Refused)?;
        let login = map! { "name" => user, "password" => password }.to_json();
        let answer = self.post(index, url, "auth/authenticate", &login, None)?;
        let token = answer.message.get("token").and_then(Value::as_str).unwrap_or_default();
        self.state().token = Some(token.to_owned());
        self.post(index, url, path, body, Some(token))
    }

    fn agent(&self, index: usize, url: &Url) -> Result<Agent, Error> {
        let mut state = self.state();
        if state.is_closed {
            return Err(failure(codes::UNREACHABLE, "the connection was closed", "load again"));
        }
        match &mut state.agents[index] {
            Some(agent) => Ok(agent.clone()),
            empty => Ok(empty.insert(self.cluster.connection.agent(url, &self.host)?).clone()),
        }
    }

    fn post(
        &self,
        index: usize,
        url: &Url,
        path: &str,
        body: &str,
        token: Option<&str>,
    ) -> Result<Answer, Miss> {
        let (connection, is_watch) = (&self.cluster.connection, path == "watch");
        let down = |error: ureq::Error| {
            // A new client reads the certificates again, which may have been renewed. A watch on the
            // old one ends here and starts again, since nothing could end it later.
            if let Some(agent) = self.state().agents[index].take() {
                agent.shutdown();
            }
            Miss::Down(connection.explain(&error, url, &self.host))
        };
        let address = format!("{}/v3/{path}", url.as_str().trim_end_matches('/'));
        let mut request = (self.agent(index, url).map_err(Miss::Refused)?.post(address))
            .header(header::ACCEPT_ENCODING, "identity")
            // Without this, a member that is cut off from the others keeps a watch open and silent.
            .header("Grpc-Metadata-hasleader", "true");
        if let Some(token) = token {
            request = request.header(header::AUTHORIZATION, token);
        }
        if is_watch {
            let (limit, silence) = (Some(connection.timeout), self.cluster.silence());
            request = (request.config().timeout_global(None))
                .timeout_resolve(limit)
                .timeout_connect(limit)
                .timeout_send_request(limit)
                .timeout_send_body(limit)
                .timeout_recv_response(limit)
                .timeout_per_read(Some(silence))
                .build();
        }
        let response = request.send(body).map_err(down)?;
        let status = response.status();
        let (mut rest, mut text) = (BufReader::new(response.into_body().into_reader()), Vec::new());
        let mut limited = (&mut rest).take(MAX_MESSAGE_BYTES);
        let read = if is_watch {
            limited.read_until(b'\n', &mut text)
        } else {
            limited.read_to_end(&mut text)
        };
        read.map_err(|error| down(error.into()))?;

        let text = String::from_utf8_lossy(&text);
        let whole = Json::new().value(&text).unwrap_or_default();
        let message = whole.get("result").unwrap_or(&whole).clone();
        let reasons = ["cancel_reason", "message", "error.message"];
        let reason = reasons.into_iter().find_map(|key| message.find(key)?.as_str());
        // etcd says this in plain text.
        let reason = reason.or(text
            .starts_with("CommonName")
            .then_some("the client certificate has a common name"));
        match reason {
            None if status == 200 && message.get("header").is_some() => {
                Ok(Answer { message, rest })
            }
            Some(reason) if status.is_server_error() || status == 429 || status == 408 => {
                let message = format!("etcd is not available: {}", brief(reason));
                Err(Miss::Unavailable(failure(
                    codes::UNREACHABLE,
                    message,
                    "check that most of its members are running",
                )))
            }
            Some(reason) if status != 404 => Err(Miss::Refused(refusal(brief(reason)))),
            _ => {
                let message = format!("the server answered {status}, and not as etcd does");
                let help = "give the client address of etcd 3.4 or later, with its JSON gateway on";
                Err(Miss::Down(failure(codes::HTTP_STATUS, message, help)))
            }
        }
    }
}

fn brief(reason: &str) -> String {
    reason.rsplit("etcdserver: ").next().unwrap_or_default().chars().take(200).collect()
}

fn refusal(reason: String) -> Error {
    let help = match &reason {
        it if it.contains("common name") => {
            "with users, etcd's gateway needs a certificate without one, and a password"
        }
        it if it.contains("not enabled") => "leave out the user, or turn on etcd's authentication",
        it if it.contains("permission") => {
            "grant the user's role this key and, for a signed policy, the keys that start with it"
        }
        it if it.contains("user") || it.contains("auth") => "check the user and the password",
        it if it.contains("large") => {
            "make the document smaller, or raise etcd's --max-request-bytes"
        }
        _ => "see etcd's log",
    };
    failure(codes::ETCD_REFUSED, format!("etcd refused: {reason}"), help)
}

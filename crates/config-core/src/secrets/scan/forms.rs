//! Secrets that no name announces, and that are known by their form.

use std::ops::Range;

use super::{Scan, is_word};
use crate::secrets::guard::{Evidence, Found};
use crate::secrets::shapes;

fn is_base64(c: char) -> bool {
    is_word(c) || matches!(c, '+' | '/')
}

impl Scan<'_> {
    /// The password in `user:password@host`, or a user so long that it must be a token.
    pub(super) fn in_authority(&mut self, scheme: &str, from: usize) -> Option<usize> {
        if from < self.no_password_before {
            return None;
        }
        let mut end = self.until(from, |c| c.is_whitespace() || "\"'`".contains(c));
        // Where a value is one URL, its password can have blanks and quotes.
        let is_alone = !self.is_command && from == scheme.len() + "://".len();
        if is_alone && !self.text[from..end].contains(['@', '/']) {
            let after_colon = self.text[from..end].split_once(':').map(|(_, after)| after);
            if after_colon.is_some_and(|after| !shapes::is_count(after)) {
                end = self.until(end, |c| c == '\n');
            }
        }
        let url = &self.text[from..end];
        let authority = url.split('/').next().unwrap_or_default();
        // A password can have a `/`, but so can the path after a port.
        let has_password = authority.split_once(':').is_some_and(|(_, after)| {
            let is_port = shapes::is_count(after) || after.starts_with(['$', '*']);
            !authority.starts_with('[') && (!is_port || !scheme.starts_with("http"))
        });
        let mut at = authority.rfind('@').or_else(|| url.find('@').filter(|_| has_password));
        // A database's name has no `@`, so a later one is the password's end.
        if let Some(first) = at.filter(|_| has_password && !scheme.starts_with("http")) {
            let rest = url[first..].split(['?', ',', ';', '|', '&']).next().unwrap_or_default();
            at = rest.rfind('@').map(|last| first + last);
        }
        let Some(user) = at.map(|at| &url[..at]) else {
            // Only a URL inside this one could have more, and that needs an `@`.
            let inner = url.rfind('@').and_then(|at| url[..at].rfind("://"));
            self.no_password_before = inner.map_or(end, |inner| from + inner);
            return self.unfinished_login(scheme, from..end, is_alone);
        };
        self.no_password_before = end;
        let start = user.find(':').map(|colon| colon + 1).or((user.len() >= 20).then_some(0))?;
        // A shell ends the URL at an operator. What follows one is shown if it could be run.
        let is_operator = |c: char| ";|&".contains(c);
        let code = user[start..].find(is_operator).map(|at| start + at).filter(|&at| {
            self.is_command && user[at + 1..].contains(|c| is_operator(c) || "/$<>".contains(c))
        });
        self.mask(from + start..from + code.unwrap_or(user.len()), Evidence::Certain)
    }

    /// The password of a URL whose `@host` is not typed yet: what follows the colon, unless it is a port.
    fn unfinished_login(
        &mut self,
        scheme: &str,
        url: Range<usize>,
        is_alone: bool,
    ) -> Option<usize> {
        let text = &self.text[url.clone()];
        let colon =
            text.find([':', '/', '?', '#', '@']).filter(|&at| text[at..].starts_with(':'))?;
        let (user, rest) = (&text[..colon], &text[colon + 1..]);
        let ends_word = |c: char| !is_alone && ";|&<>()".contains(c);
        let password = rest.split(ends_word).next().unwrap_or_default();
        let port = password.split(|c| "/?#,;:*.\\) ".contains(c)).next().unwrap_or_default();
        let is_port = port.is_empty()
            || port.parse::<u16>().is_ok()
            || port.starts_with(['$', '{', '<', '[', '%'])
            || port.to_ascii_lowercase().trim_start_matches('_').split('_').any(|it| it == "port");
        // After a host's name, a colon can also start a path, as git has it.
        let is_host = user.starts_with(['[', '$', '{'])
            || user.contains([' ', ';', '|', '&'])
            || shapes::is_address(user)
            || user.contains('.') && rest.contains('/');
        let has_tags = ["docker", "oci", "container", "file"].iter().any(|it| scheme.contains(it));
        if is_port || is_host || has_tags {
            return None;
        }
        let start = url.start + colon + 1;
        self.mask(start..start + password.len(), Evidence::Guess)
    }

    /// The lines of a private key, whose label goes on at `from`. Other words among them stay.
    pub(super) fn key_block(&mut self, from: usize) -> Option<usize> {
        let is_body = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
        let mut at = self.until(self.until(from, |c| c == '-'), |c| c != '-');
        let end = self.text[at..].find("-----").map_or(self.text.len(), |end| at + end);
        loop {
            let mut start = self.until(at, is_body);
            if start >= end {
                return Some(end);
            }
            start += usize::from(self.text[..start].ends_with('\\'));
            at = self.until(start, |c| !is_body(c));
            let before = self.text[..start].trim_end_matches(' ');
            let after = self.text[at..].trim_start_matches(' ');
            let is_line = (before.ends_with('\n') || before.ends_with("\\n"))
                && (after.is_empty() || after.starts_with(['\n', '\r', '\\', '"', '\'']));
            if at > start && (is_line || at - start >= 16 || after.starts_with("-----END")) {
                self.found.push(Found { span: start..at, evidence: Evidence::Certain });
            }
        }
    }

    /// The password of `me:…@tcp(host)`, `me:…@host:5432/db` and `jdbc:oracle:thin:me/…@host`.
    pub(super) fn login(&mut self) {
        let Some((user, host)) = self.text.rsplit_once('@') else { return };
        let port = host.split('/').next().and_then(|host| host.split_once(':')).map(|it| it.1);
        let is_host = host.starts_with("tcp(") || port.is_some_and(shapes::is_count);
        let mark = match user {
            _ if user.contains(' ') || user.contains("://") => None,
            _ if user.starts_with("jdbc:oracle:") => user.find('/'),
            _ => user.find(':').filter(|_| is_host),
        };
        if let Some(mark) = mark {
            self.mask(mark + 1..user.len(), Evidence::Certain);
        }
    }

    /// The passwords of `Server=…;Password=…`, which can have blanks, and in braces anything.
    pub(super) fn connection_string(&mut self) {
        let is_pair = |part: &str| {
            let name = part.split_once('=').map(|(name, _)| name);
            name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphabetic() || c == ' '))
        };
        let mut parts = self.text.trim_end_matches(';').split(';');
        if !self.text.contains(';')
            || !parts.next().is_some_and(|it| is_pair(it) || it.starts_with("jdbc:"))
        {
            return;
        }
        let (mut at, mut done) = (0, 0);
        for part in self.text.split(';') {
            if let Some((name, value)) = part.split_once('=').filter(|_| at >= done)
                && ["password", "pwd"].iter().any(|known| known.eq_ignore_ascii_case(name.trim()))
            {
                let start = at + part.len() - value.len();
                done = at + part.len();
                if value.starts_with('{') && !value.contains('}') {
                    done = self.until(done, |c| c == '}');
                    self.found.push(Found { span: start..done, evidence: Evidence::Certain });
                } else {
                    self.mask(start..done, Evidence::Certain);
                }
            }
            at += part.len() + 1;
        }
    }

    /// What looks random, outside paths, hosts' names and checksums.
    pub(super) fn random_words(&mut self) {
        let (mut at, mut in_path) = (0, false);
        while at < self.text.len() {
            let mut start = self.until(at, is_base64);
            let gap = &self.text[at..start];
            let end = self.until(start, |c| !is_base64(c));
            if at == 0 || !matches!(gap, "." | "\\" | "@") {
                let lead = gap.len() - gap.trim_end_matches(['~', '.', '$', '{']).len();
                let near = self.text.floor_char_boundary(end + 2);
                in_path = shapes::starts_path(&self.text[start - lead..near]);
            }
            let before = &self.text[..start];
            let is_host = before.ends_with(':') && self.text[start..].starts_with("//");
            if is_host {
                // What follows the host is a URL's path, where a key can be.
                start = self.until(start + 2, |c| !is_word(c) && c != '.');
                (at, in_path) = (start, false);
                if self.text[start..].starts_with('/') {
                    at += 1;
                    self.random_word(at, self.until(at, |c| !is_base64(c)));
                    at = self.until(at, |c| !is_base64(c));
                }
                continue;
            }
            let word = &self.text[start..end];
            let is_checksum = before.ends_with("sha256:")
                || ["sha256-", "sha384-", "sha512-"].iter().any(|kind| word.starts_with(kind));
            if !in_path && !is_checksum {
                self.random_word(start, end);
            }
            at = end;
        }
    }

    fn random_word(&mut self, start: usize, end: usize) {
        if let Some(part) = shapes::random_part(&self.text[start..end]) {
            let padded = self.until(start + part.end, |c| c != '=');
            let is_name = self.text[padded..].starts_with(is_base64);
            let span = start + part.start..if is_name { start + part.end } else { padded };
            self.found.push(Found { span, evidence: Evidence::Guess });
        }
    }
}

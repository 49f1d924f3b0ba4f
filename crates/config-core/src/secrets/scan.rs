//! Finding secrets inside a text such as a command, a URL or a header, and never hiding its code.
//! Each scan is linear.

use std::ops::Range;

use super::guard::{Evidence, Found, Guard};
use super::names::Class;
use super::shapes;

/// After each of these words in a command, that short option gives a password: as the next word, or
/// joined to the option.
const PASSWORD_OPTIONS: &[(&[&str], PasswordOption)] = &[
    (&["mysql", "mysqldump", "mysqladmin", "mariadb"], PasswordOption::Joined("-p")),
    (&["sshpass", "mongosh", "mongodump", "login"], PasswordOption::Apart("-p")),
    (&["redis-cli"], PasswordOption::Apart("-a")),
    (&["sqlcmd"], PasswordOption::Apart("-P")),
];
/// Whoever knows the rest of such a URL can post to it.
const WEBHOOKS: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];
/// In a command with one of these, what looks random may be its code.
const DECODERS: &[&str] = &[
    "base64 -d",
    "base64 -D",
    "base64 --decode",
    "b64decode",
    "atob(",
    "xxd -r",
    "-EncodedCommand",
];
/// How deep `$(…)` inside a secret's value is searched for further secrets.
const MAX_NESTING: usize = 4;
/// How far a pipe's reader is looked for.
const LOOK_AHEAD: usize = 120;

#[derive(Clone, Copy)]
enum PasswordOption {
    Joined(&'static str),
    Apart(&'static str),
}

/// The secrets inside a text that is not itself one, in order.
pub(super) fn inside(text: &str, is_command: bool) -> Vec<Found> {
    let mut scan = Scan::new(text, 0);
    scan.run();
    if !is_command {
        scan.connection_string();
    }
    let mut found = scan.found;
    if !found.is_empty() && DECODERS.iter().any(|decoder| text.contains(decoder)) {
        found.retain(|found| found.evidence > Evidence::Guess);
    }
    merged(found)
}

/// All of a secret value, but for any command that is substituted into it.
pub(super) fn whole(text: &str, evidence: Evidence) -> Vec<Found> {
    // A password can have such marks by chance, but hardly around something that could be run.
    let could_run = |code: Range<usize>| {
        let code = &text[code];
        code.ends_with([')', '`'])
            && code.len() > 3
            && (code.contains([' ', '\t', '/'])
                || code.contains("${")
                || !code.contains(|c: char| c.is_uppercase() || c.is_ascii_digit()))
    };
    let mut scan = Scan::new(text, 0);
    if substitutions(text).any(could_run) {
        scan.around_code(0..text.len(), evidence);
        return merged(scan.found);
    }
    let is_known = evidence < Evidence::Certain
        && inside(text, false).iter().any(|found| found.evidence == Evidence::Certain);
    vec![Found {
        span: 0..text.len(),
        evidence: if is_known { Evidence::Certain } else { evidence },
    }]
}

fn merged(mut all: Vec<Found>) -> Vec<Found> {
    all.sort_by_key(|found| found.span.start);
    all.dedup_by(|next, kept| {
        let overlaps = next.span.start <= kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
            kept.evidence = kept.evidence.max(next.evidence);
        }
        overlaps
    });
    all
}

/// Whether `text` is a private key's block and nothing else.
pub(super) fn is_private_key(text: &str) -> bool {
    let text = text.trim();
    text.strip_prefix("-----BEGIN").is_some_and(starts_private_key)
        && text.ends_with("-----")
        && !text.contains(['$', '`', ';', '|', '&'])
}

/// Whether the text after `-----BEGIN` labels a private key.
fn starts_private_key(label: &str) -> bool {
    label.split('-').next().is_some_and(|label| label.contains("PRIVATE KEY"))
}

/// What follows the scheme in a header's value, such as `Bearer …`.
pub(super) fn after_scheme(text: &str) -> Option<&str> {
    let len = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '-')?;
    let rest = text[len..].strip_prefix(' ')?.trim_start_matches(' ');
    let is_scheme = (1..=20).contains(&len) && !shapes::is_scrambled(&text[..len]);
    (is_scheme && !rest.is_empty()).then_some(rest)
}

/// Each outermost `$(…)` and `` `…` ``. One that is not closed runs to the end.
fn substitutions(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let opens = |&at: &usize| bytes[at] == b'`' || bytes[at..].starts_with(b"$(");
        let start = (at..bytes.len()).find(opens)?;
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += i32::from(bytes[at] == b'(') - i32::from(bytes[at] == b')');
            if bytes[start] == b'`' { bytes[at] == b'`' } else { depth == 0 }
        };
        at = (start + 1..bytes.len()).find(closes).map_or(bytes.len(), |end| end + 1);
        Some(start..at)
    })
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

fn is_base64(c: char) -> bool {
    is_word(c) || matches!(c, '+' | '/')
}

struct Scan<'a> {
    text: &'a str,
    nesting: usize,
    /// How the command being read would give a password.
    option: Option<PasswordOption>,
    /// A place, and the quote that is open there.
    quote: (usize, Option<u8>),
    /// No URL's password ends before this place.
    no_password_before: usize,
    found: Vec<Found>,
}

impl<'a> Scan<'a> {
    fn new(text: &'a str, nesting: usize) -> Self {
        let (option, quote, found) = (None, (0, None), Vec::new());
        Self { text, nesting, option, quote, no_password_before: 0, found }
    }

    fn run(&mut self) {
        let mut at = 0;
        while at < self.text.len() {
            let start = self.until(at, is_word);
            let end = self.until(start, |c| !is_word(c));
            self.option.take_if(|_| self.text[at..start].contains(['\n', '|', ';', '&', ')']));
            let done = self.after_option(start, end).or_else(|| self.after_word(start, end));
            at = done.map_or(end, |done| done.max(end));
        }
        if self.nesting == 0 {
            self.random_words();
        }
    }

    /// The offset of the first character from `from` on that `stop` picks, or the end.
    fn until(&self, from: usize, stop: impl Fn(char) -> bool) -> usize {
        self.text[from..].find(stop).map_or(self.text.len(), |found| from + found)
    }

    fn skip_blanks(&self, from: usize) -> usize {
        self.until(from, |c| !matches!(c, ' ' | '\t'))
    }

    /// The quote that a shell has open at `place`. Places must be asked for in order.
    fn open_quote(&mut self, place: usize) -> Option<char> {
        let (at, open) = &mut self.quote;
        while *at < place {
            match self.text.as_bytes()[*at] {
                b'\\' if *open != Some(b'\'') => *at += 1,
                byte if Some(byte) == *open => *open = None,
                byte @ (b'"' | b'\'') if open.is_none() => *open = Some(byte),
                _ => {}
            }
            *at += 1;
        }
        open.map(char::from)
    }

    fn bare_value(&self, from: usize) -> Range<usize> {
        let end = self.until(from, |c| c.is_whitespace() || "\"'`&;|<>)\\".contains(c));
        from..self.text[from..end].find("$(").map_or(end, |code| from + code)
    }

    /// The value that starts at `from`: what is in its quotes, or one word.
    fn value(&mut self, from: usize) -> Range<usize> {
        let rest = &self.text[from..];
        let Some(quote) = ["\\\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote))
        else {
            return self.bare_value(from);
        };
        let (inside, outer) = (from + quote.len(), self.open_quote(from));
        let mut marks = self.text[inside..].match_indices(['"', '\'']).filter_map(|(at, mark)| {
            let is_escaped = self.text[..inside + at].ends_with('\\') && mark == "\"";
            let closes = quote.ends_with(mark) && is_escaped == (quote.len() == 2);
            let leaves = !is_escaped && mark.chars().next() == outer;
            (closes || leaves).then_some((inside + at - usize::from(is_escaped), leaves))
        });
        // The quote may as well end the text that the name stands in, and then code follows it.
        let opens = quote.len() == 2 || quote.chars().next() != outer;
        match opens.then(|| marks.next()).flatten() {
            Some((end, false)) => inside..end,
            _ => self.bare_value(inside),
        }
    }

    /// Takes `span` for a secret, but for its code, and returns where the search goes on.
    fn mask(&mut self, mut span: Range<usize>, evidence: Evidence) -> Option<usize> {
        let text = &self.text[span.clone()];
        // Words and an operator make a command, which could be given to `eval`.
        if text.contains(' ')
            && substitutions(text).next().is_none()
            && let Some(operator) = text.find([';', '|', '&'])
        {
            span.end = span.start + operator;
        }
        self.around_code(span.clone(), evidence);
        Some(span.end)
    }

    fn around_code(&mut self, span: Range<usize>, evidence: Evidence) {
        let (text, mut done) = (&self.text[span.clone()], 0);
        for code in substitutions(text).chain(Some(text.len()..text.len())) {
            let literal = text[done..code.start].trim();
            let is_blank = literal.chars().all(|c| matches!(c, '*' | ':'));
            let is_variable = literal.strip_prefix('$').is_some_and(|name| {
                name.chars().all(|c| c.is_ascii_lowercase() || c == '_') || name.len() == 1
            });
            if !is_blank && !is_variable && !shapes::is_reference(literal) {
                self.found
                    .push(Found { span: span.start + done..span.start + code.start, evidence });
            }
            if self.nesting < MAX_NESTING && !code.is_empty() {
                let mut inner = Scan::new(&text[code.clone()], self.nesting + 1);
                inner.run();
                inner.random_words();
                let offset = span.start + code.start;
                self.found.extend(inner.found.into_iter().map(|Found { span, evidence }| Found {
                    span: span.start + offset..span.end + offset,
                    evidence,
                }));
            }
            done = code.end;
        }
    }

    fn password(&mut self, from: usize) -> Option<usize> {
        let value = self.value(from);
        self.mask(value, Evidence::Certain)
    }

    /// The password that a short option at `start..end` gives, as in `sshpass -p …`.
    fn after_option(&mut self, start: usize, end: usize) -> Option<usize> {
        let word = &self.text[start..end];
        let from = match self.option {
            Some(PasswordOption::Joined(option)) if word.starts_with(option) => {
                start + option.len()
            }
            Some(PasswordOption::Apart(option)) if word == option => self.skip_blanks(end),
            _ => {
                let named = PASSWORD_OPTIONS.iter().find(|row| row.0.contains(&word));
                self.option = named.map(|row| row.1).or(self.option);
                return None;
            }
        };
        self.option = None;
        self.password(from)
    }

    /// Finds the secret that the word at `start..end` is or announces.
    fn after_word(&mut self, start: usize, end: usize) -> Option<usize> {
        let (word, rest) = (&self.text[start..end], &self.text[end..]);
        if let Some(address) = rest.strip_prefix("://") {
            return match WEBHOOKS.iter().find(|hook| address.starts_with(**hook)) {
                Some(hook) => self.password(end + 3 + hook.len()),
                None => self.in_authority(word, end + 3),
            };
        }
        if shapes::is_known_token(word) {
            let end = self.until(end, |c| !is_word(c) && c != '.');
            return self.mask(start..end, Evidence::Certain);
        }
        if word.ends_with("-----BEGIN") && starts_private_key(rest) {
            return self.key_block(end);
        }
        let separator = self.skip_blanks(self.until(end, |c| !matches!(c, '"' | '\'' | '\\')));
        match self.text[separator..].chars().next()? {
            ':' | '=' => self.assignment(start..end, separator),
            // `"--token", "…"` in a list of arguments.
            ',' if word.starts_with("--") => {
                self.named_value(Guard::named(word), self.skip_blanks(separator + 1))
            }
            _ if !rest.starts_with(' ') => None,
            _ if matches!(word, "echo" | "printf") => self.piped(separator),
            _ if word == "sudo" => {
                let line = self.ahead(separator);
                let input = line.find("<<<").filter(|&at| line[..at].contains("-S"))?;
                self.password(self.skip_blanks(separator + input + 3))
            }
            '-' => None,
            _ if matches!(word, "-u" | "--user") => {
                let pair = self.value(separator);
                let (user, _) = self.text[pair.clone()].split_once(':')?;
                // `docker -u 1000:1000` names a user and a group.
                (!shapes::is_count(user) && !user.contains(['(', '/']))
                    .then(|| self.mask(pair.start + user.len() + 1..pair.end, Evidence::Certain))?
            }
            _ if word.starts_with("--") => {
                let guard = Some(Guard::named(word)).filter(|guard| !guard.name.is_switch)?;
                self.named_value(guard, separator)
            }
            _ if word == "Bearer" || word == "bearer" && start == 0 => {
                self.named_value(Guard::named(word), separator)
            }
            _ => None,
        }
    }

    /// The value after `name=` or `name:`.
    fn assignment(&mut self, name: Range<usize>, separator: usize) -> Option<usize> {
        let word = &self.text[name.clone()];
        let in_query = self.text[..name.start].ends_with(['?', '&'])
            && ["key", "sig", "signature"].iter().any(|known| known.eq_ignore_ascii_case(word));
        let guard = Guard::named(if in_query { "secret" } else { word });
        let is_colon = self.text[separator..].starts_with(':');
        // In a shell, a blank after `=` ends an empty value and starts a command.
        let is_spaced = is_colon || self.text[..separator].ends_with(' ');
        let from = if is_spaced { self.skip_blanks(separator + 1) } else { separator + 1 };
        if guard.name.class == Class::Plain {
            return None;
        }
        if word.to_ascii_lowercase().ends_with("authorization") || is_colon && word == "Cookie" {
            return self.header(name.start, from);
        }
        if self.text[from..].starts_with("-----BEGIN") {
            return None;
        }
        let from = self.text[from..].strip_prefix("Bearer ").map_or(from, |_| from + 7);
        if is_colon && separator == name.end && guard.name.class < Class::Pin && !word.contains('-')
        {
            // A sentence goes on after its colon, and `auth:login` is a task's name.
            let end = self.until(from, |c| !c.is_ascii_alphabetic());
            let is_word = end > from && !shapes::is_scrambled(&self.text[from..end]);
            let next = self.text[end..].chars().next();
            let is_task = from == separator + 1 && next.is_none_or(|c| ":)*- ".contains(c));
            if is_word && (is_task || next == Some(' ')) {
                return None;
            }
        }
        self.named_value(guard, from)
    }

    fn named_value(&mut self, guard: Guard, from: usize) -> Option<usize> {
        if guard.name.class == Class::Plain {
            return None;
        }
        let value = self.value(from);
        let text = &self.text[value.clone()];
        if text.starts_with(['{', '[']) && value.start == from {
            return None;
        }
        if guard.hides(text) {
            return self.mask(value, guard.evidence());
        }
        // What is harmless as a whole can still hold a secret, as a URL does.
        if self.nesting < MAX_NESTING {
            let mut inner = Scan::new(text, self.nesting + 1);
            inner.run();
            for Found { span, evidence } in inner.found {
                let span = span.start + value.start..span.end + value.start;
                self.found.push(Found { span, evidence });
            }
        }
        Some(value.end)
    }

    /// All of a header's value after its scheme, whichever that is.
    fn header(&mut self, name: usize, from: usize) -> Option<usize> {
        let value = if self.text[from..].starts_with(['"', '\'', '\\']) {
            self.value(from)
        } else {
            let quote = self.open_quote(name);
            let starts_line = name == 0 || self.text[..name].ends_with('\n');
            let ends = |c| match quote {
                _ if c == '\n' || c == '\r' => true,
                Some(quote) => c == quote || c == '\\',
                None => !starts_line && "\"');|&".contains(c),
            };
            let mut end = self.until(from, ends);
            // The quotes of a command inside the value do not end it.
            if let Some(code) = substitutions(&self.text[from..end]).last() {
                end = if from + code.end == end { from + code.start } else { end };
            }
            // Out of quotes, a scheme and one word are all that a command can have given.
            if quote.is_none() && !starts_line {
                let credential =
                    after_scheme(&self.text[from..end]).map_or(from, |c| end - c.len());
                end = self.bare_value(credential).end.min(end);
            }
            from..end
        };
        let text = &self.text[value.clone()];
        if shapes::is_mode(text.trim_end()) {
            return Some(value.end);
        }
        let start = after_scheme(text).map_or(value.start, |rest| value.end - rest.len());
        if self.text[..from].trim_end().ends_with("Cookie:") {
            let mut at = value.start;
            for pair in text.split(';') {
                let Some(equals) = pair.find('=') else { break };
                self.mask(self.bare_value(at + equals + 1), Evidence::Certain);
                at += pair.len() + 1;
            }
            return Some(value.end);
        }
        self.mask(start..value.end, Evidence::Certain)
    }

    /// The rest of a command's line, as far as is worth a look.
    fn ahead(&self, from: usize) -> &'a str {
        let text = &self.text[from..self.text.floor_char_boundary(from + LOOK_AHEAD)];
        text.split(['\n', ';', '&', '|']).next().unwrap_or_default()
    }

    /// What `echo` hands to a program that reads a password, as in `echo … | sudo -S`.
    fn piped(&mut self, mut from: usize) -> Option<usize> {
        for option in ["-n ", "-e ", "'%s' ", "\"%s\" ", "%s ", "'%s\\n' ", "\"%s\\n\" "] {
            from += if self.text[from..].starts_with(option) { option.len() } else { 0 };
        }
        let value = self.value(from);
        let pipe = self.until(value.end, |c| !" \"'\\".contains(c));
        let reader = self.ahead(self.text[pipe..].starts_with('|').then_some(pipe + 1)?);
        let words = || reader.split([' ', ')', ':']);
        let reads_password = words().any(|word| {
            matches!(word, "--password-stdin" | "--with-token" | "--passphrase-fd" | "chpasswd")
        }) || words().any(|word| word == "sudo")
            && words().any(|word| word == "--stdin" || word.starts_with('-') && word.contains('S'));
        // With more than one line, the rest is for the program that `sudo` starts.
        let line = self.text[value.clone()].split("\\n").next()?.lines().next()?;
        reads_password
            .then(|| self.mask(value.start..value.start + line.len(), Evidence::Certain))?
    }

    /// The password in `user:password@host`, or a user so long that it must be a token.
    fn in_authority(&mut self, scheme: &str, from: usize) -> Option<usize> {
        if from < self.no_password_before {
            return None;
        }
        let end = self.until(from, |c| c.is_whitespace() || "\"'`".contains(c));
        let url = &self.text[from..end];
        let authority = url.split('/').next().unwrap_or_default();
        // A password can have a `/`, but so can the path after a port.
        let has_password = authority.split_once(':').is_some_and(|(_, after)| {
            let is_port = shapes::is_count(after) || after.starts_with(['$', '*']);
            !authority.starts_with('[') && (!is_port || !scheme.starts_with("http"))
        });
        let at = authority.rfind('@').or_else(|| url.find('@').filter(|_| has_password));
        let Some(user) = at.map(|at| &url[..at]) else {
            // Only a URL inside this one could have more, and that needs an `@`.
            let inner = url.rfind('@').and_then(|at| url[..at].rfind("://"));
            self.no_password_before = inner.map_or(end, |inner| from + inner);
            return None;
        };
        self.no_password_before = end;
        let start = user.find(':').map(|colon| colon + 1).or((user.len() >= 20).then_some(0))?;
        self.mask(from + start..from + user.len(), Evidence::Certain)
    }

    /// The lines of a private key, whose label goes on at `from`. Other words among them stay.
    fn key_block(&mut self, from: usize) -> Option<usize> {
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

    /// The passwords of `Server=…;Password=…`, which can have blanks, and of `me:…@tcp(host)`.
    fn connection_string(&mut self) {
        if let Some((user, _)) = self.text.split_once("@tcp(")
            && let Some(colon) = user.find(':').filter(|_| !user.contains(' '))
        {
            self.mask(colon + 1..user.len(), Evidence::Certain);
        }
        let is_pair = |part: &str| {
            let name = part.split_once('=').map(|(name, _)| name);
            name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphabetic() || c == ' '))
        };
        let mut parts = self.text.trim_end_matches(';').split(';');
        if !self.text.contains(';') || !parts.next().is_some_and(is_pair) {
            return;
        }
        let mut at = 0;
        for part in self.text.split(';') {
            if let Some((name, value)) = part.split_once('=')
                && ["password", "pwd"].iter().any(|known| known.eq_ignore_ascii_case(name.trim()))
            {
                self.mask(at + part.len() - value.len()..at + part.len(), Evidence::Certain);
            }
            at += part.len() + 1;
        }
    }

    /// What looks random, outside paths, hosts' names and checksums.
    fn random_words(&mut self) {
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

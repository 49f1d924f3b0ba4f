//! Finding secrets inside a text such as a command, a URL or a header, and never hiding its code.
//! Each scan is linear.

mod forms;
mod json;

use std::ops::Range;

use super::guard::{Evidence, Found, Guard};
use super::names::Class;
use super::shapes;

/// After each of these words in a command, that short option gives a password: as the next word, or
/// joined to the option.
const PASSWORD_OPTIONS: &[(&[&str], PasswordOption)] = &[
    (&["mysql", "mysqldump", "mysqladmin", "mariadb"], PasswordOption::Joined("-p")),
    (&["sshpass"], PasswordOption::Either("-p")),
    (&["zip", "unzip"], PasswordOption::Apart("-P")),
    (&["mongosh", "mongodump", "login"], PasswordOption::Apart("-p")),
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
    Either(&'static str),
}

/// The secrets inside a text that is not itself one, in order.
pub(super) fn inside(text: &str, is_command: bool) -> Vec<Found> {
    let mut scan = Scan { is_command, ..Scan::new(text, 0) };
    scan.run();
    scan.json_objects();
    if !is_command {
        scan.login();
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
                || code.len() == text.len() && code.starts_with('$')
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

struct Scan<'a> {
    text: &'a str,
    nesting: usize,
    is_command: bool,
    /// How the command being read would give a password.
    option: Option<PasswordOption>,
    /// A place, and the quote that is open there.
    quote: (usize, Option<u8>),
    /// No URL's password ends before this place.
    no_password_before: usize,
    /// Where the line of the last header ends.
    header_end: usize,
    found: Vec<Found>,
}

impl<'a> Scan<'a> {
    fn new(text: &'a str, nesting: usize) -> Self {
        let (option, quote, found) = (None, (0, None), Vec::new());
        Self {
            text,
            nesting,
            is_command: false,
            option,
            quote,
            no_password_before: 0,
            header_end: 0,
            found,
        }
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
        let rest = &self.text[from..];
        let ends = |&(at, c): &(usize, char)| {
            let is_escaped_blank =
                rest[at..].starts_with("\\ ") || c == ' ' && rest[..at].ends_with('\\');
            let is_end = c.is_whitespace() || "\"'`&;|<>)\\".contains(c);
            is_end && !is_escaped_blank || rest[at..].starts_with("$(")
        };
        from..rest.char_indices().find(ends).map_or(self.text.len(), |(at, _)| from + at)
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
                self.adopt(inner.found, span.start + code.start);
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
        use PasswordOption::{Apart, Either, Joined};
        let word = &self.text[start..end];
        let from = match self.option {
            Some(Apart(option) | Either(option)) if word == option => self.skip_blanks(end),
            Some(Joined(option) | Either(option)) if word.starts_with(option) => {
                start + option.len()
            }
            _ => {
                let named = PASSWORD_OPTIONS.iter().find(|row| row.0.contains(&word));
                self.option = named.map(|row| row.1).or(self.option);
                return None;
            }
        };
        self.option = None;
        self.password(from)
    }

    /// Takes over what was `found` in the part of the text that starts at `offset`.
    fn adopt(&mut self, found: Vec<Found>, offset: usize) {
        for Found { span, evidence } in found {
            self.found.push(Found { span: span.start + offset..span.end + offset, evidence });
        }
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
            '=' if matches!(word, "--user" | "--proxy-user") => self.user(separator + 1),
            ':' if word.starts_with("-u")
                && word.len() > 2
                && self.text[..start].starts_with("curl ") =>
            {
                self.user(start + 2)
            }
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
            _ if matches!(word, "-u" | "--user" | "--proxy-user") => self.user(separator),
            _ if word.starts_with("--") || word.starts_with('-') && word.len() > 5 => {
                let guard = Some(Guard::named(word)).filter(|guard| !guard.name.is_switch)?;
                self.named_value(guard, separator)
            }
            _ if word == "Bearer" || word == "bearer" && start == 0 => {
                self.named_value(Guard::named(word), separator)
            }
            _ if word == "Basic" && start == 0 => {
                let pair = &self.text[separator..];
                let is_encoded =
                    !pair.contains(' ') && pair.matches(char::is_uppercase).count() > 2;
                is_encoded.then(|| self.password(separator))?
            }
            _ if self.follows_set(start) => self.named_value(Guard::named(word), separator),
            _ => None,
        }
    }

    /// Whether the word at `start` ends the name in `config set NAME VALUE`.
    fn follows_set(&self, start: usize) -> bool {
        let before =
            &self.text[self.text.floor_char_boundary(start.saturating_sub(LOOK_AHEAD))..start];
        let mut words = before.rsplit(' ').skip(1);
        matches!((words.next(), words.next()), (Some("set"), Some("config" | "configure")))
    }

    /// The password of the `user:password` at `from`.
    fn user(&mut self, from: usize) -> Option<usize> {
        let pair = self.value(from);
        let user = self.text[pair.clone()].split_once(':').map(|(user, _)| user);
        // `docker -u 1000:1000` names a user and a group.
        match user.filter(|user| !shapes::is_count(user) && !user.contains(['(', '/'])) {
            Some(user) => self.mask(pair.start + user.len() + 1..pair.end, Evidence::Certain),
            // An option that is joined to its value is not searched again.
            None => (!self.text[..from].ends_with(' ')).then_some(pair.end),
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
        // Of `${TOKEN:-default}`, only the default can be a secret.
        if is_colon && self.text[..name.start].ends_with("${") {
            let start =
                self.text[separator + 1..].starts_with(['-', '=']).then_some(separator + 2)?;
            let end = self.until(start, |c| c.is_whitespace() || "}$`;|&".contains(c));
            let is_secret = guard.hides(&self.text[start..end]);
            return if is_secret { self.mask(start..end, guard.evidence()) } else { Some(end) };
        }
        // In a command, `AUTHORIZATION=x` sets a variable for the program after it.
        let is_variable = self.is_command
            && !is_spaced
            && self.open_quote(name.start).is_none()
            && !shapes::is_mode(&self.text[from..self.until(from, |c| !is_word(c))]);
        let is_header = word.to_ascii_lowercase().ends_with("authorization") && !is_variable;
        if is_header || is_colon && word == "Cookie" {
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
        if guard.name.class == Class::Plain || self.text[from..].starts_with(['{', '[']) {
            return None;
        }
        let value = self.value(from);
        let text = &self.text[value.clone()];
        if guard.hides(text) {
            return self.mask(value, guard.evidence());
        }
        // What is harmless as a whole can still hold a secret, as a URL does.
        if self.nesting < MAX_NESTING {
            let mut inner = Scan::new(text, self.nesting + 1);
            inner.run();
            self.adopt(inner.found, value.start);
        }
        Some(value.end)
    }

    /// All of a header's value after its scheme, whichever that is.
    fn header(&mut self, name: usize, from: usize) -> Option<usize> {
        let value = if self.text[from..].starts_with(['"', '\'', '\\']) {
            self.value(from)
        } else if from < self.header_end {
            // A second header on one line has one word, so that the line is not searched again.
            let rest = &self.text[from..];
            let credential = after_scheme(rest).map_or(from, |c| self.text.len() - c.len());
            from..self.bare_value(credential).end
        } else {
            let quote = self.open_quote(name);
            let starts_line = name == 0 || self.text[..name].ends_with('\n');
            let ends = |c| match quote {
                _ if c == '\n' || c == '\r' => true,
                Some(quote) => c == quote || c == '\\',
                None => !starts_line && "\"');|&".contains(c),
            };
            let mut end = self.until(from, ends);
            self.header_end = end;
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
}

//! Recognising secrets in text. These are heuristics that lean towards masking; each scan is linear.

use std::borrow::Cow;
use std::ops::Range;

use super::MASK;

/// A name that ends in one of these holds a secret.
const ENDINGS: &[&str] = &[
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "apikey",
    "credential",
    "credentials",
    "authorization",
    "cookie",
    "privatekey",
    "accesskey",
    "secretkey",
    "serviceaccountjson",
];
/// So does a name of several words whose last is one of these.
const LAST_WORDS: &[&str] = &["key", "pass", "pwd", "pat", "auth", "dsn"];
/// Before `key`, these say that it is no credential.
const PLAIN_KEYS: &[&str] =
    &["public", "sort", "cache", "primary", "foreign", "record", "hot", "map"];
/// After a secret's word, these say that the value is only about the secret.
const ABOUT: &[&str] = &[
    "var", "env", "name", "path", "file", "dir", "helper", "url", "command", "cmd", "ttl", "type",
    "mode", "limit", "budget", "length", "ms", "timeout", "prompt", "enabled",
];
/// The starts of well-known credentials.
const PREFIXES: &[&str] = &[
    "sk-",
    "sk_live_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "eyJ",
    "hf_",
    "pypi-",
    "sbp_",
    "npm_",
];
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
const SCHEMES: &[&str] = &["bearer", "basic", "token"];

/// The lower-case words of a name in any of the usual styles.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for c in name.chars() {
        if !c.is_alphabetic() || c.is_uppercase() && after_lower {
            words.push(String::new());
        }
        if c.is_alphabetic() {
            words.last_mut().expect("there is a word").extend(c.to_lowercase());
        }
        after_lower = c.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether a name's letters hold three that some word of a secret has. Most names' do not, and
/// this spares splitting them.
fn may_be_secret_name(name: &str) -> bool {
    let mut last = [0; 3];
    name.bytes().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).any(|byte| {
        last = [last[1], last[2], byte.to_ascii_lowercase()];
        !byte.is_ascii()
            || matches!(
                &last,
                b"tok"
                    | b"sec"
                    | b"pas"
                    | b"pwd"
                    | b"key"
                    | b"cre"
                    | b"aut"
                    | b"coo"
                    | b"pat"
                    | b"dsn"
                    | b"jso"
                    | b"otl"
            )
    })
}

pub(crate) fn is_secret_name(name: &str) -> bool {
    if !may_be_secret_name(name) {
        return false;
    }
    let words = words(name);
    let Some((last, before)) = words.split_last() else { return false };
    let joined = words.concat();
    let is = |list: &[&str], word: &String| list.contains(&word.as_str());
    if ENDINGS.iter().any(|ending| joined.ends_with(ending)) || is_secret_section(name) {
        return true;
    }
    // A telemetry collector's key is sent in these, under any name.
    if last == "headers" && before.iter().any(|word| word == "otlp") {
        return true;
    }
    if is(LAST_WORDS, last) {
        return before.last().map_or(last == "pass" || last == "dsn" || name == "KEY", |word| {
            !is(PLAIN_KEYS, word)
        });
    }
    !is(ABOUT, last)
        && (before.iter().any(|word| is(&["secret", "password", "token"], word))
            || joined.contains("apikey"))
}

/// Whether everything below a map of this name is secret.
pub(crate) fn is_secret_section(name: &str) -> bool {
    ["secrets", "passwords", "api_keys", "apiKeys"].iter().any(|s| s.eq_ignore_ascii_case(name))
}

/// Whether `text` only names a variable, as `${KEY}` and `$KEY` do.
pub(crate) fn is_reference(text: &str) -> bool {
    let named = |name: &str, allowed: fn(char) -> bool| {
        name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c == '_' || allowed(c))
    };
    match text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) {
        Some(name) => named(name, |c| c.is_ascii_alphanumeric()),
        None => text.strip_prefix('$').is_some_and(|name| named(name, |c| c.is_ascii_uppercase())),
    }
}

/// The secrets inside one value.
pub(crate) fn in_value(text: &str) -> Vec<Range<usize>> {
    Scan { text, declared: None, option: None, spans: Vec::new() }.run()
}

/// The secrets in a file's text. `declared` knows further secret names.
pub(crate) fn in_source(text: &str, declared: &dyn Fn(&str) -> bool) -> Vec<Range<usize>> {
    Scan { text, declared: Some(declared), option: None, spans: Vec::new() }.run()
}

/// `text` with each span masked, line by line.
pub(crate) fn cover<'a>(text: &'a str, spans: &[Range<usize>]) -> Cow<'a, str> {
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut covered = String::with_capacity(text.len());
    let mut done = 0;
    for span in spans {
        covered.push_str(&text[done..span.start]);
        for line in text[span.clone()].split_inclusive('\n') {
            match line.trim() {
                "" => covered.push_str(line),
                content => covered.push_str(&line.replacen(content, MASK, 1)),
            }
        }
        done = span.end;
    }
    covered.push_str(&text[done..]);
    Cow::Owned(covered)
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

#[derive(Clone, Copy)]
enum PasswordOption {
    Joined(&'static str),
    Apart(&'static str),
}

struct Scan<'a> {
    text: &'a str,
    /// Present when the text is a whole file.
    declared: Option<&'a dyn Fn(&str) -> bool>,
    /// How the command being read would give a password.
    option: Option<PasswordOption>,
    spans: Vec<Range<usize>>,
}

impl Scan<'_> {
    fn run(mut self) -> Vec<Range<usize>> {
        let mut at = 0;
        while at < self.text.len() {
            let start = self.until(at, is_word);
            let end = self.until(start, |c| !is_word(c));
            self.option.take_if(|_| self.text[at..start].contains(['\n', '|', ';', '&', ')']));
            let found = self.after_option(start, end).or_else(|| self.after_word(start, end));
            at = found.as_ref().map_or(end, |span| span.end.max(end));
            self.spans.extend(found.filter(|span| is_worth_masking(&self.text[span.clone()])));
        }
        self.spans
    }

    /// The offset of the first character from `from` on that `stop` picks, or the end.
    fn until(&self, from: usize, stop: impl Fn(char) -> bool) -> usize {
        self.text[from..].find(stop).map_or(self.text.len(), |found| from + found)
    }

    fn skip_blanks(&self, from: usize) -> usize {
        self.until(from, |c| !matches!(c, ' ' | '\t'))
    }

    fn bare_value(&self, from: usize) -> Range<usize> {
        from..self.until(from, |c| c.is_whitespace() || "\"'`&;)\\".contains(c))
    }

    /// The password that a short option at `start..end` gives, as in `sshpass -p …`.
    fn after_option(&mut self, start: usize, end: usize) -> Option<Range<usize>> {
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
        self.value(from, false)
    }

    /// The secret that the word at `start..end` is or announces.
    fn after_word(&self, start: usize, end: usize) -> Option<Range<usize>> {
        let (word, rest) = (&self.text[start..end], &self.text[end..]);
        if rest.starts_with("://") {
            let webhook = WEBHOOKS.iter().find(|start| rest[3..].starts_with(**start));
            let path = webhook.map(|start| self.bare_value(end + 3 + start.len()));
            return path.or_else(|| self.in_authority(end + 3));
        }
        let random = |word: &str| {
            word.len() >= 20 && word.contains(|c: char| c.is_ascii_digit() || c.is_uppercase())
        };
        if random(word) && PREFIXES.iter().any(|prefix| word.starts_with(prefix)) {
            return Some(start..self.until(end, |c| !is_word(c) && c != '.'));
        }
        let starts_line = start == 0 || self.text[..start].ends_with('\n');
        // A key that was pasted into a file without its name.
        let is_whole_line = || {
            let rest = rest.trim_start_matches(['"', '\'', '=']);
            starts_line && (rest.is_empty() || rest.starts_with(['\r', '\n']))
        };
        if self.declared.is_some()
            && random(word)
            && word.contains(char::is_lowercase)
            && is_whole_line()
        {
            return Some(start..end);
        }
        let secret = || {
            is_secret_name(word)
                || matches!(word, "key" | "sig") && self.text[..start].ends_with(['?', '&'])
                || self.declared.is_some_and(|declared| declared(word))
        };
        // In JSON a line may break on either side of the colon after a quoted name.
        let skip = |from| {
            let next = self.until(from, |c| !c.is_whitespace());
            let is_json = rest.starts_with('"') && self.text[next..].starts_with([':', '"']);
            if is_json { next } else { self.skip_blanks(from) }
        };
        let separator = skip(self.until(end, |c| !matches!(c, '"' | '\'' | '\\')));
        match self.text[separator..].chars().next()? {
            ':' | '=' if secret() => {
                let from = skip(separator + 1);
                let covers =
                    |declared: &dyn Fn(&str) -> bool| declared(word) || is_secret_section(word);
                if self.text[from..].starts_with('{') && self.declared.is_some_and(covers) {
                    return Some(from + 1..self.closing_brace(from));
                }
                let line = self.text[..start].trim_end_matches([' ', '\t', '"', '\'', '#', '-']);
                let line = line.strip_suffix("export").unwrap_or(line);
                let is_key = self.declared.is_some()
                    && (line.is_empty() || line.ends_with(['\n', '\r', '.']));
                self.value(from, is_key)
            }
            // `"--token", "…"` in a list of arguments.
            ',' if word.starts_with("--") && secret() => {
                self.value(self.until(separator + 1, |c| !c.is_whitespace()), false)
            }
            next if !rest.starts_with(' ') || next == '-' => None,
            _ if word.starts_with("--") && secret() || word.eq_ignore_ascii_case("bearer") => {
                self.value(separator, false)
            }
            // A variable's line that lacks its `=`.
            _ if self.declared.is_some() && starts_line && word.contains('_') && secret() => {
                self.value(separator, true)
            }
            _ if matches!(word, "-u" | "--user") => {
                let pair = self.bare_value(self.until(separator, |c| !"\"'\\".contains(c)));
                Some(pair.start + self.text[pair.clone()].find(':')? + 1..pair.end)
            }
            _ => None,
        }
    }

    /// The password in `user:password@host`, or a user so long that it must be a token.
    fn in_authority(&self, from: usize) -> Option<Range<usize>> {
        let end = self.until(from, |c| c.is_whitespace() || "/\"'".contains(c));
        let user = &self.text[from..from + self.text[from..end].rfind('@')?];
        let start = user.find(':').map(|colon| colon + 1).or((user.len() >= 20).then_some(0))?;
        Some(from + start..from + user.len())
    }

    /// The value that starts at `from`. After a file's own key it runs to the end of the line.
    fn value(&self, from: usize, is_key: bool) -> Option<Range<usize>> {
        let rest = &self.text[from..];
        if let Some(quote) =
            ["\"\"\"", "'''", "\\\"", "\"", "'"].into_iter().find(|q| rest.starts_with(q))
        {
            let inside = from + quote.len();
            let end = self.closing(inside, quote);
            return Some(self.after_scheme(inside).min(end)..end);
        }
        let line_end = || self.until(from, |c| matches!(c, '\n' | '\r'));
        if self.declared.is_some() && rest.starts_with('[') {
            return Some(from + 1..self.until(from, |c| c == ']'));
        }
        if !is_key {
            return Some(self.bare_value(self.after_scheme(from)));
        }
        match self.text[from..line_end()].trim_end() {
            "{" => None,
            "" | "|" | "|-" | "|+" | ">" | ">-" | ">+" => {
                Some(line_end()..self.end_of_block(from, line_end()))
            }
            _ => Some(self.after_scheme(from)..line_end()),
        }
    }

    fn after_scheme(&self, from: usize) -> usize {
        let end = self.until(from, |c| !c.is_ascii_alphabetic());
        let is_scheme =
            SCHEMES.iter().any(|scheme| scheme.eq_ignore_ascii_case(&self.text[from..end]));
        if is_scheme && self.text[end..].starts_with(' ') { self.skip_blanks(end) } else { from }
    }

    /// The brace that closes the one at `open`, or the end.
    fn closing_brace(&self, open: usize) -> usize {
        let (mut at, mut depth) = (open, 0);
        while let Some(next) = self.text.as_bytes().get(at) {
            match next {
                b'{' => depth += 1,
                b'}' if depth == 1 => return at,
                b'}' => depth -= 1,
                b'"' => at = self.closing(at + 1, "\""),
                _ => {}
            }
            at += 1;
        }
        self.text.len()
    }

    fn closing(&self, from: usize, quote: &str) -> usize {
        let mut ends = self.text[from..].match_indices(quote).map(|(found, _)| from + found);
        ends.find(|&end| quote != "\"" || !self.text[..end].ends_with('\\'))
            .unwrap_or(self.text.len())
    }

    /// The end of the lines after `line_end` that are indented under the line holding `at`.
    fn end_of_block(&self, at: usize, line_end: usize) -> usize {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let own = indent(self.text[..at].rsplit('\n').next().unwrap_or_default());
        let lines = self.text[line_end..].split_inclusive('\n');
        let inside = |line: &&str| {
            line.trim().is_empty() || indent(line) > own || line.trim_start().starts_with("- ")
        };
        line_end + lines.take_while(inside).map(str::len).sum::<usize>()
    }
}

fn is_worth_masking(text: &str) -> bool {
    let text = text.trim().trim_end_matches([',', '}']).trim_end();
    let open_reference = text.starts_with("${") && is_reference(&format!("{text}}}"));
    !(matches!(text, "" | "true" | "false" | "null" | "{" | ":*")
        || text.chars().all(|c| c == '*')
        || text.starts_with("$(")
        || open_reference
        || is_reference(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_judged_by_their_words() {
        let secret = "apiKey API_KEY x-api-key GITHUB_TOKEN db_pass_word PGPASSWORD Authorization \
                      AWS_SECRET_ACCESS_KEY clientSecret OPENAI_API_KEY_2 DB_PASS \
                      OTEL_EXPORTER_OTLP_HEADERS";
        let plain = "apiKeyHelper max_tokens key keyEnv PWD secretAccessKeyVar token_limit \
                     publicKey author bypass password_file model";
        secret.split_whitespace().for_each(|name| assert!(is_secret_name(name), "{name}"));
        plain.split_whitespace().for_each(|name| assert!(!is_secret_name(name), "{name}"));
    }

    #[test]
    fn the_quick_test_passes_every_word_of_a_secret() {
        ENDINGS
            .iter()
            .chain(LAST_WORDS)
            .for_each(|word| assert!(may_be_secret_name(word), "{word}"));
    }

    #[test]
    fn secrets_inside_a_value_are_masked() {
        let cases = [
            ("Run(TOKEN=s3cret ./ship)", "Run(TOKEN=*** ./ship)"),
            ("PGPASSWORD='s3 cret' psql", "PGPASSWORD='***' psql"),
            (
                "https://me:s3c@ret@example.com/a?key=s3cret&b=1",
                "https://me:***@example.com/a?key=***&b=1",
            ),
            (
                "curl -H \"Authorization: Bearer s3cret\" -u me:s3cret",
                "curl -H \"Authorization: Bearer ***\" -u me:***",
            ),
            ("deploy --api-key s3cret --token=s3cret", "deploy --api-key *** --token=***"),
            ("use ghp_0123456789abcdefghij now", "use *** now"),
            ("Run(mysql -u root -ps3cret db)", "Run(mysql -u root -p*** db)"),
            ("sshpass -p 's3 cret' ssh -p 22 host", "sshpass -p '***' ssh -p 22 host"),
            ("docker login -u me -p s3cret", "docker login -u me -p ***"),
            ("redis-cli -a s3cret ping", "redis-cli -a *** ping"),
            (
                "https://hooks.slack.com/services/T0/B0/s3cret",
                "https://hooks.slack.com/services/***",
            ),
        ];
        for (text, masked) in cases {
            assert_eq!(cover(text, &in_value(text)), masked);
        }
    }

    #[test]
    fn so_are_those_in_a_file_that_is_oddly_laid_out() {
        for (text, masked) in [
            ("{\"API_KEY\"\n:\n\"s3cret\"}", "{\"API_KEY\"\n:\n\"***\"}"),
            ("A=1\nAPI_KEY s3cret\n", "A=1\nAPI_KEY ***\n"),
            ("A=1\nZq7x0123456789abcdefg\n", "A=1\n***\n"),
        ] {
            assert_eq!(cover(text, &in_source(text, &|_| false)), masked);
        }
    }

    #[test]
    fn references_wildcards_and_plain_text_stay() {
        for text in [
            "Run(gh auth token:*)",
            "TOKEN=$TOKEN x",
            "KEY_TOKEN=${A} x",
            "ssh://git@example.com",
            "the token is",
            "mysql -u root -p db",
            "Run(mysql -p:*)",
            "npm login && mkdir -p out",
        ] {
            assert_eq!(cover(text, &in_value(text)), text);
        }
    }

    #[test]
    fn secrets_in_a_file_are_masked_in_every_format() {
        let cases = [
            (
                r#"{"a":1,"apiKey":"s3\"cret","b":"T_TOKEN=\"s3cret\" x"}"#,
                r#"{"a":1,"apiKey":"***","b":"T_TOKEN=\"***\" x"}"#,
            ),
            ("password: s3 cret\nport: 1\n", "password: ***\nport: 1\n"),
            ("password: |\n  s3\n  cret\nport: 1\n", "password: |\n  ***\n  ***\nport: 1\n"),
            ("export MY_TOKEN=s3;cret\r\nA=1\r\n", "export MY_TOKEN=***\r\nA=1\r\n"),
            ("pin = 1234\n", "pin = ***\n"),
            ("args: [\"--token\", \"s3cret\"]", "args: [\"--token\", \"***\"]"),
        ];
        for (text, masked) in cases {
            assert_eq!(cover(text, &in_source(text, &|name| name == "pin")), masked);
        }
    }
}

//! What a text looks like: plainly harmless, or random.

use std::ops::Range;

use super::names::starts_word;

/// The starts of well-known credentials. Others are masked because they look random, so this list
/// only adds certainty.
const PREFIXES: &str = "sk- sk_live_ rk_live_ whsec_ ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- \
                        xoxb- xoxp- xapp- AKIA ASIA AIza eyJ hf_ pypi- sbp_ npm_";
const MODEL_FAMILIES: &str =
    "claude opus sonnet haiku gpt gemini gemma llama qwen mistral deepseek glm kimi grok hermes";
/// No shorter run of letters and digits is taken for random without a reason.
const SHORTEST_RANDOM: usize = 16;

/// Whether a word has the shape of a well-known credential.
pub(super) fn is_known_token(word: &str) -> bool {
    word.len() >= 20
        && word.contains(|c: char| c.is_ascii_digit() || c.is_uppercase())
        && PREFIXES.split(' ').any(|prefix| word.starts_with(prefix))
        && runs(word).any(|run| run.len() >= 10)
}

/// Whether `text` only names variables, as `${KEY}` and `$KEY` do.
pub(super) fn is_reference(text: &str) -> bool {
    let named = |name: &str, allowed: fn(char) -> bool| {
        name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c == '_' || allowed(c))
            && !is_scrambled(name)
    };
    let one = |text: &str| match text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        Some(name) => {
            named(name.strip_prefix("env:").unwrap_or(name), |c| c.is_ascii_alphanumeric())
        }
        None => named(text, |c| c.is_ascii_uppercase() || c.is_ascii_digit()),
    };
    text.strip_prefix('$').is_some_and(|rest| rest.split('$').all(one))
}

/// Whether `text` is a switch, or a word that picks a mode.
pub(super) fn is_mode(text: &str) -> bool {
    text.len() <= 20
        && matches!(
            text.to_ascii_lowercase().replace('-', "_").as_str(),
            "0" | "1"
                | "true"
                | "false"
                | "yes"
                | "no"
                | "on"
                | "off"
                | "none"
                | "null"
                | "auto"
                | "default"
                | "always"
                | "never"
                | "enabled"
                | "disabled"
                | "required"
                | "optional"
                | "allow"
                | "deny"
                | "ask"
                | "skip"
                | "strict"
                | "manual"
                | "oauth"
                | "oauth2"
                | "oidc"
                | "saml"
                | "sso"
                | "iam"
                | "basic"
                | "bearer"
                | "digest"
                | "jwt"
                | "mtls"
                | "api_key"
                | "apikey"
                | "token"
                | "header"
                | "env"
                | "file"
                | "keyring"
                | "keychain"
                | "anonymous"
                | "include"
                | "omit"
                | "local"
                | "remote"
                | "docker"
                | "ssh"
                | "debug"
                | "info"
                | "warn"
                | "warning"
                | "error"
                | "verbose"
                | "production"
                | "staging"
                | "development"
                | "low"
                | "medium"
                | "high"
                | "all"
        )
}

/// Whether `text` is a small number, with or without a unit.
pub(super) fn is_count(text: &str) -> bool {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let digits = number.strip_prefix('-').unwrap_or(number);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let unit = text[number.len()..].to_ascii_lowercase();
    matches!(&*unit, "" | "%" | "ms" | "s" | "m" | "h" | "d" | "k" | "kb" | "mb" | "gb")
        && (1..=8).contains(&whole.len())
        && (whole == "0" || !whole.starts_with('0'))
        && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
}

/// Whether `text` starts as a path does. Base64 can start with `/` too, but not with a folder's name.
pub(super) fn starts_path(text: &str) -> bool {
    let is_folder = |rest: &str| {
        let name = rest.split('/').next().unwrap_or_default();
        name.len() >= 2
            && name.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || b"._-".contains(&byte))
    };
    ["~/", "./", "../", "~\\", ".\\", "\\\\"].iter().any(|start| text.starts_with(start))
        || text.strip_prefix('/').is_some_and(is_folder)
        || matches!(text.as_bytes(), [drive, b':', b'\\' | b'/', ..] if drive.is_ascii_alphabetic())
        || text.split_once('/').is_some_and(|(first, _)| is_reference(first))
}

pub(super) fn is_path(text: &str) -> bool {
    let is_file = |(_, extension): (&str, &str)| {
        matches!(
            extension,
            "json" | "pem" | "key" | "crt" | "txt" | "yaml" | "yml" | "toml" | "env" | "sh" | "db"
        )
    };
    !text.contains('\n')
        && (starts_path(text) || text.rsplit_once('.').is_some_and(is_file) && !is_scrambled(text))
}

pub(super) fn is_model(text: &str) -> bool {
    let is_family = |run: &str| {
        let word = run.trim_end_matches(|c: char| c.is_ascii_digit());
        MODEL_FAMILIES.split(' ').any(|family| family.eq_ignore_ascii_case(word))
    };
    let is_from_vendor = |(vendor, name): (&str, &str)| {
        vendor.len() >= 3
            && vendor.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:/".contains(&byte))
    };
    (text.contains(['-', '/', ':']) || !text.contains(|c: char| c.is_ascii_digit()))
        && !text.contains(' ')
        && (runs(text).any(is_family) || text.split_once('/').is_some_and(is_from_vendor))
        && !is_scrambled(text)
}

/// Whether `text` is one URL with nothing in it that could be an id of its own.
pub(super) fn is_plain_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    let after_user = rest.rsplit('@').next().unwrap_or_default();
    let path = after_user.split_once(['/', '?']).map_or("", |(_, path)| path);
    scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+:".contains(&byte))
        && !text.contains(char::is_whitespace)
        && !is_scrambled(path)
}

pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty())
}

/// How many letters of a text are in something like a word, and how many are not.
#[derive(Default)]
struct Letters {
    in_words: usize,
    loose: usize,
}

impl Letters {
    fn of<'a>(runs: impl Iterator<Item = &'a str>) -> Self {
        let mut letters = Self::default();
        for run in runs.flat_map(|run| run.split(|c: char| c.is_ascii_digit())).map(str::as_bytes) {
            let mut start = 0;
            for end in (1..=run.len()).filter(|&at| at == run.len() || starts_word(run, at)) {
                if is_pronounceable(&run[start..end]) {
                    letters.in_words += end - start;
                } else {
                    letters.loose += end - start;
                }
                start = end;
            }
        }
        letters
    }

    fn are_random(&self) -> bool {
        self.loose >= 5 && self.loose > self.in_words
    }
}

fn is_pronounceable(word: &[u8]) -> bool {
    let is_vowel = |byte: &u8| b"aeiouy".contains(&byte.to_ascii_lowercase());
    let is_rare = |byte: &&u8| b"jqxz".contains(&byte.to_ascii_lowercase());
    let vowels = word.iter().filter(|byte| is_vowel(byte)).count();
    let is_short_word = || {
        let known = "get set add api url for the max min use key mcp dir env new run log and not";
        known.split(' ').any(|known| known.as_bytes().eq_ignore_ascii_case(word))
    };
    if word.len() < 4 {
        return word.len() == 3 && is_short_word();
    }
    vowels * 6 >= word.len()
        && word.split(is_vowel).all(|consonants| consonants.len() <= 4)
        && word.iter().filter(is_rare).count() <= 1 + word.len() / 16
}

fn is_varied(text: &str) -> bool {
    text.bytes().fold(0u128, |seen, byte| seen | 1 << (byte & 127)).count_ones() >= 8
}

/// Whether some part of `text` is neither a word nor a number. It asks for less than [`random_part`].
pub(super) fn is_scrambled(text: &str) -> bool {
    runs(text).filter(|run| run.len() >= 8).any(|run| {
        let changes = run.as_bytes().windows(2);
        let changes = changes.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        changes.count() >= 4 || run.len() >= 12 && Letters::of([run].into_iter()).are_random()
    })
}

/// The random part of a word of base64's characters, without the plain words at its ends.
pub(super) fn random_part(word: &str) -> Option<Range<usize>> {
    if word.len() < SHORTEST_RANDOM {
        return None;
    }
    let is_plain = |run: &&str| {
        run.len() < SHORTEST_RANDOM
            && (run.bytes().all(|byte| byte.is_ascii_lowercase())
                || Letters::of([*run].into_iter()).loose == 0)
    };
    let mut odd = runs(word).filter(|run| !is_plain(run));
    let offset = |run: &str| run.as_ptr().addr() - word.as_ptr().addr();
    let first = odd.next()?;
    let last = odd.last().unwrap_or(first);
    let span = offset(first)..offset(last) + last.len();
    let part = &word[span.clone()];
    let is_random = |run: &str| match run.len() {
        ..SHORTEST_RANDOM => false,
        // Forty hexadecimal digits are a commit.
        len if is_hex(run) => len >= 24 && len != 40 && run.contains(char::is_alphabetic),
        _ => Letters::of([run].into_iter()).are_random(),
    };
    let count = |test: fn(&u8) -> bool| part.bytes().filter(test).count();
    let is_base64 = || {
        part.len() >= 20
            && part.len() >= 7 * runs(part).count()
            && count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) >= 4
            && Letters::of(runs(part).filter(|run| !is_hex(run))).are_random()
    };
    (is_varied(part) && (runs(part).any(is_random) || is_base64())).then_some(span)
}

/// Whether all of `text` looks like what a password manager makes.
pub(super) fn is_generated_password(text: &str) -> bool {
    let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
    text.len() >= SHORTEST_RANDOM
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!@#$%^&*_-+?".contains(&byte))
        && has(|byte| b"!@#$%^&*".contains(byte))
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && Letters::of(runs(text)).are_random()
}

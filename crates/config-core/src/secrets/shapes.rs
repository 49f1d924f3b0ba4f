//! What a text looks like: plainly harmless, or random.

use std::ops::Range;

/// The starts of well-known credentials. Others are masked because they look random, so this list
/// only adds certainty.
const PREFIXES: &str = "sk- sk_live_ rk_live_ whsec_ ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- \
                        xoxb- xoxp- xapp- AKIA ASIA AIza eyJ hf_ pypi- sbp_ npm_ \
                        gsk_ xai- pplx- nvapi- tvly- r8_ dop_v1_ shpat_ lin_api_ ntn_ GOCSPX-";
const MODEL_FAMILIES: &str = "opus sonnet haiku gpt codex gemini gemma llama qwen mistral mixtral \
                              deepseek glm kimi grok minimax";
/// Switches, and words that pick a mode.
const MODES: &str = "0 1 true false yes no on off none null auto default always never enabled disabled required \
    optional allow deny ask skip strict manual oauth oauth2 oidc saml ldap kerberos ntlm \
    session cookie password sso iam basic bearer digest jwt mtls apikey token header env file \
    keyring keychain anonymous include omit local remote docker ssh debug info warn warning \
    error verbose production staging development low medium high all aws azure entra gcp \
    google github adc sigv4 pkce chatgpt console browser cli login plain inherit vault";
/// What else the name of a mode is made of, as in `service_account`.
const MODE_PARTS: &str = "api key service account client credentials device code authorization \
                          managed identity external process sdk";
/// No shorter run of letters and digits is taken for random without a reason.
const SHORTEST_RANDOM: usize = 16;

/// Whether a word has the shape of a well-known credential.
pub(super) fn is_known_token(word: &str) -> bool {
    word.len() >= 20
        && word.contains(|c: char| c.is_ascii_digit() || c.is_uppercase())
        && PREFIXES.split(' ').any(|prefix| word.starts_with(prefix))
        && runs(word).any(|run| {
            run.len() >= 10
                && (run.contains(char::is_numeric)
                    || !run.contains(char::is_lowercase)
                    || is_scrambled(run))
        })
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
            let name = name.strip_suffix(":-").unwrap_or(name);
            named(name.strip_prefix("env:").unwrap_or(name), |c| c.is_ascii_alphanumeric())
        }
        None => named(text, |c| c.is_ascii_uppercase() || c.is_ascii_digit()),
    };
    let on_windows = text.strip_prefix('%').and_then(|rest| rest.strip_suffix('%'));
    text.strip_prefix('$').is_some_and(|rest| rest.split('$').all(one))
        || on_windows.is_some_and(|name| named(name, |c| c.is_ascii_uppercase()))
}

/// Whether `text` is a switch, or a word that picks a mode.
pub(super) fn is_mode(text: &str) -> bool {
    let is_listed =
        |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let is_joined = text.contains(['-', '_']);
    let is_known = |word| is_listed(MODES, word) || is_joined && is_listed(MODE_PARTS, word);
    text.len() <= 24 && text.split(['-', '_']).all(is_known)
}

/// Whether `text` is a number that is more like a PIN than a size: long, and not round.
pub(super) fn is_code(text: &str) -> bool {
    text.len() >= 6
        && text.parse::<u32>().is_ok_and(|number| number % 100 != 0 && number % 256 != 0)
}

/// Whether `text` is a small number, with or without a unit.
pub(super) fn is_count(text: &str) -> bool {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let digits = number.strip_prefix('-').unwrap_or(number);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_grouped = whole.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let whole = if is_grouped { whole.replace([',', '_'], "") } else { whole.to_owned() };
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
        const EXTENSIONS: &str = "json pem key crt cer pub p8 p12 pfx jks gpg txt yaml yml toml ini \
                                  conf env sh db sock";
        EXTENSIONS.split(' ').any(|known| known == extension)
    };
    // `op://` leads to an item of 1Password.
    let is_relative = || {
        text.rsplit_once('.').is_some_and(is_file)
            || text.starts_with("op://")
            || text.starts_with('.') && text.contains('/')
            || text.contains("/id_")
    };
    !text.contains('\n') && (starts_path(text) || is_relative() && !is_scrambled(text))
}

/// Whether `text` is a path by nothing but its first character.
pub(super) fn is_slash_and_word(text: &str) -> bool {
    text.strip_prefix('/').is_some_and(|rest| !rest.contains(['/', '.']))
}

pub(super) fn is_model(text: &str) -> bool {
    let is_family = |run: &str| {
        let word = run.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_size =
            run.strip_suffix(['b', 'B']).is_some_and(|size| size.len() <= 3 && is_count(size));
        MODEL_FAMILIES.split(' ').any(|family| family.eq_ignore_ascii_case(word))
            || matches!(run, "o1" | "o3" | "o4") && text.starts_with(run)
            || is_size && text.ends_with(run) && run.len() > 2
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

pub(super) fn is_address(text: &str) -> bool {
    let host =
        text.rsplit_once(':').filter(|(_, port)| is_count(port)).map_or(text, |(host, _)| host);
    host == "localhost" || host.parse::<std::net::Ipv4Addr>().is_ok()
}

pub(super) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty())
}

/// For each letter, those that often follow it in words and identifiers, and those that sometimes do.
const OFTEN: [u32; 26] = followers(
    "bcdilmnprst eil aehiklortu aeios acdeflmnprstvx efio e aeio abcdefglmnorstvz - e aeiloy aeiop \
     acdegiost cdlmnprstuvw aeloprt u aeimorstuy acehiopstu aehiorstuy lmnrst aei a - - e",
);
const SOMETIMES: [u32; 26] = followers(
    "fgkuvwxy acjorsuy cdmsy dlruy bghioquwy alrstuy aghilnorsu rtu kpx eou ains dfpstuv blmsu \
     fklnpruvy abefgikox hisuy - bcdfgklnpvw fklmnwy cdflmpw abcdefgiop o ehinors aceipt eilmnopst ai",
);
/// A [`likeness`] below this is that of random text.
const RANDOM: isize = -4;

const fn followers(rows: &str) -> [u32; 26] {
    let (mut table, mut row, mut at) = ([0; 26], 0, 0);
    while at < rows.len() {
        match rows.as_bytes()[at] {
            b' ' => row += 1,
            b'-' => {}
            letter => table[row] |= 1 << (letter - b'a'),
        }
        at += 1;
    }
    table
}

/// How much a run of letters and digits is like words: each pair of neighbours speaks for or against.
fn likeness(run: &str) -> isize {
    let bytes = run.as_bytes();
    let pair = |at: usize| {
        let (first, second) = (bytes[at - 1], bytes[at]);
        let is_in = |table: &[u32; 26]| {
            let [row, column] = [first, second].map(|letter| letter.to_ascii_lowercase() - b'a');
            table[usize::from(row)] >> column & 1 == 1
        };
        let is_hump = first.is_ascii_lowercase() && second.is_ascii_uppercase();
        match (first.is_ascii_digit(), second.is_ascii_digit()) {
            (true, true) => 1,
            (true, false) | (false, true) => -4,
            _ if is_hump && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) => -1,
            _ if is_hump => -4,
            _ if is_in(&OFTEN) => 2,
            _ if is_in(&SOMETIMES) => -1,
            _ => -4,
        }
    };
    (1..bytes.len()).map(pair).sum()
}

fn is_varied(text: &str) -> bool {
    text.bytes().fold(0u128, |seen, byte| seen | 1 << (byte & 127)).count_ones() >= 8
}

/// Whether some part of `text` is neither a word nor a number. It asks for less than [`random_part`].
pub(super) fn is_scrambled(text: &str) -> bool {
    runs(text).filter(|run| run.len() >= 8).any(|run| {
        let changes = run.as_bytes().windows(2);
        let changes = changes.filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        changes.count() >= 4 || run.len() >= 12 && likeness(run) < RANDOM
    })
}

/// The random part of a word of base64's characters, without the plain words at its ends.
pub(super) fn random_part(word: &str) -> Option<Range<usize>> {
    if word.len() < SHORTEST_RANDOM {
        return None;
    }
    let is_plain = |run: &&str| {
        let least = if run.bytes().all(|byte| byte.is_ascii_lowercase()) { RANDOM } else { 3 };
        run.len() < SHORTEST_RANDOM && likeness(run) >= least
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
        len if is_hex(run) => len != 40 && run.contains(char::is_alphabetic),
        _ => likeness(run) < RANDOM,
    };
    let count = |test: fn(&u8) -> bool| part.bytes().filter(test).count();
    let is_base64 = || {
        let likeness: isize = runs(part).filter(|run| !is_hex(run)).map(likeness).sum();
        part.len() >= SHORTEST_RANDOM.max(5 * runs(part).count())
            && count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase)) >= 3
            && likeness < -(part.len().cast_signed() * 3 / 4)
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
        && runs(text).map(likeness).sum::<isize>() < RANDOM
}

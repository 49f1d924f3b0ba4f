//! The forms that some texts must have.

use crate::claude::format::trim;

const RESERVED_MARKETPLACES: &[&str] = &[
    "inline",
    "builtin",
    "skills-dir",
    "agent-skills",
    "anthropic-agent-skills",
    "life-sciences",
    "healthcare",
    "knowledge-work-plugins",
    "first-party-plugins",
    "financial-services-plugins",
    "claude-community",
    "claude-for-legal",
    "claude-for-financial-services",
    "claude-code-marketplace",
    "claude-code-plugins",
];

pub(super) fn commit(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

pub(super) fn sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn short_ascii(text: &str) -> bool {
    (1..=500).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

pub(super) fn npm_package(text: &str) -> bool {
    let word = |word: &str| {
        let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        word.starts_with(plain) && word.chars().all(|c| plain(c) || "._-".contains(c))
    };
    match text.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, name)) => word(scope) && word(name),
        None => word(text),
    }
}

pub(super) fn time_of_day(text: &str) -> bool {
    matches!(
        text.as_bytes().split_last_chunk(),
        Some((
            [b'0'..=b'9'] | [b'0' | b'1', b'0'..=b'9'] | [b'2', b'0'..=b'3'],
            [b':', b'0'..=b'5', b'0'..=b'9']
        ))
    )
}

pub(crate) fn plain_name(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

pub(super) fn variable_name(text: &str) -> bool {
    plain_name(text) && !text.contains('-') && !text.starts_with(|c: char| c.is_ascii_digit())
}

pub(super) fn trailing_star(text: &str) -> bool {
    !text.strip_suffix('*').unwrap_or(text).contains('*')
}

pub(super) fn absolute_path(text: &str) -> bool {
    text.starts_with('/')
}

pub(super) fn https(text: &str) -> bool {
    text.starts_with("https://")
}

pub(super) fn custom_theme(text: &str) -> bool {
    text.starts_with("custom:")
}

pub(super) fn trimmed(text: &str) -> bool {
    trim(text).len() == text.len()
}

pub(crate) fn marketplace_name(text: &str) -> bool {
    let name = text.to_ascii_lowercase();
    let plain = name.bytes().all(|byte| byte.is_ascii_graphic() && !b"/\\".contains(&byte));
    plain
        && !matches!(&*name, "" | ".")
        && !name.contains("..")
        && !RESERVED_MARKETPLACES.contains(&&*name)
        && !imitates_vendor(&name)
}

fn imitates_vendor(name: &str) -> bool {
    let followed = |first: &str, second: &str| {
        name.match_indices(first)
            .any(|(at, _)| skip_punctuation(&name[at + first.len()..]).starts_with(second))
    };
    ["claude", "anthropic"].into_iter().any(|vendor| {
        let leading = name.strip_prefix(vendor).map(skip_punctuation);

        followed(vendor, "official")
            || followed("official", vendor)
            || leading
                .is_some_and(|rest| rest.starts_with("plugins") || rest.starts_with("marketplace"))
    })
}

fn skip_punctuation(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_ascii_alphanumeric())
}

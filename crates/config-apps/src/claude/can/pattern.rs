//! What a rule's text matches: a tool's name, a command, a host or an input field.

use std::borrow::Cow;

use config_sources::Value;

use crate::claude::PermissionRule;

/// The content of a `Bash(…)` rule.
pub(crate) enum CommandPattern<'a> {
    /// `npm test`
    Exact(Cow<'a, str>),
    /// `npm test:*`, without its ending.
    Prefix(Cow<'a, str>),
    /// `git * main`
    Wildcard(Cow<'a, str>),
}

impl<'a> CommandPattern<'a> {
    pub(crate) fn new(content: &'a str) -> Self {
        if let Some(prefix) = content.strip_suffix(":*").filter(|prefix| !prefix.is_empty()) {
            return Self::Prefix(respaced(unescaped(prefix)));
        }
        let text = unescaped(content);
        if !text.match_indices('*').any(|(at, _)| !text[..at].ends_with('\\')) {
            return Self::Exact(text);
        }
        Self::Wildcard(respaced(match text {
            Cow::Borrowed(text) => text.trim().into(),
            Cow::Owned(text) => text.trim().to_owned().into(),
        }))
    }

    pub(crate) fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }

    /// Whether it matches however the command goes on.
    pub(crate) fn is_open(&self) -> bool {
        matches!(self, Self::Prefix(_)) || !self.is_exact() && self.text().ends_with('*')
    }

    pub(crate) fn text(&self) -> &str {
        let (Self::Exact(text) | Self::Prefix(text) | Self::Wildcard(text)) = self;
        text
    }

    pub(crate) fn matches(&self, command: &Spelling) -> bool {
        let spaced = &*command.spaced;
        match self {
            Self::Exact(text) => *text == command.text,
            Self::Prefix(prefix) => spaced
                .strip_prefix(&**prefix)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')),
            Self::Wildcard(pattern) => {
                pattern.strip_suffix(" *").is_some_and(|rest| rest == spaced && !rest.contains('*'))
                    || fits(pattern, spaced)
            }
        }
    }
}

/// One way to write a command, ready to be matched against many patterns.
pub(crate) struct Spelling {
    pub(crate) text: String,
    spaced: String,
}

impl Spelling {
    pub(crate) fn new(text: String) -> Self {
        Self { spaced: respaced(Cow::Borrowed(&text)).into_owned(), text }
    }
}

/// `text` with each run of blanks as one space.
fn respaced(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\t') && !text.contains("  ") {
        return text;
    }
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars() {
        if c != ' ' && c != '\t' {
            spaced.push(c);
        } else if !spaced.ends_with(' ') {
            spaced.push(' ');
        }
    }
    spaced.into()
}

/// A rule's content without the backslashes that protect its parentheses.
pub(crate) fn unescaped(content: &str) -> Cow<'_, str> {
    if !content.contains('\\') {
        return content.into();
    }
    content.replace("\\(", "(").replace("\\)", ")").replace("\\\\", "\\").into()
}

/// The rule of `tool` whose [`unescaped`] content is `content`.
pub(super) fn rule_for(tool: &str, content: &str) -> String {
    format!("{tool}({})", content.replace('\\', "\\\\").replace('(', "\\(").replace(')', "\\)"))
}

/// Whether all of `text` fits `pattern`, in which `*` is any text and `\*` a star.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let stars = pattern.match_indices('*').map(|(at, _)| at);
    let (mut rest, mut from) = (text, 0);
    let literal = |range: std::ops::Range<usize>| match &pattern[range] {
        piece if piece.contains('\\') => Cow::Owned(piece.replace("\\*", "*")),
        piece => Cow::Borrowed(piece),
    };
    for star in stars.filter(|&at| !pattern[..at].ends_with('\\')) {
        let piece = literal(from..star);
        let found =
            if from == 0 { rest.starts_with(&*piece).then_some(0) } else { rest.find(&*piece) };
        let Some(at) = found else { return false };
        (rest, from) = (&rest[at + piece.len()..], star + 1);
    }
    let last = literal(from..pattern.len());
    if from == 0 { rest == last } else { rest.ends_with(&*last) }
}

/// The name that a tool has today.
pub(crate) fn current_name(tool: &str) -> &str {
    if tool == "Task" { "Agent" } else { tool }
}

/// Whether the rule is about `tool`: by its name, by a wildcard, or by its MCP server.
pub(crate) fn names_tool(rule: &PermissionRule<'_>, tool: &str) -> bool {
    let name = current_name(rule.tool());
    if name.contains('*') {
        return fits(name, tool);
    }
    tool.strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with("__") && rule.is_mcp_server())
}

/// Whether `content` is `field:value`, and fits that field of `input`.
pub(super) fn fits_field(content: &str, input: &Value, except: Option<&str>) -> bool {
    let Some((field, wanted)) = content.split_once(':') else { return false };
    let field = field.trim();
    let value = input.get(field).filter(|value| Some(field) != except && !value.is_container());
    value.is_some_and(|value| {
        let text = value.as_str().map_or_else(|| value.to_json(), str::to_owned);
        fits(&unescaped(wanted.trim()), text.trim())
    })
}

/// Whether the content of a `WebFetch(…)` rule fits `host`, which is in lower case.
pub(crate) fn fits_host(content: &str, host: &str) -> bool {
    let Some(pattern) = content.strip_prefix("domain:") else { return false };
    let mut pattern = pattern.trim_end_matches('.').to_lowercase();
    if !pattern.is_ascii() {
        pattern = url::Host::parse(&pattern).map_or(pattern, |host| host.to_string());
    }
    let (any_depth, pattern) = match pattern.strip_prefix("*.") {
        Some(parent) => (true, parent),
        None if pattern == "*" => return true,
        None => (false, &*pattern),
    };
    let mut labels = host.rsplit('.');
    pattern.rsplit('.').all(|wanted| labels.next().is_some_and(|label| fits(wanted, label)))
        && labels.next().is_some() == any_depth
}

/// Whether the content of a `Skill(…)` rule fits the skill's name.
pub(super) fn fits_skill(content: &str, skill: &str) -> bool {
    let content = content.trim_start_matches('/');
    match content.strip_suffix(":*").or_else(|| content.strip_suffix(" *")) {
        Some(prefix) => skill.starts_with(prefix),
        None => content == skill,
    }
}

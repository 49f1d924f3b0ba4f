//! The grammar of permission rules, such as `Bash(npm test:*)`.

use config_sources::declare_flaws;
use config_sources::message::Message;

use super::format::trim;

declare_flaws! {
    permission_unbalanced "permission.unbalanced" "the rule's parentheses do not balance" "close them, or escape a literal one with a backslash"
    permission_empty "permission.empty" "the rule has empty parentheses" "name the tool alone, or escape them as \\(\\)"
    permission_blank "permission.blank" "the rule is blank" "remove it"
    permission_star "permission.star" "an allow rule cannot have * in the tool's name" "name each tool, or use mcp__server__*"
    permission_mcp "permission.mcp" "an MCP rule takes no parentheses" "write mcp__server or mcp__server__tool"
    permission_capital "permission.capital" "a tool's name starts with a capital" "write it like Bash or Read"
    permission_prefix "permission.prefix" ":* can only end a command's prefix" "write Bash(npm test:*), or use * alone as a wildcard"
    permission_url "permission.url" "a WebFetch rule names a domain, not a URL" "write WebFetch(domain:example.com)"
    permission_search "permission.search" "a WebSearch rule takes no wildcards" "write WebSearch alone, or exact words"
    permission_glob "permission.glob" ":* is only for Bash rules" "use a glob, such as Read(src/**)"
}

const FILE_TOOLS: [&str; 7] =
    ["Read", "Edit", "Write", "Glob", "NotebookRead", "NotebookEdit", "Cd"];

/// An item of `permissions.allow`, `ask` or `deny`, split into its parts.
///
/// ```
/// use config_apps::claude::PermissionRule;
///
/// let rule = PermissionRule::split("Bash(npm test:*)");
/// assert_eq!((rule.tool(), rule.content()), ("Bash", Some("npm test:*")));
/// assert_eq!(PermissionRule::split("WebFetch(*)").content(), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PermissionRule<'a> {
    text: &'a str,
    tool: &'a str,
    content: Option<&'a str>,
    parentheses: Parentheses,
}

/// Why a rule is dropped, and a way out.
pub(crate) type Flaw = (Message, Message);

/// What one pass over a rule finds out about its unescaped parentheses.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Parentheses {
    first_open: Option<usize>,
    /// Opening ones less closing ones.
    excess: isize,
    empty_pair: bool,
    closes_at_end: bool,
}

impl Parentheses {
    #[inline]
    fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut found = Self::default();
        for at in memchr::memchr2_iter(b'(', b')', bytes) {
            if bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
                continue;
            }
            if bytes[at] == b'(' {
                found.first_open.get_or_insert(at);
                found.excess += 1;
                found.empty_pair |= bytes.get(at + 1) == Some(&b')');
            } else {
                found.excess -= 1;
                found.closes_at_end = at + 1 == bytes.len();
            }
        }
        found
    }
}

impl<'a> PermissionRule<'a> {
    /// Splits a rule, valid or not. Text that is not of the form `Tool(content)` is all tool.
    #[inline]
    pub fn split(text: &'a str) -> Self {
        let parentheses = Parentheses::of(text);
        let (tool, content) = match parentheses.first_open {
            Some(open @ 1..) if parentheses.closes_at_end => (
                &text[..open],
                Some(&text[open + 1..text.len() - 1]).filter(|&content| content != "*"),
            ),
            _ => (text, None),
        };
        Self { text, tool, content, parentheses }
    }

    /// The tool's name.
    pub fn tool(&self) -> &'a str {
        self.tool
    }

    /// What is between the parentheses. `*` counts as nothing.
    pub fn content(&self) -> Option<&'a str> {
        self.content
    }

    /// The server, if the tool's name is `mcp__server` or `mcp__server__tool`.
    pub fn mcp_server(&self) -> Option<&'a str> {
        let rest = self.tool.strip_prefix("mcp__")?;
        let end = rest.as_bytes().windows(2).position(|pair| pair == b"__").unwrap_or(rest.len());
        Some(&rest[..end]).filter(|server| !server.is_empty())
    }

    /// Whether the tool's name is `mcp__server` and no more.
    pub(crate) fn is_mcp_server(&self) -> bool {
        self.mcp_server().is_some_and(|server| self.tool.len() == "mcp__".len() + server.len())
    }

    /// Why the program drops the rule from an `allow` list, or from an `ask` or `deny` list.
    #[inline]
    pub(crate) fn flaw(&self, allows: bool) -> Option<Flaw> {
        Some(if self.parentheses.excess != 0 {
            permission_unbalanced()
        } else if self.parentheses.empty_pair {
            permission_empty()
        } else {
            return self.flaw_besides_parentheses(allows);
        })
    }

    /// Likewise, for a rule whose parentheses are in order.
    #[inline]
    pub(crate) fn flaw_besides_parentheses(&self, allows: bool) -> Option<Flaw> {
        let server = self.mcp_server();
        let has = |text: &str, byte: u8| text.bytes().any(|b| b == byte);
        Some(
            if !self.text.starts_with(|c: char| c.is_ascii_graphic()) && trim(self.text).is_empty()
            {
                permission_blank()
            } else if allows && has(server.unwrap_or(self.tool), b'*') {
                permission_star()
            } else if server.is_some() {
                self.parentheses.first_open?;
                permission_mcp()
            } else if starts_in_lower_case(self.tool) && !has(self.tool, b'_') {
                permission_capital()
            } else {
                return self.content_flaw();
            },
        )
    }

    #[inline]
    fn content_flaw(&self) -> Option<Flaw> {
        let content = self.content?;
        // Both markers hold a colon, and most content has none.
        let after_colon = |marker: &str| {
            memchr::memchr_iter(b':', content.as_bytes())
                .any(|at| content[at + 1..].starts_with(marker))
        };
        match self.tool {
            "Bash" if content == ":*" || !content.ends_with(":*") && after_colon("*") => {
                Some(permission_prefix())
            }
            "WebFetch" if !content.starts_with("domain:") || after_colon("//") => {
                Some(permission_url())
            }
            "WebSearch" if content.contains(['*', '?']) => Some(permission_search()),
            tool if FILE_TOOLS.contains(&tool) && after_colon("*") => Some(permission_glob()),
            _ => None,
        }
    }
}

/// Whether upper-casing changes the first UTF-16 unit, which it never does for half of a pair.
fn starts_in_lower_case(name: &str) -> bool {
    name.chars().next().is_some_and(|first| match first {
        '\0'..='\x7F' => first.is_ascii_lowercase(),
        _ => first.len_utf16() == 1 && !first.to_uppercase().eq([first]),
    })
}

/// Leaves out the content, which can hold a secret.
impl std::fmt::Debug for PermissionRule<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PermissionRule").finish_non_exhaustive()
    }
}

//! A tool call, and what becomes of it.

use std::fmt;

use config_sources::Value;
use config_sources::tree::Map;

use super::pattern::current_name;
use crate::claude::Hook;

/// A tool and its input, as a `PreToolUse` hook receives them.
#[derive(Clone, Debug)]
pub struct Call {
    pub(super) tool: String,
    pub(super) input: Value,
}

impl Call {
    /// A call with its whole `tool_input`.
    pub fn new(tool: &str, input: Value) -> Self {
        Self { tool: current_name(tool).to_owned(), input }
    }

    /// A call of which only the [main field](Self::main_field) is given. For a tool without one,
    /// `subject` is left out.
    pub fn about(tool: &str, subject: &str) -> Self {
        let field = Self::main_field(tool).map(|field| (field, Value::from(subject)));
        Self::new(tool, Map::from_iter(field).into())
    }

    /// The field that holds the command, path, URL or name which the tool's rules are about.
    pub fn main_field(tool: &str) -> Option<&'static str> {
        Some(match current_name(tool) {
            "Bash" | "PowerShell" => "command",
            "Read" | "Edit" | "Write" => "file_path",
            "NotebookEdit" => "notebook_path",
            "Grep" | "Glob" => "path",
            "WebFetch" => "url",
            "WebSearch" => "query",
            "Agent" => "subagent_type",
            "Skill" => "skill",
            _ => return None,
        })
    }

    pub(super) fn subject(&self) -> Option<&str> {
        self.input.get(Self::main_field(&self.tool)?)?.as_str()
    }
}

/// What happens to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// It runs without a question.
    Allow,
    /// The user is asked.
    Ask,
    /// It is refused.
    Deny,
    /// The settings do not tell.
    Unknown,
}

impl Decision {
    /// `allow`, `ask`, `deny` or `unknown`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
            Self::Unknown => "unknown",
        }
    }
}

/// A session's permission mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Asks about whatever no rule allows.
    Default,
    /// Allows edits in the working folders.
    AcceptEdits,
    /// Asks before any edit.
    Plan,
    /// Lets a model decide what no rule does.
    Auto,
    /// Denies whatever would be asked.
    DontAsk,
    /// Allows whatever no deny or ask rule stops.
    BypassPermissions,
}

impl Mode {
    /// Every mode.
    pub const ALL: &[Self] = &[
        Self::Default,
        Self::AcceptEdits,
        Self::Plan,
        Self::Auto,
        Self::DontAsk,
        Self::BypassPermissions,
    ];

    /// The mode that `permissions.defaultMode` calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        let name = if name == "manual" { "default" } else { name };
        Self::ALL.iter().copied().find(|mode| mode.as_str() == name)
    }

    /// Its name in `permissions.defaultMode`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::AcceptEdits => "acceptEdits",
            Self::Plan => "plan",
            Self::Auto => "auto",
            Self::DontAsk => "dontAsk",
            Self::BypassPermissions => "bypassPermissions",
        }
    }
}

/// A decision and its evidence. Each rule is a value of the snapshot, which can locate it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What happens.
    pub decision: Decision,
    /// Why. It never quotes the call or a rule.
    pub reason: String,
    /// The mode in which it was decided.
    pub mode: Mode,
    /// The commands of a shell line and the paths that matter in it, or else the call's subject.
    pub parts: Vec<Part>,
    /// Rules that look as if they applied, and do not.
    pub near_misses: Vec<NearMiss>,
    /// The hooks that run for this call, and can decide otherwise.
    pub hooks: Vec<Hook>,
    /// For a call that is asked about, how to stop the question.
    pub remedy: Option<Remedy>,
}

/// One command, path or other subject of a call.
#[derive(Clone)]
#[non_exhaustive]
pub struct Part {
    /// As written in the call, so it can hold a secret.
    pub text: String,
    /// What would happen for this part's sake.
    pub decision: Decision,
    /// Why.
    pub reason: &'static str,
    /// The rule that decided, if one did.
    pub rule: Option<Value>,
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part")
            .field("decision", &self.decision)
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}

/// A rule that did not decide, though one could think that it would.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NearMiss {
    /// The rule.
    pub rule: Value,
    /// The list that holds it.
    pub list: Decision,
    /// Why it does not apply.
    pub reason: &'static str,
}

/// How to stop a question.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Remedy {
    /// With these added to `permissions.allow`, the call is allowed. That has been tried.
    Rules(Vec<Value>),
    /// The project's own settings allow the call, once the folder is trusted.
    Trust,
    /// No allow rule helps, for this reason.
    None(&'static str),
}

//! A tool call, and what becomes of it.

use std::fmt;

use config_sources::tree::Map;
use config_sources::{Error, ErrorKind, Json, Value};

use super::pattern::current_name;
use crate::claude::{Hook, codes};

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

    /// A call as a person gives it: the command, path, URL or name, or for a tool that has none its
    /// input as JSON. What cannot be a call, such as one of `bash`, is an error.
    pub fn parse(tool: &str, input: Option<&str>) -> Result<Self, Error> {
        let fields = match (input, Self::main_field(tool)) {
            (None, _) => Value::empty_map(),
            (Some(subject), Some(_)) => Self::about(tool, subject).input,
            (Some(json), None) => Json::new().value(json).unwrap_or_default(),
        };
        Self::with_fields(tool, fields)
    }

    /// Like [`new`](Self::new), and as strict as [`parse`](Self::parse).
    pub(super) fn with_fields(tool: &str, input: Value) -> Result<Self, Error> {
        let usage = |message: String, help: &str| {
            Err(Error::new(ErrorKind::Usage, codes::USAGE, message).with_help(help.to_owned()))
        };
        let mut common = "Bash Read Edit Write Grep Glob WebFetch WebSearch Agent Skill".split(' ');
        if let Some(meant) = common.find(|&name| name != tool && name.eq_ignore_ascii_case(tool)) {
            return usage(format!("there is no tool named {tool}"), &format!("write {meant}"));
        }
        if tool.is_empty()
            || !tool.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
            || tool.starts_with(char::is_lowercase) && !tool.starts_with("mcp__")
        {
            let help = "name the tool, such as Bash, and give its input apart: Bash 'git push'";
            return usage("this is not the name of a tool".into(), help);
        }
        if input.as_map().is_none() {
            let message = format!("the input of {tool} is not a JSON object");
            return usage(message, r#"write it like '{"name": "value"}'"#);
        }
        let call = Self::new(tool, input);
        let is_optional = ["Grep", "Glob", "WebSearch", "Agent"].contains(&&*call.tool);
        match Self::main_field(tool).filter(|_| !is_optional && call.subject().is_none()) {
            Some(field) => usage(
                format!("a call of {tool} needs its {field}"),
                "give it as the input, in quotes",
            ),
            None => Ok(call),
        }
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

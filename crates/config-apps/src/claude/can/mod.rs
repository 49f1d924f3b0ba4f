//! Whether a tool call would run, be asked about or be denied. Nothing is ever run.
//!
//! A tool's own procedure (`bash`, `tools`) judges each part of a call and says how far the finding
//! reaches. This file puts those findings in the program's order.

mod advice;
mod answer;
pub(crate) mod bash;
pub(crate) mod expectation;
pub(crate) mod lists;
pub(crate) mod path;
pub(crate) mod pattern;
pub(crate) mod rules;
mod since;
pub(crate) mod state;
mod tools;

use config_sources::Value;

pub use answer::{Answer, Call, Decision, Mode, NearMiss, Part, Remedy};
use pattern::{fits_field, names_tool};
pub use rules::Permissions;
use rules::Rule;

use super::hooks;

/// What a finding means, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Denied,
    /// The call could not be read, so a deny rule may or may not match.
    Unreadable,
    /// Asked about in every mode.
    AlwaysAsked,
    /// Asked about whatever the allow rules say.
    Protected,
    NotAllowed,
    /// What the program does here is not known.
    Unrecorded,
    Allowed,
}

/// What a tool's procedure finds about one part.
#[derive(Clone)]
struct Finding {
    rank: Rank,
    text: String,
    reason: &'static str,
    rule: Option<Value>,
    /// The allow rules that might lift it.
    wanted: Vec<String>,
}

impl Finding {
    fn new(rank: Rank, text: &str, reason: &'static str) -> Self {
        Self { rank, text: text.to_owned(), reason, rule: None, wanted: Vec::new() }
    }

    fn by(rule: Rule<'_>, text: &str) -> Self {
        let (rank, reason) = match rule.list {
            Decision::Deny => (Rank::Denied, "a deny rule matches"),
            Decision::Allow => (Rank::Allowed, "an allow rule matches"),
            _ => (Rank::AlwaysAsked, "an ask rule matches"),
        };
        Self { rule: Some(rule.value.clone()), ..Self::new(rank, text, reason) }
    }

    fn because(self, reason: &'static str) -> Self {
        Self { reason, ..self }
    }

    fn wanting(mut self, rules: impl IntoIterator<Item = String>) -> Self {
        self.wanted.extend(rules);
        self
    }

    fn decision(&self) -> Decision {
        match self.rank {
            Rank::Denied => Decision::Deny,
            Rank::Unreadable | Rank::Unrecorded => Decision::Unknown,
            Rank::AlwaysAsked | Rank::Protected | Rank::NotAllowed => Decision::Ask,
            Rank::Allowed => Decision::Allow,
        }
    }
}

const NO_RULE: &str = "no allow rule matches";

/// The first of the strongest findings.
fn strongest(findings: &[Finding]) -> &Finding {
    findings.iter().min_by_key(|finding| finding.rank).expect("every call has a finding")
}

impl Permissions<'_> {
    /// What Claude Code would do with `call`, and why.
    ///
    /// ```
    /// use config_apps::claude::{Call, Claude, Decision, Options};
    /// use config_sources::Host;
    /// use config_tool::Tool;
    ///
    /// let mut options = Options::default();
    /// options.settings = Some(r#"{"permissions": {"deny": ["Bash(git push:*)"]}}"#.into());
    /// let claude = Claude::new(options)?;
    /// # let root = tempfile::tempdir().unwrap();
    /// let host = Host::rooted(root.path());
    /// let snapshot = claude.load(&host)?;
    ///
    /// let permissions = claude.permissions(&snapshot, &host);
    /// let answer = permissions.decide(&Call::about("Bash", "git status && git push --force"));
    /// assert_eq!(answer.decision, Decision::Deny);
    /// assert_eq!(answer.parts[1].rule, Some("Bash(git push:*)".into()));
    /// # Ok::<(), config_sources::Error>(())
    /// ```
    pub fn decide(&self, call: &Call) -> Answer {
        let (mode, findings) = (self.mode(), self.findings(call));
        let deciding = strongest(&findings);
        let (mut decision, mut reason) = (deciding.decision(), deciding.reason.to_owned());
        let remedy = (decision == Decision::Ask).then(|| self.remedy(call, &findings));
        if matches!(remedy, Some(Remedy::Trust)) {
            reason =
                "the folder is not trusted, so what the project's settings allow does not count"
                    .to_owned();
        }
        if let Some(doubt) = self.doubt(call, &findings) {
            (decision, reason) = (Decision::Unknown, format!("{reason}, but {doubt}"));
        } else if decision == Decision::Ask && mode == Mode::DontAsk {
            (decision, reason) =
                (Decision::Deny, format!("{reason}, and mode dontAsk denies what it would ask"));
        }
        let near_misses = self.near_misses(call, &findings);
        let hooks = self.hooks(call, decision);
        let part = |finding: Finding| Part {
            decision: finding.decision(),
            text: finding.text,
            reason: finding.reason,
            rule: finding.rule,
        };
        Answer {
            decision,
            reason,
            mode,
            parts: findings.into_iter().map(part).collect(),
            near_misses,
            hooks,
            remedy,
        }
    }

    /// Whether the `Bash` rule `rule`, were it the only one, would decide all of `command`.
    pub(crate) fn decides_alone(&self, rule: Rule<'_>, command: &str) -> bool {
        let findings =
            self.with_only(rule).with_mode(Mode::Default).findings(&Call::about("Bash", command));
        match rule.list {
            Decision::Allow => findings.iter().all(|finding| finding.rule.is_some()),
            _ => strongest(&findings).rule.is_some(),
        }
    }

    /// The findings of the tool's own procedure, overruled by the mode and by rules on the whole tool.
    fn findings(&self, call: &Call) -> Vec<Finding> {
        let whole = call.subject().unwrap_or(&call.tool);
        if let Some(rule) = self.find(Decision::Deny, |rule| restricts_tool(rule, call)) {
            return vec![Finding::by(rule, whole)];
        }
        let mut findings = self.procedure(call);
        if let Some(rule) = self.find(Decision::Ask, |rule| restricts_tool(rule, call)) {
            findings.retain(|finding| finding.rank < Rank::AlwaysAsked);
            findings.push(Finding::by(rule, whole));
        }
        if self.mode() == Mode::BypassPermissions {
            let reason = "mode bypassPermissions allows what no deny or ask rule stops";
            for finding in findings.iter_mut().filter(|finding| finding.rank > Rank::AlwaysAsked) {
                *finding = Finding::new(Rank::Allowed, &finding.text, reason);
            }
        } else if let Some(rule) = self.find(Decision::Allow, |rule| self.allows_tool(rule, call)) {
            for finding in &mut findings {
                if matches!(finding.rank, Rank::NotAllowed | Rank::Unrecorded) {
                    *finding = Finding::by(rule, &finding.text)
                        .because("an allow rule names the whole tool");
                }
            }
        }
        findings
    }

    fn allows_tool(&self, rule: &Rule<'_>, call: &Call) -> bool {
        if rule.split.content().is_some() || !names_tool(&rule.split, &call.tool) {
            return false;
        }
        let stays_inside = ["Read(*)", "Edit(*)", "Write(*)", "Glob(*)", "Grep(*)"]
            .contains(&rule.value.as_str().unwrap_or_default());
        !(stays_inside && self.has(since::STAR_STAYS_INSIDE))
            || self.path_of(call).is_some_and(|path| self.is_inside(&path))
    }

    /// What besides the rules has a say.
    fn doubt(&self, call: &Call, findings: &[Finding]) -> Option<&'static str> {
        let rank = strongest(findings).rank;
        let flag = |key| self.snapshot.obeyed().find(key).and_then(Value::as_bool);
        let classifies = match self.mode() {
            Mode::Auto => true,
            Mode::Plan => flag("useAutoModeDuringPlan") != Some(false),
            _ => false,
        };
        // Auto mode sets aside the allow rules that it finds too wide.
        let is_wide = |finding: &Finding| {
            let rule = finding.rule.as_ref().and_then(Value::as_str);
            rule.is_some_and(|rule| rule.contains('*') || !rule.contains('('))
        };
        let is_open = matches!(rank, Rank::Protected | Rank::NotAllowed);
        if classifies
            && (is_open
                || rank == Rank::Allowed && call.tool == "Bash" && findings.iter().any(is_wide))
        {
            Some("in this mode a model has the last word")
        } else if is_open
            && call.tool == "Bash"
            && flag("sandbox.enabled") == Some(true)
            && flag("sandbox.autoAllowBashIfSandboxed") != Some(false)
        {
            Some("a command that stays in the sandbox can run unasked")
        } else {
            None
        }
    }

    /// `PreToolUse` hooks run before any decision, and `PermissionRequest` hooks before a question.
    fn hooks(&self, call: &Call, decision: Decision) -> Vec<super::Hook> {
        let mut found = hooks::list(self.snapshot, Some("PreToolUse"), Some(&call.tool));
        if matches!(decision, Decision::Ask | Decision::Unknown) {
            found.extend(hooks::list(self.snapshot, Some("PermissionRequest"), Some(&call.tool)));
        }
        found.retain(|hook| hook.handler.get("if").is_none_or(|rule| self.may_meet(rule, call)));
        found
    }

    /// Whether a hook's `if` can hold for `call`. It is tried as a deny rule, which reaches furthest.
    fn may_meet(&self, condition: &Value, call: &Call) -> bool {
        let Some(rule) = Rule::new(Decision::Deny, condition, "policy") else { return true };
        if !names_tool(&rule.split, &call.tool) {
            return false;
        }
        if !["Bash", "Read", "Edit", "WebFetch"].contains(&&*call.tool) {
            return true;
        }
        let alone = self.with_only(rule);
        let is_opaque =
            || call.tool == "Bash" && call.subject().is_some_and(|line| line.contains(['$', '`']));
        strongest(&alone.findings(call)).rank <= Rank::Unreadable || is_opaque()
    }
}

/// Whether a deny or ask rule covers the call by the tool's name or by an input field.
fn restricts_tool(rule: &Rule<'_>, call: &Call) -> bool {
    let is_named = names_tool(&rule.split, &call.tool);
    match rule.split.content() {
        Some(content) => is_named && fits_field(content, &call.input, Call::main_field(&call.tool)),
        None => {
            is_named
                || rule.list == Decision::Deny
                    && rule.split.tool() == "Read"
                    && tools::writes(&call.tool)
        }
    }
}

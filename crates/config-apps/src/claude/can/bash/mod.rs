//! The procedure of the Bash tool.

mod builtins;
mod hidden;
mod line;
mod paths;
mod read_only;
mod word;
mod wrappers;

use config_sources::Host;

use builtins::Builtin;
use line::{Command, Line};
use read_only::ReadOnly;
use word::Word;
use wrappers::{Sight, base_name};

use super::lists::listed;
use super::pattern::{CommandPattern, Spelling, rule_for};
use super::rules::Rule;
use super::{Decision, Finding, Mode, NO_RULE, Permissions, Rank, since};

/// How many wrappers may stand in front of one command.
const MAX_WRAPPERS: usize = 32;

/// One line being judged.
struct Judge<'j, 'a> {
    permissions: &'j Permissions<'a>,
    /// The `Bash(…)` rules, highest layer first.
    rules: Vec<(Rule<'a>, CommandPattern<'a>)>,
    source: &'j str,
    line: Line,
}

impl Permissions<'_> {
    pub(super) fn shell_line(&self, source: &str) -> Vec<Finding> {
        let line = match self.parse(source) {
            Ok(line) => line,
            Err(limit) => return vec![Finding::new(Rank::Unreadable, "Bash", limit)],
        };
        let pattern = |&rule| Some((rule, CommandPattern::new(Rule::content_for(&rule, "Bash")?)));
        let rules = self.rules.iter().rev().filter_map(pattern).collect();
        Judge { permissions: self, rules, source: source.trim(), line }.findings()
    }

    fn parse(&self, source: &str) -> Result<Line, &'static str> {
        let (home, cwd) = (self.host.home().to_string_lossy(), self.host.cwd().to_string_lossy());
        let mut line = Line::parse(source, &home, &cwd)?;
        if line
            .commands
            .iter()
            .any(|command| command.starts(Sight::DenyRespelled).len() > MAX_WRAPPERS)
        {
            return Err(
                "a command has more than 32 wrappers in front of it, which is too deep to follow",
            );
        }
        line.runs_text = line.commands.iter().find_map(hidden::runs_text);
        line.opaque = line.opaque.or_else(|| {
            line.commands.iter().find_map(|command| hidden::changes_shell(command.innermost()))
        });
        for builtin in line.commands.iter().filter_map(|command| Builtin::of(command.innermost())) {
            line.assigned.extend(builtin.assigned().into_iter().map(str::to_owned));
        }
        if line.assigned.iter().any(|name| listed("exported variables", name)) {
            line.newly_opaque = Some("the line sets a variable that every command is given");
        }
        Ok(line)
    }
}

/// The words of a line that is one simple command, with nothing in it that is not known.
pub(crate) fn only_command(source: &str, host: &Host) -> Option<Vec<String>> {
    let line = Line::parse(source, &host.home().to_string_lossy(), "").ok()?;
    let [command] = &line.commands[..] else { return None };
    let words = command.innermost();
    let is_known =
        line.opaque.is_none() && !words.iter().any(|word| word.is_dynamic || word.is_glob);
    is_known.then(|| words.iter().map(|word| word.value.clone()).collect())
}

impl<'a> Judge<'_, 'a> {
    fn findings(&self) -> Vec<Finding> {
        let (permissions, line) = (self.permissions, &self.line);
        let is_thorough = permissions.has(since::PARTS_OF_OPAQUE_LINES);
        let sees_all = is_thorough || line.opaque.is_none() && !line.has_group;
        let newly_opaque = line.newly_opaque.filter(|_| permissions.has(since::OWN_VARIABLES_HIDE));
        let opaque = line.opaque.or(line.runs_text).or(newly_opaque);
        let whole = self
            .exactly(Decision::Allow)
            .filter(|_| opaque.is_some() || !line.operators.contains(&"|"));

        let mut findings = Vec::new();
        for command in line.commands.iter().filter(|command| !command.words.is_empty()) {
            let text = command.text_from(0);
            let is_seen = sees_all
                || !(command.is_nested || command.is_substituted || command.words[0].is_dynamic);
            if let Some(rule) = self.restricting(command).filter(|_| is_seen) {
                findings.push(Finding::by(rule, &text));
            } else if permissions.is_critical_removal(line, command) {
                let reason =
                    "removing the home, a working folder or the like is asked about in every mode";
                findings.push(Finding::new(Rank::AlwaysAsked, &text, reason));
            } else if opaque.is_none() && whole.is_none() {
                findings.push(self.allowing(command, &text));
            }
        }
        // The program goes by its own environment, which may differ from this one.
        if opaque.is_none()
            && whole.is_none()
            && permissions.has(since::OWN_VARIABLES_HIDE)
            && line.assigned.iter().any(|name| permissions.host.var(name).is_some())
        {
            let reason = "the line sets a variable, which is asked about if Claude Code's environment has it";
            findings.push(Finding::new(Rank::Unrecorded, self.source, reason));
        }
        let sees_paths =
            permissions.has(since::PATHS_IN_GROUPS) || !line.has_group && line.runs_text.is_none();
        if line.opaque.is_none() && sees_paths {
            let paths = permissions.check_paths(line).into_iter();
            findings
                .extend(paths.filter(|finding| !line.has_group || finding.rank == Rank::Denied));
        }
        match (line.detached, whole, opaque) {
            (Some(reason), ..) => {
                findings.insert(0, Finding::new(Rank::NotAllowed, self.source, reason))
            }
            (_, Some(rule), _) => findings.insert(0, Finding::by(rule, self.source)),
            (_, _, Some(reason)) => {
                findings.insert(
                    0,
                    Finding::new(Rank::NotAllowed, self.source, reason)
                        .wanting([rule_for("Bash", self.source)]),
                );
            }
            _ if findings.is_empty() => {
                findings.push(Finding::new(Rank::Allowed, self.source, "the line runs nothing"))
            }
            _ => {}
        }
        let is_open = findings.iter().any(|finding| finding.rank != Rank::Allowed);
        if let Some(rule) = self.restricting_whole(is_open) {
            let finding = Finding::by(rule, self.source);
            if findings.iter().all(|other| other.rank > finding.rank) {
                findings.insert(0, finding);
            }
        }
        findings
    }

    fn find(
        &self,
        list: Decision,
        matches: impl Fn(&CommandPattern<'_>) -> bool,
    ) -> Option<Rule<'a>> {
        let applies = |(rule, pattern): &&(Rule<'a>, _)| {
            rule.list == list && matches(pattern) && self.permissions.counts(rule)
        };
        self.rules.iter().find(applies).map(|(rule, _)| *rule)
    }

    /// What follows a bare `xargs` gets more words, so only an open rule matches it.
    fn find_spelled(
        &self,
        list: Decision,
        spellings: &[Spelling],
        after_xargs: Option<&Spelling>,
    ) -> Option<Rule<'a>> {
        self.find(list, |pattern| {
            let extra = after_xargs.filter(|_| pattern.is_open());
            spellings.iter().chain(extra).any(|text| pattern.matches(text))
        })
    }

    fn allow_sight(&self) -> Sight {
        if self.permissions.has(since::PLAIN_LINES) { Sight::Allow } else { Sight::AllowAnyLocale }
    }

    /// The rule without a wildcard that equals the whole line.
    fn exactly(&self, list: Decision) -> Option<Rule<'a>> {
        let respaced = self
            .line
            .respaced(0)
            .filter(|_| self.line.opaque.is_none() && !self.line.operators.is_empty());
        self.find(list, |pattern| {
            pattern.is_exact()
                && (pattern.text() == self.source || Some(pattern.text()) == respaced.as_deref())
        })
    }

    /// The deny or ask rule for the line as a whole. `is_open` says that no allow rule settles it.
    fn restricting_whole(&self, is_open: bool) -> Option<Rule<'a>> {
        let line = &self.line;
        let is_pipeline =
            is_open && line.has_pipeline() && self.permissions.has(since::WHOLE_PIPELINES);
        let only_exact = line.opaque.or(line.runs_text).is_none() && !is_pipeline;
        let mut spellings = Vec::new();
        if let Some(first) =
            line.outermost().next().filter(|_| !(only_exact && line.operators.is_empty()))
        {
            let is_literal =
                |&start: &usize| !first.words[..start].iter().any(|word| word.is_dynamic);
            let starts = first.starts(Sight::Checks).into_iter().filter(is_literal);
            spellings.extend(starts.filter_map(|start| line.respaced(start)).map(Spelling::new));
        }
        if spellings.is_empty() {
            spellings.push(Spelling::new(self.source.to_owned()));
        }
        let find = |list| {
            self.find(list, |pattern| {
                (pattern.is_exact() || !only_exact)
                    && spellings.iter().any(|text| pattern.matches(text))
            })
        };
        let denying = self.exactly(Decision::Deny).or_else(|| find(Decision::Deny));
        denying.or_else(|| find(Decision::Ask).filter(|_| !only_exact))
    }

    fn restricting(&self, command: &Command) -> Option<Rule<'a>> {
        let respells = self.permissions.has(since::RESPELLED_PARTS);
        let mut texts = Vec::new();
        let starts = command.starts(if respells { Sight::DenyRespelled } else { Sight::Deny });
        let after_xargs = starts.last().and_then(|&last| command.after_xargs(last));
        for start in starts {
            texts.push(command.text_from(start));
            let Some((program, arguments)) = command.words[start..].split_first() else { continue };
            let rest: String = if respells {
                arguments.iter().flat_map(|word| [" ", &word.value]).collect()
            } else {
                arguments.iter().flat_map(|word| [&*word.gap, &word.text]).collect()
            };
            texts.push(format!("{}{rest}", program.value));
            if respells && start >= command.assignments {
                texts.push(format!("{}{rest}", base_name(&program.value)));
                // A variable may be empty.
                let certain = command.words[start..]
                    .iter()
                    .filter(|word| !(word.is_dynamic && word.text.starts_with('$')));
                texts.push(certain.map(|word| &*word.value).collect::<Vec<_>>().join(" "));
            }
        }
        texts.dedup();
        let spellings: Vec<_> = texts.into_iter().map(Spelling::new).collect();
        let find = |list| self.find_spelled(list, &spellings, after_xargs.as_ref());
        find(Decision::Deny).or_else(|| find(Decision::Ask))
    }

    fn allowing(&self, command: &Command, text: &str) -> Finding {
        let allowed = |reason| Finding::new(Rank::Allowed, text, reason);
        let sets_options = self.permissions.has(since::SHELL_OPTIONS_NEED_A_RULE)
            && text.split_once('=').is_some_and(|(name, _)| listed("option variables", name));
        if command.assignments == command.words.len() && !sets_options {
            return allowed("an assignment runs nothing");
        }
        let starts = command.starts(self.allow_sight());
        let spellings: Vec<_> =
            starts.iter().map(|&start| Spelling::new(command.text_from(start))).collect();
        let inner = starts.last().copied().unwrap_or(0);
        let is_strict = self.permissions.has(since::PLAIN_LINES);
        let takes_paths =
            |word: &Word| listed("reads", &word.value) || listed("writes", &word.value);
        let after_xargs = command
            .after_xargs(inner)
            .filter(|_| !(is_strict && takes_paths(&command.words[inner + 1])));
        if let Some(rule) = self.find_spelled(Decision::Allow, &spellings, after_xargs.as_ref()) {
            if Builtin::of(command.innermost()).is_some_and(|builtin| builtin.is_unrecorded()) {
                let reason = "whether a rule can allow the builtin with this option is not known";
                return Finding::new(Rank::Unrecorded, text, reason);
            }
            return Finding::by(rule, text);
        }
        if self.permissions.is_idle_cd(command) {
            return allowed("this is the working folder already");
        }
        let is_accepted =
            self.permissions.mode() == Mode::AcceptEdits && self.is_accepted_edit(command, inner);
        let read_only = if is_accepted { ReadOnly::Yes } else { self.read_only(command) };
        // A star in an exact rule would be a wildcard, but in a prefix it is itself.
        let wanted = spellings.last().map(|last| {
            if last.text.contains('*') { format!("{}:*", last.text) } else { last.text.clone() }
        });
        let open = |rank, reason| {
            Finding::new(rank, text, reason)
                .wanting(wanted.map(|content| rule_for("Bash", &content)))
        };
        let in_loop = self.line.has_for_loop && self.permissions.has(since::NO_READ_ONLY_IN_LOOPS);
        let needs_rule = in_loop || is_strict && self.line.is_fancy;
        match read_only {
            ReadOnly::No => open(Rank::NotAllowed, NO_RULE),
            _ if needs_rule => open(
                Rank::NotAllowed,
                "no allow rule matches, and only in a plain line does this command need none",
            ),
            _ if self.reads_unseen(command) => open(
                Rank::NotAllowed,
                "no allow rule matches, and what xargs reads cannot be held against the Read deny rules",
            ),
            ReadOnly::Unrecorded => open(
                Rank::Unrecorded,
                "whether the command counts as read-only with this option is not known",
            ),
            ReadOnly::Yes if is_accepted => allowed("mode acceptEdits allows this command"),
            ReadOnly::Yes => allowed("the command is read-only"),
        }
    }

    fn reads_unseen(&self, command: &Command) -> bool {
        let [program, arguments @ ..] = command.innermost() else { return false };
        program.value == "xargs"
            && arguments.iter().any(|word| listed("reads", &word.value))
            && self.permissions.guards_unseen_reads()
    }

    fn read_only(&self, command: &Command) -> ReadOnly {
        let is_strict = self.permissions.has(since::PLAIN_LINES);
        let is_skipped = |word: &Word| {
            listed("read-only wrappers", &word.value)
                || word.value == "timeout" && self.permissions.has(since::READ_ONLY_AFTER_TIMEOUT)
        };
        let mut starts = command
            .starts(self.allow_sight())
            .into_iter()
            .filter(|&start| start >= command.assignments);
        let Some(start) = starts.find(|&start| !is_skipped(&command.words[start])) else {
            return ReadOnly::No;
        };
        let words = &command.words[start..];
        match &*words[0].value {
            "[" | "[[" => ReadOnly::Yes,
            // An older release lets these print what a read-only substitution gives, but no variable.
            "echo" if !is_strict => {
                let mut inner = self.line.commands.iter().filter(|command| command.is_substituted);
                let substitutes_reads =
                    inner.all(|command| read_only::judge(&command.words) == ReadOnly::Yes);
                let is_known = |word: &Word| {
                    !word.is_dynamic
                        || !word.value.contains('$')
                        || word.value.contains("$(") && substitutes_reads
                };
                words.iter().all(is_known).into()
            }
            _ => read_only::judge(words),
        }
    }

    fn is_accepted_edit(&self, command: &Command, inner: usize) -> bool {
        let is_narrow = self.permissions.has(since::NO_WRAPPED_EDITS);
        let words: Vec<_> = command.words[if is_narrow { 0 } else { inner }..]
            .iter()
            .map(|word| &*word.value)
            .collect();
        match words[..] {
            ["sed", ref arguments @ ..] => read_only::sed_substitutes(arguments).is_some(),
            ["touch", ref arguments @ ..] if self.permissions.has(since::TOUCH_WITHOUT_OPTIONS) => {
                !arguments.iter().any(|argument| argument.starts_with('-'))
            }
            ["mv", ..] => !self.permissions.has(since::MOVING_IS_NO_EDIT),
            [program, ..] => listed("accepted edits", program),
            [] => false,
        }
    }
}

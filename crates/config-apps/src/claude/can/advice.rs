//! What helps the reader of an answer: the rules that nearly applied, and the rule that would.

use std::collections::HashSet;

use config_sources::Value;

use super::lists::listed;
use super::path::{Anchor, Names, PathPattern};
use super::pattern::{CommandPattern, Spelling, fits_host, names_tool};
use super::rules::Rule;
use super::{Call, Decision, Finding, NearMiss, Permissions, Rank, Remedy, strongest, tools};

const MAX_NEAR_MISSES: usize = 5;

impl Permissions<'_> {
    /// Each remedy is tried before it is given.
    pub(super) fn remedy(&self, call: &Call, findings: &[Finding]) -> Remedy {
        let deciding = strongest(findings);
        if deciding.rule.is_some() {
            return Remedy::None("an ask rule outranks every allow rule; remove or narrow it");
        }
        if deciding.rank < Rank::NotAllowed {
            return Remedy::None(deciding.reason);
        }
        let is_allowed =
            |trial: &Permissions<'_>| strongest(&trial.findings(call)).rank == Rank::Allowed;
        if self.trusted.get() == Some(&false) && is_allowed(&self.clone().trusting()) {
            return Remedy::Trust;
        }
        let mut seen = HashSet::new();
        let wanted =
            findings.iter().flat_map(|finding| &finding.wanted).filter(|&rule| seen.insert(rule));
        let wanted: Vec<Value> = wanted.map(|rule| rule.as_str().into()).collect();
        let added: Vec<_> =
            wanted.iter().filter_map(|rule| Rule::new(Decision::Allow, rule, "local")).collect();
        if let Some(why) = added.first().and_then(|rule| self.ignored(rule)) {
            return Remedy::None(why);
        }
        let mut trial: Permissions<'_> = self.clone();
        trial.rules.extend(added);
        let left = trial.findings(call);
        match strongest(&left) {
            finding if finding.rank == Rank::Allowed => Remedy::Rules(wanted),
            finding => Remedy::None(finding.reason),
        }
    }

    /// Deny and ask rules that fail to stop the call, and allow rules that fail to allow it.
    pub(super) fn near_misses(&self, call: &Call, findings: &[Finding]) -> Vec<NearMiss> {
        let rank = strongest(findings).rank;
        if rank <= Rank::Unreadable {
            return Vec::new();
        }
        let path = (call.tool != "Bash").then(|| self.path_of(call)).flatten();
        let mut misses = Vec::new();
        for rule in self.rules.iter().rev() {
            let is_moot = match rule.list {
                Decision::Allow => rank != Rank::NotAllowed,
                Decision::Ask => rank != Rank::Allowed,
                _ => false,
            };
            if is_moot {
                continue;
            }
            let reason = match (&*call.tool, rule.split.content()) {
                (_, None) => self.bare_miss(rule, call),
                ("Bash", Some(content)) if rule.split.tool() == "Bash" => {
                    self.command_miss(rule, content, findings)
                }
                ("WebFetch", Some(content)) if rule.split.tool() == "WebFetch" => {
                    self.host_miss(rule, content, call)
                }
                (tool, Some(content))
                    if listed("file tools", tool) && listed("file tools", rule.split.tool()) =>
                {
                    path.as_ref().and_then(|path| self.path_miss(rule, content, tool, path))
                }
                _ => None,
            };
            misses.extend(reason.map(|reason| NearMiss {
                rule: rule.value.clone(),
                list: rule.list,
                reason,
            }));
            if misses.len() == MAX_NEAR_MISSES {
                break;
            }
        }
        misses
    }

    fn bare_miss(&self, rule: &Rule<'_>, call: &Call) -> Option<&'static str> {
        if names_tool(&rule.split, &call.tool) {
            let inside_only = rule.list == Decision::Allow && listed("file tools", &call.tool);
            return self
                .ignored(rule)
                .or(inside_only.then_some("with (*), an allow rule stops at the working folders"));
        }
        let kin = [("Edit", "Write"), ("Write", "Edit"), ("Read", "Grep"), ("Read", "Glob")];
        kin.contains(&(rule.split.tool(), &call.tool))
            .then_some("a rule without a path covers its own tool alone")
    }

    fn command_miss(
        &self,
        rule: &Rule<'_>,
        content: &str,
        findings: &[Finding],
    ) -> Option<&'static str> {
        let program =
            content.split([' ', ':', '*']).next().filter(|program| !program.is_empty())?;
        let allows = rule.list == Decision::Allow;
        let open = findings.iter().filter(|finding| !allows || finding.rank != Rank::Allowed);
        for text in open.map(|finding| &*finding.text).filter(|text| text.contains(program)) {
            let pattern = CommandPattern::new(content);
            let start = pattern.text().split('*').next().unwrap_or_default().trim_end();
            let words: Vec<_> = text.split([' ', '\t', '"', '\'']).collect();
            let mut wanted = pattern.text().split([' ', '*']).filter(|word| !word.is_empty());
            let reason = match text.strip_prefix(start) {
                _ if pattern.matches(&Spelling::new(text.to_owned())) => self
                    .ignored(rule)
                    .or(allows.then_some("it matches, but that is not enough for this line")),
                Some(_) if pattern.is_exact() => {
                    Some("without a * the rule must equal the whole command")
                }
                Some(rest) if !rest.starts_with(' ') && !rest.is_empty() => {
                    Some("the command must go on with a space where the rule ends")
                }
                _ if !wanted.all(|word| words.contains(&word)) => None,
                _ if !text.starts_with(program) => {
                    Some("the rule does not see past what stands before the command")
                }
                _ => Some(
                    "the command has the rule's words, but in another order or with others between",
                ),
            };
            if reason.is_some() {
                return reason;
            }
        }
        None
    }

    fn host_miss(&self, rule: &Rule<'_>, content: &str, call: &Call) -> Option<&'static str> {
        let url = url::Url::parse(call.subject()?).ok()?;
        let (host, domain) = (url.host_str()?, content.strip_prefix("domain:")?);
        if fits_host(content, host) {
            self.ignored(rule)
        } else if host.ends_with(&format!(".{domain}")) {
            Some("a domain does not cover its subdomains; *.domain does")
        } else if domain.strip_prefix("*.") == Some(host) {
            Some("*.domain does not cover the domain itself")
        } else {
            domain.starts_with(&format!("{host}/")).then_some("a domain rule cannot hold a path")
        }
    }

    fn path_miss(
        &self,
        rule: &Rule<'_>,
        content: &str,
        tool: &str,
        path: &Names,
    ) -> Option<&'static str> {
        let pattern = PathPattern::new(content, rule.list == Decision::Allow);
        let matches_from = |anchor| {
            let bases = self.bases(rule, anchor);
            let mut rests = bases.iter().filter_map(|base| path.given().strip_prefix(base).ok());
            rests.any(|rest| !pattern.depths(rest).is_empty())
        };
        let is_for_call = rule.split.tool() == if tools::writes(tool) { "Edit" } else { "Read" };
        if pattern.negated || tools::writes(rule.split.tool()) != tools::writes(tool) {
            None
        } else if matches_from(pattern.anchor) {
            let both = (rule.list == Decision::Allow)
                .then_some("the path has a link, and both of its names must be allowed");
            if is_for_call {
                self.ignored(rule).or(both)
            } else {
                Some("only Read(…) and Edit(…) rules take paths")
            }
        } else if pattern.anchor == Anchor::Layer && matches_from(Anchor::Root) {
            Some("one leading / is not absolute; write //")
        } else if pattern.anchor == Anchor::Layer && matches_from(Anchor::Working) {
            Some("a leading / counts from the folder of this settings file; write ./")
        } else if pattern.anchor == Anchor::Working
            && !self.is_inside(path)
            && matches_from(Anchor::Root)
        {
            Some("a relative pattern stays in the working folder; //**/ reaches everywhere")
        } else {
            None
        }
    }
}

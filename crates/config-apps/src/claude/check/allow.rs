//! Allow rules that make no difference: repeated, covered by a wider one, or overruled.

use std::collections::HashSet;

use config_sources::message::Message;
use config_sources::{Diagnostic, KeyPath, Layer, Severity, Value, msg};
use config_tool::check::{Fix, Review};

use super::coverage::{Index, Reach};
use super::origins::origins;
use crate::claude::can::pattern::CommandPattern;
use crate::claude::{Decision, PermissionRule, Permissions, can, codes};

/// A rule that is obeyed.
struct Rule<'a> {
    source: &'a Layer,
    /// Its place in its file's list.
    position: usize,
    text: &'a str,
    value: &'a Value,
    reach: Reach<'a>,
}

/// One of the three lists, across all layers.
struct List<'a> {
    name: &'static str,
    rules: Vec<Rule<'a>>,
    index: Index<'a>,
}

impl<'a> List<'a> {
    fn gather(review: &Review<'a>, name: &'static str) -> Self {
        let key = KeyPath::dotted("permissions").child(name);
        let obeyed = review.snapshot().obeyed().at(&key).map_or(&[][..], Value::items);
        let obeyed: HashSet<_> = obeyed.iter().filter_map(Value::as_str).collect();
        // A rule like `Read(!a)` takes back part of the others, so none of that tool is certain.
        let negated = obeyed.iter().map(|text| PermissionRule::split(text));
        let negated: HashSet<_> = negated
            .filter(|rule| rule.content().is_some_and(|c| c.starts_with('!')))
            .map(|rule| rule.tool())
            .collect();
        let mut list = Self { name, rules: Vec::new(), index: Index::default() };
        for (source, root) in review.written() {
            let kept = origins(source.contribution().and_then(|settings| settings.at(&key)));
            let anchor = source.file().and_then(|file| file.to_str()).unwrap_or(source.name());
            for (position, item) in root.at(&key).map_or(&[][..], Value::items).iter().enumerate() {
                let text = item.as_str().filter(|text| {
                    kept.contains(&item.origin())
                        && obeyed.contains(text)
                        && !negated.contains(PermissionRule::split(text).tool())
                });
                let Some(text) = text else { continue };
                let reach = Reach::of(text, anchor);
                list.index.insert(list.rules.len(), &reach);
                list.rules.push(Rule { source, position, text, value: item, reach });
            }
        }
        list
    }
}

pub(super) fn review(review: &mut Review<'_>, permissions: &Permissions<'_>) {
    let [allow, ask, deny] = ["allow", "ask", "deny"].map(|name| List::gather(review, name));
    let mut id = 0;
    for rules in allow.rules.chunk_by(|a, b| std::ptr::eq(a.source, b.source)) {
        let source = rules[0].source;
        let mut own = Index::default();
        rules.iter().enumerate().for_each(|(at, rule)| own.insert(id + at, &rule.reach));
        let is_private = std::cell::OnceCell::new();
        for rule in rules {
            let key = KeyPath::dotted("permissions.allow").child(rule.position);
            let overruling = [(&deny, Decision::Deny), (&ask, Decision::Ask)].into_iter().find_map(
                |(list, kind)| {
                    let winner = &list.rules[list.index.cover(&rule.reach)?.0];
                    decides(permissions, kind, winner, rule).then_some((list.name, winner))
                },
            );
            let other = |index: &Index<'_>| {
                let is_wider =
                    |wider: usize| decides(permissions, Decision::Allow, &allow.rules[wider], rule);
                index
                    .cover(&rule.reach)
                    .filter(|&(wider, is_same)| wider != id && (is_same || is_wider(wider)))
            };
            let covering = other(&own).or_else(|| other(&allow.index));
            id += 1;
            if let Some((list, winner)) = overruling {
                let finding = overruled(review, rule, list, winner);
                review.report_item(finding.with_path(key).at(rule.value.origin()), None);
            } else if let Some((wider, is_same)) = covering {
                let wider = &allow.rules[wider];
                let finding = redundant(review, rule, wider, is_same)
                    .with_path(key.clone())
                    .at(rule.value.origin());
                // The program sets aside a rule for a whole tool in some modes, and keeps narrow ones.
                let is_safe = std::ptr::eq(wider.source, source)
                    && (is_same || !wider.reach.is_whole_tool())
                    && *is_private
                        .get_or_init(|| source.name() != "project" && !review.is_shared(source));
                review.report_item(finding, is_safe.then(|| Fix::remove(key)));
            }
        }
    }
}

/// Whether `wide`, as a rule of `list`, decides the command that `narrow` is about.
fn decides(
    permissions: &Permissions<'_>,
    list: Decision,
    wide: &Rule<'_>,
    narrow: &Rule<'_>,
) -> bool {
    let split = PermissionRule::split(narrow.text);
    let Some(content) =
        split.content().filter(|_| split.tool() == "Bash" && !wide.reach.is_whole_tool())
    else {
        return true;
    };
    let command = match CommandPattern::new(content) {
        CommandPattern::Wildcard(pattern) => pattern.replace('*', "x"),
        pattern => pattern.text().to_owned(),
    };
    can::rules::Rule::new(list, wide.value, "policy")
        .is_some_and(|wide| permissions.decides_alone(wide, &command))
}

fn overruled(review: &Review<'_>, rule: &Rule<'_>, list: &str, winner: &Rule<'_>) -> Diagnostic {
    // To restrict in one project what a user allows, or for oneself what a team allows, is usual.
    let is_surprising = std::ptr::eq(rule.source, winner.source)
        || matches!(rule.source.name(), "local" | "flag")
        || winner.source.name() == "policy";
    let severity = if is_surprising { Severity::Warning } else { Severity::Note };
    let rule = cite(review, winner);
    let message = msg!(
        "permission.overruled",
        "this does not apply: the {list} rule {rule} wins",
        list,
        rule
    );
    Diagnostic::new(severity, codes::OVERRULED_RULE, message).with_help(msg!(
        "permission.overruled_help",
        "deny beats ask, and ask beats allow, in any layer; remove one of the two"
    ))
}

fn redundant(review: &Review<'_>, rule: &Rule<'_>, wider: &Rule<'_>, is_same: bool) -> Diagnostic {
    let help = if std::ptr::eq(rule.source, wider.source) {
        msg!("help.remove", "remove it")
    } else {
        msg!(
            "permission.redundant_help",
            "remove it, unless this file is also used without the other"
        )
    };
    let rule = cite(review, wider);
    let (code, message) = if is_same {
        (codes::DUPLICATE_RULE, msg!("permission.same", "the same as {rule}", rule))
    } else {
        (codes::COVERED_RULE, msg!("permission.covered", "already allowed by {rule}", rule))
    };
    Diagnostic::note(code, message).with_help(help)
}

/// A rule and its place, masked and short.
fn cite(review: &Review<'_>, rule: &Rule<'_>) -> Message {
    const LONGEST: usize = 200;
    let place = review.cite(rule.value.origin());
    if rule.text.len() > LONGEST {
        return msg!("permission.long", "the rule at {place}", place);
    }
    let rule = review.snapshot().secrets().mask_text(rule.text);
    msg!("permission.at", "{rule} at {place}", rule, place)
}

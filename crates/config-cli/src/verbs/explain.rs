//! `explain`: the answer, then the evidence, then the help.

use clap::Args;
use config_core::{
    Candidate, Error, Explanation, KeyPath, Outcome, Segment, Snapshot, Value, printable,
};
use config_tool::{Tool, Topic, check};

use crate::exit::Exit;
use crate::lang;
use crate::render::style::{self, FAINT, LAYER, PLAIN, STRONG, paint};
use crate::render::table::{Table, brief, fitted, shorten};
use crate::session::Session;

#[derive(Args, Clone)]
pub(crate) struct Explain {
    /// A dotted key, such as permissions.deny, or a JSON Pointer
    key: String,
}

impl Explain {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let key: KeyPath = self.key.parse()?;
        let snapshot = tool.load(&session.host)?;
        let mut explanation = snapshot.explain(&key)?;
        explanation.steps.extend(tool.consequences(&snapshot, &session.host, &explanation.path));
        let overruled = explanation.obeyed != explanation.value;
        let explanation = if session.options.reveal { explanation } else { explanation.masked() };
        let key = &explanation.path;
        let mut remarks = tool.remarks(&snapshot, &session.host, Topic::Explanation(key));
        remarks.extend(check::about(tool, &snapshot, &session.host, key));
        if session.options.json {
            session.console.json(&session.reporter.explanation(&snapshot, &explanation, &remarks));
        } else {
            // If a variable or an allowlist overrules the key, changing a layer does not help.
            let loaded = snapshot.diagnostics().filter(|found| found.path == *key);
            let is_moot = remarks.iter().chain(loaded).any(|remark| remark.overrules);
            let help = help(&snapshot, &explanation).filter(|_| !is_moot);
            let help = help.map(|help| {
                format!("{}: {}\n", paint(STRONG, t!("problems.help", "help")), printable(&help))
            });
            let text = answer(&explanation, overruled)
                + &evidence(session, &explanation)
                + &help.unwrap_or_default();
            let (first, rest) = text.split_at(text.find('\n').map_or(0, |end| end + 1));
            session.answer(first, rest);
        }
        session.report_about(&snapshot, &explanation.path, &remarks);
        Ok(if explanation.value.is_some() { Exit::Done } else { Exit::No })
    }
}

pub(crate) fn answer(explanation: &Explanation, overruled: bool) -> String {
    let key = paint(STRONG, &explanation.path);
    let line = |value: &Value| fitted(value.to_json(), &format!("{} = ", explanation.path));
    let mut text = match &explanation.obeyed {
        Some(value) => format!("{key} = {}\n", line(value)),
        None if overruled => t!("explain.not_obeyed", "{key} is set, but not obeyed", key) + "\n",
        None => t!("explain.not_set", "{key} is not set", key) + "\n",
    };
    let mut note = |note: String| text += &format!("  {}\n", paint(FAINT, note));
    for line in
        explanation.description.iter().flat_map(|text| text.lines()).filter(|it| !it.is_empty())
    {
        note(printable(line).into_owned());
    }
    // A layer of defaults shows it among the candidates.
    let is_listed = |default: &&Value| {
        explanation.candidates.first().is_some_and(|it| {
            it.layer == "defaults" && (it.value == **default || !default.is_leaf())
        })
    };
    if let Some(default) = explanation.default.as_ref().filter(|it| !is_listed(it)) {
        note(t!("explain.default", "default: {value}", value = brief(default)));
    }
    if let Some(value) = explanation.value.as_ref().filter(|_| overruled) {
        note(t!("explain.cascade", "before the trust rules: {value}", value = line(value)));
    }
    // An item's rivals are its repeats in other lists, which no rule of its own decides.
    let is_item = matches!(explanation.path.last(), Some(Segment::Index(_)))
        && explanation.candidates.iter().any(|candidate| candidate.outcome == Outcome::Merged);
    if explanation.candidates.len() > 1 && !(is_item && explanation.rule == "replace") {
        note(match explanation.rule {
            "union" => t!("rule.union", "lists are joined across layers, without repeats"),
            "append" => t!("rule.append", "lists are joined across layers"),
            "intersect" => t!("rule.intersect", "only what every layer's list has counts"),
            "deep" => t!("rule.deep", "maps are merged name by name"),
            "keyed" => t!(
                "rule.keyed",
                "entries are joined by name; a higher one replaces a lower one whole"
            ),
            "pinned" => t!("rule.pinned", "the pinned value replaces all others"),
            _ if explanation.trust.is_empty() => t!("rule.replace", "the highest layer wins"),
            _ => t!("rule.trusted", "the highest layer that the trust rules admit wins"),
        });
    }
    text
}

pub(crate) fn evidence(session: &Session, explanation: &Explanation) -> String {
    let mut table = Table::indented(2).cutting(2);
    let ranked = explanation.ranked();
    for (position, candidate) in ranked.iter().enumerate() {
        table.row([
            style::outcome(candidate.outcome),
            (inner_key(explanation, candidate), PLAIN),
            (brief(&candidate.value), if candidate.outcome.counts() { STRONG } else { PLAIN }),
            (style::layer_name(&candidate.layer, candidate.tier.as_deref()), LAYER),
            (candidate.location.as_ref().map(|at| session.place(at)).unwrap_or_default(), FAINT),
        ]);
        // One reason stands under a run of rows that share it.
        let repeated = ranked.get(position + 1).is_some_and(|next| next.reason == candidate.reason);
        if !repeated && let Some(reason) = &candidate.reason {
            table.note(1, &format!("└ {}", lang::sentence(reason)), FAINT);
        }
    }
    for step in &explanation.steps {
        let source = step.location.as_ref().map(|at| format!(" ({})", session.place(at)));
        table.note(
            0,
            &format!("→ {}{}", lang::sentence(&step.text), source.unwrap_or_default()),
            PLAIN,
        );
    }
    table.render()
}

/// The candidate's key, as far as the heading does not already say it.
fn inner_key(explanation: &Explanation, candidate: &Candidate) -> String {
    let inner = match candidate.path.strip_prefix(&*explanation.path) {
        Some([Segment::Index(_)]) => &[],
        Some(inner) => inner,
        None => &candidate.path,
    };
    shorten(KeyPath::from(inner).to_string(), 56)
}

fn help(snapshot: &Snapshot, explanation: &Explanation) -> Option<String> {
    let has =
        |outcome| explanation.candidates.iter().find(|candidate| candidate.outcome == outcome);
    if explanation.candidates.is_empty() {
        return snapshot.not_set(&explanation.path).diagnostic().help.as_ref().map(lang::sentence);
    }
    if has(Outcome::Pinned).is_some() && has(Outcome::Shadowed).is_some() {
        return Some(t!(
            "explain.help_pinned",
            "an administrator pins this key; no other file can change it"
        ));
    }
    if let Some(untrusted) = has(Outcome::Untrusted) {
        // Where a lock or a tier's own state is the cause, no other file helps, and the reason names it.
        let mut rules = snapshot.rules().trust_for(&untrusted.path);
        let is_misplaced = untrusted.tier.is_none() && rules.any(|rule| rule.name() != "lock");
        return is_misplaced
            .then(|| t!("explain.help_untrusted", "set it in a layer that is trusted for it"));
    }
    let winner = has(Outcome::Won)
        .filter(|_| explanation.rule == "replace" && has(Outcome::Shadowed).is_some())?;
    Some(match winner.tier {
        Some(_) => {
            t!("explain.help_policy", "policy sets this; only an administrator can change it")
        }
        None => t!(
            "explain.help_shadowed",
            "change it in the {layer} layer, or remove it there",
            layer = winner.layer
        ),
    })
}

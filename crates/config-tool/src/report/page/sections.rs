//! The parts of the page around its table: problems, changes, policy and sources.

use config_sources::explain::Status;
use config_sources::message::printable;
use config_sources::tree::Change;
use config_sources::{Cost, Diagnostic, Layer, Severity, Snapshot};
use maud::{Markup, html};

use super::{Page, key_text, shown};
use crate::check::Report;
use crate::diff::{self, Comparison, Impact, Side};
use crate::report::{masked, masked_key};

/// The worst problems are shown at once, and the next on a click.
const OPEN_PROBLEMS: usize = 6;
const MOST_PROBLEMS: usize = 200;
const MOST_CHANGES: usize = 1000;

impl Page<'_> {
    pub(super) fn problems(&self, report: &Report) -> Markup {
        let all = Vec::from_iter(report.diagnostics());
        let listed = &all[..all.len().min(MOST_PROBLEMS)];
        let serious =
            listed.iter().take(OPEN_PROBLEMS).filter(|it| it.severity > Severity::Note).count();
        let (first, rest) = listed.split_at(serious);
        html! {
            section #problems {
                h2 { "Problems" }
                @if first.is_empty() { p.fine { "No errors or warnings." } }
                div.cards { @for problem in first { (self.problem(problem)) } }
                @if !rest.is_empty() {
                    details.more {
                        summary {
                            (all.len() - first.len())
                            @if rest[0].severity == Severity::Note { " note" @if rest.len() > 1 { "s" } } @else { " more" }
                        }
                        div.cards { @for problem in rest { (self.problem(problem)) } }
                        @if all.len() > listed.len() { p.quiet { "The first " (MOST_PROBLEMS) " are listed; " code { "check" } " has them all." } }
                    }
                }
            }
        }
    }

    fn problem(&self, problem: &Diagnostic) -> Markup {
        let cost =
            problem.cost.filter(|_| problem.severity > Severity::Note).map(|cost| match cost {
                Cost::File => "the whole file is ignored",
                Cost::Key => "the key is ignored",
                _ => "the entry is ignored",
            });
        html! {
            article class=(problem.severity.as_str()) {
                p.tags { b { (problem.severity.as_str()) } " " code { (problem.code) } @if let Some(cost) = cost { " " em { (cost) } } }
                h3 { @if !problem.path.is_empty() { code { (key_text(&problem.path)) } ": " } (self.sentence(&problem.message)) }
                @if let Some(location) = &problem.location {
                    (self.source_line(location))
                } @else if let Some(file) = problem.file() {
                    cite { (printable(&self.host.abbreviate(file))) }
                }
                @if let Some(help) = &problem.help { p { "Help: " (self.sentence(help)) } }
            }
        }
    }

    pub(super) fn changes(&self, comparison: &Comparison) -> Markup {
        let name = |side: &Side| printable(side.name.as_deref().unwrap_or("now")).into_owned();
        let mut changes = Vec::from_iter(&comparison.changes);
        changes.sort_by_key(|change| change.detail.loosens.is_none());
        html! {
            section #changes {
                h2 { "Changes from " (name(&comparison.before)) " to " (name(&comparison.after)) }
                @if changes.is_empty() { p.fine { "Nothing has changed." } }
                @for remark in &comparison.remarks { p.quiet { (self.sentence(&remark.message)) } }
                div.cards { @for change in changes.iter().take(MOST_CHANGES) { (self.change(comparison, change)) } }
                @if changes.len() > MOST_CHANGES { p.quiet { "The first " (MOST_CHANGES) " are listed; " code { "diff" } " has them all." } }
            }
        }
    }

    fn change(&self, comparison: &Comparison, change: &Change<Impact>) -> Markup {
        let [before, after] = masked(change, &self.secrets);
        let (gone, came) =
            diff::items(change).filter(|(gone, came)| gone.len() + came.len() > 0).unzip();
        let sides =
            [(before, gone, &comparison.before, true), (after, came, &comparison.after, false)];
        html! {
            article class=(if change.detail.loosens.is_some() { "error" } else { "note" }) {
                @if let Some(how) = &change.detail.loosens { p.tags { b { "loosens" } " " em { (printable(how)) } } }
                h3 { code { (key_text(&masked_key(change, &self.secrets))) } }
                @if change.detail.obeyed_only { p { "It is written the same, but obeyed differently." } }
                @for (value, positions, side, is_old) in &sides {
                    @let items = positions.as_ref().zip(value.as_ref()).map(|(at, list)| Vec::from_iter(at.iter().map(|&at| &list.items()[at])));
                    @for value in items.unwrap_or_else(|| Vec::from_iter(value)) {
                        @let (short, whole) = shown(value);
                        @let text = whole.unwrap_or(short);
                        p.line { @if *is_old { del { (text) } } @else { ins { (text) } } " " (self.origin(&side.snapshot, value)) }
                    }
                }
            }
        }
    }

    /// A policy is a layer that has tiers, or one that pins keys.
    pub(super) fn policy(&self, snapshot: &Snapshot) -> Markup {
        let is_policy = |layer: &&Layer| {
            layer.status() != Status::Absent
                && (layer.tier().is_some() || snapshot.rules().is_pinning(layer.name()))
        };
        let tiers = Vec::from_iter(snapshot.sources().filter(is_policy));
        html! {
            section #policy {
                h2 { "Policy" }
                @if tiers.iter().all(|tier| tier.status() != Status::Loaded) { p.quiet { "No policy is in force." } }
                ul.sources { @for tier in tiers.iter().rev() { (self.source(tier, "in force")) } }
            }
        }
    }

    pub(super) fn sources(&self, snapshot: &Snapshot) -> Markup {
        html! {
            section #sources {
                h2 { "Places looked at" }
                ul.sources { @for layer in snapshot.sources() { (self.source(layer, "loaded")) } }
            }
        }
    }

    fn source(&self, layer: &Layer, loaded: &str) -> Markup {
        let place = layer.file().map(|file| self.host.abbreviate(file));
        let place = place.or_else(|| Some(layer.document()?.to_string())).unwrap_or_default();
        let status = layer.status().as_str();
        html! {
            li class=(status) {
                strong { (printable(layer.name())) @if let Some(tier) = layer.tier() { " (" (printable(tier)) ")" } }
                " " b { @if layer.status() == Status::Loaded { (loaded) } @else { (status) } } " "
                span {
                    cite { (printable(&place)) }
                    @if let Some(reason) = layer.reason() { small { (self.sentence(reason)) } }
                }
            }
        }
    }
}

//! The trust rules that have come to shape the effective settings themselves.

use std::collections::HashSet;
use std::sync::OnceLock;

use config_sources::rules::{Claim, Pattern};
use config_sources::{Layer, Trust, Value};

use crate::claude::releases::{Release, since};
use crate::claude::tables::{self, pattern};
use crate::claude::{schema, trust};

/// From loosest to strictest.
const EFFORT_CAPS: [&str; 5] = ["max", "xhigh", "high", "medium", "low"];

pub(super) fn enforced() -> Vec<(Pattern, Trust)> {
    let mut rules = Vec::new();
    let mut add = |keys: &[&str], rule: Trust| {
        rules.extend(keys.iter().map(|key| (pattern(key), rule.clone())));
    };
    let trusted = || Trust::only(["policy", "flag", "user"]).named("trusted-only");
    add(
        tables::NOT_FROM_PROJECT,
        Trust::only(["policy", "flag", "local", "user"]).named("not-project"),
    );
    add(tables::NOT_FROM_REPOSITORY, trusted());
    add(tables::ONLY_FROM_POLICY, Trust::only(["policy"]).named("managed-only"));
    add(
        &["sandbox.credentials.preset"],
        trusted().for_values(|preset| preset.as_str() == Some("none")),
    );
    add(
        &["sandbox.network", "sandbox.filesystem", "sandbox.credentials", "sandbox"],
        Trust::custom("not-empty", |claim, _| {
            let is_empty = claim.value.as_map().is_some_and(|block| block.is_empty());
            is_empty.then(|| "an empty block is left out".into())
        }),
    );
    tables::STICKY.iter().for_each(|(key, value)| add(&[key], Trust::sticky(value)));
    add(&["maxEffortLevel"], Trust::strictest(EFFORT_CAPS));
    tables::STICKY_OVER_PROJECT
        .iter()
        .for_each(|(key, value)| add(&[key], kept_from_project(value.into())));
    add(tables::REPLACED_WHOLE, Trust::highest());
    add(&["sandbox.filesystem.ask.*"], denial_beats_question());
    rules
}

/// Before they did that, the rules for the keys that the first release lacks decided what is obeyed.
pub(super) fn of_later_keys() -> Vec<(Pattern, Trust)> {
    let is_later = |key: &&&str| {
        key.split('.').next().and_then(|top| schema::SETTINGS[0].field(top)).is_none()
    };
    let sticky = tables::STICKY.iter().map(|row| &row.0);
    let listed = [tables::NOT_FROM_REPOSITORY, tables::ONLY_FROM_POLICY, &["maxEffortLevel"]];
    let later: Vec<_> = listed
        .into_iter()
        .flatten()
        .chain(sticky)
        .filter(is_later)
        .map(|key| pattern(key))
        .collect();
    let mut rules = enforced();
    rules.retain(|(key, _)| later.contains(key));
    rules
}

/// A sticky value counts from any layer that may set the key, so no earlier rule takes it away again.
pub(super) fn obeyed() -> Vec<(Pattern, Trust)> {
    let sticky: Vec<_> = tables::STICKY.iter().map(|row| pattern(row.0)).collect();
    let mut rules = trust::rules();
    rules.retain(|(key, rule)| rule.name() != "trusted-only" || !sticky.contains(key));
    rules
}

/// The paths that one file denies without asking, worked out when first needed: its detail.
#[derive(Default)]
struct Denied(OnceLock<HashSet<String>>);

/// Marks a file that has sandbox paths, for [`denial_beats_question`].
pub(crate) fn mark_paths(layer: &mut Layer, release: Release) {
    if release.has(since::TRUST_SHAPES_EFFECTIVE)
        && layer.value().is_some_and(|settings| settings.find("sandbox.filesystem").is_some())
    {
        layer.set_detail(Denied::default());
    }
}

/// A path that any file denies outright is not asked about.
fn denial_beats_question() -> Trust {
    fn denied(file: &Layer) -> Option<&HashSet<String>> {
        let lists = file.contribution()?.find("sandbox.filesystem")?;
        let list = |name| lists.get(name).map_or(&[][..], Value::items);
        Some(file.detail::<Denied>()?.0.get_or_init(|| {
            // Folding has put the paths that are only asked about into the two lists as well.
            let asked: HashSet<_> =
                list("ask").iter().filter_map(|item| item.get("path")?.as_str()).collect();
            let paths = list("denyRead").iter().chain(list("denyWrite")).filter_map(Value::as_str);
            paths.filter(|path| !asked.contains(path)).map(str::to_owned).collect()
        }))
    }
    Trust::custom("tighten-only", |claim, claims| {
        let path = claim.value.get("path")?.as_str()?;
        let mut files = claims.layers.iter().flat_map(Layer::sources);
        let denier = files.find(|file| denied(file).is_some_and(|paths| paths.contains(path)))?;
        Some(format!("{} denies this path outright", denier.name()).into())
    })
}

/// The project cannot change this value of the user's.
fn kept_from_project(value: Value) -> Trust {
    Trust::custom("sticky", move |claim, claims| {
        let users = |other: &Claim<'_>| other.layer.name() == "user" && *other.value == value;
        (claim.layer.name() == "project" && *claim.value != value && claims.all.iter().any(users))
            .then(|| format!("a project cannot change the user's {}", value.to_json()).into())
    })
}

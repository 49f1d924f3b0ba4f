//! The rules of all layers in one pool, with the mode and the folders of a session.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use config_sources::{Host, Layer, Snapshot, Value};

use super::path::{Anchor, Names, PathPattern};
use super::{Decision, Mode, since, state};
use crate::claude::releases::{Release, Version};
use crate::claude::{PermissionRule, places, tables, trust};

/// An item of `allow`, `ask` or `deny`.
#[derive(Clone, Copy)]
pub(crate) struct Rule<'a> {
    pub(crate) list: Decision,
    pub(crate) value: &'a Value,
    pub(crate) split: PermissionRule<'a>,
    pub(crate) layer: &'a str,
}

impl<'a> Rule<'a> {
    pub(crate) fn new(list: Decision, value: &'a Value, layer: &'a str) -> Option<Self> {
        Some(Self { list, value, split: PermissionRule::split(value.as_str()?), layer })
    }

    /// What is between the parentheses, if the rule is for `tool`.
    pub(crate) fn content_for(&self, tool: &str) -> Option<&'a str> {
        self.split.content().filter(|_| self.split.tool() == tool)
    }
}

/// The permission rules of a snapshot, ready to [decide](Self::decide) any number of calls.
#[derive(Clone)]
pub struct Permissions<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) host: &'a Host,
    release: Release,
    /// Lowest layer first, those that do not count included.
    pub(crate) rules: Vec<Rule<'a>>,
    pub(super) asked_mode: Option<Mode>,
    policy_only: bool,
    /// `~/.claude.json` can be megabytes long, so it is read when an answer first depends on it.
    pub(super) trusted: OnceCell<bool>,
    folders: OnceCell<Vec<Names>>,
}

impl<'a> Permissions<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, host: &'a Host, release: Release) -> Self {
        let mut rules = Vec::new();
        for (layer, permissions) in blocks(snapshot) {
            for list in [Decision::Allow, Decision::Ask, Decision::Deny] {
                let items = permissions.get(list.as_str()).map_or(&[][..], Value::items);
                rules.extend(items.iter().filter_map(|item| Rule::new(list, item, layer.name())));
            }
        }
        let policy_only = trust::is_locked(snapshot.layers(), "allowManagedPermissionRulesOnly");
        let (asked_mode, trusted, folders) = Default::default();
        Self { snapshot, host, release, rules, asked_mode, policy_only, trusted, folders }
    }

    /// As for a session started with `--permission-mode`.
    pub fn with_mode(mut self, mode: Mode) -> Self {
        self.asked_mode = Some(mode);
        self
    }

    /// Takes the working folder as trusted, whatever `~/.claude.json` says.
    pub fn trusting(mut self) -> Self {
        (self.trusted, self.folders) = (true.into(), OnceCell::new());
        self
    }

    /// The mode in which a session starts.
    pub fn mode(&self) -> Mode {
        let setting =
            |(_, block): (_, &'a Value)| block.get("disableBypassPermissionsMode")?.as_str();
        let no_bypass = blocks(self.snapshot).filter_map(setting).any(|value| value == "disable");
        if let Some(mode) =
            self.asked_mode.filter(|&mode| !(no_bypass && mode == Mode::BypassPermissions))
        {
            return mode;
        }
        for (layer, block) in blocks(self.snapshot).rev() {
            let from_repository = tables::MODE_IGNORED_FROM.contains(&layer.name());
            let is_barred = from_repository && self.has(since::REPOSITORY_CANNOT_BYPASS);
            match block.get("defaultMode").and_then(Value::as_str).and_then(Mode::named) {
                Some(Mode::BypassPermissions)
                    if is_barred && self.has(since::LOWER_MODE_TAKES_OVER) => {}
                Some(Mode::BypassPermissions) if is_barred || no_bypass => break,
                Some(Mode::Auto) if from_repository => break,
                Some(mode) => return mode,
                None => {}
            }
        }
        Mode::Default
    }

    /// The same session with no other rule than `rule`.
    pub(super) fn with_only<'b>(&self, rule: Rule<'b>) -> Permissions<'b>
    where
        'a: 'b,
    {
        let (trusted, folders) = (self.trusted.clone(), self.folders.clone());
        Permissions { rules: vec![rule], policy_only: false, trusted, folders, ..*self }
    }

    pub(super) fn has(&self, since: Version) -> bool {
        self.release.has(since)
    }

    fn is_trusted(&self) -> bool {
        *self.trusted.get_or_init(|| state::is_trusted(self.host))
    }

    /// Why the program leaves `rule` out, if it does.
    pub(super) fn ignored(&self, rule: &Rule<'_>) -> Option<&'static str> {
        if self.policy_only && rule.layer != "policy" {
            Some("policy sets allowManagedPermissionRulesOnly, so only its own rules count")
        } else if rule.list == Decision::Allow && rule.layer == "project" && !self.is_trusted() {
            Some("the folder is not trusted, so the project's allow rules do not count")
        } else {
            None
        }
    }

    pub(super) fn counts(&self, rule: &Rule<'_>) -> bool {
        self.ignored(rule).is_none()
    }

    /// The rule of `list` that `matches`, from the highest layer that has one that counts.
    pub(super) fn find(
        &self,
        list: Decision,
        matches: impl Fn(&Rule<'a>) -> bool,
    ) -> Option<Rule<'a>> {
        self.rules
            .iter()
            .rfind(|rule| rule.list == list && matches(rule) && self.counts(rule))
            .copied()
    }

    /// The working folder, then the additional ones.
    pub(super) fn folders(&self) -> &[Names] {
        self.folders.get_or_init(|| {
            let mut folders = vec![Names::of(self.host, ".")];
            for (layer, block) in blocks(self.snapshot) {
                let listed = block.get("additionalDirectories").map_or(&[][..], Value::items);
                let named =
                    listed.iter().filter_map(Value::as_str).map(|path| Names::of(self.host, path));
                let counts = || layer.name() != "project" || self.is_trusted();
                folders.extend(named.filter(|folder| folder.given().is_dir() && counts()));
            }
            folders
        })
    }

    pub(super) fn is_inside(&self, path: &Names) -> bool {
        let is_in = |name: &Path, folder: &Names| folder.iter().any(|top| name.starts_with(top));
        path.iter().all(|name| {
            name.starts_with(self.host.cwd())
                || self.folders().iter().any(|folder| is_in(name, folder))
        })
    }

    /// The rule of `tool` in `list` that decides `path`. To deny or ask, either of its names
    /// suffices; to allow, both must match.
    pub(super) fn find_path(&self, list: Decision, tool: &str, path: &Names) -> Option<Rule<'a>> {
        let mut found = path.iter().map(|name| self.find_name(list, tool, name));
        if list == Decision::Allow {
            found.try_fold(None, |first, rule| Some(first.or(Some(rule?))))?
        } else {
            found.flatten().next()
        }
    }

    fn find_name(&self, list: Decision, tool: &str, path: &Path) -> Option<Rule<'a>> {
        // What the negations after the rule at hand cancel: a folder or file, from a base, in a layer.
        let mut cancelled = Vec::new();
        for rule in self.rules.iter().rev().filter(|rule| rule.list == list) {
            let Some(content) = rule.content_for(tool) else { continue };
            if content.starts_with('#') && !self.has(since::NO_COMMENT_PATTERNS) {
                continue;
            }
            let pattern = PathPattern::new(content, list == Decision::Allow);
            let layer = self.has(since::NEGATION_BY_LAYER).then_some(rule.layer);
            for base in self.bases(rule, pattern.anchor) {
                let Ok(relative) = path.strip_prefix(&base) else { continue };
                for depth in pattern.depths(relative).into_iter().filter(|_| self.counts(rule)) {
                    let hit = (base.clone(), depth, layer);
                    if cancelled.contains(&hit) {
                        continue;
                    }
                    if !pattern.negated {
                        return Some(*rule);
                    }
                    cancelled.push(hit);
                }
            }
        }
        None
    }

    /// The folders from which a pattern of `rule` counts.
    pub(crate) fn bases(&self, rule: &Rule<'_>, anchor: Anchor) -> Vec<PathBuf> {
        let cwd = self.host.cwd();
        let folder_of = |file: &Path| file.parent().map(Path::to_owned);
        let base = match (anchor, rule.layer) {
            (Anchor::Root, _) => cwd.ancestors().last().map(Path::to_owned),
            (Anchor::Home, _) => Some(self.host.home().to_owned()),
            (Anchor::Layer, "user") => folder_of(&places::user_file(self.host, self.release)),
            (Anchor::Layer, "flag") => self
                .snapshot
                .layer_of(rule.value.origin())
                .and_then(Layer::file)
                .and_then(folder_of),
            (Anchor::Working, _)
                if rule.list != Decision::Allow && self.has(since::PATTERNS_IN_EVERY_FOLDER) =>
            {
                return self.folders().iter().map(|folder| folder.given().to_owned()).collect();
            }
            _ => None,
        };
        vec![base.unwrap_or_else(|| cwd.to_owned())]
    }

    pub(super) fn user_folder(&self) -> PathBuf {
        places::user_file(self.host, self.release).with_file_name("")
    }

    /// The rule by which `path` may be read outside the working folders.
    pub(super) fn find_readable(&self, path: &Names) -> Option<Rule<'a>> {
        ["Read", "Edit"].iter().find_map(|tool| self.find_path(Decision::Allow, tool, path))
    }
}

/// The `permissions` of each layer that is loaded, lowest first.
fn blocks(snapshot: &Snapshot) -> impl DoubleEndedIterator<Item = (&Layer, &Value)> {
    snapshot.layers().iter().filter_map(|layer| Some((layer, layer.claims()?.get("permissions")?)))
}

impl std::fmt::Debug for Permissions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Permissions").field("rules", &self.rules.len()).finish_non_exhaustive()
    }
}

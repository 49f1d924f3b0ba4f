//! The procedure of each tool but Bash.

use std::path::Path;

use url::Url;

use super::lists::List;
use super::path::Names;
use super::pattern::{current_name, fits_host, fits_skill, rule_for};
use super::{Call, Decision, Finding, Mode, NO_RULE, Permissions, Rank, since};
use crate::claude::format::MAX_BYTES;

/// The longest path that Linux opens.
const MAX_PATH_BYTES: usize = 4096;

pub(super) fn writes(tool: &str) -> bool {
    ["Edit", "Write", "NotebookEdit"].contains(&tool)
}

/// The folder in which a pattern such as `src/*.rs` looks.
pub(super) fn folder_of_glob(pattern: &str) -> &str {
    let Some(wild) = pattern.find(['*', '?', '[', '{']) else { return pattern };
    pattern[..wild].rfind('/').map_or(".", |slash| &pattern[..=slash])
}

impl Permissions<'_> {
    pub(super) fn procedure(&self, call: &Call) -> Vec<Finding> {
        let tool = &*call.tool;
        let text = call.subject().unwrap_or(tool);
        let is_mcp = tool.starts_with("mcp__");
        let finding = match (tool, call.subject()) {
            ("Bash", Some(line)) => return self.shell_line(line),
            ("Bash" | "Read" | "Edit" | "Write" | "NotebookEdit" | "WebFetch" | "Skill", None) => {
                Finding::new(
                    Rank::Unreadable,
                    text,
                    "the call's input lacks its command, path, URL or name",
                )
            }
            ("Read" | "Grep" | "Glob" | "Edit" | "Write" | "NotebookEdit", _) => match self
                .path_of(call)
            {
                Some(path)
                    if writes(tool)
                        && path.given().is_symlink()
                        && self.has(since::NO_WRITE_TO_LINKS) =>
                {
                    Finding::new(
                        Rank::Denied,
                        text,
                        "the tool refuses to write to a link; name the file that it leads to",
                    )
                }
                Some(path) if writes(tool) => self.write(&path, text),
                Some(path) => self.read(&path, text),
                None => Finding::new(Rank::Unreadable, tool, "the path is longer than 4,096 bytes"),
            },
            ("WebFetch", _) => self.fetch(text),
            ("Agent", kind) => self.agent(kind.unwrap_or("general-purpose")),
            ("Skill", _) => self.skill(text.trim().trim_start_matches('/')),
            _ if is_mcp && self.mode() == Mode::Plan => {
                Finding::new(Rank::Protected, text, "mode plan asks before any MCP tool")
            }
            _ if is_mcp || tool == "WebSearch" => {
                Finding::new(Rank::NotAllowed, text, NO_RULE).wanting([tool.to_owned()])
            }
            _ => {
                let has_rules =
                    |list| self.find(list, |rule| rule.content_for(tool).is_some()).is_some();
                let rank = if has_rules(Decision::Deny) || has_rules(Decision::Ask) {
                    Rank::Unreadable
                } else {
                    Rank::Unrecorded
                };
                Finding::new(rank, text, "how Claude Code decides about this tool is not known")
            }
        };
        vec![finding]
    }

    /// The file or folder that a file tool touches.
    pub(super) fn path_of(&self, call: &Call) -> Option<Names> {
        let mut path = Path::new(call.subject().unwrap_or(".")).to_owned();
        if call.tool == "Glob"
            && let Some(pattern) = call.input.get("pattern").and_then(|pattern| pattern.as_str())
            && (pattern.starts_with('/') || self.has(since::FOLDER_OF_ANY_GLOB))
        {
            path.push(folder_of_glob(pattern));
        }
        (path.as_os_str().len() <= MAX_PATH_BYTES).then(|| Names::of(self.host, path))
    }

    fn read(&self, path: &Names, text: &str) -> Finding {
        let restricting = |list| self.find_path(list, "Read", path);
        if let Some(rule) = restricting(Decision::Deny).or_else(|| restricting(Decision::Ask)) {
            Finding::by(rule, text)
        } else if path.is_ambiguous() {
            Finding::new(Rank::NotAllowed, text, "Windows could take this path for another")
        } else if self.is_inside(path) {
            Finding::new(Rank::Allowed, text, "reading in a working folder needs no rule")
        } else if let Some(rule) = self.find_readable(path) {
            Finding::by(rule, text)
        } else if self.is_programs_own(path) {
            Finding::new(Rank::Unrecorded, text, OWN_FOLDER)
        } else {
            let reason = "the path is outside the working folders, and no allow rule matches";
            Finding::new(Rank::NotAllowed, text, reason).wanting(self.rules_for("Read", path))
        }
    }

    fn write(&self, path: &Names, text: &str) -> Finding {
        let find = |list, tool| self.find_path(list, tool, path);
        let denying = find(Decision::Deny, "Edit").or_else(|| find(Decision::Deny, "Read"));
        if let Some(rule) = denying.or_else(|| find(Decision::Ask, "Edit")) {
            Finding::by(rule, text)
        } else if self.is_programs_own(path) {
            Finding::new(Rank::Unrecorded, text, OWN_FOLDER)
        } else if path.is_protected() {
            Finding::new(Rank::Protected, text, PROTECTED)
        } else if self.mode() == Mode::Plan {
            Finding::new(Rank::Protected, text, "mode plan asks before any edit")
        } else if let Some(rule) = find(Decision::Allow, "Edit") {
            Finding::by(rule, text)
        } else if self.mode() == Mode::AcceptEdits && self.is_inside(path) {
            Finding::new(Rank::Allowed, text, "mode acceptEdits allows edits in a working folder")
        } else {
            Finding::new(Rank::NotAllowed, text, NO_RULE).wanting(self.rules_for("Edit", path))
        }
    }

    fn is_programs_own(&self, path: &Names) -> bool {
        let user = self.user_folder();
        List::named("own folders").words().any(|name| path.given().starts_with(user.join(name)))
    }

    /// The rules of `tool` that name `path` and little else, in whichever file they stand.
    pub(super) fn rules_for(&self, tool: &str, path: &Names) -> Vec<String> {
        let rule = |name: &Path| {
            let below =
                |folder| name.strip_prefix(folder).ok().filter(|rest| rest.parent().is_some());
            let (start, rest) = match (below(self.host.cwd()), below(self.host.home())) {
                (Some(rest), _) => ("./", rest),
                (_, Some(rest)) => ("~/", rest),
                _ => ("/", name),
            };
            let mut pattern = start.to_owned();
            for c in rest.to_string_lossy().chars() {
                match c {
                    '*' | '?' | '[' => pattern.extend(['[', c, ']']),
                    _ => pattern.push(c),
                }
            }
            rule_for(tool, &pattern)
        };
        path.iter().map(rule).collect()
    }

    fn fetch(&self, text: &str) -> Finding {
        let url = Url::parse(text).ok();
        let Some((url, host)) =
            url.as_ref().and_then(|url| Some((url, url.host_str()?.trim_end_matches('.'))))
        else {
            return Finding::new(
                Rank::Unreadable,
                text,
                "this is no URL; write it like https://example.com/",
            );
        };
        for list in [Decision::Deny, Decision::Ask, Decision::Allow] {
            if let Some(rule) = self.find(list, |rule| {
                rule.content_for("WebFetch").is_some_and(|content| fits_host(content, host))
            }) {
                return Finding::by(rule, text);
            }
        }
        let page = format!("{}{}/", url.host_str().unwrap_or_default(), url.path());
        if List::named("hosts")
            .words()
            .any(|known| page.strip_prefix(known).is_some_and(|rest| rest.starts_with('/')))
        {
            return Finding::new(
                Rank::Allowed,
                text,
                "Claude Code fetches this site's documentation unasked",
            );
        }
        Finding::new(Rank::NotAllowed, text, NO_RULE).wanting([format!("WebFetch(domain:{host})")])
    }

    fn agent(&self, kind: &str) -> Finding {
        let denying = self.find(Decision::Deny, |rule| {
            current_name(rule.split.tool()) == "Agent" && rule.split.content() == Some(kind)
        });
        match denying {
            Some(rule) => Finding::by(rule, kind),
            None => Finding::new(Rank::Allowed, kind, "starting an agent needs no rule"),
        }
    }

    fn skill(&self, name: &str) -> Finding {
        let find = |list| {
            self.find(list, |rule| {
                rule.content_for("Skill").is_some_and(|content| fits_skill(content, name))
            })
        };
        if let Some(rule) = find(Decision::Deny).or_else(|| find(Decision::Allow)) {
            return Finding::by(rule, name);
        }
        let folders = [self.user_folder(), self.host.cwd().join(".claude")];
        let files = [format!("skills/{name}/SKILL.md"), format!("commands/{name}.md")];
        let mut places =
            files.iter().flat_map(|file| folders.iter().map(move |folder| folder.join(file)));
        let Some(skill) = places.find_map(|file| self.host.read(&file, MAX_BYTES).ok()?) else {
            return Finding::new(
                Rank::Unrecorded,
                name,
                "it depends on the skill's front matter, which is in neither the user's nor the project's folder",
            );
        };
        let mut lines = skill.text().lines().map(str::trim_end);
        let asks = lines.next() == Some("---")
            && lines
                .take_while(|&line| line != "---")
                .any(|line| line.starts_with("allowed-tools:") || line.starts_with("hooks:"));
        if asks {
            let reason = "the skill brings its own tools or hooks, and no allow rule matches";
            return Finding::new(Rank::NotAllowed, name, reason).wanting([rule_for("Skill", name)]);
        }
        Finding::new(Rank::Allowed, name, "a skill without allowed-tools needs no rule")
    }
}

pub(super) const PROTECTED: &str =
    "the path is protected, so a write is asked about whatever the rules allow";
const OWN_FOLDER: &str =
    "Claude Code has rules of its own for its plans and memory, which are not known";

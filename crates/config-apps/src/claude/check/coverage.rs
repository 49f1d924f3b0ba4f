//! Whether one permission rule certainly matches everything that another does. Where the program's
//! matching leaves any doubt, the answer is no.

use std::collections::HashMap;

use crate::claude::PermissionRule;

/// With one of these a command can be several, and the program judges each on its own.
const SHELL_SYNTAX: [char; 12] = ['&', '|', ';', '<', '>', '$', '`', '(', ')', '\\', '\n', '#'];

/// The program looks into these commands, which run others or can write, so a prefix rule may not
/// match them where an exact one does.
const INSPECTED: &[&str] = &[
    "cd", "env", "find", "flock", "ionice", "nice", "nohup", "sed", "setsid", "stdbuf", "time",
    "timeout", "watch", "xargs",
];

/// What a rule matches: a tool's name followed by the words of a command or the names of a path.
pub(super) struct Reach<'a> {
    steps: Vec<&'a str>,
    /// Whether it matches whatever goes on from those steps too.
    open: bool,
}

impl<'a> Reach<'a> {
    /// `anchor` names the file that the rule is in: a path with one leading `/` counts from there.
    pub(super) fn of(text: &'a str, anchor: &'a str) -> Self {
        let rule = PermissionRule::split(text);
        let whole = |steps: &[&'a str]| Self { steps: steps.to_vec(), open: false };
        let (tool, content) = match (rule.mcp_server(), rule.content()) {
            (Some(server), None) => {
                return match &rule.tool()["mcp__".len() + server.len()..] {
                    "" | "__*" => Self { steps: vec!["mcp__", server], open: true },
                    tool => whole(&["mcp__", server, tool]),
                };
            }
            (None, None) => return Self { steps: vec![rule.tool()], open: true },
            (_, Some(content)) => (rule.tool(), content),
        };
        let is_literal = |prefix: &&str| !prefix.contains(['*', '?', '[', '{']);
        match tool {
            "Bash" if !content.contains(SHELL_SYNTAX) => {
                let prefix = content.strip_suffix(":*").or(content.strip_suffix(" *"));
                let is_inspected = |prefix: &str| {
                    prefix.split(' ').next().is_some_and(|first| INSPECTED.contains(&first))
                };
                let prefix = prefix.filter(|prefix| is_literal(prefix) && !is_inspected(prefix));
                let words = prefix.unwrap_or(content).split(' ');
                Self {
                    steps: [tool, "words"].into_iter().chain(words).collect(),
                    open: prefix.is_some(),
                }
            }
            "Read" | "Edit" | "Write" => {
                let is_anchored = content.starts_with('/') && !content.starts_with("//");
                let anchor = if is_anchored { anchor } else { "" };
                if content.contains("..") || content.contains(['\\', '!']) {
                    return whole(&[tool, "exact", anchor, content]);
                }
                // Each name keeps its `/`: `dir/**` matches what is in the folder, not the folder.
                let folder = content.strip_suffix("**").filter(|rest| rest.ends_with('/'));
                let folder = folder.filter(is_literal);
                let names = folder.unwrap_or(content).split_inclusive('/');
                Self {
                    steps: [tool, "path", anchor].into_iter().chain(names).collect(),
                    open: folder.is_some(),
                }
            }
            _ => whole(&[tool, "exact", content]),
        }
    }

    /// Whether the rule names only a tool.
    pub(super) fn is_whole_tool(&self) -> bool {
        self.steps.len() == 1
    }
}

/// Rules by their reach, as a tree of steps, so that a lookup costs only the rule's length.
#[derive(Default)]
pub(super) struct Index<'a> {
    children: HashMap<(usize, &'a str), usize>,
    /// For a node and whether they are open, the first rule that ends there.
    rules: HashMap<(usize, bool), usize>,
}

impl<'a> Index<'a> {
    /// Adds the rule with the number `id`.
    pub(super) fn insert(&mut self, id: usize, reach: &Reach<'a>) {
        let node = reach.steps.iter().fold(0, |node, step| {
            let fresh = self.children.len() + 1;
            *self.children.entry((node, step)).or_insert(fresh)
        });
        self.rules.entry((node, reach.open)).or_insert(id);
    }

    /// The widest rule that covers `reach`, and whether the two match the same.
    pub(super) fn cover(&self, reach: &Reach<'a>) -> Option<(usize, bool)> {
        let mut node = 0;
        for (taken, step) in reach.steps.iter().enumerate() {
            node = *self.children.get(&(node, *step))?;
            if let Some(&id) = self.rules.get(&(node, true)) {
                return Some((id, reach.open && taken + 1 == reach.steps.len()));
            }
        }
        self.rules.get(&(node, false)).filter(|_| !reach.open).map(|&id| (id, true))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(wide: &str, narrow: &str) -> bool {
        let mut index = Index::default();
        index.insert(0, &Reach::of(wide, "one file"));
        index.cover(&Reach::of(narrow, "another")).is_some()
    }

    #[test]
    fn a_rule_covers_what_goes_on_from_it() {
        for (wide, narrow) in [
            ("Bash", "Bash(a && b)"),
            ("Bash(*)", "Bash(ls)"),
            ("Bash(git:*)", "Bash(git)"),
            ("Bash(git:*)", "Bash(git * main)"),
            ("Bash(git *)", "Bash(git log:*)"),
            ("Bash(a | b)", "Bash(a | b)"),
            ("Read(./src/**)", "Read(./src/a/*.rs)"),
            ("Read(//etc/**)", "Read(//etc/ssh/**)"),
            ("mcp__db", "mcp__db__query"),
            ("mcp__db__*", "mcp__db"),
        ] {
            assert!(covers(wide, narrow), "{wide} {narrow}");
        }
    }

    #[test]
    fn nothing_doubtful_is_covered() {
        for (wide, narrow) in [
            ("Bash(git:*)", "Bash(gitk)"),
            ("Bash(git:*)", "Bash(git*)"),
            ("Bash(git)", "Bash(git:*)"),
            ("Bash(git:*)", "Bash(git pull && make)"),
            ("Bash(git:*)", "Bash(git log > out)"),
            ("Bash(npm run test:*)", "Bash(npm run test:unit)"),
            ("Bash(find:*)", "Bash(find . -delete)"),
            ("Bash(ls)", "Bash"),
            ("Read(./src/**)", "Read(./src)"),
            ("Read(./src/**)", "Read(./src/../key)"),
            ("Read(./src/**)", "Edit(./src/a)"),
            ("Read(/src/**)", "Read(/src/a)"),
            ("Read(/**)", "Read(//etc/passwd)"),
            ("WebFetch(domain:example.com)", "WebFetch(domain:a.example.com)"),
            ("mcp__db", "mcp__db2__query"),
            ("mcp__db__a", "mcp__db__a__b"),
        ] {
            assert!(!covers(wide, narrow), "{wide} {narrow}");
        }
    }
}

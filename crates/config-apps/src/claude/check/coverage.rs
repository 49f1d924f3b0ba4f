//! An index that finds, without comparing every pair, the rule that another one goes on from.
//! Whether it also decides the other's command is for the matcher of `can` to say.

use std::collections::HashMap;

use crate::claude::PermissionRule;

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
            "Bash" => {
                let prefix =
                    content.strip_suffix(":*").or(content.strip_suffix(" *")).filter(is_literal);
                let words = prefix.unwrap_or(content).split(' ');
                Self {
                    steps: [tool, "words"].into_iter().chain(words).collect(),
                    open: prefix.is_some(),
                }
            }
            // A rule with a path reaches other tools too, so the bare rule does not cover it.
            "Read" | "Edit" => {
                let is_anchored = content.starts_with('/') && !content.starts_with("//");
                let anchor = if is_anchored { anchor } else { "" };
                if content.contains("..") || content.contains(['\\', '!']) {
                    return whole(&["exact path", tool, anchor, content]);
                }
                // Each name keeps its `/`: `dir/**` matches what is in the folder, not the folder.
                let folder = content.strip_suffix("**").filter(|rest| rest.ends_with('/'));
                let folder = folder.filter(is_literal);
                let names = folder.unwrap_or(content).split_inclusive('/');
                Self {
                    steps: ["path", tool, anchor].into_iter().chain(names).collect(),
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
            ("Bash(npm run test:*)", "Bash(npm run test:unit)"),
            ("Bash(ls)", "Bash"),
            ("Edit", "Edit(./src/a)"),
            ("Write(./src/**)", "Write(./src/a)"),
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

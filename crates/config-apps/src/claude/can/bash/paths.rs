//! The paths that a line reads and writes, and what the path rules say about them.

use std::path::{Component, Path, PathBuf};

use super::line::{Command, Line};
use super::read_only::sed_only_prints;
use super::word::Word;
use super::wrappers::base_name;
use crate::claude::can::lists::{List, listed};
use crate::claude::can::path::Names;
use crate::claude::can::tools::{PROTECTED, folder_of_glob};
use crate::claude::can::{Decision, Finding, Mode, Permissions, Rank, since};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
    /// What `cp`, `mv` and `sed` both read and write.
    Both,
    Redirect,
}

/// The arguments of `program` that name files.
fn operands<'w>(program: &str, arguments: &'w [Word]) -> Vec<&'w Word> {
    let options = List::named(&format!("paths {program}"));
    let mut lacks_script = options.has("SCRIPT");
    let (mut operands, mut rest) = (Vec::new(), arguments.iter());
    while let Some(word) = rest.next() {
        let option = word.value.split('=').next().unwrap_or_default();
        if word.value == "--" {
            operands.extend(&mut rest);
        } else if !word.value.starts_with('-') || word.value == "-" {
            operands.push(word);
        } else if options.has_valued(option) {
            let is_script = ["-f", "--file", "-e", "--regexp", "--expression"].contains(&option);
            // After the pattern of a search, Claude Code takes an option's value for a path.
            let is_late = listed("searches", program) && !operands.is_empty() && !is_script;
            if option == word.value && !is_late {
                rest.next();
            }
            lacks_script &= !is_script;
        }
    }
    operands.into_iter().skip(usize::from(lacks_script)).collect()
}

/// The values of those of `options` that are given, after the option or `=`. With `sees_joined`, as in `-fFILE` too.
fn values_of(options: &[&str], arguments: &[Word], sees_joined: bool) -> Vec<Word> {
    let mut values = Vec::new();
    for (at, word) in arguments.iter().enumerate().take_while(|(_, word)| word.value != "--") {
        for option in options {
            let Some(rest) = word.value.strip_prefix(option) else { continue };
            if rest.is_empty() {
                values.extend(arguments.get(at + 1).cloned());
            } else if option.starts_with("--") {
                values.extend(rest.strip_prefix('=').map(Word::literal));
            } else if sees_joined {
                values.push(Word::literal(rest));
            }
        }
    }
    values
}

/// The arguments of `find` that name files. With `anywhere`, they may follow its tests too.
fn operands_of_find(arguments: &[Word], anywhere: bool) -> Vec<&Word> {
    let (mut paths, mut is_first, mut rest) = (Vec::new(), true, arguments.iter());
    while let Some(word) = rest.next() {
        match &*word.value {
            "-H" | "-L" | "-P" | "--" => continue,
            test if test.starts_with("-newer") || listed("paths find", test) => {
                paths.extend(rest.next())
            }
            test if listed("no paths find", test) => _ = rest.next(),
            test if test.starts_with(['-', '(', ')', '!']) => {}
            _ => {
                paths.extend((is_first || anywhere).then_some(word));
                continue;
            }
        }
        is_first = false;
    }
    paths
}

fn program(command: &Command) -> &str {
    command.innermost().first().map_or("", |word| &word.value)
}

/// Whether the program cannot tell where this change of folder leads. `CDPATH` could send `cd src` anywhere.
fn loses_folder(change: &Command) -> bool {
    let is_anchored =
        |target: &str| target.starts_with(['/', '~']) || target.split('/').next() == Some(".");
    program(change) != "cd"
        || change.innermost()[1..].last().is_some_and(|target| !is_anchored(&target.value))
}

/// Whether what the command reads depends on the folder.
fn reads_from_folder(command: &Command) -> bool {
    let name = program(command);
    if name == "cd" || !(listed("reads", name) || name == "sed") {
        return false;
    }
    let arguments = &command.innermost()[1..];
    let paths = operands(name, arguments);
    let recurses = |word: &Word| word.value.starts_with('-') && word.value.contains(['r', 'R']);
    if paths.is_empty() {
        ["ls", "find", "rg"].contains(&name)
            || listed("searches", name) && arguments.iter().any(recurses)
    } else {
        paths.iter().any(|path| !path.value.starts_with(['/', '~']))
    }
}

impl Permissions<'_> {
    /// A finding for each path or change of folder that stands in the way or that a rule opens.
    pub(super) fn check_paths(&self, line: &Line) -> Vec<Finding> {
        let thorough = self.has(since::MORE_PATHS);
        let changes: Vec<_> = line
            .commands
            .iter()
            .filter(|command| listed("change folder", program(command)))
            .filter(|command| !self.is_idle_cd(command))
            .collect();
        let moves = changes.iter().any(|command| {
            program(command) != "cd"
                || self.destination(command, self.host.cwd()) != self.host.cwd()
        });
        let mut findings = Vec::new();
        if let [_, second, ..] = changes[..] {
            findings.push(Finding::new(
                Rank::NotAllowed,
                &second.text_from(0),
                "the line changes folder more than once",
            ));
            if !thorough {
                return findings;
            }
        }
        let mut folder = self.host.cwd().to_owned();
        for index in 0..=line.commands.len() {
            let mut found = Vec::new();
            for redirection in
                line.redirections.iter().filter(|redirection| redirection.after == index)
            {
                let target = &redirection.target;
                if redirection.writes {
                    found.extend(self.check_path(target, Access::Redirect, moves, &folder));
                } else if thorough {
                    found.extend(self.check_path(target, Access::Read, moves, &folder));
                    found.extend(moves.then(|| {
                        Finding::new(
                            Rank::NotAllowed,
                            &target.text,
                            "the line changes folder and redirects its input",
                        )
                    }));
                }
            }
            if let Some(command) = index.checked_sub(1).map(|index| &line.commands[index]) {
                found.extend(self.check_operands(command, moves, &folder));
                if program(command) == "cd" {
                    folder = self.destination(command, &folder);
                }
            }
            // An older release stops at a command's first objection, and so can miss a denied path.
            if let Some(first) =
                found.iter().position(|finding| finding.rank != Rank::Allowed).filter(|_| !thorough)
            {
                found.truncate(first + 1);
            }
            findings.extend(found);
        }
        if changes.iter().copied().any(loses_folder) && self.guards_unseen_reads() {
            let reason = "the line changes folder in a way that Claude Code does not follow, and there are Read deny rules; `cd ./folder` is followed";
            let reads = line.commands.iter().filter(|command| reads_from_folder(command));
            findings.extend(
                reads.map(|read| Finding::new(Rank::NotAllowed, &read.text_from(0), reason)),
            );
        }
        findings
    }

    /// Whether a read is asked about if its path is not known, since a deny rule might cover it.
    pub(super) fn guards_unseen_reads(&self) -> bool {
        self.has(since::UNSEEN_READS_ASK)
            && self.find(Decision::Deny, |rule| rule.content_for("Read").is_some()).is_some()
    }

    /// Whether the command is `cd` and the working folder's full name, which the program drops.
    pub(super) fn is_idle_cd(&self, command: &Command) -> bool {
        matches!(&command.words[..], [cd, folder] if cd.text == "cd" && Path::new(&folder.text) == self.host.cwd())
    }

    fn destination(&self, cd: &Command, from: &Path) -> PathBuf {
        let target = operands("cd", &cd.innermost()[1..]).first().map_or("~", |word| &word.value);
        self.seen_from(from, target)
    }

    fn seen_from(&self, folder: &Path, path: &str) -> PathBuf {
        self.host.absolute(if path.starts_with('~') {
            self.host.resolve(path)
        } else {
            folder.join(path)
        })
    }

    fn check_operands(&self, command: &Command, moves: bool, folder: &Path) -> Vec<Finding> {
        let Some((first, mut arguments)) = command.innermost().split_first() else {
            return Vec::new();
        };
        let objection = |reason| Finding::new(Rank::NotAllowed, &command.text_from(0), reason);
        let (mut name, mut findings) = (first.value.clone(), Vec::new());
        if name == "git" {
            findings.extend(moves.then(|| {
                objection(
                    "the line changes folder and runs git, which could run that folder's hooks",
                )
            }));
            if let Some((verb, rest)) = arguments.split_first() {
                (name, arguments) = (format!("git-{}", verb.value), rest);
            }
        }
        let thorough = self.has(since::MORE_PATHS);
        let values: Vec<_> = arguments.iter().map(|word| &*word.value).collect();
        let access = match &*name {
            name if !thorough
                && listed("paths checked later", name)
                && !values.contains(&"--no-index") =>
            {
                return findings;
            }
            "tee" if !self.has(since::TEE_WRITES) => return findings,
            "sed" if sed_only_prints(&values) => Access::Read,
            "sed" | "cp" | "mv" if thorough => Access::Both,
            name if listed("writes", name) => Access::Write,
            name if listed("reads", name) => Access::Read,
            _ => return findings,
        };
        let is_unclear =
            ["cp", "mv"].contains(&&*name) && values.iter().any(|value| value.starts_with('-'));
        if is_unclear {
            findings
                .push(objection("with an option, it is not clear which files cp or mv changes"));
        }
        let home = [Word::literal("~")];
        let mut options = Vec::new();
        if List::named(&format!("paths {name}")).has("SCRIPT") {
            options.extend(["-f", "--file"]);
        }
        if thorough {
            options.extend(List::named(&format!("files {name}")).words());
        }
        if self.has(since::EVERY_NAMED_FILE) {
            options.extend(List::named(&format!("later files {name}")).words());
        }
        let named = values_of(&options, arguments, thorough);
        let mut paths = Vec::from_iter(&named);
        paths.extend(match &*name {
            "find" => operands_of_find(arguments, self.has(since::EVERY_NAMED_FILE)),
            "cd" if arguments
                .iter()
                .all(|word| word.value.starts_with('-') && word.value != "-") =>
            {
                vec![&home[0]]
            }
            _ => operands(&name, arguments),
        });
        for (index, word) in paths.iter().enumerate() {
            let is_destination = name != "sed" && index + 1 == paths.len();
            let access =
                if access == Access::Both && is_destination { Access::Write } else { access };
            let finding = self.check_path(word, access, moves, folder);
            findings.extend(finding.filter(|finding| !is_unclear || finding.rank == Rank::Denied));
        }
        findings
    }

    /// `moves` says whether the line changes folder anywhere, and `folder` where it is by now.
    fn check_path(
        &self,
        word: &Word,
        access: Access,
        moves: bool,
        folder: &Path,
    ) -> Option<Finding> {
        let objection = |reason| Some(Finding::new(Rank::NotAllowed, &word.text, reason));
        let (writes, thorough) = (access != Access::Read, self.has(since::MORE_PATHS));
        let is_glob = word.value.contains(['*', '?', '[']);
        let other_home = word.value.starts_with('~')
            && (!Path::new(&word.value).starts_with("~")
                || access == Access::Redirect && !thorough);
        if word.value.contains(['$', '`'])
            || other_home
            || word.is_dynamic && access == Access::Redirect
        {
            return objection("the path is not known before the line runs");
        }
        if writes && is_glob {
            return objection("a path that is written has a wildcard");
        }
        let mut steps = Path::new(&word.value)
            .components()
            .skip_while(|step| !matches!(step, Component::Normal(_)));
        let turns_back = steps.any(|step| step == Component::ParentDir);
        let text = if is_glob { folder_of_glob(&word.value) } else { &word.value };
        let path = Names::of(self.host, text);
        let moved = (thorough && folder != self.host.cwd())
            .then(|| Names::of(self.host, self.seen_from(folder, text)));
        let tools: &[&str] = match access {
            Access::Read => &["Read"],
            Access::Both => &["Edit", "Read"],
            Access::Write | Access::Redirect => &["Edit"],
        };
        for name in [&path]
            .into_iter()
            .chain(&moved)
            .filter(|_| thorough || !(turns_back || writes && moves))
        {
            if let Some(rule) =
                tools.iter().find_map(|tool| self.find_path(Decision::Deny, tool, name))
            {
                return Some(
                    Finding::by(rule, &word.text).because("a deny rule matches a path in the line"),
                );
            }
        }
        if turns_back {
            return objection("the path has .. after a folder's name, which could be a link");
        }
        if writes && moves {
            return objection("the line changes folder and writes");
        }
        if writes && path.is_protected() {
            return Some(Finding::new(Rank::Protected, &word.text, PROTECTED));
        }
        let is_inside = self.is_inside(&path);
        if is_inside && (access != Access::Redirect || self.mode() == Mode::AcceptEdits) {
            return None;
        }
        let (tool, rule) = if writes {
            ("Edit", self.find_path(Decision::Allow, "Edit", &path))
        } else {
            ("Read", self.find_readable(&path))
        };
        let reason = match rule {
            Some(rule) => return Some(Finding::by(rule, &word.text)),
            None if is_inside => "output goes to a file, and no Edit rule allows that",
            None if writes => {
                "the line writes outside the working folders, and no Edit rule allows that"
            }
            None => "the line reads outside the working folders, and no Read rule allows that",
        };
        objection(reason).map(|finding| finding.wanting(self.rules_for(tool, &path)))
    }

    /// Whether `command` removes the home, a working folder or the like.
    pub(super) fn is_critical_removal(&self, line: &Line, command: &Command) -> bool {
        let Some((first, arguments)) = command.innermost().split_first() else { return false };
        let thorough = self.has(since::PARTS_OF_OPAQUE_LINES);
        if thorough
            && ["bash", "sh", "zsh"].contains(&base_name(&first.value))
            && let [option, script, ..] = arguments
            && option.value == "-c"
            && let Ok(inner) = self.parse(&script.value)
        {
            return inner.commands.iter().any(|command| self.is_critical_removal(&inner, command));
        }
        if !["rm", "rmdir"].contains(&base_name(&first.value)) {
            return false;
        }
        let is_seen = thorough
            || command.is_substituted
            || !line.has_group && !arguments.iter().any(|word| word.is_dynamic);
        let is_recursive = arguments
            .iter()
            .any(|word| word.value.starts_with('-') && word.value.contains(['r', 'R']));
        let moves = line.commands.iter().any(|command| {
            program(command) == "cd"
                && self.destination(command, self.host.cwd()) != self.host.cwd()
        });
        operands("rm", arguments).iter().any(|word| {
            let target = &*word.value;
            let mut folder = target.trim_end_matches('/');
            while let Some(rest) =
                folder.strip_suffix('*').filter(|rest| rest.is_empty() || rest.ends_with('/'))
            {
                folder = rest.trim_end_matches('/');
            }
            let empties = folder.len() < target.trim_end_matches('/').len();
            if word.is_dynamic && target.starts_with(['$', '`']) {
                if target.starts_with("$(") || target.starts_with('`') {
                    return thorough && is_recursive && folder.ends_with([')', '`']);
                }
                // With the variable empty, this would start at the root. `${NAME:?}` guards against that.
                let starts_at_root = |(name, rest): (&str, &str)| {
                    !name.contains(":?") && (rest.is_empty() || rest.starts_with(['*', '$']))
                };
                return (thorough || !command.is_nested)
                    && target.split_once('/').is_some_and(starts_at_root);
            }
            let path = self.seen_from(
                if target.starts_with('/') { Path::new("/") } else { self.host.cwd() },
                folder,
            );
            let is_vital = path.components().count() <= 2
                || path == self.host.home()
                || self.host.cwd().starts_with(&path);
            is_seen
                && (is_vital
                    || empties
                        && (moves && !target.starts_with(['/', '~'])
                            || self.folders().iter().any(|working| working.given() == path)))
        })
    }
}

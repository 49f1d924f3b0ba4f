//! A shell line as Claude Code sees it: its simple commands, and whatever hides them.
//!
//! The program reasons in the node kinds of tree-sitter's Bash grammar, so that is the parser here.

use std::collections::HashMap;

use tree_sitter::{Node, Parser};

use super::hidden::{STEERS, is_evaluated, is_special, is_steering};
use super::word::Word;
use crate::claude::can::lists::listed;

/// The longest line that is parsed. It is also the longest that the program parses.
const MAX_BYTES: usize = 10_000;
/// How deep a syntax tree may be. Each `&&` or `||` of a chain adds a level.
const MAX_DEPTH: usize = 200;
/// How many of `|`, `${` and `<<` a line may hold. The parser's time grows with their square.
const MAX_COSTLY_MARKS: usize = 1_000;
const MAX_COMMANDS: usize = 256;
/// A longer value of a variable is taken as not known, since each assignment can multiply it.
const MAX_VALUE_BYTES: usize = 256;

#[derive(Default)]
pub(super) struct Line {
    pub(super) commands: Vec<Command>,
    pub(super) redirections: Vec<Redirection>,
    /// Why the program cannot tell what the line would run.
    pub(super) opaque: Option<&'static str>,
    /// Why it cannot tell what one of the commands would run, though it can read the line.
    pub(super) runs_text: Option<&'static str>,
    /// Why no `Bash(…)` rule allows the line, as with `&` or `( )`.
    pub(super) detached: Option<&'static str>,
    pub(super) has_group: bool,
    pub(super) has_for_loop: bool,
    /// Why only a later release cannot tell what the line would run.
    pub(super) newly_opaque: Option<&'static str>,
    /// The variables that assignments of their own, loops and builtins set.
    pub(super) assigned: Vec<String>,
    has_redirection: bool,
    /// Whether there is more to it than words, simple redirections and the usual operators, on one line.
    pub(super) is_fancy: bool,
    /// Whether it has a loop, a condition, a group or a fault, so that it is no mere chain.
    pub(super) is_nested: bool,
    /// The operators between the outermost commands.
    pub(super) operators: Vec<&'static str>,
}

/// A simple command, without its redirections.
pub(super) struct Command {
    pub(super) words: Vec<Word>,
    /// How many of the words are assignments in front of the program.
    pub(super) assignments: usize,
    pub(super) is_substituted: bool,
    /// Whether it is inside a loop, a condition or a group.
    pub(super) is_nested: bool,
}

impl Command {
    /// As written, from the word at `start` on.
    pub(super) fn text_from(&self, start: usize) -> String {
        let mut text = String::new();
        for (index, word) in self.words[start..].iter().enumerate() {
            text.push_str(if index == 0 { "" } else { &word.gap });
            text.push_str(&word.text);
        }
        text
    }
}

pub(super) struct Redirection {
    pub(super) writes: bool,
    pub(super) target: Word,
    /// How many commands the line has up to the one that is redirected.
    pub(super) after: usize,
}

impl Line {
    /// Fails, with the reason, past a limit.
    pub(super) fn parse(source: &str, home: &str, cwd: &str) -> Result<Self, &'static str> {
        if source.len() > MAX_BYTES {
            return Err("the line is longer than 10,000 bytes, which is too long to parse");
        }
        if ["|", "${", "<<"].iter().map(|mark| source.matches(mark).count()).sum::<usize>()
            > MAX_COSTLY_MARKS
        {
            return Err("the line has more than 1,000 of |, ${ and <<, which is too many to parse");
        }
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_bash::LANGUAGE.into())
            .expect("the grammar suits the parser");
        // Only ASCII has a meaning in the shell, and the grammar's scanner is not safe on the rest.
        let ascii: Vec<u8> =
            source.bytes().map(|byte| if byte.is_ascii() { byte } else { b'%' }).collect();
        let tree = parser.parse(&ascii, None).expect("nothing cancels the parser");
        // Brackets that are never closed give a flat tree.
        let is_unclosed =
            tree.root_node().has_error() && source.matches(['(', '{']).count() > MAX_DEPTH;
        if is_unclosed || is_too_deep(tree.root_node()) {
            return Err("the line nests more than 200 levels deep, which is too deep to parse");
        }
        let (line, variables) = Default::default();
        let mut reader = Reader { source, home, cwd, line, variables, substitutions: 0, blocks: 0 };
        if tree.root_node().has_error() {
            reader.hide("the line has a syntax error");
            reader.line.is_nested = true;
        }
        reader.look_at_text();
        reader.statement(tree.root_node());
        if reader.line.has_redirection && !reader.variables.is_empty() {
            reader.line.newly_opaque = Some("the line sets a variable and has a redirection");
        }
        if reader.line.commands.len() > MAX_COMMANDS {
            return Err("the line has more than 256 commands, which is too many to judge");
        }
        Ok(reader.line)
    }

    pub(super) fn outermost(&self) -> impl Iterator<Item = &Command> {
        self.commands.iter().filter(|command| !command.is_substituted)
    }

    /// A chain with single spaces round its operators, from the first command's word at `start` on.
    pub(super) fn respaced(&self, start: usize) -> Option<String> {
        let mut commands = self.outermost();
        let mut text = commands
            .next()
            .filter(|_| !self.is_nested && !self.operators.contains(&"&"))?
            .text_from(start);
        for (operator, command) in self.operators.iter().zip(commands) {
            text.extend([" ", operator, " ", &command.text_from(0)]);
        }
        Some(text)
    }

    pub(super) fn has_pipeline(&self) -> bool {
        !self.is_nested && self.detached.is_none() && self.operators.contains(&"|")
    }
}

fn is_too_deep(root: Node<'_>) -> bool {
    let (mut cursor, mut depth) = (root.walk(), 0);
    while depth <= MAX_DEPTH {
        if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return false;
            }
            depth -= 1;
        }
    }
    true
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// Walks the syntax tree, and fills in the line.
pub(super) struct Reader<'a> {
    pub(super) source: &'a str,
    pub(super) home: &'a str,
    pub(super) cwd: &'a str,
    pub(super) line: Line,
    /// What the line has assigned so far, with the value if that is literal.
    pub(super) variables: HashMap<&'a str, Option<String>>,
    /// How many substitutions enclose the node at hand.
    pub(super) substitutions: usize,
    /// How many loops, conditions and groups do.
    blocks: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn text(&self, node: Node<'_>) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub(super) fn hide(&mut self, reason: &'static str) {
        self.line.opaque.get_or_insert(reason);
    }

    /// What the program objects to before it parses, so in quotes too.
    fn look_at_text(&mut self) {
        let source = self.source;
        let is_odd = |c: char| {
            (c.is_control() || c.is_whitespace() || "\u{200B}\u{FEFF}".contains(c))
                && !" \t\n".contains(c)
        };
        let joins_words = |(at, _)| !source[..at].ends_with([' ', '\t', '\\']);
        let names_descriptor = |(at, _): (usize, &str)| {
            let Some(rest) = source[..at].strip_suffix('}') else { return false };
            let before = rest.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            before.len() < rest.len() && before.ends_with(" {")
        };
        if source.contains(is_odd) {
            self.hide("the line has a control character or an unusual space");
        } else if source.contains("\\ ")
            || source.contains("\\\t")
            || source.match_indices("\\\n").any(joins_words)
        {
            self.hide("the line has a backslash before a blank");
        } else if source.match_indices(['<', '>']).any(names_descriptor) {
            self.hide("the line has a redirection that sets a variable");
        } else if source.contains("~[") {
            self.hide("the line has ~[, which zsh would expand to a folder");
        }
    }

    pub(super) fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "program" | "list" | "pipeline" => self.chain(node),
            "command" | "declaration_command" | "unset_command" | "test_command" => {
                self.command(node)
            }
            "variable_assignment" => self.assignment(node),
            "redirected_statement" => {
                match node.child_by_field_name("body").map(|body| body.kind()) {
                    None => _ = self.line.detached.get_or_insert(REDIRECTION_FIRST),
                    Some("while_statement" | "for_statement" | "if_statement") => {
                        self.hide("the line redirects a loop or a condition");
                    }
                    Some(_) => {}
                }
                self.inside(node);
            }
            "file_redirect" => self.redirection(node),
            "heredoc_redirect" => self.here_document(node),
            "herestring_redirect" => {
                self.line.is_fancy = true;
                for word in children(node).into_iter().filter(|child| child.is_named()) {
                    self.word(word);
                }
            }
            "comment" => self.line.is_fancy = true,
            "for_statement" => self.for_loop(node),
            "subshell" => {
                self.nest(node);
                if self.substitutions == 0 {
                    self.line.has_group = true;
                    self.line.detached.get_or_insert("the line has a ( ) group");
                }
            }
            "if_statement" | "elif_clause" | "else_clause" | "while_statement" | "do_group"
            | "negated_command" => self.nest(node),
            "command_substitution" | "process_substitution" => {
                self.hide("the line has a substitution, whose result is not known");
                self.substitution(node);
            }
            kind => {
                self.hide(match kind {
                    "compound_statement" => "the line has a { } group or arithmetic",
                    "case_statement" => "the line has a case statement",
                    "function_definition" => "the line defines a function",
                    _ => "the line has syntax that Claude Code does not look into",
                });
                self.nest(node);
            }
        }
    }

    fn nest(&mut self, node: Node<'_>) {
        self.line.is_fancy = true;
        self.line.is_nested |= self.substitutions == 0;
        self.blocks += 1;
        self.inside(node);
        self.blocks -= 1;
    }

    pub(super) fn inside(&mut self, node: Node<'_>) {
        for child in children(node) {
            if child.is_named() {
                self.statement(child);
            } else if child.kind() == "&" {
                self.line.detached.get_or_insert(BACKGROUND);
            }
        }
    }

    pub(super) fn substitution(&mut self, node: Node<'_>) {
        self.line.is_fancy = true;
        self.substitutions += 1;
        self.inside(node);
        self.substitutions -= 1;
    }

    fn chain(&mut self, node: Node<'_>) {
        let is_program = node.kind() == "program";
        // Whether a command has ended and no operator has followed it yet.
        let (mut is_open, mut end) = (false, if is_program { 0 } else { node.start_byte() });
        for child in children(node) {
            let gap = self.source.get(end..child.start_byte()).unwrap_or_default();
            let is_command = child.is_named() && child.kind() != "comment";
            self.line.is_fancy |= gap.contains('\n');
            if is_command && is_open {
                self.operator(";");
            }
            if child.is_named() {
                self.statement(child);
                is_open |= is_command;
            } else {
                self.operator(child.kind());
                is_open = false;
            }
            end = child.end_byte();
        }
        self.line.is_fancy |= is_program
            && (!is_open || self.source.get(end..).is_some_and(|rest| rest.contains('\n')));
    }

    fn operator(&mut self, operator: &'static str) {
        if operator == "&" {
            self.line.detached.get_or_insert(BACKGROUND);
        }
        self.line.is_fancy |= operator == "|&";
        if self.substitutions == 0 {
            self.line.operators.push(operator);
        }
    }

    fn command(&mut self, node: Node<'_>) {
        // It takes its place before the commands that are substituted into it.
        let index = self.push(Vec::new(), 0);
        let (mut words, mut assignments, mut end) = (Vec::new(), 0, node.start_byte());
        let mut pending = children(node);
        pending.reverse();
        self.line.is_fancy |= node.kind() == "test_command";
        while let Some(child) = pending.pop() {
            match child.kind() {
                "command_name"
                | "unary_expression"
                | "binary_expression"
                | "parenthesized_expression" => {
                    pending.extend(children(child).into_iter().rev());
                }
                "file_redirect" => {
                    self.line.detached.get_or_insert(REDIRECTION_FIRST);
                    self.statement(child);
                }
                "herestring_redirect" | "comment" => self.statement(child),
                "subshell" => {
                    self.hide("the line has a group after a command's name");
                    self.statement(child);
                }
                kind => {
                    if kind == "variable_assignment" && assignments == words.len() {
                        assignments += 1;
                    }
                    let mut word = self.word(child);
                    if assignments > words.len()
                        && let Some((name, value)) = word.value.split_once('=')
                        && (name == "IFS" || is_evaluated(name, value))
                    {
                        self.hide(STEERS);
                    }
                    if word.text == "=" && node.kind() == "command" {
                        self.hide("the line has a lone =, which Claude Code cannot parse");
                    }
                    let gap = self.source.get(end..child.start_byte()).unwrap_or_default();
                    self.line.is_fancy |= gap.contains('\n');
                    word.gap =
                        if gap.trim_matches([' ', '\t']).is_empty() { gap } else { " " }.to_owned();
                    words.push(word);
                    end = child.end_byte();
                }
            }
        }
        self.line.commands[index].words = words;
        self.line.commands[index].assignments = assignments;
    }

    fn push(&mut self, words: Vec<Word>, assignments: usize) -> usize {
        self.line.commands.push(Command {
            words,
            assignments,
            is_substituted: self.substitutions > 0,
            is_nested: self.blocks > 0,
        });
        self.line.commands.len() - 1
    }

    /// An assignment that stands alone, and so lasts.
    fn assignment(&mut self, node: Node<'_>) {
        let name = node.child_by_field_name("name").map_or("", |name| self.text(name));
        self.line.assigned.push(name.to_owned());
        if is_steering(name) {
            self.hide(STEERS);
        }
        let word = self.word(node);
        let value = word.value.split_once('=').map(|(_, value)| value.to_owned());
        if value.as_ref().is_some_and(|value| is_evaluated(name, value)) {
            self.hide("the line assigns text to a variable that the shell evaluates");
        }
        self.variables.insert(
            name,
            value.filter(|value| {
                !word.is_dynamic && self.blocks == 0 && value.len() <= MAX_VALUE_BYTES
            }),
        );
        self.push(vec![word], 1);
    }

    fn for_loop(&mut self, node: Node<'_>) {
        self.line.has_for_loop = true;
        self.line.is_fancy = true;
        self.line.is_nested |= self.substitutions == 0;
        if self.text(node).starts_with("select") {
            self.hide("the line has a select statement");
        }
        for child in children(node).into_iter().filter(|child| child.is_named()) {
            match child.kind() {
                "variable_name" => {
                    let name = self.text(child);
                    if is_special(name)
                        || listed("no loop variables", name)
                        || listed("known variables", name)
                    {
                        self.hide(STEERS);
                    }
                    self.variables.remove(name);
                    self.line.assigned.push(name.to_owned());
                }
                "do_group" | "compound_statement" | "comment" => self.statement(child),
                "command_substitution" => self.substitution(child),
                _ => _ = self.word(child),
            }
        }
    }

    fn redirection(&mut self, node: Node<'_>) {
        let operator = children(node)
            .into_iter()
            .find(|child| !child.is_named())
            .map_or("", |child| child.kind());
        let targets: Vec<_> =
            node.children_by_field_name("destination", &mut node.walk()).collect();
        let after = self.line.commands.len();
        self.line.has_redirection = true;
        let mut targets: Vec<_> = targets.into_iter().map(|target| self.word(target)).collect();
        let Some(target) = targets.pop().filter(|_| targets.is_empty()) else {
            return self.hide("the line has a redirection without exactly one target");
        };
        self.line.is_fancy |= operator.starts_with('&') || operator == ">|" || operator == "<&";
        let is_descriptor =
            operator.ends_with('&') && target.value.bytes().all(|byte| byte.is_ascii_digit());
        if !is_descriptor && target.value != "/dev/null" {
            self.line.redirections.push(Redirection {
                writes: operator.contains('>'),
                target,
                after,
            });
        }
    }

    fn here_document(&mut self, node: Node<'_>) {
        self.line.is_fancy = true;
        for child in children(node).into_iter().filter(|child| child.is_named()) {
            match child.kind() {
                "heredoc_start" if !self.text(child).starts_with(['\'', '"', '\\']) => {
                    self.hide("the line has a here-document whose marker is not quoted");
                }
                "heredoc_start" | "heredoc_end" | "file_descriptor" => {}
                "heredoc_body" => {
                    for part in
                        children(child).into_iter().filter(|part| part.kind() != "heredoc_content")
                    {
                        self.word(part);
                    }
                }
                _ => {
                    self.hide("the line goes on after a here-document's marker");
                    self.line.is_nested = true;
                    self.statement(child);
                }
            }
        }
    }
}

const REDIRECTION_FIRST: &str = "the line has a redirection before its command";
const BACKGROUND: &str = "the line runs something in the background";

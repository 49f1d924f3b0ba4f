//! A word of a shell line, with its quotes removed.

use tree_sitter::Node;

use super::line::{Reader, children};
use crate::claude::can::lists::listed;

#[derive(Clone, Default)]
pub(super) struct Word {
    /// As written.
    pub(super) text: String,
    /// The blanks before it.
    pub(super) gap: String,
    /// What the program would get. An expansion whose result is not known stays as written.
    pub(super) value: String,
    pub(super) is_dynamic: bool,
    /// Whether it has `*`, `?` or `[` outside quotes.
    pub(super) is_glob: bool,
    /// The characters outside quotes.
    bare: String,
}

impl Word {
    pub(super) fn literal(text: &str) -> Self {
        Self { text: text.to_owned(), value: text.to_owned(), ..Self::default() }
    }
}

const VARIABLE: &str = "the line has a variable, whose value is not known";

impl Reader<'_> {
    pub(super) fn word(&mut self, node: Node<'_>) -> Word {
        let mut word = Word { text: self.text(node).to_owned(), ..Word::default() };
        self.piece(node, &mut word);
        word.is_glob = word.bare.contains(['*', '?', '[']) && node.is_named();
        self.line.is_fancy |= word.bare.contains(['{', '}', '[', ']', '!'])
            || word.bare.starts_with(['~', '='])
            || word.bare.contains("=~")
            || !word.bare.is_ascii();
        let braced = word.bare.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}'));
        if braced.is_some_and(|(inside, _)| inside.contains([',', '"']) || inside.contains("..")) {
            self.hide("the line has a brace expansion");
        } else if word.bare.contains('\n') {
            self.hide("the line has a backslash at the start of a command");
        } else if word.bare.starts_with('=') && word.bare[1..].starts_with(char::is_alphabetic) {
            self.hide("the line has a word that zsh would expand to a program's path");
        } else if word.value.split('\n').skip(1).any(|line| line.trim_start().starts_with('#')) {
            self.hide("the line has quoted text with a line that starts with #");
        } else if word.value.contains("/proc/") && word.value.contains("/environ") {
            self.hide("the line names the environment of a process");
        }
        word
    }

    fn piece(&mut self, node: Node<'_>, word: &mut Word) {
        let text = self.text(node);
        match node.kind() {
            "concatenation" => children(node).into_iter().for_each(|child| self.piece(child, word)),
            "variable_assignment" => {
                self.line.is_fancy = true;
                for child in children(node) {
                    if child.kind() == "command_substitution" {
                        self.substitution(child);
                        keep_as_written(self.text(child), word);
                    } else if child.kind() == "string" {
                        self.quoted(child, word, true);
                    } else {
                        self.piece(child, word);
                    }
                }
            }
            "raw_string" => {
                word.bare.push('"');
                word.value.push_str(text.get(1..text.len().saturating_sub(1)).unwrap_or_default());
            }
            "string" => self.quoted(node, word, false),
            "simple_expansion" => self.variable(text, word, false),
            "arithmetic_expansion" => self.arithmetic(node, word),
            "word" | "number" | "variable_name" | "test_operator" | "extglob_pattern" | "regex"
            | "file_descriptor"
                if node.child_count() == 0 =>
            {
                unquoted(text, word)
            }
            "$" if self.source.get(node.end_byte()..).is_some_and(|rest| rest.starts_with('"')) => {
                self.hide("the line has text that the shell would translate");
                unquoted(text, word);
            }
            _ if !node.is_named() => unquoted(text, word),
            "command_substitution" | "process_substitution" => {
                self.statement(node);
                keep_as_written(text, word);
            }
            kind => {
                self.hide(match kind {
                    "expansion" => VARIABLE,
                    "brace_expression" => "the line has a brace expansion",
                    _ => "the line has a word whose value is not known",
                });
                self.substitution(node);
                keep_as_written(text, word);
            }
        }
    }

    /// Text in double quotes. What is not known may be part of it, but unless it is assigned, not all.
    fn quoted(&mut self, node: Node<'_>, word: &mut Word, is_assigned: bool) {
        word.bare.push('"');
        let (mut at, mut has_literal, mut has_unknown) = (node.start_byte() + 1, false, false);
        let mut known_length = 0;
        let expansions = children(node)
            .into_iter()
            .filter(|child| child.is_named() && child.kind() != "string_content");
        for child in expansions {
            // The grammar counts the blanks before an expansion as part of it.
            let text = self.text(child).trim_start();
            let literal = self.source.get(at..child.end_byte() - text.len()).unwrap_or_default();
            in_double_quotes(literal, word);
            has_literal |= !literal.trim().is_empty();
            at = child.end_byte();
            known_length += literal.chars().count();
            let before = word.value.len();
            let was_dynamic = std::mem::take(&mut word.is_dynamic);
            match child.kind() {
                "simple_expansion" => self.variable(text, word, true),
                "command_substitution" if self.is_quoted_text(child) => {
                    self.line.is_fancy = true;
                    word.value.push_str("(a here-document)");
                }
                "command_substitution" => {
                    self.substitution(child);
                    keep_as_written(text, word);
                }
                "arithmetic_expansion" => {
                    self.hide("the line has arithmetic in quotes");
                    self.arithmetic(child, word);
                }
                _ => self.piece(child, word),
            }
            if !word.is_dynamic {
                known_length += word.value.len() - before;
            }
            has_unknown |= word.is_dynamic;
            word.is_dynamic |= was_dynamic;
        }
        let literal = self.source.get(at..node.end_byte().saturating_sub(1)).unwrap_or_default();
        in_double_quotes(literal, word);
        has_literal |= !literal.trim().is_empty();
        known_length += literal.chars().count();
        if has_unknown && (!has_literal || known_length < 2) && !is_assigned {
            self.hide("the line has a word that is little more than a variable or a substitution");
        }
    }

    /// Whether `node` is `$(cat <<'EOF' … )`, which is mere text.
    fn is_quoted_text(&self, node: Node<'_>) -> bool {
        let [_, statement, _] = children(node)[..] else { return false };
        let [command, document] = children(statement)[..] else { return false };
        let [_, marker, rest @ ..] = &children(document)[..] else { return false };
        self.text(command) == "cat"
            && marker.kind() == "heredoc_start"
            && self.text(*marker).starts_with(['\'', '"', '\\'])
            && rest.iter().all(|part| ["heredoc_body", "heredoc_end"].contains(&part.kind()))
    }

    fn variable(&mut self, text: &str, word: &mut Word, is_quoted: bool) {
        self.line.is_fancy = true;
        let name = text.strip_prefix('$').unwrap_or(text);
        match self.variables.get(name) {
            Some(Some(value))
                if is_quoted
                    || !value.is_empty() && !value.contains([' ', '\t', '\n', '*', '?', '[']) =>
            {
                word.value.push_str(value);
                self.line.newly_opaque = Some("the line uses a variable that it sets");
            }
            None if name == "HOME" => word.value.push_str(self.home),
            None if name == "PWD" => {
                if !is_quoted {
                    self.hide(VARIABLE);
                }
                word.value.push_str(self.cwd);
                word.is_dynamic = true;
            }
            known => {
                if !(is_quoted && (known.is_some() || listed("known variables", name))) {
                    self.hide(VARIABLE);
                }
                keep_as_written(text, word);
            }
        }
    }

    fn arithmetic(&mut self, node: Node<'_>, word: &mut Word) {
        let text = self.text(node);
        self.line.is_fancy = true;
        if text.trim_start().starts_with("$[")
            || text
                .trim_start_matches([' ', '$'])
                .contains(|c: char| c.is_alphabetic() || "$`_".contains(c))
        {
            self.hide(VARIABLE);
            self.substitution(node);
        }
        keep_as_written(text, word);
    }
}

fn keep_as_written(text: &str, word: &mut Word) {
    word.value.push_str(text);
    word.is_dynamic = true;
}

fn unquoted(text: &str, word: &mut Word) {
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if c == '\\' {
            word.value.extend(chars.next());
            word.bare.push('\\');
        } else {
            word.value.push(c);
            word.bare.push(c);
        }
    }
}

fn in_double_quotes(text: &str, word: &mut Word) {
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let escaped = chars.next_if(|&next| c == '\\' && "$`\"\\".contains(next));
        word.value.push(escaped.unwrap_or(c));
    }
}

//! The shell's own commands, which can set variables and change how the rest of a line is read.

use super::hidden::{STEERS, is_evaluated, is_numeral, is_special};
use super::word::Word;
use crate::claude::can::lists::{List, listed};

const EVALUATES: &str = "the line gives a builtin text that the shell would evaluate";
const ODD_OPTION: &str =
    "the line gives a builtin an option that changes what it does to variables";

/// A builtin's words, read by its row `builtin NAME`.
pub(super) struct Builtin<'a> {
    name: &'a str,
    /// Each letter, with its value if it takes one.
    options: Vec<(char, &'a str)>,
    operands: Vec<&'a str>,
    has_unlisted_option: bool,
    has_dynamic_word: bool,
}

impl<'a> Builtin<'a> {
    pub(super) fn of(words: &'a [Word]) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        let name = &*program.value;
        let row = List::find(&format!("builtin {name}"))?;
        let signs: &[char] =
            if listed("declare and its like", name) { &['-', '+'] } else { &['-'] };
        let mut rest = arguments.iter().map(|word| &*word.value).peekable();
        let (mut options, mut has_unlisted_option) = (Vec::new(), false);
        while let Some(word) = rest.next_if(|word| word.len() > 1 && word.starts_with(signs)) {
            if word == "--" {
                has_unlisted_option |= name == "unset";
                break;
            }
            // A count or a signal, as in `fc -l -5` and `kill -TERM`.
            if is_numeral(word) && row.has("-NUMBER") || word.len() > 2 && row.has(word) {
                continue;
            }
            for (at, letter) in word.char_indices().skip(1) {
                let option = format!("-{letter}");
                if row.has_valued(&option) {
                    let joined = Some(&word[at + letter.len_utf8()..]).filter(|it| !it.is_empty());
                    options.push((letter, joined.or_else(|| rest.next()).unwrap_or_default()));
                    break;
                }
                has_unlisted_option |= !row.has(&option);
                options.push((letter, ""));
            }
        }
        let operands: Vec<_> = rest.collect();
        // The program finds the options of `read` after its names too.
        has_unlisted_option |= name == "read" && operands.iter().any(|word| word.starts_with('-'));
        let has_dynamic_word = arguments.iter().any(|word| word.is_dynamic);
        Some(Self { name, options, operands, has_unlisted_option, has_dynamic_word })
    }

    /// Whether it has an option with which the program was never seen.
    pub(super) fn is_unrecorded(&self) -> bool {
        // What looks like an option of `printf` is its format.
        self.has_unlisted_option && self.name != "printf"
    }

    /// The variables that get a value. What `export` sets does not count for the program.
    pub(super) fn assigned(&self) -> Vec<&'a str> {
        match self.name {
            "read" => self.values("a").chain(self.operands.iter().copied()).collect(),
            "printf" => self.values("v").collect(),
            "wait" => self.values("p").collect(),
            "getopts" => self.operands.get(1).copied().into_iter().collect(),
            "declare" | "typeset" | "local" | "readonly" => {
                self.operands.iter().filter_map(|it| Some(assignment(it)?.0)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the shell would evaluate a subscript, or a name where a number belongs.
    pub(super) fn evaluates_text(&self) -> bool {
        let has_subscript =
            |name: &&str| name.split('=').next().is_some_and(|it| it.contains(['[', '$']));
        match self.name {
            "read" => {
                self.assigned().iter().any(has_subscript)
                    || self.values("nNt").any(|value| !is_numeral(value) || value.contains('x'))
                    || self.values("p").any(starts_with_subscript)
            }
            "wait" => self.assigned().iter().any(has_subscript),
            "getopts" => self.has_dynamic_word,
            "printf" => {
                self.has_dynamic_word
                    || self.assigned().iter().any(has_subscript)
                    || self.operands.iter().copied().any(expands_in_subscript)
            }
            "unset" => self.operands.iter().any(has_subscript),
            name if listed("declarations", name) => {
                self.has_dynamic_word
                    || self
                        .operands
                        .iter()
                        .any(|word| has_subscript(word) || expands_in_subscript(word))
            }
            name => {
                listed("take a number", name)
                    && (self.has_dynamic_word
                        || self.operands.iter().copied().any(expands_in_subscript))
            }
        }
    }

    /// Why the rest of the line may not mean what it says after this.
    pub(super) fn changes_shell(&self) -> Option<&'static str> {
        if listed("declarations", self.name) {
            return self.odd_declaration();
        }
        if self.name != "unset" {
            return self.assigned().into_iter().any(is_special).then_some(STEERS);
        }
        if self.has_unlisted_option {
            Some(ODD_OPTION)
        } else if !self.operands.iter().copied().all(is_name) {
            Some(EVALUATES)
        } else {
            let is_variable = self.values("f").next().is_none();
            (is_variable && self.operands.iter().copied().any(is_special)).then_some(STEERS)
        }
    }

    fn odd_declaration(&self) -> Option<&'static str> {
        if self.has_unlisted_option {
            return Some(ODD_OPTION);
        }
        let is_declare = listed("declare and its like", self.name);
        let is_for_assignment = |&(letter, _): &(char, &str)| is_declare && "rtx".contains(letter);
        for &operand in &self.operands {
            match assignment(operand) {
                None if is_name(operand) => {}
                None => return Some(EVALUATES),
                Some(("IFS", _)) => return Some(STEERS),
                Some(("PS4", value)) if is_evaluated("PS4", value) => return Some(EVALUATES),
                Some((name, value)) if !is_name(name) || is_declare && value.starts_with('(') => {
                    return Some(EVALUATES);
                }
                Some(_) if !self.options.iter().all(is_for_assignment) => return Some(ODD_OPTION),
                Some(_) => {}
            }
        }
        None
    }

    /// The values of the options that have one of these letters.
    fn values(&self, letters: &'static str) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |(letter, _)| letters.contains(*letter)).map(|it| it.1)
    }
}

/// The two sides of `name=value` or `name+=value`.
fn assignment(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word.split_once('=')?;
    Some((name.strip_suffix('+').unwrap_or(name), value))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn starts_with_subscript(text: &str) -> bool {
    text.split_once('[').is_some_and(|(name, _)| is_name(name) || name.starts_with('-'))
}

fn expands_in_subscript(text: &str) -> bool {
    text.split_once('[').is_some_and(|(_, rest)| rest.contains(['$', '`']))
}

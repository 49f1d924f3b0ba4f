//! What can stand in front of a command: assignments, and programs that run another.

use super::hidden::is_odd_option_of_env;
use super::line::Command;
use super::read_only::is_number;
use super::word::Word;
use crate::claude::can::lists::{List, listed};
use crate::claude::can::pattern::Spelling;

/// Who looks, and so how much is seen through.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    /// An allow rule: harmless variables and wrappers.
    Allow,
    /// An allow rule of a release that takes any locale for harmless.
    AllowAnyLocale,
    /// The checks of paths and of hidden commands: any variable, and `env`.
    Checks,
    /// A deny or ask rule of a release that compares the words as they are written.
    Deny,
    /// A deny or ask rule that also sees through a program's folder and any `xargs`.
    DenyRespelled,
}

/// The name of a program without its folder.
pub(super) fn base_name(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

impl Command {
    /// The index of each word at which a command can be taken to start, the first word included.
    pub(super) fn starts(&self, sight: Sight) -> Vec<usize> {
        let mut starts = vec![0];
        let harmless = self.words[..self.assignments]
            .iter()
            .take_while(|word| is_harmless(word, sight))
            .count();
        if sight < Sight::Checks && harmless < self.assignments {
            starts.push(harmless);
        } else {
            let mut next = Some(self.assignments);
            while let Some(at) = next.filter(|&at| at < self.words.len()) {
                starts.push(at);
                // Claude Code loses track after a `nice` without options: `nice sudo rm` is no `rm`.
                if at > 0
                    && self.words[at - 1].value == "nice"
                    && listed("deny wrappers", &self.words[at].value)
                {
                    break;
                }
                next = wrapper_length(&self.words[at..], sight).map(|length| at + length);
            }
        }
        starts.dedup();
        starts
    }

    /// The rest of the command, if the word at `start` is `xargs` without options.
    pub(super) fn after_xargs(&self, start: usize) -> Option<Spelling> {
        let [xargs, next, ..] = &self.words[start..] else { return None };
        (xargs.text == "xargs" && !next.text.starts_with('-'))
            .then(|| Spelling::new(self.text_from(start + 1)))
    }

    /// The program that is run in the end, and its arguments.
    pub(super) fn innermost(&self) -> &[Word] {
        let start = self.starts(Sight::Checks).pop().unwrap_or(0);
        &self.words[start.max(self.assignments)..]
    }
}

/// Whether an allow rule looks past this assignment.
fn is_harmless(word: &Word, sight: Sight) -> bool {
    let Some((name, value)) = word.text.split_once('=') else { return false };
    let is_simple = !value.is_empty()
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./:-".contains(&byte));
    let is_locale = listed("locale variables", name)
        && (sight == Sight::AllowAnyLocale
            || ["C", "POSIX"].contains(&value)
            || value.to_lowercase().replace('-', "").ends_with(".utf8"));
    is_simple && (is_locale || listed("harmless variables", name))
}

/// How many words a wrapper takes up with its options, if `words` start with one.
fn wrapper_length(words: &[Word], sight: Sight) -> Option<usize> {
    let written = &*words[0].value;
    let name = if sight == Sight::DenyRespelled { base_name(written) } else { written };
    let is_seen = listed("wrappers", name)
        || name == "env" && sight >= Sight::Checks
        || sight >= Sight::Deny && listed("deny wrappers", name);
    if !is_seen || name == "xargs" && sight < Sight::DenyRespelled {
        return None;
    }
    let options = List::named(&format!("wrapper {name}"));
    let word = |at: usize| words.get(at).map(|word| &*word.value);
    let mut at = 1;
    while let Some(option) = word(at).filter(|word| word.starts_with('-')) {
        let stops = match name {
            "command" => {
                option.contains(['v', 'V'])
                    || sight < Sight::Deny && !["-p", "--"].contains(&option)
            }
            "timeout" => {
                let is_valued =
                    |name: Option<&str>| name.is_some_and(|name| options.has_valued(name));
                !(options.has(option)
                    || is_valued(option.split('=').next())
                    || is_valued(option.get(..2)))
            }
            "nice" => {
                let amount = if option == "-n" { word(at + 1)? } else { option };
                amount.parse::<i64>().is_err()
            }
            "stdbuf" => {
                let is_joined = option.len() > 2
                    && option.get(..2).is_some_and(|name| options.has_valued(name));
                sight < Sight::Checks && !is_joined
            }
            "env" => sight < Sight::Deny && is_odd_option_of_env(option),
            "time" => sight < Sight::DenyRespelled,
            "nohup" | "builtin" | "noglob" => sight < Sight::Deny,
            _ => false,
        };
        if stops {
            return None;
        }
        at += if options.has_valued(option) { 2 } else { 1 };
        if option == "--" {
            break;
        }
    }
    if name == "timeout" && !is_duration(word(at)?)
        || name == "stdbuf" && at == 1 && sight < Sight::Checks
    {
        return None;
    }
    at += usize::from(options.has("OPERAND"));
    if sight >= Sight::Deny || name == "env" {
        at += words.iter().skip(at).take_while(|word| word.value.contains('=')).count();
    }
    Some(at)
}

fn is_duration(text: &str) -> bool {
    let number = text.strip_suffix(['s', 'm', 'h', 'd']).unwrap_or(text);
    number.splitn(2, '.').all(is_number)
}

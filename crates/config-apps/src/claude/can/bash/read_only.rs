//! The commands that run without a rule, because they only read.

use super::hidden::is_numeral;
use super::word::Word;
use crate::claude::can::lists::{List, listed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadOnly {
    Yes,
    No,
    /// The command is, but one of these options has not been recorded.
    Unrecorded,
}

impl From<bool> for ReadOnly {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// `words` are a program and its arguments.
pub(super) fn judge(words: &[Word]) -> ReadOnly {
    let values: Vec<&str> = words.iter().map(|word| &*word.value).collect();
    let Some((&program, arguments)) = values.split_first() else { return ReadOnly::No };
    if words.iter().any(|word| word.is_dynamic)
        || words.iter().any(|word| word.is_glob) && !listed("read-only with globs", program)
    {
        return ReadOnly::No;
    }
    let has = |options: &[&str]| {
        arguments.iter().any(|argument| options.iter().any(|option| argument.starts_with(option)))
    };
    match program {
        "sed" => {
            return (sed_only_prints(arguments)
                || sed_substitutes(arguments) == Some(0)
                    && !has(&["-i", "--in-place"])
                    && !arguments.iter().any(|script| script.contains('$')))
            .into();
        }
        "xargs" => return xargs(arguments).into(),
        "printf" => return printf(arguments).into(),
        "test" => {
            return (!has(&["-a", "-o", "-v", "-R", "--"])
                && !arguments.last().is_some_and(|last| last.starts_with('-')))
            .into();
        }
        "cd" => return (!has(&["--"])).into(),
        "history" => return arguments.iter().all(|count| is_number(count)).into(),
        "uniq" => {
            return arguments
                .iter()
                .all(|option| option.starts_with('-') && *option != "--")
                .into();
        }
        "docker" if matches!(arguments, ["ps" | "images", ..]) => {
            return (!has(&["-H", "--host", "--context", "-c", "--config"])).into();
        }
        "jq" => {
            let mut rest = arguments.iter().skip_while(|argument| argument.starts_with('-'));
            return (rest.next().is_some()
                && !rest.any(|file| file.starts_with('-'))
                && !has(&["-L", "--rawfile", "--slurpfile", "--run-tests"])
                && !arguments.iter().any(|filter| reads_environment(filter)))
            .into();
        }
        _ if listed("read-only", program) => return ReadOnly::Yes,
        _ if List::named("read-only as written")
            .words()
            .any(|line| line.split('+').eq(values.iter().copied())) =>
        {
            return ReadOnly::Yes;
        }
        _ => {}
    }
    for length in (1..=values.len().min(3)).rev() {
        let name = match values[..length] {
            ["egrep" | "fgrep"] => "grep".to_owned(),
            ["sha1sum"] => "md5sum".to_owned(),
            ref words => words.join(" "),
        };
        if let Some(options) = List::find(&format!("options {name}")) {
            return with_options(&name, options, &values[length..]);
        }
    }
    ReadOnly::No
}

fn reads_environment(filter: &str) -> bool {
    filter.contains("$ENV")
        || filter.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "env")
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A command of which every option must be on a list.
fn with_options(name: &str, options: List, arguments: &[&str]) -> ReadOnly {
    let is_git = name.starts_with("git ");
    if arguments.iter().any(|argument| argument.contains('$') || is_git && argument.contains("%G"))
    {
        return ReadOnly::No;
    }
    let joined = arguments.join(" ");
    let mut formats = joined.split("--format").skip(1).chain(joined.split("--pretty").skip(1));
    let is_safe = |rest: &str| {
        let format = rest.split(['=', ' ']).nth(1).unwrap_or_default();
        rest.contains('%') || format.contains(':') || listed("formats of git", format)
    };
    if is_git && !formats.all(is_safe) {
        return ReadOnly::No;
    }
    let (mut operands, mut rest) = (Vec::new(), arguments.iter().copied());
    while let Some(argument) = rest.next() {
        if argument == "--" {
            operands.extend(&mut rest);
        } else if !argument.starts_with('-') || argument == "-" {
            operands.push(argument);
        } else if options.has_valued(argument) {
            if rest.next().is_none_or(|value| value.starts_with('-') && value.len() > 1) {
                return ReadOnly::No;
            }
        } else if !is_accepted(name, options, argument) {
            // Each known option of the command has been tried, and only the others are in doubt.
            let option = argument.split('=').next().unwrap_or(argument);
            let letters = option.get(..2).filter(|_| !option.starts_with("--")).unwrap_or(option);
            let is_known = options.has(letters)
                || options.has_valued(letters)
                || listed(&format!("refused {name}"), letters);
            return if is_known || is_git || name == "grep" {
                ReadOnly::No
            } else {
                ReadOnly::Unrecorded
            };
        }
    }
    let has = |options: &[&str]| arguments.iter().any(|argument| options.contains(argument));
    ReadOnly::from(match name {
        "git branch" => {
            operands.is_empty()
                || has(&["-l", "--list"])
                || operands.len() == 1 && has(&["--merged", "--no-merged"])
        }
        "git tag" => operands.is_empty() || has(&["-l", "--list"]),
        "git remote show" => operands.len() == 1 && has(&["-n"]),
        "git reflog" => operands.first().is_none_or(|verb| ["show", "list"].contains(verb)),
        "git remote" | "git ls-remote" | "hostname" | "ss" => operands.is_empty(),
        "man" => !operands.iter().any(|page| page.contains('/')),
        "lsof" => !operands.iter().any(|address| address.contains('@')),
        "date" => operands.iter().all(|format| format.starts_with('+')),
        "ps" => !operands.iter().any(|letters| {
            letters.contains('e') && letters.bytes().all(|byte| byte.is_ascii_alphabetic())
        }),
        _ => true,
    })
}

/// Whether an option that takes no further word is on the list.
fn is_accepted(name: &str, options: List, argument: &str) -> bool {
    if let Some((option, _)) = argument.split_once('=') {
        return options.has_valued(option);
    }
    let (letter, attached) = argument.split_at_checked(2).unwrap_or((argument, ""));
    options.has(argument)
        || name.starts_with("git ") && is_number(&argument[1..])
        || (name == "rg" || name == "grep") && options.has_valued(letter) && is_number(attached)
        || !argument.starts_with("--")
            && argument[1..].chars().all(|letter| options.has(&format!("-{letter}")))
}

/// The shell evaluates what it is to print as a number, so then every value must be one.
fn printf(arguments: &[&str]) -> bool {
    let Some((format, values)) = arguments.split_first() else { return true };
    let format = format.replace("%%", "");
    let mut conversions = format.split('%').skip(1).filter_map(|rest| {
        rest.chars().find(|&c| c == '*' || c.is_ascii_alphabetic() && !"hlLjzt".contains(c))
    });
    let are_numbers = values.iter().all(|value| is_numeral(value));
    !format.starts_with('-')
        && conversions.all(|c| c != 'n' && (are_numbers || !"*diouxXeEfFgGaA".contains(c)))
}

fn xargs(arguments: &[&str]) -> bool {
    let options = List::named("options of xargs");
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        if options.has_valued(argument) {
            if rest.next() != Some(&"{}") && *argument == "-I" {
                return false;
            }
        } else if !options.has(argument) {
            return listed("read-only after xargs", argument);
        }
    }
    true
}

fn split_options<'a>(arguments: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    arguments.iter().partition(|argument| argument.starts_with('-'))
}

/// Whether these arguments of `sed` are `-n` and line numbers, as in `-n 1,5p`.
pub(super) fn sed_only_prints(arguments: &[&str]) -> bool {
    let (options, operands) = split_options(arguments);
    let prints = |command: &str| {
        let lines = command.trim().strip_suffix('p');
        lines.is_some_and(|lines| lines.is_empty() || lines.splitn(2, ',').all(is_number))
    };
    let is_quiet = |option: &&str| ["-n", "--quiet", "--silent", "-nE", "-En"].contains(option);
    options.iter().any(is_quiet)
        && options
            .iter()
            .all(|option| is_quiet(option) || ["-E", "-r", "-z", "--"].contains(option))
        && operands.first().is_some_and(|script| script.split(';').all(prints))
}

/// How many files `sed` is given, if its script is one plain `s/a/b/`.
pub(super) fn sed_substitutes(arguments: &[&str]) -> Option<usize> {
    let (options, operands) = split_options(arguments);
    let (script, files) = operands.split_first()?;
    let [_, _, flags] = script.strip_prefix("s/")?.split('/').collect::<Vec<_>>()[..] else {
        return None;
    };
    // The program takes a blank before w or e for a command that writes or executes.
    let is_suspect = script.contains([';', '{', '}', '\n', '#', '!'])
        || !script.is_ascii()
        || [" w", " W", " e", " E"].iter().any(|text| script.contains(text));
    let is_plain = options.iter().all(|option| ["-E", "-r", "-i", "--in-place"].contains(option))
        && flags.chars().all(|flag| "gpiImM123456789".contains(flag));
    (is_plain && !is_suspect).then_some(files.len())
}

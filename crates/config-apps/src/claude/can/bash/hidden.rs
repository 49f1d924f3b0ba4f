//! Commands whose words do not show all that they do.

use super::builtins::Builtin;
use super::line::Command;
use super::word::Word;
use crate::claude::can::lists::{List, listed};

/// Why the program cannot tell what this would run.
pub(super) fn runs_text(command: &Command) -> Option<&'static str> {
    let words = command.innermost();
    let is_wrapped = command.assignments + words.len() < command.words.len();
    let (program, arguments) = words.split_first()?;
    let has = |test: &dyn Fn(&str) -> bool| arguments.iter().any(|word| test(&word.value));
    let hides = match &*program.value {
        _ if program.is_dynamic => {
            return Some("the name of a command is not known before the line runs");
        }
        "find" if arguments.iter().any(|word| word.is_glob) => {
            return Some("find has a wildcard outside quotes");
        }
        "find" => has(&|word| listed("actions of find", word)),
        "jq" => has(&jq_loads_code),
        "awk" => has(&awk_runs_code),
        "set" => arguments.iter().any(|word| word.is_dynamic),
        "env" => has(&is_odd_option_of_env),
        "test" | "[" | "[[" => tests_text(arguments) || compares_names(arguments),
        // What is left of a wrapper whose arguments made no sense.
        "timeout" => !arguments.is_empty(),
        "time" => arguments.first().is_some_and(|word| word.value.starts_with('-')),
        name if name.starts_with('-') || is_wrapped && name.contains(['*', '?', '[']) => true,
        name => {
            let running = List::named(&format!("runs text with {name}"));
            let has_letter = |word: &str| running.words().any(|letter| word.contains(letter));
            listed("runs text", name)
                || listed("keywords", name)
                || has(&|word| word.starts_with('-') && has_letter(word))
                || Builtin::of(words).is_some_and(|builtin| builtin.evaluates_text())
        }
    };
    hides.then_some("the line has a command that can run other commands or change files unseen")
}

/// Why the rest of the line may not mean what it says after these words.
pub(super) fn changes_shell(words: &[Word]) -> Option<&'static str> {
    let (program, arguments) = words.split_first()?;
    if program.value != "set" {
        return Builtin::of(words)?.changes_shell();
    }
    sets_odd_option(arguments.iter().map(|word| &*word.value))
        .then_some("the line changes how the shell reads commands")
}

pub(super) const STEERS: &str =
    "the line sets a variable that changes how commands are found or run";

pub(super) fn is_steering(name: &str) -> bool {
    // zsh ties `path` to `PATH`, and so on.
    let upper = name.to_uppercase();
    name == "IFS"
        || listed("steering variables", &upper)
        || List::named("steering prefixes").words().any(|prefix| upper.starts_with(prefix))
}

/// Whether it matters what this variable holds, where the line does not show the value.
pub(super) fn is_special(name: &str) -> bool {
    is_steering(name) || name == "PS4" || listed("integer variables", name)
}

/// Whether the shell takes `text` for a number without evaluating it.
pub(super) fn is_numeral(text: &str) -> bool {
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix) || c == '.')
}

/// Whether assigning `value` to `name` has the shell evaluate it.
pub(super) fn is_evaluated(name: &str, value: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " _+:./=-".contains(c);
    listed("integer variables", name) && !is_numeral(value)
        || name == "PS4" && !value.chars().all(is_plain)
}

fn sets_odd_option<'a>(mut arguments: impl Iterator<Item = &'a str>) -> bool {
    while let Some(word) = arguments.next().filter(|&word| word != "--") {
        let letters = word.strip_prefix(['-', '+']).unwrap_or_default();
        for letter in letters.chars() {
            let is_safe = match letter {
                'o' => arguments
                    .next()
                    .is_none_or(|name| name.is_empty() || listed("options of set", name)),
                _ => listed("options of set", &format!("-{letter}")),
            };
            if !is_safe {
                return true;
            }
        }
    }
    false
}

pub(super) fn is_odd_option_of_env(word: &str) -> bool {
    ["-S", "-C", "--split-string", "--chdir"].iter().any(|option| word.starts_with(option))
}

/// The shell evaluates a subscript, and a name where a number belongs.
fn tests_text(arguments: &[Word]) -> bool {
    arguments.windows(2).any(|pair| match &*pair[0].value {
        "-v" | "-R" => pair[1].value.contains('['),
        "-t" => pair[1].value != "]" && !is_numeral(&pair[1].value),
        _ => false,
    })
}

fn compares_names(arguments: &[Word]) -> bool {
    let is_name =
        |word: &Word| !(word.is_dynamic && word.value.starts_with('$') || is_numeral(&word.value));
    arguments.windows(3).any(|three| {
        listed("comparisons", &three[1].value) && (is_name(&three[0]) || is_name(&three[2]))
    })
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn jq_loads_code(word: &str) -> bool {
    let is_letters = word.starts_with('-') && !word.starts_with("--");
    is_letters && word.contains(['f', 'L'])
        || word.contains("system(")
        || ["--from-file", "--rawfile", "--slurpfile"].contains(&word)
        || word.split(|c| !is_in_name(c)).any(|name| name == "include" || name == "import")
}

fn awk_runs_code(word: &str) -> bool {
    let packed = word.replace("||", "").replace([' ', '\t'], "");
    let loads = |rest: &str| {
        rest.starts_with("load")
            || rest.starts_with("include")
            || rest.starts_with(is_in_name) && rest.trim_start_matches(is_in_name).starts_with('(')
    };
    word.starts_with('-')
        && !["-F", "-v"].iter().any(|option| word.starts_with(option))
        && !listed("options of awk", word)
        || ["system(", "extension(", "\"/inet", "|\"", "|getline"]
            .iter()
            .any(|text| packed.contains(text))
        || packed.split('@').skip(1).any(loads)
}

//! Commands whose words do not show all that they do.

use super::word::Word;
use crate::claude::can::lists::listed;

/// Why the program cannot tell what these words would run.
pub(super) fn runs_text(words: &[Word]) -> Option<&'static str> {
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
        "env" => has(&is_odd_option_of_env),
        "jobs" => has(&|word| word.starts_with('-') && word.contains('x')),
        // The shell evaluates a subscript, and a name where a number belongs.
        "read" | "unset" | "getopts" | "wait" => has(&|word| word.contains('[')),
        "export" | "declare" | "typeset" | "local" | "readonly" => {
            has(&|word| word.split('=').next().is_some_and(|name| name.contains('[')))
        }
        "printf" => tests_subscript(arguments),
        "test" | "[" | "[[" => tests_subscript(arguments) || compares_names(arguments),
        // What is left of a wrapper whose arguments made no sense.
        "timeout" => !arguments.is_empty(),
        name => listed("runs text", name),
    };
    hides.then_some("the line has a command that can run other commands or change files unseen")
}

/// Why the rest of the line may not mean what it says after these words.
pub(super) fn changes_shell(words: &[Word]) -> Option<&'static str> {
    let (program, arguments) = words.split_first()?;
    let mut values = arguments.iter().map(|word| &*word.value);
    match &*program.value {
        "read" | "unset" | "getopts" => values.any(is_steering).then_some(STEERS),
        "printf" => (values.next() == Some("-v") && values.next().is_some_and(is_steering))
            .then_some(STEERS),
        "export" => values.any(|value| value.starts_with("IFS=")).then_some(STEERS),
        "set" => sets_odd_option(values).then_some("the line changes how the shell reads commands"),
        "declare" | "typeset" | "local" => values
            .any(|option| {
                option.starts_with('-') && option.contains(|c| "niaAEFLRZluc".contains(c))
            })
            .then_some("the line changes what an assignment to a variable does"),
        _ => None,
    }
}

pub(super) const STEERS: &str =
    "the line sets a variable that changes how commands are found or run";

pub(super) fn is_steering(name: &str) -> bool {
    // zsh ties `path` to `PATH`, and so on.
    listed("steering variables", &name.to_uppercase())
        || name.starts_with("LD_")
        || name.starts_with("DYLD_")
}

/// Whether the shell takes `text` for a number without evaluating it.
pub(super) fn is_numeral(text: &str) -> bool {
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix) || c == '.')
}

/// Whether assigning `value` to `name` has the shell evaluate it.
pub(super) fn is_evaluated(name: &str, value: &str) -> bool {
    listed("integer variables", name) && !is_numeral(value)
}

fn sets_odd_option<'a>(mut arguments: impl Iterator<Item = &'a str>) -> bool {
    while let Some(letters) =
        arguments.next().and_then(|word| word.strip_prefix(['-', '+'])).filter(|&rest| rest != "-")
    {
        for letter in letters.chars() {
            let is_safe = match letter {
                'o' => arguments.next().is_none_or(|name| listed("options of set", name)),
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

fn tests_subscript(arguments: &[Word]) -> bool {
    arguments.windows(2).any(|pair| pair[0].value == "-v" && pair[1].value.contains('['))
}

fn compares_names(arguments: &[Word]) -> bool {
    let is_name = |word: &Word| !word.is_dynamic && !is_numeral(&word.value);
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
        && !["-", "--"].contains(&word)
        || ["system(", "extension(", "\"/inet", "|\"", "|getline"]
            .iter()
            .any(|text| packed.contains(text))
        || packed.split('@').skip(1).any(loads)
}

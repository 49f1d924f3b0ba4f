//! Prints the manual page, from the same definition as `--help`. The verbs that every app has are
//! described once.

use clap::{Arg, Command};

const EXITS: [(&str, &str); 4] = [
    ("0", "Done, even if a layer was ignored."),
    (
        "1",
        "The answer is no: a key is not set, check found an error, test a failure, or diff --exit-code found a change.",
    ),
    ("2", "Wrong usage."),
    (
        "3",
        "It could not be done: the app would refuse to start, a write was refused, or a name does not resolve.",
    ),
];

const VARIABLES: [(&str, &str); 4] = [
    ("COLUMNS", "The width that tables fit into, in place of the terminal's."),
    ("STRATA_<APP>_LIKE", "The release to follow, as with --like."),
    ("NO_COLOR", "Turns colour off."),
    ("XDG_STATE_HOME", "Holds strata/undo, the record of edits. The default is ~/.local/state."),
];

const EXAMPLES: [(&str, &str); 4] = [
    (
        "strata claude explain permissions.deny",
        "Which line of which file gives each rule, and what lost.",
    ),
    (
        "strata claude add permissions.deny WebFetch --layer project",
        "Change one file, and no other byte of it.",
    ),
    ("strata claude diff --rev main --exit-code", "What a branch changes, and what it loosens."),
    ("strata hermes check", "Every problem, with its cost and how to fix it."),
];

fn main() {
    let built = Box::leak(Box::new(config_cli::strata::command()));
    built.build();
    let strata = own_parts(built, None);
    let (apps, others): (Vec<_>, Vec<_>) =
        strata.get_subcommands().partition(|command| command.has_subcommands());
    let is_common =
        |verb: &&Command| apps.iter().all(|app| app.find_subcommand(verb.get_name()).is_some());

    println!(".TH STRATA 1 \"\" \"strata {}\"", built.get_version().unwrap_or_default());
    println!(".SH NAME\nstrata \\- {}", about(&strata));
    println!(".SH SYNOPSIS\n.nf\n\\fBstrata\\fR");
    for command in apps.iter().chain(&others) {
        let verb = if command.has_subcommands() { " \\fIVERB\\fR" } else { "" };
        println!("{}{verb}", usage("strata ", command));
    }
    println!(".fi\n.SH DESCRIPTION");
    println!(
        "With no app, strata shows each app that is set up here, its layers and its problems."
    );
    println!("Secrets are masked in all output unless \\fB\\-\\-reveal\\fR is given.");
    println!(".SH OPTIONS");
    options(&strata);
    println!(".SH VERBS OF EVERY APP");
    for common in apps[0].get_subcommands().filter(is_common) {
        verb("", common);
    }
    for app in &apps {
        println!(".SH STRATA {}\n{}.", app.get_name().to_uppercase(), about(app));
        options(app);
        for own in app.get_subcommands().filter(|own| !is_common(own)) {
            verb("", own);
        }
    }
    println!(".SH OTHER COMMANDS");
    for other in others {
        verb("strata ", other);
    }
    for (heading, entries) in
        [("EXIT STATUS", &EXITS[..]), ("ENVIRONMENT", &VARIABLES), ("EXAMPLES", &EXAMPLES)]
    {
        println!(".SH {heading}");
        for (term, meaning) in entries {
            println!(".TP\n\\fB{}\\fR\n{}", escape(term), escape(meaning));
        }
    }
}

/// A built command without what clap adds to it: help, and the options of its parent.
fn own_parts(built: &'static Command, parent: Option<&Command>) -> Command {
    let is_added = |arg: &Arg| {
        let inherited = parent.into_iter().flat_map(Command::get_arguments);
        ["help", "version"].contains(&arg.get_id().as_str())
            || inherited.filter(|a| a.is_global_set()).any(|a| a.get_id() == arg.get_id())
    };
    let verbs = built.get_subcommands().filter(|verb| verb.get_name() != "help");
    Command::new(built.get_name())
        .about(built.get_about().cloned().unwrap_or_default())
        .args(built.get_arguments().filter(|arg| !is_added(arg)))
        .subcommands(verbs.map(|verb| own_parts(verb, Some(built))))
}

fn verb(prefix: &str, command: &Command) {
    if command.has_subcommands() {
        let prefix = format!("{prefix}{} ", command.get_name());
        return command.get_subcommands().for_each(|inner| verb(&prefix, inner));
    }
    println!(".TP\n{}\n{}.", usage(prefix, command), about(command));
    if command.get_arguments().next().is_some() {
        println!(".RS");
        options(command);
        println!(".RE");
    }
}

fn usage(prefix: &str, command: &Command) -> String {
    let operand = |arg: &Arg| {
        if arg.is_required_set() {
            format!(" {}", value(arg))
        } else {
            format!(" [{}{}]", if arg.is_last_set() { "\\-\\- " } else { "" }, value(arg))
        }
    };
    let operands: String = command.get_positionals().map(operand).collect();
    format!("\\fB{prefix}{}\\fR{operands}", command.get_name())
}

fn options(command: &Command) {
    for arg in command.get_arguments().filter(|arg| !arg.is_hide_set()) {
        let Some(help) = arg.get_help() else { continue };
        let short = arg.get_short().map(|short| format!("-{short}"));
        let flags = short.into_iter().chain(arg.get_long().map(|long| format!("--{long}")));
        let mut term =
            flags.map(|flag| format!("\\fB{}\\fR", escape(&flag))).collect::<Vec<_>>().join(", ");
        let mut help = help.to_string();
        if arg.get_action().takes_values() {
            term = format!("{term} {}", value(arg));
            let choices = arg.get_possible_values();
            let choices: Vec<_> = choices.iter().map(|choice| choice.get_name()).collect();
            if !choices.is_empty() {
                help = format!("{help} ({})", choices.join(", "));
            }
        }
        println!(".TP\n{}\n{}.", term.trim_start(), escape(&help));
    }
}

fn value(arg: &Arg) -> String {
    let name = arg
        .get_value_names()
        .map_or_else(|| arg.get_id().as_str().to_uppercase(), |names| names.join(" "));
    format!("\\fI{}\\fR", escape(&name))
}

fn about(command: &Command) -> String {
    escape(&command.get_about().map(ToString::to_string).unwrap_or_default())
}

/// One line of text in which roff finds no request and no escape.
fn escape(text: &str) -> String {
    let mut escaped = String::from(if text.starts_with('.') { "\\&" } else { "" });
    for c in text.chars() {
        match c {
            '\\' => escaped.push_str("\\e"),
            '-' => escaped.push_str("\\-"),
            '\'' => escaped.push_str("\\(aq"),
            '`' => escaped.push_str("\\(ga"),
            '~' => escaped.push_str("\\(ti"),
            '\n' => escaped.push(' '),
            c if c.is_ascii() => escaped.push(c),
            c => escaped.push_str(&format!("\\[u{:04X}]", u32::from(c))),
        }
    }
    escaped
}

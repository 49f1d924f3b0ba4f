//! `--dry-run`, for the common verbs that write.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches};

const ID: &str = "dry_run";

/// Defined by hand because an app may already have the option on all its verbs, and clap allows
/// only one definition.
#[derive(Clone)]
pub(super) struct DryRun(pub(super) bool);

impl Args for DryRun {
    fn augment_args(verb: Command) -> Command {
        if verb.get_arguments().any(|option| option.get_id() == ID) {
            return verb;
        }
        let help = "Print the change as a diff, and write nothing";
        verb.arg(Arg::new(ID).long("dry-run").action(ArgAction::SetTrue).help(help))
    }

    fn augment_args_for_update(verb: Command) -> Command {
        Self::augment_args(verb)
    }
}

impl FromArgMatches for DryRun {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        Ok(Self(matches.get_flag(ID)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

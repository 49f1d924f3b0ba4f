//! What a variable is for. A name is a service and then a role, and so is its description.

use std::fmt;

/// Lines of a name's start, a space, and the service.
const SERVICES: &str = include_str!("../../../data/hermes-services.txt");
/// Lines of a role, its sentence and the ends of names that have it, with `|` between.
const ROLES: &str = include_str!("../../../data/hermes-roles.txt");

/// What a [`Variable`](crate::hermes::Variable) is for. Displays as an English description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Purpose {
    /// The name of the service, the same in every language.
    pub service: &'static str,
    /// A stable word for the variable's role, such as `api_key`, to look a translation up by.
    pub role: &'static str,
    /// The role in English, with `{service}` where that belongs.
    pub sentence: &'static str,
}

impl Purpose {
    /// The description with the longest service that leaves a known role.
    pub(crate) fn of(name: &str) -> Option<Self> {
        SERVICES.lines().rev().find_map(|line| {
            let (start, service) = line.split_once(' ')?;
            let end = name.strip_prefix(start)?.strip_prefix('_')?;
            ROLES.lines().find_map(|line| {
                let (role, rest) = line.split_once('|')?;
                let (sentence, ends) = rest.split_once('|')?;
                ends.split(' ').any(|known| known == end).then_some(Self {
                    service,
                    role,
                    sentence,
                })
            })
        })
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence.replace("{service}", self.service))
    }
}

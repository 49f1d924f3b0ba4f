//! The releases whose behaviour can be followed.

use std::str::FromStr;

use config_sources::{Error, ErrorKind};

/// A way of reading a home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Release {
    /// The specification, over the defaults of Hermes 0.13: the environment beats `.env`, any
    /// setting has a `HERMES_*` variable, placeholders are dropped and aliases resolved at load.
    #[default]
    Specification,
    /// Hermes 0.19: `.env` beats the environment, there are no general overrides, placeholders are
    /// kept, aliases are resolved on use, a null section keeps its defaults, and `/etc/hermes` is read.
    V0_19,
}

impl Release {
    /// The name that selects it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Specification => "spec",
            Self::V0_19 => "0.19",
        }
    }

    /// The version that it migrates `config.yaml` to.
    pub fn config_version(self) -> u32 {
        match self {
            Self::Specification => 23,
            Self::V0_19 => 33,
        }
    }
}

/// Reads `spec`, or any version of Hermes: 0.19 and later are [`V0_19`](Release::V0_19).
impl FromStr for Release {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let name = name.trim().to_ascii_lowercase();
        if matches!(&*name, "spec" | "specification") {
            return Ok(Self::Specification);
        }
        let numbers = name.trim_start_matches('v').split('.').map(str::parse);
        match numbers.collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[major, minor, ..]) if (major, minor) >= (0, 19) => Ok(Self::V0_19),
            Ok([_, _, ..]) => Ok(Self::Specification),
            _ => {
                let message = format!("\"{name}\" is not a release of Hermes");
                let error = Error::new(ErrorKind::Usage, "unknown-release", message);
                Err(error.with_help("give a version such as 0.19, or spec"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_selects_the_nearest_release_at_or_below_it() {
        let names = ["spec", "0.13", "0.2", "0.19", "V0.19.3", "1.0", "19", "new"];
        let chosen = names.map(|name| name.parse().map_or("none", Release::as_str));
        assert_eq!(chosen, ["spec", "spec", "spec", "0.19", "0.19", "0.19", "none", "none"]);
    }
}

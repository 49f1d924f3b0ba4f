//! The releases whose behaviour can be followed.

use std::str::FromStr;

use config_sources::Error;

/// The name of each [`Release`], oldest first.
pub const RELEASES: &[&str] = &["spec", "0.13", "0.19"];

/// A way of reading a home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Release {
    /// The specification, over the defaults of Hermes 0.13: the environment beats `.env`, any
    /// setting has a `HERMES_*` variable, placeholders are dropped and aliases resolved at load.
    #[default]
    Specification,
    /// Hermes 0.13: `.env` beats the environment, there are no general overrides, placeholders are
    /// kept and aliases are resolved on use.
    V0_13,
    /// Hermes 0.19: as 0.13, but a null section keeps its defaults, and `/etc/hermes` is read.
    V0_19,
}

impl Release {
    /// The name that selects it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Specification => "spec",
            Self::V0_13 => "0.13",
            Self::V0_19 => "0.19",
        }
    }

    /// The version that it migrates `config.yaml` to.
    pub fn config_version(self) -> u32 {
        match self {
            Self::Specification | Self::V0_13 => 23,
            Self::V0_19 => 33,
        }
    }
}

/// Reads `spec`, or any version of Hermes: those before 0.19 are [`V0_13`](Release::V0_13).
impl FromStr for Release {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Ok(match config_tool::nearest_release(RELEASES, name)? {
            "0.19" => Self::V0_19,
            _ if name.trim().eq_ignore_ascii_case("spec") => Self::Specification,
            _ => Self::V0_13,
        })
    }
}

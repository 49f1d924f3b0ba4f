//! What the caller of a manifest allows and asks for.

/// What the caller allows and asks for.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Runs the helper program that a policy names. Without this, it is reported and left out.
    pub run_helpers: bool,
    /// Keeps loading from fetching a fleet's policy. The text is the way out to give when a fetch is
    /// needed.
    pub offline: Option<String>,
    /// `key=value` settings, for the layer that the manifest declares with `overrides`.
    pub overrides: Vec<String>,
}

/// Leaves out the overrides, which can hold secrets.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options").field("run_helpers", &self.run_helpers).finish_non_exhaustive()
    }
}

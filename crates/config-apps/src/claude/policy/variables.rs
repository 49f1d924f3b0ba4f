//! The variables that decide how policy is read.

use config_sources::Context;

/// Whether a variable that switches something on does so.
pub(crate) fn is_on(value: Option<&str>) -> bool {
    value.is_some_and(|value| {
        ["1", "true", "yes", "on"].iter().any(|on| on.eq_ignore_ascii_case(value.trim()))
    })
}

/// The variables that the named layers below policy set, lowest first.
pub(crate) fn variables_of<'a>(
    layers: &'a [&str],
    context: &Context<'a>,
) -> impl DoubleEndedIterator<Item = (&'a str, &'a str)> + use<'a> {
    let named = context.below().iter().filter(|layer| layers.contains(&layer.name()));
    let maps = named.filter_map(|layer| layer.contribution()?.get("env")?.as_map());
    maps.flat_map(|env| env.iter()).filter_map(|(name, value)| Some((name, value.as_str()?)))
}

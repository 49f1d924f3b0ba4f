//! How deep the program reads.

use config_sources::{Context, Cost, Diagnostic, Error, KeyPath, Layer, Value};

use crate::claude::codes;

/// The deepest level at which the program keeps a list or a map. The root is level 1.
const MAX_LEVEL: usize = 64;

/// A list or map below [`MAX_LEVEL`] becomes null.
pub(super) fn cut_deep_values(layer: &mut Layer, _: &Context<'_>) -> Result<(), Error> {
    let Some(root) = layer.value_mut() else { return Ok(()) };
    let mut cut = Vec::new();
    root.descend(KeyPath::root(), |path, node| {
        if path.len() == MAX_LEVEL && node.is_container() {
            cut.push((path.clone(), node.origin()));
        }
        path.len() < MAX_LEVEL
    });
    for (path, _) in &cut {
        root.at_mut(path).expect("the key was just seen").rewrite(Value::null());
    }
    if let Some((path, origin)) = cut.into_iter().next() {
        let message = format!("Claude Code reads what is nested below level {MAX_LEVEL} as null");
        layer.report(
            Diagnostic::warning(codes::TOO_DEEP, message)
                .with_help("flatten the structure")
                .with_path(path)
                .with_cost(Cost::Key)
                .at(origin),
        );
    }
    Ok(())
}

//! Masking what a project's files have drawn from variables.

use std::collections::HashMap;

use config_core::{Draft, Layer, Origin, Value};

use crate::host::Host;

/// Makes each value that a file of the project has expanded a secret, which is shown as the file has
/// it. This runs after every pass, since a number becomes text here: only text can be a secret.
pub(crate) fn mask_drawn(draft: &mut Draft, host: &Host) {
    let (top, mut written) = (host.project_folder(), HashMap::<Origin, String>::new());
    let sources = draft.layers().iter().flat_map(Layer::sources);
    let own = sources.filter(|source| source.file().is_some_and(|file| file.starts_with(top)));
    for raw in own.filter_map(Layer::raw) {
        raw.walk(|_, node| {
            if let Some(text) = node.as_str().filter(|text| text.contains('$'))
                && !node.is_marked_secret()
            {
                written.insert(node.origin(), text.to_owned());
            }
        });
    }
    if written.is_empty() {
        return;
    }
    draft.change_everywhere(&|settings| {
        settings.walk_mut(|_, node| {
            if let Some(written) = written.get(&node.origin()) {
                mask(node, written);
            }
        });
    });
}

fn mask(node: &mut Value, written: &str) {
    // A switch is no secret, and a diff must see it.
    if node.is_null() || node.as_bool().is_some() || node.is_container() {
        return;
    }
    let text = node.as_str().map_or_else(|| node.to_json(), str::to_owned);
    if written.contains(&text) {
        return;
    }
    let mut shown = String::new();
    for piece in written.split_inclusive('}') {
        // The fallback of a secret is likely to be one too.
        let reference = piece.split_once("${").and_then(|(before, inside)| {
            Some(format!("{before}${{{}}}", inside.strip_suffix('}')?.split_once(":-")?.0))
        });
        shown.push_str(reference.as_deref().filter(|_| node.is_marked_secret()).unwrap_or(piece));
    }
    let text = if node.as_str().is_some() { node.clone() } else { Value::untyped(&*text) };
    node.rewrite(text.into_partly_secret(&shown));
}

//! `${NAME}` and `${NAME:-default}` in a value.

use config_core::{Map, Secrets};

use crate::host::Host;

#[derive(Clone, Debug)]
pub(super) struct Expansion {
    pub(super) host: Host,
    /// Whether an earlier line beats the environment.
    pub(super) file_first: bool,
}

pub(super) struct Expanded {
    pub(super) text: String,
    /// Whether a secret went into it.
    pub(super) secret: bool,
}

impl Expansion {
    /// `None` if variables would add more bytes than `budget` has left.
    pub(super) fn apply(&self, text: &str, earlier: &Map, budget: &mut usize) -> Option<Expanded> {
        let mut expanded = Expanded { text: String::new(), secret: false };
        // No reference holds a `}`, so each piece ends in at most one.
        for piece in text.split_inclusive('}') {
            let Some((before, name, default)) = reference(piece) else {
                expanded.text.push_str(piece);
                continue;
            };
            let line = earlier.get(name);
            let (outer, inner) = (self.host.var(name), line.and_then(|value| value.as_str()));
            let found = if self.file_first { inner.or(outer) } else { outer.or(inner) };
            let found = found.unwrap_or(default);
            *budget = budget.checked_sub(found.len())?;
            expanded.text.extend([before, found]);
            expanded.secret |= !found.is_empty()
                && (Secrets::is_secret_name(name) || line.is_some_and(|v| v.is_marked_secret()));
        }
        Some(expanded)
    }
}

/// What precedes the reference that ends `piece`, its name and its default.
fn reference(piece: &str) -> Option<(&str, &str, &str)> {
    let inside = piece.strip_suffix('}')?;
    let mut from = 0;
    loop {
        let open = from + inside[from..].find("${")?;
        let body = &inside[open + 2..];
        let Some((name, rest)) = body.split_once(':') else {
            return Some((&inside[..open], body, ""));
        };
        if let Some(default) = rest.strip_prefix('-') {
            return Some((&inside[..open], name, default));
        }
        from = inside.len() - rest.len();
    }
}

//! `${NAME}` and `${NAME:-default}` in a value.

use config_core::{MASK, Map, Secrets};

use crate::host::Host;

#[derive(Clone, Debug)]
pub(super) struct Expansion {
    pub(super) host: Host,
    /// Whether an earlier line beats the environment.
    pub(super) file_first: bool,
}

pub(super) struct Expanded {
    pub(super) text: String,
    /// How it is shown, if a secret went into it.
    pub(super) masked: Option<String>,
}

impl Expansion {
    /// `None` if variables would add more bytes than `budget` has left.
    pub(super) fn apply(&self, text: &str, earlier: &Map, budget: &mut usize) -> Option<Expanded> {
        let (mut expanded, mut shown) = (String::new(), String::new());
        // No reference holds a `}`, so each piece ends in at most one.
        for piece in text.split_inclusive('}') {
            let Some((before, name, default)) = reference(piece) else {
                expanded.push_str(piece);
                shown.push_str(piece);
                continue;
            };
            let line = earlier.get(name);
            let (outer, inner) = (self.host.var(name), line.and_then(|value| value.as_str()));
            let found = if self.file_first { inner.or(outer) } else { outer.or(inner) };
            let found = found.unwrap_or(default);
            *budget = budget.checked_sub(found.len())?;
            let is_secret = Secrets::is_secret_variable(name, found)
                || !found.is_empty() && line.is_some_and(|line| line.is_marked_secret());
            expanded.extend([before, found]);
            shown.extend([before, if is_secret { MASK } else { found }]);
        }
        Some(Expanded { masked: (shown != expanded).then_some(shown), text: expanded })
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

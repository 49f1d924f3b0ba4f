//! Made-up names that overlap from layer to layer.

use fastrand::Rng;

#[rustfmt::skip]
pub(crate) const WORDS: &[&str] = &[
    "account", "admin", "alerts", "assets", "audit", "backup", "cart", "chat", "cli", "export",
    "feed", "images", "invoices", "jobs", "mail", "orders", "router", "session", "sync", "worker",
];

/// Hands out the entries of one list or table, a layer at a time.
pub(crate) struct Names {
    /// Patterns in which `{}` becomes a name such as `cart-12`.
    templates: &'static [&'static str],
    used: Vec<String>,
}

impl Names {
    pub(crate) fn new(templates: &'static [&'static str]) -> Self {
        Self { templates, used: Vec::new() }
    }

    /// `count` distinct entries in random order, a fifth of them already in an earlier layer.
    pub(crate) fn layer(&mut self, rng: &mut Rng, count: usize) -> Vec<String> {
        rng.shuffle(&mut self.used);
        let mut layer: Vec<String> = self.used.iter().take((count + 2) / 5).cloned().collect();
        while layer.len() < count {
            let name = format!("{}-{}", pick(rng, WORDS), self.used.len());
            let entry = pick(rng, self.templates).replace("{}", &name);
            self.used.push(entry.clone());
            layer.push(entry);
        }
        rng.shuffle(&mut layer);
        layer
    }
}

pub(crate) fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// `cart-12` and `URL` give `CART_12_URL`.
pub(crate) fn variable(name: &str, suffix: &str) -> String {
    format!("{}_{suffix}", name.to_uppercase().replace('-', "_"))
}

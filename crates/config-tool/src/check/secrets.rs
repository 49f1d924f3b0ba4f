//! Secrets where other people can read them.

use std::path::Path;

use config_sources::secrets::{MASK, Secrets};
use config_sources::{Diagnostic, KeyPath, Severity, Value, flaw, msg};

use super::Review;
use crate::codes;

/// What people write in place of a secret.
const PLACEHOLDERS: &[&str] = &[
    "your",
    "example",
    "xxx",
    "changeme",
    "change-me",
    "change_me",
    "placeholder",
    "dummy",
    "fake",
    "redacted",
    "replace",
    "sample",
    "todo",
    "test",
    "12345",
    "...",
];

pub(super) fn review(review: &mut Review<'_>) {
    let mut private = std::mem::take(&mut review.secrets_files);
    for (source, root) in review.written() {
        let found = review.secrets_in(&KeyPath::root(), root);
        if found.is_empty() {
            continue;
        }
        if !review.is_shared(source) {
            // An administrator's file has to be readable by all.
            let is_own = review.app.target(review.host(), source.name()).is_ok();
            private.extend(source.file().filter(|_| is_own).map(Path::to_owned));
            continue;
        }
        for (path, secret) in found {
            let is_said =
                |found: &Diagnostic| found.cost.is_none() && found.severity > Severity::Note;
            if review.earlier(secret.origin(), is_said).is_none() {
                let (message, help) = flaw!(
                    "secret.committed",
                    "a secret in a file that is shared through git",
                    "move it to the environment or a private file, and replace it if it was ever pushed"
                );
                let finding = Diagnostic::warning(codes::COMMITTED_SECRET, message).with_help(help);
                review.report(finding.with_path(path).at(secret.origin()));
            }
        }
    }
    private.sort();
    private.dedup();
    for file in private {
        if let Some(mode) = open_mode(review.on_disk(&file)).map(|mode| format!("{mode:o}")) {
            let shown = review.host().abbreviate(review.on_disk(&file));
            let message = msg!(
                "secret.readable",
                "every user can read this file of secrets (mode {mode})",
                mode
            );
            let help = msg!("secret.readable_help", "run chmod 600 on {file}", file = shown);
            let source = review.snapshot().sources().find(|source| source.file() == Some(&file));
            let mut finding = Diagnostic::warning(codes::READABLE_SECRETS, message).with_help(help);
            finding.layer = source.map(|source| source.name().to_owned());
            review.report(finding.in_file(file));
        }
    }
}

fn is_placeholder(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    text.starts_with(['<', '$']) || PLACEHOLDERS.iter().any(|word| lower.contains(word))
}

impl Review<'_> {
    /// Whether a map of variables has only blanks and placeholders where its secrets would be.
    pub fn is_template(&self, variables: &Value) -> bool {
        variables.entries().all(|(name, value)| {
            let text = value.as_str().unwrap_or_default();
            let is_secret =
                Secrets::is_secret_name(name) || Secrets::default().mask_text(text) != text;
            !is_secret || text.is_empty() || hidden_parts(text).into_iter().all(is_placeholder)
        })
    }

    /// The texts in `value`, which stands at `key`, that hold what looks like a real secret. This is
    /// stricter than masking: a reference, a placeholder or a plain word is not one.
    pub fn secrets_in<'v>(&self, key: &KeyPath, value: &'v Value) -> Vec<(KeyPath, &'v Value)> {
        let masked = self.snapshot().secrets().mask(key, value);
        let mut found = Vec::new();
        value.descend(key.clone(), |path, node| {
            if let Some(text) = node.as_str().filter(|text| text.len() >= SHORTEST)
                && masked.at(&path[key.len()..]) != Some(node)
                && hidden_parts(text).into_iter().any(looks_real)
            {
                found.push((path.clone(), node));
            }
            path.len() < MAX_DEPTH
        });
        found
    }
}

/// No real secret is shorter.
const SHORTEST: usize = 8;
/// Each finding holds its key, so deeper ones could take quadratic space.
const MAX_DEPTH: usize = 64;

/// What masking hides inside `text` or, if that is nothing, all of it.
fn hidden_parts(text: &str) -> Vec<&str> {
    let masked = Secrets::default().mask_text(text);
    let mut shown = masked.split(MASK);
    let Some(mut rest) =
        text.strip_prefix(shown.next().unwrap_or_default()).filter(|_| masked != text)
    else {
        return vec![text];
    };
    let next_part = |after: &str| {
        let end = rest.find(after).filter(|_| !after.is_empty()).unwrap_or(rest.len());
        let part = &rest[..end];
        rest = rest.get(end + after.len()..).unwrap_or_default();
        part
    };
    shown.map(next_part).collect()
}

fn looks_real(secret: &str) -> bool {
    let has = |test: fn(&u8) -> bool| secret.as_bytes().iter().any(test);
    let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
        || secret.len() >= 20 && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    let is_reference = secret.starts_with(['$', '/', '~', '.', '%'])
        || secret.contains("://")
        || secret.contains(['<', '{', '*', '`']);
    secret.len() >= SHORTEST
        && is_mixed
        && !is_reference
        && (!secret.contains(' ') || secret.starts_with("-----BEGIN"))
        && !is_placeholder(secret)
}

/// The mode of a file that is not empty and that every user may read.
#[cfg(unix)]
fn open_mode(file: &Path) -> Option<u32> {
    let metadata = file.metadata().ok().filter(|metadata| metadata.len() > 0)?;
    let mode = std::os::unix::fs::PermissionsExt::mode(&metadata.permissions());
    (mode & 0o004 != 0).then_some(mode & 0o777)
}

#[cfg(not(unix))]
fn open_mode(_file: &Path) -> Option<u32> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_looks_random_is_a_real_secret() {
        let is_real = |text| hidden_parts(text).into_iter().any(looks_real);
        for text in
            ["Run(A_TOKEN=$T B_TOKEN=k7Qx2mPz9Lw ./ship)", "k7Qx2mPz9Lw", "db://me:k7Qx2mPz@host/x"]
        {
            assert!(is_real(text), "{text}");
        }
        for text in [
            "Run(PGPASSWORD=postgres psql -p 5432)",
            "sk-your-key-0000",
            "~/keys/2.pem",
            "<token1>",
        ] {
            assert!(!is_real(text), "{text}");
        }
    }
}

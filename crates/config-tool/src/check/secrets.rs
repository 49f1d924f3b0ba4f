//! Secrets where other people can read them.

use std::path::Path;

use config_sources::secrets::{Evidence, Secrets};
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
    "not-a-",
    "redacted",
    "replace",
    "sample",
    "todo",
    "test",
    "12345",
    "...",
];

/// What local servers take for a password or a key.
const DEFAULTS: &str = "password secret postgres mysql root admin guest true false none empty \
                        unused not-needed ollama lm-studio lmstudio";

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
        let file = source.file().and_then(|file| review.on_disk(file).canonicalize().ok());
        // Any other layer's file is shared only if it is tracked.
        let is_tracked = file.is_some_and(|file| {
            source.name() != "project" || review.host().is_tracked(&file).unwrap_or(false)
        });
        let severity = if is_tracked { Severity::Error } else { Severity::Warning };
        for (path, secret) in found {
            let is_said = |found: &Diagnostic| found.cost.is_none() && found.severity >= severity;
            if review.earlier(secret.origin(), is_said).is_none() {
                let (message, help) = flaw!(
                    "secret.committed",
                    "a secret in a file that is shared through git",
                    "move it to the environment or a private file, and replace it if it was ever pushed"
                );
                let mut finding =
                    Diagnostic::warning(codes::COMMITTED_SECRET, message).with_help(help);
                finding.severity = severity;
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
    text.starts_with(['<', '$', '%'])
        || ["{{", "${", "***"].iter().any(|mark| text.contains(mark))
        || DEFAULTS.split(' ').any(|word| lower == word)
        // Random text can have such a word by chance.
        || PLACEHOLDERS.iter().any(|word| lower.contains(word)) && !has_random_run(text)
}

fn has_random_run(text: &str) -> bool {
    let changes = text.as_bytes().windows(2);
    changes.filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count() >= 4
        && text.contains(|c: char| c.is_ascii_digit())
}

impl Review<'_> {
    /// Whether a map of variables has only blanks and placeholders where its secrets would be.
    pub fn is_template(&self, variables: &Value) -> bool {
        let mut is_template = true;
        Secrets::default().find(&[], variables, |_, _, secret, evidence| {
            is_template &=
                is_placeholder(secret) || evidence == Evidence::Guess && !is_mixed(secret);
        });
        is_template
    }

    /// The values in `value`, which stands at `key`, that hold a secret by their name or a known shape.
    /// This is stricter than masking: a placeholder is none, and neither is what only looks random.
    pub fn secrets_in<'v>(&self, key: &KeyPath, value: &'v Value) -> Vec<(KeyPath, &'v Value)> {
        let mut found: Vec<(KeyPath, &Value)> = Vec::new();
        self.snapshot().secrets().find(key, value, |path, node, secret, evidence| {
            let is_new = found.last().is_none_or(|last| !std::ptr::eq(last.1, node));
            if is_new && path.len() <= MAX_DEPTH && is_real(secret, evidence) {
                found.push((path.clone(), node));
            }
        });
        found
    }
}

/// Each finding holds its key, so deeper ones could take quadratic space.
const MAX_DEPTH: usize = 64;

fn is_real(secret: &str, evidence: Evidence) -> bool {
    let is_enough = match evidence {
        Evidence::Certain => secret.len() >= 4,
        Evidence::Context => is_mixed(secret),
        _ => false,
    };
    is_enough && !is_placeholder(secret)
}

/// Whether `text` is one word that mixes letters and digits, or letter cases, as no name does.
fn is_mixed(text: &str) -> bool {
    let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
    text.len() >= 8
        && !text.contains(' ')
        && (has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
            || text.len() >= 20 && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase))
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
    fn a_secret_is_real_by_its_name_or_shape_unless_it_is_a_placeholder() {
        let is_found = |(name, text): (&str, &str)| {
            let mut found = false;
            Secrets::default().find(&[name.into()], &text.into(), |_, _, secret, evidence| {
                found |= is_real(secret, evidence);
            });
            found
        };
        for row in [
            ("a", "Run(A_TOKEN=$T B_TOKEN=k7Qx2mPz9Lw ./ship)"),
            ("a", "db://me:k7Qx2mPz@host/x"),
            ("password", "correcthorse"),
            ("KEY_LIVE", "k7Qx2mPz9Lw"),
        ] {
            assert!(is_found(row), "{row:?}");
        }
        for row in [
            ("a", "Run(PGPASSWORD=postgres psql -p 5432)"),
            ("a", "Zq7Kx7Lm9Pw4Rt8Vb2N"),
            ("key", "~/keys/2.pem"),
            ("token", "sk-your-key-0000"),
            ("token", "<token1>"),
            ("password", "${PASSWORD}"),
        ] {
            assert!(!is_found(row), "{row:?}");
        }
    }
}

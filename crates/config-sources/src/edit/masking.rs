//! What an edit wrote, safe to show.

use std::collections::BTreeSet;

use config_core::{Document, KeyPath, MASK, Secrets, Value};

use super::transaction::{FileChange, Written};

impl Written {
    /// The `value` that an edit set at `key`, or added to or took from the list there, masked as it is
    /// among its neighbours in the file.
    pub fn masked(&self, key: &KeyPath, value: &Value, secrets: &Secrets) -> Value {
        let sides =
            self.files.iter().flat_map(|file| [(file, file.after()), (file, file.before())]);
        let sides = sides.chain(self.unchanged.iter().map(|file| (file, file.before())));
        let in_place = |(file, side): (&FileChange, Option<Document>)| {
            let root = file.target.format.parse(&side?, &mut Vec::new()).ok()?;
            // An item may have another index in the file than in the merged list.
            let is_item = root.at(key.parent()).is_some_and(|parent| parent.as_list().is_some());
            let key = if is_item { key.parent() } else { key };
            let (real, shown) = (root.at(key)?, secrets.mask_at(&root, key)?);
            // What is not in such a list may be a mistyped argument.
            if self.files.is_empty() && !real.items().contains(value) {
                let mut pairs = real.items().iter().zip(shown.items());
                if pairs.any(|(real, shown)| real != shown && secrets.mask(key, real) == *real) {
                    return Some(MASK.into());
                }
            }
            let mut pairs = real.items().iter().zip(shown.items()).chain([(real, &shown)]);
            pairs.find(|&(real, shown)| real == value && shown != value).map(|pair| pair.1.clone())
        };
        let alone = secrets.mask(key, value);
        if alone != *value {
            return alone;
        }
        sides.into_iter().find_map(in_place).unwrap_or(alone)
    }
}

impl FileChange {
    /// The text of one `side`, [before](Self::before) or [after](Self::after), with its secrets masked.
    pub fn masked(&self, side: &Document, secrets: &Secrets) -> String {
        // Parsing tells the document its format. An undo knows that only by the file's name.
        let is_known = self.target.format.parse(side, &mut Vec::new()).is_ok_and(|v| !v.is_leaf());
        if !is_known && let Ok(format) = crate::format::format_of(&self.path) {
            let _ = format.parse(side, &mut Vec::new());
        }
        let mut masked = secrets.mask_document(side).into_owned();
        for secret in self.uncovered(secrets) {
            masked = masked.replace(&secret, MASK);
        }
        masked
    }

    /// The secrets that nothing names as such any more, as when `--token` is taken from before one.
    fn uncovered(&self, secrets: &Secrets) -> BTreeSet<String> {
        let parse = |side: Option<Document>| {
            // All the values of a longer file are masked.
            let side = side.filter(|side| side.text().len() <= 1 << 20)?;
            self.target.format.parse(&side, &mut Vec::new()).ok()
        };
        let mut uncovered = BTreeSet::new();
        let Some((before, after)) = parse(self.before()).zip(parse(self.after())) else {
            return uncovered;
        };
        before.diff_each(&after, |change| {
            let Some((before, after)) = change.before.zip(change.after) else { return };
            let mut old = BTreeSet::new();
            secrets.find(&change.path, &before, |_, _, secret, _| {
                old.insert(secret.to_owned());
            });
            secrets.mask(&change.path, &after).walk(|_, node| {
                let text = node.as_str().filter(|text| text.len() >= 4 && !text.contains('\n'));
                uncovered.extend(text.and_then(|text| old.take(text)));
            });
        });
        uncovered
    }
}

//! One file's text while it is being changed. Nothing here touches the disk.

use std::collections::HashSet;

use config_core::{
    Cost, Diagnostic, Document, Encoding, Error, KeyPath, Merge, Message, Rules, Schema, Segment,
    Type, Value, View, msg,
};

use super::{Edit, Migration, Target, refusal};
use crate::codes;
use crate::format::{Splice, parse_layer};
use crate::host::decode;

/// Each change parses the file again, so more than this many are made in one go or not at all.
pub(super) const MAX_SINGLE_CHANGES: usize = 64;

/// An edit holds several trees of a file at once, so a file over this size may have only so many values.
const LARGE_BYTES: usize = 2 << 20;
const MAX_VALUES: usize = 500_000;

/// One file as it was read under the lock, with the changes made to it so far. These are the raw
/// settings: no defaults, no other layer, nothing expanded.
///
/// After each change the text is parsed again and compared with the intended tree, so a change
/// costs one reading of the file.
#[derive(Debug)]
pub struct Editor<'a> {
    pub(super) target: &'a Target,
    pub(super) rules: Option<&'a Rules>,
    document: Document,
    exists: bool,
    tree: Result<Value, Error>,
    /// The keys that were given values.
    pub(super) assigned: Vec<KeyPath>,
}

impl<'a> Editor<'a> {
    pub(super) fn open(
        target: &'a Target,
        rules: Option<&'a Rules>,
        bytes: Option<&[u8]>,
    ) -> Result<Self, Error> {
        let document = decode(&target.path, bytes.unwrap_or_default());
        if document.is_lossy() {
            let message = "some bytes are not valid text, and an edit would lose them";
            let problem = Diagnostic::error(codes::ENCODING, message)
                .with_help("save the file as UTF-8, then try again");
            let at = document.text().find('\u{FFFD}').unwrap_or(0);
            return Err(refusal(problem.in_document(&document, at)));
        }
        let tree = bytes.map_or_else(|| Ok(Value::empty_map()), |_| parse(target, &document));
        if tree.as_ref().is_ok_and(|tree| Self::is_too_large(&document, tree)) {
            let message =
                format!("the file has more than the {MAX_VALUES} values that an edit can handle");
            let problem = Diagnostic::error(codes::TOO_LARGE, message).with_help("edit it by hand");
            return Err(refusal(problem.in_file(&target.path)));
        }
        Ok(Self { target, rules, document, exists: bytes.is_some(), tree, assigned: Vec::new() })
    }

    /// Whether a file with these settings has more values than an edit can handle.
    pub fn is_too_large(document: &Document, settings: &Value) -> bool {
        document.text().len() > LARGE_BYTES && settings.count(|_| true) > MAX_VALUES
    }

    /// Whether there is a file.
    pub fn exists(&self) -> bool {
        self.exists
    }

    /// The text so far, which is empty if there is no file.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The settings so far, or the refusal to edit a file that does not parse.
    pub fn value(&self) -> Result<&Value, Error> {
        self.tree.as_ref().map_err(Error::clone)
    }

    /// Makes one edit. One that would change no setting changes no byte.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), Error> {
        match edit {
            Edit::Set(key, value) => self.set(key, value),
            Edit::Unset(key) => self.unset(key),
            Edit::Add(key, item) => self.add(key, item),
            Edit::Remove(key, item) => self.remove(key, item),
            Edit::Patch(patch) => self.patch(patch),
        }
    }

    /// Makes an [`Edit::Set`].
    pub fn set(&mut self, key: &KeyPath, value: &Value) -> Result<(), Error> {
        let path = self.locate(key)?;
        let tree = self.value()?;
        let reached = (0..path.len()).take_while(|&len| tree.at(&path[..=len]).is_some()).count();
        let (parent, found) = (KeyPath::from(&path[..reached]), tree.at(&path[..reached]));
        let found = found.expect("it was reached").clone();
        if reached == path.len() {
            let has_common = found.entries().any(|(name, _)| value.get(name).is_some()) || {
                let new: HashSet<_> = value.items().iter().map(Value::to_json).collect();
                found.items().iter().any(|item| new.contains(&item.to_json()))
            };
            if has_common && found != *value && self.has_comments(&path) {
                self.assigned.push(path.clone());
                return self.revise(&path, &found, value);
            }
            return self.overwrite(&path, value);
        }
        if let Some(list) = found.as_list() {
            let message = format!("{parent} is a list of {}, and has no such item", list.len());
            let add = Message::command("add");
            let help = msg!("edit.past_end", "count from 0, or use `{add}` to append", add);
            return Err(self.refuse(codes::NO_SUCH_ITEM, key, &message, help));
        }
        if !found.is_container() && !found.is_null() && found.as_str() != Some("") {
            let message = format!("this is {}, which setting {key} would remove", found.kind());
            let help = format!("`unset {}` first, if it is to go", parent.for_shell());
            return Err(self.refuse(codes::NOT_A_MAP, &parent, &message, help));
        }
        // From the end, each missing parent that is a list takes the value as its first item.
        let (mut path, mut value) = (path, value.clone());
        for depth in (reached..path.len()).rev() {
            let is_new = depth > reached || found.as_map().is_none();
            let is_list = is_new && self.is_list(&path[..depth], &path[depth]);
            if is_list && path[depth].as_index() == Some(0) {
                let mut item = Value::null();
                item.set(&path[depth + 1..], value);
                value = Value::from_iter([item]);
                path.truncate(depth);
            } else if is_list || matches!(path[depth], Segment::Index(_)) {
                let message = "this file has no such list";
                let add = Message::command("add");
                let help = msg!("edit.no_list", "use `{add}` to start one", add);
                return Err(self.refuse(codes::NO_SUCH_ITEM, key, message, help));
            }
        }
        self.overwrite(&path, &value)
    }

    /// Whether the missing `parent` of `child` is meant to be a list.
    fn is_list(&self, parent: &[Segment], child: &Segment) -> bool {
        let known = self.rules.and_then(|it| it.schemas().describe(&it.canonical(parent), None));
        match known.and_then(|known| known.only_type()) {
            Some(only) => only == Type::List && child.as_index().is_some(),
            None => child.as_index() == Some(0),
        }
    }

    /// Writes `value` at `path`, whatever is there or on the way to it.
    fn overwrite(&mut self, path: &KeyPath, value: &Value) -> Result<(), Error> {
        self.assigned.push(path.clone());
        let is_written = |old: &Value| {
            !old.is_null()
                || !self.target.format.omitted(&self.document, old).contains(&old.origin())
        };
        if self.value()?.at(path).is_some_and(|old| old == value && is_written(old)) {
            return Ok(());
        }
        let intended = self.with(path, value.clone())?;
        let text = self.target.format.splice(&self.document, Splice::Set(path, value))?;
        if self.drops_comments_of_other_items(path, value, &text) {
            return Err(self.would_lose_comments(&path.parent().into()));
        }
        self.accept(path, &text, &intended)
    }

    /// The settings so far, with `value` at `path`.
    pub(super) fn with(&self, path: &KeyPath, value: Value) -> Result<Value, Error> {
        let mut settings = self.value()?.clone();
        settings.set(path, value);
        Ok(settings)
    }

    /// Makes an [`Edit::Unset`].
    pub fn unset(&mut self, key: &KeyPath) -> Result<(), Error> {
        let path = self.locate(key)?;
        let mut intended = self.value()?.clone();
        match intended.remove(&path) {
            Some(_) => self.splice(key, Splice::Unset(&path), &intended),
            None => Ok(()),
        }
    }

    fn add(&mut self, key: &KeyPath, item: &Value) -> Result<(), Error> {
        let path = self.locate(key)?;
        let Some(items) = self.list(&path)? else {
            return self.set(key, &Value::from_iter([item]));
        };
        let present = items.iter().position(|other| other == item);
        let position = present.unwrap_or(items.len());
        self.assigned.push(path.child(position));
        if present.is_some() { Ok(()) } else { self.push(&path, item) }
    }

    pub(super) fn push(&mut self, path: &KeyPath, item: &Value) -> Result<(), Error> {
        let mut intended = self.value()?.clone();
        let list = intended.at_mut(path).and_then(Value::as_list_mut);
        let list = list.expect("it is a list");
        let position = list.len();
        list.push(item.clone());
        let text = self.target.format.splice(&self.document, Splice::Push(path, item))?;
        if self.drops_comments_of_other_items(&path.child(position), item, &text) {
            return Err(self.would_lose_comments(path));
        }
        self.accept(path, &text, &intended)
    }

    fn remove(&mut self, key: &KeyPath, item: &Value) -> Result<(), Error> {
        let path = self.locate(key)?;
        let items = self.list(&path)?.unwrap_or_default();
        let doomed: Vec<_> = (0..items.len()).filter(|&at| items[at] == *item).collect();
        self.unset_items(&path, &doomed)
    }

    fn patch(&mut self, patch: &Value) -> Result<(), Error> {
        if patch.as_map().is_none() {
            let message = format!("a patch is a map, not {}", patch.kind());
            return Err(self.refuse(
                codes::NOT_A_MAP,
                &KeyPath::root(),
                &message,
                "name the key to set",
            ));
        }
        let (tree, mut settings) = (self.value()?, Vec::new());
        let rule = |path: &[Segment], map| {
            self.rules.map_or(Merge::Deep, |rules| rules.merge_rule(path, map))
        };
        patch.descend(KeyPath::root(), |path, node| {
            let both_maps = node.as_map().is_some()
                && tree.at(&self.spelling(path)).is_some_and(|old| old.as_map().is_some());
            let merges = path.is_empty()
                || both_maps
                    && rule(path, patch) != Merge::Replace
                    && rule(path.parent(), patch) != Merge::Keyed;
            if !merges {
                settings.push((path.clone(), node));
            }
            merges
        });
        settings.into_iter().try_for_each(|(key, value)| self.set(&key, value))
    }

    /// Replaces the whole text, keeping the file's encoding. The old text need not parse; the new
    /// text must.
    pub fn replace(&mut self, text: &str) -> Result<(), Error> {
        let document =
            Document::from_file(&self.target.path, text, self.document.encoding(), false);
        self.tree = Ok(parse(self.target, &document)?);
        (self.document, self.exists) = (document, true);
        Ok(())
    }

    /// Makes a migration's changes. It must have been run on the [settings so far](Self::value). In
    /// YAML, a comment goes with the value that it stood by, or else to the next one.
    pub fn migrate(&mut self, migration: &Migration) -> Result<(), Error> {
        let old = self.document.clone();
        let mut keys: Vec<_> =
            migration.changes().iter().map(|c| (c.path.clone(), c.after.as_ref())).collect();
        if keys.len() > MAX_SINGLE_CHANGES {
            let mut seen = HashSet::new();
            keys.retain_mut(|(key, value)| {
                key.truncate(1);
                *value = migration.settings().at(key);
                seen.insert(key.clone())
            });
        }
        for (key, value) in keys {
            match value {
                Some(value) => self.overwrite(&self.locate(&key)?, value)?,
                None => self.unset(&key)?,
            }
        }
        let (settings, mut moves) = (self.value()?.clone(), Vec::new());
        migration.settings().walk(|path, value| {
            if value.is_leaf() && old.holds(value.origin()) {
                moves.extend(
                    settings.at(path).map(|now| (value.origin().offset(), now.origin().offset())),
                );
            }
        });
        moves.sort_unstable();
        // Where a comment beside a value would become part of it, all of them go to the end.
        for moves in [&moves[..], &[]] {
            let Some(text) = self.target.format.restore_comments(&old, &self.document, moves)
            else {
                return Ok(());
            };
            if parse(self.target, &Document::from_text("", &text))
                .is_ok_and(|read| read == settings)
            {
                return self.replace(&text);
            }
        }
        let (message, help) =
            ("the migration would lose comments", "end the file with a line break");
        Err(self.refuse(codes::UNVERIFIED_EDIT, &KeyPath::root(), message, help))
    }

    /// Deletes the file. A link to it stays.
    pub fn delete(&mut self) {
        self.document = decode(&self.target.path, &[]);
        (self.tree, self.exists) = (Ok(Value::empty_map()), false);
    }

    /// The bytes that the file is to have.
    pub(super) fn bytes(&self) -> Option<Vec<u8>> {
        let text = self.document.text();
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(order).collect()
        };
        self.exists.then(|| match self.document.encoding() {
            Encoding::Utf8Bom => ["\u{FEFF}", text].concat().into_bytes(),
            Encoding::Utf16Le => utf16(u16::to_le_bytes),
            Encoding::Utf16Be => utf16(u16::to_be_bytes),
            _ => text.into(),
        })
    }

    /// `key`, or its alias if that is what counts in this file.
    fn spelling(&self, key: &KeyPath) -> KeyPath {
        match (self.rules, &self.tree) {
            (Some(rules), Ok(tree)) => rules.as_written(key, tree),
            _ => key.clone(),
        }
    }

    /// `key` as a [`Splice`] wants it: an index for each item of a list, and a name for each entry.
    pub(super) fn locate(&self, key: &KeyPath) -> Result<KeyPath, Error> {
        if key.is_empty() {
            let help = "name the key to change";
            return Err(self.refuse(codes::BAD_KEY, key, "the key is empty", help));
        }
        let mut node = Some(self.value()?);
        let exact = |segment: &Segment| {
            let exact = match (node.map(Value::view), segment.as_index()) {
                (Some(View::List(_)), Some(index)) => Segment::Index(index),
                (Some(View::Map(map)), _) if map.contains(&segment.as_name()) => {
                    (*segment.as_name()).into()
                }
                _ => segment.clone(),
            };
            node = node.and_then(|parent| parent.at(std::slice::from_ref(segment)));
            exact
        };
        Ok(self.spelling(key).iter().map(exact).collect())
    }

    pub(super) fn list(&self, path: &KeyPath) -> Result<Option<&[Value]>, Error> {
        let Some(found) = self.value()?.at(path).filter(|found| !found.is_null()) else {
            return Ok(None);
        };
        found.as_list().map(Some).ok_or_else(|| {
            let message = format!("this is {}, not a list", found.kind());
            let [set, unset] = ["set", "unset"].map(Message::command);
            let help = msg!("edit.not_a_list", "use `{set}` or `{unset}` for this key", set, unset);
            self.refuse(codes::NOT_A_LIST, path, &message, help)
        })
    }

    pub(super) fn splice(
        &mut self,
        key: &KeyPath,
        change: Splice<'_>,
        intended: &Value,
    ) -> Result<(), Error> {
        let text = self.target.format.splice(&self.document, change)?;
        self.accept(key, &text, intended)
    }

    /// Takes `text` as the result of an edit of `key`, if it reads back as intended.
    pub(super) fn accept(
        &mut self,
        key: &KeyPath,
        text: &str,
        intended: &Value,
    ) -> Result<(), Error> {
        let document =
            Document::from_file(&self.target.path, text, self.document.encoding(), false);
        let problem = match parse(self.target, &document) {
            Ok(read) if read == *intended || whole_numbers(&read) == whole_numbers(intended) => {
                (self.document, self.exists, self.tree) = (document, true, Ok(read));
                return Ok(());
            }
            Ok(read) => {
                match intended.diff(&read).into_iter().find(|change| !key.overlaps(&change.path)) {
                    Some(other) => format!("the edit would change {} too", other.path),
                    None => "the file would not read back with this change".to_owned(),
                }
            }
            Err(error) => {
                format!("the file would no longer be read: {}", error.diagnostic().message)
            }
        };
        Err(self.refuse(codes::UNVERIFIED_EDIT, key, &problem, "make this change by hand"))
    }

    pub(super) fn refuse(
        &self,
        code: &'static str,
        key: &KeyPath,
        message: &str,
        help: impl Into<Message>,
    ) -> Error {
        let problem = Diagnostic::error(code, message).with_help(help).with_path(key.clone());
        let written = self.value().ok().and_then(|tree| tree.at(key)).filter(|_| !key.is_empty());
        refusal(match written {
            Some(value) => problem.in_document(&self.document, value.origin().offset()),
            None => problem.in_file(&self.target.path),
        })
    }
}

fn parse(target: &Target, document: &Document) -> Result<Value, Error> {
    let layer = parse_layer("", document.clone(), &*target.format);
    match layer.diagnostics().find(|fault| fault.cost == Some(Cost::File)) {
        None => Ok(layer.raw().cloned().unwrap_or_else(Value::empty_map)),
        Some(fault) => {
            let mut fault = fault.clone();
            (fault.cost, fault.layer) = (None, None);
            fault.message = format!("{}, so the file is left as it is", fault.message).into();
            Err(refusal(fault))
        }
    }
}

/// `value` as a format reads it that has one kind of number, in which `2.0` is `2`.
fn whole_numbers(value: &Value) -> Value {
    let mut value = value.clone();
    value.walk_mut(|_, node| match node.view() {
        View::Float(number) if number.fract() == 0.0 => {
            node.rewrite(Value::from_digits(&number.to_string()))
        }
        _ => {}
    });
    value
}

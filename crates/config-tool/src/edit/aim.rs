//! From a key as a person sees it in `show` to the key that one layer's file has.

use config_sources::format::parse_layer;
use config_sources::host::decode;
use config_sources::schema::Schema;
use config_sources::{
    Diagnostic, Edit, Editor, Error, ErrorKind, Host, Json, KeyPath, Layer, Segment, Snapshot,
    Value,
};

use crate::{Tool, codes};

/// What an edit of one key in one layer meets: the layer's file, and the settings as they are shown.
#[derive(Debug)]
pub struct Aim {
    /// The file's own settings.
    own: Layer,
    holds_only_text: bool,
    shown: Option<Snapshot>,
}

impl Aim {
    /// Reads the file of `layer`, or of the [user's](Tool::user_layer), that holds `key`. What cannot
    /// be read is left for the edit to report.
    pub fn new(tool: &dyn Tool, host: &Host, layer: Option<&str>, key: &KeyPath) -> Self {
        let layer = layer.map_or_else(|| tool.user_layer(host), str::to_owned);
        let target = tool.app().target_for(host, &layer, key).ok();
        let holds_only_text = target.as_ref().is_some_and(|it| it.format.holds_only_text());
        let own = target.and_then(|target| {
            let bytes = match &target.backend {
                Some(backend) => backend.read(),
                None => host.read_bytes(&target.path, target.max_bytes),
            };
            Some(parse_layer("", decode(&target.path, &bytes.ok()??), &*target.format))
        });
        let own = own.unwrap_or_else(|| Layer::absent(""));
        if own.document().zip(own.raw()).is_some_and(|(text, raw)| Editor::is_too_large(text, raw))
        {
            return Self { own: Layer::absent(""), holds_only_text, shown: None };
        }
        let shown = crate::check::load(tool, host).ok().map(|(snapshot, _)| snapshot);
        Self { own, holds_only_text, shown }
    }

    /// The edit that `kind` makes of a key and a value as they were typed. With `as_text`, the value
    /// is text whatever it looks like.
    pub fn edit(
        &self,
        tool: &dyn Tool,
        kind: fn(KeyPath, Value) -> Edit,
        key: &KeyPath,
        text: &str,
        as_text: bool,
    ) -> Edit {
        let blank = kind(key.clone(), Value::null());
        let key = self.dotted(tool, &blank).unwrap_or_else(|| key.clone());
        let value = match blank {
            _ if as_text || self.holds_only_text => text.into(),
            Edit::Set(..) => self.typed(tool, &key, &key, text),
            Edit::Remove(..) if self.items(&key).contains(&text.into()) => text.into(),
            _ => self.typed(tool, &key.child(0), &key, text),
        };
        kind(key, value)
    }

    /// Whether the file's list has the item that `edit` adds or removes; `None` if it has no such list.
    pub fn has_item(&self, tool: &dyn Tool, edit: &Edit) -> Option<bool> {
        let (Edit::Add(key, item) | Edit::Remove(key, item)) = edit else { return None };
        let own = self.own()?;
        Some(own.at(&tool.app().rules().as_written(key, own))?.as_list()?.contains(item))
    }

    /// The file's own settings.
    pub(super) fn own(&self) -> Option<&Value> {
        self.own.raw()
    }

    fn items(&self, list: &KeyPath) -> &[Value] {
        self.own.raw().and_then(|own| own.at(list)).map(Value::items).unwrap_or_default()
    }

    /// Where nothing else says so, a number at `near` shows that `0.50` is meant as one.
    fn typed(&self, tool: &dyn Tool, key: &KeyPath, near: &KeyPath, text: &str) -> Value {
        let (typed, app) = (tool.typed(key, text), tool.app());
        let now = self.shown.as_ref().and_then(|shown| shown.effective().at(near));
        let now = now.map(|now| now.items().first().filter(|_| key != near).unwrap_or(now));
        let number = Json::new().value(text).ok().filter(|number| {
            number.as_f64().is_some()
                && now.is_some_and(|now| now.as_f64().is_some())
                && tool.typed(key, "1").as_f64().is_some()
                && !app.is_credential(key, &typed)
        });
        number.filter(|_| typed.as_str().is_some()).unwrap_or(typed)
    }

    /// The edit's key with names joined by dots, if the file or the settings have it so.
    fn dotted(&self, tool: &dyn Tool, edit: &Edit) -> Option<KeyPath> {
        let (key, is_removal) = (edit.key(), matches!(edit, Edit::Unset(_) | Edit::Remove(..)));
        let own = self.own.raw().map(|own| furthest(own, &key));
        let shown = self.shown.as_ref().map(|shown| furthest(shown.effective(), &key));
        // Of two that go equally far the last is taken.
        let (_, found) = shown.into_iter().chain(own).max_by_key(|(reached, _)| *reached)?;
        let depth = found.iter().zip(key.iter()).position(|(one, other)| one != other)?;
        // Where the app reads a section, a dotted name is a mistake that would have no effect.
        let knows = |name: &Segment| {
            let known = tool.app().schemas().describe(&key[..depth], None);
            let mut layers = self.shown.iter().flat_map(Snapshot::sources);
            known.is_some_and(|known| known.names.contains(&&*name.as_name()))
                || layers.any(|layer| {
                    let built_in = layer.contribution().filter(|_| layer.file().is_none());
                    built_in.and_then(|all| all.at(&key[..depth])?.get(&name.as_name())).is_some()
                })
        };
        (is_removal || knows(&found[depth]) || !knows(&key[depth])).then_some(found)
    }

    /// `edit` with each index counted in the file's own list, where it was counted in the list that
    /// `show` gives. An item that the file does not have is refused.
    pub(super) fn in_file(&self, edit: &Edit, host: &Host) -> Result<Edit, Error> {
        let Some(snapshot) = &self.shown else { return Ok(edit.clone()) };
        let (key, rules, nothing) = (edit.key(), snapshot.rules(), Value::null());
        let (own, mut path) = (self.own.raw().unwrap_or(&nothing), KeyPath::root());
        for (depth, segment) in key.iter().enumerate() {
            let shown = snapshot.effective().at(&rules.canonical(&key[..depth]));
            let (Some(shown), Some(index)) = (shown.and_then(Value::as_list), segment.as_index())
            else {
                path.push(segment.clone());
                continue;
            };
            let items = self.items(&rules.as_written(&path, own));
            let position = match shown.get(index) {
                Some(item) => self.position(snapshot, items, item, index),
                // The edit itself finds that there is no such item, or starts the list.
                None => Some(index).filter(|_| index >= items.len()),
            };
            let refusal = || no_such_item(snapshot, host, &key[..=depth], shown.get(index));
            path.push(position.ok_or_else(refusal)?);
        }
        Ok(match edit {
            Edit::Set(_, value) => Edit::Set(path, value.clone()),
            Edit::Unset(_) => Edit::Unset(path),
            Edit::Add(_, item) => Edit::Add(path, item.clone()),
            Edit::Remove(_, item) => Edit::Remove(path, item.clone()),
            _ => edit.clone(),
        })
    }

    /// The item that `shown` was read from or, if a lower layer has it too, an equal one.
    fn position(
        &self,
        snapshot: &Snapshot,
        items: &[Value],
        shown: &Value,
        index: usize,
    ) -> Option<usize> {
        let place = snapshot.locate(shown.origin()).filter(|at| at.file() == self.own.file());
        let is_source = |item: &Value| {
            place.as_ref().is_some_and(|place| place.offset() == item.origin().offset())
        };
        if items.get(index).is_some_and(is_source) {
            return Some(index);
        }
        items.iter().position(is_source).or_else(|| items.iter().position(|item| item == shown))
    }

    /// The item of a list that the file has at `key`, with its secrets masked.
    pub(super) fn item(&self, tool: &dyn Tool, key: &KeyPath) -> Option<Value> {
        let (own, rules) = (self.own.raw()?, tool.app().rules());
        let key = rules.as_written(key, own);
        own.at(key.parent())?.as_list()?;
        self.shown.as_ref().map_or(rules.secrets(), Snapshot::secrets).mask_at(own, &key)
    }
}

/// The spelling of `key` that goes furthest into `root`, and how many of the key's names it uses up.
/// A name with dots is taken only where the plain names do not go as far.
fn furthest(root: &Value, key: &KeyPath) -> (usize, KeyPath) {
    let mut best = (0, key.clone());
    let mut pending = vec![(root, 0, KeyPath::root())];
    while let Some((node, used, path)) = pending.pop() {
        if used > best.0 {
            best = (used, path.join(&key[used..]));
        }
        let rest = &key[used..];
        for (name, child) in node.entries().filter(|(name, _)| name.contains('.')) {
            let len = name.split('.').count();
            let is_same = name.split('.').zip(rest).all(|(part, own)| part == own.as_name());
            // A scalar that is only on the way to the key is another setting.
            if is_same && (len == rest.len() || len < rest.len() && child.is_container()) {
                pending.push((child, used + len, path.child(name)));
            }
        }
        if let Some(child) = rest.get(..1).and_then(|first| node.at(first)) {
            pending.push((child, used + 1, path.child(rest[0].clone())));
        }
    }
    best
}

fn no_such_item(snapshot: &Snapshot, host: &Host, key: &[Segment], shown: Option<&Value>) -> Error {
    let problem = match shown {
        Some(item) => {
            let layer = snapshot.layer_of(item.origin());
            let name = layer.map_or("another", Layer::name);
            let file =
                layer.and_then(Layer::file).map(|file| format!(" ({})", host.abbreviate(file)));
            let file = file.unwrap_or_default();
            let message = format!("this item comes from the {name} layer{file}");
            Diagnostic::error(codes::NO_SUCH_ITEM, message)
                .with_help("name that layer with --layer, or set the whole list in this one")
        }
        None => Diagnostic::error(codes::NO_SUCH_ITEM, "`show` lists no item at this index")
            .with_help("count from 0, or give the item itself to `remove`"),
    };
    Error::from_diagnostic(ErrorKind::Refused, problem.with_path(KeyPath::from(key)))
}

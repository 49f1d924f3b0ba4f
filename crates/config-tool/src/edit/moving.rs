//! Moving a key, or an item of a list, from one layer to another.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use config_sources::edit::Comments;
use config_sources::tree::Change;
use config_sources::{
    Diagnostic, Edit, Editor, Error, ErrorKind, KeyPath, Segment, Target, Transaction, Value,
    Written,
};

use super::Aim;
use crate::{Tool, codes};

/// Appending keeps a list's layout but reads the file again, so more items are set as one list.
const MOST_APPENDED: usize = 64;

/// A change to one file.
type Step = Box<dyn Fn(&mut Editor<'_>) -> Result<(), Error>>;

/// A key or an item to take out of one layer's file and put into another's.
///
/// The value goes as it is written, so nothing in it is expanded. It is merged over what the other
/// layer has by the app's rules: lists that join across layers are joined. Its
/// [comments](Editor::take_comments) go with it.
#[derive(Clone, Debug)]
pub struct Move<'a> {
    from: &'a str,
    to: &'a str,
    /// What takes it out: an [`Edit::Unset`] or an [`Edit::Remove`].
    removal: Edit,
}

impl<'a> Move<'a> {
    /// Moves all of `key`. If it ends in an index, that item is moved.
    pub fn key(key: KeyPath, from: &'a str, to: &'a str) -> Self {
        Self { from, to, removal: Edit::Unset(key) }
    }

    /// Moves one item of the list at `key`.
    pub fn item(key: KeyPath, item: Value, from: &'a str, to: &'a str) -> Self {
        Self { from, to, removal: Edit::Remove(key, item) }
    }

    /// Changes both files or neither. The result says what an [`edit`](crate::edit()) of the layer
    /// that receives would say, and names each value that is replaced there.
    pub fn make<'t>(
        &self,
        tool: &'t dyn Tool,
        transaction: Transaction<'t>,
    ) -> Result<Written, Error> {
        let (host, dry_run, app) = (transaction.host(), transaction.is_dry_run(), tool.app());
        let renamed =
            tool.opposites().iter().find(|(_, old)| self.removal == Edit::Unset(old.clone()));
        let asked =
            renamed.map_or_else(|| self.removal.clone(), |(new, _)| Edit::Unset(new.clone()));
        let (from, to, key) = (self.from, self.to, asked.key());
        let source = app.target_for(host, from, &key)?;
        let destination = app.target_for(host, to, &key)?;
        let real = |path: &std::path::Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if real(&source.path) == real(&destination.path) {
            let message = format!("the layers {from} and {to} are one file here");
            return Err(refused(&key, message, "name two layers with files of their own"));
        }
        let (giver, taker) =
            (Aim::new(tool, host, Some(from), &key), Aim::new(tool, host, Some(to), &key));
        let removal = giver.in_file(&asked, host)?;
        let nothing = Value::empty_map();
        let [given, taking] = [&giver, &taker].map(|aim| aim.own().unwrap_or(&nothing));
        let ((own, old_names), (theirs, their_old_names)) =
            (&with_new_names(tool, given, &key), with_new_names(tool, taking, &key));
        let written_as = app.rules().as_written(&removal.key(), own);
        let value = own.at(&written_as).filter(|_| {
            giver.has_item(tool, &removal).unwrap_or(matches!(removal, Edit::Unset(_)))
        });
        let Some(value) = value.filter(|_| !key.is_empty()) else {
            // A file that cannot be read is refused for that.
            transaction.dry_run(true).edit(app, from, std::slice::from_ref(&removal)).commit()?;
            let what = if let Edit::Unset(_) = removal { "key" } else { "item" };
            let message = format!("the {from} layer does not have this {what}");
            return Err(refused(&key, message, "`explain` shows which layers have it"));
        };
        let is_moved = |(at, _): &(KeyPath, Value)| {
            // The path may be the item, or one of its fields.
            let holder = at.get(..=written_as.len()).and_then(|item| own.at(item));
            at.overlaps(&written_as)
                && !matches!(&removal, Edit::Remove(_, item) if Some(item) != holder)
        };
        if let Some((at, _)) = app.relative_paths(own).into_iter().find(is_moved)
            && source.path.parent() != destination.path.parent()
        {
            let message = format!("in the {to} layer, this relative path would name another place");
            return Err(refused(&at, message, "write it as an absolute path first"));
        }
        let is_list =
            |len: usize| own.at(&written_as[..len]).is_some_and(|it| it.as_list().is_some());
        let canonical = app.rules().canonical(&written_as);
        let (mut replaced, mut removed) = (Vec::new(), None);
        let mut arrivals = match ((0..written_as.len()).find(|&len| is_list(len)), &removal) {
            (None, Edit::Remove(_, item)) => vec![Edit::Add(canonical.clone(), item.clone())],
            (None, _) => merged(tool, &theirs, &canonical, value, &mut replaced),
            (Some(len), Edit::Unset(_)) if len + 1 == written_as.len() => {
                removed = giver.item(tool, &removal.key());
                vec![Edit::Add(canonical.parent().into(), value.clone())]
            }
            (Some(len), _) => {
                let help = format!(
                    "move the whole item, {}",
                    KeyPath::from(&key[..=len.min(key.len() - 1)]).for_shell()
                );
                return Err(refused(&key, "this is a part of a list's item".into(), &help));
            }
        };

        let mut edits = Vec::new();
        for (new, old) in their_old_names {
            if let Some(flag) = own.at(new) {
                edits.push((to, Edit::Unset(old.clone())));
                arrivals.push(Edit::Set(new.clone(), flag.clone()));
            }
        }
        let mut routes =
            Vec::from_iter(old_names.iter().map(|(new, old)| (old.clone(), new.clone())));
        let names = canonical.iter().take_while(|it| matches!(it, Segment::Name(_))).cloned();
        let place = KeyPath::from_iter(names);
        routes.extend(
            departures(&removal, &written_as, own).into_iter().map(|it| (it, place.clone())),
        );
        let (take, put) = carry_comments(routes, &destination, &arrivals);

        // The file that receives is written first, so that a crash in between loses nothing.
        let transaction = transaction
            .layer_at(app, to, destination.clone(), unchanged(taking))
            .layer_at(app, from, source.clone(), unchanged(given))
            .layer_at(app, from, source, take)
            .layer_at(app, to, destination, put);
        edits.extend(arrivals.iter().map(|edit| (to, edit.clone())));
        edits.extend(old_names.iter().map(|(_, old)| (from, Edit::Unset(old.clone()))));
        edits.push((from, removal));
        let mut written = tool.edit_all(transaction, &edits)?;
        written.removed = removed;
        for key in replaced {
            let message = format!("this replaces another value that the {to} layer had");
            let warning = Diagnostic::warning(codes::REPLACED, message).with_path(key);
            written.diagnostics.push(warning.with_help("`undo` takes the move back"));
        }
        super::review(tool, host, dry_run, to, arrivals.iter().zip(&arrivals), &mut written)?;
        Ok(written)
    }
}

/// `settings` with the new name for each [opposite](Tool::opposites) of `key` or of a key in it, and
/// the pairs of names that this concerns.
fn with_new_names<'t>(
    tool: &'t dyn Tool,
    settings: &Value,
    key: &KeyPath,
) -> (Value, Vec<&'t (KeyPath, KeyPath)>) {
    let (mut settings, mut found) = (settings.clone(), Vec::new());
    for pair @ (new, old) in tool.opposites().iter().filter(|(new, _)| new.starts_with(key)) {
        let Some(flag) = settings.at(old).and_then(Value::as_bool) else { continue };
        settings.remove(old);
        if settings.at(new).and_then(Value::as_bool).is_none() {
            settings.set(new, Value::from(!flag));
        }
        found.push(pair);
    }
    (settings, found)
}

/// The keys of what `removal` takes from `settings`, which have its key as `written`.
fn departures(removal: &Edit, written: &KeyPath, settings: &Value) -> Vec<KeyPath> {
    let Edit::Remove(_, item) = removal else { return vec![written.clone()] };
    let items = settings.at(written).map_or(&[][..], Value::items);
    let equal = (0..items.len()).filter(|&at| items[at] == *item);
    equal.take(MOST_APPENDED).map(|at| written.child(at)).collect()
}

/// Two steps of a transaction: one takes the comments from the first key of each route, and one puts
/// them at the second. That one makes the `arrivals` for it, which then change nothing when they are made again.
fn carry_comments(
    routes: Vec<(KeyPath, KeyPath)>,
    destination: &Target,
    arrivals: &[Edit],
) -> (Step, Step) {
    let (destination, arrivals) = (destination.clone(), arrivals.to_vec());
    let carried = Rc::new(RefCell::new(Vec::<(KeyPath, Comments)>::new()));
    let received = carried.clone();
    let take = move |editor: &mut Editor<'_>| {
        let mut all = Vec::new();
        for (from, to) in &routes {
            all.push((to.clone(), editor.take_comments(from, &destination)?));
        }
        carried.replace(all);
        Ok(())
    };
    let put = move |editor: &mut Editor<'_>| {
        let all = received.take();
        if all.iter().any(|(_, comments)| !comments.is_empty()) {
            arrivals.iter().try_for_each(|edit| editor.apply(edit))?;
        }
        all.iter().try_for_each(|(key, comments)| editor.put_comments(key, comments))
    };
    (Box::new(take), Box::new(put))
}

/// The edits that merge `value` over what `settings` have at `key`. Keys that lose something are
/// added to `replaced`.
fn merged(
    tool: &dyn Tool,
    settings: &Value,
    key: &KeyPath,
    value: &Value,
    replaced: &mut Vec<KeyPath>,
) -> Vec<Edit> {
    let rules = tool.app().rules();
    let Some(old) = settings.at(&rules.as_written(key, settings)).filter(|old| *old != value)
    else {
        return vec![Edit::Set(key.clone(), value.clone())];
    };
    let [old, new] = [old, value].map(|value| {
        let mut root = Value::empty_map();
        root.set(key, value.clone());
        root
    });
    let mut edits = Vec::new();
    for Change { path, before, after, .. } in old.diff(&rules.combine([&old, &new])) {
        let kept = HashSet::<_>::from_iter(after.iter().flat_map(Value::items).map(Value::to_json));
        let is_lost = |old: &Value| match old.as_list() {
            Some(items) => !items.iter().all(|item| kept.contains(&item.to_json())),
            None => !old.is_null(),
        };
        if before.as_ref().is_some_and(is_lost) {
            replaced.push(path.clone());
        }
        let lists =
            before.as_ref().and_then(Value::as_list).zip(after.as_ref().and_then(Value::as_list));
        let appended = lists
            .filter(|(_, all)| all.len() == kept.len())
            .and_then(|(old, all)| all.strip_prefix(old));
        match (appended.filter(|items| items.len() <= MOST_APPENDED), &after) {
            (Some(items), _) => {
                edits.extend(items.iter().map(|item| Edit::Add(path.clone(), item.clone())))
            }
            (None, Some(after)) => edits.push(Edit::Set(path, after.clone())),
            (None, None) => edits.push(Edit::Unset(path)),
        }
    }
    edits
}

/// Refuses a file that no longer has the settings from which the move was worked out.
fn unchanged(read: &Value) -> impl Fn(&mut Editor<'_>) -> Result<(), Error> + use<> {
    let read = read.clone();
    move |editor| {
        if *editor.value()? == read {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Refused, codes::BUSY, "a file has changed since it was read")
            .with_help("try again"))
    }
}

fn refused(key: &KeyPath, message: String, help: &str) -> Error {
    let problem = Diagnostic::error(codes::NOT_MOVABLE, message).with_help(help.to_owned());
    Error::from_diagnostic(ErrorKind::Refused, problem.with_path(key.clone()))
}

//! `set` and its kin: which file a key goes to, and what changes with it.

use std::cell::RefCell;

use config_sources::tree::View;
use config_sources::{
    Diagnostic, Edit, Editor, Error, ErrorKind, Host, KeyPath, Target, Transaction, Value, Written,
    map,
};
use config_tool::Tool;

use super::saving::{Fixed, Saving};
use crate::hermes::catalog::defaults::Defaults;
use crate::hermes::check::{bridges, elsewhere, lint};
use crate::hermes::program::{ADMIN, DOTENV, USER};
use crate::hermes::read::variables::{Variables, variable_for};
use crate::hermes::values::truthy;
use crate::hermes::{Hermes, Release, codes};

impl Hermes {
    /// Makes edits in `config.yaml`, or one in `.env` if its key belongs there.
    pub(crate) fn edit_home(
        &self,
        transaction: Transaction<'_>,
        edits: &[(&str, Edit)],
    ) -> Result<Written, Error> {
        // Only one layer can be edited, so all have the same file.
        let mut target = None;
        for (layer, _) in edits {
            target = Some(self.config_target(transaction.host(), layer)?);
        }
        let Some(target) = target else { return transaction.commit() };
        let variable = edits.iter().find_map(|(_, edit)| Some((variable_for(&edit.key())?, edit)));
        match variable {
            None => self.edit_settings(transaction, target, edits),
            Some((name, Edit::Set(_, value))) if edits.len() == 1 => {
                self.save_variable(transaction, &name, &spelling(value).into())
            }
            Some((name, Edit::Unset(_))) if edits.len() == 1 => {
                self.unset_variable(transaction, &name)
            }
            Some((name, _)) => {
                let message = format!("{name} is a variable of .env, not a list");
                Err(Error::new(ErrorKind::Refused, codes::NOT_A_LIST, message)
                    .with_help("use `set` or `unset` for it"))
            }
        }
    }

    /// The file of `layer`, with its modes. A managed home is refused.
    pub(crate) fn config_target(&self, host: &Host, layer: &str) -> Result<Target, Error> {
        self.custody().check(host, &self.home(host)?.path)?;
        self.app.target(host, layer).map_err(|error| match layer {
            DOTENV => error.with_help("`env set` and `env unset` edit .env"),
            _ => error,
        })
    }

    fn edit_settings(
        &self,
        transaction: Transaction<'_>,
        target: Target,
        edits: &[(&str, Edit)],
    ) -> Result<Written, Error> {
        let (host, dry_run) = (transaction.host(), transaction.is_dry_run());
        let key_of = |edit: &Edit| self.app.rules().canonical(&edit.key());
        let mut keys = Vec::from_iter(edits.iter().map(|(_, edit)| key_of(edit)));
        keys.dedup();
        let mut mirrors = Vec::new();
        for key in &keys {
            self.refuse_fixed(host, Fixed::Key(key))?;
            let own = bridges::mirrors(self.options.release, key);
            mirrors.extend(own.into_iter().map(|(mirrored, name)| (key, mirrored, name)));
        }
        let defaults = Defaults(self.options.release).settings();
        let path = target.path.clone();

        let versions = RefCell::new((Value::null(), Value::null()));
        let mut transaction = transaction.layer_at(&self.app, USER, target, |file| {
            let before = file.value()?.clone();
            for (_, edit) in edits {
                apply(file, &key_of(edit), edit, &defaults)?;
            }
            versions.replace((before, file.value()?.clone()));
            Ok(())
        });
        if !mirrors.is_empty() {
            transaction = transaction.layer_at(
                &self.app,
                DOTENV,
                self.options.dotenv_target(host)?,
                |file| {
                    let (before, after) = &*versions.borrow();
                    for (key, mirrored, name) in &mirrors {
                        // An edit inside a mirrored key only keeps a variable that exists up to date.
                        if key.len() <= mirrored.len() || file.value()?.get(name).is_some() {
                            mirror(file, name, before.at(mirrored), after.at(mirrored))?;
                        }
                    }
                    Ok(())
                },
            );
        }
        let mut written = transaction.commit()?;
        let (before, after) = versions.take();
        written.diagnostics.extend(keys.iter().flat_map(|key| lint::edited(key, &before, &after)));
        let sets = edits.iter().any(|(_, edit)| matches!(edit, Edit::Set(..)));
        if !dry_run && (sets || !written.files.is_empty()) {
            self.secure(host, &[&path], &mut written);
        }
        Ok(written)
    }

    /// Under 0.19, refuses what the administrator's files set.
    pub(crate) fn refuse_fixed(&self, host: &Host, subject: Fixed<'_>) -> Result<(), Error> {
        if self.options.release != Release::V0_19 {
            return Ok(());
        }
        let snapshot = self.load(host)?;
        let variables = Variables::new(self.options.release, snapshot.layers(), host);
        let mut files = snapshot.layers().iter().filter(|layer| layer.name() == ADMIN);
        let (key, fixed) = match subject {
            Fixed::Variable(name) => (KeyPath::from_iter([name]), variables.fixed(name)),
            Fixed::Key(key) if key.is_empty() => return Ok(()),
            Fixed::Key(key) => (key.clone(), files.find_map(|file| file.contribution()?.at(key))),
        };
        fixed.map_or(Ok(()), |value| {
            let fault = Diagnostic::error(codes::PINNED, "an administrator sets this")
                .with_help("only an administrator can change it")
                .with_path(key);
            Err(Error::from_diagnostic(
                ErrorKind::Refused,
                snapshot.place(fault.at(value.origin())),
            ))
        })
    }
}

/// Keeps a variable equal to its key, and removes it with the key.
fn mirror(
    file: &mut Editor<'_>,
    name: &str,
    before: Option<&Value>,
    after: Option<&Value>,
) -> Result<(), Error> {
    match (before, after.filter(|value| !value.is_null())) {
        (_, Some(value)) => Saving::new(name, &spelling(value))?.apply(file),
        (Some(_), None) => file.unset(&KeyPath::from_iter([name])),
        (None, None) => Ok(()),
    }
}

/// Makes `edit`, whose key is `key`, without losing what the file or the defaults gave before.
fn apply(file: &mut Editor<'_>, key: &KeyPath, edit: &Edit, defaults: &Value) -> Result<(), Error> {
    let model = KeyPath::dotted("model");
    if let Edit::Unset(_) = edit {
        // An older spelling would go on filling the field.
        let mut older = elsewhere::older_forms().filter(|(_, new)| new == key);
        older.try_for_each(|(old, _)| file.unset(&old))?;
    }
    if let Edit::Set(_, value) = edit
        && value.as_map().is_none()
        && let Some(section) = file.value()?.at(key).filter(|old| old.entries().next().is_some())
    {
        if *key == model {
            return file.set(&model.child("default"), value);
        }
        let lost = Vec::from_iter(section.entries().map(|(name, _)| name).take(8)).join(", ");
        let message = format!("this would replace a section that has {lost}");
        let fault = Diagnostic::error(codes::SECTION_REPLACED, message)
            .with_help("name a key inside the section, or unset the section first");
        return Err(Error::from_diagnostic(ErrorKind::Refused, fault.with_path(key.clone())));
    }
    // Only item 0 starts a list. Any other number would be taken for a name.
    for depth in (1..key.len()).filter(|&depth| key[depth].as_index().is_some_and(|at| at > 0)) {
        let list = KeyPath::from(&key[..depth]);
        let is_list = defaults.at(&list).is_some_and(|default| default.as_list().is_some())
            || list == KeyPath::dotted("custom_providers");
        let is_missing = file.value()?.at(&list).is_none_or(Value::is_null);
        if is_list && is_missing && matches!(edit, Edit::Set(..) | Edit::Add(..)) {
            file.set(&list, &Vec::new().into())?;
        }
    }
    let short_form =
        file.value()?.at(&model).filter(|name| truthy(name) && !name.is_container()).cloned();
    if let Some(name) = short_form.filter(|_| key.len() > 1 && key.starts_with(&model)) {
        match edit {
            Edit::Set(..) | Edit::Add(..) => file.set(&model, &map! { "default" => name })?,
            Edit::Unset(_) if *key == model.child("default") => return file.unset(&model),
            _ => {}
        }
    }
    // A list in the file replaces the default one, so its first change starts from that.
    let inherited =
        defaults.at(key).filter(|_| file.value().is_ok_and(|own| own.at(key).is_none()));
    match (edit, inherited.and_then(Value::as_list).unwrap_or_default()) {
        (Edit::Add(_, item), items) if items.contains(item) => Ok(()),
        (Edit::Add(_, item), items @ [_, ..]) => {
            file.set(key, &items.iter().chain([item]).collect())
        }
        (Edit::Remove(_, item), items) if items.contains(item) => {
            file.set(key, &items.iter().filter(|other| *other != item).collect())
        }
        (Edit::Set(_, value), _) => file.set(key, value),
        _ => file.apply(edit),
    }
}

/// A value as Hermes puts it in a variable.
fn spelling(value: &Value) -> String {
    match value.view() {
        View::Text(text) | View::Timestamp(text) => text.to_owned(),
        View::Bool(true) => "True".to_owned(),
        View::Bool(false) => "False".to_owned(),
        _ => value.to_json(),
    }
}

//! The types that a manifest's schema and defaults give to variables, overrides and edits.

use config_sources::explain::Outcome;
use config_sources::passes::{Draft, Pass};
use config_sources::rules::Rules;
use config_sources::schema::{Schema, Schemas};
use config_sources::tree::Type;
use config_sources::{
    Context, Cost, Diagnostic, Edit, Error, ErrorKind, KeyPath, Layer, Segment, Severity, Value,
};

use super::listed::spelt_by;
use crate::codes;
use crate::manifest::declaration::Declaration;

/// Gives text the type of its key. Where only a default says what that is, a value that cannot be
/// read so is a fault; a schema reports its own.
#[derive(Clone)]
pub(in crate::manifest) struct Typing {
    defaults: Value,
    /// The layers of variables and overrides, in which JSON is held to the defaults too.
    layers: Vec<String>,
    tolerant: bool,
    /// Whether text with `${` is still to be expanded.
    interpolates: bool,
    /// Whether a file may name a variable in place of a value.
    has_references: bool,
    /// Whether a file may have a number or a boolean in quotes.
    reads_text: bool,
}

impl Typing {
    pub(super) fn new(defaults: Option<Value>, declared: &Declaration) -> Self {
        let layers = declared.layer.iter();
        let layers =
            layers.filter(|it| it.env.is_some() || !it.variables.is_empty() || it.overrides);
        Self {
            defaults: defaults.unwrap_or_default(),
            layers: layers.map(|layer| layer.name.clone()).collect(),
            tolerant: declared.tolerant,
            interpolates: declared.expands_merged(),
            has_references: declared.interpolate.is_some(),
            reads_text: declared.read_text,
        }
    }

    /// The type of the default at `key`. An item has one only if all the default's items agree.
    fn default_type(&self, key: &[Segment]) -> Option<Type> {
        let mut found = vec![&self.defaults];
        for segment in key {
            let (mut inner, name) = (Vec::new(), segment.as_name());
            for value in found {
                inner.extend(value.get(&name));
                inner.extend(value.items().iter().filter(|_| segment.as_index().is_some()));
            }
            found = inner;
        }
        let first = found.first()?.kind();
        found.iter().all(|other| other.kind() == first).then_some(first)
    }

    /// The defaults are among the schemas, and name one type where they have the key.
    fn is_left_to_schema(&self, key: &KeyPath, schemas: &Schemas) -> bool {
        let types = schemas.describe(key, None).map_or(0, |info| info.types.len());
        types > usize::from(self.defaults.at(key).is_some())
    }

    /// Refuses an edit that gives a key another type than the number or boolean of its default.
    pub(in crate::manifest) fn vet(&self, edit: &Edit, rules: &Rules) -> Result<(), Error> {
        let (key, value) = match edit {
            Edit::Set(key, value) => (key.clone(), value),
            Edit::Add(key, item) => (key.child(0), item),
            Edit::Patch(patch) => (KeyPath::root(), patch),
            _ => return Ok(()),
        };
        let mut fault = None;
        value.descend(key, |key, node| {
            let key = rules.canonical(key);
            let is_read_as = |wanted| {
                node.as_str().is_some_and(|text| {
                    self.has_references && text.contains('$')
                        || self.reads_text && spelt_by(text).is_some_and(|it| it.kind() == wanted)
                })
            };
            if let Some(wanted @ (Type::Bool | Type::Number)) = self.default_type(&key)
                && !(node.is_null() || node.kind() == wanted || is_read_as(wanted))
                && !self.is_left_to_schema(&key, rules.schemas())
            {
                fault.get_or_insert_with(|| misfit(&key, node, wanted));
            }
            fault.is_none()
        });
        fault.map_or(Ok(()), |fault| Err(Error::from_diagnostic(ErrorKind::Refused, fault)))
    }

    /// Types the untyped text in `settings`, and returns what does not fit. In a layer of
    /// variables, a value that has a type already must fit too.
    fn settle(
        &self,
        settings: &mut Value,
        is_variables: bool,
        schemas: &Schemas,
    ) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        if !is_variables && settings.count(Value::is_untyped) == 0 {
            return faults;
        }
        settings.walk_mut(|key, node| {
            if !is_variables && !node.is_untyped() || node.is_null() {
                return;
            }
            let is_left_to_schema = self.is_left_to_schema(key, schemas);
            let wanted =
                if is_left_to_schema { schemas.type_of(key) } else { self.default_type(key) };
            let Some(wanted @ (Type::Bool | Type::Number)) = wanted else { return };
            let expands = self.interpolates
                && !node.is_untyped()
                && node.as_str().is_some_and(|it| it.contains("${"));
            match node.settled(wanted) {
                // Only text can be marked as a secret.
                Some(_) if node.is_marked_secret() && !node.is_presumed_secret() => {}
                Some(scalar) => *node = scalar,
                None if is_left_to_schema || expands || node.kind() == wanted => {}
                None => faults.push(misfit(key, node, wanted)),
            }
        });
        faults
    }

    /// Does the same for what `${NAME}` has expanded to.
    pub(super) fn settle_expanded(
        &self,
        draft: &mut Draft,
        context: &Context<'_>,
    ) -> Result<(), Error> {
        for fault in self.settle(draft.value_mut(), false, context.app().schemas()) {
            if !self.tolerant {
                return Err(draft.place(fault).into());
            }
            draft.report(fault);
        }
        Ok(())
    }
}

impl Pass for Typing {
    fn apply(&self, layer: &mut Layer, context: &Context<'_>) -> Result<(), Error> {
        let is_variables = self.layers.iter().any(|name| name == layer.name());
        let Some(settings) = layer.value_mut() else { return Ok(()) };
        let faults = self.settle(settings, is_variables, context.app().schemas());
        if self.tolerant && !faults.is_empty() {
            let mut kept = settings.clone();
            kept.remove_all(&Vec::from_iter(faults.iter().map(|fault| fault.path.clone())));
            layer.reduce(kept, Outcome::Invalid, "it does not have the type of the default");
        }
        for mut fault in faults {
            fault.cost = Some(Cost::File);
            if self.tolerant {
                (fault.severity, fault.cost) = (Severity::Warning, Some(Cost::Key));
            }
            layer.report(fault);
        }
        Ok(())
    }
}

fn misfit(key: &KeyPath, value: &Value, wanted: Type) -> Diagnostic {
    let (found, help) = match wanted {
        _ if value.as_str() == Some("") => ("nothing".to_owned(), "give it a value, or unset it"),
        Type::Bool => (value.kind().to_string(), "write true or false"),
        _ => (value.kind().to_string(), "write it like 10 or 0.5"),
    };
    let fault =
        Diagnostic::error(codes::INVALID_VALUE, format!("expected {wanted}, found {found}"));
    fault.with_help(help).with_path(key.clone()).at(value.origin())
}

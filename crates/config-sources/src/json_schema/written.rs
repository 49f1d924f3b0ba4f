//! The two forms in which a schema is given: as a `Value`, and as schemars makes it.

use config_core::Value;

use super::JsonSchema;

/// A node of a schema's JSON.
pub(super) trait Written: Sized {
    fn text(&self) -> Option<&str>;
    fn list(&self) -> Option<&[Self]>;
    fn members(&self) -> impl Iterator<Item = (&str, &Self)>;
    /// The node that a JSON Pointer names.
    fn pointed_at(&self, pointer: &str) -> Option<&Self>;
    fn to_value(&self) -> Value;
}

impl Written for Value {
    fn text(&self) -> Option<&str> {
        self.as_str()
    }

    fn list(&self) -> Option<&[Self]> {
        self.as_list()
    }

    fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.entries()
    }

    fn pointed_at(&self, pointer: &str) -> Option<&Self> {
        self.at(&JsonSchema::key_in(self, pointer))
    }

    fn to_value(&self) -> Value {
        self.clone()
    }
}

#[cfg(feature = "schema")]
impl Written for serde_json::Value {
    fn text(&self) -> Option<&str> {
        self.as_str()
    }

    fn list(&self) -> Option<&[Self]> {
        self.as_array().map(Vec::as_slice)
    }

    fn members(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_object().into_iter().flatten().map(|(name, member)| (name.as_str(), member))
    }

    fn pointed_at(&self, pointer: &str) -> Option<&Self> {
        self.pointer(pointer)
    }

    /// It recurses only as deep as the code that made the schema did.
    fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::null(),
            Self::Bool(flag) => (*flag).into(),
            Self::Number(number) => {
                let whole = number.as_i64().map(Value::from).or(number.as_u64().map(Value::from));
                whole.unwrap_or_else(|| number.as_f64().into())
            }
            Self::String(text) => text.into(),
            Self::Array(items) => items.iter().map(Self::to_value).collect(),
            Self::Object(members) => {
                config_core::Map::from_iter(members.iter().map(|(name, it)| (name, it.to_value())))
                    .into()
            }
        }
    }
}

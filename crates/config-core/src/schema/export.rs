//! A shape as JSON Schema, for editors.

use super::{Field, Kind, Shape, Unknown};
use crate::tree::{Map, Value};

impl Shape {
    /// The shape as JSON Schema. Checks in code have no counterpart there and are left out.
    pub fn to_json_schema(&self) -> Value {
        let mut schema = Map::new();
        let mut put = |name: &str, value: Value| drop(schema.insert(name, value));
        let bound = |bound: f64| {
            if bound.fract() == 0.0 { Value::from(bound as i64) } else { bound.into() }
        };
        match self.kind {
            Kind::Any => {}
            Kind::Bool => put("type", "boolean".into()),
            Kind::Number { whole, min, above_min, max } => {
                put("type", if whole { "integer" } else { "number" }.into());
                if min > f64::MIN {
                    put(if above_min { "exclusiveMinimum" } else { "minimum" }, bound(min));
                }
                if max < f64::MAX {
                    put("maximum", bound(max));
                }
            }
            Kind::Text { min_len, form } => {
                put("type", "string".into());
                if min_len > 0 {
                    put("minLength", min_len.into());
                }
                if let Some(pattern) = form.and_then(|form| form.pattern) {
                    put("pattern", pattern.into());
                }
            }
            Kind::OneOf(words) => put("enum", words.iter().copied().collect()),
            Kind::List { item, min_len } => {
                put("type", "array".into());
                put("items", item.to_json_schema());
                if min_len > 0 {
                    put("minItems", min_len.into());
                }
            }
            Kind::Object { fields, unknown } => {
                put("type", "object".into());
                if !fields.is_empty() {
                    let properties = fields.iter().map(|f| (f.name, f.to_json_schema()));
                    put("properties", properties.collect::<Map>().into());
                }
                if fields.iter().any(|field| field.required) {
                    put("required", fields.iter().filter(|f| f.required).map(|f| f.name).collect());
                }
                match unknown {
                    Unknown::Keep(Shape { kind: Kind::Any, .. }) => {}
                    Unknown::Keep(values) => put("additionalProperties", values.to_json_schema()),
                    Unknown::Strip | Unknown::Deny => put("additionalProperties", false.into()),
                }
            }
            Kind::AnyOf { shapes, .. } => {
                put("anyOf", shapes.iter().map(|s| s.to_json_schema()).collect())
            }
        }
        if self.null_is_absent {
            return crate::map! { "anyOf" => vec![schema.into(), crate::map! { "type" => "null" }] };
        }
        schema.into()
    }
}

impl Field {
    fn to_json_schema(self) -> Value {
        let mut schema = self.shape.to_json_schema();
        if let Some(description) = self.description {
            schema.set(&["description".into()], description.into());
        }
        if let Some(default) = self.default {
            schema.set(&["default".into()], default());
        }
        schema
    }
}

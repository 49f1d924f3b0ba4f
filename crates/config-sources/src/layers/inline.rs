//! Settings given in code as a source.

use std::sync::Arc;

use config_core::{Document, Error, ErrorKind, Layer, Value};
use serde::Serialize;

use crate::codes;
use crate::format::{Format, Json, parse_layer};
use crate::source::{Context, Source};

/// Settings that come from no file: text in some format, or a ready value.
#[derive(Clone, Debug)]
pub struct Inline {
    label: Option<String>,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Text(config_core::Text, Arc<dyn Format>),
    Value(Value),
    Failed(Error),
}

impl Inline {
    /// Text in some format. Its values have lines and columns.
    pub fn new(text: &str, format: impl Format + 'static) -> Self {
        Self { label: None, content: Content::Text(text.into(), Arc::new(format)) }
    }

    /// JSON text.
    pub fn json(text: &str) -> Self {
        Self::new(text, Json::new())
    }

    /// A map made in code, for instance by [`map!`](config_core::map).
    pub fn value(settings: Value) -> Self {
        Self { label: None, content: Content::Value(settings) }
    }

    /// A struct or a map as serde writes it to JSON, such as `Settings::default()`. `None` is null,
    /// and so is a float that is not finite.
    pub fn serialized(settings: &impl Serialize) -> Self {
        let content = match serialize(settings) {
            Ok(settings) if settings.as_map().is_some() => Content::Value(settings),
            Ok(other) => Content::Failed(unwritable(format!("{}, not a map", other.kind()))),
            Err(error) => Content::Failed(error),
        };
        Self { label: None, content }
    }

    /// Names the source in messages, in place of its layer's name.
    #[must_use]
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Reads the settings into a layer called `name`.
    pub fn read(&self, name: &str) -> Layer {
        let label = self.label.clone().unwrap_or_else(|| format!("<{name}>"));
        match &self.content {
            Content::Text(text, format) => {
                parse_layer(name, Document::from_text(label, text), &**format)
            }
            Content::Value(settings) => {
                let document = Document::labelled(label);
                let settings = document.adopt(settings.clone());
                Layer::new(name.to_owned(), document, settings)
            }
            Content::Failed(error) => {
                let fault = error.diagnostic().clone().with_cost(config_core::Cost::File);
                let mut layer = Layer::absent(name.to_owned());
                layer.report(fault.in_document(&Document::labelled(label), 0));
                layer
            }
        }
    }
}

/// Anything that serde can write, as a value whose origins mean nothing.
pub(super) fn serialize(value: &impl Serialize) -> Result<Value, Error> {
    let text = serde_json::to_string(value).map_err(|error| unwritable(error.to_string()))?;
    Json::new().parse(&Document::from_text("", &text), &mut Vec::new())
}

fn unwritable(problem: String) -> Error {
    let message = format!("cannot be used as settings: {problem}");
    Error::new(ErrorKind::Usage, codes::NOT_SERIALIZABLE, message)
        .with_help("give a struct, or a map whose keys are text")
}

impl Source for Inline {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        Ok(vec![self.read(context.name())])
    }
}

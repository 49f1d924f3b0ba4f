//! Any figment provider as a source.

use std::fmt;

use config_core::{Cost, Diagnostic, Document, Error, Layer, Value};
use figment::value::Value as Provided;
use figment::{Figment, Provider};

use super::inline::serialize;
use crate::codes;
use crate::source::{Context, Source};

/// A figment [`Provider`] as a source, in the profile that it selects. The other way round, a
/// [`Snapshot`](config_core::Snapshot) is a provider.
///
/// A value's origin names the provider that gave it, without a line. A provider reads the real
/// machine, whatever the [`Host`](crate::Host), and its files are not watched.
///
/// ```
/// use config_sources::{App, FromFigment, Host};
/// use figment::Figment;
///
/// let old = FromFigment::new(|| Figment::new().merge(("server.port", 81)));
/// let config = App::new("acme").layer("old", old).load_on(&Host::rooted("/nowhere"))?;
/// assert_eq!(config.get::<u16>("server.port")?, 81);
/// assert_eq!(Figment::from(&config).extract_inner::<u16>("server.port"), Ok(81));
/// # Ok::<(), config_sources::Error>(())
/// ```
pub struct FromFigment(Box<dyn Fn() -> Figment + Send + Sync>);

impl FromFigment {
    /// `provider` is called at each load, since many providers read once and cannot be shared.
    pub fn new<P: Provider>(provider: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Self(Box::new(move || Figment::from(provider())))
    }
}

impl Source for FromFigment {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let (figment, name) = (self.0(), context.name().to_owned());
        let provided = match figment.find_value("") {
            Ok(provided) => provided,
            Err(error) => {
                // figment's own message may quote a value, or a whole line of a file.
                let fault =
                    Diagnostic::error(codes::PROVIDER_FAILED, "figment could not read this")
                        .with_help("extract from the provider itself to see figment's message")
                        .with_cost(Cost::File)
                        .in_document(&document(error.metadata.as_ref()), 0);
                let mut layer = Layer::absent(name);
                layer.report(fault);
                return Ok(vec![layer]);
            }
        };
        let whole = document(None);
        let (mut root, mut documents) = (serialize(&provided)?, Vec::new());
        let (mut trail, mut serial): (Vec<&Provided>, _) = (Vec::new(), 0);
        root.walk_mut(|key, node| {
            trail.truncate(key.len());
            let source = match (trail.last(), key.last()) {
                (Some(Provided::Dict(_, entries)), Some(name)) => entries.get(&*name.as_name()),
                (Some(Provided::Array(_, items)), Some(at)) => {
                    at.as_index().and_then(|i| items.get(i))
                }
                _ => None,
            };
            let source = source.unwrap_or(&provided);
            trail.push(source);
            // JSON, which carried the value here, has no infinite floats.
            if let Some(number) = source.to_f64().filter(|number| !number.is_finite()) {
                *node = Value::from(number);
            }
            let metadata = figment.get_metadata(source.tag());
            let known = documents.iter().position(|(other, _)| *other == metadata);
            let position = known.unwrap_or_else(|| {
                documents.push((metadata, document(metadata)));
                documents.len() - 1
            });
            serial += 1;
            *node = std::mem::take(node).with_origin(documents[position].1.origin(serial));
        });
        let mut layer = Layer::new(name, whole, root);
        for (_, document) in documents {
            layer.attach(document);
        }
        Ok(vec![layer])
    }
}

fn document(metadata: Option<&figment::Metadata>) -> Document {
    match metadata.and_then(|metadata| metadata.source.as_ref()?.file_path()) {
        Some(file) => Document::binary(file),
        None => Document::labelled(metadata.map_or("figment", |metadata| &metadata.name)),
    }
}

impl fmt::Debug for FromFigment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFigment").finish_non_exhaustive()
    }
}

//! Files that a settings file names, to be read below it.

use std::path::PathBuf;

use config_sources::explain::Outcome;
use config_sources::{Context, Cost, Diagnostic, Error, File, KeyPath, Layer, Value};

use crate::codes;
use crate::manifest::text::SharedFormat;

/// One file may lead to so many others.
const MOST_FILES: usize = 100;

/// Each of `layers`, after the files that its list at `key` names.
pub(super) fn expand(
    layers: Vec<Layer>,
    key: &KeyPath,
    format: &SharedFormat,
    context: &Context<'_>,
) -> Result<Vec<Layer>, Error> {
    let mut all = Vec::new();
    for layer in layers {
        let mut includes = Includes { key, format, context, seen: Vec::new(), layers: &mut all };
        includes.add(layer)?;
    }
    Ok(all)
}

struct Includes<'a> {
    key: &'a KeyPath,
    format: &'a SharedFormat,
    context: &'a Context<'a>,
    seen: Vec<PathBuf>,
    layers: &'a mut Vec<Layer>,
}

impl Includes<'_> {
    fn add(&mut self, mut layer: Layer) -> Result<(), Error> {
        let mut settings = layer.contribution().cloned().unwrap_or_default();
        if let (Some(list), Some(file)) =
            (settings.remove(self.key), layer.file().map(PathBuf::from))
        {
            layer.reduce(
                settings,
                Outcome::Separate,
                "it names files that are read before this one",
            );
            self.seen.push(file.clone());
            for item in list.as_list().unwrap_or(std::slice::from_ref(&list)) {
                let name = item.get("path").unwrap_or(item).as_str();
                let path = name.map(|name| self.context.host().absolute(file.with_file_name(name)));
                let problem = match path {
                    None => "expected a path".to_owned(),
                    Some(path) if self.seen.contains(&path) => {
                        "this file is included already".to_owned()
                    }
                    Some(_) if self.seen.len() > MOST_FILES => {
                        format!("more than {MOST_FILES} files are included")
                    }
                    Some(path) => {
                        self.seen.push(path.clone());
                        let included = File::new(path).format(self.format.clone());
                        let is_optional =
                            item.get("optional").and_then(Value::as_bool) == Some(true);
                        self.add(
                            if is_optional { included } else { included.required() }
                                .read(self.context)?,
                        )?;
                        continue;
                    }
                };
                let fault = Diagnostic::error(codes::INVALID_VALUE, problem).with_cost(Cost::File);
                layer.report(
                    fault
                        .with_help("correct it, or remove it")
                        .with_path(self.key.clone())
                        .at(item.origin()),
                );
                break;
            }
        }
        self.layers.push(layer);
        Ok(())
    }
}

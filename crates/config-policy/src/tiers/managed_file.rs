//! A policy file and its folder of drop-ins.

use std::path::Path;

use config_core::{Cost, Diagnostic, Error, Layer};
use config_sources::{Context, DropIns, File, Format, Source};

use crate::MAX_POLICY_BYTES;

/// A file at a [system path](config_sources::Host::system_path), then its [`DropIns`]: for
/// `/etc/acme/policy.json`, the files `/etc/acme/policy.d/*.json`.
#[derive(Clone, Debug)]
pub struct ManagedFile {
    base: File,
    drop_ins: File,
}

impl ManagedFile {
    /// The file at `path`, whose extension names its format.
    pub fn new(path: impl Into<String>) -> Self {
        let path = path.into();
        let (stem, extension) = match path.rsplit_once('.') {
            Some((stem, extension)) if !extension.contains(['/', '\\']) => (stem, extension),
            _ => (&*path, ""),
        };
        let file = |path: String| File::system(path).max_bytes(MAX_POLICY_BYTES);
        Self { drop_ins: file(format!("{stem}.d/*.{extension}")), base: file(path) }
    }

    /// Sets the format, whatever the extension.
    #[must_use]
    pub fn format(self, format: impl Format + Clone + 'static) -> Self {
        Self { base: self.base.format(format.clone()), drop_ins: self.drop_ins.format(format) }
    }
}

impl Source for ManagedFile {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let mut layers = self.base.load(context)?;
        layers.extend(DropIns::new(self.drop_ins.clone()).load(context)?);
        Ok(layers)
    }
}

/// The layer of a file that `fault` voids.
pub(crate) fn unusable(path: &Path, fault: Diagnostic, context: &Context<'_>) -> Layer {
    let mut layer = Layer::absent(context.name().to_owned()).with_file(path);
    layer.report(fault.with_cost(Cost::File));
    layer
}

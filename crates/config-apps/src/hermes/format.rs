//! The format of `config.yaml`.

use config_sources::{Diagnostic, Document, Encoding, Error, Format, Splice, Value, Yaml};

/// YAML 1.1, in UTF-8 only: Hermes decodes the file before PyYAML can see a byte-order mark.
#[derive(Debug)]
pub(super) struct ConfigYaml;

impl Format for ConfigYaml {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        if matches!(document.encoding(), Encoding::Utf8 | Encoding::Utf8Bom) {
            return Yaml::v1_1().parse(document, notes);
        }
        let fault =
            Diagnostic::error("encoding", "the file is in UTF-16, which Hermes cannot read");
        Err(fault.with_help("save it as UTF-8").in_document(document, 0).into())
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        let yaml = Yaml::v1_1();
        yaml.parse(document, &mut Vec::new()).ok().or_else(|| yaml.recover(document))
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        Yaml::v1_1().splice(document, change)
    }

    fn restore_comments(
        &self,
        old: &Document,
        new: &Document,
        moves: &[(usize, usize)],
    ) -> Option<String> {
        Yaml::v1_1().restore_comments(old, new, moves)
    }
}

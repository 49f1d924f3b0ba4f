//! The format of `config.yaml`.

use config_sources::format::Splice;
use config_sources::tree::Encoding;
use config_sources::{Diagnostic, Document, Error, Format, Value, Yaml};

use crate::hermes::values::truthy;
use crate::hermes::{Release, codes};

/// YAML 1.1, in UTF-8 only: Hermes decodes the file before PyYAML can see a byte-order mark. A root
/// that Python takes for false, such as `null` or `[]`, is an empty file.
#[derive(Debug)]
pub(crate) struct ConfigYaml(pub(crate) Release);

impl Format for ConfigYaml {
    fn parse(&self, document: &Document, notes: &mut Vec<Diagnostic>) -> Result<Value, Error> {
        if matches!(document.encoding(), Encoding::Utf8 | Encoding::Utf8Bom) {
            let root = Yaml::v1_1().parse(document, notes)?;
            if self.0 == Release::V0_13
                && let Some(tab) = stray_tab(document, &root)
            {
                let fault = Diagnostic::error(codes::SYNTAX, "Hermes 0.13 cannot read a tab here");
                return Err(fault
                    .with_help("replace it by a space")
                    .in_document(document, tab)
                    .into());
            }
            let empty = || Value::empty_map().with_origin(root.origin());
            return Ok(if truthy(&root) { root } else { empty() });
        }
        let fault =
            Diagnostic::error(codes::ENCODING, "the file is in UTF-16, which Hermes cannot read");
        Err(fault.with_help("save it as UTF-8").in_document(document, 0).into())
    }

    fn recover(&self, document: &Document) -> Option<Value> {
        let yaml = Yaml::v1_1();
        yaml.parse(document, &mut Vec::new()).ok().or_else(|| yaml.recover(document))
    }

    fn splice(&self, document: &Document, change: Splice<'_>) -> Result<String, Error> {
        let yaml = Yaml::v1_1();
        let root = yaml.parse(document, &mut Vec::new())?;
        if root.as_map().is_some() || !matches!(change, Splice::Set(..)) {
            return yaml.splice(document, change);
        }
        // The first setting takes the place of such a root.
        let (before, rest) = document.text().split_at(root.origin().offset());
        let after = &rest[rest.find(['#', '\r', '\n']).unwrap_or(rest.len())..];
        let after = if before.is_empty() { after.trim_start() } else { after };
        yaml.splice(&Document::from_text("", &format!("{before}{after}")), change)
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

/// The first tab outside comments, quotes and block text. 0.13 uses the parser that PyYAML has in
/// pure Python, which takes no such tab for white space.
fn stray_tab(document: &Document, root: &Value) -> Option<usize> {
    let text = document.text();
    text.find('\t')?;
    let mut quoted = Vec::new();
    root.walk(|_, value| {
        let span = value.as_str().and_then(|_| document.span_of(value));
        quoted.extend(span.filter(|span| text[span.start..].starts_with(['"', '\'', '|', '>'])));
    });
    quoted.sort_by_key(|span| span.start);
    let (mut quoted, mut in_comment, mut before) = (quoted.iter().peekable(), false, b'\n');
    for (at, byte) in text.bytes().enumerate() {
        while quoted.next_if(|span| span.end <= at).is_some() {}
        match byte {
            b'\n' | b'\r' => in_comment = false,
            _ if in_comment || quoted.peek().is_some_and(|span| span.contains(&at)) => {}
            b'#' => in_comment = before.is_ascii_whitespace(),
            b'\t' => return Some(at),
            _ => {}
        }
        before = byte;
    }
    None
}

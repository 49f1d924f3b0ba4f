//! Indented JSON with its keys in the order given.
//!
//! serde_json would sort them, unless its `preserve_order` feature were on, and that would change
//! what the benchmark's floor costs.

/// A value's text, indented as if it stood alone.
pub(crate) struct Json(String);

impl Json {
    /// `text` is generated, and has nothing that needs an escape.
    pub(crate) fn string(text: impl AsRef<str>) -> Self {
        Self(format!("\"{}\"", text.as_ref()))
    }

    /// A number or a boolean.
    pub(crate) fn bare(value: impl ToString) -> Self {
        Self(value.to_string())
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::enclose('[', items.into_iter().map(|item| item.0), ']')
    }

    pub(crate) fn object<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        let entry = |(key, value): (K, Self)| format!("\"{}\": {}", key.as_ref(), value.0);
        Self::enclose('{', entries.into_iter().map(entry), '}')
    }

    pub(crate) fn into_file(self) -> String {
        self.0 + "\n"
    }

    fn enclose(open: char, members: impl Iterator<Item = String>, close: char) -> Self {
        let body = members.collect::<Vec<_>>().join(",\n").replace('\n', "\n  ");
        Self(match body.as_str() {
            "" => format!("{open}{close}"),
            _ => format!("{open}\n  {body}\n{close}"),
        })
    }
}

//! Each release's default settings, built from constant tables.

use config_sources::tree::Map;
use config_sources::{Context, Document, Error, Layer, Source, Value};

use crate::hermes::Release;

include!(concat!(env!("OUT_DIR"), "/hermes_defaults.rs"));

const LABEL: &str = "built in";

/// A tree, parents first. Each node has the length of its name, and takes that name and then its
/// text, if it is text, from the front of `words`.
struct Tree {
    words: &'static str,
    nodes: &'static [(u8, Node)],
}

/// Text has its length, and a container the number of its children.
#[derive(Clone, Copy)]
enum Node {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(usize),
    List(usize),
    Map(usize),
}

/// The lowest layer.
pub(crate) struct Defaults(pub(crate) Release);

impl Defaults {
    pub(crate) fn settings(&self) -> Value {
        self.build(&Document::labelled(LABEL))
    }

    fn build(&self, document: &Document) -> Value {
        let tree = match self.0 {
            Release::Specification => &SPECIFICATION,
            Release::V0_13 => &V0_13,
            Release::V0_19 => &V0_19,
        };
        let words = Document::from_text("", tree.words);
        Builder { tree, document, words: &words, node: 0, word: 0 }.entry().1
    }
}

impl Source for Defaults {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let document = Document::labelled(LABEL);
        let settings = self.build(&document);
        Ok(vec![Layer::new(context.name().to_owned(), document, settings)])
    }
}

struct Builder<'a> {
    tree: &'a Tree,
    document: &'a Document,
    /// One copy of the tree's words, which every name and text shares.
    words: &'a Document,
    node: usize,
    word: usize,
}

impl Builder<'_> {
    fn entry(&mut self) -> (config_sources::tree::Text, Value) {
        let (name, node) = self.tree.nodes[self.node];
        let origin = self.document.origin(self.node);
        self.node += 1;
        let name = self.word(name.into());
        let value = match node {
            Node::Null => Value::null(),
            Node::Bool(flag) => flag.into(),
            Node::Integer(number) => number.into(),
            Node::Float(number) => number.into(),
            Node::Text(len) => self.word(len).into(),
            Node::List(len) => (0..len).map(|_| self.entry().1).collect(),
            Node::Map(len) => (0..len).map(|_| self.entry()).collect::<Map>().into(),
        };
        (name, value.with_origin(origin))
    }

    fn word(&mut self, len: usize) -> config_sources::tree::Text {
        self.word += len;
        self.words.share(&self.words.text()[self.word - len..self.word])
    }
}

#[cfg(test)]
mod tests {
    use config_sources::{Format, Json};

    use super::*;

    fn defaults(release: Release) -> Value {
        Defaults(release).settings()
    }

    fn recorded(version: &str) -> Value {
        let data = Document::from_text("data", include_str!("../../../data/hermes.json"));
        let data = Json::new().parse(&data, &mut Vec::new()).unwrap();
        data.get("defaults").unwrap().get(version).unwrap().clone()
    }

    #[test]
    fn the_table_of_a_release_gives_its_recorded_defaults() {
        assert_eq!(defaults(Release::V0_13).to_json(), recorded("23").to_json());
        assert_eq!(defaults(Release::V0_19).to_json(), recorded("33").to_json());
    }

    #[test]
    fn the_specification_lies_over_version_23() {
        let changes = recorded("23").diff(&defaults(Release::Specification));
        let changes =
            changes.iter().map(|c| format!("{}={}", c.path, c.after.as_ref().unwrap().to_json()));
        assert_eq!(
            changes.collect::<Vec<_>>(),
            [
                "agent.gateway_notify_interval=600",
                r#"auxiliary.flush_memories.provider="auto""#,
                r#"auxiliary.flush_memories.model="""#,
                r#"auxiliary.flush_memories.base_url="""#,
                r#"auxiliary.flush_memories.api_key="""#,
                "auxiliary.flush_memories.timeout=30",
                "auxiliary.flush_memories.extra_body={}",
                r#"display.language="""#,
                "_config_version=19",
            ]
        );
    }
}

//! Where each node of a document is written, for the editor.

use std::ops::Range;

use config_core::{Document, Error, Text};
use granit_parser::{Event, ScalarStyle, Span, StructureStyle, Tag};

use super::read::{is_omitted, key_name};
use super::syntax::{self, offset};
use super::{Dialect, libyaml, scalar};
use crate::format::patch::{line_end, line_start, lines_below, next_token};

/// A position in the list of nodes, which is in the order of the text. The root is first.
pub(super) type Id = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Nothing is written, which means null.
    Omitted,
    Plain,
    Quoted(char),
    /// `|` or `>`, with the indentation of its content if it has any.
    BlockText(Option<usize>),
    Alias,
    Block,
    Flow,
    /// The `a: 1` of `[a: 1]`, a map without braces.
    Pair,
}

pub(super) struct Node {
    pub(super) form: Form,
    pub(super) is_map: bool,
    pub(super) in_flow: bool,
    /// Where the entry starts that this node opens: at a `-`, a `?`, or the node itself.
    pub(super) entry: usize,
    /// Whether a `:` or `-` leads to this value.
    pub(super) is_led: bool,
    pub(super) anchor: bool,
    pub(super) tag: Option<Range<usize>>,
    /// The end of what leads to the content: indicator, anchor and tag.
    pub(super) head: usize,
    pub(super) span: Range<usize>,
    /// What it is called as a key.
    pub(super) name: Option<Text>,
    pub(super) is_merge: bool,
    /// A list's items, or a map's keys and values in turn.
    pub(super) children: Vec<Id>,
    /// The last node inside this one, or itself.
    pub(super) last: Id,
    pub(super) last_alias: Option<Id>,
}

pub(super) fn outline(dialect: Dialect, document: &Document) -> Result<Vec<Node>, Error> {
    follow(dialect, document, |_| {})
}

/// `step` is called after each event, and may take away the nodes that are complete.
fn follow(
    dialect: Dialect,
    document: &Document,
    mut step: impl FnMut(&mut Outline<'_>),
) -> Result<Vec<Node>, Error> {
    let text = document.text();
    let mut outline = Outline { text, nodes: Vec::new(), open: Vec::new(), at: 0 };
    let mut anchored: Vec<Id> = Vec::new();
    let loosened = libyaml::without_tight_comments(dialect, text);
    for event in syntax::parser(dialect, loosened.as_deref().unwrap_or(text)) {
        let (event, span) = event.map_err(|error| syntax::diagnose(document, &error))?;
        let (id, is_map) = (outline.nodes.len(), matches!(event, Event::MappingStart { .. }));
        let anchor = match event {
            Event::DocumentStart { explicit: true, .. } => {
                outline.at = offset(&span.end);
                0
            }
            Event::DocumentStart { .. } => {
                // End markers before the document give no event.
                let mut at = next_token(text, outline.at);
                while at == line_start(text, at)
                    && text[at..].split([' ', '\t', '\r', '\n']).next() == Some("...")
                {
                    outline.at = at + 3;
                    at = next_token(text, outline.at);
                }
                0
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let node = outline.scalar(&value, style, anchor_id != 0, tag.is_some(), &span);
                let plain = matches!(style, ScalarStyle::Plain { .. });
                node.is_merge = dialect == Dialect::PyYaml && plain && value == "<<";
                node.name = name(dialect, document, &value, plain, tag.as_deref());
                anchor_id
            }
            Event::Alias { anchor_id, .. } => {
                let name = anchored.get(anchor_id).and_then(|&target| {
                    let target = outline.nodes.get_mut(target)?;
                    target.last_alias = Some(id);
                    target.name.clone()
                });
                outline.begin(Form::Alias, false, false).name = name;
                outline.place(offset(&span.start)..offset(&span.end));
                0
            }
            Event::MappingStart { style, anchor_id, tag, .. }
            | Event::SequenceStart { style, anchor_id, tag, .. } => {
                outline.start(style, is_map, anchor_id != 0, tag.is_some());
                anchor_id
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                outline.end();
                0
            }
            _ => 0,
        };
        anchored.resize(anchored.len().max(anchor + 1), 0);
        anchored[anchor] = id;
        step(&mut outline);
    }
    Ok(outline.nodes)
}

/// The bytes of each node that has an end of its own.
pub(super) fn spans(dialect: Dialect, document: &Document) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    // Of a text that does not parse, the start is still known.
    let _ = follow(dialect, document, |outline| {
        let complete = outline.nodes.drain(outline.open.len()..);
        let ended =
            complete.filter(|node| !matches!(node.form, Form::Omitted | Form::Block | Form::Pair));
        spans.extend(ended.map(|node| node.span));
    });
    spans
}

fn name(
    dialect: Dialect,
    document: &Document,
    text: &str,
    plain: bool,
    tag: Option<&Tag>,
) -> Option<Text> {
    let typed = match tag {
        Some(tag) => (tag.suffix_in_namespace("tag:yaml.org,2002:"))
            .and_then(|name| scalar::tagged(dialect, &name, text)),
        None if plain => scalar::plain(dialect, text),
        None => None,
    };
    match typed {
        Some(Ok(key)) => key_name(document, &key),
        _ => Some(document.share(text)),
    }
}

/// The parser places scalars but not the punctuation between them, so that is followed here.
struct Outline<'a> {
    text: &'a str,
    nodes: Vec<Node>,
    open: Vec<Id>,
    /// The end of the last token.
    at: usize,
}

impl Outline<'_> {
    /// Steps over `symbol` if it is next and is not the start of a word.
    fn take(&mut self, symbol: char, needs_blank: bool) -> bool {
        let at = next_token(self.text, self.at);
        let found = self.text[at..].strip_prefix(symbol).is_some_and(|rest| {
            !needs_blank || rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n'])
        });
        if found {
            self.at = at + 1;
        }
        found
    }

    /// Adds a node, and steps over all that leads to its content.
    fn begin(&mut self, form: Form, anchor: bool, tagged: bool) -> &mut Node {
        let id = self.nodes.len();
        let (mut in_flow, mut is_map, mut is_value) = (false, false, false);
        if let Some(&parent) = self.open.last() {
            let parent = &mut self.nodes[parent];
            (in_flow, is_map) = (parent.form != Form::Block, parent.is_map);
            is_value = is_map && parent.children.len() % 2 == 1;
            parent.children.push(id);
        }
        if in_flow && !is_value {
            self.take(',', false);
        }
        let entry = next_token(self.text, self.at);
        let is_led = match (is_value, is_map) {
            (true, _) => self.take(':', !in_flow),
            (false, true) => self.take('?', true),
            (false, false) => !in_flow && id > 0 && self.take('-', true),
        };
        let mut tag = None;
        for _ in 0..usize::from(anchor) + usize::from(tagged) {
            let start = next_token(self.text, self.at);
            let rest = &self.text[start..];
            let len = if rest.starts_with("!<") {
                rest.find('>').map(|close| close + 1)
            } else {
                rest.find([' ', '\t', '\r', '\n', ',', '[', ']', '{', '}'])
            };
            self.at = start + len.unwrap_or(rest.len());
            if rest.starts_with('!') {
                tag = Some(start..self.at);
            }
        }
        self.nodes.push(Node {
            form,
            is_map: false,
            in_flow,
            entry,
            is_led,
            anchor,
            tag,
            head: self.at,
            span: self.at..self.at,
            name: None,
            is_merge: false,
            children: Vec::new(),
            last: id,
            last_alias: None,
        });
        &mut self.nodes[id]
    }

    /// Says where the newest node's content is.
    fn place(&mut self, span: Range<usize>) -> &mut Node {
        self.at = span.end;
        let node = self.nodes.last_mut().expect("a node was begun");
        node.span = span;
        node
    }

    fn scalar(
        &mut self,
        value: &str,
        style: ScalarStyle,
        anchor: bool,
        tagged: bool,
        span: &Span,
    ) -> &mut Node {
        let (text, start, end) = (self.text, offset(&span.start), offset(&span.end));
        let head = self.begin(Form::Omitted, anchor, tagged).head;
        let (form, span) = match style {
            _ if is_omitted(text, value, style, span) => (Form::Omitted, head..head),
            ScalarStyle::SingleQuoted { .. } => (Form::Quoted('\''), start..end),
            ScalarStyle::DoubleQuoted { .. } => (Form::Quoted('"'), start..end),
            ScalarStyle::Plain { .. } => (Form::Plain, start..end),
            _ => {
                let header = next_token(text, head);
                let has_content = value.contains(|c| c != '\n');
                let indent = has_content.then(|| start - line_start(text, start));
                (Form::BlockText(indent), header..block_text_end(text, header, indent))
            }
        };
        let node = self.place(span);
        node.form = form;
        node
    }

    fn start(&mut self, style: StructureStyle, is_map: bool, anchor: bool, tagged: bool) {
        self.begin(Form::Block, anchor, tagged);
        let (id, start) = (self.nodes.len() - 1, next_token(self.text, self.at));
        let form = match style {
            StructureStyle::Block => Form::Block,
            _ if self.take(if is_map { '{' } else { '[' }, false) => Form::Flow,
            _ => Form::Pair,
        };
        let node = &mut self.nodes[id];
        (node.form, node.is_map, node.span.start) = (form, is_map, start);
        self.open.push(id);
    }

    fn end(&mut self) {
        let Some(id) = self.open.pop() else { return };
        if self.nodes[id].form == Form::Flow {
            self.take(',', false);
            self.take(if self.nodes[id].is_map { '}' } else { ']' }, false);
        }
        (self.nodes[id].span.end, self.nodes[id].last) = (self.at, self.nodes.len() - 1);
    }
}

/// The indicators of the block scalar at `header`, such as `|+2`.
pub(super) fn indicators(text: &str, header: usize) -> &str {
    let is_indicator = |c: char| c.is_ascii_digit() || "|>+-".contains(c);
    let rest = &text[header..];
    &rest[..rest.len() - rest.trim_start_matches(is_indicator).len()]
}

/// The end of the last line that gives a block scalar any content.
fn block_text_end(text: &str, header: usize, indent: Option<usize>) -> usize {
    let keeps_blank_lines = indicators(text, header).contains('+');
    let mut end = line_end(text, header);
    for (start, line) in lines_below(text, header) {
        let spaces = line.len() - line.trim_start_matches(' ').len();
        let is_content = indent.is_some_and(|indent| spaces >= indent && line.len() > indent);
        let is_marker = indent == Some(0) && matches!(line.split(' ').next(), Some("---" | "..."));
        if is_marker || !is_content && spaces < line.len() {
            break;
        }
        if is_content || keeps_blank_lines {
            end = start + line.len();
        }
    }
    end
}

//! Sentences for people, which can be given in another language.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// A [`Message`] with an id, its English, and what goes into each `{name}` of that.
///
/// ```
/// let layer = "project";
/// let reason = config_core::msg!("reason.overrides", "{layer} overrides it", layer);
/// assert_eq!(reason, "project overrides it");
/// assert_eq!(reason.translate(&|_| Some("{layer} überschreibt ihn")), "project überschreibt ihn");
/// ```
#[macro_export]
macro_rules! msg {
    ($id:literal, $english:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Message::new($id, $english, vec![$($crate::msg!(@ $name $(= $value)?)),*])
    };
    (@ $name:ident) => { $crate::msg!(@ $name = $name) };
    (@ $name:ident = $value:expr) => { (stringify!($name), $crate::ToMessage::to_message(&$value)) };
}

/// A problem and its help, as two [`Message`]s. The id of the help is the problem's with `_help` added.
#[macro_export]
macro_rules! flaw {
    ($id:literal, $problem:literal, $help:literal $(,)?) => {
        ($crate::msg!($id, $problem), $crate::Message::new(concat!($id, "_help"), $help, vec![]))
    };
}

/// Declares a table of [`flaw!`]s: for each a function that makes it, and its arguments, on one line.
#[macro_export]
macro_rules! declare_flaws {
    ($($name:ident $id:literal $problem:literal $help:literal)*) => {$(
        #[cold]
        pub(super) fn $name() -> ($crate::Message, $crate::Message) {
            $crate::flaw!($id, $problem, $help)
        }
    )*};
}

/// A sentence for people. It reads as its English `str`, and is cheap to clone.
///
/// One that [`msg!`] made has an id and arguments, and so can be [translated](Self::translate).
/// One made from plain text stays as it is. Code that decides looks at the id, never the words.
#[derive(Clone)]
pub struct Message(Arc<Sentence>);

struct Sentence {
    id: Option<&'static str>,
    template: &'static str,
    arguments: Vec<(&'static str, Message)>,
    english: Cow<'static, str>,
}

impl Message {
    /// The id of a [`command`](Self::command), whose one argument is `words`.
    pub const COMMAND: &str = "command";

    /// The id of [`did_you_mean`](Self::did_you_mean).
    pub const DID_YOU_MEAN: &str = "help.did_you_mean";

    /// What [`msg!`] calls, for a sentence whose id is not a literal.
    pub fn new(
        id: &'static str,
        template: &'static str,
        arguments: Vec<(&'static str, Message)>,
    ) -> Self {
        let english = match arguments[..] {
            [] => template.into(),
            _ => fill(template, &arguments, |argument| Cow::Borrowed(argument)).into(),
        };
        Self(Arc::new(Sentence { id: Some(id), template, arguments, english }))
    }

    /// A verb and its arguments in a hint, such as `explain port`. A program that shows the hint
    /// can put its own name before them, by translating [`COMMAND`](Self::COMMAND).
    pub fn command(words: impl Into<Message>) -> Self {
        Self::new(Self::COMMAND, "{words}", vec![("words", words.into())])
    }

    /// The help for a name that is nearly a `known` one.
    pub fn did_you_mean(known: impl ToMessage) -> Self {
        crate::msg!("help.did_you_mean", "did you mean {name}?", name = known)
    }

    /// [`did_you_mean`](Self::did_you_mean), in quotes, if `typed` is nearly one of the `known` names.
    pub fn typo<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        crate::closest(typed, known).map(|near| Self::did_you_mean(format!("\"{near}\"")))
    }

    /// "a, b or c".
    pub fn either(choices: impl Iterator<Item = impl Into<Self>>) -> Self {
        let mut choices: Vec<Message> = choices.map(Into::into).collect();
        choices.dedup();
        let last = choices.pop().unwrap_or_else(|| "".into());
        // Plain words are joined flat, since there can be thousands.
        if choices.len() > 1 && choices.iter().all(|choice| choice.id().is_none()) {
            choices = vec![Vec::from_iter(choices.iter().map(|word| &**word)).join(", ").into()];
        }
        let comma = |first, second| crate::msg!("join.comma", "{first}, {second}", first, second);
        let Some(first) = choices.into_iter().reduce(comma) else { return last };
        crate::msg!("join.or", "{first} or {last}", first, last)
    }

    /// "expected a list, found text". It names the kind of what was `found`, and never quotes the value.
    pub fn mismatch(expected: impl ToMessage, found: &crate::Value) -> Self {
        let found = found.kind();
        crate::msg!("invalid.found", "expected {expected}, found {found}", expected, found)
    }

    /// Adds a further clause, after a semicolon.
    pub fn append(&mut self, clause: impl Into<Message>) {
        let second = clause.into();
        *self = crate::msg!("join.semicolon", "{first}; {second}", first = *self, second);
    }

    /// The id, unless the message is plain text.
    pub fn id(&self) -> Option<&'static str> {
        self.0.id
    }

    /// What went into `{name}`.
    pub fn argument(&self, name: &str) -> Option<&Message> {
        self.0.arguments.iter().find(|(own, _)| *own == name).map(|(_, argument)| argument)
    }

    /// The sentence by the templates that `pack` has for its id and those of its arguments. English
    /// stands in for any that it lacks.
    pub fn translate<'a>(&self, pack: &dyn Fn(&str) -> Option<&'a str>) -> String {
        let Some(id) = self.0.id else { return self.to_string() };
        let template = pack(id).unwrap_or(self.0.template);
        fill(template, &self.0.arguments, |argument| argument.translate(pack).into())
    }
}

/// Replaces each `{name}` once. What an argument holds is never taken for a placeholder.
fn fill(
    template: &str,
    arguments: &[(&str, Message)],
    text: impl Fn(&Message) -> Cow<'_, str>,
) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = |(name, rest)| Some((arguments.iter().find(|it| it.0 == name)?, rest));
        match piece.split_once('}').and_then(known) {
            Some(((_, argument), rest)) => filled.extend([&text(argument), rest]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
}

/// What can be an argument of [`msg!`].
pub trait ToMessage {
    /// The argument. Anything but a sentence is plain text.
    fn to_message(&self) -> Message;
}

impl ToMessage for Message {
    fn to_message(&self) -> Message {
        self.clone()
    }
}

impl<T: ToMessage + ?Sized> ToMessage for &T {
    fn to_message(&self) -> Message {
        (**self).to_message()
    }
}

macro_rules! plain_text {
    ($($type:ty),*) => {$(
        impl ToMessage for $type {
            fn to_message(&self) -> Message {
                self.to_string().into()
            }
        }
    )*};
}

plain_text!(str, String, Cow<'_, str>, char, u32, u64, usize, f64, std::io::Error, crate::KeyPath);

impl From<String> for Message {
    fn from(text: String) -> Self {
        let (id, template, arguments) = Default::default();
        Self(Arc::new(Sentence { id, template, arguments, english: text.into() }))
    }
}

impl<T: ToMessage + ?Sized> From<&T> for Message {
    fn from(text: &T) -> Self {
        text.to_message()
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.english
    }
}

impl AsRef<str> for Message {
    fn as_ref(&self) -> &str {
        self
    }
}

/// Compares the English.
impl<T: AsRef<str> + ?Sized> PartialEq<T> for Message {
    fn eq(&self, other: &T) -> bool {
        **self == *other.as_ref()
    }
}

impl Eq for Message {}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sentence_inside_another_is_translated_even_if_that_one_is_not() {
        let outer =
            msg!("outer", "ignored: {why}", why = msg!("inner", "{count} faults", count = 2u32));
        assert_eq!(outer, "ignored: 2 faults");
        let pack = |id: &str| (id == "inner").then_some("Fehler: {count}");
        assert_eq!(outer.translate(&pack), "ignored: Fehler: 2");
    }

    #[test]
    fn what_an_argument_holds_is_no_placeholder() {
        let message = msg!("pair", "{first} {second} {}", first = "{second}", second = "b");
        assert_eq!(message, "{second} b {}");
        assert_eq!(message.translate(&|_| None), "{second} b {}");
    }
}

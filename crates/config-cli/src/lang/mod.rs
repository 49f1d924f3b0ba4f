//! The fixed text of reports, in the user's language.
//!
//! English is in the code. The language is chosen when the first message is needed, and another
//! language's pack is parsed only then, so a command that prints no message pays for neither.

mod language;
#[cfg(all(test, feature = "strata"))]
mod packs;
mod sentence;

use std::fmt::{Display, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use config_sources::Host;
use config_tool::report::Reporter;

use language::Language;

/// A message for people: its key in the language packs, its English, and its placeholders.
///
/// `t!("explain.not_set", "{key} is not set", key = path)`. The first two must be plain string
/// literals. JSON is never translated, so it never uses this.
macro_rules! t {
    ($key:literal, $english:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::lang::message($key, $english, &[$((stringify!($name), &$value)),*])
    };
}

/// Finds the language that an app's own settings state.
type Stated = Box<dyn Fn(&Host) -> Option<String> + Send>;

/// What the language is chosen from, and the choice once it is made.
#[derive(Default)]
struct Choice {
    asked: Option<Language>,
    host: Option<Host>,
    stated: Option<Stated>,
    made: Option<Language>,
    reporter: Reporter,
}

fn choice() -> MutexGuard<'static, Choice> {
    static CHOICE: LazyLock<Mutex<Choice>> = LazyLock::new(Mutex::default);
    CHOICE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives `--lang`, the machine whose settings decide without it, and the program that hints name.
pub(crate) fn start(flag: Option<&str>, host: &Host, reporter: &Reporter) {
    let asked = flag.filter(|code| !code.trim().is_empty()).map(Language::named);
    let (host, reporter) = (Some(host.clone()), reporter.clone());
    *choice() = Choice { asked, host, reporter, ..Choice::default() };
}

/// Prefers the language that `stated` finds to the system's, and chooses again.
pub(crate) fn follow(stated: impl Fn(&Host) -> Option<String> + Send + 'static) {
    choice().stated = Some(Box::new(stated));
    reconsider();
}

/// Chooses again at the next message, since the settings may have changed.
pub(crate) fn reconsider() {
    choice().made = None;
}

/// Changes the language from now on, as `--lang` would.
pub(crate) fn switch(code: &str) {
    choice().asked = Some(Language::named(code));
}

fn current() -> Language {
    let Choice { asked, host, stated, made, .. } = &mut *choice();
    let Some(host) = host else { return Language::ENGLISH };
    asked.unwrap_or_else(|| {
        *made.get_or_insert_with(|| {
            let stated = stated.as_ref().and_then(|stated| stated(host));
            stated.map_or_else(|| Language::of_system(host), |code| Language::named(&code))
        })
    })
}

/// The message at `key` in the current language, or else `english`.
pub(crate) fn message(key: &str, english: &str, values: &[(&str, &dyn Display)]) -> String {
    fill(current().message(key).unwrap_or(english), values)
}

/// A sentence from the library, which speaks only English, in the current language if the packs have it.
pub(crate) fn sentence(english: &str) -> String {
    sentence::translate(english, current())
}

/// Replaces each `{name}` once. What a value holds is never taken for a placeholder.
fn fill(template: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = |(name, rest)| Some((values.iter().find(|value| value.0 == name)?.1, rest));
        match piece.split_once('}').and_then(known) {
            Some((value, rest)) => write!(text, "{value}{rest}"),
            None => write!(text, "{{{piece}"),
        }
        .expect("a String grows");
    }
    text
}

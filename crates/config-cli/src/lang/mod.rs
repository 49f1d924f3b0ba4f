//! The fixed text of reports, in the user's language.
//!
//! English is in the code. The language is chosen when the first message is needed, and another
//! language's pack is parsed only then, so a command that prints no message pays for neither.

mod language;
#[cfg(all(test, feature = "strata"))]
mod packs;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use config_sources::Host;
use config_sources::message::Message;
use config_tool::report::Reporter;

use language::Language;

/// A [`msg!`](config_core::msg) in the current language. JSON is never translated, so it never uses this.
macro_rules! t {
    ($($message:tt)*) => { $crate::lang::sentence(&config_core::msg!($($message)*)) };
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

/// A message in the current language, as far as its pack has it.
pub(crate) fn sentence(message: &Message) -> String {
    let language = current();
    choice().reporter.translate(message, |id| language.message(id))
}

/// What the current language's pack has for an id.
pub(crate) fn template(id: &str) -> Option<&'static str> {
    current().message(id)
}

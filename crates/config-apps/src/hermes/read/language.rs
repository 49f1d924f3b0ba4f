//! The language that Hermes's settings ask for.

use config_sources::Host;
use config_sources::host::MAX_FILE_BYTES;
use config_tool::Tool;

use super::dotenv::FILE;
use crate::hermes::{Hermes, Reader, Release};

impl Hermes {
    /// `HERMES_LANGUAGE`, or else `display.language`, as written. `None` if both are blank or the
    /// settings cannot be loaded.
    pub fn language(&self, host: &Host) -> Option<String> {
        let stated = |code: &str| (!code.trim().is_empty()).then(|| code.to_owned());
        if let Some(code) = host.var("HERMES_LANGUAGE").and_then(stated) {
            return Some(code);
        }
        // Loading costs far more than seeing that nothing can have set it.
        let home = self.home(host).ok()?.path;
        let mentions = |file, word| {
            let document = host.read(&home.join(file), MAX_FILE_BYTES).ok().flatten();
            document.is_some_and(|document| document.text().contains(word))
        };
        if mentions(FILE, "_LANGUAGE") {
            let variables = self.dotenv(host, Reader::Startup).ok()?;
            let code = variables.value().and_then(|all| all.get("HERMES_LANGUAGE")?.as_str());
            if let Some(code) = code.and_then(stated) {
                return Some(code);
            }
        } else if self.options.release == Release::Specification
            && host.var("HERMES_DISPLAY_LANGUAGE").is_none()
            && !mentions("config.yaml", "language")
        {
            return None;
        }
        stated(self.load(host).ok()?.effective().find("display.language")?.as_str()?)
    }
}

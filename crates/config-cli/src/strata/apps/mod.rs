//! One module an app: its options, and the verbs that only it has.

pub(crate) mod claude;
mod fleet;
pub(crate) mod flowcast;
pub(crate) mod hermes;
pub(crate) mod manifest;

use config_apps::claude::Claude;
use config_apps::flowcast::Flowcast;
use config_apps::hermes::Hermes;
use config_core::Error;
use config_tool::Tool;

use crate::session::Session;

/// Each built-in app as it is started without options, at the release that the environment names.
pub(crate) fn built_in(session: &Session) -> Result<Vec<Box<dyn Tool>>, Error> {
    let hermes = Hermes::new(Default::default())?;
    crate::lang::follow(&hermes);
    let apps: [(Box<dyn Tool>, &[&str]); 3] = [
        (Box::new(Claude::new(Default::default())?), config_apps::claude::RELEASES),
        (Box::new(hermes), config_apps::hermes::RELEASES),
        (Box::new(Flowcast::new(Default::default())), &[]),
    ];
    let at_release =
        |(tool, known): (Box<dyn Tool>, _)| match session.release(tool.app().name(), known)? {
            Some(release) => tool.at_release(release),
            None => Ok(tool),
        };
    apps.into_iter().map(at_release).collect()
}

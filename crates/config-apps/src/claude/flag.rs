//! Settings that an option gives, as JSON text or as a file.

use config_sources::explain::Status;
use config_sources::{Context, Cost, Diagnostic, Error, Inline, Layer, Source};

use super::codes;
use super::format::{SettingsJson, settings_file, trim};
use super::releases::{Release, since};

pub(super) enum Flag {
    None,
    Text(&'static str, Inline, Release),
    Path(&'static str, String, Release),
}

impl Flag {
    pub(super) fn new(option: &'static str, argument: Option<&str>, release: Release) -> Self {
        match argument.map(|argument| (argument, trim(argument))) {
            None | Some(("", _)) => Self::None,
            Some((_, text)) if text.starts_with('{') && text.ends_with('}') => {
                Self::Text(option, Inline::new(text, SettingsJson).label(option), release)
            }
            Some((path, _)) => Self::Path(option, path.to_owned(), release),
        }
    }
}

impl Source for Flag {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let (option, release, layer, fatal) = match self {
            Self::None => return Ok(vec![Layer::absent(context.name().to_owned())]),
            Self::Text(option, inline, release) => {
                (option, release, inline.read(context.name()), true)
            }
            Self::Path(option, path, release) => {
                let host = context.host();
                let named = if release.has(since::TILDE_IN_FLAG) {
                    host.absolute(host.resolve(path))
                } else {
                    host.absolute(path)
                };
                host.refuse_tracked_link(&named)
                    .map_err(|link| refusal(option, link.diagnostic().clone()))?;
                let layer = settings_file(named.canonicalize().unwrap_or(named))
                    .required()
                    .read(context)?;
                // Bad syntax in a file only voids it; a file that cannot be read stops the program.
                let unread = layer.document().is_none();
                // Such text can hold secrets, so it is not shown as a file's name.
                if unread && path.contains('{') {
                    let message = "this is no file, and JSON text must start with { and end with }";
                    let fault = Diagnostic::error(codes::MISSING_FILE, message)
                        .with_help("check the quotes around it, and close every {");
                    return Err(refusal(option, fault).into());
                }
                (option, release, layer, unread)
            }
        };
        let fault = layer
            .diagnostics()
            .next()
            .filter(|_| fatal && layer.status() == Status::Invalid)
            .cloned();
        match fault {
            Some(fault) => Err(refusal(option, fault).into()),
            None if release.has(since::LOST_SANDBOX_IS_FATAL) && context.name() == "flag" => {
                refuse_lost_sandbox(option, layer, context)
            }
            None => Ok(vec![layer]),
        }
    }
}

/// Settings that seem to ask for a sandbox must be valid, or the session would run without one.
fn refuse_lost_sandbox(
    option: &str,
    layer: Layer,
    context: &Context<'_>,
) -> Result<Vec<Layer>, Error> {
    let sandbox = layer.raw().and_then(|settings| settings.get("sandbox"));
    let switch =
        sandbox.and_then(
            |block| if block.as_map().is_some() { block.get("enabled") } else { Some(block) },
        );
    if switch.is_some_and(|on| !on.is_null() && on.as_bool() != Some(false)) {
        let mut trial = layer.clone();
        context.prepare(&mut trial)?;
        if let Some(mut fault) =
            trial.diagnostics().find(|fault| fault.cost == Some(Cost::File)).cloned()
        {
            fault.message.append("its sandbox would be lost");
            return Err(refusal(option, fault).into());
        }
    }
    Ok(vec![layer])
}

fn refusal(option: &str, mut fault: Diagnostic) -> Diagnostic {
    fault.message = match option {
        // The program has no such option: it gets this payload from the server.
        "--remote-settings" => format!("this {option} cannot be used: {}", fault.message).into(),
        _ => super::program::would(
            "Claude Code",
            format!("would not start with this {option}: {}", fault.message),
        ),
    };
    fault.cost = None;
    fault
}

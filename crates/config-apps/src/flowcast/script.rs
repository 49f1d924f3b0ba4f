//! `.js` and `.mjs` files, which `node` evaluates.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use config_sources::host::MAX_FILE_BYTES;
use config_sources::host::process::{Ending, Run};
use config_sources::secrets::Secrets;
use config_sources::{Context, Cost, Diagnostic, Document, Error, Host, Json, Layer, Value};

use super::entries::wrapped;
use super::{codes, program};

const TIMEOUT: Duration = Duration::from_secs(10);

/// Prints the file's document, or what stopped it, as JSON on the last line of the output. It exits
/// by itself, since the file may have left a timer running.
const LOADER: &str = r#"
const write = process.stdout.write.bind(process.stdout);
const answer = (fields) => write("\n" + JSON.stringify(fields), () => process.exit(0));
import(require("node:url").pathToFileURL(process.argv[1]).href)
  .then((module) => answer({ document: module.default ?? module.providers ?? { ...module } }))
  .catch((error) => answer({ error: String(error) }));
"#;

/// The layer of the script at `path`. Its values have a file but no lines.
pub(super) fn read(path: &Path, stem: &'static str, allowed: bool, context: &Context<'_>) -> Layer {
    let name = context.name().to_owned();
    let mut notes = Vec::new();
    let mut layer = match evaluate(path, allowed, context.host(), TIMEOUT) {
        Ok(root) => {
            let document = Document::binary(path);
            let settings = document.adopt(wrapped(&root, stem, &mut notes));
            Layer::new(name, document, settings)
        }
        Err(fault) => {
            notes.push(fault.diagnostic().clone().with_cost(Cost::File));
            Layer::absent(name).with_file(path)
        }
    };
    notes.into_iter().for_each(|note| layer.report(note));
    layer
}

fn evaluate(path: &Path, allowed: bool, host: &Host, limit: Duration) -> Result<Value, Error> {
    let fault = |code, message: &str, help: &str| {
        Error::from(Diagnostic::error(code, message).with_help(help))
    };
    let as_data = "or write its entries as JSON or YAML";
    let bytes = host.read_bytes(path, MAX_FILE_BYTES)?;
    if !allowed {
        let help = format!("read the file, then pass --allow-js; {as_data}");
        return Err(fault(codes::JS_NOT_ALLOWED, "this file is code, and was not run", &help));
    }
    if bytes != std::fs::read(path).ok() {
        let help = format!("check that version out, {as_data}");
        return Err(fault(
            codes::UNREADABLE,
            "node can run only the version that is on disk",
            &help,
        ));
    }
    let node = program::find("node", host).map_err(|missing| {
        let message = format!("this file needs node: {}", missing.diagnostic().message);
        fault(codes::NO_NODE, &message, &format!("install Node.js, {as_data}"))
    })?;
    let mut command = Command::new(node);
    command.args(["--input-type=commonjs", "-e", LOADER, "--"]).arg(path);
    command.current_dir(host.cwd()).env_clear().envs(host.vars()).stderr(Stdio::null());
    let by_hand = "run the file with node to see what it does";
    let finished = Run::new(command).timeout(limit).capture(MAX_FILE_BYTES).wait();
    let finished = finished
        .map_err(|error| fault(codes::NO_NODE, &format!("node did not start: {error}"), by_hand))?;
    match finished.ending {
        Ending::Exited(_) => {}
        Ending::TooMuchOutput => {
            let message = format!("it gives more than the limit of {MAX_FILE_BYTES} bytes");
            return Err(fault(codes::TOO_LARGE, &message, "export and print less"));
        }
        _ => {
            let message = format!("it was still running after {} seconds", limit.as_secs());
            return Err(fault(codes::TIMEOUT, &message, by_hand));
        }
    }
    let output = String::from_utf8_lossy(&finished.stdout);
    let answer = Json::new().with_doubles().value(output.rsplit('\n').next().unwrap_or_default());
    let answer = answer.unwrap_or_default();
    match (answer.get("document"), answer.get("error").and_then(Value::as_str)) {
        (Some(document), _) => Ok(document.clone()),
        (_, Some(error)) => Err(fault(codes::SYNTAX, &without_quotations(error), by_hand)),
        _ => Err(fault(codes::SYNTAX, "it ended without exporting any data", by_hand)),
    }
}

/// The first line of a JavaScript error, less the long pieces of the file that it quotes: a key
/// written without quotes is reported as an unknown name.
fn without_quotations(error: &str) -> String {
    let line = error.lines().next().unwrap_or_default();
    let could_be_a_key = |word: &str| {
        word.len() > 12 && word.contains(|c: char| c.is_ascii_digit()) && !word.contains('/')
    };
    let words = line.split(' ').take(40);
    let words =
        words.map(|word| if could_be_a_key(word) { config_sources::secrets::MASK } else { word });
    Secrets::default().mask_text(&words.collect::<Vec<_>>().join(" ")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_that_never_ends_is_stopped() {
        let scratch = tempfile::tempdir().unwrap();
        let host = Host::rooted(scratch.path()).with_var("PATH", "/usr/local/bin:/usr/bin");
        if program::find("node", &host).is_err() {
            // Written past the test harness, which would hide it.
            return drop(std::io::Write::write_all(
                &mut std::io::stderr(),
                b"skipped: needs node\n",
            ));
        }
        let file = host.cwd().join("providers.js");
        std::fs::create_dir_all(host.cwd()).unwrap();
        std::fs::write(&file, "for (;;);").unwrap();
        let stopped = evaluate(&file, true, &host, Duration::from_millis(200)).unwrap_err();
        assert_eq!(stopped.code(), "timeout");
    }
}

//! Gemini CLI: a manifest, and passes for what only Gemini does.

mod folder;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use config_sources::explain::Step;
use config_sources::passes::Draft;
use config_sources::{
    App, Context, Diagnostic, Document, Error, Host, IfTrusted, KeyPath, Layer, Merge, Value,
};
use config_tool::codes;
use config_tool::manifest::{Manifest, Options};

const MANIFEST: &str = include_str!("../../manifests/gemini.toml");
const INTERPRETERS: &str = "bash dash node perl php python python3 ruby sh zsh";
const LOGINS: &str =
    "cloud-shell compute-default-credentials gateway gemini-api-key oauth-personal vertex-ai";

/// Gemini's settings.
pub fn open(host: &Host, options: Options) -> Result<Manifest, Error> {
    Manifest::bundled(MANIFEST, host, options, Some(extend))
}

fn extend(app: App, _: &Options) -> App {
    let project =
        app.sources().find(|(name, _)| *name == "project").expect("the manifest has it").1.clone();
    app.replace("project", IfTrusted::new(project, folder::judge).always_parsed())
        .lowest_layer(folder::DOTENV, folder::EnvFile)
        .pass(silence_phrases)
        .pass(join_lone_items)
        .final_pass(override_login)
        .final_pass(settle_servers)
}

/// A file that switches the loading phrases off under their older name does so under the newer too.
fn silence_phrases(layer: &mut Layer, _: &Context<'_>) -> Result<(), Error> {
    let key = KeyPath::dotted("ui.loadingPhrases");
    if let Some(settings) = layer.value_mut().filter(|all| all.at(&key).is_none())
        && let Some(old) = settings.find("ui.accessibility.enableLoadingPhrases")
        && old.as_bool() == Some(false)
    {
        settings.set(&key, Value::from("off").with_origin(old.origin()));
    }
    Ok(())
}

/// Where lists join, a value that is no list joins a lower list as one item. Each event has one.
fn join_lone_items(layer: &mut Layer, context: &Context<'_>) -> Result<(), Error> {
    let (mut lone, list) = (Vec::new(), Value::from(Vec::new()));
    let Some(settings) = layer.value_mut() else { return Ok(()) };
    settings.descend(KeyPath::root(), |key, value| {
        let joins = matches!(context.rules().merge_rule(key, &list), Merge::Union | Merge::Append);
        if joins && value.as_list().is_none() && key[0].as_name() != "mcp" {
            let mut below = context.below().iter().filter_map(|it| it.contribution()?.at(key));
            if key[0].as_name() == "hooks" || below.any(|it| it.as_list().is_some()) {
                lone.push((key.clone(), value.clone()));
            }
        }
        !joins && key.len() < 3
    });
    for (key, item) in lone {
        layer.trace(Step::new(item.origin(), "taken as a list of one"));
        let list = Value::from(vec![item.clone()]).with_origin(item.origin());
        layer.value_mut().expect("it has settings").set(&key, list);
    }
    Ok(())
}

/// A variable stands for the user's own choice of login.
fn override_login(draft: &mut Draft, context: &Context<'_>) -> Result<(), Error> {
    const KEY: &str = "security.auth.selectedType";
    if let Some(login) = context.host().var("GEMINI_CLI_AUTH_OVERRIDE")
        && LOGINS.split(' ').any(|known| known == login)
        && written(draft, "project", KEY).or(written(draft, "system", KEY)).is_none()
    {
        let variable = Document::labelled("$GEMINI_CLI_AUTH_OVERRIDE");
        let login = variable.adopt(login.into());
        draft.trace(Step::new(login.origin(), "GEMINI_CLI_AUTH_OVERRIDE sets it"));
        draft.overrule(&KeyPath::dotted(KEY), Some(login), "a variable overrides it");
        draft.attach(variable);
    }
    Ok(())
}

fn written<'a>(draft: &'a Draft, layer: &str, key: &str) -> Option<&'a Value> {
    draft.layers().iter().find(|it| it.name() == layer)?.contribution()?.find(key)
}

/// Gemini builds the two lists of servers apart from the merge: the system's first, and with names in
/// any letter case. A system file's server whose command others can change is removed, and excluded.
fn settle_servers(draft: &mut Draft, context: &Context<'_>) -> Result<(), Error> {
    const ORDER: [&str; 4] = ["system", "system-defaults", "user", "project"];
    let lists = |key| ORDER.map(|layer| Some(written(draft, layer, key)?.as_list()?.to_vec()));
    let (allowed, mut excluded) = (lists("mcp.allowed"), lists("mcp.excluded"));
    let folded = |name: &Value| name.as_str().map(|name| name.trim().to_lowercase());
    let servers = [ORDER[0], ORDER[1]].map(|layer| written(draft, layer, "mcpServers").cloned());
    for (name, server) in servers.iter().flatten().flat_map(Value::entries) {
        let Some(open) = open_command(server, context.host()) else { continue };
        let key = KeyPath::from_iter(["mcpServers", name]);
        let why = format!("others than root can change {}", context.host().abbreviate(&open));
        let message = format!("the server is removed: {why}");
        let warning = Diagnostic::warning(codes::UNPROTECTED_FILE, message)
            .with_help("give it to root, and run chmod go-w on it");
        draft.report(warning.with_path(key.clone()).at(server.origin()));
        draft.overrule(&key, None, why);
        let system = excluded[0].get_or_insert_default();
        if !system.contains(&name.into()) {
            system.push(Value::from(name).with_origin(server.origin()));
        }
    }
    let allowed = allowed.into_iter().flatten().reduce(|mut kept, other| {
        let other = HashSet::<_>::from_iter(other.iter().map(folded));
        kept.retain(|name| other.contains(&folded(name)));
        kept
    });
    let excluded = excluded.into_iter().flatten().reduce(|all, more| [all, more].concat());
    for (key, items) in [("mcp.allowed", allowed), ("mcp.excluded", excluded)] {
        let origin = draft.value().find(key).map(Value::origin).unwrap_or_default();
        let list = items.map(|items| Value::from(items).with_origin(origin));
        draft.overrule(&KeyPath::dotted(key), list, "Gemini's own list of servers leaves it out");
    }
    Ok(())
}

/// What is unprotected on the way to a server's command, or to the script that it interprets.
fn open_command(server: &Value, host: &Host) -> Option<PathBuf> {
    let command = server.get("command")?.as_str()?.trim();
    let interprets = INTERPRETERS.split(' ').any(|name| command.rsplit('/').next() == Some(name));
    let words = server.get("args").into_iter().flat_map(Value::items).filter_map(Value::as_str);
    let script = words.filter(|word| interprets && !word.starts_with('-')).take(1);
    let folder = Path::new(server.get("cwd").and_then(Value::as_str).unwrap_or_default());
    let mut files = command.contains('/').then_some(command).into_iter().chain(script);
    files.find_map(|file| host.unprotected(&host.absolute(folder.join(file))))
}

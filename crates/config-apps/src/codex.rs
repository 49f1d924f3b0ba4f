//! Codex CLI: a manifest, and passes for what only Codex does.

use config_sources::host::MAX_FILE_BYTES;
use config_sources::passes::Draft;
use config_sources::schema::Schema;
use config_sources::tree::Type;
use config_sources::{
    App, Context, Diagnostic, Error, ErrorKind, Host, KeyPath, Layer, Overrides, Source, Value, map,
};
use config_tool::codes;
use config_tool::manifest::{Limits, Manifest, Options, toml_value};

const MANIFEST: &str = include_str!("../manifests/codex.toml");
const RESERVED_PROVIDERS: [&str; 3] = ["openai", "ollama", "lmstudio"];
/// The built-in providers that a file may add to.
const BEDROCK: [&str; 2] = ["amazon-bedrock", "amazon-bedrock-runtime"];
const LOCAL_FIELDS: &str = "args cwd env env_vars";
const REMOTE_FIELDS: &str = "bearer_token_env_var env_http_headers http_headers http_headers_helper oauth oauth_resource url";

/// Codex's settings. The `overrides` of the options are its `-c` flags.
pub fn open(host: &Host, options: Options) -> Result<Manifest, Error> {
    Manifest::bundled(MANIFEST, host, options, Some(extend))
}

fn extend(app: App, options: &Options) -> App {
    let profile = options.profile.clone();
    app.replace("flags", Flags(options.overrides.clone())).final_pass(
        move |draft: &mut Draft, context: &Context<'_>| {
            home_exists(context.host())?;
            switch_feature_tables(draft);
            choose_filter_form(draft);
            disable_unlisted_servers(draft);
            let faults = [
                Vec::from_iter(old_profile(draft, profile.as_deref())),
                providers(draft.value()),
                servers(draft.value()),
                prompt_files(draft.value(), context.host()),
                Vec::from_iter(no_way_to_ask(draft)),
            ];
            for fault in faults.into_iter().flatten().take(100) {
                draft.refuse(fault);
            }
            Ok(())
        },
    )
}

/// Each `-c KEY=VALUE`. Quotes mean nothing in its key, and a value that is not TOML loses its own.
struct Flags(Vec<String>);

impl Source for Flags {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let mut flags = Overrides::new();
        let bad = |why, help| Error::new(ErrorKind::Load, codes::BAD_OVERRIDE, why).with_help(help);
        for flag in &self.0 {
            let pair = flag.split_once('=').map(|(key, text)| (key.trim(), text.trim()));
            let Some((key, text)) = pair.filter(|(key, _)| !key.is_empty()) else {
                let help = "write it like -c sandbox_mode=read-only";
                return Err(bad("a -c is not of the form KEY=VALUE", help));
            };
            let path = KeyPath::dotted(key);
            if context.app().schemas().type_of(path.parent()) == Some(Type::List) {
                return Err(bad("-c cannot set one item of a list", "give the whole list"));
            }
            let value = toml_value(text).unwrap_or_else(|| text.trim_matches(['"', '\'']).into());
            flags = flags.flag(&format!("-c {key}"), path, Some(value));
        }
        flags.load(context).map_err(|error| error.diagnostic().clone().into())
    }
}

fn fault(key: KeyPath, value: &Value, message: &str, help: &str) -> Diagnostic {
    let fault = Diagnostic::error(codes::INVALID_VALUE, message).with_help(help);
    fault.with_path(key).at(value.origin())
}

fn home_exists(host: &Host) -> Result<(), Error> {
    match host.var_os("CODEX_HOME").filter(|home| !home.is_empty()) {
        Some(home) if !host.absolute(home).is_dir() => {
            let error = Error::new(ErrorKind::Load, codes::NO_FOLDER, "CODEX_HOME names no folder");
            Err(error.with_help("create the folder, or unset the variable"))
        }
        _ => Ok(()),
    }
}

/// What each layer has at `key`, lowest first.
fn written<'a>(draft: &'a Draft, key: &'a KeyPath) -> impl DoubleEndedIterator<Item = &'a Value> {
    draft.layers().iter().filter_map(move |layer| layer.contribution()?.at(key))
}

/// Where one of these features is a table in some layer, a boolean in another is its `enabled`.
fn switch_feature_tables(draft: &mut Draft) {
    for name in ["code_mode", "multi_agent_v2", "network_proxy"] {
        let key = KeyPath::from_iter(["features", name]);
        if written(draft, &key).any(|value| value.as_map().is_some()) {
            let table = |value: &Value| match value.as_bool() {
                Some(_) => map! { "enabled" => value }.with_origin(value.origin()),
                None => value.clone(),
            };
            let merged = draft.rules().combine(&Vec::from_iter(written(draft, &key).map(table)));
            draft.value_mut().set(&key, merged);
        }
    }
}

/// `filters` and the two older lists do not mix, and each layer's must be right. The highest layer
/// that has either form decides.
fn choose_filter_form(draft: &mut Draft) {
    const NAMES: [&str; 3] = ["filters", "exclude", "include_only"];
    let (key, mut gone) = (KeyPath::dotted("shell_environment_policy"), &NAMES[..0]);
    for policy in Vec::from_iter(written(draft, &key).cloned()) {
        let is_new = policy.get("filters").is_some();
        for (name, value) in policy.entries().filter(|(name, _)| NAMES.contains(name)) {
            let at = key.child(name);
            if !draft.rules().schemas().fits(&at, value) {
                draft.refuse(fault(at, value, "this has the wrong form", "correct it"));
            } else if is_new && name != "filters" {
                draft.refuse(fault(at, value, "this does not go with filters", "keep one form"));
            }
            gone = if is_new { &NAMES[1..] } else { &NAMES[..1] };
        }
    }
    for name in gone {
        draft.overrule(&key.child(*name), None, "a higher layer has the other form");
    }
}

/// If the requirements list servers, any other is switched off.
fn disable_unlisted_servers(draft: &mut Draft) {
    let limits = draft.layers().iter().find_map(|layer| layer.detail::<Limits>());
    let Some(listed) = limits.and_then(|limits| limits.0.get("mcp_servers")).cloned() else {
        return;
    };
    let at = |name: &str| KeyPath::from_iter(["mcp_servers", name]);
    if let Some((name, entry)) = listed.entries().find(|it| it.1.get("identity").is_none()) {
        let help = "add identity.command or identity.url";
        draft.refuse(fault(at(name), entry, "this server has no identity", help));
    }
    for (name, server) in draft.value().get("mcp_servers").cloned().unwrap_or_default().entries() {
        let identity = listed.get(name).and_then(|entry| entry.get("identity"));
        let is_same = |field| Some(identity?.get(field)? == server.get(field)?);
        if is_same("command") == Some(true) || is_same("url") == Some(true) {
            continue;
        }
        let off = Value::from(false).with_origin(identity.unwrap_or(&listed).origin());
        let why = "requirements lists no server with this name and command or address";
        let key = at(name).child("enabled");
        if server.get("enabled") != Some(&off) {
            let warning = Diagnostic::warning(codes::NOT_ALLOWED, format!("switched off: {why}"));
            let warning = warning.with_help("ask an administrator").overruling();
            draft.report(warning.with_path(key.clone()).at(server.origin()));
        }
        draft.overrule(&key, Some(off), why);
    }
}

/// The chosen profile may not be a table of the user's file too, as profiles once were.
fn old_profile(draft: &Draft, profile: Option<&str>) -> Option<Diagnostic> {
    let key = KeyPath::from_iter(["profiles", profile?]);
    let table =
        draft.layers().iter().find(|layer| layer.name() == "user")?.contribution()?.at(&key)?;
    Some(fault(key, table, "Codex no longer takes this", "move it to NAME.config.toml"))
}

fn providers(settings: &Value) -> Vec<Diagnostic> {
    let (mut faults, mut known) = (Vec::new(), [&RESERVED_PROVIDERS[..], &BEDROCK].concat());
    for (name, provider) in settings.get("model_providers").into_iter().flat_map(Value::entries) {
        let key = KeyPath::from_iter(["model_providers", name]);
        let is_nameless = provider.get("name").is_none_or(|it| it.as_str() == Some(""));
        if RESERVED_PROVIDERS.contains(&name) {
            faults.push(fault(key, provider, "a built-in provider has this name", "rename it"));
        } else if is_nameless && !BEDROCK.contains(&name) {
            faults.push(fault(key, provider, "this provider has no name", "add name = \"…\""));
        }
        known.push(name);
    }
    let key = KeyPath::dotted("model_provider");
    if let Some(chosen) = settings.at(&key)
        && chosen.as_str().is_some_and(|name| !known.contains(&name))
    {
        let help = format!("add it to model_providers, or choose one of {}", known.join(", "));
        faults.push(fault(key, chosen, "there is no such provider", &help));
    }
    faults
}

fn servers(settings: &Value) -> Vec<Diagnostic> {
    let refuse = |(name, server): (&str, &Value)| {
        let key = KeyPath::from_iter(["mcp_servers", name]);
        let kinds = [("command", REMOTE_FIELDS), ("url", LOCAL_FIELDS)];
        let Some((kind, foreign)) = kinds.iter().find(|it| server.get(it.0).is_some()) else {
            let help = "add one, or remove the server";
            return Some(fault(key, server, "this server has no command or url", help));
        };
        let (name, value) =
            server.entries().find(|it| foreign.split(' ').any(|own| own == it.0))?;
        let message = format!("a server with a {kind} cannot have this");
        Some(fault(key.child(name), value, &message, "remove it"))
    };
    settings.get("mcp_servers").into_iter().flat_map(Value::entries).filter_map(refuse).collect()
}

fn prompt_files(settings: &Value, host: &Host) -> Vec<Diagnostic> {
    let refuse = |name| {
        let (key, path) = (KeyPath::dotted(name), settings.get(name)?);
        let text = host.read(path.as_str()?.as_ref(), MAX_FILE_BYTES).ok()?;
        let is_lacking = text.is_none_or(|text| text.text().trim().is_empty());
        is_lacking.then(|| fault(key, path, "this file is missing or empty", "correct the path"))
    };
    let names =
        ["model_instructions_file", "experimental_compact_prompt_file", "model_catalog_json"];
    names.into_iter().filter_map(refuse).collect()
}

/// Codex will not fall back from full access to read-only if it may never ask for more.
fn no_way_to_ask(draft: &Draft) -> Option<Diagnostic> {
    let key = KeyPath::dotted("sandbox_mode");
    let asked = written(draft, &key).next_back()?;
    let is_stuck = asked.as_str()? == "danger-full-access"
        && draft.value().get("approval_policy")?.as_str()? == "never"
        && draft.value().at(&key) != Some(asked);
    let message = "requirements does not allow this, and approval_policy is never";
    is_stuck.then(|| fault(key.clone(), asked, message, "choose an allowed mode, or let Codex ask"))
}

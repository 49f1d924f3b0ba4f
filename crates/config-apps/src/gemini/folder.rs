//! What depends on the working folder: whether it is trusted, and which `.env` file is read.

use std::path::{Path, PathBuf};

use config_sources::host::MAX_FILE_BYTES;
use config_sources::message::Message;
use config_sources::passes::Variables;
use config_sources::tree::Map;
use config_sources::{
    Context, Diagnostic, Dotenv, Error, File, Host, Jsonc, KeyPath, Layer, Source, Value, map,
};
use config_tool::codes;
use config_tool::diff::Compared;

use crate::javascript::is_truthy;

pub(super) const DOTENV: &str = "dotenv";
const HOME: &str = "GEMINI_CLI_HOME";
const TRUST: &str = "GEMINI_CLI_TRUST_WORKSPACE";
/// All that an untrusted folder's `.env` can supply.
const CREDENTIALS: [&str; 4] =
    ["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION"];
/// How the names start of the variables that Gemini, its Node.js and its shell obey.
const STEERING: &str = "BASH_ENV BUILD_SANDBOX CODE_ASSIST_ DYLD_ GEMINI_ GOOGLE_ HTTP_PROXY HTTPS_PROXY LD_ \
    NODE_EXTRA_CA_CERTS NODE_OPTIONS NODE_TLS_ OTEL_EXPORTER_ OTLP_ SANDBOX SEATBELT_";
const HARMLESS: [&str; 2] = ["GEMINI_MODEL", "GOOGLE_CLOUD_LOCATION"];

fn steers(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    STEERING.split(' ').any(|start| name.starts_with(start)) && !HARMLESS.contains(&&*name)
}

fn named(host: &Host, variable: &str, usual: &Path) -> PathBuf {
    let named = host.var_os(variable).filter(|path| !path.is_empty());
    named.map_or_else(|| usual.to_owned(), |path| host.absolute(path))
}

fn merged(layers: &[Layer], context: &Context<'_>) -> Value {
    context.rules().combine(layers.iter().filter_map(Layer::contribution))
}

/// How to trust the project's file, unless the other layers do.
pub(super) fn judge(_: &Path, context: &Context<'_>) -> Result<Option<Message>, Error> {
    let others = context.load_layers(|name| ![DOTENV, "project"].contains(&name))?;
    distrust(&merged(&others, context), context)
}

fn distrust(settings: &Value, context: &Context<'_>) -> Result<Option<Message>, Error> {
    let host = context.host();
    for (name, refusal) in [(TRUST, "false"), ("GEMINI_RESTRICTED_MODE", "true")] {
        if host.var(name) == Some(refusal) {
            return Ok(Some(format!("if you trust it, unset {name}").into()));
        }
    }
    let asks = settings.find("security.folderTrust.enabled");
    if host.var(TRUST) == Some("true") || asks.is_some_and(|on| !on.is_null() && !is_truthy(on)) {
        return Ok(None);
    }
    let usual = named(host, HOME, host.home()).join(".gemini/trustedFolders.json");
    let path = named(host, "GEMINI_CLI_TRUSTED_FOLDERS_PATH", &usual);
    let list = context.read_layer(&path, MAX_FILE_BYTES, &Jsonc::strict())?.unwrap_or_default();
    if let Some(fault) = list.diagnostics().find(|_| list.contribution().is_none()) {
        return Err(fault.clone().into());
    }
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (here, mut longest) = (real(host.cwd()), None);
    for (name, level) in list.value().into_iter().flat_map(Value::entries) {
        let rule = host.absolute(name);
        let (folder, trusts) = match level.as_str() {
            Some("TRUST_FOLDER") => (&*rule, true),
            Some("TRUST_PARENT") => (rule.parent().unwrap_or(&rule), true),
            Some("DO_NOT_TRUST") => (&*rule, false),
            _ => {
                let fault = Diagnostic::error(codes::INVALID_VALUE, "this is not a level of trust")
                    .with_help("write TRUST_FOLDER, TRUST_PARENT or DO_NOT_TRUST");
                let fault = fault.with_path(KeyPath::root().child(name)).at(level.origin());
                return Err(list.place(fault).into());
            }
        };
        let length = rule.as_os_str().len();
        if here.starts_with(real(folder)) && longest.is_none_or(|(most, _)| length > most) {
            longest = Some((length, trusts));
        }
    }
    let help = format!("give it the level TRUST_FOLDER in {}", host.abbreviate(&path));
    Ok(longest.is_none_or(|(_, trusts)| !trusts).then(|| format!("if you trust it, {help}").into()))
}

/// The one `.env` file that supplies variables. As in Gemini, the settings are first loaded without it.
pub(super) struct EnvFile;

impl Source for EnvFile {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let host = context.host();
        let home = named(host, HOME, host.home());
        let folders = host.upwards().chain([&*home]);
        let possible = folders.flat_map(|it| [it.join(".gemini/.env"), it.join(".env")]);
        let has_any =
            possible.inspect(|path| context.depend_on_file(path)).any(|path| host.exists(&path));
        // The settings then matter only if they excuse a broken list of trusted folders.
        if !has_any && distrust(&Value::empty_map(), context).is_ok() {
            return Ok(Vec::new());
        }
        let layers = context.load_layers(|name| name != DOTENV)?;
        let settings = merged(&layers, context);
        let is_trusted = distrust(&settings, context)?.is_none() || host.trusts_folders();
        let only_home = settings.find("advanced.ignoreLocalEnv").is_some_and(is_truthy);
        let candidates = host.upwards().chain([&*home]).flat_map(|folder| {
            let own = is_trusted.then(|| folder.join(".gemini/.env"));
            own.into_iter().chain((!only_home || folder == home).then(|| folder.join(".env")))
        });
        let mut candidates = candidates.inspect(|path| context.depend_on_file(path));
        let Some(path) = candidates.find(|path| host.exists(path)) else { return Ok(Vec::new()) };
        let is_plain = !path.to_string_lossy().contains(".gemini");
        // Without any settings, a plain `.env` is no sign that Gemini is used here. A review still
        // looks at one that would steer it.
        let is_unused =
            is_plain && layers.iter().all(|it| it.file().is_none() || it.document().is_none());
        if is_unused && !host.trusts_folders() {
            return Ok(Vec::new());
        }
        let mut layer = File::new(&path).format(Dotenv::node()).read(context)?;
        // Gemini passes over one that it cannot read, such as a Python environment of that name.
        let Some(mut variables) = layer.contribution().cloned() else { return Ok(Vec::new()) };
        let excluded = settings.find("advanced.excludedEnvVars").map_or(&[][..], Value::items);
        variables.as_map_mut().expect("a layer is a map").retain(|name, value| {
            let is_odd = |c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c);
            if let Some(text) = value.as_str().filter(|text| !is_trusted && text.contains(is_odd)) {
                value.rewrite(Value::from(text.replace(is_odd, "")).into_presumed_secret());
            }
            (is_trusted || CREDENTIALS.contains(&name))
                && !(is_plain && excluded.contains(&name.into()))
        });
        let own = Map::from_iter(variables.entries().filter(|(name, _)| steers(name)));
        if !own.is_empty() {
            layer.set_detail(Compared(map! { ".env" => own }));
        } else if is_unused {
            return Ok(Vec::new());
        }
        Variables::supply(&mut layer, variables);
        Ok(vec![layer.with_reason("supplies variables")])
    }
}

//! Environment variables as a source.

mod builder;
mod known;
mod overrides;

use std::collections::HashMap;

use config_core::{
    Cost, Diagnostic, Document, Error, GuessedKeys, KeyPath, Layer, Message, Secrets, Segment,
    Spelling, ToKey, Value, printable,
};

use crate::codes;
use crate::source::{Context, Source};
use builder::LayerBuilder;
use known::KnownKeys;

pub use overrides::Overrides;

/// The largest file that a `_FILE` variable may name.
const MAX_SECRET_BYTES: u64 = 1 << 20;

/// The variables with some prefix. Each is matched to a key by its spelling, so `ACME_DB_PASS_WORD`
/// sets `db.pass_word` or `db.passWord`, whichever the app has.
///
/// The app's keys are those of the layers below, its schema and its rules, and any key or type
/// that the snapshot is asked for. A name that fits two keys is an error. One that fits none yet is
/// filed under its first word: `db.pass_word`.
///
/// A value stays text until its type is known. A list is written `a,b` or as JSON, a map as JSON.
///
/// ```
/// use config_sources::{App, Env, Host};
///
/// let host = Host::rooted("/nowhere").with_var("ACME_MAX_TURNS", "007");
/// let config = App::new("acme").layer("env", Env::prefixed("ACME_")).load_on(&host)?;
/// assert_eq!(config.get::<u8>("maxTurns")?, 7);
/// assert_eq!(config.get::<&str>("max_turns")?, "007");
/// # Ok::<(), config_sources::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Env {
    prefix: Option<String>,
    /// Variables that are not matched by spelling: each has a key of its own, or is ignored.
    named: Vec<(String, Option<Result<KeyPath, Error>>)>,
    secret_files: bool,
    /// Keys that a snapshot was asked for.
    asked: Vec<KeyPath>,
}

/// A variable and the key that it sets.
struct Setting<'a> {
    variable: &'a str,
    key: KeyPath,
    names_file: bool,
}

impl Env {
    /// No variables but those that [`variable`](Self::variable) names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every variable whose name starts with `prefix`, in any letter case, and a `_`.
    pub fn prefixed(prefix: impl Into<String>) -> Self {
        let mut prefix = prefix.into();
        if !prefix.is_empty() && !prefix.ends_with('_') {
            prefix.push('_');
        }
        Self { prefix: Some(prefix), ..Self::default() }
    }

    /// Reads the variable with this whole name, such as `DATABASE_URL`, into `key`.
    #[must_use]
    pub fn variable(mut self, name: impl Into<String>, key: impl ToKey) -> Self {
        self.named.push((name.into(), Some(key.to_key().map(|key| key.into_owned()))));
        self
    }

    /// Leaves out the variable with this whole name, such as one that chooses a profile.
    #[must_use]
    pub fn ignore(mut self, name: impl Into<String>) -> Self {
        self.named.push((name.into(), None));
        self
    }

    /// Lets `ACME_TOKEN_FILE` name a file that holds `token`, as container secrets do, unless the
    /// app has a key such as `token_file`. The value is masked, and loses its last line break.
    #[must_use]
    pub fn secret_files(mut self) -> Self {
        self.secret_files = true;
        self
    }

    fn read(&self, context: &Context<'_>) -> Result<Layer, Error> {
        let (host, known) = (context.host(), KnownKeys::new(context, &self.asked));
        let (mut settings, mut faults, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        let file_variables: Vec<_> =
            self.named.iter().map(|(name, _)| name.clone() + "_FILE").collect();
        for ((name, key), file) in self.named.iter().zip(&file_variables) {
            let Some(key) = key.clone().transpose()? else { continue };
            for (variable, names_file) in [(name, false), (file, true)] {
                if host.var_os(variable).is_some() && (self.secret_files || !names_file) {
                    settings.push(Setting { variable, key: key.clone(), names_file });
                }
            }
        }
        for variable in host.vars().filter_map(|(name, _)| name.to_str()) {
            let is_named = self.named.iter().any(|(name, _)| name.eq_ignore_ascii_case(variable))
                || settings
                    .iter()
                    .any(|setting| setting.names_file && setting.variable == variable);
            let Some(spellings) = self.spellings(variable).filter(|_| !is_named) else { continue };
            let readings = spellings.iter().map(|text| known.keys(Spelling::new(text)));
            match readings.enumerate().find(|(_, keys)| !keys.is_empty()) {
                Some((_, keys)) if keys.len() > 1 => faults.push(self.ambiguous(variable, &keys)),
                Some((reading, mut keys)) => {
                    let (key, names_file) = (keys.remove(0), reading > 0);
                    settings.push(Setting { variable, key, names_file });
                }
                None if known.names_item(Spelling::new(&spellings[0])) => faults.push(
                    fault(codes::BAD_VARIABLE, variable, "one item of a list cannot be set")
                        .with_help("give the whole list, as `a,b` or as JSON"),
                ),
                None => unknown.push((variable, spellings)),
            }
        }

        let mut builder = LayerBuilder::default();
        let mut setters = HashMap::new();
        let mut place = |setting: Setting<'_>, builder: &mut LayerBuilder| {
            let value = match setters.insert(setting.key.clone(), setting.variable.to_owned()) {
                Some(rival) => Err(contested(&setting, &rival)),
                None => value_of(&setting, &known, context),
            };
            match value {
                Ok(value) => builder.add(format!("${}", setting.variable), &setting.key, value),
                Err(error) => faults.push(error.diagnostic().clone()),
            }
        };
        settings.sort_by_key(|setting| setting.key.len());
        for setting in settings {
            place(setting, &mut builder);
        }
        let mut guesses = self.guesses(context);
        for (variable, spellings) in unknown {
            let names_file = spellings.get(1).is_some_and(|stem| Secrets::is_secret_name(stem))
                && host.var_os(variable).is_some_and(|path| host.exists(&host.resolve(path)));
            let key =
                known.guess(Spelling::new(&spellings[usize::from(names_file)]), builder.root());
            guesses.add(spellings, key.clone());
            place(Setting { variable, key, names_file }, &mut builder);
        }

        let label = format!("${}*", self.prefix.as_deref().unwrap_or_default());
        let mut layer = builder.into_layer(context.name(), label);
        for fault in faults {
            layer.report(fault);
        }
        if !guesses.is_empty() {
            layer.set_detail(guesses);
        }
        Ok(layer)
    }

    /// The name without its prefix and then, if it may name a file, without `_FILE` too.
    fn spellings(&self, variable: &str) -> Option<Vec<String>> {
        let prefix = self.prefix.as_deref()?;
        let (start, rest) = variable.split_at_checked(prefix.len())?;
        let stem = rest.strip_suffix("_FILE").filter(|_| self.secret_files);
        let all = [rest].into_iter().chain(stem).map(|text| text.trim_end_matches('_').to_owned());
        let all: Vec<_> = all.take_while(|text| !text.is_empty()).collect();
        (start.eq_ignore_ascii_case(prefix) && !all.is_empty()).then_some(all)
    }

    fn ambiguous(&self, variable: &str, keys: &[KeyPath]) -> Diagnostic {
        let prefix = self.prefix.as_deref().unwrap_or_default();
        let explicit = |key: &KeyPath| {
            let names: Vec<_> = key.iter().map(Segment::as_name).collect();
            let spelled = names.join("__").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            format!("{prefix}{}{}", if key.len() == 1 { "_" } else { "" }, spelled.to_uppercase())
        };
        let (first, second) = (explicit(&keys[0]), explicit(&keys[1]));
        let help = if first == second {
            "set the key in a file instead".to_owned()
        } else {
            format!("write {first} for the first, or {second} for the second")
        };
        let message = format!("the name fits both {} and {}", keys[0], keys[1]);
        fault(codes::AMBIGUOUS_VARIABLE, variable, message).with_help(help)
    }

    /// Arranges for this source to be read again when a snapshot learns of more keys.
    fn guesses(&self, context: &Context<'_>) -> GuessedKeys {
        let (env, app, host) = (self.clone(), context.app().clone(), context.host().clone());
        GuessedKeys::new(move |layers, position, keys| {
            let env = Self { asked: [&env.asked, keys].concat(), ..env.clone() };
            let context = Context::new(&app, &host, layers[position].name(), &layers[..position]);
            let mut layer = env.read(&context)?;
            context.prepare(&mut layer)?;
            let mut layers = layers.to_vec();
            layers[position] = layer;

            app.assemble(layers, &host)
        })
    }
}

impl Source for Env {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        Ok(vec![self.read(context)?])
    }
}

fn value_of(
    setting: &Setting<'_>,
    known: &KnownKeys<'_>,
    context: &Context<'_>,
) -> Result<Value, Error> {
    let (host, variable) = (context.host(), setting.variable);
    let text = host.var(variable).ok_or_else(|| {
        fault(codes::BAD_VARIABLE, variable, "the value is not valid text")
            .with_help("set it in UTF-8")
    })?;
    if !setting.names_file {
        // `API_KEY` gives a secret away, where the key `api.key` does not.
        let is_secret = setting.key.len() > 1 && Secrets::is_secret_variable(variable, text);
        let mark = |value: Value| if is_secret { value.into_secret() } else { value };
        return known.value(&setting.key, text).map(mark).map_err(|problem| {
            let problem =
                fault(codes::BAD_VARIABLE, variable, problem).with_path(setting.key.clone());
            problem.with_help("set one of its keys, or give a JSON object").into()
        });
    }
    // The path is not quoted, since it may be the secret itself, put in the wrong variable.
    let unusable = |problem: &str| {
        fault(codes::BAD_VARIABLE, variable, format!("the file that it names: {problem}"))
            .with_help("give the path of a text file that holds the value")
    };
    let path = host.resolve(text);
    context.depend_on_file(&path);
    let document = (host.read(&path, MAX_SECRET_BYTES))
        .map_err(|error| unusable(&error.diagnostic().message))?
        .ok_or_else(|| unusable("no such file"))?;
    if document.is_lossy() {
        return Err(unusable("not valid text").into());
    }
    let secret = document.text().strip_suffix('\n').unwrap_or(document.text());
    Ok(Value::untyped(secret.strip_suffix('\r').unwrap_or(secret)).into_secret())
}

fn contested(setting: &Setting<'_>, rival: &str) -> Error {
    let message = format!("{} sets this key too", printable(rival));
    let fault = fault(codes::AMBIGUOUS_VARIABLE, setting.variable, message);
    fault.with_help("unset one of the two").with_path(setting.key.clone()).into()
}

fn fault(code: &'static str, variable: &str, message: impl Into<Message>) -> Diagnostic {
    let document = Document::labelled(format!("${variable}"));
    Diagnostic::error(code, message).with_cost(Cost::File).in_document(&document, 0)
}

//! Environment variables as a source.

mod builder;
mod known;
mod literal;
mod overrides;
mod variables;

use config_core::Schema;
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};
use std::borrow::Cow;
use std::sync::Arc;

use config_core::{
    Cost, Diagnostic, Error, GuessedKeys, KeyPath, Layer, Secrets, Segment, Severity, Spelling,
    ToKey, Value, printable,
};

use super::File;
use crate::codes;
use crate::format::Dotenv;
use crate::source::{Context, Source};
use builder::{LayerBuilder, Position, no_such_item};
use known::KnownKeys;
use variables::{Place, Variable, Variables, secret_in};

pub use overrides::Overrides;

/// The variables with some prefix. Each is matched to a key by its spelling, so `ACME_DB_PASS_WORD`
/// sets `db.pass_word` or `db.passWord`, whichever the app has.
///
/// The app's keys are those of the layers below, its schema and its rules, and any key or type
/// that the snapshot is asked for. A name that fits two keys is an error. One that fits none yet is
/// filed under its first word: `db.pass_word`.
///
/// A value stays text until its type is known. A list is written `a,b`, `[a, b]` or as JSON, and a map
/// `{a = 1}` or as JSON. `ACME_HOSTS_0_URL` changes one field of one item of the list below.
///
/// To keep variables from setting a key, use a [trust rule](crate::App::trust) or a
/// [pass](crate::App::pass). Do not filter them in a source that wraps this one: a variable can still be
/// matched to a key later, when the snapshot is asked for it.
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
    ignore_empty: bool,
    place: Place,
    /// Keys that a snapshot was asked for.
    asked: Vec<KeyPath>,
}

/// A variable and the key that it sets.
struct Setting<'a> {
    variable: &'a Variable,
    key: KeyPath,
    names_file: bool,
}

/// A variable's name without its prefix and then, if it may name a file, without `_FILE` too.
type Spellings<'a> = SmallVec<[Cow<'a, str>; 2]>;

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

    /// Takes a variable that is set to nothing for one that is not set, as Docker Compose passes on
    /// `PORT=${PORT}`.
    #[must_use]
    pub fn ignore_empty(mut self) -> Self {
        self.ignore_empty = true;
        self
    }

    /// Reads the variables of a [`.env`](Dotenv) file in place of the environment, which it leaves as
    /// it is. Each value has its line. `${NAME}` is not expanded, so that a file that comes with a
    /// repository cannot draw on the user's secrets.
    #[must_use]
    pub fn in_file(mut self, file: File) -> Self {
        self.place = Place::Dotenv(file.or_format(Dotenv::new()));
        self
    }

    /// Reads a folder in which each file holds one secret, as Docker and Kubernetes mount them, in
    /// place of the environment. A file's name is matched to a key as a variable's is, and may have
    /// `-` for `_`, and dots. Its text is masked whatever the name, and loses its last line break.
    /// Hidden files and inner folders are left out.
    ///
    /// ```
    /// use config_sources::{App, Env, File};
    ///
    /// let secrets = Env::prefixed("").in_secret_folder(File::system("/run/secrets"));
    /// let app = App::new("acme").layer("secrets", secrets);
    /// ```
    #[must_use]
    pub fn in_secret_folder(mut self, folder: File) -> Self {
        self.place = Place::SecretFolder(folder);
        self
    }

    fn is_folder(&self) -> bool {
        matches!(self.place, Place::SecretFolder(_))
    }

    /// The variables that have keys of their own.
    fn named_settings<'v>(
        &self,
        variables: &'v Variables,
        context: &Context<'_>,
    ) -> Result<Vec<Setting<'v>>, Error> {
        let mut settings = Vec::new();
        for (own, key) in &self.named {
            let Some(key) = key.clone().transpose()? else { continue };
            let file = self.secret_files.then(|| (format!("{own}_FILE"), true));
            for (own, names_file) in [(own.clone(), false)].into_iter().chain(file) {
                let is_meant = |it: &&Variable| self.place.is_same(context.host(), &own, &it.name);
                if let Some(variable) = self.given(variables).find(is_meant) {
                    settings.push(Setting { variable, key: key.clone(), names_file });
                }
            }
        }
        Ok(settings)
    }

    /// The variables that count as set.
    fn given<'v>(&self, variables: &'v Variables) -> impl Iterator<Item = &'v Variable> {
        variables.all.iter().filter(|variable| !self.ignore_empty || variable.text() != Some(""))
    }

    fn read<'v>(
        &self,
        variables: &'v Arc<Variables>,
        context: &Context<'_>,
    ) -> Result<Layer, Error> {
        let (host, known) = (context.host(), KnownKeys::new(context, &self.asked));
        let mut settings = self.named_settings(variables, context)?;
        let named = settings.len();
        let (mut faults, mut unknown) = (Vec::new(), Vec::new());
        let mut guesses = None;
        let start = || self.guesses(variables, context);
        for variable in self.given(variables) {
            let name = &variable.name;
            let is_named = self.named.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
                || settings[..named].iter().any(|setting| setting.variable.name == *name);
            let Some(spellings) = self.spellings(name).filter(|_| !is_named) else { continue };
            let readings = spellings.iter().map(|text| known.keys(Spelling::new(text)));
            match readings.enumerate().find(|(_, keys)| !keys.is_empty()) {
                Some((_, keys)) if keys.len() > 1 => faults.push(self.ambiguous(variable, &keys)),
                Some((reading, mut keys)) => {
                    let (key, names_file) = (keys.remove(0), reading > 0);
                    let spelling = Spelling::new(&spellings[reading]);
                    if spelling.is_loose() && !self.asked.iter().any(|asked| spelling.is(asked)) {
                        guesses
                            .get_or_insert_with(start)
                            .add_matched(spellings[reading].to_string());
                    }
                    settings.push(Setting { variable, key, names_file });
                }
                None => unknown.push((variable, spellings)),
            }
        }

        let mut builder = LayerBuilder::default();
        let mut setters = HashMap::default();
        let mut place = |setting: Setting<'v>, builder: &mut LayerBuilder| {
            let secrets = context.rules().secrets();
            let is_line = matches!(setting.variable.position, Position::Line(..));
            if is_line && secrets.is_secret_key(&setting.key) {
                variables.hide(&setting.variable.name);
            }
            let value = match setters.insert(setting.key.clone(), &setting.variable.name) {
                Some(rival) => return Err(contested(&setting, rival)),
                None => self.value_of(&setting, &known, context)?,
            };
            let Setting { variable, key, .. } = setting;
            if is_line && secrets.mask(&key, &value) != value {
                variables.hide(&variable.name);
            }
            if !builder.add(&variable.position, &key, value) {
                return Err(variable
                    .position
                    .locate(no_such_item(codes::BAD_VARIABLE).with_path(key))
                    .into());
            }
            Ok::<_, Error>(())
        };
        for setting in &mut settings {
            setting.key = known.indexed(&setting.key);
        }
        // A whole comes before its parts, and an item before the next.
        settings.sort_by(|Setting { key: a, .. }, Setting { key: b, .. }| {
            let [first, second] = [a, b].map(|key| key.iter().filter_map(Segment::as_index));
            first.cmp(second).then(a.len().cmp(&b.len()))
        });
        for setting in settings {
            faults.extend(place(setting, &mut builder).err().map(|it| it.diagnostic().clone()));
        }
        for (variable, spellings) in unknown {
            let names_file = spellings.get(1).is_some_and(|stem| Secrets::is_secret_name(stem))
                && variable.text().is_some_and(|path| host.exists(&host.resolve(path)));
            let key =
                known.guess(Spelling::new(&spellings[usize::from(names_file)]), builder.root());
            guesses
                .get_or_insert_with(start)
                .add(spellings.into_iter().map(Cow::into_owned).collect(), key.clone());
            if let Err(error) = place(Setting { variable, key, names_file }, &mut builder) {
                let mut fault = error.diagnostic().clone();
                // A key store, or another user's file, may lie beside the app's own secrets.
                if self.is_folder() && variable.value.is_err() {
                    (fault.severity, fault.cost) = (Severity::Warning, Some(Cost::Key));
                }
                faults.push(fault);
            }
        }

        let mut layer = builder.into_layer(&variables.blank, context, codes::BAD_VARIABLE);
        for fault in faults {
            layer.report(fault);
        }
        if let Some(guesses) = guesses {
            layer.set_detail(guesses);
        }
        Ok(layer)
    }

    fn spellings<'v>(&self, variable: &'v str) -> Option<Spellings<'v>> {
        let prefix = self.prefix.as_deref()?;
        let (start, rest) = variable.split_at_checked(prefix.len())?;
        if self.is_folder() {
            let plain = |text: &str| text.replace(['-', '.'], "_");
            let is_ours = plain(start).eq_ignore_ascii_case(&plain(prefix));
            let rest = rest.replace('-', "_").replace('.', "__").trim_end_matches('_').to_owned();
            return (is_ours && !rest.is_empty()).then(|| smallvec![rest.into()]);
        }
        if !start.eq_ignore_ascii_case(prefix) {
            return None;
        }
        let stem = rest.strip_suffix("_FILE").filter(|_| self.secret_files);
        let all = [rest].into_iter().chain(stem).map(|text| text.trim_end_matches('_'));
        let all = Spellings::from_iter(all.take_while(|text| !text.is_empty()).map(Cow::from));
        (!all.is_empty()).then_some(all)
    }

    fn ambiguous(&self, variable: &Variable, keys: &[KeyPath]) -> Diagnostic {
        let prefix = self.prefix.as_deref().unwrap_or_default();
        let [first, second] =
            [&keys[0], &keys[1]].map(|key| prefix.to_owned() + &Spelling::explicit(key));
        let help = if first == second {
            "set the key in a file instead".to_owned()
        } else {
            format!("write {first} for the first, or {second} for the second")
        };
        let message = format!("the name fits both {} and {}", keys[0], keys[1]);
        variable.fault(codes::AMBIGUOUS_VARIABLE, message).with_help(help)
    }

    /// Arranges for this source to be read again when a snapshot learns of more keys.
    fn guesses(&self, variables: &Arc<Variables>, context: &Context<'_>) -> GuessedKeys {
        let (env, app, host) = (self.clone(), context.app().clone(), context.host().clone());
        let variables = variables.clone();
        GuessedKeys::new(move |layers, position, keys| {
            let env = Self { asked: [&env.asked, keys].concat(), ..env.clone() };
            let context = Context::new(&app, &host, layers[position].name(), &layers[..position]);
            let mut layer = env.read(&variables, &context)?;
            context.prepare(&mut layer)?;
            let mut layers = layers.to_vec();
            layers[position] = layer;

            app.assemble(layers, &host)
        })
    }

    fn value_of(
        &self,
        setting: &Setting<'_>,
        known: &KnownKeys<'_>,
        context: &Context<'_>,
    ) -> Result<Value, Error> {
        let Setting { variable, key, names_file } = setting;
        let name = &variable.name;
        let given = variable.value.as_ref().map_err(|(problem, help)| {
            variable.fault(codes::BAD_VARIABLE, problem.clone()).with_help(*help)
        })?;
        let text = given.as_str().unwrap_or_default();
        if *names_file {
            let path = context.host().resolve(text);
            context.depend_on_file(&path);
            // The path is not quoted, since it may be the secret itself, put in the wrong variable.
            return secret_in(&path, context.host()).map_err(|problem| {
                let fault = variable
                    .fault(codes::BAD_VARIABLE, format!("the file that it names: {problem}"));
                fault.with_help("give the path of a text file that holds the value").into()
            });
        }
        let misfit = |problem: &str, help: &str| {
            variable.fault(codes::BAD_VARIABLE, problem).with_path(key.clone()).with_help(help)
        };
        // Only text can be masked whatever its name.
        if self.is_folder() && known.is_map(key) {
            let help = "name the file after one of its keys";
            return Err(misfit("a secret file cannot hold a map of settings", help).into());
        } else if self.is_folder() {
            return Ok(given.clone());
        }
        let mut value = (known.value(key, text))
            .map_err(|problem| misfit(problem, "set one of its keys, or give a JSON object"))?;
        // `API_KEY` gives a secret away, where the key `api.key` does not.
        let is_secret =
            key.len() > 1 && !value.is_container() && Secrets::is_secret_variable(name, text);
        if is_secret || given.is_marked_secret() {
            let is_presumed = !is_secret && given.is_presumed_secret();
            let mark = if is_presumed { Value::into_presumed_secret } else { Value::into_secret };
            value.walk_mut(|key, node| {
                // What makes `a,b` look like a password may be only its comma.
                let text = node.as_str().filter(|_| is_presumed && !key.is_empty());
                if text.is_none_or(|text| Secrets::evidence_in_dotenv(name, text).is_some()) {
                    *node = mark(std::mem::take(node));
                }
            });
        }
        Ok(value)
    }
}

impl Source for Env {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let is_wanted = |name: &str| {
            let stem = name.strip_suffix("_FILE").unwrap_or(name);
            let is_named =
                |own: &str| own.eq_ignore_ascii_case(name) || own.eq_ignore_ascii_case(stem);
            self.spellings(name).is_some() || self.named.iter().any(|(own, _)| is_named(own))
        };
        let label = ["$", self.prefix.as_deref().unwrap_or_default(), "*"].concat();
        let starts = SmallVec::<[_; 2]>::from_iter(
            self.prefix.iter().chain(self.named.iter().map(|it| &it.0)).map(|it| &**it),
        );
        let variables = Arc::new(self.place.read(context, label, &starts, is_wanted)?);
        Ok(vec![self.read(&variables, context)?])
    }

    fn variable_for(&self, key: &KeyPath, schema: &dyn Schema) -> Option<String> {
        let mut named =
            self.named.iter().filter(|(_, own)| matches!(own, Some(Ok(own)) if own == key));
        let own = named.next().map(|(name, _)| name.clone());
        let spelled = || {
            let (explicit, prefix) = (Spelling::explicit(key), self.prefix.as_deref()?);
            let plain = explicit.trim_start_matches('_').replace("__", "_");
            let keys = Spelling::new(&plain).keys_in(schema, &KeyPath::root());
            let is_clear = keys.iter().all(|other| *other == keys[0]);
            Some(prefix.to_owned() + if is_clear { &plain } else { &explicit })
        };
        own.or_else(spelled).filter(|_| !self.is_folder())
    }
}

fn contested(setting: &Setting<'_>, rival: &str) -> Error {
    let message = format!("{} sets this key too", printable(rival));
    let fault = setting.variable.fault(codes::AMBIGUOUS_VARIABLE, message);
    fault.with_help("unset one of the two").with_path(setting.key.clone()).into()
}

//! Settings that count only in one profile, such as `dev` or `prod`.

use config_core::{Cost, Diagnostic, Error, ErrorKind, KeyPath, Layer, Message, Value, printable};

use super::File;
use crate::codes;
use crate::edit::Target;
use crate::host::Host;
use crate::source::{Context, Source};

/// The choice of a profile: by a flag, else by a variable, else a default. Its settings are in a
/// [file](Self::file), a [section](Self::section) or a [table](Self::tables) of their own.
///
/// ```
/// use config_sources::{App, File, Host, Profile};
///
/// let text = br#"{"port": 80, "profiles": {"dev": {"port": 8080}}}"#;
/// let host = Host::rooted(std::path::absolute("/nowhere")?).with_var("ACME_PROFILE", "dev");
/// let host = host.clone().with_file(host.resolve("acme.json"), Some(text.into()));
///
/// let profile = Profile::from_variable("ACME_PROFILE");
/// let app = App::new("acme").layer("project", profile.section(File::new("acme.json"), "profiles"));
/// assert_eq!(app.load_on(&host)?.get::<u16>("port")?, 8080);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Profile {
    named: Option<String>,
    variable: Option<String>,
    default: Option<String>,
}

impl Profile {
    /// No profile, until one is [named](Self::named).
    pub fn new() -> Self {
        Self::default()
    }

    /// The profile that a variable names, unless it is unset or blank.
    pub fn from_variable(name: impl Into<String>) -> Self {
        Self { variable: Some(name.into()), ..Self::default() }
    }

    /// The profile that a flag names, if it was typed. It beats the variable.
    #[must_use]
    pub fn named(mut self, name: Option<impl Into<String>>) -> Self {
        self.named = name.map(Into::into);
        self
    }

    /// The profile when none is chosen.
    #[must_use]
    pub fn or(mut self, name: impl Into<String>) -> Self {
        self.default = Some(name.into());
        self
    }

    /// The profile's name on `host`. One with anything but letters, digits, `-` and `_` is an error.
    pub fn name<'a>(&'a self, host: &'a Host) -> Result<Option<&'a str>, Error> {
        let name = self.chosen(host).or(self.default.as_deref());
        let is_plain = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        match name {
            Some(name) if !is_plain(name) => {
                let message = format!("`{}` is no name for a profile", printable(name));
                Err(Error::new(ErrorKind::Usage, codes::BAD_PROFILE, message)
                    .with_help("use letters, digits, `-` and `_`"))
            }
            _ => Ok(name),
        }
    }

    fn chosen<'a>(&'a self, host: &'a Host) -> Option<&'a str> {
        let variable = self.variable.as_deref().and_then(|name| host.var(name));
        self.named.as_deref().or(variable).map(str::trim).filter(|name| !name.is_empty())
    }

    /// The profile's file beside `file`, as a source: `config.dev.toml` for `config.toml`. If `file`
    /// is [required](File::required), a profile without one is a fault.
    pub fn file(&self, file: File) -> impl Source + use<> {
        ProfileFile(self.clone(), file)
    }

    /// `file` as a source whose map `key` holds a section for each profile. The profile's section is
    /// laid over the rest of the file. If the chosen one is not among them, that is a warning.
    pub fn section(&self, file: File, key: &str) -> impl Source + use<> {
        ProfileSections(self.clone(), file, key.to_owned())
    }

    /// `file` as a source whose top has a table for each profile, as figment's `nested` files and
    /// `Rocket.toml` do. The profile's table is laid over `default`, and `global` over both; the
    /// names are in any letter case. Edits go to the table of a profile that was chosen, or else to
    /// `default`.
    pub fn tables(&self, file: File) -> impl Source + use<> {
        ProfileTables(self.clone(), file)
    }
}

struct ProfileTables(Profile, File);

const DEFAULT: &str = "default";
const GLOBAL: &str = "global";

impl Source for ProfileTables {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let (Self(profile, file), host) = (self, context.host());
        let (name, mut whole) = (profile.name(host)?, file.read(context)?);
        let (Some(root), Some(document)) =
            (whole.contribution().cloned(), whole.document().cloned())
        else {
            return Ok(vec![whole]);
        };
        if let Some((name, stray)) = root.entries().find(|it| it.1.as_map().is_none()) {
            let message = format!("expected a profile's table, found {}", stray.kind());
            let fault = Diagnostic::error(codes::NOT_A_MAP, message).with_cost(Cost::File);
            let fault = fault.with_help("move the key into the table default");
            whole.report(fault.with_path(KeyPath::root().child(name)).at(stray.origin()));
            return Ok(vec![whole]);
        }
        let own =
            name.filter(|name| ![DEFAULT, GLOBAL].iter().any(|it| it.eq_ignore_ascii_case(name)));
        let mut layers = Vec::new();
        for wanted in [DEFAULT].into_iter().chain(own).chain([GLOBAL]) {
            for (name, table) in root.entries().filter(|it| it.0.eq_ignore_ascii_case(wanted)) {
                let layer = Layer::new(context.name().to_owned(), document.clone(), table.clone());
                layers.push(layer.with_reason(format!("the table {}", printable(name))));
            }
        }
        if layers.is_empty() {
            let nothing = Value::empty_map().with_origin(root.origin());
            layers.push(Layer::new(context.name().to_owned(), document, nothing));
        }
        layers[0].diagnostics_mut().append(whole.diagnostics_mut());
        if let Some(own) = own.filter(|_| profile.chosen(host).is_some())
            && !root.entries().any(|(name, _)| name.eq_ignore_ascii_case(own))
        {
            layers[0].report(unknown_profile(own, &root).with_path(KeyPath::root().child(own)));
        }
        Ok(layers)
    }

    fn target(&self, host: &Host) -> Option<Target> {
        let Self(profile, file) = self;
        profile.name(host).ok()?;
        let (wanted, root) =
            (profile.chosen(host).unwrap_or(DEFAULT), file.peek(host).unwrap_or_default());
        let written =
            root.entries().map(|(name, _)| name).filter(|it| it.eq_ignore_ascii_case(wanted));
        file.inner_table(written.last().unwrap_or(wanted)).target(host)
    }
}

fn unknown_profile(name: &str, profiles: &Value) -> Diagnostic {
    let help = Message::typo(name, profiles.entries().map(|(name, _)| name))
        .unwrap_or_else(|| "add it, or choose another".into());
    let warning = Diagnostic::warning(codes::UNKNOWN_PROFILE, "this file has no such profile");
    warning.with_help(help).at(profiles.origin())
}

struct ProfileFile(Profile, File);

impl ProfileFile {
    fn file(&self, host: &Host) -> Result<Option<File>, Error> {
        let Some(name) = self.0.name(host)? else { return Ok(None) };
        let base = self.1.path(host);
        let mut path = base.with_extension(name);
        path.add_extension(base.extension().unwrap_or_default());
        Ok(Some(self.1.moved_to(path)))
    }
}

impl Source for ProfileFile {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        match self.file(context.host())? {
            Some(file) => file.load(context),
            None => Ok(vec![
                Layer::absent(context.name().to_owned()).with_reason("no profile is chosen"),
            ]),
        }
    }

    fn target(&self, host: &Host) -> Option<Target> {
        self.file(host).ok()??.target(host)
    }
}

struct ProfileSections(Profile, File, String);

impl Source for ProfileSections {
    fn load(&self, context: &Context<'_>) -> Result<Vec<Layer>, Error> {
        let (Self(profile, file, key), host) = (self, context.host());
        let (name, mut base) = (profile.name(host)?, file.read(context)?);
        let is_read = base.contribution().is_some();
        let sections = base.value_mut().and_then(|root| root.as_map_mut()?.remove(key));
        let (Some(name), Some(sections), Some(document), true) =
            (name, sections, base.document().cloned(), is_read)
        else {
            return Ok(vec![base]);
        };
        let path = KeyPath::root().child(&**key).child(name);
        match sections.get(name) {
            Some(section) if section.as_map().is_some() => {
                let layer = Layer::new(context.name().to_owned(), document, section.clone());
                return Ok(vec![base, layer.with_reason(format!("the section {path}"))]);
            }
            Some(other) if !other.is_null() => {
                let message = format!("expected a map of settings, found {}", other.kind());
                let fault = Diagnostic::error(codes::NOT_A_MAP, message).with_cost(Cost::File);
                let fault = fault.with_help("put the profile's settings in a map");
                base.report(fault.with_path(path).at(other.origin()));
            }
            None if profile.chosen(host).is_some() => {
                base.report(unknown_profile(name, &sections).with_path(path));
            }
            _ => {}
        }
        Ok(vec![base])
    }

    fn target(&self, host: &Host) -> Option<Target> {
        self.1.target(host)
    }
}

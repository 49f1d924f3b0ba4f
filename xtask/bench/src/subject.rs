//! The operations that are compared.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use config_apps::Tool;
use config_apps::claude::{Claude, Options};
use config_sources::{App, Env, File, Host, KeyPath, Merge, Snapshot};
use figment::Figment;
use figment::providers::{self, Format};
use serde::de::DeserializeOwned;

use crate::settings::{Settings, layered};
use crate::{Input, Result, small};

/// Does a subject's work once, and drops what it made.
pub type Job = Box<dyn Fn() -> Result>;

type Files = [(&'static str, PathBuf)];

/// One thing to measure. Each library reads this process's environment, as in a user's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Read each file and parse it with serde_json, toml or serde_yaml. No merge, no struct.
    Parse,
    /// Declare an app, load, merge and extract, with origins. Lists are joined as Claude Code
    /// joins them: rules without repeats, hooks with them. The small app is an `App::of`.
    Strata,
    /// Load, merge and extract. Lists are joined, repeats and all.
    Figment,
    /// Load, merge and extract. A list replaces the one below, so there is less to extract.
    ConfigRs,
    /// The same, and a map replaces the one below too.
    Confique,
    /// confique with serde_json wired in by hand, in place of its own reader, which is JSON5's.
    ConfiqueWired,
    /// Declare the Claude app and resolve it: discovery, schema, policy, merge and pins.
    Claude,
    /// Parse a key and read it from the largest map of a loaded snapshot.
    Lookup,
}

impl Subject {
    /// Every subject, in the order of declaration.
    const ALL: [Self; 8] = [
        Self::Parse,
        Self::Strata,
        Self::Figment,
        Self::ConfigRs,
        Self::Confique,
        Self::ConfiqueWired,
        Self::Claude,
        Self::Lookup,
    ];

    /// The subjects that can read `input`.
    pub fn of(input: Input) -> &'static [Self] {
        if input == Input::Json { &Self::ALL } else { &Self::ALL[..=Self::Confique as usize] }
    }

    /// The name in tables and on command lines.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parse => "parse",
            Self::Strata => "strata",
            Self::Figment => "figment",
            Self::ConfigRs => "config-rs",
            Self::Confique => "confique",
            Self::ConfiqueWired => "confique+serde_json",
            Self::Claude => "claude",
            Self::Lookup => "lookup",
        }
    }

    /// The subject with this name.
    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|subject| subject.name() == name);
        found.ok_or_else(|| format!("no subject is named `{name}`").into())
    }

    /// Does what is not measured, for the `input` under `root`.
    pub fn prepare(self, input: Input, root: &Path) -> Result<Job> {
        let (files, host) = (input.files(root), Host::rooted(root));
        Ok(match (self, input) {
            (Self::Parse, Input::Json) => {
                job(move || parse(&files, |text| serde_json::from_str::<serde_json::Value>(text)))
            }
            (Self::Parse, Input::Yaml) => {
                job(move || parse(&files, |text| serde_yaml::from_str::<serde_yaml::Value>(text)))
            }
            (Self::Parse, _) => {
                job(move || parse(&files, |text| toml::from_str::<toml::Table>(text)))
            }
            (Self::Strata, Input::Small) => job(move || strata_small(&files)),
            (Self::Strata, _) => job(move || Ok(strata(&files)?.extract::<Settings>()?)),
            (Self::Figment, Input::Small) => {
                job(move || figment::<small::plain::Settings>(&files, input))
            }
            (Self::Figment, _) => job(move || figment::<Settings>(&files, input)),
            (Self::ConfigRs, Input::Small) => {
                job(move || config_rs::<small::plain::Settings>(&files))
            }
            (Self::ConfigRs, _) => job(move || config_rs::<Settings>(&files)),
            (Self::Confique, Input::Small) => {
                job(move || confique::<small::confique::Settings>(&files))
            }
            (Self::Confique, _) => job(move || confique::<layered::Settings>(&files)),
            (Self::ConfiqueWired, _) => job(move || confique_wired(&files)),
            (Self::Claude, _) => job(move || claude(&host)),
            (Self::Lookup, _) => {
                let snapshot = strata(&files)?;
                let (last, _) = snapshot.value("env")?.entries().last().ok_or("env is empty")?;
                let key = KeyPath::dotted("env").child(last).to_string();
                job(move || Ok(snapshot.get::<&str>(black_box(&key))?.len()))
            }
        })
    }
}

/// Makes sure that the subjects do the work that they are credited with.
pub fn cross_check(input: Input, root: &Path) -> Result {
    let files = input.files(root);
    let agree = if input == Input::Small {
        let ours = format!("{:?}", strata_small(&files)?);
        ours == format!("{:?}", figment::<small::plain::Settings>(&files, input)?)
            && ours == format!("{:?}", config_rs::<small::plain::Settings>(&files)?)
            && ours == format!("{:?}", confique::<small::confique::Settings>(&files)?)
    } else {
        let (ours, theirs) = (strata(&files)?, figment::<Settings>(&files, input)?);
        config_rs::<Settings>(&files)?.model == theirs.model
            && confique::<layered::Settings>(&files)?.model == theirs.model
            && ours.diagnostics().next().is_none()
            && ours.extract::<Settings>()?.without_repeats() == theirs.without_repeats()
    };
    if !agree {
        return Err(
            format!("the libraries extract different settings from {}", input.name()).into()
        );
    }
    if input == Input::Json {
        // Claude Code reads none of the benchmark's variables.
        let (ours, theirs) = (claude(&Host::rooted(root))?, merged_files(&files, input));
        if ours.diagnostics().next().is_some()
            || ours.effective().extract::<Settings>()?.without_repeats()
                != theirs.extract::<Settings>()?.without_repeats()
        {
            return Err("the Claude app and figment give different settings".into());
        }
    }
    let sample: serde_json::Value = serde_json::from_str(r#"{"b":0,"a":0}"#)?;
    if serde_json::to_string(&sample)?.starts_with(r#"{"b""#) {
        return Err("serde_json's preserve_order feature is on, which slows the plain parse".into());
    }
    Ok(())
}

fn job<T>(work: impl Fn() -> Result<T> + 'static) -> Job {
    Box::new(move || work().map(|made| drop(black_box(made))))
}

fn parse<T, E: std::error::Error + 'static>(
    files: &Files,
    parse: fn(&str) -> std::result::Result<T, E>,
) -> Result<Vec<T>> {
    files.iter().map(|(_, path)| Ok(parse(&fs::read_to_string(path)?)?)).collect()
}

fn with_layers(app: App, files: &Files) -> App {
    let app = files.iter().fold(app, |app, (name, path)| app.layer(*name, File::new(path)));
    app.layer("env", Env::prefixed("APP_"))
}

fn strata(files: &Files) -> Result<Snapshot> {
    Ok(with_layers(App::new("bench"), files).merge("hooks.*", Merge::Append).union("**").load()?)
}

fn strata_small(files: &Files) -> Result<small::plain::Settings> {
    Ok(with_layers(App::of::<small::plain::Settings>("bench"), files).load()?.extract()?)
}

fn claude(host: &Host) -> Result<Snapshot> {
    Ok(Claude::new(Options::default())?.load(host)?)
}

fn figment<T: DeserializeOwned>(files: &Files, input: Input) -> Result<T> {
    Ok(merged_files(files, input).merge(providers::Env::prefixed("APP_").split("__")).extract()?)
}

fn merged_files(files: &Files, input: Input) -> Figment {
    let merge = |merged: Figment, (_, path): &(_, PathBuf)| match input {
        Input::Json => merged.admerge(providers::Json::file(path)),
        Input::Yaml => merged.admerge(providers::Yaml::file(path)),
        Input::Toml => merged.admerge(providers::Toml::file(path)),
        Input::Small => merged.merge(providers::Toml::file(path)),
    };
    files.iter().fold(Figment::new(), merge)
}

fn config_rs<T: DeserializeOwned>(files: &Files) -> Result<T> {
    let mut builder = config::Config::builder();
    for (_, path) in files {
        builder = builder.add_source(config::File::from(path.as_path()));
    }
    let variables = config::Environment::with_prefix("APP").prefix_separator("_").separator("__");
    Ok(builder.add_source(variables).build()?.try_deserialize()?)
}

fn confique<T: confique::Config>(files: &Files) -> Result<T> {
    let mut builder = T::builder().env();
    for (_, path) in files.iter().rev() {
        builder = builder.file(path);
    }
    Ok(builder.load()?)
}

fn confique_wired(files: &Files) -> Result<layered::Settings> {
    let mut builder = <layered::Settings as confique::Config>::builder().env();
    for (_, path) in files.iter().rev() {
        builder = builder.layer(serde_json::from_str(&fs::read_to_string(path)?)?);
    }
    Ok(builder.load()?)
}

#[cfg(test)]
mod tests {
    use strata_workload::Size;

    use super::*;

    #[test]
    fn the_subjects_agree_and_run() {
        let root = tempfile::tempdir().unwrap();
        strata_workload::write(Size::Typical, root.path()).unwrap();
        for input in Input::ALL {
            input.write(root.path()).unwrap();
            cross_check(input, root.path()).unwrap();
            for subject in Subject::of(input) {
                Subject::named(subject.name()).unwrap().prepare(input, root.path()).unwrap()()
                    .unwrap();
            }
        }
    }
}

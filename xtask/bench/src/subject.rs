//! The operations that are compared, each on the workload's four Claude Code files.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use config_apps::Tool;
use config_apps::claude::{Claude, Options};
use config_sources::{App, File, Host, KeyPath, Merge, Snapshot};
use figment::Figment;
use figment::providers::{Format, Json};
use serde_json::Value;
use strata_workload::CLAUDE_LAYERS;

use crate::Result;
use crate::settings::Settings;

/// Does a subject's work once, and drops what it made.
pub type Job = Box<dyn Fn() -> Result>;

type Files = [(&'static str, PathBuf); 4];

/// One thing to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Read each file and parse it with serde_json. No merge, no struct.
    Floor,
    /// Declare an app, load, merge and extract, with origins. Lists are joined as Claude Code
    /// joins them: rules without repeats, hooks with them.
    Strata,
    /// Declare the Claude app and resolve it: discovery, schema, policy, merge and pins.
    Claude,
    /// Parse a key and read it from the largest map of a loaded snapshot.
    Lookup,
    /// Load, merge and extract. Lists are joined, repeats and all.
    Figment,
    /// Load, merge and extract. A list replaces the one below, so there is less to extract.
    ConfigRs,
}

impl Subject {
    /// Every subject, in the order of declaration.
    pub const ALL: [Self; 6] =
        [Self::Floor, Self::Strata, Self::Claude, Self::Lookup, Self::Figment, Self::ConfigRs];

    /// The name in tables and on command lines.
    pub fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Strata => "strata",
            Self::Claude => "claude",
            Self::Lookup => "lookup",
            Self::Figment => "figment",
            Self::ConfigRs => "config-rs",
        }
    }

    /// The subject with this name.
    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|subject| subject.name() == name);
        found.ok_or_else(|| format!("no subject is named `{name}`").into())
    }

    /// Does what is not measured, for the workload under `root`.
    pub fn prepare(self, root: &Path) -> Result<Job> {
        let (files, host) = (files(root), Host::rooted(root));
        Ok(match self {
            Self::Floor => job(move || floor(&files)),
            Self::Strata => job(move || Ok(strata(&files, &host)?.extract::<Settings>()?)),
            Self::Claude => job(move || claude(&host)),
            Self::Lookup => {
                let snapshot = strata(&files, &host)?;
                let (last, _) = snapshot.value("env")?.entries().last().ok_or("env is empty")?;
                let key = KeyPath::dotted("env").child(last).to_string();
                job(move || Ok(snapshot.get::<&str>(black_box(&key))?.len()))
            }
            Self::Figment => job(move || figment(&files)),
            Self::ConfigRs => job(move || config_rs(&files)),
        })
    }
}

/// Makes sure that the subjects do the work that they are credited with.
pub fn cross_check(root: &Path) -> Result {
    let files = files(root);
    let expected = figment(&files)?;
    if config_rs(&files)?.model != expected.model {
        return Err("config-rs and figment extract different models".into());
    }
    let host = Host::rooted(root);
    for snapshot in [strata(&files, &host)?, claude(&host)?] {
        if snapshot.diagnostics().next().is_some() {
            return Err("strata finds fault with the workload".into());
        }
        if snapshot.extract::<Settings>()?.without_repeats() != figment(&files)?.without_repeats() {
            return Err("strata and figment extract different settings".into());
        }
    }
    let sample: Value = serde_json::from_str(r#"{"b":0,"a":0}"#)?;
    if serde_json::to_string(&sample)?.starts_with(r#"{"b""#) {
        return Err("serde_json's preserve_order feature is on, which moves the floor".into());
    }
    Ok(())
}

fn job<T>(work: impl Fn() -> Result<T> + 'static) -> Job {
    Box::new(move || work().map(|made| drop(black_box(made))))
}

fn files(root: &Path) -> Files {
    CLAUDE_LAYERS.map(|(layer, path)| (layer, root.join(path)))
}

fn floor(files: &Files) -> Result<Vec<Value>> {
    files.iter().map(|(_, path)| Ok(serde_json::from_str(&fs::read_to_string(path)?)?)).collect()
}

fn strata(files: &Files, host: &Host) -> Result<Snapshot> {
    let add = |app: App, (name, path): &(&'static str, PathBuf)| app.layer(*name, File::new(path));
    let app = files.iter().fold(App::new("bench"), add);
    Ok(app.merge("hooks.*", Merge::Append).union("**").load_on(host)?)
}

fn claude(host: &Host) -> Result<Snapshot> {
    Ok(Claude::new(Options::default())?.load(host)?)
}

fn figment(files: &Files) -> Result<Settings> {
    let merge = |merged: Figment, (_, path): &(_, PathBuf)| merged.admerge(Json::file(path));
    Ok(files.iter().fold(Figment::new(), merge).extract()?)
}

fn config_rs(files: &Files) -> Result<Settings> {
    let mut builder = config::Config::builder();
    for (_, path) in files {
        builder = builder.add_source(config::File::from(path.as_path()));
    }
    Ok(builder.build()?.try_deserialize()?)
}

#[cfg(test)]
mod tests {
    use strata_workload::Size;

    use super::*;

    #[test]
    fn the_subjects_agree_and_run() {
        let root = tempfile::tempdir().unwrap();
        strata_workload::write(Size::Typical, root.path()).unwrap();
        cross_check(root.path()).unwrap();
        for subject in Subject::ALL {
            Subject::named(subject.name()).unwrap().prepare(root.path()).unwrap()().unwrap();
        }
    }
}

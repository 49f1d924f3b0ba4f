//! Shows where a real release of an app differs from what strata says of it.
//!
//! The release is installed under `target/drift`. A recorder of `xtask/recorders` runs the cases
//! through it in a jail, and the conformance tests then judge strata by those recordings.

mod bundled;
mod claude;
mod hermes;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::Result;
use crate::shell::{self, cargo};

const RANDOM_CASES: usize = 300;

/// What differs from one app to another.
struct App {
    name: &'static str,
    /// Whether strata tells its releases apart, by `--like`.
    has_releases: bool,
    /// Installs the release, and gives the command that records cases with it.
    install: fn(&Drift) -> Result<Command>,
    /// Whether a case of the project's is one for the recorder.
    is_recordable: fn(&Value) -> bool,
    /// The verb whose JSON tells `random` and `new_keys` which keys strata knows.
    known: &'static str,
    random: fn(&mut Rng, &Value) -> Value,
    new_keys: fn(&Drift, &Value) -> Result<Vec<String>>,
}

struct Drift {
    version: String,
    /// Holds the install, and the cases before and after they are recorded.
    folder: PathBuf,
}

pub(crate) fn run(app: &str, version: &str, count: Option<&str>) -> Result {
    let app = [claude::APP, hermes::APP, bundled::CODEX, bundled::GEMINI]
        .into_iter()
        .find(|known| known.name == app);
    let app = app.ok_or("the apps that can be recorded are claude, hermes, codex and gemini")?;
    if version.split('.').any(|number| number.parse::<u32>().is_err()) {
        return Err(format!("\"{version}\" is not a version; write it like 1.2.3").into());
    }
    let count = count.map_or(Ok(RANDOM_CASES), str::parse);
    let count = count.map_err(|_| "the last argument is the number of random cases")?;
    shell::read(Command::new("bwrap").arg("--version"))
        .map_err(|_| "the jail needs Linux and bubblewrap; install that package")?;

    let folder = shell::root().join(format!("target/drift/{}-{version}", app.name));
    let (empty, recorded) = (folder.join("empty"), folder.join("cases"));
    fs::create_dir_all(&empty)?;
    fs::create_dir_all(&recorded)?;
    let drift = Drift { version: version.to_owned(), folder };
    let mut recorder = (app.install)(&drift)?;
    let mut strata = Command::new(built()?);
    strata.args([app.name, app.known, "--json"]);
    if app.has_releases {
        strata.args(["--like", version]);
    }
    for option in ["--root", "--home", "-C"] {
        strata.arg(option).arg(&empty);
    }
    strata.env_clear().env("HOME", &empty);
    let known: Value = serde_json::from_str(&shell::read(&mut strata)?)?;

    let mut cases = project_cases(&app)?;
    let own = cases.len();
    let mut rng = Rng::with_seed(1);
    for number in 0..count {
        let mut case = (app.random)(&mut rng, &known);
        case["name"] = json!(format!("random-{number}"));
        cases.push(case);
    }
    let mut lines = String::new();
    for case in &mut cases {
        if app.has_releases {
            case["args"]["like"] = json!(version);
        }
        lines += &format!("{case}\n");
    }
    let (asked, answered) = (drift.folder.join("asked.jsonl"), recorded.join("drift.jsonl"));
    fs::write(&asked, lines)?;
    eprintln!("# recording {own} of the project's cases and {count} random ones");
    shell::run(recorder.stdin(File::open(asked)?).stdout(File::create(&answered)?))?;
    let total = fs::read_to_string(&answered)?.lines().count();
    if total == 0 {
        return Err("no case could be recorded".into());
    }

    let mut judge = cargo("test --quiet --workspace --all-features --test e2e -- --nocapture");
    judge.args(["--exact", &format!("conformance::{}", app.name)]);
    judge.env("STRATA_RECORDED", &recorded).env("RUST_BACKTRACE", "0").env_remove("STRATA_CASE");
    let judged = shell::run(&mut judge);
    let keys = (app.new_keys)(&drift, &known)?;
    println!("{total} of {} cases were recorded, in {}", cases.len(), answered.display());
    println!("keys that are new or differ: {}", keys.len());
    for key in &keys {
        println!("    {key}");
    }
    if judged.is_err() || !keys.is_empty() {
        return Err(format!("{} {version} differs from strata; see above", app.name).into());
    }
    Ok(())
}

/// The project's cases whose `topic/name` holds the text of `STRATA_CASE`, each input once.
fn project_cases(app: &App) -> Result<Vec<Value>> {
    let filter = std::env::var("STRATA_CASE").unwrap_or_default();
    let mut files = shell::files(&Path::new("tests/cases").join(app.name))?;
    files.sort();
    let (mut cases, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for file in files {
        let topic = file.file_stem().unwrap_or_default().to_string_lossy();
        for line in fs::read_to_string(shell::root().join(&file))?.lines() {
            let mut case: Value = match serde_json::from_str(line) {
                Ok(case) => case,
                Err(error) => {
                    eprintln!("left out, in {topic}: {line:.70}: {error}");
                    continue;
                }
            };
            let name = format!("{topic}/{}", case["name"].as_str().unwrap_or_default());
            case["args"]["like"] = Value::Null;
            let input =
                ["op", "files", "symlinks", "modes", "cwd", "env", "args"].map(|f| &case[f]);
            let input = json!(input).to_string();
            if name.contains(&filter) && (app.is_recordable)(&case) && seen.insert(input) {
                case["name"] = json!(name);
                cases.push(case);
            }
        }
    }
    Ok(cases)
}

/// Builds strata as the tests do, and gives its path.
fn built() -> Result<PathBuf> {
    let build =
        "build --workspace --all-features --bin strata --message-format json-render-diagnostics";
    let messages = shell::read(&mut cargo(build))?;
    let mut messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let path = messages.find_map(|message| message["executable"].as_str().map(PathBuf::from));
    Ok(path.ok_or("cargo named no executable")?)
}

impl Drift {
    /// Installs a release from npm, without running its scripts.
    fn npm_install(&self, package: &str, version: &str) -> Result {
        let mut npm = Command::new("npm");
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]);
        shell::run(npm.arg(self.folder.join("npm")).arg(format!("{package}@{version}")))
    }

    /// The recorder of an app that is installed in `folder`.
    fn recorder(&self, app: &str, folder: &str) -> Command {
        let script = shell::root().join(format!("xtask/recorders/{app}.py"));
        let mut record = Command::new("python3");
        record.arg("-B").arg(script).arg(self.folder.join(folder));
        record
    }
}

fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

/// A value of any type, to stand where another is expected.
fn any_value(rng: &mut Rng) -> Value {
    let values = json!([null, true, false, 0, -1, 1.5, "", "word", [], ["a"], {}, {"a": 1}]);
    values[rng.usize(..12)].clone()
}

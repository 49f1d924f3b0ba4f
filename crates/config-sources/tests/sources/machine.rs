//! A scratch machine to load apps on.

use std::fs;
use std::path::PathBuf;

use config_sources::{App, Error, Host, Snapshot};
use tempfile::TempDir;

pub(crate) struct Machine {
    root: TempDir,
    pub(crate) host: Host,
}

impl Machine {
    /// The paths are from the root, in which the home is `home` and the working folder `project`.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self { host: Host::rooted(root.path()), root }
    }

    pub(crate) fn vars(mut self, vars: &[(&str, &str)]) -> Self {
        self.host = vars.iter().fold(self.host, |host, (name, text)| host.with_var(name, text));
        self
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub(crate) fn load(&self, app: &App) -> Result<Snapshot, Error> {
        app.load_on(&self.host)
    }

    /// The status and the file of each layer, lowest first.
    pub(crate) fn sources(&self, app: &App) -> Vec<String> {
        let config = self.load(app).unwrap();
        let row = |layer: &config_sources::Layer| {
            let file = layer.file().map(|file| file.strip_prefix(self.root.path()).unwrap());
            let file = file.map_or("-".into(), |file| file.to_string_lossy().replace('\\', "/"));
            format!("{} {file}", layer.status().as_str())
        };
        config.sources().map(row).collect()
    }
}

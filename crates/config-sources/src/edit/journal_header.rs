//! The first line of a journal's entry, which is JSON. It is mapped by hand, so that the library builds
//! without a procedural macro.

use std::ffi::OsString;

use serde::de::DeserializeOwned;
use serde_json::{Result, Value, json};

pub(super) struct Header {
    pub(super) version: u32,
    pub(super) scope: String,
    /// The name of the entry that is undone together with this one.
    pub(super) sequel_of: Option<String>,
    pub(super) files: Vec<RecordedFile>,
    pub(super) created_folders: Vec<OsString>,
    /// The working folder if the files were named there, or else empty. 0.1.0 neither writes nor minds this.
    pub(super) named_in: Option<OsString>,
}

pub(super) struct RecordedFile {
    pub(super) path: OsString,
    /// The address of the backend that holds the bytes, if no file does.
    pub(super) backend: Option<String>,
    pub(super) mode: Option<u32>,
    pub(super) old_len: Option<u64>,
    pub(super) new_len: Option<u64>,
}

fn field<T: DeserializeOwned>(object: &Value, name: &str) -> Result<T> {
    T::deserialize(&object[name])
}

impl Header {
    pub(super) fn to_line(&self) -> String {
        let Self { version, scope, sequel_of, files, created_folders, named_in } = self;
        let files = files.iter().map(|RecordedFile { path, backend, mode, old_len, new_len }| {
            json!({"path": path, "backend": backend, "mode": mode, "old_len": old_len, "new_len": new_len})
        });
        let header = json!({
            "version": version,
            "scope": scope,
            "sequel_of": sequel_of,
            "files": Vec::from_iter(files),
            "created_folders": created_folders,
            "named_in": named_in,
        });
        header.to_string()
    }

    pub(super) fn from_line(line: &str) -> Result<Self> {
        let header: Value = serde_json::from_str(line)?;
        let file = |file: &Value| {
            Ok(RecordedFile {
                path: field(file, "path")?,
                backend: field(file, "backend")?,
                mode: field(file, "mode")?,
                old_len: field(file, "old_len")?,
                new_len: field(file, "new_len")?,
            })
        };
        Ok(Self {
            version: field(&header, "version")?,
            scope: field(&header, "scope")?,
            sequel_of: field(&header, "sequel_of")?,
            files: field::<Vec<Value>>(&header, "files")?
                .iter()
                .map(file)
                .collect::<Result<_>>()?,
            created_folders: field(&header, "created_folders")?,
            named_in: field(&header, "named_in")?,
        })
    }
}

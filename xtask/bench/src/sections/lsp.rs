//! The language server: from a keystroke to diagnostics beside one `check`, and memory over many edits.

use std::fs;
use std::io::{BufReader, BufWriter};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use strata_bench::Result;
use strata_workload::Size;

use crate::measure::{self, Workload};
use crate::report::{self, Report, Table};

const FILE: &str = "project/.claude/settings.json";
/// A debug build only shows that the section runs, and would take minutes in full.
const SHARE: usize = if cfg!(debug_assertions) { 25 } else { 1 };
const ROUNDS: usize = 101 / SHARE;
/// Memory is first read after this many edits, once the allocator has settled.
const WARM_EDITS: usize = 500 / SHARE;
const EDITS: usize = 10_000 / SHARE;

pub(super) fn run(report: &mut Report) -> Result {
    let mut table = Table::new(&["what", "figure"]);
    for size in [Size::Typical, Size::Large] {
        let workload = Workload::new(size)?;
        let mut editor = Editor::open(&workload)?;
        let mut check = workload.command(&measure::sibling("strata")?);
        check.args(workload.arguments("claude check")).stdout(Stdio::null()).stderr(Stdio::null());
        let medians = measure::interleaved_medians(2, ROUNDS, |contender| {
            let started = Instant::now();
            if contender == 0 {
                editor.press_key()?;
            } else if !matches!(check.status()?.code(), Some(0 | 1)) {
                return Err(format!("{check:?} failed").into());
            }
            Ok(started.elapsed().as_secs_f64())
        })?;
        table.row(&[&format!("keystroke to diagnostics, {size}"), &report::seconds(medians[0])]);
        table.row(&[&format!("strata claude check, {size}"), &report::seconds(medians[1])]);
        let what = format!("lsp: keystroke to diagnostics / check, {size}");
        report.ratio(&what, medians[0] / medians[1], None, 1.0);
    }

    let workload = Workload::new(Size::Typical)?;
    let mut editor = Editor::open(&workload)?;
    let what = format!("lsp: memory after {EDITS} more edits / before");
    match (editor.memory_after(WARM_EDITS)?, editor.memory_after(EDITS)?) {
        (Some(before), Some(after)) => {
            table.row(&[&format!("resident after {WARM_EDITS} edits"), &report::bytes(before)]);
            table.row(&[&format!("resident after {EDITS} more"), &report::bytes(after)]);
            report.ratio(&what, after / before, None, 1.05);
        }
        _ => report.unmeasured(&what, "needs Linux"),
    }
    table.print(&format!("The language server; medians of {ROUNDS} turns"));
    Ok(())
}

/// `strata lsp` with the project's file open.
struct Editor {
    server: Child,
    input: BufWriter<ChildStdin>,
    output: BufReader<ChildStdout>,
    uri: String,
    saved: String,
    version: u32,
}

impl Editor {
    fn open(workload: &Workload) -> Result<Self> {
        let mut command = workload.command(&measure::sibling("strata")?);
        command.args(workload.arguments("lsp")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (file, mut server) = (workload.root().join(FILE), command.spawn()?);
        let mut editor = Self {
            input: BufWriter::new(server.stdin.take().ok_or("no input")?),
            output: BufReader::new(server.stdout.take().ok_or("no output")?),
            server,
            uri: format!("file://{}", file.display()),
            saved: fs::read_to_string(file)?,
            version: 0,
        };
        let start = Request::new(0.into(), "initialize".into(), json!({"capabilities": {}}));
        Message::from(start).write(&mut editor.input)?;
        let file = json!({"uri": editor.uri, "version": 0, "languageId": "", "text": editor.saved});
        editor.send("textDocument/didOpen", json!({"textDocument": file}))?;
        Ok(editor)
    }

    /// Each text is new and sound, so that the whole check runs.
    fn press_key(&mut self) -> Result {
        self.version += 1;
        let text = self.saved.replacen('{', &format!(r#"{{"_note": "{}","#, self.version), 1);
        let file = json!({"uri": self.uri, "version": self.version});
        let change = json!({"textDocument": file, "contentChanges": [{"text": text}]});
        self.send("textDocument/didChange", change)
    }

    /// Sends a text, and waits for its diagnostics.
    fn send(&mut self, method: &str, params: Value) -> Result {
        Message::from(Notification { method: method.into(), params }).write(&mut self.input)?;
        loop {
            let message = Message::read(&mut self.output)?.ok_or("the server has ended")?;
            if let Message::Notification(news) = message
                && news.params["version"] == self.version
            {
                let found = news.params["diagnostics"].as_array().filter(|all| !all.is_empty());
                return found.map(drop).ok_or("no repeated rule was dimmed".into());
            }
        }
    }

    /// The server's resident bytes after so many more edits.
    fn memory_after(&mut self, edits: usize) -> Result<Option<f64>> {
        (0..edits).try_for_each(|_| self.press_key())?;
        let status = fs::read_to_string(format!("/proc/{}/status", self.server.id()));
        let status = status.unwrap_or_default();
        let figure =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
        Ok(figure.and_then(|kilobytes| kilobytes.trim().parse().ok()).map(|it: f64| it * 1024.0))
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

//! `watch`.

use std::io::{self, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use clap::Args;
use config_core::{Diagnostic, Error, Message, Secrets, Severity, Snapshot, Status, Value, msg};
use config_sources::host::process;
use config_sources::tree::Change;
use config_tool::report::{masked, masked_key};
use config_tool::{Tool, Topic, diff};
use config_watch::{Arrival, Event, EventKind, TakesEffect, Timing};

use crate::exit::Exit;
use crate::render::style::{BAD, DOUBTFUL, FAINT, GOOD, LAYER, PLAIN, STRONG, paint, title};
use crate::render::table::{Table, brief, shorten};
use crate::session::Session;
use crate::{codes, lang};

/// More rows than this for one event would scroll the rest away.
const MOST_ROWS: usize = 40;

#[derive(Args, Clone)]
pub(crate) struct Watch {
    /// Adopt a save as soon as that is safe, not when the app would
    #[arg(long)]
    fast: bool,
    /// Run CMD in the shell after each adopted change, with the event as JSON on its input
    #[arg(long, value_name = "CMD")]
    exec: Option<String>,
    /// Read the files every MS milliseconds, for a file system without events
    #[arg(long, value_name = "MS", num_args = 0..=1, default_missing_value = "500", value_parser = clap::value_parser!(u32).range(10..))]
    poll: Option<u32>,
}

impl Watch {
    pub(crate) fn run(self, tool: &dyn Tool, session: &Session) -> Result<Exit, Error> {
        let store = tool.store(&session.host).open()?;
        let mut watch = tool.watch(&session.host);
        if self.fast {
            watch = watch.timing(Timing::default());
        }
        if let Some(millis) = self.poll {
            watch = watch.poll(Duration::from_millis(millis.into()));
        }
        let (snapshot, mut epoch) = (store.snapshot(), store.epoch());
        let (sender, receiver) = mpsc::sync_channel(0);
        end_with_the_reader(sender.clone());
        let _listener = store.subscribe().listen(move |event| drop(sender.send(Some(event))))?;
        let _watcher = watch.start(&store)?;
        ready(tool, session, &snapshot, epoch);

        while !session.console.is_closed()
            && let Ok(Some(mut event)) = receiver.recv()
        {
            lang::reconsider();
            let remarks = tool.remarks(&event.after, &session.host, Topic::Watch(Some(&event)));
            event.diagnostics.extend(remarks);
            if std::mem::replace(&mut epoch, event.epoch) + 1 < event.epoch {
                let missed = Diagnostic::warning(
                    codes::EVENTS_MISSED,
                    "earlier changes came too fast to be listed",
                );
                event.diagnostics.push(missed.with_help(msg!(
                    "watch.see_show",
                    "`{show}` gives the settings as they are now",
                    show = Message::command("show")
                )));
            }
            let secrets = session.secrets(Some(&event.after));
            let line = session.reporter.event(&event, &secrets).to_json() + "\n";
            if session.options.json {
                session.console.out(&line);
            } else {
                session.console.out(&to_text(&event, session, &secrets));
            }
            session.report_some(&event.diagnostics, &secrets);
            if let Some(command) = self.exec.as_ref().filter(|_| event.kind == EventKind::Changed)
                && let Err(problem) = execute(command, line, session)
            {
                let failed = Diagnostic::warning(
                    codes::EXEC_FAILED,
                    format!("the --exec command {problem}"),
                );
                session.report(&failed.with_help("it runs again after the next change"), &secrets);
            }
        }
        Ok(Exit::Done)
    }
}

/// Ends the watch when a pipe's reader goes away, without waiting for the next event to find out.
fn end_with_the_reader(sender: SyncSender<Option<Event>>) {
    // Without this thread, the next write notices instead.
    #[cfg(unix)]
    let _ = std::thread::Builder::new().spawn(move || {
        use rustix::event::{PollFd, PollFlags, poll};
        let stdout = io::stdout();
        let mut wanted = [PollFd::new(&stdout, PollFlags::empty())];
        let woken = rustix::io::retry_on_intr(|| poll(&mut wanted, None));
        if woken.is_ok() && wanted[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            drop(sender.send(None));
        }
    });
    #[cfg(not(unix))]
    drop(sender);
}

fn ready(tool: &dyn Tool, session: &Session, snapshot: &Snapshot, epoch: u64) {
    let remarks = tool.remarks(snapshot, &session.host, Topic::Watch(None));
    let errors = snapshot.diagnostics().filter(|problem| problem.severity == Severity::Error);
    let shown: Vec<_> = errors.chain(&remarks).cloned().collect();
    if session.options.json {
        session.console.say(&session.reporter.ready(snapshot, epoch, &remarks).to_json());
    } else {
        let read = |status| matches!(status, Status::Loaded | Status::Empty | Status::Invalid);
        let files =
            snapshot.sources().filter(|layer| layer.file().is_some() && read(layer.status()));
        let heading = t!(
            "watch.ready",
            "watching {app}; files read: {count}; Ctrl-C stops",
            app = title(tool),
            count = files.count()
        );
        session.console.say(&paint(STRONG, config_core::printable(&heading)));
    }
    session.report_some(&shown, &session.secrets(Some(snapshot)));
}

/// The command's output goes to standard error, which keeps standard output one event a line.
fn execute(line: &str, event: String, session: &Session) -> Result<(), String> {
    let mut command = process::shell(line);
    command.current_dir(session.host.cwd()).stdin(Stdio::piped()).stdout(io::stderr());
    let mut child = command.spawn().map_err(|error| format!("could not be started: {error}"))?;
    // A command is free not to read its input.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(event.as_bytes()));
    match child.wait() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("failed ({status})")),
        Err(error) => Err(format!("could not be waited for: {error}")),
    }
}

fn to_text(event: &Event, session: &Session, secrets: &Secrets) -> String {
    let (word, style, remark) = match event.kind {
        EventKind::Rejected => (
            t!("watch.rejected", "rejected"),
            BAD,
            t!("watch.kept", "the settings stay as they were"),
        ),
        EventKind::Blocked => (
            t!("watch.blocked", "blocked"),
            DOUBTFUL,
            t!("watch.kept", "the settings stay as they were"),
        ),
        _ if event.changes.is_empty() => (
            t!("watch.changed", "changed"),
            GOOD,
            t!("watch.no_effect", "no setting in force differs"),
        ),
        _ => (t!("watch.changed", "changed"), GOOD, String::new()),
    };
    let mut heading = Table::default();
    heading.row([
        (word, style.bold()),
        (event.layer.clone().unwrap_or_default(), LAYER),
        (
            event.file.as_deref().map(|file| session.host.abbreviate(file)).unwrap_or_default(),
            PLAIN,
        ),
        (remark, FAINT),
    ]);
    let (mut table, mut count) = (Table::indented(2).cutting(1), 0);
    for change in &event.changes {
        for (what, new) in rows(change, secrets) {
            count += 1;
            if count <= MOST_ROWS {
                let place = new.and_then(|item| {
                    event.after.locate(item.origin()).or(change.detail.location.clone())
                });
                let adopted = event.kind == EventKind::Changed;
                table.row([
                    (shorten(masked_key(change, secrets).to_string(), 120), STRONG),
                    (what, PLAIN),
                    (if adopted { uptake(change.detail.uptake) } else { String::new() }, DOUBTFUL),
                    (place.map(|at| session.place(&at)).unwrap_or_default(), FAINT),
                ]);
            }
        }
    }
    if count > MOST_ROWS {
        table.note(
            0,
            &t!("watch.more", "and {count} more; --json lists them all", count = count - MOST_ROWS),
            FAINT,
        );
    }
    heading.render() + &table.render()
}

/// A list's items that went and came, or else the old value and the new; each with what is new in it.
fn rows(change: &Change<Arrival>, secrets: &Secrets) -> Vec<(String, Option<Value>)> {
    let [before, after] = masked(change, secrets);
    let mut rows = Vec::new();
    if let Some((gone, came)) = diff::items(change) {
        let items = |side: &Option<Value>, positions: Vec<usize>| -> Vec<Value> {
            positions.into_iter().filter_map(|at| side.as_ref()?.items().get(at).cloned()).collect()
        };
        rows.extend(
            items(&before, gone).into_iter().map(|item| (format!("- {}", brief(&item)), None)),
        );
        rows.extend(
            items(&after, came).into_iter().map(|item| (format!("+ {}", brief(&item)), Some(item))),
        );
    }
    if rows.is_empty() {
        let show = |side: &Option<Value>| {
            side.as_ref().map_or_else(|| t!("watch.unset", "(not set)"), brief)
        };
        rows.push((format!("{} → {}", show(&before), show(&after)), after));
    }
    rows
}

fn uptake(uptake: TakesEffect) -> String {
    match uptake {
        TakesEffect::Live => t!("watch.live", "live"),
        TakesEffect::NextRequest => t!("watch.next_request", "on the next request"),
        TakesEffect::Restart => t!("watch.restart", "on restart"),
        _ => String::new(),
    }
}

//! Running a program with a deadline and a cap on its output.

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::search_path;

/// The command that gives `line` to the system's shell: `sh`, or `cmd` on Windows.
pub fn shell(line: &str) -> Command {
    #[cfg(windows)]
    {
        let mut command = Command::new("cmd");
        // `cmd` has its own rules for quotes, so the line goes to it as it is.
        std::os::windows::process::CommandExt::raw_arg(command.arg("/C"), line);
        command
    }
    #[cfg(not(windows))]
    {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]);
        command
    }
}

/// How a [`Run`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The program exited, and its output ended.
    Exited(ExitStatus),
    /// The deadline passed, and its process group was killed.
    TimedOut,
    /// It wrote more than the cap, and its process group was killed.
    TooMuchOutput,
    /// It was [told to stop](Run::stop_on), and its process group was ended.
    Stopped,
}

/// The longest wait between two looks at a running program.
const POLL: Duration = Duration::from_millis(50);

/// The result of a [`Run`].
#[non_exhaustive]
pub struct Finished {
    /// How it ended.
    pub ending: Ending,
    /// The captured standard output, if it exited.
    pub stdout: Vec<u8>,
}

/// One run of a program, in a process group of its own (a job object on Windows), so that ending it
/// ends its children too. Its standard input is empty unless given. Empty and relative entries
/// of its `PATH` are dropped.
pub struct Run {
    command: Command,
    input: Option<Vec<u8>>,
    timeout: Option<Duration>,
    cap: Option<u64>,
    stop: Option<Arc<AtomicBool>>,
}

impl Run {
    /// A run of `command`, with no deadline, whose output goes where `command` sends it.
    pub fn new(command: Command) -> Self {
        Self { command, input: None, timeout: None, cap: None, stop: None }
    }

    /// Gives the program these bytes on its standard input.
    #[must_use]
    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = Some(bytes.into());
        self
    }

    /// Sets the deadline, which covers a child that keeps the output open after the program exits.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout);
        self
    }

    /// Captures standard output, up to `cap` bytes and not one more.
    #[must_use]
    pub fn capture(mut self, cap: u64) -> Self {
        self.cap = Some(cap);
        self
    }

    /// Ends the program once `flag` is true, as a signal handler would make it. On Unix the group
    /// gets `SIGTERM` and two seconds before it is killed.
    #[must_use]
    pub fn stop_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.stop = Some(flag);
        self
    }

    /// Runs the program to its end. An error means that it could not be started or waited for.
    pub fn wait(mut self) -> io::Result<Finished> {
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        self.command.stdin(if self.input.is_some() { Stdio::piped() } else { Stdio::null() });
        if self.cap.is_some() {
            self.command.stdout(Stdio::piped());
        }
        search_path::drop_relative_entries(&mut self.command);
        let mut command = CommandWrap::from(self.command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut child = command.spawn()?;
        if let (Some(mut stdin), Some(input)) = (child.stdin().take(), self.input) {
            // A program is free not to read its input, so a closed pipe is no failure.
            thread::spawn(move || stdin.write_all(&input));
        }
        let finished = follow(&mut *child, self.cap, deadline, self.stop.as_deref());
        #[cfg(unix)]
        if matches!(finished, Ok(Finished { ending: Ending::Stopped, .. }))
            && child.signal(rustix::process::Signal::TERM.as_raw()).is_ok()
        {
            let _ = follow(&mut *child, None, Some(Instant::now() + Duration::from_secs(2)), None);
        }
        if !matches!(finished, Ok(Finished { ending: Ending::Exited(_), .. })) {
            // This fails only if the whole group has gone by itself.
            let _ = child.kill();
        }
        finished
    }
}

fn follow(
    child: &mut dyn ChildWrapper,
    cap: Option<u64>,
    deadline: Option<Instant>,
    stop: Option<&AtomicBool>,
) -> io::Result<Finished> {
    let stopped = || stop.is_some_and(|flag| flag.load(Ordering::SeqCst));
    let left = || deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
    let cut_short = |ending| Ok(Finished { ending, stdout: Vec::new() });
    let mut stdout = Vec::new();
    if let (Some(pipe), Some(cap)) = (child.stdout().take(), cap) {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let mut bytes = Vec::new();
            let read = pipe.take(cap.saturating_add(1)).read_to_end(&mut bytes);
            // Nobody listens once the deadline has passed.
            let _ = sender.send(read.map(|_| bytes));
        });
        stdout = loop {
            match receiver.recv_timeout(left().min(POLL)) {
                Ok(read) => break read?,
                Err(_) if stopped() => return cut_short(Ending::Stopped),
                Err(RecvTimeoutError::Timeout) if !left().is_zero() => {}
                Err(_) => return cut_short(Ending::TimedOut),
            }
        };
        if stdout.len() as u64 > cap {
            return cut_short(Ending::TooMuchOutput);
        }
    }
    // The standard library cannot wait with a timeout, so this polls, quickly at first.
    let mut pause = Duration::from_micros(100);
    loop {
        // The wrapper would wait for the whole group, and lose the status if this process has adopted a
        // child that the program left, as PID 1 does.
        match child.inner_mut().try_wait()? {
            Some(status) => return Ok(Finished { ending: Ending::Exited(status), stdout }),
            None if stopped() => return cut_short(Ending::Stopped),
            None if left().is_zero() => return cut_short(Ending::TimedOut),
            None => thread::sleep(pause.min(left())),
        }
        pause = (pause * 2).min(POLL);
    }
}

/// Leaves out the arguments and the environment, which can hold secrets.
impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("program", &self.command.get_program()).finish_non_exhaustive()
    }
}

/// Leaves out the output, which can hold secrets.
impl fmt::Debug for Finished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finished").field("ending", &self.ending).finish_non_exhaustive()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_exit_status_is_kept_when_this_process_adopts_a_child_that_was_left() {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid())).unwrap();
        let run = Run::new(shell("sleep 1 >/dev/null 2>&1 & exit 7")).capture(1);
        let Ending::Exited(status) = run.wait().unwrap().ending else { panic!("it did not exit") };
        assert_eq!(status.code(), Some(7));
    }
}

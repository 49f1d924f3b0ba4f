//! The command on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use nix::pty::openpty;
use nix::sys::termios::{LocalFlags, tcgetattr};

use crate::sandbox::Sandbox;

const PATIENCE: Duration = Duration::from_secs(40);

/// A running command whose three streams are one terminal.
pub(crate) struct Terminal {
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    screen: Vec<u8>,
    seen: usize,
}

impl Terminal {
    pub(crate) fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let pair = openpty(None, None).unwrap();
        // Unlike the originals, copies are not inherited by the children of other tests.
        let [master, slave] = [pair.master, pair.slave].map(|end| end.try_clone().unwrap());
        let stream = || slave.try_clone().unwrap();
        let mut command = sandbox.command(args);
        command.env("NO_COLOR", "1").stdin(stream()).stdout(stream()).stderr(stream());
        let (keyboard, (sender, output)) = (File::from(master), mpsc::channel());
        let mut display = keyboard.try_clone().unwrap();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self { child: command.spawn().unwrap(), keyboard, output, screen: Vec::new(), seen: 0 }
    }

    /// Waits for `prompt`, then types a line.
    #[track_caller]
    pub(crate) fn answer(&mut self, prompt: &str, line: &str) -> &mut Self {
        self.wait_for(prompt);
        writeln!(self.keyboard, "{line}").unwrap();
        self
    }

    /// Like [`answer`](Self::answer), once the terminal has stopped echoing.
    #[track_caller]
    pub(crate) fn answer_unseen(&mut self, prompt: &str, line: &str) -> &mut Self {
        self.wait_for(prompt);
        let started = Instant::now();
        while tcgetattr(&self.keyboard).unwrap().local_flags.contains(LocalFlags::ECHO) {
            assert!(started.elapsed() < PATIENCE, "typing is still echoed at {prompt:?}");
            thread::yield_now();
        }
        writeln!(self.keyboard, "{line}").unwrap();
        self
    }

    /// Waits for the end, and gives the exit status and all that was shown.
    #[track_caller]
    pub(crate) fn finish(&mut self) -> (i32, String) {
        loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(more) => self.screen.extend(more),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("it does not end:\n{}", self.text()),
            }
        }
        (self.child.wait().unwrap().code().unwrap(), self.text())
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, text: &str) {
        while !String::from_utf8_lossy(&self.screen[self.seen..]).contains(text) {
            match self.output.recv_timeout(PATIENCE) {
                Ok(more) => self.screen.extend(more),
                Err(_) => panic!("{text:?} never came:\n{}", self.text()),
            }
        }
        self.seen = self.screen.len();
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.screen)
            .lines()
            .map(|line| line.trim_end().to_owned() + "\n")
            .collect()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

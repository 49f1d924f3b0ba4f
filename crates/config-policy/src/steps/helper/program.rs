//! One helper as a policy names it, and one run of it.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Duration;

use config_core::{Diagnostic, Error, Origin, Value};
use config_sources::Host;
use config_sources::host::Platform;
use config_sources::host::process::{Ending, Run};

use crate::codes;

/// The most that a helper may print: 1 MiB.
pub const MAX_OUTPUT_BYTES: u64 = 1 << 20;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const SHORTEST_REFRESH: Duration = Duration::from_secs(60);

/// What to run, how long to wait, how often to run it again, and what serves if it fails.
#[derive(Clone)]
pub struct Helper {
    pub(super) program: Option<Program>,
    pub(super) timeout: Duration,
    pub(super) refresh: Option<Duration>,
    pub(super) default: Option<Value>,
    pub(super) origin: Origin,
}

#[derive(Clone, PartialEq)]
pub(super) enum Program {
    Path(String),
    /// For `/bin/sh`, or for PowerShell on Windows.
    Script(String),
}

impl Helper {
    /// Reads an entry of a policy: `path` or `script` (neither, for a default alone), `timeoutMs`
    /// (10,000 if absent), `refreshIntervalMs` (0, the default, or at least 60,000) and
    /// `defaultSettings`. The names and limits are those of Claude Code's `policyHelper`.
    pub fn from_entry(entry: &Value) -> Result<Self, Error> {
        let invalid = |at: &Value, message: &str| {
            let fault = Diagnostic::error(codes::INVALID_HELPER, message).at(at.origin());
            Error::from(fault.with_help("correct the helper's entry, or remove it"))
        };
        let field = |name| entry.get(name).filter(|value| !value.is_null());
        let text = |value: &Value| {
            value.as_str().map(str::to_owned).ok_or_else(|| invalid(value, "expected text"))
        };
        let duration = |value: &Value| {
            let millis = value.as_f64().filter(|millis| *millis >= 0.0);
            let millis =
                millis.ok_or_else(|| invalid(value, "expected a number of milliseconds"))?;
            Ok::<_, Error>(Duration::from_millis(millis as u64))
        };
        let default = field("defaultSettings");
        let program = match (field("path"), field("script")) {
            (Some(path), None) => Some(Program::Path(text(path)?)),
            (None, Some(script)) => Some(Program::Script(text(script)?)),
            (None, None) if default.is_some() => None,
            _ => return Err(invalid(entry, "a helper needs either a path or a script")),
        };
        let refresh = field("refreshIntervalMs").map(duration).transpose()?;
        let refresh = refresh.filter(|refresh| !refresh.is_zero());
        if refresh.is_some_and(|refresh| refresh < SHORTEST_REFRESH) {
            return Err(invalid(entry, "refreshIntervalMs must be 0, or at least 60000"));
        }
        Ok(Self {
            program,
            timeout: field("timeoutMs").map_or(Ok(DEFAULT_TIMEOUT), duration)?,
            refresh,
            default: default.cloned(),
            origin: entry.origin(),
        })
    }

    /// A static default with nothing to run.
    pub fn only_default(settings: &Value) -> Self {
        let (default, origin) = (Some(settings.clone()), settings.origin());
        Self { program: None, timeout: DEFAULT_TIMEOUT, refresh: None, default, origin }
    }

    /// Gives the helper this default, unless it has its own.
    #[must_use]
    pub fn or_default(mut self, settings: Option<&Value>) -> Self {
        self.default = self.default.or(settings.cloned());
        self
    }

    /// Whether a run of one would serve for the other.
    pub(super) fn runs_like(&self, other: &Self) -> bool {
        let key = |helper: &Self| (helper.timeout, helper.refresh, helper.default.is_some());
        self.program == other.program && key(self) == key(other)
    }

    /// The program in words. A script's text may hold a secret.
    pub(super) fn describe(&self) -> Option<String> {
        self.program.as_ref().map(|program| match program {
            Program::Path(path) => path.clone(),
            Program::Script(_) => "an inline script".to_owned(),
        })
    }
}

impl Program {
    /// Why a server may not name this program: its text or its bytes could come from somewhere that
    /// the user did not consent to.
    pub(super) fn unfit_for_remote(&self, platform: Platform) -> Option<&'static str> {
        const AUTOMOUNTS: &[&str] = &["/net/", "/network/", "/misc/", "/afs/"];
        const MAGIC: &[&str] =
            &["/proc/", "/dev/fd/", "/dev/std", "/.vol/", "/.file/", "/.nofollow/", "/.resolve/"];
        let Self::Path(path) = self else { return Some("a script") };
        let folded = path.to_ascii_lowercase().replace('\\', "/");
        let under = |prefixes: &[&str]| prefixes.iter().any(|prefix| folded.starts_with(prefix));
        if under(&["//"]) {
            Some("a UNC path")
        } else if under(AUTOMOUNTS) {
            Some("a network automount")
        } else if under(MAGIC) {
            Some("a link that the kernel makes up")
        } else if !is_normal_path(path, platform) {
            Some("a path that is not absolute and normal")
        } else {
            None
        }
    }

    /// Runs the program, and returns its output or why it failed.
    pub(super) fn run(
        &self,
        timeout: Duration,
        host: &Host,
        variables: Vec<(String, String)>,
    ) -> Result<Vec<u8>, String> {
        let mut command = match self {
            Self::Path(path) if is_normal_path(path, host.platform()) => Command::new(path),
            Self::Path(_) => return Err("its path is not absolute and normal".to_owned()),
            Self::Script(script) => shell(script, host.platform()),
        };
        command
            .env_clear()
            .envs(host.vars())
            .envs(variables)
            .current_dir("/")
            .stderr(Stdio::null());
        if matches!(self, Self::Script(_)) && host.platform() != Platform::Windows {
            command.env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin").env("LC_ALL", "C");
        }
        let run = Run::new(command).timeout(timeout).capture(MAX_OUTPUT_BYTES);
        let finished = run.wait().map_err(|error| format!("it cannot be run: {error}"))?;
        match finished.ending {
            Ending::Exited(status) if status.success() => Ok(finished.stdout),
            Ending::Exited(status) => Err(format!("it ended with {status}")),
            Ending::TooMuchOutput => Err(format!("it printed more than {MAX_OUTPUT_BYTES} bytes")),
            _ => Err(format!("it did not finish within {} ms", timeout.as_millis())),
        }
    }
}

/// The shell is named by a fixed path, since `PATH` is the user's.
fn shell(script: &str, platform: Platform) -> Command {
    let (shell, flags): (_, &[_]) = match platform {
        Platform::Windows => (
            r"C:\Program Files\PowerShell\7\pwsh.exe",
            &["-NoProfile", "-NonInteractive", "-Command"],
        ),
        _ => ("/bin/sh", &["-c", "--"]),
    };
    let mut command = Command::new(shell);
    command.args(flags).arg(script);
    command
}

/// Whether a helper may have this path on `platform`: absolute, with no `.`, `..`, doubled or
/// trailing separator, and on Windows ending in `.exe`.
pub fn is_normal_path(path: &str, platform: Platform) -> bool {
    let (rest, separators): (_, &[char]) = match (platform, path.as_bytes()) {
        (Platform::Windows, _) if !path.to_ascii_lowercase().ends_with(".exe") => return false,
        (Platform::Windows, [drive, b':', b'\\' | b'/', ..]) if drive.is_ascii_alphabetic() => {
            (path.get(3..), &['\\', '/'])
        }
        (Platform::Windows, _) => (path.strip_prefix(r"\\"), &['\\', '/']),
        _ => (path.strip_prefix('/'), &['/']),
    };
    rest.is_some_and(|rest| rest.split(separators).all(|name| !matches!(name, "" | "." | "..")))
}

impl fmt::Debug for Helper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Helper").field("program", &self.describe()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_must_be_absolute_and_normal() {
        for path in ["a", "/", "/a/", "/a//b", "//a", "/a/./b", "/a/../b", ""] {
            assert!(!is_normal_path(path, Platform::Linux), "{path}");
        }
        assert!(is_normal_path("/opt/a b/..c", Platform::MacOs));
        for path in [r"C:\a.cmd", r"C:a.exe", r"\a.exe", r"C:\a\..\b.exe", "/a.exe", r"C:\\a.exe"] {
            assert!(!is_normal_path(path, Platform::Windows), "{path}");
        }
        assert!(is_normal_path(r"C:\Program Files\Acme\policy.EXE", Platform::Windows));
    }

    #[test]
    fn a_server_may_name_only_a_plain_local_path() {
        let unfit = |path: &str, platform| Program::Path(path.into()).unfit_for_remote(platform);
        for path in ["/net/h/x", "/Network/Servers/x", "/proc/self/root/x", "/dev/fd/3", "/a/../x"]
        {
            assert!(unfit(path, Platform::Linux).is_some(), "{path}");
        }
        assert_eq!(unfit(r"\\server\share\x.exe", Platform::Windows), Some("a UNC path"));
        assert_eq!(unfit("/network-tools/x", Platform::Linux), None);
        assert!(Program::Script("true".into()).unfit_for_remote(Platform::Linux).is_some());
    }
}

//! A scratch machine for the command: its own root, home, project and environment.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use expect_test::{Expect, expect};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Stands for the scratch root: in output, and in arguments and variables.
pub(crate) const ROOT: &str = "{root}";

/// Where children find programs, after the sandbox's own `bin`.
const SYSTEM_PATH: &str = "/usr/bin:/bin";

const BUILT: &str = env!("CARGO_BIN_EXE_strata-under-test");
const EXAMPLE: &str = env!("CARGO_BIN_EXE_acme-under-test");
const SERVICE: &str = env!("CARGO_BIN_EXE_hello-under-test");
const NOBODY: u32 = 65534;
const PATIENCE: Duration = Duration::from_secs(40);

/// Keeps writing a file apart from starting a child. A child forked in mid-write holds the file
/// open for a moment, and running that file then fails with "text file busy".
static WRITING: RwLock<()> = RwLock::new(());

/// A scratch root, removed on drop. Paths are relative to it: `home/…`, `project/…`, `etc/…`.
///
/// Children start in `project` with umask 022, and see only `HOME`, `PATH` (`bin` first) and what
/// [`env`](Self::env) adds. Under root they run as an unprivileged user, so that modes count.
pub(crate) struct Sandbox {
    root: PathBuf,
    cwd: PathBuf,
    env: BTreeMap<String, String>,
    binary_copy: Option<Arc<TempDir>>,
    _scratch: TempDir,
}

impl Sandbox {
    /// A root with an empty `home` and `project`.
    pub(crate) fn new() -> Self {
        let sandbox = Self::empty();
        sandbox.mkdir("home").mkdir("project");
        sandbox
    }

    /// A root with nothing in it.
    pub(crate) fn empty() -> Self {
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        let scratch = TempDir::with_prefix("strata-").unwrap();
        let root = scratch.path().canonicalize().unwrap();
        let (cwd, env) = (root.join("project"), BTreeMap::new());
        let mut sandbox = Self { root, cwd, env, binary_copy: binary_copy(), _scratch: scratch };
        sandbox.env("HOME", "{root}/home").env("PATH", &format!("{ROOT}/bin:{SYSTEM_PATH}"));
        // A script that shows no version keeps this machine's own install from choosing the release.
        for program in ["claude", "codex", "gemini", "hermes"] {
            if is_on_path(program) {
                sandbox.script(&format!("hiding/{program}"), "exit 127");
                sandbox.env("PATH", &format!("{ROOT}/bin:{ROOT}/hiding:{SYSTEM_PATH}"));
            }
        }
        sandbox
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// `text` with the real root in place of [`ROOT`].
    pub(crate) fn expand(&self, text: &str) -> String {
        text.replace(ROOT, &self.root.to_string_lossy())
    }

    /// Sets a variable for every later child.
    pub(crate) fn env(&mut self, name: &str, value: &str) -> &mut Self {
        self.env.insert(name.to_owned(), self.expand(value));
        self
    }

    /// The same machine, where strata follows the oldest known Claude Code unless told otherwise.
    pub(crate) fn with_oldest_claude(mut self) -> Self {
        self.env("STRATA_CLAUDE_LIKE", "2.1.235");
        self
    }

    /// Starts later children in this folder, making it if need be.
    pub(crate) fn cd(&mut self, name: &str) -> &mut Self {
        self.mkdir(name);
        self.cwd = self.path(name);
        self
    }

    /// Makes a folder, unless a link has its name.
    pub(crate) fn mkdir(&self, name: &str) -> &Self {
        if !self.path(name).is_symlink() {
            fs::create_dir_all(self.path(name)).unwrap();
        }
        self
    }

    /// Writes exactly these bytes, making the folders above.
    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let _alone = WRITING.write().unwrap_or_else(PoisonError::into_inner);
        fs::write(self.place(name), contents).unwrap();
        self
    }

    /// Writes an executable shell script. One under `bin` is on the children's `PATH`.
    pub(crate) fn script(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{}\n", self.expand(body))).chmod(name, 0o755)
    }

    pub(crate) fn symlink(&self, name: &str, target: &str) -> &Self {
        symlink(self.expand(target), self.place(name)).unwrap();
        self
    }

    pub(crate) fn chmod(&self, name: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
        self
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().mode() & 0o7777
    }

    /// Runs `strata --root ROOT ARGS…` to its end.
    #[track_caller]
    pub(crate) fn run(&self, args: &[&str]) -> Output {
        self.finish(self.command(args), "")
    }

    /// `strata --root ROOT ARGS…`, not yet started: for verbs that go on running, or read stdin.
    /// Arguments that start with `acme config` or `hello` go to that example instead.
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let (program, first, args) = match args {
            ["acme", "config", rest @ ..] => (self.example(), Some("config"), rest),
            ["hello", verb, rest @ ..] => (self.service(), Some(*verb), rest),
            _ => (self.binary(), None, args),
        };
        let mut command = self.program(program);
        command.args(first);
        command.arg("--root").arg(&self.root).args(args.iter().map(|arg| self.expand(arg)));
        command
    }

    /// The command under test, at a path that children can reach.
    pub(crate) fn binary(&self) -> PathBuf {
        self.binary_copy.as_ref().map_or_else(|| BUILT.into(), |copy| copy.path().join("strata"))
    }

    /// The example program, likewise.
    pub(crate) fn example(&self) -> PathBuf {
        self.binary_copy.as_ref().map_or_else(|| EXAMPLE.into(), |copy| copy.path().join("acme"))
    }

    /// The example service, likewise.
    pub(crate) fn service(&self) -> PathBuf {
        self.binary_copy.as_ref().map_or_else(|| SERVICE.into(), |copy| copy.path().join("hello"))
    }

    /// Any program, such as `git`, with the sandbox's user, folder and environment.
    pub(crate) fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.cwd).env_clear().envs(&self.env);
        if privileged() {
            // An entry may vanish meanwhile, if an earlier child is still at work.
            visit(&self.root, &|path, found| {
                if found.uid() != NOBODY {
                    let _ = lchown(path, Some(NOBODY), Some(NOBODY));
                }
            });
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Runs a command to its end with this text on stdin. One that hangs fails the test.
    #[track_caller]
    pub(crate) fn finish(&self, command: Command, stdin: &str) -> Output {
        let Output { status, stdout, stderr } = capture(command, stdin).unwrap();
        let hide = |text: String| text.replace(&*self.root.to_string_lossy(), ROOT);
        Output { status, stdout: hide(stdout), stderr: hide(stderr) }
    }

    fn place(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}

impl Drop for Sandbox {
    /// Reopens the folders that a test closed, or an ordinary user could not remove them.
    fn drop(&mut self) {
        visit(&self.root, &|path, found| {
            if found.is_dir() {
                let _ = fs::set_permissions(path, Permissions::from_mode(0o700));
            }
        });
    }
}

/// What a finished command did.
#[derive(Debug)]
pub(crate) struct Output {
    /// The exit status; 128 plus the signal if one ended it.
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Output {
    /// Compares with a snapshot: stdout, then stderr if there is any, then the status if not 0.
    #[track_caller]
    pub(crate) fn check(&self, expected: Expect) {
        expected.assert_eq(&self.to_string());
    }

    /// Asserts the exit status.
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self}");
        self
    }

    /// Stdout as one JSON document.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        crate::json::parse(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{self}"))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.stdout)?;
        if !self.stderr.is_empty() {
            write!(f, "--- stderr\n{}", self.stderr)?;
        }
        if self.status != 0 {
            writeln!(f, "--- exit {}", self.status)?;
        }
        Ok(())
    }
}

/// Whether children find a program of this machine's by its name.
pub(crate) fn is_on_path(name: &str) -> bool {
    find(SYSTEM_PATH, name).is_some()
}

/// Where these programs are or, if one is missing, `None` after saying that the test is skipped.
pub(crate) fn installed<const N: usize>(names: [&str; N]) -> Option<[PathBuf; N]> {
    let found = names.map(|name| find(&format!("/usr/sbin:{SYSTEM_PATH}:/usr/local/bin"), name));
    if found.contains(&None) {
        skip(&names.join(" and "));
        return None;
    }
    Some(found.map(Option::unwrap))
}

/// Says that a test is skipped for want of something, past the test harness, which would hide it.
pub(crate) fn skip(need: &str) {
    let _ = writeln!(std::io::stderr(), "skipped: needs {need}");
}

fn find(folders: &str, name: &str) -> Option<PathBuf> {
    std::env::split_paths(folders).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// Starts a command, while no file is being written.
pub(crate) fn spawn(command: &mut Command) -> std::io::Result<std::process::Child> {
    let _no_writer = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    command.spawn()
}

/// Runs a command to its end and returns its output as it was written.
pub(crate) fn capture(mut command: Command, stdin: &str) -> std::io::Result<Output> {
    // Files, unlike pipes, need no draining, and a grandchild that keeps one open delays nothing.
    let (mut input, stdout, stderr) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(stdin.as_bytes())?;
    input.rewind()?;
    command.stdin(input).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = spawn(&mut command)?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if started.elapsed() > PATIENCE {
            child.kill()?;
            child.wait()?;
            return Err(std::io::Error::other(format!("still running after {PATIENCE:?}")));
        }
        thread::sleep(Duration::from_millis(1));
    };
    let text = |mut file: File| {
        let mut text = String::new();
        file.rewind().and_then(|()| file.read_to_string(&mut text)).map(|_| text)
    };
    let status = status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0));
    Ok(Output { status, stdout: text(stdout)?, stderr: text(stderr)? })
}

fn privileged() -> bool {
    rustix::process::geteuid().is_root()
}

/// A copy of the binaries, if the unprivileged user cannot reach the build folder. Sandboxes that
/// live at the same time share it.
fn binary_copy() -> Option<Arc<TempDir>> {
    static SHARED: Mutex<Weak<TempDir>> = Mutex::new(Weak::new());
    let open_to_all = |path: &Path| fs::metadata(path).is_ok_and(|found| found.mode() & 0o001 != 0);
    if !privileged() || Path::new(BUILT).canonicalize().unwrap().ancestors().all(open_to_all) {
        return None;
    }
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let folder = shared.upgrade().unwrap_or_else(|| {
        let _alone = WRITING.write().unwrap_or_else(PoisonError::into_inner);
        let folder = TempDir::with_prefix("strata-binary-").unwrap();
        let [copy, example, service] =
            ["strata", "acme", "hello"].map(|name| folder.path().join(name));
        fs::copy(BUILT, &copy).unwrap();
        fs::copy(EXAMPLE, &example).unwrap();
        fs::copy(SERVICE, &service).unwrap();
        for path in [folder.path(), &copy, &example, &service] {
            fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        }
        Arc::new(folder)
    });
    *shared = Arc::downgrade(&folder);
    Some(folder)
}

/// Calls `action` on `path`, then on everything below it, following no link.
fn visit(path: &Path, action: &dyn Fn(&Path, &fs::Metadata)) {
    let Ok(found) = fs::symlink_metadata(path) else { return };
    action(path, &found);
    if found.is_dir() {
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            visit(&entry.path(), action);
        }
    }
}

#[test]
fn a_child_sees_only_the_sandbox() {
    let mut sandbox = Sandbox::new();
    sandbox.env("NOTES", "{root}/notes").cd("project/app").script(
        "bin/look",
        r#"echo "$HOME $NOTES ${CARGO-unset}"; pwd -P; cat; echo oh >&2; exit 4"#,
    );
    sandbox.finish(sandbox.program("look"), "typed\n").check(expect![[r#"
        {root}/home {root}/notes unset
        {root}/project/app
        typed
        --- stderr
        oh
        --- exit 4
    "#]]);
}

#[test]
fn a_child_owns_the_tree_and_is_bound_by_its_modes() {
    let sandbox = Sandbox::new();
    sandbox.write("home/open", "[1]").symlink("project/link", "{root}/home/open");
    sandbox.write("home/closed/file", "[2]").chmod("home/closed", 0o000);
    sandbox.script("bin/try", "cp link copy; cat link ../home/closed/file");
    assert_eq!(sandbox.finish(sandbox.program("try"), "").exits(1).json(), json!([1]));
    assert_eq!((&*sandbox.read("project/copy"), sandbox.mode("project/copy")), ("[1]", 0o644));

    let root = sandbox.root().to_owned();
    drop(sandbox);
    assert!(!root.exists());
}

#[test]
fn an_unknown_option_is_wrong_usage() {
    assert_eq!(Sandbox::new().run(&["--no-such-option"]).exits(2).stdout, "");
}

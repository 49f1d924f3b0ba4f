//! Settings and policy from servers: a real nginx, etcd, minisign and curl, all on loopback.

mod answers;
mod cluster;
mod etcd;
mod nginx;
mod proxies;
mod signed;
mod stored;
mod web;

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::sandbox::{Output, Sandbox};

/// Where these programs are or, if one is missing, `None` after saying that the test is skipped.
fn installed<const N: usize>(names: [&str; N]) -> Option<[PathBuf; N]> {
    let find = |name| {
        let places = ["/usr/sbin", "/usr/bin", "/usr/local/bin"].map(|it| Path::new(it).join(name));
        places.into_iter().find(|it| it.exists())
    };
    let found = names.map(find);
    if found.contains(&None) {
        // Written past the test harness, which would hide it.
        let _ = writeln!(std::io::stderr(), "skipped: needs {}", names.join(" and "));
        return None;
    }
    Some(found.map(Option::unwrap))
}

/// Runs a line of shell in the sandbox's root. It must succeed.
#[track_caller]
fn shell(sandbox: &Sandbox, line: &str) -> Output {
    let mut command = sandbox.program("sh");
    command
        .current_dir(sandbox.root())
        .args(["-ec", &format!("PATH=$PATH:/usr/local/bin; {line}")]);
    sandbox.finish(command, "").exits(0)
}

/// Makes the minisign keys `NAME.key` and `NAME.pub`, and gives the public one's line.
fn key_pair(sandbox: &Sandbox, name: &str) -> String {
    shell(sandbox, &format!("minisign -G -W -s {name}.key -p {name}.pub"));
    sandbox.read(&format!("{name}.pub")).lines().last().unwrap().to_owned()
}

fn now() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

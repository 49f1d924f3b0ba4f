//! Settings and policy from servers: a real nginx, etcd, minisign and curl, all on loopback.

mod answers;
mod cluster;
mod etcd;
mod nginx;
mod proxies;
mod signed;
mod stored;
mod web;

use crate::sandbox::{Output, Sandbox, installed};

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

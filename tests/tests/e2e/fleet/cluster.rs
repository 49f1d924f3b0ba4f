//! A real etcd cluster that a test starts on a loopback address of its own.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicU8, Ordering};

use rustix::process::{Pid, Signal, kill_process};

use super::{installed, shell};
use crate::flowcast::eventually;
use crate::sandbox::{Output, Sandbox, spawn};

pub(super) const KEY: &str = "/acme/settings.toml";

/// An authority, the members' certificate, and a client's without a common name.
const CERTIFICATES: &str = r"
key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -config empty'
printf '[req]\ndistinguished_name=d\n[d]\n' > empty
openssl req -x509 $key -subj /CN=ca -keyout ca.key -out ca.pem -addext basicConstraints=critical,CA:TRUE
for name in server client; do
  openssl req -x509 $key -subj /O=$name -keyout $name.key -out $name.pem -CA ca.pem -CAkey ca.key \
    -addext subjectAltName=IP:ADDRESS
done";

pub(super) struct Cluster {
    members: Vec<Member>,
    programs: [PathBuf; 2],
    is_secure: bool,
    pub(super) sandbox: Sandbox,
}

struct Member {
    client: String,
    peer: String,
    process: Option<Child>,
}

impl Cluster {
    /// `None` without etcd. A secure cluster speaks TLS and wants a client certificate.
    pub(super) fn start(size: usize, is_secure: bool) -> Option<Self> {
        static COUNT: AtomicU8 = AtomicU8::new(1);
        let [etcd, etcdctl, _] = installed(["etcd", "etcdctl", "openssl"])?;
        // On an address of its own, nothing takes a member's port while it is down.
        let [_, _, high, low] = std::process::id().to_be_bytes();
        let own = Ipv4Addr::new(127, COUNT.fetch_add(1, Ordering::Relaxed), high, low);
        let address = if cfg!(target_os = "linux") { own } else { Ipv4Addr::LOCALHOST };
        let ports: Vec<_> =
            (0..2 * size).map(|_| TcpListener::bind((address, 0)).unwrap()).collect();
        let scheme = if is_secure { "https" } else { "http" };
        let member = |ports: &[TcpListener]| Member {
            client: format!("{scheme}://{}", ports[0].local_addr().unwrap()),
            peer: format!("http://{}", ports[1].local_addr().unwrap()),
            process: None,
        };
        let (members, sandbox) = (ports.chunks(2).map(member).collect(), Sandbox::new());
        drop(ports);
        if is_secure {
            shell(&sandbox, &CERTIFICATES.replace("ADDRESS", &address.to_string()));
        }
        let mut cluster = Self { members, programs: [etcd, etcdctl], is_secure, sandbox };
        cluster.revive();
        Some(cluster)
    }

    /// Starts the members that are down, and waits until all serve.
    pub(super) fn revive(&mut self) {
        let peers =
            self.members.iter().enumerate().map(|(name, it)| format!("m{name}={}", it.peer));
        let peers = peers.collect::<Vec<_>>().join(",");
        for (name, member) in
            self.members.iter_mut().enumerate().filter(|it| it.1.process.is_none())
        {
            let Member { client, peer, .. } = member;
            let mut line = format!(
                "--name m{name} --data-dir m{name} --initial-cluster {peers} --bcrypt-cost 4 \
                 --listen-client-urls {client} --advertise-client-urls {client} \
                 --listen-peer-urls {peer} --initial-advertise-peer-urls {peer}"
            );
            if self.is_secure {
                line += " --cert-file server.pem --key-file server.key --trusted-ca-file ca.pem --client-cert-auth";
            }
            let mut command = self.sandbox.program(&self.programs[0]);
            command.current_dir(self.sandbox.root()).args(line.split_whitespace());
            member.process =
                Some(spawn(command.stdout(Stdio::null()).stderr(Stdio::null())).unwrap());
        }
        eventually("etcd serves", || self.try_control(&["endpoint", "health"]).status == 0);
    }

    pub(super) fn kill(&mut self, member: usize) {
        if let Some(mut process) = self.members[member].process.take() {
            process.kill().unwrap();
            process.wait().unwrap();
        }
    }

    pub(super) fn kill_all(&mut self) {
        (0..self.members.len()).for_each(|member| self.kill(member));
    }

    /// Stops a member and leaves its connections open, as a loss of power does.
    pub(super) fn freeze(&self, member: usize) {
        let process = self.members[member].process.as_ref().unwrap();
        kill_process(Pid::from_child(process), Signal::STOP).unwrap();
    }

    pub(super) fn endpoints(&self) -> Vec<String> {
        self.members.iter().map(|member| member.client.clone()).collect()
    }

    pub(super) fn leader(&self) -> usize {
        let status = self.control(&["endpoint", "status"]);
        let line = status.lines().find(|line| line.split(", ").nth(4) == Some("true")).unwrap();
        self.members.iter().position(|it| line.starts_with(&format!("{},", it.client))).unwrap()
    }

    fn try_control(&self, args: &[&str]) -> Output {
        let running = self.members.iter().filter(|member| member.process.is_some());
        let running: Vec<_> = running.map(|member| &*member.client).collect();
        let mut command = self.sandbox.program(&self.programs[1]);
        command.current_dir(self.sandbox.root()).args([
            "--command-timeout=2s",
            "--endpoints",
            &running.join(","),
        ]);
        if self.is_secure {
            command.args(["--cacert=ca.pem", "--cert=client.pem", "--key=client.key"]);
        }
        command.args(args);
        self.sandbox.finish(command, "")
    }

    /// The output of `etcdctl`, which is tried until it succeeds, since there may be an election.
    pub(super) fn control(&self, args: &[&str]) -> String {
        let mut stdout = String::new();
        eventually(&format!("etcdctl {args:?}"), || {
            let output = self.try_control(args);
            stdout = output.stdout;
            output.status == 0
        });
        stdout
    }

    pub(super) fn put(&self, document: &str) {
        self.control(&["put", "--", KEY, document]);
    }

    pub(super) fn document(&self) -> String {
        let mut printed = self.control(&["get", KEY, "--print-value-only"]);
        printed.pop();
        printed
    }

    /// Writes a manifest that has `table`, with `more` in its `etcd`.
    pub(super) fn declare(&self, table: &str, more: &str) {
        let manifest = format!(
            "version = 1\nname = 'acme'\ndefaults.port = 80\n{table}\n\
             etcd = {{ endpoints = {:?}, key = '{KEY}'{more} }}\n\
             [[layer]]\nname = 'mine'\nfile = '~/acme.toml'\n[[layer]]\nname = 'env'\nenv = 'ACME_'",
            self.endpoints()
        );
        self.sandbox.write("app/strata.toml", manifest);
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.kill_all();
    }
}

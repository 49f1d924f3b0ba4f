//! Settings from etcd: how soon a put is heard, beside a bare watch, and what waiting costs.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{io, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use config_policy::Etcd;
use config_sources::{App, Host};
use config_watch::{Store, Watch};
use serde_json::json;
use strata_bench::Result;
use tempfile::TempDir;
use ureq::Agent;

use super::reload::{IDLE, idle_seconds};
use crate::measure;
use crate::report::{self, Report, Table};

const PATIENCE: Duration = Duration::from_secs(20);
const ROUNDS: usize = 21;
/// Long enough for the stores to write their copies, which would slow the next put.
const PAUSE: Duration = Duration::from_millis(500);

/// One member on loopback, stopped on drop.
struct Server {
    process: Child,
    url: String,
    agent: Agent,
    folder: TempDir,
}

impl Server {
    /// `None` if etcd is not installed.
    fn start() -> Result<Option<Self>> {
        let free = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
        let ports = [free()?, free()?];
        let (url, peer) = (ports[0].local_addr()?, ports[1].local_addr()?);
        let (url, peer) = (format!("http://{url}"), format!("http://{peer}"));
        drop(ports);
        let options = format!(
            "--listen-client-urls {url} --advertise-client-urls {url} --listen-peer-urls {peer} \
             --initial-advertise-peer-urls {peer} --initial-cluster default={peer}"
        );
        let (folder, mut command) = (TempDir::with_prefix("strata-bench-")?, Command::new("etcd"));
        command.args(options.split_whitespace()).current_dir(folder.path());
        let process = match command.stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            process => process?,
        };
        let agent = Agent::config_builder().proxy(None).build().new_agent();
        let (server, began) = (Self { process, url, agent, folder }, Instant::now());
        while let Err(error) = server.put("ready", 0) {
            if began.elapsed() > PATIENCE {
                return Err(error);
            }
            thread::sleep(Duration::from_millis(50));
        }
        Ok(Some(server))
    }

    /// Puts a document of fifty settings, and returns the moment just before.
    fn put(&self, key: &str, number: u32) -> Result<Instant> {
        let mut document = json!({ "number": number });
        for index in 1..50 {
            document[format!("section{}", index % 7)][format!("key{index}")] =
                "a setting's value".into();
        }
        let value = BASE64_STANDARD.encode(serde_json::to_vec_pretty(&document)?);
        let body = json!({ "key": BASE64_STANDARD.encode(key), "value": value }).to_string();
        let began = Instant::now();
        self.agent.post(format!("{}/v3/kv/put", self.url)).send(body)?.body_mut().read_to_vec()?;
        Ok(began)
    }

    /// A watch on a connection and a thread of its own, which passes on each message unread.
    fn bare_watch(&self, key: &str) -> Result<Receiver<String>> {
        let body = json!({ "create_request": { "key": BASE64_STANDARD.encode(key) } });
        let response = self.agent.post(format!("{}/v3/watch", self.url)).send(body.to_string())?;
        let lines = BufReader::new(response.into_body().into_reader()).lines();
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            lines.map_while(io::Result::ok).try_for_each(|line| sender.send(line))
        });
        receiver.recv_timeout(PATIENCE)?;
        Ok(receiver)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub(super) fn run(report: &mut Report) -> Result {
    let Some(server) = Server::start()? else {
        println!("The section `etcd` is skipped, since no program of that name is installed.\n");
        report.unmeasured("etcd: latency and CPU time", "needs etcd");
        return Ok(());
    };
    let mut table = Table::new(&["listeners", "bare watches", "stores", "the stores at rest"]);
    for count in [1, 100] {
        let keys = [format!("/bare/{count}.json"), format!("/stores/{count}.json")];
        server.put(&keys[1], 0)?;
        let (mut bare, mut watchers, mut subscribers) = (Vec::new(), Vec::new(), Vec::new());
        // As on so many machines: each store has its own connection and its own copy.
        for machine in 0..count {
            bare.push(server.bare_watch(&keys[0])?);
            let app = App::new("bench").layer("shared", Etcd::new([&server.url], &keys[1]));
            let store =
                Store::open(app, Host::rooted(server.folder.path().join(machine.to_string())))?;
            watchers.push(Watch::new().start(&store)?);
            subscribers.push(store.follow::<u32>("number")?);
        }
        let mut number = 0;
        let medians = measure::interleaved_medians(2, ROUNDS, |contender| {
            thread::sleep(PAUSE);
            number += 1;
            let began = server.put(&keys[contender], number)?;
            for (watch, subscriber) in bare.iter().zip(&mut subscribers) {
                if contender == 0 {
                    watch.recv_timeout(PATIENCE)?;
                } else if subscriber.recv_timeout(PATIENCE).ok_or("a put was not heard")?? != number
                {
                    return Err("the wrong put was heard".into());
                }
            }
            Ok(began.elapsed().as_secs_f64())
        })?;
        let what = format!("etcd: latency of {count} store(s) / as many bare watches");
        report.ratio(&what, medians[1] / medians[0], None, 2.0);

        thread::sleep(PAUSE);
        let (used, what) =
            (idle_seconds(), format!("etcd: per cent of a core for {count} idle store(s)"));
        match used {
            Some(used) => report.ratio(&what, 100.0 * used / IDLE.as_secs_f64(), None, 0.01),
            None => report.unmeasured(&what, "needs Linux"),
        }
        let [bare, stores] = [medians[0], medians[1]].map(report::seconds);
        table.row(&[
            &count.to_string(),
            &bare,
            &stores,
            &used.map(report::seconds).unwrap_or_default(),
        ]);
    }
    table.print(&format!("From a put in etcd to the last listener, medians; CPU time in {IDLE:?}"));
    Ok(())
}

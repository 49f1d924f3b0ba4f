//! A layer and a policy in a real etcd.

use std::io;
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use config_policy::{Etcd, Fleet};
use config_sources::{App, Edit, Host, Journal, Transaction};
use config_watch::{EventKind, Store, Watch, Watcher};
use expect_test::expect;
use serde_json::{Value, json};

use super::cluster::{Cluster, KEY};
use super::{installed, key_pair, shell};
use crate::flowcast::eventually;
use crate::manifest::{app, get};
use crate::watch::Watching;

const LAYER: &str = "[[layer]]\nname = 'shared'";

/// A running program with one layer, in etcd.
struct Live {
    store: Store,
    _watcher: Watcher,
}

impl Live {
    /// `machine` names the folder that holds its state.
    fn start(cluster: &Cluster, machine: &str, etcd: Etcd) -> Self {
        let host = Host::rooted(cluster.sandbox.path(machine));
        let store = Store::open(App::new("acme").layer("shared", etcd), host).unwrap();
        Self { _watcher: Watch::new().start(&store).unwrap(), store }
    }

    /// Waits until it has this port, from etcd or else from its copy.
    #[track_caller]
    fn reaches(&self, port: Option<u16>, is_copy: bool) {
        eventually(&format!("port {port:?}, copy {is_copy}"), || {
            let snapshot = self.store.snapshot();
            snapshot.get::<Option<u16>>("port").unwrap() == port
                && snapshot.diagnostics().any(|it| it.code == "copy-used") == is_copy
        });
    }
}

/// A way to one endpoint that can be cut, and that keeps what clients sent.
struct Relay {
    url: String,
    /// The connections so far, or `None` while it is cut.
    open: Arc<Mutex<Option<Vec<TcpStream>>>>,
    /// Once a request has this text, its answer is lost.
    lose: Arc<Mutex<Option<&'static str>>>,
    sent: Arc<Mutex<String>>,
}

impl Relay {
    fn to(endpoint: &str) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let relay = Self {
            url,
            open: Arc::new(Mutex::new(Some(Vec::new()))),
            lose: Arc::default(),
            sent: Arc::default(),
        };
        let (open, lose, sent) = (relay.open.clone(), relay.lose.clone(), relay.sent.clone());
        let target = endpoint.trim_start_matches("http://").to_owned();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (Some(open), Ok(server)) =
                    (&mut *open.lock().unwrap(), TcpStream::connect(&target))
                else {
                    continue;
                };
                open.push(client.try_clone().unwrap());
                let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
                thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
                let (lose, sent) = (lose.clone(), sent.clone());
                thread::spawn(move || {
                    let mut buffer = [0; 4096];
                    while let Ok(count @ 1..) = io::Read::read(&mut &client, &mut buffer) {
                        let text = String::from_utf8_lossy(&buffer[..count]);
                        sent.lock().unwrap().push_str(&text);
                        let is_lost =
                            lose.lock().unwrap().take_if(|mark| text.contains(*mark)).is_some();
                        let _ = io::Write::write_all(&mut &server, &buffer[..count])
                            .map(|()| is_lost && client.shutdown(Shutdown::Both).is_ok());
                    }
                });
            }
        });
        relay
    }

    fn cut(&self) {
        for connection in self.open.lock().unwrap().take().unwrap() {
            let _ = connection.shutdown(Shutdown::Both);
        }
    }

    fn mend(&self) {
        *self.open.lock().unwrap() = Some(Vec::new());
    }
}

#[test]
fn a_key_is_read_explained_and_edited_like_a_file() {
    let Some(cluster) = Cluster::start(1, false) else { return };
    let sandbox = &cluster.sandbox;
    cluster.declare(LAYER, "");
    assert_eq!(get(sandbox, "port"), 80);
    let refused = app(sandbox, "set port 1 --layer shared --json").exits(3).json();
    assert_eq!(refused["error"]["code"], "not-agreed");
    assert_eq!(get(sandbox, "port"), 80);
    app(sandbox, "policy fetch").exits(0);
    app(sandbox, "set port 1 --layer shared").exits(0);
    assert_eq!(cluster.document(), "port = 1\n");

    cluster.put("# ours\nport = 443 # TLS\n");
    let mut output = String::new();
    for words in [
        "set port 8",
        "explain port",
        "set port 2 --layer shared --dry-run",
        "unset port",
        "set port 3 --layer shared",
        "check",
    ] {
        output += &app(sandbox, words).exits(0).to_string();
    }
    expect![[r#"
        set port = 8
          created  mine  ~/acme.toml
        port = 8
          the highest layer wins
          won       8    mine      ~/acme.toml:1:8
          shadowed  443  shared    etcd:/acme/settings.toml:2:8
                    └ mine overrides it
          shadowed  80   defaults  {root}/app/strata.toml:3:17
                    └ shared overrides it
        help: change it in the mine layer, or remove it there
        --- etcd:/acme/settings.toml
        +++ etcd:/acme/settings.toml
        @@ -1,2 +1,2 @@
         # ours
        -port = 443 # TLS
        +port = 2 # TLS
        --- stderr
        dry run: nothing was written
        warning[overridden]: port: would be saved, but overridden by ~/acme.toml:1 (mine)
          --> ~/acme.toml:1:8
          1 | port = 8
            |        ^
          help: `explain port` lists every candidate
        unset port
          changed  mine  ~/acme.toml
        --- stderr
        warning[still-set]: port: still set by shared at etcd:/acme/settings.toml:2
          --> etcd:/acme/settings.toml:2:8
          2 | port = 443 # TLS
            |        ^
        set port = 3
          changed  shared  etcd:/acme/settings.toml
        no problems (files checked: 3)
    "#]]
    .assert_eq(&output);
    assert_eq!(cluster.document(), "# ours\nport = 3 # TLS\n");

    let watching = Watching::start(sandbox, &["app", "{root}/app", "watch", "--json"]);
    cluster.put("port = 98765");
    assert!(watching.next_event().contains("98765"));
    assert_eq!(get(sandbox, "port"), 98765);
    cluster.put("port = ");
    assert!(watching.next_event().contains("copy-used"));
    assert_eq!(get(sandbox, "port"), 98765);
    assert!(app(sandbox, "check").exits(1).stdout.contains("etcd:/acme/settings.toml:1:8"));
    assert_eq!(
        app(sandbox, "set port 1 --layer shared --json").exits(3).json()["error"]["code"],
        "syntax"
    );
    cluster.declare(&format!("{LAYER}\nread_only = true"), "");
    assert_eq!(
        app(sandbox, "set port 1 --layer shared --json").json()["error"]["code"],
        "not-editable"
    );
}

#[test]
fn check_takes_a_key_for_no_file_and_fixes_only_a_draft_of_it() {
    let Some(cluster) = Cluster::start(1, false) else { return };
    let (sandbox, document) = (&cluster.sandbox, "port = '1'\npassword = 'hunter2hunter2'\n");
    cluster
        .declare(&format!("harmless = ['port', 'password']\nschema = 'schema.json'\n{LAYER}"), "");
    let schema = json!({"properties": {"port": {"type": "integer"}}});
    sandbox.write("app/schema.json", schema.to_string());
    cluster.put(document);
    shell(sandbox.write("project/draft.toml", document), "git init -q project");
    let report = app(sandbox, "check --fix").exits(1).stdout;
    assert!(report.contains("etcd:/acme/settings.toml:1:8") && !report.contains("git"), "{report}");
    app(sandbox, "check draft.toml --layer shared --fix").exits(0);
    assert_eq!(sandbox.read("project/draft.toml"), document.replace("'1'", "1"));
    assert_eq!(cluster.document(), document);
}

#[test]
fn a_watch_outlasts_its_leader_and_a_copy_outlasts_the_cluster() {
    let Some(mut cluster) = Cluster::start(3, false) else { return };
    cluster.put("port = 1");
    let etcd = |cluster: &Cluster| Etcd::new(cluster.endpoints(), KEY);
    // Each starts at a member of its own choice, so some are on the leader.
    let running: Vec<_> =
        (0..12).map(|n| Live::start(&cluster, &format!("pc{n}"), etcd(&cluster))).collect();
    let all_reach =
        |port, is_copy| running.iter().for_each(|live| live.reaches(Some(port), is_copy));
    cluster.put("port = 2");
    all_reach(2, false);

    cluster.kill(cluster.leader());
    running[0].store.edit("shared", &[Edit::set("port", 3).unwrap()]).unwrap();
    assert_eq!(running[0].store.get::<u16>("port").unwrap(), 3);
    all_reach(3, false);
    cluster.declare(LAYER, "");
    assert_eq!(get(&cluster.sandbox, "port"), 3);

    cluster.kill_all();
    all_reach(3, true);
    assert_eq!(
        running[0].store.edit("shared", &[Edit::set("port", 9).unwrap()]).unwrap_err().code(),
        "unreachable"
    );
    let during = app(&cluster.sandbox, "get port").exits(0);
    assert!(during.stdout == "3\n" && during.stderr.contains("copy-used"), "{during}");
    drop(running);
    let restarted = Live::start(&cluster, "pc1", etcd(&cluster));
    restarted.reaches(Some(3), true);
    let new = Host::rooted(cluster.sandbox.path("new"));
    let error = App::new("acme").layer("shared", etcd(&cluster)).load_on(&new).unwrap_err();
    assert_eq!(error.code(), "unreachable");
    let optional = Live::start(&cluster, "new", etcd(&cluster).optional());
    optional.reaches(None, false);

    cluster.revive();
    cluster.put("port = 4");
    restarted.reaches(Some(4), false);
    optional.reaches(Some(4), false);
}

#[test]
fn a_member_that_stops_without_closing_is_left() {
    let Some(cluster) = Cluster::start(3, false) else { return };
    cluster.put("port = 1");
    let (second, leader) = (Duration::from_secs(1), cluster.leader());
    let etcd = || Etcd::new(cluster.endpoints(), KEY).refresh(second).timeout(2 * second);
    let running: Vec<_> =
        (0..12).map(|n| Live::start(&cluster, &format!("pc{n}"), etcd())).collect();
    cluster.freeze((leader + 1) % 3);
    let editor = App::new("acme").layer("shared", Etcd::new([&cluster.endpoints()[leader]], KEY));
    editor
        .edit(&Host::rooted(cluster.sandbox.root()), "shared", &[Edit::set("port", 2).unwrap()])
        .unwrap();
    running.iter().for_each(|live| live.reaches(Some(2), false));
}

#[test]
fn a_watch_resumes_from_its_revision_and_survives_a_compaction() {
    let Some(mut cluster) = Cluster::start(3, false) else { return };
    cluster.put("port = 1");
    let relay = Relay::to(&cluster.endpoints()[0]);
    let live = Live::start(&cluster, "pc", Etcd::new([&relay.url], KEY));
    cluster.put("port = 2");
    live.reaches(Some(2), false);
    relay.sent.lock().unwrap().clear();
    for connection in relay.open.lock().unwrap().as_mut().unwrap().drain(..) {
        let _ = connection.shutdown(Shutdown::Both);
    }
    cluster.put("port = 3");
    live.reaches(Some(3), false);
    let sent = relay.sent.lock().unwrap().clone();
    assert!(sent.contains(r#""start_revision":"3""#) && !sent.contains("kv/range"), "{sent}");

    let compact = |cluster: &Cluster| {
        let status: Value = cluster.control(&["get", KEY, "-w", "json"]).parse().unwrap();
        cluster.control(&["compact", "--physical", &status["header"]["revision"].to_string()]);
    };
    relay.cut();
    live.reaches(Some(3), true);
    cluster.put("port = 4");
    cluster.put("port = 5");
    compact(&cluster);
    relay.mend();
    live.reaches(Some(5), false);

    // Held up at the relay, the next watch asks for a revision that has been compacted meanwhile.
    for (change, port) in [(&["put", KEY, "port = 6"][..], Some(6)), (&["del", KEY], None)] {
        let mut open = relay.open.lock().unwrap();
        open.as_mut().unwrap().drain(..).for_each(|it| drop(it.shutdown(Shutdown::Both)));
        cluster.control(change);
        compact(&cluster);
        drop(open);
        live.reaches(port, false);
    }

    // A cluster that is set up anew, as from a backup, has lower revisions.
    cluster.kill_all();
    shell(&cluster.sandbox, "rm -r m0 m1 m2");
    cluster.revive();
    cluster.put("port = 7");
    live.reaches(Some(7), false);
}

#[test]
fn twenty_editors_lose_no_edit_and_no_comment() {
    let Some(cluster) = Cluster::start(3, false) else { return };
    cluster.put("# ours\nport = 1 # TLS\n");
    cluster.declare(LAYER, "");
    app(&cluster.sandbox, "policy fetch").exits(0);
    let editors: Vec<_> = (0..20)
        .map(|n| {
            cluster.sandbox.command(&[
                "app",
                "{root}/app",
                "add",
                "seen",
                &n.to_string(),
                "--layer",
                "shared",
            ])
        })
        .collect();
    thread::scope(|scope| {
        for editor in editors {
            scope.spawn(|| cluster.sandbox.finish(editor, "").exits(0));
        }
    });
    let mut seen: Vec<u64> = serde_json::from_value(get(&cluster.sandbox, "seen")).unwrap();
    seen.sort_unstable();
    assert_eq!(seen, Vec::from_iter(0..20));
    assert!(cluster.document().starts_with("# ours\nport = 1 # TLS\n"));
}

#[test]
fn an_edit_whose_answer_is_lost_is_not_made_twice() {
    let Some(cluster) = Cluster::start(1, false) else { return };
    cluster.put("list = [1, 2, 3]");
    let (relay, host) = (Relay::to(&cluster.endpoints()[0]), Host::rooted(cluster.sandbox.root()));
    let remove_first = |etcd: Etcd| {
        *relay.lose.lock().unwrap() = Some("request_put");
        App::new("acme").layer("shared", etcd).edit(
            &host,
            "shared",
            &[Edit::unset("list[0]").unwrap()],
        )
    };
    remove_first(Etcd::new([&relay.url, &relay.url], KEY)).unwrap();
    assert_eq!((&*cluster.document(), *relay.lose.lock().unwrap()), ("list = [2, 3]", None));

    let backend = App::new("acme").layer("shared", Etcd::new([&relay.url], KEY));
    let backend = backend.target(&host, "shared").unwrap().backend.unwrap();
    let old = backend.read().unwrap();
    relay.cut();
    assert_eq!(backend.swap(old.as_deref(), None).unwrap_err().code(), "edit-unconfirmed");
}

#[test]
fn tls_a_client_certificate_and_a_password_need_the_user_s_agreement() {
    let Some(mut cluster) = Cluster::start(1, true) else { return };
    cluster.put("port = 1");
    let code = |cluster: &Cluster, more: &str, words: &str| {
        cluster.declare(LAYER, more);
        let output = app(&cluster.sandbox, &format!("{words} --json")).exits(3);
        assert!(!output.to_string().contains("hunter2"), "{output}");
        output.json()["error"]["code"].clone()
    };
    let authority = ", ca_file = '../ca.pem'";
    let client =
        format!("{authority}, client_cert = '../client.pem', client_key = '../client.key'");
    let login = format!("{client}, user = 'acme', password_env = 'ACME_PASSWORD'");
    cluster.sandbox.env("SSL_CERT_FILE", "{root}/client.pem").env("ACME_PASSWORD", "hunter2 ");
    assert_eq!(code(&cluster, "", "show"), "bad-certificate");
    for words in ["show", "watch", "set port 2 --layer shared"] {
        assert_eq!(code(&cluster, &client, words), "not-agreed");
    }
    assert_eq!(
        code(&cluster, &client.replace("client.key", "ca.key"), "policy fetch"),
        "bad-client-certificate"
    );
    cluster.declare(LAYER, &client);
    assert_eq!(app(&cluster.sandbox, "policy fetch --json").exits(0).json()["outcome"], "reached");

    for line in ["user add root:root", "user grant-role root root", "role add acme"] {
        cluster.control(&line.split(' ').collect::<Vec<_>>());
    }
    cluster.control(&["user", "add", "acme:hunter2 "]);
    cluster.control(&["user", "grant-role", "acme", "acme"]);
    cluster.control(&["role", "grant-permission", "acme", "readwrite", KEY]);
    cluster.control(&["auth", "enable"]);
    assert_eq!(code(&cluster, &client, "show"), "etcd-refused");
    assert_eq!(code(&cluster, &login.replace("'acme'", "'root'"), "show"), "etcd-refused");
    cluster.declare(LAYER, &login);
    assert_eq!(app(&cluster.sandbox, "show --json").json()["effective"], json!({"port": 1}));

    // A restart ends every token.
    let etcd = Etcd::new(cluster.endpoints(), KEY)
        .ca_file("../ca.pem")
        .client_certificate("../client.pem", "../client.key");
    cluster.sandbox.write("password", "hunter2 \r\n");
    let live = Live::start(&cluster, "", etcd.password_file("acme", "../password"));
    cluster.kill_all();
    live.reaches(Some(1), true);
    cluster.sandbox.env("ETCDCTL_USER", "root:root");
    cluster.revive();
    app(&cluster.sandbox, "set port 2 --layer shared").exits(0);
    live.reaches(Some(2), false);
}

#[test]
fn a_signed_policy_in_etcd_arrives_at_once_and_outlasts_an_outage() {
    let Some(_) = installed(["minisign"]) else { return };
    let Some(mut cluster) = Cluster::start(1, false) else { return };
    let key = key_pair(&cluster.sandbox, "admin");
    cluster.declare(
        &format!("[[policy.tier]]\nname = 'fleet'\npublic_keys = ['{key}']\ndangerous = ['run']"),
        "",
    );
    let publish = |cluster: &Cluster, policy: &str, time: u32| {
        shell(
            cluster.sandbox.write("p", policy),
            &format!("minisign -S -s admin.key -m p -t timestamp:{time}"),
        );
        cluster.put(policy);
        cluster.control(&["put", &format!("{KEY}.minisig"), &cluster.sandbox.read("p.minisig")]);
    };
    assert_eq!(app(&cluster.sandbox, "show --json").exits(3).json()["error"]["code"], "no-policy");
    publish(&cluster, "port = 1\nrun = 'x'", 1000);
    assert_eq!(app(&cluster.sandbox, "show --json").json()["effective"], json!({"port": 1}));
    app(&cluster.sandbox, "policy consent").exits(0);

    let watching = Watching::start(&cluster.sandbox, &["app", "{root}/app", "watch", "--json"]);
    cluster.control(&["put", &format!("{KEY}.bak"), "port = 5"]);
    publish(&cluster, "port = 98765\nrun = 'x'", 2000);
    while !watching.next_event().contains("98765") {}
    cluster.put("port = 3");
    while !watching.next_event().contains("not the text that was signed") {}
    publish(&cluster, "port = 1\nrun = 'x'", 1000);
    while !watching.next_event().contains("before one that was already in force") {}
    cluster.control(&["del", KEY]);
    while !watching.next_event().contains("has no key") {}
    drop(watching);
    cluster.kill_all();
    let during = app(&cluster.sandbox, "show --json").exits(0).json();
    assert_eq!(during["effective"], json!({"port": 98765, "run": "x"}));
}

#[test]
fn neither_a_password_nor_an_unsigned_policy_crosses_a_network_in_plain_text() {
    let scratch = tempfile::tempdir().unwrap();
    // Were a request made after all, it would fail at this variable before it left the process.
    let host = Host::rooted(scratch.path()).with_var("P", "x").with_var("http_proxy", "none://");
    let (acme, etcd) = (App::new("acme"), Etcd::new(["http://etcd.invalid:2379"], KEY));
    assert_eq!(Fleet::new(etcd.clone()).fetch(&acme, &host).unwrap_err().code(), "bad-url");
    let with_password = acme.layer("shared", etcd.password_variable("me", "P"));
    assert_eq!(with_password.load_on(&host).unwrap_err().code(), "bad-url");
}

#[test]
fn plain_text_to_loopback_goes_through_no_proxy() {
    let Some(mut cluster) = Cluster::start(1, false) else { return };
    cluster.put("port = 1");
    cluster.declare(LAYER, "");
    let proxy = Relay::to(&cluster.endpoints()[0]);
    cluster.sandbox.env("http_proxy", &proxy.url).env("ALL_PROXY", &proxy.url);
    assert_eq!(get(&cluster.sandbox, "port"), 1);
    assert_eq!(*proxy.sent.lock().unwrap(), "");
}

#[test]
fn undo_takes_back_an_edit_in_etcd_and_both_halves_of_a_move() {
    let Some(cluster) = Cluster::start(1, false) else { return };
    let (sandbox, document) = (&cluster.sandbox, "# ours\nport = 1\n");
    cluster.put(document);
    cluster.declare(LAYER, "");
    app(sandbox, "policy fetch").exits(0);
    app(sandbox, "set own 1").exits(0);
    for words in ["set port 2 --layer shared", "move port --from shared --to mine"] {
        app(sandbox, words).exits(0);
        app(sandbox, "undo").exits(0);
        assert_eq!(cluster.document(), document);
        assert_eq!(sandbox.read("home/acme.toml"), "own = 1\n");
    }

    app(sandbox, "set port 2 --layer shared").exits(0);
    cluster.put("port = 3");
    assert!(app(sandbox, "undo").exits(0).stderr.contains("changed-since"));
    assert_eq!(cluster.document(), "port = 3");

    // The same key at other endpoints may be another cluster's.
    app(sandbox, "set port 4 --layer shared").exits(0);
    let (manifest, other) = (sandbox.read("app/strata.toml"), Relay::to(&cluster.endpoints()[0]));
    sandbox.write("app/strata.toml", manifest.replace(&cluster.endpoints()[0], &other.url));
    assert_eq!(app(sandbox, "undo --json").json()["error"]["code"], "nothing-to-undo");
}

#[test]
fn an_unconfirmed_edit_can_be_undone() {
    /// Saves, and then loses the answer.
    #[derive(Debug)]
    struct Unsure(Arc<dyn config_sources::Backend>);
    impl config_sources::Backend for Unsure {
        fn address(&self) -> Option<String> {
            self.0.address()
        }
        fn read(&self) -> Result<Option<Vec<u8>>, config_sources::Error> {
            self.0.read()
        }
        fn swap(
            &self,
            old: Option<&[u8]>,
            new: Option<&[u8]>,
        ) -> Result<bool, config_sources::Error> {
            self.0.swap(old, new)?;
            Err(config_sources::Error::new(
                config_sources::ErrorKind::Io,
                "edit-unconfirmed",
                "lost",
            ))
        }
    }
    let Some(cluster) = Cluster::start(1, false) else { return };
    cluster.put("port = 1");
    let host = Host::rooted(cluster.sandbox.root());
    let acme = App::new("acme").layer("shared", Etcd::new(cluster.endpoints(), KEY));
    let target = acme.target(&host, "shared").unwrap();
    let unsure = target.clone().with_backend(Arc::new(Unsure(target.backend.clone().unwrap())));
    let journal = Journal::new(&host, "acme").backends([target]);
    let edit = Transaction::new(&host).journal(&journal).file(unsure, |it| it.replace("port = 2"));
    edit.commit().unwrap_err();
    assert_eq!(cluster.document(), "port = 2");
    journal.undo(Transaction::new(&host)).unwrap();
    assert_eq!(cluster.document(), "port = 1");
}

#[test]
fn a_host_that_only_looks_gets_the_copy_and_asks_nobody() {
    let Some(cluster) = Cluster::start(1, false) else { return };
    let (relay, host) = (Relay::to(&cluster.endpoints()[0]), Host::rooted(cluster.sandbox.root()));
    let ports = |host: &Host| {
        let etcd = || Etcd::new([&relay.url], KEY);
        let apps =
            [App::new("a").layer("it", etcd()), App::new("a").layer("it", Fleet::new(etcd()))];
        apps.map(|app| app.load_on(host).unwrap().get::<u16>("port").unwrap())
    };
    cluster.put("port = 1");
    assert_eq!(ports(&host), [1, 1]);
    cluster.put("port = 2");
    relay.sent.lock().unwrap().clear();
    let host = host.only_looking();
    assert_eq!(ports(&host), [1, 1]);
    assert!(App::new("a").layer("it", Etcd::new([&relay.url], KEY)).target(&host, "it").is_err());
    assert_eq!(*relay.sent.lock().unwrap(), "");
}

#[test]
fn a_running_program_is_told_of_an_expiry_and_keeps_its_restrictions() {
    let Some(cluster) = Cluster::start(1, false) else { return };
    cluster.put("port = 1");
    let relay = Relay::to(&cluster.endpoints()[0]);
    let fleet = Fleet::new(Etcd::new([&relay.url], KEY)).max_age(Duration::from_secs(3));
    let host = Host::rooted(cluster.sandbox.root());
    let store = Store::open(App::new("acme").layer("policy", fleet), host).unwrap();
    let (mut events, _watcher) = (store.subscribe(), Watch::new().start(&store).unwrap());
    relay.cut();
    let mut events = std::iter::from_fn(|| events.recv_timeout(Duration::from_secs(40)));
    let rejected = events.find(|event| event.kind == EventKind::Rejected).unwrap();
    assert_eq!(rejected.diagnostics[0].code, "policy-expired");
    assert_eq!(store.get::<u16>("port").unwrap(), 1);
    cluster.put("port = 2");
    relay.mend();
    eventually("a new policy arrives", || store.get::<u16>("port").unwrap() == 2);
}

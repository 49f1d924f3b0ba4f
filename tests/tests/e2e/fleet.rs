//! Policy for a fleet, against a real nginx that each test starts on loopback in its own sandbox.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

use expect_test::expect;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::flowcast::eventually;
use crate::manifest::{app, get};
use crate::sandbox::Sandbox;
use crate::terminal::Terminal;

const TOKEN: &str = "planted0token0a1b2";
const FIRST: &str = r#"{"port": 443, "on_start": "audit --now"}"#;

const NGINX: &str = r#"
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
  log_format short '$request_uri $status'; access_log access.log short;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server {
    listen 127.0.0.1:PORT ssl; listen 127.0.0.2:PORT ssl;
    ssl_certificate server.pem; ssl_certificate_key server.key;
    root www;
    if ($http_authorization != "Bearer TOKEN") { return 401; }
    location /slow/ { alias www/; limit_rate 20000; }
    location = /moved.json { return 302 /policy.json; }
    location = /plain.json { return 302 http://127.0.0.1:PORT/policy.json; }
    location = /away.json { return 302 https://127.0.0.2:PORT/policy.json; }
    location = /down.json { return 503; }
  }
}"#;

/// Two authorities, and a certificate for two loopback addresses from the first.
const CERTIFICATES: &str = "
cd '{root}/web'
key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -config empty'
printf '[req]\\ndistinguished_name=d\\n[d]\\n' > empty
for ca in ca other; do
  openssl req -x509 $key -subj /CN=$ca -keyout $ca.key -out $ca.pem \
    -addext basicConstraints=critical,CA:TRUE || exit
done
openssl req -x509 $key -subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
  -addext subjectAltName=IP:127.0.0.1,IP:127.0.0.2
";

struct Server {
    sandbox: Sandbox,
    nginx: Child,
    port: u16,
    uploads: u64,
}

impl Server {
    /// A server of [`FIRST`] and a manifest that names it, or `None` without nginx.
    fn start() -> Option<Self> {
        let installed = |name| {
            ["/usr/sbin", "/usr/bin"]
                .map(|it| Path::new(it).join(name))
                .into_iter()
                .find(|it| it.exists())
        };
        let (Some(program), Some(_)) = (installed("nginx"), installed("openssl")) else {
            // Written past the test harness, which would hide it.
            let _ = std::io::stderr().write_all(b"skipped: needs nginx and openssl\n");
            return None;
        };
        let mut sandbox = Sandbox::new();
        sandbox.env("ACME_TOKEN", TOKEN).mkdir("web/www").script("bin/certificates", CERTIFICATES);
        sandbox.finish(sandbox.program("certificates"), "").exits(0);
        // Another process can take a free port first, so a failed start is tried again.
        for _ in 0..5 {
            let port =
                TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap().port();
            sandbox.write(
                "web/nginx.conf",
                NGINX.replace("PORT", &port.to_string()).replace("TOKEN", TOKEN),
            );
            let mut command = sandbox.program(&program);
            command.arg("-p").arg(sandbox.path("web/")).args([
                "-c",
                "nginx.conf",
                "-e",
                "error.log",
            ]);
            let mut nginx = command.stderr(Stdio::null()).spawn().unwrap();
            // nginx writes this file only once it listens.
            let listens = || sandbox.path("web/nginx.pid").exists();
            eventually("nginx listens or exits", || {
                listens() || nginx.try_wait().unwrap().is_some()
            });
            if listens() {
                let mut server = Self { sandbox, nginx, port, uploads: 0 };
                server.declare("policy.json", "").upload(FIRST);
                return Some(server);
            }
            nginx.wait().unwrap();
        }
        panic!("nginx did not start: {}", sandbox.read("web/error.log"));
    }

    /// Writes the manifest, with `more` for its tier.
    fn declare(&mut self, path: &str, more: &str) -> &mut Self {
        let authority = if more.contains("ca_file") { "" } else { "ca_file = '../web/ca.pem'" };
        let token = if more.contains("token_file") { "" } else { "token_env = 'ACME_TOKEN'" };
        let manifest = format!(
            "version = 1\nname = 'acme'\nschema = 'schema.json'\ndefaults.port = 80\n\
             layer = [{{name = 'env', env = 'ACME_'}}]\nalias = [{{from = 'hook', to = 'on_start'}}]\n\
             policy.helper = {{key = 'helper', tiers = ['remote']}}\n\
             [[policy.tier]]\nname = 'remote'\nurl = 'https://127.0.0.1:{}/{path}'\n\
             {token}\ndangerous = ['on_start']\n{authority}\n{more}",
            self.port
        );
        self.sandbox.write("app/strata.toml", manifest);
        self.sandbox.write("app/schema.json", r#"{"properties": {"port": {"type": "integer"}}}"#);
        self
    }

    /// nginx makes an ETag of size and time, so each upload gets a second of its own.
    fn upload(&mut self, policy: &str) -> &mut Self {
        self.uploads += 1;
        let new = self.sandbox.write("web/new", policy).path("web/new");
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000 + self.uploads);
        std::fs::File::open(&new).unwrap().set_modified(time).unwrap();
        std::fs::rename(new, self.sandbox.path("web/www/policy.json")).unwrap();
        self
    }

    fn stop(&mut self) {
        if self.nginx.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&self.nginx), Signal::KILL).unwrap();
            self.nginx.wait().unwrap();
        }
    }

    #[track_caller]
    fn policy(&self, words: &str) -> Value {
        app(&self.sandbox, &format!("policy {words} --json")).exits(0).json()
    }

    /// The code of a fetch that must fail.
    #[track_caller]
    fn failure(&self) -> Value {
        let output = app(&self.sandbox, "policy fetch --json").exits(3);
        assert!(!output.to_string().contains(TOKEN), "{output}");
        output.json()["error"]["code"].clone()
    }

    fn effective(&self) -> Value {
        app(&self.sandbox, "show --json").exits(0).json()["effective"].clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

#[test]
fn an_unchanged_policy_is_answered_with_304_and_reading_asks_nobody() {
    let Some(server) = Server::start() else { return };
    assert_eq!(app(&server.sandbox, "show --json").exits(3).json()["error"]["code"], "no-policy");
    assert_eq!(server.policy("fetch")["outcome"], "changed");
    assert_eq!(server.policy("fetch")["outcome"], "not-modified");
    let output = app(&server.sandbox, "show").to_string().replace(&server.port.to_string(), "PORT");
    expect![[r#"
        port 443 policy https://127.0.0.1:PORT/policy.json:1:10
        --- stderr
        warning[held-back]: on_start: not in force until you consent to this policy
         --> https://127.0.0.1:PORT/policy.json:1:27
         1 | {"port": 443, "on_start": "audit --now"}
         | ^
    "#]]
    .assert_eq(&output.split(' ').filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "));
    let log = || server.sandbox.read("web/access.log");
    eventually("both requests are logged", || log() == "/policy.json 200\n/policy.json 304\n");
}

#[test]
fn consent_holds_for_one_payload_only() {
    let Some(mut server) = Server::start() else { return };
    let first = server.policy("fetch");
    assert_eq!(first["dangerous"], json!([{"path": ["on_start"], "value": "audit --now"}]));
    assert_eq!(server.effective(), json!({"port": 443}));
    let consent = format!("consent {}", first["digest"].as_str().unwrap());
    assert_eq!(server.policy(&consent)["consent"], "given");
    assert_eq!(server.effective(), json!({"port": 443, "on_start": "audit --now"}));

    server.upload(r#"{"port": 444, "hook": "something else"}"#);
    assert_eq!(server.policy("fetch")["consent"], "outdated");
    assert_eq!(server.effective(), json!({"port": 444}));
    let outdated = app(&server.sandbox, &format!("policy {consent} --json")).exits(3);
    assert_eq!(outdated.json()["error"]["code"], "policy-changed");

    let manifest = server.sandbox.expand("{root}/app");
    for (answer, status) in [("no", 1), ("yes", 0)] {
        let mut terminal =
            Terminal::start(&server.sandbox, &["app", &manifest, "policy", "consent"]);
        let (exit, screen) = terminal.answer("to consent", answer).finish();
        assert!(exit == status && screen.contains("something else"), "{screen}");
    }
    assert_eq!(get(&server.sandbox, "on_start"), "something else");
    assert_eq!(server.policy("revoke")["consent"], "none");
    assert_eq!(server.effective(), json!({"port": 444}));
}

#[test]
fn a_helper_that_the_server_names_runs_only_with_consent() {
    let Some(mut server) = Server::start() else { return };
    server.sandbox.script("bin/helper", r#"echo '{"port": 1}'"#);
    let policy = server.sandbox.expand(r#"{"port": 2, "helper": {"path": "{root}/bin/helper"}}"#);
    server.upload(&policy).policy("fetch");
    assert_eq!(get(&server.sandbox, "port --run-helpers"), 2);
    server.policy("consent");
    assert_eq!(get(&server.sandbox, "port"), 2);
    assert_eq!(get(&server.sandbox, "port --run-helpers"), 1);
}

#[test]
fn the_last_good_policy_outlasts_bad_uploads_and_an_outage() {
    let Some(mut server) = Server::start() else { return };
    server.declare("policy.json", "max_bytes = 100").policy("fetch");
    server.policy("consent");
    let in_force = server.effective();
    for (upload, code) in [
        (r#"{"port": "#, "syntax"),
        (r#"{"port": "high"}"#, "schema"),
        ("[]", "not-a-map"),
        ("\n", "empty-policy"),
        (&format!("{FIRST:101}"), "too-large"),
    ] {
        assert_eq!(server.upload(upload).failure(), code);
        assert_eq!(server.effective(), in_force);
    }
    server.stop();
    assert_eq!(server.failure(), "unreachable");
    assert_eq!(server.effective(), in_force);
    assert!(app(&server.sandbox, "get port").stderr.contains("policy-stale"));
    assert!(server.policy("status")["failure"].is_object());
}

#[test]
fn a_policy_past_its_refresh_is_said_to_be_due() {
    let Some(mut server) = Server::start() else { return };
    server.declare("policy.json", "refresh_seconds = 1").policy("fetch");
    eventually("the policy is due", || {
        app(&server.sandbox, "check").stdout.contains("note[policy-due]")
    });
}

#[test]
fn a_wrong_certificate_gets_no_request() {
    let Some(mut server) = Server::start() else { return };
    assert_eq!(
        server.declare("policy.json", "ca_file = '../web/other.pem'").failure(),
        "bad-certificate"
    );
    assert_eq!(server.declare("policy.json", "ca_file = '../web/empty'").failure(), "bad-ca");
    let manifest = server.declare("policy.json", "").sandbox.read("app/strata.toml");
    server.sandbox.write("app/strata.toml", manifest.replace("127.0.0.1", "localhost"));
    assert_eq!(server.failure(), "bad-certificate");
    // Without a CA file the system's authorities count, and this variable stands in for them.
    server
        .declare("policy.json", "# no ca_file")
        .sandbox
        .env("SSL_CERT_FILE", "{root}/web/other.pem");
    assert_eq!(server.failure(), "bad-certificate");
    assert_eq!(server.sandbox.read("web/access.log"), "");
    if cfg!(target_os = "linux") {
        server.sandbox.env("SSL_CERT_FILE", "{root}/web/ca.pem");
        assert_eq!(server.policy("fetch")["outcome"], "changed");
    }
}

#[test]
fn a_dripping_body_meets_the_timeout() {
    let Some(mut server) = Server::start() else { return };
    server
        .upload(&(" ".repeat(1 << 20) + FIRST))
        .declare("slow/policy.json", "timeout_seconds = 2");
    assert_eq!(server.failure(), "timeout");
    assert_eq!(server.policy("status")["digest"], Value::Null);
}

#[test]
fn tokens_redirects_and_statuses() {
    let Some(mut server) = Server::start() else { return };
    assert_eq!(server.declare("moved.json", "").policy("fetch")["outcome"], "changed");
    assert_eq!(server.declare("plain.json", "").failure(), "bad-redirect");
    assert_eq!(
        server.declare(&format!("down.json?sig={TOKEN}"), "optional = true").failure(),
        "http-status"
    );
    assert_eq!(server.effective(), json!({"port": 80}));
    server.declare("policy.json", "").sandbox.env("ACME_TOKEN", "wrong");
    assert_eq!(server.failure(), "http-status");
    server.sandbox.env("ACME_TOKEN", "");
    assert_eq!(server.failure(), "no-token");
}

#[test]
fn a_damaged_store_is_fetched_afresh_and_is_private() {
    let Some(server) = Server::start() else { return };
    server.policy("fetch");
    let stores = server.sandbox.path("home/.local/state/strata/policy");
    let store = std::fs::read_dir(stores).unwrap().next().unwrap().unwrap().path();
    let payload = store.join("payload.json").to_string_lossy().into_owned();
    assert_eq!(server.sandbox.mode(&payload), 0o600);
    for damage in [&b"\xff{"[..], br#"{"version": 2, "text": "{}"}"#] {
        app(server.sandbox.write(&payload, damage), "show").exits(3);
        assert_eq!(server.policy("fetch")["outcome"], "changed");
    }
}

#[test]
fn watch_fetches_on_a_timer() {
    let Some(mut server) = Server::start() else { return };
    let manifest =
        server.declare("policy.json", "refresh_seconds = 1").sandbox.expand("{root}/app");
    let events = std::fs::File::create(server.sandbox.path("events")).unwrap();
    let mut command = server.sandbox.command(&["app", &manifest, "watch", "--json", "--fast"]);
    let mut watch = command.stdout(events).stderr(Stdio::null()).spawn().unwrap();
    let followed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        eventually("it is ready", || server.sandbox.read("events").contains("ready"));
        server.upload(r#"{"port": 98765}"#);
        eventually("the change arrives", || server.sandbox.read("events").contains("98765"));
    }));
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert!(followed.is_ok(), "{}", server.sandbox.read("events"));
}

#[test]
fn the_token_follows_a_redirect_only_to_the_same_host() {
    let Some(mut server) = Server::start() else { return };
    assert_eq!(server.declare("away.json", "").failure(), "http-status");
    assert_eq!(server.declare("moved.json", "").policy("fetch")["outcome"], "changed");
    let log = || server.sandbox.read("web/access.log");
    let expected = "/away.json 302\n/policy.json 401\n/moved.json 302\n/policy.json 200\n";
    eventually("the other host was asked without the token", || log() == expected);
}

#[test]
fn a_token_file_is_read_at_each_fetch() {
    let Some(mut server) = Server::start() else { return };
    server.declare("policy.json", "token_file = '~/token'");
    assert_eq!(server.failure(), "no-token");
    server.sandbox.write("home/token", "expired\n");
    assert_eq!(server.failure(), "http-status");
    server.sandbox.write("home/token", format!("\u{FEFF}{TOKEN}\r\n"));
    assert_eq!(server.policy("fetch")["outcome"], "changed");
}

#[test]
fn a_store_that_cannot_be_written_fails_a_fetch_and_still_serves_a_watcher() {
    let Some(server) = Server::start() else { return };
    server.sandbox.mkdir("home/.local/state").chmod("home/.local/state", 0o500);
    assert_eq!(server.failure(), "not-stored");
    app(&server.sandbox, "show").exits(3);
    let manifest = server.sandbox.expand("{root}/app");
    let watching =
        crate::watch::Watching::start(&server.sandbox, &["app", &manifest, "watch", "--json"]);
    let ready: Value = serde_json::from_str(&watching.ready).unwrap();
    let warning = &ready["diagnostics"][0];
    assert!(warning["code"] == "not-stored" && warning["help"].is_string(), "{ready}");
    server.sandbox.chmod("home/.local/state", 0o700);
}

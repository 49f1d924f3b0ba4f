//! A real nginx that a test starts on loopback in its own sandbox.

use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Stdio};
use std::time::{Duration, SystemTime};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::installed;
use crate::flowcast::eventually;
use crate::manifest::app;
use crate::sandbox::Sandbox;

pub(super) const TOKEN: &str = "planted0token0a1b2";
pub(super) const FIRST: &str = r#"{"port": 443, "on_start": "audit --now"}"#;

const NGINX: &str = r#"
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
  log_format short '$request_uri $status'; access_log access.log short;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  map_hash_bucket_size 128;
  map "$uri $http_authorization" $is_allowed {
    ~^/open/ 1; "~ Bearer TOKEN$" 1; "~ Basic bWU6cEBzcy8l$" 1; default 0;
  }
  server {
    listen 127.0.0.1:PORT ssl; listen 127.0.0.2:PORT ssl; listen 127.0.0.1:OTHER ssl;
    ssl_certificate server.pem; ssl_certificate_key server.key;
    root www;
    if ($is_allowed = 0) { return 401; }
    location /open/ { alias www/; }
    location /zipped/ { alias www/; gzip on; gzip_types *; gzip_min_length 1; }
    location /stored/ { alias www/; add_header Content-Encoding gzip; }
    location /page/ { alias www/; types {} default_type text/html; }
    location = /aside.json { return 302 https://127.0.0.1:OTHER/policy.json; }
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

pub(super) struct Server {
    pub(super) sandbox: Sandbox,
    nginx: Child,
    pub(super) port: u16,
    uploads: u64,
}

impl Server {
    /// A server of [`FIRST`] and a manifest that names it, or `None` without nginx.
    pub(super) fn start() -> Option<Self> {
        Self::start_after("")
    }

    /// The same, with one more line of shell after those that make the certificates.
    pub(super) fn start_after(line: &str) -> Option<Self> {
        let [program, _] = installed(["nginx", "openssl"])?;
        let mut sandbox = Sandbox::new();
        sandbox
            .env("ACME_TOKEN", TOKEN)
            .mkdir("web/www")
            .script("bin/certificates", &format!("{CERTIFICATES}{line}"));
        sandbox.finish(sandbox.program("certificates"), "").exits(0);
        // Another process can take a free port first, so a failed start is tried again.
        for _ in 0..5 {
            let free = [(); 2].map(|()| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
            let [port, other] = free.map(|listener| listener.local_addr().unwrap().port());
            let conf = NGINX.replace("OTHER", &other.to_string());
            sandbox.write(
                "web/nginx.conf",
                conf.replace("PORT", &port.to_string()).replace("TOKEN", TOKEN),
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
    pub(super) fn declare(&mut self, path: &str, more: &str) -> &mut Self {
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
    pub(super) fn upload(&mut self, policy: impl AsRef<[u8]>) -> &mut Self {
        self.uploads += 1;
        let new = self.sandbox.write("web/new", policy).path("web/new");
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000 + self.uploads);
        std::fs::File::open(&new).unwrap().set_modified(time).unwrap();
        std::fs::rename(new, self.sandbox.path("web/www/policy.json")).unwrap();
        self
    }

    /// Changes the manifest's text.
    pub(super) fn amend(&mut self, old: &str, new: &str) -> &mut Self {
        let manifest = self.sandbox.read("app/strata.toml");
        self.sandbox.write("app/strata.toml", manifest.replace(old, new));
        self
    }

    /// The path of a file in the one stored policy.
    pub(super) fn stored(&self, name: &str) -> String {
        let stores = self.sandbox.path("home/.local/state/strata/policy");
        let store = std::fs::read_dir(stores).unwrap().next().unwrap().unwrap().path();
        store.join(name).to_string_lossy().into_owned()
    }

    /// Changes one field of such a file.
    pub(super) fn alter(&self, name: &str, field: &str, value: impl Into<Value>) {
        let file = self.stored(name);
        let mut record: Value = serde_json::from_str(&self.sandbox.read(&file)).unwrap();
        record[field] = value.into();
        self.sandbox.write(&file, record.to_string());
    }

    /// The code of a load that must fail.
    #[track_caller]
    pub(super) fn refusal(&self) -> Value {
        app(&self.sandbox, "show --json").exits(3).json()["error"]["code"].clone()
    }

    pub(super) fn stop(&mut self) {
        if self.nginx.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&self.nginx), Signal::KILL).unwrap();
            self.nginx.wait().unwrap();
        }
    }

    #[track_caller]
    pub(super) fn policy(&self, words: &str) -> Value {
        app(&self.sandbox, &format!("policy {words} --json")).exits(0).json()
    }

    /// The code of a fetch that must fail.
    #[track_caller]
    pub(super) fn failure(&self) -> Value {
        let output = app(&self.sandbox, "policy fetch --json").exits(3);
        assert!(!output.to_string().contains(TOKEN), "{output}");
        output.json()["error"]["code"].clone()
    }

    pub(super) fn effective(&self) -> Value {
        app(&self.sandbox, "show --json").exits(0).json()["effective"].clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

//! A headless Chromium, driven over WebDriver.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, installed};

pub(super) struct Browser {
    driver: Child,
    agent: ureq::Agent,
    session: String,
}

impl Browser {
    /// `None` without Chromium and its driver.
    pub(super) fn start(sandbox: &Sandbox) -> Option<Self> {
        let [chromium, driver] = installed(["chromium", "chromedriver"])?;
        sandbox.mkdir("browser");
        let mut command = sandbox.program(driver);
        command.arg("--port=0").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut driver = crate::sandbox::spawn(&mut command).unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        std::thread::spawn(move || lines.count());

        let agent =
            ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut browser =
            Self { driver, agent, session: format!("http://127.0.0.1:{}/session", port.unwrap()) };
        let mut arguments = Vec::from_iter(
            "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync disable-dev-shm-usage"
                .split(' ')
                .map(|name| format!("--{name}")),
        );
        arguments.push(format!("--user-data-dir={}", sandbox.path("browser").display()));
        // Where tests run as root, as in a container, Chromium cannot set up its own sandbox.
        arguments.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
        let options = json!({"goog:chromeOptions": {"binary": chromium, "args": arguments}});
        let started = browser.post("", json!({"capabilities": {"alwaysMatch": options}}));
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        Some(browser)
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let reply = self.agent.post(format!("{}{path}", self.session)).send(body.to_string());
        let text = reply.unwrap().body_mut().read_to_string().unwrap();
        let value = serde_json::from_str::<Value>(&text).unwrap()["value"].take();
        assert!(value.get("error").is_none(), "{path}: {value}");
        value
    }

    pub(super) fn open(&self, file: &Path) {
        self.post("/url", json!({"url": format!("file://{}", file.display())}));
    }

    /// A command of the DevTools protocol.
    pub(super) fn emulate(&self, command: &str, parameters: Value) {
        self.post(
            "/goog/cdp/execute",
            json!({"cmd": format!("Emulation.{command}"), "params": parameters}),
        );
    }

    #[track_caller]
    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        format!(
            "/element/{}",
            found.as_object().unwrap().values().next().unwrap().as_str().unwrap()
        )
    }

    #[track_caller]
    pub(super) fn click(&self, selector: &str) {
        self.post(&(self.element(selector) + "/click"), json!({}));
    }

    #[track_caller]
    pub(super) fn keys(&self, selector: &str, text: &str) {
        self.post(&(self.element(selector) + "/value"), json!({"text": text}));
    }

    #[track_caller]
    pub(super) fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text that a person sees in an element.
    #[track_caller]
    pub(super) fn text(&self, selector: &str) -> String {
        let text = self.evaluate(&format!("document.querySelector({selector:?}).innerText"));
        text.as_str().unwrap().to_owned()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}

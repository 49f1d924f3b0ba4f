//! An editor, as far as the protocol shows one.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{self, ROOT, Sandbox};

pub(super) struct Client<'s> {
    sandbox: &'s Sandbox,
    server: Child,
    messages: Receiver<Value>,
    /// Each open file's version and text.
    open: BTreeMap<String, (i32, String)>,
    /// Everything that the server has sent.
    pub(super) heard: Vec<Value>,
}

impl<'s> Client<'s> {
    /// A server that is not yet initialized.
    pub(super) fn spawn(sandbox: &'s Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(args);
        let mut server =
            sandbox::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped())).unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() + output.read_line(&mut header).unwrap()
                > 0
            {
                let length = header.trim().strip_prefix("Content-Length: ").unwrap();
                let mut body = vec![0; length.parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                drop(sender.send(serde_json::from_slice(&body).unwrap()));
                header.clear();
            }
        });
        Self { sandbox, server, messages, open: BTreeMap::new(), heard: Vec::new() }
    }

    pub(super) fn start(sandbox: &'s Sandbox, args: &[&str]) -> Self {
        let mut client = Self::spawn(sandbox, args);
        let capabilities = json!({
            "workspace": {
                "inlayHint": {"refreshSupport": true},
                "workspaceEdit": {"documentChanges": true},
            },
            "textDocument": {"hover": {"contentFormat": ["markdown"]}},
        });
        let root = client.uri("project");
        client.request("initialize", json!({"capabilities": capabilities, "rootUri": root}));
        client.notify("initialized", json!({}));
        client
    }

    pub(super) fn uri(&self, name: &str) -> String {
        format!("file://{}", self.sandbox.path(name).display())
            .replace(' ', "%20")
            .replace('é', "%C3%A9")
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub(super) fn frame(&mut self, body: &[u8]) {
        self.write(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes());
        self.write(body);
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        let message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        self.frame(message.to_string().as_bytes());
    }

    /// The next message that is `wanted`.
    #[track_caller]
    pub(super) fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let Ok(message) = self.messages.recv_timeout(Duration::from_secs(40)) else {
                panic!("the server went silent after {:#?}", self.heard.last());
            };
            self.heard.push(message.clone());
            if wanted(&message) {
                return message;
            }
        }
    }

    /// The whole response.
    #[track_caller]
    pub(super) fn request(&mut self, method: &str, params: Value) -> Value {
        let message = json!({"jsonrpc": "2.0", "id": "asked", "method": method, "params": params});
        self.frame(message.to_string().as_bytes());
        self.wait(|message| message["id"] == "asked")
    }

    /// Opens a file with this text, or changes it to that, without waiting.
    pub(super) fn put(&mut self, name: &str, text: &str) {
        let (uri, version) = (self.uri(name), self.open.get(name).map_or(1, |open| open.0 + 1));
        self.open.insert(name.to_owned(), (version, text.to_owned()));
        if version == 1 {
            let file = json!({"uri": uri, "version": 1, "languageId": "", "text": text});
            self.notify("textDocument/didOpen", json!({"textDocument": file}));
        } else {
            let file = json!({"uri": uri, "version": version});
            let change = json!({"textDocument": file, "contentChanges": [{"text": text}]});
            self.notify("textDocument/didChange", change);
        }
    }

    /// The same, and gives the diagnostics of that text.
    #[track_caller]
    pub(super) fn edit(&mut self, name: &str, text: &str) -> String {
        self.put(name, text);
        self.diagnostics(name)
    }

    pub(super) fn close(&mut self, name: &str) {
        self.open.remove(name);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    /// The next diagnostics of a file: each with its line, the text that it marks, and `~` if dimmed.
    #[track_caller]
    pub(super) fn diagnostics(&mut self, name: &str) -> String {
        let (uri, (version, text)) = (self.uri(name), self.open[name].clone());
        let news = self.wait(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        let row = |found: &Value| {
            let marked = &text[bytes(&text, &found["range"])];
            let dim = if found["tags"] == json!([1]) { "~" } else { "" };
            let (code, message) = (found["code"].as_str(), found["message"].as_str().unwrap());
            let (line, message) = (&found["range"]["start"]["line"], message.replace('\n', "; "));
            format!("{line} {dim}<{marked}> {}: {message}\n", code.unwrap())
        };
        self.hide(&String::from_iter(list(&news["params"]["diagnostics"]).iter().map(row)))
    }

    /// The result of a request about the first place where `needle` is in an open file.
    #[track_caller]
    pub(super) fn at(&mut self, method: &str, name: &str, needle: &str) -> Value {
        let text = &self.open[name].1;
        let position = position(text, text.find(needle).unwrap());
        self.about(method, name, position)
    }

    #[track_caller]
    fn about(&mut self, method: &str, name: &str, position: Value) -> Value {
        let params = json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": position, "end": position},
            "context": {"diagnostics": []},
        });
        let mut response = self.request(&format!("textDocument/{method}"), params);
        assert_eq!(response.get("error"), None);
        response["result"].take()
    }

    #[track_caller]
    pub(super) fn hover(&mut self, name: &str, needle: &str) -> String {
        let hover = self.at("hover", name, needle);
        self.hide(hover["contents"]["value"].as_str().unwrap_or_default())
    }

    /// Each place as `file:line:column`, from 0.
    #[track_caller]
    pub(super) fn definition(&mut self, name: &str, needle: &str) -> Vec<String> {
        let (places, root) = (self.at("definition", name, needle), self.uri(""));
        let place = |place: &Value| {
            let (uri, start) = (place["uri"].as_str().unwrap(), &place["range"]["start"]);
            format!("{}:{}:{}", uri.strip_prefix(&root).unwrap(), start["line"], start["character"])
        };
        list(&places).iter().map(place).collect()
    }

    /// The title of each action on the line of `needle`, and the text that it gives.
    #[track_caller]
    pub(super) fn fixes(&mut self, name: &str, needle: &str) -> Vec<(String, String)> {
        let (actions, (version, text)) = (self.at("codeAction", name, needle), &self.open[name]);
        let fixed = |action: &Value| {
            let change = &action["edit"]["documentChanges"][0];
            assert_eq!(change["textDocument"]["version"], *version);
            (action["title"].as_str().unwrap().to_owned(), applied(text, list(&change["edits"])))
        };
        list(&actions).iter().map(fixed).collect()
    }

    /// For each completion at `‸`, its label and the text that it gives.
    #[track_caller]
    pub(super) fn complete(&mut self, name: &str, marked: &str) -> BTreeMap<String, String> {
        let text = marked.replace('‸', "");
        self.put(name, &text);
        let items = self.about("completion", name, position(&text, marked.find('‸').unwrap()));
        let completed = |item: &Value| {
            let edit = std::slice::from_ref(&item["textEdit"]);
            (item["label"].as_str().unwrap().to_owned(), applied(&text, edit))
        };
        list(&items).iter().map(completed).collect()
    }

    /// Ends the session, and gives the server's exit status.
    pub(super) fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        crate::flowcast::eventually("the server ends", || {
            self.server.try_wait().unwrap().is_some()
        });
        self.server.wait().unwrap().code()
    }

    fn hide(&self, text: &str) -> String {
        text.replace(&*self.sandbox.root().to_string_lossy(), ROOT)
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn position(text: &str, offset: usize) -> Value {
    let lines = Vec::from_iter(text[..offset].split('\n'));
    json!({"line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count()})
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |at: &Value| {
        let number = |name: &str| at[name].as_u64().unwrap() as usize;
        let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
        let units = Vec::from_iter(text[start..].encode_utf16().take(number("character")));
        start + String::from_utf16(&units).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}

fn applied(text: &str, edits: &[Value]) -> String {
    let mut edited = text.to_owned();
    for edit in edits.iter().rev() {
        edited.replace_range(bytes(text, &edit["range"]), edit["newText"].as_str().unwrap());
    }
    edited
}

//! The language server: `check` and `explain`, on the text that an editor holds.
//!
//! One thread answers the messages in order. A change only marks projects as stale, and they are
//! checked when no message is waiting, so a burst of keystrokes costs one check.

mod completion;
mod cursor;
mod disk;
mod files;
mod findings;
mod hover;
mod project;
mod text;
mod wire;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use clap::Args;
use config_core::Error;
use config_tool::Tool;
use lsp_server::{ErrorCode, Message, Notification, Request};
use lsp_types as lsp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::exit::Exit;
use crate::session::Session;
use disk::Disk;
use wire::{Input, Refusal};
use workspace::Workspace;

/// The reader waits once this many messages do, which bounds the memory that they take.
const MOST_WAITING: usize = 8;

#[derive(Args, Clone)]
pub(crate) struct Lsp {
    /// Changes nothing; some editors pass it
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    /// Serves the files of `tools` until the editor leaves. A file is the first's that reads it.
    pub(crate) fn run(self, tools: &[&dyn Tool], session: &Session) -> Result<Exit, Error> {
        crate::render::style::set_coloured(false);
        let (sender, inputs) = mpsc::sync_channel(MOST_WAITING);
        let mut disk = Disk::watch(&session.host, sender.clone())?;
        std::thread::spawn(move || wire::read_all(&sender));
        let mut server = Server {
            workspace: Workspace::new(tools, session),
            session,
            stage: Stage::New,
            client: Json::Null,
            requests: 0,
        };
        loop {
            if disk.has_changed() {
                server.workspace.disk_changed();
            }
            let input = inputs.try_recv().ok().or_else(|| {
                if let Err(refusal) = guarded(|| server.publish(&mut disk)) {
                    wire::complain(&refusal.to_string());
                }
                inputs.recv().ok()
            });
            match input {
                Some(Input::Message(Message::Request(Request { id, method, params }))) => {
                    wire::respond(Some(id), guarded(|| server.answer(&method, params)));
                }
                Some(Input::Message(Message::Notification(Notification { method, params }))) => {
                    if method == "exit" {
                        return Ok(server.exit());
                    }
                    if let Err(refusal) = guarded(|| server.note(&method, params)) {
                        wire::complain(&format!("{method}: {refusal}"));
                    }
                }
                Some(Input::Message(Message::Response(_)) | Input::Wake) => {}
                Some(Input::Bad(refusal)) => {
                    wire::complain(&refusal.to_string());
                    wire::respond(None, Err(refusal));
                }
                Some(Input::End) | None => return Ok(server.exit()),
            }
        }
    }
}

struct Server<'a> {
    workspace: Workspace<'a>,
    session: &'a Session,
    stage: Stage,
    /// What the editor says that it can do.
    client: Json,
    /// How many requests were sent to the editor.
    requests: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

impl Server<'_> {
    fn answer(&mut self, method: &str, params: Json) -> Result<Json, Refusal> {
        match (self.stage, method) {
            (Stage::New, "initialize") => return Ok(self.initialize(params)),
            (Stage::New, _) => {
                return Err(Refusal::new(ErrorCode::ServerNotInitialized, "send initialize first"));
            }
            (Stage::ShutDown, _) | (_, "initialize") => {
                return Err(Refusal::new(ErrorCode::InvalidRequest, "it is too late for that"));
            }
            _ => {}
        }
        let is_versioned = self.client_can("/workspace/workspaceEdit/documentChanges");
        let formats = self.client.pointer("/textDocument/hover/contentFormat");
        let has_markdown =
            formats.and_then(Json::as_array).is_some_and(|all| all.contains(&json!("markdown")));
        let workspace = &mut self.workspace;
        match method {
            "shutdown" => {
                self.stage = Stage::ShutDown;
                Ok(Json::Null)
            }
            "textDocument/hover" => {
                let at: lsp::TextDocumentPositionParams = parsed(params)?;
                let file = workspace.file(&at.text_document.uri);
                reply(file.and_then(|file| hover::hover(&file, at.position, has_markdown)))
            }
            "textDocument/definition" => {
                let at: lsp::TextDocumentPositionParams = parsed(params)?;
                let file = workspace.file(&at.text_document.uri);
                reply(file.and_then(|file| hover::definition(&file, at.position)))
            }
            "textDocument/completion" => {
                let at: lsp::TextDocumentPositionParams = parsed(params)?;
                let file = workspace.file(&at.text_document.uri);
                reply(file.and_then(|file| completion::complete(&file, at.position)))
            }
            "textDocument/codeAction" => {
                let asked: lsp::CodeActionParams = parsed(params)?;
                let file = workspace.file(&asked.text_document.uri);
                reply(file.map(|file| findings::actions(&file, asked.range, is_versioned)))
            }
            "textDocument/inlayHint" => {
                let asked: lsp::InlayHintParams = parsed(params)?;
                let file = workspace.file(&asked.text_document.uri);
                reply(file.map(|file| findings::hints(&file, asked.range)))
            }
            _ => Err(Refusal::new(ErrorCode::MethodNotFound, "this server has no such method")),
        }
    }

    fn initialize(&mut self, mut params: Json) -> Json {
        // `-C` says where the program is started, whatever the editor has open.
        if self.session.options.host.directory.is_none() {
            let listed = params["workspaceFolders"].as_array().into_iter().flatten();
            let uris = listed.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
            self.workspace.set_folders(uris.filter_map(|uri| wire::path(uri.as_str()?)).collect());
        }
        self.client = params.get_mut("capabilities").map(Json::take).unwrap_or_default();
        self.stage = Stage::Serving;
        // Each change brings the whole text, so one that is lost spoils none after it.
        let change = lsp::TextDocumentSyncKind::FULL;
        json!({
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": change, "save": true },
                "hoverProvider": true,
                "definitionProvider": true,
                "completionProvider": { "triggerCharacters": ["\"", "."] },
                "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QUICKFIX] },
                "inlayHintProvider": true,
            },
        })
    }

    fn note(&mut self, method: &str, params: Json) -> Result<(), Refusal> {
        match method {
            _ if self.stage != Stage::Serving => {}
            "textDocument/didOpen" => {
                let file = parsed::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.open(file.uri, file.version, file.text);
            }
            "textDocument/didChange" => {
                let mut change: lsp::DidChangeTextDocumentParams = parsed(params)?;
                let whole = change.content_changes.pop().filter(|last| last.range.is_none());
                let whole = whole.ok_or_else(|| {
                    Refusal::new(ErrorCode::InvalidParams, "a change must bring the whole text")
                })?;
                let file = change.text_document;
                self.workspace.change(&file.uri, file.version, whole.text);
            }
            "textDocument/didSave" => {
                let saved: lsp::DidSaveTextDocumentParams = parsed(params)?;
                self.workspace.saved(&saved.text_document.uri);
            }
            "textDocument/didClose" => {
                let uri = parsed::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri;
                if self.workspace.close(&uri) {
                    wire::publish(&lsp::PublishDiagnosticsParams::new(uri, Vec::new(), None));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Sends the diagnostics that are new, and watches the files that they depend on.
    fn publish(&mut self, disk: &mut Disk) -> Result<(), Refusal> {
        if self.stage != Stage::Serving {
            return Ok(());
        }
        let mut has_news = false;
        for (news, was_edited) in self.workspace.news() {
            wire::publish(&news);
            has_news |= !was_edited;
        }
        // An editor asks for the hints of a text that it has changed, but cannot know of the rest.
        if has_news && self.client_can("/workspace/inlayHint/refreshSupport") {
            self.requests = self.requests.wrapping_add(1);
            wire::send(Request::new(
                self.requests.into(),
                "workspace/inlayHint/refresh".into(),
                (),
            ));
        }
        disk.follow(self.workspace.asked());
        Ok(())
    }

    fn client_can(&self, capability: &str) -> bool {
        self.client.pointer(capability) == Some(&Json::Bool(true))
    }

    /// The protocol wants the status 1 if the editor leaves without a `shutdown`.
    fn exit(&self) -> Exit {
        if self.stage == Stage::ShutDown { Exit::Done } else { Exit::No }
    }
}

/// An app's own source or check may panic, which must not end the server.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Refusal::new(ErrorCode::InternalError, "the server met a bug")))
}

/// serde's own error is left out, since it quotes values.
fn parsed<T: DeserializeOwned>(params: Json) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|_| {
        Refusal::new(ErrorCode::InvalidParams, "the parameters are not those of this method")
    })
}

fn reply(answer: impl Serialize) -> Result<Json, Refusal> {
    Ok(json!(answer))
}

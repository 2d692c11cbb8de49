//! `spectris lsp`: a language server for Sinclair BASIC, on standard input and output.
//!
//! `basic::analysis` finds what is where in a listing, and `basic::lint` what is wrong with it. This
//! module only puts their answers into the protocol's terms.

mod colouring;
mod completion;
mod document;
mod editing;
mod findings;
mod hover;
mod navigation;
mod outline;

use std::collections::HashMap;
use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams};
use serde::Serialize;
use serde_json::{Value, from_value, json, to_value};

use document::Document;

use crate::hosts::system::{console, messages};
use crate::text::diagnostics;

#[derive(Default)]
struct Server {
    /// The open documents, by their URIs.
    documents: HashMap<String, Document>,
    is_shut_down: bool,
    requests_sent: i32,
}

/// Serves until the editor says `exit`, or goes away.
pub fn serve() -> Result<ExitCode> {
    let (mut server, mut input) = (Server::default(), io::stdin().lock());
    while let Some(read) = messages::read(&mut input) {
        let id = read.as_ref().map_or(Value::Null, |message| message["id"].clone());
        let code = if read.is_ok() { ErrorCode::InvalidRequest } else { ErrorCode::ParseError };
        match read.and_then(|message| from_value(message).context("this is no JSON-RPC message")) {
            Ok(Message::Request(request)) => send(server.answer(request)?)?,
            Ok(Message::Notification(notice)) if notice.method == "exit" => {
                return Ok(if server.is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE });
            }
            Ok(Message::Notification(notice)) => match server.follow(notice) {
                Err(error) if diagnostics::is_closed_pipe(&error) => break,
                Err(error) => console::line(format_args!("spectris: {error:#}")),
                Ok(()) => {}
            },
            Ok(Message::Response(_)) => {}
            Err(error) => {
                let error = json!({ "code": code as i32, "message": format!("{error:#}") });
                send(json!({ "id": id, "error": error }))?
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn send(message: impl Serialize) -> Result<()> {
    let mut message = to_value(message)?;
    message["jsonrpc"] = "2.0".into();
    Ok(messages::write(&message)?)
}

fn notify(method: &str, params: impl Serialize) -> Result<()> {
    send(Notification::new(method.to_owned(), params))
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT },
        "semanticTokensProvider": { "legend": colouring::legend(), "full": true },
        "completionProvider": { "triggerCharacters": ["@"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": true,
        "executeCommandProvider": { "commands": [editing::RENUMBER] },
    })
}

impl Server {
    fn answer(&mut self, Request { id, method, params }: Request) -> Result<Response> {
        let (code, error) = match self.result_of(&method, &params) {
            Ok(Some(result)) => return Ok(Response::new_ok(id, result)),
            Ok(None) => (ErrorCode::MethodNotFound, anyhow!("spectris has no request `{method}`")),
            Err(error) if diagnostics::is_closed_pipe(&error) => return Err(error),
            Err(error) if self.is_shut_down => (ErrorCode::InvalidRequest, error),
            Err(error) if error.is::<serde_json::Error>() => (ErrorCode::InvalidParams, error),
            Err(error) => (ErrorCode::RequestFailed, error),
        };
        Ok(Response::new_err(id, code as i32, format!("{error:#}")))
    }

    /// Returns nothing if there is no such request.
    fn result_of(&mut self, method: &str, params: &Value) -> Result<Option<Value>> {
        anyhow::ensure!(!self.is_shut_down, "the server has been shut down");
        let document = || self.document(&params["textDocument"]["uri"]);
        let cursor = || anyhow::Ok(document()?.cursor(from_value(params["position"].clone())?));
        Ok(Some(match method {
            "initialize" => json!({
                "capabilities": capabilities(),
                "serverInfo": { "name": "spectris", "version": env!("CARGO_PKG_VERSION") },
            }),
            "shutdown" => {
                self.is_shut_down = true;
                Value::Null
            }
            "textDocument/semanticTokens/full" => to_value(colouring::tokens(document()?))?,
            "textDocument/completion" => to_value(completion::items(cursor()?))?,
            "textDocument/hover" => to_value(hover::hover(cursor()?))?,
            "textDocument/definition" => to_value(navigation::definition(cursor()?))?,
            "textDocument/references" => {
                let has_definitions = params["context"]["includeDeclaration"] != false;
                to_value(navigation::references(cursor()?, has_definitions))?
            }
            "textDocument/documentHighlight" => to_value(navigation::highlights(cursor()?))?,
            "textDocument/documentSymbol" => to_value(outline::symbols(document()?))?,
            "textDocument/prepareRename" => to_value(editing::prepare_rename(cursor()?)?)?,
            "textDocument/rename" => {
                let name: String = from_value(params["newName"].clone())?;
                to_value(editing::rename(cursor()?, &name)?)?
            }
            "textDocument/codeAction" => {
                to_value(editing::actions(document()?, from_value(params["range"].clone())?))?
            }
            "workspace/executeCommand" if params["command"] == editing::RENUMBER => {
                let wish = &params["arguments"][0];
                let edit =
                    editing::renumber(self.document(&wish["uri"])?, from_value(wish.clone())?)?;
                self.requests_sent += 1;
                let params = json!({ "label": "Renumber", "edit": edit });
                send(Request::new(
                    self.requests_sent.into(),
                    "workspace/applyEdit".to_owned(),
                    params,
                ))?;
                Value::Null
            }
            _ => return Ok(None),
        }))
    }

    fn document(&self, uri: &Value) -> Result<&Document> {
        let uri: String = from_value(uri.clone())?;
        self.documents.get(&uri).with_context(|| format!("{uri} is not open"))
    }

    fn follow(&mut self, Notification { method, params }: Notification) -> Result<()> {
        let (document, version) = match method.as_str() {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                (Document::new(opened.uri, opened.text), opened.version)
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: named, content_changes } =
                    from_value(params)?;
                let old = self.documents.remove(named.uri.as_str());
                let old = old.unwrap_or_else(|| Document::new(named.uri, String::new()));
                (content_changes.into_iter().fold(old, Document::changed), named.version)
            }
            "textDocument/didClose" => {
                let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
                let Some(closed) = self.documents.remove(uri) else { return Ok(()) };
                return publish(PublishDiagnosticsParams::new(closed.uri, Vec::new(), None));
            }
            _ => return Ok(()),
        };
        let found = findings::diagnostics(&document);
        publish(PublishDiagnosticsParams::new(document.uri.clone(), found, Some(version)))?;
        self.documents.insert(document.uri.as_str().to_owned(), document);
        Ok(())
    }
}

fn publish(params: PublishDiagnosticsParams) -> Result<()> {
    notify("textDocument/publishDiagnostics", params)
}

//! `spectris lsp`: a language server for Sinclair BASIC, on standard input and output.
//!
//! `basic::analysis` finds what is where in a listing, and `basic::lint` what is wrong with it. This
//! module only puts their answers into the protocol's terms.

mod colouring;
mod completion;
mod document;
mod editing;
mod findings;
mod graphics;
mod hover;
mod navigation;
mod outline;
mod rpc;

use std::collections::HashMap;
use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use gen_lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams,
};
use serde_json::{Value, from_value, json, to_value};

use document::Document;
use rpc::{ErrorCode, Message};

use crate::hosts::system::{console, messages};
use crate::text::diagnostics;

#[derive(Default)]
struct Server {
    /// The open documents, by their URIs. A URI is never parsed, and goes back to the editor exactly
    /// as it came, since editors differ in which characters they escape.
    documents: HashMap<String, Document>,
    is_shut_down: bool,
    requests_sent: u64,
}

/// Serves until the editor says `exit`, or goes away.
pub fn serve() -> Result<ExitCode> {
    let mut server = Server::default();
    let mut input = io::stdin().lock();
    while let Some(read) = messages::read(&mut input) {
        let json = match read {
            Ok(json) => json,
            Err(error) => {
                rpc::respond_with_error(Value::Null, ErrorCode::ParseError, &error)?;
                continue;
            }
        };
        let id = json["id"].clone();
        match Message::from_json(json) {
            Ok(Message::Request { id, method, params }) => server.answer(id, &method, &params)?,
            Ok(Message::Notification { method, .. }) if method == "exit" => {
                return Ok(if server.is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE });
            }
            Ok(Message::Notification { method, params }) => {
                match server.handle_notification(&method, params) {
                    Err(error) if diagnostics::is_closed_pipe(&error) => break,
                    Err(error) => console::line(format_args!("spectris: {error:#}")),
                    Ok(()) => {}
                }
            }
            Ok(Message::Response) => {}
            Err(error) => rpc::respond_with_error(id, ErrorCode::InvalidRequest, &error)?,
        }
    }
    Ok(ExitCode::SUCCESS)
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
    /// Carries out a request, and sends its response. It fails only if the editor has gone.
    fn answer(&mut self, id: Value, method: &str, params: &Value) -> Result<()> {
        let (code, error) = match self.result_of(method, params) {
            Ok(Some(result)) => return rpc::respond(id, result),
            Ok(None) => (ErrorCode::MethodNotFound, anyhow!("spectris has no request `{method}`")),
            Err(error) if diagnostics::is_closed_pipe(&error) => return Err(error),
            Err(error) if self.is_shut_down => (ErrorCode::InvalidRequest, error),
            Err(error) if error.is::<serde_json::Error>() => (ErrorCode::InvalidParams, error),
            Err(error) => (ErrorCode::RequestFailed, error),
        };
        rpc::respond_with_error(id, code, &error)
    }

    /// The result of a request. Returns `None` if the server has no request with that name.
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
                let selection = from_value(params["range"].clone())?;
                let mut actions = findings::quick_fixes(document()?, selection);
                actions.extend(editing::actions(document()?, selection));
                to_value(actions)?
            }
            "workspace/executeCommand" if params["command"] == editing::RENUMBER => {
                let argument = &params["arguments"][0];
                let edit = editing::renumber(
                    self.document(&argument["uri"])?,
                    from_value(argument.clone())?,
                )?;
                self.requests_sent += 1;
                let params = json!({ "label": "Renumber", "edit": edit });
                rpc::request(self.requests_sent, "workspace/applyEdit", params)?;
                Value::Null
            }
            _ => return Ok(None),
        }))
    }

    fn document(&self, uri: &Value) -> Result<&Document> {
        let uri: String = from_value(uri.clone())?;
        self.documents.get(&uri).with_context(|| format!("{uri} is not open"))
    }

    /// Follows the opening, changing or closing of a document, and publishes its mistakes and warnings.
    fn handle_notification(&mut self, method: &str, params: Value) -> Result<()> {
        let (document, version) = match method {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                (Document::new(opened.uri, opened.text), opened.version)
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: named, content_changes } =
                    from_value(params)?;
                let uri = named.text_document_identifier.uri;
                let old = self.documents.remove(&uri.0);
                let old = old.unwrap_or_else(|| Document::new(uri, String::new()));
                (content_changes.into_iter().fold(old, Document::changed), named.version)
            }
            "textDocument/didClose" => {
                let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
                let Some(closed) = self.documents.remove(uri) else { return Ok(()) };
                return publish(PublishDiagnosticsParams {
                    uri: closed.uri,
                    version: None,
                    diagnostics: Vec::new(),
                });
            }
            _ => return Ok(()),
        };
        publish(PublishDiagnosticsParams {
            uri: document.uri.clone(),
            version: Some(version),
            diagnostics: findings::diagnostics(&document),
        })?;
        self.documents.insert(document.uri.0.clone(), document);
        Ok(())
    }
}

fn publish(params: PublishDiagnosticsParams) -> Result<()> {
    rpc::notify("textDocument/publishDiagnostics", params)
}

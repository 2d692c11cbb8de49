//! JSON-RPC: the requests, responses and notifications that the server and the editor exchange.

use anyhow::{Error, Result, bail};
use serde::Serialize;
use serde_json::{Value, json};

use crate::hosts::system::messages;

/// A message from the editor.
pub enum Message {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// The editor's response to a request from the server. Its contents are never needed.
    Response,
}

/// The protocol's numbers for the ways in which a request can fail.
#[derive(Clone, Copy)]
pub enum ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    RequestFailed = -32803,
}

impl Message {
    pub fn from_json(json: Value) -> Result<Self> {
        let Value::Object(mut fields) = json else { bail!("a message must be a JSON object") };
        let id = fields.remove("id").filter(|id| id.is_number() || id.is_string());
        let params = fields.remove("params").unwrap_or_default();
        Ok(match (id, fields.remove("method")) {
            (Some(id), Some(Value::String(method))) => Self::Request { id, method, params },
            (None, Some(Value::String(method))) => Self::Notification { method, params },
            (Some(_), None) => Self::Response,
            _ => bail!("a request or a notification needs a `method`"),
        })
    }
}

pub fn respond(id: Value, result: Value) -> Result<()> {
    send(json!({ "id": id, "result": result }))
}

pub fn respond_with_error(id: Value, code: ErrorCode, error: &Error) -> Result<()> {
    send(json!({ "id": id, "error": { "code": code as i32, "message": format!("{error:#}") } }))
}

pub fn request(id: u64, method: &str, params: impl Serialize) -> Result<()> {
    send(json!({ "id": id, "method": method, "params": params }))
}

pub fn notify(method: &str, params: impl Serialize) -> Result<()> {
    send(json!({ "method": method, "params": params }))
}

fn send(mut message: Value) -> Result<()> {
    message["jsonrpc"] = "2.0".into();
    Ok(messages::write(&message)?)
}

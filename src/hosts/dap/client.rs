//! The editor, as the adapter sees it: requests come in, and responses and events go out.

use std::fmt::Display;
use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use serde::Serialize;
use serde_json::{Value, json};

use crate::hosts::system::{DISK, console, messages};
use crate::script::Host;
use crate::session::Message;
use crate::store::files::Files;
use crate::text::diagnostics::{self, printable};

pub struct Request {
    number: i64,
    pub command: String,
    pub arguments: Value,
}

pub struct Client {
    incoming: Receiver<Result<Value>>,
    /// A message that arrived during `wait`, and has not been handled yet.
    waiting: Option<Result<Value>>,
    messages_sent: u64,
    is_gone: bool,
    /// While this is `Some`, a script step's output is collected here, to be sent as the response
    /// to the debug console's request.
    pub captured_output: Option<String>,
}

impl Client {
    /// Starts to read standard input on another thread, so that the machine can run between requests.
    pub fn listen() -> Self {
        let (sender, incoming) = mpsc::sync_channel(64);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            std::iter::from_fn(|| messages::read(&mut input)).try_for_each(|it| sender.send(it))
        });
        Self { incoming, waiting: None, messages_sent: 0, is_gone: false, captured_output: None }
    }

    pub fn is_gone(&self) -> bool {
        self.is_gone
    }

    /// Waits until a message arrives, or for `time` at most.
    pub fn wait(&mut self, time: Duration) {
        if self.waiting.is_none() {
            match self.incoming.recv_timeout(time) {
                Ok(message) => self.waiting = Some(message),
                Err(cause) => self.is_gone |= cause == RecvTimeoutError::Disconnected,
            }
        }
    }

    /// The next request, if one has arrived. A malformed message is answered here, with an error.
    pub fn next_request(&mut self) -> Option<Request> {
        loop {
            self.wait(Duration::ZERO);
            let (mut message, problem) = match self.waiting.take()? {
                Ok(message) if message["type"] == "response" => continue,
                Ok(message) if message.is_object() => {
                    (message, anyhow!("a request needs a `seq` and a `command`"))
                }
                Ok(_) => (json!({}), anyhow!("a message must be a JSON object")),
                Err(error) => (json!({}), error),
            };
            let request = Request {
                number: message["seq"].as_i64().unwrap_or(0),
                command: message["command"].as_str().unwrap_or_default().to_owned(),
                arguments: message["arguments"].take(),
            };
            if message["seq"].is_i64() && message["command"].is_string() {
                return Some(request);
            }
            self.respond(&request, Err(problem));
        }
    }

    pub fn respond(&mut self, request: &Request, result: Result<Value>) {
        let mut response = json!({
            "type": "response",
            "request_seq": request.number,
            "command": request.command,
            "success": result.is_ok(),
        });
        match result {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(error) => {
                let first =
                    diagnostics::mistakes(&error).and_then(|all| Some(all.first()?[0].clone()));
                response["message"] =
                    printable(first.unwrap_or_else(|| format!("{error:#}"))).into();
                response["body"] = json!({});
            }
        }
        self.send(response);
    }

    pub fn event(&mut self, name: &str, body: impl Serialize) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    /// Shows a message from spectris itself, as one line in the editor's debug console.
    pub fn say(&mut self, text: impl Display) {
        self.event("output", json!({ "category": "console", "output": printable(text) + "\n" }));
    }

    pub fn show_error(&mut self, error: &Error) {
        diagnostics::lines(error).into_iter().for_each(|line| self.say(line));
    }

    fn send(&mut self, mut message: Value) {
        self.messages_sent += 1;
        message["seq"] = self.messages_sent.into();
        self.is_gone |= messages::write(&message).is_err();
    }
}

impl Host for Client {
    fn print(&mut self, text: &str) -> io::Result<()> {
        match &mut self.captured_output {
            Some(captured) => *captured += text,
            None if text.is_empty() => {}
            None => self.event("output", json!({ "category": "stdout", "output": text })),
        }
        Ok(())
    }

    fn log(&mut self, message: Message) {
        self.say(message);
    }

    fn files(&self) -> Result<Files> {
        Ok(DISK)
    }

    fn may_go_on(&self) -> bool {
        console::is_undisturbed()
    }
}

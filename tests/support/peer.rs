//! An editor's end of the language server or the debug adapter.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

pub struct Peer {
    pub process: Child,
    incoming: Receiver<Value>,
    /// The messages that have come, and that no test has asked for yet.
    pub unread: VecDeque<Value>,
    sent: i64,
}

impl Peer {
    pub fn start(mut command: Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, incoming)) =
            (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let mut body = vec![
                    0;
                    2 + header
                        .strip_prefix("Content-Length: ")
                        .unwrap()
                        .trim()
                        .parse::<usize>()
                        .unwrap()
                ];
                output.read_exact(&mut body).unwrap();
                header.clear();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self { process, incoming, unread: VecDeque::new(), sent: 0 }
    }

    pub fn write(&mut self, text: &str) {
        self.process.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn next_number(&mut self) -> i64 {
        self.sent += 1;
        self.sent
    }

    /// Takes the first message that fits.
    #[track_caller]
    pub fn take(&mut self, fits: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(place) = self.unread.iter().position(&fits) {
                return self.unread.remove(place).unwrap();
            }
            match self.incoming.recv_timeout(Duration::from_secs(60)) {
                Ok(message) => self.unread.push_back(message),
                Err(error) => panic!("{error}, after {:#}", json!(self.unread)),
            }
        }
    }

    /// Closes the pipe, as an editor that dies does, and returns the exit status.
    pub fn hang_up(&mut self) -> Option<i32> {
        self.process.stdin.take();
        self.process.wait().unwrap().code()
    }

    /// Sends a request of the debug adapter's protocol, and returns the whole response.
    #[track_caller]
    pub fn request(&mut self, command: &str, arguments: Value) -> Value {
        let number = self.next_number();
        self.send(
            json!({ "seq": number, "type": "request", "command": command, "arguments": arguments }),
        );
        self.take(|it| {
            it["type"] == "response" && it["request_seq"] == number && it["command"] == command
        })
    }

    /// The body of a response that must be a success.
    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].clone()
    }

    /// The body of the next such event.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        self.take(|it| it["event"] == name)["body"].clone()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

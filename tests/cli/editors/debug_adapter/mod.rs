//! `spectris dap`, spoken to as an editor would.

mod basic;
mod machine_code;
mod requests;

use serde_json::{Value, json};

use crate::debugging::source;
use crate::support::Folder;
use crate::support::peer::Peer;

const GAME: &str = "\
# A game
10 LET lives=3: DIM m(2,3): DIM n$(2,4): LET a$=\"£1\"

20 FOR i=1 TO 5: PRINT \"▞\";i: GO SUB @lose: NEXT i
30 PRINT 1/(lives+2)
@lose: 100 GO SUB 200
110 RETURN
200 LET lives=lives-1: RETURN
";

struct Editor {
    peer: Peer,
    folder: Folder,
}

impl Editor {
    fn connected(folder: Folder) -> Self {
        let mut peer = Peer::start(folder.command(&["dap"], ""));
        assert_eq!(
            peer.ask("initialize", json!({ "adapterID": "spectris" }))["supportsStepBack"],
            true
        );
        peer.event("initialized");
        Self { peer, folder }
    }

    fn launching(folder: Folder, mut arguments: Value) -> Self {
        let mut editor = Self::connected(folder);
        arguments["headless"] = true.into();
        editor.ask("launch", arguments);
        editor
    }

    fn with_game() -> Self {
        Self::launching(
            Folder::with("game.bas", GAME),
            json!({ "program": "game.bas", "run": true }),
        )
    }

    /// Stopped at the first instruction of the banked program, on a 128K.
    fn with_machine_code() -> Self {
        let folder = source::game();
        folder.headless(&["-m", "128"], &format!("{}; save game.szx", source::LOAD)).quiet();
        let mut editor = Self::launching(
            folder,
            json!({ "program": "game.szx", "labels": ["game.sld"], "stopOnEntry": true }),
        );
        assert_eq!(editor.go("configurationDone"), "entry game.asm:5");
        editor
    }

    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.peer.ask(command, arguments)
    }

    #[track_caller]
    fn refusal(&mut self, command: &str, arguments: Value) -> String {
        let response = self.peer.request(command, arguments);
        assert_eq!(response["success"], false, "{response}");
        response["message"].as_str().unwrap().to_owned()
    }

    fn breaks(&mut self, file: &str, breakpoints: Value) -> Value {
        let source = json!({ "path": self.folder.path(file), "name": file });
        self.ask("setBreakpoints", json!({ "source": source, "breakpoints": breakpoints }))["breakpoints"].take()
    }

    fn frames(&mut self) -> Vec<Value> {
        self.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].as_array().unwrap().clone()
    }

    /// Waits for a stop, and gives its reason and its place. In BASIC, that is the statement.
    #[track_caller]
    fn stop(&mut self) -> String {
        let reason = self.peer.event("stopped")["reason"].take();
        format!("{} {}", reason.as_str().unwrap(), place(&self.frames()[0]))
    }

    #[track_caller]
    fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({ "threadId": 1 }));
        self.stop()
    }

    #[track_caller]
    fn value(&mut self, expression: &str) -> String {
        self.ask("evaluate", json!({ "expression": expression, "context": "watch" }))["result"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    #[track_caller]
    fn console(&mut self, step: &str) -> String {
        self.ask("evaluate", json!({ "expression": step, "context": "repl" }))["result"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    fn scope(&mut self, name: &str) -> Value {
        named(&self.ask("scopes", json!({ "frameId": 1 }))["scopes"], name)["variablesReference"]
            .clone()
    }

    fn variables(&mut self, reference: &Value) -> Value {
        self.ask("variables", json!({ "variablesReference": reference }))["variables"].take()
    }

    fn set(&mut self, reference: &Value, name: &str, value: &str) -> Value {
        self.ask(
            "setVariable",
            json!({ "variablesReference": reference, "name": name, "value": value }),
        )["value"]
            .take()
    }

    /// All that has come for the console in one category.
    fn output(&mut self, category: &str) -> String {
        let own = self.peer.unread.iter().filter(|it| it["body"]["category"] == category);
        own.map(|it| it["body"]["output"].as_str().unwrap()).collect()
    }
}

fn place(frame: &Value) -> String {
    match frame["source"]["name"].as_str() {
        Some(file) if !file.ends_with(".bas") => format!("{file}:{}", frame["line"]),
        _ => frame["name"].as_str().unwrap().to_owned(),
    }
}

#[track_caller]
fn named<'a>(things: &'a Value, name: &str) -> &'a Value {
    things
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {things}"))
}

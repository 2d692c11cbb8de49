//! `spectris dap`, spoken to as an editor would.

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

#[test]
fn a_breakpoint_moves_to_the_next_code_or_says_why_it_cannot_be_set() {
    let mut editor = Editor::with_game();
    let set = editor.breaks("game.bas", json!([{ "line": 3 }, { "line": 9 }, { "line": 2, "condition": "1 +" }, { "line": 2, "hitCondition": "often" }]));
    assert_eq!((&set[0]["verified"], &set[0]["line"]), (&json!(true), &json!(4)));
    for (number, reason) in [(1, "no code from line 9 on"), (2, ""), (3, "give a hit count")] {
        assert!(
            set[number]["verified"] == false
                && set[number]["message"].as_str().unwrap().contains(reason),
            "{set}"
        );
    }
    editor.folder.put("other.bas", GAME);
    assert!(
        editor.breaks("other.bas", json!([{ "line": 2 }]))[0]["message"]
            .as_str()
            .unwrap()
            .contains("not part of this program")
    );
    editor.ask("configurationDone", json!({}));
    assert_eq!(editor.peer.event("stopped")["hitBreakpointIds"], json!([set[0]["id"]]));
    assert_eq!(
        editor.frames()[0]["source"]["path"],
        json!(dunce::canonicalize(editor.folder.path("game.bas")).unwrap())
    );
    assert_eq!(editor.ask("threads", json!({}))["threads"][0]["id"], 1);
}

#[test]
fn basic_steps_by_statements_both_ways_and_its_go_subs_are_frames() {
    let arguments = json!({ "program": "game.bas", "run": 10, "stopOnEntry": true });
    let mut editor = Editor::launching(Folder::with("game.bas", GAME), arguments);
    assert_eq!(editor.go("configurationDone"), "entry 10:1 LET lives=3");
    let source = json!({ "path": editor.folder.path("game.bas") });
    let places =
        editor.ask("breakpointLocations", json!({ "source": source, "line": 4 }))["breakpoints"]
            .take();
    assert_eq!(
        Vec::from_iter(places.as_array().unwrap().iter().map(|it| it["column"].clone())),
        [4, 18, 31, 45]
    );
    editor.breaks("game.bas", json!([{ "line": 4, "column": 31 }]));
    assert_eq!(editor.go("continue"), "breakpoint 20:3 GO SUB 100");
    let frame = editor.frames().remove(0);
    assert_eq!(["line", "column", "endColumn"].map(|it| frame[it].clone()), [4, 31, 43]);

    assert_eq!(editor.go("stepIn"), "step 100:1 GO SUB 200");
    assert_eq!(editor.go("stepIn"), "step 200:1 LET lives=lives-1");
    assert_eq!(Vec::from_iter(editor.frames().iter().map(|it| it["line"].clone())), [8, 6, 4]);
    assert_eq!(
        editor.ask("stackTrace", json!({ "threadId": 1, "startFrame": 1, "levels": 1 }))["stackFrames"]
            [0]["line"],
        6
    );
    assert_eq!(editor.go("stepOut"), "step 110:1 RETURN");
    assert_eq!([editor.go("stepBack"), editor.value("lives")], ["step 200:2 RETURN", "2"]);
    assert_eq!(
        [editor.go("stepBack"), editor.value("lives")],
        ["step 200:1 LET lives=lives-1", "3"]
    );
    assert_eq!([editor.go("continue"), editor.value("i")], ["breakpoint 20:3 GO SUB 100", "2"]);
    assert_eq!([editor.go("next"), editor.value("lives")], ["step 20:4 NEXT i", "1"]);
    for i in ["2", "1"] {
        assert_eq!(
            [editor.go("reverseContinue"), editor.value("i")],
            ["breakpoint 20:3 GO SUB 100", i]
        );
    }
    assert_eq!(editor.go("reverseContinue"), "step 20:3 GO SUB 100");
    assert!(editor.output("console").contains("no earlier breakpoint"));
    assert_eq!(editor.output("stdout"), "▞1\n▞2\n");
}

#[test]
fn stepping_out_with_no_go_sub_is_refused_and_leaves_the_program_stopped() {
    let mut editor = Editor::with_game();
    editor.breaks("game.bas", json!([{ "line": 2 }]));
    assert_eq!(editor.go("configurationDone"), "breakpoint 10:1 LET lives=3");
    let refusal = editor.refusal("stepOut", json!({ "threadId": 1 }));
    assert_eq!(refusal, "no GO SUB is waiting to return");
    assert_eq!(editor.go("next"), "step 10:2 DIM m(2,3)");
}

#[test]
fn a_tape_of_machine_code_stops_on_entry_at_its_first_line_of_source() {
    let folder = Folder::with("a.bas", "10 POKE 32768,243: RANDOMIZE USR 32768\n");
    folder.put("a.sld", "|SLD.data.version|1\na.asm|3||0|2|32768|T|\n");
    folder.run(&["convert", "a.bas", "a.tap"]).quiet();
    let arguments =
        json!({ "program": "a.tap", "labels": ["a.sld"], "run": true, "stopOnEntry": true });
    let mut editor = Editor::launching(folder, arguments);
    assert_eq!(editor.go("configurationDone"), "entry a.asm:3");
    assert_eq!(editor.go("stepBack"), "step 10:2 RANDOMIZE USR 32768");
    assert_eq!(editor.go("stepIn"), "step a.asm:3");
}

#[test]
fn conditions_hit_counts_and_log_messages_work_together_and_during_a_step() {
    let mut editor = Editor::with_game();
    let log = json!({ "line": 8, "logMessage": "{lives} left of {a$}", "hitCondition": "%2" });
    editor.breaks(
        "game.bas",
        json!([log, { "line": 6, "hitCondition": "2" }, { "line": 7, "condition": "lives < 0" }]),
    );
    assert_eq!(
        [editor.go("configurationDone"), editor.value("i")],
        ["breakpoint 100:1 GO SUB 200", "2"]
    );
    assert_eq!(editor.go("next"), "step 110:1 RETURN");
    assert_eq!([editor.go("continue"), editor.value("i")], ["breakpoint 110:1 RETURN", "4"]);
    assert_eq!(editor.output("console"), "2 left of \"£1\"\n0 left of \"£1\"\n");
}

#[test]
fn an_error_a_function_and_a_variable_each_stop_basic() {
    let mut editor = Editor::with_game();
    editor.ask("setExceptionBreakpoints", json!({ "filters": ["error"] }));
    editor.ask("setFunctionBreakpoints", json!({ "breakpoints": [{ "name": "@lose" }] }));
    assert_eq!(editor.go("configurationDone"), "function breakpoint 100:1 GO SUB 200");
    editor.ask("setFunctionBreakpoints", json!({ "breakpoints": [] }));
    let basic = editor.scope("BASIC");
    let id = editor.ask("dataBreakpointInfo", json!({ "variablesReference": basic, "name": "lives" }))["dataId"].take();
    editor.ask(
        "setDataBreakpoints",
        json!({ "breakpoints": [{ "dataId": id, "condition": "lives == 1" }] }),
    );
    assert_eq!(editor.go("continue"), "data breakpoint 200:2 RETURN");
    assert!(editor.output("console").contains("lives has changed from 2 to 1"));
    assert_eq!(editor.go("continue"), "exception 30:1 PRINT 1/(lives+2)");
    assert_eq!(
        editor.ask("exceptionInfo", json!({ "threadId": 1 }))["description"],
        "6 Number too big, 30:1"
    );
    assert_eq!(
        [editor.go("reverseContinue"), editor.value("lives")],
        ["data breakpoint 200:1 LET lives=lives-1", "2"]
    );
}

#[test]
fn basics_variables_expand_and_the_rom_uses_the_values_that_are_set() {
    let mut editor = Editor::with_game();
    editor.breaks("game.bas", json!([{ "line": 5 }]));
    editor.go("configurationDone");
    let basic = editor.scope("BASIC");
    let all = editor.variables(&basic);
    assert_eq!(
        ["lives", "a$", "i"].map(|name| named(&all, name)["value"].clone()),
        ["-2", "\"£1\"", "6"]
    );
    let rows = editor.variables(&named(&all, "m()")["variablesReference"]);
    let row = &named(&rows, "m(2)")["variablesReference"];
    assert_eq!(editor.set(row, "m(2,3)", "i/4"), "1.5");
    let last = editor
        .ask("variables", json!({ "variablesReference": row, "start": 2, "count": 5 }))["variables"]
        .take();
    assert_eq!((last.as_array().unwrap().len(), &last[0]["value"]), (1, &json!("1.5")));
    assert_eq!(
        editor.set(&named(&all, "n$()")["variablesReference"], "n$(2)", "\"ab\""),
        "\"ab  \""
    );
    assert_eq!(editor.set(&basic, "a$", "\"one (longer)\""), "\"one (longer)\"");
    assert_eq!(
        editor.ask("setExpression", json!({ "expression": "lives", "value": "2" }))["value"],
        "2"
    );
    let hover = editor.ask("evaluate", json!({ "expression": "m", "context": "hover" }));
    assert_eq!(hover["variablesReference"], named(&all, "m()")["variablesReference"]);
    assert!(
        editor
            .refusal(
                "setVariable",
                json!({ "variablesReference": basic, "name": "a$", "value": "1" })
            )
            .contains("holds a string")
    );
    assert!(
        editor
            .refusal("evaluate", json!({ "expression": "nobody", "context": "hover" }))
            .contains("nobody")
    );

    editor.breaks("game.bas", json!([]));
    editor.go("next");
    assert!(editor.output("stdout").ends_with("▞5\n0.25\n"));
    editor.console("type PRINT a$;m(2,3);n$(2);1");
    assert!(
        editor.output("stdout").ends_with("one (longer)1.5ab  1\n"),
        "{}",
        editor.output("stdout")
    );
}

#[test]
fn assembly_steps_by_lines_through_macros_calls_and_banks() {
    let mut editor = Editor::with_machine_code();
    assert_eq!(editor.go("next"), "step lib.inc:2");
    assert_eq!(place(&editor.frames()[1]), "game.asm:6");
    assert_eq!(editor.go("stepIn"), "step lib.inc:3");
    assert_eq!(editor.go("next"), "step game.asm:7");
    assert_eq!(editor.go("stepIn"), "step game.asm:15");
    assert_eq!(
        Vec::from_iter(editor.frames().iter().map(|it| it["name"].clone())),
        ["music", "start+8"]
    );
    assert_eq!(editor.go("stepOut"), "step lib.inc:2");
    assert_eq!(editor.go("stepBack"), "step game.asm:17");

    assert_eq!(editor.breaks("game.asm", json!([{ "line": 19 }]))[0]["line"], 21);
    editor.ask("setFunctionBreakpoints", json!({ "breakpoints": [{ "name": "clear" }] }));
    editor.ask(
        "setInstructionBreakpoints",
        json!({ "breakpoints": [{ "instructionReference": "0x8000", "offset": 24 }] }),
    );
    let id = editor.ask("dataBreakpointInfo", json!({ "name": "score" }))["dataId"].take();
    editor.ask(
        "setDataBreakpoints",
        json!({ "breakpoints": [{ "dataId": id, "accessType": "write" }] }),
    );
    for stop in [
        "breakpoint game.asm:21",
        "data breakpoint game.asm:23",
        "function breakpoint clear.asm:2",
        "instruction breakpoint game.asm:11",
    ] {
        assert_eq!(editor.go("continue"), stop);
    }
    assert_eq!(editor.go("reverseContinue"), "function breakpoint clear.asm:2");
    assert_eq!(editor.value("tune"), "1:0xC006 (byte 1, word 1)");
    editor.ask("stepBack", json!({ "threadId": 1, "granularity": "instruction" }));
    assert_eq!(editor.stop(), "step game.asm:10");
}

#[test]
fn registers_flags_paging_and_the_ay_can_be_seen_and_set() {
    let mut editor = Editor::with_machine_code();
    let [registers, flags, paging, sound] =
        ["Registers", "Flags", "Paging", "AY"].map(|name| editor.scope(name));
    assert_eq!(named(&editor.variables(&registers), "SP")["value"], "0xBF00 (48896)");
    assert_eq!(editor.set(&registers, "HL", "0x1234 (0)"), "0x1234 (4660)");
    editor.set(&registers, "F", "0");
    editor.set(&flags, "ZF", "1");
    assert_eq!([editor.value("h"), editor.value("f")], ["0x12 (18)", "0x40 (64)"]);
    assert!(
        editor
            .refusal(
                "setVariable",
                json!({ "variablesReference": registers, "name": "A", "value": "256" })
            )
            .contains("0 to 255")
    );
    editor.set(&paging, "bank at 0xC000", "3");
    assert_eq!(editor.console("peek 0xC000 2"), "62 3");
    assert_eq!(editor.set(&sound, "tone B", "0x234"), "0x0234 (564)");
    // LD BC,0xFFFD; LD A,3; OUT (C),A; IN A,(C)
    editor.console("poke 0x8000 1 0xFD 0xFF 0x3E 3 0xED 0x79 0xED 0x78");
    editor.set(&registers, "IFF1", "0");
    editor.console("step 4");
    editor.stop();
    assert_eq!(editor.value("a"), "0x02 (2)");
}

#[test]
fn memory_is_read_written_and_disassembled_up_to_its_ends() {
    let mut editor = Editor::with_machine_code();
    let written = editor
        .ask("writeMemory", json!({ "memoryReference": "3:0xC000", "offset": 6, "data": "AQID" }));
    assert_eq!(
        (&written["bytesWritten"], editor.console("peek score 3").as_str()),
        (&json!(3), "1 2 3")
    );
    assert_eq!(
        editor.ask("readMemory", json!({ "memoryReference": "0x8001", "offset": -1, "count": 3 })),
        json!({ "address": "0x8000", "data": "8z4R" })
    );
    assert_eq!(
        editor.ask("readMemory", json!({ "memoryReference": "0xFFFE", "count": 5 }))["unreadableBytes"],
        3
    );
    assert!(
        editor
            .refusal("writeMemory", json!({ "memoryReference": "0", "data": "AQID" }))
            .contains("ROM")
    );

    let mut listed = |reference: &str, first: i64, count: usize| {
        let wanted = json!({ "memoryReference": reference, "instructionOffset": first, "instructionCount": count });
        let all = editor.ask("disassemble", wanted)["instructions"].as_array().unwrap().clone();
        assert_eq!(all.len(), count);
        all
    };
    let all = listed("0x8008", -4, 5);
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| it["address"].clone())),
        ["0x8000", "0x8001", "0x8003", "0x8006", "0x8008"]
    );
    assert_eq!(
        ["symbol", "instruction", "instructionBytes"].map(|it| all[0][it].clone()),
        ["start", "DI", "F3"]
    );
    assert_eq!(all[4]["line"], 7);
    assert_eq!(listed("0", -200, 400)[200]["address"], "0x0000");
    assert_eq!(listed("0xFFFF", 2, 3)[2]["instruction"], "");
}

#[test]
fn the_console_takes_steps_while_stopped_or_running() {
    let mut editor = Editor::launching(Folder::new(), json!({ "program": "tetris.tap" }));
    editor.ask("configurationDone", json!({}));
    editor.console("break line 20");
    editor.console("type RUN 30");
    assert!(editor.stop().starts_with("breakpoint 20:1 LET h="));
    // A tape has no listing, so the editor is given one.
    let frame = editor.frames().remove(0);
    let listing = editor.ask(
        "source",
        json!({ "source": frame["source"], "sourceReference": frame["source"]["sourceReference"] }),
    );
    assert!(
        listing["content"]
            .as_str()
            .unwrap()
            .lines()
            .nth(frame["line"].as_u64().unwrap() as usize - 1)
            .unwrap()
            .contains("20 LET h=")
    );
    editor.ask(
        "setBreakpoints",
        json!({ "source": frame["source"], "breakpoints": [{ "line": 1 }] }),
    );
    editor.console("delete 1");
    assert!(editor.go("continue").starts_with("breakpoint 10:1"));

    assert_eq!([editor.console("x*2"), editor.console("print x")], ["16", "8 (0x8)"]);
    assert!(
        editor
            .refusal("evaluate", json!({ "expression": "wiat 1", "context": "repl" }))
            .contains("wait")
    );
    assert_eq!(
        editor.ask("completions", json!({ "text": "backt", "column": 6 }))["targets"][0]["label"],
        "backtrace"
    );
    editor.console("statement");
    assert!(editor.stop().starts_with("step 10:2"));
    editor.console("delete");
    assert_eq!(editor.peer.event("breakpoint")["reason"], "removed");
    editor.console("wait-for Score");
    editor.stop();
    editor.ask("continue", json!({ "threadId": 1 }));
    assert!(editor.console("text").contains("Score"));
    assert!(editor.refusal("next", json!({ "threadId": 1 })).contains("running"));
    assert!(editor.go("pause").starts_with("pause "));
    assert!(editor.frames()[0]["source"]["name"] == "in-memory.bas");
    editor.console("quit");
    editor.peer.event("terminated");
}

#[test]
fn a_restart_reads_the_program_again_and_one_that_fails_changes_nothing() {
    // An editor may send its breakpoints before it launches.
    let mut editor = Editor::connected(Folder::with("game.bas", GAME));
    assert_eq!(editor.breaks("game.bas", json!([{ "line": 3 }]))[0]["verified"], false);
    editor.ask("configurationDone", json!({}));
    editor.ask("launch", json!({ "program": "game.bas", "run": "true", "machine": 128 }));
    assert_eq!(editor.peer.event("breakpoint")["breakpoint"]["line"], 4);
    assert_eq!(editor.stop(), "breakpoint 20:1 FOR i=1 TO 5");
    // Only on Linux can a test take the display away.
    assert!(!cfg!(target_os = "linux") || editor.output("console").contains("There is no window"));

    editor.folder.put("game.bas", "10 LET lives=9\n15 PRNT\n");
    assert!(editor.refusal("restart", json!({})).contains("game.bas:2:4: PRNT"));
    assert_eq!([editor.go("next"), editor.value("lives")], [r#"step 20:2 PRINT "\.'";i"#, "3"]);
    editor.folder.put("game.bas", "10 LET lives=9\n15 CLS\n25 STOP\n");
    assert_eq!([editor.go("restart"), editor.value("lives")], ["breakpoint 25:1 STOP", "9"]);
    assert_eq!(editor.go("reverseContinue"), "step 25:1 STOP");
    editor.ask("terminate", json!({}));
    editor.peer.event("terminated");
    editor.ask("disconnect", json!({}));
    assert_eq!(editor.peer.process.wait().unwrap().code(), Some(0));
}

#[test]
fn a_bad_request_gets_an_error_and_the_adapter_carries_on_until_the_editor_goes() {
    let mut editor = Editor::connected(Folder::with("game.bas", GAME));
    for body in ["{ not json", "[]", r#"{"seq":"one"}"#] {
        editor.peer.send(body);
        assert_eq!(editor.peer.take(|it| it["type"] == "response")["success"], false);
    }
    for (command, arguments, reason) in [
        ("dance", json!({}), "no request `dance`"),
        ("attach", json!({}), "use `launch`"),
        ("continue", json!({}), "no program"),
        ("launch", json!({}), "needs a `program`"),
        ("launch", json!({ "program": "lost.bas" }), "lost.bas"),
        ("launch", json!({ "program": "game.bas", "labels": ["lost.sld"] }), "lost.sld"),
        ("launch", json!({ "program": "game.bas", "machine": "zx81" }), "pentagon"),
        ("launch", json!({ "program": "game.bas", "run": -1 }), "`run` must be"),
        ("variables", json!({ "variablesReference": 77 }), "no such variables"),
        ("setBreakpoints", json!({ "source": 5 }), "invalid type"),
    ] {
        assert!(editor.refusal(command, arguments).contains(reason), "{command}: {reason}");
    }
    editor.ask(
        "launch",
        json!({ "program": "game.bas", "run": true, "stopOnEntry": true, "headless": true }),
    );
    editor.go("configurationDone");
    let commands = "setBreakpoints breakpointLocations setInstructionBreakpoints setDataBreakpoints dataBreakpointInfo source \
        stackTrace scopes variables setVariable setExpression evaluate completions readMemory writeMemory disassemble";
    for number in [i64::MIN, -1, 0, i64::MAX] {
        let numbers = "line column endLine offset count bytes start startFrame levels threadId instructionOffset instructionCount sourceReference";
        let mut wild = Value::from_iter(numbers.split(' ').map(|name| (name, number)));
        for name in [
            "memoryReference",
            "instructionReference",
            "name",
            "value",
            "expression",
            "text",
            "data",
            "dataId",
        ] {
            wild[name] = "1234".into();
        }
        wild["source"] = json!({ "path": editor.folder.path("game.bas") });
        wild["variablesReference"] = 1.into();
        wild["breakpoints"] = json!([wild]);
        for command in commands.split_whitespace() {
            editor.peer.request(command, wild.clone());
            editor.peer.request(command, json!(number));
        }
    }
    assert_eq!(editor.go("next"), "step 10:2 DIM m(2,3)");
    assert_eq!(editor.peer.hang_up(), Some(0));
}

#[test]
fn the_extension_for_vs_code_is_a_zip_whose_manifest_names_its_files_and_this_program() {
    let vsix = Folder::new().command(&["generate", "vscode"], "").output().unwrap().stdout;
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(vsix)).unwrap();
    let manifest: Value =
        serde_json::from_reader(zip.by_name("extension/package.json").unwrap()).unwrap();
    for file in [&manifest["main"], &manifest["contributes"]["languages"][0]["configuration"]] {
        assert!(zip.by_name(&format!("extension/{}", file.as_str().unwrap())).is_ok());
    }
    let paths = [manifest["spectrisProgram"].as_str().unwrap(), env!("CARGO_BIN_EXE_spectris")];
    let [named, built] = paths.map(|path| std::fs::canonicalize(path).unwrap());
    assert_eq!(named, built);
}

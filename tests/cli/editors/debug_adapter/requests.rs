//! The console, restarts, and requests that are wrong.

use super::*;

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

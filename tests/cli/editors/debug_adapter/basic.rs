//! Breakpoints, steps and variables in BASIC.

use super::*;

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

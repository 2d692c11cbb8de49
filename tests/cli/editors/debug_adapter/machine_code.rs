//! Steps, registers and memory in machine code.

use super::*;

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

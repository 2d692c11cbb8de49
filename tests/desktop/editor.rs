//! The window of a program that an editor is debugging.

use serde_json::json;

use crate::desk::{Desk, eventually};
use crate::support::peer::Peer;

const GAME: &str = "10 BORDER 2\n20 IF INKEY$<>\"k\" THEN GO TO 20\n30 BORDER 1\n";

/// Returns once the window is showing the red border.
fn playing(desk: &Desk) -> Peer {
    desk.folder.put("game.bas", GAME);
    let mut command = desk.folder.command(&["dap"], "");
    command.env("DISPLAY", &desk.display);
    let mut editor = Peer::start(command);
    editor.ask("initialize", json!({}));
    editor.ask("launch", json!({ "program": "game.bas", "run": true }));
    editor.ask("configurationDone", json!({}));
    let window = desk.xdotool("search --sync --onlyvisible --name spectris").trim().to_owned();
    desk.xdotool(&format!("windowactivate --sync {window}"));
    eventually("a red border", || {
        let shot = desk.screenshot_of(&window);
        let [red, _, blue] = shot.pixels[100 * shot.width + 10];
        (red > 100 && blue == 0).then_some(())
    });
    editor
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_key_in_the_window_leads_to_a_breakpoint_and_closing_the_window_tells_the_editor() {
    let desk = Desk::new();
    let mut editor = playing(&desk);
    let source = json!({ "path": desk.folder.path("game.bas") });
    editor.ask("setBreakpoints", json!({ "source": source, "breakpoints": [{ "line": 3 }] }));
    desk.xdotool("key k");
    assert_eq!(editor.event("stopped")["reason"], "breakpoint");
    assert_eq!(editor.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"][0]["line"], 3);
    desk.xdotool("key F10");
    editor.event("terminated");
    editor.ask("disconnect", json!({}));
    assert_eq!(editor.hang_up(), Some(0));
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn when_the_editor_dies_so_does_the_window_and_typed_work_is_kept() {
    let desk = Desk::new();
    let mut editor = playing(&desk);
    let mut console = |step: &str| {
        editor.ask("evaluate", json!({ "expression": step, "context": "repl" }))["result"].take()
    };
    console("press k");
    console("wait-for 0 OK");
    desk.type_text("40 PRINT \"my work\"\n");
    eventually("the line", || console("text").as_str().unwrap().contains("40>PRINT").then_some(()));
    assert_eq!(editor.hang_up(), Some(0));
    let kept = String::from_utf8(desk.folder.get("data/spectris/unsaved/game.bas")).unwrap();
    assert!(kept.ends_with("40 PRINT \"my work\"\n"), "{kept}");
    assert_eq!(desk.folder.get("game.bas"), GAME.as_bytes());
}

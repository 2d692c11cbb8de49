//! The debugger's prompt, as a person at a terminal finds it.

use crate::support::Folder;
use crate::support::terminal::Terminal;

#[test]
#[ignore = "needs util-linux's script"]
fn it_completes_recalls_suggests_repeats_and_breaks_in() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "tetris.tap --headless --debug", "");
    terminal.wait_for("(spectris) ");
    assert!(terminal.enter("help break").contains("break line N"));
    assert!(terminal.enter("contineu").contains("did you mean `continue`?"));
    assert!(terminal.enter("pri\t ram\t").contains("23730"));
    assert!(terminal.enter("\x1b[A+1").contains("23731"));
    assert!(terminal.enter("break line 50").contains("1  break line 50"));
    terminal.enter("type RUN 30");
    assert!(terminal.enter("continue").contains("Break 1: 50:1"));
    assert!(terminal.enter("").contains("Break 1: 50:1"));
    assert!(terminal.enter("print y").contains("4 (0x4)"));

    terminal.send("print 1000+1\rprint 1000+2\rprint 1000+3\r");
    ["1001", "1002", "1003", "(spectris) "].iter().for_each(|text| _ = terminal.wait_for(text));

    terminal.enter("delete");
    // A growing trace shows that the prompt has let go of the terminal.
    terminal.enter("trace busy.txt");
    terminal.send("continue\r");
    while !folder.names().iter().any(|name| !folder.get(name).is_empty()) {
        std::thread::yield_now();
    }
    terminal.send("\x03");
    terminal.wait_for("(spectris) ");
    assert!(terminal.enter("print 6*7").contains("42"));
    terminal.send("\x04");
    terminal.wait_for("status 0");
    assert!(folder.get("busy.txt").len() > 1000);
}

#[test]
#[ignore = "needs util-linux's script"]
fn it_says_when_a_watched_file_has_been_opened_again() {
    let folder = Folder::with("a.bas", "10 STOP");
    let mut terminal = Terminal::open(&folder, "a.bas --watch --headless --debug", "");
    terminal.wait_for("(spectris) ");
    folder.put("a.bas", "10 PRINT 1");
    terminal.wait_for("a.bas has changed, so it starts again");
}

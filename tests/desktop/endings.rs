//! Work outlives the X server and the process.

use crate::desk::{Desk, eventually};
use crate::support::{recorded_frames, signal};
use crate::window::{NEWS, has_message};

const COPY: &str = "data/spectris/unsaved/spectris.bas";
const WORK: &[u8] = b"10 PRINT \"my work\"\n";

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_lost_display_and_two_signals_keep_the_program_and_all_of_the_recording() {
    for (name, loses_display) in
        [("a.wav", true), ("a.gif", true), ("a.rzx", true), ("a.gif", false)]
    {
        let desk = Desk::new();
        let mut spectris = desk.open(&[]);
        spectris.run(&format!("record {name}; wait 60; type 10 PRINT \"my work\""));
        match loses_display {
            true => signal(&desk.server.0, "KILL"),
            false => signal(&spectris.process.0, "HUP HUP"),
        }
        let (status, messages) = spectris.ending();
        assert_eq!(status, Some(if loses_display { 2 } else { 130 }), "{messages}");
        assert_eq!(messages.contains("the display was lost"), loses_display, "{messages}");
        assert_eq!(desk.folder.get(COPY), WORK);
        assert!(recorded_frames(&desk.folder, name) >= 55, "{name}");
    }
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn after_a_kill_the_next_start_offers_the_program_and_one_key_brings_it_back() {
    let desk = Desk::new();
    let mut spectris = desk.open(&[]);
    spectris.run("wait 5");
    desk.xdotool("key shift+F5");
    spectris.run("wait 60");
    desk.type_text("10 PRINT \"my work\"\n");
    desk.xdotool("key F1");
    eventually("the copy", || desk.folder.path(COPY).exists().then_some(()));
    signal(&spectris.process.0, "KILL");
    assert_eq!(spectris.ending().0, None);
    assert_eq!(desk.folder.get(COPY), WORK);
    assert!(recorded_frames(&desk.folder, "spectris-1.gif") >= 25);

    let mut spectris = desk.open(&[]);
    eventually("the offer", || has_message(&desk.screenshot(&spectris), NEWS).then_some(()));
    desk.xdotool("key shift+Home");
    desk.type_text("run\n");
    assert_eq!(spectris.run("wait-for 0 OK, 10:1; text")[0], "my work");
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn what_was_saved_to_a_disk_is_there_after_a_kill_and_the_image_is_unchanged() {
    let desk = Desk::new();
    desk.folder.put("a.bas", "10 PRINT \"ready\"");
    desk.folder.run(&["convert", "a.bas", "a.dsk"]).quiet();
    let image = desk.folder.get("a.dsk");
    let mut spectris = desk.open(&["a.dsk"]);
    spectris.run("wait-for ready; type SAVE \"scores\" CODE 0,9; wait-for 0 OK; wait 110");
    signal(&spectris.process.0, "KILL");
    assert_eq!(spectris.ending().0, None);
    assert!(desk.folder.get("a.dsk") == image);

    let rows = desk.open(&["a.dsk"]).run("wait-for ready; type CAT; wait-for K free; text");
    assert!(rows.iter().any(|row| row.contains("SCORES")), "{rows:?}");
}

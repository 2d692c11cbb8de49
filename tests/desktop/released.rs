//! The files that the first release's window stored, in `tests/released/window/`, still work.

use crate::desk::{Desk, eventually};

const SETTINGS: &str = include_str!("../released/window/settings.toml");
const RECENT: &str = include_str!("../released/window/recent.txt");
const QUICK_SAVE: &[u8] = include_bytes!("../released/window/quick/sums-294.szx");
const UNSAVED: &str = include_str!("../released/window/unsaved/sums.bas");
const GAME: &[u8] = include_bytes!("../released/written/sums.tap");

/// A desk on which the release has left its data, after a game in `games/sums.tap`.
fn desk_with_data() -> Desk {
    let desk = Desk::new();
    for folder in ["games", "data/spectris/quick", "data/spectris/unsaved"] {
        std::fs::create_dir_all(desk.folder.path(folder)).unwrap();
    }
    let recent = RECENT.replace("{folder}/", desk.folder.path("").to_str().unwrap());
    desk.folder.put("games/sums.tap", GAME);
    desk.folder.put("data/spectris/recent.txt", recent);
    desk.folder.put("data/spectris/quick/sums-294.szx", QUICK_SAVE);
    desk.folder.put("data/spectris/unsaved/sums.bas", UNSAVED);
    desk
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_stored_recent_game_opens_and_finds_its_stored_quick_save() {
    let desk = desk_with_data();
    let mut spectris = desk.open(&[]);
    spectris.run("wait 5");
    // The game is not in the browser's own folder, so only the recent files can offer it.
    desk.xdotool("key F3");
    desk.type_text("sums.tap\n");
    spectris.run("wait-for Number?");
    desk.xdotool("key shift+F3");
    assert_eq!(spectris.run("wait-for Twice is 42; peek 40000"), ["7"]);
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_stored_unsaved_program_is_among_the_recent_files_and_can_be_recovered() {
    for (keys, typed) in [("key F3", "sums.bas\n"), ("key shift+Home", "")] {
        let desk = desk_with_data();
        let mut spectris = desk.open(&[]);
        spectris.run("wait 5");
        desk.xdotool(keys);
        desk.type_text(typed);
        eventually("the program", || spectris.run("find \"never saved\"").pop());
        spectris.run("wait 5; save now.bas");
        assert_eq!(desk.folder.get("now.bas"), UNSAVED.as_bytes(), "{keys}");
    }
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn every_stored_setting_is_read() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.folder.path("config/spectris")).unwrap();
    desk.folder.put("config/spectris/settings.toml", SETTINGS);
    let mut spectris = desk.open(&[]);
    spectris.run("wait 5");
    // The small border, at a scale of 4.
    assert_eq!(desk.screenshot(&spectris).width, 288 * 4);

    // The menu moves a setting on from the value that was read. No stored value is the default,
    // so a setting that was not read would end as the stored value, and not as the next.
    for (row, next) in [
        ("joystick", r#"joystick = "cursor""#),
        ("volume", "volume = 60"),
        ("mute", "mute = false"),
        ("stereo", r#"stereo = "acb""#),
        ("border", r#"border = "none""#),
        ("scanlines", r#"filter = "television""#),
        ("scale", "scale = 5"),
        ("assist", "key-assist = true"),
    ] {
        desk.xdotool(if row == "joystick" { "key ctrl+F1" } else { "key F4" });
        desk.type_text(&format!("{row}\n"));
        eventually(next, || {
            let file = String::from_utf8(desk.folder.get("config/spectris/settings.toml")).unwrap();
            file.lines().any(|line| line == next).then_some(())
        });
        desk.xdotool("key Escape");
    }
    desk.xdotool("key F10");
    assert_eq!(spectris.ending(), (Some(0), String::new()));
}

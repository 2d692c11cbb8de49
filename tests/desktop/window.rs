use crate::desk::{Desk, Screenshot, Spectris, eventually};
use crate::support::{ROM, TETRIS, block, png_pixels};

/// Waits until the window shows the machine's own picture, with each pixel a square of `scale`.
fn showing_picture(
    desk: &Desk,
    spectris: &mut Spectris,
    (left, top): (usize, usize),
    scale: usize,
) -> Screenshot {
    spectris.run("save picture.png");
    let picture = png_pixels(&desk.folder.get("picture.png"));
    eventually("the picture", || {
        let shot = desk.screenshot(spectris);
        let matches = |(x, y): (usize, usize)| {
            shot.pixels.get((top + y) * shot.width + left + x)
                == Some(&picture[y / scale * 320 + x / scale])
        };
        (0..240 * scale)
            .flat_map(|y| (0..320 * scale).map(move |x| (x, y)))
            .all(matches)
            .then_some(shot)
    })
}

/// Whether a line of the hint, below a picture of 960x720, has `text` in the ROM's font.
fn hint_has(shot: &Screenshot, text: &str) -> bool {
    let background = shot.pixels[shot.pixels.len() - 1];
    let is_lit = |x: usize, y: usize| {
        ROM[0x3C00 + 8 * usize::from(text.as_bytes()[x / 8]) + y] << (x % 8) & 0x80 != 0
    };
    let is_at = |left: usize, top: usize| {
        (0..8 * text.len()).all(|x| {
            (0..8).all(|y| {
                (shot.pixels[(top + 2 * y) * 960 + left + 2 * x] != background) == is_lit(x, y)
            })
        })
    };
    (720..shot.height - 15).any(|top| (0..960 - 16 * text.len()).any(|left| is_at(left, top)))
}

/// The grounds of the two kinds of message.
pub const NEWS: [u8; 3] = [0x2B, 0x30, 0x40];
const ERROR: [u8; 3] = [0xA8, 0x1E, 0x24];

/// Whether a message of this kind is at the top of the window. The app's own tests check the words.
pub fn has_message(shot: &Screenshot, ground: [u8; 3]) -> bool {
    shot.pixels[..100 * shot.width].iter().filter(|&&pixel| pixel == ground).count() > 1000
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_newcomer_sees_the_hint_types_run_30_and_plays() {
    let desk = Desk::new();
    let mut spectris = desk.open(&["tetris.tap"]);
    spectris.run("wait-for 0 OK, 0:1; wait 5");
    let shot = showing_picture(&desk, &mut spectris, (0, 0), 3);
    assert_eq!((shot.width, shot.height), (960, 760));
    for text in ["Type RUN 30", "O, P move", "Q, S rotate", "SPACE drops"] {
        assert!(hint_has(&shot, text), "{text}");
    }
    assert_eq!(desk.xdotool("getactivewindow getwindowname"), "tetris.tap - spectris\n");

    desk.type_text("RUN 30\n");
    spectris.run("wait-for Score: 0; wait 1s");
    desk.xdotool("key Caps_Lock o Left s space Caps_Lock");
    // Three rows at 1 point each, and then thirteen at 2.
    let screen = spectris.run("wait-for Score: 29; wait 2s; text");
    assert_eq!(screen[18..21], ["L    L         L", "L    LL        L", "L    L         L"]);
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn fast_typing_loses_nothing_on_any_layout() {
    for layout in ["us", "fr", "de"] {
        let desk = Desk::new();
        desk.tool("setxkbmap", &[layout]);
        let mut spectris = desk.open(&[]);
        desk.type_text(
            "10 for n=1 to 2: if n<>1 then print \"Bookkeeper, (1100)!\";n*21\n20 NEXT n\nrunn",
        );
        desk.xdotool("key BackSpace Return");
        assert_eq!(
            spectris.run("wait-for 0 OK, 20:1; text")[0],
            "Bookkeeper, (1100)!42",
            "{layout}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn the_1982_keys_load_and_start_the_game_and_esc_stops_it() {
    for assist in [&[][..], &["--no-key-assist"]] {
        let desk = Desk::new();
        let mut spectris = desk.open(&[&["tetris.tap", "--no-auto-load"], assist].concat());
        desk.xdotool("key j alt+p alt+p Return");
        spectris.run("wait-for 0 OK, 0:1");
        desk.xdotool("key r 3 0 Return");
        spectris.run("wait-for Score: 0");
        desk.xdotool("keydown Escape");
        spectris.run("wait-for BREAK into program");
    }
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_key_stays_down_while_it_is_held_and_comes_up_when_the_focus_goes() {
    let desk = Desk::new();
    let mut spectris = desk.open(&[]);
    spectris.run("type 10 IF IN 65022=191 THEN GO TO 10; type 20 PRINT \"down\"; type 30 IF IN 65022=190 THEN GO TO 30; type RUN");
    desk.xdotool("keydown a");
    // Long enough for X11 to start repeating it.
    assert_eq!(spectris.run("wait-for down; wait 2s; text")[23], "");
    let _other = desk.open(&[]);
    spectris.run("wait-for 0 OK, 30");
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_double_click_on_a_file_that_cannot_be_used_says_so_in_the_window() {
    let desk = Desk::new();
    desk.folder.put("page.tap", "<html>Not found</html>");
    let entry = desk.folder.run(&["generate", "desktop"]).quiet();
    let command = entry.lines().find_map(|line| line.strip_prefix("Exec=spectris ")).unwrap();
    let spectris = desk.open(&Vec::from_iter(command.replace("%f", "page.tap").split(' ')));
    eventually("the error", || has_message(&desk.screenshot(&spectris), ERROR).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_resized_window_stays_sharp() {
    let desk = Desk::new();
    let mut spectris = desk.open(&["--scale", "2"]);
    assert_eq!(showing_picture(&desk, &mut spectris, (0, 0), 2).width, 640);
    desk.xdotool("getactivewindow windowsize --sync 1 1 windowsize --sync 1400 1040");
    showing_picture(&desk, &mut spectris, (60, 10), 4);
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn closing_the_window_in_any_way_is_quiet_and_keeps_the_recording() {
    // Alt+F4 is the window manager's, which may miss xdotool's first keys as it rereads the layout.
    for way in ["key F10", "key alt+F4 sleep 1 key alt+F4", "getactivewindow windowclose"] {
        println!("{way}");
        let desk = Desk::new();
        let mut spectris = desk.open(&[]);
        spectris.run("record a.wav; wait 10");
        desk.xdotool(way);
        assert_eq!(spectris.ending(), (Some(0), String::new()), "{way}");
        assert!(hound::WavReader::open(desk.folder.path("a.wav")).unwrap().duration() > 9000);
    }
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn save_writes_a_new_file_each_time_and_says_where() {
    let desk = Desk::new();
    desk.folder.put("my-game.tap", "someone else's");
    let mut spectris = desk.open(&[]);
    for (line, name) in [("10 PRINT 111", "my-game-2.tap"), ("10 PRINT 222", "my-game-3.tap")] {
        desk.type_text(&format!("{line}\nSAVE \"my/game\" LINE 10\n"));
        spectris.run("wait-for Start tape");
        desk.xdotool("key space");
        spectris.run("wait-for 0 OK; wait 5");
        eventually("the news", || has_message(&desk.screenshot(&spectris), NEWS).then_some(()));
        eventually("the file", || desk.folder.path(name).exists().then_some(()));
        desk.folder.headless(&[name, "-m", "48"], &format!("wait-for {}", &line[9..])).quiet();
    }
    assert_eq!(desk.folder.get("my-game.tap"), b"someone else's");
    desk.xdotool("key F10");
    let (status, messages) = spectris.ending();
    assert!(
        status == Some(0) && messages.contains(desk.folder.path("my-game-3.tap").to_str().unwrap()),
        "{messages}"
    );
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_long_load_shows_its_progress_and_ends_at_the_prompt() {
    let desk = Desk::new();
    // Half an hour of blocks that the ROM has to pass over.
    desk.folder.put("long.tap", [block(0xFF, &[0x55; 40_000]).repeat(8), TETRIS.to_vec()].concat());
    let mut spectris = desk.open(&["long.tap", "--no-traps"]);
    eventually("the progress", || {
        hint_has(&desk.screenshot(&spectris), "Loading the tape").then_some(())
    });
    eventually("the prompt", || spectris.run("text").concat().contains("0 OK").then_some(()));
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn a_watched_listing_runs_again_when_saved_and_a_mistake_shows_in_the_window() {
    let desk = Desk::new();
    desk.folder.put("a.bas", "10 PRNT 1\n");
    let mut spectris = desk.open(&["a.bas", "--watch", "--run"]);
    let shows_mistake = |spectris: &Spectris| has_message(&desk.screenshot(spectris), ERROR);
    eventually("the mistake", || shows_mistake(&spectris).then_some(()));
    desk.folder.put("a.bas", "10 PRINT 111\n20 GO TO 20\n");
    spectris.run("wait-for 111");
    eventually("the usual hint", || (!shows_mistake(&spectris)).then_some(()));
    desk.folder.put("a.bas", "10 PRNT 2\n");
    eventually("the mistake", || shows_mistake(&spectris).then_some(()));
    spectris.run("expect 111");
    desk.folder.put("a.bas", "10 PRINT 222\n");
    assert!(!spectris.run("wait-for 222; text").concat().contains("111"));
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn the_arrows_are_a_joystick_to_a_program_that_reads_one_and_cursor_keys_to_the_editor() {
    let desk = Desk::new();
    let mut spectris = desk.open(&[]);
    spectris.run("type 1 PRINT AT 0,0;\"<\";IN 31;\",\";CODE INKEY$;\">   \": GO TO 1; type RUN; wait-for <0,0>");
    desk.xdotool("keydown Up keydown Tab");
    spectris.run("wait-for <24,0>");
    desk.xdotool("keyup Up keyup Tab");
    spectris.run("wait-for <0,0>; press caps+space; wait-for BREAK");
    desk.type_text("print 13");
    desk.xdotool("key Left 2 Return");
    spectris.run("wait-for 123");
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn holding_f12_undoes_a_mistake_and_leaves_no_key_held() {
    let desk = Desk::new();
    // The history starts with the program running, so no rewind can go too far.
    let program = "1 BORDER 2: PRINT AT 0,0;\"<\";CODE INKEY$;\">  \": GO TO 1";
    let steps = format!("type {program}; type RUN; wait-for <0>; save running.szx");
    desk.folder.headless(&[], &steps).quiet();
    let mut spectris = desk.open(&["running.szx"]);
    spectris.run("wait-for <0>");
    desk.xdotool("keydown a");
    spectris.run("wait-for <97>; wait 4s");
    desk.xdotool("keyup a");
    spectris.run("reset; expect 1982");
    let border = || {
        let shot = desk.screenshot(&spectris);
        shot.pixels[shot.height / 2 * shot.width]
    };
    eventually("the white border of a reset", || (border() == [0xD7; 3]).then_some(()));
    desk.xdotool("keydown F12");
    eventually("the notice", || has_message(&desk.screenshot(&spectris), NEWS).then_some(()));
    eventually("the program's red border", || (border() == [0xD7, 0, 0]).then_some(()));
    desk.xdotool("keyup F12");
    spectris.run("wait-for <0>");
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn the_kempston_mouse_follows_the_pointer_and_its_button() {
    let desk = Desk::new();
    let mut spectris = desk.open(&["--kempston-mouse", "--scale", "3"]);
    let window = spectris.window.clone();
    let mut read_after = |actions: &str| -> Vec<u8> {
        desk.xdotool(actions);
        let steps = "wait 25; type PRINT IN 64479'IN 65503'IN 64223; wait 5; text";
        spectris.run(&format!("type CLS; {steps}"))[..3]
            .iter()
            .map(|it| it.parse().unwrap())
            .collect()
    };
    let before = read_after(&format!("mousemove --window {window} 300 300"));
    let after = read_after(&format!("mousemove --window {window} 330 240 mousedown 1"));
    let moved = [0, 1].map(|axis| after[axis].wrapping_sub(before[axis]));
    assert_eq!((moved, before[2], after[2]), ([10, 20], 0xFF, 0xFD));
}

use crate::desk::{Desk, Spectris, eventually};
use crate::support::TETRIS;

/// Presses and releases the button at once, as a touchpad's tap does.
fn click(desk: &Desk, spectris: &Spectris, x: u32, y: u32) {
    let window = &spectris.window;
    desk.xdotool(&format!("mousemove --window {window} {x} {y} mousedown 1 mouseup 1"));
}

/// Clicks P, the ten digits and ENTER on the keyboard, and then the hint and the menu's last row.
pub fn clicks_are_never_lost(desk: &Desk, spectris: &mut Spectris) {
    spectris.run("wait 5");
    desk.xdotool("key shift+F1");
    spectris.run("wait 10");
    let digits = (0..10).map(|place| (50 + place * 865 / 10, 450));
    for (x, y) in [(870, 520)].into_iter().chain(digits).chain([(890, 590)]) {
        click(desk, spectris, x, y);
    }
    assert_eq!(spectris.run("wait-for 0 OK; text")[0], "1.2345679E+9");
    click(desk, spectris, 480, 740);
    click(desk, spectris, 480, 490);
    assert_eq!(spectris.ending(), (Some(0), String::new()));
}

#[test]
#[ignore = "needs Xvfb, Openbox, xdotool and xclip"]
fn the_main_paths_work_on_a_us_and_a_french_keyboard() {
    for layout in ["us", "fr"] {
        let desk = Desk::new();
        desk.tool("setxkbmap", &[layout]);
        desk.folder.put("maze-1.tap", "not this one");
        desk.folder.put("maze-2.tap", TETRIS);
        let mut spectris = desk.open(&[]);
        spectris.run("wait 5");
        desk.xdotool("key F1");
        desk.type_text("open\nmaze-2\n");
        spectris.run("wait-for 0 OK, 0:1");
        // The title changes with the next picture, which may come after the script's answer.
        eventually("the game's name in the title", || {
            (desk.xdotool("getactivewindow getwindowname") == "maze-2.tap - spectris\n")
                .then_some(())
        });

        spectris.run("poke 40000 7");
        desk.xdotool("key shift+F2 F5");
        spectris.run("wait-for 1982");
        desk.xdotool("key shift+F3");
        assert_eq!(spectris.run("wait-for 0 OK; peek 40000"), ["7"]);

        let _owner = desk.copy("10 PRINT \"pasted £\";6*7\n20 STOP\n");
        desk.xdotool("key shift+Insert");
        desk.type_text("run\n");
        spectris.run("wait-for pasted £42");

        desk.xdotool("key shift+F4 F10");
        let (status, messages) = spectris.ending();
        assert!(status == Some(0) && messages.contains("maze-2-1.png"), "{layout}: {messages}");
        assert!(desk.folder.get("data/spectris/unsaved/maze-2.bas").starts_with(b"10 PRINT"));
    }
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn the_mouse_works_the_keyboard_and_the_menu() {
    let desk = Desk::new();
    clicks_are_never_lost(&desk, &mut desk.open(&[]));
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn settings_last_a_flag_beats_them_and_f11_fills_the_screen() {
    let desk = Desk::new();
    let mut spectris = desk.open(&[]);
    spectris.run("wait 5");
    desk.xdotool("key F4");
    desk.type_text("scale\n");
    eventually("the new scale", || (desk.screenshot(&spectris).width == 1280).then_some(()));
    desk.xdotool("key F10");
    spectris.ending();
    let larger = desk.open(&[]);
    assert_eq!(desk.screenshot(&larger).width, 1280);
    let smaller = desk.open(&["--scale", "2"]);
    assert_eq!(desk.screenshot(&smaller).width, 640);
    // In full screen the last pixel is the border's, and in a window it is the hint's.
    for expected in [(1920, [0xD7; 3]), (640, [0x18, 0x18, 0x1C])] {
        desk.xdotool("key F11");
        eventually("the new size", || {
            let shot = desk.screenshot(&smaller);
            ((shot.width, shot.pixels[shot.pixels.len() - 1]) == expected).then_some(())
        });
    }
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn the_wheel_moves_in_a_menu() {
    let desk = Desk::new();
    let mut spectris = desk.open(&[]);
    desk.xdotool(&format!("mousemove --window {} 20 20", spectris.window));
    spectris.run("wait 10");
    desk.xdotool("key F1 sleep 0.5 click --repeat 3 5 sleep 0.5 key Return");
    assert_eq!(spectris.ending(), (Some(0), String::new()));
}

use crate::desk::{Desk, Spectris, eventually};
use crate::support::TETRIS;

/// minifb only polls the mouse.
fn click(desk: &Desk, spectris: &Spectris, x: u32, y: u32) {
    let window = &spectris.window;
    desk.xdotool(&format!(
        "mousemove --window {window} {x} {y} sleep 0.2 mousedown 1 sleep 0.2 mouseup 1 sleep 0.2"
    ));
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
        assert_eq!(desk.xdotool("getactivewindow getwindowname"), "maze-2.tap - spectris\n");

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
    let mut spectris = desk.open(&[]);
    spectris.run("wait 5");
    desk.xdotool("key shift+F1");
    // P, 7 and ENTER.
    for (x, y) in [(900, 570), (620, 510), (900, 620)] {
        click(&desk, &spectris, x, y);
    }
    assert_eq!(spectris.run("wait-for 0 OK; text")[0], "7");
    // The hint, and then the menu's last entry.
    click(&desk, &spectris, 480, 740);
    click(&desk, &spectris, 480, 640);
    assert_eq!(spectris.ending(), (Some(0), String::new()));
}

#[test]
#[ignore = "needs Xvfb, Openbox and xdotool"]
fn settings_last_a_flag_beats_them_and_f11_fills_the_screen() {
    let desk = Desk::new();
    let mut spectris = desk.open(&[]);
    spectris.run("wait 5");
    desk.xdotool("key F4");
    desk.type_text("scale\n");
    desk.xdotool("key F10");
    spectris.ending();
    let larger = desk.open(&[]);
    assert_eq!(desk.screenshot(&larger).width, 1280);
    let smaller = desk.open(&["--scale", "2"]);
    assert_eq!(desk.screenshot(&smaller).width, 640);
    for width in [1920, 640] {
        desk.xdotool("key F11");
        eventually("the new size", || (desk.screenshot(&smaller).width == width).then_some(()));
    }
}

use crate::desk::{Desk, eventually};
use crate::support::terminal::Terminal;

#[test]
#[ignore = "needs Xvfb, Openbox, xdotool and util-linux's script"]
fn a_key_breaks_in_the_window_shows_the_beam_and_closing_it_mends_the_terminal() {
    let desk = Desk::new();
    let mut terminal =
        Terminal::open(&desk.folder, "--no-sound -e 'type BORDER 1' -e 'print 123'", &desk.display);
    terminal.wait_for("123");
    let window = desk.xdotool("search --sync --onlyvisible --name ^spectris$").trim().to_owned();
    desk.xdotool(&format!("windowactivate --sync {window} key shift+F10"));
    terminal.wait_for("(spectris) ");

    // LD A,2; OUT (254),A; JR to itself: a red border, stopped half way down the frame.
    for step in [
        "wait 1",
        "poke 0x8000 62 2 211 254 24 254",
        "set pc 0x8000",
        "set iff1 0",
        "break 0x8004 if tstate > 35000",
        "c",
    ] {
        terminal.enter(step);
    }
    eventually("the border to be red above the beam and blue below", || {
        let shot = desk.screenshot_of(&window);
        let [top, bottom] = [100, 600].map(|line| shot.pixels[line * shot.width + 10]);
        (top[0] > 100 && top[2] == 0 && bottom[0] == 0 && bottom[2] > 100).then_some(())
    });
    desk.xdotool("key F10");
    terminal.wait_for("status 0");
    terminal.wait_for(" icanon");
}

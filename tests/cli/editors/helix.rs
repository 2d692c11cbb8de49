//! Both servers in a real editor, which is set up as the manual says.

use crate::support::Folder;
use crate::support::tmux::Tmux;

const MANUAL: &str = include_str!("../../../docs/editors.md");
const GAME: &str = "10 LET lives=3\n20 GO SUB 100\n30 STOP\n100 LET lives=lives*14\n110 RETURN\n";

#[test]
#[ignore = "needs tmux and Helix"]
fn helix_marks_a_mistake_stops_at_a_breakpoint_steps_and_shows_a_variable() {
    let folder = Folder::with("game.bas", GAME);
    let settings = MANUAL.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    std::fs::create_dir(folder.path("helix")).unwrap();
    folder.put("helix/languages.toml", settings);
    let tmux = Tmux::with_shell(folder);
    tmux.enter("PATH=$(dirname \"$PROGRAM\"):$PATH hx game.bas");
    tmux.wait_for("110 RETURN");

    tmux.press("r +");
    tmux.wait_for("● 1");
    tmux.press("u");
    tmux.until("clean listing", |screen| !screen.contains('●'));

    tmux.press("4 G Space G b");
    tmux.wait_for("Toggle breakpoint");
    // Any key that came straight after Escape would be taken for one with Alt.
    tmux.press("Escape");
    tmux.until("closed menu", |screen| !screen.contains("Toggle breakpoint"));
    tmux.enter(":debug-start run game.bas");
    let wait_at = |line: &str| {
        tmux.until(line, |screen| screen.lines().any(|row| row.contains('▶') && row.contains(line)))
    };
    wait_at("100 LET lives");
    tmux.press("Space G n");
    wait_at("110 RETURN");
    tmux.press("v");
    tmux.wait_for("lives = 42");
}

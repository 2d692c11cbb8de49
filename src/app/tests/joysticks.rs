//! The arrows and the gamepads, with made-up events.

use super::*;
use HostEvent::{Down, Gamepad, Up};

/// Shows the Kempston's byte, and the five keys that the ULA has in each half-row.
const SCANNER: &str = "#autostart 1\n1 FOR r=0 TO 7: POKE 40000+r,IN (65534-256*2^r+.1): NEXT r: POKE 40008,IN 31: GO TO 1";
const HALF_ROWS: [&str; 8] =
    ["^ZXCV", "ASDFG", "QWERT", "12345", "09876", "POIUY", "\nLKJH", " $MNB"];

impl User {
    fn scanning() -> Self {
        let mut user = Self::new();
        user.put("scan.bas", SCANNER);
        user.put("other.bas", format!("# Another game\n{SCANNER}"));
        user.open("scan.bas");
        user
    }

    /// The keys and the Kempston's byte that the program sees while these are held.
    fn seen(&mut self, presses: &[HostEvent]) -> (String, u8) {
        self.send(presses);
        self.run("wait 2s");
        let is_down = |row: usize, bit: usize| self.peek(40000 + row as u16) & 1 << bit == 0;
        let keys = (0..40).filter(|it| is_down(it / 5, it % 5));
        let seen = (
            keys.map(|it| char::from(HALF_ROWS[it / 5].as_bytes()[it % 5])).collect(),
            self.peek(40008),
        );
        let release = |press: &HostEvent| match *press {
            Down(key) => Up(key),
            Gamepad(pad, button, _) => Gamepad(pad, button, false),
            other => other,
        };
        self.send(&Vec::from_iter(presses.iter().map(release)));
        self.run("wait 1s");
        seen
    }

    fn buttons(&mut self, buttons: &[PadButton]) {
        buttons
            .iter()
            .for_each(|&it| _ = self.send(&[Gamepad(0, it, true), Gamepad(0, it, false)]));
    }
}

fn pad(number: usize, button: PadButton) -> HostEvent {
    Gamepad(number, button, true)
}

#[test]
fn a_preset_is_one_key_away_and_is_remembered_for_that_game_alone() {
    let mut user = User::scanning();
    let held = [Down(HostKey::Up), Down(HostKey::Left), Down(HostKey::Tab)];
    assert_eq!(user.seen(&held), (String::new(), 0x1A));
    assert!(user.hint().contains("*Tab* fires"));
    user.keys("Ctrl+F1");
    user.tap(&[HostKey::Left, HostKey::Escape]);
    assert_eq!(user.seen(&held), ("QO ".into(), 0));
    assert!(user.hint().contains("Q A O P  *Tab* fires SPACE"), "{}", user.hint());

    let mut user = User::in_folder(user.folder);
    user.open("other.bas");
    assert_eq!(user.seen(&held), (String::new(), 0x1A));
    user.open("scan.bas");
    assert_eq!(user.seen(&[pad(0, PadButton::Down), pad(0, PadButton::B)]), ("AM".into(), 0));
}

#[test]
fn any_keys_can_be_given_by_pressing_them_and_esc_leaves_the_old_ones() {
    let mut user = User::scanning();
    user.keys("F1");
    user.enter("define player 1\n");
    user.tap(&[HostKey::Main(b'w'), HostKey::Escape]);
    user.enter("\n");
    let keys = [b'k', b'm'].map(HostKey::Main);
    user.tap(&[
        keys[0],
        keys[1],
        HostKey::LeftShift,
        HostKey::RightCtrl,
        HostKey::Enter,
        HostKey::Tab,
    ]);
    user.keys("F1");
    assert_eq!(user.seen(&[Down(HostKey::Up), Down(HostKey::Left)]).0, "^K");
    let mut user = User::in_folder(user.folder);
    user.open("scan.bas");
    assert_eq!(user.seen(&[pad(0, PadButton::Right), pad(0, PadButton::B)]).0, "\n$");
}

/// An Interface 2 gives 6 to 0 for left, right, down, up and fire, and 1 to 5 for the second socket.
#[test]
fn two_players_have_a_gamepad_each() {
    let mut user = User::scanning();
    let held = [
        pad(0, PadButton::Right),
        pad(1, PadButton::Left),
        pad(1, PadButton::Up),
        pad(1, PadButton::A),
    ];
    assert_eq!(user.seen(&held), ("145".into(), 0x01));
    user.perform(Action::StepJoystick(0, 3));
    assert_eq!(
        user.seen(&[pad(0, PadButton::Right), pad(0, PadButton::Down), pad(1, PadButton::Down)]).0,
        "387"
    );
}

#[test]
fn a_gamepad_alone_can_open_tetris_type_run_30_and_play() {
    use PadButton::*;
    let mut user = User::new();
    user.buttons(&[Start, A, A]);
    user.run("wait-for 0 OK; wait 5");
    // From the 1 key to R, 3, 0 and ENTER.
    user.buttons(&[
        Select, Down, Right, Right, Right, A, Up, Left, A, Left, Left, Left, A, Down, Down, A, B,
    ]);
    user.run("wait-for Score: 0; wait 1s");
    assert!(!user.app.actions.framing().has_keyboard);
    user.buttons(&[A]);
    // The listing gives a dropped piece two points for each of its 17 rows, and any other piece one.
    user.run("wait 8s; expect Score: 34");
}

#[test]
fn a_held_direction_repeats_in_a_menu_and_the_shoulders_move_in_time() {
    let mut user = User::new();
    let second = Duration::from_secs(1);
    user.keys("F4");
    user.send(&[pad(0, PadButton::Down)]);
    (0..19).for_each(|_| user.turn());
    assert_eq!(user.selection(), "Scaling");
    (0..6).for_each(|_| user.turn());
    user.send(&[Gamepad(0, PadButton::Down, false)]);
    (0..50).for_each(|_| user.turn());
    assert_eq!(user.selection(), "Television or scanlines");
    user.buttons(&[PadButton::B]);
    assert!(user.frames_in(&[pad(0, PadButton::RightShoulder)], second) > 490);
    user.send(&[Gamepad(0, PadButton::RightShoulder, false)]);
    assert!(user.frames_in(&[pad(0, PadButton::LeftShoulder)], second) < -140);
}

#[test]
fn a_tap_of_the_mouse_lasts_long_enough_for_a_program_to_see() {
    let mut user = User::new();
    user.run("type 1 LET x=IN 64479; type 2 IF IN 64223=255 THEN GO TO 2");
    let mut snapshot = user.session.emulator().machine().snapshot();
    snapshot.add_ons.mouse = Some(Default::default());
    user.session.apply(Command::OpenSnapshot(snapshot.into()));
    user.run("wait 10; type RUN; wait 20");
    user.send(
        &[true, false]
            .map(|it| HostEvent::MouseButton(crate::hardware::machine::MouseButton::Left, it)),
    );
    user.run("wait 10; expect 0 OK");
    assert_eq!(user.session.emulator().machine().add_ons().mouse.unwrap().pressed, 0);
}

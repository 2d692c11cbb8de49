//! The Automatic joystick, and a gamepad at a game's menu.

use super::*;
use crate::testing::games::Act::{Fire, Left, Right};
use crate::testing::games::{Act, Kind, PLACE, game, loader};
use HostEvent::{Down, Gamepad, Up};

/// Counts the presses of fire on the Kempston at 40000.
const COUNTER: &str = "#autostart 1\n1 IF IN 31<>16 THEN GO TO 1\n2 POKE 40000,PEEK 40000+1\n3 IF IN 31=16 THEN GO TO 3\n4 GO TO 1";

fn sideways(left: &str, right: &str) -> String {
    game(Kind::Plain, &[(Left, Some(left)), (Right, Some(right)), (Fire, Some("m"))])
}

impl User {
    fn playing(listing: &str) -> Self {
        let mut user = Self::new();
        user.put("game.bas", listing);
        user.open("game.bas");
        user.run("wait 4s");
        user.live(&[], 50);
        user
    }

    /// Gives the app events and lets it run frames, on a host that has all the spare time it wants.
    fn live(&mut self, events: &[HostEvent], frames: u32) {
        self.frames_in(events, TURN);
        for _ in 1..frames {
            self.frames_in(&[], TURN);
            self.app.use_spare_time(Duration::MAX, || Duration::ZERO, &mut self.session);
        }
    }

    /// How many cells to the right the player goes while `key` is held.
    fn steps_with(&mut self, key: HostKey) -> i8 {
        let before = self.peek(PLACE);
        self.live(&[Down(key)], 20);
        self.live(&[Up(key)], 10);
        self.peek(PLACE).wrapping_sub(before) as i8
    }

    fn tap_button(&mut self, button: PadButton) {
        self.live(&[Gamepad(0, button, true)], 2);
        self.live(&[Gamepad(0, button, false)], 40);
    }
}

#[test]
fn the_arrows_play_a_game_with_its_own_keys_and_do_so_at_once_on_another_day() {
    let mut user = User::playing(&sideways("j", "l"));
    assert!(user.hint().contains("*J L*, *M* fires"), "{}", user.hint());
    assert!(user.steps_with(HostKey::Left) < 0 && user.steps_with(HostKey::Right) > 0);

    let mut user = user.killed();
    user.open("game.bas");
    user.run("wait 4s");
    let before = user.peek(PLACE);
    user.send(&[Down(HostKey::Left)]);
    user.run("wait 20");
    assert!(user.peek(PLACE) < before);
}

#[test]
fn a_mapping_that_the_player_chose_wins() {
    let mut user = User::playing(&sideways("j", "l"));
    user.perform(Action::StepJoystick(0, 1));
    assert_eq!(user.steps_with(HostKey::Left), 0);
}

#[test]
fn the_arrows_follow_a_game_whose_keys_change_but_a_held_key_stays_as_it_was() {
    let mut user = User::playing(&sideways("j", "l"));
    user.live(&[Down(HostKey::Left)], 2);
    // The tests of J and L become tests of H and K, which are in the same half-row.
    let test_of_j =
        (32768..).find(|&at| [user.peek(at - 1), user.peek(at)] == [0xE6, 0x08]).unwrap();
    let test_of_l =
        (32768..).find(|&at| [user.peek(at - 1), user.peek(at)] == [0xE6, 0x02]).unwrap();
    user.run(&format!("poke {test_of_j} 16; poke {test_of_l} 4"));
    user.live(&[], 150);
    assert!(user.hint().contains("*H K*"), "{}", user.hint());
    let held = user.session.emulator().machine().keys();
    assert_eq!(Vec::from_iter(held.iter().map(|key| key.legend())), b"j");
    user.live(&[Up(HostKey::Left)], 10);
    assert!(user.steps_with(HostKey::Left) < 0);
}

#[test]
fn the_hint_stays_while_the_game_heeds_only_a_key_that_is_not_a_control() {
    let acts = [(Left, Some("j")), (Right, Some("l")), (Act::Restart, Some("t"))];
    let mut user = User::playing(&game(Kind::Plain, &acts));
    // With masks of 0, the game reads neither J nor L.
    for mask in [0x08, 0x02] {
        let test = (32768..).find(|&at| [user.peek(at - 1), user.peek(at)] == [0xE6, mask]);
        user.run(&format!("poke {} 0", test.unwrap()));
    }
    user.live(&[], 150);
    assert_eq!(user.app.actions.found_keys().active().listed().len(), 1);
    assert!(user.hint().contains("*J L*"), "{}", user.hint());
}

#[test]
fn trying_up_finds_a_key_that_the_game_has_only_now_begun_to_read() {
    let acts =
        [(Left, Some("j")), (Right, Some("l")), (Act::Up, Some("e")), (Act::Down, Some("d"))];
    let listing = game(Kind::Plain, &acts);
    let mut user = User::new();
    user.put("game.bas", &listing);
    user.open("game.bas");
    user.run("wait 4s");
    // E and D each have bit 2 of their half-rows. With a mask of 0, the game reads neither.
    let is_mask = |&at: &u16| [user.peek(at - 1), user.peek(at)] == [0xE6, 0x04];
    let masks = Vec::from_iter((32768..32900).filter(is_mask));
    let set_masks = |user: &mut User, mask| {
        for at in &masks {
            user.run(&format!("poke {at} {mask}"));
        }
    };
    set_masks(&mut user, 0);
    user.live(&[], 2000);
    set_masks(&mut user, 4);
    user.live(&[], 100);
    assert!(user.hint().contains("*J L*"), "{}", user.hint());
    assert_eq!(user.steps_with(HostKey::Up), 0);
    assert!(user.hint().contains("*E D J L*"), "{}", user.hint());
    assert_ne!(user.steps_with(HostKey::Up), 0);
}

#[test]
fn a_gamepad_alone_gets_past_any_key_and_a_menu() {
    let acts = [(Left, Some("j")), (Right, Some("l"))];
    let mut user = User::playing(&format!(
        "#autostart 1\n{}\n30 PRINT \"Press any key\": PAUSE 0: CLS : PRINT \"1 Help  2 Play\"\n\
         40 IF INKEY$=\"1\" THEN PRINT AT 2,0;\"No help\"\n50 IF INKEY$<>\"2\" THEN GO TO 40\n60 RANDOMIZE USR 32768",
        loader(Kind::Plain, &acts)
    ));
    user.tap_button(PadButton::A);
    user.run("expect 2 Play");
    assert!(user.hint().contains("Keys: *1 2*"), "{}", user.hint());
    user.tap_button(PadButton::A);
    assert_eq!(user.scene().key_row.unwrap().names, ["1", "2"]);
    user.tap_button(PadButton::Right);
    user.tap_button(PadButton::A);
    assert_eq!(user.scene().key_row, None);
    assert!(user.steps_with(HostKey::Left) < 0);
}

#[test]
fn a_gamepad_starts_a_second_game_from_a_menu_in_which_a_direction_is_a_choice() {
    let acts = [(Left, Some("j")), (Right, Some("l"))];
    let mut user = User::playing(&format!(
        "#autostart 1\n{}\n30 RANDOMIZE USR 32768: POKE 32768,118: CLS : PRINT \"2 Play  J Joystick\"\n\
         40 IF INKEY$=\"j\" THEN PRINT AT 2,0;\"None\"\n50 GO TO 40-10*(INKEY$=\"2\")",
        loader(Kind::Plain, &acts)
    ));
    assert!(user.hint().contains("*J L*"), "{}", user.hint());
    // The game's first instruction becomes a RET.
    user.run("poke 32768 201");
    user.live(&[], 150);
    user.tap_button(PadButton::A);
    assert_eq!(user.scene().key_row.unwrap().names, ["2", "J"]);
    user.tap_button(PadButton::A);
    assert!(user.steps_with(HostKey::Left) < 0);
}

#[test]
fn a_gamepad_defines_a_usable_set_of_keys() {
    let mut user = User::playing(
        "#autostart 1\n1 FOR n=0 TO 5: PRINT \"Key \";n;\": \";\n2 IF INKEY$=\"\" THEN GO TO 2\n\
         3 POKE 40000+n,CODE INKEY$: PRINT CHR$ PEEK (40000+n)\n4 IF INKEY$<>\"\" THEN GO TO 4\n5 NEXT n\n6 GO TO 6",
    );
    for button in [
        PadButton::Up,
        PadButton::Down,
        PadButton::Left,
        PadButton::Right,
        PadButton::A,
        PadButton::A,
    ] {
        user.live(&[Gamepad(0, button, true)], 10);
        user.live(&[Gamepad(0, button, false)], 40);
    }
    assert_eq!(Vec::from_iter((40000..40006).map(|at| user.peek(at))), b"qaopm ");
}

#[test]
fn the_arrows_are_the_cursor_keys_at_an_input() {
    let mut user = User::playing("#autostart 1\n1 INPUT a$: PRINT \"Got \";a$");
    for key in [HostKey::Main(b'b'), HostKey::Left, HostKey::Main(b'a'), HostKey::Enter] {
        user.live(&[Down(key)], 4);
        user.live(&[Up(key)], 20);
    }
    user.run("expect Got ab");
}

#[test]
fn an_arrow_does_not_press_caps_shift_in_a_game_that_it_would_pause() {
    let mut user = User::playing(
        "#autostart 1\n1 IF IN 65278<>190 THEN GO TO 1\n2 POKE 40000,1: PRINT \"Paused\"\n3 GO TO 3",
    );
    user.live(&[Down(HostKey::Left)], 10);
    assert_eq!(user.peek(40000), 0);
    user.live(&[Up(HostKey::Left), Down(HostKey::LeftShift)], 20);
    assert_eq!(user.peek(40000), 1);
}

#[test]
fn w_a_s_d_can_be_the_joystick() {
    let mut user = User::playing(&sideways("j", "l"));
    assert_eq!(user.steps_with(HostKey::Main(b'a')), 0);
    user.perform(Action::Change(Setting::PcKeys));
    assert!(user.steps_with(HostKey::Main(b'a')) < 0 && user.steps_with(HostKey::Main(b'd')) > 0);
}

#[test]
fn autofire_presses_again_every_eight_frames() {
    let mut user = User::playing(COUNTER);
    user.live(&[Down(HostKey::Tab)], 80);
    assert_eq!(user.peek(40000), 1);
    user.live(&[Up(HostKey::Tab)], 5);
    user.perform(Action::Change(Setting::Autofire));
    user.live(&[Down(HostKey::Tab)], 80);
    assert!((10..=12).contains(&user.peek(40000)), "{}", user.peek(40000));
}

//! A Mac's keyboard, with the events that minifb's source shows it to give.

use super::*;
use HostEvent::{Character, Down, Up};
use HostKey::{LeftAlt, LeftSuper, Main};

fn mac_user() -> User {
    User::set_up(TempDir::new().unwrap(), |setup| setup.abilities.keys = KeyScheme::Mac)
}

/// No release comes for a key that is pressed with Command.
fn command(letter: u8) -> [HostEvent; 4] {
    [Down(LeftSuper), Down(Main(letter)), Character(letter.into()), Up(LeftSuper)]
}

#[test]
fn command_pastes_pauses_steps_and_quits_each_time_and_types_nothing() {
    let mut user = mac_user();
    for _ in 0..2 {
        assert_eq!(user.send(&command(b'v')), Some(Request::Clipboard));
    }
    user.send(&command(b'p'));
    assert!(user.app.actions.is_stopped(&user.session));
    assert_eq!(user.frames_in(&command(b'n'), Duration::from_secs(1)), 1);
    user.send(&command(b'p'));
    user.send(&command(b'z'));
    user.run("wait 20");
    assert!(
        !user.app.actions.is_stopped(&user.session) && user.session.emulator().is_at_empty_prompt()
    );
    assert_eq!(user.send(&command(b'q')), Some(Request::Quit));
    assert_eq!(User::new().send(&command(b'q')), None);
}

#[test]
fn the_menu_names_keys_that_a_mac_has() {
    let mut user = mac_user();
    user.keys("F1");
    user.enter("paste");
    assert_eq!(user.panel().selection().unwrap().note, "Cmd+V");
}

#[test]
fn option_is_symbol_shift_unless_it_gives_a_sign_that_the_user_means() {
    let mut user = mac_user();
    user.enter("print \"");
    for (key, sign) in [
        (b'l', '¬'),
        (b'k', '˚'),
        (b'j', '∆'),
        (b'p', 'π'),
        (b'p', 'π'),
        (b'3', '£'),
        (b'l', '@'),
        (b'p', 'π'),
    ] {
        user.send(&[Down(LeftAlt), Down(Main(key)), Character(sign), Up(Main(key)), Up(LeftAlt)]);
    }
    user.enter("\n");
    user.run("wait-for 0 OK; expect =+-\"£@");
}

#[test]
fn a_key_that_was_let_go_under_command_does_not_stick_and_other_modifiers_do_not_stop_fire() {
    let mut user = mac_user();
    user.run("type 1 POKE 40000,IN 31: GO TO 1; type RUN; wait 10");
    user.send(&[Down(HostKey::Tab), Down(HostKey::Up), Up(HostKey::RightCtrl), Up(LeftSuper)]);
    user.run("wait 10");
    assert_eq!(user.peek(40000), 0x18);
    user.send(&[Down(LeftSuper), Up(LeftSuper)]);
    user.run("wait 10");
    assert_eq!(user.peek(40000), 0);
}

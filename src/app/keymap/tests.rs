//! A person at a PC keyboard, with the events that minifb gives on X11.

use proptest::prelude::*;

use super::HostEvent::{Character, Down, FocusLost, Up};
use super::*;
use crate::basic::keywords;
use crate::emulator::Options;
use crate::firmware::editor;
use crate::testing::{Spectrum, tetris_tape};

const FRAME_MS: u32 = 20;
const PLAIN_CAPS: &str = "0123456789abcdefghijklmnopqrstuvwxyz'`\\,=[-.];/ ";
const SHIFTED_CAPS: &str = ")!@#$%^&*(ABCDEFGHIJKLMNOPQRSTUVWXYZ\"~|<+{_>}:?";

/// The key of a US layout that types this character with no shift.
fn us_key(cap: u8) -> HostKey {
    match cap {
        b' ' => HostKey::Space,
        _ if cap.is_ascii_alphanumeric() => HostKey::Main(cap),
        _ => HostKey::Other(cap.into()),
    }
}

struct Desk {
    spectrum: Spectrum,
    keymap: Keymap,
    milliseconds: u32,
}

impl Desk {
    fn new() -> Self {
        Self::at(Spectrum::new())
    }

    fn bare() -> Self {
        Self::at(Spectrum::with_options(Options { key_assist: false, ..Options::default() }))
    }

    fn at(spectrum: Spectrum) -> Self {
        Self { spectrum, keymap: Keymap::default(), milliseconds: 0 }
    }

    fn send(&mut self, events: &[HostEvent], then_wait: u32) -> &mut Self {
        for command in self.keymap.translate(events) {
            self.spectrum.emulator_mut().apply(command);
        }
        self.milliseconds += then_wait;
        while self.milliseconds >= FRAME_MS {
            self.spectrum.emulator_mut().run_frame();
            self.milliseconds -= FRAME_MS;
        }
        self
    }

    /// Types on a US layout, one key every `period` ms. Shift comes up first, as xdotool has it.
    fn type_at(&mut self, period: u32, text: &str) -> &mut Self {
        for character in text.chars() {
            let shifted = SHIFTED_CAPS.find(character);
            let key = shifted
                .or(PLAIN_CAPS.find(character))
                .map_or(HostKey::Enter, |index| us_key(PLAIN_CAPS.as_bytes()[index]));
            let character = if character == '\n' { '\r' } else { character };
            let skipped = usize::from(shifted.is_none());
            self.send(
                &[Down(HostKey::LeftShift), Down(key), Character(character)][skipped..],
                period / 2,
            );
            self.send(&[Up(HostKey::LeftShift), Up(key)][skipped..], period / 2);
        }
        self
    }

    fn type_text(&mut self, text: &str) -> &mut Self {
        self.type_at(160, text)
    }

    fn tap(&mut self, keys: &[HostKey]) -> &mut Self {
        self.send(&keys.iter().copied().map(Down).collect::<Vec<_>>(), 80);
        self.send(&keys.iter().copied().map(Up).collect::<Vec<_>>(), 120)
    }

    fn line(&mut self) -> Vec<u8> {
        self.send(&[], 200);
        let memory = self.spectrum.emulator().machine().memory();
        [editor::before_cursor(memory), editor::after_cursor(memory)].concat()
    }

    fn matrix(&self) -> Keys {
        self.spectrum.emulator().machine().keys()
    }

    /// A desk whose Spectrum is in a loop of machine code.
    fn in_machine_code() -> Self {
        let mut desk = Self::new();
        desk.spectrum.run("poke 32768 24 254; type RANDOMIZE USR 32768; wait 20");
        desk
    }
}

fn key(legend: u8) -> Keys {
    Key::with_letter_or_digit(legend).unwrap().into()
}

#[test]
fn tetris_starts_however_run_30_is_typed() {
    for (text, period) in
        [("RUN 30\n", 160), ("run 30\n", 12), ("r30\n", 160), ("R30\n", 12), ("run30\n", 0)]
    {
        let mut desk = Desk::at(Spectrum::with_tetris());
        desk.type_at(period, text).spectrum.run("wait-for Score: 0");
    }
}

#[test]
fn j_alt_p_alt_p_enter_loads_the_tape() {
    for key_assist in [true, false] {
        let options = Options { auto_load: false, key_assist, ..Options::default() };
        let mut desk = Desk::at(Spectrum::loading(tetris_tape(), options));
        desk.type_at(12, "j");
        for _ in 0..2 {
            desk.send(&[Down(HostKey::LeftAlt), Down(HostKey::Main(b'p')), Character('p')], 6);
            desk.send(&[Up(HostKey::LeftAlt), Up(HostKey::Main(b'p'))], 6);
        }
        desk.type_at(12, "\n").spectrum.run("wait-for Program: tetris; wait-for 0 OK");
    }
}

#[test]
fn every_keyword_can_be_spelled_in_either_case() {
    let start = Spectrum::new();
    for (token, name) in keywords::all() {
        for name in [name.to_owned(), name.to_lowercase()] {
            let mut desk = Desk::at(start.fork());
            let (before, bytes) =
                if token >= 0xCE { ("", vec![token]) } else { ("print ", vec![0xF5, token]) };
            assert_eq!(desk.type_at(40, &format!("{before}{name} ")).line(), bytes, "{name}");
        }
    }
}

#[test]
fn the_edit_line_shows_what_would_be_entered_after_every_key() {
    let mut desk = Desk::new();
    for (letter, shown) in "print to".chars().zip([
        "PRINT",
        "PRINT r",
        "PRINT ri",
        "PRINT rin",
        "PRINT",
        "PRINT",
        "PRINT t",
        "PRINT TO",
    ]) {
        let row = desk.type_text(&letter.to_string()).spectrum.rows().pop().unwrap();
        assert_eq!(row.trim_end_matches('L').trim(), shown);
    }
    assert_eq!(desk.type_text("tal").line(), b"\xF5total");
}

#[test]
fn backspace_takes_back_one_typed_letter() {
    let mut desk = Desk::new();
    assert_eq!(desk.type_text("print sin").tap(&[HostKey::Backspace]).line(), b"\xF5si");
    assert_eq!(desk.type_text("x<>").tap(&[HostKey::Backspace]).line(), b"\xF5six<");
    (0..12).for_each(|_| _ = desk.tap(&[HostKey::Backspace]));
    assert_eq!(desk.line(), b"");
}

#[test]
fn the_arrows_and_home_edit_a_stored_line() {
    let mut desk = Desk::new();
    desk.type_text("10 print six\n20 stop\n").tap(&[HostKey::Up]).tap(&[HostKey::Home]);
    (0..4).for_each(|_| _ = desk.tap(&[HostKey::Right]));
    desk.tap(&[HostKey::Left]).type_text("n");
    assert_eq!(desk.line(), b"  10\xF5\xB2x");
}

#[test]
fn every_cap_of_a_us_keyboard_types_itself_with_or_without_assist() {
    let text = format!("{PLAIN_CAPS}{SHIFTED_CAPS}");
    for mut desk in [Desk::new(), Desk::bare()] {
        desk.type_at(12, &format!("e{text}")).send(&[], 20_000);
        assert_eq!(String::from_utf8_lossy(&desk.line()[1..]), text);
    }
}

#[test]
fn tab_and_ctrl_reach_the_1982_keywords() {
    for mut desk in [Desk::new(), Desk::bare()] {
        desk.type_text("p").tap(&[HostKey::Tab]).type_text("q").tap(&[HostKey::Tab]).type_text("M");
        desk.send(&[Down(HostKey::RightCtrl), Down(HostKey::Main(b'q')), Character('\x11')], 80);
        desk.send(&[Up(HostKey::Main(b'q')), Up(HostKey::RightCtrl)], 80);
        // PRINT SIN INVERSE <=, and then Shift+2 in extended mode is INK 2, not an @.
        assert_eq!(desk.tap(&[HostKey::Tab]).type_text("@").line(), b"\xF5\xB2\xDD\xC7\x10\x02");
    }
}

#[test]
fn a_french_keyboard_types_its_caps() {
    let mut desk = Desk::new();
    desk.type_text("p");
    // 2 has no key event at all, 4 is Shift and the apostrophe, and @ is AltGr and a nameless key.
    desk.send(&[Down(HostKey::LeftShift), Character('2'), Character('2')], 40);
    desk.send(
        &[Down(us_key(b'\'')), Character('4'), Up(us_key(b'\'')), Up(HostKey::LeftShift)],
        40,
    );
    desk.send(&[Character('@'), Character('é'), Character('£'), Up(HostKey::Main(b'e'))], 40);
    assert_eq!(desk.line(), b"\xF5224@\x60");
}

#[test]
fn caps_lock_reaches_the_editor_and_input_but_not_inkey() {
    let capital_o = [Down(HostKey::Main(b'o')), Character('O'), Up(HostKey::Main(b'o'))];
    let mut desk = Desk::new();
    desk.spectrum.run("type INPUT a$: PAUSE 0: PRINT a$;INKEY$; wait 20");
    desk.send(&capital_o, 100).type_text("\n").send(&[], 1000).send(&capital_o, 500);
    assert_eq!(desk.spectrum.rows()[0], "Oo");
}

#[test]
fn without_assist_spelling_run_gives_the_1982_result() {
    let mut desk = Desk::bare();
    desk.type_at(12, "run 30\n").spectrum.run("wait-for 2 Variable not found");
}

#[test]
fn a_whole_program_typed_at_any_speed_loses_nothing() {
    let text = "10 LET aa=1100\n20 FOR n=1 TO 2: PRINT \"Hello, all\";aa+n: NEXT n\n30 INPUT b$: INPUT c\n\
                40 PRINT b$;c\nBEEP .5,0\nRUN\nbookkeeper\n2*21\n";
    for period in [0, 12, 30, 70, 160] {
        let mut desk = Desk::new();
        desk.type_at(period, text).spectrum.run("wait-for 0 OK, 40");
        assert_eq!(desk.spectrum.rows()[..3], ["Hello, all1101", "Hello, all1102", "bookkeeper42"]);
    }
}

#[test]
fn fast_keys_all_reach_programs_that_read_inkey_or_the_roms_last_key() {
    for program in [
        "10 LET k$=INKEY$: PRINT k$;: GO TO 10+10*(k$<>\"\"); type 20 IF INKEY$<>\"\" THEN GO TO 20; type 30 GO TO 10",
        "10 PAUSE 0: PRINT INKEY$;: GO TO 10",
        "10 PAUSE 0: PRINT CHR$ PEEK 23560;: GO TO 10",
    ] {
        let mut desk = Desk::new();
        desk.spectrum.run(&format!("type {program}; type RUN"));
        desk.type_at(12, "Hello, bookkeeper 1100").send(&[], 4000);
        assert_eq!(desk.spectrum.rows(), ["Hello, bookkeeper 1100"], "{program}");
    }
}

#[test]
fn keys_meant_for_a_program_do_not_become_a_command() {
    for program in [
        "PAUSE 0",
        "FOR n=1 TO 40: LET k$=INKEY$: NEXT n: BEEP .6,0",
        "FOR n=1 TO 100: LET k=IN 254: NEXT n",
        "BEEP 4,0",
    ] {
        let mut desk = Desk::new();
        desk.spectrum
            .run(&format!("type {program}; wait {}", if program == "BEEP 4,0" { 60 } else { 20 }));
        desk.type_text("a").send(&[], 5000);
        assert_eq!(
            desk.spectrum.rows(),
            ["0 OK, 0:".to_owned() + &program.split(": ").count().to_string()]
        );
    }
}

#[test]
fn a_brief_esc_breaks_into_a_slow_statement() {
    let mut desk = Desk::new();
    desk.spectrum.run("type 10 BEEP 1,0: GO TO 10; type RUN; wait 10");
    desk.send(&[Down(HostKey::Escape), Character('\x1B'), Up(HostKey::Escape)], 1500);
    assert_eq!(desk.spectrum.rows(), ["L BREAK into program, 10:1"]);
}

#[test]
fn a_held_key_repeats_in_the_editor_as_the_pc_repeats_it() {
    let mut desk = Desk::new();
    desk.type_text("p")
        .send(&[Down(HostKey::LeftShift), Down(HostKey::Main(b'8')), Character('*')], 2000);
    // Once Shift is up, X11 repeats the key with its other character.
    desk.send(
        &[
            Up(HostKey::LeftShift),
            Down(HostKey::Main(b'8')),
            Character('8'),
            Up(HostKey::Main(b'8')),
        ],
        2000,
    );
    assert_eq!(desk.line(), b"\xF5**");
}

#[test]
fn machine_code_sees_the_true_keys_with_no_shift_leaking() {
    let caps = Keys::from(Key::CAPS_SHIFT);
    let symbol = Keys::from(Key::SYMBOL_SHIFT);
    let mut desk = Desk::in_machine_code();
    for (events, expected) in [
        (&[Down(HostKey::LeftShift), Down(HostKey::RightShift)][..], caps),
        (&[Up(HostKey::LeftShift)], caps),
        (&[Down(us_key(b',')), Character('<')], symbol | key(b'r')),
        (&[Up(us_key(b',')), Down(HostKey::Main(b'a')), Character('A')], caps | key(b'a')),
        (&[Up(HostKey::RightShift)], key(b'a')),
        (
            &[Up(HostKey::Main(b'a')), Down(HostKey::Left), Down(HostKey::Right)],
            caps | key(b'5') | key(b'8'),
        ),
        (&[Up(HostKey::Left)], caps | key(b'8')),
        (&[Up(HostKey::Right), Down(HostKey::LeftAlt), Down(HostKey::Tab)], symbol),
        (&[Down(HostKey::Keypad(b'7')), Down(HostKey::Space)], symbol | key(b'7') | Key::SPACE),
        (&[FocusLost], Keys::NONE),
    ] {
        assert_eq!(desk.send(events, 20).matrix(), expected, "at once after {events:?}");
        assert_eq!(desk.send(&[], 100).matrix(), expected, "still after {events:?}");
    }
}

fn any_event() -> impl Strategy<Value = HostEvent> {
    use HostKey::*;
    let keys = [
        Main(b'a'),
        Main(b'o'),
        Main(b'1'),
        Main(b'0'),
        us_key(b','),
        us_key(b'['),
        Space,
        Enter,
        Escape,
        Tab,
        Backspace,
        Left,
        Insert,
        LeftShift,
        LeftCtrl,
    ];
    let key = prop::sample::select(keys.to_vec());
    prop_oneof![
        key.clone().prop_map(HostEvent::Down),
        key.prop_map(HostEvent::Up),
        "[aO1<\\[ é]".prop_map(|text| Character(text.chars().next().unwrap())),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    #[test]
    fn no_key_sticks_whatever_was_pressed(
        events in prop::collection::vec((any_event(), 0u32..60), 0..40),
        desk in 0..3usize,
    ) {
        let mut desk = [Desk::new, Desk::bare, Desk::in_machine_code][desk]();
        for (event, wait) in events {
            desk.send(&[event], wait);
        }
        desk.send(&[FocusLost], 8000);
        prop_assert_eq!(desk.matrix(), Keys::NONE);
        prop_assert!(desk.spectrum.emulator().wants_line() || desk.spectrum.emulator().is_running_program());
    }
}

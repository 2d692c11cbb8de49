//! The search, on small games of our own that each keep their lives in another way.

use crate::basic::listing;
use crate::emulator::Options;
use crate::testing::Spectrum;

const LIVES: u16 = 40000;
/// Counts the passes of the game's loop, so it stands still once the game is over.
const PASSES: u16 = 40010;
const GAME_OVER: [u8; 2] = [0x00, 0x82];

/// A game in which D loses a life. `death` is its code for that, which may jump to `GAME_OVER`.
/// A decoy at 40020 goes down at each death too, and means nothing.
fn game(lives: u8, death: &[u8]) -> String {
    #[rustfmt::skip]
    let play = [
        0x76,                               // HALT
        0x21, 0x4A, 0x9C, 0x34,             // LD HL,PASSES; INC (HL)
        0x3E, 0xFD, 0xDB, 0xFE, 0xE6, 0x04, // read the key D
        0x20, 0xF3,                         // JR NZ, the start
        0x06, 0x14, 0x76, 0x10, 0xFD,       // wait for 20 frames
        0x21, 0x54, 0x9C, 0x35,             // LD HL,40020; DEC (HL)
    ];
    let code = [&play, death, &[0xC3, 0x00, 0x80]].concat();
    let data = Vec::from_iter(code.iter().map(u8::to_string)).join(",");
    format!(
        "#autostart 1\n1 CLEAR 32767: POKE {LIVES},{lives}: POKE 40020,7\n\
         2 POKE 33280,118: POKE 33281,24: POKE 33282,253\n\
         10 FOR a=32768 TO {}: READ b: POKE a,b: NEXT a\n20 DATA {data}\n30 RANDOMIZE USR 32768",
        32767 + code.len()
    )
}

fn running(listing: &str) -> Spectrum {
    let tape = listing::read(listing).unwrap().0.as_tape();
    let mut spectrum = Spectrum::loading(tape, Options::default());
    spectrum.run("wait-for-end; wait 3s");
    spectrum.emulator_mut().keep_history();
    spectrum.run("wait 3s");
    spectrum
}

fn die(spectrum: &mut Spectrum, times: usize) {
    for _ in 0..times {
        spectrum.run("press d 10; wait 4s");
    }
}

/// Loses a life, and makes the POKEs of the first counter that is found. Returns its address.
fn cheat(spectrum: &mut Spectrum) -> u16 {
    die(spectrum, 1);
    let before = spectrum.emulator().machine().snapshot();
    let found = spectrum.run("find-lives");
    assert!(spectrum.emulator().machine().snapshot() == before);
    let mut words = found.lines().next().expect("nothing was found").split(' ');
    let address = words.next().unwrap().parse().unwrap();
    for poke in words {
        spectrum.run(&format!("poke {}", poke.replace(',', " ")));
    }
    address
}

fn is_in_play(spectrum: &mut Spectrum) -> bool {
    let before = spectrum.emulator().machine().memory().byte(PASSES);
    spectrum.run("wait 5");
    spectrum.emulator().machine().memory().byte(PASSES) != before
}

fn check(lives: u8, death: &[u8]) {
    let mut spectrum = running(&game(lives, death));
    let mut mortal = spectrum.fork();
    die(&mut mortal, 12);
    assert!(!is_in_play(&mut mortal));
    assert_eq!(cheat(&mut spectrum), LIVES);
    die(&mut spectrum, 12);
    assert!(is_in_play(&mut spectrum));
}

#[test]
fn a_counter_that_is_lowered_in_place_is_held() {
    // LD HL,LIVES; DEC (HL); JP Z
    check(3, &[0x21, 0x40, 0x9C, 0x35, 0xCA, GAME_OVER[0], GAME_OVER[1]]);
    // LD IX,LIVES+2; DEC (IX-2); JP M
    check(3, &[0xDD, 0x21, 0x42, 0x9C, 0xDD, 0x35, 0xFE, 0xFA, GAME_OVER[0], GAME_OVER[1]]);
}

#[test]
fn a_counter_in_bcd_is_held() {
    // LD A,(LIVES); SUB 1; DAA; LD (LIVES),A; JP Z
    let [low, high] = GAME_OVER;
    check(0x10, &[0x3A, 0x40, 0x9C, 0xD6, 1, 0x27, 0x32, 0x40, 0x9C, 0xCA, low, high]);
    // The same with ADD A,0x99 and JP NC.
    check(0x10, &[0x3A, 0x40, 0x9C, 0xC6, 0x99, 0x27, 0x32, 0x40, 0x9C, 0xD2, low, high]);
}

#[test]
fn a_counter_that_is_a_digits_code_is_held() {
    // LD A,(LIVES); DEC A; LD (LIVES),A; CP "0"; JP Z
    let [low, high] = GAME_OVER;
    check(b'5', &[0x3A, 0x40, 0x9C, 0x3D, 0x32, 0x40, 0x9C, 0xFE, b'0', 0xCA, low, high]);
}

#[test]
fn a_counter_that_counts_up_is_held() {
    // LD HL,LIVES; INC (HL); LD A,(HL); CP 4; JP Z
    check(0, &[0x21, 0x40, 0x9C, 0x34, 0x7E, 0xFE, 4, 0xCA, GAME_OVER[0], GAME_OVER[1]]);
}

#[test]
fn a_counter_that_is_copied_for_each_player_is_held() {
    #[rustfmt::skip]
    check(3, &[
        0x3A, 0x40, 0x9C, 0x32, 0x45, 0x9C, // copy LIVES to the working byte at 40005
        0x21, 0x45, 0x9C, 0x35,             // DEC it
        0x76, 0x76,                         // HALT twice
        0x11, 0x40, 0x9C, 0xED, 0xA0,       // LD DE,LIVES; LDI
        0xAF, 0x32, 0x45, 0x9C,             // clear the working byte
        0x3A, 0x40, 0x9C, 0xB7, 0xCA, GAME_OVER[0], GAME_OVER[1],
    ]);
}

#[test]
fn a_basic_variable_is_held() {
    let mut spectrum = running(
        "#autostart 10\n10 CLS: LET lives=3\n20 PRINT AT 0,0;\"Lives \";lives\n\
         30 IF INKEY$<>\"d\" THEN GO TO 20\n40 LET lives=lives-1: FOR n=1 TO 60: NEXT n\n\
         50 IF lives>0 THEN GO TO 20\n60 PRINT \"Game over\"",
    );
    cheat(&mut spectrum);
    die(&mut spectrum, 5);
    assert_eq!(spectrum.rows(), ["Lives 2"]);
}

#[test]
fn each_way_of_dying_gets_its_own_poke() {
    #[rustfmt::skip]
    let mut spectrum = running(&game(5, &[
        0x21, 0x40, 0x9C, 0x3A, 0x54, 0x9C, 0x1F, 0x38, 0x03, // go by whether the decoy is odd
        0x35, 0x18, 0x01,                                     // DEC (HL)
        0x35,                                                 // DEC (HL)
        0xCA, GAME_OVER[0], GAME_OVER[1],
    ]));
    die(&mut spectrum, 1);
    assert_eq!(cheat(&mut spectrum), LIVES);
    die(&mut spectrum, 12);
    assert!(is_in_play(&mut spectrum));
}

#[test]
fn nothing_is_offered_before_a_death_or_for_one_count_that_ends_nothing() {
    let mut spectrum = running(&game(3, &[]));
    assert_eq!(spectrum.run("find-lives"), "");
    die(&mut spectrum, 1);
    assert_eq!(spectrum.run("find-lives"), "");
}

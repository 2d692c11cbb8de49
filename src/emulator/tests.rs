use std::sync::Arc;

use super::*;
use crate::firmware::editor;
use crate::hardware::cpu::Registers;
use crate::hardware::machine::{Key, Outputs};
use crate::hardware::tape::{Block, Data, Sound, Tape, Wave, saved_block};
use crate::testing::{Spectrum, program_tape, tetris_tape};

#[test]
fn a_copy_runs_exactly_as_the_original_does() {
    let options = Options { traps: false, ..Options::default() };
    let mut spectrum = Spectrum::loading(tetris_tape(), options);
    for steps in ["wait 10s", "type RUN 30; wait-for Score; press o; press q; hold p"] {
        spectrum.run(steps);
        let original = spectrum.emulator_mut();
        let mut copy = original.fork();
        for _ in 0..200 {
            original.run_frame();
            copy.run_frame();
            assert!(copy.picture() == original.picture() && copy.sound() == original.sound());
        }
        assert!(copy.timeline.state() == original.timeline.state());
    }
}

#[test]
fn stopping_at_landmarks_changes_nothing() {
    let mut spectrum = Spectrum::with_tetris();
    spectrum.run("type RUN 30");
    let mut bare = spectrum.emulator().machine().clone();
    let mut outputs = Outputs::default();
    for _ in 0..500 {
        bare.run_frame(&mut outputs);
    }
    spectrum.run("wait 500");
    assert_eq!(&bare, spectrum.emulator().machine());
}

#[test]
fn every_combination_of_keys_types_what_the_roms_own_decoding_does() {
    let shifts = ["", "caps+", "sym+"];
    let line_after = |key_assist: bool, mode: &str, keys: &str| {
        let mut spectrum = Spectrum::with_options(Options { key_assist, ..Options::default() });
        // In quotes nothing is spelled, and the ROM is past its K cursor.
        spectrum.run("press p; press sym+p");
        let lines =
            shifts.iter().flat_map(|shift| keys.split(' ').map(move |key| format!("{shift}{key}")));
        let line = |chord: String| {
            let mut spectrum = spectrum.fork();
            spectrum.run(&format!("{mode}; press {chord}; press 7"));
            (chord, editor::before_cursor(spectrum.emulator().machine().memory()).to_vec())
        };
        lines.map(line).collect::<Vec<_>>()
    };
    let keys = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 space";
    for mode in ["wait 0", "press caps+sym", "press caps+9", "press caps+2"] {
        for (assisted, bare) in
            line_after(true, mode, keys).into_iter().zip(line_after(false, mode, keys))
        {
            assert_eq!(assisted, bare, "after {mode}");
        }
    }
}

/// The interrupt that brings the key may come at any point of the ROM's waiting loop.
#[test]
fn a_key_that_answers_the_rom_never_reaches_the_editor() {
    for question in
        ["type SAVE \"a\"; wait-for any key", "type FOR i=1 TO 23: PRINT: NEXT i; wait-for scroll?"]
    {
        let mut waiting = Spectrum::new();
        waiting.run(&format!("{question}; wait 20"));
        for delay in 0..60 {
            waiting.run("wait 1");
            let mut spectrum = waiting.fork();
            let key = Stroke::keys(Key::with_letter_or_digit(b'7').unwrap());
            spectrum.emulator_mut().apply(Command::KeyDown(Source::Host(1), key));
            spectrum.emulator_mut().apply(Command::KeyUp(Source::Host(1)));
            spectrum.run("wait 100");
            assert_eq!(spectrum.rows().len(), 1, "{question}, {delay}");
            assert!(spectrum.rows()[0].starts_with("0 OK"), "{question}, {delay}");
        }
    }
}

/// How a caller asks LD-BYTES for a block.
#[derive(Clone, Copy, Debug)]
struct Request {
    flag: u8,
    start: u16,
    length: u16,
    verify: bool,
    /// Do the first four instructions itself and call 0x0562, as many loaders do.
    midway: bool,
}

const DATA: &[u8; 24] = b"twenty-four bytes, quite";
const PLAIN: Request =
    Request { flag: 0xFF, start: 0x9000, length: 24, verify: false, midway: false };

fn saved(flag: u8, data: &[u8]) -> Block {
    Block::standard(saved_block(flag, data))
}

/// Sends the CPU to 0x8000, with interrupts disabled.
fn jump_to_code(emulator: &mut Emulator) {
    let old = emulator.machine().cpu.registers();
    emulator.apply(Command::SetRegisters(Registers { pc: 0x8000, sp: 0xA000, iff1: false, ..old }));
}

/// The registers, and all of RAM, once LD-BYTES has returned.
fn after_ld_bytes(block: &Block, request: Request, traps: bool) -> (Registers, Vec<u8>) {
    let options = Options { traps, auto_load: false, ..Options::default() };
    let mut spectrum = Spectrum::loading(Tape::new(vec![block.clone()]), options);
    let [start_low, start_high] = request.start.to_le_bytes();
    let [length_low, length_high] = request.length.to_le_bytes();
    let carry = if request.verify { 0xA7 } else { 0x37 };
    let mut code = vec![
        0xDD,
        0x21,
        start_low,
        start_high,
        0x11,
        length_low,
        length_high,
        0x3E,
        request.flag,
        carry,
    ];
    code.extend(if request.midway {
        &[0x14, 0x08, 0x15, 0xF3, 0xCD, 0x62, 0x05][..]
    } else {
        &[0xCD, 0x56, 0x05]
    });
    code.extend([0xF3, 0x76]);
    let emulator = spectrum.emulator_mut();
    emulator.apply(Command::Poke { address: 0x8000, bytes: code });
    emulator.apply(Command::Poke { address: 0x9000, bytes: [&DATA[..20], b"?"].concat() });
    jump_to_code(emulator);
    let frames = (0..400).find(|_| {
        emulator.run_frame();
        emulator.machine().cpu.registers().halted
    });
    assert!(
        frames.is_some_and(|frames| if traps { frames < 5 } else { frames > 90 }),
        "{frames:?}"
    );
    // R counts instructions, of which the trap saves a great many.
    let registers = Registers { r: 0, ..emulator.machine().cpu.registers() };
    (registers, emulator.machine().memory().unpaged(0, 1 << 16).to_vec())
}

#[test]
fn the_trap_leaves_the_registers_and_memory_that_the_rom_does() {
    let good = saved(0xFF, DATA);
    let bad_parity = Block::standard([&[0xFF], &DATA[..], &[0]].concat());
    let wave = Wave::Data(Data::standard(saved_block(0xFF, DATA)));
    let inverted = Block::Sound(Sound { start: Some(true), wave, tail: 0, pause_ms: 0 });
    for (block, request, succeeds) in [
        (&good, PLAIN, true),
        (&inverted, PLAIN, true),
        (&good, Request { midway: true, ..PLAIN }, true),
        (&good, Request { start: 0x3FF0, ..PLAIN }, true),
        (&good, Request { start: 0xFFF0, ..PLAIN }, true),
        (&good, Request { flag: 0x00, ..PLAIN }, false),
        (&good, Request { length: 14, ..PLAIN }, false),
        (&good, Request { length: 0, ..PLAIN }, false),
        (&good, Request { verify: true, ..PLAIN }, false),
        (&bad_parity, PLAIN, false),
        (&saved(0x00, DATA), PLAIN, false),
        (
            &saved(0x2A, &DATA[..20]),
            Request { flag: 0x2A, length: 20, verify: true, ..PLAIN },
            true,
        ),
    ] {
        let trapped = after_ld_bytes(block, request, true);
        let played = after_ld_bytes(block, request, false);
        assert_eq!(trapped.0, played.0, "{request:?}");
        assert!(trapped.1 == played.1, "memory after {request:?}");
        assert_eq!(trapped.0.f() & 1 == 1, succeeds, "{request:?}");
    }
}

#[test]
fn a_short_block_loads_what_it_has_and_fails() {
    let request = Request { length: 34, ..PLAIN };
    let [trapped, played] =
        [true, false].map(|traps| after_ld_bytes(&saved(0xFF, DATA), request, traps));
    // The rest of the registers depend on the moment at which the ROM gave up.
    for (registers, memory) in [trapped, played] {
        assert_eq!((registers.ix, registers.de, registers.f() & 1), (0x9019, 9, 0));
        assert_eq!(&memory[0x9000..][..24], DATA);
    }
}

#[test]
fn top_speed_is_wanted_only_while_a_loader_listens() {
    for fast_load in [true, false] {
        let options = Options { traps: false, fast_load, ..Options::default() };
        let mut spectrum = Spectrum::loading(tetris_tape(), options);
        spectrum.run("wait 5");
        for _ in 0..800 {
            spectrum.emulator_mut().run_frame();
            assert_eq!(spectrum.emulator().wants_top_speed(&mut Forecast::default()), fast_load);
        }
        spectrum.run("wait-for 0 OK; wait 5");
        assert!(!spectrum.emulator().wants_top_speed(&mut Forecast::default()));
    }
}

#[test]
fn a_loop_that_waits_for_a_key_does_not_start_the_tape() {
    let mut spectrum = Spectrum::with_options(Options { auto_load: false, ..Options::default() });
    spectrum.emulator_mut().apply(Command::OpenTape(Arc::new(tetris_tape())));
    // loop: XOR A; IN A,(254); CPL; AND 31; JR Z,loop; RET
    spectrum.run("poke 32768 175 219 254 47 230 31 40 248 201; type PRINT USR 32768; wait 100");
    assert!(spectrum.emulator().is_polling());
    assert_eq!(
        spectrum.emulator().machine().deck(),
        &crate::hardware::tape::Deck::with_tape(Arc::new(tetris_tape()))
    );
    spectrum
        .emulator_mut()
        .apply(Command::KeyDown(Source::Script(Key::ENTER), Stroke::keys(Key::ENTER)));
    spectrum.run("wait-for 32768");
}

#[test]
fn a_key_loop_that_compares_the_whole_byte_does_not_start_the_tape() {
    let mut spectrum =
        Spectrum::loading(tetris_tape(), Options { auto_load: false, ..Options::default() });
    // loop: XOR A; IN A,(254); CP 191; JR Z,loop; RET
    spectrum.run("poke 32768 175 219 254 254 191 40 249 201; type PRINT USR 32768; wait 100");
    let machine = spectrum.emulator().machine();
    assert!(spectrum.emulator().is_polling() && machine.deck().is_unplayed());
}

#[test]
fn top_speed_lasts_through_a_pause_in_loading_but_not_into_a_game() {
    for (line, is_still_loading) in [("PAUSE 500", true), ("PAUSE 0", false)] {
        let two_files = [program_tape(None).blocks(), program_tape(None).blocks()].concat();
        let mut spectrum = Spectrum::loading(
            Tape::new(two_files),
            Options { auto_load: false, ..Options::default() },
        );
        spectrum.run(&format!("type MERGE \"\": {line}: MERGE \"\": PAUSE 0"));
        let mut forecast = Forecast::default();
        let mut fast_frames = 0;
        for _ in 0..1000 {
            fast_frames += u32::from(spectrum.emulator().wants_top_speed(&mut forecast));
            spectrum.emulator_mut().run_frame();
        }
        let expected = if is_still_loading { 480..510 } else { 0..1 };
        assert!(expected.contains(&fast_frames), "{line}: {fast_frames}");
    }
}

#[test]
fn a_trapped_save_leaves_the_registers_and_writes_the_block_that_the_rom_does() {
    for (start, length) in [(0x0000u16, 300u16), (0xFFF0, 40), (0x9000, 0)] {
        let [trapped, played] = [true, false].map(|traps| {
            let mut spectrum = Spectrum::with_options(Options { traps, ..Options::default() });
            // LD IX,start; LD DE,length; LD A,0x42; CALL SA-BYTES; DI; HALT
            let [start, length] = [start, length].map(u16::to_le_bytes);
            let code = [
                &[0xDD, 0x21],
                &start[..],
                &[0x11],
                &length,
                &[0x3E, 0x42, 0xCD, 0xC2, 0x04, 0xF3, 0x76],
            ];
            let emulator = spectrum.emulator_mut();
            emulator.apply(Command::Poke { address: 0x8000, bytes: code.concat() });
            jump_to_code(emulator);
            spectrum.run(if traps { "wait 3" } else { "wait 8s" });
            let emulator = spectrum.emulator();
            (
                Registers { r: 0, ..emulator.machine().cpu.registers() },
                emulator.saved().block(0).map(<[u8]>::to_vec),
            )
        });
        assert!(
            played.0.halted
                && played.1.as_ref().is_some_and(|block| block.len() == usize::from(length) + 2)
        );
        assert_eq!(trapped, played);
    }
}

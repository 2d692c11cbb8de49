//! What the tests of several modules share.

pub mod failing_disk;
pub mod games;
#[path = "../hardware/testing/mod.rs"]
mod shared;

use std::sync::Arc;

pub use shared::{conformance_file, disks, seeded, tapes};

use crate::emulator::{Command, Emulator, Options};
use crate::firmware::rom::AMSTRAD_48;
use crate::hardware::machine::Model;
use crate::hardware::tape::{Tape, saved_block};
use crate::script::{Collector, Runner, Script};
use crate::session::Session;

pub fn tetris_tape() -> Tape {
    crate::formats::tap::read(include_bytes!("../../tapes/tetris.tap")).unwrap().value
}

/// `10 PRINT "hello"`, saved with or without a line to start at.
pub fn program_tape(start: Option<u16>) -> Tape {
    let program = b"\x00\x0A\x09\x00\xF5\"hello\"\x0D";
    let words = [program.len() as u16, start.unwrap_or(0x8000), program.len() as u16];
    let header = [&b"\0hello     "[..], words.map(u16::to_le_bytes).as_flattened()].concat();
    Tape::standard([saved_block(0x00, &header), saved_block(0xFF, program)])
}

/// An emulator that is driven by script steps, as a user would drive it.
pub struct Spectrum(Option<Emulator>);

impl Spectrum {
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    pub fn with_options(options: Options) -> Self {
        let mut spectrum = Self(Some(Emulator::new(Model::SPECTRUM_48K, AMSTRAD_48, options)));
        spectrum.run("wait 0");
        spectrum
    }

    pub fn loading(tape: Tape, options: Options) -> Self {
        let mut spectrum = Self::with_options(options);
        spectrum.emulator_mut().apply(Command::OpenTape(Arc::new(tape)));
        spectrum.run("wait 0");
        spectrum
    }

    pub fn with_tetris() -> Self {
        let mut spectrum = Self::loading(tetris_tape(), Options::default());
        spectrum.run("wait-for 0 OK; wait 5");
        spectrum
    }

    pub fn fork(&self) -> Self {
        Self(Some(self.emulator().fork()))
    }

    pub fn emulator(&self) -> &Emulator {
        self.0.as_ref().unwrap()
    }

    pub fn emulator_mut(&mut self) -> &mut Emulator {
        self.0.as_mut().unwrap()
    }

    /// Runs steps separated by a semicolon and a space, and returns what they print.
    pub fn run(&mut self, steps: &str) -> String {
        let mut script = Script::default();
        steps.split("; ").for_each(|step| script.add_step(step).unwrap());
        let mut session = Session::for_test(self.0.take().unwrap());
        let mut host = Collector::default();
        let mut runner = Runner::new(Script::default(), None);
        if let Err(error) = runner.run_whole(script, &mut session, &mut host) {
            panic!("{error:#}\n{}", session.screen_text());
        }
        self.0 = Some(session.into_emulator());
        host.printed
    }

    /// The rows of the screen that are not blank.
    pub fn rows(&mut self) -> Vec<String> {
        self.run("text").lines().filter(|row| !row.is_empty()).map(str::to_owned).collect()
    }
}

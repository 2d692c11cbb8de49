//! Works the tape deck, as a person beside the Spectrum would.
//!
//! The deck holds one tape, but a LOAD may want either the user's tape or something that was saved
//! earlier. So we look at what the ROM is asking for, and change or rewind the tape to suit. While
//! saved blocks are in the deck, the user's tape waits "on the shelf" and keeps its position.

use std::sync::Arc;

use super::command::Transport;
use super::motor::{Motor, MotorControl};
use super::saved::SavedBlocks;
use crate::firmware::loader::{self, WantedBlock, WantedFile};
use crate::firmware::sysvars;
use crate::hardware::audio::Envelope;
use crate::hardware::machine::{Machine, Memory, Outputs, Snapshot};
use crate::hardware::tape::{Bookmark, Deck, FileKind, Header, Tape, Wave};

/// How far the user has got with loading a tape, so that a hint can say what to do next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoadStage {
    /// There is nothing to tell the user about a tape.
    #[default]
    Settled,
    /// A tape is in the deck, and no LOAD has asked for it yet.
    Inserted,
    /// A LOAD typed at the prompt is under way.
    Loading,
    /// A typed LOAD has loaded a program, which has not been run yet.
    Loaded,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TapeOperator {
    pub stage: LoadStage,
    motor: Motor,
    pub saved: SavedBlocks,
    /// How many blocks had been saved when the user last chose or wound a tape.
    saved_before_tape: usize,
    /// The deck with the user's own tape, set aside while saved blocks or a lent tape are in the
    /// machine.
    shelved: Option<Deck>,
    /// The file whose header LOAD, VERIFY or MERGE is looking for, if one of them is.
    wanted_file: Option<WantedFile>,
}

/// A machine whose tape has loaded, without the tape itself.
#[derive(Debug, PartialEq)]
pub struct LoadedMachine {
    pub snapshot: Snapshot,
    /// Where the tape has stopped.
    pub tape: Bookmark,
}

impl LoadedMachine {
    pub fn of(machine: &Machine) -> Self {
        let mut snapshot = Snapshot { deck: None, ..machine.snapshot() };
        if snapshot.sound_chip.is_none() {
            // The envelope counts even where there is no chip, but no file stores it there.
            snapshot.envelope = Envelope::default();
        }
        Self { snapshot, tape: machine.deck().bookmark() }
    }
}

/// What a loader is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TapeRequest {
    /// A LOAD, VERIFY or MERGE that the user typed at the prompt is looking for a file.
    TypedFile(WantedFile),
    /// A running BASIC program is looking for a file.
    File(WantedFile),
    Block(WantedBlock),
}

pub const LOAD_PROGRAM: &str = "LOAD \"\"";
pub const LOAD_CODE: &str = "LOAD \"\" CODE";

/// The command that loads the first program or code file on a tape, or `None` if the tape has none.
pub fn load_command(deck: &Deck) -> Option<&'static str> {
    let by_header = deck.headers_to_come().find_map(|header| match header.kind {
        FileKind::Program => Some(LOAD_PROGRAM),
        FileKind::Code => Some(LOAD_CODE),
        FileKind::Numbers | FileKind::Characters => None,
    });
    // Try LOAD on sampled audio even if we found no header, since the ROM may decode a poor
    // recording better than we did.
    let blocks = deck.tape().map_or(&[][..], |tape| tape.blocks());
    let is_recording = blocks.iter().any(|block| block.wave().is_some_and(Wave::is_sampled));
    by_header.or(is_recording.then_some(LOAD_PROGRAM))
}

/// Whether opening the tape would start a load.
pub fn can_auto_load(tape: &Arc<Tape>) -> bool {
    load_command(&Deck::with_tape(Arc::clone(tape))).is_some()
}

impl TapeOperator {
    pub fn insert(&mut self, tape: Arc<Tape>, deck: &mut Deck) {
        *deck = Deck::with_tape(tape);
        self.shelved = None;
        self.motor = Motor::default();
        self.saved_before_tape = self.saved.count();
        if self.stage != LoadStage::Loading {
            self.stage = LoadStage::Inserted;
        }
    }

    /// Whether the tape is playing, and a loader is reading it or will soon resume reading it.
    pub fn is_heard(&self, deck: &Deck) -> bool {
        self.motor.is_heard(deck)
    }

    /// Updates the motor after a snapshot has replaced the deck.
    pub fn follow_deck(&mut self, deck: &Deck) {
        self.motor.follow(deck);
    }

    /// Resets the state of loading and saving, keeping only the user's tape and the saved blocks.
    pub fn start_afresh(&mut self, deck: &mut Deck) {
        self.unshelve(deck);
        self.stage = LoadStage::Settled;
        self.motor = Motor::default();
        self.wanted_file = None;
        self.saved.end_batch();
        self.saved.stop_listening();
    }

    pub fn reset(&mut self, deck: &mut Deck) {
        self.start_afresh(deck);
        deck.set_motor(false);
        deck.wind_to_block(0);
        if !deck.is_at_end() {
            self.stage = LoadStage::Inserted;
        }
    }

    /// The tape that play and wind act on: the user's tape or, if there is none, a tape of the
    /// saved blocks.
    pub fn tape(&self, deck: &Deck) -> Option<Arc<Tape>> {
        let saved = || (self.saved.count() > 0).then(|| Arc::new(self.saved.tape_from(0)));
        self.shelved.as_ref().unwrap_or(deck).tape().cloned().or_else(saved)
    }

    pub fn work_deck(&mut self, transport: Transport, deck: &mut Deck) {
        if transport != Transport::Stop {
            self.unshelve(deck);
            if let (None, Some(tape)) = (deck.tape(), self.tape(deck)) {
                *deck = Deck::with_tape(tape);
            }
        }
        match transport {
            Transport::Play => self.motor.control = MotorControl::Playing,
            Transport::Stop => self.motor.control = MotorControl::Stopped,
            Transport::WindTo(block) => {
                deck.wind_to_block(block);
                self.saved_before_tape = self.saved.count();
            }
        }
        deck.set_motor(self.motor.control == MotorControl::Playing);
        self.motor.follow(deck);
    }

    /// Finds the file that the ROM wants, and puts its tape in the deck. A LOAD that the user typed
    /// prefers a file that was saved since the tape was last chosen. A program prefers the tape.
    /// Call it at `Landmark::LoadCommand`, with the address of the header that the ROM wants.
    pub fn note_load_command(&mut self, header: u16, machine: &mut Machine, outputs: &mut Outputs) {
        let is_typed = sysvars::is_direct_command(machine.memory());
        let wanted = WantedFile::at(header, machine);
        self.wanted_file = Some(wanted);
        let is_wanted = |header: &Header| wanted.matches(header);
        self.stage = if is_typed { LoadStage::Loading } else { LoadStage::Settled };
        if self.motor.control == MotorControl::Stopped {
            self.motor.control = MotorControl::Automatic;
        }
        let has_file = |deck: &Deck| deck.headers_to_come().any(|header| is_wanted(&header));
        let deck = machine.deck_mut(outputs);
        if !is_typed && (self.saved.count() == 0 || has_file(deck)) {
            return;
        }
        self.unshelve(deck);
        match self.saved.newest(is_wanted) {
            Some(number) if is_typed && number >= self.saved_before_tape => {
                self.lend_saved(deck, number)
            }
            _ if has_file(deck) => {}
            saved => {
                // The file is not ahead on the tape. Rewind only if the user typed the LOAD: a
                // program that loads from a finished tape wants a different tape.
                let mut rewound = deck.clone();
                rewound.wind_to_block(0);
                match saved {
                    _ if is_typed && has_file(&rewound) => *deck = rewound,
                    Some(number) => self.lend_saved(deck, number),
                    None if is_typed && deck.is_spent() => *deck = rewound,
                    None => {}
                }
            }
        }
        self.motor.follow(deck);
    }

    /// Prepares the deck for the ROM's loader. If the ROM asks for a block that matches the first
    /// of the latest saved batch, and no block ahead on the tape matches, the saved blocks are put
    /// in the deck. Call it at `Landmark::LoadRequest`.
    pub fn note_load_request(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        self.motor.make_ready_for_rom(machine.deck_mut(outputs));
        let wanted = WantedBlock::of(machine);
        if !wanted.is_header() {
            self.wanted_file = None;
        }
        let first = self.saved.batch_start();
        if !loader::is_called_by_basic(machine)
            && self.saved.block(first).is_some_and(|block| wanted.matches(block))
            && !machine.deck().blocks_to_come().any(|block| wanted.matches(&block.bytes))
        {
            self.lend_saved(machine.deck_mut(outputs), first);
        }
    }

    /// Loads the tape's next block instantly in place of the ROM's routine, if that is possible and
    /// the user has not stopped the tape. Call it at `Landmark::LoadBytes`.
    pub fn trap(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        if self.motor.control != MotorControl::Stopped && loader::load_block(machine, outputs) {
            if self.motor.control == MotorControl::Playing {
                machine.deck_mut(outputs).set_motor(true);
            }
            self.motor.follow(machine.deck());
        }
    }

    /// Ends the batch of saved blocks and updates the load stage, because a command has ended. Call
    /// it at `Landmark::Report`.
    pub fn note_report(&mut self, memory: &Memory) {
        self.wanted_file = None;
        self.saved.end_batch();
        if self.stage == LoadStage::Loading {
            self.stage =
                if sysvars::report_is_ok(memory) { LoadStage::Loaded } else { LoadStage::Settled };
        }
    }

    pub fn end_frame(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        let memory = machine.memory();
        let has_run = !sysvars::is_direct_command(memory);
        match self.stage {
            LoadStage::Loading if has_run => self.stage = LoadStage::Settled,
            LoadStage::Loaded if has_run || sysvars::program(memory).is_empty() => {
                self.stage = LoadStage::Settled
            }
            _ => {}
        }
        self.saved.listen(outputs, machine.frame());
        self.motor.end_frame(machine, outputs);
        // Put the user's tape back once the saved blocks have run out, or a file has been loaded
        // from them.
        let is_done = |deck: &Deck| deck.is_spent() || self.stage == LoadStage::Loaded;
        if self.shelved.is_some() && !machine.deck().is_playing() && is_done(machine.deck()) {
            self.unshelve(machine.deck_mut(outputs));
        }
    }

    /// What the loader that is now listening to the tape wants from it.
    pub fn request(&self, machine: &Machine) -> TapeRequest {
        match self.wanted_file {
            Some(file) if self.stage == LoadStage::Loading => TapeRequest::TypedFile(file),
            Some(file) => TapeRequest::File(file),
            None => TapeRequest::Block(WantedBlock::of(machine)),
        }
    }

    /// Puts `tape` in the deck, wound to the block with index `block`, and the user's own tape on
    /// the shelf.
    pub fn lend(&mut self, tape: Arc<Tape>, block: usize, deck: &mut Deck) {
        let mut own = std::mem::replace(deck, Deck::with_tape(tape));
        own.set_motor(false);
        self.shelved.get_or_insert(own);
        deck.wind_to_block(block);
        self.motor.follow(deck);
    }

    /// Lends the deck a tape of the saved blocks, from the one with index `first_saved` on.
    fn lend_saved(&mut self, deck: &mut Deck, first_saved: usize) {
        self.lend(Arc::new(self.saved.tape_from(first_saved)), 0, deck);
    }

    fn unshelve(&mut self, deck: &mut Deck) {
        if let Some(own) = self.shelved.take() {
            *deck = own;
            self.motor.follow(deck);
        }
    }
}

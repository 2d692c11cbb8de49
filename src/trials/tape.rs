//! Finds out whether a tape has what a waiting loader wants, and where.
//!
//! A game of several parts may want a part that has gone by, or one on another side. When BASIC is
//! the loader, it has said which file it wants, and the tape's headers give the answer. Machine code
//! can want anything, so the tape is played to a copy of the machine, to see whether the game goes on.

use std::sync::Arc;

use super::ending::{End, EndWatcher};
use crate::emulator::{self, Command, Emulator, TapeRequest, Transport};
use crate::firmware::loader::{WantedBlock, WantedFile};
use crate::hardware::machine::{Key, RAM_LENGTH, RAM_START};
use crate::hardware::tape::{Deck, Header, Tape};
use crate::trials::SECOND;

/// How often the copy is asked whether it is listening, since that is slow.
const CHECK_INTERVAL: u64 = 10;
/// A game that has not listened to the tape for this long has gone on. A key is then pressed, in
/// case it has only said "wrong part".
const TIME_TO_GO_ON: u64 = 4 * SECOND;
const KEY_HELD: u64 = 10;
const TIME_AFTER_KEY: u64 = 2 * SECOND;
/// The longest that a trial can last. There has to be a limit, since a tape can loop for ever.
const LONGEST_TRIAL: u64 = 45 * 60 * SECOND;
/// A loader that has changed fewer bytes of RAM than this may have read only a label or a header.
const SMALLEST_PART: usize = 512;

/// How a tape is related to the program that is waiting. Tapes are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A tape that SAVE wrote, or a file that has the name that LOAD was given.
    Saved,
    /// The side that follows the one in the deck.
    NextSide,
    /// The tape that is in the deck, which has played to its end.
    InDeck,
    OtherSide,
}

impl Role {
    /// Whether a person would give this tape to a loader that takes whatever comes first.
    fn is_obvious(self) -> bool {
        matches!(self, Self::Saved | Self::NextSide)
    }
}

/// A way to give a loader what it wants.
pub struct Cue {
    /// The index of the block from which the tape is to play.
    pub block: usize,
    /// The commands that put the tape in the deck and wind it.
    pub commands: Vec<Command>,
    /// Whether the tape is known to have a block of just the flag and the length that are wanted.
    is_exact: bool,
}

/// What can be told about a tape without playing it.
pub enum Prospect {
    Useless,
    Certain(Cue),
    WorthTrying(Cue),
}

pub fn prospect(request: TapeRequest, tape: &Arc<Tape>, role: Role) -> Prospect {
    let cue = |block, is_exact| Cue { block, commands: commands(tape, role, block), is_exact };
    match request {
        TapeRequest::TypedFile(file) | TapeRequest::File(file) => {
            // Every tape would satisfy `LOAD ""`, and the game's first side would start it again.
            if file.name.is_none() && !role.is_obvious() {
                Prospect::Useless
            } else if let Some(block) = find_header(tape, |header| file.matches(header)) {
                Prospect::Certain(cue(block, true))
            } else if matches!((request, role), (TapeRequest::TypedFile(_), Role::Saved))
                && let Some(block) = find_header(tape, |header| file.has_kind_of(header))
            {
                Prospect::Certain(under_any_name(cue(block, true), file))
            } else {
                Prospect::Useless
            }
        }
        TapeRequest::Block(wanted) => match find_block(tape, |block| wanted.matches(block)) {
            Some(block) if !wanted.is_header() => Prospect::WorthTrying(cue(block, true)),
            _ => Prospect::WorthTrying(cue(0, false)),
        },
    }
}

/// Adds the poke that makes the ROM load a file whose header has a different name.
fn under_any_name(mut cue: Cue, file: WantedFile) -> Cue {
    let (address, value) = file.poke_for_any_name();
    cue.commands.push(Command::Poke { address, bytes: vec![value] });
    cue
}

fn commands(tape: &Arc<Tape>, role: Role, block: usize) -> Vec<Command> {
    let tape = Arc::clone(tape);
    let wind = Command::Tape(Transport::WindTo(block));
    match role {
        Role::Saved => vec![Command::LendTape { tape, block }],
        Role::InDeck => vec![wind],
        Role::NextSide | Role::OtherSide => vec![Command::OpenTapeOnThisMachine(tape), wind],
    }
}

fn find_header(tape: &Arc<Tape>, is_wanted: impl Fn(&Header) -> bool) -> Option<usize> {
    find_block(tape, |bytes| Header::in_block(bytes).is_some_and(|header| is_wanted(&header)))
}

/// The index of the block from which the tape must play for a loader to hear the wanted bytes.
fn find_block(tape: &Arc<Tape>, is_wanted: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let deck = Deck::with_tape(Arc::clone(tape));
    let found = deck.blocks_to_come().find(|block| is_wanted(&block.bytes))?;
    Some(tape.start_of_recording(found.block))
}

/// Plays a tape to a copy of a machine whose loader is waiting.
pub struct TapeTrial {
    copy: Emulator,
    end_watcher: EndWatcher,
    role: Role,
    is_exact: bool,
    /// What the loader wanted, and what was in RAM, at the start.
    wanted: WantedBlock,
    ram: Vec<u8>,
    frames: u64,
    /// The frames since the tape last played, or the loader last listened.
    frames_away: u64,
    has_pressed_key: bool,
}

impl TapeTrial {
    pub fn new(emulator: &Emulator, cue: &Cue, role: Role) -> Self {
        let mut copy = emulator.fork();
        cue.commands.iter().for_each(|command| copy.apply(command.clone()));
        Self {
            end_watcher: EndWatcher::of_running_program(),
            role,
            is_exact: cue.is_exact,
            wanted: WantedBlock::of(emulator.machine()),
            ram: emulator.machine().memory().unpaged(RAM_START, RAM_LENGTH).to_vec(),
            frames: 0,
            frames_away: 0,
            has_pressed_key: false,
            copy,
        }
    }

    pub fn percent_played(&self) -> usize {
        self.copy.machine().deck().percent_played()
    }

    /// Runs one frame. Once the trial is over, returns whether the tape let the program go on.
    pub fn run_frame(&mut self) -> Option<bool> {
        self.copy.run_observed(u64::MAX, &mut self.end_watcher);
        self.frames += 1;
        if let Some(end) = self.end_watcher.end() {
            // The key may have meant "quit".
            let is_crash = matches!(end, End::Reset | End::Error) && !self.has_pressed_key;
            return Some(!is_crash && !self.has_restarted_game());
        }
        if self.frames >= LONGEST_TRIAL {
            return Some(false);
        }
        let deck = self.copy.machine().deck();
        let is_listening = deck.is_playing()
            || self.frames.is_multiple_of(CHECK_INTERVAL) && self.copy.is_listening_to_tape();
        if !is_listening {
            return self.follow_absence();
        }
        self.frames_away = 0;
        if self.has_pressed_key {
            self.copy.is_listening_to_tape().then(|| self.has_loaded_part())
        } else if deck.is_at_end() {
            // A program that has had one part may ask for another straight away. But a loader that has
            // only read a wrong label can look the same, and the search must not go round in circles.
            let wants_other_block = WantedBlock::of(self.copy.machine()) != self.wanted;
            Some(wants_other_block && (self.is_exact || self.role == Role::NextSide))
        } else {
            None
        }
    }

    /// Counts a frame in which the program did not listen, and presses a key when it is time to.
    fn follow_absence(&mut self) -> Option<bool> {
        let source = emulator::Source::Script(Key::ENTER);
        self.frames_away += 1;
        if self.frames_away == TIME_TO_GO_ON && !self.has_pressed_key {
            if self.has_restarted_game() {
                return Some(false);
            }
            self.has_pressed_key = true;
            self.copy.apply(Command::KeyDown(source, emulator::Stroke::keys(Key::ENTER)));
        } else if self.frames_away == TIME_TO_GO_ON + KEY_HELD {
            self.copy.apply(Command::KeyUp(source));
        }
        (self.frames_away >= TIME_TO_GO_ON + TIME_AFTER_KEY).then_some(true)
    }

    /// Whether a program that listens again after a key has had what it wanted. If it has not, the
    /// key answered a message such as "wrong part".
    fn has_loaded_part(&self) -> bool {
        let machine = self.copy.machine();
        let ram = machine.memory().unpaged(RAM_START, RAM_LENGTH);
        let changed = ram.iter().zip(&self.ram).filter(|(now, before)| now != before).count();
        self.is_exact || changed >= SMALLEST_PART || WantedBlock::of(machine) != self.wanted
    }

    /// Whether the loader has taken the BASIC program that starts the game. A loader that does so
    /// takes whatever comes first, and so it was waiting for some other tape.
    fn has_restarted_game(&self) -> bool {
        let deck = self.copy.machine().deck();
        let Some(tape) = deck.tape() else { return false };
        let blocks_left = deck.blocks_to_come().count();
        let blocks = Deck::with_tape(Arc::clone(tape)).blocks_to_come().count();
        let blocks_played = blocks.saturating_sub(blocks_left);
        !self.role.is_obvious() && blocks_played <= 2 && emulator::first_program(tape).is_some()
    }
}

//! Takes the user's keys, in order, to whoever is reading: to the ROM's editor as characters, or
//! to a program through the matrix.

mod held;
mod pace;
mod stroke;
mod to_editor;
mod to_matrix;
mod type_ahead;

use std::collections::VecDeque;

use held::Held;
use pace::Pace;
pub use stroke::{Source, Stroke};
use type_ahead::TypeAhead;

use crate::firmware::remembered_keys::RememberedKeys;
use crate::firmware::rom;
use crate::firmware::typist::Typist;
use crate::machine::{Keys, Machine};

/// If the editor has not asked for a key in this many frames, something else has taken over.
const EDITOR_ABSENCE: u64 = 250;
const BACKLOG: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Down(Source, Stroke),
    Up(Source),
    /// A key that was typed ahead, with its shifts.
    Typed(Stroke),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// The ROM is starting up, and its editor comes next.
    Booting,
    /// This includes the ROM's checking, storing and listing of a line.
    Editor,
    Program,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Keyboard {
    assist: bool,
    reader: Reader,
    /// The frame at which the editor last asked for a key, or the machine was reset.
    last_asked: u64,
    /// In this frame the editor has asked for a key with nothing left to do.
    editor_idle: bool,
    /// Each with the frame at which it arrived.
    events: VecDeque<(u64, Event)>,
    held: Held,
    pace: Pace,
    /// The ROM may have noted a key from the matrix since the editor last ran.
    matrix_was_used: bool,
    next_repeat: u64,
    type_ahead: TypeAhead,
    pub typist: Typist,
    pub remembered_keys: RememberedKeys,
}

impl Keyboard {
    pub fn new(assist: bool, reader: Reader, now: u64) -> Self {
        Self {
            assist,
            reader,
            last_asked: now,
            editor_idle: false,
            events: VecDeque::new(),
            held: Held::default(),
            pace: Pace::default(),
            matrix_was_used: false,
            next_repeat: 0,
            type_ahead: TypeAhead::default(),
            typist: Typist::default(),
            remembered_keys: RememberedKeys::default(),
        }
    }

    /// Forgets everything but the user's keys.
    pub fn reset(&mut self, reader: Reader, now: u64) {
        let old = std::mem::replace(self, Self::new(self.assist, reader, now));
        (self.events, self.held) = (old.events, old.held);
        self.held.spend_all();
    }

    pub fn reader(&self) -> Reader {
        self.reader
    }

    /// Whether the editor is waiting, and has had everything that was typed.
    pub fn editor_is_idle(&self) -> bool {
        self.editor_idle && self.typist.is_idle() && self.events.is_empty()
    }

    /// A second press of a key that is down is the PC's auto-repeat.
    pub fn press(&mut self, source: Source, stroke: Stroke, now: u64) {
        self.events.push_back((now, Event::Down(source, stroke)));
    }

    pub fn release(&mut self, source: Source, now: u64) {
        self.events.push_back((now, Event::Up(source)));
    }

    /// Whether more keys are waiting than a person could have typed.
    pub fn has_backlog(&self) -> bool {
        self.events.len() > BACKLOG
    }

    pub fn release_host_keys(&mut self) {
        self.events.retain(|(_, event)| {
            matches!(event, Event::Down(Source::Script(_), _) | Event::Up(Source::Script(_)))
        });
        self.held.release_host_keys();
    }

    /// Sets the matrix for the coming frame.
    pub fn start_frame(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        if self.reader != Reader::Program && now - self.last_asked > EDITOR_ABSENCE {
            self.hand_to_program(now);
        }
        if self.reader == Reader::Program && !rom::is_running(machine) {
            // Machine code can read the keys in any number of ways.
            self.note_reading();
            self.remembered_keys.forget_break();
        }
        if self.assist && self.reader != Reader::Program {
            machine.set_keys(Keys::NONE);
        } else {
            while self.play_next(machine.memory(), now) {}
            machine.set_keys(self.held.matrix());
        }
        self.editor_idle = false;
    }

    pub fn hand_to_program(&mut self, now: u64) {
        (self.reader, self.editor_idle) = (Reader::Program, false);
        self.remembered_keys = RememberedKeys::default();
        self.type_ahead = TypeAhead::after_enter(now);
        self.pace.note_enter(now);
        if self.assist {
            self.held.spend_all();
        }
    }

    /// The running program has looked at the keyboard.
    pub fn note_reading(&mut self) {
        self.type_ahead.note_reading();
    }
}

//! Takes the user's keys, in order, to whoever is reading: to the ROM's editor as characters, or
//! to a program through the matrix.

mod held;
mod pace;
mod stroke;
mod type_ahead;

use std::collections::VecDeque;

use held::{Held, HeldKey, Reach};
use pace::Pace;
pub use stroke::{Source, Stroke};
use type_ahead::TypeAhead;

use crate::firmware::editor;
use crate::firmware::sysvars::{KEY_WAITING, REDRAW_DUE, REPDEL, REPPER};
use crate::firmware::taps::Taps;
use crate::firmware::typist::Typist;
use crate::machine::{Keys, Machine, Memory, RAM_START};

/// If the editor has not asked for a key in this many frames, something else has taken over.
const EDITOR_ABSENCE: u64 = 250;
/// The key that we press ourselves to enter extended mode.
const OWN_KEY: Source = Source::Host(u32::MAX);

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
    pub taps: Taps,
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
            taps: Taps::default(),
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

    /// Sets the matrix for the coming frame.
    pub fn start_frame(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        if self.reader != Reader::Program && now - self.last_asked > EDITOR_ABSENCE {
            self.hand_to_program(now);
        }
        if self.reader == Reader::Program && machine.cpu.pc() >= RAM_START {
            // Machine code can read the keys in any number of ways.
            self.note_reading();
            self.taps.forget_break();
        }
        if self.assist && self.reader != Reader::Program {
            machine.set_keys(Keys::NONE);
        } else {
            while self.play_next(machine.memory(), now) {}
            machine.set_keys(self.held.matrix());
        }
        self.editor_idle = false;
    }

    /// To be called whenever the editor asks for a key.
    pub fn serve_editor(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        if self.reader == Reader::Program && self.assist {
            self.take_back_from_program(machine);
        }
        (self.reader, self.last_asked) = (Reader::Editor, now);
        let memory = machine.memory_mut();
        if !KEY_WAITING.is_set(memory) {
            while self.assist && self.typist.is_idle() && self.type_next(memory, now) {}
            self.typist.feed(memory);
        }
        self.editor_idle = !KEY_WAITING.is_set(memory) && !REDRAW_DUE.is_set(memory);
    }

    pub fn hand_to_program(&mut self, now: u64) {
        (self.reader, self.editor_idle) = (Reader::Program, false);
        self.taps = Taps::default();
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

    fn take_back_from_program(&mut self, machine: &mut Machine) {
        let now = machine.frame();
        self.held.spend_all();
        machine.set_keys(Keys::NONE);
        if std::mem::take(&mut self.matrix_was_used) {
            KEY_WAITING.set(machine.memory_mut(), false);
        }
        for stroke in self.type_ahead.take(editor::purpose(machine.memory()), now).into_iter().rev()
        {
            self.events.push_front((now, Event::Typed(stroke)));
        }
    }

    /// Gives the next event to the editor. Returns false when there is none.
    fn type_next(&mut self, memory: &Memory, now: u64) -> bool {
        let stroke = match self.events.pop_front() {
            None => match self.repeating_script_key(memory, now) {
                Some(stroke) => stroke,
                None => return false,
            },
            Some((_, Event::Up(source))) => {
                self.held.release(source);
                return true;
            }
            Some((_, Event::Typed(stroke))) => stroke,
            Some((arrived, Event::Down(source, stroke))) => match self.held.get(source) {
                None => {
                    self.held.press(HeldKey {
                        source,
                        stroke,
                        arrived,
                        pressed: now,
                        reach: Reach::Editor,
                    });
                    self.next_repeat = now + u64::from(memory.byte(REPDEL));
                    stroke.with_shifts(self.held.shifts())
                }
                Some(key) if key.reach == Reach::Editor && is_repeatable(&key) => {
                    key.stroke.with_shifts(self.held.shifts())
                }
                Some(_) => return true,
            },
        };
        if let Some(code) = stroke.editor_code(memory) {
            self.typist.press(memory, code);
        }
        true
    }

    /// A key that a script holds repeats as the ROM would repeat it.
    fn repeating_script_key(&mut self, memory: &Memory, now: u64) -> Option<Stroke> {
        let key = self.held.newest().filter(|key| {
            matches!(key.source, Source::Script(_))
                && key.reach == Reach::Editor
                && now >= self.next_repeat
        })?;
        self.next_repeat = now + u64::from(memory.byte(REPPER).max(1));
        Some(key.stroke.with_shifts(self.held.shifts()))
    }

    /// Plays the next event into the matrix. Returns false when there is none, or it has to wait.
    fn play_next(&mut self, memory: &Memory, now: u64) -> bool {
        let Some(&(arrived, event)) = self.events.front() else { return false };
        let is_typing = self.reader != Reader::Program;
        match event {
            Event::Down(source, stroke) if self.held.get(source).is_none() => {
                let waits_for_editor =
                    is_typing && !self.editor_idle && matches!(source, Source::Host(_));
                let is_due =
                    !waits_for_editor && self.pace.may_press(source, stroke.keys.main_key(), now);
                if !is_due && !stroke.is_shift() {
                    return false;
                }
                let (stroke, needs_extended_mode) = if is_typing {
                    stroke.for_bare_editor(editor::mode(memory))
                } else {
                    (stroke, false)
                };
                if needs_extended_mode {
                    self.events[0].1 = Event::Down(source, stroke);
                    self.insert_tap(Stroke::keys(Keys::EXTENDED_MODE), arrived);
                    return true;
                }
                self.press_in_matrix(HeldKey {
                    source,
                    stroke,
                    arrived,
                    pressed: now,
                    reach: Reach::Matrix,
                });
            }
            Event::Down(..) => {}
            Event::Up(source) => {
                if let Some(key) = self.held.get(source).filter(|key| key.reach == Reach::Matrix) {
                    // A shift that comes up early must still be seen with its key.
                    let is_shifting = key.stroke.is_shift()
                        && self.held.newest().is_some_and(|newest| newest.pressed == now);
                    if is_shifting || !Pace::may_release(&key, arrived, now) {
                        return false;
                    }
                    self.pace.note_release(&key, arrived, now, is_typing);
                }
                self.held.release(source);
            }
            Event::Typed(stroke) => {
                self.events.pop_front();
                self.insert_tap(Stroke { hides_shifts: true, ..stroke }, arrived);
                return true;
            }
        }
        self.events.pop_front();
        true
    }

    fn insert_tap(&mut self, stroke: Stroke, arrived: u64) {
        self.events.push_front((arrived, Event::Up(OWN_KEY)));
        self.events.push_front((arrived, Event::Down(OWN_KEY, stroke)));
    }

    fn press_in_matrix(&mut self, key: HeldKey) {
        self.held.press(key);
        self.matrix_was_used = true;
        if !key.stroke.is_shift() {
            self.editor_idle = false;
        }
        if !self.assist || key.stroke.is_shift() {
            return;
        }
        let stroke = key.stroke.with_shifts(self.held.shifts());
        self.taps.remember(stroke.keys, key.pressed);
        if stroke.keys == Keys::BREAK {
            self.note_reading();
        } else if matches!(key.source, Source::Host(_)) {
            self.type_ahead.push(stroke, key.pressed);
        }
    }
}

/// A script's second `hold` of a key is no repeat, and the shifts have nothing to repeat.
fn is_repeatable(key: &HeldKey) -> bool {
    matches!(key.source, Source::Host(_)) && key.stroke.keys.main_key().is_some()
}

//! Types into the ROM's editor by handing it one code at a time. When a key changes the reading
//! of earlier ones, as the N of `run` does, the line is put right with DELETE.

use std::collections::VecDeque;
use std::iter::repeat_n;

use super::editor::{self, Mode};
use super::screen_editor::{DELETE_TO_END, DELETE_TO_START, END_OF_PROGRAM, Place};
use super::sysvars::REDRAW_DUE;
use crate::basic::charset::control::{DELETE, ENTER, EXTENDED_MODE, GRAPHICS_MODE, RIGHT};
use crate::basic::spelling::{self, Purpose};
use crate::machine::Memory;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Typist {
    outbox: VecDeque<u8>,
    /// The line up to the cursor, as what was there before and the keys typed since.
    kept: Vec<u8>,
    typed: Vec<u8>,
    just_entered: bool,
    /// Where the 128K's own editor is waiting, if that was the last to ask for a key.
    pub place: Option<Place>,
    /// That editor has refused the last line.
    pub is_rejected: bool,
}

impl Typist {
    pub fn is_idle(&self) -> bool {
        self.outbox.is_empty()
    }

    /// Whether the editor is showing again a line that failed its syntax check.
    pub fn line_was_rejected(&self, memory: &Memory) -> bool {
        if self.place.is_some() {
            return self.is_rejected;
        }
        let starts_empty = editor::purpose(memory) != Purpose::StringInput;
        self.just_entered && starts_empty && !editor::line_is_empty(memory)
    }

    pub fn is_at_empty_line(&self, memory: &Memory) -> bool {
        match self.place {
            Some(place) => place != Place::Editor { is_free: false },
            None => editor::purpose(memory) == Purpose::Command && editor::line_is_empty(memory),
        }
    }

    /// Returns false, with nothing done, away from a 128K's main menu.
    pub fn choose_tape_loader(&mut self) -> bool {
        let keys = self.place.and_then(Place::keys_for_tape_loader);
        keys.map(|keys| self.outbox.extend(keys)).is_some()
    }

    /// Has the 128K's editor show a program that has been put in behind its back.
    pub fn list_again(&mut self) {
        if let Some(Place::Editor { .. }) = self.place {
            self.outbox.extend([END_OF_PROGRAM, ENTER]);
        }
    }

    /// Types one key. The typist must be idle.
    pub fn press(&mut self, memory: &Memory, code: u8) {
        if self.place.is_some() {
            return self.outbox.push_back(code);
        }
        let (line, purpose) = (editor::before_cursor(memory), editor::purpose(memory));
        if spelling::spell(&self.kept, &self.typed, purpose) != line {
            // The editor has refused something, or the line is a new one.
            self.typed.clear();
        }
        let is_character = code >= b' ';
        if is_character && self.typed.is_empty() {
            let (kept, word) = line.split_at(line.len() - spelling::unfinished_word(line, purpose));
            (self.kept, self.typed) = (kept.to_vec(), word.to_vec());
        }
        if is_character {
            self.typed.push(code);
        } else if code != DELETE || self.typed.pop().is_none() {
            self.typed.clear();
            self.outbox.push_back(code);
            return;
        }
        self.correct(line, &spelling::spell(&self.kept, &self.typed, purpose));
    }

    /// Types `text` and ENTER. The typist must be idle.
    pub fn enter_line(&mut self, memory: &Memory, text: &[u8]) {
        let (mut line, purpose) = (editor::before_cursor(memory), editor::purpose(memory));
        if self.place.is_some() {
            self.outbox
                .extend([DELETE_TO_END, DELETE_TO_START].iter().filter(|_| self.is_rejected));
            return self.outbox.extend(text.iter().chain(&[ENTER]));
        }
        if self.line_was_rejected(memory) {
            let after = editor::after_cursor(memory).len();
            self.outbox.extend(repeat_n(RIGHT, after).chain(repeat_n(DELETE, line.len() + after)));
            line = &[];
        }
        match editor::mode(memory) {
            Mode::Letters => {}
            Mode::Extended => self.outbox.push_back(EXTENDED_MODE),
            Mode::Graphics => self.outbox.push_back(GRAPHICS_MODE),
        }
        // The answer to a string INPUT is an expression, in which a quote is written twice.
        let copies = |byte: u8| 1 + usize::from(byte == b'"' && purpose == Purpose::StringInput);
        let text: Vec<u8> = text.iter().flat_map(|&byte| repeat_n(byte, copies(byte))).collect();
        self.correct(line, &spelling::spell(line, &text, purpose));
        self.typed.clear();
        self.outbox.push_back(ENTER);
    }

    /// Gives the editor, which is asking for a key, the next code if there is one.
    pub fn feed(&mut self, memory: &mut Memory) {
        let Some(&code) = self.outbox.front() else { return };
        self.is_rejected = false;
        if let Some(place) = self.place {
            let key = place.key_before(code).or_else(|| self.outbox.pop_front());
            return editor::give_key(memory, key.unwrap_or(code));
        }
        // Redrawing takes frames, so edits that are ready go in without one. Anything else may
        // depend on what the screen shows.
        let is_edit = code >= b' ' || matches!(code, DELETE | RIGHT);
        if is_edit || !REDRAW_DUE.is_set(memory) {
            REDRAW_DUE.set(memory, false);
            editor::give_key(memory, code);
            self.outbox.pop_front();
            self.just_entered = code == ENTER;
        }
    }

    fn correct(&mut self, line: &[u8], wanted: &[u8]) {
        let shared = line.iter().zip(wanted).take_while(|(old, new)| old == new).count();
        self.outbox.extend(repeat_n(DELETE, line.len() - shared));
        self.outbox.extend(&wanted[shared..]);
    }
}

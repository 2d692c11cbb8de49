//! Types into the ROM's editors, by handing them one code at a time.
//!
//! The editor of 48 BASIC takes each keyword as one code, from one key. The typist lets the user
//! spell keywords out instead. A key can then change the meaning of earlier keys, as the N of `run`
//! does. When that happens, the typist deletes the letters and puts in the keyword.

use std::collections::VecDeque;
use std::iter::repeat_n;

use super::editor::{self, Mode};
use super::screen_editor::{DELETE_TO_END, DELETE_TO_START, END_OF_PROGRAM, Prompt128};
use super::sysvars::REDRAW_DUE;
use crate::basic::charset::control::{DELETE, ENTER, EXTENDED_MODE, GRAPHICS_MODE, RIGHT};
use crate::basic::spelling::{self, Purpose};
use crate::hardware::machine::{Machine, Memory};

/// Queues key codes for the ROM's editor, and turns keywords that are spelled out into tokens.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Typist {
    /// The codes that the editor has yet to be given.
    pending_codes: VecDeque<u8>,
    /// The start of the line that is being edited, already tokenised. `typed` holds the keys typed
    /// after it, up to the cursor, which a later key may still turn into a keyword.
    kept: Vec<u8>,
    typed: Vec<u8>,
    /// Whether the last code that was given was ENTER.
    just_entered: bool,
    /// What 128 BASIC is showing, if its editor was the last to ask for a key.
    pub prompt_128: Option<Prompt128>,
    /// Whether 128 BASIC's editor has refused the last line.
    pub is_rejected: bool,
}

impl Typist {
    pub fn is_idle(&self) -> bool {
        self.pending_codes.is_empty()
    }

    /// Whether the editor is showing again a line that failed its syntax check.
    pub fn line_was_rejected(&self, memory: &Memory) -> bool {
        if self.prompt_128.is_some() {
            return self.is_rejected;
        }
        let starts_empty = editor::purpose(memory) != Purpose::StringInput;
        self.just_entered && starts_empty && !editor::line_is_empty(memory)
    }

    pub fn is_at_empty_line(&self, memory: &Memory) -> bool {
        match self.prompt_128 {
            Some(prompt_128) => prompt_128 != Prompt128::Editor { is_free: false },
            None => editor::purpose(memory) == Purpose::Command && editor::line_is_empty(memory),
        }
    }

    /// Chooses Tape Loader from a 128K's main menu. Returns false if that menu is not showing.
    pub fn choose_tape_loader(&mut self) -> bool {
        let keys = self.prompt_128.and_then(Prompt128::keys_for_tape_loader);
        keys.map(|keys| self.pending_codes.extend(keys)).is_some()
    }

    /// Makes the 128K's editor list the program again. Call it after putting a new program in
    /// memory.
    pub fn list_again(&mut self) {
        if let Some(Prompt128::Editor { .. }) = self.prompt_128 {
            self.pending_codes.extend([END_OF_PROGRAM, ENTER]);
        }
    }

    /// Queues the codes for one typed key, which may replace earlier letters with a keyword. Call
    /// it only when `is_idle` is true.
    pub fn press(&mut self, memory: &Memory, code: u8) {
        if self.prompt_128.is_some() {
            return self.pending_codes.push_back(code);
        }
        let line = editor::before_cursor(memory);
        let purpose = editor::purpose(memory);
        if spelling::spell(&self.kept, &self.typed, purpose) != line {
            // The editor's line is not what was typed, because the editor refused a key or has
            // started a new line.
            self.typed.clear();
        }
        let is_character = code >= b' ';
        if is_character && self.typed.is_empty() {
            let (kept, word) = line.split_at(line.len() - spelling::unfinished_word(line, purpose));
            self.kept = kept.to_vec();
            self.typed = word.to_vec();
        }
        if is_character {
            self.typed.push(code);
        } else if code != DELETE || self.typed.pop().is_none() {
            self.typed.clear();
            self.pending_codes.push_back(code);
            return;
        }
        self.correct(line, &spelling::spell(&self.kept, &self.typed, purpose));
    }

    /// Queues the codes that type `text` and then ENTER. Call it only when `is_idle` is true.
    pub fn enter_line(&mut self, memory: &Memory, text: &[u8]) {
        let mut line = editor::before_cursor(memory);
        let purpose = editor::purpose(memory);
        if self.prompt_128.is_some() {
            if self.is_rejected {
                self.pending_codes.extend([DELETE_TO_END, DELETE_TO_START]);
            }
            return self.pending_codes.extend(text.iter().chain(&[ENTER]));
        }
        if self.line_was_rejected(memory) {
            let after = editor::after_cursor(memory).len();
            self.pending_codes
                .extend(repeat_n(RIGHT, after).chain(repeat_n(DELETE, line.len() + after)));
            line = &[];
        }
        match editor::mode(memory) {
            Mode::Letters => {}
            Mode::Extended => self.pending_codes.push_back(EXTENDED_MODE),
            Mode::Graphics => self.pending_codes.push_back(GRAPHICS_MODE),
        }
        // The answer to a string INPUT is an expression, in which a quote is written twice.
        let copies = |byte: u8| 1 + usize::from(byte == b'"' && purpose == Purpose::StringInput);
        let text: Vec<u8> = text.iter().flat_map(|&byte| repeat_n(byte, copies(byte))).collect();
        self.correct(line, &spelling::spell(line, &text, purpose));
        self.typed.clear();
        self.pending_codes.push_back(ENTER);
    }

    /// Gives the next queued code, if there is one, to the ROM's editor. Call it when the editor is
    /// asking for a key.
    pub fn feed(&mut self, machine: &mut Machine) {
        let Some(&code) = self.pending_codes.front() else { return };
        self.is_rejected = false;
        if let Some(prompt_128) = self.prompt_128 {
            let key = prompt_128.key_before(code).or_else(|| self.pending_codes.pop_front());
            return editor::give_key(machine, key.unwrap_or(code));
        }
        // The editor takes several frames to redraw its line, so we cancel the redraw before an
        // edit. Any other code waits for the redraw, since it may depend on what the screen shows.
        let is_edit = code >= b' ' || matches!(code, DELETE | RIGHT);
        if is_edit || !REDRAW_DUE.is_set(machine.memory()) {
            REDRAW_DUE.set(machine, false);
            editor::give_key(machine, code);
            self.pending_codes.pop_front();
            self.just_entered = code == ENTER;
        }
    }

    /// Queues the deletions and the codes that turn `line` into `wanted`.
    fn correct(&mut self, line: &[u8], wanted: &[u8]) {
        let shared = line.iter().zip(wanted).take_while(|(old, new)| old == new).count();
        self.pending_codes.extend(repeat_n(DELETE, line.len() - shared));
        self.pending_codes.extend(&wanted[shared..]);
    }
}

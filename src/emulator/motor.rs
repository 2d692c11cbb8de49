//! Starts and stops the tape as a person would: it plays while a loader is listening.

use crate::machine::{Machine, Outputs};
use crate::tape::Deck;

/// Frames that the motor runs on with nothing listening. In the middle of a block it is longer
/// than the second for which the ROM looks away when it hears a sound.
const PATIENCE_IN_BLOCK: u32 = 75;
const PATIENCE_ELSEWHERE: u32 = 3;
/// Frames between checks that what is polling the port in a block is still a loader.
const TRUST: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Control {
    #[default]
    Automatic,
    /// The user has pressed play: it goes on until the tape stops it.
    Playing,
    /// The user has pressed stop: it waits for play, or for the next LOAD.
    Stopped,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motor {
    pub control: Control,
    frames_unheard: u32,
    /// The deck as it was when last heard.
    heard: Deck,
}

impl Motor {
    /// To be called when something else has moved the tape.
    pub fn follow(&mut self, deck: &Deck) {
        (self.heard, self.frames_unheard) = (deck.clone(), 0);
    }

    /// Whether the tape is playing to someone, as far as we know.
    pub fn is_heard(&self, deck: &Deck) -> bool {
        deck.is_playing() && self.frames_unheard <= PATIENCE_IN_BLOCK
    }

    pub fn end_frame(&mut self, machine: &mut Machine, outputs: &mut Outputs) {
        let deck = machine.deck();
        if self.control == Control::Playing && !deck.is_playing() {
            self.control = Control::Automatic;
        }
        if deck.is_at_end() || self.control == Control::Stopped {
            return;
        }
        let is_fresh = deck.is_playing() && self.frames_unheard == 0;
        let is_trusted =
            is_fresh && self.is_in_heard_block(deck) && !machine.frame().is_multiple_of(TRUST);
        if is_trusted && machine.is_polling() || machine.is_listening_to_tape() {
            machine.deck_mut(outputs).set_motor(true);
            return self.follow(machine.deck());
        }
        if is_fresh || !deck.is_playing() {
            // It may have heard the start of this frame, and that may have begun a block.
            self.follow(deck);
        }
        self.frames_unheard = self.frames_unheard.saturating_add(deck.is_playing().into());
        let in_block = self.is_in_heard_block(deck);
        let is_given_up = match in_block {
            true => self.frames_unheard == PATIENCE_IN_BLOCK + 1,
            false => self.frames_unheard > PATIENCE_ELSEWHERE,
        };
        if !is_given_up {
            return;
        }
        if in_block && machine.would_miss_tape(PATIENCE_IN_BLOCK) {
            self.follow(deck);
        } else if self.control == Control::Automatic {
            let deck = machine.deck_mut(outputs);
            if in_block {
                // What played to nobody may be the pilot tone of the next part.
                deck.clone_from(&self.heard);
            }
            deck.set_motor(false);
        }
    }

    fn is_in_heard_block(&self, deck: &Deck) -> bool {
        !deck.is_in_gap() && deck.bookmark().route.block == self.heard.bookmark().route.block
    }
}

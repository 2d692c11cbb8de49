//! The port of the ULA, the custom chip that does most of a Spectrum's work.
//!
//! A write to the port sets the colour of the border and two sound outputs: EAR drives the speaker,
//! and MIC the tape recorder. A read gives five keys and the signal from the tape. The ULA also
//! makes the picture, which `video` follows, and delays the CPU, which `contention` describes.

use super::ports::{Ports, line};
use crate::audio::{Sound, Step};

pub const PORTS: Ports = Ports::like(0x00FE, line(0));
/// The ports that programs use for the ULA. On every model, they reach no other device.
pub const OWN_PORTS: Ports = Ports::like(0x00FE, 0x00FF);

pub const BORDER_BITS: u8 = 0x07;
pub const MIC_OUT: u8 = 0x08;
pub const EAR_OUT: u8 = 0x10;
const EAR_IN: u8 = 0x40;
/// The bits of a read that are always set.
const UNUSED_IN: u8 = 0xA0;

/// The output levels of the EAR and MIC bits, where 1 is full scale. Both bits drive one pin of the
/// ULA, and MIC changes its voltage a tenth as much as EAR does.
const EAR_LOUDNESS: f32 = 0.45;
const MIC_LOUDNESS: f32 = 0.045;

/// The number of frames after which flashing cells swap their two colours, or swap them back.
const FLASH_FRAMES: u8 = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ula {
    /// The last byte written to the port.
    pub output: u8,
    /// The count of frames that times the flashing.
    pub flash_counter: u8,
    /// The number of reads of the ULA's port so far in this frame. `reads_last_frame` is the total
    /// for the previous frame.
    pub reads: u32,
    pub reads_last_frame: u32,
    /// Whether the EAR input is inverted. This is set only on a copy of the machine, to test whether
    /// the running program reacts to the tape's signal.
    pub is_ear_inverted: bool,
}

impl Ula {
    pub fn border(&self) -> u8 {
        self.output & BORDER_BITS
    }

    /// Whether flashing cells have their colours swapped in this frame.
    pub fn is_flash_swapped(&self) -> bool {
        self.flash_counter / FLASH_FRAMES % 2 == 1
    }

    /// Returns the byte that a read of the ULA's port gives. `key_lines` is the five keyboard bits,
    /// and `tape` is the tape's level, or `None` if no tape is playing. With no tape, the EAR input
    /// is high if any of the output bits in the mask `fed_back` is set.
    pub fn read(&mut self, key_lines: u8, tape: Option<bool>, fed_back: u8) -> u8 {
        self.reads += 1;
        let ear = tape.unwrap_or(self.output & fed_back != 0) != self.is_ear_inverted;
        UNUSED_IN | if ear { EAR_IN } else { 0 } | key_lines
    }

    /// Writes to the port at the time `now`, and adds any click of the speaker to `sound`.
    pub fn write(&mut self, value: u8, now: u32, sound: &mut Sound) {
        let old = std::mem::replace(&mut self.output, value);
        if (old ^ value) & (EAR_OUT | MIC_OUT) != 0 {
            sound.steps.push(Step { time: now, height: speaker_level(value) - speaker_level(old) });
        }
    }

    pub fn end_frame(&mut self) {
        self.flash_counter = self.flash_counter.wrapping_add(1);
        self.reads_last_frame = std::mem::take(&mut self.reads);
    }
}

fn speaker_level(output: u8) -> f32 {
    let level = |bit: u8, loudness: f32| if output & bit != 0 { loudness } else { 0.0 };
    level(EAR_OUT, EAR_LOUDNESS) + level(MIC_OUT, MIC_LOUDNESS)
}

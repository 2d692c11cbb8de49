//! What a trial found out, and how two trials compare.

use serde::{Deserialize, Serialize};

use super::signs::{BankUse, UsedBanks};
use crate::hardware::machine::Requests;

/// The number of bytes in the 128K's extra banks that counts as using them. A program that only
/// tests for a 128K writes a few, and one that loads into them writes thousands.
pub const BANK_BYTES_IN_USE: usize = 256;
/// The number of frames of AY sound, or of the second screen, that counts as using that feature.
pub const FRAMES_IN_USE: u32 = 5;
/// The banks that the 128K's ROM pages in for its own use, 0 and 7, as a bit for each.
const ROMS_OWN_BANKS: u8 = 1 << 0 | 1 << 7;

/// How a program had fared by the end of its trial, from worst to best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The program reset the machine or met a BASIC error, before any key was pressed.
    Crashed,
    /// The program went on, but showed no picture and played no music.
    Blank,
    /// The program reset the machine or met a BASIC error after a key, which may have meant "quit".
    Quit,
    /// The program ended normally.
    Ended,
    /// The program showed no picture, but played the AY.
    OnlyMusic,
    /// The program went on, and showed a picture.
    #[default]
    Running,
}

/// Whether something was so at each of a trial's last twelve looks, which cover six seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecentLooks(u16);

impl RecentLooks {
    const LENGTH: u32 = 12;

    pub fn push(&mut self, is_so: bool) {
        self.0 = (self.0 << 1 | u16::from(is_so)) & ((1 << Self::LENGTH) - 1);
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether the count exceeds `other`'s by more than two machines' speeds could explain.
    fn far_exceeds(self, other: Self) -> bool {
        self.count() >= 3 * other.count() + Self::LENGTH / 2
    }
}

/// What a program did in its trial on one machine.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub outcome: Outcome,
    /// Whether the program ended so soon that it would have ended on a slower machine too.
    pub ended_early: bool,
    /// The frames for which the program ran after it had loaded.
    pub frames_watched: u64,
    /// The most that the program had in the banks that a 48K lacks.
    pub banks: BankUse,
    /// Which banks the program had used, on a machine that has more than a 128K.
    pub used_banks: UsedBanks,
    /// All that the program asked of the hardware.
    pub requests: Requests,
    /// The number of frames in which a Timex or a Pentagon 1024 showed a screen mode of its own.
    pub screen_mode_frames: u32,
    /// Whether the program had RAM in place of the ROM at the end of any frame.
    pub used_all_ram: bool,
    /// The number of frames in which the program showed a second screen that it had written to.
    pub second_screen_frames: u32,
    /// The number of frames in which an AY could be heard.
    pub ay_frames: u32,
    /// Whether the program turned up one of the AY's channels, even if that could not be heard.
    pub tried_ay: bool,
    /// The looks before which the program had read the keyboard.
    pub key_reads: RecentLooks,
    /// The looks before which the program had read a port, made a sound or changed memory.
    pub activity: RecentLooks,
    /// The screen's memory, if it did not change in the last seconds of the trial.
    pub still_screen: Option<Vec<u8>>,
    pub percent_loaded: usize,
    /// The frames in which the tape had to be played as pulses, which is what makes a trial slow.
    pub frames_of_pulses: u64,
}

/// What a program gains from a larger machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gain {
    Memory,
    SecondScreen,
    Sound,
    ScreenMode,
}

impl Findings {
    /// Whether the program neither crashed nor went blank.
    pub fn is_alive(&self) -> bool {
        self.outcome > Outcome::Blank
    }

    /// Whether the program asked the paging port for a bank other than the ROM's own.
    pub fn tried_to_page(&self) -> bool {
        self.requests.banks & !ROMS_OWN_BANKS != 0
    }

    /// Whether the program crashed, went blank or hung.
    pub fn has_failed(&self) -> bool {
        !self.is_alive() || self.has_hung()
    }

    pub fn reads_keys(&self) -> bool {
        self.key_reads.count() > 0
    }

    /// The most important feature of the 128K that the program was seen to use, if any.
    pub fn gain(&self) -> Option<Gain> {
        // A bank that holds only a repeated word may have been filled by a crash.
        let bank_bytes = if self.reads_keys() { self.banks.written } else { self.banks.varied };
        [
            (Gain::Memory, bank_bytes >= BANK_BYTES_IN_USE),
            (Gain::SecondScreen, self.second_screen_frames >= FRAMES_IN_USE),
            (Gain::Sound, self.ay_frames >= FRAMES_IN_USE),
        ]
        .into_iter()
        .find_map(|(gain, is_seen)| is_seen.then_some(gain))
    }

    /// Whether the program ran with no sign of trouble, and no sign of wanting a 128K.
    pub fn is_plain(&self) -> bool {
        self.outcome == Outcome::Running
            && self.reads_keys()
            && self.percent_loaded == 100
            && !self.tried_to_page()
            && !self.tried_ay
    }

    /// Whether this trial on a 128K went so well that no trial on a 48K could do better.
    pub fn is_thriving(&self) -> bool {
        self.outcome == Outcome::Running && self.gain().is_some() && !self.has_hung()
    }

    /// Whether the program went on, but did nothing at all in the last seconds of the trial.
    pub fn has_hung(&self) -> bool {
        self.outcome == Outcome::Running && self.activity.count() == 0
    }

    /// Whether the program clearly read the keys, or did anything at all, where in `other` it did
    /// not. Only two trials that ran to their ends can be compared in this way.
    pub fn is_livelier_than(&self, other: &Self) -> bool {
        [self.outcome, other.outcome] == [Outcome::Running; 2]
            && (self.key_reads.far_exceeds(other.key_reads)
                || self.activity.far_exceeds(other.activity))
    }

    /// Whether the program came to an end with part of the tape unread, where in `other` it read on.
    /// A crash can look like an orderly end, if it happens to return to BASIC.
    pub fn has_stopped_short_of(&self, other: &Self) -> bool {
        self.outcome < other.outcome && self.percent_loaded < other.percent_loaded
    }

    /// Whether this trial clearly got further than `other`. Neither program need be alive.
    pub fn got_further_than(&self, other: &Self) -> bool {
        let progress = |findings: &Self| {
            let has_gain = findings.outcome != Outcome::Crashed && findings.gain().is_some();
            // Models differ slightly in speed, so the time is counted in steps of five seconds.
            (findings.outcome, findings.percent_loaded, has_gain, findings.frames_watched / 250)
        };
        progress(self) > progress(other)
    }

    /// Whether this trial clearly went better than `other`, on another kind of 128K.
    pub fn beats(&self, other: &Self) -> bool {
        if !self.is_alive() && !other.is_alive() {
            return self.got_further_than(other);
        }
        self.merits_over(other) > other.merits_over(self)
    }

    /// The ways in which this trial went better than `other`, the most important first. Music counts
    /// before memory, because a program that has run wild can fill a bank but cannot play a tune.
    fn merits_over(&self, other: &Self) -> [bool; 8] {
        let far_longer =
            |frames: u32, other_frames: u32| frames >= 3 * other_frames + FRAMES_IN_USE;
        let far_more = |bytes: usize, other_bytes: usize| {
            bytes >= other_bytes + other_bytes / 8 + BANK_BYTES_IN_USE
        };
        [
            self.is_alive() && !other.is_alive(),
            other.has_stopped_short_of(self),
            far_longer(self.ay_frames, other.ay_frames),
            self.is_livelier_than(other),
            far_more(self.banks.varied, other.banks.varied),
            self.gain() == Some(Gain::Memory) && other.gain() != Some(Gain::Memory),
            far_longer(self.second_screen_frames, other.second_screen_frames),
            self.outcome > other.outcome,
        ]
    }
}

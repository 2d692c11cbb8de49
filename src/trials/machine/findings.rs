//! What a trial found out, and how two trials compare.

/// The number of bytes in the 128K's extra banks that counts as using them. A program that only
/// tests for a 128K writes a few, and one that loads into them writes thousands.
const BANK_BYTES_IN_USE: usize = 256;
/// The number of frames of AY sound, or of the second screen, that counts as using that feature.
const FRAMES_IN_USE: u32 = 5;

/// How a program had fared by the end of its trial, from worst to best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The program reset the machine, met a BASIC error, or stopped giving any sign of life.
    Crashed,
    /// The program ended normally, or as if a key had told it to quit.
    Ended,
    #[default]
    Running,
}

/// What a program did in its trial on one machine.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub outcome: Outcome,
    /// The most bytes, other than zeros, that the program had in memory that a 48K lacks.
    pub bank_bytes: usize,
    /// The number of frames in which the second screen was shown, and in which the AY could be
    /// heard.
    pub second_screen_frames: u32,
    pub ay_frames: u32,
    /// Whether the program turned up one of the AY's channels, even if that could not be heard.
    pub tried_ay: bool,
    /// Whether the program asked the paging port for a bank other than the usual one.
    pub tried_to_page: bool,
    /// Whether the program read the keyboard or the tape in the last seconds of the trial.
    pub is_responsive: bool,
    /// The screen's memory, if it did not change in the last seconds of the trial.
    pub still_screen: Option<Vec<u8>>,
    pub used_whole_tape: bool,
    /// The frames in which the tape had to be played as pulses, which is what makes a trial slow.
    pub frames_of_pulses: u64,
}

/// What a program gains from a 128K.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gain {
    Memory,
    SecondScreen,
    Sound,
    /// The program was not seen to use any extra feature, but would not run on a 48K.
    Running,
}

impl Gain {
    /// Why a 128K was chosen, to follow the machine's name.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Memory => "for its memory",
            Self::SecondScreen => "for its second screen",
            Self::Sound => "for its sound",
            Self::Running => "as a 48K would not run it",
        }
    }
}

impl Findings {
    /// The most important feature of the 128K that the program was seen to use, if any.
    pub fn gain(&self) -> Option<Gain> {
        [
            (Gain::Memory, self.bank_bytes >= BANK_BYTES_IN_USE),
            (Gain::SecondScreen, self.second_screen_frames >= FRAMES_IN_USE),
            (Gain::Sound, self.ay_frames >= FRAMES_IN_USE),
        ]
        .into_iter()
        .find_map(|(gain, is_seen)| is_seen.then_some(gain))
    }

    /// Whether the program ran with no sign of trouble, and no sign of wanting a 128K.
    pub fn is_plain(&self) -> bool {
        self.outcome == Outcome::Running
            && self.is_responsive
            && self.used_whole_tape
            && !self.tried_to_page
            && !self.tried_ay
    }

    /// Whether this trial clearly went better than `other`, on another kind of 128K. Music counts
    /// before memory, because a program that has run wild can fill a bank but cannot play a tune.
    pub fn beats(&self, other: &Self) -> bool {
        self.merits_over(other) > other.merits_over(self)
    }

    /// The ways in which this trial went better than `other`, the most important first.
    fn merits_over(&self, other: &Self) -> [bool; 5] {
        let far_longer =
            |frames: u32, other_frames: u32| frames >= 3 * other_frames + FRAMES_IN_USE;
        [
            self.outcome != Outcome::Crashed && other.outcome == Outcome::Crashed,
            far_longer(self.ay_frames, other.ay_frames),
            self.bank_bytes >= other.bank_bytes + other.bank_bytes / 8 + BANK_BYTES_IN_USE,
            far_longer(self.second_screen_frames, other.second_screen_frames),
            self.outcome > other.outcome,
        ]
    }
}

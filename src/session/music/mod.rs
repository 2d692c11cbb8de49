//! Plays a file of AY music, a track at a time.
//!
//! A tune wants 64K of RAM and no ROM, which is just what a +2A has in its first all-RAM layout.
//! The screen is then in a bank that the tune cannot reach, so we write the titles there.

mod display;

use anyhow::{Context, Result};

use crate::emulator::{Command, Emulator};
use crate::formats::Music;
use crate::hardware::machine::BANKS_128K;
use crate::hardware::machine::{BANK_LENGTH, Hardware, Picture, Plus3Paging, Snapshot};

const SCREEN_BANK: usize = 5;
/// The value for the 128K's paging port that locks the paging. Some tunes still contain their
/// game's writes to that port.
const LOCKED: u8 = 0x20;

#[derive(Debug, PartialEq)]
pub struct Playlist {
    pub music: Music,
    /// The frame at which each track was started, and that track's index. Earlier starts are kept
    /// because a rewind can go back past the latest one.
    starts: Vec<(u64, usize)>,
}

impl Playlist {
    /// How long a track plays if its file gives no length, which is three minutes.
    pub const USUAL_TRACK_FRAMES: u64 = 3 * 60 * 50;

    pub fn start(music: Music, emulator: &mut Emulator) -> Result<Self> {
        let mut playlist = Self { music, starts: Vec::new() };
        playlist.play(playlist.music.first, emulator).map(|()| playlist)
    }

    /// Starts a track, counted from zero.
    pub fn play(&mut self, track: usize, emulator: &mut Emulator) -> Result<()> {
        let Music { author, remark, tracks, .. } = &self.music;
        let tune = tracks
            .get(track)
            .with_context(|| format!("the last track is number {}", tracks.len()))?;
        let (memory, registers) = self.music.start(tune);
        let mut snapshot = Snapshot::new(Hardware::Plus2A, registers);
        snapshot.paging = LOCKED;
        snapshot.second_paging = Plus3Paging::FIRST_ALL_RAM.0;
        let banks = memory.as_chunks().0.iter().copied().chain(std::iter::repeat([0; BANK_LENGTH]));
        snapshot.banks[..BANKS_128K]
            .iter_mut()
            .zip(banks)
            .for_each(|(own, bank)| *own = Some(bank.into()));
        let track_label = format!("Track {} of {}", track + 1, tracks.len());
        snapshot.banks[SCREEN_BANK] =
            Some(display::title_screen([&tune.title, author, remark, &track_label]));
        emulator.apply(Command::OpenSnapshot(snapshot.into()));
        let now = emulator.machine().frame();
        self.starts.retain(|&(frame, _)| frame < now);
        self.starts.push((now, track));
        Ok(())
    }

    /// The index of the track that is playing at frame `now`, and the frame at which it will end,
    /// or `None` if the file gives no length.
    pub fn playing(&self, now: u64) -> (usize, Option<u64>) {
        let (start, track) = self.last_start(now);
        (track, self.music.tracks[track].frames.map(|frames| start + u64::from(frames)))
    }

    /// The track to go on to, once the one that is playing at frame `now` has ended. The last track
    /// plays on.
    pub fn next_if_ended(&self, now: u64) -> Option<usize> {
        let (track, end) = self.playing(now);
        let end = end.unwrap_or(self.last_start(now).0 + Self::USUAL_TRACK_FRAMES);
        (now >= end && track + 1 < self.music.tracks.len()).then_some(track + 1)
    }

    /// Whether the machine is still playing the music, and has not been reset since.
    pub(super) fn is_running_on(&self, emulator: &Emulator) -> bool {
        emulator.machine().memory().layout().plus_3 == Plus3Paging::FIRST_ALL_RAM
    }

    /// The titles, with the time and the level of each channel below them.
    pub fn picture(&self, emulator: &Emulator) -> Picture {
        let now = emulator.machine().frame();
        let (start, track) = self.last_start(now);
        let titles = emulator.machine().memory().bank(SCREEN_BANK);
        display::with_meters(titles, now - start, self.music.tracks[track].frames, emulator.sound())
    }

    /// The frame at which the track that is playing at frame `now` started, and its index.
    fn last_start(&self, now: u64) -> (u64, usize) {
        self.starts
            .iter()
            .copied()
            .rfind(|&(frame, _)| frame <= now)
            .unwrap_or((now, self.music.first))
    }
}

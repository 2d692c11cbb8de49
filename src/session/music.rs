//! Plays a file of AY music, a track at a time.
//!
//! A tune wants 64K of RAM and no ROM, which is just what a +2A has in its first all-RAM layout.
//! The screen is then in a bank that the tune cannot reach, so we write the titles there.

use anyhow::{Context, Result};

use crate::basic::charset;
use crate::emulator::{Command, Emulator};
use crate::firmware::rom;
use crate::formats::Music;
use crate::hardware::machine::{
    BANK_LENGTH, COLUMNS, Hardware, Plus3Paging, ROWS, SCREEN, Snapshot, bitmap_address,
};

const SCREEN_BANK: usize = 5;
/// The value for the 128K's paging port that locks the paging. Some tunes still contain their
/// game's writes to that port.
const LOCKED: u8 = 0x20;
const BRIGHT_WHITE_ON_BLACK: u8 = 0x47;

#[derive(Debug, PartialEq)]
pub struct Playlist {
    pub music: Music,
    /// The frame at which each track was started, and that track's index. Earlier starts are kept
    /// because a rewind can go back past the latest one.
    starts: Vec<(u64, usize)>,
}

impl Playlist {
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
        snapshot.plus_3_paging = Plus3Paging::FIRST_ALL_RAM.0;
        let banks = memory.as_chunks().0.iter().copied().chain(std::iter::repeat([0; BANK_LENGTH]));
        snapshot.banks.iter_mut().zip(banks).for_each(|(own, bank)| *own = Some(bank.into()));
        let track_label = format!("Track {} of {}", track + 1, tracks.len());
        snapshot.banks[SCREEN_BANK] =
            Some(title_screen([&tune.title, author, remark, &track_label]));
        emulator.apply(Command::OpenSnapshot(snapshot.into()));
        let now = emulator.machine().frame();
        self.starts.retain(|&(frame, _)| frame < now);
        self.starts.push((now, track));
        Ok(())
    }

    /// The index of the track that is playing at frame `now`, and the frame at which it will end,
    /// or `None` if the file gives no length.
    pub fn playing(&self, now: u64) -> (usize, Option<u64>) {
        let (start, track) = self
            .starts
            .iter()
            .copied()
            .rfind(|&(frame, _)| frame <= now)
            .unwrap_or((now, self.music.first));
        (track, self.music.tracks[track].frames.map(|frames| start + u64::from(frames)))
    }
}

/// Makes a RAM bank whose screen shows each of `texts` as a word-wrapped paragraph.
fn title_screen(texts: [&String; 4]) -> Box<[u8; BANK_LENGTH]> {
    let mut rows: Vec<Vec<u8>> = Vec::new();
    for text in texts.into_iter().filter(|text| !text.is_empty()) {
        rows.extend([vec![], vec![]]);
        let codes: Vec<u8> =
            text.chars().map(|it| charset::from_unicode(it).unwrap_or(b'?')).collect();
        for word in codes.split(|&code| code == b' ').flat_map(|word| word.chunks(COLUMNS - 1)) {
            match rows.last_mut().filter(|row| row.len() + word.len() < COLUMNS) {
                Some(row) => row.extend([b" ", word].concat()),
                None => rows.push([b" ", word].concat()),
            }
        }
    }
    let mut bank = Box::new([0; BANK_LENGTH]);
    bank[SCREEN.len() - COLUMNS * ROWS..SCREEN.len()].fill(BRIGHT_WHITE_ON_BLACK);
    for (row, codes) in rows.iter().enumerate().take(ROWS) {
        for (column, &code) in codes.iter().enumerate() {
            for (line, bits) in rom::glyph(code).into_iter().enumerate() {
                bank[usize::from(bitmap_address(8 * row + line, column) - SCREEN.start)] = bits;
            }
        }
    }
    bank
}

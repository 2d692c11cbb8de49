//! Describes a file in words, for `spectris info` and the window's list of tape blocks.

mod disk;
mod snapshot;
mod tape;
mod tape_parts;

use std::path::Path;

pub use tape_parts::{plain_name, tape_parts};

use crate::basic::{Program, charset, keywords};
use crate::formats::rzx::Part;
use crate::formats::{Cheat, Media, Music, Opened};

/// The lines that `spectris info` prints: a summary of the file, and then its details.
pub fn describe(path: &Path, opened: &Opened) -> Vec<String> {
    let (summary, mut lines) = match &opened.media {
        Media::Tape(tape) => (tape::summary(tape), tape::blocks(tape)),
        Media::Snapshot(snapshot) => {
            (format!(" of a {}", snapshot.hardware.name()), snapshot::state(snapshot))
        }
        Media::Program(program) => {
            let start = program
                .autostart
                .map_or(String::new(), |line| format!(", which starts at line {line}"));
            let parts = program.parts.iter().map(|part| placed(part.address, &part.bytes));
            (format!(" of {}{start}", counted(program.size(), "byte")), parts.collect())
        }
        Media::Listing(listing) => {
            let line = |program: &Program| {
                let name = file_name(program.name.as_deref().unwrap_or_default());
                format!("  {name}: {}", counted(program.size(), "byte"))
            };
            let summary = format!(" of {}", counted(listing.programs.len(), "program"));
            (summary, listing.programs.iter().map(line).collect())
        }
        Media::Recording(rzx) => {
            let seconds = rzx.frames / 50;
            let is_snapshot = |part: &&Part| matches!(part, Part::Snapshot(_));
            let machines =
                rzx.machines.iter().map(|hardware| format!("  Of a {}", hardware.name()));
            let summary = format!(
                " of {} ({}:{:02}) and {}",
                counted(rzx.frames as usize, "frame"),
                seconds / 60,
                seconds % 60,
                counted(rzx.parts.iter().filter(is_snapshot).count(), "snapshot")
            );
            let creator = (!rzx.creator.is_empty()).then(|| format!("  Made by {}", rzx.creator));
            (summary, machines.chain(creator).collect())
        }
        Media::Disk(disk) => (disk::summary(disk), disk::details(disk)),
        Media::Music(music) => {
            let credits =
                [&music.author, &music.remark].into_iter().filter(|text| !text.is_empty());
            let tracks = (1..)
                .zip(track_titles(music))
                .map(|(number, (time, title))| format!("{number:3} {time:>6}  {title}"));
            (
                format!(" of {}", counted(music.tracks.len(), "track")),
                credits.map(|text| format!("  {text}")).chain(tracks).collect(),
            )
        }
        Media::Screen(_) | Media::Cartridge(_) => Default::default(),
        Media::Code(code) => {
            (String::new(), code.0.iter().map(|(start, bytes)| placed(*start, bytes)).collect())
        }
        Media::Cheats(cheats) => {
            (format!(" of {}", counted(cheats.len(), "cheat")), cheats.iter().map(cheat).collect())
        }
    };
    lines.insert(0, format!("{}: {}{summary}", path.display(), opened.format.description()));
    lines
}

/// Each music track's length as minutes and seconds (an empty string if unknown), and its title.
pub fn track_titles(music: &Music) -> impl Iterator<Item = (String, &str)> {
    let time = |frames: u32| track_time(frames.into());
    music
        .tracks
        .iter()
        .map(move |tune| (tune.frames.map(time).unwrap_or_default(), &tune.title[..]))
}

/// A time in a track as minutes and seconds. An AY file counts exactly fifty frames to a second.
pub fn track_time(frames: u64) -> String {
    format!("{}:{:02}", frames / 50 / 60, frames / 50 % 60)
}

fn placed(address: u16, bytes: &[u8]) -> String {
    format!("  {} at {address}", counted(bytes.len(), "byte"))
}

fn cheat(cheat: &Cheat) -> String {
    let pokes = cheat.pokes.iter().map(|poke| {
        let value = poke.value.map_or("?".to_owned(), |value| value.to_string());
        let bank = poke.bank.map_or(String::new(), |bank| format!(" in bank {bank}"));
        format!("{},{value}{bank}", poke.address)
    });
    format!("  {}: {}", cheat.name, pokes.collect::<Vec<_>>().join("  "))
}

/// A name from a tape or a disk, as the Spectrum would print it.
fn file_name(codes: &[u8]) -> String {
    let character = |code: u8| match (charset::to_unicode(code), keywords::name(code)) {
        (Some(character), _) => character.to_string(),
        (_, Some(keyword)) => format!("{keyword} "),
        _ => format!("\\{{{code}}}"),
    };
    codes.iter().copied().map(character).collect()
}

/// A count and its noun, as in "1 byte" or "2 bytes".
fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

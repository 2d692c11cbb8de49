//! Writes media in a chosen format, or says why that format cannot hold it.

use std::io::{Seek, Write};

use anyhow::{Context, Result, bail, ensure};

use super::{
    Format, Media, PULSE_LIMIT, Screen, csw, disks, png, pzx, release, sna, szx, tap, tzx, wav, z80,
};
use crate::basic::{Program, lister};
use crate::hardware::machine::{BANKS_128K, Hardware, Snapshot};
use crate::hardware::tape::{Block, Flow, Note, SECOND, Tape};

/// The length, in hours, of the longest tape that is written in a format which stores every pulse.
const HOURS_LIMIT: u64 = 4;
const WHITE: u8 = 7;
const ENDLESS: &str = "the tape jumps in a circle and never ends, which only TZX can hold";
const SILENT: &str = "the tape has nothing to play";

/// The bytes of an encoded file, and warnings about anything that the format could not keep.
type Written = (Vec<u8>, Vec<String>);

/// Writes `media` to `file`. Returns warnings about anything that the format could not keep.
pub fn write(media: &Media, format: Format, mut file: impl Write + Seek) -> Result<Vec<String>> {
    let (bytes, warnings) = match (media, format) {
        (Media::Tape(tape), Format::Wav) => {
            check_playable(tape)?;
            wav::write_tape(tape, &mut file)?;
            (Vec::new(), lost_blocks(tape, format))
        }
        (Media::Tape(tape), _) => write_tape(tape, format)?,
        (Media::Snapshot(snapshot), _) => write_snapshot(snapshot, format)?,
        (Media::Program(program), _) => {
            return write_programs(std::slice::from_ref(program), format, file);
        }
        (Media::Listing(listing), _) => return write_programs(&listing.programs, format, file),
        (Media::Disk(disk), _) => disks::write(disk, format)?,
        (Media::Cartridge(_), _) => {
            bail!("a cartridge cannot be converted; run it with --headless, and use `save`")
        }
        (Media::Music(_), _) => bail!("music can only be converted to .wav"),
        (Media::Screen(screen), Format::Scr) => (screen.file(), Vec::new()),
        (Media::Screen(screen), Format::Png) => {
            (png::write(&screen.picture_in(WHITE))?, Vec::new())
        }
        (Media::Screen(screen), _) if screen.timex.is_some() => {
            bail!("a Timex's screen can become .png or .scr")
        }
        (Media::Screen(screen), _) if format.is_tape() => {
            let lost =
                screen.ula_plus.as_ref().map(|_| "the ULAplus palette is left out".to_owned());
            return Ok([
                write(&Media::Tape(screen.as_tape()), format, file)?,
                Vec::from_iter(lost),
            ]
            .concat());
        }
        (Media::Screen(_), _) => bail!("a screen can become .png, .scr or a tape"),
        (Media::Recording(_), _) => {
            bail!(
                "a recording cannot be converted; play it with --headless, and use `save` or `record`"
            )
        }
        (Media::Code(_), _) => {
            bail!("an Intel HEX file cannot be converted; open it, and use `save` or `save-bytes`")
        }
        (Media::Cheats(_), _) => bail!("a POK file cannot be converted"),
    };
    file.write_all(&bytes)?;
    file.flush()?;
    Ok(warnings)
}

fn write_programs(
    programs: &[Program],
    format: Format,
    mut file: impl Write + Seek,
) -> Result<Vec<String>> {
    if format == Format::Bas {
        file.write_all(Vec::from_iter(programs.iter().map(lister::list)).join("\n").as_bytes())?;
        file.flush()?;
        return Ok(Vec::new());
    }
    let advice =
        "a listing can become a tape, such as .tap or .tzx, or a disk, such as .dsk or .trd";
    let media = if format.is_tape() {
        Media::Tape(release::tape(programs)?)
    } else {
        Media::Disk(release::disk(programs, format.disk_system().context(advice)?)?)
    };
    write(&media, format, file)
}

fn write_tape(tape: &Tape, format: Format) -> Result<Written> {
    ensure!(!tape.blocks().is_empty(), SILENT);
    let mut warnings = lost_blocks(tape, format);
    let bytes = match format {
        Format::Tap => {
            tape.played_extent().context(ENDLESS)?;
            let (bytes, more) = tap::write(tape)?;
            warnings.extend(more);
            bytes
        }
        Format::Tzx => tzx::write(tape)?,
        Format::Pzx => check_playable(tape).and_then(|()| pzx::write(tape))?,
        Format::Csw => check_playable(tape).and_then(|()| csw::write(tape))?,
        _ => bail!(
            "a tape can become .tap, .tzx, .pzx, .csw, .wav or .bas; for a snapshot or a picture, load \
             it with --headless and use the `save` step"
        ),
    };
    Ok((bytes, warnings))
}

/// Returns warnings that count the tape's information blocks and stop blocks which `format` cannot
/// store.
fn lost_blocks(tape: &Tape, format: Format) -> Vec<String> {
    let mut notes = 0;
    let mut stops = 0;
    for block in tape.blocks() {
        match (block, format) {
            (_, Format::Tzx) | (Block::Note(Note::GroupEnd | Note::Skipped(_)), _) => {}
            (
                Block::Note(Note::Archive(_)) | Block::Flow(Flow::Stop | Flow::StopIf48K),
                Format::Pzx,
            ) => {}
            (Block::Note(_) | Block::Flow(Flow::Select(_)), _) => notes += 1,
            (Block::Flow(Flow::Stop | Flow::StopIf48K), _) => stops += 1,
            _ => {}
        }
    }
    let losses = [
        (notes, "blocks of information, such as the title, are left out"),
        (stops, "blocks that stop the tape are left out"),
    ];
    let losses = losses.into_iter().filter(|(count, _)| *count > 0);
    losses.map(|(count, what)| format!("{what}: {count}")).collect()
}

/// Checks that a tape can be written out pulse by pulse: the tape must end, must not be empty, and
/// must be within the limits on hours and pulses.
fn check_playable(tape: &Tape) -> Result<()> {
    let extent = tape.played_extent().context(ENDLESS)?;
    ensure!(extent.t_states > 0, SILENT);
    ensure!(
        extent.t_states <= HOURS_LIMIT * 3600 * SECOND,
        "the tape plays for over {HOURS_LIMIT} hours"
    );
    ensure!(
        extent.pulses <= PULSE_LIMIT,
        "the tape is too long to convert: it has over {PULSE_LIMIT} pulses"
    );
    Ok(())
}

fn write_snapshot(snapshot: &Snapshot, format: Format) -> Result<Written> {
    if let Hardware::Other(name) = snapshot.hardware {
        bail!("the snapshot is of a {name}, which spectris cannot convert");
    }
    ensure!(snapshot.is_whole(), super::SNAPSHOT_NOT_WHOLE);
    let (bytes, mut warnings) = match format {
        Format::Szx => szx::write(snapshot)?,
        Format::Z80 | Format::Sna if snapshot.hardware.banks().len() > BANKS_128K => {
            bail!("only SZX can hold the memory of a {}; use .szx", snapshot.hardware.name())
        }
        Format::Z80 => (z80::write(snapshot), Vec::new()),
        Format::Sna => (sna::write(snapshot)?, Vec::new()),
        Format::Scr if snapshot.layout().pentagon.has_sixteen_colours() => {
            bail!("SCR cannot hold a screen of sixteen colours; use .png")
        }
        Format::Scr => return Ok((Screen::of_snapshot(snapshot).file(), Vec::new())),
        Format::Png => return Ok((png::write(&snapshot.picture())?, Vec::new())),
        _ => bail!("a snapshot can become .szx, .z80, .sna, .scr, .png or .bas"),
    };
    let is_sna = format == Format::Sna;
    let is_usual = matches!(snapshot.hardware, Hardware::Spectrum48 | Hardware::Spectrum128);
    let is_szx = format == Format::Szx;
    let add_ons =
        snapshot.add_ons.names().chain(snapshot.cartridge.as_ref().map(|_| "a cartridge"));
    if !is_szx {
        warnings.extend(
            add_ons
                .chain(snapshot.has_disk().then_some("the disk"))
                .chain((!snapshot.paper.is_empty()).then_some("the printout"))
                .chain(snapshot.deck.as_ref().map(|_| "the rest of the tape"))
                .map(|name| format!("only SZX keeps {name}")),
        );
    }
    let losses = [
        (
            format == Format::Z80 && snapshot.tr_dos_is_paged,
            "a Z80 file cannot record that TR-DOS is paged in, so the program will crash; use .szx",
        ),
        (is_sna && !is_usual, "SNA cannot say which machine this is"),
        (is_sna && snapshot.sound_chip.is_some(), "SNA does not keep the sound chip's registers"),
        (snapshot.names_joysticks, "the snapshot's choice of joysticks is not kept"),
    ];
    warnings.extend(
        losses.into_iter().filter(|&(is_lost, _)| is_lost).map(|(_, loss)| loss.to_owned()),
    );
    Ok((bytes, warnings))
}

//! Images of floppy disks.
//!
//! | Format | For | What it holds |
//! |---|---|---|
//! | `dsk` | The +3 | Every sector, with its ID and its faults |
//! | `fdi` | TR-DOS | The same |
//! | `trd` | TR-DOS | Only the data of the standard sectors |
//! | `scl` | TR-DOS | Only the files |
//! | `hobeta` | TR-DOS | Only one file. It is read and never written |

pub mod dsk;
pub mod fdi;
pub mod hobeta;
mod losses;
pub mod scl;
pub mod trd;

use anyhow::{Result, bail};

use super::{Format, Parsed, digest};
use crate::basic::Program;
use crate::hardware::disk::{Contents, Disk, DiskFile, MAX_CYLINDERS, MAX_SECTORS, Origin, System};

const CUT_SHORT: &str = "the disk image is cut short, and only its start can be read";
const HEADER_CUT_SHORT: &str = "the disk image is cut short";

/// The warning for an image that has more cylinders than a drive can reach, if it has.
fn too_many_cylinders(stated: usize) -> Option<String> {
    (stated > MAX_CYLINDERS).then(|| {
        format!("the disk has {stated} cylinders, and a drive reaches only {MAX_CYLINDERS}")
    })
}

/// The warning for the sectors that a file lists, and that could not be put on their tracks.
fn sectors_left_out(count: usize) -> Option<String> {
    (count > 0).then(|| {
        format!(
            "a track holds only {MAX_SECTORS} sectors and their data; sectors left out: {count}"
        )
    })
}

pub fn read(format: Format, bytes: &[u8]) -> Result<Parsed<Disk>> {
    let mut parsed = match format {
        Format::Dsk => dsk::read(bytes),
        Format::Fdi => fdi::read(bytes),
        Format::Scl => scl::read(bytes),
        Format::Hobeta => hobeta::read(bytes),
        _ => trd::read(bytes),
    }?;
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    parsed.value.origin = Origin::Image { crc: checksum.sum(), id: Some(digest(bytes)) };
    Ok(parsed)
}

/// Writes a disk in `format`. Returns the file's bytes, and warnings about anything that is lost.
pub fn write(disk: &Disk, format: Format) -> Result<(Vec<u8>, Vec<String>)> {
    Ok(match (disk.system, format) {
        (System::Plus3, Format::Dsk) => (dsk::write(disk)?, Vec::new()),
        (System::Plus3, _) => bail!("a +3's disk can become .dsk or .bas"),
        (System::TrDos, Format::Fdi) => (fdi::write(disk)?, Vec::new()),
        (System::TrDos, Format::Trd) => (trd::write(disk), losses::in_trd(disk)),
        (System::TrDos, Format::Scl) => (scl::write(disk), losses::in_scl(disk)),
        (System::TrDos, _) => bail!("a TR-DOS disk can become .trd, .scl, .fdi or .bas"),
    })
}

/// The most usual format that keeps everything on this disk.
pub fn exact_format(disk: &Disk) -> Format {
    match disk.system {
        System::Plus3 => Format::Dsk,
        System::TrDos if trd::is_exact_for(disk) => Format::Trd,
        System::TrDos => Format::Fdi,
    }
}

/// The BASIC programs among a disk's files.
pub fn programs(disk: &Disk) -> Vec<Program> {
    let program = |DiskFile { name, contents, data }| {
        let Contents::Program { lines_length, autostart } = contents else { return None };
        let (lines, variables) = data.split_at(data.len().min(lines_length.into()));
        Some(Program {
            name: Some(name),
            lines: lines.into(),
            variables: variables.into(),
            autostart,
            parts: Vec::new(),
        })
    };
    disk.files().into_iter().filter_map(program).collect()
}

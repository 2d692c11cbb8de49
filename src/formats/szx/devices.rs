//! The SZX chunks for the disk drives, and for the add-ons that spectris has.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::formats::fields::{Fields, deflate, inflate};
use crate::formats::{Format, SIZE_LIMIT, disks};
use crate::hardware::disk::{Disk, DriveLetter, System};
use crate::hardware::machine::{AddOnChoice, Hardware, ROM_LENGTH, Scld, Snapshot, UlaPlus};

const PLUS_3_DRIVES: &[u8] = b"+3\0\0";
pub const PLUS_3_DISK: &[u8] = b"DSK\0";
const BETA: &[u8] = b"B128";
pub const BETA_DISK: &[u8] = b"BDSK";
const CARTRIDGE: &[u8] = b"IF2R";
const PALETTE: &[u8] = b"PLTT";
const MOUSE: &[u8] = b"AMXM";
const PRINTER: &[u8] = b"ZXPR";
const TIMEX: &[u8] = b"SCLD";

// Bits in the flags field of both the +3's disk chunk and the Beta 128's disk chunk.
const EMBEDDED: u8 = 0x01;
const DEFLATED: u8 = 0x02;
/// The disk image formats that a Beta 128 disk chunk can hold, indexed by the chunk's format number.
const BETA_FORMATS: [Format; 3] = [Format::Trd, Format::Scl, Format::Fdi];
const BETA_CONNECTED: u8 = 0x01;
const BETA_PAGED: u8 = 0x04;
const KEMPSTON_MOUSE: u8 = 2;
const PRINTER_ENABLED: u8 = 0x01;

/// Whether this module's `read` handles the chunk, which must be for a device that `hardware` can
/// have.
pub fn is_known(tag: &[u8], body: &[u8], hardware: Hardware) -> bool {
    match tag {
        PLUS_3_DRIVES | PLUS_3_DISK => hardware == Hardware::Plus3,
        BETA | BETA_DISK => hardware.is_pentagon(),
        TIMEX => hardware == Hardware::Tc2048,
        CARTRIDGE => hardware.has_sinclair_ula(),
        MOUSE => body.first() == Some(&KEMPSTON_MOUSE),
        _ => tag == PALETTE || tag == PRINTER,
    }
}

/// Reads a chunk that `is_known` accepts into `snapshot`. An `Err` is not fatal: it holds a warning
/// that says what was left out.
pub fn read(tag: &[u8], mut body: Fields, snapshot: &mut Snapshot) -> Result<(), String> {
    let mut read_fields = || -> Result<Option<&str>> {
        match tag {
            BETA => {
                let flags = body.long()? as u8;
                let _drives = body.byte()?;
                let unit = snapshot.disks.get_or_insert_default();
                [unit.beta.system, unit.beta.controller.track, unit.beta.controller.sector] =
                    body.take(3)?.try_into()?;
                unit.drives[DriveLetter::A].cylinder = unit.beta.controller.track;
                snapshot.tr_dos_is_paged = flags & BETA_PAGED != 0;
            }
            PLUS_3_DISK => {
                let flags = body.word()? as u8;
                let drive = body.byte()?;
                let _length = body.long()?;
                return read_disk(flags, drive, Format::Dsk, body.rest, snapshot);
            }
            BETA_DISK => {
                let flags = body.long()? as u8;
                let drive = body.byte()?;
                let _cylinder = body.byte()?;
                let format = *BETA_FORMATS.get(body.number(1)?).context("unknown format")?;
                return read_disk(flags, drive, format, body.rest, snapshot);
            }
            CARTRIDGE => {
                let _length = body.long()?;
                let (image, _) = inflate(body.rest, ROM_LENGTH as u64)?;
                snapshot.cartridge = Some(Arc::new(image[..].try_into()?));
            }
            PALETTE => {
                let is_on = body.byte()? & 1 != 0;
                let selected = body.byte()?;
                let palette = body.take(UlaPlus::default().palette.len())?.try_into()?;
                snapshot.add_ons.ula_plus = Some(UlaPlus { selected, is_on, palette });
            }
            MOUSE => _ = snapshot.add_ons.mouse.get_or_insert_default(),
            PRINTER => {
                let printer = body.byte()? & PRINTER_ENABLED != 0;
                snapshot.add_ons.fit(AddOnChoice { printer, ..AddOnChoice::default() });
            }
            TIMEX => {
                let _paging = body.byte()?;
                snapshot.scld = Scld(body.byte()?);
            }
            // The +3 drives chunk is ignored, because the +3's paging latch already says whether the
            // motor is on.
            _ => {}
        }
        Ok(None)
    };
    match read_fields() {
        Ok(warning) => warning.map_or(Ok(()), |warning| Err(warning.to_owned())),
        Err(_) => Err(format!("its {} chunk cannot be read, and is left out", tag.escape_ascii())),
    }
}

/// Reads a disk image into the snapshot's drive. Returns `Ok(None)` on success, or
/// `Ok(Some(warning))` if the disk is in another file or is for a third drive.
fn read_disk(
    flags: u8,
    drive: u8,
    format: Format,
    bytes: &[u8],
    snapshot: &mut Snapshot,
) -> Result<Option<&'static str>> {
    if flags & EMBEDDED == 0 {
        return Ok(Some("its disk is in another file, which is not opened"));
    }
    let Some(&letter) = DriveLetter::ALL.get(usize::from(drive)) else {
        return Ok(Some("a disk in its third or fourth drive is left out"));
    };
    let file = if flags & DEFLATED != 0 { inflate(bytes, SIZE_LIMIT)?.0 } else { bytes.to_vec() };
    let disk = disks::read(format, &file)?.value;
    snapshot.disks.get_or_insert_default().drives.place_disk(letter, disk);
    Ok(None)
}

/// The chunks for the snapshot's devices, as pairs of tag and body.
pub fn write(snapshot: &Snapshot) -> Result<Vec<(&'static [u8], Vec<u8>)>> {
    let mut chunks = Vec::new();
    let unit = snapshot.disks.clone().unwrap_or_default();
    let drives = 1 + u8::from(unit.drives.has_second);
    if snapshot.hardware == Hardware::Plus3 {
        chunks.push((PLUS_3_DRIVES, vec![drives, unit.upd765.motor_is_on.into()]));
    } else if snapshot.disks.is_some() || snapshot.tr_dos_is_paged {
        let flags = BETA_CONNECTED | if snapshot.tr_dos_is_paged { BETA_PAGED } else { 0 };
        let system = unit.beta.system;
        let chip = &unit.beta.controller;
        chunks.push((
            BETA,
            vec![flags, 0, 0, 0, drives, system, chip.track, chip.sector, chip.data(), 0],
        ));
    }
    for letter in DriveLetter::ALL {
        if let Some(disk) = &unit.drives[letter].disk {
            chunks.push(disk_chunk(disk, letter as u8, unit.drives[letter].cylinder)?);
        }
    }
    if snapshot.hardware == Hardware::Tc2048 {
        chunks.push((TIMEX, vec![0, snapshot.scld.0]));
    }
    if snapshot.add_ons.has_printer() {
        chunks.push((PRINTER, vec![PRINTER_ENABLED, 0]));
    }
    if let Some(cartridge) = &snapshot.cartridge {
        let packed = deflate(&cartridge[..])?;
        chunks.push((CARTRIDGE, [&(packed.len() as u32).to_le_bytes(), &packed[..]].concat()));
    }
    if let Some(UlaPlus { selected, is_on, palette }) = snapshot.add_ons.ula_plus {
        chunks.push((PALETTE, [&[is_on.into(), selected], &palette[..]].concat()));
    }
    chunks.extend(snapshot.add_ons.mouse.map(|_| (MOUSE, vec![KEMPSTON_MOUSE, 0, 0, 0, 0, 0, 0])));
    Ok(chunks)
}

fn disk_chunk(disk: &Disk, drive: u8, cylinder: u8) -> Result<(&'static [u8], Vec<u8>)> {
    let format = disks::exact_format(disk);
    let flags = EMBEDDED | DEFLATED;
    let (file, _) = disks::write(disk, format)?;
    let (tag, fields) = match disk.system {
        System::Plus3 => {
            (PLUS_3_DISK, [&[flags, 0, drive], &(file.len() as u32).to_le_bytes()[..]].concat())
        }
        System::TrDos => {
            let number = BETA_FORMATS.iter().position(|&other| other == format).unwrap_or(0);
            (BETA_DISK, vec![flags, 0, 0, 0, drive, cylinder, number as u8])
        }
    };
    Ok((tag, [fields, deflate(&file)?].concat()))
}

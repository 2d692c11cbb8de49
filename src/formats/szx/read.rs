//! Reads SZX. A chunk for hardware that spectris lacks gives a warning.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::*;
use crate::formats::fields::{Fields, inflate};
use crate::formats::{
    Parsed, SIZE_LIMIT, SNAPSHOT_CUT_SHORT, csw, newer_version, pzx, repair, tap, tzx,
};
use crate::hardware::cpu::{HALT, LastInstruction, Registers};
use crate::hardware::machine::{BANK_LENGTH, MOST_BANKS, Snapshot, SoundChip};
use crate::hardware::tape::Deck;

/// The last version of libspectrum that wrote A and F the wrong way round. libspectrum is the
/// library with which Fuse writes its files.
const LAST_SWAPPING_VERSION: [u32; 3] = [0, 5, 0];
/// The first minor version of the format that stores MEMPTR, an internal register of the Z80.
const FIRST_WITH_MEMPTR: u8 = 4;
/// The most warnings about chunks. It is enough for every add-on that one machine could have.
const CHUNK_WARNING_LIMIT: usize = 32;
/// The most disks that are read from a snapshot, which is the number of drives that a Beta 128 can
/// have.
const MAX_DISKS: usize = 4;

struct Reader<'a> {
    snapshot: Snapshot,
    minor_version: u8,
    has_registers: bool,
    swaps_a_and_f: bool,
    our_extras: Option<&'a [u8]>,
    tape: Option<&'a [u8]>,
    disks_left: usize,
    /// For each RAM bank that has a chunk: whether the chunk is deflated, and its bytes. If a bank
    /// has several chunks, the last one is used.
    pages: [Option<(bool, &'a [u8])>; MOST_BANKS],
    warnings: Vec<String>,
}

/// Reads a snapshot. It may lack some of its memory, since the format makes no chunk compulsory.
pub fn read(bytes: &[u8]) -> Result<Parsed<Snapshot>> {
    read_chunks(bytes, MAX_DISKS).map(Reader::finish)
}

/// Reads a snapshot, and ignores any tape or disk in it.
pub fn read_without_tape(bytes: &[u8]) -> Result<Parsed<Snapshot>> {
    read_chunks(bytes, 0).map(|reader| Reader { tape: None, ..reader }.finish())
}

fn read_chunks(bytes: &[u8], disks_left: usize) -> Result<Reader<'_>> {
    let Some((&[.., major, minor_version, machine, flags], chunks @ [_, ..])) =
        bytes.split_first_chunk::<8>()
    else {
        return Err(anyhow!(SNAPSHOT_CUT_SHORT));
    };
    let unknown = Hardware::Other("machine of an unknown kind");
    let hardware = MACHINES.get(usize::from(machine)).copied().unwrap_or(unknown);
    let late_timings = flags & LATE_TIMINGS != 0;
    let mut reader = Reader {
        snapshot: Snapshot { late_timings, ..Snapshot::new(hardware, Registers::default()) },
        minor_version,
        has_registers: false,
        swaps_a_and_f: false,
        our_extras: None,
        tape: None,
        disks_left,
        pages: [None; _],
        warnings: Vec::from_iter(
            (major > VERSION[0]).then(|| newer_version("SZX", major, VERSION[0])),
        ),
    };
    let mut file = Fields::new(chunks);
    while !file.rest.is_empty() {
        let (Ok(tag), Ok(body)) = (file.take(SIGNATURE.len()), file.counted(4)) else {
            let has_every_page = hardware.banks().iter().all(|&bank| reader.pages[bank].is_some());
            let is_enough = reader.has_registers && has_every_page;
            // A few stray bytes may follow a complete snapshot.
            ensure!(is_enough && file.rest.len() < 4, SNAPSHOT_CUT_SHORT);
            break;
        };
        reader.chunk(tag, Fields::new(body)).map_err(|fault| {
            anyhow!("the snapshot is damaged: its {} chunk {fault}", tag.escape_ascii())
        })?;
    }
    reader.unpack_pages()?;
    let snapshot = &reader.snapshot;
    let could_start = snapshot.is_whole() || snapshot.has_mapped_banks();
    ensure!(reader.has_registers || !could_start, "the snapshot has no registers");
    Ok(reader)
}

impl<'a> Reader<'a> {
    fn chunk(&mut self, tag: &[u8], mut body: Fields<'a>) -> Result<()> {
        let snapshot = &mut self.snapshot;
        match tag {
            CREATOR => {
                let name = body.take(CREATOR_NAME_LENGTH)?;
                let _version = body.long()?;
                self.our_extras = name.starts_with(OUR_NAME).then_some(body.rest);
                self.swaps_a_and_f = libspectrum_version(&String::from_utf8_lossy(body.rest))
                    .is_some_and(|version| version[..] <= LAST_SWAPPING_VERSION[..]);
            }
            REGISTERS => self.registers(body)?,
            PORTS => {
                let border = body.byte()?;
                let paging = body.byte()?;
                let second_paging = body.byte()?;
                snapshot.ula_output = body.byte()? & !7 | border & 7;
                if snapshot.hardware.has_paging() {
                    snapshot.paging = paging;
                    snapshot.second_paging = second_paging;
                }
            }
            RAM_PAGE => {
                let flags = body.word()?;
                let number = body.number(1)?;
                if snapshot.hardware.banks().contains(&number) {
                    self.pages[number] = Some((flags & PAGE_DEFLATED != 0, body.rest));
                }
            }
            KEYBOARD => snapshot.issue_2 = body.long()? & ISSUE_2 != 0,
            SOUND_CHIP => {
                let flags = body.byte()?;
                let selected = body.byte()?;
                let registers = body.take(16)?.try_into()?;
                let in_fuller_box = flags & IN_FULLER_BOX != 0;
                snapshot.sound_chip = Some(SoundChip { selected, registers, in_fuller_box });
            }
            TAPE => self.tape = Some(body.rest),
            OWN_ROM => self.warn(
                "the snapshot was taken with another ROM, which spectris does not load".to_owned(),
            ),
            JOYSTICKS => {
                let kinds = body.rest.get(size_of::<u32>()..).unwrap_or_default();
                snapshot.names_joysticks = kinds.iter().any(|&kind| kind != NO_JOYSTICK);
            }
            _ if devices::is_known(tag, body.rest, snapshot.hardware) => {
                // Limit the number of disks that are read, because a file can repeat a chunk any
                // number of times, and each disk is slow to unpack.
                let is_disk = [devices::PLUS_3_DISK, devices::BETA_DISK].contains(&tag);
                let is_wanted = !is_disk || self.disks_left > 0;
                self.disks_left = self.disks_left.saturating_sub(is_disk.into());
                if is_wanted && let Err(warning) = devices::read(tag, body, snapshot) {
                    self.warn(warning);
                }
            }
            _ => {
                if let Some(warning) = add_ons::warning(tag, body.rest) {
                    self.warn(warning);
                }
            }
        }
        Ok(())
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < CHUNK_WARNING_LIMIT && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn unpack_pages(&mut self) -> Result<()> {
        for (number, stored) in self.pages.into_iter().enumerate() {
            let Some((is_deflated, bytes)) = stored else { continue };
            let page = unpacked(bytes, is_deflated, BANK_LENGTH as u64)
                .and_then(|page| page.try_into().ok());
            let fault = || {
                format!(
                    "the snapshot is damaged: its RAMP chunk for bank {number} does not hold 16 KiB"
                )
            };
            self.snapshot.banks[number] = Some(page.with_context(fault)?);
        }
        Ok(())
    }

    fn registers(&mut self, mut body: Fields) -> Result<()> {
        let [af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, sp, pc] = body.words()?;
        let [i, r, iff1, iff2, interrupt_mode] = body.take(5)?.try_into()?;
        let time = body.long()?;
        let _interrupt_left = body.byte()?;
        let flags = body.byte()?;
        let memptr = if self.minor_version >= FIRST_WITH_MEMPTR { body.word()? } else { 0 };
        let [af, af_alt] =
            [af, af_alt].map(|pair| if self.swaps_a_and_f { pair.swap_bytes() } else { pair });
        #[rustfmt::skip]
        let registers = Registers {
            pc, sp, af, bc, de, hl, af_alt, bc_alt, de_alt, hl_alt, ix, iy, memptr, i, r,
            interrupt_mode, iff1: iff1 != 0, iff2: iff2 != 0, halted: flags & HALTED != 0,
        };
        let snapshot = &mut self.snapshot;
        snapshot.registers = registers;
        snapshot.time = time % snapshot.hardware.frame_length();
        snapshot.latches.last_instruction = match (flags & INTERRUPT_DEFERRED, flags & FLAGS_SET) {
            (1.., _) => LastInstruction::InterruptDeferred,
            (_, 1..) => LastInstruction::FlagsSet,
            _ => LastInstruction::Ordinary,
        };
        self.has_registers = true;
        Ok(())
    }

    fn finish(self) -> Parsed<Snapshot> {
        let Self { mut snapshot, our_extras, mut warnings, .. } = self;
        // We keep a halted CPU's PC just past its HALT. Most files have PC at the HALT, but some
        // have it past already.
        let Registers { pc, halted, .. } = snapshot.registers;
        let opcode = snapshot.byte(pc);
        if halted && (our_extras.is_some() || opcode.is_none_or(|opcode| opcode == HALT)) {
            snapshot.registers.pc = pc.wrapping_add(1);
        }
        match self.tape.map(|body| deck(Fields::new(body))) {
            Some(Err(_)) => warnings.push("the tape in it cannot be read".to_owned()),
            Some(Ok(None)) => {
                warnings.push("its tape is in another file, which is not opened".to_owned())
            }
            Some(Ok(Some(deck))) => {
                snapshot.deck = Some(deck.value);
                warnings
                    .extend(deck.warnings.iter().map(|warning| format!("in its tape, {warning}")));
            }
            None => {}
        }
        if let Some(text) = our_extras {
            extras::apply(&String::from_utf8_lossy(text), &mut snapshot);
        }
        repair::snapshot(Parsed::new(snapshot, warnings))
    }
}

fn libspectrum_version(text: &str) -> Option<Vec<u32>> {
    let (_, after) = text.split_once("libspectrum: ")?;
    after.split(['.', '\n', '\0']).take(3).map(|number| number.parse().ok()).collect()
}

fn unpacked(bytes: &[u8], is_deflated: bool, limit: u64) -> Option<Vec<u8>> {
    if !is_deflated {
        return Some(bytes.to_vec());
    }
    inflate(bytes, limit).ok().and_then(|(bytes, is_whole)| is_whole.then_some(bytes))
}

/// Reads a tape chunk. Returns `None` if the chunk has only the path of a tape, which would be a
/// path on some other computer.
fn deck(mut body: Fields) -> Result<Option<Parsed<Deck>>> {
    let [block, flags] = body.words()?;
    let _sizes = body.take(8)?;
    let _extension = body.take(TAPE_EXTENSION_LENGTH)?;
    if flags & TAPE_EMBEDDED == 0 {
        return Ok(None);
    }
    let file = unpacked(body.rest, flags & TAPE_DEFLATED != 0, SIZE_LIMIT).context("damaged")?;
    let tape = match &file {
        file if file.starts_with(tzx::SIGNATURE) => tzx::read(file),
        file if file.starts_with(pzx::SIGNATURE) => pzx::read(file),
        file if file.starts_with(csw::SIGNATURE) => csw::read(file),
        file => tap::read(file),
    };
    let mut deck = tape?.map(|tape| Deck::with_tape(Arc::new(tape)));
    deck.value.wind_to_block(block.into());
    Ok(Some(deck))
}

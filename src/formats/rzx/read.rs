//! Reads RZX. The whole file is checked now, so that playing cannot fail later. Its frames are
//! compressed again in small runs, each of which can be unpacked alone.

use std::io::{self, BufReader, Read, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use super::*;
use crate::formats::fields::Fields;
use crate::formats::{SIZE_LIMIT, SNAPSHOT_NOT_WHOLE, WARNING_LIMIT, newer_version};

/// The unpacked size in bytes at which a run of frames is ended and compressed. The size is small
/// because each state that is kept for rewinding holds one run unpacked.
const RUN_LENGTH: usize = 16 << 10;
/// The most bytes of memory that a recording may take. The limit is above the limit on file size,
/// because small runs of frames compress less well than the whole file did.
const MEMORY_LIMIT: u64 = 2 * SIZE_LIMIT;
/// The first version of Fuse that emulates the LD A,I fault, which is 1.2. Fuse writes both parts
/// of its version in one word.
const FIRST_FUSE_WITH_FAULT: u16 = 0x0102;

struct Reader {
    rzx: Rzx,
    snapshots: usize,
    unpacked: u64,
    stored: usize,
    packer: ZlibEncoder<Vec<u8>>,
    warnings: Vec<String>,
}

pub fn read(bytes: &[u8]) -> Result<Parsed<Rzx>> {
    let mut file = Fields::new(bytes);
    let Ok(&[.., major, _minor, _, _, _, _]) = file.take(SIGNATURE.len() + 6) else {
        bail!("the recording is cut short");
    };
    let warnings = Vec::from_iter((major > 0).then(|| newer_version("RZX", major, 0)));
    let packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    let mut reader =
        Reader { rzx: Rzx::default(), snapshots: 0, unpacked: 0, stored: 0, packer, warnings };
    for number in 1.. {
        // Stop if only padding is left. Old transfer programs padded a file to a whole number of
        // records.
        if file.rest.iter().all(|byte| matches!(byte, 0x00 | 0x1A)) {
            break;
        }
        reader
            .block(&mut file)
            .map_err(|fault| anyhow!("block {number} of the recording {fault:#}"))?;
    }
    ensure!(!reader.rzx.parts.is_empty(), "the recording has no frames");
    Ok(Parsed::new(reader.rzx, reader.warnings))
}

impl Reader {
    fn block(&mut self, file: &mut Fields) -> Result<()> {
        let kind = file.byte()?;
        let length = file.number(4)?;
        let mut body =
            Fields::new(file.take(length.checked_sub(BLOCK_HEADER).context("is damaged")?)?);
        match kind {
            CREATOR => {
                let name = body.take(CREATOR_NAME_LENGTH)?.split(|&byte| byte == 0).next();
                self.rzx.creator =
                    String::from_utf8_lossy(name.unwrap_or_default()).trim().to_owned();
                self.rzx.has_ld_a_i_fault =
                    self.rzx.creator == "Fuse" && body.word()? >= FIRST_FUSE_WITH_FAULT;
                Ok(())
            }
            SNAPSHOT => self.snapshot(body),
            INPUT => self.input(body),
            // Other blocks, such as digital signatures, are ignored.
            _ => Ok(()),
        }
    }

    fn snapshot(&mut self, mut body: Fields) -> Result<()> {
        let flags = body.long()?;
        let extension = body.take(4)?.try_into()?;
        let _length = body.long()?;
        if flags & EXTERNAL != 0 {
            return Ok(());
        }
        self.snapshots += 1;
        ensure!(
            self.snapshots <= SNAPSHOT_COUNT_LIMIT,
            "exceeds the limit of {SNAPSHOT_COUNT_LIMIT} snapshots"
        );
        let is_deflated = flags & DEFLATED != 0;
        let stored = StoredSnapshot { extension, bytes: body.rest.into(), is_deflated, time: None };
        let (Parsed { value: snapshot, warnings }, size) =
            stored.unpack_and_measure().context("has a bad snapshot")?;
        for warning in warnings.iter().map(|warning| format!("its snapshot: {warning}")) {
            if self.warnings.len() < WARNING_LIMIT && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        ensure!(snapshot.is_whole(), "has a bad snapshot: {SNAPSHOT_NOT_WHOLE}");
        if !self.rzx.machines.contains(&snapshot.hardware) {
            self.rzx.machines.push(snapshot.hardware);
        }
        self.add(size, stored.bytes.len(), Part::Snapshot(stored))
    }

    fn input(&mut self, mut body: Fields) -> Result<()> {
        let count = body.long()?;
        let _reserved = body.byte()?;
        let time = body.long()?;
        let flags = body.long()?;
        ensure!(flags & ENCRYPTED == 0, "is encrypted");
        self.rzx.frames += u64::from(count);
        ensure!(self.rzx.frames <= FRAME_LIMIT, "exceeds the limit of {FRAME_LIMIT} frames");
        if let Some(Part::Snapshot(snapshot)) = self.rzx.parts.last_mut() {
            snapshot.time = Some(time);
        }
        if count == 0 {
            Ok(())
        } else if flags & DEFLATED != 0 {
            self.frames(count, BufReader::new(ZlibDecoder::new(body.rest)))
        } else {
            self.frames(count, body.rest)
        }
    }

    fn frames(&mut self, count: u32, mut source: impl Read) -> Result<()> {
        let fault = |error: io::Error| match error.kind() {
            io::ErrorKind::UnexpectedEof => anyhow!("is cut short"),
            _ => anyhow!("is damaged"),
        };
        let mut run = Vec::new();
        for left in (0..count).rev() {
            let mut header = [0; 4];
            source.read_exact(&mut header).map_err(fault)?;
            run.extend(header);
            let start = run.len();
            let reads = u16::from_le_bytes([header[2], header[3]]);
            run.resize(start + if reads == REPEATED { 0 } else { reads.into() }, 0);
            source.read_exact(&mut run[start..]).map_err(fault)?;
            if run.len() >= RUN_LENGTH || left == 0 {
                self.packer.write_all(&run)?;
                let packed = self.packer.reset(Vec::new())?;
                self.add(run.len(), packed.len(), Part::Frames(StoredFrames(packed.into())))?;
                run.clear();
            }
        }
        // Reading to the end of the stream checks its checksum. Some emulators leave the stream
        // unfinished, which is allowed.
        match source.read(&mut [0]) {
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(fault(error)),
            _ => Ok(()),
        }
    }

    /// Appends `part` to the recording, and fails if the recording is then too large. `unpacked` and
    /// `stored` are the part's sizes in bytes, uncompressed and as kept in memory.
    fn add(&mut self, unpacked: usize, stored: usize, part: Part) -> Result<()> {
        self.unpacked += unpacked as u64;
        self.stored += stored + 2 * size_of::<Part>();
        let check = |size: u64, limit: u64, form: &str| {
            ensure!(size <= limit, "exceeds the limit of {} MiB {form}", limit >> 20);
            Ok(())
        };
        check(self.unpacked, UNPACKED_LIMIT, "unpacked")?;
        check(self.stored as u64, MEMORY_LIMIT, "in memory")?;
        self.rzx.parts.push(part);
        Ok(())
    }
}

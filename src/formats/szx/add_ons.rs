//! Warnings for SZX chunks that describe an add-on which spectris does not emulate, either at all or
//! on the snapshot's model.

use crate::formats::repair;

/// A flag in a chunk: the offset of its byte, and its mask.
type ChunkFlag = (usize, u8);

/// An add-on that spectris does not emulate: its chunk's tag, its name, and two flags in the chunk.
/// The first flag says that the add-on is enabled, and `None` means always enabled. The second flag
/// says that the add-on's ROM is paged in, in place of the Spectrum's.
type AddOn = (&'static [u8; 4], &'static str, Option<ChunkFlag>, Option<ChunkFlag>);

const ANY_BIT: u8 = 0xFF;

const ADD_ONS: &[AddOn] = &[
    (b"IF1\0", "Interface 1", Some((0, 0x01)), Some((0, 0x04))),
    (b"IF2R", "a cartridge on this model", None, None),
    (b"MFCE", "a Multiface", None, Some((1, 0x01))),
    (b"B128", "a Beta 128 outside a Pentagon", None, Some((0, 0x04))),
    (b"PLSD", "a +D disk interface", None, Some((0, 0x01))),
    (b"OPUS", "an Opus disk interface", None, Some((0, 0x01))),
    (b"DIDE", "a DivIDE", None, Some((0, 0x02))),
    (b"DMMC", "a DivMMC", None, Some((0, 0x02))),
    (b"SNET", "a Spectranet", None, Some((0, 0x01))),
    (b"USPE", "a Currah speech unit", None, Some((0, 0x01))),
    (b"ZXAT", "a ZXATASP", None, None),
    (b"ZXCF", "a ZXCF", None, None),
    (b"ZMMC", "a ZXMMC", None, None),
    (b"SIDE", "an IDE interface", None, None),
    (b"LEC\0", "LEC memory", None, None),
    (b"SCLD", "a Timex screen mode on this model", Some((1, ANY_BIT)), None),
    (b"DOCK", "a Timex cartridge", None, None),
    (b"AMXM", "an AMX mouse", Some((0, ANY_BIT)), None),
    (b"COVX", "a Covox", None, None),
    (b"DRUM", "a SpecDrum", None, None),
    (b"GS\0\0", "a General Sound card", None, None),
    (b"+3\0\0", "a +3's drives on this model", None, None),
    (b"MDRV", "a Microdrive cartridge", None, None),
    (b"DSK\0", "a +3's disk on this model", None, None),
    (b"BDSK", "a TR-DOS disk on this model", None, None),
    (b"PDSK", "a +D's disk", None, None),
    (b"ODSK", "an Opus disk", None, None),
];

/// The chunks that hold pages of an add-on's memory. They need no warning, since the add-on's main
/// chunk gets one.
const MEMORY_PAGES: [&[u8]; 8] =
    [b"ATRP", b"CFRP", b"DIRP", b"DMRP", b"GSRP", b"LCRP", b"SNEF", b"SNER"];

/// The warning for a chunk that is ignored. Returns `None` if the chunk's add-on is disabled, or if
/// the chunk is only a page of an add-on's memory.
pub fn warning(tag: &[u8], body: &[u8]) -> Option<String> {
    let Some(&(_, name, enabled, paged)) = ADD_ONS.iter().find(|row| row.0 == tag) else {
        if MEMORY_PAGES.contains(&tag) {
            return None;
        }
        return Some(format!(
            "its {} chunk is of an unknown kind, and is left out",
            tag.escape_ascii()
        ));
    };
    let is_set = |(offset, bits): ChunkFlag| body.get(offset).is_some_and(|byte| byte & bits != 0);
    if paged.is_some_and(is_set) {
        return Some(repair::paged_rom(name));
    }
    let tag = String::from_utf8_lossy(tag).replace('\0', "");
    let warning = format!("its {tag} chunk is left out: spectris does not emulate {name}");
    enabled.is_none_or(is_set).then_some(warning)
}

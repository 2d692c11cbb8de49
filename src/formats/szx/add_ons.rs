//! The chunks that describe hardware which spectris lacks, and what to say of each.

use crate::formats::mend;

/// A flag in a chunk: the place of its byte, and its bits in that.
type Flag = (usize, u8);

struct AddOn {
    tag: &'static [u8; 4],
    name: &'static str,
    /// The chunk counts only if this is set. With none, it always counts.
    enabled: Option<Flag>,
    /// Set if the add-on's ROM is in place of the Spectrum's.
    paged: Option<Flag>,
}

const fn add_on(
    tag: &'static [u8; 4],
    name: &'static str,
    enabled: Option<Flag>,
    paged: Option<Flag>,
) -> AddOn {
    AddOn { tag, name, enabled, paged }
}

const ANY_BIT: u8 = 0xFF;

const ADD_ONS: &[AddOn] = &[
    add_on(b"IF1\0", "Interface 1", Some((0, 0x01)), Some((0, 0x04))),
    add_on(b"IF2R", "an Interface 2 cartridge", None, None),
    add_on(b"MFCE", "a Multiface", None, Some((1, 0x01))),
    add_on(b"B128", "a Beta 128 disk interface", None, Some((0, 0x04))),
    add_on(b"PLSD", "a +D disk interface", None, Some((0, 0x01))),
    add_on(b"OPUS", "an Opus disk interface", None, Some((0, 0x01))),
    add_on(b"DIDE", "a DivIDE", None, Some((0, 0x02))),
    add_on(b"DMMC", "a DivMMC", None, Some((0, 0x02))),
    add_on(b"SNET", "a Spectranet", None, Some((0, 0x01))),
    add_on(b"USPE", "a Currah speech unit", None, Some((0, 0x01))),
    add_on(b"ZXAT", "a ZXATASP", None, None),
    add_on(b"ZXCF", "a ZXCF", None, None),
    add_on(b"ZMMC", "a ZXMMC", None, None),
    add_on(b"SIDE", "an IDE interface", None, None),
    add_on(b"LEC\0", "LEC memory", None, None),
    add_on(b"PLTT", "a ULAplus palette", None, None),
    add_on(b"SCLD", "a Timex screen mode", Some((1, ANY_BIT)), None),
    add_on(b"DOCK", "a Timex cartridge", None, None),
    add_on(b"AMXM", "a mouse", Some((0, ANY_BIT)), None),
    add_on(b"COVX", "a Covox", None, None),
    add_on(b"DRUM", "a SpecDrum", None, None),
    add_on(b"GS\0\0", "a General Sound card", None, None),
    add_on(b"+3\0\0", "the drives of a +3", None, None),
    add_on(b"MDRV", "a Microdrive cartridge", None, None),
    add_on(b"DSK\0", "a disk", None, None),
    add_on(b"BDSK", "a disk", None, None),
    add_on(b"PDSK", "a disk", None, None),
    add_on(b"ODSK", "a disk", None, None),
];

/// Pages of the memory of an add-on, which has a chunk of its own to be warned of.
const MEMORY_PAGES: [&[u8]; 8] =
    [b"ATRP", b"CFRP", b"DIRP", b"DMRP", b"GSRP", b"LCRP", b"SNEF", b"SNER"];

/// The warning for a chunk that is dropped, unless it says that its add-on is switched off.
pub fn warning(tag: &[u8], body: &[u8]) -> Option<String> {
    let Some(add_on) = ADD_ONS.iter().find(|add_on| add_on.tag == tag) else {
        let warning =
            format!("its {} chunk is of an unknown kind, and is left out", tag.escape_ascii());
        return Some(warning).filter(|_| !MEMORY_PAGES.contains(&tag));
    };
    let is_set = |(place, bits): Flag| body.get(place).is_some_and(|byte| byte & bits != 0);
    if add_on.paged.is_some_and(is_set) {
        return Some(mend::paged_rom(add_on.name));
    }
    let tag = String::from_utf8_lossy(tag).replace('\0', "");
    let warning = format!("its {tag} chunk is left out: spectris does not emulate {}", add_on.name);
    add_on.enabled.is_none_or(is_set).then_some(warning)
}

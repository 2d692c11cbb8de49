//! TZX 1.20: the usual format for tapes with their own loaders, since it keeps the exact timings.
//!
//! After the signature and the version come the blocks, each starting with a byte that gives its
//! kind. Some kinds are sound: data with given pulse lengths, tones, single pulses, or samples.
//! Some control the deck, with pauses, jumps, loops and calls. The rest are notes, such as the
//! title. Blocks have no common length field, so a reader must know the layout of every kind.

mod read;
mod write;

pub use read::read;
pub use write::write;

use crate::hardware::tape::Start;

pub const SIGNATURE: &[u8] = b"ZXTape!\x1A";
const VERSION: [u8; 2] = [1, 20];

/// The byte that starts each kind of block.
mod id {
    pub const STANDARD: u8 = 0x10;
    pub const TURBO: u8 = 0x11;
    pub const TONE: u8 = 0x12;
    pub const PULSES: u8 = 0x13;
    pub const PURE_DATA: u8 = 0x14;
    pub const DIRECT: u8 = 0x15;
    pub const C64_ROM: u8 = 0x16;
    pub const C64_TURBO: u8 = 0x17;
    pub const CSW: u8 = 0x18;
    pub const GENERALISED: u8 = 0x19;
    pub const PAUSE: u8 = 0x20;
    pub const GROUP_START: u8 = 0x21;
    pub const GROUP_END: u8 = 0x22;
    pub const JUMP: u8 = 0x23;
    pub const LOOP_START: u8 = 0x24;
    pub const LOOP_END: u8 = 0x25;
    pub const CALL: u8 = 0x26;
    pub const RETURN: u8 = 0x27;
    pub const SELECT: u8 = 0x28;
    pub const STOP_48K: u8 = 0x2A;
    pub const SET_LEVEL: u8 = 0x2B;
    pub const TEXT: u8 = 0x30;
    pub const MESSAGE: u8 = 0x31;
    pub const ARCHIVE: u8 = 0x32;
    pub const HARDWARE: u8 = 0x33;
    pub const EMULATION: u8 = 0x34;
    pub const CUSTOM: u8 = 0x35;
    pub const SNAPSHOT: u8 = 0x40;
    /// A block from TSX, which extends the format for MSX computers.
    pub const KANSAS_CITY: u8 = 0x4B;
    /// The ID of a "glue" block, which appears where two TZX files have been joined end to end. The
    /// ID is the `Z` that starts the second file's signature.
    pub const GLUE: u8 = 0x5A;
}

/// How a symbol of generalised data starts, indexed by the low two bits of its flags.
const STARTS: [Start; 4] =
    [Start::Edge, Start::NoEdge, Start::At { high: false }, Start::At { high: true }];
const CUSTOM_NAME_LENGTH: usize = 16;

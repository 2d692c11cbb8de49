//! The places in the ROM at which the emulator stops to look, or to help.

use std::ops::Range;

use super::rom::AMSTRAD_48;
use crate::machine::Rom;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// KEY-SCAN is starting.
    KeyScan,
    /// KEY-SCAN is about to read a half-row.
    KeyScanRead,
    /// After a statement, BREAK-KEY is about to read SPACE and, if that is down, CAPS SHIFT.
    BreakSpaceRead,
    BreakShiftRead,
    /// KEY-INPUT: something is asking for a key.
    KeyWanted,
    /// ED-END: the editor is handing over its line.
    LineEntered,
    /// MAIN-ADD: a numbered line is about to be stored.
    LineStored,
    /// A direct command has passed its syntax check, and is about to run.
    CommandStart,
    /// The command is over, and its report comes next.
    Report,
    PauseEnd,
    /// BASIC's IN function.
    PortRead,
    /// BASIC's PEEK function, with the address in BC.
    Peek,
    /// LOAD, VERIFY or MERGE is starting to look for a header.
    LoadCommand,
    /// LD-BYTES has been called, at its start or just after.
    LoadRequest,
    /// LD-BREAK: LD-BYTES is about to listen. Loaders that skip its first part pass here too.
    LoadBytes,
    /// SA-BYTES has sent a pulse of the pilot tone.
    SavePilot,
    SaveSynced,
    /// SA-LOOP: it is about to fetch a byte of the data, or the parity.
    SaveNext,
    /// SA-START: it is about to send a byte.
    SaveByte,
    SaveEnd,
    /// PRINT-OUT, with the character in A.
    Print,
    ClearScreen,
    /// The ROM is about to print a message of its own.
    MessageStart,
    MessageEnd,
}

/// Code that has to be Amstrad's for a landmark to mean what we think.
type Requirement = &'static [Range<usize>];

const KEY_SCAN: Range<usize> = 0x028E..0x02BF;
const EDITOR: Range<usize> = 0x0F2C..0x1190;
const MAIN_LOOP: Range<usize> = 0x12A9..0x1304;
const WAIT_KEY: Range<usize> = 0x15D4..0x1601;
const SA_BYTES: Range<usize> = 0x04C2..0x053F;
const LD_BYTES: Range<usize> = 0x0556..0x0605;
const LOAD_HEADER: Range<usize> = 0x0761..0x07B8;
const BASIC: Requirement = &[KEY_SCAN, EDITOR, MAIN_LOOP, WAIT_KEY];
const LOADER: Requirement = &[LD_BYTES, LOAD_HEADER];
const SAVER: Requirement = &[SA_BYTES];

const LANDMARKS: [(u16, Landmark, Requirement); 29] = [
    (0x028E, Landmark::KeyScan, BASIC),
    (0x0296, Landmark::KeyScanRead, BASIC),
    (0x04E0, Landmark::SavePilot, SAVER),
    (0x04FB, Landmark::SaveSynced, SAVER),
    (0x04FE, Landmark::SaveNext, SAVER),
    (0x0507, Landmark::SaveByte, SAVER),
    (0x053E, Landmark::SaveEnd, SAVER),
    (0x0562, Landmark::LoadRequest, LOADER),
    (0x056B, Landmark::LoadBytes, LOADER),
    (0x0761, Landmark::LoadCommand, LOADER),
    (0x07B7, Landmark::MessageEnd, LOADER), // after "Program: name"
    (0x0970, Landmark::MessageStart, BASIC), // "Start tape, then press any key."
    (0x0984, Landmark::MessageEnd, BASIC),
    (0x09F4, Landmark::Print, BASIC),
    (0x0C93, Landmark::MessageStart, BASIC), // "scroll?"
    (0x0CC5, Landmark::MessageEnd, BASIC),
    (0x0DAF, Landmark::ClearScreen, BASIC),
    (0x1026, Landmark::LineEntered, BASIC),
    (0x10A8, Landmark::KeyWanted, BASIC),
    (0x11CB, Landmark::MessageStart, BASIC), // the copyright, after a reset or NEW
    (0x1300, Landmark::CommandStart, BASIC),
    (0x1303, Landmark::Report, BASIC),
    (0x155D, Landmark::LineStored, BASIC),
    (0x1F4F, Landmark::PauseEnd, BASIC),
    (0x1F56, Landmark::BreakSpaceRead, BASIC),
    (0x1F5C, Landmark::BreakShiftRead, BASIC),
    (0x2174, Landmark::MessageEnd, BASIC), // after INPUT has shown its answer
    (0x34A8, Landmark::PortRead, BASIC),
    (0x34AF, Landmark::Peek, BASIC),
];

/// Bytes at each landmark that must be Amstrad's too.
const OWN_BYTES: usize = 3;

/// The landmarks that a given ROM has.
#[derive(Clone)]
pub struct Landmarks(Vec<(u16, Landmark)>);

impl Landmarks {
    pub fn of(rom: &Rom) -> Self {
        let is_amstrads = |range: &Range<usize>| rom[range.clone()] == AMSTRAD_48[range.clone()];
        let found = LANDMARKS.iter().filter(|&&(address, _, requirement)| {
            let own = usize::from(address)..usize::from(address) + OWN_BYTES;
            is_amstrads(&own) && requirement.iter().all(is_amstrads)
        });
        Self(found.map(|&(address, landmark, _)| (address, landmark)).collect())
    }

    pub fn addresses(&self) -> impl Iterator<Item = u16> {
        self.0.iter().map(|&(address, _)| address)
    }

    pub fn at(&self, address: u16) -> Option<Landmark> {
        self.0.iter().find(|(place, _)| *place == address).map(|&(_, landmark)| landmark)
    }

    pub fn has(&self, wanted: Landmark) -> bool {
        self.0.iter().any(|&(_, landmark)| landmark == wanted)
    }

    pub fn has_editor(&self) -> bool {
        self.has(Landmark::KeyWanted)
    }
}

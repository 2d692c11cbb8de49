//! The places in the ROM at which the emulator stops to look, or to help.

use std::ops::Range;

use super::rom::{self, AMSTRAD_48, OWN_BYTES};
use crate::cpu::AddressSet;
use crate::machine::{Hardware, Machine, Rom};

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
    /// It is taking one, which an interrupt may have brought only since it began to ask.
    KeyTaken,
    /// Asking, in the 128K's menus and editor, and after one of its reports.
    ScreenKeyWanted,
    ReportKeyWanted,
    /// That editor has found a syntax error.
    LineRejected,
    /// ED-END: the editor is handing over its line.
    LineEntered,
    /// MAIN-ADD: a numbered line is about to be stored.
    LineStoreStart,
    /// The 128K's editor is about to renumber the program.
    RenumberStart,
    /// The line has been stored, or the program renumbered.
    EditEnd,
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
    /// 128 BASIC is sending the character in A to its serial printer.
    SerialPrint,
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

const LANDMARKS: [(u16, Landmark, Requirement); 31] = [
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
    (0x10B5, Landmark::KeyTaken, BASIC),
    (0x11CB, Landmark::MessageStart, BASIC), // the copyright, after a reset or NEW
    (0x1300, Landmark::CommandStart, BASIC),
    (0x1303, Landmark::Report, BASIC),
    (0x155D, Landmark::LineStoreStart, BASIC),
    (0x15AB, Landmark::EditEnd, BASIC),
    (0x1F4F, Landmark::PauseEnd, BASIC),
    (0x1F56, Landmark::BreakSpaceRead, BASIC),
    (0x1F5C, Landmark::BreakShiftRead, BASIC),
    (0x2174, Landmark::MessageEnd, BASIC), // after INPUT has shown its answer
    (0x34A8, Landmark::PortRead, BASIC),
    (0x34AF, Landmark::Peek, BASIC),
];

/// In the editor ROM of a 128K, and of a +2.
const EDITOR_LANDMARKS: [([u16; 2], Landmark); 13] = [
    ([0x019D, 0x019D], Landmark::MessageStart), // after a reset or NEW
    ([0x031E, 0x031E], Landmark::CommandStart),
    ([0x0321, 0x0321], Landmark::Report),
    ([0x03F7, 0x03F7], Landmark::LineStoreStart),
    ([0x046A, 0x046A], Landmark::EditEnd),
    ([0x05D8, 0x05F7], Landmark::BreakSpaceRead),
    ([0x05DE, 0x05FD], Landmark::BreakShiftRead),
    ([0x07FD, 0x081C], Landmark::SerialPrint),
    ([0x25E3, 0x2602], Landmark::ReportKeyWanted),
    ([0x2851, 0x2877], Landmark::RenumberStart),
    ([0x2854, 0x287A], Landmark::EditEnd),
    ([0x2CEF, 0x2D15], Landmark::LineRejected),
    ([0x3683, 0x36A9], Landmark::ScreenKeyWanted),
];

/// Every address at which any machine has one.
pub fn addresses() -> impl Iterator<Item = u16> {
    let in_editors = EDITOR_LANDMARKS.iter().flat_map(|&(addresses, _)| addresses);
    LANDMARKS.iter().map(|&(address, ..)| address).chain(in_editors)
}

/// The landmarks that a given machine has.
pub struct Landmarks {
    in_basic: Vec<(u16, Landmark)>,
    in_editor: Vec<(u16, Landmark)>,
    stops: Box<AddressSet>,
}

impl Landmarks {
    pub fn of(hardware: Hardware, rom_48: &Rom) -> Self {
        let roms = rom::images(hardware, rom_48);
        let is_amstrads =
            |range: &Range<usize>| roms.basic[range.clone()] == AMSTRAD_48[range.clone()];
        let found = LANDMARKS.iter().filter(|&&(address, _, requirement)| {
            let own = usize::from(address)..usize::from(address) + OWN_BYTES;
            is_amstrads(&own) && requirement.iter().all(is_amstrads)
        });
        let in_basic: Vec<_> = found.map(|&(address, landmark, _)| (address, landmark)).collect();
        let column = usize::from(hardware == Hardware::Plus2);
        let rows = EDITOR_LANDMARKS.iter().filter(|_| roms.editor.is_some());
        let in_editor: Vec<_> =
            rows.map(|&(addresses, landmark)| (addresses[column], landmark)).collect();
        let stops = AddressSet::of(in_basic.iter().chain(&in_editor).map(|&(address, _)| address));
        Self { in_basic, in_editor, stops }
    }

    /// Their addresses, in either ROM.
    pub fn stops(&self) -> &AddressSet {
        &self.stops
    }

    /// The one that the CPU has come to, in the ROM that is paged in.
    pub fn at(&self, machine: &Machine) -> Option<Landmark> {
        let pc = Some(machine.cpu.pc())
            .filter(|&pc| self.stops.contains(pc) && !machine.cpu.is_halted())?;
        let own = if machine.memory().paging().has_basic_rom() {
            &self.in_basic
        } else {
            &self.in_editor
        };
        own.iter().find(|(address, _)| *address == pc).map(|&(_, landmark)| landmark)
    }

    pub fn has(&self, wanted: Landmark) -> bool {
        self.in_basic.iter().any(|&(_, landmark)| landmark == wanted)
    }

    pub fn has_editor(&self) -> bool {
        self.has(Landmark::KeyWanted)
    }
}

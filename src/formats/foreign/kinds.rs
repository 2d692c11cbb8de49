//! Descriptions of other computers' files, for error messages. These are the kinds of file that are
//! recognised in more than one way, such as by signature and by extension.

pub const TELEDISK: &str = "a Teledisk (TD0) disk image";
pub const PT3_MUSIC: &str = "a Pro Tracker 3 (PT3) music module";
pub const MGT_DISK: &str = "a disk image of a +D, a DISCiPLE or a SAM Coupé";
pub const MICRODRIVE: &str = "a Microdrive cartridge";
pub const CPC_TAPE: &str = "an Amstrad CPC tape";
pub const ACE_TAPE: &str = "a Jupiter Ace tape";
pub const ZX80_PROGRAM: &str = "a ZX80 program";
pub const ZX81_PROGRAM: &str = "a ZX81 program";
pub const COMMODORE_PROGRAM: &str = "a Commodore program";
pub const COMMODORE_DISK: &str = "a Commodore disk image";
pub const NEXT_PROGRAM: &str = "a program for the Spectrum Next";
pub const KC_FILE: &str = "a file for a KC 85 or a Z9001";

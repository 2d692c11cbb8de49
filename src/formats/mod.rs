//! Reads and writes the Spectrum's file formats. Nothing here touches the disk.
//!
//! | Kind of file | What it holds | Formats |
//! |---|---|---|
//! | Tape | The contents of a cassette | `tap`, `tzx`, `pzx`, `csw`, `wav` |
//! | Disk | The contents of a floppy disk | `disks` |
//! | Cartridge | A ROM that plugs in | A bare image |
//! | Music | A tune, and the code that plays it | `ay` |
//! | Snapshot | The whole state of a machine at one moment | `szx`, `z80`, `sna` |
//! | Input recording | A snapshot and all the input after it, to replay a game | `rzx` |
//! | Program | BASIC | `bas`, with `parts` and `release` for what loads with it |
//! | Screen | A picture | `scr`, `png` with `fitting`, and `gif` for writing |
//! | Inlay, instructions | What came in a game's box | `image`, `instructions` |
//! | Cheats | Bytes to change in a game's memory | `pok` |
//!
//! Each format has a file or a folder, and is read into a neutral value, one of the kinds of
//! [`Media`]. `read` looks inside any zip, and has `detect` work out the format. `write` goes
//! the other way. A damaged file gives as much as can be used, with warnings.

mod ay;
mod bas;
mod collector;
mod csw;
mod detect;
mod digest;
pub mod disks;
mod encode;
mod fields;
mod fitting;
mod foreign;
mod format;
pub mod gif;
mod hex;
mod image;
pub mod info;
pub mod instructions;
mod limits;
mod media;
mod open;
mod parsed;
pub mod parts;
mod plus3dos;
pub mod png;
pub mod pok;
mod pzx;
pub mod release;
mod repair;
pub mod rzx;
mod sampling;
pub mod scr;
mod sna;
pub mod szx;
pub mod tap;
#[cfg(test)]
pub mod tests;
mod tzx;
pub mod wav;
mod z80;
mod zip;

pub use ay::Music;
pub use bas::{LISTING_LIMIT, program_name};
pub use digest::digest;
pub use encode::write;
pub use format::{Format, has_extension};
pub use hex::Code;
pub use image::Image;
use limits::{PULSE_LIMIT, WARNING_LIMIT};
pub use limits::{SIZE_LIMIT, TooBig};
pub use media::{Media, Opened};
pub use open::{read, read_bytes, read_cheats, read_listing, read_rom};
pub use parsed::{Parsed, SNAPSHOT_NOT_WHOLE};
use parsed::{SNAPSHOT_CUT_SHORT, newer_version};
pub use pok::{Cheat, Poke};
pub use rzx::Rzx;
pub use scr::Screen;
pub use zip::members_of_zip;

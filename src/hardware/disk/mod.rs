//! Floppy disks, the drive that turns them, and the two controller chips that Spectrums use.
//!
//! A disk has rings of data called tracks, on one side or both. The tracks that the heads reach
//! without moving make a cylinder. Each track is divided into sectors, and each sector starts with
//! an ID that gives its number and size. A controller finds a sector by reading the IDs as they
//! come round, so a protected disk can number its sectors however it likes.
//!
//! The +3 has a [`Upd765`] controller and keeps its files as `plus_3_dos` describes. The Beta 128
//! interface, which every Pentagon has, uses a [`Wd1793`] and `tr_dos`.
//!
//! Time here is counted in ticks of 32 microseconds, which is how long a byte takes to pass the
//! head. A controller does no work as time passes, and catches up whenever a port is used.

mod drive;
mod drives;
mod file;
mod image;
pub mod plus_3_dos;
mod saved_state;
#[cfg(test)]
mod tests;
pub mod tr_dos;
mod track;
mod upd765;
mod wd1793;

pub use drive::{Drive, TICKS_PER_SECOND};
pub use drives::{DriveLetter, Drives};
pub use file::{Contents, DiskFile};
pub use image::{Disk, MAX_CYLINDERS, Origin, System};
pub use saved_state::Numbers;
pub use track::{Id, MAX_SECTORS, Sector, Track};
pub use upd765::Upd765;
pub use wd1793::Wd1793;

//! Tapes, disks, snapshots and recordings.

mod deck;
mod disks;
pub mod files;
mod other_tools;
mod recordings;
mod saving;
mod sides;
mod snapshots;
pub mod tapes;

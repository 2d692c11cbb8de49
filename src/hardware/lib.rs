//! The hardware of the ZX Spectrum: the CPU, the machine round it, tapes, disks and sound.
//!
//! This crate is a part of `spectris`, and has no stable interface of its own. It is separate so
//! that only this code pays for the compiler settings which make the CPU fast.

pub mod audio;
pub mod cpu;
pub mod disk;
pub mod machine;
pub mod tape;

// The `testing` module is compiled both in this crate and in `spectris`, so it refers to this crate
// as `spectris_hardware`. This alias makes that name work here too.
#[cfg(test)]
extern crate self as spectris_hardware;
#[cfg(test)]
mod testing;

//! The operating system's side of things, which the window and the command line share: the disk,
//! the standard streams, signals, and the debugger's prompt.

pub mod console;
mod disk;
mod stdio;
mod terminal;

pub use disk::DISK;
pub use stdio::Stdio;

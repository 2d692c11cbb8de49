//! The operating system's side of things, which the window, the terminal and the command line share:
//! the disk, the standard streams, signals, the debugger's prompt, and the loop that plays.

pub mod console;
mod disk;
mod playing;
mod prompt;
mod stdio;

pub use disk::DISK;
pub use playing::{Front, play};
pub use stdio::Stdio;

//! The operating system's side of things, which the window, the terminal and the command line share:
//! the disk, the standard streams, signals, the debugger's prompt, an editor's messages, and the loop
//! that plays.

pub mod console;
mod disk;
pub mod messages;
mod playing;
mod prompt;
mod stdio;
mod threads;

pub use disk::DISK;
pub use playing::{Driver, Front, Speak, play};
pub use stdio::Stdio;
pub use threads::spawn;

//! Learns about a program by running it on copies of the machine.

pub mod background;
pub mod delay;
mod ending;
pub mod job;
pub mod keys;
pub mod lives;
pub mod machine;
pub mod screen;
pub mod tape;
pub mod task;

/// The frames in a second. Trials count all their times in frames.
pub const SECOND: u64 = 50;

/// A host's way to run work on another thread. A host with no thread to spare drops the work.
pub type Spawn = fn(Box<dyn FnOnce() + Send>);

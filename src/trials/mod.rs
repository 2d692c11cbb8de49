//! Learns about a program by running it on copies of the machine.

mod ending;
pub mod keys;
pub mod machine;
pub mod tape;
pub mod task;

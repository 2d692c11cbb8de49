//! Learns about a program by running it on copies of the machine.

pub mod machine;

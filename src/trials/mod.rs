//! All that is learned about a program by running it on copies of the machine.

pub mod machine;

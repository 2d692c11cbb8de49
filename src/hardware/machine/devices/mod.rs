//! The devices that a program reaches through ports, one to a file.
//!
//! Besides memory, a Z80 has a second space of 65,536 addresses, called ports, which it uses with
//! the instructions IN and OUT. Each device here is plain data, and declares the ports that it
//! answers. `port_map` says which devices each model has, and `board` calls them.

pub mod ay;
pub mod beta;
pub mod disk_activity;
pub mod disk_unit;
pub mod gate_array;
pub mod kempston;
pub mod mouse;
pub mod paging;
pub mod pentagon_paging;
pub mod plus_3_disk;
pub mod plus_3_paging;
pub mod ports;
pub mod scld;
pub mod tape_lead;
pub mod turbo_sound;
pub mod ula;
pub mod ula_plus;
pub mod zx_printer;

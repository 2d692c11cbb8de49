//! Files by path, and all that is kept for the user between runs.

pub mod files;

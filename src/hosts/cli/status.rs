//! The exit statuses for failure.

/// An `expect` or a `check` has failed, or a step has timed out.
pub const FAILED: u8 = 1;
/// The command line or a file cannot be used.
pub const UNUSABLE: u8 = 2;

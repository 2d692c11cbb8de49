//! The exit statuses for failure.

/// The exit status when an `expect` step or `spectris check` has failed, or a step has timed out.
pub const FAILED: u8 = 1;
/// The exit status when the command line or a file cannot be used.
pub const UNUSABLE: u8 = 2;

//! Finds how many frames a game takes to show a key, which is how far the picture can safely run ahead.

mod measure;
mod meter;
mod output;

pub use measure::measure;
pub use meter::DelayMeter;
pub use output::FrameOutput;

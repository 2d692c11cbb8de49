//! Scripts: steps that type, press keys, wait, and look at the machine.

mod arguments;
mod choosing;
mod debugging;
pub mod help;
mod launch;
mod opening;
mod parse;
mod perform;
mod recording;
mod saving;
mod session;
mod source;
mod step;
mod waiting;

pub use arguments::seconds;
pub use launch::Launch;
pub use opening::{Manner, Opening, apply_cheat};
pub use recording::Recorded;
pub use saving::SavedProgram;
pub use session::{Progress, Session};
pub use source::Script;
pub use waiting::StepFailed;

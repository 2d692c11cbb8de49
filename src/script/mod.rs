//! Scripts: steps that type, press keys, wait, and look at the machine.

mod parse;
mod recording;
mod session;
mod source;
mod step;
mod waiting;

pub use parse::seconds;
pub use session::{Progress, Session};
pub use source::Script;
pub use waiting::StepFailed;

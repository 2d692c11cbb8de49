//! Scripts: steps that type, press keys, wait, look at the machine, and work the debugger.
//!
//! A line of text becomes a `Step`. The [`Runner`] starts each step against a session, and a step
//! that takes time leaves a `Wait`, which is checked before every frame. Whoever holds the runner
//! runs those frames, so the same script works headless and in a window.

mod arguments;
mod checks;
mod debug_step;
mod debugging;
mod expect_screen;
mod finding;
pub mod help;
mod host;
mod launch;
mod line;
mod parse;
mod perform;
mod runner;
mod source;
mod step;
mod waiting;

pub use arguments::seconds;
pub use host::{Arrival, Collector, Host};
pub use launch::{Launch, PickedMachine};
pub use line::{Line, parse_line, read_lines};
pub use runner::{Progress, Runner};
pub use source::Script;
pub use waiting::StepFailed;

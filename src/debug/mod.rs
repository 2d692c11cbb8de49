//! The debugger's engine: it inspects a machine and says when a run should stop. Nothing here
//! changes the machine.
//!
//! Every run has an [`Observer`], and [`Debugger`] is the one used for debugging. It stops a run at
//! a breakpoint or a watchpoint (`breakpoint`), or when a step has gone far enough (`goal`). It
//! works on machine code and on BASIC, which it follows by watching the ROM's interpreter.
//!
//! Results are values, such as [`Stop`], [`Hit`] and the rows of a [`Profile`]. `view` shows them,
//! and the machine, as text. `symbols` reads labels and source maps.

mod address;
mod beam;
mod breakpoint;
mod breakpoints;
mod calls;
mod comments;
pub mod coverage;
mod debugger;
mod disassembler;
mod expression;
mod functions;
mod goal;
mod jumps;
mod labels;
mod observer;
pub mod overlays;
mod profile;
pub mod profile_view;
mod register;
mod scope;
mod search;
mod source_map;
pub mod source_view;
mod stopwatch;
mod suggestion;
pub mod symbols;
#[cfg(test)]
mod tests;
mod value;
pub mod view;
mod when_hit;

pub use address::Address;
pub use beam::FrameWrites;
pub use breakpoint::{Breakpoint, CommentKind, Target};
pub use breakpoints::{Breakpoints, Hit};
pub use calls::{Call, CallKind, CallStack};
pub use debugger::{Debugger, Stop};
pub use expression::{Expression, Namespace};
pub use goal::Goal;
pub use jumps::LastJump;
pub use labels::Labels;
pub use observer::{Move, Observer, Pace, Stops};
pub use profile::{Grouping, Profile};
pub use register::Register;
pub use scope::{BUILT_IN, MEMORY_SIZE, Scope, ensure_in_memory};
pub use search::{Comparison, MemorySearch};
pub use source_map::{Code, SourceFile, SourceLine};
pub use stopwatch::Stopwatch;
pub use suggestion::suggestion;
pub use value::{Stored, Value};
pub use when_hit::{HitCount, LogMessage, WhenHit};

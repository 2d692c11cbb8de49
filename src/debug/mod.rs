//! The debugger's engine: it inspects a machine and says when a run should stop. Nothing here
//! changes the machine.
//!
//! Every run has an [`Observer`], and [`Debugger`] is the one used for debugging. It stops a run at
//! a breakpoint or a watchpoint (`points`), or when a step has gone far enough (`goal`). It works
//! on machine code and on BASIC, which it follows by watching the ROM's interpreter.
//!
//! Results are values, such as [`Stop`], [`Hit`] and the rows of a [`Profile`]. `view` shows them,
//! and the machine, as text.

mod debugger;
mod disassembler;
mod expression;
mod goal;
mod labels;
mod observer;
mod points;
mod profile;
mod register;
mod scope;
mod stopwatch;
mod suggestion;
#[cfg(test)]
mod tests;
pub mod view;

pub use debugger::{Debugger, Stop};
pub use expression::Expression;
pub use goal::Goal;
pub use labels::Labels;
pub use observer::{Move, Observer, Pace, Stops};
pub use points::{Hit, Point, Points, Target};
pub use profile::Grouping;
pub use register::Register;
pub use scope::{MEMORY_SIZE, Scope, ensure_in_memory};
pub use stopwatch::Stopwatch;
pub use suggestion::suggestion;

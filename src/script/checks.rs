//! The steps that test a condition, and those that read the screen for them.

use anyhow::{Result, bail};

use super::step::Aspect;
use super::waiting::StepFailed;
use crate::debug::Expression;
use crate::firmware::screen_text;
use crate::hardware::machine::{COLUMNS, ROWS};
use crate::session::Session;

pub fn assert(condition: &Expression, session: &Session) -> Result<()> {
    let scope = session.debugger().scope_for_tests(session.emulator().machine());
    if !scope.holds(condition) {
        let reason = with_values("that is false", condition, session);
        let may_show = scope.uses_screen(condition) || scope.uses_variable(condition);
        bail!(if may_show {
            StepFailed::new(reason, session)
        } else {
            StepFailed::of_machine(reason)
        });
    }
    Ok(())
}

/// Appends the values that a condition depends on to a message about the condition.
pub fn with_values(words: &str, condition: &Expression, session: &Session) -> String {
    match session.debugger().scope_for_tests(session.emulator().machine()).explanation(condition) {
        values if values.is_empty() => words.to_owned(),
        values => format!("{words}: {values}"),
    }
}

/// The screen as 24 lines of text, showing each cell's character, ink or paper as `aspect` says. A
/// colour is a hex digit, in which BRIGHT adds 8.
pub fn cells(aspect: Aspect, session: &Session) -> String {
    let memory = session.emulator().machine().memory();
    if aspect == Aspect::Graphics {
        return screen_text::rows_with_graphics(memory)
            .iter()
            .flat_map(|row| [row.trim_end(), "\n"])
            .collect();
    }
    let digit = |row, column| {
        let colours = screen_text::colours(memory, row, column);
        let colour = if aspect == Aspect::Ink { colours.ink } else { colours.paper };
        format!("{:X}", colour + 8 * u8::from(colours.is_bright))
    };
    (0..ROWS)
        .map(|row| String::from_iter((0..COLUMNS).map(|column| digit(row, column))) + "\n")
        .collect()
}

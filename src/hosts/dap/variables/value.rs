//! One value that the editor shows or sets: a register, a BASIC variable, an expression or a field.

use anyhow::Result;

use super::fields::Field;
use crate::debug::{Address, Expression, Scope};
use crate::hosts::dap::memory::reference_to;
use crate::hosts::dap::protocol::Variable;
use crate::session::Session;
use crate::session::debugging::Evaluation;

/// Where one variable's value is.
pub enum Location {
    /// The text of an expression, such as the name of a register or a BASIC variable.
    Named(String),
    Field(Field),
}

pub fn scope_of(session: &Session, is_in_basic: bool) -> Scope<'_> {
    session.debugger().scope(session.emulator().machine()).preferring_basic(is_in_basic)
}

/// Formats a number in hex and decimal, with enough hex digits for `largest`.
fn in_both_bases(value: u16, largest: u16) -> String {
    match largest {
        ..16 => value.to_string(),
        16..256 => format!("0x{value:02X} ({value})"),
        _ => format!("0x{value:04X} ({value})"),
    }
}

/// Reads a value, and returns it as a protocol `Variable` whose name is left empty. A label's value
/// also shows the byte and the word at its address.
pub fn read(location: &Location, is_in_basic: bool, session: &Session) -> Result<Variable> {
    let machine = session.emulator().machine();
    let text = match location {
        Location::Named(text) => text,
        Location::Field(field) => {
            let value = in_both_bases(field.value(machine), field.largest());
            return Ok(Variable { value, ..Variable::default() });
        }
    };
    let expression = Expression::parse(text)?;
    let Evaluation { value, address, register, is_label } =
        session.debugger().evaluate(&expression, is_in_basic, machine)?;
    let value = match (address, register) {
        (Some(Address { value, .. }), Some(register)) => in_both_bases(value, register.largest()),
        (Some(address), None) if is_label => {
            let bytes = [0, 1].map(|distance| address.plus(distance).byte(machine.memory()));
            format!("{address} (byte {}, word {})", bytes[0], u16::from_le_bytes(bytes))
        }
        (Some(Address { value, .. }), None) if !is_in_basic => format!("{value} (0x{value:X})"),
        _ => value.to_string(),
    };
    let is_too_narrow = register.is_some_and(|register| register.largest() < u16::MAX);
    let memory_reference = match address {
        Some(address) if !is_too_narrow => {
            Some(reference_to(address.resolved(machine.memory()), machine))
        }
        _ => None,
    };
    Ok(Variable {
        value,
        memory_reference,
        evaluate_name: Some(text.clone()),
        ..Variable::default()
    })
}

/// Sets a value from the text that the user has typed. Returns the new value, as the editor shows it.
pub fn write(
    location: &Location,
    new: &str,
    is_in_basic: bool,
    session: &mut Session,
) -> Result<String> {
    // The editor's input box starts with the old text, such as `0x0A (10)`. The user may change
    // only the first number, so ignore the part in brackets.
    let new = match Expression::parse(new) {
        Ok(expression) if !new.starts_with("0x") => expression,
        _ => Expression::parse(new.split(" (").next().unwrap_or(new))?,
    };
    match location {
        Location::Field(field) => {
            let value = scope_of(session, is_in_basic).whole(&new, "a value", field.largest())?;
            for command in field.setting(value, session.emulator().machine()) {
                session.apply(command);
            }
        }
        Location::Named(text) => {
            let target = Expression::parse(text)?;
            session.debugging().assign(&target, &new, is_in_basic)?;
        }
    }
    Ok(read(location, is_in_basic, session)?.value)
}

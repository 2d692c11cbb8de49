//! One value that the editor shows or sets: a register, a BASIC variable, an expression or a field.

use anyhow::Result;
use emmy_dap_types::responses::SetVariableResponse;
use emmy_dap_types::types::Variable;

use super::fields::Field;
use crate::debug::{Address, Expression, Namespace, Register, Scope};
use crate::emulator::Command;
use crate::hosts::dap::memory::reference_to;
use crate::session::Session;
use crate::session::debugging::set_variable;

/// Where one variable's value is.
pub enum Place {
    /// A register or a BASIC variable.
    Named(String),
    Field(Field),
}

pub fn scope_of(session: &Session, is_in_basic: bool) -> Scope<'_> {
    session.debugger.scope(session.emulator.machine()).preferring_basic(is_in_basic)
}

/// A number that is as wide as `largest`, in hex and in decimal.
fn in_both_bases(value: u16, largest: u16) -> String {
    match largest {
        ..16 => value.to_string(),
        16..256 => format!("0x{value:02X} ({value})"),
        _ => format!("0x{value:04X} ({value})"),
    }
}

/// The register that an expression is, if it is no more than that.
pub fn register_in(expression: &Expression, scope: &Scope) -> Option<Register> {
    match expression {
        Expression::Qualified(Namespace::Machine, name) => Register::named(name),
        Expression::Name(_) => Register::named(scope.registers_in(expression).next()?),
        _ => None,
    }
}

/// A variable with all but its name filled in. A label is shown with what is at its address.
pub fn shown(place: &Place, is_in_basic: bool, session: &Session) -> Result<Variable> {
    let (machine, scope) = (session.emulator.machine(), scope_of(session, is_in_basic));
    let text = match place {
        Place::Named(text) => text,
        Place::Field(field) => {
            let value = in_both_bases(field.value(machine), field.largest());
            return Ok(Variable { value, ..Variable::default() });
        }
    };
    let expression = Expression::parse(text)?;
    let (value, register) = (scope.value(&expression)?, register_in(&expression, &scope));
    let is_basic = expression.parts().into_iter().any(|part| {
        scope.is_only_basic(part)
            || matches!(part, Expression::Name(name) if is_in_basic && scope.has_variable(name))
    });
    let address = scope.address(&expression, 1).ok().filter(|_| !is_basic);
    let is_label = matches!(&expression, Expression::Name(name) if session.debugger.labels().address_of(name).is_some());
    let value = match (address, register) {
        (Some(Address { value, .. }), Some(register)) => in_both_bases(value, register.largest()),
        (Some(address), None) if is_label => {
            let bytes = [0, 1].map(|distance| address.plus(distance).byte(machine.memory()));
            format!("{address} (byte {}, word {})", bytes[0], u16::from_le_bytes(bytes))
        }
        (Some(Address { value, .. }), None) if !is_in_basic => format!("{value} (0x{value:X})"),
        _ => value.to_string(),
    };
    let memory_reference = address
        .filter(|_| register.is_none_or(|it| it.largest() == u16::MAX))
        .map(|it| reference_to(it.resolved(machine.memory()), machine));
    Ok(Variable {
        value,
        memory_reference,
        evaluate_name: Some(text.clone()),
        ..Variable::default()
    })
}

pub fn change(
    place: &Place,
    new: &str,
    is_in_basic: bool,
    session: &mut Session,
) -> Result<SetVariableResponse> {
    let (machine, scope) = (session.emulator.machine(), scope_of(session, is_in_basic));
    // The editor starts with the old text, such as `0x0A (10)`, and the user may change only its start.
    let without_note = || Expression::parse(new.split(" (").next().unwrap_or(new));
    let new = Expression::parse(new)
        .ok()
        .filter(|_| !new.starts_with("0x"))
        .map_or_else(without_note, Ok)?;
    let commands = match place {
        Place::Field(field) => {
            field.setting(scope.whole(&new, "a value", field.largest())?, machine)
        }
        Place::Named(text) => {
            let target = Expression::parse(text)?;
            if let Some(register) = register_in(&target, &scope) {
                let value = scope.whole(&new, "a value", register.largest())?;
                vec![Command::SetRegisters(register.with_value(&machine.cpu.registers(), value))]
            } else {
                set_variable(
                    &[target, new],
                    &scope.preferring_basic(true),
                    machine,
                    session.emulator.wants_line(),
                )?
            }
        }
    };
    commands.into_iter().for_each(|command| session.emulator.apply(command));
    Ok(SetVariableResponse {
        value: shown(place, is_in_basic, session)?.value,
        ..SetVariableResponse::default()
    })
}

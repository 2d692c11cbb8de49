//! Reads and changes values: registers, expressions, and BASIC's variables.

use anyhow::{Context, Result, bail, ensure};

use super::Controller;
use crate::basic::variables;
use crate::debug::{Address, Expression, Namespace, Register, Scope, Stored, Value};
use crate::emulator::{Command, Emulator};
use crate::firmware::interpreter;
use crate::firmware::sysvars::{self, RAMTOP, STKEND, VARS};
use crate::hardware::machine::Machine;

/// The number of system variables, from VARS on, that point into BASIC's memory.
const POINTERS: u16 = 14;
/// The bytes that the ROM wants to have free between its own memory and the stack.
const SPARE: u16 = 80;

/// The value of an expression, and what else a client needs to show it.
pub struct Evaluation {
    pub value: Value,
    /// The value as an address, or `None` if it is not a valid address or the expression uses a
    /// BASIC variable.
    pub address: Option<Address>,
    /// The register, if the expression is just the name of one.
    pub register: Option<Register>,
    /// Whether the expression is just the name of a label that is an address, and not a constant.
    pub is_label: bool,
}

impl Controller {
    /// Evaluates an expression. With `prefers_basic`, a BASIC variable wins over a register or a
    /// label of the same name.
    pub fn evaluate(
        &self,
        expression: &Expression,
        prefers_basic: bool,
        machine: &Machine,
    ) -> Result<Evaluation> {
        let scope = self.scope(machine).preferring_basic(prefers_basic);
        let value = scope.value(expression)?;
        let address =
            scope.address(expression, 1).ok().filter(|_| !scope.uses_variable(expression));
        let labels = self.labels();
        let is_label = matches!(expression, Expression::Name(name)
            if labels.address_of(name).is_some() && !labels.is_constant(name));
        Ok(Evaluation { value, address, register: scope.register(expression), is_label })
    }

    /// Sets a register, a flag, a BASIC variable or a part of one. With `prefers_basic`, a variable
    /// wins over a register of the same name.
    pub(in crate::session) fn assign(
        &self,
        target: &Expression,
        value: &Expression,
        prefers_basic: bool,
        emulator: &mut Emulator,
    ) -> Result<()> {
        let machine = emulator.machine();
        let scope = self.scope(machine).preferring_basic(prefers_basic);
        let register = match target {
            Expression::Name(name) if prefers_basic && scope.has_variable(name) => None,
            Expression::Name(name) | Expression::Qualified(Namespace::Machine, name) => {
                Register::named(name)
            }
            _ => None,
        };
        let commands = if let Some(register) = register {
            let value = scope.for_register(value, register)?;
            vec![Command::SetRegisters(register.with_value(&machine.cpu.registers(), value))]
        } else {
            let scope = scope.preferring_basic(true);
            set_variable(target, value, &scope, machine, emulator.wants_line())?
        };
        for command in commands {
            emulator.apply(command);
        }
        Ok(())
    }
}

/// The commands that give a BASIC variable a value, as LET would. `is_at_prompt` says that BASIC's
/// editor is waiting for a line.
fn set_variable(
    variable: &Expression,
    value: &Expression,
    scope: &Scope,
    machine: &Machine,
    is_at_prompt: bool,
) -> Result<Vec<Command>> {
    let stored = scope.stored(variable)?;
    Ok(match (stored.value(), scope.value(value)?) {
        (Value::Number(_), Value::Number(number)) => pokes(
            stored.start,
            &variables::stored(number).context("the number is too large for BASIC")?,
        ),
        (Value::Text(old), Value::Text(new)) if stored.can_grow && old.len() != new.len() => {
            ensure!(
                is_at_prompt || interpreter::event(machine).is_some(),
                "a string's length can change only between statements; `statement` goes to the next"
            );
            // At the prompt, take RAMTOP as the limit of free memory and not SP, because the 128K's
            // editor runs on a stack of its own, below the program.
            let stack = if is_at_prompt { machine.memory().word(RAMTOP) } else { machine.cpu.sp() };
            replace_string(&stored, &new, machine, stack)?
        }
        (Value::Text(old), Value::Text(mut new)) => {
            new.resize(old.len(), b' ');
            pokes(stored.start, &new)
        }
        (Value::Array(_), _) => bail!("`{variable}` is an array; give one of its elements"),
        (Value::Number(_), _) => {
            bail!("`{variable}` holds a number, so its new value must be a number")
        }
        (Value::Text(_), _) => bail!("`{variable}` holds a string, which goes in quotes"),
    })
}

/// The commands that replace the BASIC string `old` with `new`, of a different length. As the ROM
/// does, they move everything after the string, and adjust the system variables that point there.
/// `stack` is the address at which free memory ends.
fn replace_string(old: &Stored, new: &[u8], machine: &Machine, stack: u16) -> Result<Vec<Command>> {
    let memory = machine.memory();
    let end = old.start + old.bytes.len() as u16;
    let growth = new.len().wrapping_sub(old.bytes.len()) as u16;
    let top = usize::from(memory.word(STKEND)) + new.len() + usize::from(SPARE);
    ensure!(
        top < usize::from(stack) + old.bytes.len(),
        "the Spectrum's memory has no room for the variable's new value"
    );
    let rest = sysvars::between(memory, end, memory.word(STKEND));
    let mut commands =
        pokes(old.start - 2, &[&(new.len() as u16).to_le_bytes(), new, rest].concat());
    for pointer in
        (0..POINTERS).map(|number| VARS + 2 * number).filter(|&it| memory.word(it) >= end)
    {
        commands.extend(pokes(pointer, &memory.word(pointer).wrapping_add(growth).to_le_bytes()));
    }
    Ok(commands)
}

/// The commands that write bytes to BASIC's memory, whichever bank is paged in.
fn pokes(start: u16, mut bytes: &[u8]) -> Vec<Command> {
    let mut commands = Vec::new();
    let mut address = Address::of_basic(start);
    while let Some((bank, part)) =
        address.bank.zip(bytes.split_off(..bytes.len().min(address.room())))
        && !part.is_empty()
    {
        commands.push(Command::PokeBank {
            bank: bank.into(),
            address: address.value,
            bytes: part.into(),
        });
        address = Address::of_basic(address.value.wrapping_add(part.len() as u16));
    }
    commands
}

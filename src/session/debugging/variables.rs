//! Changes a BASIC variable, as LET would.

use anyhow::{Context, Result, bail, ensure};

use crate::basic::variables;
use crate::debug::{Address, Expression, Scope, Stored, Value};
use crate::emulator::Command;
use crate::firmware::interpreter;
use crate::firmware::sysvars::{self, RAMTOP, STKEND, VARS};
use crate::hardware::machine::Machine;

/// The system variables that point into BASIC's memory are this many words from VARS on.
const POINTERS: u16 = 14;
/// The bytes that the ROM wants to have free between its own memory and the stack.
const SPARE: u16 = 80;

/// The commands that give a variable, or a part of one, a value. `is_at_prompt` says that BASIC's
/// editor is waiting.
pub fn set_variable(
    [variable, value]: &[Expression; 2],
    scope: &Scope,
    machine: &Machine,
    is_at_prompt: bool,
) -> Result<Vec<Command>> {
    let stored = scope.stored(variable)?;
    Ok(match (stored.value(), scope.value(value)?) {
        (Value::Number(_), Value::Number(number)) => {
            pokes(stored.start, &variables::stored(number).context("that is too large for BASIC")?)
        }
        (Value::Text(old), Value::Text(new)) if stored.can_grow && old.len() != new.len() => {
            ensure!(
                is_at_prompt || interpreter::event(machine).is_some(),
                "a string's length can change only between statements; `statement` goes to the next"
            );
            // The 128K editor runs on a stack of its own, below the program.
            let stack = if is_at_prompt { machine.memory().word(RAMTOP) } else { machine.cpu.sp() };
            replace_string(&stored, &new, machine, stack)?
        }
        (Value::Text(old), Value::Text(mut new)) => {
            new.resize(old.len(), b' ');
            pokes(stored.start, &new)
        }
        (Value::Array(_), _) => bail!("`{variable}` is an array; give one of its elements"),
        (Value::Number(_), _) => bail!("`{variable}` holds a number"),
        (Value::Text(_), _) => bail!("`{variable}` holds a string, which goes in quotes"),
    })
}

/// Moves all that follows a string, and the pointers to that, as the ROM does.
fn replace_string(old: &Stored, new: &[u8], machine: &Machine, stack: u16) -> Result<Vec<Command>> {
    let memory = machine.memory();
    let (end, growth) =
        (old.start + old.bytes.len() as u16, new.len().wrapping_sub(old.bytes.len()) as u16);
    let top = usize::from(memory.word(STKEND)) + new.len() + usize::from(SPARE);
    ensure!(top < usize::from(stack) + old.bytes.len(), "there is no room for that");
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

/// Writes to the memory that BASIC has, whatever is paged in.
fn pokes(start: u16, mut bytes: &[u8]) -> Vec<Command> {
    let (mut commands, mut address) = (Vec::new(), Address::of_basic(start));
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

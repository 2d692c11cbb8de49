//! Memory, as bytes and as instructions.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::protocol::{
    DisassembleArguments, DisassembledInstruction, ReadMemoryArguments, WriteMemoryArguments,
};
use super::sources::Sources;
use crate::debug::{Address, Expression, MEMORY_SIZE, view};
use crate::emulator::Command;
use crate::hardware::machine::Machine;
use crate::session::Session;

/// The bytes in the longest instruction.
const LONGEST_INSTRUCTION: i64 = 4;
/// How many extra instructions to go back when disassembling backwards. A disassembly that starts
/// in mid-instruction has nearly always found the true boundaries after this many.
const RUN_UP: i64 = 8;

/// The `memoryReference` for an address. It names the address's bank only if the bank is paged out.
pub fn reference_to(address: Address, machine: &Machine) -> String {
    let is_paged_in = address.bank == machine.memory().bank_at(address.value);
    if is_paged_in { address.bare() } else { address }.to_string()
}

/// The address `offset` bytes from a `memoryReference`. Returns `None` if the result is outside
/// memory, or outside the bank that the reference names.
pub fn address_at(reference: &str, offset: i64, session: &Session) -> Result<Option<Address>> {
    let scope = session.debugger().scope(session.emulator().machine());
    Ok(offset_address(scope.address(&Expression::parse(reference)?, 1)?, offset))
}

fn offset_address(start: Address, offset: i64) -> Option<Address> {
    let value = u16::try_from(offset.saturating_add(start.value.into())).ok()?;
    Some(start.plus(offset as u16)).filter(|address| address.value == value)
}

pub fn read(arguments: ReadMemoryArguments, session: &Session) -> Result<Value> {
    let offset = arguments.offset.unwrap_or(0);
    let count = arguments.count.max(0);
    let start = address_at(&arguments.memory_reference, offset, session)?;
    let memory = session.emulator().machine().memory();
    let bytes = Vec::from_iter(start.iter().flat_map(|start| start.bytes(count as usize, memory)));
    let base = address_at(&arguments.memory_reference, 0, session)?.unwrap_or_default();
    let address = format_address(offset.saturating_add(base.value.into()));
    let mut body = json!({ "address": address, "data": STANDARD.encode(&bytes) });
    let unreadable = count - bytes.len() as i64;
    if unreadable > 0 {
        body["unreadableBytes"] = unreadable.into();
    }
    Ok(body)
}

pub fn write(arguments: WriteMemoryArguments, session: &mut Session) -> Result<Value> {
    let mut bytes = STANDARD.decode(arguments.data).context("the data is not base64")?;
    let start = address_at(&arguments.memory_reference, arguments.offset.unwrap_or(0), session)?;
    let start = start.context("the address to write to is outside memory")?;
    let memory = session.emulator().machine().memory();
    ensure!(start.resolved(memory).bank.is_some(), "{start} is in the ROM");
    ensure!(
        bytes.len() <= start.room() || arguments.allow_partial == Some(true),
        "the bytes go past the end of memory"
    );
    bytes.truncate(start.room());
    let bytes_written = bytes.len();
    session.apply(match start.bank {
        Some(bank) => Command::PokeBank { bank: bank.into(), address: start.value, bytes },
        None => Command::Poke { address: start.value, bytes },
    });
    Ok(json!({ "bytesWritten": bytes_written }))
}

fn format_address(address: i64) -> String {
    if address < 0 { address.to_string() } else { format!("0x{address:04X}") }
}

/// Disassembles exactly as many instructions as were asked for, as the protocol demands. Those
/// that would be outside memory are blank.
pub fn disassemble(
    arguments: DisassembleArguments,
    sources: &Sources,
    session: &Session,
) -> Result<Vec<DisassembledInstruction>> {
    let first = arguments.instruction_offset.unwrap_or(0);
    let count = arguments.instruction_count;
    let most = MEMORY_SIZE as i64;
    ensure!(
        (0..=most).contains(&count) && (-most..=most).contains(&first),
        "the request covers more instructions than memory can hold"
    );
    let base = address_at(&arguments.memory_reference, 0, session)?.unwrap_or_default();
    let anchor = arguments.offset.unwrap_or(0).clamp(-most, most);
    let memory = session.emulator().machine().memory();
    let labels = session.debugger().labels();
    let has_source = |offset| {
        offset_address(base, offset)
            .is_some_and(|it| labels.source.origin(it.resolved(memory)).is_some())
    };

    // Instructions differ in length, so those before the requested address (`anchor`) are found by
    // decoding forwards from an earlier address.
    let mut offset =
        if first < 0 { anchor + (first - RUN_UP) * LONGEST_INSTRUCTION } else { anchor };
    let mut all = Vec::new();
    let mut before_anchor = 0;
    while offset < anchor || (all.len() as i64) < before_anchor + first + count {
        before_anchor += i64::from(offset < anchor);
        let address = format_address(offset + i64::from(base.value));
        let Some(start) = offset_address(base, offset) else {
            all.push(DisassembledInstruction { address, ..DisassembledInstruction::default() });
            offset += 1;
            continue;
        };
        let mut decoded = view::decode(memory, labels, start);
        let runs_over = (offset + 1..offset + i64::from(decoded.length))
            .any(|inner| inner == anchor || has_source(inner));
        if runs_over {
            decoded.length = 1;
            decoded.text = format!("DEFB 0x{:02X}", start.byte(memory));
        }
        let frame = sources
            .frame_at(labels.source.origin(start.resolved(memory)).map(|it| it.line), session);
        all.push(DisassembledInstruction {
            address,
            instruction_bytes: Some(view::hex(
                &Vec::from_iter(start.bytes(decoded.length.into(), memory)),
                " ",
            )),
            instruction: decoded.text,
            symbol: labels.at(start, memory).map(str::to_owned),
            line: frame.source.as_ref().map(|_| frame.line),
            location: frame.source,
        });
        offset += i64::from(decoded.length);
    }
    Ok(all.into_iter().skip((before_anchor + first) as usize).take(count as usize).collect())
}

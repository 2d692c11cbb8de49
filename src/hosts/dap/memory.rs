//! Memory, as bytes and as instructions.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use emmy_dap_types::requests::{DisassembleArguments, ReadMemoryArguments, WriteMemoryArguments};
use emmy_dap_types::responses::{ReadMemoryResponse, WriteMemoryResponse};
use emmy_dap_types::types::DisassembledInstruction;

use super::sources::Sources;
use crate::debug::{Address, Expression, MEMORY_SIZE, view};
use crate::emulator::Command;
use crate::hardware::machine::Machine;
use crate::session::Session;

/// The bytes in the longest instruction.
const LONGEST: i64 = 4;
/// Disassembly that starts inside an instruction has nearly always found its step after this many.
const RUN_UP: i64 = 8;

/// How the editor is to name an address. It has a bank only if that is paged out.
pub fn reference_to(address: Address, machine: &Machine) -> String {
    let is_paged_in = address.bank == machine.memory().bank_at(address.value);
    if is_paged_in { address.bare() } else { address }.to_string()
}

/// The address `offset` bytes from a reference. Returns nothing if that is outside memory, or its bank.
pub fn address_at(reference: &str, offset: i64, session: &Session) -> Result<Option<Address>> {
    let scope = session.debugger.scope(session.emulator.machine());
    Ok(moved(scope.address(&Expression::parse(reference)?, 1)?, offset))
}

fn moved(start: Address, offset: i64) -> Option<Address> {
    let value = u16::try_from(offset.saturating_add(start.value.into())).ok()?;
    Some(start.plus(offset as u16)).filter(|address| address.value == value)
}

pub fn read(wanted: ReadMemoryArguments, session: &Session) -> Result<ReadMemoryResponse> {
    let (offset, count) = (wanted.offset.unwrap_or(0), wanted.count.max(0));
    let start = address_at(&wanted.memory_reference, offset, session)?;
    let memory = session.emulator.machine().memory();
    let bytes = Vec::from_iter(start.iter().flat_map(|start| start.bytes(count as usize, memory)));
    let base = address_at(&wanted.memory_reference, 0, session)?.unwrap_or_default();
    Ok(ReadMemoryResponse {
        address: shown(offset.saturating_add(base.value.into())),
        unreadable_bytes: Some(count - bytes.len() as i64).filter(|&it| it > 0),
        data: Some(STANDARD.encode(bytes)),
    })
}

pub fn write(wanted: WriteMemoryArguments, session: &mut Session) -> Result<WriteMemoryResponse> {
    let mut bytes = STANDARD.decode(wanted.data).context("the data is not base64")?;
    let start = address_at(&wanted.memory_reference, wanted.offset.unwrap_or(0), session)?;
    let (start, memory) =
        (start.context("that is outside memory")?, session.emulator.machine().memory());
    ensure!(start.resolved(memory).bank.is_some(), "{start} is in the ROM");
    ensure!(
        bytes.len() <= start.room() || wanted.allow_partial == Some(true),
        "that goes past the end of memory"
    );
    bytes.truncate(start.room());
    let bytes_written = Some(bytes.len() as i64);
    session.emulator.apply(match start.bank {
        Some(bank) => Command::PokeBank { bank: bank.into(), address: start.value, bytes },
        None => Command::Poke { address: start.value, bytes },
    });
    Ok(WriteMemoryResponse { offset: None, bytes_written })
}

fn shown(address: i64) -> String {
    if address < 0 { address.to_string() } else { format!("0x{address:04X}") }
}

/// Gives just as many instructions as were asked for, as the protocol demands. Those outside memory
/// are blank.
pub fn disassemble(
    wanted: DisassembleArguments,
    sources: &Sources,
    session: &Session,
) -> Result<Vec<DisassembledInstruction>> {
    let (first, count) = (wanted.instruction_offset.unwrap_or(0), wanted.instruction_count);
    let most = MEMORY_SIZE as i64;
    ensure!(
        (0..=most).contains(&count) && (-most..=most).contains(&first),
        "that is more instructions than memory can hold"
    );
    let base = address_at(&wanted.memory_reference, 0, session)?.unwrap_or_default();
    let anchor = wanted.offset.unwrap_or(0).clamp(-most, most);
    let (memory, labels) = (session.emulator.machine().memory(), session.debugger.labels());
    let has_source = |offset| {
        moved(base, offset).is_some_and(|it| labels.source.origin(it.resolved(memory)).is_some())
    };

    // Instructions differ in length, so those before the anchor are found by starting further back.
    let mut offset = if first < 0 { anchor + (first - RUN_UP) * LONGEST } else { anchor };
    let (mut all, mut before_anchor) = (Vec::new(), 0);
    while offset < anchor || (all.len() as i64) < before_anchor + first + count {
        before_anchor += i64::from(offset < anchor);
        let address = shown(offset + i64::from(base.value));
        let Some(own) = moved(base, offset) else {
            all.push(DisassembledInstruction { address, ..DisassembledInstruction::default() });
            offset += 1;
            continue;
        };
        let mut decoded = view::decode(memory, labels, own);
        let runs_over = (offset + 1..offset + i64::from(decoded.length))
            .any(|inner| inner == anchor || has_source(inner));
        if runs_over {
            (decoded.length, decoded.text) = (1, format!("DEFB 0x{:02X}", own.byte(memory)));
        }
        let frame =
            sources.frame_at(labels.source.origin(own.resolved(memory)).map(|it| it.line), session);
        all.push(DisassembledInstruction {
            address,
            instruction_bytes: Some(view::hex(
                &Vec::from_iter(own.bytes(decoded.length.into(), memory)),
                " ",
            )),
            instruction: decoded.text,
            symbol: labels.at(own, memory).map(str::to_owned),
            line: frame.source.as_ref().map(|_| frame.line),
            location: frame.source,
            ..DisassembledInstruction::default()
        });
        offset += i64::from(decoded.length);
    }
    Ok(all.into_iter().skip((before_anchor + first) as usize).take(count as usize).collect())
}

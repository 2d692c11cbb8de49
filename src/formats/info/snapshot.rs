//! Describes the machine state that a snapshot holds.

use crate::hardware::machine::{Hardware, Snapshot};

pub fn state(snapshot: &Snapshot) -> Vec<String> {
    let mut lines = vec![
        snapshot.registers.to_string(),
        format!("Border {}, {} T-states into the frame", snapshot.border(), snapshot.time),
    ];
    if snapshot.hardware.has_paging() {
        let port = if snapshot.hardware == Hardware::Pentagon1024 { "EFF7" } else { "1FFD" };
        lines.push(format!(
            "Paging: 7FFD={:02X} {port}={:02X}",
            snapshot.paging, snapshot.second_paging
        ));
    } else if snapshot.hardware == Hardware::Tc2048 {
        lines.push(format!("Screen mode: FF={:02X}", snapshot.scld.0));
    }
    if let Some(chip) = snapshot.sound_chip {
        let registers = chip.registers.map(|value| format!("{value:02X}")).join(" ");
        lines.push(format!("Sound chip: {registers}, with register {} selected", chip.selected));
    }
    if let Some(deck) = &snapshot.deck {
        lines.push(format!("Holds a tape, at block {}", deck.bookmark().route.block + 1));
    }
    lines.extend(snapshot.add_ons.names().map(|name| format!("Has {name}")));
    let remarks = [
        (snapshot.has_disk(), "Holds a disk"),
        (!snapshot.paper.is_empty(), "Holds a printout"),
        (snapshot.cartridge.is_some(), "Holds a cartridge"),
        (snapshot.tr_dos_is_paged, "TR-DOS is paged in"),
        (snapshot.registers.halted, "The CPU is halted"),
        (snapshot.issue_2, "Issue 2 board"),
        (snapshot.late_timings, "Late timings"),
        (!snapshot.is_whole(), "Some of the memory is missing, so it cannot be run"),
    ];
    lines.extend(
        remarks.iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark.to_string()),
    );
    lines.into_iter().map(|line| format!("  {line}")).collect()
}

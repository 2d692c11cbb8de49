//! Describes the machine state that a snapshot holds.

use crate::hardware::machine::Snapshot;

pub fn state(snapshot: &Snapshot) -> Vec<String> {
    let mut lines = vec![
        snapshot.registers.to_string(),
        format!("Border {}, {} T-states into the frame", snapshot.border(), snapshot.time),
    ];
    if snapshot.hardware.has_paging() {
        lines.push(format!(
            "Paging: 7FFD={:02X} 1FFD={:02X}",
            snapshot.paging, snapshot.plus_3_paging
        ));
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
        (snapshot.disks.as_ref().is_some_and(|disks| disks.drive.disk.is_some()), "Holds a disk"),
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

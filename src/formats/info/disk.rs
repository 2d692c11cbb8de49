//! Describes a disk: its geometry, its files, and any unusual sectors that suggest copy protection.

use super::{counted, file_name};
use crate::hardware::disk::{Contents, Disk, DiskFile, Sector, System};

pub fn summary(disk: &Disk) -> String {
    let machine = if disk.system == System::Plus3 { "a +3" } else { "TR-DOS" };
    format!(
        " for {machine}, of {} and {}",
        counted(disk.cylinders(), "cylinder"),
        counted(disk.sides(), "side")
    )
}

pub fn details(disk: &Disk) -> Vec<String> {
    let mut lines: Vec<String> = disk.files().iter().map(file).collect();
    if lines.is_empty() {
        lines.push("No files".to_owned());
    }
    if disk.has_boot_sector() {
        lines.push("It has a boot sector".to_owned());
    }
    type SectorTest = fn(&Sector) -> bool;
    let oddities: [(SectorTest, &str); 3] = [
        (|sector| sector.is_deleted, "marked as deleted"),
        (|sector| sector.has_bad_data_crc || sector.has_bad_id_crc, "with a wrong checksum"),
        (|sector| sector.readings() > 1, "with weak data"),
    ];
    for (is_odd, remark) in oddities {
        let count = disk
            .tracks()
            .flat_map(|(_, _, track)| &track.0)
            .filter(|sector| is_odd(sector))
            .count();
        lines.extend((count > 0).then(|| format!("{} {remark}", counted(count, "sector"))));
    }
    lines.into_iter().map(|line| format!("  {line}")).collect()
}

fn file(file: &DiskFile) -> String {
    let kind = match file.contents {
        Contents::Program { autostart: Some(line), .. } => {
            format!("Program, which starts at line {line}")
        }
        Contents::Program { autostart: None, .. } => "Program".to_owned(),
        Contents::Code(address) => format!("Code at {address}"),
        Contents::Other => "Data".to_owned(),
    };
    format!("{:12}  {:>6} bytes  {kind}", file_name(&file.name), file.data.len())
}

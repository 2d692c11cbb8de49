//! Finds the TR-DOS ROM, which a Pentagon's disks need and which we may not distribute.

use std::path::Path;

use super::media::read_as;
use super::storage::Files;
use crate::emulator::Command;
use crate::formats::{self, has_extension};
use crate::session::{Reports, Session};

/// The usual starts of the TR-DOS ROM's file name, in lower case and without punctuation.
const USUAL_NAMES: [&str; 2] = ["trdos", "beta128"];

/// Gives the emulator the TR-DOS ROM, if it has none and the ROM's file is beside `disk` or in the
/// data folder.
pub fn look_for_tr_dos(files: Files, disk: Option<&Path>, session: &mut Session) {
    if session.emulator().tr_dos().is_some() {
        return;
    }
    let disk = disk.map(|disk| files.absolute(files.container(disk)));
    let folders = disk.as_deref().and_then(Path::parent).into_iter().chain(session.data_folder());
    let mut candidates = folders.flat_map(|folder| {
        let mut paths = files.list(folder).unwrap_or_default();
        paths.retain(|path| has_usual_name(&super::name(path)));
        paths.sort();
        paths
    });
    let image = candidates
        .find_map(|path| read_as(formats::read_rom, files, &path, &mut Reports::default()).ok());
    if let Some(image) = image {
        session.apply(Command::FitTrDos(image.into()));
    }
}

fn has_usual_name(name: &str) -> bool {
    let letters = name.to_ascii_lowercase().replace(['-', '_', ' '], "");
    ["rom", "bin"].iter().any(|extension| has_extension(name, extension))
        && USUAL_NAMES.iter().any(|usual| letters.starts_with(usual))
}

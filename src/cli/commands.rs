//! The subcommands, which work on files and need no machine.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::arguments::Subcommand;
use super::info;
use crate::formats::Format;
use crate::{console, files};

pub fn run(subcommand: &Subcommand) -> Result<()> {
    match subcommand {
        Subcommand::Info { file } => print(info::describe(file, &files::read_media(file)?)),
        Subcommand::Convert { input, output } => convert(input, output),
    }
}

fn print(lines: Vec<String>) -> Result<()> {
    let text: String =
        lines.iter().map(|line| console::printable(line.trim_end()) + "\n").collect();
    io::stdout().write_all(text.as_bytes()).context("standard output")
}

fn convert(input: &Path, output: &Path) -> Result<()> {
    let format = Format::of_name(&output.to_string_lossy()).with_context(|| {
        format!(
            "{}: the name must end in the extension of a format, such as .tzx or .szx",
            output.display()
        )
    })?;
    let is_same = input
        .canonicalize()
        .is_ok_and(|input| output.canonicalize().is_ok_and(|output| input == output));
    ensure!(!is_same, "{}: this is the file to be converted; give another name", output.display());
    let media = files::read_media(input)?.media;
    // So that no temporary file is left behind.
    console::catch_interrupts();
    files::write_media(output, &media, format)
}

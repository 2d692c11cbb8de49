//! The files that make spectris at home on a desktop.

use std::io::Write;

use anyhow::Result;
use clap::{Command, ValueEnum};
use clap_complete::Shell;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Generated {
    Bash,
    Zsh,
    Fish,
    /// The manual page
    Man,
    /// An entry for the desktop's menu, and for opening files
    Desktop,
    /// The file types that the entry names
    Mime,
}

/// WAV, BAS and ROM are left to the programs that usually have them.
const EXTENSIONS: [&str; 13] =
    ["tap", "tzx", "pzx", "csw", "szx", "z80", "sna", "rzx", "dsk", "trd", "scl", "fdi", "ay"];

pub fn write(generated: Generated, mut command: Command, output: &mut Vec<u8>) -> Result<()> {
    let mut completions =
        |shell: Shell| clap_complete::generate(shell, &mut command, "spectris", output);
    match generated {
        Generated::Bash => completions(Shell::Bash),
        Generated::Zsh => completions(Shell::Zsh),
        Generated::Fish => completions(Shell::Fish),
        Generated::Man => clap_mangen::Man::new(command).render(output)?,
        Generated::Desktop => write!(
            output,
            "[Desktop Entry]\nType=Application\nName=spectris\nComment={}\nExec=spectris %f\n\
             Icon=applications-games\nTerminal=false\nCategories=Game;Emulator;\n\
             StartupWMClass=spectris\nMimeType={}\n",
            env!("CARGO_PKG_DESCRIPTION"),
            EXTENSIONS.map(|extension| format!("application/x-spectrum-{extension};")).concat(),
        )?,
        Generated::Mime => {
            writeln!(output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
            writeln!(
                output,
                "<mime-info xmlns=\"http://www.freedesktop.org/standards/shared-mime-info\">"
            )?;
            for extension in EXTENSIONS {
                writeln!(
                    output,
                    "  <mime-type type=\"application/x-spectrum-{extension}\"><comment>ZX Spectrum {} \
                     file</comment><glob pattern=\"*.{extension}\"/></mime-type>",
                    extension.to_uppercase()
                )?;
            }
            writeln!(output, "</mime-info>")?;
        }
    }
    Ok(())
}

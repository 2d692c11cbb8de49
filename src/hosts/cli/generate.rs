//! The files that `spectris generate` prints.

use std::io::{IsTerminal, stdout};

use anyhow::{Result, ensure};
use clap::{Command, ValueEnum};
use clap_complete::Shell;

use super::{desktop_files, vscode};
use crate::script;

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
    /// An extension for VS Code, to be saved as spectris.vsix
    Vscode,
}

pub fn write(generated: Generated, mut command: Command, output: &mut Vec<u8>) -> Result<()> {
    let mut completions =
        |shell: Shell| clap_complete::generate(shell, &mut command, "spectris", output);
    match generated {
        Generated::Bash => completions(Shell::Bash),
        Generated::Zsh => completions(Shell::Zsh),
        Generated::Fish => completions(Shell::Fish),
        Generated::Man => {
            let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let command = command.after_help(format!("{}\n{examples}", script::help::everything()));
            clap_mangen::Man::new(command).render(output)?
        }
        Generated::Desktop => output.extend(desktop_files::entry("spectris").bytes()),
        Generated::Mime => output.extend(desktop_files::file_types().bytes()),
        Generated::Vscode => {
            ensure!(
                !stdout().is_terminal(),
                "the extension is a zip file; add `> spectris.vsix` to save it"
            );
            output.extend(vscode::extension()?)
        }
    }
    Ok(())
}

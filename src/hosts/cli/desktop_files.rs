//! The files that tell a Linux desktop about spectris, as freedesktop.org specifies them.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;

use crate::hosts::system::DISK;
use crate::store::files::plain_cause;

/// The file extensions that spectris registers for. WAV, BAS and ROM are left to the programs that
/// usually open them.
const EXTENSIONS: [&str; 13] =
    ["tap", "tzx", "pzx", "csw", "szx", "z80", "sna", "rzx", "dsk", "trd", "scl", "fdi", "ay"];

/// A MIME type for Z80 assembly source files, which share the extension `.z80` with snapshots. When
/// two types have the same extension, a desktop looks inside the file, and picks the text type if
/// it finds text.
const ASSEMBLY_TYPE: &str = r#"  <mime-type type="text/x-z80-assembly"><comment>Z80 assembly source</comment><sub-class-of type="text/plain"/><glob pattern="*.z80" weight="50"/></mime-type>"#;

/// The MIME type for Hobeta files, which have an extension for each type of TR-DOS file. Only a BASIC
/// program, `.$b`, can be started.
const HOBETA_TYPE: &str = r#"  <mime-type type="application/x-spectrum-hobeta"><comment>ZX Spectrum Hobeta file</comment><glob pattern="*.$b"/></mime-type>"#;

const ICON: &str = include_str!("../../ui/icon.svg");

/// The text of the `.desktop` file that puts spectris in the desktop's menu. `command` is the
/// command that starts spectris.
pub fn entry(command: &str) -> String {
    format!(
        "[Desktop Entry]\nType=Application\nName=spectris\nComment={}\nExec={command} --from-desktop %f\n\
         Icon=spectris\nTerminal=false\nCategories=Game;Emulator;\n\
         StartupWMClass=spectris\nMimeType={}application/x-spectrum-hobeta;\n",
        env!("CARGO_PKG_DESCRIPTION"),
        EXTENSIONS.map(|extension| format!("application/x-spectrum-{extension};")).concat(),
    )
}

/// The XML that defines the MIME types which the desktop entry names.
pub fn file_types() -> String {
    let types = EXTENSIONS.map(|extension| {
        format!(
            "  <mime-type type=\"application/x-spectrum-{extension}\"><comment>ZX Spectrum {} \
             file</comment><glob pattern=\"*.{extension}\"/></mime-type>\n",
            extension.to_uppercase()
        )
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <mime-info xmlns=\"http://www.freedesktop.org/standards/shared-mime-info\">\n\
         {}{HOBETA_TYPE}\n{ASSEMBLY_TYPE}\n</mime-info>\n",
        types.concat()
    )
}

/// Writes the `.desktop` file, the MIME types and the icon to the user's data folder, and updates
/// the desktop's databases. Returns the paths of the three files.
pub fn install() -> Result<Vec<PathBuf>> {
    ensure!(
        !cfg!(any(windows, target_os = "macos")),
        "install-desktop is for Linux and other Unix desktops, and does not work on Windows or macOS"
    );
    let data = etcetera::choose_base_strategy().context("there is no home folder")?.data_dir();
    // Use the executable's full path, because a desktop's PATH often lacks cargo's `bin` folder.
    let program =
        std::env::current_exe().context("the path of the spectris executable cannot be found")?;
    let program = program.to_str().context(
        "the path of the spectris executable is not valid UTF-8; move it to another folder",
    )?;
    let files = [
        ("applications/spectris.desktop", entry(&quoted(program))),
        ("mime/packages/spectris.xml", file_types()),
        ("icons/hicolor/scalable/apps/spectris.svg", ICON.to_owned()),
    ];
    for (name, text) in &files {
        let path = data.join(name);
        DISK.make_folder(path.parent().unwrap_or(&data))?;
        DISK.write(&path, text.as_bytes())?;
    }
    update("update-mime-database", "shared-mime-info", &data.join("mime"))?;
    update("update-desktop-database", "desktop-file-utils", &data.join("applications"))?;
    Ok(files.iter().map(|(name, _)| data.join(name)).collect())
}

fn update(tool: &str, package: &str, folder: &Path) -> Result<()> {
    let output = Command::new(tool).arg(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|error| plain_cause(&error));
    let output =
        output.with_context(|| format!("cannot run {tool} (from the package {package})"))?;
    ensure!(output.status.success(), "{tool}: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}

/// Quotes a path as one argument of a `.desktop` file's `Exec` line. Backslashes are escaped twice:
/// once for the quoted argument, and again for the file's string syntax.
fn quoted(path: &str) -> String {
    let escaped = |character: char| match character {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{character}"),
        '%' => "%%".to_owned(),
        '\n' => r"\n".to_owned(),
        other => other.to_string(),
    };
    format!("\"{}\"", path.chars().map(escaped).collect::<String>())
}

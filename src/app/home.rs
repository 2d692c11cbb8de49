//! What is kept between runs: settings, recent files, each game's quick save and machine, and
//! programs never saved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;
use toml_edit::{DocumentMut, Item};

use super::machines;
use super::settings::SettingsFile;
use super::unsaved::MOST_COPIES;
use crate::emulator::MachineChoice;
use crate::files::{self, CopyFolder, bundled};

const MOST_RECENT: usize = 8;
/// A table for each game, with what the user has picked for it.
const GAMES: &str = "games.toml";
/// The file by which instances take turns to change the others in its folder.
pub const LOCK: &str = ".lock";

pub struct Home {
    pub settings: SettingsFile,
    data: PathBuf,
}

impl Home {
    /// In the platform's usual places.
    pub fn of_user() -> Result<Self> {
        let places =
            etcetera::choose_base_strategy().context("there is no home folder for settings")?;
        Ok(Self::new(&places.config_dir().join("spectris"), &places.data_dir().join("spectris")))
    }

    pub fn new(config: &Path, data: &Path) -> Self {
        Self { settings: SettingsFile(config.join("settings.toml")), data: data.to_owned() }
    }

    /// Makes it if need be.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.data.join(name);
        files::make_folder(&folder).map(|()| folder)
    }

    pub fn unsaved(&self) -> CopyFolder {
        CopyFolder::new(self.data.join("unsaved"), self.data.join(LOCK), MOST_COPIES)
    }

    /// The newest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let list = files::read(&self.data.join("recent.txt")).unwrap_or_default();
        list.split(|&byte| byte == b'\n')
            .map(path_from_line)
            .filter(|path| files::container(path).is_file())
            .take(MOST_RECENT)
            .collect()
    }

    pub fn add_recent(&self, path: &Path) -> Result<()> {
        let path = std::path::absolute(path)?;
        if !files::container(&path).is_file() {
            return Ok(());
        }
        let folder = self.folder("")?;
        let _lock = files::lock(&folder.join(LOCK))?;
        let others = self.recent().into_iter().filter(|other| *other != path);
        let list: Vec<u8> = [path.clone()].into_iter().chain(others).flat_map(line_for).collect();
        files::write(&folder.join("recent.txt"), &list)
    }

    pub fn quick_save(&self, game: Option<&Path>) -> Result<PathBuf> {
        Ok(self.folder("quick")?.join(format!("{}.szx", game_key(game))))
    }

    /// The machine that the user last picked for this game.
    pub fn machine_for(&self, game: &Path) -> Result<Option<MachineChoice>> {
        let games = self.games()?;
        let name = games.get(&game_key(Some(game))).and_then(|own| own.get("machine")?.as_str());
        Ok(name.and_then(machines::named))
    }

    pub fn remember_machine(&self, game: &Path, choice: MachineChoice) -> Result<()> {
        let _lock = files::lock(&self.folder("")?.join(LOCK))?;
        let mut games = self.games()?;
        let own = games.entry(&game_key(Some(game))).or_insert(toml_edit::table());
        if let Some(own) = own.as_table_like_mut() {
            own.insert("machine", Item::from(machines::name_of(choice)));
        }
        files::write(&self.data.join(GAMES), games.to_string().as_bytes())
    }

    fn games(&self) -> Result<DocumentMut> {
        let path = self.data.join(GAMES);
        let text = if path.exists() { files::read_loose_text(&path)? } else { String::new() };
        let games = text.parse::<DocumentMut>().map_err(|error| anyhow!("{}", error.message()));
        games.with_context(|| path.display().to_string())
    }
}

/// A game is known by its name and size, so that it can be moved.
fn game_key(game: Option<&Path>) -> String {
    let size = game.and_then(|game| match files::container(game).metadata() {
        Ok(metadata) => Some(metadata.len()),
        Err(_) => bundled::named(game).map(|tape| tape.bytes.len() as u64),
    });
    format!("{}-{}", super::stem(game), size.unwrap_or(0))
}

/// A path as a line of `recent.txt`. A new line in a name becomes a zero, which no name can hold.
fn line_for(path: PathBuf) -> impl Iterator<Item = u8> {
    let bytes = path.into_os_string().into_encoded_bytes().into_iter();
    bytes.map(|byte| if byte == b'\n' { 0 } else { byte }).chain([b'\n'])
}

fn path_from_line(line: &[u8]) -> PathBuf {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let bytes: Vec<u8> = line.iter().map(|&byte| if byte == 0 { b'\n' } else { byte }).collect();
    // Here a name is any bytes, and need not be UTF-8.
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(&bytes).into_owned().into()
}

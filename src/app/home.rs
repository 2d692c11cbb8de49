//! What is kept between runs: settings, recent files, quick saves, and programs never saved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

use super::settings::SettingsFile;
use crate::files::{self, bundled};

const MOST_RECENT: usize = 8;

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

    /// The newest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let list = std::fs::read_to_string(self.data.join("recent.txt")).unwrap_or_default();
        list.lines()
            .map(PathBuf::from)
            .filter(|path| files::container(path).is_file())
            .take(MOST_RECENT)
            .collect()
    }

    pub fn add_recent(&self, path: &Path) -> Result<()> {
        let path = std::path::absolute(path)?;
        if !files::container(&path).is_file() {
            return Ok(());
        }
        let others = self.recent().into_iter().filter(|other| *other != path);
        let list: String = [path.clone()]
            .into_iter()
            .chain(others)
            .map(|path| format!("{}\n", path.display()))
            .collect();
        files::write(&self.folder("")?.join("recent.txt"), list.as_bytes())
    }

    /// A game is known by its name and size, so that it can be moved.
    pub fn quick_save(&self, game: Option<&Path>) -> Result<PathBuf> {
        let size = game.and_then(|game| match files::container(game).metadata() {
            Ok(metadata) => Some(metadata.len()),
            Err(_) => bundled::named(game).map(|tape| tape.bytes.len() as u64),
        });
        Ok(self.folder("quick")?.join(format!("{}-{}.szx", super::stem(game), size.unwrap_or(0))))
    }
}

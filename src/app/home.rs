//! What is kept between runs: settings, recent files, each game's saves, machine and keys,
//! and programs that were never saved. Several instances may share all of it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml_edit::{Document, DocumentMut, Item, Value};

use super::game::stem;
use super::unsaved::{CopyFolder, MOST_COPIES};
use crate::session::NeedsTrDos;
use crate::store::files::{self, Files, bundled};
use crate::text::diagnostics::InFile;
use crate::text::unicode;

const MOST_RECENT: usize = 8;
/// The file by which instances take turns to change the others in its folder.
const LOCK: &str = ".lock";

pub struct Home {
    pub files: Files,
    pub settings_file: PathBuf,
    /// A table for each game, with what the user has picked for it.
    games_file: PathBuf,
    data: PathBuf,
}

impl Home {
    pub fn new(files: Files, config: &Path, data: &Path) -> Self {
        let (settings_file, games_file) = (config.join("settings.toml"), data.join("games.toml"));
        Self { files, settings_file, games_file, data: data.to_owned() }
    }

    pub fn unsaved(&self) -> CopyFolder {
        CopyFolder::new(self.files, self.data.join("unsaved"), self.data.join(LOCK), MOST_COPIES)
    }

    /// Where the copies of disks that have been written to are kept.
    pub fn disks(&self) -> PathBuf {
        self.data.join("disks")
    }

    /// Keeps the TR-DOS ROM where it will be found from now on.
    pub fn keep_tr_dos(&self, image: &[u8]) -> Result<()> {
        self.files.make_folder(&self.data)?;
        self.files.write(&self.data.join(NeedsTrDos::FILE_NAME), image)
    }

    /// The files that were opened lately and are still there, the newest first.
    pub fn recent(&self) -> Vec<PathBuf> {
        let list = self.files.read(&self.data.join("recent.txt")).unwrap_or_default();
        let paths = list.split(|&byte| byte == b'\n').map(path_from_line);
        paths.filter(|path| self.has_file(path)).take(MOST_RECENT).collect()
    }

    pub fn add_recent(&self, path: &Path) -> Result<()> {
        let path = self.files.absolute(path);
        if !self.has_file(&path) {
            return Ok(());
        }
        self.rewrite(&self.data.join("recent.txt"), || {
            let others = self.recent().into_iter().filter(|other| *other != path);
            Ok([path.clone()].into_iter().chain(others).flat_map(line_for).collect())
        })
    }

    pub fn quick_save(&self, game: Option<&Path>) -> PathBuf {
        self.data.join("quick").join(format!("{}.szx", self.game_key(game)))
    }

    /// The folder of the game's other saves.
    pub fn saves(&self, game: Option<&Path>) -> PathBuf {
        self.data.join("saves").join(self.game_key(game))
    }

    /// The table of what the user has picked for a game or, with none, for BASIC.
    pub fn remembered_for(&self, game: Option<&Path>) -> Result<Item> {
        let games = self.read_toml(&self.games_file)?;
        Ok(games.get(&self.game_key(game)).cloned().unwrap_or_default())
    }

    pub fn remember(&self, game: Option<&Path>, name: &str, value: Value) -> Result<()> {
        self.change_toml(&self.games_file, |games| {
            let mut games = games.into_mut();
            let own = games.entry(&self.game_key(game)).or_insert(toml_edit::table());
            if let Some(own) = own.as_table_like_mut() {
                own.insert(name, value.into());
            }
            Ok(games)
        })
    }

    /// Reads a TOML file. One that is not there counts as empty.
    pub fn read_toml(&self, path: &Path) -> Result<Document<String>> {
        let is_there = self.files.canonical(path).is_some();
        let bytes = if is_there { self.files.read(path)? } else { Vec::new() };
        let text = std::io::read_to_string(unicode::reader(&bytes[..]));
        let text = text.map_err(|error| files::failure(path, &error))?;
        Document::parse(text.clone())
            .map_err(|error| place_in(path, &text, error.span()).says(error.message()))
    }

    /// Changes a TOML file, keeping the user's comments. One that is broken is left as it is.
    pub fn change_toml(
        &self,
        path: &Path,
        change: impl FnOnce(Document<String>) -> Result<DocumentMut>,
    ) -> Result<()> {
        self.rewrite(path, || Ok(change(self.read_toml(path)?)?.to_string().into()))
    }

    /// Writes what `contents` makes of a file, while no other instance can change that file.
    fn rewrite(&self, path: &Path, contents: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        self.files.make_folder(folder)?;
        let _lock = self.files.lock(&folder.join(LOCK))?;
        self.files.write(path, &contents()?)
    }

    fn has_file(&self, path: &Path) -> bool {
        self.files.is_file(self.files.container(path))
    }

    /// A game is known by its name and size, so that it can be moved. A bundled tape, or a copy of
    /// one, keeps the size under which it was first filed.
    fn game_key(&self, game: Option<&Path>) -> String {
        let size = game.and_then(|game| match self.files.metadata(self.files.container(game)) {
            Some(metadata) => {
                let tape = game.file_name().and_then(|name| bundled::named(name.as_ref()));
                let original = tape.filter(|tape| tape.bytes.len() as u64 == metadata.length);
                Some(original.map_or(metadata.length, |tape| tape.filed_size))
            }
            None => bundled::named(game).map(|tape| tape.filed_size),
        });
        format!("{}-{}", stem(game), size.unwrap_or(0))
    }
}

/// The file and the line at which a span of its text starts.
pub fn place_in(path: &Path, text: &str, span: Option<std::ops::Range<usize>>) -> InFile {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    InFile::at(path, 1 + before.filter(|&byte| byte == b'\n').count())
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

//! A published game: its file, and all that its author has chosen. The page that carries it also
//! carries the very emulator that wrote it, so this format need never be read by another version.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use toml_edit::{Item, Value};
use wasm_bindgen::prelude::*;

use super::listings::{LISTINGS, check_runnable};
use super::opening::path_for;
use super::{Page, as_json, as_text};
use crate::app::joystick::Mapping;
use crate::app::joystick::PRESETS;
use crate::emulator::MachineChoice;
use crate::emulator::names;
use crate::formats::{self, Format, Media, SIZE_LIMIT};
use crate::session::{Opening, Reports};
use crate::store::files::{self, Storage, bundled};
use crate::text::diagnostics::printable;

/// The most on-screen keys that a published game can have. More would be too small for a thumb.
const MAX_KEYS: usize = 12;
const LONGEST_RUN_OF_KEYS: usize = 4;
const JOYSTICK_WORDS: [&str; 6] = ["up", "down", "left", "right", "fire", "jump"];
const LONGEST_TITLE: usize = 200;

/// The options that an author chooses when publishing a game as a web page.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct Choices {
    title: String,
    /// Whether the published game starts from a snapshot of the machine's present state, instead of
    /// loading its file.
    from_now: bool,
    /// The path of the editor's listing, if that is published in place of what is in the Spectrum.
    listing: Option<PathBuf>,
    /// The joystick mapping, as the TOML value that is stored in a game's settings, or an empty
    /// string for no on-screen joystick.
    joystick: String,
    /// The names of the Spectrum keys to show on a touch screen, separated by spaces or commas.
    keys: String,
}

/// The initial values and the available options for the form that publishes a game.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct Suggestion {
    choices: Choices,
    /// The name of the file that is open, if any.
    file: Option<String>,
    /// The joystick mappings on offer, each as `[TOML value, name to show]`.
    joysticks: Vec<[String; 2]>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PublishedGame {
    pub title: String,
    /// An id that tells this game's saves from those of others on the same site.
    id: String,
    joystick: String,
    /// The controls that had been found when the game was published, as a TOML value.
    found: Option<String>,
    keys: Vec<String>,
    machine: String,
    /// Whether to type RUN once the game has loaded.
    runs: bool,
    name: String,
    /// The game's path inside the zip, if the file is a zip. Otherwise it is empty.
    member: PathBuf,
    base64: String,
}

impl PublishedGame {
    pub fn read(json: &str) -> Result<Self> {
        serde_json::from_str(json).context("This page's game is damaged")
    }

    pub fn machine(&self) -> MachineChoice {
        names::machine_named(&self.machine).unwrap_or(MachineChoice::AUTOMATIC)
    }
}

#[wasm_bindgen]
impl Page {
    /// The initial values and options for the publishing form, as the JSON of a `Suggestion`.
    #[wasm_bindgen(js_name = suggestPublishing)]
    pub fn suggest_publishing(&self) -> String {
        let game = self.app.game();
        let own = self.app.joystick(&self.session);
        let others = PRESETS.iter().map(|preset| preset.0).filter(|&preset| preset != own);
        let value = |mapping: Mapping| mapping.to_toml().to_string();
        let choices = Choices {
            title: game
                .and_then(Path::file_stem)
                .map(|it| it.display().to_string())
                .unwrap_or_default(),
            // Suggest a snapshot if no file is open, or if the user has typed program lines that
            // the file lacks.
            from_now: game.is_none() || self.session.emulator().last_typed_program().is_some(),
            listing: None,
            joystick: value(own),
            keys: self.touch_keys().join(" "),
        };
        let joysticks = [own].into_iter().chain(others).map(|it| [value(it), it.name()]).collect();
        as_json(&Suggestion {
            choices,
            file: game.map(|game| printable(files::name(game))),
            joysticks,
        })
    }

    /// Takes the author's `Choices` as JSON, and returns the `PublishedGame` to embed in the page,
    /// as JSON.
    pub fn publish(&self, choices: &str) -> Result<String, String> {
        let choices = serde_json::from_str(choices).map_err(Into::into);
        choices.and_then(|it| self.game_for(it)).map(|it| as_json(&it)).map_err(as_text)
    }
}

impl Page {
    /// Opens the published game, if this page has one.
    pub(super) fn restart_published(&mut self) {
        let Some(published) = &self.published else { return };
        let file = path_for(&published.name);
        let bytes = STANDARD.decode(&published.base64);
        self.memory.restore(&file, Some(self.memory.dated_now(bytes.unwrap_or_default())));
        let joystick = published.joystick.parse::<Value>().ok().map(Item::Value);
        let found = published.found.clone();
        let runs = published.runs;
        let path = PathBuf::from_iter(file.iter().chain(&published.member));
        self.app.open_quietly(&path, &mut self.session);
        if let Some(mapping) = joystick.as_ref().and_then(Mapping::from_toml) {
            self.app.suggest_joystick(mapping);
        }
        if let Some(found) = found {
            self.app.suggest_found_controls(&found);
        }
        if runs {
            self.session.run_when_loaded(None);
        }
    }

    fn game_for(
        &self,
        Choices { title, from_now, listing, joystick, keys }: Choices,
    ) -> Result<PublishedGame> {
        let title = printable(String::from_iter(title.trim().chars().take(LONGEST_TITLE)));
        ensure!(!title.is_empty(), "Give the game a title before publishing it");
        let game = listing.as_deref().or(self.app.game().filter(|_| !from_now));
        let is_open_game = listing.is_none() || game == self.app.game();
        if let Some(path) = game.filter(|path| path.starts_with(LISTINGS)) {
            check_runnable(&self.memory.read_loose_text(path)?)?;
        }
        let machine = if is_open_game {
            self.session.emulator().machine_choice()
        } else {
            MachineChoice::AUTOMATIC
        };
        let (name, member, bytes) = match game {
            Some(game) => self.file_of(game)?,
            None => ("game.szx".to_owned(), PathBuf::new(), self.snapshot()?),
        };
        ensure!(
            bytes.len() as u64 <= SIZE_LIMIT,
            "{name} is over {} MiB. Start from this moment instead",
            SIZE_LIMIT >> 20
        );
        let mut checksum = flate2::Crc::new();
        checksum.update(&bytes);
        Ok(PublishedGame {
            id: format!("{title}-{:08x}", checksum.sum()),
            title,
            joystick,
            found: self.app.found_controls().filter(|_| is_open_game),
            keys: key_names(&keys)?,
            machine: names::machine_name(machine).to_owned(),
            runs: listing.is_some()
                || game.is_some()
                    && matches!(self.session.last_opening(), Some(Opening::Listing(_))),
            name,
            member,
            base64: STANDARD.encode(bytes),
        })
    }

    /// Returns the name of the file that holds `game`, the game's path inside that file (empty
    /// unless it is a zip), and the file's bytes.
    fn file_of(&self, game: &Path) -> Result<(String, PathBuf, Vec<u8>)> {
        // Reading the file again also reports any mistake that has been edited into a listing since
        // it was last run.
        let media = files::read_media(self.memory, game, &mut Reports::default())?.media;
        refuse_tr_dos(&media)?;
        // The page holds one file, so a listing that needs others goes as its tape.
        if matches!(&media, Media::Listing(_))
            || matches!(&media, Media::Program(it) if !it.parts.is_empty())
        {
            return Ok(("game.tap".to_owned(), PathBuf::new(), encoded(&media, Format::Tap)?));
        }
        let file = self.memory.container(game);
        let stored = self.memory.get(file).map(|contents| contents.bytes.to_vec());
        let bytes = stored.or_else(|| Some(bundled::named(game)?.bytes.to_vec()));
        Ok((files::name(file), game.strip_prefix(file)?.to_owned(), bytes.unwrap_or_default()))
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        let media = Media::Snapshot(self.session.emulator().machine().snapshot().into());
        refuse_tr_dos(&media)?;
        encoded(&media, Format::Szx)
    }
}

fn encoded(media: &Media, format: Format) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    formats::write(media, format, &mut file)?;
    Ok(file.into_inner())
}

fn refuse_tr_dos(media: &Media) -> Result<()> {
    ensure!(!media.needs_tr_dos(), "This game needs the TR-DOS ROM, which may not be published");
    Ok(())
}

/// Parses a list of Spectrum key names, such as `O P space`. A short word that is not a key's name,
/// such as `QAOP`, is read as one key per letter.
fn key_names(text: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for word in text.split(|it: char| it.is_whitespace() || it == ',') {
        let parts = match names::key_named(word) {
            Some(_) => vec![word.to_owned()],
            None if JOYSTICK_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)) => {
                bail!(
                    "“{word}” is the joystick's, and not a key. Give the keys that the game reads, such as O P"
                )
            }
            None if word.chars().count() > LONGEST_RUN_OF_KEYS => vec![word.to_owned()],
            None => word.chars().map(String::from).collect(),
        };
        for part in parts {
            let Some(name) = names::key_named(&part).map(names::key_name) else {
                bail!(
                    "A Spectrum has no key {}. It has letters, digits, SPACE, ENTER, CAPS and SYMBOL",
                    printable(part)
                );
            };
            if !names.contains(&name) {
                names.push(name);
            }
        }
    }
    ensure!(
        names.len() <= MAX_KEYS,
        "There is room for {MAX_KEYS} keys at most. Remove some from the list"
    );
    Ok(names)
}

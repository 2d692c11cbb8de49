//! What the page is to show: the picture as pixels, and all the rest as data for its HTML.

use std::time::Duration;

use serde::Serialize;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;

use super::{Page, as_json};
use crate::app::{self, Surface};
use crate::emulator::names;
use crate::firmware::editor::{self, Mode};
use crate::firmware::sysvars;
use crate::hardware::machine::Paper;
use crate::store::files::bundled;
use crate::ui::keyboard::legends::Legends;
use crate::ui::{
    Action, Filter, Form, Framing, HintKeys, Mark, Menu, MenuEntry, Panel, Preview, Scaling, Scene,
    Thumbnail, View,
};
use crate::ui::{keyboard, printout};

/// The lowest and highest scales at which a filter is drawn. At a lower scale it has too few
/// pixels, and at a higher one it is too slow.
const FILTER_SCALES: [usize; 2] = [2, 4];
/// The most menu rows that are sent to the page, from around the selected row. A tape's menu may
/// have any number of blocks.
const MAX_ROWS: usize = 2400;
/// The most rows of the printer's paper that are sent to the page, which are more than it has room for.
const PRINTOUT_ROWS: usize = 1024;
/// The default keys for a touch screen, which most games need in addition to a joystick.
const USUAL_TOUCH_KEYS: &[&str] = &["SPACE", "ENTER"];

#[derive(Default)]
pub struct Shown {
    /// Whether the picture should be shown. It is false while the picture would only flicker.
    pub is_worth_showing: bool,
    view: View,
    /// The JSON that `take_description` last returned. `panel` is the menu that `take_menu` last
    /// returned.
    pub description: String,
    panel: Option<Panel>,
    printout: Paper,
}

#[wasm_bindgen(getter_with_clone)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub rgba: Clamped<Vec<u8>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct Description<'a> {
    title: String,
    /// The path of the game that is open, if one is.
    game: Option<String>,
    /// `keyboard` while BASIC waits for a line, and `joystick` while a program runs.
    fitting_deck: Option<&'static str>,
    /// Whether the next key will give one of the keywords above or below it.
    is_extended: bool,
    machine: &'a str,
    is_paused: bool,
    is_muted: bool,
    volume: u8,
    /// The hint's phrases, in which the names of keys are between asterisks.
    hint: Vec<String>,
    marks: Vec<String>,
    message: Option<MessageView<'a>>,
    /// The name of the shift key that will apply to the next key press, if any. `cursor` names the
    /// on-screen key that a gamepad has selected.
    waiting_shift: Option<String>,
    cursor: Option<String>,
    /// The buttons beside the joystick, unless the author of a published game has chosen others.
    touch_keys: &'a [&'a str],
    /// The keys that the game would act on, which are lit on the keyboard.
    active_keys: Vec<String>,
    /// The keys for a row of buttons, while the game is at a menu. `chosen_key` is the one that a gamepad
    /// has selected, if a gamepad has opened the row.
    offered_keys: Vec<String>,
    chosen_key: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct MessageView<'a> {
    text: &'a str,
    is_error: bool,
    /// The button to show beside the message, if any, as `[name for Page::command, label]`.
    button: Option<[&'static str; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct MenuView<'a> {
    title: &'a str,
    subtitle: &'a str,
    question: Option<&'a str>,
    typed: &'a str,
    wants_key: bool,
    /// Whether the menu also lets the user pick a file from their own device, instead of choosing a
    /// row.
    takes_file: bool,
    /// Whether the rows are the library's tiles, which can be searched.
    is_grid: bool,
    /// The text of a game's instructions, for a menu that has that in place of rows.
    text: Option<String>,
    /// Whether each of the places for a picture beside the rows has its picture yet.
    previews: Vec<bool>,
    /// In the filmstrip, the position of the chosen moment, and the number of pictures in the strip.
    filmstrip: Option<(usize, usize)>,
    selected: usize,
    rows: Vec<RowView<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
struct RowView<'a> {
    place: usize,
    label: &'a str,
    note: &'a str,
    help: &'a str,
    has_value: bool,
    /// Whether the row has a place for a picture, and whether `row_picture` has that picture yet.
    has_picture: bool,
    is_picture_ready: bool,
    /// Whether the row is a game that has a page of its own.
    has_details: bool,
    section: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
struct KeyView {
    name: String,
    /// The key's main legend: its letter or digit, or the name of ENTER, SPACE or a shift key.
    face: String,
    keyword: String,
    symbol: String,
    above: String,
    below: String,
}

#[wasm_bindgen]
impl Page {
    /// The picture, or `None` if it has not changed or should not be shown. `width` is the width at
    /// which it will be displayed, in device pixels. An unfiltered picture is returned unscaled,
    /// since the browser enlarges it at no cost.
    #[wasm_bindgen(js_name = takePicture)]
    pub fn take_picture(&mut self, width: usize) -> Option<Image> {
        // Give the app the unscaled size, because mouse positions are reported relative to that size.
        let size = self.app.settings().framing().window_size(1);
        self.app.set_surface(Surface { size, is_full_screen: false });
        let framing = self.picture_framing();
        let view = &mut self.shown.view;
        let draw = |frames: crate::ui::Frames, Scene { filter, .. }| {
            let [least, most] = if filter == Filter::None { [1, 1] } else { FILTER_SCALES };
            let scale = (width / framing.window_size(1).0).clamp(least, most);
            let size = framing.window_size(if frames.newest.is_wide() {
                scale.next_multiple_of(2)
            } else {
                scale
            });
            view.update(size, frames, Scene { framing, filter, ..Scene::default() }).then_some(size)
        };
        let size = self.shown.is_worth_showing.then(|| self.app.draw(&self.session, draw))??;
        Some(image(size, view.pixels().iter().copied()))
    }

    /// The newest part of the printer's paper, or `None` if it has not changed. The image has no height
    /// if there is no paper.
    #[wasm_bindgen(js_name = takePrintout)]
    pub fn take_printout(&mut self) -> Option<Image> {
        let paper = self.session.emulator().machine().paper();
        if *paper == self.shown.printout {
            return None;
        }
        self.shown.printout.clone_from(paper);
        let rows = printout::newest_rows(paper, PRINTOUT_ROWS);
        Some(image((printout::WIDTH, rows.len()), rows.iter().flat_map(printout::pixels_of)))
    }

    /// The page's title, hint, marks, messages and other status as JSON, or `None` if nothing has
    /// changed since the last call.
    #[wasm_bindgen(js_name = takeDescription)]
    pub fn take_description(&mut self, is_touch: bool) -> Option<String> {
        let scene = self.app.scene(&self.session);
        let settings = self.app.settings();
        let marks =
            scene.marks.iter().filter(|mark| !matches!(mark, Mark::Machine(_) | Mark::Muted));
        let message = scene.message.as_ref().map(|message| MessageView {
            text: &message.text,
            is_error: message.is_error,
            button: message.action.as_ref().map(|action| match action {
                Action::Resume => ["resume", "Resume"],
                Action::Show(Menu::Files { .. }) => ["change-tape", "Choose a tape"],
                _ => ["recover", "Recover"],
            }),
        });
        let gamepad_shift = scene.pressed.down.iter().find(|key| key.is_shift());
        let emulator = self.session.emulator();
        let is_running = emulator.is_running_program();
        let keys = if is_touch { HintKeys::Touch } else { HintKeys::Browser };
        let description = as_json(&Description {
            title: self.published.as_ref().map_or_else(|| self.app.title(), |it| it.title.clone()),
            game: self.app.game().map(|path| path.to_string_lossy().into()),
            fitting_deck: if emulator.wants_line() {
                Some("keyboard")
            } else {
                is_running.then_some("joystick")
            },
            is_extended: !is_running && editor::mode(emulator.machine().memory()) == Mode::Extended,
            machine: scene.hint.machine,
            is_paused: self.app.is_paused(),
            is_muted: settings.mute,
            volume: settings.volume,
            hint: if settings.hint { scene.hint.phrases(keys).collect() } else { Vec::new() },
            marks: marks.map(Mark::words).collect(),
            message,
            waiting_shift: self.app.waiting_shift().or(gamepad_shift).map(names::key_name),
            cursor: scene.pressed.cursor.map(names::key_name),
            active_keys: scene.pressed.active.iter().map(names::key_name).collect(),
            offered_keys: match &scene.key_row {
                Some(row) => row.names.clone(),
                None => self.app.offered_keys().into_iter().map(names::key_name).collect(),
            },
            chosen_key: scene.key_row.as_ref().map(|row| row.names[row.selected].as_str()),
            touch_keys: self.touch_keys(),
        });
        let is_new = description != self.shown.description;
        is_new.then(|| {
            self.shown.description.clone_from(&description);
            description
        })
    }

    /// The menu as JSON, or `None` if it has not changed. The JSON is `null` once the menu has
    /// closed.
    #[wasm_bindgen(js_name = takeMenu)]
    pub fn take_menu(&mut self) -> Option<String> {
        let panel = self.app.scene(&self.session).panel;
        if panel == self.shown.panel {
            return None;
        }
        self.shown.panel = panel;
        let takes_file = self.published.is_none()
            && matches!(self.app.menu(), Some(Menu::Files { .. } | Menu::Library));
        let is_browser = matches!(self.app.menu(), Some(Menu::Files { .. }));
        Some(as_json(
            &self.shown.panel.as_ref().map(|panel| menu_view(panel, takes_file, is_browser)),
        ))
    }

    /// The picture for a row of the menu that `take_menu` last returned.
    #[wasm_bindgen(js_name = rowPicture)]
    pub fn row_picture(&self, row: usize) -> Option<Image> {
        let panel = self.shown.panel.as_ref()?;
        panel.picture_of(panel.visible().nth(row)?).map(image_of)
    }

    /// One of the pictures beside the rows of that menu.
    #[wasm_bindgen(js_name = menuPicture)]
    pub fn menu_picture(&self, index: usize) -> Option<Image> {
        self.shown.panel.as_ref()?.pictures_beside().get(index)?.map(image_of)
    }

    /// One of the pictures in that menu's filmstrip.
    #[wasm_bindgen(js_name = stripPicture)]
    pub fn strip_picture(&self, index: usize) -> Option<Image> {
        self.shown.panel.as_ref()?.filmstrip()?.pictures.get(index).map(image_of)
    }

    /// The screen as text, for a screen reader.
    #[wasm_bindgen(js_name = screenText)]
    pub fn screen_text(&self) -> String {
        self.session.screen_text()
    }

    /// The legends of the Spectrum's forty keys as JSON, row by row.
    #[wasm_bindgen(js_name = keyLegends)]
    pub fn key_legends(&self) -> String {
        let view = |key| {
            let Legends { letter, name, keyword, symbol, above, below, .. } = Legends::of(key);
            let face = letter.map_or_else(|| name.join(" ").trim().to_owned(), String::from);
            KeyView { name: names::key_name(key), face, keyword, symbol, above, below }
        };
        as_json(&Vec::from_iter(keyboard::keys().map(view)))
    }
}

impl Page {
    /// The buttons that the open game needs beside a joystick.
    pub(super) fn touch_keys(&self) -> &'static [&'static str] {
        let game = bundled::holding(sysvars::program(self.session.emulator().machine().memory()));
        game.and_then(|it| it.touch_keys).unwrap_or(USUAL_TOUCH_KEYS)
    }

    /// The framing for the picture alone. The hint and the keyboard are HTML.
    pub(super) fn picture_framing(&self) -> Framing {
        Framing { has_hint: false, scaling: Scaling::Whole, ..self.app.settings().framing() }
    }
}

fn menu_view(panel: &Panel, takes_file: bool, is_browser: bool) -> MenuView<'_> {
    let first = panel.selected.saturating_sub(MAX_ROWS / 2) / (MAX_ROWS / 4) * (MAX_ROWS / 4);
    let is_grid = panel.form == Form::Grid;
    MenuView {
        title: &panel.title,
        subtitle: if is_browser { "" } else { &panel.subtitle },
        question: panel.question.as_deref(),
        typed: &panel.typed,
        wants_key: panel.wants_key,
        takes_file,
        is_grid,
        text: if let Form::Text(document) = &panel.form { Some(document.text()) } else { None },
        filmstrip: panel.filmstrip().map(|it| (it.position, it.pictures.len())),
        previews: panel.pictures_beside().iter().map(Option::is_some).collect(),
        selected: panel.selected,
        rows: panel
            .visible()
            .enumerate()
            .skip(first)
            .take(MAX_ROWS)
            .map(|row| row_view(row, panel))
            .collect(),
    }
}

fn row_view<'a>((place, entry): (usize, &'a MenuEntry), panel: &Panel) -> RowView<'a> {
    RowView {
        place,
        label: &entry.label,
        note: &entry.note,
        help: &entry.help,
        has_value: entry.sideways.is_some(),
        has_picture: entry.preview != Preview::None || panel.form == Form::Grid,
        is_picture_ready: panel.picture_of(entry).is_some(),
        has_details: entry.action.details().is_some(),
        section: if panel.typed.trim().is_empty() { entry.section } else { "" },
    }
}

fn image_of(thumbnail: &Thumbnail) -> Image {
    image(thumbnail.image().size(), thumbnail.image().pixels().iter().copied())
}

fn image((width, height): (usize, usize), pixels: impl Iterator<Item = u32>) -> Image {
    let rgba: Vec<[u8; 4]> = pixels.map(|pixel| (pixel << 8 | 0xFF).to_be_bytes()).collect();
    Image { width, height, rgba: Clamped(rgba.into_flattened()) }
}

/// Whether the page may show a picture, when it showed the last one `milliseconds` ago.
#[wasm_bindgen(js_name = isPictureDue)]
pub fn is_picture_due(milliseconds: u32, is_behind: bool) -> bool {
    app::is_picture_due(Duration::from_millis(milliseconds.into()), is_behind)
}

//! Keeps the window's pixels up to date, redrawing only the lines that have changed.

use std::ops::Range;

use super::canvas::Canvas;
use super::colours::BLACK;
use super::hint::Hint;
use super::key_row::KeyRow;
use super::keyboard::{self, Pressed};
use super::layout::{Framing, Layout};
use super::overlay::{self, Mark, Message};
use super::panel::{Form, Panel};
use super::printout;
use super::screen::{Filter, Frames, Screen};
use crate::hardware::machine::{Paper, Picture};

/// How much the picture is darkened behind a menu, out of 256.
const DIMMING: u32 = 160;

/// All that is shown besides the picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub framing: Framing,
    pub filter: Filter,
    pub hint: Hint,
    pub pressed: Pressed,
    /// The keys that a gamepad is choosing from. They are shown in place of the marks.
    pub key_row: Option<KeyRow>,
    pub marks: Vec<Mark>,
    pub message: Option<Message>,
    pub panel: Option<Panel>,
    /// The printer's paper, which is shown if the framing has a place for it.
    pub printout: Paper,
}

#[derive(Default)]
pub struct View {
    canvas: Canvas,
    screen: Option<Screen>,
    /// The scene that the canvas shows. `newest` and `previous` are the frames that it shows.
    scene: Option<Scene>,
    newest: Option<Box<Picture>>,
    previous: Option<Box<Picture>>,
    /// The rows of window pixels that overlays covered in the last update, as `[marks, message]`.
    covered: [Range<usize>; 2],
}

impl View {
    pub fn pixels(&self) -> &[u32] {
        self.canvas.pixels()
    }

    /// Redraws whatever has changed. Returns whether any pixel may have changed.
    pub fn update(&mut self, size: (usize, usize), frames: Frames, mut scene: Scene) -> bool {
        scene.framing.is_wide = frames.newest.is_wide();
        let is_new = size != self.canvas.size() || self.scene.as_ref() != Some(&scene);
        let old = if is_new { None } else { self.newest.as_deref() };
        let old = old.map(|newest| Frames { newest, previous: self.previous.as_deref() });
        if old.is_some_and(|old| (old.newest, old.previous) == (frames.newest, frames.previous)) {
            return false;
        }
        let has_changed =
            std::array::from_fn(|y| !old.is_some_and(|old| frames.has_same_line(old, y)));
        keep(Some(frames.newest), &mut self.newest);
        keep(frames.previous, &mut self.previous);
        if !has_changed.contains(&true) {
            return false;
        }
        self.canvas.resize(size);
        let layout = Layout::fitting(size, scene.framing);
        // Any panel but a list leaves only a margin of the window, which is left black.
        let marks = if scene.panel.as_ref().is_some_and(|panel| panel.form != Form::List) {
            self.canvas.fill(layout.window, BLACK);
            layout.window.rows()
        } else {
            // Overlays are blended into the canvas, so the pixels under them must be redrawn each time.
            let covers_more_than_picture = self.covered[1].end > layout.screen.height
                || scene.framing.has_printout && scene.message.is_some();
            let is_whole = is_new || scene.panel.is_some() || covers_more_than_picture;
            self.draw_game(frames, (!is_whole).then_some(&has_changed), &scene, &layout)
        };
        let canvas = &mut self.canvas;
        if let Some(panel) = &scene.panel {
            panel.draw(canvas, &layout);
        }
        let message = scene.message.as_ref().map(|it| overlay::draw_message(canvas, &layout, it));
        self.covered = [marks, message.unwrap_or_default()];
        self.scene = Some(scene);
        true
    }

    /// Draws all that lies behind a menu, and returns the rows that the marks cover. With
    /// `changed_lines`, only those lines of the picture are drawn, and the keyboard and the hint are not.
    fn draw_game(
        &mut self,
        frames: Frames,
        changed_lines: Option<&[bool; Picture::HEIGHT]>,
        scene: &Scene,
        layout: &Layout,
    ) -> Range<usize> {
        let canvas = &mut self.canvas;
        self.screen.take_if(|screen| (screen.layout, screen.filter) != (*layout, scene.filter));
        let screen = self.screen.get_or_insert_with(|| Screen::new(*layout, scene.filter));
        screen.draw(canvas, frames, changed_lines.unwrap_or(&[true; _]), &self.covered);
        if changed_lines.is_none() {
            printout::draw(canvas, layout.printout, &scene.printout);
            keyboard::draw(canvas, layout.keyboard, scene.pressed);
            scene.hint.draw(canvas, layout.hint);
        }
        let marks = match &scene.key_row {
            Some(row) => row.draw(canvas, layout),
            None => overlay::draw_marks(canvas, layout, &scene.marks),
        };
        if scene.panel.is_some() {
            canvas.tint(layout.window, BLACK, DIMMING);
        }
        marks
    }
}

/// Copies a picture into `copy`, reusing its allocation if it has one.
fn keep(picture: Option<&Picture>, copy: &mut Option<Box<Picture>>) {
    match picture {
        Some(picture) => (**copy.get_or_insert_with(Picture::blank)).clone_from(picture),
        None => *copy = None,
    }
}

#[cfg(test)]
mod tests;

//! Keeps the window's pixels up to date, redrawing only the lines that have changed.

use super::canvas::Canvas;
use super::hint::Hint;
use super::keyboard;
use super::layout::{Border, Layout};
use super::panel::Panel;
use crate::machine::{Keys, Picture};

const BACKGROUND: u32 = 0x18181C;

/// All that is shown besides the picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub hint: Hint,
    pub panel: Option<Panel>,
    /// If the keyboard is shown, its keys that are down.
    pub keyboard: Option<Keys>,
    pub border: Border,
    pub scanlines: bool,
}

impl Scene {
    pub fn plain(hint: Hint) -> Self {
        Self { hint, panel: None, keyboard: None, border: Border::Full, scanlines: false }
    }
}

#[derive(Default)]
pub struct View {
    canvas: Canvas,
    drawn: Option<(Box<Picture>, Scene)>,
}

impl View {
    pub fn pixels(&self) -> &[u32] {
        self.canvas.pixels()
    }

    /// Returns whether any pixel may have changed.
    pub fn update(&mut self, size: (usize, usize), picture: &Picture, scene: Scene) -> bool {
        let canvas = &mut self.canvas;
        let layout = Layout::fitting(size, scene.border, scene.keyboard.is_some());
        let same_size = size == (canvas.width(), canvas.height());
        let mut drawn = self.drawn.take().filter(|(_, old_scene)| same_size && *old_scene == scene);
        let is_new = drawn.is_none();
        if is_new {
            canvas.clear(size.0, size.1, BACKGROUND);
            if let (Some((area, scale)), Some(held)) = (layout.keyboard, scene.keyboard) {
                keyboard::draw(canvas, area, scale, held);
            }
            scene.hint.draw(canvas, layout.hint_top, layout.text_scale);
        }
        let (old, scene) = drawn.get_or_insert_with(|| (Picture::blank(), scene));
        let has_changed = is_new || **old != *picture;
        if has_changed {
            let ([columns, lines], scale) = (scene.border.crop(), layout.scale);
            for (row, y) in
                lines.enumerate().filter(|&(_, y)| is_new || !picture.has_same_line(old, y))
            {
                let top = layout.top + (row * scale) as isize;
                canvas.stretch_line(
                    &picture.line(y)[columns.clone()],
                    layout.left,
                    top,
                    scale,
                    layout.bottom,
                );
                if scene.scanlines && scale > 1 {
                    canvas.dim(
                        layout.left,
                        top + scale as isize - 1,
                        columns.len() * scale,
                        layout.bottom,
                    );
                }
            }
            if let Some(panel) = &scene.panel {
                layout.room().draw(panel, canvas);
            }
            (**old).clone_from(picture);
        }
        self.drawn = drawn;
        has_changed
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::machine::PALETTE;
    use crate::testing::Spectrum;
    use crate::ui::window_size;

    fn update(view: &mut View, spectrum: &Spectrum, size: (usize, usize)) -> bool {
        view.update(
            size,
            spectrum.emulator().picture(),
            Scene::plain(Hint::for_emulator(spectrum.emulator())),
        )
    }

    fn drawn(spectrum: &Spectrum, size: (usize, usize)) -> Vec<u32> {
        let mut view = View::default();
        assert!(update(&mut view, spectrum, size));
        view.pixels().to_vec()
    }

    #[test]
    fn each_pixel_is_an_exact_square_and_the_hint_is_below_them_all() {
        let mut spectrum = Spectrum::with_tetris();
        spectrum.run("type RUN 30; wait-for Score; wait 2s");
        assert_eq!(window_size(3, Border::Full), (960, 760));
        for scale in [1, 3] {
            let pixels = drawn(&spectrum, window_size(scale, Border::Full));
            let (screen, below) = pixels.split_at(320 * 240 * scale * scale);
            for (y, row) in screen.chunks(320 * scale).enumerate() {
                let line = spectrum.emulator().picture().line(y / scale);
                assert!(row.iter().enumerate().all(|(x, &pixel)| pixel == line[x / scale]));
            }
            assert!(below.iter().filter(|&&pixel| pixel != BACKGROUND).count() > 500);
        }
    }

    #[test]
    fn with_no_border_and_scanlines_the_window_is_paper_with_every_third_row_dimmed() {
        let spectrum = Spectrum::new();
        let scene = Scene {
            border: Border::None,
            scanlines: true,
            ..Scene::plain(Hint::for_emulator(spectrum.emulator()))
        };
        let mut view = View::default();
        assert_eq!(window_size(3, Border::None), (768, 616));
        view.update((768, 616), spectrum.emulator().picture(), scene);
        assert_eq!(
            [0, 1, 2, 3, 575, 576].map(|y| view.pixels()[y * 768 + 767]),
            [0xD7D7D7, 0xD7D7D7, 0xA2A2A2, 0xD7D7D7, 0xA2A2A2, BACKGROUND]
        );
    }

    #[test]
    fn redrawing_what_changed_gives_the_same_pixels_as_drawing_afresh() {
        let (mut spectrum, mut view, size) = (Spectrum::with_tetris(), View::default(), (700, 500));
        let program = "FOR n=0 TO 99: BORDER RND*7: PRINT FLASH 1;INK RND*7;n;: PLOT n,n: NEXT n";
        spectrum.run(&format!("type {program}"));
        for _ in 0..300 {
            spectrum.emulator_mut().run_frame();
            update(&mut view, &spectrum, size);
            assert!(view.pixels() == drawn(&spectrum, size));
        }
        assert!(!update(&mut view, &spectrum, size));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(24))]

        #[test]
        fn a_window_of_any_size_shows_the_whole_paper_if_it_can(width in 1usize..1300, height in 1usize..900) {
            let mut spectrum = Spectrum::new();
            spectrum.run("type BORDER 1: PAPER 2: CLS: PAUSE 0; wait 20");
            let scale = Layout::fitting((width, height), Border::Full, false).scale;
            let red = drawn(&spectrum, (width, height)).into_iter().filter(|&pixel| pixel == PALETTE[2]).count();
            // The lower screen has the border's colour.
            let is_whole = red == 256 * 176 * scale * scale;
            prop_assert!(is_whole || width < 256 || height < 212);
        }
    }
}

//! Keeps the window's pixels up to date, redrawing only the lines that have changed.

use super::canvas::Canvas;
use super::hint::Hint;
use super::layout::Layout;
use crate::machine::Picture;

const BACKGROUND: u32 = 0x18181C;

#[derive(Default)]
pub struct View {
    canvas: Canvas,
    drawn: Option<(Box<Picture>, Hint)>,
}

impl View {
    pub fn pixels(&self) -> &[u32] {
        self.canvas.pixels()
    }

    /// Returns whether any pixel may have changed.
    pub fn update(
        &mut self,
        (width, height): (usize, usize),
        picture: &Picture,
        hint: Hint,
    ) -> bool {
        let canvas = &mut self.canvas;
        let layout = Layout::fitting(width, height);
        let same_size = (width, height) == (canvas.width(), canvas.height());
        let mut drawn = self.drawn.take().filter(|(_, old_hint)| same_size && *old_hint == hint);
        let is_new = drawn.is_none();
        if is_new {
            canvas.clear(width, height, BACKGROUND);
            hint.draw(canvas, layout.hint_top, layout.text_scale);
        }
        let (old, _) = drawn.get_or_insert_with(|| (Picture::blank(), hint));
        let has_changed = is_new || **old != *picture;
        if has_changed {
            for y in (0..Picture::HEIGHT).filter(|&y| is_new || !picture.has_same_line(old, y)) {
                let top = layout.top + (y * layout.scale) as isize;
                canvas.stretch_line(
                    &picture.line(y),
                    layout.left,
                    top,
                    layout.scale,
                    layout.hint_top,
                );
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
        view.update(size, spectrum.emulator().picture(), Hint::for_emulator(spectrum.emulator()))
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
        assert_eq!(window_size(3), (960, 760));
        for scale in [1, 3] {
            let pixels = drawn(&spectrum, window_size(scale));
            let (screen, below) = pixels.split_at(320 * 240 * scale * scale);
            for (y, row) in screen.chunks(320 * scale).enumerate() {
                let line = spectrum.emulator().picture().line(y / scale);
                assert!(row.iter().enumerate().all(|(x, &pixel)| pixel == line[x / scale]));
            }
            assert!(below.iter().filter(|&&pixel| pixel != BACKGROUND).count() > 500);
        }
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
            let scale = Layout::fitting(width, height).scale;
            let red = drawn(&spectrum, (width, height)).into_iter().filter(|&pixel| pixel == PALETTE[2]).count();
            // The lower screen has the border's colour.
            let is_whole = red == 256 * 176 * scale * scale;
            prop_assert!(is_whole || width < 256 || height < 212);
        }
    }
}

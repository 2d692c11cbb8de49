//! What the window shows, drawn on a slice of pixels: the picture, and the hint below it.

mod canvas;
mod hint;
mod layout;

pub use canvas::Canvas;
pub use hint::Hint;
use layout::Layout;
pub use layout::window_size;

use crate::machine::{PALETTE, Picture};

const BACKGROUND: u32 = 0x18181C;

pub fn draw(canvas: &mut Canvas, picture: &Picture, hint: &Hint) {
    let layout = Layout::fitting(canvas.width(), canvas.height());
    canvas.fill(BACKGROUND);
    for y in 0..Picture::HEIGHT {
        let top = layout.top + (y * layout.scale) as isize;
        let colours = picture.line(y).map(|colour| PALETTE[usize::from(colour)]);
        canvas.stretch_line(&colours, layout.left, top, layout.scale, layout.hint_top);
    }
    hint.draw(canvas, layout.hint_top, layout.text_scale);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::Spectrum;

    fn drawn(spectrum: &Spectrum, width: usize, height: usize) -> Canvas {
        let mut canvas = Canvas::default();
        canvas.resize(width, height);
        draw(&mut canvas, spectrum.emulator().picture(), &Hint::for_emulator(spectrum.emulator()));
        canvas
    }

    #[test]
    fn each_pixel_is_an_exact_square_and_the_hint_is_below_them_all() {
        let mut spectrum = Spectrum::with_tetris();
        spectrum.run("type RUN 30; wait-for Score; wait 2s");
        let (width, height) = window_size(3);
        assert_eq!((width, height), (960, 760));
        let canvas = drawn(&spectrum, width, height);
        let (screen, below) = canvas.pixels().split_at(960 * 720);
        for (y, row) in screen.chunks(960).enumerate() {
            let line = spectrum.emulator().picture().line(y / 3);
            assert!(
                row.iter()
                    .enumerate()
                    .all(|(x, &pixel)| pixel == PALETTE[usize::from(line[x / 3])])
            );
        }
        assert!(below.iter().filter(|&&pixel| pixel != BACKGROUND).count() > 2000);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(24))]

        #[test]
        fn a_window_of_any_size_shows_the_whole_paper_if_it_can(width in 1usize..1300, height in 1usize..900) {
            let mut spectrum = Spectrum::new();
            spectrum.run("type BORDER 1: PAPER 2: CLS: PRINT #0: PAUSE 0; wait 20");
            let canvas = drawn(&spectrum, width, height);
            let scale = Layout::fitting(width, height).scale;
            let red = canvas.pixels().iter().filter(|&&pixel| pixel == PALETTE[2]).count();
            // The lower screen has the border's colour.
            let paper = 256 * 176 * scale * scale;
            prop_assert_eq!(red == paper, width >= 256 && height >= 212);
        }
    }
}

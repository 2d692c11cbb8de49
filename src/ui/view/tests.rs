use proptest::prelude::*;

use super::*;
use crate::hardware::machine::PALETTE;
use crate::testing::Spectrum;
use crate::ui::Area;
use crate::ui::colours::BAR;
use crate::ui::{Border, Scaling};

fn drawn(frames: Frames, size: (usize, usize), scene: Scene) -> Vec<u32> {
    let mut view = View::default();
    assert!(view.update(size, frames, scene));
    view.pixels().to_vec()
}

fn bare(scaling: Scaling, filter: Filter) -> Scene {
    let framing = Framing { scaling, has_hint: false, ..Framing::default() };
    Scene { framing, filter, ..Scene::default() }
}

/// Red paper in a blue border. The two lowest rows of the paper have the border's colour.
fn red_in_blue() -> Picture {
    let mut spectrum = Spectrum::new();
    spectrum.run("type BORDER 1: PAPER 2: CLS: PAUSE 0; wait 20");
    spectrum.emulator().picture().clone()
}

fn plain(attribute: u8) -> Picture {
    Picture::still(&[[0; 6144].as_slice(), &[attribute; 768]].concat(), 0, None)
}

#[test]
fn each_pixel_is_an_exact_square_and_the_hint_is_below_them_all() {
    let mut spectrum = Spectrum::with_tetris();
    spectrum.run("type RUN 30; wait-for Score; wait 2s");
    let picture = spectrum.emulator().picture();
    let hint = Hint::new(spectrum.emulator(), None);
    assert_eq!(Framing::default().window_size(3), (960, 760));
    for scale in [1, 3] {
        let scene = Scene { hint: hint.clone(), ..Scene::default() };
        let pixels = drawn(picture.into(), Framing::default().window_size(scale), scene);
        let (screen, below) = pixels.split_at(320 * 240 * scale * scale);
        for (y, row) in screen.chunks(320 * scale).enumerate() {
            let line = picture.line(y / scale);
            assert!(row.iter().enumerate().all(|(x, &pixel)| pixel == line[x / scale]));
        }
        assert!(below.iter().filter(|&&pixel| pixel != BAR).count() > 500);
    }
}

#[test]
fn with_no_border_and_scanlines_the_window_is_paper_with_every_third_row_dimmed() {
    let framing = Framing { border: Border::None, ..Framing::default() };
    assert_eq!(framing.window_size(3), (768, 616));
    let scene = Scene { framing, filter: Filter::Scanlines, ..Scene::default() };
    let pixels = drawn((&plain(0x38)).into(), (768, 616), scene);
    // Three quarters of 0xD7 is 0xA1.
    let column = [0, 1, 2, 3, 575, 576].map(|y| pixels[y * 768]);
    assert_eq!(column, [0xD7D7D7, 0xD7D7D7, 0xA1A1A1, 0xD7D7D7, 0xA1A1A1, BAR]);
}

#[test]
fn a_full_screen_is_paper_and_border_and_filling_mixes_only_the_edge() {
    let picture = red_in_blue();
    let count = |scaling| {
        let pixels = drawn((&picture).into(), (1920, 1080), bare(scaling, Filter::None));
        [PALETTE[2], PALETTE[1]].map(|colour| pixels.iter().filter(|&&it| it == colour).count())
    };
    assert_eq!(count(Scaling::Whole), [1280 * 880, 1920 * 1080 - 1280 * 880]);
    let [red, blue] = count(Scaling::Fill);
    assert!(red > 1350 * 930 && 1920 * 1080 - red - blue < 2 * (1360 + 935), "{red} {blue}");
}

#[test]
fn blending_gives_the_mean_light_and_a_steady_flicker_is_not_redrawn() {
    let red = plain(0x50);
    let blue = plain(0x48);
    let mut view = View::default();
    let mut show = |newest, previous| {
        let frames = Frames { newest, previous: Some(previous) };
        (view.update((320, 240), frames, bare(Scaling::Whole, Filter::None)), view.pixels()[38_560])
    };
    // Half the light of 255 is 255 over the root of two, which is 0xB4.
    assert_eq!([show(&red, &blue), show(&blue, &red)], [(true, 0xB400B4), (false, 0xB400B4)]);
}

#[test]
fn a_television_has_dark_gaps_and_coloured_stripes() {
    let pixels =
        drawn((&plain(0x38)).into(), (1920, 1080), bare(Scaling::Whole, Filter::Television));
    let red = |x: usize, y: usize| pixels[y * 1920 + x] >> 16;
    assert!(red(960, 540) + 40 < red(960, 542));
    assert!(red(961, 540) + 20 < red(960, 540));
}

#[test]
fn a_television_keeps_every_colour_within_a_tenth_of_its_brightness() {
    for (size, colour) in [(640, 480), (960, 720)]
        .into_iter()
        .flat_map(|size| [1, 6, 7, 12, 15].map(|colour| (size, colour)))
    {
        let pixels =
            drawn((&plain(colour << 3)).into(), size, bare(Scaling::Whole, Filter::Television));
        let middle = Area::of_size(size).centred(360, 360);
        for shift in [16, 8, 0] {
            let sum: u32 =
                middle.places().map(|(x, y)| pixels[y * size.0 + x] >> shift & 0xFF).sum();
            let wanted = PALETTE[usize::from(colour)] >> shift & 0xFF;
            assert!(
                (sum / 360 / 360).abs_diff(wanted) <= wanted / 10,
                "{size:?} {colour}: {}",
                sum / 360 / 360
            );
        }
    }
}

#[test]
fn a_menu_dims_the_game() {
    let scene = Scene { panel: Some(Panel::list("Title", Vec::new(), 0)), ..Scene::default() };
    assert!(drawn((&red_in_blue()).into(), (960, 760), scene)[0] < PALETTE[1] / 2);
}

#[test]
fn redrawing_what_changed_gives_the_same_pixels_as_drawing_afresh() {
    let mut spectrum = Spectrum::new();
    let size = (400, 330);
    let program = "FOR n=0 TO 99: BORDER RND*7: PRINT FLASH 1;INK RND*7;n;: PLOT n,n: NEXT n";
    spectrum.run(&format!("type {program}"));
    let overlaid = Scene {
        marks: vec![Mark::Muted],
        message: Some(Message::error("Long ".repeat(40))),
        ..bare(Scaling::Fill, Filter::Scanlines)
    };
    let scenes = [Scene::default(), overlaid, bare(Scaling::Fill, Filter::Television)];
    let mut views = [(); 3].map(|()| View::default());
    // FLASH changes every 16 frames, so it changes both before blending starts and after.
    for frame in 0..36 {
        let previous = spectrum.emulator().picture().clone();
        spectrum.emulator_mut().run_frame();
        let newest = spectrum.emulator().picture();
        let frames = Frames { newest, previous: (frame >= 18).then_some(&previous) };
        for (view, scene) in views.iter_mut().zip(&scenes) {
            view.update(size, frames, scene.clone());
            assert!(view.pixels() == drawn(frames, size, scene.clone()));
            assert!(!view.update(size, frames, scene.clone()));
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(32))]

    #[test]
    fn a_window_of_any_size_shows_the_whole_paper_if_it_can(width in 1usize..1300, height in 1usize..900) {
        let scale = Layout::fitting((width, height), Framing::default()).scale as usize;
        let pixels = drawn((&plain(0x10)).into(), (width, height), Scene::default());
        let is_whole = pixels.iter().filter(|&&it| it == PALETTE[2]).count() == 256 * 192 * scale * scale;
        prop_assert!(is_whole || width < 256 || height < 212);
    }

    #[test]
    fn anything_can_be_drawn_at_any_size(
        width in prop_oneof![1usize..40, 1usize..900],
        height in prop_oneof![1usize..40, 1usize..700],
        filter in prop::sample::select(&[Filter::None, Filter::Scanlines, Filter::Television]),
        text in ".{0,300}",
    ) {
        let scene = Scene {
            framing: Framing { scaling: Scaling::Fill, has_keyboard: true, ..Framing::default() },
            marks: vec![Mark::Paused, Mark::Speed(None), Mark::Disk],
            message: Some(Message::error(&text)),
            filter,
            ..Scene::default()
        };
        prop_assert_eq!(drawn((&plain(0x10)).into(), (width, height), scene).len(), width * height);
    }
}

//! Draws the picture as real pixels, with kitty's graphics protocol or as sixels. The picture is
//! cut into tiles of whole terminal cells, and only the tiles that have changed are sent.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::sixel;
use crate::ui::cells::{Cell, Grid};
use crate::ui::{Area, Filter, Frames, Framing, Scaling, Scene, View};

/// The size of a tile in terminal cells, as `(columns, rows)`.
const TILE: (usize, usize) = (10, 3);
/// The largest picture, in pixels. A larger one would take too long to encode, so the rest of a
/// larger terminal is left empty.
const LARGEST: (usize, usize) = (1600, 1100);
/// The z-index of our kitty images. It puts them above the text, and distinguishes them from other
/// programs' images. kitty can put an image below the text, but version 0.26 then leaves old
/// characters on the screen.
const DEPTH: i32 = 1982;
/// The colour that stands for a hole in an image, through which a cell's text shows.
const TRANSPARENT: u32 = 0xFE01FD;
/// The id of our first kitty image. It is far from the ids that other programs are likely to use.
const FIRST_IMAGE: u32 = 1_982_000;
/// The most bytes of an image in one of kitty's escape sequences. They make 4,096 characters of base64.
const KITTY_CHUNK: usize = 3072;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Kitty,
    Sixel,
}

pub struct Images {
    pub protocol: Protocol,
    view: View,
    /// The pixels that were last sent to the terminal. `area` is the rectangle of cells that they
    /// cover.
    sent: Vec<u32>,
    area: Area,
}

/// The escape sequence that removes all our images.
pub fn removal(protocol: Protocol) -> String {
    match protocol {
        Protocol::Kitty => format!("\x1b_Ga=d,d=Z,z={DEPTH},q=2\x1b\\"),
        Protocol::Sixel => String::new(),
    }
}

impl Images {
    pub fn new(protocol: Protocol) -> Self {
        Self { protocol, view: View::default(), sent: Vec::new(), area: Area::default() }
    }

    /// Makes the next call to `changes` send every tile. Returns the escape sequence that removes
    /// the old ones.
    pub fn invalidate(&mut self) -> String {
        self.sent.clear();
        removal(self.protocol)
    }

    /// The part of `room` that the image will cover. `rows` is the terminal's height in cells, and
    /// `(across, down)` is a cell's size in pixels.
    pub fn area_in(&self, mut room: Area, rows: usize, (across, down): (usize, usize)) -> Area {
        // Leave out the terminal's last row for sixels, because drawing sixels there makes the
        // terminal scroll.
        room.cut_bottom(usize::from(self.protocol == Protocol::Sixel && room.bottom() == rows));
        room.centred(LARGEST.0 / across, LARGEST.1 / down)
    }

    /// The tiles that must be sent, each as its area in cells and its escape sequence. `(across,
    /// down)` is a cell's size in pixels. `uncovered` lists the cells that have just been blanked
    /// to show pixels.
    pub fn changes(
        &mut self,
        (grid, area): (&Grid, Area),
        (across, down): (usize, usize),
        frames: Frames,
        scene: &Scene,
        uncovered: &[(usize, usize)],
    ) -> Vec<(Area, String)> {
        let size = (area.width * across, area.height * down);
        if size.0 * size.1 == 0 {
            return Vec::new();
        }
        // Sixels have a small palette, so avoid the scaling and the filter that blend pixels into
        // new colours.
        let (scaling, filter) = match (self.protocol, scene.filter) {
            (Protocol::Sixel, Filter::Television) => (Scaling::Whole, Filter::Scanlines),
            (Protocol::Sixel, filter) => (Scaling::Whole, filter),
            (Protocol::Kitty, filter) => (scene.framing.scaling, filter),
        };
        let framing = Framing {
            scaling,
            has_hint: false,
            has_keyboard: false,
            has_printout: false,
            ..scene.framing
        };
        self.view.update(size, frames, Scene { framing, filter, ..Scene::default() });
        let mut pixels = Cow::from(self.view.pixels());
        let is_new =
            std::mem::replace(&mut self.area, area) != area || self.sent.len() != pixels.len();
        let lines = |tile: Area| {
            let (left, top) = ((tile.left - area.left) * across, (tile.top - area.top) * down);
            (top..top + tile.height * down)
                .map(move |y| y * size.0 + left..y * size.0 + left + tile.width * across)
        };
        if self.protocol == Protocol::Kitty {
            for (x, y) in area.places().filter(|&(x, y)| grid.get(x, y) != Some(Cell::PIXELS)) {
                let cell = Area { left: x, top: y, width: 1, height: 1 };
                lines(cell).for_each(|line| pixels.to_mut()[line].fill(TRANSPARENT));
            }
        }
        let is_due = |&tile: &Area| {
            let is_rubbed_out = || uncovered.iter().any(|&(x, y)| tile.contains(x, y));
            is_new
                || lines(tile).any(|line| pixels[line.clone()] != self.sent[line])
                || self.protocol == Protocol::Sixel && is_rubbed_out()
        };
        let mut due: Vec<(u32, Area)> =
            (FIRST_IMAGE..).zip(tiles(area)).filter(|it| is_due(&it.1)).collect();
        if self.protocol == Protocol::Sixel {
            // Merge tiles that are side by side into one image. Unlike kitty images, sixels have no
            // ids to keep apart.
            due.dedup_by(|(_, next), (_, run)| {
                let touches = (run.top, run.right()) == (next.top, next.left);
                run.width += if touches { next.width } else { 0 };
                touches
            });
        }
        let encode = |(number, tile): (u32, Area)| {
            let lines: Vec<&[u32]> = lines(tile).map(|line| &pixels[line]).collect();
            let image = match self.protocol {
                Protocol::Kitty => kitty_image(number, &lines).unwrap_or_default(),
                Protocol::Sixel => sixel::encode(&lines),
            };
            (tile, image)
        };
        let images: Vec<_> = due.into_iter().map(encode).collect();
        if !images.is_empty() {
            pixels[..].clone_into(&mut self.sent);
        }
        images
    }
}

fn tiles(mut area: Area) -> impl Iterator<Item = Area> {
    let bands = std::iter::from_fn(move || Some(area.cut_top(TILE.1)).filter(|it| it.height > 0));
    bands.flat_map(|mut band| {
        std::iter::from_fn(move || Some(band.cut_left(TILE.0)).filter(|it| it.width > 0))
    })
}

/// The escape sequences that show these lines of pixels in kitty, replacing any image whose id is
/// `number`.
fn kitty_image(number: u32, lines: &[&[u32]]) -> anyhow::Result<String> {
    let channels = |pixel: &u32| [16, 8, 0].map(|shift| (pixel >> shift) as u8);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, lines[0].len() as u32, lines.len() as u32);
    encoder.set_color(png::ColorType::Rgb);
    // A PNG's tRNS chunk gives the transparent colour with 16 bits per channel.
    encoder.set_trns(channels(&TRANSPARENT).map(|level| [0, level]).concat());
    encoder.set_filter(png::Filter::Up);
    encoder.set_deflate_compression(png::DeflateCompression::Level(1));
    let bytes: Vec<u8> = lines.iter().flat_map(|line| line.iter().flat_map(channels)).collect();
    encoder.write_header()?.write_image_data(&bytes)?;
    Ok(kitty_transmission(number, &file))
}

/// The escape sequences that send a PNG file to kitty, and show it at the cursor.
fn kitty_transmission(number: u32, png: &[u8]) -> String {
    let mut sequences = String::new();
    let count = png.len().div_ceil(KITTY_CHUNK);
    for (index, chunk) in png.chunks(KITTY_CHUNK).enumerate() {
        sequences += "\x1b_G";
        if index == 0 {
            // Transmit and display (a) a PNG (f) as placement 1 (p), with no reply (q), and leave the
            // cursor where it is (C).
            sequences += &format!("a=T,f=100,i={number},p=1,q=2,z={DEPTH},C=1,");
        }
        sequences += if index + 1 < count { "m=1;" } else { "m=0;" };
        BASE64_STANDARD.encode_string(chunk, &mut sequences);
        sequences += "\x1b\\";
    }
    sequences
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Spectrum;

    #[test]
    fn kitty_gets_a_large_image_in_chunks_and_only_the_last_says_that_it_is_the_end() {
        let chunk = "A".repeat(4096);
        let first = format!("\x1b_Ga=T,f=100,i=7,p=1,q=2,z=1982,C=1,m=1;{chunk}\x1b\\");
        let second = format!("\x1b_Gm=0;{chunk}\x1b\\");
        assert_eq!(kitty_transmission(7, &[0; 2 * KITTY_CHUNK]), first + &second);
    }

    #[test]
    fn kitty_gets_only_the_tile_that_text_covers_with_a_hole_for_the_text() {
        let spectrum = Spectrum::new();
        let area = Area::of_size((40, 30));
        let mut images = Images::new(Protocol::Kitty);
        let mut grid = Grid::new((40, 30));
        let mut changes = |grid: &Grid| {
            let frames = spectrum.emulator().picture().into();
            images.changes((grid, area), (8, 8), frames, &Scene::default(), &[])
        };
        grid.fill(area, Cell::PIXELS);
        assert_eq!([changes(&grid).len(), changes(&grid).len()], [40, 0]);

        grid.set(11, 3, Cell::blank(0));
        let [(tile, command)] = &changes(&grid)[..] else { panic!("one tile has changed") };
        assert_eq!(*tile, Area { left: 10, top: 3, width: 10, height: 3 });
        let payload = command.split_once(';').unwrap().1.trim_end_matches("\x1b\\");
        let file = BASE64_STANDARD.decode(payload).unwrap();
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut pixels = vec![0; 80 * 24 * 4];
        decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
        for (index, pixel) in pixels.chunks(4).enumerate() {
            let is_under_text = (index % 80 / 8, index / 80 / 8) == (1, 0);
            assert_eq!(pixel[3], if is_under_text { 0 } else { 255 }, "{index}");
        }
    }
}

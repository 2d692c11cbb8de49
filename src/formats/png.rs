//! PNG. A picture is written at its natural size, and with its border.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};

use crate::hardware::machine::{Paper, PaperRow, Picture};

const SIGNATURE: &[u8] = b"\x89PNG";

/// Turns colours of the form 0xRRGGBB into three bytes each, red first.
pub(super) fn rgb_bytes(colours: &[u32]) -> Vec<u8> {
    colours.iter().flat_map(|colour| [16, 8, 0].map(|shift| (colour >> shift) as u8)).collect()
}

/// The pixels of a picture and its border, row by row, in the form that `read` returns. With `is_wide`
/// there are twice as many each way, so that a Timex's narrow pixels show and the shape is kept.
pub fn pixels_of(picture: &Picture, is_wide: bool) -> Vec<u32> {
    let lines = 0..Picture::HEIGHT;
    if is_wide {
        lines.flat_map(|y| [picture.wide_line(y); 2]).flatten().collect()
    } else {
        lines.flat_map(|y| picture.line(y)).collect()
    }
}

pub fn write(picture: &Picture) -> Result<Vec<u8>> {
    let is_wide = picture.is_wide();
    write_pixels(Picture::WIDTH << usize::from(is_wide), &pixels_of(picture, is_wide))
}

/// Writes rows of the printer's paper, in black on white.
pub fn write_paper(rows: &[PaperRow]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, Paper::WIDTH as u32, rows.len() as u32);
    encoder.set_depth(png::BitDepth::One);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter(rows.as_flattened().iter().map(|dots| !dots)))?;
    writer.finish()?;
    Ok(file)
}

pub fn write_pixels(width: usize, pixels: &[u32]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb_bytes(pixels))?;
    writer.finish()?;
    Ok(file)
}

pub fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// Decodes a PNG of any colour type. Returns its width and height, and its pixels as 0xRRGGBB. A
/// picture with more than `max_pixels` pixels is refused.
pub fn read(bytes: &[u8], max_pixels: usize) -> Result<((usize, usize), Vec<u32>)> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().context("it is damaged")?;
    let (width, height) = reader.info().size();
    ensure!(
        u64::from(width) * u64::from(height) <= max_pixels as u64,
        "at {width}x{height}, it is too large"
    );
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let channels = reader.next_frame(&mut samples).context("it is damaged")?.color_type.samples();
    let colour = |pixel: &[u8]| match *pixel {
        [red, green, blue, ..] => u32::from_be_bytes([0, red, green, blue]),
        _ => 0x010101 * u32::from(pixel[0]),
    };
    Ok(((width as usize, height as usize), samples.chunks(channels).map(colour).collect()))
}

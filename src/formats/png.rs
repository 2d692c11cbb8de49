//! Writes a picture as a PNG, at its natural size and with its border.

use anyhow::Result;

use crate::machine::Picture;

/// Turns colours of the form 0xRRGGBB into three bytes each, red first.
pub(super) fn rgb_bytes(colours: &[u32]) -> Vec<u8> {
    colours.iter().flat_map(|colour| [16, 8, 0].map(|shift| (colour >> shift) as u8)).collect()
}

pub fn write(picture: &Picture) -> Result<Vec<u8>> {
    let pixels: Vec<u8> = (0..Picture::HEIGHT).flat_map(|y| rgb_bytes(&picture.line(y))).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, Picture::WIDTH as u32, Picture::HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

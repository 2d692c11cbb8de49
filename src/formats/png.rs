//! The picture as a PNG, one pixel to a pixel, border included.

use anyhow::Result;

use crate::machine::Picture;

pub fn write(picture: &Picture) -> Result<Vec<u8>> {
    let pixels: Vec<u8> = (0..Picture::HEIGHT)
        .flat_map(|y| picture.line(y))
        .flat_map(|colour| {
            let [_, red, green, blue] = colour.to_be_bytes();
            [red, green, blue]
        })
        .collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, Picture::WIDTH as u32, Picture::HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}

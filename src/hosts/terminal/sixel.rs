//! Sixels: DEC's way of sending pixels, in which a character is a column of six.
//!
//! An image is sent in bands of six lines, with one pass for each colour in the band. Existing
//! sixel crates first quantise the colours, as for a photograph, which takes far longer than a
//! frame. Our pictures have few colours, and do not need that.

use std::fmt::Write;

const BAND: usize = 6;
const MAX_COLOURS: usize = 256;
const BLANK: u8 = b'?';

pub fn encode(lines: &[&[u32]]) -> String {
    let width = lines.first().map_or(0, |line| line.len());
    // This header asks for square pixels, and for pixels that are not drawn to keep their old colour.
    let mut text = format!("\x1bP9;1q\"1;1;{width};{}", lines.len());
    let mut palette: Vec<u32> = Vec::new();
    for band in lines.chunks(BAND) {
        let mut layers: Vec<(u32, Vec<u8>)> = Vec::new();
        for (bit, line) in band.iter().enumerate() {
            let mut left = 0;
            for run in line.chunk_by(|one, other| one == other) {
                let layer =
                    layers.iter().position(|layer| layer.0 == run[0]).unwrap_or_else(|| {
                        layers.push((run[0], vec![0; width]));
                        layers.len() - 1
                    });
                layers[layer].1[left..][..run.len()].iter_mut().for_each(|it| *it |= 1 << bit);
                left += run.len();
            }
        }
        for (colour, columns) in layers {
            select(colour, &mut palette, &mut text);
            let end = columns.iter().rposition(|&bits| bits != 0).map_or(0, |last| last + 1);
            for run in columns[..end].chunk_by(|one, other| one == other) {
                let sixel = char::from(BLANK + run[0]);
                match run.len() {
                    count @ ..4 => text.extend(std::iter::repeat_n(sixel, count)),
                    count => _ = write!(text, "!{count}{sixel}"),
                }
            }
            text.push('$');
        }
        text.pop();
        text.push('-');
    }
    text.pop();
    text + "\x1b\\"
}

/// Appends the sixel command that selects `colour`, and first defines the colour if it is new. If
/// the palette is full, its last entry is selected instead.
fn select(colour: u32, palette: &mut Vec<u32>, text: &mut String) {
    let known = palette.iter().position(|&it| it == colour);
    let number = known.unwrap_or(palette.len()).min(MAX_COLOURS - 1);
    if known.is_none() && palette.len() < MAX_COLOURS {
        palette.push(colour);
        let [red, green, blue] =
            [16, 8, 0].map(|shift| ((colour >> shift & 0xFF) * 100 + 127) / 255);
        let _ = write!(text, "#{number};2;{red};{green};{blue}");
    }
    let _ = write!(text, "#{number}");
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Worked from the VT330/VT340 manual: `?` is no pixels, and the top pixel is the lowest bit.
    #[test]
    fn bands_colours_and_runs_are_as_dec_defines_them() {
        let (red, blue) = (0xFF0000, 0x0000D7);
        let top = [blue, red, red, red, red, red];
        let lines = [&top[..], &[red; 6], &[red; 6], &[red; 6], &[red; 6], &[red; 6], &[blue; 6]];
        assert_eq!(
            encode(&lines),
            "\x1bP9;1q\"1;1;6;7#0;2;0;0;84#0@$#1;2;100;0;0#1}!5~-#0!6@\x1b\\"
        );
    }
}

//! DejaVu Sans Condensed and Mono, for the text that the ROM's font cannot show: any name, at any size.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, PxScale, PxScaleFont, ScaleFont, point};

use super::text::Ruler;

/// The number of subpixel positions at which a glyph can start. They keep small text evenly spaced.
const PHASES: usize = 4;

/// The faces, in the order of `Face`.
static FACES: LazyLock<[FontRef; 3]> = LazyLock::new(|| {
    [
        dejavu::sans_condensed::regular(),
        dejavu::sans_condensed::bold(),
        dejavu::sans_mono::regular(),
    ]
    .map(|file| FontRef::try_from_slice(file).expect("the fonts are built in"))
});
/// Whether the fonts are built in. The web page writes all its text in HTML, and the fonts would
/// double its size.
const HAS_FACES: bool = !cfg!(target_family = "wasm");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Font {
    /// The size of the em, in pixels.
    pub size: usize,
    face: Face,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Face {
    Plain,
    Bold,
    Fixed,
}

/// A character in a font, at one subpixel position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Glyph {
    font: Font,
    character: char,
    phase: usize,
}

/// One pixel of a glyph: its x and y offsets from the glyph's origin on the baseline, and its
/// coverage.
pub type Dot = (i16, i16, u8);

impl Font {
    pub fn plain(size: usize) -> Self {
        Self { size: size.max(1), face: Face::Plain }
    }

    pub fn bold(size: usize) -> Self {
        Self { size: size.max(1), face: Face::Bold }
    }

    /// A font whose characters are all of one width.
    pub fn fixed(size: usize) -> Self {
        Self { size: size.max(1), face: Face::Fixed }
    }

    pub fn line_height(self) -> usize {
        (self.size * 13).div_ceil(10)
    }

    pub fn capital_height(self) -> usize {
        (self.size * 73 + 50) / 100
    }

    /// This font, made smaller if `text` would be wider than `width`.
    pub fn shrunk_to(self, text: &str, width: usize) -> Self {
        let size = self.size * width / self.width(text).max(1);
        Self { size: size.clamp(1, self.size), ..self }
    }

    /// Each glyph of a line, with the x position of its origin in pixels.
    pub fn glyphs(self, text: &str) -> impl Iterator<Item = (usize, Glyph)> {
        text.chars().scan(0.0, move |pen: &mut f32, character| {
            let position = (*pen * PHASES as f32).round() as usize;
            *pen += self.advance(character);
            Some((position / PHASES, Glyph { font: self, character, phase: position % PHASES }))
        })
    }

    fn face(self) -> Option<PxScaleFont<&'static FontRef<'static>>> {
        let face = if HAS_FACES { &FACES[self.face as usize] } else { return None };
        let height_in_ems = face.height_unscaled() / face.units_per_em().unwrap_or(1.0);
        Some(face.as_scaled(PxScale::from(self.size as f32 * height_in_ems)))
    }
}

impl Ruler for Font {
    fn advance(self, character: char) -> f32 {
        self.face().map_or(0.0, |face| face.h_advance(face.glyph_id(character)))
    }
}

impl Glyph {
    pub fn dots(self) -> Vec<Dot> {
        let mut dots = Vec::new();
        let Some(face) = self.font.face() else { return dots };
        let mut glyph = face.scaled_glyph(self.character);
        glyph.position = point(self.phase as f32 / PHASES as f32, 0.0);
        if let Some(outline) = face.outline_glyph(glyph) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                // Raise partial coverage, because pixels are blended without gamma correction,
                // which makes thin strokes faint.
                let coverage = (255.0 * coverage.powf(0.8)) as u8;
                let (x, y) = (corner.x as i16 + x as i16, corner.y as i16 + y as i16);
                dots.extend((coverage > 0).then_some((x, y, coverage)));
            });
        }
        dots
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_cyrillic_and_our_own_signs_have_glyphs() {
        for font in [Font::plain(12), Font::bold(12)] {
            let lacks = |character: &char| font.face().unwrap().glyph_id(*character).0 == 0;
            let missing: String =
                "Abadía Żółć Диззи Ї £©↑▚ ‹›…●▶←↓→⌘中".chars().filter(lacks).collect();
            assert_eq!(missing, "中");
        }
    }
}

//! Finds the Latin letter that shares a key with a Cyrillic, Greek or Hebrew one.
//!
//! With kitty's keyboard protocol, Ctrl+C on a Russian layout arrives as Ctrl with `с`. The terminal can
//! also send the key's letter in the base layout, but the termina crate drops that.

/// The 26 letter keys of a QWERTY keyboard, row by row.
const LATIN: &str = "qwertyuiopasdfghjklzxcvbnm";
/// What those keys type in the standard layouts: Russian, Ukrainian, Greek and Hebrew. A space stands
/// for a key that types no letter.
const LAYOUTS: [&str; 4] = [
    "йцукенгшщзфывапролдячсмить",
    "йцукенгшщзфівапролдячсмить",
    " ςερτυθιοπασδφγηξκλζχψωβνμ",
    "  קראטוןםפשדגכעיחלךזסבהנמצ",
];

/// The Latin letter on the same key as `character`, or `character` itself if there is none.
pub fn in_latin(character: char) -> char {
    let small = character.to_lowercase().next().unwrap_or(character);
    let on_same_key =
        |layout: &&str| layout.chars().zip(LATIN.chars()).find(|(own, _)| *own == small);
    match LAYOUTS.iter().find_map(on_same_key) {
        Some((_, latin)) if !character.is_ascii() => latin,
        _ => character,
    }
}

//! Turns bytes into text and back, and puts text in Unicode's normal forms.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

#[derive(Clone, Copy)]
pub enum NormalForm {
    /// The composed form, in which a letter and its accent are one character.
    Nfc,
    /// The compatibility form, in which accents are composed with their letters, and a ligature or
    /// a wide letter becomes plain letters.
    Nfkc,
}

/// Text decoded from UTF-8, or from whatever encoding its byte order mark named.
pub struct Decoded {
    /// The text, with U+FFFD in place of any bytes that were not valid.
    pub text: String,
    pub encoding: &'static str,
    pub has_errors: bool,
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let (text, encoding, has_errors) = UTF_8.decode(bytes);
    Decoded { text: text.into_owned(), encoding: encoding.name(), has_errors }
}

/// Wraps a stream so that it yields UTF-8. The input is UTF-8 unless a byte order mark names
/// another encoding. UTF-8 input is passed on without being validated.
pub fn reader(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

pub fn from_windows_1252(bytes: &[u8]) -> String {
    WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
}

/// Encodes text as Windows-1252. A character that the encoding lacks is written as in HTML, such as
/// `&#1046;`.
pub fn to_windows_1252(text: &str) -> Vec<u8> {
    WINDOWS_1252.encode(text).0.into_owned()
}

/// Text in lower case and without its accents, for comparing.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_accent = |it: char| it.general_category_group() == GeneralCategoryGroup::Mark;
    text.nfd().filter(|&it| !is_accent(it)).flat_map(char::to_lowercase).collect()
}

pub fn normalised(text: &str, form: NormalForm) -> String {
    match form {
        NormalForm::Nfc => text.nfc().collect(),
        NormalForm::Nfkc => text.nfkc().collect(),
    }
}

//! The same conversions as `crates.rs`, by the browser.

use std::io::{BufRead, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use wasm_bindgen::prelude::*;

use super::{Decoded, NormalForm};

#[wasm_bindgen]
extern "C" {
    type TextDecoder;
    #[wasm_bindgen(constructor)]
    fn new(encoding: &str) -> TextDecoder;
    #[wasm_bindgen(method)]
    fn decode(this: &TextDecoder, bytes: &[u8]) -> String;

    #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
    fn normalize(text: &str, form: &str) -> String;
}

pub fn decode(bytes: &[u8]) -> Decoded {
    let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
    let text = TextDecoder::new(encoding.name()).decode(bytes);
    let is_utf_8 = encoding == UTF_8;
    let has_errors =
        text.contains(char::REPLACEMENT_CHARACTER) && !(is_utf_8 && str::from_utf8(bytes).is_ok());
    Decoded { text, encoding: encoding.name(), has_errors }
}

/// A page's files are all in memory, so reading one cannot fail or wait.
pub fn reader(mut source: impl Read) -> impl BufRead {
    let mut bytes = Vec::new();
    let _ = source.read_to_end(&mut bytes);
    Cursor::new(if Encoding::for_bom(&bytes).is_some() {
        decode(&bytes).text.into()
    } else {
        bytes
    })
}

pub fn from_windows_1252(bytes: &[u8]) -> String {
    TextDecoder::new("windows-1252").decode(bytes)
}

/// A browser has no encoder for it, so this looks each character up in what the decoder gives.
pub fn to_windows_1252(text: &str) -> Vec<u8> {
    let all = from_windows_1252(&Vec::from_iter(0..=u8::MAX));
    let encode = |character: char| match all.chars().position(|it| it == character) {
        Some(byte) => vec![byte as u8],
        None => format!("&#{};", u32::from(character)).into_bytes(),
    };
    text.chars().flat_map(encode).collect()
}

pub fn normalised(text: &str, form: NormalForm) -> String {
    let name = match form {
        NormalForm::Nfc => "NFC",
        NormalForm::Nfd => "NFD",
        NormalForm::Nfkc => "NFKC",
    };
    normalize(text, name)
}

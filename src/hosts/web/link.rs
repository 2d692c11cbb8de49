//! A listing as the fragment of a link: `#basic=`, and then its UTF-8, packed by zlib and written in
//! the URL alphabet of base64. A fragment is never sent to the server.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};

use crate::formats::LISTING_LIMIT;

const PREFIX: &str = "#basic=";
const DAMAGED: &str = "This link's program is damaged. The link may have been cut short";

pub fn write(listing: &str) -> Result<String> {
    let mut packed = Vec::new();
    ZlibEncoder::new(listing.as_bytes(), Compression::best()).read_to_end(&mut packed)?;
    Ok(format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(packed)))
}

/// Decodes the listing in a link's fragment. Returns `None` for a fragment that does not start with
/// `#basic=`.
pub fn read(fragment: &str) -> Option<Result<String>> {
    // Trim trailing punctuation, which is often copied along with a link at the end of a sentence.
    let code = fragment.strip_prefix(PREFIX)?.trim_end_matches(['.', ',', ')', '!', '?', '=']);
    Some(unpack(code))
}

fn unpack(code: &str) -> Result<String> {
    let packed = URL_SAFE_NO_PAD.decode(code).ok().context(DAMAGED)?;
    let mut bytes = Vec::new();
    let read = ZlibDecoder::new(&packed[..]).take(LISTING_LIMIT as u64 + 1).read_to_end(&mut bytes);
    ensure!(
        bytes.len() <= LISTING_LIMIT,
        "This link's program is larger than a listing's limit of {} MiB",
        LISTING_LIMIT >> 20
    );
    ensure!(read.is_ok() && !packed.is_empty(), DAMAGED);
    String::from_utf8(bytes).ok().context(DAMAGED)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_link_that_python_made_opens() {
        // base64.urlsafe_b64encode(zlib.compress('10 PRINT "£5"\n'.encode()))
        let fragment = "#basic=eJwzNFAICPL0C1FQOrTYVIkLAB-bBBc=";
        assert_eq!(read(fragment).unwrap().unwrap(), "10 PRINT \"£5\"\n");
        assert!(read("#top").is_none());
    }

    #[test]
    fn a_short_link_cannot_unpack_to_fill_memory() {
        let fragment = write(&" ".repeat(LISTING_LIMIT + 1)).unwrap();
        assert!(read(&fragment).unwrap().unwrap_err().to_string().contains("limit of 2 MiB"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_text_comes_back_and_a_link_that_is_cut_short_is_refused(text in ".{0,200}", cut in 1usize..400) {
            let fragment = write(&text).unwrap();
            prop_assert_eq!(read(&format!("{fragment}.")).unwrap().unwrap(), text);
            let end = fragment.len().saturating_sub(cut).max(PREFIX.len());
            prop_assert!(read(&fragment[..end]).unwrap().is_err());
        }
    }
}

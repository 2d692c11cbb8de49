//! Snow: a fault in the picture of the 16K, 48K, 128K and +2.
//!
//! After each opcode fetch the Z80 puts out an address to refresh the memory, with the I register
//! as its high byte and R as its low. If that address is in contended RAM, it can collide with one
//! of the ULA's fetches. Depending on the moment, a cell is then fetched from the wrong address, or
//! the cell before is shown again. The wrong bytes flicker like snow.
//!
//! This follows Weiv's research, as the "Snow effect" page of the redcode/ZXSpectrum wiki gives it.
//! We have had no real machine to compare it with.

use super::memory::Memory;
use super::model::Model;
use super::screen::{FETCH_PERIOD, attribute_address, bitmap_address};
use super::video::Video;

/// The T-states, within the ULA's fetch pattern of eight, at which a memory refresh corrupts the
/// first cell or the second cell of the pair being fetched.
const SPOILS_FIRST: u32 = 2;
const SPOILS_SECOND: u32 = 4;
/// The bits of an address that R supplies.
const REFRESH_BITS: u16 = 0x007F;

/// Corrupts a cell of the picture with snow, if the memory refresh at the address `refresh` collides
/// with a screen fetch. `time` is the last T-state of the opcode fetch that makes the refresh.
pub fn fall(refresh: u16, time: u32, memory: &Memory, model: &Model, video: &mut Video) {
    let beam = model.beam_on_paper(time.wrapping_sub(model.first_contended));
    let Some((line, along)) = beam else { return };
    if !memory.is_contended(refresh) {
        return;
    }
    let first = 2 * (along / FETCH_PERIOD) as usize;
    let addresses = [bitmap_address(line, first), attribute_address(line, first)];
    let (column, addresses) = match along % FETCH_PERIOD {
        SPOILS_FIRST => {
            (first, addresses.map(|address| address & !REFRESH_BITS | refresh & REFRESH_BITS))
        }
        SPOILS_SECOND => (first + 1, addresses),
        _ => return,
    };
    video.fetch_until(memory, model, time + 1);
    video.replace_cell(line, column, addresses.map(|address| memory.screen_from(address)[0]));
}

//! What the window shows, drawn on a slice of pixels: the picture, and the hint below it.

mod canvas;
mod hint;
mod layout;
mod view;

pub use hint::Hint;
pub use layout::window_size;
pub use view::View;

//! A picture in a menu.

use std::fmt;
use std::sync::Arc;

use crate::formats::{Image, Screen};

/// A shared image. Two are equal only if one is a clone of the other, so comparing them is quick.
#[derive(Clone)]
pub struct Thumbnail(Arc<Image>);

impl Thumbnail {
    pub fn new(image: Image) -> Self {
        Self(Arc::new(image))
    }

    pub fn of_screen(screen: &Screen) -> Self {
        Self::new(Image::of_paper(&screen.picture()))
    }

    pub fn image(&self) -> &Image {
        &self.0
    }
}

impl PartialEq for Thumbnail {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Thumbnail {}

impl fmt::Debug for Thumbnail {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Thumbnail")
    }
}

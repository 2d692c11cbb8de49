//! Sinclair BASIC as text and as bytes.

pub mod charset;
pub mod keywords;
pub mod spelling;

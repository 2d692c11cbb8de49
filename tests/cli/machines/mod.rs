//! The models, their add-ons, their sound, and choosing between them.

mod add_ons;
mod choosing;
mod hardware;
mod models;
mod pentagons;
mod printer;
mod sound;
mod timex;

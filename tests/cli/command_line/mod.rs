//! Arguments, subcommands, scripts, and the files that they write.

mod arguments;
mod commands;
mod losses;
mod manual;
mod scripts;
#[cfg(unix)]
mod writes;

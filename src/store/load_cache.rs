//! Keeps what opening a game has found, so that the next opening need not try it or load it.
//!
//! A file is the digest of all the rest, then a line of JSON, and then any loaded machine as an SZX
//! with no tape. Its name comes from all that decides the result, including this build's own code. So
//! no file is ever read by a build that would have written it differently.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cache_folder::CacheFolder;
use super::files::Files;
use crate::emulator::LoadedMachine;
use crate::formats::{digest, szx};
use crate::hardware::tape::{Bookmark, Levels, Route};
use crate::session::{LoadKey, LoadResult};
use crate::trials::machine::Verdict;

#[derive(Clone)]
pub struct LoadCache(CacheFolder);

#[derive(Serialize, Deserialize)]
struct Header {
    verdict: Option<Verdict>,
    tape: TapePosition,
}

/// The fields of a `Bookmark`.
#[derive(Default, Serialize, Deserialize)]
struct TapePosition {
    block: usize,
    repeat: Option<(usize, u16)>,
    call: Option<(usize, u16)>,
    next_high: bool,
    open: Option<bool>,
    elapsed: u64,
}

impl LoadCache {
    /// `cache_folder` is the host's folder for all of spectris's caches, and `limit` is a number of games.
    pub fn new(files: Files, cache_folder: &Path, limit: usize) -> Self {
        Self(CacheFolder::new(files, cache_folder.join("loads"), "load", limit))
    }

    pub fn get(&self, key: LoadKey) -> Option<LoadResult> {
        decode(&self.0.get(file_key(key))?)
    }

    pub fn put(&self, key: LoadKey, result: &LoadResult) {
        // A machine that the file would not give back exactly is better loaded again.
        let file = encode(result).filter(|file| decode(file).as_ref() == Some(result));
        if let Some(file) = file {
            self.0.put(file_key(key), &file);
        }
    }
}

fn file_key(key: LoadKey) -> u64 {
    digest(format!("{} {}", env!("LOADING_CODE_DIGEST"), key.0).as_bytes())
}

fn encode(LoadResult { verdict, loaded }: &LoadResult) -> Option<Vec<u8>> {
    let Bookmark { route, levels, elapsed } = loaded.as_ref().map(|it| it.tape).unwrap_or_default();
    let Route { block, repeat, call } = route;
    let Levels { next_high, open } = levels;
    let tape = TapePosition { block, repeat, call, next_high, open, elapsed };
    let mut contents = serde_json::to_vec(&Header { verdict: *verdict, tape }).ok()?;
    contents.push(b'\n');
    if let Some(loaded) = loaded {
        contents.extend(szx::write(&loaded.snapshot).ok()?.0);
    }
    Some([&digest(&contents).to_le_bytes(), &contents[..]].concat())
}

fn decode(file: &[u8]) -> Option<LoadResult> {
    let (stored_digest, contents) = file.split_first_chunk()?;
    if u64::from_le_bytes(*stored_digest) != digest(contents) {
        return None;
    }
    let (header, machine) = contents.split_at(contents.iter().position(|&byte| byte == b'\n')? + 1);
    let Header { verdict, tape } = serde_json::from_slice(header).ok()?;
    if machine.is_empty() {
        return Some(LoadResult { verdict, loaded: None });
    }
    let TapePosition { block, repeat, call, next_high, open, elapsed } = tape;
    let route = Route { block, repeat, call };
    let tape = Bookmark { route, levels: Levels { next_high, open }, elapsed };
    let snapshot = szx::read(machine).ok()?.value;
    Some(LoadResult { verdict, loaded: Some(Arc::new(LoadedMachine { snapshot, tape })) })
}

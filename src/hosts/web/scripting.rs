//! Runs script steps in a page, either on the machine that the page shows, or on a fresh machine as
//! `--headless` does.

use anyhow::Result;
use wasm_bindgen::prelude::*;

use super::Page;
use super::store::Store;
use crate::script::{Collector, Launch, Runner, Script};
use crate::session::{Config, InCharge, Session};
use crate::store::files::Files;

#[wasm_bindgen]
impl Page {
    /// Runs steps at top speed, and returns what they print.
    pub fn run(&mut self, steps: Vec<String>) -> Result<String, String> {
        let printed = run(&steps, None, self.memory, &mut self.session);
        self.session.put_in_charge(InCharge::Player);
        printed.map_err(|error| format!("{error:#}"))
    }
}

/// Does what `spectris FILE --headless -e STEP...` does, with the files of `store`.
#[wasm_bindgen(js_name = runHeadless)]
pub fn run_headless(
    store: &Store,
    file: Option<String>,
    steps: Vec<String>,
) -> Result<String, String> {
    let mut session = Session::new(Config { keeps_history: true, ..Config::default() });
    let launch = file.map(|file| Launch::new(store.memory, file.as_ref(), None, false));
    let printed = run(&steps, launch, store.memory, &mut session);
    let ended = session.stop_capture();
    ended.and(printed).map_err(|error| format!("{error:#}"))
}

fn run(
    steps: &[String],
    launch: Option<Launch>,
    files: Files,
    session: &mut Session,
) -> Result<String> {
    let mut script = Script::default();
    steps.iter().try_for_each(|step| script.add_step(step))?;
    let mut host = Collector { files: Some(files), ..Collector::default() };
    let mut runner = Runner::new(Script::default(), None);
    runner.start(&[], launch, session, &mut host)?;
    runner.run_whole(script, session, &mut host)?;
    Ok(host.printed)
}

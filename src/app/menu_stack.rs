//! The menus that are open, one on top of another, and what the file browser remembers.

use std::path::{Path, PathBuf};

use crate::ui::{Action, Menu, Panel};

pub struct MenuStack {
    /// The open menus, each with its panel. The last is the one on top.
    open: Vec<(Menu, Panel)>,
    /// The folder in which the file browser opens next. Browsing changes it, and so does opening a game.
    folder: PathBuf,
    /// The action to retry once the user has picked the TR-DOS ROM.
    awaiting_tr_dos: Option<Action>,
}

impl MenuStack {
    pub fn new(folder: PathBuf) -> Self {
        Self { open: Vec::new(), folder, awaiting_tr_dos: None }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn contains(&self, menu: &Menu) -> bool {
        self.open.iter().any(|(open, _)| open == menu)
    }

    pub fn top(&self) -> Option<&Menu> {
        self.open.last().map(|(menu, _)| menu)
    }

    pub fn top_panel(&self) -> Option<&Panel> {
        self.open.last().map(|(_, panel)| panel)
    }

    pub fn top_panel_mut(&mut self) -> Option<&mut Panel> {
        self.open.last_mut().map(|(_, panel)| panel)
    }

    /// The panel of a menu that is open, even if it is not on top.
    pub fn panel_of(&mut self, menu: &Menu) -> Option<&mut Panel> {
        self.open.iter_mut().find(|(open, _)| open == menu).map(|(_, panel)| panel)
    }

    /// Opens a menu on top of the others. A folder's listing replaces the listing that it was
    /// opened from.
    pub fn push(&mut self, menu: Menu, panel: Panel) {
        if let Menu::Files { folder: Some(folder), .. } = &menu {
            self.folder.clone_from(folder);
            self.open.pop_if(|(top, _)| matches!(top, Menu::Files { .. }));
        }
        self.open.push((menu, panel));
    }

    pub fn close_top(&mut self) {
        self.open.pop();
        if self.is_empty() {
            self.close_all();
        }
    }

    pub fn close(&mut self, menu: &Menu) {
        self.open.retain(|(open, _)| open != menu);
    }

    pub fn close_all(&mut self) {
        self.open.clear();
        self.awaiting_tr_dos = None;
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn set_folder(&mut self, folder: &Path) {
        folder.clone_into(&mut self.folder);
    }

    /// Records that the file browser is open to find the TR-DOS ROM, which `action` needs.
    pub fn await_tr_dos(&mut self, action: Action) {
        self.awaiting_tr_dos = Some(action);
    }

    pub fn is_awaiting_tr_dos(&self) -> bool {
        self.awaiting_tr_dos.is_some()
    }

    pub fn take_action_awaiting_tr_dos(&mut self) -> Option<Action> {
        self.awaiting_tr_dos.take()
    }
}

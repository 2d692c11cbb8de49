//! The pictures of files that a panel shows. The panel says which it wants, and is given them as they
//! are found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::grid::GridLayout;
use super::placing::PanelLayout;
use super::{Filmstrip, Form, MenuEntry, Panel, Preview};
use crate::ui::layout::Layout;
use crate::ui::thumbnail::Thumbnail;

/// The most tiles that are taken to be in view, whatever a host says.
const MAX_IN_VIEW: usize = 60;

/// The picture of each game or inlay that has been found, by its path.
pub type FilePictures = Arc<BTreeMap<PathBuf, Thumbnail>>;

/// What a list has beside it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Beside {
    #[default]
    Nothing,
    /// The picture of the file that is selected.
    Selection,
    /// The pictures of these files, one above another.
    Files(Vec<PathBuf>),
    /// The picture of a past moment, with a filmstrip below both it and the list.
    Filmstrip(Filmstrip),
}

impl Panel {
    /// The files whose pictures are in view.
    pub fn files_in_view(&self, layout: &Layout) -> Vec<&Path> {
        let file_of = |index| self.entry(index)?.action.file();
        match (&self.form, self.viewport) {
            (Form::Grid, Some(view)) => {
                (view.first..).take(view.count.min(MAX_IN_VIEW)).filter_map(file_of).collect()
            }
            (Form::Grid, None) => {
                let grid = GridLayout::of(self, &PanelLayout::of(self, layout));
                grid.tiles().take(MAX_IN_VIEW).filter_map(|(index, _)| file_of(index)).collect()
            }
            _ => self.files_beside().into_iter().flatten().collect(),
        }
    }

    pub fn set_pictures(&mut self, pictures: FilePictures) {
        self.pictures = pictures;
    }

    /// What to draw in each of the places beside the list. A place is `None` while it has no picture.
    pub fn pictures_beside(&self) -> Vec<Option<&Thumbnail>> {
        if let Some(filmstrip) = self.filmstrip() {
            return vec![Some(&filmstrip.picture)];
        }
        self.files_beside().into_iter().map(|file| self.pictures.get(file?)).collect()
    }

    pub fn filmstrip(&self) -> Option<&Filmstrip> {
        if let Beside::Filmstrip(filmstrip) = &self.beside { Some(filmstrip) } else { None }
    }

    /// The picture for an entry's row or tile.
    pub fn picture_of<'a>(&'a self, entry: &'a MenuEntry) -> Option<&'a Thumbnail> {
        match &entry.preview {
            Preview::Of(thumbnail) => Some(thumbnail),
            _ => self.pictures.get(entry.action.file()?),
        }
    }

    fn files_beside(&self) -> Vec<Option<&Path>> {
        match &self.beside {
            Beside::Selection if self.form == Form::List => {
                vec![self.selection().and_then(|it| it.action.file())]
            }
            Beside::Files(files) => files.iter().map(|file| Some(file.as_path())).collect(),
            _ => Vec::new(),
        }
    }
}

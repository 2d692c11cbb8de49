//! The menus of saves: a game's slots, all its versions, and every game that has any.

use super::calendar::{self, Calendar};
use crate::store::{Catalogue, Slot, Store, Version, VersionKind, files};
use crate::trials::screen;
use crate::ui::{Action, Menu, MenuEntry, Panel, Preview, Purpose, Thumbnail, VersionList};

/// The suffix for any text about a save that was made by another version of the game.
pub const EARLIER_VERSION: &str = ", from an earlier version";
/// The number of versions on a page. A long list is split into pages because each row's picture has
/// to be read from its file.
const PAGE_LENGTH: usize = 40;
const NO_GAME: &str = "BASIC, with no game open";

pub struct SaveMenus<'a> {
    pub store: &'a Store,
    pub calendar: Calendar,
}

impl SaveMenus<'_> {
    /// The menu of slots to save in. The first empty numbered slot is selected, or else the oldest.
    pub fn slots(&self, catalogue: &Catalogue) -> Panel {
        let held = |slot| catalogue.slot_history(slot).first().copied();
        let entry = |slot: Slot| match held(slot) {
            Some(version) => self.entry(version, catalogue, Action::SaveSlot(slot)),
            None => MenuEntry {
                preview: Preview::Blank,
                ..MenuEntry::new(slot.to_string(), "empty", Action::SaveSlot(slot))
            },
        };
        let numbered = Slot::all().enumerate().filter(|(_, slot)| *slot != Slot::Quick);
        let oldest = numbered.min_by_key(|&(_, slot)| held(slot).map(|version| version.date));
        Panel::list("Save", Slot::all().map(entry).collect(), oldest.map_or(0, |(row, _)| row))
            .with_subtitle("Overwritten saves are kept")
    }

    /// A page of a game's versions. The resume point and the slots come first, and then all the
    /// others from the newest back.
    pub fn versions(&self, catalogue: &Catalogue, list: VersionList) -> Panel {
        let mut rows = current_versions(catalogue);
        let newest = (0..rows.len()).max_by_key(|&row| rows[row].date);
        let others = catalogue.versions().iter().filter(|version| !rows.contains(version));
        rows.extend(others.collect::<Vec<_>>());

        let game = catalogue.game().map(|game| &**game);
        let action = |version: &Version| match list.purpose {
            Purpose::Load => Action::LoadVersion(version.clone().into(), list.game),
            Purpose::Export => Action::Export(version.clone().into(), files::stem_of_game(game)),
        };
        let page = rows.iter().skip(list.skipped).take(PAGE_LENGTH);
        let mut entries: Vec<_> = page.map(|it| self.entry(it, catalogue, action(it))).collect();
        let skipped = list.skipped + PAGE_LENGTH;
        if rows.len() > skipped {
            let more = Action::Show(Menu::Versions(VersionList { skipped, ..list }));
            entries.push(MenuEntry::new(
                "Older versions...",
                (rows.len() - skipped).to_string(),
                more,
            ));
        }
        if list.game.is_none() && list.skipped == 0 {
            let games = Action::Show(Menu::SavedGames(list.purpose));
            entries.push(MenuEntry::new("Saves of other games...", "", games));
        }
        let name = game.map_or(NO_GAME.to_owned(), |game| files::name(&game.path));
        let subtitle = if rows.is_empty() { format!("{name}: no saves yet") } else { name };
        let selected = if list.skipped == 0 { newest.unwrap_or(0) } else { 0 };
        Panel::list(title(list.purpose), entries, selected).with_subtitle(subtitle)
    }

    /// Every game that has a save, starting with the one that was saved last.
    pub fn games(&self, purpose: Purpose) -> Panel {
        let mut entries = Vec::new();
        for game in self.store.saved_games() {
            let name = match &game.name[..] {
                "" if game.id == Default::default() => NO_GAME,
                "" => "A game whose name is not known",
                name => name,
            };
            let list = VersionList { game: Some(game.id), purpose, skipped: 0 };
            let date = self.calendar.date(game.last_saved);
            entries.push(MenuEntry::new(name, date, Action::Show(Menu::Versions(list))));
        }
        if entries.is_empty() {
            entries.push(MenuEntry::new("Nothing has been saved yet", "", Action::Back));
        }
        Panel::list(title(purpose), entries, 0).with_subtitle("Every game that has a save")
    }

    fn entry(&self, version: &Version, catalogue: &Catalogue, action: Action) -> MenuEntry {
        let date = self.calendar.date(version.date);
        let note = match version.played {
            Some(played) => format!("{date}, {}", calendar::length(played)),
            None => date,
        };
        let saved = format!("Saved {}", self.calendar.age(version.date));
        let help = match version.played {
            Some(played) => format!("{saved}, after {} of play.", calendar::length(played)),
            None => format!("{saved}, by an earlier release of spectris."),
        };
        let media = self.store.read_for_picture(version);
        let screen = media.as_ref().and_then(screen::stored_in);
        let preview = screen.map_or(Preview::Blank, |it| Preview::Of(Thumbnail::of_screen(&it)));
        MenuEntry {
            preview,
            ..MenuEntry::new(label(version, catalogue), note, action).with_help(help)
        }
    }
}

fn title(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Load => "Load",
        Purpose::Export => "Export",
    }
}

/// The version that Resume loads, and the version that each slot holds.
fn current_versions(catalogue: &Catalogue) -> Vec<&Version> {
    let slots = Slot::all().map(|slot| catalogue.slot_history(slot));
    let histories = [catalogue.resume_points()].into_iter().chain(slots);
    histories.filter_map(|history| history.first().copied()).collect()
}

fn label(version: &Version, catalogue: &Catalogue) -> String {
    let is_current = current_versions(catalogue).contains(&version);
    let mut label = match &version.kind {
        VersionKind::Slot(slot) if is_current => slot.to_string(),
        VersionKind::Slot(slot) => format!("{slot}, saved over"),
        VersionKind::Undone => "A save that you undid".to_owned(),
        kind if kind.is_resume_point() && is_current => "Where you left off".to_owned(),
        VersionKind::Left if catalogue.resume_points().is_empty() => "With a printout".to_owned(),
        VersionKind::Left => "Left another time".to_owned(),
        VersionKind::BeforeLoad => "Before a load".to_owned(),
        VersionKind::AfterReset => "After a reset".to_owned(),
        VersionKind::Disk(disk) if disk.was_blank => "A disk that was blank".to_owned(),
        VersionKind::Disk(_) => match catalogue.disk_name(version) {
            Some(name) => format!("Disk: {name}"),
            None => "The disk".to_owned(),
        },
        VersionKind::Tape(name) => format!("Tape: {name}"),
    };
    if version.kind.is_unfinished() {
        label += ", half written";
    }
    if catalogue.is_from_earlier_version(version) {
        label += EARLIER_VERSION;
    }
    label
}

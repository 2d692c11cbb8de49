//! Shows a profile as tables of text.

use std::fmt::Write;

use super::labels::Labels;
use super::profile::{Grouping, Profile, Row, Tally};
use super::view::with_place;
use crate::hardware::machine::Machine;

/// How many rows a table has, unless the user asks for more or fewer.
pub const USUAL_ROWS: usize = 20;
/// The length of the longest bar in a table.
const BAR_LENGTH: f64 = 20.0;
/// The number of characters of source that a row shows.
const EXCERPT: usize = 36;

/// Shows the `most_rows` rows that took the most time. By lines, a program that has both BASIC and
/// assembly gets a table for each.
pub fn tables(
    profile: &Profile,
    grouping: Grouping,
    most_rows: usize,
    machine: &Machine,
    labels: &Labels,
) -> String {
    let table_by = |grouping| table(profile, grouping, most_rows, machine, labels);
    match grouping {
        Grouping::Lines if profile.has_source_lines(labels) => {
            let basic = profile.has_basic_lines().then(|| table_by(Grouping::Lines) + "\n");
            basic.unwrap_or_default() + &table_by(Grouping::SourceLines)
        }
        _ => table_by(grouping),
    }
}

fn table(
    profile: &Profile,
    grouping: Grouping,
    most_rows: usize,
    machine: &Machine,
    labels: &Labels,
) -> String {
    let heading = match grouping {
        Grouping::Lines | Grouping::SourceLines => "line",
        Grouping::Statements => "statement",
        Grouping::Labels => "label",
        Grouping::Calls => "routine",
    };
    let mut rows = profile.rows(grouping, machine, labels);
    let most = rows.first().map_or(1, |row| row.tally.t_states);
    let hidden = rows.split_off(most_rows.min(rows.len()));
    let hidden_name = format!("({} more)", hidden.len());
    let names = rows.iter().map(|row| &row.name[..]).chain([heading, "total"]);
    let names = names.chain(hidden.first().map(|_| &hidden_name[..]));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0).min(40);
    let total = profile.total();
    let figures = |t_states: u64| {
        let seconds = t_states as f64 / f64::from(machine.model().clock_hz);
        let share = 100.0 * t_states as f64 / total.max(1) as f64;
        format!("{t_states:>11} {seconds:>8.3} {share:>5.1}%")
    };
    let mut table = format!("{heading:width$}    T-states  seconds  share    count\n");
    for Row { name, tally: Tally { t_states, count }, text, basic_line } in rows {
        let bar = "#".repeat((BAR_LENGTH * t_states as f64 / most as f64).round() as usize);
        let text: String = text.chars().take(EXCERPT).collect();
        let mut row = format!("{name:width$} {} {count:>8}  {bar:20}  {text}", figures(t_states));
        if let Some(line) = basic_line {
            row = with_place(row, line, labels);
        }
        let _ = writeln!(table, "{}", row.trim_end());
    }
    // A routine's time includes that of the routines that it calls, so their times cannot be added up.
    if grouping == Grouping::Calls && !hidden.is_empty() {
        let _ = writeln!(table, "{hidden_name}");
    } else if !hidden.is_empty() {
        let rest = hidden.iter().map(|row| row.tally.t_states).sum();
        let _ = writeln!(table, "{hidden_name:width$} {}", figures(rest));
    }
    let _ = writeln!(table, "{:width$} {}", "total", figures(total));
    let idle: Vec<String> = profile.never_ran(machine).iter().map(u16::to_string).collect();
    if matches!(grouping, Grouping::Lines | Grouping::Statements) && !idle.is_empty() {
        let _ = writeln!(table, "never ran: {}", idle.join(" "));
    }
    table
}

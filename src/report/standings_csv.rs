//! The rating list as CSV.

use std::io::{self, Write};

use crate::standings::{Standing, Summary};
use crate::table;
use crate::util::text::spreadsheet_cell;

/// A heading, and the cell below it for an engine.
type Column = (&'static str, fn(&Standing) -> String);

const COLUMNS: &[Column] = &[
    ("rank", |it| it.rank.to_string()),
    ("name", |it| spreadsheet_cell(&it.name).into_owned()),
    ("group", |it| it.group.to_string()),
    ("elo", |it| decimal(it.rating.elo.value, 3)),
    ("se", |it| decimal(it.rating.se, 3)),
    ("elo_low", |it| decimal(it.rating.elo.low, 3)),
    ("elo_high", |it| decimal(it.rating.elo.high, 3)),
    ("games", |it| it.record.games.to_string()),
    ("wins", |it| it.record.wins.to_string()),
    ("draws", |it| it.record.draws.to_string()),
    ("losses", |it| it.record.losses.to_string()),
    ("forfeits", |it| it.forfeits.to_string()),
    ("score", |it| decimal(it.score, 6)),
    ("draw_rate", |it| decimal(it.draw_rate.value, 6)),
    ("draw_rate_low", |it| decimal(it.draw_rate.low, 6)),
    ("draw_rate_high", |it| decimal(it.draw_rate.high, 6)),
    ("mean_move_us", |it| {
        decimal(it.time.map(|time| time.mean_us), 1)
    }),
    ("mean_nodes", |it| decimal(it.mean_nodes, 1)),
    ("mean_depth", |it| decimal(it.mean_depth, 1)),
    ("bound", |it| it.rating.bound.map_or("", Into::into).into()),
];

pub fn write(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let mut text = table::join(COLUMNS.iter().map(|(heading, _)| heading), b',');
    for engine in &summary.engines {
        text += &table::join(COLUMNS.iter().map(|(_, cell)| cell(engine)), b',');
    }
    out.write_all(text.as_bytes())
}

/// Empty for a figure that does not exist, and never `-0.000`.
pub(super) fn decimal(figure: Option<f64>, places: i32) -> String {
    let scale = 10_f64.powi(places);
    let rounded = figure.map(|figure| (figure * scale).round() / scale + 0.0);
    rounded.map_or_else(String::new, |figure| {
        format!("{figure:.0$}", places as usize)
    })
}

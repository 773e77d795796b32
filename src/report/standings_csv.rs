//! The rating list as CSV.

use std::io::{self, Write};

use crate::standings::Summary;
use crate::util::text::spreadsheet_cell;

const HEADER: [&str; 20] = [
    "rank",
    "name",
    "group",
    "elo",
    "se",
    "elo_low",
    "elo_high",
    "games",
    "wins",
    "draws",
    "losses",
    "forfeits",
    "score",
    "draw_rate",
    "draw_rate_low",
    "draw_rate_high",
    "mean_move_us",
    "mean_nodes",
    "mean_depth",
    "bound",
];

pub fn write(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    // Written to memory first: the csv crate would hide a closed pipe inside an error of its own.
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(HEADER)?;
    for engine in &summary.engines {
        let (rating, record, draws) = (engine.rating, engine.record, engine.draw_rate);
        let mut row = vec![
            engine.rank.to_string(),
            spreadsheet_cell(&engine.name).into_owned(),
            engine.group.to_string(),
        ];
        row.extend(
            [rating.elo.value, rating.se, rating.elo.low, rating.elo.high]
                .map(|elo| decimal(elo, 3)),
        );
        row.extend(
            [
                record.games,
                record.wins,
                record.draws,
                record.losses,
                engine.forfeits,
            ]
            .map(|count| count.to_string()),
        );
        row.extend(
            [engine.score, draws.value, draws.low, draws.high].map(|share| decimal(share, 6)),
        );
        row.push(decimal(engine.time.map(|time| time.mean_us), 1));
        row.extend([engine.mean_nodes, engine.mean_depth].map(|mean| decimal(mean, 1)));
        row.push(rating.bound.map_or("", Into::into).to_owned());
        table.write_record(row)?;
    }
    table.flush()?;
    out.write_all(table.get_ref())
}

/// Empty for a figure that does not exist, and never `-0.000`.
pub(super) fn decimal(figure: Option<f64>, places: i32) -> String {
    let scale = 10_f64.powi(places);
    let rounded = figure.map(|figure| (figure * scale).round() / scale + 0.0);
    rounded.map_or_else(String::new, |figure| {
        format!("{figure:.0$}", places as usize)
    })
}

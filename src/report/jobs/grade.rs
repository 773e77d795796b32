//! An engine's grade on the suite.

use std::io::{self, Write};

use crate::report::Table;
use crate::report::words::{percent, rate};
use crate::results::analysis::{Grade, Graded, Tally};
use crate::util::text::{count, printable, thousands};

/// The grade, with so many of its worst `misses`.
pub fn write(graded: &Graded, misses: usize, out: &mut dyn Write) -> io::Result<()> {
    let Grade {
        overall,
        phases,
        chance,
        ..
    } = &graded.grade;
    let names = phases.keys().map(|phase| phase.in_words()).chain(["all"]);
    let each = |cell: fn(&Tally) -> String| phases.values().chain([overall]).map(cell);
    let mut table = Table::default();
    table
        .words("Phase", names.map(str::to_owned))
        .figures("Right", each(|tally| thousands(tally.right)))
        .figures("Positions", each(|tally| thousands(tally.positions)))
        .words(
            "Accuracy (95% interval)",
            each(|tally| rate(tally.accuracy)),
        );
    let name = printable(&graded.engine);
    writeln!(out, "{name}, with {}\n\n{table}", graded.limits)?;
    let worst = &graded.grade.misses[..misses.min(graded.grade.misses.len())];
    if !worst.is_empty() {
        writeln!(out, "The worst misses; `fourney solve MOVES` shows one")?;
        for miss in worst {
            writeln!(
                out,
                "  {}: column {} {}",
                miss.moves,
                miss.column,
                miss.mistake.in_words()
            )?;
        }
        writeln!(out)?;
    }
    writeln!(
        out,
        "{name} found a right move in {} of the positions; a random column scores {}.",
        rate(overall.accuracy),
        percent(*chance)
    )
}

/// What makes the grade say less than it seems to.
pub fn warnings(graded: &Graded) -> impl Iterator<Item = String> {
    let faults = &graded.grade.faults;
    let unanswered = faults.first().map(|first| {
        format!(
            "{} got no legal move in time, which counts as wrong; at {} the engine {}",
            count(faults.len() as u64, "position"),
            first.moves,
            first.detail
        )
    });
    let late = (graded.overruns > 0).then(|| {
        format!(
            "{} took longer than the budget, which flatters the grade; `--movetime` enforces one",
            count(graded.overruns, "answer")
        )
    });
    unanswered.into_iter().chain(late)
}

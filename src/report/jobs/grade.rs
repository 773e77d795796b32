//! An engine's grade on a suite.

use std::io::{self, Write};

use crate::analysis::{Grade, Graded};
use crate::game::Notation;
use crate::report::Table;
use crate::report::words::{list, percent, rate};
use crate::util::text::{count, printable, thousands};

pub const FLATTERY: &str = "a suite of one version's own mistakes flatters any other version: even a weaker one mends some, and there is little to break; grade without `--suite`, or run `fourney gate`, to learn which is better";

/// The grade, with so many of its worst `misses`.
pub fn write(graded: &Graded, misses: usize, out: &mut dyn Write) -> io::Result<()> {
    let Grade {
        overall,
        phases,
        chance,
        ..
    } = &graded.grade;
    let rows = phases.iter().map(|(phase, it)| (phase.in_words(), it));
    let table = Table::of(rows.chain([("all", overall)]))
        .words("Phase", |(name, _)| name)
        .figures("Right", |(_, it)| it.right)
        .figures("Positions", |(_, it)| it.positions)
        .words("Accuracy (95% interval)", |(_, it)| rate(it.accuracy))
        .build();
    let name = printable(&graded.engine);
    let heading = match (graded.limits, &graded.grade.source.file) {
        (None, _) => format!("The answers in {name}"),
        (Some(limits), None) => format!("{name}, with {limits}"),
        (Some(limits), Some(file)) => format!("{name} on {}, with {limits}", printable(file)),
    };
    writeln!(out, "{heading}\n\n{table}")?;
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
    write_left_out(&graded.grade, out)?;
    writeln!(
        out,
        "{name} found a right move in {} of the positions; a random column scores {}.",
        rate(overall.accuracy),
        percent(*chance)
    )
}

/// The rows of the user's file that do not count.
pub fn write_left_out(grade: &Grade, out: &mut dyn Write) -> io::Result<()> {
    let reasons = [
        (
            grade.source.without_mistake,
            "position",
            " where no move can be wrong",
        ),
        (
            grade.source.repeats,
            "row",
            " with the position of an earlier one",
        ),
    ];
    let reasons = reasons.into_iter().filter(|&(rows, ..)| rows > 0);
    let left_out = list(reasons.map(|(rows, noun, why)| count(rows, noun) + why));
    left_out.map_or(Ok(()), |rows| writeln!(out, "Left out: {rows}."))
}

/// Whether the grade reaches the `least` accuracy that was asked for.
pub fn write_verdict(graded: &Graded, least: f64, out: &mut dyn Write) -> io::Result<()> {
    let (verdict, relation) = match graded.grade.reaches(least) {
        true => ("Pass", "reaches"),
        false => ("Fail", "is below"),
    };
    let [right, positions] =
        [graded.grade.overall.right, graded.grade.overall.positions].map(thousands);
    writeln!(
        out,
        "{verdict}: {right} of {positions} {relation} the minimum of {}.",
        percent(least)
    )
}

/// What makes the grade say less than it seems to.
pub fn warnings(graded: &Graded) -> impl Iterator<Item = String> {
    let flattery = graded
        .grade
        .source
        .is_of_mistakes
        .then(|| FLATTERY.to_owned());
    conduct(graded).chain(flattery)
}

/// The warnings about the engine itself.
pub fn conduct(graded: &Graded) -> impl Iterator<Item = String> {
    let in_time = graded.limits.map_or("", |_| " in time");
    let faults = &graded.grade.faults;
    let who = graded.limits.map_or("the file", |_| "the engine");
    let has_illegal = faults.iter().any(|it| it.detail.contains("illegal"));
    let hint = match graded.notation.filter(|_| has_illegal) {
        Some(Notation::FromOne) => "; if it counts columns from 0, give --notation 0-6",
        Some(Notation::FromZero) => "; if it counts columns from 1, leave out --notation",
        _ => "",
    };
    let unanswered = faults.first().map(|first| {
        format!(
            "{} got no legal move{in_time}, which counts as wrong; at {} {who} {}{hint}",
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

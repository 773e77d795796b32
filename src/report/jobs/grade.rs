//! An engine's grade on a suite.

use crate::analysis::{Grade, Graded};
use crate::game::Notation;
use crate::report::words::{list, percent, rate};
use crate::report::{Document, Table};
use crate::util::text::{count, thousands};

pub const FLATTERY: &str = "a suite of one version's own mistakes flatters any other version: even a weaker one mends some, and there is little to break; grade without `--suite`, or run `fourney gate`, to learn which is better";

/// The grade, with up to `shown` of its worst misses.
pub fn report(graded: &Graded, shown: usize) -> Document {
    let (name, grade) = (&graded.engine, &graded.grade);
    let mut text = Document::titled(match (graded.limits, &grade.source.file) {
        (None, _) => format!("The answers in {name}"),
        (Some(limits), None) => format!("{name}, with {limits}"),
        (Some(limits), Some(file)) => format!("{name} on {file}, with {limits}"),
    });
    let rows = grade
        .phases
        .iter()
        .map(|(phase, it)| (phase.in_words(), it));
    let table = Table::of(rows.chain([("all", &grade.overall)]))
        .words("Phase", |(name, _)| name)
        .figures("Right", |(_, it)| it.right)
        .figures("Positions", |(_, it)| it.positions)
        .words("Accuracy (95% interval)", |(_, it)| rate(it.accuracy));
    text.table("", table.build());
    if shown > 0 && !grade.misses.is_empty() {
        text.line("The worst misses; `fourney solve MOVES` shows one");
        for miss in grade.misses.iter().take(shown) {
            let mistake = miss.mistake.in_words();
            text.line(format!(
                "  {}: column {} {mistake}",
                miss.moves, miss.column
            ));
        }
        text.line("");
    }
    add_left_out(&mut text, grade);
    text.line(format!(
        "{name} found a right move in {} of the positions; a random column scores {}.",
        rate(grade.overall.accuracy),
        percent(grade.chance)
    ));
    text
}

/// Says which rows of the user's file do not count.
pub fn add_left_out(text: &mut Document, Grade { source, .. }: &Grade) {
    let reason = |rows, noun, why| (rows > 0).then(|| format!("{} {why}", count(rows, noun)));
    let reasons = [
        reason(
            source.without_mistake,
            "position",
            "where no move can be wrong",
        ),
        reason(source.repeats, "row", "with the position of an earlier one"),
    ];
    if let Some(rows) = list(reasons.into_iter().flatten()) {
        text.line(format!("Left out: {rows}."));
    }
}

/// Says whether the grade reaches the minimum accuracy, `least`.
pub fn verdict(grade: &Grade, least: f64) -> String {
    let [right, all] = [grade.overall.right, grade.overall.positions].map(thousands);
    let minimum = percent(least);
    match grade.reaches(least) {
        true => format!("Pass: {right} of {all} reaches the minimum of {minimum}."),
        false => format!("Fail: {right} of {all} is below the minimum of {minimum}."),
    }
}

/// The reasons why the grade may mislead.
pub fn warnings(graded: &Graded) -> Vec<String> {
    let flattery = (graded.grade.source.is_of_mistakes).then(|| FLATTERY.to_owned());
    conduct(graded).chain(flattery).collect()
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

//! Two engines' grades on one suite.

use std::io::{self, Write};

use super::grade;
use super::mistakes::any_of;
use crate::analysis::{AnswerChange, Comparison, Graded, Version};
use crate::game::Column;
use crate::report::Table;
use crate::report::words::rate;
use crate::util::text::{count, printable, thousands};

/// Lists so many `shown` of the positions that were mended, and of those that broke.
pub fn write(
    old: &Graded,
    new: &Graded,
    comparison: &Comparison,
    shown: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let table = Table::of([("old", old), ("new", new)])
        .words("", |(role, _)| role)
        .names("Engine", |(_, it)| &*it.engine)
        .figures("Right", |(_, it)| it.grade.overall.right)
        .words("Accuracy (95% interval)", |(_, it)| {
            rate(it.grade.overall.accuracy)
        })
        .build();
    let positions = count(new.grade.overall.positions, "position");
    let file = new.grade.source.file.as_deref();
    let limits = match [old, new].map(|it| it.limits.map_or_else(String::new, |it| it.to_string()))
    {
        [old, new] if old == new => old,
        [old, new] => format!("{old} for the old and {new} for the new"),
    };
    writeln!(
        out,
        "{positions} of {}, with {limits}\n\n{table}",
        printable(file.unwrap_or("the bundled suite"))
    )?;
    write_changes("Mended", &comparison.mended, shown, out)?;
    write_changes("Broken", &comparison.broken, shown, out)?;
    grade::write_left_out(&new.grade, out)?;
    writeln!(out, "{}", printable(&conclusion(old, new, comparison)))
}

fn write_changes(
    title: &str,
    changes: &[AnswerChange],
    shown: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    match changes.len().min(shown) {
        0 => return Ok(()),
        all if all == changes.len() => writeln!(out, "{title}")?,
        some => writeln!(
            out,
            "{title}, the first {some} of {}",
            thousands(changes.len() as u64)
        )?,
    }
    let played = |column: Option<Column>| any_of(column.as_slice());
    for AnswerChange {
        moves, old, new, ..
    } in changes.iter().take(shown)
    {
        writeln!(
            out,
            "  {moves}: {} before, {} now",
            played(*old),
            played(*new)
        )?;
    }
    writeln!(out)
}

fn conclusion(old: &Graded, new: &Graded, comparison: &Comparison) -> String {
    let changes = format!(
        "{} mended {} and broke {}",
        new.engine,
        count(comparison.mended.len() as u64, "position"),
        thousands(comparison.broken.len() as u64)
    );
    let test = match comparison.p_value {
        ..0.001 => "paired test, p < 0.001".to_owned(),
        chance => format!("paired test, p = {chance:.3}"),
    };
    let finding = match comparison.better {
        None => "which chance could explain".to_owned(),
        Some(_) if comparison.flatters => "which is more than chance, but on a suite of mistakes does not show which engine is better".to_owned(),
        Some(Version::New) => format!("so it is more accurate here than {}", old.engine),
        Some(Version::Old) => format!("so it is less accurate here than {}", old.engine),
    };
    format!("{changes}, {finding} ({test}).")
}

pub fn warnings(
    old: &Graded,
    new: &Graded,
    comparison: &Comparison,
) -> impl Iterator<Item = String> {
    let of = |it: &Graded| -> Vec<_> {
        grade::conduct(it)
            .map(|warning| format!("{}: {warning}", it.engine))
            .collect()
    };
    let flattery = comparison.flatters.then(|| grade::FLATTERY.to_owned());
    of(old).into_iter().chain(of(new)).chain(flattery)
}

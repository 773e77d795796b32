//! A suite of the user's own, and moves that were made elsewhere.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::Path;

use super::{Answer, Problem, Suite, SuiteSource};
use crate::analysis::solution::{each_move_list, solve_in_order};
use crate::analysis::table::SCORES;
use crate::error::{Error, Result};
use crate::events::Event;
use crate::game::{Column, History, NotAMove, Notation};
use crate::solver::{DEFAULT_MEMORY, Score, Solver};
use crate::table::{Lines, Row, cell};
use crate::util::text::{count, thousands};

/// The column that marks a suite of mistakes.
pub const MISTAKE_OF: &str = "mistake_of";
/// Headers of the column of answers. The first counts whatever else there is.
const ANSWERS: [&str; 5] = ["answer", "move", "column", "action", "prediction"];
const MOST_POSITIONS: usize = 5_000_000;

type Scores = [Option<Score>; 7];

impl Suite {
    pub fn read(path: &Path, on_event: &mut dyn FnMut(Event)) -> Result<Self> {
        Ok(read(path, on_event, |_, _| Ok(()))?.0)
    }

    /// A file's positions, with the answer that it gives to each.
    pub fn with_answers(
        path: &Path,
        notation: Notation,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<(Self, Vec<Answer>)> {
        read(path, on_event, |moves, row| answer(moves, row, notation))
    }
}

/// Keeps the first row of each position that has a way to go wrong, with what `more` reads in it.
fn read<T>(
    path: &Path,
    on_event: &mut dyn FnMut(Event),
    more: impl Fn(&History, &Row) -> Result<T>,
) -> Result<(Suite, Vec<T>)> {
    let lines = Lines::open("the positions", path)?;
    let solver = Solver::new(DEFAULT_MEMORY)?;
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    let mut source = SuiteSource {
        file: Some(path.to_string_lossy().into_owned()),
        ..SuiteSource::default()
    };
    let notice = each_move_list(lines, |moves, row| {
        if rows.len() == MOST_POSITIONS {
            let limit = thousands(MOST_POSITIONS as u64);
            let error = Error::new(format!(
                "the file has more than the limit of {limit} positions"
            ));
            return Err(row.blame(error.remedy("take a sample of it")));
        }
        source.is_of_mistakes = row.get(MISTAKE_OF).is_some();
        let scores = scores(&moves, row, &solver).map_err(|error| row.blame(error))?;
        let read = (
            moves,
            scores,
            more(&moves, row).map_err(|error| row.blame(error))?,
        );
        match seen.insert(moves.position().key()) {
            true => rows.push(read),
            false => source.repeats += 1,
        }
        Ok(())
    })?;
    if let Some(notice) = notice {
        on_event(notice.into());
    }

    let unsolved = rows.iter_mut().filter(|(_, scores, _)| scores.is_none());
    let (positions, mut slots): (Vec<_>, Vec<_>) = unsolved.map(|row| (row.0, &mut row.1)).unzip();
    let threads = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let solved = solve_in_order(
        &solver,
        threads,
        positions.into_iter(),
        true,
        |index, it| {
            *slots[index] = it.columns;
            on_event(Event::step(index as u64 + 1, slots.len() as u64));
            Ok(())
        },
    );
    solved.map_err(|error| error.into_error("read the positions", path))?;

    let distinct = rows.len();
    let problems = rows.into_iter().filter_map(|(moves, columns, more)| {
        let columns = columns?;
        let problem = Problem { moves, columns };
        (problem.held().len() < moves.position().legal().count()).then_some((problem, more))
    });
    let (problems, more): (Vec<_>, Vec<_>) = problems.unzip();
    source.without_mistake = (distinct - problems.len()) as u64;
    if problems.is_empty() {
        let cause = match distinct {
            0 => "the file has no position".into(),
            _ => format!(
                "no move can be wrong in its {}",
                count(distinct as u64, "position")
            ),
        };
        return Err(Error::new(cause)
            .in_file(path)
            .remedy("`fourney positions` and `fourney analyze --mistakes` make such files"));
    }
    Ok((Suite { problems, source }, more))
}

/// The scores that a row gives, if it does. Only what takes no search is checked.
fn scores(moves: &History, row: &Row, solver: &Solver) -> Result<Option<Scores>> {
    let is_blank = |cell: &str| ["", "."].contains(&cell) || cell::is_missing(cell);
    let given: Option<Vec<_>> = SCORES.iter().map(|name| row.get(name)).collect();
    let Some(given) = given.filter(|given| !given.iter().all(|cell| is_blank(cell))) else {
        return Ok(None);
    };
    let mut scores = Scores::default();
    for (column, cell) in Column::ALL.into_iter().zip(given) {
        let score = cell::small_integer(cell).and_then(|number| Score::try_from(number).ok());
        let is_possible = match moves.position().after(column) {
            Ok(next) => {
                let bounds = -solver.at_a_glance(&next);
                score.is_some_and(|score| (bounds.low..=bounds.high).contains(&score))
            }
            Err(_) => is_blank(cell),
        };
        if !is_possible {
            let cause = format!("`{cell}` cannot be the score of column {column} here");
            return Err(Error::new(cause).remedy(
                "remove or rename the columns col1 to col7, and the positions are solved",
            ));
        }
        scores[column.index()] = score;
    }
    Ok(Some(scores))
}

fn answer(moves: &History, row: &Row, notation: Notation) -> Result<Answer> {
    let found: Vec<_> = ANSWERS.iter().filter_map(|name| row.get(name)).collect();
    let cell = match (row.get(ANSWERS[0]), found.as_slice()) {
        (Some(cell), _) | (None, &[cell]) => cell,
        (None, []) => {
            let error = Error::new("the file has no column of answers");
            return Err(error.remedy("put a header such as `moves,answer` above the columns"));
        }
        (None, _) => {
            let error = Error::new("more than one column could hold the answers");
            return Err(error.remedy("name the right one `answer`"));
        }
    };
    if cell.is_empty() || cell::is_missing(cell) {
        return Ok(Err("gave no answer".into()));
    }
    let word = cell::small_integer(cell).map_or(cell.to_owned(), |number| number.to_string());
    match column(&word, moves, notation) {
        Ok(column) => Ok(match moves.position().after(column) {
            Ok(_) => Ok(column),
            Err(why) => Err(format!("made an illegal move: {why}")),
        }),
        Err(NotAMove::WrongRow) => Ok(Err("named a cell where the disc would not land".into())),
        Err(_) => {
            let cause = format!(
                "the answer `{cell}` is no column in the notation {}",
                notation.name()
            );
            let fits = |it: &Notation| column(&word, moves, *it).is_ok();
            let remedy = match Notation::ALL.into_iter().find(fits) {
                Some(other) => format!("correct it, or give `--notation {}`", other.name()),
                None => "correct it, or leave it empty, which counts as wrong".into(),
            };
            Err(Error::new(cause).remedy(remedy))
        }
    }
}

fn column(word: &str, moves: &History, notation: Notation) -> Result<Column, NotAMove> {
    let played = notation.read(word.as_bytes(), moves.position())?;
    played.column().ok_or(NotAMove::Text)
}

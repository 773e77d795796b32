//! One game, as `show` draws it.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::board::{self, Board};
use super::line;
use crate::analysis::{GameView, GradedMove};
use crate::game::{BySide, History, Side, shape};
use crate::model::Outcome;
use crate::util::text::printable;

fn name(game: &GameView, side: Side) -> String {
    match &game.record {
        Some(record) => format!(
            "{} as {}",
            printable(&record.players[side]),
            board::player(side)
        ),
        None => board::player(side),
    }
}

pub fn write(game: &GameView, out: &mut dyn Write) -> io::Result<()> {
    if let Some(record) = &game.record {
        writeln!(
            out,
            "Game {}: {} against {}, from {}\n",
            record.game,
            name(game, Side::Red),
            name(game, Side::Yellow),
            match record.opening.is_empty() {
                true => "the empty board".to_owned(),
                false => format!("the opening {}", record.opening),
            }
        )?;
    }
    let rules = game.moves.rules();
    if !rules.is_standard() {
        writeln!(out, "Rules: {}.\n", rules.in_words())?;
    }
    let board = Board::with_threats(game.moves, game.deciding().map(|graded| graded.number));
    writeln!(out, "{board}\nMoves: {}", game.moves)?;
    match game
        .record
        .as_ref()
        .filter(|record| record.moves == game.moves)
        .map(|record| &record.outcome)
    {
        Some(Outcome::Forfeit {
            loser,
            fault,
            detail,
        }) => {
            writeln!(
                out,
                "Forfeited by {} ({}): {}",
                name(game, *loser),
                fault.name(),
                printable(detail)
            )?;
        }
        Some(Outcome::Unfinished {
            result: Some(winner),
        }) => {
            let result = winner.map_or("a draw".into(), |side| {
                format!("a win for {}", name(game, side))
            });
            writeln!(out, "The moves stop here, and the file records {result}.")?;
        }
        _ => writeln!(out, "{}.", board::state(game.moves))?,
    }
    game.graded_moves()
        .map_or(Ok(()), |moves| write_mistakes(game, moves, out))?;
    let deciding = game.deciding().map(|it| game.moves.prefix(it.number));
    let is_threatened =
        |moves: History| Side::BOTH.map(|side| moves.position().threats(side)) != [0; 2];
    if is_threatened(game.moves) || deciding.is_some_and(is_threatened) {
        writeln!(out, "\n{}", board::THREATS)?;
    }
    Ok(())
}

fn write_mistakes(game: &GameView, moves: &[GradedMove], out: &mut dyn Write) -> io::Result<()> {
    let Some(first) = moves.first() else {
        return Ok(());
    };
    let start = first.before.in_words(first.number - 1);
    writeln!(
        out,
        "\nWith perfect play from move {}, {} {start}.",
        first.number, first.side
    )?;
    if moves.iter().all(|graded| graded.mistake.is_none()) {
        let last = moves.last().map_or(first.number, |graded| graded.number);
        return writeln!(out, "Neither side made a mistake up to move {last}.");
    }
    for graded in moves {
        if let Some(mistake) = &graded.mistake {
            writeln!(
                out,
                "  Move {:>2}, column {}: {} {}.",
                graded.number,
                graded.column,
                graded.side,
                mistake.in_words()
            )?;
            if let Some(cause) = mistake.cause_in_words() {
                writeln!(out, "    {cause}")?;
            }
        }
    }
    if let Some(GradedMove {
        number,
        side,
        mistake: Some(mistake),
        ..
    }) = game.deciding()
    {
        let moves = game.moves.prefix(*number);
        writeln!(
            out,
            "\nMove {number} (?), by {}, decided the game; ^ would have held.\n",
            name(game, *side)
        )?;
        let mut board = Board::with_threats(moves, Some(*number));
        board.pointed = &mistake.held;
        write!(out, "{board}")?;
        line::write_brief(mistake, out)?;
    }
    Ok(())
}

/// The board has its top row first, and the `result` is that of the board as shown.
pub fn json(game: &GameView) -> Value {
    let (position, rules) = (game.moves.position(), game.moves.rules());
    let discs = |row| Vec::from_iter(rules.columns().map(|column| position.disc(column, row)));
    let cell = |(column, row): (_, usize)| json!({"column": column, "row": row + 1});
    let cells = |set| Vec::from_iter(shape::places(rules, set).map(cell));
    let mut json = json!({
        "moves": game.moves,
        "rules": rules,
        "board": Vec::from_iter((0..rules.height()).rev().map(discs)),
        "to_move": position.end().is_none().then(|| position.to_move()),
        "result": position.end().map(|end| Outcome::Board(end).result()),
        "winning_cells": cells(position.winning_cells()),
        "threats": BySide::from_fn(|side| cells(position.threats(side))),
        "record": game.record,
        "analysis": game.graded_moves(),
        "deciding_move": game.deciding().map(|graded| graded.number),
    });
    if rules.is_standard()
        && let Value::Object(keys) = &mut json
    {
        keys.shift_remove("rules");
    }
    json
}

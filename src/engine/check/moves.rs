//! Trials of whether an engine plays legal moves.

use super::finding::Verdict;
use super::positions::{after, extend, filled, leaving};
use super::subject::{Subject, request};
use crate::engine::protocol::Request;
use crate::error::Result;
use crate::game::{Column, Moves, Side};
use crate::storage::schema::Protocol;
use crate::util::random::Random;

const FULL_COLUMN: &str = "choose only among the columns that hold fewer than six discs";

/// Asks each of `requests`, as far as the first bad answer.
fn all_legal(
    subject: &mut Subject,
    requests: impl IntoIterator<Item = Request>,
    remedy: &str,
    success: &str,
) -> Result<Verdict> {
    for request in requests {
        if let Err(verdict) = subject.ask(&request, remedy)? {
            return Ok(verdict);
        }
    }
    Ok(Verdict::pass(success))
}

pub fn empty_board(subject: &mut Subject) -> Result<Verdict> {
    let remedy = match subject.spec.protocol {
        Protocol::Line => "read `-` as a game with no moves, and keep reading until the input ends",
        Protocol::Ugi | Protocol::Uci => {
            "see that its `options` select Connect Four, and that it accepts `position startpos` with no moves"
        }
        Protocol::Kaggle => "return a column from 0 to 6, as an integer",
    };
    let requests = [request(Moves::default())];
    all_legal(subject, requests, remedy, "it opens a game")
}

pub fn full_columns(subject: &mut Subject) -> Result<Verdict> {
    let order = Column::CENTRE_FIRST;
    let sets = [&order[..1], &order[..3], &order[5..], &order[..5]];
    let requests = sets.map(|columns| request(filled(columns)));
    all_legal(subject, requests, FULL_COLUMN, "it avoids them")
}

pub fn one_legal_column(subject: &mut Subject) -> Result<Verdict> {
    let requests = Column::ALL.map(|open| request(leaving(open)));
    let remedy = format!("{FULL_COLUMN}, and play one even when all of them lose");
    all_legal(subject, requests, &remedy, "it finds each of the seven")
}

/// A whole game as each colour, against an opponent that puts off winning.
pub fn both_colours(subject: &mut Subject) -> Result<Verdict> {
    let mut random = Random::new(&[]);
    for side in Side::BOTH {
        let remedy = format!("it was playing {side}; send it the request below by hand to see why");
        let mut game = Some(after(usize::from(side == Side::Yellow)));
        while let Some(moves) = game {
            let new_game = moves.len() < 2;
            let request = Request {
                new_game,
                ..request(moves)
            };
            let played = match subject.ask(&request, &remedy)? {
                Ok(answer) => moves.then(answer.column).ok(),
                Err(verdict) => return Ok(verdict),
            };
            game = played.and_then(|moves| extend(&moves, &Column::ALL, &mut random));
        }
    }
    Ok(Verdict::pass("it plays a game as red and one as yellow"))
}

pub fn unrelated_positions(subject: &mut Subject) -> Result<Verdict> {
    // Kaggle promises an agent that its globals last for one game and no longer.
    let new_game = subject.spec.protocol == Protocol::Kaggle;
    let late_and_early = |open: Column| [leaving(open), after(2 + open.index())];
    let games = Column::ALL.into_iter().step_by(2).flat_map(late_and_early);
    all_legal(
        subject,
        games.map(|moves| Request {
            new_game,
            ..request(moves)
        }),
        "build the board afresh from each request, which need not follow from the last",
        "it keeps no board between requests",
    )
}

//! Trials of a site's bot. They are whole games, since it may know only what it has seen played.

use std::time::Duration;

use super::finding::{Status, Verdict};
use super::subject::{Subject, request};
use crate::error::Result;
use crate::game::clock::brief;
use crate::game::{History, Side};
use crate::probe::board_trial::ignores_board;
use crate::probe::scripted_games::{self, Style, Turn};

/// A game with a late move is played again, since a busy machine can make any bot late once.
const TRIES: u64 = 4;

/// The bot's moves in a game, or the verdict on a bad answer.
fn game(
    subject: &mut Subject,
    side: Side,
    style: Style,
    seed: u64,
) -> Result<Result<Vec<Turn>, Verdict>> {
    let bout = scripted_games::play(&mut subject.session, side, style, seed)?;
    let Some((request, forfeit)) = bout.forfeit else {
        return Ok(Ok(bout.turns));
    };
    let remedy = match style {
        Style::Steals => {
            "after the last action -2, its first disc is the opponent's, and no disc was added"
                .into()
        }
        _ => format!(
            "answer with a column that has room, counted from 0; it was playing {side}, after the moves {}",
            request.moves
        ),
    };
    subject.judge(&forfeit, &request, &remedy).map(Err)
}

pub fn both_colours(subject: &mut Subject) -> Result<Verdict> {
    for side in Side::BOTH {
        if let Err(verdict) = game(subject, side, Style::Fills, 0)? {
            return Ok(verdict);
        }
    }
    Ok(Verdict::pass("it plays a game as red and one as yellow"))
}

pub fn steal(subject: &mut Subject) -> Result<Verdict> {
    let failure = game(subject, Side::Red, Style::Steals, 0)?.err();
    Ok(failure.unwrap_or_else(|| Verdict::pass("it plays on after its disc is stolen")))
}

pub fn openings(subject: &mut Subject) -> Result<Verdict> {
    const REMEDY: &str = "its games will all begin on the empty board, where they may repeat; to use a \
                          book, build its board from the rows, at least on its first turn; if it does, set `reads-board = true`";
    let evidence = match subject.spec.needs_empty_board() {
        true => Some("has `reads-board = false`".into()),
        false => ignores_board(&mut subject.session)?,
    };
    subject.reads_board = Some(evidence.is_none());
    Ok(match evidence {
        None => Verdict::pass("it can start from an opening"),
        Some(evidence) => {
            let detail = format!("it follows the game by the last action alone: it {evidence}");
            Verdict::new(Status::Warn, detail).remedy(REMEDY)
        }
    })
}

pub fn stray_output(subject: &mut Subject) -> Result<Verdict> {
    const REMEDY: &str = "print one line for each turn, and anything else to standard error";
    let request = request(History::new(subject.spec.rules));
    if let Err(verdict) = subject.ask(&request, REMEDY)? {
        return Ok(verdict);
    }
    match subject.session.listen(Duration::from_millis(150))? {
        Ok(()) => Ok(Verdict::pass("it prints one reply for each turn")),
        Err(forfeit) => subject.judge(&forfeit, &request, REMEDY),
    }
}

pub fn budget(subject: &mut Subject) -> Result<Verdict> {
    let limits = subject.spec.limits;
    if limits.time.is_none() {
        let detail = "its protocol has no words for a depth or a count of nodes";
        return Ok(Verdict::new(Status::Warn, detail)
            .remedy("it will take the time that it takes on its site, up to --timeout"));
    }
    let mut detail = String::new();
    for seed in 0..TRIES {
        let turns = match game(subject, Side::Red, Style::Fills, seed)? {
            Ok(turns) => turns,
            Err(verdict) => return Ok(verdict),
        };
        let Some(late) = turns.iter().find(|turn| turn.elapsed > turn.allowed) else {
            let [first, later] = [&turns[..1], &turns[1..]]
                .map(|turns| brief(turns.iter().map(|it| it.elapsed).max().unwrap_or_default()));
            return Ok(Verdict::pass(format!(
                "in time, with {first} for its first move and up to {later} after"
            )));
        };
        let (took, allowed) = (brief(late.elapsed), brief(late.allowed));
        detail = format!(
            "under {limits}, it was late in all of {TRIES} games, last with {took} where {allowed} were allowed"
        );
    }
    Ok(Verdict::fail(
        detail,
        "stop searching sooner, or give it the time that it is written for; on a busy machine, raise --margin",
    ))
}

pub fn determinism(subject: &mut Subject) -> Result<Verdict> {
    let mut games = Vec::new();
    for _ in 0..2 {
        match game(subject, Side::Yellow, Style::Fills, 1)? {
            Ok(turns) => games.push(Vec::from_iter(turns.iter().map(|turn| turn.played))),
            Err(verdict) => return Ok(verdict),
        }
    }
    subject.deterministic = Some(games[0] == games[1]);
    Ok(Verdict::pass(match games[0] == games[1] {
        true => "deterministic: it played one game twice",
        false => "not deterministic: a repeated game went another way",
    }))
}

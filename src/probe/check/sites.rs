//! Trials of a site's bot. They are whole games, since it may know only what it has seen played.

use super::finding::{Status, Tried, Verdict};
use super::moves::LEGAL_REMEDY;
use super::subject::Subject;
use crate::game::Side;
use crate::probe::board_trial::ignores_board;
use crate::probe::scripted_games::{Script, Style};

pub fn steal(subject: &mut Subject) -> Tried {
    const REMEDY: &str =
        "after the last action -2, its first disc is the opponent's, and no disc was added";
    subject.play(
        Script::new(Side::Red, Style::Steals, 0, subject.clock()),
        REMEDY,
    )?;
    Ok(Verdict::pass("it plays on after its disc is stolen"))
}

pub fn openings(subject: &mut Subject) -> Tried {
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

pub fn determinism(subject: &mut Subject) -> Tried {
    let script = Script::new(Side::Yellow, Style::Fills, 1, subject.clock());
    let mut games = Vec::new();
    for _ in 0..2 {
        let turns = subject.play(script, LEGAL_REMEDY)?;
        games.push(Vec::from_iter(turns.iter().map(|turn| turn.played)));
    }
    subject.deterministic = Some(games[0] == games[1]);
    Ok(Verdict::pass(match games[0] == games[1] {
        true => "deterministic: it played one game twice",
        false => "not deterministic: a repeated game went another way",
    }))
}

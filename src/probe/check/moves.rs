//! Trials of whether an engine plays legal moves.

use super::finding::{Mistake, Tried, Verdict};
use super::mistakes;
use super::subject::{Subject, request};
use crate::engine::{evidence, remedy};
use crate::game::samples::{after, filled, leaving};
use crate::game::{Column, History, Rules, Side};
use crate::model::{Fault, Protocol};
use crate::probe::scripted_games::{Script, Style};
use crate::protocol::Request;
use crate::util::text::in_letters;

/// For a bad answer in a scripted game.
pub const LEGAL_REMEDY: &str = "answer with a column that has room, and send it the request below by hand to see why it did not";

fn full_column_remedy(rules: Rules) -> String {
    let height = in_letters(rules.height());
    format!("choose only among the columns that hold fewer than {height} discs")
}

/// Asks each of `requests`, as far as the first bad answer.
fn all_legal(
    subject: &mut Subject,
    requests: impl IntoIterator<Item = Request>,
    remedy: &str,
    success: &str,
) -> Tried {
    for request in requests {
        subject.ask(&request, remedy)?;
    }
    Ok(Verdict::pass(success))
}

pub fn rules(subject: &mut Subject) -> Tried {
    let rules = subject.spec.rules;
    let Err(forfeit) = subject.session.try_rules()? else {
        return Ok(Verdict::pass(format!(
            "it shows no sign of ignoring {rules}"
        )));
    };
    subject.is_hopeless = true;
    let log = subject.session.log();
    // A bot that knows the rules fails here too if it counts from 0, or prints what it should not.
    let classic = match forfeit.fault {
        Fault::Protocol if !forfeit.detail.starts_with("printed") => None,
        _ => mistakes::recognise(subject, &forfeit, &request(after(rules, 4)))?,
    };
    let ignored = || {
        Verdict::of(
            Mistake::IgnoresRules,
            &evidence(&forfeit),
            remedy(&subject.spec),
        )
    };
    Ok(classic.unwrap_or_else(ignored).with_log(log))
}

pub fn empty_board(subject: &mut Subject) -> Tried {
    let rules = subject.spec.rules;
    let remedy = match subject.spec.protocol {
        Protocol::Line => "read `-` as a game with no moves, and keep reading until the input ends",
        Protocol::Kaggle => &format!(
            "return a column from 0 to {}, as an integer",
            rules.width() - 1
        ),
        _ => {
            "see that its `options` select Connect Four, and that it accepts `position startpos` with no moves"
        }
    };
    let requests = [request(History::new(rules))];
    all_legal(subject, requests, remedy, "it opens a game")
}

pub fn full_columns(subject: &mut Subject) -> Tried {
    let rules = subject.spec.rules;
    let order: Vec<_> = rules.centre_first().collect();
    let (inner, edges) = order.split_at(order.len() - 2);
    let requests = [&order[..1], &order[..3], edges, inner].map(|it| request(filled(rules, it)));
    all_legal(
        subject,
        requests,
        &full_column_remedy(rules),
        "it avoids them",
    )
}

pub fn one_legal_column(subject: &mut Subject) -> Tried {
    let rules = subject.spec.rules;
    let requests = rules.columns().map(|open| request(leaving(rules, open)));
    let remedy = full_column_remedy(rules) + ", and play one even when all of them lose";
    let success = format!("it finds each of the {}", in_letters(rules.width()));
    all_legal(subject, requests, &remedy, &success)
}

pub fn both_colours(subject: &mut Subject) -> Tried {
    for side in Side::BOTH {
        subject.play(
            Script::new(side, Style::Fills, 0, subject.clock()),
            LEGAL_REMEDY,
        )?;
    }
    Ok(Verdict::pass("it plays a game as red and one as yellow"))
}

pub fn unrelated_positions(subject: &mut Subject) -> Tried {
    // Kaggle promises an agent that its globals last for one game and no longer.
    let new_game = subject.spec.protocol == Protocol::Kaggle;
    let rules = subject.spec.rules;
    let late_and_early = |open: Column| [leaving(rules, open), after(rules, 2 + open.index())];
    let games = rules.columns().step_by(2).flat_map(late_and_early);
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

//! Trials of how an engine behaves around its moves.

use std::time::Duration;

use super::finding::{Status, Verdict};
use super::startup::greeting;
use super::subject::{Subject, request};
use crate::error::Result;
use crate::game::clock::{
    ADVISED_BUDGET, Clock, KAGGLE_MOVETIME, KAGGLE_OVERAGE, Limits, TimeControl, TimeLimit, brief,
};
use crate::game::samples::after;
use crate::game::{History, Move};
use crate::model::Protocol;
use crate::probe::transcript::Transcript;
use crate::protocol::{Dialect, Request};

/// A late move is asked for again, since a busy machine can make any engine late once.
const TRIES: usize = 4;
const SHORT_BUDGET: Duration = Duration::from_millis(20);
const CLOCK: TimeControl = TimeControl {
    base: Duration::from_secs(2),
    increment: Duration::from_millis(10),
};
const DEPTH: u32 = 4;
const REPEATED_REQUESTS: usize = 12;
/// An engine that has taken this long of its own time gets fewer of those.
const SLOW_MOVE: Duration = Duration::from_millis(500);
const FEW_REQUESTS: usize = 3;

pub fn stray_output(subject: &mut Subject) -> Result<Verdict> {
    let request = request(after(subject.spec.rules, 8));
    if let Err(verdict) = subject.ask(&request, "answer any position that is not finished")? {
        return Ok(verdict);
    }
    match subject.session.listen(Duration::from_millis(150))? {
        Ok(()) => Ok(Verdict::pass("it prints one reply for each request")),
        Err(forfeit) => subject.judge(&forfeit, &request, "print nothing after the move"),
    }
}

pub fn budget(subject: &mut Subject) -> Result<Verdict> {
    const REMEDY: &str = "stop searching before the budget is used up; a default run only reports \
                          late moves, but under --time or --movetime they lose";
    let limits = subject.spec.limits;
    let usual = match limits.time {
        Some(TimeLimit::Clock(_)) => return Ok(does_not_apply(limits)),
        Some(TimeLimit::MoveTime(time)) if limits.overage.is_zero() => time,
        Some(TimeLimit::MoveTime(time)) => return with_bank(subject, time, limits.overage),
        None if subject.has_own_time() => {
            return with_bank(subject, KAGGLE_MOVETIME.min(limits.timeout), KAGGLE_OVERAGE);
        }
        None => ADVISED_BUDGET,
    };
    let short = (!subject.has_own_time()).then_some((SHORT_BUDGET, Status::Warn));
    let mut slowest = Duration::ZERO;
    for (budget, status) in [(usual, Status::Fail)].into_iter().chain(short) {
        for moves in [after(subject.spec.rules, 0), after(subject.spec.rules, 9)] {
            let request = Request {
                budget: Some(budget),
                ..request(moves)
            };
            let allowed = budget + subject.spec.limits.margin;
            let mut quickest = Duration::MAX;
            for _ in 0..TRIES {
                match subject.ask(&request, REMEDY)? {
                    Ok(answer) => quickest = quickest.min(answer.elapsed),
                    Err(verdict) => return Ok(verdict),
                }
                if quickest <= allowed {
                    break;
                }
            }
            if quickest > allowed {
                let (budget, quickest) = (brief(budget), brief(quickest));
                let detail = format!("given {budget}, it took {quickest} at best in {TRIES} tries");
                return Ok(Verdict::new(status, detail).remedy(REMEDY));
            }
            slowest = slowest.max(quickest);
        }
    }
    let (budget, slowest) = (brief(usual), brief(slowest));
    Ok(Verdict::pass(format!(
        "given {budget}, it took up to {slowest}"
    )))
}

/// Whether the bank lasts the longest game, if every move after the first is as slow as the second.
fn with_bank(subject: &mut Subject, budget: Duration, bank: Duration) -> Result<Verdict> {
    const REMEDY: &str = "stop searching before the time for a move is used up; the overage has to last the whole game";
    let (mut moves, mut times) = (History::new(subject.spec.rules), Vec::new());
    for new_game in [true, false] {
        let answer = match subject.ask(
            &Request {
                new_game,
                ..request(moves)
            },
            REMEDY,
        )? {
            Ok(answer) => answer,
            Err(verdict) => return Ok(verdict),
        };
        times.push(answer.elapsed);
        let played = moves
            .then(answer.played)
            .and_then(|it| it.then(answer.played));
        moves = played.unwrap_or(moves);
    }
    let later_moves = subject.spec.rules.cells().div_ceil(2) as u32 - 1;
    let excess = |time: Duration| time.saturating_sub(budget);
    let needed = excess(times[0]) + excess(times[1]) * later_moves;
    let detail = format!(
        "given {} and {} of overage, it took {} and then {}",
        brief(budget),
        brief(bank),
        brief(times[0]),
        brief(times[1])
    );
    Ok(match needed <= bank + subject.spec.limits.margin {
        true => Verdict::pass(detail),
        false => Verdict::fail(format!("{detail}, too slow for a long game"), REMEDY),
    })
}

fn does_not_apply(limits: Limits) -> Verdict {
    Verdict::new(Status::Skip, format!("its limit is {limits}"))
}

pub fn clock(subject: &mut Subject) -> Result<Verdict> {
    if subject.has_own_time() && Clock::start(subject.spec.limits).reading().is_none() {
        return Ok(does_not_apply(subject.spec.limits));
    }
    let control = Clock::start(subject.spec.limits).reading().unwrap_or(CLOCK);
    let clock = Clock::start(Limits {
        time: Some(TimeLimit::Clock(control)),
        ..subject.spec.limits
    });
    let request = Request {
        opponent_clock: Some(control),
        ..Request::under(&clock, after(subject.spec.rules, 6))
    };
    let remedy = match subject.spec.protocol {
        Protocol::Line => "keep to `budget`, and skip the `key=value` words that it does not know",
        Protocol::Kaggle => "keep to `configuration.actTimeout`",
        Protocol::Ugi | Protocol::Uci if subject.spec.send_movetime => {
            "keep to the `movetime` of `go`"
        }
        _ => "if it ignores the clock words of `go`, add `--set send-movetime=true`",
    };
    Ok(match subject.session.ask(&request, clock.deadline())? {
        Ok(answer) => Verdict::pass(format!(
            "under {control}, it took {}",
            brief(answer.elapsed)
        )),
        Err(forfeit) => Verdict::fail(format!("under {control}, it {}", forfeit.detail), remedy)
            .with_log(subject.log()),
    })
}

pub fn fixed_depth(subject: &mut Subject) -> Result<Verdict> {
    if subject.spec.protocol == Protocol::Kaggle {
        return Ok(Verdict::new(
            Status::Skip,
            "a Kaggle agent is told no depth",
        ));
    }
    let mut limits = Limits {
        time: None,
        overage: Duration::ZERO,
        ..subject.spec.limits
    };
    if limits.is_advisory() {
        limits.depth = Some(DEPTH);
    }
    let request = Request::under(&Clock::start(limits), after(subject.spec.rules, 7));
    let answer = subject.session.ask(&request, limits.timeout)?;
    Ok(match answer {
        Ok(_) => Verdict::pass(format!("it answers under {limits}, with no budget")),
        Err(forfeit) => {
            let detail = format!("under {limits}, with no budget, it {}", forfeit.detail);
            Verdict::new(Status::Warn, detail)
                .remedy("let it do without a budget, which --depth and --nodes do not send")
                .with_log(subject.log())
        }
    })
}

pub fn determinism(subject: &mut Subject) -> Result<Verdict> {
    let is_slow = subject.has_own_time() && subject.slowest > SLOW_MOVE;
    let repeated = if is_slow {
        FEW_REQUESTS
    } else {
        REPEATED_REQUESTS
    };
    let game = |plies| after(subject.spec.rules, plies);
    let games: Vec<_> = (1..=repeated).map(game).collect();
    let mut passes: Vec<Vec<Option<Move>>> = Vec::new();
    // Once, then backwards in a fresh process, and then with other seeds.
    for (is_repeat, salt) in [(false, 0), (true, 0), (false, 0x2545_f491)] {
        let mut order: Vec<_> = games.iter().enumerate().collect();
        if is_repeat {
            order.reverse();
            subject.session.quit();
        }
        let mut columns = vec![None; games.len()];
        for (index, &moves) in order {
            let mut request = request(moves);
            request.seed ^= salt;
            (request.depth, request.budget) = (Some(DEPTH), Some(ADVISED_BUDGET / 2));
            match subject.ask(&request, "skip the `key=value` words that it does not know")? {
                Ok(answer) => columns[index] = Some(answer.played),
                Err(verdict) => return Ok(verdict),
            }
        }
        passes.push(columns);
    }
    let changed = passes[0]
        .iter()
        .zip(&passes[1])
        .filter(|(a, b)| a != b)
        .count();
    subject.deterministic = Some(changed == 0);
    let requests = match subject.spec.protocol {
        Protocol::Kaggle => format!("{repeated} requests"),
        _ => format!("{repeated} requests at depth {DEPTH}"),
    };
    Ok(Verdict::pass(match changed {
        0 if passes[0] == passes[2] => {
            format!("deterministic: {requests} got the same moves twice")
        }
        0 => format!("deterministic for a given seed: {requests} got the same moves twice"),
        _ => format!("not deterministic: {changed} of {requests} got another move when repeated"),
    }))
}

pub fn quitting(subject: &mut Subject) -> Result<Verdict> {
    let dialect = Dialect::of(&subject.spec);
    let (told, remedy) = match dialect.is_line() {
        true => (
            "at the end of its input",
            "leave the loop when a read returns nothing",
        ),
        false => ("on `quit`", "exit on `quit`, and at the end of the input"),
    };
    // A run waits only a moment, which a busy machine can take for itself.
    let is_only_slow = |subject: &Subject| {
        let input = greeting(&subject.spec);
        Transcript::take(
            &subject.spec,
            &subject.context,
            &input,
            subject.patience,
            |_| false,
        )
        .map(|it| it.ended)
    };
    Ok(match subject.session.quit() || is_only_slow(subject)? {
        true => Verdict::pass(format!("it exits {told}")),
        false => Verdict::fail(
            format!("it does not exit {told}, and has to be killed"),
            remedy,
        ),
    })
}

//! Trials of how an engine behaves around its moves.

use std::time::Duration;

use super::finding::{Status, Verdict};
use super::startup::greeting;
use super::subject::{Subject, request};
use crate::engine::Transcript;
use crate::engine::protocol::{Dialect, Request};
use crate::error::Result;
use crate::game::Move;
use crate::game::clock::{ADVISED_BUDGET, Clock, Limits, TimeControl, TimeLimit, brief};
use crate::game::samples::after;
use crate::storage::schema::Protocol;

/// A late move is asked for again, since a busy machine can make any engine late once.
const TRIES: usize = 4;
const SHORT_BUDGET: Duration = Duration::from_millis(20);
const CLOCK: TimeControl = TimeControl {
    base: Duration::from_secs(2),
    increment: Duration::from_millis(10),
};
const DEPTH: u32 = 4;
const REPEATED_REQUESTS: usize = 12;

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
    let usual = match subject.spec.limits.time {
        Some(TimeLimit::MoveTime(time)) => time,
        _ => ADVISED_BUDGET,
    };
    let mut slowest = Duration::ZERO;
    for (budget, status) in [(usual, Status::Fail), (SHORT_BUDGET, Status::Warn)] {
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

pub fn clock(subject: &mut Subject) -> Result<Verdict> {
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
        Protocol::Ugi | Protocol::Uci => {
            "if it ignores the clock words of `go`, add `--set send-movetime=true`"
        }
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
    let mut limits = Limits {
        time: None,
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
    let game = |plies| after(subject.spec.rules, plies);
    let games: Vec<_> = (1..=REPEATED_REQUESTS).map(game).collect();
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
    let requests = format!("{REPEATED_REQUESTS} requests at depth {DEPTH}");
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

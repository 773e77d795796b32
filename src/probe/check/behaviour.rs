//! Trials of how an engine behaves around its moves.

use std::time::Duration;

use super::finding::{Status, Tried, Verdict};
use super::startup::greeting;
use super::subject::{Subject, request};
use crate::engine::Transcript;
use crate::game::Move;
use crate::game::clock::{ADVISED_BUDGET, Clock, Limits};
use crate::game::samples::after;
use crate::model::Protocol;
use crate::protocol::{Dialect, Request};

const DEPTH: u32 = 4;
const REPEATED_REQUESTS: usize = 12;
/// An engine that has taken this long of its own time gets fewer of those.
const SLOW_MOVE: Duration = Duration::from_millis(500);
const FEW_REQUESTS: usize = 3;

pub fn stray_output(subject: &mut Subject) -> Tried {
    // A site's bot may know only the moves that it has seen played.
    let plies = if subject.spec.protocol.is_site() {
        0
    } else {
        8
    };
    let request = request(after(subject.spec.rules, plies));
    subject.ask(&request, "answer any position that is not finished")?;
    let remedy = "print nothing after the move, and send anything else to standard error";
    Ok(match subject.session.listen(Duration::from_millis(150))? {
        Ok(()) => Verdict::pass("it prints one reply for each request"),
        Err(forfeit) => subject.judge(&forfeit, &request, remedy)?,
    })
}

pub fn fixed_depth(subject: &mut Subject) -> Tried {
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
                .with_log(subject.session.log())
        }
    })
}

pub fn determinism(subject: &mut Subject) -> Tried {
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
            let remedy = "skip the `key=value` words that it does not know";
            columns[index] = Some(subject.ask(&request, remedy)?.played);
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

pub fn quitting(subject: &mut Subject) -> Tried {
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

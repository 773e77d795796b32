//! The closing words of a gate: its verdict, and the reason for it.

use std::cmp::Ordering;

use super::{gate_files, speed, words};
use crate::standings::{
    Advice, Elo, GateSummary, IDENTICAL_PAIRS, Matchup, Reason, Summary, Verdict, Warning,
};
use crate::stats::Model;
use crate::util::text::count;

pub fn conclusion(summary: &Summary, advice: Option<Advice>, is_under_way: bool) -> String {
    let gate = summary.gate.as_ref().expect("only a gate concludes so");
    let verdict = match gate.verdict {
        _ if is_under_way => "Under way",
        Verdict::Pass => "Pass",
        Verdict::Fail => "Fail",
        Verdict::Inconclusive => "Inconclusive",
        Verdict::Void => "Void",
    };
    format!("{verdict}: {}", reason(summary, gate, advice, is_under_way))
}

fn reason(
    summary: &Summary,
    gate: &GateSummary,
    advice: Option<Advice>,
    is_under_way: bool,
) -> String {
    let (candidate, base, pairs) = (&gate.candidate, &gate.base, count(gate.pairs, "pair"));
    let matchup = summary.matchups.first();
    let estimate = estimate(gate, matchup) + &speed::in_the_games(gate);
    let twins = matchup.filter(|matchup| matchup.identical_play);
    let openings = |clusters| count(summary.openings_in(clusters), "opening");
    let has_no_book = (summary.warnings.iter()).any(|it| matches!(it, Warning::NoBook(_)));
    let only_repeats = gate.pairs >= IDENTICAL_PAIRS || has_no_book && gate.clusters < gate.pairs;
    let advice = match advice {
        Some(advice) => words::advise(advice),
        None if gate.reason != Reason::Cap && gate.pairs < IDENTICAL_PAIRS => "It is too early to say how many more it takes.".into(),
        None => "The evidence has barely moved, so it takes many more pairs, or --elo0 and --elo1 further apart.".into(),
    };
    match gate.reason {
        Reason::Bound => {
            let clear = matchup.map_or(Ordering::Equal, |matchup| matchup.lead.clear);
            format!("{}.{estimate}", crossed(gate, clear))
        }
        Reason::IdenticalPlay => {
            let openings = openings(gate.clusters);
            let way = if gate.verdict == Verdict::Pass {
                "weaker"
            } else {
                "stronger"
            };
            let mut reason = speed::of_identical_play(gate, &openings).unwrap_or(format!(
                "identical play on {openings}, so {candidate} is no {way} than {base} there."
            ));
            reason.extend((gate.files.iter()).map(|it| gate_files::describe(it, candidate, base)));
            reason
        }
        Reason::OverBudget => speed::over_budget(gate),
        Reason::CandidateForfeit => format!(
            "{candidate} forfeited game {} ({}). The run's faults/ folder shows what happened; --allow-forfeits counts such games as losses instead.",
            gate.failed_game.unwrap_or_default(),
            gate.failed_by.map_or("", |fault| fault.name())
        ),
        Reason::BaseForfeits => format!(
            "the base, {base}, forfeited {} of {} ({}), and beating a broken opponent proves nothing. Fix it or choose another base.",
            gate.base_forfeits.total(),
            count(2 * gate.pairs, "game"),
            words::forfeits(&gate.base_forfeits)
        ),
        Reason::Shard => {
            format!("a shard never decides alone; fourney merge gives the verdict.{estimate}")
        }
        Reason::Unfinished if gate.is_held_up() && is_under_way => format!(
            "the test reads pairs in order, and waits for pair {}, with {} finished past it.",
            gate.pairs + 1,
            count(gate.past_gap, "pair")
        ),
        Reason::Unfinished if gate.is_held_up() => format!(
            "the test reads pairs in order and pair {} is missing, so it has read {pairs} and cannot use the {} past that gap. Merge the missing shard, or play the missing games with fourney resume.{}",
            gate.pairs + 1,
            count(gate.past_gap, "pair"),
            twins.map_or("", |_| " The games show identical play so far.")
        ),
        Reason::Unfinished | Reason::Cap if gate.awaits_speed => format!(
            "after {pairs}, the result may still be due to a difference in CPU time.{estimate} It takes more pairs to tell, or --ignore-speed."
        ),
        Reason::Unfinished if let Some(twins) = twins => format!(
            "identical play so far, on {}, but the test needs more pairs to decide.",
            openings(twins.clusters)
        ),
        Reason::Unfinished if gate.pairs == 0 => "the test has not read a pair yet.".into(),
        Reason::Unfinished => format!("the test cannot tell yet after {pairs}.{estimate} {advice}"),
        Reason::Cap if twins.is_some() && only_repeats => format!(
            "identical play in {pairs}, but they amount to {}, and a weaker bot may differ in other games. It takes {IDENTICAL_PAIRS} distinct pairs to tell.",
            count(gate.clusters, "distinct pair")
        ),
        Reason::Cap if twins.is_some() => format!(
            "identical play in {pairs}, which is too few: a weaker bot may differ in only some games. Give --pairs {IDENTICAL_PAIRS} or more."
        ),
        Reason::Cap => {
            format!("the test reached its cap of {pairs} and cannot tell yet.{estimate} {advice}")
        }
    }
}

/// A sentence on the candidate's lead over all the games, with a space before it.
fn estimate(
    GateSummary {
        candidate, base, ..
    }: &GateSummary,
    matchup: Option<&Matchup>,
) -> String {
    let elo = matchup.map(|it| it.lead.elo()).unwrap_or_default();
    let figure = words::with_interval(elo, words::lead);
    match elo.value {
        Some(_) => format!(" The games put {candidate} at {figure}."),
        None if elo == Elo::default() => String::new(),
        None => format!(" Against {base}, {candidate} is rated {figure}."),
    }
}

/// Crossing a bound rules out the hypothesis on the other side, and shows no more than that.
/// `clear` is `Equal` unless the interval shows the candidate to be stronger or weaker.
fn crossed(gate: &GateSummary, clear: Ordering) -> String {
    let (candidate, base, plan) = (&gate.candidate, &gate.base, gate.plan);
    let unit = match plan.model {
        Model::Logistic => "Elo",
        Model::Normalized => "normalized Elo",
    };
    let (elo0, elo1) = gate.bounds();
    let (excluded, way, this_way, other_way, change) = match gate.verdict {
        Verdict::Pass => (elo0, Ordering::Greater, "stronger", "weaker", "loss"),
        _ => (-elo1, Ordering::Less, "weaker", "stronger", "gain"),
    };
    let ruled_out = format!("a {change} of {} {unit} or more is ruled out", -excluded);
    if excluded >= 0.0 && clear != way {
        format!("the test finds {candidate} {this_way} than {base}, but not with 95% confidence")
    } else if excluded > 0.0 {
        format!("{candidate} is more than {excluded} {unit} {this_way} than {base}")
    } else if clear == way {
        format!("{candidate} is {this_way} than {base}")
    } else if clear.is_eq() {
        format!("{candidate} is not clearly {other_way} than {base}, and {ruled_out}")
    } else {
        format!("{candidate} is {other_way} than {base}, but {ruled_out}")
    }
}

//! The closing words: who is stronger and by how much, or what it would take to tell.

use std::cmp::Ordering;

use super::{contest, gate_files, words};
use crate::standings::{
    Advice, Conclusion, Duel, Elo, Finding, Forecast, GateConclusion, GateFinding, Goal,
    IDENTICAL_PAIRS, Summary, Sweep, Verdict,
};
use crate::stats::{ELO_LIMIT, Model};
use crate::util::text::count;

const LARGER_BOOK: &str = "Replaying these openings adds little; it takes more openings to tell.";

/// The answer in plain words, with engines' names unescaped.
pub fn conclusion(summary: &Summary) -> String {
    if let Some(tuning) = &summary.tuning {
        return super::tuning::conclusion(summary, tuning);
    }
    match contest::outcome(summary) {
        Some(outcome) => format!("{outcome} {}", strength(summary)),
        None => strength(summary),
    }
}

fn strength(summary: &Summary) -> String {
    match &summary.conclusion {
        Conclusion::NoGames => "No game has finished yet.".into(),
        Conclusion::Duel(games) => duel(games),
        Conclusion::Gauntlet {
            name,
            weaker,
            stronger,
            unclear,
        } => gauntlet(
            name,
            [weaker, stronger, unclear].map(|names| words::list(names.clone())),
        ),
        Conclusion::Unlinked { leader, other } => format!(
            "The games cannot tell whether {leader} or {other} is stronger: no chain of results puts one above the other. Games between the two would."
        ),
        Conclusion::ClearLeader {
            leader,
            second,
            gap,
            engines,
            unplayed,
        } => {
            let gap = by(*gap, words::signed);
            match (engines, unplayed) {
                (2, _) => format!("{leader} is stronger than {second} by {gap}."),
                (_, 0) => format!("{leader} is the strongest, ahead of {second} by {gap}."),
                _ => format!(
                    "{leader} is the strongest of those that have played, ahead of {second} by {gap}."
                ),
            }
        }
        Conclusion::UnclearLeader {
            leader,
            rival,
            gap,
            advice,
        } => undecided(
            (leader, rival),
            &lead_of(leader, *gap, words::signed),
            *advice,
        ),
        Conclusion::Gate(gate) if gate.is_under_way => format!("Under way: {}", test(gate)),
        Conclusion::Gate(gate) => {
            let verdict = gate.verdict.name();
            format!(
                "{}{}: {}",
                verdict[..1].to_uppercase(),
                &verdict[1..],
                test(gate)
            )
        }
    }
}

fn gauntlet(name: &str, [weaker, stronger, unclear]: [Option<String>; 3]) -> String {
    let clear = match (weaker, stronger) {
        (Some(below), Some(above)) => Some(format!(
            "{name} is clearly stronger than {below}, and clearly weaker than {above}."
        )),
        (Some(below), None) => Some(format!("{name} is clearly stronger than {below}.")),
        (None, Some(above)) => Some(format!("{name} is clearly weaker than {above}.")),
        (None, None) => None,
    };
    let unclear = unclear.map(|level| format!("The games cannot tell {name} from {level} yet."));
    let sentences: Vec<_> = clear.into_iter().chain(unclear).collect();
    sentences.join(" ")
}

fn duel(Duel { a, b, finding }: &Duel) -> String {
    let swept = |won| match won {
        Sweep::Games(games) => format!("{a} won {} against {b}", all(games, "game")),
        Sweep::Pairs(pairs) => format!("{a} won {} against {b}", all(pairs, "finished pair")),
    };
    match *finding {
        Finding::NoPair => {
            "No pair of games has finished yet, so the games cannot tell who is stronger.".into()
        }
        Finding::IdenticalPlay { openings } => format!(
            "{a} and {b} show identical play on {}, so neither is stronger there.",
            count(openings, "opening")
        ),
        Finding::Sweep { won, at_least: low } => format!(
            "{}. It is stronger by {} Elo, with 95% confidence; only a game that it fails to win could put an upper limit on that.",
            swept(won),
            at_least(low)
        ),
        Finding::ShortSweep {
            won,
            advice: Advice::Play(forecast),
        } => format!(
            "{}, but so few games cannot tell yet that it is stronger. {} like them would.",
            swept(won),
            count(forecast.games, "more game")
        ),
        Finding::ShortSweep { won, advice } => format!(
            "{}, but the games cannot tell yet that it is stronger. {}",
            swept(won),
            advise(advice)
        ),
        Finding::SingleTrial { replayed } => format!(
            "The games cannot tell yet whether {a} or {b} is stronger: they amount to a single trial. {}",
            if replayed {
                LARGER_BOOK
            } else {
                "It takes more openings to tell."
            }
        ),
        Finding::Stronger(lead) => {
            format!("{a} is stronger than {b} by {}.", by(lead, words::lead))
        }
        Finding::Undecided {
            lead,
            few_wins,
            advice,
        } => {
            let mut lead = lead_of(a, lead, words::lead);
            if few_wins {
                lead += ", but on too few wins to rule out chance";
            }
            undecided((a, b), &lead, advice)
        }
    }
}

fn lead_of(leader: &str, elo: Elo, spell: fn(f64) -> String) -> String {
    let figure = with_interval(elo, spell);
    if elo.value.map(spell).as_deref() == Some("0") {
        format!("they are level, at {figure}")
    } else {
        format!("{leader}'s lead is {figure}")
    }
}

fn undecided((a, b): (&str, &str), lead: &str, advice: Advice) -> String {
    let advice = advise(advice);
    format!("The games cannot tell yet whether {a} or {b} is stronger: {lead}. {advice}")
}

fn advise(advice: Advice) -> String {
    let Forecast { games, goal } = match advice {
        Advice::LargerBook => return LARGER_BOOK.into(),
        Advice::NewRun => return "A longer run between those two would tell more.".into(),
        Advice::Play(forecast) => forecast,
    };
    let (pairs, games) = (count(games / 2, "more pair"), count(games, "more game"));
    match goal {
        Goal::ShowLead => format!("If that lead holds, about {games} would show it."),
        Goal::HalveInterval => format!("About {games} would halve the interval."),
        Goal::DecideGate => format!("At this rate, about {pairs} would decide."),
    }
}

/// What follows a gate's verdict.
fn test(gate: &GateConclusion) -> String {
    let GateConclusion {
        candidate, base, ..
    } = gate;
    let estimate = gate.estimate.map_or_else(String::new, |elo| {
        let figure = with_interval(elo, words::lead);
        match elo.value {
            Some(_) => format!(" The games put {candidate} at {figure}."),
            None => format!(" Against {base}, {candidate} is rated {figure}."),
        }
    });
    match gate.finding {
        GateFinding::Crossed {
            excluded,
            model,
            clear,
        } => format!("{}.{estimate}", crossed(gate, excluded, model, clear)),
        GateFinding::IdenticalPlay { openings } => format!(
            "identical play on {}, so {candidate} is no {} than {base} there.{}",
            count(openings, "opening"),
            if gate.verdict == Verdict::Pass {
                "weaker"
            } else {
                "stronger"
            },
            gate.files
                .as_ref()
                .map_or_else(String::new, |files| gate_files::describe(
                    files, candidate, base
                ))
        ),
        GateFinding::IdenticalTooBriefly { pairs } => format!(
            "identical play in {}, which is too few: a weaker bot may differ in only some games. Give --pairs {IDENTICAL_PAIRS} or more.",
            count(pairs, "pair")
        ),
        GateFinding::IdenticalRepeats { pairs, distinct } => format!(
            "identical play in {}, but they amount to {}, and a weaker bot may differ in other games. It takes {IDENTICAL_PAIRS} distinct pairs to tell.",
            count(pairs, "pair"),
            count(distinct, "distinct pair")
        ),
        GateFinding::CandidateForfeit { game, fault } => format!(
            "{candidate} forfeited game {game} ({}). The run's faults/ folder shows what happened; --allow-forfeits counts such games as losses instead.",
            fault.name()
        ),
        GateFinding::BaseForfeits { forfeits, games } => format!(
            "the base, {base}, forfeited {} of {} ({}), and beating a broken opponent proves nothing. Fix it or choose another base.",
            forfeits.total(),
            count(games, "game"),
            words::forfeits(&forfeits)
        ),
        GateFinding::Gap { read, waiting, .. } if gate.is_under_way => format!(
            "the test reads pairs in order, and waits for pair {}, with {} finished past it.",
            read + 1,
            count(waiting, "pair")
        ),
        GateFinding::Gap {
            read,
            waiting,
            identical_play,
        } => format!(
            "the test reads pairs in order and pair {} is missing, so it has read {} and cannot use the {} past that gap. Merge the missing shard, or play the missing games with fourney resume.{}",
            read + 1,
            count(read, "pair"),
            count(waiting, "pair"),
            if identical_play {
                " The games show identical play so far."
            } else {
                ""
            }
        ),
        GateFinding::IdenticalSoFar { openings } => format!(
            "identical play so far, on {}, but the test needs more pairs to decide.",
            count(openings, "opening")
        ),
        GateFinding::NoPair => "the test has not read a pair yet.".into(),
        GateFinding::Undecided {
            pairs,
            at_cap,
            advice,
        } => {
            let is_early = !at_cap && pairs < IDENTICAL_PAIRS;
            let pairs = count(pairs, "pair");
            let advice = match advice {
                Some(advice) => advise(advice),
                None if is_early => "It is too early to say how many more it takes.".into(),
                None => "The evidence has barely moved, so it takes many more pairs, or --elo0 and --elo1 further apart.".into(),
            };
            if at_cap {
                format!(
                    "the test reached its cap of {pairs} and cannot tell yet.{estimate} {advice}"
                )
            } else {
                format!("the test cannot tell yet after {pairs}.{estimate} {advice}")
            }
        }
        GateFinding::Shard => {
            format!("a shard never decides alone; fourney merge gives the verdict.{estimate}")
        }
    }
}

fn crossed(gate: &GateConclusion, excluded: f64, model: Model, clear: Ordering) -> String {
    let GateConclusion {
        candidate, base, ..
    } = gate;
    let unit = if model == Model::Normalized {
        "normalized Elo"
    } else {
        "Elo"
    };
    let (way, this_way, other_way, change) = if gate.verdict == Verdict::Pass {
        (Ordering::Greater, "stronger", "weaker", "loss")
    } else {
        (Ordering::Less, "weaker", "stronger", "gain")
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

/// `+12 Elo (95% interval -20 to +44)`.
fn with_interval(elo: Elo, spell: fn(f64) -> String) -> String {
    match (elo.value.map(spell), words::interval(elo, spell)) {
        (Some(value), Some(interval)) => format!("{value} Elo (95% interval: {interval})"),
        (Some(value), None) => format!("{value} Elo, with no limit either way"),
        (None, Some(bound)) => format!("{bound} Elo, with 95% confidence"),
        (None, None) => "no figure".to_owned(),
    }
}

/// As [`with_interval`], for a lead whose sign the sentence has given.
fn by(elo: Elo, spell: fn(f64) -> String) -> String {
    with_interval(elo, spell)
        .replace('+', "")
        .replace("beyond", "more than")
}

fn at_least(elo: f64) -> String {
    if elo >= ELO_LIMIT {
        "more than 1200".to_owned()
    } else {
        format!("at least {}", words::signed(elo).replace('+', ""))
    }
}

/// `the only game`, `both games`, `all 200 games`.
fn all(number: u64, noun: &str) -> String {
    match number {
        1 => format!("the only {noun}"),
        2 => format!("both {noun}s"),
        _ => format!("all {}", count(number, noun)),
    }
}

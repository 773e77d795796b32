//! The closing words: who is stronger and by how much, or what it would take to tell.

use itertools::Itertools;

use super::words::{advise, with_interval};
use super::{contest, gate, words};
use crate::standings::{Advice, Conclusion, Duel, Elo, Finding, Summary, Sweep};
use crate::stats::ELO_LIMIT;
use crate::util::text::count;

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
        } => gauntlet(name, [weaker, stronger, unclear].map(words::list)),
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
        Conclusion::Gate {
            advice,
            is_under_way,
        } => gate::conclusion(summary, *advice, *is_under_way),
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
    clear.into_iter().chain(unclear).join(" ")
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
                advise(Advice::LargerBook)
            } else {
                "It takes more openings to tell.".into()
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

/// As [`words::with_interval`], for a lead whose sign the sentence has given.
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

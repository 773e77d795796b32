//! The closing words: who is stronger and by how much, or what it would take to tell.

use std::cmp::Ordering;

use super::lead::SWEEP_OPENINGS;
use super::ratings::Ratings;
use super::summary::{Basis, Elo, Matchup, Summary};
use super::warnings::HEAVY_REPEATS;
use super::{GateSummary, Reason, Verdict, words};
use crate::stats::{ELO_LIMIT, Model, clamped_elo, sweep_score};
use crate::storage::schema::Fault;
use crate::util::text::count;

/// A forecast of more than this many times the games played rests on a gap that is mere noise.
const LONGEST_FORECAST: f64 = 100.0;

/// A ratio nearer to zero than this has no drift to extrapolate.
const LEAST_DRIFT: f64 = 0.3;

/// A gap is what holds a test up once it keeps out one pair for every so many that were read.
const GAP_SHARE: u64 = 10;

const LARGER_BOOK: &str = "Replaying these openings adds little; it takes more openings to tell.";

/// `challenger` is the place of a gauntlet's first engine.
pub fn draw(summary: &Summary, ratings: &Ratings, challenger: Option<usize>) -> String {
    if let Some(gate) = &summary.gate {
        return verdict(gate, summary.matchups.first());
    }
    if summary.games == 0 {
        return "No game has finished yet.".into();
    }
    match (summary.duel(), challenger) {
        (Some(matchup), _) => duel(matchup),
        (None, Some(place)) => gauntlet(summary, place),
        (None, None) => field(summary, ratings),
    }
}

/// The opponents never met, so this is about the first engine alone.
fn gauntlet(summary: &Summary, place: usize) -> String {
    let name = &summary.engines[place].name;
    let opponents = |side: Ordering| {
        let on_side = summary.engines.iter().enumerate().filter(|&(other, _)| {
            let matchup = summary.between(place, other);
            other != place && matchup.map_or(Ordering::Equal, |matchup| matchup.lead.clear) == side
        });
        words::list(on_side.map(|(_, engine)| engine.name.clone()))
    };
    let clear = match (opponents(Ordering::Greater), opponents(Ordering::Less)) {
        (Some(below), Some(above)) => Some(format!(
            "{name} is clearly stronger than {below}, and clearly weaker than {above}."
        )),
        (Some(below), None) => Some(format!("{name} is clearly stronger than {below}.")),
        (None, Some(above)) => Some(format!("{name} is clearly weaker than {above}.")),
        (None, None) => None,
    };
    let unclear = opponents(Ordering::Equal)
        .map(|level| format!("The games cannot tell {name} from {level} yet."));
    let sentences: Vec<_> = clear.into_iter().chain(unclear).collect();
    sentences.join(" ")
}

fn duel(matchup: &Matchup) -> String {
    let Some(estimate) = matchup.lead.estimate else {
        return "No pair of games has finished yet, so the games cannot tell who is stronger."
            .into();
    };
    if estimate.score < 0.5 - 1e-9 {
        return duel(&matchup.reversed());
    }
    let Matchup { a, b, record, .. } = matchup;
    if matchup.identical_play {
        return format!(
            "{a} and {b} show identical play on {}, so neither is stronger there.",
            count(matchup.clusters, "opening")
        );
    }
    let elo = matchup.lead.elo();
    let replayed = matchup.design_effect >= HEAVY_REPEATS;
    let games_each = if matchup.basis == Basis::Pairs { 2 } else { 1 };
    if estimate.score == 1.0 {
        let won = if record.wins == record.games {
            format!("{a} won {} against {b}", all(record.games, "game"))
        } else {
            format!(
                "{a} won {} against {b}",
                all(matchup.pairs, "finished pair")
            )
        };
        return match elo.low.filter(|&low| low > 0.0) {
            Some(low) => format!(
                "{won}. It is stronger by {} Elo, with 95% confidence; only a game that it fails to win could put an upper limit on that.",
                at_least(low)
            ),
            None if replayed => {
                format!("{won}, but the games cannot tell yet that it is stronger. {LARGER_BOOK}")
            }
            None => {
                let more = games_each * SWEEP_OPENINGS.saturating_sub(matchup.clusters).max(1);
                format!(
                    "{won}, but so few games cannot tell yet that it is stronger. {} like them would.",
                    count(more, "more game")
                )
            }
        };
    }
    let Some(interval) = estimate.interval else {
        let advice = if replayed {
            LARGER_BOOK
        } else {
            "It takes more openings to tell."
        };
        return format!(
            "The games cannot tell yet whether {a} or {b} is stronger: they amount to a single trial. {advice}"
        );
    };
    if matchup.lead.clear.is_gt() {
        return format!("{a} is stronger than {b} by {}.", by(elo, words::lead));
    }
    let lead = lead_of(a, elo, words::lead);
    if interval.low > 0.5 {
        let noise = (SWEEP_OPENINGS as f64 / matchup.lead.wins.max(1.0)).sqrt();
        let lead = lead + ", but on too few wins to rule out chance";
        return undecided((a, b), &lead, noise, record.games, replayed);
    }
    let noise = (estimate.score - interval.low) / (estimate.score - 0.5);
    undecided((a, b), &lead, noise, record.games, replayed)
}

/// For three or more engines, the first against the second.
fn field(summary: &Summary, ratings: &Ratings) -> String {
    let (first, second) = (&summary.engines[0], &summary.engines[1]);
    let leader = ratings.ranking[0];
    let mut others = summary.engines.iter().zip(&ratings.ranking);
    if let Some((other, _)) =
        others.find(|&(other, &engine)| other.record.games > 0 && !ratings.reaches(leader, engine))
    {
        return format!(
            "The games cannot tell whether {} or {} is stronger: no chain of results links them. Games between the two would.",
            first.name, other.name
        );
    }

    let mut gap = ratings.gap(leader, ratings.ranking[1]).elo;
    if let Some(met) = summary.between(0, 1).filter(|met| met.clusters > 0) {
        let sweep = clamped_elo(sweep_score(met.clusters));
        gap.low = gap.low.map(|low| low.min(sweep));
        gap.high = gap.high.map(|high| high.max(-sweep));
    }
    let (Some(value), Some(low)) = (gap.value, gap.low) else {
        let level = summary
            .engines
            .iter()
            .take_while(|engine| engine.group == first.group && engine.score == first.score);
        if level.clone().count() > 1 {
            let names = words::list(level.map(|engine| engine.name.clone()));
            return format!(
                "{} are level on score, and the games cannot tell yet which is stronger.",
                names.unwrap_or_default()
            );
        }
        let nearest = (1..summary.engines.len()).find_map(|place| summary.between(0, place));
        let preface = if first.record.wins == first.record.games {
            format!("{} leads without dropping a point. ", first.name)
        } else {
            format!("{} leads the table. ", first.name)
        };
        return preface + &nearest.as_ref().map(duel).unwrap_or_default();
    };
    if low > 0.0 {
        let (a, b) = (&first.name, &second.name);
        return match summary.engines.len() {
            2 => format!("{a} is stronger than {b} by {}.", by(gap, words::signed)),
            _ => format!(
                "{a} is the strongest, ahead of {b} by {}.",
                by(gap, words::signed)
            ),
        };
    }
    let replayed = summary
        .matchups
        .iter()
        .filter(|matchup| matchup.design_effect >= HEAVY_REPEATS)
        .count()
        * 2
        > summary.matchups.len();
    undecided(
        (&first.name, &second.name),
        &lead_of(&first.name, gap, words::signed),
        (value - low) / value,
        summary.games,
        replayed,
    )
}

fn lead_of(leader: &str, elo: Elo, spell: fn(f64) -> String) -> String {
    let figure = with_interval(elo, spell);
    if elo.value.map(spell).as_deref() == Some("0") {
        format!("they are level, at {figure}")
    } else {
        format!("{leader}'s lead is {figure}")
    }
}

/// `noise` is the interval's radius over the lead. It falls with the square root of the games.
fn undecided((a, b): (&str, &str), lead: &str, noise: f64, games: u64, replayed: bool) -> String {
    let advice = if replayed {
        LARGER_BOOK.to_owned()
    } else if noise.powi(2) < LONGEST_FORECAST {
        format!(
            "If that lead holds, about {} would show it.",
            count(roughly(games as f64 * (noise.powi(2) - 1.0)), "more game")
        )
    } else {
        format!(
            "About {} would halve the interval.",
            count(roughly(3.0 * games as f64), "more game")
        )
    };
    format!("The games cannot tell yet whether {a} or {b} is stronger: {lead}. {advice}")
}

fn verdict(gate: &GateSummary, matchup: Option<&Matchup>) -> String {
    let GateSummary {
        candidate,
        base,
        plan,
        ..
    } = gate;
    let pairs = count(gate.pairs, "pair");
    let estimate = matchup
        .map(|matchup| matchup.lead.elo())
        .filter(|&elo| elo != Elo::default())
        .map(|elo| {
            format!(
                " The games put {candidate} at {}.",
                with_interval(elo, words::lead)
            )
        })
        .unwrap_or_default();
    let clear = matchup.map_or(Ordering::Equal, |matchup| matchup.lead.clear);
    let twins = matchup.filter(|matchup| matchup.identical_play);
    let forecast = || {
        let bound = if gate.llr > 0.0 {
            gate.llr_upper
        } else {
            gate.llr_lower
        };
        if gate.design_effect >= HEAVY_REPEATS {
            format!(" {LARGER_BOOK}")
        } else if gate.llr.abs() >= LEAST_DRIFT {
            format!(
                " At this rate, about {} would decide.",
                count(
                    roughly(gate.pairs as f64 * (bound / gate.llr - 1.0)),
                    "more pair"
                )
            )
        } else {
            " The test has barely moved, so it needs many more pairs or wider bounds.".to_owned()
        }
    };
    let unit = if plan.model == Model::Normalized {
        "nElo"
    } else {
        "Elo"
    };
    // Crossing a bound rules out the hypothesis on the other side, and shows no more than that.
    let beyond = |excluded: f64, way: Ordering| {
        let (this_way, other_way, change) = if way.is_gt() {
            ("stronger", "weaker", "loss")
        } else {
            ("weaker", "stronger", "gain")
        };
        let ruled_out = format!("a {change} of {} {unit} or more is ruled out", -excluded);
        if excluded > 0.0 {
            format!("{candidate} is more than {excluded} {unit} {this_way} than {base}")
        } else if excluded == 0.0 || clear == way {
            format!("{candidate} is {this_way} than {base}")
        } else if clear.is_eq() {
            format!("{candidate} is not clearly {other_way} than {base}, and {ruled_out}")
        } else {
            format!("{candidate} is {other_way} than {base}, but {ruled_out}")
        }
    };
    let text = match (gate.reason, gate.verdict) {
        (Reason::Bound, Verdict::Pass) => {
            format!("{}.{estimate}", beyond(plan.elo0, Ordering::Greater))
        }
        (Reason::Bound, _) => format!("{}.{estimate}", beyond(-plan.elo1, Ordering::Less)),
        (Reason::IdenticalPlay, verdict) => {
            let claim = if verdict == Verdict::Pass {
                "weaker"
            } else {
                "stronger"
            };
            format!(
                "identical play on {}, so {candidate} is no {claim} than {base} there.",
                count(gate.clusters, "opening")
            )
        }
        (Reason::CandidateForfeit, _) => format!(
            "{candidate} forfeited game {} ({}). The run's faults/ folder shows what happened; --allow-forfeits counts such games as losses instead.",
            gate.failed_game.unwrap_or_default(),
            gate.failed_by.map_or("", Fault::name)
        ),
        (Reason::BaseForfeits, _) => format!(
            "the base, {base}, forfeited {} of {} ({}), and beating a broken opponent proves nothing. Mend it or choose another base.",
            gate.base_forfeits.total(),
            count(2 * gate.pairs, "game"),
            words::forfeits(&gate.base_forfeits)
        ),
        (Reason::Cap, _) => format!(
            "the test reached its cap of {pairs} and cannot tell yet.{estimate}{}",
            forecast()
        ),
        (Reason::Unfinished, _) if gate.past_gap * GAP_SHARE > gate.pairs => format!(
            "the test reads pairs in order and pair {} is missing, so it has read {pairs} and cannot use the {} past that gap. Merge the missing shard, or play the missing games with fourney resume.{}",
            gate.pairs + 1,
            count(gate.past_gap, "pair"),
            twins.map_or("", |_| " The games show identical play so far.")
        ),
        (Reason::Unfinished, _) if let Some(twins) = twins => format!(
            "identical play so far, on {}, but the test needs more pairs to decide.",
            count(twins.clusters, "opening")
        ),
        (Reason::Unfinished, _) if gate.pairs == 0 => {
            "the test has not read a pair yet.".to_owned()
        }
        (Reason::Unfinished, _) => format!(
            "the test cannot tell yet after {pairs}.{estimate}{}",
            forecast()
        ),
        (Reason::Shard, _) => {
            format!("a shard never decides alone; fourney merge gives the verdict.{estimate}")
        }
    };
    let verdict = gate.verdict.name();
    format!("{}{}: {text}", verdict[..1].to_uppercase(), &verdict[1..])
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

/// Rounded up to two digits, as befits a forecast.
fn roughly(number: f64) -> u64 {
    let number = (number.ceil() as u64).max(2);
    number.next_multiple_of(10_u64.pow(number.ilog10().saturating_sub(1)))
}

//! Figures as people read them, alike in sentences and in every table.

use std::fmt::Display;
use std::path::PathBuf;

use itertools::Itertools;

use crate::model::Fault;
use crate::standings::MoveTimes;
use crate::standings::{Advice, Elo, Forecast, Forfeits, Goal, Lead, LiveScore};
use crate::stats::{ELO_LIMIT, Proportion};
use crate::util::text::{count, printable, thousands};

/// What a table shows for a figure that does not exist.
pub const NONE: &str = "-";

/// `0.583` as `58.3%`. Only all and nothing show as `100%` and `0%`.
pub fn percent(share: f64) -> String {
    match share {
        ..=0.0 => "0%".into(),
        1.0.. => "100%".into(),
        ..0.0005 => "<0.1%".into(),
        0.9995.. => ">99.9%".into(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}

/// A likelihood, which is never shown as certain.
pub fn likelihood(chance: f64) -> String {
    percent(chance.clamp(1e-6, 1.0 - 1e-6))
}

/// `4.5% (2.4% to 8.3%)`.
pub fn rate(rate: Proportion) -> String {
    match (rate.value, rate.low, rate.high) {
        (Some(value), Some(low), Some(high)) => {
            format!("{} ({} to {})", percent(value), percent(low), percent(high))
        }
        _ => NONE.into(),
    }
}

/// `4.5% (2% to 9%)`, for a table: the interval is rounded outward to whole per cent.
pub fn short_rate(rate: Proportion) -> String {
    match (rate.value, rate.low, rate.high) {
        (Some(value), Some(low), Some(high)) => format!(
            "{} ({}% to {}%)",
            percent(value),
            (100.0 * low).floor(),
            (100.0 * high).ceil()
        ),
        _ => NONE.into(),
    }
}

/// `+58`, `-3.2`, `0`: a decimal only where it matters.
pub fn signed(elo: f64) -> String {
    match elo.abs() {
        ..0.05 => "0".into(),
        ..9.95 => format!("{elo:+.1}"),
        _ => format!("{elo:+.0}"),
    }
}

/// Ratings around an anchor have no plus sign.
pub fn rating(is_anchored: bool) -> fn(f64) -> String {
    if is_anchored {
        |elo| signed(elo).replace('+', "")
    } else {
        signed
    }
}

/// As [`signed`], for an Elo derived from a score, which stops at 1200.
pub fn lead(elo: f64) -> String {
    if elo.abs() >= ELO_LIMIT {
        format!("beyond {}", signed(1200_f64.copysign(elo)))
    } else {
        signed(elo)
    }
}

/// `+28 to +88`, or `at least +570` where one end is open, with each figure spelt by `spell`.
pub fn interval(elo: Elo, spell: fn(f64) -> String) -> Option<String> {
    let open = |words: &str, end: f64| match spell(end) {
        end if end.starts_with("beyond") => end,
        end => format!("{words} {end}"),
    };
    match (elo.low, elo.high) {
        (Some(low), Some(high)) => Some(format!("{} to {}", spell(low), spell(high))),
        (Some(low), None) => Some(open("at least", low)),
        (None, Some(high)) => Some(open("at most", high)),
        (None, None) => None,
    }
}

/// `+58 (+28 to +88)`, or as much of that as exists.
pub fn estimate(elo: Elo, spell: fn(f64) -> String) -> String {
    match (elo.value.map(spell), interval(elo, spell)) {
        (Some(value), Some(interval)) => format!("{value} ({interval})"),
        (Some(text), None) | (None, Some(text)) => text,
        (None, None) => NONE.into(),
    }
}

/// What would settle an open question, as a sentence.
pub fn advise(advice: Advice) -> String {
    let Forecast { games, goal } = match advice {
        Advice::LargerBook => {
            return "Replaying these openings adds little; it takes more openings to tell.".into();
        }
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

/// `+12 Elo (95% interval: -20 to +44)`.
pub fn with_interval(elo: Elo, spell: fn(f64) -> String) -> String {
    match (elo.value.map(spell), interval(elo, spell)) {
        (Some(value), Some(interval)) => format!("{value} Elo (95% interval: {interval})"),
        (Some(value), None) => format!("{value} Elo, with no limit either way"),
        (None, Some(bound)) => format!("{bound} Elo, with 95% confidence"),
        (None, None) => "no figure".to_owned(),
    }
}

/// A lead's Elo with its interval, or why there is none.
pub fn lead_estimate(of: &Lead) -> String {
    match of.elo() {
        Elo {
            value: Some(value),
            low: None,
            high: None,
        } => format!("{} (could be anything)", lead(value)),
        elo if elo != Elo::default() => estimate(elo, lead),
        _ if of.estimate.is_none() => "no estimate yet".into(),
        _ if of.replayed => "too few openings to tell".into(),
        _ => "too few games to tell".into(),
    }
}

/// The present score in a few words, safe for a terminal.
pub fn score_line(live: &LiveScore) -> String {
    let (name, score, record) = (printable(&live.engine), percent(live.score), live.record);
    let line = if live.is_duel {
        format!(
            "{name} {score} (+{} ={} -{})",
            record.wins, record.draws, record.losses
        )
    } else {
        format!("{name} leads with {score}")
    };
    match live.llr {
        Some((llr, [lower, upper])) => {
            format!("evidence {llr:+.2} (ends at {lower:+.2} or {upper:+.2}), {line}")
        }
        None => line,
    }
}

/// Microseconds, to about three digits.
pub fn time(micros: f64) -> String {
    match micros {
        ..999.5 => format!("{micros:.0} µs"),
        ..99_950.0 => format!("{:.1} ms", micros / 1e3),
        ..999_500.0 => format!("{:.0} ms", micros / 1e3),
        _ => format!("{:.1} s", micros / 1e6),
    }
}

/// An engine's mean and longest time for a move. A move that lost on time was cut short.
pub fn move_times(times: MoveTimes) -> [String; 2] {
    let over = if times.timeouts > 0 { "over " } else { "" };
    [times.mean_us, times.longest_us as f64].map(|micros| format!("{over}{}", time(micros)))
}

/// A mean number of nodes: `7.5`, `20,001`.
pub fn nodes(mean: f64) -> String {
    match mean {
        ..9.95 => format!("{mean:.1}"),
        _ => thousands(mean.round() as u64),
    }
}

/// `2 crashes, 1 loss on time`.
pub fn forfeits(forfeits: &Forfeits) -> String {
    match forfeits.total() {
        0 => "none".into(),
        _ => forfeits
            .kinds()
            .map(|(fault, times)| faults(fault, times))
            .join(", "),
    }
}

/// `2 crashes`.
pub fn faults(fault: Fault, times: u64) -> String {
    let irregular = |one, many| {
        format!(
            "{} {}",
            thousands(times),
            if times == 1 { one } else { many }
        )
    };
    match fault {
        Fault::Timeout => irregular("loss on time", "losses on time"),
        Fault::Crash => irregular("crash", "crashes"),
        Fault::Illegal => count(times, "illegal move"),
        Fault::Protocol => count(times, "protocol error"),
        Fault::Memory => count(times, "memory overrun"),
    }
}

/// `a, b and c`; a longer list ends in `and 97 more`. `None` for no items.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> Option<String> {
    const SHOWN: usize = 4;
    let mut items: Vec<_> = items.into_iter().map(|it| it.to_string()).collect();
    if items.len() > SHOWN {
        let more = items.split_off(SHOWN - 1).len();
        items.push(format!("{} more", thousands(more as u64)));
    }
    let last = items.pop()?;
    Some(if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    })
}

/// As [`list`], but empty for no items.
pub fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items).unwrap_or_default()
}

pub fn paths(paths: &[PathBuf]) -> String {
    joined(paths.iter().map(|path| path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_makes_a_share_look_whole() {
        assert_eq!(
            [0.0, 0.0001, 0.5827, 0.9999, 1.0].map(percent),
            ["0%", "<0.1%", "58.3%", ">99.9%", "100%"]
        );
        assert_eq!(likelihood(1.0), ">99.9%");
    }

    #[test]
    fn a_clamped_lead_is_not_shown_as_a_figure() {
        assert_eq!(
            [-0.01, 3.24, -57.9, -1199.83].map(lead),
            ["0", "+3.2", "-58", "beyond -1200"]
        );
        let sweep = |low| {
            estimate(
                Elo {
                    value: None,
                    low: Some(low),
                    high: None,
                },
                lead,
            )
        };
        assert_eq!(
            [570.2, 1199.83].map(sweep),
            ["at least +570", "beyond +1200"]
        );
    }

    #[test]
    fn a_long_list_is_cut() {
        let numbers = |count: u32| list((1..=count).map(|number| number.to_string()));
        assert_eq!(
            [0, 1, 4, 100].map(numbers),
            [
                None,
                Some("1".into()),
                Some("1, 2, 3 and 4".into()),
                Some("1, 2, 3 and 97 more".into())
            ]
        );
    }
}

//! What an engine's losses tell its author.

use crate::analysis::{Between, Cause, EngineSummary, MistakeKind};
use crate::report::words::joined;
use crate::util::text::{count, thousands};

/// Why it lost and what to do first. Every claim is one of its figures.
pub fn advice(engine: &EngineSummary) -> String {
    let (name, losses) = (&engine.name, &engine.losses);
    if losses.games == 0 {
        return match engine.overall.mistakes {
            0 => format!("{name} lost no game and made no mistake."),
            mistakes => format!(
                "{name} lost no game, though it made {}.",
                count(mistakes, "mistake")
            ),
        };
    }
    let ways = [
        (losses.forfeited, "by forfeit"),
        (
            losses.from_opening,
            "from a starting position that was lost already",
        ),
        (losses.unfinished, "with moves that stop short"),
        (losses.decided, "by a mistake"),
    ];
    let ways = ways.into_iter().filter(|&(games, _)| games > 0);
    let ways = ways.map(|(games, way)| match games == losses.games {
        true => way.to_owned(),
        false => format!("{} {way}", thousands(games)),
    });
    let ways: Vec<_> = ways.collect();
    let comma = if ways.len() > 1 { "," } else { "" };
    let mut text = format!(
        "{name} lost {}{comma} {}",
        count(losses.games, "game"),
        joined(ways)
    );
    if losses.decided > 0 {
        let clauses = [Some(depth(engine)), parity(engine)];
        text += ": ";
        text += &joined(clauses.into_iter().flatten());
        match (losses.last_discs, losses.decided) {
            (0, _) => {}
            (_, 1) => text += ". That mistake told only on the last discs",
            (late, all) => {
                text += &format!(
                    ". Of all {}, {} told only on the last discs",
                    thousands(all),
                    thousands(late)
                )
            }
        }
    }
    match remedy(engine) {
        Some(remedy) => format!("{text}. {remedy}."),
        None => text + ".",
    }
}

fn some(games: u64) -> String {
    match games {
        0 => "none".into(),
        _ => thousands(games),
    }
}

/// How many of the deciding mistakes a deeper search would have avoided.
fn depth(engine: &EngineSummary) -> String {
    let (search, low, high) = match engine.losses.sight.two_more_plies() {
        Some(Between { low, high }) => ("two more plies".to_owned(), low, high),
        None => {
            // Its depth is unknown, so go one ply past its shortest mistake.
            let plies = engine.shortest_horizon.unwrap_or(0) + 1;
            let seen = engine.losses.within(plies);
            (format!("a full search of {plies} plies"), seen, seen)
        }
    };
    let seen = match (engine.losses.decided, low, high) {
        (1, _, 0) => return format!("{search} would not have seen that mistake"),
        (1, 0, _) => return format!("{search} might have seen that mistake"),
        (1, ..) => return format!("{search} would have seen that mistake"),
        _ if low == high => some(low),
        (_, 0, _) => format!("at most {}", thousands(high)),
        _ => format!("{} to {}", thousands(low), thousands(high)),
    };
    format!("{search} would have seen {seen} of those mistakes")
}

fn parity(engine: &EngineSummary) -> Option<String> {
    let came = match (
        engine.losses.decided,
        engine.losses.causes[&Cause::Zugzwang],
    ) {
        (1, 0) => "it did not come".to_owned(),
        (1, _) => "it came".to_owned(),
        (_, games) => format!("{} came", some(games)),
    };
    (engine.has_every_cause())
        .then(|| format!("{came} from the count of odd and even rows (zugzwang)"))
}

/// The remedy for the cause of the most losses. In a tie, the easiest fix wins.
fn remedy(engine: &EngineSummary) -> Option<String> {
    let losses = &engine.losses;
    let deeper = losses.sight.two_more_plies();
    let deeper = deeper.map_or(losses.blunders, |seen| seen.low);
    // No other advice is of use to an engine that loses by slips of one move.
    let basics = if losses.one_move_slips > 0 {
        losses.decided
    } else {
        0
    };
    let slips = [
        (MistakeKind::MissedWin, "takes its wins"),
        (MistakeKind::MissedBlock, "blocks the opponent's wins"),
        (
            MistakeKind::PlayedUnder,
            "never plays under a cell where the opponent would win",
        ),
    ];
    let slips = slips.into_iter().filter(|(kind, _)| engine.kinds[kind] > 0);
    let slips = joined(slips.map(|(_, habit)| habit));
    let look_ahead = format!("See first that it {slips}");
    let remedies = [
        (
            losses.forfeited,
            "Mend the forfeits first; `fourney check` helps",
        ),
        (basics, &look_ahead),
        (deeper, "Search deeper first"),
        (
            losses.causes[&Cause::Forcing],
            "Follow forced moves past the depth limit first",
        ),
        (
            losses.causes[&Cause::Attack],
            "Work first on how it values the lines that each side has open",
        ),
        (
            losses.causes[&Cause::Zugzwang],
            "Work first on how it values threats: red needs them on odd rows, yellow mostly on even ones",
        ),
    ];
    let (games, remedy) = remedies.into_iter().rev().max_by_key(|&(games, _)| games)?;
    (games > 0 && engine.has_every_cause()).then(|| remedy.to_owned())
}

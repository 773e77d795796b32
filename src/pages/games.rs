//! The chosen games as JSON, within a budget of bytes.

use std::collections::HashMap;
use std::io;

use itertools::Itertools;
use serde::Serialize;
use serde_json::value::RawValue;

use super::details;
use super::details::winning_cells;
use super::labels::{BRIEF, brief_labels, label};
use crate::analysis::replays::{Choice, LOG_BYTES, Replay, Replays};
use crate::game::{Rules, Side};
use crate::model::{Fault, Outcome};
use crate::standings::Summary;
use crate::store::Run;
use crate::util::text::{count, printable, thousands};

/// The games of a page.
pub struct Games {
    /// Holds no `<`, so nothing in it can end the element that it stands in.
    pub json: String,
    pub is_empty: bool,
    /// Says which games these are.
    pub note: String,
}

#[derive(Serialize)]
struct Data<'a> {
    /// By rank.
    engines: Vec<String>,
    /// Likewise, for where there is little room.
    brief: Vec<String>,
    /// The game to open with.
    first: Option<String>,
    rules: Rules,
    games: Vec<ListedGame<'a>>,
}

#[derive(Serialize)]
struct ListedGame<'a> {
    id: String,
    red: usize,
    yellow: usize,
    opening: usize,
    moves: &'a str,
    result: &'static str,
    ending: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line: Vec<usize>,
    /// The index of the pair's other game.
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<&'a str>,
}

impl Games {
    pub fn new(
        summary: &Summary,
        Replays { runs, choice, .. }: &Replays,
        budget: usize,
    ) -> io::Result<Self> {
        let names: Vec<_> = summary.engines.iter().map(|it| it.name.as_str()).collect();
        let mut data = outlines(&names, runs, &choice.games);
        data.rules = summary.rules;
        data.first = (summary.gate.as_ref()).and_then(|gate| Some(gate.failed_game?.to_string()));
        Self::fill(data, &choice.games, budget, |bare| {
            note(summary, choice, bare)
        })
    }

    /// Any `games` of the engines `names`, and the address of each in the page.
    pub fn chosen(
        names: &[&str],
        games: &[Replay],
        note: String,
        budget: usize,
    ) -> io::Result<(Self, Vec<String>)> {
        let data = outlines(names, &[], games);
        let ids = data.games.iter().map(|game| game.id.clone()).collect();
        Ok((Self::fill(data, games, budget, |_| note)?, ids))
    }

    /// For a page that is sent its games later.
    pub fn to_come(rules: Rules) -> Self {
        Self {
            json: json(&[], rules, &[]),
            is_empty: false,
            note: String::new(),
        }
    }

    /// Every game gets its moves. What is left of `budget` goes to details and logs, forfeits first.
    /// `note` is told how many games got no details.
    fn fill<'a>(
        mut data: Data<'a>,
        games: &'a [Replay],
        budget: usize,
        note: impl FnOnce(usize) -> String,
    ) -> io::Result<Self> {
        let mut left = budget.saturating_sub(embedded(&data).len());
        let mut left_for_logs = (left / 2).min(LOG_BYTES);
        let (forfeits, others): (Vec<_>, Vec<_>) = data
            .games
            .iter_mut()
            .zip(games)
            .partition(|(_, chosen)| chosen.for_forfeit);
        for (game, chosen) in forfeits.into_iter().chain(others) {
            let details = details::json(chosen)?;
            game.details = afford(&mut left, details.get()).then_some(details);
            if left_for_logs > 0
                && let Some(log) = chosen.log.as_deref()
            {
                let json = serde_json::to_string(&log)?;
                if !afford(&mut left_for_logs, &json) {
                    left_for_logs = 0;
                } else if afford(&mut left, &json) {
                    game.log = Some(log);
                }
            }
        }
        let bare = data
            .games
            .iter()
            .filter(|game| game.details.is_none())
            .count();
        Ok(Self {
            json: embedded(&data),
            is_empty: data.games.is_empty(),
            note: note(bare),
        })
    }
}

/// Any `games` of the engines `names`, each with its details.
pub fn json(names: &[&str], rules: Rules, games: &[Replay]) -> String {
    let data = Data {
        rules,
        ..outlines(names, &[], games)
    };
    let games = Games::fill(data, games, usize::MAX, |_| String::new());
    games.expect("a game is plain data").json
}

const LESS_THAN: &str = "\\u003c";

/// JSON that can stand in a `script` element.
pub fn embedded(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("it is plain data");
    json.replace('<', LESS_THAN)
}

/// Takes the cost of embedding `json` and its key from what is `left`, if that is enough.
fn afford(left: &mut usize, json: &str) -> bool {
    let cost = r#","details":"#.len() + json.len() + json.matches('<').count() * LESS_THAN.len();
    left.checked_sub(cost).map(|rest| *left = rest).is_some()
}

fn outlines<'a>(names: &[&str], runs: &[Run], games: &'a [Replay]) -> Data<'a> {
    let places: HashMap<_, _> = names.iter().copied().zip(0..).collect();

    let folders = runs.iter().map(|run| Some(run.manifest.run_id.as_str()));
    let run_ids = folders.chain(games.iter().map(|game| game.run_id.as_deref()));
    let ordinals: HashMap<_, _> = run_ids.unique().zip(1..).collect();
    let game = |(index, game): (usize, &'a Replay)| {
        let pair =
            |game: &'a Replay| Some((game.run_id.as_ref()?, crate::model::pair_of(game.number)));
        let is_partner =
            |&other: &usize| pair(game).is_some() && games.get(other).and_then(pair) == pair(game);
        ListedGame {
            id: match ordinals.len() {
                1 => game.number.to_string(),
                _ => format!("{}-{}", ordinals[&game.run_id.as_deref()], game.number),
            },
            red: places[&*game.players.red],
            yellow: places[&*game.players.yellow],
            opening: game.opening,
            moves: game.moves.as_str(),
            result: game.winner.map_or("draw", Side::name),
            ending: match game.moves.position().end() {
                Some(end) => Outcome::Board(end).ending(),
                None => game.fault.map_or("unknown", Fault::name),
            },
            line: winning_cells(&game.moves),
            other: [index.wrapping_sub(1), index + 1]
                .into_iter()
                .find(is_partner),
            details: None,
            log: None,
        }
    };
    Data {
        engines: names
            .iter()
            .map(|name| printable(&label(name)).into_owned())
            .collect(),
        brief: (brief_labels(names.iter().copied(), BRIEF).iter())
            .map(|name| printable(name).into_owned())
            .collect(),
        first: None,
        rules: games.first().map(|it| it.moves.rules()).unwrap_or_default(),
        games: games.iter().enumerate().map(game).collect(),
    }
}

fn note(summary: &Summary, choice: &Choice, bare: usize) -> String {
    let (carried, all) = (choice.games.len() as u64, count(summary.games, "game"));
    if carried == 0 {
        return if summary.games == 0 {
            "No game has finished yet."
        } else {
            "These games came without moves to replay."
        }
        .into();
    }
    let mut note = if carried >= summary.games {
        format!(
            "This page carries every game, {} in all.",
            thousands(carried)
        )
    } else {
        let unit = if choice.games.iter().all(|chosen| chosen.run_id.is_some()) {
            "pair"
        } else {
            "game"
        };
        let first = if choice.quota == 1 {
            unit.into()
        } else {
            count(choice.quota as u64, unit)
        };
        let matchups = if choice.has_every_matchup {
            "each matchup"
        } else {
            "as many matchups as fit"
        };
        let legal = if summary.lengths.iter().sum::<u64>() < summary.games {
            " that came with moves"
        } else {
            ""
        };
        let forfeits = choice
            .games
            .iter()
            .filter(|chosen| chosen.fault.is_some())
            .count() as u64;
        let forfeits = match summary.forfeits_by_kind.total() {
            0 => String::new(),
            total if forfeits >= total => ", and every forfeit".into(),
            total => format!(
                ", and {} of the {}",
                thousands(forfeits),
                count(total, "forfeit")
            ),
        };
        format!(
            "The figures cover all {all}. This page carries {} of them: of {matchups} the first {first}{legal}{forfeits}.",
            thousands(carried)
        )
    };
    if bare > 0 {
        note += &format!(
            " To keep the file small, it has only the moves of {}.",
            count(bare as u64, "game")
        );
    }
    note
}

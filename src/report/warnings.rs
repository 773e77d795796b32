//! The wording of each warning, with its remedy.

use super::document::WarningText;
use super::words::{joined, paths};
use super::{league, words};
use crate::game::clock::{ADVISED_BUDGET, brief};
use crate::standings::{
    Bookless, Duplicates, Excess, Lacking, LeftOut, NameClash, Portion, Referee, TimeLossCause,
    Unfinished, Warning,
};
use crate::util::text::{count, thousands};

pub fn warning(warning: &Warning) -> WarningText {
    let (message, remedy) = match warning {
        Warning::Unfinished(Unfinished::Run { games, planned, is_gate }) => (
            format!(
                "The run is unfinished, with {} of {}{}.",
                thousands(*games),
                if *is_gate { "at most " } else { "" },
                count(*planned, "game")
            ),
            "If it is not still going, fourney resume on its folder plays the rest.",
        ),
        Warning::Unfinished(Unfinished::Pool(runs)) => (
            format!("Games remain to be played in {}.", paths(runs)),
            "If a run is not still going, fourney resume on its folder plays the rest.",
        ),
        Warning::Imprecise { goal, engines, cause } => league::shortfall(*goal, engines, cause),
        Warning::SetAside(engines) => (
            format!("{} could not start or lacked a file, and the others played on.", joined(engines)),
            "Fix the cause, then resume the run or play the league again. In a league, an engine whose frozen copy is broken can be added again with --replace, or retired.",
        ),
        Warning::Walkovers(absent) => (
            format!(
                "{} could not start. Those games count as losses for the places, and are left out of all other figures.",
                portions(absent, "game")
            ),
            "The run's faults/ folder shows the cause.",
        ),
        Warning::Shard(shard) => (
            format!("These are the games of shard {shard} alone."),
            "Join the shards with fourney merge.",
        ),
        Warning::Forfeits(culprits, referee) => (
            format!(
                "Games were forfeited by {}. They count as losses.",
                list(culprits, |(engine, kinds)| {
                    let kinds = list(kinds, |&(fault, times)| words::faults(fault, times));
                    format!("{engine} ({kinds})")
                })
            ),
            match referee {
                Referee::Fourney => "The run's faults/ folder shows each one, and fourney check tests an engine.",
                Referee::Kaggle => "fourney show on a replay says what happened, and fourney check tests an agent.",
            },
        ),
        Warning::TimeLosses(culprits, cause) => (
            format!("Games were lost on time by {}.", portions(culprits, "game")),
            time_loss_remedy(*cause),
        ),
        Warning::LimitsExceeded(excesses) => (
            format!(
                "Far more search than the limit allows was reported by {}, so the contest may be uneven.",
                list(excesses, excess)
            ),
            "Only the engine itself can keep to --nodes or --depth. Make it do so, or use --movetime, which the referee enforces.",
        ),
        Warning::Overruns(culprits, Some(told)) => (
            format!(
                "With no limit set, a Kaggle agent is told that it has {} a move, and any other engine {}. More than {1} was taken by {}.",
                brief(*told),
                brief(ADVISED_BUDGET),
                portions(culprits, "move")
            ),
            "For an even contest, give them all one limit, such as --movetime 2s.",
        ),
        Warning::Overruns(culprits, None) => (
            format!(
                "Moves took longer than the advised {} for {}, which lost nothing by it.",
                brief(ADVISED_BUDGET),
                portions(culprits, "move")
            ),
            "For an even contest, enforce a limit with --time or --movetime.",
        ),
        Warning::OffTurnCpu(culprits) => (
            format!(
                "CPU time was used on the opponent's turn by {}, which can slow the opponent.",
                list(culprits, |(engine, cores)| format!("{engine} ({cores:.1} cores while watched)"))
            ),
            "Make the engine idle until it is asked for a move (no pondering), or lower --concurrency to leave it a core.",
        ),
        Warning::UnequalHosts(kinds) => (
            format!(
                "Timed games were played on unequal hosts, such as {}, so the figures mix different amounts of search.",
                list(&Vec::from_iter(kinds), |(cpu, host)| format!("{host} ({cpu})"))
            ),
            "Use hosts of one kind, or limit by --nodes or --depth.",
        ),
        Warning::TooFewCores { needed, cores } => (
            format!("The timed games that were played at once needed {needed} cores, and the machine had {cores}. Engines got less time than their limits, so the results may be wrong."),
            "Play again with a lower --concurrency, or limit by --nodes or --depth.",
        ),
        Warning::RepeatedOpenings { games, distinct_games } => (
            format!(
                "Openings were played more than once{}. A replay tells less than a new opening, and the intervals allow for that.",
                distinct_games.map_or_else(String::new, |distinct| format!(
                    ", and only {} of the {} are distinct",
                    thousands(distinct),
                    count(*games, "game")
                ))
            ),
            "A larger book (--openings) gets more out of the same number of games.",
        ),
        Warning::OneOpening { rules, games } => (
            match games {
                None => "Every game began from one opening, so the figures measure strength from that position only.".into(),
                Some(games) => format!("The figures lean on one position: {} began on the empty board.", count(*games, "game")),
            },
            match rules.is_standard() {
                true => "For strength in general, start anew with a book such as --openings balanced.",
                false => "For strength in general, start anew with a book such as --openings generated.",
            },
        ),
        Warning::NoBook(bookless) => no_book(bookless),
        Warning::AssumedIndependent { games, lacking } => {
            let (lack, remedy) = match lacking {
                Lacking::Opening => ("no opening", "Add an opening column to the file."),
                Lacking::Moves => ("one opening and no moves", "Add a moves column to the file."),
            };
            let games = count(*games, "game");
            (
                format!("{games} came with {lack}, so the intervals take each game as new evidence. If games were replayed, they are too narrow."),
                remedy,
            )
        }
        Warning::UnevenColours(matchups) => (
            format!(
                "Colours are uneven in {}, so a matchup's own Elo includes the advantage of moving first.",
                list(matchups, |(a, b)| format!("{a} against {b}"))
            ),
            "Go by the rating list where there is one, or add games with the colours exchanged.",
        ),
        Warning::IdenticalPlay(twins) => (
            format!(
                "There was identical play on {}.",
                list(twins, |twins| {
                    let openings = count(twins.openings, "opening");
                    format!("{openings} (by {} against {})", twins.a, twins.b)
                })
            ),
            "If they are meant to differ, check that their commands and options do.",
        ),
        Warning::Contradictions(upsets) => (
            format!(
                "The crosstable contradicts the ratings: {}.",
                list(upsets, |upset| format!(
                    "{} is rated {:.0} above {} but their own games put {2} ahead at {}",
                    upset.loser,
                    upset.rated_below,
                    upset.winner,
                    words::estimate(upset.lead, words::lead)
                ))
            ),
            "Who is stronger here depends on the opponent, as in rock, paper, scissors. Compare these engines by their own games, and rate them against varied opponents.",
        ),
        Warning::ManyDraws { share } => (
            format!(
                "{} of the pairs in which the engines played differently were even, which hides differences in strength.",
                words::percent(*share)
            ),
            "Give the engines a shorter limit, at which they make more mistakes.",
        ),
        Warning::Groups { groups } => (
            format!("The engines fall into {groups} groups with no games between them, and ratings compare only within a group."),
            "Play an engine of one group against an engine of another to join them.",
        ),
        Warning::Bounds { engines, anchor } => (
            format!(
                "The games give only a bound for the Elo of {}: one side won every game {}, so the true gap may be far larger than shown.",
                joined(engines),
                match (anchor, engines.len()) {
                    (Some(anchor), _) => format!("on the way to the anchor, {anchor}"),
                    (None, 1) => "between that engine and the others".into(),
                    (None, _) => "between the stronger and the weaker engines".into(),
                }
            ),
            match anchor {
                Some(_) => "Anchor an engine that both wins and loses, or add one of a strength in between.",
                None => "More games, or an engine of a strength in between, can measure it.",
            },
        ),
        Warning::NoFit => (
            "Some ratings include the advantage of moving first, because those engines never exchanged colours.".into(),
            "Add games with the colours exchanged.",
        ),
        Warning::Anchor { anchor, unrated, is_shown } => (
            format!(
                "The anchor, {anchor}, could not be applied to {}: the games so far do not measure the gap between them.{}",
                joined(unrated),
                if *is_shown { "" } else { " The table is shown without the anchor." }
            ),
            "Play more games between them, or anchor another engine.",
        ),
        Warning::DuplicateGames(Duplicates::Games(games)) => (
            format!("Left out, as already counted: {}.", count(*games, "game")),
            "To add evidence, give each run its own --seed: the same settings make the same run.",
        ),
        Warning::DuplicateGames(Duplicates::Files(files)) => (
            format!("Left out, as the same as an earlier file: {}.", paths(files)),
            "Name each file once.",
        ),
        Warning::DuplicateGames(Duplicates::Overlap(games)) => (
            format!("The folders overlap in {}, and each counts once.", count(*games, "game")),
            "Check that no shard's number was given twice.",
        ),
        Warning::ConflictingGames { games } => (
            format!(
                "Left out, as having the run and number of an earlier game but other moves or another result: {}.",
                count(*games, "game")
            ),
            "Give each run its own --seed, so that all their games count.",
        ),
        Warning::SelfPlay { games, is_renamed: false } => (
            format!("Left out, as played by a team against itself: {}.", count(*games, "game")),
            "If those are two of its agents, give them different TeamNames in the replay.",
        ),
        Warning::FilesLeftOut(files, why) => {
            let (what, remedy) = match why {
                LeftOut::NoReplay => ("no replay of ConnectX", "Move such files elsewhere to be rid of this warning."),
                LeftOut::Unfinished => ("having no result", "Save a replay when its episode has ended."),
                LeftOut::Conflicting => ("having the EpisodeId of an earlier replay but another game", "Download that episode again."),
            };
            (format!("Left out, as {what}: {}.", paths(files)), remedy)
        }
        Warning::UnnamedPlayers { games } => (
            format!("No teams are named in {}, so what is rated there is the seat, whoever had it.", count(*games, "replay")),
            "Set env.info[\"TeamNames\"] to the two names before you save a replay.",
        ),
        Warning::WithoutMoves { games } => (
            format!("Left out, as having no moves: {}.", count(*games, "game")),
            "Fill in their moves, as in 4 4 5 3.",
        ),
        Warning::SelfPlay { games, is_renamed: true } => (
            format!("Left out, as played between two engines that are rated as one: {}.", count(*games, "game")),
            "To see those games, report on their run alone, without --rename.",
        ),
        Warning::DifferentPrograms(names) => (
            format!("One name covers different programs, which are rated as one: {}.", list(names, clash)),
            "Give each version its own name, as in NAME=COMMAND, or report on the runs separately.",
        ),
        Warning::DifferentSettings(names) => (
            format!("One name played under different limits, and is rated as one: {}.", list(names, clash)),
            "Pool only runs with the same limits, or give each setting its own name.",
        ),
        Warning::BadValues(parameters, hazard) => super::hazard::warning(parameters, hazard),
        Warning::RangeEdge(names) => (
            format!("The tuning ended at the edge of the range for {}, so better values may lie beyond.", joined(names)),
            "If the engine can take them, widen the range and tune again from this result.",
        ),
        Warning::TuningsLeftOut(runs) => (
            format!("Left out, since a tuning's games are never pooled: {}.", paths(runs)),
            "Report on a tuning alone. To rate its result, give an engine those params in a run.",
        ),
        Warning::SimilarNames(names) => (
            format!(
                "Some names differ only in letter case or spaces, and count as different engines: {}.",
                list(names, |(first, second)| format!("{first} / {second}"))
            ),
            "If they are one engine, spell it one way.",
        ),
    };
    WarningText {
        kind: warning.kind(),
        message,
        remedy: remedy.into(),
    }
}

pub fn time_loss_remedy(cause: TimeLossCause) -> &'static str {
    match cause {
        TimeLossCause::NoAnswer => {
            "No move came within --timeout: look for an endless loop, output that is not flushed, or a search that ignores its limit. The run's faults/ folder shows each position. If the search does need longer, raise --timeout."
        }
        TimeLossCause::IgnoresClocks => {
            "The engine may ignore the clocks in `go`: --set NAME.send-movetime=true tells it the time for each move instead. Otherwise it hangs; the run's faults/ folder shows each position."
        }
        TimeLossCause::IgnoresLimit => {
            "So many losses point to the engine: it hangs, or thinks for longer than it is told. The run's faults/ folder shows each position, and fourney check tests an engine."
        }
        TimeLossCause::OnKaggle => {
            "On Kaggle the overage has to last a whole game, and pays for loading the file too. fourney check --rules kaggle tests an agent's pace, though on this machine."
        }
        TimeLossCause::Unknown => {
            "The engine may hang or think too long in some positions, which the run's faults/ folder shows. If it answers them in time when run alone, lower --concurrency or raise --margin."
        }
    }
}

fn no_book(
    Bookless {
        followers,
        matchups,
    }: &Bookless,
) -> (String, &'static str) {
    let mut matchups: Vec<_> = matchups.iter().collect();
    matchups.sort_by_key(|it| std::cmp::Reverse(it.games - it.distinct));
    let variety = list(&matchups, |it| {
        let (distinct, games) = (thousands(it.distinct), thousands(it.games));
        format!("{distinct} of {games} ({} against {})", it.a, it.b)
    });
    let (cause, remedy) = match followers.len() {
        0 => (
            "Every game of a site's bot began from one position".to_owned(),
            "For strength in general, and for fewer repeats, start anew with a book such as --openings generated.",
        ),
        many => (
            format!(
                "{} {} not read the board, so {} games all began on the empty one",
                joined(followers),
                if many == 1 { "does" } else { "do" },
                if many == 1 { "its" } else { "their" },
            ),
            "A bot that builds its board from the rows can play a book. Until then, an opponent whose play varies, such as builtin:mcts, gives new games.",
        ),
    };
    let message = format!(
        "{cause}. Distinct games: {variety}. A repeated game is no new evidence, and the intervals allow for that."
    );
    (message, remedy)
}

/// `new (20,001 nodes per move, with a limit of 500)`.
fn excess(excess: &Excess) -> String {
    let mean = match excess.is_depth {
        true => format!("depth {:.1} on average", excess.mean),
        false => format!("{} nodes per move", words::nodes(excess.mean)),
    };
    let limit = thousands(excess.limit);
    format!("{} ({mean}, with a limit of {limit})", excess.engine)
}

fn list<T>(items: &[T], spell: impl Fn(&T) -> String) -> String {
    joined(items.iter().map(spell))
}

/// `new (3 of 200 games)`.
fn portions(portions: &[Portion], noun: &str) -> String {
    list(portions, |portion| {
        let (part, whole) = (thousands(portion.count), count(portion.of, noun));
        format!("{} ({part} of {whole})", portion.engine)
    })
}

fn clash(clash: &NameClash) -> String {
    format!("{} (in {})", clash.name, paths(&clash.runs))
}

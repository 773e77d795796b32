//! Which column of a games file holds what.

use std::str::FromStr;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::cells::plain;
use crate::error::{Error, Result};
use crate::game::BySide;
use crate::util::text::suggest;

pub const NEEDS: &str =
    "a CSV of games needs a header with `red`, `yellow` and `result`, and may have `opening`";

/// So many of a header's columns are listed in a message.
const LISTED: usize = 20;

/// What a column can hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
enum Role {
    Red,
    Yellow,
    Result,
    Starter,
    Opening,
    Moves,
    Ending,
    Detail,
    RunId,
    Game,
    Rules,
}

impl Role {
    const NEEDED: [Self; 3] = [Self::Red, Self::Yellow, Self::Result];

    fn name(self) -> &'static str {
        self.into()
    }

    /// The headings that it goes by, in [`plain`] form, our own first.
    fn usual(self) -> &'static [&'static str] {
        match self {
            Self::Red => &["red", "redplayer", "redengine", "white", "player1"],
            Self::Yellow => &["yellow", "yellowplayer", "yellowengine", "black", "player2"],
            Self::Result => &["result", "winner", "outcome", "redscore"],
            Self::Starter => &[
                "starter",
                "firstmover",
                "firstplayer",
                "startingplayer",
                "startplayer",
                "whostarted",
                "whostarts",
                "startedby",
                "wentfirst",
                "goesfirst",
                "movedfirst",
                "movesfirst",
                "firsttomove",
                "opener",
                "starts",
                "first",
            ],
            Self::Opening => &[
                "opening",
                "openings",
                "openingid",
                "openingname",
                "openingmoves",
            ],
            Self::Moves => &["moves"],
            Self::Ending => &["ending"],
            Self::Detail => &["detail"],
            Self::RunId => &["runid"],
            Self::Game => &["game"],
            Self::Rules => &["rules"],
        }
    }
}

/// The headings that a user has named, as in `red=A_name,yellow=B_name`. `starter=` names none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Headings(Vec<(Role, String)>);

impl FromStr for Headings {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut headings = Self::default();
        for item in text.split(',').map(str::trim) {
            let Some((key, heading)) = item.split_once('=') else {
                let error = Error::new(format!("`{item}` names no column"));
                return Err(
                    error.remedy("write it as in red=A_name,yellow=B_name,result=winner_agent")
                );
            };
            let key = key.trim();
            let role: Role = key.replace('-', "_").parse().map_err(|_| {
                Error::new(format!("`{key}` is not a column that fourney reads")).remedy(suggest(
                    key,
                    &Role::VARIANTS
                        .iter()
                        .map(|role| role.name())
                        .collect::<Vec<_>>(),
                ))
            })?;
            let is_taken = !plain(heading).is_empty() && headings.has(&plain(heading));
            if headings.of(role).is_some() || is_taken {
                let twice = if is_taken { heading } else { key };
                return Err(
                    Error::new(format!("`{twice}` is given twice")).remedy("remove one of them")
                );
            }
            headings.0.push((role, heading.trim().to_owned()));
        }
        Ok(headings)
    }
}

impl Headings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn of(&self, role: Role) -> Option<&str> {
        let named = self.0.iter().find(|(named, _)| *named == role);
        named.map(|(_, heading)| heading.as_str())
    }

    fn has(&self, heading: &str) -> bool {
        self.0.iter().any(|(_, named)| plain(named) == heading)
    }

    /// What a column for `role` may be called, in [`plain`] form, the likeliest first.
    fn candidates(&self, role: Role) -> Vec<String> {
        let mut names: Vec<_> = match self.of(role) {
            Some(named) => vec![plain(named)],
            None => role
                .usual()
                .iter()
                .filter(|usual| !self.has(usual))
                .map(|&usual| usual.into())
                .collect(),
        };
        names.retain(|name| !name.is_empty());
        names
    }

    /// The one column for `role`, if there is any.
    fn column(&self, role: Role, header: &[String]) -> Result<Option<usize>> {
        for name in self.candidates(role) {
            let mut columns = (0..header.len()).filter(|&column| plain(&header[column]) == name);
            match (columns.next(), columns.next()) {
                (Some(column), None) => return Ok(Some(column)),
                (Some(column), Some(_)) => {
                    let cause = format!("two columns are named `{}`", header[column]);
                    return Err(Error::new(cause).remedy("rename one of them"));
                }
                (None, _) => {}
            }
        }
        Ok(None)
    }

    /// As [`Self::likeness`], for a file that is read for its moves.
    pub(super) fn likeness_for_moves(&self, cells: &[String]) -> usize {
        let has_moves = !matches!(self.column(Role::Moves, cells), Ok(None));
        let has_words = |cell: &String| cell.contains(char::is_alphabetic);
        // A line such as `4,4,5,3` is a game.
        match cells.iter().filter(|cell| has_words(cell)).count() {
            ..2 if !has_moves => 0,
            _ => self.likeness(cells) + (usize::from(has_moves) << 20),
        }
    }

    /// How much a line looks like the header. Failing known headings, the widest line of text does.
    pub(super) fn likeness(&self, cells: &[String]) -> usize {
        const KNOWN: usize = usize::MAX / 4;
        let headings: Vec<_> = cells.iter().map(|cell| plain(cell)).collect();
        let is_there = |&role: &Role| {
            self.candidates(role)
                .iter()
                .any(|name| headings.contains(name))
        };
        let is_binary = |c: char| c.is_control() && !c.is_whitespace();
        match Role::NEEDED.into_iter().filter(is_there).count() {
            // One such word alone is more likely a result than a heading.
            known @ 2.. => known * KNOWN,
            _ if cells.iter().any(|cell| cell.contains(is_binary)) => 0,
            _ => headings
                .iter()
                .filter(|name| !name.is_empty())
                .count()
                .saturating_sub(1),
        }
    }
}

/// Columns by their index.
pub struct Columns {
    /// `red` moved first, unless the `starter` says otherwise.
    pub players: BySide<usize>,
    pub result: usize,
    pub starter: Option<usize>,
    pub opening: Option<usize>,
    pub moves: Option<usize>,
    pub ending: Option<usize>,
    pub detail: Option<usize>,
    pub run_id: Option<usize>,
    pub game: Option<usize>,
    pub rules: Option<usize>,
}

impl Columns {
    pub fn find(header: &[String], named: &Headings) -> Result<Self> {
        let column = |role| named.column(role, header);
        let mut missing = Vec::new();
        for &role in Role::VARIANTS {
            let is_named = named.of(role).is_some_and(|heading| !heading.is_empty());
            if (is_named || Role::NEEDED.contains(&role)) && column(role)?.is_none() {
                missing.push(role);
            }
        }
        let (Some(red), Some(yellow), Some(result), []) = (
            column(Role::Red)?,
            column(Role::Yellow)?,
            column(Role::Result)?,
            &missing[..],
        ) else {
            return Err(lacks(&missing, header, named));
        };
        let unread = header.iter().find(|heading| tells_who_started(heading));
        if let (Some(heading), None, None) =
            (unread, column(Role::Starter)?, named.of(Role::Starter))
        {
            let cause = format!(
                "the column `{heading}` seems to say who moved first, in a way that is not read"
            );
            return Err(Error::new(cause).remedy(
                "add a `starter` column with the name of the engine that moved first; if the first player always did, give --columns starter=",
            ));
        }
        Ok(Self {
            players: BySide { red, yellow },
            result,
            starter: column(Role::Starter)?,
            opening: column(Role::Opening)?,
            moves: column(Role::Moves)?,
            ending: column(Role::Ending)?,
            detail: column(Role::Detail)?,
            run_id: column(Role::RunId)?,
            game: column(Role::Game)?,
            rules: column(Role::Rules)?,
        })
    }
}

/// The columns that are read even where a rating's are missing.
pub struct MoveColumns {
    pub moves: usize,
    pub opening: Option<usize>,
    pub players: Option<BySide<usize>>,
    pub rules: Option<usize>,
    /// Whether the file has, or is said to have, all that a rating needs.
    pub is_rated: bool,
}

impl MoveColumns {
    /// `None` if no column has moves.
    pub fn find(header: &[String], named: &Headings) -> Result<Option<Self>> {
        let column = |role| named.column(role, header);
        let Some(moves) = column(Role::Moves)? else {
            return Ok(None);
        };
        let players = column(Role::Red)?.zip(column(Role::Yellow)?);
        let is_rated = players.is_some() && column(Role::Result)?.is_some();
        let may_swap =
            column(Role::Starter)?.is_some() || header.iter().any(|it| tells_who_started(it));
        for role in Role::NEEDED {
            if named.of(role).is_some_and(|it| !it.is_empty()) && column(role)?.is_none() {
                return Err(lacks(&[role], header, named));
            }
        }
        Ok(Some(Self {
            moves,
            opening: column(Role::Opening)?,
            // Better no names than those of the wrong sides.
            players: (players.filter(|_| is_rated || !may_swap))
                .map(|(red, yellow)| BySide { red, yellow }),
            rules: column(Role::Rules)?,
            is_rated,
        }))
    }
}

/// `player1_starts` or `p2_colour`, which it would be wrong to ignore and risky to guess at.
fn tells_who_started(heading: &str) -> bool {
    const FACTS: [&str; 8] = [
        "starts",
        "started",
        "first",
        "isfirst",
        "movesfirst",
        "wentfirst",
        "color",
        "colour",
    ];
    let heading = plain(heading);
    ["player1", "player2", "p1", "p2"]
        .iter()
        .filter_map(|player| heading.strip_prefix(player))
        .any(|fact| FACTS.contains(&fact))
}

fn lacks(missing: &[Role], header: &[String], named: &Headings) -> Error {
    let quoted = |name: &str| format!("`{name}`");
    let sought = |&role: &Role| {
        named
            .of(role)
            .filter(|name| !name.is_empty())
            .unwrap_or(role.name())
    };
    let lacking: Vec<_> = missing.iter().map(sought).map(quoted).collect();
    let seen = header.iter().filter(|name| !name.is_empty());
    let mut seen: Vec<_> = seen.map(|name| quoted(name)).collect();
    if seen.len() > LISTED {
        seen.splice(LISTED.., ["…".into()]);
    }
    let flag: Vec<_> = missing
        .iter()
        .map(|role| format!("{}=HEADING", role.name()))
        .collect();
    Error::new(format!(
        "the header has no {} column; its columns are {}",
        lacking.join(" or "),
        seen.join(", ")
    ))
    .remedy(format!(
        "{NEEDS}; red is the player that moves first\nto use other headings, give --columns {}",
        flag.join(",")
    ))
}

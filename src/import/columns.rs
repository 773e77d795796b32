//! Which column of a games file holds what.

use std::str::FromStr;

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::error::{Error, Result};
use crate::game::BySide;
use crate::table::Header;
use crate::table::cell::plain;
use crate::util::text::suggest;

/// The most columns of a header that a message lists.
const LISTED: usize = 20;

/// What a file of games is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Rating,
    /// To show or to grade the games, which needs no names or results.
    Moves,
}

impl Purpose {
    fn roles(self) -> &'static [Role] {
        match self {
            Self::Rating => &[Role::Red, Role::Yellow, Role::Result],
            Self::Moves => &[Role::Moves],
        }
    }

    pub fn needs(self) -> &'static str {
        match self {
            Self::Rating => {
                "a CSV of games needs a header with `red`, `yellow` and `result`, and may have `opening`; red is the player that moves first"
            }
            Self::Moves => {
                "a CSV of games needs a `moves` column, with each game's columns counted from 1, as in `4 4 5 3`"
            }
        }
    }
}

/// What a column can hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Role {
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

    /// What a column for `role` may be called, the likeliest first.
    fn candidates(&self, role: Role) -> Vec<&str> {
        match self.of(role) {
            Some(named) if plain(named).is_empty() => Vec::new(),
            Some(named) => vec![named],
            None => (role.usual().iter().copied())
                .filter(|usual| !self.has(usual))
                .collect(),
        }
    }

    fn is_in(&self, header: &Header, role: Role) -> bool {
        (self.candidates(role).iter()).any(|name| header.find(name).is_some())
    }

    /// Whether a header has the columns that `purpose` needs.
    pub(super) fn suffice(&self, header: &Header, purpose: Purpose) -> bool {
        purpose.roles().iter().all(|&role| self.is_in(header, role))
    }
}

/// The index of each [`Role`]'s column.
pub struct Columns([Option<usize>; Role::VARIANTS.len()]);

impl Columns {
    pub fn find(header: &Header, named: &Headings, purpose: Purpose) -> Result<Self> {
        let is_missing = |&role: &Role| {
            let is_named = named.of(role).is_some_and(|heading| !heading.is_empty());
            (is_named || purpose.roles().contains(&role)) && !named.is_in(header, role)
        };
        let missing: Vec<_> = Role::VARIANTS.iter().copied().filter(is_missing).collect();
        if !missing.is_empty() {
            return Err(lacks(&missing, header, named, purpose).at(header.place.clone()));
        }
        let mut columns = Self(Default::default());
        for &role in Role::VARIANTS {
            columns.0[role as usize] = header.column(&named.candidates(role))?;
        }
        let is_settled = columns.of(Role::Starter).is_some() || named.of(Role::Starter).is_some();
        let unread = header
            .names
            .iter()
            .find(|it| !is_settled && tells_who_started(it));
        if !named.suffice(header, Purpose::Rating) {
            columns.0[Role::Result as usize] = None;
            // Without results, no names are better than those of the wrong sides.
            if unread.is_some() || columns.of(Role::Starter).is_some() {
                columns.0[Role::Red as usize] = None;
            }
        } else if let Some(heading) = unread {
            let cause = format!(
                "the column `{heading}` seems to say who moved first, in a way that is not read"
            );
            return Err(Error::new(cause).at(header.place.clone()).remedy(
                "add a `starter` column with the name of the engine that moved first; if the first player always did, give --columns starter=",
            ));
        }
        Ok(columns)
    }

    pub fn of(&self, role: Role) -> Option<usize> {
        self.0[role as usize]
    }

    /// `red` moved first, unless the starter's column says otherwise.
    pub fn players(&self) -> Option<BySide<usize>> {
        let (red, yellow) = (self.of(Role::Red)?, self.of(Role::Yellow)?);
        Some(BySide { red, yellow })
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

fn lacks(missing: &[Role], header: &Header, named: &Headings, purpose: Purpose) -> Error {
    let quoted = |name: &str| format!("`{name}`");
    let sought = |&role: &Role| {
        named
            .of(role)
            .filter(|name| !name.is_empty())
            .unwrap_or(role.name())
    };
    let lacking: Vec<_> = missing.iter().map(sought).map(quoted).collect();
    let seen = header.names.iter().filter(|name| !name.is_empty());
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
        "{}\nto use other headings, give --columns {}",
        purpose.needs(),
        flag.join(",")
    ))
}

//! How far an engine sees, and so which of its losses two more plies would have seen.
//!
//! Engines count depth differently: many notice a win or a block past their last ply. The wins and
//! losses that an engine announces show how far past, and its mistakes set a ceiling on that.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::GradedMove;
use super::mistake::moves_to_the_end;
use crate::model::MoveReport;

/// Every distance here is in plies past the depth that the engine reported for that move.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sight {
    /// The furthest end that it announced, and rightly.
    announced: Option<i64>,
    /// The nearest end that it overlooked.
    overlooked: Option<i64>,
    /// The depth at its first mistake, and whether another had another, or none.
    depth: Option<u32>,
    depth_varies: bool,
    lacks_depth: bool,
    /// Its losses, by the distance of the deciding mistake.
    losses: BTreeMap<i64, u64>,
}

/// A count that lies from `low` to `high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Between {
    pub low: u64,
    pub high: u64,
}

impl Sight {
    /// `lost` says that the move decided a game against the engine.
    pub fn add(&mut self, played: &GradedMove, report: Option<&MoveReport>, lost: bool) {
        let Some(depth) = report.and_then(|report| report.depth) else {
            self.lacks_depth |= played.mistake.is_some();
            return;
        };
        let past = |plies: usize| plies as i64 - i64::from(depth);
        if let Some(mistake) = &played.mistake {
            let distance = past(mistake.horizon);
            self.overlooked = Some(self.overlooked.map_or(distance, |it| it.min(distance)));
            self.depth_varies |= *self.depth.get_or_insert(depth) != depth;
            *self.losses.entry(distance).or_default() += u64::from(lost);
        }
        let plies = played.number - 1;
        if let Some(moves) = played.before.moves_left(plies)
            && report.is_some_and(|report| report.mate == Some(moves.into()))
        {
            let distance = past(moves_to_the_end(moves));
            self.announced = self.announced.max((distance >= 0).then_some(distance));
        }
    }

    /// `None` unless its depth is known to be that of a full search.
    pub fn two_more_plies(&self) -> Option<Between> {
        let ceiling = self.overlooked? - 1;
        // A depth that varies and is never borne out may be a Monte Carlo tree's longest branch.
        if self.lacks_depth || ceiling < 0 || (self.depth_varies && self.announced.is_none()) {
            return None;
        }
        let within = |seen: i64| self.losses.range(..=seen + 2).map(|(_, games)| games).sum();
        let announced = self.announced.map(|distance| distance.min(ceiling));
        Some(Between {
            low: within(announced.unwrap_or(0)),
            high: within(announced.unwrap_or(ceiling)),
        })
    }
}

impl Serialize for Sight {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.two_more_plies().serialize(serializer)
    }
}

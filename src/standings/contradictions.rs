//! Matchups that go against the rating list, as where strength runs in a circle.

use super::matchups::Meetings;
use super::ratings::Ratings;
use super::summary::{Matchup, Summary};
use super::warning::{Contradiction, Warning};
use crate::stats::{expected_score, z_among};

/// Fewer openings can never be a surprise, so they need no share of the chance of a false alarm.
const FEWEST_OPENINGS: u64 = 3;

/// An engine has to beat one that stands above it, clearly, and by more than chance would take any
/// of the matchups from what the ratings expect.
pub fn find(summary: &Summary, meetings: &Meetings, ratings: &Ratings) -> Option<Warning> {
    let is_testable =
        |matchup: &Matchup| matchup.clusters >= FEWEST_OPENINGS && !matchup.has_uneven_colours();
    let tested = summary.matchups.iter().zip(meetings.values());
    let tested: Vec<_> = tested.filter(|(it, _)| is_testable(it)).collect();
    if summary.engines.len() < 3 || tested.is_empty() {
        return None;
    }
    let threshold = z_among(tested.len());
    let first_mover = summary.first_mover.elo.value.unwrap_or(0.0);
    let rating = |place: usize| ratings.rating(ratings.ranking[place]).elo.value;
    let found = tested.into_iter().filter_map(|(matchup, meeting)| {
        let (a, b) = matchup.places;
        let gap = rating(a)? - rating(b)?;
        let expected =
            (expected_score(gap + first_mover) + expected_score(gap - first_mover)) / 2.0;
        let surprise = meeting.sample(matchup.basis).surprise(expected);
        // From the side of the one that stands lower.
        let surprise = if a > b { surprise } else { -surprise };
        let upset = (surprise > threshold).then(|| match a > b {
            true => matchup.clone(),
            false => matchup.reversed(),
        })?;
        let lead = upset.lead.elo();
        (lead.low > Some(0.0)).then_some((
            surprise,
            Contradiction {
                winner: upset.a,
                loser: upset.b,
                lead,
                rated_below: gap.abs(),
            },
        ))
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by(|left, right| right.0.total_cmp(&left.0));
    Warning::about(found.into_iter().map(|(_, it)| it), Warning::Contradictions)
}

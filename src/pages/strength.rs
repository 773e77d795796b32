//! Who is stronger: ratings, the lead of one engine over another, and a gate's test.

use super::charts::{Bar, Bars, Interval, Intervals, Plot};
use super::labels::{CHARTED_ENGINES, cut_note, label};
use super::parts::{Card, Facts, Grid, Section};
use super::scale::Scale;
use super::{crosstable, curve};
use crate::report::{sections, words};
use crate::standings::{Basis, Elo, GateSummary, Matchup, Standing, Summary};
use crate::util::text::count;

pub fn section(summary: &Summary) -> Option<Section<'static>> {
    if summary.games == 0 {
        return None;
    }
    let cards = match (summary.duel(), &summary.gate) {
        (Some(duel), Some(gate)) => [
            Some(evidence(gate).with(Facts(sections::test(gate, duel)))),
            trend(summary, duel),
            Some(lead(duel)),
            Some(results(summary, duel)),
        ],
        (Some(duel), None) => [
            Some(lead(duel)),
            Some(results(summary, duel)),
            trend(summary, duel),
            None,
        ],
        (None, _) => [
            ratings(summary),
            Some(crosstable::card(summary)),
            Some(standings(summary)),
            matchups(summary),
        ],
    };
    // Two engines have one figure, that of their pairs.
    let curves = summary.duel().is_none().then(|| curve::cards(summary));
    let curves = curves.into_iter().flatten().map(Some);
    Section::new("Strength", curves.chain(cards))
}

fn ends(elo: Elo) -> impl Iterator<Item = f64> {
    [elo.low, elo.value, elo.high].into_iter().flatten()
}

/// What an axis has to hold of an estimate. An interval that is open gets room to fade out.
fn reach(elo: Elo) -> impl Iterator<Item = f64> {
    let beyond = |end: f64| (0.6 * end.abs()).max(100.0);
    let open = match (elo.low, elo.high) {
        (Some(low), None) => Some(elo.value.unwrap_or(low)).map(|end| end + beyond(end)),
        (None, Some(high)) => Some(elo.value.unwrap_or(high)).map(|end| end - beyond(end)),
        _ => None,
    };
    ends(elo).chain(open)
}

fn whole_signed(value: f64) -> String {
    words::signed(value).replace(".0", "")
}

fn intervals(rows: Vec<Interval>, origin: f64, spell: fn(f64) -> String) -> Intervals {
    let scale = Scale::around(rows.iter().flat_map(|row| reach(row.elo)).chain([origin]));
    Intervals {
        heading: None,
        ticks: scale.ticks(|value| spell(value).replace(".0", "")),
        rows,
        scale,
        origin,
    }
}

fn ratings(summary: &Summary) -> Option<Card<'static>> {
    let engines = &summary.engines[..summary.engines.len().min(CHARTED_ENGINES)];
    engines.iter().find_map(|engine| engine.shown.value)?;
    let mut note = match summary.shown_anchor() {
        Some(anchor) => format!("Elo with {} fixed, and 95% intervals.", label(&anchor.name)),
        None => "Elo against the average, with 95% intervals.".into(),
    };
    if summary.rated_groups() > 1 && !summary.is_anchored {
        note += " Each group has a scale of its own.";
    }
    let card = Card::new("Ratings", note + &cut_note(summary));
    let groups = engines.chunk_by(|a, b| a.group == b.group);
    Some(groups.fold(card, |card, engines| card.with(group(summary, engines))))
}

/// On one axis, the engines of different groups would look comparable.
fn group(summary: &Summary, engines: &[Standing]) -> Intervals {
    let spell = sections::rating_spelling(summary);
    let anchor = |engine: &Standing| {
        summary
            .shown_anchor()
            .filter(|anchor| anchor.name == engine.name)
    };
    let row = |engine: &Standing| Interval {
        label: label(&engine.name),
        elo: engine.shown,
        text: rating(summary, engine).unwrap_or("no rating".into()),
    };
    let origin = engines
        .iter()
        .find_map(anchor)
        .map_or(0.0, |anchor| anchor.elo);
    Intervals {
        heading: (summary.rated_groups() > 1).then(|| format!("Group {}", engines[0].group)),
        ..intervals(engines.iter().map(row).collect(), origin, spell)
    }
}

/// An engine's rating with its interval.
pub fn rating(summary: &Summary, engine: &Standing) -> Option<String> {
    let (elo, spell) = (engine.shown.value?, sections::rating_spelling(summary));
    Some(match summary.shown_anchor() {
        Some(anchor) if anchor.name == engine.name => format!("{} (anchor)", spell(elo)),
        _ => words::estimate(engine.shown, spell),
    })
}

fn standings(summary: &Summary) -> Card<'static> {
    Card::new("Standings", "A lead of 100 Elo means a score of 64%.")
        .with(Grid(sections::standings(summary)))
        .wide(true)
}

fn matchups(summary: &Summary) -> Option<Card<'static>> {
    let (caption, rows) = sections::listed_matchups(summary)?;
    let table = sections::matchups(&rows)
        .figures("Chance of a lead", |it| it.lead.los.map(words::likelihood))
        .figures("Draw rate", |it| words::short_rate(it.draw_rate));
    let card = Card::new("Head to head", caption + ".");
    Some(card.with(Grid(table.build())).wide(true))
}

fn lead(duel: &Matchup) -> Card<'static> {
    let card = Card::new(
        "Difference",
        format!(
            "The Elo of {} against {}, with 95% intervals.",
            label(&duel.a),
            label(&duel.b)
        ),
    );
    let row = Interval {
        label: String::new(),
        elo: duel.lead.elo(),
        text: String::new(),
    };
    let card = match ends(duel.lead.elo()).next() {
        Some(_) => card.with(intervals(vec![row], 0.0, words::signed)),
        None => card,
    };
    let mut facts = sections::duel(duel);
    // They have a chart of their own.
    facts.retain(|&(name, _)| name != sections::PAIRS_BY_POINTS);
    card.with(Facts(facts))
}

fn results(summary: &Summary, duel: &Matchup) -> Card<'static> {
    const OUTCOMES: [(&str, &str); 5] = [
        ("Lost both", "behind"),
        ("Loss and draw", "behind faint"),
        ("Even", "even"),
        ("Win and draw", "ahead faint"),
        ("Won both", "ahead"),
    ];
    let table = Grid(sections::standings(summary));
    if duel.basis == Basis::Games {
        return Card::new("Results", "").with(table);
    }
    let bars = OUTCOMES.into_iter().zip(duel.pentanomial.0).rev();
    let bars = Bars::new(bars.map(|(outcome, pairs)| Bar::of_count(outcome, pairs)));
    let note = format!(
        "How {} did in {}, each one opening played with both colours.",
        label(&duel.a),
        count(duel.pairs, "pair")
    );
    Card::new("Results", note).with(bars).with(table)
}

fn trend(summary: &Summary, duel: &Matchup) -> Option<Card<'static>> {
    let points = &summary.trend;
    points.iter().filter_map(|point| point.elo.value).nth(1)?;
    let across = Scale::up_to(points.last()?.pairs as f64);
    // The first intervals are so wide that they would flatten all the rest.
    let up = Scale::around(
        points[points.len() / 8..]
            .iter()
            .flat_map(|point| ends(point.elo))
            .chain([0.0]),
    );
    let bounded = points
        .iter()
        .filter(|point| point.elo.low.or(point.elo.high).is_some());
    let edge = |pairs: u64, elo: Option<f64>, open: f64| {
        (across.at(pairs as f64), up.at(elo.unwrap_or(open)))
    };
    let lower = bounded
        .clone()
        .map(|point| edge(point.pairs, point.elo.low, -2000.0));
    let upper = bounded
        .rev()
        .map(|point| edge(point.pairs, point.elo.high, 2000.0));
    let plot = Plot {
        line: points
            .iter()
            .filter_map(|point| Some((across.at(point.pairs as f64), up.at(point.elo.value?))))
            .collect(),
        band: lower.chain(upper).collect(),
        marks: Vec::new(),
        levels: vec![(up.tick(0.0, ""), "")],
        across: across.count_ticks(),
        up: up.ticks(whole_signed),
        description: format!(
            "The estimate ends at {} Elo",
            words::estimate(duel.lead.elo(), words::lead)
        ),
    };
    let note = format!(
        "The Elo of {} and its 95% interval, by pairs played.",
        label(&duel.a)
    );
    Some(Card::new("Estimate over time", note).with(plot))
}

pub fn evidence(gate: &GateSummary) -> Card<'static> {
    let card = Card::new(
        "The test",
        "The evidence for a pass, as the pairs came in. The test stops at either line.",
    );
    if gate.path.len() > 1 {
        card.with(path(gate))
    } else {
        card
    }
}

fn path(gate: &GateSummary) -> Plot {
    let across = Scale::up_to(gate.pairs as f64);
    // There is room beyond each bound for its label.
    let up = Scale::around(
        gate.path
            .iter()
            .map(|&(_, llr)| llr)
            .chain([1.2 * gate.llr_lower, 1.2 * gate.llr_upper]),
    );

    Plot {
        line: gate
            .path
            .iter()
            .map(|&(pairs, llr)| (across.at(pairs as f64), up.at(llr)))
            .collect(),

        levels: vec![
            (up.tick(gate.llr_upper, "Pass"), "pass"),
            (up.tick(gate.llr_lower, "Fail"), "fail"),
        ],
        across: across.count_ticks(),
        up: up.ticks(whole_signed),
        description: format!(
            "The evidence ends at {:+.2} after {}",
            gate.llr,
            count(gate.pairs, "pair")
        ),
        ..Plot::default()
    }
}

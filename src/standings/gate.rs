//! A gate's verdict.
//!
//! The test reads pairs by number, up to the first gap, and stops for good at the first pair that
//! decides it. Reading them as they arrive would favour short games, and make the verdict depend
//! on the machine.

use std::collections::HashMap;

use serde::Serialize;
use strum::IntoStaticStr;

use super::copies::Copies;
use super::figures::Forfeits;
use super::gate_files::GateFiles;
use super::pairs::{Clustering, Pair};
use crate::model::{Fault, GatePlan, Plan};
use crate::stats::{Cluster, Hypotheses, PairScore, Pentanomial, Sample, wald_bounds};

/// A base may forfeit this many games, or this many in a hundred, before the test is void.
const BASE_FORFEITS: u64 = 3;
const BASE_FORFEIT_PERCENT: u64 = 2;

/// Identical play decides at the cap or at the end of the book only after this many pairs, each
/// with other seeds. A bot 20 Elo weaker plays differently in at least one pair of 17, and so gets
/// this far one time in 19 at most.
pub const IDENTICAL_PAIRS: u64 = 50;

/// The most steps that a summary keeps of the path.
const PATH_POINTS: u64 = 400;

/// What a gate found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The candidate is as strong as the test asks.
    Pass,
    /// It is not, or it forfeited a game.
    Fail,
    /// The games so far do not tell.
    Inconclusive,
    /// The base is too broken to measure against.
    Void,
}

/// Why a gate has its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The log-likelihood ratio crossed a bound.
    Bound,
    IdenticalPlay,
    CandidateForfeit,
    BaseForfeits,
    /// Every planned pair was played.
    Cap,
    /// More pairs may still decide it.
    Unfinished,
    /// A shard never decides alone.
    Shard,
}

/// The state of the test. Every figure covers the pairs that it read, and no later ones.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GateSummary {
    pub verdict: Verdict,
    pub reason: Reason,
    pub candidate: String,
    pub base: String,
    pub llr: f64,
    /// The test fails at or below this.
    pub llr_lower: f64,
    /// The test passes at or above this.
    pub llr_upper: f64,
    pub pairs: u64,
    pub max_pairs: u64,
    pub pentanomial: Pentanomial,
    pub clusters: u64,
    pub design_effect: f64,
    pub candidate_forfeits: Forfeits,
    pub base_forfeits: Forfeits,
    /// The game in which the candidate's forfeit failed the gate.
    pub failed_game: Option<u64>,
    pub failed_by: Option<Fault>,
    /// For a gate from git.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<GateFiles>,
    #[serde(flatten)]
    pub plan: GatePlan,
    /// Whole pairs that an undecided test cannot read, because an earlier one is missing.
    #[serde(skip)]
    pub past_gap: u64,
    /// Pairs read and the ratio after them, from (0, 0) to the present, in at most 401 points.
    #[serde(skip)]
    pub path: Vec<(u64, f64)>,
}

impl GateSummary {
    /// Whether a missing pair keeps out more than one pair for every ten that were read.
    pub fn is_held_up(&self) -> bool {
        10 * self.past_gap > self.pairs
    }
}

/// The sequential test of a plan's first engine against its second.
pub struct Gate {
    state: GateSummary,
    /// `None` only if `run.json` was edited into nonsense; such a test never leaves zero.
    hypotheses: Option<Hypotheses>,
    book_size: u64,
    clustering: Clustering,
    /// For a site's bot without a book, in place of `clustering`.
    copies: Option<Copies>,
    /// Whether an engine gets no seeds, so that a replayed opening is no new trial.
    has_site: bool,
    /// Whole pairs by their numbers, until the test reads them.
    waiting: HashMap<u64, (Pair, PairScore)>,
    /// By game, until the test reads it: whether the candidate forfeited, and how.
    forfeits: HashMap<u64, (bool, Fault)>,
    sample: Sample,
    clusters: HashMap<u64, Cluster>,
    all_identical: bool,
}

impl Verdict {
    /// As in the JSON, such as `pass`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Gate {
    /// `None` if the plan is not a gate's.
    pub fn new(plan: &Plan, is_shard: bool) -> Option<Self> {
        let (gate, [candidate, base]) = (plan.gate()?, plan.engines.as_slice()) else {
            return None;
        };
        let (llr_lower, llr_upper) = wald_bounds(gate.alpha, gate.beta);
        Some(Self {
            state: GateSummary {
                verdict: Verdict::Inconclusive,
                reason: if is_shard {
                    Reason::Shard
                } else {
                    Reason::Unfinished
                },
                candidate: candidate.name.clone(),
                base: base.name.clone(),
                llr: 0.0,
                llr_lower,
                llr_upper,
                pairs: 0,
                max_pairs: plan.pairs,
                pentanomial: Pentanomial::default(),
                clusters: 0,
                design_effect: 1.0,
                candidate_forfeits: Forfeits::default(),
                base_forfeits: Forfeits::default(),
                failed_game: None,
                failed_by: None,
                files: GateFiles::of(candidate, base),
                plan: gate,
                past_gap: 0,
                path: vec![(0, 0.0)],
            },
            hypotheses: Hypotheses::new(gate.model, gate.elo0, gate.elo1).ok(),
            book_size: plan.book.size,
            clustering: if plan.book.size == 1 {
                Clustering::Moves
            } else {
                Clustering::Opening
            },
            copies: plan.has_bookless_site().then(Copies::default),
            has_site: plan.engines.iter().any(|it| it.protocol.is_site()),
            waiting: HashMap::new(),
            forfeits: HashMap::new(),
            sample: Sample::default(),
            clusters: HashMap::new(),
            all_identical: true,
        })
    }

    fn is_running(&self) -> bool {
        self.state.reason == Reason::Unfinished
    }

    /// `None` until the test has stopped.
    pub fn verdict(&self) -> Option<Verdict> {
        (!matches!(self.state.reason, Reason::Unfinished | Reason::Shard))
            .then_some(self.state.verdict)
    }

    pub fn state(&self) -> &GateSummary {
        &self.state
    }

    pub fn summary(&self) -> GateSummary {
        let mut summary = self.state.clone();
        if self.is_running() {
            summary.past_gap = self.waiting.len() as u64;
        }
        let stride = summary.pairs.div_ceil(PATH_POINTS).max(1);
        (summary.path).retain(|&(pairs, _)| pairs.is_multiple_of(stride) || pairs == summary.pairs);
        summary
    }

    /// To be called before the game's pair is added.
    pub fn add_forfeit(&mut self, game: u64, by_candidate: bool, fault: Fault) {
        if self.is_running() {
            self.forfeits.insert(game, (by_candidate, fault));
        }
    }

    pub fn add_pair(&mut self, pair: &Pair) {
        let Some(score) = pair.score().filter(|_| self.is_running()) else {
            return;
        };
        self.waiting.insert(pair.number.into(), (*pair, score));
        while self.is_running()
            && let Some((pair, score)) = self.waiting.remove(&(self.state.pairs + 1))
        {
            self.read(&pair, score);
            if let Some(decision) = self.decision() {
                (self.state.verdict, self.state.reason) = decision;
            }
        }
    }

    fn read(&mut self, pair: &Pair, score: PairScore) {
        let cluster = match &mut self.copies {
            Some(copies) => pair.cluster_among(copies),
            None => pair.cluster(self.clustering),
        };
        let cluster = self.clusters.entry(cluster).or_default();
        self.sample.add(cluster, score, pair.digests());
        self.all_identical &= pair.has_identical_games();
        let state = &mut self.state;
        state.pairs += 1;
        state.pentanomial = self.sample.counts();
        state.clusters = self.sample.clusters();
        state.design_effect = self.sample.design_effect();
        state.llr = self.hypotheses.map_or(0.0, |test| {
            test.llr(&state.pentanomial, self.sample.cautious_design_effect())
        });

        for game in [2 * state.pairs - 1, 2 * state.pairs] {
            match self.forfeits.remove(&game) {
                Some((true, fault)) => {
                    state.candidate_forfeits.add(fault);
                    if fault != Fault::Timeout && !state.plan.allow_forfeits {
                        state.failed_game.get_or_insert(game);
                        state.failed_by.get_or_insert(fault);
                    }
                }
                Some((false, fault)) => state.base_forfeits.add(fault),
                None => {}
            }
        }
        state.path.push((state.pairs, state.llr));
    }

    fn decision(&self) -> Option<(Verdict, Reason)> {
        let state = &self.state;
        if state.failed_game.is_some() {
            return Some((Verdict::Fail, Reason::CandidateForfeit));
        }
        let base_forfeits = state.base_forfeits.total();
        if base_forfeits > BASE_FORFEITS
            && 100 * base_forfeits > BASE_FORFEIT_PERCENT * 2 * state.pairs
        {
            return Some((Verdict::Void, Reason::BaseForfeits));
        }
        let stop = if state.llr >= state.llr_upper {
            Some((Verdict::Pass, Reason::Bound))
        } else if state.llr <= state.llr_lower {
            Some((Verdict::Fail, Reason::Bound))
        } else {
            (state.pairs >= state.max_pairs).then_some((Verdict::Inconclusive, Reason::Cap))
        };
        let is_enough = state.pairs >= state.max_pairs.min(self.book_size).max(IDENTICAL_PAIRS)
            && (!self.has_site || state.clusters >= IDENTICAL_PAIRS);
        if self.all_identical && (is_enough || matches!(stop, Some((_, Reason::Bound)))) {
            // The true difference is zero, so the hypothesis nearer to zero holds.
            let passes = state.plan.elo0 + state.plan.elo1 <= 0.0;
            return Some((
                if passes { Verdict::Pass } else { Verdict::Fail },
                Reason::IdenticalPlay,
            ));
        }
        stop
    }
}

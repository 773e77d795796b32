//! Simultaneous perturbation (Spall, 1992) with an average of the iterates (Polyak and Juditsky,
//! 1992), whose gains follow from how sensitive each parameter turns out to be.
//!
//! Every range is 0 to 1 here. The constants come from a search on simulated players.

use super::damping::{Damping, NOISE};
use super::evidence::Evidence;
use super::sensitivity::Sensitivity;
use crate::util::random::Random;

/// The trials that make one step.
const STEP_TRIALS: u64 = 8;
/// For about so many trials the steps are short and most parameters are probed.
const WARM_UP: f64 = 40.0;
/// How often a parameter is probed afterwards.
const PROBE_SHARE: f64 = 0.04;
/// A parameter that is less sensitive than this is first tried as if it were not.
const LARGEST_SCALE: f64 = 0.45;
/// Likewise for its steps.
const LARGEST_STEP_SCALE: f64 = 0.65;
/// Each range is surveyed at so many evenly spaced points, both ends included.
const POINTS: usize = 5;
/// How often a parameter is surveyed, times the root of the number of parameters.
const SURVEY_SHARE: f64 = 0.4;
/// A point nearer to the centre than this is left to the trials.
const NEAREST_POINT: f64 = 0.2;
/// A point that trails the centre by so many standard deviations is surveyed no more.
const CLEARLY_WORSE: f64 = 1.6;
/// A point that leads it by so many gets half of the other points' turns.
const PROMISING: f64 = 0.8;
const WIDEST: f64 = 0.32;
/// The standard deviations of evidence against the start at which the whole move is kept.
const CONVINCING: f64 = 1.8;

/// What one trial does with one parameter.
#[derive(Clone, Copy)]
struct Design {
    /// The direction in which the first seat lies from the second, as 1 or -1.
    sign: f64,
    /// In a probe one seat stays at the centre and the other goes far. This is the one that stays.
    stays: Option<usize>,
    /// The point that the first seat visits in place of a trial, if that is still worth trying.
    survey: Option<usize>,
}

struct Axis {
    /// Where the answer stays without evidence: the start, or the end of the last leap.
    anchor: f64,
    centre: f64,
    average: f64,
    limits: [f64; 2],
    sensitivity: Sensitivity,
    slope: Evidence,
    curve: Evidence,
    /// What the probes at each point have gained on the centre since the last leap.
    gains: [Evidence; POINTS],
    has_leapt: bool,
}

/// Proposes values for two seats, and learns from how they fared.
pub struct Tuner {
    axes: Vec<Axis>,
    seed: u64,
    /// How often a parameter is surveyed.
    survey_share: f64,
    trials: u64,
    /// The sum of the leads' squares.
    squares: f64,
    /// The sum of the weights in the averages.
    weight: f64,
    /// The gradient since the last step.
    gradient: Vec<f64>,
    damping: Damping,
    /// The most that the games have told against the start, in standard deviations.
    against_start: f64,
}

impl Tuner {
    pub fn new(starts: &[f64], seed: u64, surveys: bool) -> Self {
        let axis = |&start: &f64| Axis {
            anchor: start,
            centre: start,
            average: start,
            limits: [0.0, 1.0],
            sensitivity: Sensitivity::new(starts.len()),
            slope: Evidence::default(),
            curve: Evidence::default(),
            gains: Default::default(),
            has_leapt: false,
        };
        Self {
            axes: starts.iter().map(axis).collect(),
            seed,
            survey_share: f64::from(surveys) * SURVEY_SHARE / (starts.len() as f64).sqrt(),
            trials: 0,
            squares: 0.0,
            weight: 0.0,
            gradient: vec![0.0; starts.len()],
            damping: Damping::new(starts.len()),
            against_start: 0.0,
        }
    }

    /// How many have been observed.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// For each parameter, the values of the two seats in a trial that is yet to be observed.
    pub fn propose(&self, trial: u64) -> impl Iterator<Item = [f64; 2]> {
        let spread = self.spread();
        let designs = self.axes.iter().zip(self.designs(trial));
        designs.map(move |(axis, design)| {
            let Design {
                sign,
                stays,
                survey,
            } = design;
            if let Some(point) = survey.and_then(|point| axis.worth_trying(point, sign > 0.0)) {
                return [point, axis.centre];
            }
            let reach = (1.5 * axis.sensitivity.scale()).min(0.5);
            let offsets = match stays {
                None => [axis.width(spread), -axis.width(spread)],
                Some(0) => [0.0, -reach],
                Some(_) => [reach, 0.0],
            };
            offsets.map(|offset| axis.within(axis.centre + sign * offset))
        })
    }

    /// Takes the next trial in order: the values that were played, and the first seat's wins less
    /// its losses in a pair.
    pub fn observe(&mut self, seats: impl Iterator<Item = [f64; 2]>, lead: f64) {
        let (spread, designs) = (self.spread(), self.designs(self.trials));
        // Many draws, or a far stronger opponent, leave less noise and so allow longer steps.
        self.squares += lead * lead;
        let variance = (self.squares + 20.0 * NOISE) / (self.trials as f64 + 21.0);
        let boost = (NOISE / variance).sqrt().clamp(1.0, 4.0);
        let axes = self.axes.iter_mut().zip(&mut self.gradient);
        for (((axis, gradient), [first, second]), design) in axes.zip(seats).zip(designs) {
            match design.stays {
                _ if first == second => {}
                Some(seat) => {
                    let cost = if seat == 0 { lead } else { -lead };
                    axis.sensitivity.add((first - second).abs(), cost);
                    axis.take_probe([first, second][seat], [second, first][seat], cost);
                }
                // Only the values on record tell whether the survey took place.
                None if design.survey.is_some()
                    && (second - axis.centre).abs() < (first - second).abs() / 4.0 =>
                {
                    axis.take_probe(second, first, -lead);
                }
                None => {
                    let direction = (first - second) / (2.0 * axis.width(spread));
                    let slope = lead * direction.clamp(-1.0, 1.0);
                    *gradient += boost * slope;
                    axis.slope.add(slope);
                }
            }
        }
        self.trials += 1;
        if self.trials.is_multiple_of(STEP_TRIALS) {
            self.step();
        }
    }

    fn step(&mut self) {
        let (trials, age) = (self.trials as f64, self.age());
        let decay = age.powf(-1.0 / 3.0).min(1.7 / age.sqrt());
        let gain = 0.011 * decay * (trials / WARM_UP).min(1.0).powi(2);
        let weight = trials.powi(2);
        self.weight += weight;
        let direction = self.damping.apply(&self.gradient, STEP_TRIALS);
        for (axis, direction) in self.axes.iter_mut().zip(direction) {
            let scale = axis.sensitivity.scale().min(LARGEST_STEP_SCALE);
            axis.centre = axis.within(axis.centre + gain * scale * direction);
            axis.average += (axis.centre - axis.average) * weight / self.weight;
        }
        self.gradient.fill(0.0);

        // At the optimum each term has a mean of at most 1 and a variance of at most 2.
        let count = self.axes.len() as f64;
        let squares: f64 = self.axes.iter().map(|axis| axis.slope.z_squared()).sum();
        let excess = (squares - count) / (2.0 * count).sqrt();
        self.against_start = self.against_start.max(excess);
    }

    /// The answer so far. It stays near the start until the games tell against the start.
    pub fn best(&self) -> impl Iterator<Item = f64> {
        let kept = (self.against_start / CONVINCING).min(1.0);
        let best =
            move |axis: &Axis| axis.within(axis.anchor + kept * (axis.average - axis.anchor));
        self.axes.iter().map(best)
    }

    /// Keeps a parameter between these from now on.
    pub fn limit(&mut self, parameter: usize, limits: [f64; 2]) {
        let axis = &mut self.axes[parameter];
        axis.limits = limits;
        axis.centre = axis.within(axis.centre);
    }

    /// Whether the games show that it changes results. It is wrongly so about one time in twenty.
    pub fn matters(&self, parameter: usize) -> bool {
        let axis = &self.axes[parameter];
        axis.has_leapt || axis.slope.is_clear() || axis.curve.is_clear()
    }

    /// A distance that is too short to tell two of its values apart.
    pub fn resolution(&self, parameter: usize) -> f64 {
        0.1 * self.axes[parameter].scale()
    }

    /// They follow from the seed alone, so that a stored run gives them again.
    fn designs(&self, trial: u64) -> impl Iterator<Item = Design> + use<> {
        let mut random = Random::new(&[self.seed, trial, u64::MAX]);
        let mut surveys = Random::new(&[self.seed, trial, u64::MAX - 2]);
        let probe_share = PROBE_SHARE + 0.6 / (1.0 + (trial as f64 / WARM_UP).powi(2));
        let survey_share = self.survey_share;
        std::iter::repeat_with(move || {
            let (is_probe, bits) = (random.unit() < probe_share, random.below(4));
            let (is_survey, point) = (surveys.unit() < survey_share, surveys.below(POINTS));
            Design {
                sign: if bits & 1 == 0 { 1.0 } else { -1.0 },
                stays: is_probe.then_some(bits / 2),
                survey: (is_survey && !is_probe).then_some(point),
            }
        })
    }

    /// From 1 upward. More parameters need more trials to get as far.
    fn age(&self) -> f64 {
        1.0 + self.trials as f64 / (90.0 * (self.axes.len() as f64).powf(0.15))
    }

    /// How far the seats lie from the centre, in scales: at first, and in the long run. Wide is
    /// quick, and narrow is exact where strength falls faster on one side.
    fn spread(&self) -> [f64; 2] {
        let age = self.age();
        [1.7 * age.powf(-0.65), 0.45 * age.powf(-0.25)]
    }
}

impl Axis {
    /// The seat at `near` led the one at `far` by `cost`.
    fn take_probe(&mut self, near: f64, far: f64, cost: f64) {
        let distance = (far - near).abs();
        self.curve.add(cost);
        // A late result may be from before a leap.
        if distance < NEAREST_POINT || (near - self.centre).abs() > distance / 2.0 {
            return;
        }
        // Trials find no slope on a plateau, so the centre leaps to where the probes keep winning.
        let gains = &mut self.gains[nearest_point(far)];
        gains.add(-cost);
        if gains.is_clear_now() && gains.z() > 0.0 {
            self.centre = self.within(far);
            (self.anchor, self.average) = (self.centre, self.centre);
            (self.gains, self.has_leapt) = (Default::default(), true);
            // The plateau says nothing of the new place.
            self.sensitivity = Sensitivity::new(1);
        }
    }

    /// The value to survey on the turn of `point`, unless it is near the centre or clearly worse.
    fn worth_trying(&self, point: usize, may_yield: bool) -> Option<f64> {
        let promising = (0..POINTS).find(|&point| may_yield && self.gains[point].z() > PROMISING);
        let value = self.within(promising.unwrap_or(point) as f64 / (POINTS - 1) as f64);
        let is_worse = self.gains[nearest_point(value)].z() < -CLEARLY_WORSE;
        (!is_worse && (value - self.centre).abs() >= NEAREST_POINT).then_some(value)
    }

    fn within(&self, value: f64) -> f64 {
        value.clamp(self.limits[0], self.limits[1])
    }

    fn scale(&self) -> f64 {
        self.sensitivity.scale().min(LARGEST_SCALE)
    }

    fn width(&self, [early, late]: [f64; 2]) -> f64 {
        let width = (early * self.scale()).max(late * self.sensitivity.scale());
        width.min(WIDEST)
    }
}

fn nearest_point(value: f64) -> usize {
    (value.clamp(0.0, 1.0) * (POINTS - 1) as f64).round() as usize
}

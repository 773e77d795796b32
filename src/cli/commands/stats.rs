//! `fourney stats`: the calculator.

use serde::Serialize;

use crate::cli::exit::Exit;
use crate::cli::ui::output;
use crate::error::{Error, Result};
use crate::report::{self, Table, words};
use crate::results::standings::{Elo, Lead};
use crate::stats::{Estimate, Hypotheses, Model, Pentanomial, clamped_elo, wald_bounds};
use crate::storage::schema::GatePlan;
use crate::util::text::{count, thousands};

const EXAMPLES: &str = "\
Examples:
  fourney stats 120,14,260,16,150
  fourney stats 120,14,260,16,150 --elo0 0 --elo1 20 --json";

/// Far more than anyone plays, and few enough for every sum to be exact.
const MOST_PAIRS: u64 = 1_000_000_000_000;

/// Calculate Elo and a sequential test's ratio from counts of independent pairs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Args {
    /// How many pairs scored 0, 0.5, 1, 1.5 and 2 points
    #[arg(required = true, value_name = "LL,LD,MID,WD,WW")]
    counts: Vec<String>,
    /// The lead that should fail the test
    #[arg(long, value_name = "ELO", default_value_t = GatePlan::default().elo0)]
    elo0: f64,
    /// The lead that should pass the test
    #[arg(long, value_name = "ELO", default_value_t = GatePlan::default().elo1)]
    elo1: f64,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Calculation {
    ll: u64,
    ld: u64,
    mid: u64,
    wd: u64,
    ww: u64,
    elo0: f64,
    elo1: f64,
    score: f64,
    pair_variance: f64,
    #[serde(flatten)]
    elo: Elo,
    nelo: Option<f64>,
    nelo_low: Option<f64>,
    nelo_high: Option<f64>,
    los: Option<f64>,
    #[serde(flatten)]
    lead: Lead,
    llr_logistic: f64,
    llr_normalized: Option<f64>,
}

pub fn run(args: Args) -> Result<Exit> {
    let (counts, estimate) = parse(&args.counts.join(" "))?;
    let llr =
        |model| Hypotheses::new(model, args.elo0, args.elo1).map(|test| test.llr(&counts, 1.0));
    let llr_logistic = llr(Model::Logistic).map_err(|error| {
        Error::new(error).remedy("give both bounds, as in `--elo0 0 --elo1 20`")
    })?;
    let llr_normalized = llr(Model::Normalized)
        .inspect_err(|error| output::warn(format_args!("there is no normalized LLR: {error}")))
        .ok();
    let [ll, ld, mid, wd, ww] = counts.0;
    let calculation = Calculation {
        ll,
        ld,
        mid,
        wd,
        ww,
        elo0: args.elo0,
        elo1: args.elo1,
        score: estimate.score,
        pair_variance: estimate.variance,
        // Clamped as fishtest's are, so that the two can be compared.
        elo: match estimate.interval.filter(|_| counts.only_score().is_none()) {
            Some(interval) => Elo {
                value: Some(clamped_elo(estimate.score)),
                low: Some(clamped_elo(interval.low)),
                high: Some(clamped_elo(interval.high)),
            },
            None => Some(estimate).into(),
        },
        nelo: estimate.nelo,
        nelo_low: estimate.nelo_interval.map(|interval| interval.low),
        nelo_high: estimate.nelo_interval.map(|interval| interval.high),
        los: estimate.los,
        lead: Lead::of_independent(counts),
        llr_logistic,
        llr_normalized,
    };
    if args.json {
        output::print_json(&calculation)?;
    } else {
        output::print(describe(&calculation, counts.pairs()))?;
    }
    Ok(Exit::Done)
}

/// Takes the counts as other tools print them too: `[1, 2, 3, 4, 5]`.
fn parse(text: &str) -> Result<(Pentanomial, Estimate)> {
    let refuse = |cause: String| {
        Error::new(cause).at_argument(text).remedy(
            "give the pairs that scored 0, 0.5, 1, 1.5 and 2 points, as in `120,14,260,16,150`",
        )
    };
    let words = text
        .split(|c: char| c.is_whitespace() || ",;[]".contains(c))
        .filter(|word| !word.is_empty());
    let number = |word: &str| {
        let number = word.parse().ok().filter(|&number| number <= MOST_PAIRS);
        number.ok_or_else(|| {
            refuse(format!(
                "`{word}` is not a whole number from 0 to {}",
                thousands(MOST_PAIRS)
            ))
        })
    };
    let numbers: Vec<u64> = words.map(number).collect::<Result<_>>()?;
    let counts = numbers.as_slice().try_into().map(Pentanomial);
    let counts =
        counts.map_err(|_| refuse(format!("five counts are needed, not {}", numbers.len())))?;
    Ok((
        counts,
        counts
            .estimate()
            .ok_or_else(|| refuse("there are no pairs to calculate from".into()))?,
    ))
}

fn describe(calculation: &Calculation, pairs: u64) -> String {
    let GatePlan { alpha, beta, .. } = GatePlan::default();
    let (lower, upper) = wald_bounds(alpha, beta);
    let ratio = |llr: f64| match llr {
        _ if llr >= upper => format!("{llr:+.2}, a pass"),
        _ if llr <= lower => format!("{llr:+.2}, a fail"),
        _ => format!("{llr:+.2}, undecided"),
    };
    let strength = [
        vec![("Score", words::percent(calculation.score))],
        report::strength(&calculation.lead),
    ]
    .concat();
    let mut test = vec![("Logistic LLR", ratio(calculation.llr_logistic))];
    test.extend(
        calculation
            .llr_normalized
            .map(|llr| ("Normalized LLR", ratio(llr))),
    );
    format!(
        "{}, with 95% intervals\n{}\nTest of [{}, {}], which fails at {lower:+.2} and passes at {upper:+.2}\n{}",
        count(pairs, "independent pair"),
        Table::of_facts(&strength),
        calculation.elo0,
        calculation.elo1,
        Table::of_facts(&test)
    )
}

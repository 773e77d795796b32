//! The calculator's answer.

use crate::report::document::Table;
use crate::report::{sections, words};
use crate::results::calculator::Calculation;
use crate::stats::wald_bounds;
use crate::storage::schema::GatePlan;
use crate::util::text::count;

pub fn describe(calculation: &Calculation) -> String {
    let GatePlan { alpha, beta, .. } = GatePlan::default();
    let (lower, upper) = wald_bounds(alpha, beta);
    let ratio = |llr: f64| match llr {
        _ if llr >= upper => format!("{llr:+.2}, a pass"),
        _ if llr <= lower => format!("{llr:+.2}, a fail"),
        _ => format!("{llr:+.2}, undecided"),
    };
    let strength = [
        vec![("Score", words::percent(calculation.score))],
        sections::strength(&calculation.lead),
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
        count(calculation.pairs, "independent pair"),
        Table::of_facts(&strength),
        calculation.elo0,
        calculation.elo1,
        Table::of_facts(&test)
    )
}

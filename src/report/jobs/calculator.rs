//! The calculator's answer.

use crate::model::GatePlan;
use crate::report::document::FactList;
use crate::report::{sections, words};
use crate::standings::calculator::Calculation;
use crate::stats::wald_bounds;
use crate::util::text::count;

pub fn describe(calculation: &Calculation) -> String {
    let GatePlan { alpha, beta, .. } = GatePlan::default();
    let Calculation { elo0, elo1, .. } = calculation;
    let (lower, upper) = wald_bounds(alpha, beta);
    let ratio = |llr: f64| match llr {
        _ if llr >= upper => format!("{llr:+.2}, a pass"),
        _ if llr <= lower => format!("{llr:+.2}, a fail"),
        _ => format!("{llr:+.2}, undecided"),
    };
    let strength = [
        vec![("Score", words::percent(calculation.score))],
        sections::strength(&calculation.lead),
        Vec::from_iter(sections::normalized(&calculation.lead)),
    ]
    .concat();
    let mut test = vec![("In Elo", ratio(calculation.llr_logistic))];
    test.extend(
        calculation
            .llr_normalized
            .map(|llr| ("In normalized Elo", ratio(llr))),
    );
    format!(
        "{}, with 95% intervals\n{}\nEvidence (LLR) for a lead of {elo1}, not {elo0} (fails at {lower:+.2}, passes at {upper:+.2})\n{}",
        count(calculation.pairs, "independent pair"),
        FactList(&strength),
        FactList(&test)
    )
}

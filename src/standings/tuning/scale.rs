//! Between a parameter's values and the tuner's range of 0 to 1.

use crate::model::Tunable;

pub fn to_unit(parameter: &Tunable, value: f64) -> f64 {
    let Tunable { min, max, .. } = *parameter;
    if parameter.log {
        (value.ln() - min.ln()) / (max.ln() - min.ln())
    } else {
        (value - min) / (max - min)
    }
}

pub fn from_unit(parameter: &Tunable, unit: f64) -> f64 {
    let Tunable { min, max, .. } = *parameter;
    if parameter.log {
        (min.ln() + unit * (max.ln() - min.ln())).exp()
    } else {
        min + unit * (max - min)
    }
}

/// `value` with no more decimals than it takes to show `share` of the range.
pub fn rounded(parameter: &Tunable, value: f64, share: f64) -> f64 {
    if parameter.whole {
        return value.round();
    }
    let step = from_unit(parameter, to_unit(parameter, value) + share) - value;
    let factor = 10_f64.powi((-step.log10()).ceil().clamp(0.0, 22.0) as i32);
    (value * factor).round() / factor
}

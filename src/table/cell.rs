//! What spreadsheets and data frames make of a value.

use std::borrow::Cow;

/// What a spreadsheet shows where a formula has failed.
pub const ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"];

pub fn is_missing(cell: &str) -> bool {
    let mut words = ["n/a", "na", "nan", "null"].iter().chain(&ERRORS);
    words.any(|word| cell.eq_ignore_ascii_case(word))
}

/// `4.453E+03`, and the digits of an East Asian keyboard, as `4453`. Other text stays as it is.
///
/// `None` for a number that has lost digits, such as `4.45362E+17`.
pub fn in_plain_digits(cell: &str) -> Option<Cow<'_, str>> {
    let narrow = |c| match c {
        '０'..='９' => char::from(b'0' + (u32::from(c) - u32::from('０')) as u8),
        _ => c,
    };
    let cell: Cow<'_, str> = match cell.is_ascii() {
        true => cell.into(),
        false => cell.chars().map(narrow).collect(),
    };
    if let Some((mantissa, _)) = cell.split_once("e+").or_else(|| cell.split_once("E+"))
        && let Ok(number) = cell.replace(',', ".").parse::<f64>()
    {
        let digits = number.to_string();
        let kept = mantissa.chars().filter(char::is_ascii_digit).count();
        return (digits.len() <= kept).then_some(digits.into());
    }
    Some(cell)
}

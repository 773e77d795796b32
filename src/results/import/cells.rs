//! What the cells of a games file may say.

use crate::error::{Error, Result};
use crate::game::{BySide, Side};
use crate::storage::schema::MAX_GAMES;

/// Lower case, with only letters and digits: `Red Player` and `red_player` are one heading.
pub fn plain(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Takes off the apostrophe that keeps a spreadsheet from reading a cell as a formula.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@']))
        .unwrap_or(cell)
}

/// An engine's name, with any no-break space as the plain one that it looks like.
pub fn name(cell: &str) -> String {
    unguarded(cell).replace(['\u{a0}', '\u{202f}'], " ")
}

/// What spreadsheets and data frames write for a value that is missing.
pub fn is_missing(cell: &str) -> bool {
    ["n/a", "#n/a", "na", "nan", "null"]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}

/// How a result was put.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Unmistakable,
    /// A bare 1 or 0, read as red's score. Some programs number the winner so instead.
    WholeScore,
    /// A bare ½, which shows that a file's numbers are scores.
    HalfScore,
}

/// The winner that a cell names: by colour, as a score, or by the engine's name.
///
/// Where `colours_first` is set, `red`, `yellow` and `draw` mean just that, even if an engine is so named.
pub fn winner(
    cell: &str,
    players: BySide<&str>,
    colours_first: bool,
) -> Result<(Option<Side>, Spelling)> {
    let as_name = name(cell);
    let lower = as_name.to_lowercase();
    let words = ["wins", "won", "win"]
        .iter()
        .find_map(|verb| lower.strip_suffix(verb)?.strip_suffix([' ', '_', '-']))
        .unwrap_or(&lower);
    let compact: String = words
        .replace(['–', '—', '−', ':'], "-")
        .replace(',', ".")
        .split_whitespace()
        .collect();
    let spelt = match compact.as_str() {
        "red" | "r" | "white" | "first" | "1-0" => Some((Some(Side::Red), Spelling::Unmistakable)),
        "yellow" | "y" | "black" | "second" | "0-1" => {
            Some((Some(Side::Yellow), Spelling::Unmistakable))
        }
        "draw" | "drawn" | "d" | "tie" | "=" | "1/2-1/2" | "½-½" | "0.5-0.5" => {
            Some((None, Spelling::Unmistakable))
        }
        "1/2" | "½" => Some((None, Spelling::HalfScore)),
        number => match number.parse::<f64>() {
            Ok(1.0) => Some((Some(Side::Red), Spelling::WholeScore)),
            Ok(0.0) => Some((Some(Side::Yellow), Spelling::WholeScore)),
            Ok(0.5) => Some((None, Spelling::HalfScore)),
            _ => None,
        },
    };
    let exactly = Side::BOTH
        .into_iter()
        .find(|&side| players[side] == as_name);
    let named = exactly.or_else(|| {
        Side::BOTH
            .into_iter()
            .find(|&side| players[side].to_lowercase() == words)
    });
    let remedy =
        "write `red`, `yellow` or `draw`; `1-0`, `0-1`, `1/2-1/2` and the winner's name also do";
    match (spelt, named) {
        (Some(spelt), None) => Ok(spelt),
        (Some(spelt), Some(_)) if colours_first && ["red", "yellow", "draw"].contains(&words) => {
            Ok(spelt)
        }
        (Some((winner, _)), Some(side)) if winner != Some(side) => Err(Error::new(format!(
            "`{cell}` is both an engine's name and another result"
        ))
        .remedy("write the results as `1-0`, `0-1` and `1/2-1/2`")),
        (_, Some(side)) => Ok((Some(side), Spelling::Unmistakable)),
        (None, None) if cell.is_empty() => Err(Error::new("the result is empty")
            .remedy(format!("delete the row of an unfinished game, or {remedy}"))),
        (None, None) => Err(Error::new(format!("`{cell}` is not a result")).remedy(remedy)),
    }
}

/// An opening or a game in one spelling: a list of columns as bare digits, a label in lower case.
///
/// `None` for a long list that a spreadsheet has rounded, as in `4.45362E+17`.
pub fn line(cell: &str) -> Option<String> {
    // An East Asian keyboard types digits of its own.
    let narrow = |c| {
        ('０'..='９')
            .position(|wide| wide == c)
            .map_or(c, |digit| char::from(b'0' + digit as u8))
    };
    let cell: String = cell
        .strip_prefix('\'')
        .unwrap_or(cell)
        .to_lowercase()
        .chars()
        .map(narrow)
        .collect();
    if let (Some((mantissa, _)), Ok(number)) =
        (cell.split_once("e+"), cell.replace(',', ".").parse::<f64>())
    {
        let digits = number.to_string();
        let kept = mantissa.chars().filter(char::is_ascii_digit).count();
        return (digits.len() <= kept).then_some(digits);
    }
    let whole = without_zero_decimals(&cell);
    let is_list = whole
        .chars()
        .all(|c| c.is_ascii_digit() || c.is_whitespace() || ",;.-'’".contains(c));
    Some(if is_list {
        whole.chars().filter(char::is_ascii_digit).collect()
    } else {
        cell
    })
}

/// A game's number, which a spreadsheet may have given separators or decimals.
pub fn game_number(cell: &str) -> Result<u64> {
    let number = line(cell)
        .and_then(|digits| digits.parse().ok())
        .filter(|number| (1..=MAX_GAMES).contains(number));
    number.ok_or_else(|| {
        Error::new(format!("`{cell}` is not a game's number"))
            .remedy("number each run's games from 1, or delete the `run_id` column")
    })
}

/// `44.0` and `44,00` as `44`. Three zeros would be thousands.
fn without_zero_decimals(number: &str) -> &str {
    let whole = number.rsplit_once(['.', ',']).filter(|(whole, decimals)| {
        ["0", "00"].contains(decimals) && !whole.contains(&number[whole.len()..=whole.len()])
    });
    whole.map_or(number, |(whole, _)| whole)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn winner_of(cell: &str, red: &str, yellow: &str, colours_first: bool) -> Option<Option<Side>> {
        winner(cell, BySide { red, yellow }, colours_first)
            .ok()
            .map(|(winner, _)| winner)
    }

    #[test]
    fn results_as_people_write_them() {
        for (cells, expected) in [
            (["Red", "RED WINS", "1 – 0", "1.0", "Ash"], Some(Side::Red)),
            (["yellow", "Y", "0:1", "0", "elm won"], Some(Side::Yellow)),
            (["Draw", "tie", "½-½", "0,5", "1/2-1/2"], None),
        ] {
            for cell in cells {
                assert_eq!(
                    winner_of(cell, "ash", "elm", true),
                    Some(expected),
                    "{cell}"
                );
            }
        }
        for cell in ["", "*", "2", "-1", "win", "Jan-00", "oak"] {
            assert_eq!(winner_of(cell, "ash", "elm", true), None, "{cell}");
        }
    }

    #[test]
    fn a_name_that_is_also_a_result_is_not_guessed_at() {
        assert_eq!(winner_of("d", "c", "d", true), None);
        assert_eq!(winner_of("red", "blue", "red", false), None);
        assert_eq!(winner_of("red", "blue", "red", true), Some(Some(Side::Red)));
    }

    #[test]
    fn an_opening_has_one_spelling() {
        for cell in [
            "4453",
            "4 4 5 3",
            "4,453",
            "4453.0",
            "4.453,00",
            "'4453",
            "4-4-5-3",
            "4.453E+03",
            "４４５３",
        ] {
            assert_eq!(line(cell).unwrap(), "4453", "{cell}");
        }
        assert_eq!(line("3,3,0").unwrap(), "330");
        assert_eq!(line("4,45362E+17"), None);
        assert_eq!(game_number("1,000").unwrap(), 1000);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn no_cell_panics(cell in "[0-2 .,'½é:eE+/-]{0,8}") {
            prop_assert!(line(&cell).is_none_or(|text| line(&text).is_some()));
            let _ = (game_number(&cell), winner_of(&cell, "é", "1", false));
        }
    }
}

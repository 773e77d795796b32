//! Parameters with their ranges, from `NAME=START:MIN..MAX` or from a file.

use std::path::Path;

use crate::error::{Error, Place, Result};
use crate::model::{LARGEST_VALUE, Tunable};
use crate::table::sheet::{CODE_FENCE, Header};
use crate::util::file::read_file;
use crate::util::text::shorten;

const LARGEST_FILE: u64 = 1 << 18;
/// The decimals of a narrower range could not be kept.
const NARROWEST: f64 = 1e-12;

const FORM: &str = "write NAME=START:MIN..MAX, as in `centre=30:0..100`, with `:log` after it for a logarithmic scale";
const LINE_FORM: &str = "write `name, start, min, max`, or OpenBench's `name, int, start, min, max, c_end, r_end`; a comment or a title starts with #";

/// Reads `NAME=START:MIN..MAX[:log]`.
pub fn parse(text: &str) -> Result<Tunable> {
    let parts = text.split_once('=').and_then(|(name, rest)| {
        let (start, rest) = rest.split_once(':')?;
        let (range, scale) = rest.split_once(':').unwrap_or((rest, ""));
        let (min, max) = range.split_once("..").filter(|_| !range.contains("..."))?;
        Some([name, start, min, max, "", scale].map(str::trim))
    });
    let cause = || format!("`{}` is not a parameter with a range", shorten(text, 80));
    checked(parts.ok_or_else(|| Error::new(cause()).remedy(FORM))?)
}

/// From a name, a start, a least and a greatest value, a type and a scale. The last two may be empty.
fn checked([name, start, min, max, kind, scale]: [&str; 6]) -> Result<Tunable> {
    let refuse = |why: String, remedy: &str| {
        Error::new(format!("`{}` {}", shorten(name, 80), shorten(&why, 200))).remedy(remedy)
    };
    if name.is_empty() {
        return Err(Error::new("this parameter has no name").remedy("put one before its start"));
    }
    let number = |text: &str| match text.replace('−', "-").parse::<f64>() {
        Ok(number) if number.abs() <= LARGEST_VALUE => Ok(number),
        Ok(_) => Err(refuse(format!("cannot be `{text}`"), "keep within ±1e15")),
        Err(_) => Err(refuse(
            format!("needs a number, and has `{text}`"),
            "give its start, its least and its greatest value, with a point before decimals",
        )),
    };
    let looks_whole = !(start.to_owned() + min + max).contains(['.', 'e', 'E']);
    let (start, min, max) = (number(start)?, number(min)?, number(max)?);
    let whole = match kind.to_lowercase().as_str() {
        "" => looks_whole,
        "int" => true,
        "float" => false,
        _ => {
            return Err(refuse(
                format!("cannot have the type `{kind}`"),
                "write int or float",
            ));
        }
    };
    let log = match scale.to_lowercase().as_str() {
        "" | "linear" => false,
        "log" => true,
        _ => {
            return Err(refuse(
                format!("cannot have the scale `{scale}`"),
                "write log, or nothing",
            ));
        }
    };
    let (why, remedy) = if min >= max {
        (
            format!("has the empty range {min}..{max}"),
            "give the least value and then a greater one",
        )
    } else if !(min..=max).contains(&start) {
        (
            format!("starts at {start}, outside its range {min}..{max}"),
            "widen the range, or start inside it",
        )
    } else if whole && [start, min, max].iter().any(|it| it.fract() != 0.0) {
        (
            "is an int, and has a fraction".into(),
            "make it a float, or give whole numbers",
        )
    } else if log && min < NARROWEST {
        (
            format!("cannot have a logarithmic scale from {min}"),
            "begin its range above 0, at 1e-12 or more",
        )
    } else if max - min < NARROWEST * max.abs().max(1.0) {
        (
            "has too narrow a range".into(),
            "tune a multiple of it, or its difference from a constant",
        )
    } else {
        let name = name.to_owned();
        return Ok(Tunable {
            name,
            start,
            min,
            max,
            whole,
            log,
        });
    };
    Err(refuse(why, remedy))
}

/// Reads OpenBench's lines, a table with or without a header, or lines as [`parse`] takes them.
pub fn read(path: &Path) -> Result<Vec<(Tunable, Place)>> {
    let text = read_file("the file of parameters", path, LARGEST_FILE)?.replace("\r\n", "\n");
    let is_content = |(_, line): &(u64, &str)| {
        let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        line.contains(char::is_alphanumeric)
            && !["#", "//", CODE_FENCE]
                .iter()
                .any(|mark| line.starts_with(mark))
    };
    let lines: Vec<_> = (1..)
        .zip(text.split(['\n', '\r']))
        .filter(is_content)
        .collect();
    let header =
        (lines.iter().enumerate()).find_map(|(at, (_, line))| Some((at, Columns::of(line)?)));
    // What stands above a header is a title, unless it is a parameter.
    let titles = header.as_ref().map_or(0, |(at, _)| *at);
    let mut parameters = Vec::new();
    for (at, &(number, line)) in lines.iter().enumerate() {
        let place = Place::line(path, number, line);
        let columns = header
            .as_ref()
            .filter(|_| at >= titles)
            .map(|(_, columns)| columns);
        match row(line, columns) {
            Ok(parameter) => parameters.push((parameter, place)),
            Err(_) if at < titles || Columns::of(line).is_some() => {}
            Err(error) => return Err(error.at(place)),
        }
    }
    if parameters.is_empty() {
        return Err(Error::new("the file has no parameter")
            .in_file(path)
            .remedy(LINE_FORM));
    }
    Ok(parameters)
}

/// Where a header has each of the cells that [`checked`] takes.
struct Columns {
    /// `None` where spaces part the cells.
    header: Option<Header>,
    places: [Option<usize>; 6],
    width: usize,
}

impl Columns {
    fn of(line: &str) -> Option<Self> {
        const HEADINGS: [&[&str]; 6] = [
            &["name", "parameter", "param"],
            &["start", "value", "default"],
            &["min", "minimum"],
            &["max", "maximum"],
            &["type"],
            &["scale"],
        ];
        let places = |names: &[String]| {
            HEADINGS.map(|known| {
                names
                    .iter()
                    .position(|it| known.contains(&&*it.to_lowercase()))
            })
        };
        let is_header = |names: &[String]| !places(names)[..4].contains(&None);
        let header = Header::sniff(line.as_bytes(), |names| is_header(names).into());
        let header = header.map(|(header, _)| header);
        let names = header
            .as_ref()
            .map_or_else(|| words(line), |it| it.names.clone());
        is_header(&names).then(|| Self {
            header,
            places: places(&names),
            width: names.len(),
        })
    }
}

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

fn row(line: &str, columns: Option<&Columns>) -> Result<Tunable> {
    if line.contains('=') && line.contains("..") {
        return parse(line);
    }
    let is_number = |cell: &str| with_point(cell).parse::<f64>().is_ok();
    let numbers = |cells: &[String]| cells.iter().filter(|cell| is_number(cell)).count();
    let cells = match columns {
        Some(columns) => columns.header.as_ref().map(|header| header.cells(line)),
        // Each decimal comma would pass for a separator, so any other separator goes first.
        None => Header::sniff(line.as_bytes(), |cells| match numbers(cells) {
            0..3 => 0,
            _ => 1 + usize::from(!cells.iter().any(|cell| cell.contains([';', '\t', '|']))),
        })
        .map(|(row, _)| row.names),
    };
    let cells = cells.unwrap_or_else(|| words(line));
    let points: Vec<_> = cells.iter().map(|cell| with_point(cell)).collect();
    let mut cells: Vec<_> = points.iter().map(String::as_str).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    let refusal = || Error::new("this line is not a parameter with a range").remedy(LINE_FORM);
    if let Some(Columns { places, width, .. }) = columns {
        if cells.len() > *width {
            let cause = format!(
                "the row has {} cells, and the header only {width}",
                cells.len()
            );
            return Err(Error::new(cause).remedy("write decimals with a point"));
        }
        return checked(places.map(|at| at.and_then(|at| cells.get(at).copied()).unwrap_or("")));
    }
    let indent = cells.iter().take_while(|cell| cell.is_empty()).count();
    // The two gains of other tuners are not needed.
    let are_gains = |rest: &[&str]| rest.len() == 2 && rest.iter().all(|cell| is_number(cell));
    match cells[indent..] {
        [name, kind, start, min, max, ref rest @ ..] if kind.starts_with(char::is_alphabetic) => {
            match rest {
                [scale] => checked([name, start, min, max, kind, scale]),
                _ if rest.is_empty() || are_gains(rest) => {
                    checked([name, start, min, max, kind, ""])
                }
                _ => Err(refusal()),
            }
        }
        [name, start, min, max] => checked([name, start, min, max, "", ""]),
        [name, start, min, max, scale] if !is_number(scale) => {
            checked([name, start, min, max, "", scale])
        }
        _ => Err(refusal()),
    }
}

/// `1,4` as `1.4`. `1,000` could be either of two numbers, and is left to be refused.
fn with_point(cell: &str) -> String {
    match cell.split_once(',') {
        Some((whole, decimals)) if decimals.len() != 3 || whole.trim_start_matches('-') == "0" => {
            format!("{whole}.{decimals}")
        }
        _ => cell.to_owned(),
    }
}

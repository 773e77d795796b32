//! From a TOML file to settings that know their line.

use std::collections::HashSet;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::setting::{Setting, Value};
use crate::error::{Error, Place, Result};
use crate::util::text;

const LARGEST_FILE: u64 = 1 << 20;

pub fn read(path: &Path) -> Result<Vec<Setting>> {
    let text = text::read_file(path, LARGEST_FILE)
        .map_err(|error| Error::io("read the configuration", path, &error))?;
    let starts = std::iter::once(0)
        .chain(text.match_indices('\n').map(|(at, _)| at + 1))
        .collect();
    let source = Source {
        path,
        text: &text,
        starts,
    };
    let table = DeTable::parse(&text).map_err(|error| {
        let remedy = match error.message() {
            message if message.contains("duplicate key") => "give each key once, and start each engine with `[[engine]]` in double brackets",
            message if message.contains("escape") => "put text that has backslashes in single quotes",
            _ => "write a `key = value` on each line, with text in straight quotes, as in `time = \"1s+10ms\"`; a comment starts with #",
        };
        Error::new(format!("this is not valid TOML: {}", error.message())).at(source.place(error.span().map_or(0, |span| span.start))).remedy(remedy)
    })?;
    source.table(table.get_ref())
}

/// Refuses two spellings of one key, such as `pairs` and `Pairs`.
pub fn expect_distinct(settings: &[Setting]) -> Result<()> {
    let mut names = HashSet::new();
    match settings
        .iter()
        .find(|setting| !names.insert(setting.name()))
    {
        Some(setting) => Err(setting
            .error(format!("`{}` is given twice", setting.name()))
            .remedy("remove one of them")),
        None => Ok(()),
    }
}

struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    /// The offset of each line.
    starts: Vec<usize>,
}

impl Source<'_> {
    fn place(&self, offset: usize) -> Place {
        let number = self.starts.partition_point(|&start| start <= offset);
        let end = self.starts.get(number).copied().unwrap_or(self.text.len());
        Place::line(
            self.path,
            number as u64,
            &self.text[self.starts[number - 1]..end],
        )
    }

    fn table(&self, table: &DeTable<'_>) -> Result<Vec<Setting>> {
        table
            .iter()
            .map(|(key, value)| self.setting(key.get_ref(), key.span().start, value.get_ref()))
            .collect()
    }

    fn setting(&self, key: &str, offset: usize, value: &DeValue<'_>) -> Result<Setting> {
        let value = match value {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => Value::Text(
                i128::from_str_radix(number.as_str(), number.radix())
                    .map_or_else(|_| number.to_string(), |number| number.to_string()),
            ),
            DeValue::Float(number) => Value::Text(number.as_str().into()),
            DeValue::Boolean(truth) => Value::Text(truth.to_string()),
            DeValue::Datetime(time) => Value::Text(time.to_string()),
            DeValue::Array(items) => Value::List(
                items
                    .iter()
                    .map(|item| self.setting(key, item.span().start, item.get_ref()))
                    .collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => Value::Table(self.table(table)?),
        };
        Ok(Setting {
            key: key.into(),
            value,
            place: self.place(offset),
            base: self.path.parent().unwrap_or(Path::new("")).into(),
        })
    }
}

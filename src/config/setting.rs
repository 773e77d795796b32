//! One key and its value, from a file or a flag, with the place to point at if it is wrong.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Place, Result};
use crate::game::clock::parse_positive_duration;
use crate::model::find_credentials;
use crate::util::text::{suggest, thousands};

/// A setting that has not been checked yet.
#[derive(Debug, Clone)]
pub struct Setting {
    /// As it was written.
    pub key: String,
    pub value: Value,
    pub place: Place,
    /// The folder that a path in the value is relative to; empty for the current one.
    pub base: PathBuf,
}

/// Numbers and truth values are text too, so that `4` and `"4"` and a flag all read alike.
#[derive(Debug, Clone)]
pub enum Value {
    Text(String),
    List(Vec<Setting>),
    Table(Vec<Setting>),
}

impl Setting {
    /// The setting of the flag `--key`.
    pub fn flag(key: &str, value: impl Display) -> Self {
        Self::argument(key, &value.to_string(), format!("--{key} {value}"))
    }

    /// A setting from the command line, where the user typed `typed`.
    pub fn argument(key: &str, value: &str, typed: String) -> Self {
        Self {
            key: key.into(),
            value: Value::Text(value.into()),
            place: Place::Argument(typed),
            base: PathBuf::new(),
        }
    }

    /// Another key and value from the same place.
    pub fn like(&self, key: &str, value: Value) -> Self {
        Self {
            key: key.into(),
            value,
            ..self.clone()
        }
    }

    /// The key in lower case and with dashes.
    pub fn name(&self) -> String {
        self.key.to_lowercase().replace('_', "-")
    }

    pub fn error(&self, cause: impl Display) -> Error {
        Error::new(cause).at(self.place.clone())
    }

    pub fn unknown(&self, known: &[&str]) -> Error {
        self.error(format!("unknown key `{}`", self.key))
            .remedy(suggest(&self.name(), known))
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) if text.contains('\0') => Err(self
                .error("the value has a NUL character")
                .remedy("remove it")),
            Value::Text(text) => Ok(text),
            _ => Err(self
                .error(format!("`{}` takes a single value", self.key))
                .remedy(format!("write `{} = \"...\"`", self.key))),
        }
    }

    /// The items of a list; a single value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        self.items()
            .iter()
            .map(|item| item.text().map(str::to_owned))
            .collect()
    }

    pub fn table(&self) -> Result<&[Self]> {
        match &self.value {
            Value::Table(settings) => Ok(settings),
            _ => Err(self
                .error(format!("`{}` takes keys and values", self.key))
                .remedy(format!("write `{} = {{ KEY = \"value\" }}`", self.key))),
        }
    }

    pub fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(self.text()?.trim()).map_err(|error| error.or_at(self.place.clone()))
    }

    /// Refuses a script that has a credential, since scripts are stored as they are written.
    pub fn without_credential(&self) -> Result<Self> {
        match find_credentials("", self.text()?, &self.base).first() {
            Some(found) => Err(Error::new(format!(
                "`{}` has a credential, which would be stored with the run",
                self.key
            ))
            .remedy(format!(
                "set the variable {0}, and write ${0} in its place",
                found.variable
            ))),
            None => Ok(self.clone()),
        }
    }

    pub fn duration(&self) -> Result<Duration> {
        self.parse(parse_positive_duration)
    }

    pub fn whole(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let text = self.text()?.trim().replace('_', "");
        // `1e6` is a common way to write a number of nodes.
        let exact = |number: &f64| number.fract() == 0.0 && (0.0..9e15).contains(number);
        let number = text
            .parse()
            .ok()
            .or_else(|| text.parse().ok().filter(exact).map(|number| number as u64));
        number
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let most = if *range.end() == u64::MAX {
                    "up".to_owned()
                } else {
                    format!("to {}", thousands(*range.end()))
                };
                self.error(format!("`{}` cannot be `{text}`", self.key))
                    .remedy(format!(
                        "give a whole number from {} {most}, in digits alone",
                        range.start()
                    ))
            })
    }

    pub fn number(&self) -> Result<f64> {
        let text = self.text()?.trim();
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| {
            self.error(format!("`{text}` is not a number"))
                .remedy("write one such as -20 or 0.05")
        })
    }

    pub fn truth(&self) -> Result<bool> {
        self.choice(&[("true", true), ("false", false)])
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?.trim();
        let spelt = text.to_lowercase().replace(['_', ' ', '–'], "-");
        let found = choices
            .iter()
            .find(|(name, _)| *name == spelt)
            .map(|&(_, choice)| choice);
        found.ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.error(format!("`{}` cannot be `{text}`", self.key))
                .remedy(format!("choose from {}", names.join(", ")))
        })
    }

    /// One of an enum's variants, by its name.
    pub fn variant<T: strum::VariantArray + Copy + Into<&'static str>>(&self) -> Result<T> {
        self.one_of(T::VARIANTS)
    }

    pub fn one_of<T: Copy + Into<&'static str>>(&self, variants: &[T]) -> Result<T> {
        let choices: Vec<_> = variants.iter().map(|&it| (it.into(), it)).collect();
        self.choice(&choices)
    }

    pub fn path(&self) -> Result<PathBuf> {
        match self.text()? {
            "" => Err(self
                .error(format!("`{}` is empty", self.key))
                .remedy("give a path")),
            path => Ok(self.base.join(path)),
        }
    }
}

/// `path` from the root, without following links: a link's own name may matter.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(Path::new(".").join(path))
        .map_err(|error| Error::io("find the current folder", path, &error))?;
    match absolute.to_str() {
        Some(_) => Ok(absolute.components().collect()),
        None => Err(Error::new("a path that is not UTF-8 cannot be recorded")
            .in_file(&absolute)
            .remedy("rename the folder")),
    }
}

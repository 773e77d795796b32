//! Typed settings take the same way as flags and keys, so that one piece of code checks them all.

use std::fmt::Display;
use std::time::Duration;

use crate::config::Setting;

pub fn setting(key: &str, value: impl Display) -> Setting {
    Setting::argument(key, &value.to_string(), format!("{key} = {value}"))
}

/// A duration as a setting spells it.
pub fn time(duration: Duration) -> String {
    humantime::format_duration(duration).to_string()
}

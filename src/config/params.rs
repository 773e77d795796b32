//! An engine's parameters: reading their values, and making sure that they can reach it.

use super::setting::{Setting, Value};
use crate::error::{Error, Result};
use crate::model::{EngineSpec, Params, Route, is_param_name, placeholders};
use crate::util::text::suggest;
use crate::{bots, protocol};

/// With these limits a request stays within the buffer that a simple engine reads it into.
pub const MOST_PARAMS: usize = 200;
const LONGEST_WORD: usize = 64;

/// Reads a table, or texts such as `a=1,b=2`.
pub fn read(setting: &Setting) -> Result<Params> {
    let mut params = Params::new();
    let mut add = |name: &str, value: &str, source: &Setting| {
        let (name, value) = (name.trim(), value.trim());
        if value.len() > LONGEST_WORD || !value.parse().is_ok_and(f64::is_finite) {
            let cause = format!("the parameter `{name}` needs a number, and has `{value}`");
            let remedy = "write `params=centre=30,explore=1.4`, with a point before decimals";
            return Err(source.error(cause).remedy(remedy));
        }
        match params.insert(name.into(), value.into()) {
            None => Ok(()),
            Some(_) => Err(given_twice(name).at(source.place.clone())),
        }
    };
    for item in setting.items() {
        if let Value::Text(_) = item.value {
            for word in item.text()?.split(',').filter(|it| !it.trim().is_empty()) {
                let (name, value) = word.split_once('=').unwrap_or((word, ""));
                add(name, value, item)?;
            }
        } else {
            for entry in item.table()? {
                add(&entry.key, entry.text()?, entry)?;
            }
        }
    }
    Ok(params)
}

pub fn given_twice(name: &str) -> Error {
    Error::new(format!("the parameter `{name}` is given twice")).remedy("remove one of them")
}

/// Refuses parameters that would not reach the engine, or would reach it as something else.
pub fn check(spec: &EngineSpec) -> Result<()> {
    if spec.params.is_empty() {
        return Ok(());
    }
    if spec.params.len() > MOST_PARAMS {
        let cause = format!("it has more parameters than the limit of {MOST_PARAMS}");
        return Err(Error::new(cause).remedy("leave some out"));
    }
    let names: Vec<_> = spec.params.keys().collect();
    if let Some(name) = spec
        .placeholders()
        .find(|it| !spec.params.contains_key(*it))
    {
        let cause = format!("`{{{name}}}` in its command or `env` is none of its parameters");
        return Err(Error::new(cause).remedy(format!(
            "{}\nbraces that mean something else need a space inside, as in `{{ {name}}}`",
            suggest(name, &names)
        )));
    }
    let unfilled = (spec.options.iter().map(|(_, value)| value)).chain(&spec.files);
    let mut unfilled = unfilled.flat_map(|text| placeholders(text).map(|(_, name)| name));
    if let Some(name) = unfilled.find(|it| spec.params.contains_key(*it)) {
        let cause = format!("`{{{name}}}` is filled in only in the command and in `env`");
        return Err(Error::new(cause)
            .remedy("remove it; a parameter with the name of an option is sent as that option"));
    }
    names.iter().try_for_each(|name| check_name(name, spec))
}

/// As [`check`], for one of the engine's parameters.
pub fn check_name(name: &str, spec: &EngineSpec) -> Result<()> {
    let route = spec.route();
    let is_sound = match route {
        Route::Options => is_param_name(&name.replace(' ', "_")),
        _ => is_param_name(name),
    };
    let is_option = |(option, _): &(String, String)| option.eq_ignore_ascii_case(name);
    let is_rule = !spec.rules.is_standard() && protocol::RULE_KEYS.contains(&name);
    let (cause, remedy) = match route {
        _ if !is_sound || name.len() > LONGEST_WORD => (
            format!("`{name}` cannot be the name of a parameter"),
            format!(
                "start it with a letter, and use at most {LONGEST_WORD} letters, digits and _.-[]"
            ),
        ),
        Route::Placeholders if spec.placeholders().all(|used| used != name) => (
            format!(
                "the parameter `{name}` is unused: its command and `env` have placeholders, but no `{{{name}}}`"
            ),
            format!("put `{{{name}}}` where its value belongs, or leave the parameter out"),
        ),
        Route::Options if spec.options.iter().any(is_option) => (
            format!("`{name}` is both one of its `options` and a parameter"),
            "remove it from `options`".to_owned(),
        ),
        Route::Words if spec.protocol.is_site() => (
            format!(
                "the `{}` protocol cannot carry the parameter `{name}`",
                spec.protocol.name()
            ),
            format!(
                "put `{{{name}}}` in the command or in `env`, as in \"./bot --{name} {{{name}}}\""
            ),
        ),
        Route::Words if is_rule || protocol::is_reserved(spec, name) => (
            format!("the protocol already uses the name `{name}`"),
            format!("give the parameter another name, such as `my_{name}`"),
        ),
        Route::Placeholders => return Ok(()),
        _ => {
            let bot = spec.builtin();
            return bot.map_or(Ok(()), |bot| bots::validate_parameter(bot, name));
        }
    };
    Err(Error::new(cause).remedy(remedy))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn parameters_read_back(params in prop::collection::btree_map("[a-z_][a-z0-9_.é]{0,5}", "-?[0-9]{1,9}(\\.[0-9]{1,3})?(e-?[0-9])?", 0..5), gap in " ?, ?") {
            let words: Vec<_> = params.iter().map(|(name, value)| format!("{name}={value}")).collect();
            prop_assert_eq!(read(&Setting::flag("params", words.join(&gap))).unwrap(), params);
        }

        #[test]
        fn any_text_is_refused_or_gives_finite_numbers(text in "([ab]=|[0-9]|[,= .é-]|nan|inf|e999){1,8}") {
            match read(&Setting::flag("params", text)) {
                Ok(params) => prop_assert!(params.values().all(|it| it.parse().is_ok_and(f64::is_finite))),
                Err(error) => prop_assert!(error.help().is_some()),
            }
        }
    }
}

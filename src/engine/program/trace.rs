//! From a command to every file that it leads to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, is_separator};

use super::kind::{self, Language};
use super::search::Search;
use super::{java, python, script};
use crate::engine::unpacked::packing;
use crate::model::{EngineSpec, Protocol};
use crate::os;

/// The files that the engine's settings lead to, and whether they are all within the limits.
pub fn modules(spec: &EngineSpec) -> (BTreeSet<PathBuf>, bool) {
    let search = &mut Search::new(spec);
    let program = &spec.command[0];
    if spec.protocol == Protocol::Kaggle && packing(spec).is_none() {
        search.add_as(Path::new(program), Some(Language::Python));
    } else if program.contains(is_separator) && !kind::is_interpreter(program) {
        let file = os::program_file(&spec.dir.join(program));
        search.add(&Path::new(program).with_file_name(file.file_name().unwrap_or_default()));
    }
    if let Some(script) = kind::script_in(&spec.command, &spec.dir) {
        let mut words = spec.command.iter();
        let interpreter = words.find_map(|word| Language::of_interpreter(word));
        let script = Path::new(script);
        let by_name = Language::of_file(script);
        let is_product = !kind::extension(script).is_empty() && kind::is_product(script);
        search.add_as(script, by_name.or(interpreter.filter(|_| !is_product)));
    }
    let arguments = spec.command[1..].iter().map(|word| {
        let value = word.split_once('=').map(|(_, value)| value);
        value.unwrap_or(word)
    });
    let options = spec.options.iter().map(|(_, value)| value);
    for value in arguments.chain(options.chain(spec.env.values()).map(String::as_str)) {
        if kind::is_input(&spec.dir.join(value)) && !kind::is_interpreter(value) {
            search.add(Path::new(value));
        }
    }
    follow_interpreter(search, &spec.command, false);
    while let Some((path, language)) = search.unread.pop_front() {
        follow_file(search, &path, language);
    }
    (std::mem::take(&mut search.found), search.is_complete)
}

fn follow_file(search: &mut Search, path: &Path, language: Option<Language>) {
    let bytes = search.read(path);
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let by_first_line = || {
        let mut words = text.strip_prefix("#!")?.lines().next()?.split(' ');
        words.find_map(Language::of_interpreter)
    };
    let Some(language) = language.or_else(by_first_line) else {
        return;
    };
    let folder = search.folder_of(path);
    match language {
        Language::Shell => follow_shell(search, &folder, text),
        Language::JavaClass => java::follow_class(search, &bytes),
        Language::JavaSource => java::follow_source(search, &folder, text),
        Language::Python => {
            // A package's own folder is not on the path, unless its file is the script.
            let is_package = search.locate(&folder).join("__init__.py").is_file();
            if !is_package || search.python_path.is_empty() {
                python::start(search, folder.clone());
            }
            python::follow(search, &folder, text);
            script::follow(search, path, language, text);
        }
        Language::JavaScript | Language::Other => script::follow(search, path, language, text),
    }
}

/// Takes in what an interpreter among `words` is told to run by something other than its path.
fn follow_interpreter(search: &mut Search, words: &[String], compiles: bool) {
    let mut positions = words.iter().enumerate();
    let interpreter = positions.find_map(|(at, word)| Some((at, Language::of_interpreter(word)?)));
    let Some((at, language)) = interpreter else {
        return;
    };
    let (arguments, here) = (&words[at + 1..], Path::new(""));
    let Some(first) = arguments.iter().position(|word| !word.starts_with('-')) else {
        return;
    };
    let after = |letter: char| {
        let is_flag =
            |word: &str| word.len() <= 4 && word.starts_with('-') && word.ends_with(letter);
        let pair = arguments.windows(2).find(|pair| is_flag(&pair[0]));
        pair.map(|pair| pair[1].as_str())
    };
    let first = Path::new(&arguments[first]);
    match language {
        Language::JavaSource if !compiles => java::start(search, arguments),
        _ if search.locate(first).is_file() => {}
        Language::Shell => follow_shell(search, here, after('c').unwrap_or_default()),
        Language::Python => {
            if let Some(module) = after('m') {
                python::start(search, here.into());
                python::run_module(search, module);
            } else if let Some(code) = after('c') {
                python::start(search, here.into());
                python::follow(search, here, code);
            } else {
                search.add(&first.join("__main__.py"));
            }
        }
        Language::JavaScript => {
            let _ = search.add(&first.with_extension("js")) || search.add(&first.join("index.js"));
        }
        _ => {}
    }
}

fn follow_shell(search: &mut Search, folder: &Path, text: &str) {
    let text = text.replace("\\\n", " ").replace(['"', '\''], "");
    // In a batch file that is its own folder, which is looked in first anyway.
    let text = text.replace("%~dp0\\", "").replace("%~dp0", "");
    let lines = text.lines().filter(|it| !it.trim_start().starts_with('#'));
    let commands: Vec<Vec<String>> = lines
        .flat_map(|line| line.split([';', '|', '&']))
        .map(|command| command.split_whitespace().map(str::to_owned).collect())
        .collect();
    let mut programs = commands.iter().filter_map(|words| words.first());
    let compiles = programs.any(|word| kind::is_compiler(word));
    let mut folder = folder.to_owned();
    for words in &commands {
        if let [cd, target] = &words[..]
            && cd == "cd"
            && search.locate(&folder.join(target)).is_dir()
        {
            folder.push(target);
        }
        for word in words.iter().take_while(|word| !word.contains('>')) {
            // `$HERE/bot.py` and `$(dirname $0)/bot.py` are most likely beside the script.
            let name = match word.rsplit_once('$') {
                Some((_, rest)) => rest.split_once('/').map_or("", |(_, name)| name),
                None => word.rsplit('=').next().unwrap_or(word),
            };
            if name.contains('.') || word.contains(is_separator) {
                script::add_code(search, &folder, name, compiles);
            }
        }
        follow_interpreter(search, words, compiles);
    }
}

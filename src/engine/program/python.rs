//! Following Python's imports.

use std::path::{Path, PathBuf};

use super::search::{Search, quoted};

/// Lets imports be found in `folder`, unless it holds installed packages.
pub fn add_to_path(search: &mut Search, folder: PathBuf) {
    let is_installed = folder.ends_with("site-packages") || folder.ends_with("dist-packages");
    if !is_installed && !search.python_path.contains(&folder) && search.locate(&folder).is_dir() {
        search.python_path.push(folder);
    }
}

/// Sets up the path of a Python that starts in or with a script in `folder`.
pub fn start(search: &mut Search, folder: PathBuf) {
    let variable = search.variable("PYTHONPATH").unwrap_or_default();
    let listed = std::env::split_paths(&variable).filter(|_| !variable.is_empty());
    // The last two are where `pip install -e .` points.
    for folder in [folder]
        .into_iter()
        .chain(listed)
        .chain(["".into(), "src".into()])
    {
        add_to_path(search, folder);
    }
}

/// Takes in what `python -m` runs.
pub fn run_module(search: &mut Search, module: &str) {
    import(search, Path::new(""), &format!("{module}.__main__"));
}

pub fn follow(search: &mut Search, folder: &Path, text: &str) {
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let mut lines = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or(line));
    while let Some(line) = lines.next() {
        if line.contains("sys.path") {
            for name in quoted(line).chain([".."]) {
                add_to_path(search, folder.join(name));
            }
        }
        if line.contains("import_module(") || line.contains("__import__(") {
            quoted(line).for_each(|module| import(search, folder, module));
        }
        for statement in line.split([';', ':']) {
            let mut statement = statement.to_owned();
            if statement.trim_start().starts_with("from ") && statement.contains('(') {
                let mut last = line;
                while !last.contains(')') {
                    last = lines.next().unwrap_or(")");
                    statement.extend([" ", last]);
                }
            }
            for module in modules_in(&statement) {
                import(search, folder, &module);
            }
        }
    }
}

/// The dotted names that a statement may import. `from a import b` gives `a.b`, as `b` may be a
/// module.
fn modules_in(statement: &str) -> Vec<String> {
    let Some(first @ ("import" | "from")) = statement.split_whitespace().next() else {
        return Vec::new();
    };
    let rest = statement.trim_start()[first.len()..].replace(['(', ')', '\t'], " ");
    let (package, names) = match rest.split_once(" import ") {
        Some((package, names)) if package.trim().ends_with('.') => (package.trim().into(), names),
        Some((package, names)) => (format!("{}.", package.trim()), names),
        None if first == "import" => (String::new(), rest.as_str()),
        None => return Vec::new(),
    };
    let names = names.split(',');
    names
        .filter_map(|name| Some(format!("{package}{}", name.split_whitespace().next()?)))
        .collect()
}

/// Takes in each package on the way to `module`, which a file in `folder` imports.
fn import(search: &mut Search, folder: &Path, module: &str) {
    let name = module.trim_start_matches('.');
    let roots = match module.len() - name.len() {
        0 => search.python_path.clone(),
        dots => vec![folder.join("../".repeat(dots - 1))],
    };
    let is_name = |part: &&str| {
        !part.is_empty()
            && part
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c))
    };
    for mut folder in roots {
        let mut is_found = false;
        for part in name.split('.').take_while(is_name) {
            let is_package = search.add(&folder.join(part).join("__init__.py"));
            let is_module = !is_package && add_module(search, &folder, part);
            is_found |= is_package || is_module;
            folder.push(part);
            if is_module || !search.locate(&folder).is_dir() {
                break;
            }
        }
        if is_found {
            return;
        }
    }
}

fn add_module(search: &mut Search, folder: &Path, name: &str) -> bool {
    let is_compiled = |file: &str| file.split('.').next() == Some(name) && !file.ends_with(".jar");
    let mut is_found = search.add_libraries(folder, is_compiled);
    is_found |= search.add(&folder.join(format!("{name}.py")));
    is_found
}

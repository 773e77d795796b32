//! Following the classes that Java code names.

use std::collections::BTreeSet;
use std::path::Path;

use super::search::Search;

/// Takes in the class path and the main class of a `java` that has these `arguments`.
pub fn start(search: &mut Search, arguments: &[String]) {
    let is_flag = |word: &str| ["-cp", "-classpath", "--class-path"].contains(&word);
    let given = arguments.windows(2).find(|words| is_flag(&words[0]));
    let given = given.map(|words| words[1].clone());
    let class_path = given.or_else(|| search.variable("CLASSPATH"));
    for entry in std::env::split_paths(&class_path.unwrap_or_default()) {
        if entry.ends_with("*") {
            search.add_libraries(&entry.with_file_name(""), |name| name.ends_with(".jar"));
        } else if !search.add(&entry) {
            search.class_path.push(entry);
        }
    }
    for word in arguments.iter().filter(|word| !word.ends_with(".java")) {
        add_class(search, &word.replace('.', "/"));
    }
}

pub fn follow_source(search: &mut Search, folder: &Path, text: &str) {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    let mut names = BTreeSet::new();
    for word in words {
        // `a.b.Board.WIDTH` names the class `a/b/Board`.
        let parts: Vec<_> = word.split('.').collect();
        let class = parts
            .iter()
            .position(|it| it.starts_with(char::is_uppercase));
        names.extend(
            class
                .filter(|_| !parts[0].is_empty())
                .map(|at| parts[..=at].join("/")),
        );
    }
    for name in names {
        let source = format!("{name}.java");
        if !search.add(&folder.join(&source)) && !search.add(Path::new(&source)) {
            add_class(search, &name);
        }
    }
}

pub fn follow_class(search: &mut Search, bytes: &[u8]) {
    for name in constants(bytes) {
        add_class(search, name);
    }
}

fn add_class(search: &mut Search, name: &str) {
    let is_name = |c: char| c.is_alphanumeric() || "_$/".contains(c);
    if name.chars().all(is_name) && !name.starts_with('/') {
        let mut folders = search.class_path.clone().into_iter();
        folders.any(|folder| search.add(&folder.join(format!("{name}.class"))));
    }
}

/// The texts in a class file's constant pool, as far as it is sound. The layout is that of section
/// 4.4 of the Java Virtual Machine Specification.
fn constants(class: &[u8]) -> Vec<&str> {
    let number = |at: usize| Some(u16::from_be_bytes(*class.get(at..)?.first_chunk()?) as usize);
    let (mut texts, mut at, mut index) = (Vec::new(), 10, 1);
    while index < number(8).unwrap_or(0) {
        let (length, slots) = match (class.get(at), number(at + 1)) {
            (Some(1), Some(length)) => {
                let text = class.get(at + 3..at + 3 + length);
                texts.extend(text.and_then(|text| str::from_utf8(text).ok()));
                (2 + length, 1)
            }
            (Some(7 | 8 | 16 | 19 | 20), _) => (2, 1),
            (Some(15), _) => (3, 1),
            (Some(3 | 4 | 9..=12 | 17 | 18), _) => (4, 1),
            (Some(5 | 6), _) => (8, 2),
            _ => break,
        };
        (at, index) = (at + 1 + length, index + slots);
    }
    texts
}

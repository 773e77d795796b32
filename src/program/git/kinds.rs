//! What a file is, by its name or its first bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const COMPILED: &str =
    "c h cc cpp cxx hh hpp rs java kt scala go zig cs hs ml nim swift pyx ts mts";
const SCRIPTS: &str = "py js mjs cjs rb pl lua jl";
const DOCUMENTS: &str = "md rst txt pdf png jpg jpeg gif svg csv toml yml yaml json lock";
const SYSTEM: [&str; 7] = ["/bin", "/sbin", "/lib", "/lib64", "/usr", "/nix", "/snap"];

/// The folders that package managers install into.
pub const PACKAGES: [&str; 3] = ["site-packages", "dist-packages", "node_modules"];

fn ends_in(extensions: &str, path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .split(' ')
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// Source that a build turns into something else.
pub fn is_compiled(path: impl AsRef<Path>) -> bool {
    ends_in(COMPILED, path.as_ref())
}

pub fn is_script(path: impl AsRef<Path>) -> bool {
    ends_in(SCRIPTS, path.as_ref())
}

/// What a repository may hold before it has any program, in whatever language.
pub fn is_document(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    ends_in(DOCUMENTS, path)
        || name.starts_with('.')
        || path.extension().is_none() && name.len() > 4 && !name.contains(char::is_lowercase)
}

/// Machine code or bytecode.
pub fn is_binary(file: &Path) -> bool {
    let mut start = [0; 4];
    ends_in("class jar wasm", file)
        || File::open(file)
            .and_then(|mut it| it.read_exact(&mut start))
            .is_ok()
            && start == *b"\x7fELF"
}

/// Scripts in an archive, or one where bundlers put theirs. The path is one within the repository.
pub fn is_bundle(path: &str) -> bool {
    ends_in("pyz pex pyc", path.as_ref())
        || is_script(path)
            && path
                .split('/')
                .any(|part| ["dist", "build", "out"].contains(&part))
}

/// What a linker takes.
pub fn is_object(path: impl AsRef<Path>) -> bool {
    ends_in("o a", path.as_ref())
}

pub fn is_in_package(path: impl AsRef<Path>) -> bool {
    path.as_ref()
        .iter()
        .any(|part| PACKAGES.iter().any(|name| part == *name))
}

pub fn is_of_system(file: &Path) -> bool {
    SYSTEM.iter().any(|folder| file.starts_with(folder)) && !file.starts_with("/usr/local")
}

/// The name that a product shares with its source: `libsearch.so.1` and `search.c` give `search`.
pub fn stem(path: impl AsRef<Path>) -> String {
    let name = path
        .as_ref()
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let name = name
        .strip_prefix("lib")
        .filter(|_| name.contains(".so") || name.ends_with(".a"))
        .unwrap_or(&name);
    name.split(['.', '$'])
        .next()
        .unwrap_or_default()
        .replace('-', "_")
}

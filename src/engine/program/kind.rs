//! What a file or a word of a command is, by its name.

use std::path::Path;

/// How a file names the other files that it needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Shell,
    JavaScript,
    JavaSource,
    JavaClass,
    /// Any other that puts their paths in quotes.
    Other,
}

const PRODUCTS: &[&str] = &[
    "so", "dylib", "dll", "pyd", "pyz", "node", "wasm", "jar", "class", "exe",
];
const WEIGHTS_AND_SETTINGS: &[&str] = &[
    "pt",
    "pth",
    "ckpt",
    "safetensors",
    "onnx",
    "h5",
    "keras",
    "tflite",
    "pb",
    "gguf",
    "nnue",
    "npz",
    "weights",
    "toml",
    "yaml",
    "yml",
    "ini",
    "cfg",
];
const COMPILERS: &[&str] = &[
    "cc", "c++", "gcc", "g++", "clang", "clang++", "rustc", "cargo", "go", "javac", "make", "cmake",
];

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|it| it.to_str()).unwrap_or("")
}

/// `python` for `.venv/bin/python3.12`.
pub fn tool(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.trim_end_matches(".exe")
        .trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c))
}

impl Language {
    pub fn of_file(path: &Path) -> Option<Self> {
        Some(match extension(path) {
            "py" => Self::Python,
            "sh" | "bash" | "zsh" | "bat" | "cmd" => Self::Shell,
            "js" | "mjs" | "cjs" | "ts" | "mts" | "cts" => Self::JavaScript,
            "java" => Self::JavaSource,
            "class" => Self::JavaClass,
            "rb" | "lua" | "php" | "pl" | "pm" | "jl" | "r" | "R" | "rkt" | "c" | "cc" | "cpp"
            | "h" | "hpp" | "rs" | "go" | "hs" | "kts" | "exs" => Self::Other,
            _ => return None,
        })
    }

    pub fn of_interpreter(word: &str) -> Option<Self> {
        Some(match tool(word) {
            "python" | "pypy" | "py" => Self::Python,
            "sh" | "bash" | "dash" | "zsh" | "ksh" => Self::Shell,
            "node" | "nodejs" | "deno" | "bun" | "tsx" | "ts-node" => Self::JavaScript,
            "java" => Self::JavaSource,
            "ruby" | "lua" | "luajit" | "php" | "perl" | "julia" | "Rscript" | "racket"
            | "dotnet" | "mono" | "wine" => Self::Other,
            _ => return None,
        })
    }
}

/// Whether `word` starts a program that runs other programs, and is no engine itself.
pub fn is_interpreter(word: &str) -> bool {
    Language::of_interpreter(word).is_some()
        || ["env", "uv", "poetry", "conda", "pipenv", "npx"].contains(&tool(word))
}

pub fn is_compiler(word: &str) -> bool {
    COMPILERS.contains(&tool(word))
}

/// What a compiler makes.
pub fn is_product(path: &Path) -> bool {
    // Some file systems mark every file as executable.
    let is_bare = ["", "out"].contains(&extension(path));
    PRODUCTS.contains(&extension(path)) || is_bare && which::which(path).is_ok()
}

/// Code, weights or settings: what an engine reads and does not write.
pub fn is_input(path: &Path) -> bool {
    Language::of_file(path).is_some()
        || WEIGHTS_AND_SETTINGS.contains(&extension(path))
        || is_product(path)
}

/// The file that an interpreter in `command` is given to run, whatever it is called.
pub fn script_in<'a>(command: &'a [String], dir: &Path) -> Option<&'a str> {
    let at = command
        .iter()
        .position(|word| Language::of_interpreter(word).is_some())?;
    let mut rest = command[at + 1..].iter().map(String::as_str);
    rest.find(|word| !word.starts_with('-'))
        .filter(|word| dir.join(word).is_file())
}

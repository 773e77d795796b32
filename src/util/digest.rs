//! Digests: SHA-256 in hexadecimal for what is stored, and a short one for use in memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::lock::lock;

/// The digest of a value's text with its keys sorted. They are sorted here, because any dependency
/// can make `serde_json` keep them in another order, and stored runs are identified by this.
pub fn of_json(mut value: Value) -> String {
    value.sort_all_objects();
    hex::encode(Sha256::digest(value.to_string()))
}

/// Among a million values, two collide once in about ten million tries. Another build may give
/// other digests, so none is stored.
pub fn short(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Hashes a file once for as long as its size and time of change stay the same.
pub fn of_file(path: &Path) -> io::Result<String> {
    static KNOWN: Mutex<BTreeMap<(PathBuf, u64, SystemTime), String>> = Mutex::new(BTreeMap::new());

    let metadata = path.metadata()?;
    let version = (path.to_owned(), metadata.len(), metadata.modified()?);
    if let Some(hash) = lock(&KNOWN).get(&version) {
        return Ok(hash.clone());
    }
    let hash = of_contents(path)?;
    lock(&KNOWN).insert(version, hash.clone());
    Ok(hash)
}

/// As [`of_file`], but a file of over 1 GiB, such as an endgame table, is only sampled.
pub fn of_large_file(path: &Path) -> io::Result<String> {
    const SAMPLES: u64 = 256;
    let length = path.metadata()?.len();
    if length <= 1 << 30 {
        return of_file(path);
    }
    let (mut file, mut hasher, mut sample) = (File::open(path)?, Sha256::new(), [0; 4096]);
    for index in 0..=SAMPLES {
        file.seek(SeekFrom::Start((length - 4096) / SAMPLES * index))?;
        file.read_exact(&mut sample)?;
        hasher.update(sample);
    }
    Ok(format!(
        "{length} bytes, sampled {}",
        hex::encode(hasher.finalize())
    ))
}

/// Reads the file afresh, for a path that is used for one file after another.
pub fn of_contents(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut chunk) = (File::open(path)?, Sha256::new(), [0; 1 << 15]);
    while let length @ 1.. = file.read(&mut chunk)? {
        hasher.update(&chunk[..length]);
    }
    Ok(hex::encode(hasher.finalize()))
}

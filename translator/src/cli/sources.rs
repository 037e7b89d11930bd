//! Finds and reads source files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::failure::{Failure, Result};
use crate::c_sources::is_c;
use crate::options::Options;
use crate::pipeline::Input;
use crate::source::{Loader, MAX_FILE_BYTES};

const FORTRAN: &[&str] = &[
    "cuf", "f90", "f95", "f03", "f08", "f18", "f", "for", "ftn", "f77", "fpp",
];
const HEADERS: &[&str] = &["inc", "h", "fh", "fi"];

/// One byte more than the translator takes is enough for it to refuse the file.
fn read_source(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads include files from the file system.
pub struct Disk;

impl Loader for Disk {
    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        // A device or a pipe could be read for ever.
        path.is_file().then(|| read_source(path).ok())?
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder));
        let entries = entries.into_iter().flatten().flatten();
        (entries.map(|entry| entry.file_name().to_string_lossy().into_owned())).collect()
    }
}

fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    let suffix = path.extension().unwrap_or_default();
    suffixes.iter().any(|it| suffix.eq_ignore_ascii_case(it))
}

pub fn is_fortran(path: &Path) -> bool {
    has_suffix(path, FORTRAN)
}

pub fn is_source(path: &Path) -> bool {
    is_fortran(path) || is_c(path)
}

/// A pattern with a slash is for the path, or for a folder above it. One without is for any name.
pub fn is_excluded(path: &Path, patterns: &[Pattern]) -> bool {
    let options = MatchOptions {
        require_literal_separator: true,
        ..MatchOptions::new()
    };
    patterns.iter().any(|pattern| {
        let parts = Path::new(pattern.as_str()).components();
        let plain = PathBuf::from_iter(parts.filter(|part| *part != Component::CurDir));
        let Ok(plain) = Pattern::new(&plain.to_string_lossy()) else {
            return false;
        };
        path.ancestors()
            .any(|part| match pattern.as_str().contains('/') {
                true => plain.matches_path_with(part, options),
                false => (part.file_name()).is_some_and(|name| plain.matches_path(name.as_ref())),
            })
    })
}

/// Reads the named files and the source files under the named folders, each once.
pub fn gather(paths: &[PathBuf], options: &Options) -> Result<Vec<Input>> {
    let mut inputs = BTreeMap::<PathBuf, Input>::new();
    for given in paths {
        let (files, optional) = if given.is_dir() {
            (sources_under(given)?, true)
        } else {
            check_named_file(given, options)?;
            (vec![given.clone()], !is_source(given))
        };
        for path in files {
            let unreadable = |error| Failure::io("read", &path, &error);
            let bytes = read_source(&path).map_err(unreadable)?;
            let identity = fs::canonicalize(&path).map_err(unreadable)?;
            let parts = path.components().filter(|part| *part != Component::CurDir);
            let input = Input {
                path: parts.collect(),
                bytes,
                optional,
                options: None,
            };
            inputs.entry(identity).or_insert(input).optional &= optional;
        }
    }
    Ok(inputs.into_values().collect())
}

/// Reads the files of a `--with`, which holds their names and their further flags.
pub fn gather_with(words: &str, common: &Options) -> Result<Vec<Input>> {
    let (mut options, mut paths) = (common.clone(), Vec::new());
    let mut rest = words.split_whitespace();
    let wrong = |problem: &str| Failure::Usage(format!("`--with '{words}'` {problem}"));
    while let Some(word) = rest.next() {
        if !word.starts_with('-') {
            paths.push(word.into());
        } else if !options.accept(word, &mut rest).map_err(Failure::Usage)? {
            return Err(wrong(&format!("has the unknown option `{word}`")));
        }
    }
    if paths.is_empty() {
        return Err(wrong("names no file"));
    } else if !options.is_compatible(common) {
        return Err(wrong(
            "can only set macros, include folders, source form and `-nocuda`",
        ));
    }
    let mut inputs = gather(&paths, &options)?;
    (inputs.iter_mut()).for_each(|it| it.options = Some(options.clone()));
    Ok(inputs)
}

fn check_named_file(path: &Path, options: &Options) -> Result<()> {
    let problem = if !path.exists() {
        "does not exist"
    } else if is_source(path) || has_suffix(path, HEADERS) || options.form.is_some() {
        return Ok(());
    } else {
        "does not have the suffix of a Fortran file; if it is one, pass `-Mfree` or `-Mfixed`"
    };
    Err(Failure::Usage(format!("`{}` {problem}", path.display())))
}

fn sources_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files_under(folder)?;
    files.retain(|path| is_source(path));
    if files.is_empty() {
        let folder = folder.display();
        return Err(Failure::Usage(format!("`{folder}` holds no Fortran files")));
    }
    Ok(files)
}

/// Every file under `root`, sorted, apart from what is hidden or in a build cache.
pub fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut visited = BTreeSet::new();
    let mut folders = BTreeSet::from([root.to_owned()]);
    while let Some(folder) = folders.pop_first() {
        let unreadable = |error| Failure::io("read", &folder, &error);
        // Links can lead in a circle.
        if !visited.insert(fs::canonicalize(&folder).map_err(unreadable)?) {
            continue;
        }
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if path.is_file() {
                files.push(path);
            } else if path.is_dir() && !path.join("CACHEDIR.TAG").exists() {
                folders.insert(path);
            }
        }
    }
    files.sort();
    Ok(files)
}

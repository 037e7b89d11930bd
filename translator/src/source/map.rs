//! The text of every file, and the way from a span to a line.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::encoding::decode;
use super::{FileId, Span};

/// Gives access to include files.
pub trait Loader {
    /// The contents of a file, or `None` if it cannot be read.
    fn read(&self, path: &Path) -> Option<Vec<u8>>;

    /// The names in a folder, to match an include that is spelled in another letter case. The
    /// current folder is the empty path.
    fn list(&self, folder: &Path) -> Vec<String>;
}

/// Files held in memory, as pairs of path and text.
impl<const N: usize> Loader for [(&str, &str); N] {
    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        let (_, text) = self.iter().find(|(name, _)| Path::new(name) == path)?;
        Some(text.as_bytes().to_vec())
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.iter()
            .map(|(name, _)| Path::new(name))
            .filter(|path| path.parent() == Some(folder))
            .filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
            .collect()
    }
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// About half a million lines.
pub const MAX_FILE_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
struct File {
    /// If so, it has no text.
    is_too_large: bool,
    path: PathBuf,
    text: Arc<str>,
    line_starts: Vec<u32>,
    /// `None` if some bytes were lost.
    encoding: Option<&'static Encoding>,
}

/// All source and include files.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<File>,
    by_path: HashMap<PathBuf, FileId>,
}

impl SourceMap {
    /// Decodes and adds a file. Messages show `path` as given, and includes are sought beside it.
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: &[u8]) -> FileId {
        let is_too_large = bytes.len() > MAX_FILE_BYTES;
        let (decoded, encoding) = decode(if is_too_large { &[] } else { bytes });
        let text = decoded.strip_prefix('\u{feff}').unwrap_or(&decoded);
        let text: Arc<str> = if text.contains('\r') {
            let lone_return = if text.contains('\n') { " " } else { "\n" };
            text.replace("\r\n", "\n").replace('\r', lone_return).into()
        } else {
            text.into()
        };
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let id = FileId(self.files.len() as u32);
        let path = path.into();
        self.by_path.insert(path.clone(), id);
        self.files.push(File {
            is_too_large,
            path,
            text,
            line_starts,
            encoding,
        });
        id
    }

    pub fn is_too_large(&self, file: FileId) -> bool {
        self.files[file.0 as usize].is_too_large
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub fn path(&self, file: FileId) -> &Path {
        &self.file(file).path
    }

    /// The file's name without its folder, which is all that may reach generated code.
    pub fn base_name(&self, file: FileId) -> String {
        let name = self.path(file).file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    pub fn text(&self, file: FileId) -> &Arc<str> {
        &self.file(file).text
    }

    /// Whether the file is UTF-8 but for a few bytes, which were lost.
    pub fn is_lossy(&self, file: FileId) -> bool {
        self.file(file).encoding.is_none()
    }

    /// The bytes of a string that is written at `span`, as its file has them.
    pub fn bytes_of(&self, string: &str, span: Span) -> Vec<u8> {
        let encoding = self.file(span.file).encoding.unwrap_or(UTF_8);
        match encoding.encode(string) {
            // It came from a macro of another file.
            (.., true) => string.into(),
            (bytes, ..) => bytes.into_owned(),
        }
    }

    /// The text under a span, continuation marks and all.
    pub fn snippet(&self, span: Span) -> &str {
        let range = span.start as usize..span.end as usize;
        self.text(span.file).get(range).unwrap_or_default()
    }

    /// The text of a line, counted from 1.
    pub fn line(&self, file: FileId, line: usize) -> &str {
        let File {
            text, line_starts, ..
        } = self.file(file);
        let rest = &text[line_starts[line - 1] as usize..];
        rest.lines().next().unwrap_or_default()
    }

    /// Where a span starts.
    pub fn position(&self, span: Span) -> Position {
        let file = self.file(span.file);
        let line = file
            .line_starts
            .partition_point(|&start| start <= span.start);
        let start = file.line_starts[line - 1];
        let column = self
            .snippet(Span {
                start,
                end: span.start,
                ..span
            })
            .chars()
            .count()
            + 1;
        Position { line, column }
    }

    fn file(&self, file: FileId) -> &File {
        &self.files[file.0 as usize]
    }
}

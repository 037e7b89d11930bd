//! Walks the lines of a file and of the files that it includes.

use std::borrow::Cow;
use std::mem::take;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::assembler::Assembler;
use super::layout::{self, Code, Layout};
use super::lexical::{is_blank, run_length, skip_blanks, strip_word};
use super::mapped::Provenance;
use super::preprocess::{BlockComments, Expansion, Outcome, Preprocessor};
use super::{FileId, Loader, Mapped, Source, SourceMap, Span, include};
use crate::diagnostic::{Code as Id, Diagnostic};
use crate::libraries::Library;
use crate::options::{Form, Options};

const MAX_INCLUDE_DEPTH: usize = 40;
/// Bounds the work when each of a chain of files includes the next several times.
const MAX_INCLUDES: usize = 20_000;

/// Reads `file`, adding the files that it includes to `map`.
pub fn read(
    map: &mut SourceMap,
    file: FileId,
    loader: &dyn Loader,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Source {
    let suffix = map
        .path(file)
        .extension()
        .unwrap_or_default()
        .to_string_lossy();
    let fixed_suffix = ["f", "for", "ftn", "f77", "fpp"].contains(&&*suffix.to_ascii_lowercase());
    let fixed_form = options
        .form
        .map_or(fixed_suffix, |form| form == Form::Fixed);
    let preprocess =
        options.preprocess || suffix == "fpp" || suffix.starts_with(|c: char| c.is_uppercase());
    let mut reader = Reader {
        map,
        loader,
        options,
        diagnostics,
        fixed_form,
        preprocessor: Preprocessor::new(options),
        assembler: Assembler::new(file, fixed_form, !options.backslash),
        buffer: Mapped::default(),
        held: None,
        including: Vec::new(),
        included: Vec::new(),
        include_count: 0,
        warned_of_directives: false,
    };
    reader.file(file, preprocess);
    let source = Source {
        skipped: reader.preprocessor.into_skipped(),
        included: reader.included,
        ..reader.assembler.finish()
    };
    diagnostics.extend(encoding_errors(&source, map));
    source
}

/// Bytes that are not UTF-8 do no harm in a comment, but in a string they would be lost.
fn encoding_errors(source: &Source, map: &SourceMap) -> impl Iterator<Item = Diagnostic> {
    let replacement = char::REPLACEMENT_CHARACTER;
    source.statements.iter().filter_map(move |statement| {
        let at = statement.range.start
            + source.code.text()[statement.range.clone()].find(replacement)?;
        let span = source.code.span(at..at + replacement.len_utf8());
        map.is_lossy(span.file).then(|| {
            Diagnostic::new(
                Id::Encoding,
                span,
                "this statement holds a byte that is not UTF-8",
            )
            .help("the rest of the file is UTF-8: type this character again")
        })
    })
}

/// One physical line.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    span: Span,
}

impl Line<'_> {
    fn span_of(&self, range: Range<usize>) -> Span {
        let place = |at: usize| self.span.start + at as u32;
        Span {
            start: place(range.start),
            end: place(range.end),
            ..self.span
        }
    }
}

/// The first columns of a line, which outlive it when a macro call runs over several lines.
struct Head {
    code: Code,
    label: String,
    label_span: Span,
}

struct Reader<'a> {
    map: &'a mut SourceMap,
    loader: &'a dyn Loader,
    options: &'a Options,
    diagnostics: &'a mut Vec<Diagnostic>,
    fixed_form: bool,
    preprocessor: Preprocessor,
    assembler: Assembler,
    /// The current line after expansion; kept for its capacity.
    buffer: Mapped,
    held: Option<Head>,
    including: Vec<FileId>,
    included: Vec<FileId>,
    include_count: usize,
    warned_of_directives: bool,
}

impl Reader<'_> {
    fn file(&mut self, file: FileId, preprocess: bool) {
        if self.map.is_too_large(file) {
            let (path, limit) = (self.map.path(file).display(), super::MAX_FILE_BYTES >> 20);
            let message = format!("`{path}` is past the limit of {limit} MiB for a file");
            self.diagnostics
                .push(Diagnostic::new(Id::Unsupported, None, message).help("split it"));
        }
        let text = self.map.text(file).clone();
        // Build scripts often pass `-Mpreprocess`, and a directive can mean nothing else.
        let preprocess = preprocess
            || (text.contains('#') && text.lines().any(|line| self.directive_mark(line).is_some()));
        if !self.including.is_empty() && !self.included.contains(&file) {
            self.included.push(file);
        }
        self.including.push(file);
        let outer = self.preprocessor.enter(self.map.base_name(file));
        let mut block_comments = BlockComments::new(&text, !self.options.backslash);
        let mut start = 0;
        while start < text.len() {
            let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |at| from + at);
            let mut end = line_end(start);
            let directive = preprocess
                && !block_comments.is_open()
                && self.directive_mark(&text[start..end]).is_some();
            while directive && end < text.len() && text[start..end].trim_end().ends_with('\\') {
                end = line_end(end + 1);
            }
            let span = Span {
                file,
                start: start as u32,
                end: end as u32,
            };
            let line = Line {
                text: &text[start..end],
                span,
            };
            if preprocess {
                self.preprocess_line(line, directive, &mut block_comments);
            } else {
                self.line(line, false);
            }
            start = end + 1;
        }
        self.held = None;
        self.preprocessor.leave(outer, self.diagnostics);
        self.including.pop();
    }

    /// The offset of the `#` of a directive.
    fn directive_mark(&self, line: &str) -> Option<usize> {
        let indent = run_length(line, is_blank);
        let continuation_mark = self.fixed_form && line.starts_with("     #");
        let in_string = !self.fixed_form && self.assembler.open_quote().is_some() && indent > 0;
        (line[indent..].starts_with('#') && !continuation_mark && !in_string).then_some(indent)
    }

    fn preprocess_line(&mut self, line: Line, directive: bool, block_comments: &mut BlockComments) {
        let fixed_comment = self.fixed_form && line.text.starts_with(['c', 'C', '*']);
        let (text, comments) = if fixed_comment && !block_comments.is_open() {
            (Cow::Borrowed(line.text), Vec::new())
        } else {
            let quote = self.assembler.open_quote().filter(|_| !directive);
            block_comments.blank_out(line.text, line.span.start as usize, directive, quote)
        };
        let code = Line {
            text: &text,
            ..line
        };
        let has_code = !skip_blanks(&text).is_empty();
        let keep_comments = if directive {
            self.directive(code)
        } else {
            if self.preprocessor.is_active() && (has_code || comments.is_empty()) {
                self.line(code, true);
            }
            self.preprocessor.is_active()
        };
        for range in comments.into_iter().filter(|_| keep_comments) {
            let (comment, span) = (&line.text[range.clone()], line.span_of(range));
            if has_code && !directive {
                self.assembler.trailing_comment(comment, span);
            } else {
                self.assembler.comment_line(comment, span);
            }
        }
    }

    /// Obeys a directive. Returns whether its comments are worth keeping: those of a conditional
    /// only name a condition that the translation no longer has.
    fn directive(&mut self, line: Line) -> bool {
        let mark = run_length(line.text, is_blank);
        let span = line.span_of(mark..line.text.trim_end().len().max(mark));
        let text = line.text.get(mark + 1..).unwrap_or_default();
        match self
            .preprocessor
            .directive(text, span, self.map, self.diagnostics)
        {
            Outcome::Nothing => return false,
            Outcome::Defined { comment: None } => {}
            Outcome::Defined {
                comment: Some(text),
            } => self.assembler.comment_line(&text, span),
            Outcome::Include(name) => self.include(&name, span, true),
        }
        true
    }

    fn line(&mut self, line: Line, expand: bool) {
        let layout = if self.fixed_form {
            layout::fixed(line.text, self.options, self.assembler.open_quote())
        } else {
            layout::free(line.text, self.options, self.assembler.continued_kind())
        };
        let comment_at =
            |mark: usize| (&line.text[mark + 1..], line.span_of(mark..line.text.len()));
        match layout {
            Layout::Blank => self.assembler.blank_line(),
            Layout::Comment(mark) => self.comment_line(comment_at(mark)),
            Layout::Code(code) => {
                let late_comment = code.fixed.as_ref().and_then(|columns| columns.late_comment);
                let mut buffer = take(&mut self.buffer);
                buffer.clear();
                self.code_line(line, code, expand, &mut buffer);
                self.buffer = buffer;
                if let Some((text, span)) = late_comment.map(comment_at) {
                    self.assembler.trailing_comment(text, span);
                }
            }
        }
    }

    fn comment_line(&mut self, (text, span): (&str, Span)) {
        let models = [("$omp", "OpenMP"), ("$acc", "OpenACC")];
        if !self.warned_of_directives
            && let Some((_, model)) = models.iter().find(|(word, _)| {
                strip_word(text, word).is_some_and(|rest| rest.starts_with([' ', '\t', '&']))
            })
        {
            self.warned_of_directives = true;
            let message = format!("the {model} directives of this file are kept as comments");
            let help = "the code under them runs on one host thread, as if compiled without them";
            self.diagnostics
                .push(Diagnostic::new(Id::IgnoredDirectives, span, message).help(help));
        }
        self.assembler.comment_line(text, span);
    }

    fn code_line(&mut self, line: Line, code: Code, expand: bool, buffer: &mut Mapped) {
        let (field, span) = (
            &line.text[code.field.clone()],
            line.span_of(code.field.clone()),
        );
        let continues = code
            .fixed
            .as_ref()
            .is_none_or(|columns| columns.continuation);
        let quote = self.assembler.open_quote().filter(|_| continues);
        let label = code
            .fixed
            .as_ref()
            .map_or(0..0, |columns| columns.label.clone());
        let head = self.held.take().unwrap_or_else(|| Head {
            code,
            label: line.text[label.clone()].trim().to_owned(),
            label_span: line.span_of(label),
        });
        let expansion = if expand {
            self.preprocessor
                .expand_line(field, span, quote, buffer, self.map, self.diagnostics)
        } else {
            Expansion::Unchanged
        };
        match expansion {
            Expansion::Unchanged => buffer.push(field, span, Provenance::Verbatim),
            Expansion::Changed
                if quote.is_none() && skip_blanks(buffer.text()).starts_with('!') =>
            {
                return self.made_by_macro(buffer);
            }
            Expansion::Changed => {}
            Expansion::Unfinished { comment } => {
                if let Some((text, span)) = comment {
                    self.assembler.comment_line(&text, span);
                }
                self.held = Some(head);
                return;
            }
        }
        let text = buffer.text();
        if let Some((name, comment)) = include::parse_line(text).filter(|_| quote.is_none()) {
            if let Some(mark) = comment {
                self.assembler
                    .comment_line(&text[mark + 1..], buffer.span(mark..text.len()));
            }
            let end = text[..comment.unwrap_or(text.len())].trim_end().len();
            self.include(name, buffer.span(run_length(text, is_blank)..end), false);
        } else if let Some(columns) = &head.code.fixed {
            let label = (head.label.as_str(), head.label_span);
            self.assembler
                .fixed_line(head.code.kind, columns, label, buffer);
        } else {
            self.assembler.free_line(head.code.kind, buffer, 0);
        }
    }

    /// A line that a macro has turned into a directive or a comment.
    fn made_by_macro(&mut self, line: &Mapped) {
        let text = line.text();
        match layout::free(text, self.options, self.assembler.continued_kind()) {
            Layout::Blank => {}
            Layout::Comment(mark) => {
                self.comment_line((&text[mark + 1..], line.span(mark..text.len())));
            }
            Layout::Code(code) => self.assembler.free_line(code.kind, line, code.field.start),
        }
    }

    fn include(&mut self, name: &str, span: Span, by_preprocessor: bool) {
        let beside = |&file| {
            self.map
                .path(file)
                .parent()
                .unwrap_or(Path::new(""))
                .to_owned()
        };
        let mut folders: Vec<PathBuf> = self.including.iter().rev().map(beside).collect();
        folders.splice(1..1, self.options.include_folders.iter().cloned());
        self.include_count += 1;
        // Include guards make it legal for a header to reach itself once.
        let allowed_visits = usize::from(by_preprocessor);
        let found = include::find(name, &folders, self.map, self.loader);
        let problem = match include::builtin(name, found, self.map, self.loader).or(found) {
            None if let Some(library) = Library::with_header(name) => library.refusal(name, span),
            None => Diagnostic::new(
                Id::MissingInclude,
                span,
                format!("cannot find the include file `{name}`"),
            )
            .help(match name.starts_with("fftw3") {
                true => "install FFTW (`apt install libfftw3-dev`), or name its folder with `-I`",
                false => "put it beside this file, or name its folder with `-I`",
            }),
            Some(file)
                if self.including.iter().filter(|&&f| f == file).count() > allowed_visits =>
            {
                Diagnostic::new(Id::IncludeCycle, span, format!("`{name}` includes itself"))
                    .help("remove this line, or guard the file with `#ifndef`")
            }
            Some(_)
                if self.including.len() > MAX_INCLUDE_DEPTH
                    || self.include_count > MAX_INCLUDES =>
            {
                Diagnostic::new(Id::IncludeCycle, span, format!("includes nest too deeply: the limits are {MAX_INCLUDE_DEPTH} levels and {MAX_INCLUDES} in all"))
                    .help("move the shared declarations into a module")
            }
            Some(file) => return self.file(file, by_preprocessor),
        };
        self.diagnostics.push(problem);
        self.assembler.missing_include();
    }
}

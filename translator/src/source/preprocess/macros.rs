//! Macro definitions and their expansion, by the rules of C.

use std::collections::HashMap;
use std::sync::Arc;

use super::token::{Kind, Lexer, Token, spell, trim};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::lexical::{name_length, number_length, skip_blanks};
use crate::source::mapped::Provenance;
use crate::source::{SourceMap, Span};

const MAX_DEPTH: usize = 100;
/// The bytes that expansion may produce for one source file.
const BUDGET: usize = 8_000_000;

struct Macro {
    /// `None` for an object-like macro.
    parameters: Option<Vec<String>>,
    /// The last parameter takes all further arguments.
    variadic: bool,
    body: Vec<Token>,
}

pub struct Macros {
    table: HashMap<String, Macro>,
    /// A bit for each character that a macro has started with; most names are ruled out by it.
    initials: u128,
    budget: usize,
    escapes: bool,
}

impl Macros {
    pub fn new(escapes: bool) -> Self {
        Self {
            table: HashMap::new(),
            initials: 0,
            budget: BUDGET,
            escapes,
        }
    }

    /// Takes what follows `#define`.
    pub fn define(&mut self, definition: &str) -> Result<(), &'static str> {
        let (name, mut body) = definition.split_at(name_length(definition));
        let initial = name.bytes().next().ok_or("`#define` needs a macro name")?;
        let (mut parameters, mut variadic) = (None, false);
        if let Some(rest) = body.strip_prefix('(') {
            let list;
            (list, body) = rest
                .split_once(')')
                .ok_or("the macro's parameters lack a `)`")?;
            variadic = list.trim_end().ends_with("...");
            let names = list
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty());
            let name = |name: &str| match name.trim_end_matches("...").trim_end() {
                "" => "__VA_ARGS__".to_owned(),
                name => name.to_owned(),
            };
            parameters = Some(names.map(name).collect());
        }
        let lexer = Lexer {
            escapes: self.escapes,
            ..Lexer::default()
        };
        let body = lexer.tokens(skip_blanks(body).trim_end(), Span::default());
        self.initials |= 1 << initial;
        self.table.insert(
            name.to_owned(),
            Macro {
                parameters,
                variadic,
                body,
            },
        );
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.table.remove(name);
    }

    fn get(&self, name: &str) -> Option<&Macro> {
        let initial = name.bytes().next().filter(u8::is_ascii)?;
        (self.initials >> initial & 1 == 1).then(|| self.table.get(name))?
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// How many parentheses of a macro call are open after `tokens`, when `open` were before.
    pub fn open_parentheses(&self, tokens: &[Token], mut open: usize) -> usize {
        let mut after_macro = false;
        for token in tokens.iter().filter(|token| token.kind != Kind::Blank) {
            if token.is("(") && (open > 0 || after_macro) {
                open += 1;
            } else if token.is(")") {
                open = open.saturating_sub(1);
            }
            after_macro = self
                .get(&token.text)
                .is_some_and(|found| found.parameters.is_some());
        }
        open
    }

    pub fn expand(
        &mut self,
        tokens: Vec<Token>,
        map: &SourceMap,
    ) -> Result<Vec<Token>, Diagnostic> {
        let mut expander = Expander {
            macros: self,
            map,
            active: Vec::new(),
            budget: self.budget,
        };
        let expanded = expander.expand(tokens, 0);
        self.budget = expander.budget;
        expanded
    }
}

enum Pending {
    Token(Token),
    /// The end of a macro's body, whose expansion began at this offset of the output.
    End {
        start: usize,
        object_like: bool,
    },
}

struct Expander<'a> {
    macros: &'a Macros,
    map: &'a SourceMap,
    /// The macros being expanded, which do not expand again.
    active: Vec<Arc<str>>,
    budget: usize,
}

fn error(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(Code::Preprocessor, span, message)
}

impl Expander<'_> {
    fn expand(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>, Diagnostic> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut output = Vec::new();
        while let Some(next) = pending.pop() {
            let mut token = match next {
                Pending::Token(token) => token,
                Pending::End { start, object_like } => {
                    if let Some(name) = self.active.pop().filter(|_| object_like) {
                        name_constant(&mut output, start, name);
                    }
                    continue;
                }
            };
            let found = self
                .macros
                .get(&token.text)
                .filter(|_| token.kind == Kind::Name);
            let Some(found) = found.filter(|m| m.parameters.is_none() || call_follows(&pending))
            else {
                output.push(token);
                continue;
            };
            if token.is("__LINE__") {
                let line = self.map.position(token.span).line.to_string();
                // Not marked as a number, so that no macro around it passes for a constant.
                output.push(Token::made(Kind::Other, &line, token.span));
            } else if self.active.contains(&token.text) {
                token.kind = Kind::Other;
                output.push(token);
            } else if depth + self.active.len() > MAX_DEPTH {
                return Err(error(
                    token.span,
                    format!(
                        "macros nest too deeply in `{}`: the limit is {MAX_DEPTH}",
                        token.text
                    ),
                ));
            } else {
                let arguments = match &found.parameters {
                    Some(names) => {
                        self.arguments(&mut token, names.len(), found.variadic, &mut pending)?
                    }
                    None => Vec::new(),
                };
                let body = self.substitute(found, &token, &arguments, depth)?;
                let object_like = found.parameters.is_none();
                pending.push(Pending::End {
                    start: output.len(),
                    object_like,
                });
                pending.extend(body.into_iter().rev().map(Pending::Token));
                self.active.push(token.text);
            }
        }
        Ok(output)
    }

    /// Takes the arguments of a call from `pending`, and widens the span of `call` over them.
    fn arguments(
        &mut self,
        call: &mut Token,
        count: usize,
        variadic: bool,
        pending: &mut Vec<Pending>,
    ) -> Result<Vec<Vec<Token>>, Diagnostic> {
        let mut arguments: Vec<Vec<Token>> = Vec::new();
        let (mut open, mut brackets) = (0, 0_usize);
        loop {
            let token = match pending.pop() {
                Some(Pending::Token(token)) => token,
                Some(Pending::End { .. }) => {
                    self.active.pop();
                    continue;
                }
                None => {
                    return Err(error(
                        call.span,
                        format!("the call of `{}` lacks a `)`", call.text),
                    ));
                }
            };
            open = open + i32::from(token.is("(")) - i32::from(token.is(")"));
            brackets = (brackets + usize::from(token.is("["))).saturating_sub(token.is("]").into());
            let last = variadic && arguments.len() == count;
            if token.is(")") && open == 0 {
                call.span = call.span.to(token.span);
                break;
            } else if open == 1 && (token.is("(") || (token.is(",") && brackets == 0 && !last)) {
                arguments.push(Vec::new());
            } else if let Some(argument) = arguments.last_mut() {
                argument.push(token);
            }
        }
        let none_wanted = count == 0 && matches!(&*arguments, [only] if trim(only).is_empty());
        if none_wanted || (variadic && arguments.len() + 1 == count) {
            arguments.resize(count, Vec::new());
        }
        if arguments.len() != count {
            let (name, given) = (&call.text, arguments.len());
            let message =
                format!("the macro `{name}` takes {count} argument(s) but is given {given}");
            return Err(error(call.span, message));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        found: &Macro,
        call: &Token,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>, Diagnostic> {
        let argument = |token: &Token| {
            let index = found
                .parameters
                .as_ref()?
                .iter()
                .position(|name| token.is(name))?;
            Some(trim(&arguments[index]))
        };
        let mut output: Vec<Token> = Vec::new();
        let mut rest = &*found.body;
        let mut pasting = false;
        // Whether the left side of a `##` gave no tokens.
        let mut left_empty = true;
        while let [token, after @ ..] = rest {
            rest = after;
            let following = trim(rest);
            let before_paste = following.first().is_some_and(|next| next.is("##"));
            if token.is("##") {
                (pasting, rest) = (true, following);
                continue;
            } else if token.kind == Kind::Blank && before_paste {
                continue;
            }
            let quoted = following
                .first()
                .and_then(argument)
                .filter(|_| token.is("#"));
            let mut piece = match (quoted, argument(token)) {
                (Some(given), _) => {
                    rest = &following[1..];
                    vec![Token::made(Kind::String, &self.quote(given), call.span)]
                }
                (_, Some(given)) if pasting || before_paste => given.to_vec(),
                (_, Some(given)) => self.expand(given.to_vec(), depth + 1)?,
                _ => vec![Token {
                    span: call.span,
                    provenance: Provenance::Expanded,
                    ..token.clone()
                }],
            };
            self.charge(&piece, call)?;
            let empty = piece.is_empty();
            if pasting && !left_empty {
                paste(&mut output, &mut piece, token.is("__VA_ARGS__"), call.span);
            }
            output.append(&mut piece);
            left_empty = empty && (left_empty || !pasting);
            pasting = false;
        }
        Ok(output)
    }

    fn charge(&mut self, tokens: &[Token], call: &Token) -> Result<(), Diagnostic> {
        let cost = 1 + tokens.iter().map(|token| token.text.len()).sum::<usize>();
        let too_large = || {
            error(
                call.span,
                format!("macros expand to too much text: the limit is {BUDGET} bytes"),
            )
        };
        self.budget = self.budget.checked_sub(cost).ok_or_else(too_large)?;
        Ok(())
    }

    fn quote(&self, tokens: &[Token]) -> String {
        let single = |token: &Token| {
            if token.kind == Kind::Blank {
                " ".into()
            } else {
                token.text.clone()
            }
        };
        let text = tokens
            .iter()
            .map(single)
            .collect::<Vec<Arc<str>>>()
            .concat()
            .replace('"', "\"\"");
        let text = if self.macros.escapes {
            text.replace('\\', "\\\\")
        } else {
            text
        };
        format!("\"{text}\"")
    }
}

fn call_follows(pending: &[Pending]) -> bool {
    let next = pending.iter().rev().find_map(|next| match next {
        Pending::Token(token) if token.kind != Kind::Blank => Some(token),
        _ => None,
    });
    next.is_some_and(|token| token.is("("))
}

/// Joins the last token of `left` to the first of `right`.
fn paste(left: &mut Vec<Token>, right: &mut Vec<Token>, variadic: bool, span: Span) {
    if right.is_empty() {
        // `, ## __VA_ARGS__` loses its comma when there are no arguments.
        left.pop_if(|last| variadic && last.is(","));
    } else if let Some(last) = left.pop() {
        let joined = format!("{}{}", last.text, right.remove(0).text);
        left.extend(
            Lexer::default()
                .split(&joined)
                .map(|(kind, text)| Token::made(kind, text, span)),
        );
    }
}

/// If the output from `start` on is one numeric literal, marks it with the macro's name.
fn name_constant(output: &mut Vec<Token>, start: usize, name: Arc<str>) {
    let (tokens, first) = match &output[start..] {
        tokens @ ([first] | [first, _]) if first.kind == Kind::Number => (tokens, first),
        _ => return,
    };
    let text = spell(tokens);
    let is_literal = match text[number_length(&text)..].strip_prefix('_') {
        Some(kind) => {
            !kind.is_empty()
                && tokens
                    .iter()
                    .all(|t| matches!(t.kind, Kind::Number | Kind::Name))
        }
        None => number_length(&text) == text.len(),
    };
    if is_literal {
        let token = Token::made(Kind::Number, &text, first.span);
        output.truncate(start);
        output.push(Token {
            provenance: Provenance::Constant(name),
            ..token
        });
    }
}

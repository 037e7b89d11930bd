//! The format parser. Blanks count only in literals, and commas are optional.

use super::{Defined, Edit, Format, Letter, Move, Step};
use crate::io::error::{Code, Error, Result};
use crate::io::keywords::{Blank, Decimal, Round, Sign};

/// The most that a width or a position may be, and the most steps or characters without an item.
const LONGEST: usize = 1 << 24;

/// Parses up to the parenthesis that closes the first; what follows it is ignored.
pub(super) fn parse(text: &[u8]) -> Result<Format> {
    let mut parser = Parser { text, at: 0 };
    if !parser.eat(b'(') {
        return Err(parser.error("it must start with '('"));
    }
    let mut format = Format::default();
    // Each open group: its repeat count, the cost of one pass, and whether that takes an item.
    let mut groups: Vec<(usize, usize, bool)> = Vec::new();
    loop {
        while parser.eat(b',') {}
        let step = parser.step()?;
        let (mut cost, mut takes_item) = (1, matches!(step, Step::Data { repeat: 1.., .. }));
        match step {
            Step::Open { repeat } => {
                if groups.is_empty() {
                    format.reversion = format.steps.len();
                }
                groups.push((repeat, 0, false));
            }
            Step::Close => {
                let Some((repeat, pass, has_data)) = groups.pop() else {
                    return Ok(format);
                };
                takes_item = has_data && repeat > 0;
                let passes = if takes_item || repeat == usize::MAX {
                    1
                } else {
                    repeat
                };
                cost = parser.within_limit(pass.saturating_mul(passes))?;
            }
            Step::Literal(ref text) => cost += text.len(),
            Step::NewRecords(count) | Step::Move(Move::Right(count)) => cost += count,
            Step::Data { edit, .. } if edit.letter == Letter::Dt => {
                format.defined.insert(format.steps.len(), parser.defined()?);
            }
            _ => {}
        }
        if let Some((_, pass, has_data)) = groups.last_mut() {
            (*pass, *has_data) = (pass.saturating_add(cost), *has_data || takes_item);
        }
        format.steps.push(step);
    }
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
}

impl Parser<'_> {
    fn error(&self, problem: &str) -> Error {
        Code::FormatSyntax.because(format_args!(
            "syntax error in format string: {problem}, at character {} of {}",
            self.at.max(1),
            String::from_utf8_lossy(self.text)
        ))
    }

    fn peek(&mut self) -> Option<u8> {
        while self.text.get(self.at)?.is_ascii_whitespace() {
            self.at += 1;
        }
        Some(self.text[self.at].to_ascii_uppercase())
    }

    fn next(&mut self) -> Result<u8> {
        let next = self.peek().ok_or_else(|| self.error("a ')' is missing"))?;
        self.at += 1;
        Ok(next)
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn number(&mut self) -> Result<Option<usize>> {
        let mut number = None;
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            self.at += 1;
            let longer = number.unwrap_or(0) * 10 + usize::from(digit - b'0');
            if longer > i32::MAX as usize {
                return Err(self.error("a number is too large"));
            }
            number = Some(longer);
        }
        Ok(number)
    }

    fn within_limit(&self, size: usize) -> Result<usize> {
        match size <= LONGEST {
            true => Ok(size),
            false => Err(self.error(&format!("a size is past the limit of {LONGEST}"))),
        }
    }

    fn size(&mut self) -> Result<Option<usize>> {
        self.number()?.map(|it| self.within_limit(it)).transpose()
    }

    fn required_number(&mut self) -> Result<usize> {
        self.size()?
            .ok_or_else(|| self.error("a number is missing"))
    }

    fn step(&mut self) -> Result<Step> {
        let negative = self.eat(b'-');
        let signed = negative || self.eat(b'+');
        let count = self.number()?;
        let repeat = count.unwrap_or(1);
        let first = self.next()?;
        Ok(match first {
            b'P' if count.is_none() => return Err(self.error("P needs a scale factor")),
            b'P' if repeat > 128 => return Err(self.error("the scale factor is too large")),
            b'P' => Step::Scale(if negative { -1 } else { 1 } * repeat as i32),
            _ if signed => return Err(self.error("only a scale factor may have a sign")),
            b'(' => Step::Open { repeat },
            b'*' if self.eat(b'(') => Step::Open { repeat: usize::MAX },
            b')' if count.is_none() => Step::Close,
            b'/' => Step::NewRecords(self.within_limit(repeat)?),
            b'X' => Step::Move(Move::Right(self.within_limit(repeat)?)),
            b'H' => self.hollerith(repeat)?,
            b'\'' | b'"' => {
                let text = self.quoted(first)?;
                self.within_limit(text.len().saturating_mul(repeat))?;
                Step::Literal(text.repeat(repeat).into())
            }
            _ => match self.control(first)? {
                Some(control) => control,
                None => {
                    let edit = self.edit(first)?;
                    Step::Data { repeat, edit }
                }
            },
        })
    }

    /// What follows `DT`.
    fn defined(&mut self) -> Result<Defined> {
        let (mut iotype, mut parameters) = (b"DT".to_vec(), Vec::new());
        if let Some(quote @ (b'\'' | b'"')) = self.peek() {
            self.at += 1;
            iotype.extend(self.quoted(quote)?);
        }
        if self.eat(b'(') {
            while !self.eat(b')') {
                let sign = if self.eat(b'-') { -1 } else { 1 };
                self.eat(b'+');
                parameters.push(sign * self.required_number()? as i32);
                self.eat(b',');
            }
        }
        Ok(Defined { iotype, parameters })
    }

    fn hollerith(&mut self, length: usize) -> Result<Step> {
        let literal = self.text.get(self.at..self.at + length);
        let literal = literal.ok_or_else(|| self.error("a Hollerith string is cut short"))?;
        self.at += length;
        Ok(Step::Literal(literal.into()))
    }

    fn quoted(&mut self, quote: u8) -> Result<Vec<u8>> {
        let mut literal = Vec::new();
        while let Some(&byte) = self.text.get(self.at) {
            self.at += 1;
            if byte == quote {
                if self.text.get(self.at) != Some(&quote) {
                    return Ok(literal);
                }
                self.at += 1;
            }
            literal.push(byte);
        }
        Err(self.error("a string is not closed"))
    }

    fn control(&mut self, first: u8) -> Result<Option<Step>> {
        Ok(Some(match first {
            b':' => Step::Colon,
            b'$' | b'\\' => Step::StayOnLine,
            b'T' if self.eat(b'L') => Step::Move(Move::Left(self.required_number()?)),
            b'T' if self.eat(b'R') => Step::Move(Move::Right(self.required_number()?)),
            b'T' => Step::Move(Move::To(self.required_number()?)),
            b'S' if self.eat(b'P') => Step::Sign(Sign::Plus),
            b'S' if self.eat(b'S') => Step::Sign(Sign::Suppress),
            b'S' => Step::Sign(Sign::Default),
            b'B' if self.eat(b'N') => Step::Blank(Blank::Null),
            b'B' if self.eat(b'Z') => Step::Blank(Blank::Zero),
            b'D' if self.eat(b'C') => Step::Decimal(Decimal::Comma),
            b'D' if self.eat(b'P') => Step::Decimal(Decimal::Point),

            b'R' => Step::Round(match self.next()? {
                b'U' => Round::Up,
                b'D' => Round::Down,
                b'Z' => Round::Zero,
                b'N' => Round::Nearest,
                b'C' => Round::Compatible,
                b'P' => Round::Default,
                _ => return Err(self.error("unknown rounding mode")),
            }),
            _ => return Ok(None),
        }))
    }

    fn edit(&mut self, first: u8) -> Result<Edit> {
        let letter = match first {
            b'A' => Letter::A,
            b'B' => Letter::B,
            b'D' if self.eat(b'T') => Letter::Dt,
            b'D' => Letter::D,
            b'E' if self.eat(b'N') => Letter::En,
            b'E' if self.eat(b'S') => Letter::Es,
            b'E' => Letter::E,
            b'F' => Letter::F,
            b'G' => Letter::G,
            b'I' => Letter::I,
            b'L' => Letter::L,
            b'O' => Letter::O,
            b'Q' => Letter::Q,
            b'Z' => Letter::Z,
            _ => return Err(self.error("unknown edit descriptor")),
        };
        let mut edit = Edit {
            letter,
            width: self.size()?,
            digits: None,
            exponent: None,
        };
        if self.eat(b'.') {
            edit.digits = Some(self.size()?.unwrap_or(0));
            let before = self.at;
            if edit.is_for_reals() && letter != Letter::F && self.eat(b'E') {
                edit.exponent = self.size()?;
                // Without commas, the `E` may start the next descriptor instead.
                if edit.exponent.is_none() || self.peek() == Some(b'.') {
                    (edit.exponent, self.at) = (None, before);
                }
            }
        }
        Ok(edit)
    }
}

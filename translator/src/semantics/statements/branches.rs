//! `if` and `select case`.

use crate::diagnostic::Code;
use crate::ir::*;
use crate::semantics::{Checked, Checker, Reported, comments};
use crate::source::Span;
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// The chain of an `if` or a `where`, each later arm nested in the one before.
    pub(super) fn arms(
        &mut self,
        arms: &'a [ast::Arm],
        end: &ast::Line,
        check: impl Fn(&mut Self, &ast::Expr) -> Checked<Expr>,
        make: impl Fn(Expr, Block, Block) -> StmtKind,
    ) -> Checked<Stmt> {
        let mut conditions = Vec::new();
        let checked = self.each(arms.iter().enumerate(), |this, (index, arm)| {
            let condition = this.optional(arm.condition.as_ref(), &check);
            let (reported, missing) = (this.diagnostics.len(), this.flow.missing.clone());
            let mut body = this.block(&arm.body);
            conditions.push(condition.clone().ok().flatten());
            if this.diagnostics.len() > reported && this.never_runs(arm, &conditions) {
                this.excuse_missing_procedures(reported, &mut body);
                this.flow.missing = missing;
            }
            match arms.get(index + 1) {
                Some(next) => comments::push_paragraphs(&mut body, &next.line.comments.leading),
                None => comments::push_all(&mut body, end),
            }
            Ok((condition?, body))
        })?;
        let mut otherwise = Block::new();
        for ((condition, body), arm) in checked.into_iter().zip(arms).rev() {
            let (span, remarks) = (arm.line.span, comments::texts(&arm.line.comments.trailing));
            match condition {
                Some(condition) => {
                    let kind = make(condition, body, otherwise);
                    otherwise = vec![Stmt {
                        kind,
                        span,
                        remarks,
                    }];
                }
                None => {
                    comments::push_lines(&mut otherwise, remarks, span);
                    otherwise.extend(body);
                }
            }
        }
        otherwise.pop().ok_or(Reported)
    }

    /// `conditions` are those of the arms up to this one.
    fn never_runs(&self, arm: &ast::Arm, conditions: &[Option<Expr>]) -> bool {
        let mut values = conditions
            .iter()
            .rev()
            .map(|it| self.program.evaluate(it.as_ref()?));
        let mut has_label = false;
        super::visit_statements(&arm.body, &mut |it| has_label |= it.line.label.is_some());
        let is_skipped = values.next().flatten() == Some(Value::Logical(false));
        !has_label && (is_skipped || values.any(|it| it == Some(Value::Logical(true))))
    }

    /// A compiler drops an arm that never runs, so the linker never misses what that calls.
    fn excuse_missing_procedures(&mut self, from: usize, body: &mut Block) {
        let missing = self.diagnostics[from..]
            .iter_mut()
            .filter(|it| it.code == Code::MissingProcedure);
        for diagnostic in missing {
            let Some(span) = diagnostic.span else {
                continue;
            };
            let code = Some(Expr::text(diagnostic.message.clone().into_bytes(), span));
            body.retain(Stmt::is_comment);
            body.push(Stmt::new(StmtKind::Stop { error: true, code }, span));
            diagnostic.code = Code::MissingInDeadCode;
        }
    }

    pub(super) fn if_construct(
        &mut self,
        construct: &'a ast::If,
        span: Span,
        out: &mut Block,
    ) -> Checked<()> {
        self.leavable(construct.name.as_ref(), &construct.end, span, out, |this| {
            let make = |condition, then, otherwise| StmtKind::If {
                condition,
                then,
                otherwise,
            };
            Ok(this
                .arms(&construct.arms, &construct.end, Self::condition, make)?
                .kind)
        })
    }

    pub(super) fn select_case(
        &mut self,
        construct: &'a ast::SelectCase,
        span: Span,
        out: &mut Block,
    ) -> Checked<()> {
        self.leavable(construct.name.as_ref(), &construct.end, span, out, |this| {
            let selector =
                this.scalar(&construct.selector)
                    .and_then(|selector| match selector.ty {
                        Type::Integer(_) | Type::Logical(_) | Type::Character(_) => Ok(selector),
                        _ => Err(this.expected("an integer, a logical or a string", &selector)),
                    });
            let cases = this.each(&construct.cases, |this, case| {
                let ty = selector
                    .as_ref()
                    .map(|selector| &selector.ty)
                    .map_err(|error| *error);
                let values = this.each(&case.values, |this, value| this.case_value(value, ty?));
                let mut body = Block::new();
                comments::push_all(&mut body, &case.line);
                case.body
                    .iter()
                    .for_each(|statement| this.statement(statement, &mut body));
                Ok(Case {
                    values: values?,
                    body,
                })
            });
            let (selector, mut cases) = (selector?, cases?);
            if cases.is_empty() {
                let (values, body) = (Vec::new(), Block::new());
                cases.push(Case { values, body });
            }
            if let Some(last) = cases.last_mut() {
                comments::push_all(&mut last.body, &construct.end);
            }
            cases.sort_by_key(|case| case.values.is_empty());
            this.check_distinct(&cases, span)?;
            Ok(StmtKind::Select { selector, cases })
        })
    }

    fn case_value(&mut self, value: &ast::CaseValue, ty: &Type) -> Checked<CaseValue> {
        let mut constant = |source: &ast::Expr| {
            let value = self.expr_for(source, ty)?;
            if value.rank > 0 || self.program.evaluate(&value).is_none() {
                return Err(self.error(
                    Code::NotConstant,
                    value.span,
                    "a case needs a scalar constant",
                ));
            }
            self.assigned(value, ty)
        };
        Ok(match value {
            ast::CaseValue::Value(value) => CaseValue::One(constant(value)?),
            ast::CaseValue::Range(first, last) => {
                let [first, last] =
                    [first, last].map(|end| end.as_ref().map(&mut constant).transpose());
                CaseValue::Range(first?, last?)
            }
        })
    }

    fn check_distinct(&mut self, cases: &[Case], span: Span) -> Checked<()> {
        let end =
            |end: &Option<Expr>, open| end.as_ref().map_or(Some(open), |e| self.program.integer(e));
        let range = |value: &CaseValue| match value {
            CaseValue::One(value) => self.program.integer(value).map(|value| (value, value)),
            CaseValue::Range(first, last) => end(first, i64::MIN).zip(end(last, i64::MAX)),
        };
        let mut ranges: Vec<_> = (cases.iter().flat_map(|case| &case.values))
            .filter_map(range)
            .collect();
        ranges.retain(|(first, last)| first <= last);
        ranges.sort_unstable();
        let message = match ranges.windows(2).find(|pair| pair[1].0 <= pair[0].1) {
            Some(pair) => format!("two cases take the value {}", pair[1].0),
            None if cases.iter().filter(|case| case.values.is_empty()).count() > 1 => {
                "there are two default cases".into()
            }
            None => return Ok(()),
        };
        Err(self.error(Code::Duplicate, span, message))
    }
}

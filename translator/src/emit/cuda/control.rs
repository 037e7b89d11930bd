//! Branches, loops and the jumps out of them.

use std::collections::BTreeSet;

use super::code::Code;
use super::printer::{Enclosing, Printer};
use super::text::{Lines, unbroken};
use crate::ir::*;

/// An `if` and its statement share a line up to this width.
const ONE_LINE: usize = 88;

impl Printer<'_> {
    pub fn if_construct(
        &mut self,
        condition: &Expr,
        then: &Block,
        otherwise: &Block,
        lines: &mut Lines,
    ) {
        let head = format!("if ({})", self.value(condition));
        let body = self.block(then);
        let declares = then
            .iter()
            .any(|it| matches!(it.kind, StmtKind::Declare { .. }));
        if let Some(only) = body.single().filter(|_| otherwise.is_empty() && !declares) {
            let line = unbroken(&format!("{head} {only}"));
            if line.len() <= ONE_LINE && !only.starts_with("if ") {
                return lines.push(line);
            }
        }
        lines.push(format!("{head} {{"));
        lines.append_indented(body);
        let mut rest = otherwise;
        while let [only] = &rest[..]
            && let StmtKind::If {
                condition,
                then,
                otherwise,
            } = &only.kind
        {
            let mut body = Lines::default();
            body.comments(&only.remarks);
            lines.push(format!("}} else if ({}) {{", self.value(condition)));
            body.append(self.block(then));
            lines.append_indented(body);
            rest = otherwise;
        }
        if !rest.is_empty() {
            lines.push("} else {");
            lines.append_indented(self.block(rest));
        }
        lines.push("}");
    }

    pub fn select(&mut self, selector: &Expr, cases: &[Case], lines: &mut Lines) {
        let values = || cases.iter().flat_map(|case| &case.values);
        if selector.ty.is_integer() && values().all(|it| matches!(it, CaseValue::One(_))) {
            return self.switch(selector, cases, lines);
        }
        let mut subject = self.value(selector);
        if selector.root().is_none() {
            let name = self.fresh("selected", "value");
            lines.push(format!("const auto {name} = {subject};"));
            subject = Code::atom(name);
        }
        for (position, case) in cases.iter().enumerate() {
            let tests: Vec<Code> = (case.values.iter())
                .filter_map(|value| self.case_test(&subject, value))
                .collect();
            let test = tests.into_iter().reduce(|any, next| any.binary("||", next));
            let join = if position > 0 { "} else " } else { "" };
            let test = test.map_or(String::new(), |test| format!("if ({test}) "));
            lines.push(format!("{join}{test}{{"));
            lines.append_indented(self.block(&case.body));
        }
        if !cases.is_empty() {
            lines.push("}");
        }
    }

    fn case_test(&mut self, subject: &Code, value: &CaseValue) -> Option<Code> {
        let mut compared = |operator, bound: &Expr| match bound.ty.is_character() {
            true => Code::call("cuf::compare", [subject.clone(), self.value(bound)])
                .binary(operator, Code::atom("0")),
            false => subject.clone().binary(operator, self.operand(bound)),
        };
        match value {
            CaseValue::One(value) => Some(compared("==", value)),
            CaseValue::Range(low, high) => [(">=", low), ("<=", high)]
                .into_iter()
                .filter_map(|(operator, bound)| Some(compared(operator, bound.as_ref()?)))
                .reduce(|low, high| low.binary("&&", high)),
        }
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case], lines: &mut Lines) {
        let head = format!("switch ({})", self.value(selector));
        let mut arms = Lines::default();
        self.body.enclosing.push(Enclosing::Switch);
        for case in cases {
            let labels: Vec<String> = (case.values.iter())
                .filter_map(|value| match value {
                    CaseValue::One(value) => Some(format!("case {}:", self.constant(value))),
                    CaseValue::Range(..) => None,
                })
                .collect();
            let head = if labels.is_empty() {
                "default:".to_owned()
            } else {
                labels.join("\n")
            };
            let mut body = self.block(&case.body);
            let last = case
                .body
                .iter()
                .rfind(|it| !it.is_comment())
                .map(|it| &it.kind);
            if !matches!(
                last,
                Some(StmtKind::Exit(_) | StmtKind::Cycle(_) | StmtKind::Return)
            ) {
                body.push("break;");
            }
            arms.braced(&head, body);
        }
        self.body.enclosing.pop();
        lines.braced(&head, arms);
    }

    pub fn counted_loop(
        &mut self,
        label: LabelId,
        counter: &Counter,
        body: &Block,
        declares: bool,
        lines: &mut Lines,
    ) {
        let head = self.loop_head(counter, body, declares, lines);
        self.repeat(&head, label, body, lines);
    }

    /// `for (..)`. Fortran evaluates the bounds once, so any that could change get a name first.
    pub fn loop_head(
        &mut self,
        counter: &Counter,
        body: &[Stmt],
        declares: bool,
        lines: &mut Lines,
    ) -> String {
        let variable = self.program.reference(counter.variable, counter.first.span);
        let name = self.names.variable(counter.variable);
        let ty = self.type_name(&variable.ty, variable.span);
        let index = self.value(&variable);
        let mut changed = BTreeSet::from([counter.variable]);
        (self.context.effects).accesses(self.program, body, &mut |it, usage| {
            changed.extend(usage.changes().then_some(it));
        });
        let mut settled = |printer: &mut Self, bound: &Expr, role: &str, code: Code| {
            if printer.is_steady(bound, &changed) {
                return code;
            }
            let name = printer.fresh(name, role);
            lines.push(format!("const {ty} {name} = {code};"));
            Code::atom(name)
        };

        let mut first = self.assigned(&counter.first);
        if declares && counter.first.mentions(counter.variable) {
            first = settled(self, &counter.first, "first", first);
        }
        let last = self.operand(&counter.last);
        let last = settled(self, &counter.last, "last", last);
        let known_step = counter.step.as_ref().map_or(Some(1), |it| self.integer(it));
        let step = counter.step.as_ref().map(|step| {
            let code = self.factor(step);
            settled(self, step, "step", code)
        });
        let advance = match (counter.step.as_ref().and_then(Expr::as_integer), &step) {
            (Some(1), _) | (_, None) => format!("++{index}"),
            (Some(-1), _) => format!("--{index}"),
            (Some(stride @ ..=0), _) => format!("{index} -= {}", stride.unsigned_abs()),
            (_, Some(step)) => format!("{index} += {step}"),
        };
        let ascends = counter.step.as_ref().is_some_and(|it| self.is_positive(it));
        let test = match (known_step, step) {
            (Some(..0), _) => index.clone().binary(">=", last),
            (None, Some(step)) if !ascends => {
                Code::call("cuf::not_past", [index.clone(), last, step.signed()])
            }
            _ => index.clone().binary("<=", last),
        };
        let declaration = if declares {
            format!("{ty} ")
        } else {
            String::new()
        };
        format!("for ({declaration}{index} = {first}; {test}; {advance})")
    }

    /// Whether an expression is cheap, and keeps its value while only `changed` variables change.
    fn is_steady(&self, expr: &Expr, changed: &BTreeSet<VarId>) -> bool {
        if let ExprKind::Inquiry(Inquiry::Size | Inquiry::Extent(_) | Inquiry::UpperBound(_), array) =
            &expr.kind
            && let Some(array) = array.as_variable()
            && self.program[array].allocation == Allocation::Fixed
            && !expr.any(|it| it.as_variable().is_some_and(|it| it != array))
        {
            return true;
        }
        let mut steady = match &expr.kind {
            ExprKind::Variable(variable) => {
                let declared = &self.program[*variable];
                let others_see = declared.role == Role::Static || declared.space == Space::Shared;
                !(changed.contains(variable)
                    || declared.volatile
                    || others_see
                    || self.program.may_be_aliased(expr))
            }
            ExprKind::Intrinsic(row, _) => matches!(row.name, "min" | "max"),
            ExprKind::Integer(_) | ExprKind::Component(..) | ExprKind::Convert(_) => true,
            ExprKind::Unary(..) | ExprKind::Binary(..) => true,
            _ => false,
        };
        expr.operands(&mut |operand| steady = steady && self.is_steady(operand, changed));
        steady
    }

    /// Whether a step is a product of sizes, such as `blockDim%x * gridDim%x`.
    fn is_positive(&self, step: &Expr) -> bool {
        match &step.kind {
            ExprKind::Binary(BinaryOp::Multiply, left, right) => {
                self.is_positive(left) && self.is_positive(right)
            }
            ExprKind::Convert(operand) => self.is_positive(operand),
            _ => {
                step.root()
                    .is_some_and(|it| self.program[it].role == Role::DeviceBuiltin)
                    || self.integer(step).is_some_and(|it| it > 0)
            }
        }
    }

    pub fn repeat(&mut self, head: &str, label: LabelId, body: &Block, lines: &mut Lines) {
        self.body.enclosing.push(Enclosing::Loop(label));
        let mut printed = self.block(body);
        self.body.enclosing.pop();
        if self.body.continued.contains(&label) {
            // A `goto` may not pass a declaration that is still in scope at its label.
            let mut outer = Lines::default();
            outer.braced("", printed);
            outer.push(format!("{}:;", self.jump_label("next", label)));
            printed = outer;
        }
        lines.braced(head, printed);
        self.land(label, lines);
    }

    pub fn labelled(&mut self, label: LabelId, body: &Block, lines: &mut Lines) {
        let body = self.block(body);
        lines.braced("", body);
        self.land(label, lines);
    }

    fn land(&mut self, label: LabelId, lines: &mut Lines) {
        if self.body.left.contains(&label) {
            lines.push(format!("{}:;", self.jump_label("after", label)));
        }
    }

    fn jump_label(&self, place: &str, label: LabelId) -> String {
        format!("{place}_{}", self.names.label(label))
    }

    pub fn exit(&mut self, label: LabelId) -> String {
        if matches!(self.body.enclosing.last(), Some(Enclosing::Loop(it)) if *it == label) {
            return "break;".to_owned();
        }
        self.body.left.insert(label);
        format!("goto {};", self.jump_label("after", label))
    }

    pub fn cycle(&mut self, label: LabelId) -> String {
        let innermost = self.body.enclosing.iter().rev().find_map(|it| match it {
            Enclosing::Loop(label) => Some(*label),
            Enclosing::Switch => None,
        });
        if innermost == Some(label) {
            return "continue;".to_owned();
        }
        self.body.continued.insert(label);
        format!("goto {};", self.jump_label("next", label))
    }
}

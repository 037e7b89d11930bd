//! The whole initial value of an array that `data` statements set in parts.

use crate::ir::*;

/// Larger arrays are not written out.
const MOST_ELEMENTS: u64 = 1 << 20;

/// `None` unless every `data` assignment sets elements of an array of numbers or logicals.
pub fn value(program: &Program, variable: VarId) -> Option<Value> {
    let declared = &program[variable];
    let count = program
        .element_count(variable)
        .filter(|&it| it <= MOST_ELEMENTS)?;
    let zero = match declared.ty {
        Type::Logical(_) => Value::Logical(false),
        _ => program.evaluate(&Expr::integer(0, declared.span).converted(&declared.ty))?,
    };
    let mut elements = vec![zero; count as usize];
    for statement in &declared.data {
        let StmtKind::Assign { target, value, .. } = &statement.kind else {
            return None;
        };
        let ExprKind::Index(_, subscripts) = &target.kind else {
            return None;
        };
        let (mut positions, mut stride) = (vec![0], 1);
        for (subscript, bounds) in subscripts.iter().zip(declared.shape.dimensions()?) {
            let (lower, upper) = (
                program.integer(&bounds.lower)?,
                program.integer(&bounds.upper)?,
            );
            let indices = indices(program, subscript, lower, upper)?;
            let moved = |index: i64| {
                positions
                    .iter()
                    .map(move |it| it + (index - lower) * stride)
            };
            positions = indices.into_iter().flat_map(moved).collect();
            stride *= upper - lower + 1;
        }
        let value = program.evaluate(value)?;
        for (position, value) in positions.into_iter().zip(value.elements().iter().cycle()) {
            elements[position as usize] = value.clone();
        }
    }
    Some(Value::vector(elements))
}

/// What a subscript selects, if that is within the bounds.
fn indices(program: &Program, subscript: &Subscript, lower: i64, upper: i64) -> Option<Vec<i64>> {
    let given =
        |it: &Option<Expr>, default| it.as_ref().map_or(Some(default), |it| program.integer(it));
    let (first, last, step) = match subscript {
        Subscript::At(index) => program.integer(index).map(|it| (it, it, 1))?,
        Subscript::Range {
            lower: first,
            upper: last,
            step,
        } => (given(first, lower)?, given(last, upper)?, given(step, 1)?),
    };
    let count = last
        .checked_sub(first)?
        .checked_add(step)?
        .checked_div(step)?;
    let selected =
        (0..count).map(|it| Some(first + it * step).filter(|it| (lower..=upper).contains(it)));
    selected.collect()
}

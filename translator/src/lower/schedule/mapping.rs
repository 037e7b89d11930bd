//! Picks the order of a loop's indices and the work of each thread, from how memory is walked.

use std::cmp::Reverse;

use super::body::{Body, Reference, any_expression, any_statement, mentions};
use crate::ir::*;

/// Bodies of up to this many operations get four iterations a thread, and two.
const LIGHT: usize = 100;
const MIDDLING: usize = 250;

/// The indices, fastest first, and the schedule.
pub fn choose(body: &Body) -> (Vec<VarId>, Schedule) {
    let indices = order(body);
    let last = indices.len() - 1;
    let mut schedule = Schedule {
        mapping: Mapping::Flat,
        wide: 1,
        deep: 1,
        axis: last.min(1),
        split: false,
        reach: body.reach,
        product: None,
    };
    let items = items(body);
    let is_crossed =
        |it: &Reference| it.mentions(indices[0]) && it.fast_index(&indices) == Some(indices[1]);
    if let Some(split) = Split::of(body).filter(|it| it.is_jammed(&indices)) {
        let side = if weight(split.step) <= LIGHT / 2 {
            4
        } else {
            2
        };
        (schedule.mapping, schedule.split) = (Mapping::Squares, true);
        (schedule.wide, schedule.deep) = (side, side);
    } else if Split::of(body).is_some_and(|it| it.is_relayed(body, &indices)) {
        (schedule.mapping, schedule.split, schedule.axis) = (Mapping::Relay, true, 0);
    } else if last > 0 && body.references.iter().any(is_crossed) {
        (schedule.mapping, schedule.deep) = (Mapping::Crossed, items);
    } else if let Some(axis) = (1..=last).rfind(|&axis| is_stencil(body, indices[axis])) {
        (schedule.mapping, schedule.axis, schedule.deep) = (Mapping::Squares, axis, items);
    } else {
        schedule.wide = items;
    }
    (indices, schedule)
}

/// Sorts the indices by how many accesses run along each. Ties keep the order of the source.
fn order(body: &Body) -> Vec<VarId> {
    let mut rest = body.kernel.indices.clone();
    let mut ordered = Vec::new();
    while rest.len() > 1 {
        let votes = |index: VarId| -> usize {
            let along = body
                .references
                .iter()
                .filter(|it| it.fast_index(&rest) == Some(index));
            // One that a single index moves is read by many iterations, so it stays in the cache.
            let streams = |it: &&Reference| {
                body.kernel
                    .indices
                    .iter()
                    .filter(|&&index| it.mentions(index))
                    .count()
                    > 1
            };
            along
                .filter(streams)
                .map(|it| 1 + usize::from(it.writes))
                .sum()
        };
        let best = (0..rest.len()).min_by_key(|&it| Reverse(votes(rest[it])));
        ordered.push(rest.remove(best.unwrap_or(0)));
    }
    ordered.append(&mut rest);
    ordered
}

/// Whether neighbouring values of an index read some of the same elements.
fn is_stencil(body: &Body, index: VarId) -> bool {
    body.references.iter().any(|one| {
        let moving = |it: &Option<Expr>| it.as_ref().is_some_and(|it| it.mentions(index));
        let position = one.subscripts.iter().position(moving);
        let mut same_array = body.references.iter().filter(|it| it.root == one.root);
        // Different constants, as in `f(i, j, 1)` and `f(i, j - 1, 2)`, never meet.
        let is_apart = |(a, b): (&Option<Expr>, &Option<Expr>)| {
            let [a, b] = [a, b].map(|it| it.as_ref().and_then(|it| body.program.integer(it)));
            a.zip(b).is_some_and(|(a, b)| a != b)
        };
        position.is_some_and(|at| {
            same_array.any(|other| {
                other.subscripts.get(at) != one.subscripts.get(at)
                    && !one.subscripts.iter().zip(&other.subscripts).any(is_apart)
            })
        })
    })
}

/// How many iterations a thread can unroll before its registers or its code grow too much.
fn items(body: &Body) -> u8 {
    let is_long = |it: &StmtKind| {
        matches!(
            it,
            StmtKind::Do { .. } | StmtKind::While { .. } | StmtKind::Io(_)
        )
    };
    let calls = any_expression(body.statements, |it| {
        matches!(it.kind, ExprKind::Call(_) | ExprKind::Fold(..))
    });
    let has_arrays = body.program[body.id]
        .locals
        .iter()
        .any(|&it| body.program[it].rank() > 0);
    match weight(body.statements) {
        _ if calls || has_arrays || any_statement(body.statements, is_long) => 1,
        weight if weight <= LIGHT => 4,
        weight if weight <= MIDDLING => 2,
        _ => 1,
    }
}

/// A rough count of the instructions.
fn weight(block: &[Stmt]) -> usize {
    let mut total = 0;
    for statement in block {
        statement.walk_exprs(&mut |expr| {
            let is_real = !expr.ty.is_integer();
            total += match &expr.kind {
                ExprKind::Intrinsic(row, _)
                    if matches!(row.name, "min" | "max" | "abs" | "conjg") =>
                {
                    1
                }
                ExprKind::Intrinsic(..) | ExprKind::Binary(BinaryOp::Power, ..) if is_real => 25,
                ExprKind::Binary(BinaryOp::Divide, ..) | ExprKind::Intrinsic(..) => 10,
                ExprKind::Index(..) => 3,
                ExprKind::Binary(..) | ExprKind::Unary(..) => usize::from(is_real),
                _ => 0,
            };
        });
    }
    total
}

/// A body that builds up private scalars in one long inner loop, and stores only after it.
struct Split<'a> {
    counter: &'a Counter,
    step: &'a [Stmt],
    /// Those of the inner loop that its counter moves.
    moving: Vec<Reference<'a>>,
}

impl<'a> Split<'a> {
    fn of(body: &Body<'a>) -> Option<Self> {
        let program = body.program;
        let (start, counter, step, end) = around_inner_loop(body.statements)?;
        let is_straight = |block: &[Stmt]| {
            let branches = |it: &StmtKind| {
                !matches!(
                    it,
                    StmtKind::Assign { .. }
                        | StmtKind::If { .. }
                        | StmtKind::Comment(_)
                        | StmtKind::BlankLine
                )
            };
            !any_statement(block, branches)
        };
        let acts = |it: &Expr| match &it.kind {
            ExprKind::Intrinsic(row, _) => row.class != IntrinsicClass::Elemental,
            kind => matches!(
                kind,
                ExprKind::Call(_) | ExprKind::Block(..) | ExprKind::Fold(..)
            ),
        };
        let is_private = |block| {
            body.changed_by(block).iter().all(|&it| body.is_private(it))
                && !any_expression(block, acts)
        };
        let is_scalar = |&it: &VarId| program[it].rank() == 0 && program[it].ty.kind().is_some();
        let index = counter.variable;
        let fits = body.kernel.reductions.is_empty()
            && program[body.id].locals.iter().all(is_scalar)
            && [start, step, end].into_iter().all(is_straight)
            && [start, step].into_iter().all(is_private)
            && program[index].ty == Type::INTEGER
            && body.is_rectangular(counter)
            && !body.is_short(counter)
            && ![start, end]
                .into_iter()
                .any(|it| mentions(it, index) || body.changed_by(it).contains(&index))
            && (body.changed_by(step).iter()).any(|&it| mentions(end, it) && mentions(start, it));
        let mut moving = body.references_in(step);
        moving.retain(|it| it.mentions(index));
        fits.then_some(Split {
            counter,
            step,
            moving,
        })
    }

    /// Whether iterations side by side would share loads in both directions.
    fn is_jammed(&self, indices: &[VarId]) -> bool {
        let [x, y, ..] = *indices else {
            return false;
        };
        let only = |a, b| {
            self.moving
                .iter()
                .any(|it| it.mentions(a) && !it.mentions(b))
        };
        only(x, y)
            && only(y, x)
            && !self
                .moving
                .iter()
                .any(|it| it.mentions(x) && it.mentions(y))
    }

    /// Whether neighbouring threads would each walk down a column of their own.
    fn is_relayed(&self, body: &Body, indices: &[VarId]) -> bool {
        let all = [indices, &[self.counter.variable]].concat();
        let mut own = self
            .moving
            .iter()
            .filter(|it| it.mentions(indices[0]))
            .peekable();
        // Out of turn, a lane works on values that no iteration has, so nothing may trip over them.
        let changed = body.changed_by(self.step);
        let may_trip = |it: &Expr| match &it.kind {
            ExprKind::Index(..) => changed.iter().any(|&local| it.mentions(local)),
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::Power, ..) => it.ty.is_integer(),
            ExprKind::Intrinsic(row, _) => it.ty.is_integer() && row.name.starts_with("mod"),
            _ => false,
        };
        let guards_a_load = |it: &StmtKind| match it {
            StmtKind::If {
                then, otherwise, ..
            } => [then, otherwise].iter().any(|block| {
                let is_new = |it: &Reference| !self.is_read_outright(it.designator);
                body.references_in(block).iter().any(is_new)
            }),
            _ => false,
        };
        own.peek().is_some()
            && own.all(|it| it.fast_index(&all) == Some(self.counter.variable))
            && !any_expression(self.step, |it| {
                may_trip(it) || matches!(it.kind, ExprKind::Conditional(..))
            })
            && !any_statement(self.step, guards_a_load)
    }

    /// Whether every trip reads an element, whatever the conditions.
    fn is_read_outright(&self, element: &Expr) -> bool {
        let mut found = false;
        for statement in self.step {
            statement.operands(&mut |it| found |= it.any(|it| it == element));
        }
        found
    }
}

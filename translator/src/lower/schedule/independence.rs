//! Proves that the trips of a loop cannot affect each other, where no directive says so.

use std::collections::BTreeSet;

use super::body::{Body, any_expression, any_statement, mentions, without_conversion};
use super::distinct::Calls;
use crate::analysis::Effects;
use crate::ir::*;
use crate::lower::forms::keep_remarks;
use crate::lower::kernel_loops::reads_earlier_value;
use crate::lower::linear::Linear;

/// The runtime takes no more.
const MAX_LOOPS: usize = 7;

/// Whether the body names all that it touches, and what it writes has no other name.
pub fn arrays_are_apart(body: &Body, calls: &Calls, launch: &Launch) -> bool {
    let program = body.program;
    let actual = |root: VarId| {
        let position = program[body.id].dummies.iter().position(|&it| it == root);
        let given = position.and_then(|it| launch.arguments[it].clone());
        given.unwrap_or_else(|| program.reference(root, program[root].span))
    };
    let summary = body.effects.summary(body.id);
    let named = body.references.iter().map(|it| it.root);
    let all: BTreeSet<VarId> = named.chain(summary.outer.keys().copied()).collect();
    let written: BTreeSet<VarId> = body
        .references
        .iter()
        .filter(|it| it.writes)
        .map(|it| it.root)
        .collect();
    let is_hidden = |callee: &ProcId| {
        let mut outer = body.effects.summary(*callee).outer.iter();
        outer.any(|(it, usage)| usage.changes() || written.contains(it))
    };
    let is_impure = |it: &Expr| matches!(it.kind, ExprKind::Intrinsic(row, _) if row.class == IntrinsicClass::Impure);
    let reached = body.effects.reachable([body.id]);
    body.reach != Reach::Anything
        && !summary.impure
        && !reached
            .iter()
            .any(|&it| any_expression(&program[it].body, is_impure))
        && !body.effects.callees(body.id).iter().any(is_hidden)
        && written.iter().all(|&one| {
            let mut others = all
                .iter()
                .filter(|&&it| it != one && program[it].role != Role::Constant);
            others.all(|&other| calls.are_distinct(program, &actual(one), &actual(other)))
        })
}

/// Whether different values of an index reach different elements of each array that is written.
pub fn separates(body: &Body, index: VarId) -> bool {
    let pins = |subscript: &Expr| {
        let linear = Linear::from(subscript);
        let (own, rest): (Vec<_>, Vec<_>) = (linear.terms().iter())
            .partition(|(term, _)| without_conversion(term).as_variable() == Some(index));
        own.len() == 1 && rest.iter().all(|(term, _)| body.is_known_on_host(term))
    };
    let mut seen = BTreeSet::new();
    let mut writes = (body.references.iter()).filter(|it| it.writes && seen.insert(it.root));
    writes.all(|write| {
        let same_array = || body.references.iter().filter(|it| it.root == write.root);
        // The subscripts of a component come first, so those of the array are counted from the end.
        let subscripts = write
            .subscripts
            .iter()
            .rev()
            .take(body.program[write.root].rank().into());
        subscripts.enumerate().any(|(position, subscript)| {
            subscript.as_ref().is_some_and(pins)
                && !same_array().any(|it| it.is_start)
                && same_array()
                    .all(|it| it.subscripts.iter().rev().nth(position) == Some(subscript))
        })
    })
}

/// Makes parallel each further loop of the nest whose trips are independent.
pub fn deepen(program: &mut Program, effects: &Effects, launch: &mut Launch) {
    while let Some(label) = free_loop(&Body::new(program, effects, launch.kernel)) {
        let kernel = &mut program[launch.kernel];
        let Some(mut counter) = unwrap_loop(&mut kernel.body, label) else {
            return;
        };
        if let ProcedureKind::LoopKernel(it) = &mut kernel.kind {
            it.indices.insert(0, counter.variable);
        }
        counter.operands_mut(&mut |bound| as_on_host(bound, &kernel.dummies, &launch.arguments));
        if let Geometry::Loops { counters, .. } = &mut launch.geometry {
            counters.insert(0, counter);
        }
        drop_idle_dummies(program, launch);
    }
}

/// A loop that can be taken out of those around it, which hold nothing else.
fn free_loop(body: &Body) -> Option<LabelId> {
    let mut block = (body.kernel.indices.len() < MAX_LOOPS).then_some(body.statements)?;
    loop {
        let mut statements = block.iter().filter(|it| !it.is_comment());
        let (Some(only), None) = (statements.next(), statements.next()) else {
            return None;
        };
        let StmtKind::Do {
            label,
            counter,
            body: inner,
            ..
        } = &only.kind
        else {
            return None;
        };
        let leaves = |it: &StmtKind| {
            matches!(it, StmtKind::Return)
                || *it == StmtKind::Exit(*label)
                || *it == StmtKind::Cycle(*label)
        };
        if any_statement(inner, leaves) {
            return None;
        }
        let carries = |&it: &VarId| {
            let is_whole = body.program[it].rank() == 0 && body.program[it].ty.record().is_none();
            body.is_private(it)
                && (!is_whole || reads_earlier_value(body.program, body.effects, it, inner))
        };
        if body.changed_by(inner).iter().any(carries) {
            return None;
        }
        // A few trips are better unrolled, unless they run along memory.
        let all = [&body.kernel.indices[..], &[counter.variable]].concat();
        let mut moved = body
            .references
            .iter()
            .filter(|it| it.mentions(counter.variable));
        let is_fastest = moved.all(|it| it.fast_index(&all) == Some(counter.variable));
        if body.is_rectangular(counter)
            && (!body.is_short(counter) || is_fastest)
            && separates(body, counter.variable)
        {
            return Some(*label);
        }
        let mut is_steady = true;
        counter.operands(&mut |it| is_steady &= body.is_made_of(it, &body.kernel.indices));
        block = is_steady.then_some(inner)?;
    }
}

/// Replaces a loop of a perfect nest by its body.
fn unwrap_loop(block: &mut Block, wanted: LabelId) -> Option<Counter> {
    let position = block.iter().position(|it| !it.is_comment())?;
    let Stmt {
        kind:
            StmtKind::Do {
                label,
                counter,
                body,
                ..
            },
        span,
        remarks,
    } = &mut block[position]
    else {
        return None;
    };
    if *label != wanted {
        return unwrap_loop(body, wanted);
    }
    let (counter, mut inside) = ((**counter).clone(), Block::new());
    keep_remarks(std::mem::take(remarks), *span, &mut inside);
    inside.append(body);
    block.splice(position..=position, inside);
    Some(counter)
}

fn as_on_host(expr: &mut Expr, dummies: &[VarId], arguments: &[Option<Expr>]) {
    let position = dummies
        .iter()
        .position(|&it| expr.as_variable() == Some(it));
    match position.and_then(|it| arguments[it].clone()) {
        Some(actual) => *expr = actual,
        None => expr.operands_mut(&mut |it| as_on_host(it, dummies, arguments)),
    }
}

fn drop_idle_dummies(program: &mut Program, launch: &mut Launch) {
    let kernel = &program[launch.kernel];
    let in_declaration = |dummy: VarId| {
        let mut found = false;
        for &local in &kernel.locals {
            program[local].operands(&mut |it| found |= it.mentions(dummy));
        }
        found
    };
    let pairs = (kernel.dummies.iter().copied()).zip(std::mem::take(&mut launch.arguments));
    let (dummies, arguments) = pairs
        .filter(|&(it, _)| mentions(&kernel.body, it) || in_declaration(it))
        .unzip();
    (program[launch.kernel].dummies, launch.arguments) = (dummies, arguments);
}

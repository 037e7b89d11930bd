//! What each procedure does to its dummies and to variables that it does not own, callees included.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::BitOrAssign;

use super::{Access, Event, Events, solve};
use crate::ir::*;
use crate::threads::in_parallel;

/// What may happen to a variable or to any part of it. With no flag set it is only asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub reads: bool,
    pub writes: bool,
    /// It, or a component, is allocated, freed or re-aimed.
    pub rebinds: bool,
}

impl Usage {
    const READ: Usage = Usage {
        reads: true,
        writes: false,
        rebinds: false,
    };
    const WRITE: Usage = Usage {
        reads: false,
        writes: true,
        rebinds: false,
    };
    const BOTH: Usage = Usage {
        reads: true,
        writes: true,
        rebinds: false,
    };

    pub fn changes(self) -> bool {
        self.writes || self.rebinds
    }
}

impl BitOrAssign for Usage {
    fn bitor_assign(&mut self, other: Usage) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.rebinds |= other.rebinds;
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// Static variables, its own included, and the variables of its host.
    pub outer: BTreeMap<VarId, Usage>,
    /// It waits for its block or grid.
    pub barrier: bool,
    /// It waits for its warp.
    pub warp_operation: bool,
    /// It does I/O, may stop, or calls something whose effects are unknown.
    pub impure: bool,
}

#[derive(Debug)]
pub struct Effects {
    summaries: Vec<Summary>,
    dummies: Vec<Usage>,
    callees: Vec<BTreeSet<ProcId>>,
    callers: Vec<BTreeSet<ProcId>>,
    /// For the interface of each dummy procedure, the procedures and interfaces given for it.
    targets: Vec<BTreeSet<ProcId>>,
}

impl Effects {
    pub fn new(program: &Program) -> Self {
        let count = program.procedures.ids().len();
        let mut effects = Effects {
            summaries: vec![Summary::default(); count],
            dummies: program
                .variables
                .iter()
                .map(|(_, it)| declared_usage(program, it))
                .collect(),
            callees: vec![BTreeSet::new(); count],
            callers: vec![BTreeSet::new(); count],
            targets: vec![BTreeSet::new(); count],
        };
        let procedures = Vec::from_iter(program.procedures.ids());
        let events = in_parallel(&procedures, |&procedure| digest(program, procedure));
        for (procedure, own) in procedures.into_iter().zip(&events) {
            effects.link(program, procedure, own);
        }
        solve(effects.callees_first(program), |procedure| {
            let changed = effects.update(program, procedure, &events[procedure.index()]);
            if changed {
                effects.callers[procedure.index()].clone()
            } else {
                BTreeSet::new()
            }
        });
        effects
    }

    pub fn summary(&self, procedure: ProcId) -> &Summary {
        &self.summaries[procedure.index()]
    }

    /// What its procedure does to a dummy. Writing a `value` dummy counts, though no caller sees it.
    pub fn dummy(&self, dummy: VarId) -> Usage {
        // A dummy that was made after the analysis might suffer anything.
        self.dummies
            .get(dummy.index())
            .copied()
            .unwrap_or(Usage::BOTH)
    }

    /// What it calls, launches or hands on directly.
    pub fn callees(&self, procedure: ProcId) -> &BTreeSet<ProcId> {
        &self.callees[procedure.index()]
    }

    pub fn callers(&self, procedure: ProcId) -> &BTreeSet<ProcId> {
        &self.callers[procedure.index()]
    }

    /// What may stand behind the interface of a dummy procedure.
    pub fn targets(&self, interface: ProcId) -> &BTreeSet<ProcId> {
        &self.targets[interface.index()]
    }

    /// The procedures that `roots` reach, themselves included.
    pub fn reachable(&self, roots: impl IntoIterator<Item = ProcId>) -> BTreeSet<ProcId> {
        let mut reached = BTreeSet::new();
        solve(roots, |it| {
            if reached.insert(it) {
                self.callees(it).clone()
            } else {
                BTreeSet::new()
            }
        });
        reached
    }

    /// Whether it reaches a procedure that can reach itself.
    pub fn may_recurse(&self, procedure: ProcId) -> bool {
        let is_in_cycle = |&it: &ProcId| self.reachable(self.callees(it).clone()).contains(&it);
        self.reachable([procedure]).iter().any(is_in_cycle)
    }

    /// Every procedure, after those that it calls as far as recursion allows.
    pub fn callees_first(&self, program: &Program) -> Vec<ProcId> {
        let mut seen = vec![false; self.callees.len()];
        let mut order = Vec::new();
        let mut stack: Vec<_> = program
            .procedures
            .ids()
            .rev()
            .map(|it| (it, false))
            .collect();
        while let Some((procedure, finished)) = stack.pop() {
            if finished {
                order.push(procedure);
            } else if !std::mem::replace(&mut seen[procedure.index()], true) {
                stack.push((procedure, true));
                stack.extend(
                    self.callees(procedure)
                        .iter()
                        .map(|&callee| (callee, false)),
                );
            }
        }
        order
    }

    /// What an access does to the variable at the root of its designator.
    pub fn usage(&self, program: &Program, access: Access) -> Usage {
        match access {
            Access::Inquire => Usage::default(),
            Access::Read => Usage::READ,
            Access::Define => Usage::WRITE,
            Access::Write | Access::Address => Usage::BOTH,
            Access::Rebind => Usage {
                rebinds: true,
                ..Usage::default()
            },
            Access::Argument(dummy) if program[dummy].by_value => Usage::READ,
            Access::Argument(dummy) => self.dummy(dummy),
        }
    }

    /// The variables that an event touches, through callees too. Constants are left out.
    pub fn touched(&self, program: &Program, event: Event, report: &mut dyn FnMut(VarId, Usage)) {
        let mut direct = |root: VarId, access| {
            if !matches!(program[root].role, Role::Constant | Role::DeviceBuiltin) {
                report(root, self.usage(program, access));
            }
        };
        match event {
            Event::Designator(designator, access) => designator
                .root()
                .into_iter()
                .for_each(|it| direct(it, access)),
            Event::Variable(variable, access) => direct(variable, access),
            Event::Call(callee, _) | Event::Handed(callee) => {
                let outer = self
                    .summaries
                    .get(callee.index())
                    .map(|summary| &summary.outer);
                outer
                    .into_iter()
                    .flatten()
                    .for_each(|(&variable, &usage)| report(variable, usage));
            }
            Event::Intrinsic(_) => {}
        }
    }

    /// Reports what statements at any depth do to each variable, through callees too.
    pub fn accesses(
        &self,
        program: &Program,
        block: &[Stmt],
        report: &mut dyn FnMut(VarId, Usage),
    ) {
        Events::new(program, &mut |event| self.touched(program, event, report)).block(block);
    }

    /// As [`Effects::accesses`], for evaluating an expression.
    pub fn accesses_of(
        &self,
        program: &Program,
        expr: &Expr,
        report: &mut dyn FnMut(VarId, Usage),
    ) {
        Events::new(program, &mut |event| self.touched(program, event, report)).value(expr);
    }

    fn link(&mut self, program: &Program, procedure: ProcId, events: &[Event]) {
        for event in events {
            if let Event::Call(callee, _) | Event::Handed(callee) = *event {
                self.callees[procedure.index()].insert(callee);
                self.callers[callee.index()].insert(procedure);
            }
            let Event::Call(callee, arguments) = *event else {
                continue;
            };
            for (argument, &dummy) in arguments.iter().zip(&program[callee].dummies) {
                if let (Some(argument), Type::Procedure(interface)) = (argument, &program[dummy].ty)
                    && let Some(target) = argument.as_procedure()
                    && target != *interface
                {
                    self.targets[interface.index()].insert(target);
                    self.callers[target.index()].insert(*interface);
                }
            }
        }
        let summary = &mut self.summaries[procedure.index()];
        summary.impure = program[procedure].linkage != Linkage::Defined;
        for statement in &program[procedure].body {
            statement.walk(&mut |statement| {
                summary.impure |= matches!(statement.kind, StmtKind::Io(_) | StmtKind::Stop { .. });
            });
        }
    }

    /// Returns whether callers have something new to learn.
    fn update(&mut self, program: &Program, procedure: ProcId, events: &[Event]) -> bool {
        let mut summary = self.summary(procedure).clone();
        let mut dummies: Vec<(VarId, Usage)> = Vec::new();
        let mut seen_callees = BTreeSet::new();
        for &event in events {
            match event {
                Event::Call(callee, _) | Event::Handed(callee) if !seen_callees.insert(callee) => {
                    continue;
                }
                Event::Call(callee, _) | Event::Handed(callee) => {
                    let callee = self.summary(callee);
                    summary.barrier |= callee.barrier;
                    summary.warp_operation |= callee.warp_operation;
                    summary.impure |= callee.impure;
                }
                Event::Intrinsic(intrinsic) => {
                    use IntrinsicClass::*;
                    summary.barrier |= intrinsic.class == Barrier;
                    summary.warp_operation |= intrinsic.class == WarpOperation;
                    summary.impure |= matches!(intrinsic.class, Impure | Barrier | WarpOperation);
                }
                Event::Designator(..) | Event::Variable(..) => {}
            }
            self.touched(program, event, &mut |variable, usage| {
                let declared = &program[variable];
                if declared.role == Role::Static || declared.owner != Owner::Procedure(procedure) {
                    *summary.outer.entry(variable).or_default() |= usage;
                } else if declared.role == Role::Dummy {
                    dummies.push((variable, usage));
                }
            });
        }
        for &target in self.targets(procedure) {
            for (&own, &theirs) in program[procedure]
                .dummies
                .iter()
                .zip(&program[target].dummies)
            {
                dummies.push((own, self.usage(program, Access::Argument(theirs))));
            }
        }
        let mut changed = summary != *self.summary(procedure);
        self.summaries[procedure.index()] = summary;
        for (dummy, usage) in dummies {
            let known = &mut self.dummies[dummy.index()];
            let before = *known;
            *known |= usage;
            changed |= *known != before;
        }
        changed
    }
}

/// The events of a procedure that others can notice, each with just the root of its designator.
fn digest(program: &Program, procedure: ProcId) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    let is_own = |it: &Variable| {
        it.owner == Owner::Procedure(procedure) && matches!(it.role, Role::Local | Role::Temporary)
    };
    let mut keep = |event| {
        let event = match event {
            Event::Designator(designator, access) => {
                designator.root().map(|root| Event::Variable(root, access))
            }
            other => Some(other),
        };
        events.extend(
            event.filter(|it| !matches!(*it, Event::Variable(id, _) if is_own(&program[id]))),
        );
    };
    Events::new(program, &mut keep).procedure(procedure);
    events
}

/// What a dummy's declaration alone tells: everything, where there is no body to look at.
fn declared_usage(program: &Program, dummy: &Variable) -> Usage {
    let Owner::Procedure(procedure) = dummy.owner else {
        return Usage::default();
    };
    let rebinds = dummy.allocation != Allocation::Fixed;
    match (&program[procedure].linkage, dummy.intent) {
        (Linkage::Defined, _) | (Linkage::Interface, None) => Usage::default(),
        (_, Some(Intent::In)) => Usage::READ,
        _ if dummy.by_value => Usage::READ,
        (_, Some(Intent::Out)) => Usage {
            rebinds,
            ..Usage::WRITE
        },
        _ => Usage {
            rebinds,
            ..Usage::BOTH
        },
    }
}

//! Kernels and device functions: their parameters, and what precedes their first statement.

use std::collections::{BTreeMap, BTreeSet};

use super::code::Code;
use super::printer::Printer;
use super::storage::{Passing, Storage};
use super::text::{Lines, list};
use crate::ir::*;

/// A parameter, and the dummy that it stands for.
struct Parameter {
    dummy: Option<VarId>,
    code: String,
}

impl Printer<'_> {
    pub fn prototype(&mut self, procedure: ProcId) -> Lines {
        let head = self.head(procedure);
        let parameters = self.parameters(procedure, &mut BTreeMap::new());
        let mut lines = Lines::default();
        lines.push(format!(
            "{head}({});",
            list(parameters.iter().map(|it| &it.code))
        ));
        lines
    }

    pub fn procedure(&mut self, id: ProcId) -> Lines {
        let procedure = &self.program[id];
        let own = procedure
            .variables()
            .filter(|&it| self.program[it].role != Role::Static);
        for variable in own.chain(self.captures(id)) {
            self.body.locals.insert(self.names.variable(variable));
        }
        let head = self.head(id);
        let mut received = BTreeMap::new();
        let mut parameters = self.parameters(id, &mut received);
        let loops = self.body.locals.claim(&["loops".to_owned()]);
        if let ProcedureKind::LoopKernel(kernel) = &procedure.kind {
            let code = match kernel.schedule {
                Some(_) => format!("Loops {loops}"),
                None => format!("cuf::Loops<{}> {loops}", kernel.indices.len()),
            };
            parameters.insert(0, Parameter { dummy: None, code });
        }
        let mut lines = Lines::default();
        lines.comments(procedure.comments.lines());
        self.signature(&mut lines, &head, &parameters);

        self.body.procedure = Some(id);
        self.find_reassigned(procedure);
        let mut prologue = Lines::default();
        self.bind_dummies(received, &mut prologue);
        self.declare_shared(procedure, &mut prologue);
        let statements = match &procedure.kind {
            ProcedureKind::LoopKernel(kernel) => self.kernel_loop(kernel, &loops, &procedure.body),
            _ => self.procedure_body(procedure),
        };

        let mut body = Lines::default();
        for variable in procedure.variables() {
            if !self.body.documented.contains(&variable) {
                body.comments(self.program[variable].comments.lines());
            }
        }
        body.append(std::mem::take(&mut self.body.constant_lines));
        body.append(prologue);
        body.blank();
        body.append(statements);
        lines.append_indented(body);
        lines.push("}");
        if procedure.is_kernel() {
            lines.push(self.registration(id));
        }
        lines
    }

    /// All that comes before the parameters.
    fn head(&mut self, id: ProcId) -> String {
        let procedure = &self.program[id];
        if procedure.schedule().is_some() {
            let name = self.names.procedure_symbol(id);
            return format!("template <class Loops>\nstatic __device__ void {name}");
        }
        if procedure.is_kernel() {
            let mut attributes = String::new();
            if let ProcedureKind::Kernel(kernel) = &procedure.kind {
                let limits = [
                    ("__launch_bounds__", &kernel.launch_bounds),
                    ("CUF_CLUSTER_DIMS", &kernel.cluster_dims),
                ];
                for (name, values) in limits.into_iter().filter(|it| !it.1.is_empty()) {
                    let values: Vec<_> = values.iter().map(|it| self.constant(it)).collect();
                    attributes += &format!("{}\n", Code::call(name, values));
                }
            }
            let name = self.names.procedure_symbol(id);
            return format!("extern \"C\" __global__ void {attributes}{name}");
        }
        let result = match procedure.result {
            None => "void".to_owned(),
            Some(result) => {
                if matches!(self.storage(result), Storage::Automatic | Storage::Array) {
                    let help = "give the result constant bounds, or make it an argument";
                    let what = "an array result whose size varies";
                    self.refuse(self.program[result].span, what, help);
                }
                self.variable_type(result, false)
            }
        };
        format!("__device__ {result} {}", self.names.procedure(id))
    }

    /// Dummies that have comments get a line each.
    fn signature(&mut self, lines: &mut Lines, head: &str, parameters: &[Parameter]) {
        let commented = |it: VarId| self.program[it].comments.lines().next().is_some();
        if !parameters.iter().filter_map(|it| it.dummy).any(commented) {
            let parameters = list(parameters.iter().map(|it| &it.code));
            lines.push(format!("{head}({parameters}) {{"));
            return;
        }
        lines.push(format!("{head}("));
        for (position, Parameter { dummy, code }) in parameters.iter().enumerate() {
            let end = if position + 1 < parameters.len() {
                ","
            } else {
                ""
            };
            let mut own = Lines::default();
            match dummy {
                Some(dummy) => self.declaration(&mut own, *dummy, &format!("{code}{end}")),
                None => own.push(format!("{code}{end}")),
            }
            lines.append_indented(own);
        }
        lines.push(") {");
    }

    /// The variables of its host that an internal procedure takes after its dummies.
    pub fn captures(&self, procedure: ProcId) -> Vec<VarId> {
        if self.program[procedure].is_kernel() {
            return Vec::new();
        }
        let outer = &self.context.effects.summary(procedure).outer;
        let mut captured: BTreeSet<VarId> = outer.keys().copied().collect();
        // A Cray pointee is spelled out at each use, from its pointer and its bounds.
        for &variable in outer.keys() {
            let declared = &self.program[variable];
            if matches!(declared.role, Role::Pointee(_)) {
                captured.remove(&variable);
                declared.operands(&mut |it| it.walk(&mut |it| captured.extend(it.as_variable())));
            }
        }
        captured.retain(|&it| {
            !matches!(
                self.program[it].role,
                Role::Static | Role::Constant | Role::DeviceBuiltin
            )
        });
        captured.into_iter().collect()
    }

    /// `received` gets the parameter's name for each dummy that is made from it in the prologue.
    fn parameters(&mut self, id: ProcId, received: &mut BTreeMap<VarId, String>) -> Vec<Parameter> {
        let procedure = &self.program[id];
        let mut parameters = Vec::new();
        for &dummy in &procedure.dummies {
            let declared = &self.program[dummy];
            let name = self.names.variable(dummy);
            let read_only = self.is_read_only(dummy);
            if procedure.is_kernel() {
                self.check_kernel_dummy(dummy);
            }
            let special =
                (self.reduction(procedure, dummy)).or_else(|| self.operand_type(procedure, dummy));
            let code = match (special, self.passing(dummy)) {
                (Some(ty), _) => format!("{ty} {name}"),
                (_, Passing::Address) if self.storage(dummy) != Storage::Optional => {
                    let pointer = self.fresh(name, "data");
                    received.insert(dummy, pointer.clone());
                    format!("{}* {pointer}", self.element_type(dummy, read_only))
                }
                (_, Passing::Reference) => {
                    format!("{}& {name}", self.variable_type(dummy, read_only))
                }
                _ if matches!(declared.shape, Shape::AssumedShape(_))
                    && self.storage(dummy) != Storage::Section =>
                {
                    let section = self.fresh(name, "data");
                    received.insert(dummy, section.clone());
                    let element = self.element_type(dummy, read_only);
                    format!("cuf::Section<{element}, {}> {section}", declared.rank())
                }
                _ => {
                    let constant = read_only && self.storage(dummy) != Storage::Value;
                    format!("{} {name}", self.variable_type(dummy, constant))
                }
            };
            parameters.push(Parameter {
                dummy: Some(dummy),
                code,
            });
        }
        for captured in self.captures(id) {
            let code = self.captured_parameter(id, captured);
            parameters.push(Parameter { dummy: None, code });
        }
        parameters
    }

    fn captured_parameter(&mut self, procedure: ProcId, variable: VarId) -> String {
        let usage = self.context.effects.summary(procedure).outer.get(&variable);
        let changes = usage.is_some_and(|it| it.changes());
        let declared = &self.program[variable];
        let name = self.names.variable(variable);
        if declared.allocation == Allocation::Fixed {
            match self.storage(variable) {
                Storage::Value | Storage::Fixed => {
                    return format!("{}& {name}", self.variable_type(variable, !changes));
                }
                Storage::Automatic => {}
                _ => {
                    let constant = declared.role == Role::Dummy && self.is_read_only(variable);
                    return format!("{} {name}", self.variable_type(variable, constant));
                }
            }
        }
        format!("{}& {name}", self.variable_type(variable, false))
    }

    fn check_kernel_dummy(&mut self, dummy: VarId) {
        let declared = &self.program[dummy];
        if declared.by_value && declared.optional {
            let what = "a kernel's dummy that is both `optional` and `value`";
            self.refuse(
                declared.span,
                what,
                "pass a logical that tells whether it is given",
            );
        }
        self.shared_layout(&declared.ty, declared.span);
    }

    /// The parameter type of a dummy that a kernel loop reduces.
    fn reduction(&mut self, procedure: &Procedure, dummy: VarId) -> Option<String> {
        let ProcedureKind::LoopKernel(kernel) = &procedure.kind else {
            return None;
        };
        let (_, op) = kernel.reductions.iter().find(|(it, _)| *it == dummy)?;
        let name = match op {
            ReductionOp::Sum | ReductionOp::Count => "Sum",
            ReductionOp::Product => "Product",
            ReductionOp::Max => "Max",
            ReductionOp::Min => "Min",
            ReductionOp::BitAnd => "BitAnd",
            ReductionOp::BitOr => "BitOr",
            ReductionOp::BitXor => "BitXor",
            ReductionOp::All => return Some("cuf::All".to_owned()),
            ReductionOp::Any => return Some("cuf::Any".to_owned()),
        };
        Some(format!("cuf::{name}<{}>", self.element_type(dummy, false)))
    }

    fn find_reassigned(&mut self, procedure: &Procedure) {
        let mut writes: BTreeMap<VarId, isize> = BTreeMap::new();
        (self.context.effects).accesses(self.program, &procedure.body, &mut |variable, usage| {
            *writes.entry(variable).or_default() += isize::from(usage.changes());
        });
        for statement in &procedure.body {
            statement.walk(&mut |statement| {
                if let StmtKind::Declare { variable, .. } = statement.kind {
                    *writes.entry(variable).or_default() -= 1;
                }
            });
        }
        writes.retain(|_, count| *count > 0);
        self.body.reassigned = writes.into_keys().collect();
    }

    /// Gives each dummy that arrives as an address its name, after those that its bounds use.
    fn bind_dummies(&mut self, mut received: BTreeMap<VarId, String>, lines: &mut Lines) {
        let dummies = self
            .body
            .procedure
            .map_or(&[][..], |it| &self.program[it].dummies);
        for &dummy in dummies {
            self.bind_dummy(dummy, &mut received, lines);
        }
    }

    fn bind_dummy(
        &mut self,
        dummy: VarId,
        waiting: &mut BTreeMap<VarId, String>,
        lines: &mut Lines,
    ) {
        let Some(parameter) = waiting.remove(&dummy) else {
            return;
        };
        let declared = &self.program[dummy];
        let mut used = Vec::new();
        declared.operands(&mut |bound| bound.walk(&mut |it| used.extend(it.as_variable())));
        for other in used {
            self.bind_dummy(other, waiting, lines);
        }
        let name = self.names.variable(dummy);
        let ty = self.variable_type(dummy, self.is_read_only(dummy));
        let parameter = Code::atom(parameter);
        lines.push(match &declared.shape {
            Shape::AssumedShape(lower) => {
                let lower: Vec<Code> = lower.iter().map(|it| self.value(it)).collect();
                let rebased = parameter.method("rebased", [Code::braces("", lower)]);
                format!("const auto {name} = {rebased};")
            }
            Shape::Explicit(_) | Shape::AssumedSize(_) => {
                let bounds = self.declared_bounds(dummy);
                format!("const {ty} {};", Code::call(name, [parameter, bounds]))
            }
            _ => format!("{ty}& {name} = *{parameter};"),
        });
    }

    pub fn declared_bounds(&mut self, variable: VarId) -> Code {
        let shape = &self.program[variable].shape;
        let assumed_size = matches!(shape, Shape::AssumedSize(_));
        self.bounds(shape.dimensions().unwrap_or_default(), assumed_size)
    }

    /// Shared variables come first and in source order, which decides where automatic ones lie.
    fn declare_shared(&mut self, procedure: &Procedure, lines: &mut Lines) {
        let mut automatic = None;
        for &variable in &procedure.locals {
            let declared = &self.program[variable];
            if declared.space != Space::Shared {
                continue;
            }
            let name = self.names.variable(variable);
            let ty = self.variable_type(variable, false);
            let element = self.element_type(variable, false);
            let has_defaults =
                (self.program).has_component(&declared.ty, &|it| it.initial.is_some());
            let code = match (self.storage(variable), &declared.shape) {
                (_, Shape::AssumedSize(_)) => {
                    let start = Code::atom(format!("cuf::shared_start<{element}>()"));
                    let bounds = self.declared_bounds(variable);
                    format!("const {ty} {};", Code::call(name, [start, bounds]))
                }
                (Storage::View, _) => {
                    let arrays: &String = automatic.get_or_insert_with(|| {
                        let arrays = self.fresh("shared", "arrays");
                        lines.push(format!("cuf::SharedArrays {arrays};"));
                        arrays
                    });
                    let bounds = self.declared_bounds(variable);
                    format!("const auto {name} = {arrays}.next<{element}>({bounds});")
                }
                _ if has_defaults => {
                    let room = self.fresh(name, "room");
                    format!("__shared__ cuf::Uninitialized<{ty}> {room};\nauto& {name} = *{room};")
                }
                _ => format!("__shared__ {ty} {name};"),
            };
            self.declaration(lines, variable, &code);
        }
    }

    fn procedure_body(&mut self, procedure: &Procedure) -> Lines {
        let mut body = &procedure.body[..];
        let is_idle = |it: &Stmt| {
            matches!(it.kind, StmtKind::Return | StmtKind::BlankLine) && it.remarks.is_empty()
        };
        while let Some((_, rest)) = body.split_last().filter(|(last, _)| is_idle(last)) {
            body = rest;
        }
        let Some(result) = procedure.result else {
            return self.block(body);
        };
        if let Some((last, rest)) = body.split_last()
            && let StmtKind::Declare {
                variable,
                value: Some(value),
            } = &last.kind
            && *variable == result
            && value.rank == 0
            && !value.ty.is_character()
        {
            let mut lines = self.block(rest);
            let position = lines.len();
            lines.push(format!("return {};", self.assigned(value)));
            lines.remark(position, &last.remarks);
            return lines;
        }
        let mut lines = self.block(body);
        let last = body.iter().rfind(|it| !it.is_comment());
        if !last.is_some_and(|it| it.kind == StmtKind::Return) {
            lines.push(self.return_statement());
        }
        lines
    }

    pub fn return_statement(&self) -> String {
        match self.body.procedure.and_then(|it| self.program[it].result) {
            Some(result) => format!("return {};", self.names.variable(result)),
            None => "return;".to_owned(),
        }
    }
}

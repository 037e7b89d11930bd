//! The body of a kernel loop, and the line that makes kernels of a scheduled one.

use super::printer::Printer;
use super::text::{Lines, list};
use crate::ir::*;

impl Printer<'_> {
    pub fn kernel_loop(&mut self, kernel: &LoopKernel, loops: &str, body: &Block) -> Lines {
        let is_split = kernel.schedule.as_ref().is_some_and(|it| it.split);
        if let Some(parts) = around_inner_loop(body).filter(|_| is_split) {
            let remarks = &body[parts.0.len()].remarks;
            return self.split_loop(kernel, loops, parts, remarks);
        }
        let reduced: Vec<VarId> = kernel.reductions.iter().map(|it| it.0).collect();
        let mut arguments = vec![loops.to_owned()];
        arguments.extend(reduced.iter().map(|&it| self.names.variable(it).to_owned()));
        arguments.push(self.lambda(&kernel.indices, &reduced));
        let mut lines = Lines::default();
        lines.push(format!("cuf::for_each({} {{", list(arguments)));
        lines.append_indented(self.block(body));
        lines.push("});");
        lines
    }

    fn split_loop(
        &mut self,
        kernel: &LoopKernel,
        loops: &str,
        (start, counter, step, end): (&[Stmt], &Counter, &[Stmt], &[Stmt]),
        remarks: &[String],
    ) -> Lines {
        let mut carried = Vec::new();
        let mut start = start.to_vec();
        for statement in &mut start {
            let StmtKind::Declare { variable, value } = statement.kind.clone() else {
                continue;
            };
            let mut outlasts = false;
            for later in step.iter().chain(end) {
                later.walk_exprs(&mut |it| outlasts |= it.as_variable() == Some(variable));
            }
            if outlasts {
                carried.push(variable);
                let target = self.program.reference(variable, statement.span);
                statement.kind = value.map_or(StmtKind::Comment(Vec::new()), |it| {
                    Stmt::assign(target, it).kind
                });
            }
        }
        let types: Vec<String> = carried
            .iter()
            .map(|&it| self.element_type(it, false))
            .collect();
        let outer = self.lambda(&kernel.indices, &carried);
        let inner = self.lambda(
            &[&kernel.indices[..], &[counter.variable]].concat(),
            &carried,
        );
        let range = [&counter.first, &counter.last].map(|it| self.value(it).to_string());
        let arguments = list([loops, &range[0], &range[1], &outer]);

        let mut lines = Lines::default();
        lines.push(format!(
            "cuf::for_each_split<{}>({arguments} {{",
            types.join(", ")
        ));
        lines.append_indented(self.block(&start));
        lines.push(format!("}}, {inner} {{"));
        let mut trip = Lines::default();
        trip.comments(remarks);
        trip.append(self.block(step));
        lines.append_indented(trip);
        lines.push(format!("}}, {outer} {{"));
        lines.append_indented(self.block(end));
        lines.push("});");
        lines
    }

    /// The head of a lambda that takes some variables by value, and then others by reference.
    fn lambda(&mut self, values: &[VarId], references: &[VarId]) -> String {
        let all = (values.iter().map(|it| (it, ""))).chain(references.iter().map(|it| (it, "&")));
        let parameters = all.map(|(&it, mark)| {
            format!(
                "{}{mark} {}",
                self.element_type(it, false),
                self.names.variable(it)
            )
        });
        format!("[&]({})", list(parameters))
    }

    /// The line after a kernel that lets the host launch it.
    pub fn registration(&self, id: ProcId) -> String {
        let name = self.names.procedure_symbol(id);
        let ProcedureKind::LoopKernel(LoopKernel {
            indices,
            schedule: Some(schedule),
            ..
        }) = &self.program[id].kind
        else {
            return format!("CUF_KERNEL({name});");
        };
        let (
            loops,
            Schedule {
                wide, deep, axis, ..
            },
        ) = (indices.len(), schedule);
        match schedule.mapping {
            Mapping::Flat => format!("CUF_FLAT({name}, /*loops*/ {loops}, /*items*/ {wide});"),
            Mapping::Relay => format!("CUF_RELAY({name}, /*loops*/ {loops});"),
            _ => format!(
                "CUF_TILES({name}, /*loops*/ {loops}, /*wide*/ {wide}, /*deep*/ {deep}, /*axis*/ {axis});"
            ),
        }
    }

    /// The type of a scheduled loop's array, where its tuned kernel can treat that as unaliased.
    pub fn operand_type(&mut self, procedure: &Procedure, dummy: VarId) -> Option<String> {
        let declared = &self.program[dummy];
        procedure
            .schedule()
            .filter(|it| it.reach != Reach::Anything)?;
        let Shape::Deferred(rank) = declared.shape else {
            return None;
        };
        let strided = if self.storage(dummy).is_contiguous() {
            ""
        } else {
            "Strided"
        };
        let element = self.element_type(dummy, self.is_read_only(dummy));
        Some(format!("cuf::{strided}Operand<{element}, {rank}>"))
    }
}

//! Structs, named constants and module data.

use super::code::Code;
use super::printer::{Definition, Printer};
use super::storage::Storage;
use super::text::Lines;
use crate::diagnostic::{self, Diagnostic};
use crate::ir::*;
use crate::source::Span;

const CONSTANT_MEMORY_BYTES: u64 = 64 * 1024;

/// All of a program's constant data shares one bank.
pub fn check_constant_memory(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let sizes: Vec<(u64, &Variable)> = (program.variables.iter())
        .filter(|(_, it)| it.lives_in_image() && it.space == Space::Constant)
        .filter_map(|(id, it)| Some((program.variable_layout(id)?.size, it)))
        .collect();
    let total = (sizes.iter()).fold(0u64, |total, (size, _)| total.saturating_add(*size));
    if let Some((size, largest)) = sizes.iter().max_by_key(|(size, _)| size)
        && total > CONSTANT_MEMORY_BYTES
    {
        let message = format!(
            "the program has {total} bytes of `constant` data, but a GPU holds {CONSTANT_MEMORY_BYTES}"
        );
        let help = format!(
            "declare `{}`, which takes {size} bytes, as `device`",
            largest.name
        );
        let code = diagnostic::Code::TooMuchConstantData;
        diagnostics.push(Diagnostic::new(code, largest.span, message).help(help));
    }
}

impl Printer<'_> {
    pub fn record_name(&mut self, record: RecordId) -> Lines {
        let mut lines = Lines::default();
        lines.push(format!("struct {};", self.names.record(record)));
        lines
    }

    pub fn record(&mut self, record: RecordId) -> Lines {
        let declared = &self.program[record];
        let name = self.names.record(record);
        let mut fields = Lines::default();
        for &component in &declared.components {
            let ty = self.variable_type(component, false);
            let initial = self.initial(component);
            let initial = initial.map_or(String::new(), |it| format!(" = {it}"));
            let field = format!("{ty} {}{initial};", self.names.variable(component));
            self.declaration(&mut fields, component, &field);
        }
        let mut lines = Lines::default();
        lines.comments(declared.comments.lines());
        lines.push(format!("struct {name} {{"));
        lines.append_indented(fields);
        lines.push("};");
        if self.context.device_records.contains(&record)
            && let Some(layout) = self.shared_layout(&Type::Record(record), declared.span)
        {
            let size = Code::atom(format!("sizeof({name}) == {}", layout.size));
            let offsets = (declared.components.iter().zip(&layout.offsets).skip(1)).map(
                |(&component, offset)| {
                    let field = self.names.variable(component);
                    Code::atom(format!("offsetof({name}, {field}) == {offset}"))
                },
            );
            let all = offsets.fold(size, |all, next| all.binary("&&", next));
            let reason = Code::atom("\"the host has this layout too\"");
            lines.push(format!("{};", Code::call("static_assert", [all, reason])));
        }
        lines
    }

    /// The layout of data that both sides reach; a type that has none is refused.
    pub fn shared_layout(&mut self, ty: &Type, span: Span) -> Option<Layout> {
        let layout = self.program.layout(ty);
        if let (None, Some(record)) = (&layout, ty.record()) {
            let what = format!(
                "data of `type({})` from the host",
                self.program[record].name
            );
            let help = "pass the components that the kernel needs; a type that both sides share \
                can hold numbers, logicals, text of constant length, and arrays, allocatables and \
                pointers of these";
            self.refuse(span, what, help);
        }
        layout
    }

    /// Adds the code that declares a variable, with its comments the first time.
    pub fn declaration(&mut self, lines: &mut Lines, variable: VarId, code: &str) {
        let first_time = self.body.documented.insert(variable);
        let comments = &self.program[variable].comments;
        if first_time {
            lines.comments(&comments.leading);
        }
        let position = lines.len();
        lines.push(code);
        if first_time {
            lines.remark(position, &comments.trailing);
        }
    }

    pub fn module_variable(&mut self, variable: VarId) -> Lines {
        let declared = &self.program[variable];
        let mut lines = Lines::default();
        if declared.role == Role::Constant {
            // Device code cannot refer to the parts of a host constant.
            let whole = declared.rank() == 0
                && matches!(
                    declared.ty,
                    Type::Integer(_) | Type::Real(_) | Type::Logical(_)
                );
            let prefix = if whole {
                "constexpr"
            } else {
                "__device__ constexpr"
            };
            let code = self.constant_definition(prefix, variable);
            self.declaration(&mut lines, variable, &code);
            return lines;
        }
        self.shared_layout(&declared.ty, declared.span);
        let space = match declared.space {
            Space::Constant => "__constant__",
            _ if declared.is_bound_at_launch() => "__constant__",
            _ => "__device__",
        };
        // NVIDIA's libraries load a complex number in one piece.
        let is_complex = matches!(declared.ty, Type::Complex(_)) && !declared.is_bound_at_launch();
        let alignment = if is_complex { " __align__(16)" } else { "" };
        let ty = self.variable_type(variable, false);
        let initial = self.initial(variable);
        let initial = initial.map_or("{}".to_owned(), |it| format!(" = {it}"));
        let name = self.names.variable(variable);
        self.declaration(
            &mut lines,
            variable,
            &format!("{space}{alignment} {ty} {name}{initial};"),
        );
        lines.push(format!(
            "CUF_GLOBAL({});",
            self.names.variable_symbol(variable)
        ));
        lines
    }

    fn constant_definition(&mut self, prefix: &str, constant: VarId) -> String {
        let ty = self.variable_type(constant, false);
        let value = self.default_of(constant);
        format!("{prefix} {ty} {} = {value};", self.names.variable(constant))
    }

    /// A use of a named constant, which also sees to its definition.
    pub fn named_constant(&mut self, constant: VarId, expr: &Expr) -> Code {
        let declared = &self.program[constant];
        let name = self.names.variable(constant);
        let has_name = match declared.owner {
            Owner::Module(module) => {
                self.program[module].kind != ModuleKind::Builtin
                    && !(self.context.aliases.contains_key(&constant)
                        && self.names.kind_alias(constant) == name)
            }
            _ => self.body.procedure.is_some(),
        };
        match &declared.value {
            Some(value @ Value::Array { .. }) if !has_name => {
                let ty = self.variable_type(constant, false);
                let elements = self.elements(value.elements(), &declared.ty, expr.span);
                Code::atom(format!("{ty}{elements}"))
            }
            Some(value) if !has_name => self.scalar_value(value, &declared.ty, expr.span),
            _ if matches!(declared.owner, Owner::Module(_)) => {
                Code::atom(self.refer(Definition::Variable(constant), name))
            }
            _ => {
                if self.body.constants.insert(constant) {
                    let prefix = match self.storage(constant) {
                        Storage::Fixed => "static constexpr",
                        _ => "constexpr",
                    };
                    let code = self.constant_definition(prefix, constant);
                    let mut lines = std::mem::take(&mut self.body.constant_lines);
                    self.declaration(&mut lines, constant, &code);
                    self.body.constant_lines = lines;
                }
                Code::atom(name)
            }
        }
    }
}

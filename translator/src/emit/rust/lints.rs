//! The lints that a faithful translation must be allowed to break, each with its reason.

pub const ALLOWED_LINTS: &[(&str, &str)] = &[
    (
        "unused_assignments",
        "Fortran locals start at zero, and a store that the source makes is kept",
    ),
    (
        "suspicious_runtime_symbol_definitions",
        "an interface to libc has Fortran's integers and pointers",
    ),
    (
        "invalid_runtime_symbol_definitions",
        "and may leave out a result",
    ),
    (
        "clashing_extern_declarations",
        "two interfaces may describe one C function differently",
    ),
    (
        "cargo::unused_dependencies",
        "a module of plain arithmetic does not use the runtime",
    ),
    (
        "clippy::too_many_arguments",
        "procedures keep their argument lists",
    ),
    ("clippy::type_complexity", "so do dummy procedures"),
    (
        "clippy::approx_constant",
        "a written-out pi keeps its digits",
    ),
    ("clippy::excessive_precision", "literals keep their digits"),
    ("clippy::identity_op", "`x + 0` and `x * 1` stay as written"),
    ("clippy::erasing_op", "`x * 0` stays as written"),
    ("clippy::neg_multiply", "`x * -1` stays as written"),
    (
        "clippy::unnecessary_min_or_max",
        "`max` of two constants stays as written",
    ),
    ("clippy::eq_op", "`x /= x` tests for NaN"),
    (
        "clippy::neg_cmp_op_on_partial_ord",
        "`.not. x < y` is not `x >= y` for a NaN",
    ),
    (
        "clippy::manual_clamp",
        "`clamp` treats a NaN differently from `min` and `max`",
    ),
    (
        "clippy::manual_range_contains",
        "conditions stay as written",
    ),
    ("clippy::nonminimal_bool", "conditions stay as written"),
    (
        "clippy::overly_complex_bool_expr",
        "conditions stay as written",
    ),
    (
        "clippy::absurd_extreme_comparisons",
        "conditions stay as written",
    ),
    ("clippy::int_plus_one", "conditions stay as written"),
    ("clippy::if_same_then_else", "branches stay as written"),
    ("clippy::needless_bool_assign", "branches stay as written"),
    (
        "clippy::field_reassign_with_default",
        "a function may read the structure that its result goes into",
    ),
    ("clippy::manual_swap", "statements stay as written"),
    (
        "clippy::explicit_counter_loop",
        "statements stay as written",
    ),
    (
        "clippy::reversed_empty_ranges",
        "a zero-sized array or section is valid",
    ),
];

//! Large inputs translate, and those past a limit are refused by its name.

use crate::Desk;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

fn refused(source: &str, limit: &str) {
    Desk::with(&[("a.f90", source)])
        .cuf2rs("translate a.f90 -o out", 1)
        .mentions(limit);
}

#[test]
fn tangled_jumps_have_a_limit() {
    let jumps = |n| {
        lines(n, |i| {
            format!("{i} i = i + 1\nif (i < 9) goto {}\n", i * 37 % n + 1)
        }) + "end\n"
    };
    Desk::with(&[("a.f90", &jumps(40))]).cuf2rs("translate a.f90 -o out", 0);
    refused(&jumps(1500), "limit of 200 loops");
}

#[test]
fn loops_side_by_side_are_no_tangle() {
    let inner = lines(300, |i| {
        format!("{i} i = i + 1\nif (mod(i, 3) > 0) goto {i}\n")
    });
    let source = format!("9999 continue\n{inner}if (i < 5000) goto 9999\nend\n");
    Desk::with(&[("a.f90", &source)]).cuf2rs("translate a.f90 -o out", 0);
}

#[test]
fn types_that_double_have_a_limit() {
    let types = lines(39, |i| {
        format!("type t{i}\ntype(t{}) :: a, b\nend type\n", i - 1)
    });
    let source = format!("type t0\ninteger i\nend type\n{types}type(t39) x\nprint *, x\nend\n");
    refused(&source, "limit of 50000 nested components");
}

#[test]
fn huge_constants_have_a_limit() {
    refused(
        "character(*), parameter :: t = repeat('ab', 10**9)\nend\n",
        "limit of 4194304",
    );
}

#[test]
fn names_reach_through_a_long_chain_of_modules() {
    let chain = lines(300, |i| {
        format!(
            "module m{i}\nuse m{}\ninteger, parameter :: c{i} = c{} + 1\nend\n",
            i - 1,
            i - 1
        )
    });
    let source = format!(
        "module m0\ninteger, parameter :: c0 = 0\nend\n{chain}use m300\nimplicit none\nprint *, c0, c300, c301\nend\n"
    );
    let said = Desk::with(&[("a.f90", &source)]).cuf2rs("translate a.f90 -o out", 1);
    said.mentions("`c301` is not declared");
    assert_eq!(said.stderr.matches("is not declared").count(), 1);
}

#[test]
fn files_have_a_limit() {
    refused(
        &("end\n".to_owned() + &" ".repeat(16 << 20)),
        "limit of 16 MiB",
    );
}

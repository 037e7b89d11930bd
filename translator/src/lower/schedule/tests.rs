use crate::diagnostic::NoteKind;
use crate::testing::checked;

/// What is noted about the schedule of one loop.
fn schedule_of(directive: &str, nest: &str) -> String {
    let mut program = checked(&format!(
        "program p
           real(8), device :: a(900, 900), b(900, 900), c(900, 900), v(900)
           real(8) :: total, t
           total = 0
           !$cuf kernel {directive}
           {nest}
           print *, total
         end"
    ));
    crate::lower::lower(&mut program, &mut Vec::new());
    super::schedule(&mut program, true);
    let mut notes = program.notes.into_iter();
    notes
        .rfind(|it| it.kind == NoteKind::Schedule)
        .unwrap()
        .text
}

fn of_two_loops(body: &str) -> String {
    let nest = format!("do j = 2, 899\ndo i = 2, 899\n{body}\nend do\nend do");
    schedule_of("do(2) <<<*, *>>>", &nest)
}

#[test]
fn threads_follow_memory_and_not_the_nesting() {
    assert!(of_two_loops("a(i, j) = b(i, j)").starts_with("threads along `i`"));
    assert!(of_two_loops("a(j, i) = b(j, i)").starts_with("threads along `j`"));
}

#[test]
fn arrays_that_disagree_are_walked_in_tiles() {
    assert!(of_two_loops("a(i, j) = b(j, i)").starts_with("threads in tiles of `i` by `j`"));
}

#[test]
fn only_a_plain_sum_of_products_is_a_matrix_product() {
    let summing = |term: &str| {
        of_two_loops(&format!(
            "t = 0\ndo k = 1, 900\nt = t + {term}\nend do\nc(i, j) = t"
        ))
    };
    assert!(summing("a(k, i) * b(k, j)").starts_with("a matrix product"));
    let distances = summing("abs(a(i, k) - b(k, j))");
    assert!(distances.starts_with("threads along `i`") && distances.ends_with("in one inner loop"));
}

#[test]
fn an_inner_loop_along_memory_is_shared_by_several_threads() {
    let nest = "do j = 1, 900\nt = 0\ndo i = 1, 900\nt = t + a(i, j)\nend do\nv(j) = t\nend do";
    assert!(schedule_of("do <<<*, *>>>", nest).starts_with("eight threads an iteration"));
}

#[test]
fn a_given_grid_stays_where_it_decides_how_a_sum_rounds() {
    let nest = "do i = 1, 900\ntotal = total + v(i)\nend do";
    assert!(schedule_of("do <<<4, 64>>>", nest).contains("may depend on the grid"));
    assert!(schedule_of("do <<<*, *>>>", nest).starts_with("threads along `i`"));
}

#[test]
fn a_short_inner_loop_gets_threads_if_it_runs_along_memory() {
    let of = |body| {
        schedule_of(
            "do <<<*, *>>>",
            &format!("do j = 1, 900\ndo i = 1, 5\n{body}\nend do\nend do"),
        )
    };
    assert!(of("a(i, j) = b(i, j)").starts_with("threads along `i`"));
    assert!(of("a(j, i) = b(j, i)").starts_with("threads along `j`"));
}

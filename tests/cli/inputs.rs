//! What reaches the output of the way sources are named and stored: nothing.

use crate::{Desk, GRID, NO_CHANGES, USES_GRID, changes};

#[test]
fn order_and_folder_do_not_matter() {
    let desk = Desk::with(&[
        ("grid.f90", GRID),
        ("main.f90", USES_GRID),
        ("far/z/grid.f90", GRID),
        ("far/a/main.f90", USES_GRID),
    ]);
    desk.cuf2rs("translate grid.f90 main.f90 -o first", 0);
    for line in [
        "main.f90 grid.f90 ./main.f90",
        "far",
        "far/a far/z/grid.f90 far",
    ] {
        desk.cuf2rs(&format!("translate {line} -o deep/second"), 0);
        let (first, second) = (desk.snapshot("first"), desk.snapshot("deep/second"));
        assert_eq!(changes(&first, &second), NO_CHANGES, "{line}");
    }
}

#[test]
fn line_ends_marks_and_tabs_do_not_matter() {
    let foreign = "\u{feff}".to_owned() + &GRID.replace('\n', "\r\n").replace("  ", "\t");
    let desk = Desk::with(&[("unix/grid.f90", GRID), ("windows/grid.f90", &foreign)]);
    desk.cuf2rs("translate unix -o a", 0);
    desk.cuf2rs("translate windows -o b", 0);
    assert_eq!(
        changes(&desk.snapshot("a"), &desk.snapshot("b")),
        NO_CHANGES
    );
}

#[test]
fn latin_1_gives_readable_comments_and_the_same_strings() {
    let desk = Desk::with(&[]);
    desk.write(
        "a.f90",
        b"program p\n  ! 20 \xb0C at the wall\n  print *, '20 \xb0C'\nend\n",
    );
    desk.cuf2rs("translate a.f90 -o out", 0);
    let program = desk.read("out/src/p.rs");
    assert!(
        program.contains("// 20 °C at the wall") && program.contains(r#"b"20 \xB0C""#),
        "{program}"
    );
}

#[test]
fn one_file_can_be_read_twice_with_different_flags() {
    let scale = "#ifdef _CUDA\n#define NAME(x) x##_gpu\n#else\n#define NAME(x) x##_cpu\n#endif\n\
                 subroutine NAME(scale)(a)\n  real :: a(4)\n  !@cuf attributes(device) :: a\n\
                 !$cuf kernel do\n  do i = 1, 4\n    a(i) = 2 * a(i)\n  end do\nend\n";
    let desk = Desk::with(&[("scale.F90", scale)]);
    let translate = |with: &str, status| {
        let mut command = desk.command("translate scale.F90 -o out --with");
        crate::expect(command.arg(with).output().unwrap(), status)
    };
    translate("-nocuda scale.F90", 0);
    let code = String::from_iter(desk.snapshot("out/src").into_values());
    assert!(
        code.contains("fn scale_cpu(") && code.contains("fn scale_gpu("),
        "{code}"
    );
    assert!(!desk.read("out/README.md").contains("Left out"));
    translate("-r8 scale.F90", 2);
    translate("-nocuda", 2);
}

#[test]
fn a_file_that_is_only_included_is_not_a_source() {
    let main = "program p\n  include '../parts/body.f90'\nend\n";
    let desk = Desk::with(&[
        ("src/app/p.f90", main),
        ("src/parts/body.f90", "print *, 12345\n"),
    ]);
    desk.cuf2rs("translate src -o out", 0);
    assert!(desk.read("out/src/p.rs").contains("12345"));
    assert!(!desk.read("out/README.md").contains("body.f90"));
}

#[test]
fn flags_stand_anywhere_and_the_readme_lists_what_they_left_out() {
    let main = "program p\n#include \"n.h\"\n#ifdef FAST\nprint *, 111\n#else\nprint *, 222\n#endif\n\
                #ifdef USE_MPI\nprint *, 333\n#endif\nend\n";
    let desk = Desk::with(&[("p.F90", main), ("headers/n.h", "")]);
    desk.cuf2rs(
        "translate -O3 -I headers p.F90 -Mcuda=cc70 -o out -DFAST -lm",
        0,
    );
    let code = desk.read("out/src/p.rs");
    assert!(code.contains("111") && !code.contains("222"), "{code}");
    let readme = desk.read("out/README.md");
    assert!(
        readme.contains("FAST") && readme.contains("defined(USE_MPI)"),
        "{readme}"
    );
}

#[test]
fn a_very_long_expression_does_not_overflow_the_stack() {
    let terms = " + x &\n".repeat(2000);
    let main = format!("program p\nread *, x\ny = x &\n{terms} + 1\nprint *, y\nend\n");
    Desk::with(&[("p.f90", &main)]).cuf2rs("check p.f90", 0);
}

#[test]
fn a_folder_gives_only_the_c_files_that_are_needed() {
    let main = "\
interface
  subroutine greet() bind(c)
  end subroutine
end interface
call greet
end
";
    let desk = Desk::with(&[
        ("main.f90", main),
        (
            "c/greet.c",
            "#include \"../inc/say.h\"\nvoid greet(void) { say(); }\n",
        ),
        ("inc/say.h", "void say(void);\n"),
        ("c/say.c", "void say(void) {}\n"),
        ("c/test.c", "void say(void) {}\nint main(void) { say(); }\n"),
        ("c/unused.cu", "void other(void) {}\n"),
    ]);
    desk.cuf2rs("translate main.f90 c -o out", 0);
    let copied = desk.snapshot("out/c");
    let names = Vec::from_iter(copied.keys().filter_map(|it| it.to_str()));
    assert_eq!(names, ["greet.c", "say.c", "say.h"]);
    assert!(
        desk.read("out/c/greet.c")
            .starts_with("#include \"say.h\"\n")
    );

    desk.write("c/dummy.c", "void greet(void) {}\n");
    desk.cuf2rs("check main.f90 c", 1)
        .mentions("both `dummy.c` and `greet.c`");
    desk.cuf2rs("check main.f90 c c/dummy.c", 0);
}

#[test]
fn a_path_may_hold_spaces_and_an_include_may_differ_in_case() {
    let desk = Desk::with(&[
        ("my code/main.f90", "INCLUDE 'Sizes.INC'\nprint *, n\nend"),
        ("my code/sizes.inc", "integer, parameter :: n = 41"),
    ]);
    let mut command = desk.command("translate --name sized");
    crate::expect(
        command.args(["my code", "-o", "my port"]).output().unwrap(),
        0,
    );
    assert!(String::from_iter(desk.snapshot("my port/src").into_values()).contains("N: i32 = 41"));
}

#[test]
fn no_name_in_the_source_leads_out_of_the_output_folder() {
    let source = "# 1 \"../../marked.f90\"\nsubroutine s() bind(c, name='../../bound')\nend\n\
                  subroutine t()\ninclude '../up.inc'\nend\n";
    let desk = Desk::with(&[
        ("a/src/...F90", source),
        ("a/up.inc", "common /c/ x\nx = 1"),
    ]);
    let before = desk.snapshot("a");
    desk.command("translate a/src/...F90 -o a/b/out")
        .output()
        .unwrap();
    desk.edit("a/src/...F90", "../../bound", "bound");
    desk.cuf2rs("translate a/src/...F90 -o a/b/out", 0);
    let mut after = desk.snapshot("a");
    after.retain(|path, _| !path.starts_with("b/out"));
    assert!(after.keys().eq(before.keys()), "{:?}", after.keys());
}

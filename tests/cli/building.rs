//! `build` and `run`, through the cache.

use std::fs::File;
use std::process::{Command, Stdio};

use crate::{Desk, HELLO, expect};

/// Prints `factor` times 1 + 2 + 3 + 4.
fn scaling(factor: i32) -> String {
    format!(
        "program scaling
  integer, device :: a(4)
  integer :: i, total
  a = [1, 2, 3, 4]
  total = 0
  !$cuf kernel do <<<*,*>>>
  do i = 1, 4
    total = total + {factor} * a(i)
  end do
  print '(i0)', total
end program
"
    )
}

#[test]
fn run_passes_arguments_input_and_status_through() {
    let main = "program echo
  character(20) :: word
  integer :: n
  call get_command_argument(2, word)
  read *, n
  print '(a, 1x, i0)', trim(word), 2 * n
  stop 7
end program
";
    let desk = Desk::with(&[("echo.f90", main), ("input", "21\n")]);
    let mut command = desk.command("run echo.f90 -- first -DX");
    command.stdin(File::open(desk.path("input")).unwrap());
    assert_eq!(expect(command.output().unwrap(), 7).stdout, "-DX 42\n");
}

#[test]
fn without_a_gpu_the_cpu_is_chosen_and_named_in_one_line() {
    let desk = Desk::with(&[("a.cuf", &scaling(1))]);
    let output = desk
        .command("run a.cuf")
        .env("CUDA_VISIBLE_DEVICES", "")
        .output();
    let said = expect(output.unwrap(), 0);
    assert_eq!(said.stdout, "10\n");
    assert_eq!(said.mentions("CPU back end").stderr.lines().count(), 1);
}

#[test]
fn programs_of_one_name_built_at_once_are_not_mixed_up() {
    let desks = [2, 3].map(|factor| Desk::with(&[("a.cuf", &scaling(factor))]));
    let children = desks.each_ref().map(|desk| {
        let mut command = desk.command("run a.cuf --backend cpu");
        command.stdout(Stdio::piped()).spawn().unwrap()
    });
    let outputs = children.map(|child| expect(child.wait_with_output().unwrap(), 0).stdout);
    assert_eq!(outputs, ["20\n", "30\n"]);
}

#[test]
fn build_writes_a_program_and_can_replace_it() {
    let desk = Desk::with(&[("a.f90", HELLO), ("b.cuf", &scaling(1))]);
    for (source, printed) in [("a.f90", "hello\n"), ("b.cuf", "10\n")] {
        desk.cuf2rs(&format!("build {source} --backend cpu -o program"), 0);
        let output = Command::new(desk.path("program")).output().unwrap();
        assert_eq!(expect(output, 0).stdout, printed);
    }
}

#[test]
fn one_of_several_programs_must_be_chosen() {
    let other = HELLO.replace("hello", "build");
    let desk = Desk::with(&[("a.f90", HELLO), ("b.f90", &other)]);
    desk.cuf2rs("run .", 2).mentions("build, hello");
    assert_eq!(desk.cuf2rs("run . --program BUILD", 0).stdout, "build\n");
}

#[test]
fn a_missing_compiler_is_not_called_our_bug() {
    let desk = Desk::with(&[("a.cuf", &scaling(1))]);
    for (backend, variable) in [("cuda", "NVCC"), ("cpu", "CXX")] {
        let mut command = desk.command(&format!("run a.cuf --backend {backend}"));
        let output = command.env(variable, desk.path("absent")).output();
        expect(output.unwrap(), 1).mentions(variable);
    }
}

#[test]
fn a_closed_pipe_stops_the_program_with_a_message() {
    let desk = Desk::with(&[("talk.f90", "do i = 1, 1000000\nprint *, i\nend do\nend\n")]);
    desk.cuf2rs("build talk.f90 -o talk", 0);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = std::process::Command::new(desk.path("talk"))
        .stdout(writer)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code().is_some_and(|it| it != 0) && message.contains("pipe"),
        "{output:?}"
    );
}

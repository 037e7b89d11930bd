//! Runs the program of one case and judges what it did.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use crate::case::{Case, EXPECTED, STDIN};
use crate::process::{self, Finished, Scratch};
use crate::tally::Verdict;
use crate::{Result, compare};

/// Where a pack keeps its case folders, and each of them its executable.
pub const PACKED_CASES: &str = "cases";
pub const PACKED_PROGRAM: &str = "program";

#[derive(Clone, Debug)]
pub struct Settings {
    pub filters: Vec<String>,
    /// The CPU back end runs the threads of a block in reverse order.
    pub reverse: bool,
    /// A tool of `compute-sanitizer`.
    pub sanitizer: Option<String>,
    pub valgrind: bool,
    pub limit: Duration,
    pub show_output: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            filters: Vec::new(),
            reverse: false,
            sanitizer: None,
            valgrind: false,
            limit: Duration::from_secs(120),
            show_output: false,
        }
    }
}

pub fn switch(name: &'static str, help: &'static str) -> Arg {
    (Arg::new(name).long(name).help(help)).action(ArgAction::SetTrue)
}

pub fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).help(help)
}

pub fn values<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    (matches.get_many(name).into_iter().flatten().cloned()).collect()
}

impl Settings {
    pub fn arguments() -> [Arg; 6] {
        [
            option("filter", "TEXT,...", "Only names that contain one of these")
                .short('k')
                .value_delimiter(',')
                .action(ArgAction::Append),
            switch(
                "reverse",
                "Run the threads of a block in reverse order (CPU back end)",
            ),
            option(
                "sanitizer",
                "TOOL",
                "Run under compute-sanitizer (CUDA back end)",
            )
            .value_parser(["memcheck", "racecheck", "initcheck", "synccheck"]),
            switch(
                "valgrind",
                "Run under valgrind, which must find no bad access and no lost memory",
            )
            .conflicts_with("sanitizer"),
            option(
                "timeout",
                "SECONDS",
                "The limit for one program [default: 120]",
            )
            .value_parser(value_parser!(u64)),
            switch("show-output", "Print what each program prints"),
        ]
    }

    pub fn from_matches(matches: &ArgMatches) -> Self {
        let seconds = matches.get_one::<u64>("timeout");
        Self {
            filters: values(matches, "filter"),
            reverse: matches.get_flag("reverse"),
            sanitizer: matches.get_one("sanitizer").cloned(),
            valgrind: matches.get_flag("valgrind"),
            limit: seconds.map_or(Self::default().limit, |&it| Duration::from_secs(it)),
            show_output: matches.get_flag("show-output"),
        }
    }
}

pub fn run(case: &Case, program: &Path, settings: &Settings) -> Verdict {
    if case.ranks.is_some() && !process::works(Command::new("mpirun").arg("--version")) {
        return Verdict::Skipped("mpirun is not installed".into());
    }
    if settings.sanitizer.is_some() && case.exit != Some(0) {
        return Verdict::Skipped("it fails on purpose, which a sanitizer would report".into());
    }
    match fault(case, program, settings) {
        Ok(None) => Verdict::Passed,
        Ok(Some(fault)) => Verdict::Failed(fault),
        Err(error) => Verdict::Failed(format!("cannot run it: {error}")),
    }
}

fn fault(case: &Case, program: &Path, settings: &Settings) -> Result<Option<String>> {
    process::make_executable(program)?;
    let (folder, logs) = (Scratch::new()?, Scratch::new()?);
    let mut command = command(case, program, settings, logs.path());
    let stdin = Some(case.folder.join(STDIN)).filter(|path| path.exists());
    command.current_dir(folder.path());
    let finished = process::finish(&mut command, stdin.as_deref(), settings.limit)?;
    if settings.show_output {
        let stdout = String::from_utf8_lossy(&finished.stdout);
        println!("----  {}\n{stdout}{}", case.name, finished.stderr);
    }

    let expected = case.folder.join(EXPECTED);
    let expected = expected.exists().then(|| fs::read(expected)).transpose()?;
    let fault = sanitizer_report(logs.path())?
        .or_else(|| wrong_exit(case, &finished))
        .or_else(|| compare::difference(&expected?, &finished.stdout, case))
        .or_else(|| case.missing_from(&finished.stderr));
    Ok(fault.map(|fault| format!("{fault}\n{}", finished.stderr)))
}

fn command(case: &Case, program: &Path, settings: &Settings, logs: &Path) -> Command {
    let mut line: Vec<OsString> = Vec::new();
    let mut variables = Vec::new();
    if let Some(ranks) = case.ranks {
        line.extend(["mpirun", "-n", &ranks.to_string()].map(OsString::from));
        // Containers run tests as root, and on fewer cores than there are ranks.
        variables.extend([
            ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
            ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
            ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
            ("OMPI_MCA_mpi_yield_when_idle", "1"),
        ]);
    }
    if let Some(tool) = &settings.sanitizer {
        line.extend(["compute-sanitizer", "--tool", tool].map(OsString::from));
        // Some cases provoke an error of the API on purpose, and some never use the GPU.
        line.extend(["--report-api-errors=no", "--require-cuda-init=no"].map(OsString::from));
        line.extend(["--log-file".into(), logs.join("%p.log").into()]);
        // A pool would hide where one allocation ends and the next begins.
        variables.push(("CUF_DEVICE_POOL", "off"));
    }
    if settings.valgrind {
        let checks = ["--leak-check=full", "--show-leak-kinds=definite"];
        line.extend(
            ["valgrind", "--quiet"]
                .into_iter()
                .chain(checks)
                .map(OsString::from),
        );
        line.push(format!("--log-file={}", logs.join("%p.log").display()).into());
    }
    variables.extend(settings.reverse.then_some(("CUF_THREAD_ORDER", "reverse")));
    line.push(program.into());
    let mut command = Command::new(&line[0]);
    command.args(&line[1..]).envs(variables);
    command
}

fn sanitizer_report(logs: &Path) -> Result<Option<String>> {
    for log in fs::read_dir(logs)? {
        let text = fs::read_to_string(log?.path())?;
        let complains = |line: &str| {
            let line = line.trim_start_matches(['=', ' ']);
            !(line.is_empty()
                || line == "COMPUTE-SANITIZER"
                || line.contains("SUMMARY: 0 ")
                || line.contains("before first instrumented API call"))
        };
        if text.lines().any(complains) {
            return Ok(Some(format!("the memory checker complains\n{text}")));
        }
    }
    Ok(None)
}

fn wrong_exit(case: &Case, finished: &Finished) -> Option<String> {
    // Death by a signal is a crash, even where failure is expected.
    let right = |code| case.exit.map_or(code != 0, |wanted| code == wanted);
    (!finished.code().is_some_and(right)).then(|| format!("wrong ending ({})", finished.ending()))
}

//! Tests of the `cuf2rs` command, as a user meets it.

mod assessing;
mod building;
mod crates;
mod diffs;
mod inputs;
mod limits;
mod merging;
mod partial;
mod project;
mod reviewing;
mod usage;
mod verifying;
mod writing;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use case_runner::process::Scratch;

const HELLO: &str = "program hello\n  print '(a)', 'hello'\nend program\n";
const GRID: &str = "\
module grid
  integer :: points = 3
contains
  ! The number of gaps between the points.
  integer function gaps()
    gaps = points - 1
  end function
end module
";
const USES_GRID: &str = "program survey\n  use grid\n  print '(i0)', gaps()\nend program\n";

/// A user's folder.
struct Desk(Scratch);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(Scratch::new().unwrap());
        files.iter().for_each(|(path, text)| desk.write(path, text));
        desk
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[track_caller]
    fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "no `{from}` in:\n{text}");
        self.write(path, text.replacen(from, to, 1));
    }

    fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, String> {
        snapshot(&self.path(folder))
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cuf2rs-under-test"));
        command
            .current_dir(self.0.path())
            .args(line.split_whitespace());
        command.env("CUF2RS_CACHE", lasting("cache"));
        command.env("CARGO_TARGET_DIR", lasting("crates"));
        command
    }

    #[track_caller]
    fn cuf2rs(&self, line: &str, status: i32) -> Said {
        expect(self.command(line).output().unwrap(), status)
    }

    #[track_caller]
    fn cargo(&self, folder: &str, line: &str, status: i32) -> Said {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(self.path(folder)).args(line.split(' '));
        command.env("CARGO_TARGET_DIR", lasting("crates"));
        command.env("CUF2RS", self.command("").get_program());
        expect(command.output().unwrap(), status)
    }
}

/// A folder that outlives the run, for what is slow to build.
fn lasting(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

struct Said {
    stdout: String,
    stderr: String,
}

impl Said {
    #[track_caller]
    fn prints(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text),
            "no `{text}` in:\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    fn mentions(&self, text: &str) -> &Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in:\n{}",
            self.stderr
        );
        self
    }
}

#[track_caller]
fn expect(output: Output, status: i32) -> Said {
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
    Said { stdout, stderr }
}

/// Every file under `root`, hidden ones too, but not what Cargo leaves.
fn snapshot(root: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    let mut paths = vec![root.to_owned()];
    while let Some(path) = paths.pop() {
        let relative = path.strip_prefix(root).unwrap().to_owned();
        if relative == Path::new("target") || relative == Path::new("Cargo.lock") {
            continue;
        }
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|it| it.unwrap().path()));
        } else {
            files.insert(relative, fs::read_to_string(path).unwrap());
        }
    }
    files
}

/// The paths at which two snapshots differ.
fn changes(a: &BTreeMap<PathBuf, String>, b: &BTreeMap<PathBuf, String>) -> Vec<String> {
    let differing = a
        .keys()
        .chain(b.keys())
        .filter(|path| a.get(*path) != b.get(*path));
    let mut paths: Vec<_> = differing.map(|path| path.display().to_string()).collect();
    paths.sort();
    paths.dedup();
    paths
}

const NO_CHANGES: [&str; 0] = [];

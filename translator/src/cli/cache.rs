//! The build cache of `build` and `run`.
//!
//! `workspace/` holds the runtime, built once with all its features, and one slot that each program
//! takes in turn, under a lock. `programs/` keeps recent executables by a hash of all that went
//! into them, so programs of one name are never confused and an unchanged one needs no Cargo.

use std::env;
use std::fs::{self, File, TryLockError};

use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use super::failure::{Failure, Result};
use super::terminal::{say, with_progress};
use super::{Backend, disk, toolchain};
use crate::project::{Binary, Layout, PROFILES, Project, RUNTIME, RUNTIME_FEATURES};

const SLOT: &str = "translated";
const MAX_PROGRAM_BYTES: u64 = 256 << 20;
/// Cargo never deletes what older toolchains and other settings left.
const MAX_TARGET_BYTES: u64 = 1 << 30;

/// How a program is translated for the slot.
pub fn layout(asked: Layout) -> Layout {
    Layout {
        name: Some(SLOT.into()),
        runtime: Some("../runtime".into()),
        member: true,
        ..asked
    }
}

/// Returns the executable, building it if it is not there.
pub fn build(
    project: &Project,
    binary: &Binary,
    backend: Backend,
    native: bool,
) -> Result<PathBuf> {
    let backend = if project.uses_device {
        backend
    } else {
        Backend::Cpu
    };
    let root = root()?;
    let programs = root.join("programs");
    let mpi = project.uses_mpi.then(toolchain::mpi).flatten();
    let tools = toolchain::identity(backend, native) + mpi.as_deref().unwrap_or_default();
    let name = key(project, binary, &tools);
    let executable = programs.join(name + env::consts::EXE_SUFFIX);
    if mark_used(&executable) {
        return Ok(executable);
    }
    toolchain::require(project, backend)?;

    let _lock = lock(&root)?;
    let workspace = root.join("workspace");
    prepare(&workspace, project)?;
    let built = compile(&workspace, binary, backend, native)?;
    evict(&programs);
    disk::copy(&built, &executable)?;
    Ok(executable)
}

pub fn root() -> Result<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    let root = variable("CUF2RS_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("cuf2rs")))
        .or_else(|| Some(env::home_dir()?.join(".cache/cuf2rs")))
        .ok_or_else(|| Failure::Refused("name a folder for builds in CUF2RS_CACHE".into()))?;
    // The layout has its own folder, as the variable may name one that holds other things.
    path::absolute(root.join("cuf2rs-1")).map_err(|error| Failure::io("find", &root, &error))
}

fn key(project: &Project, binary: &Binary, toolchain: &str) -> String {
    let files = project.files.iter().map(|(path, text)| (&**path, &**text));
    let texts = files
        .chain(RUNTIME.iter().copied())
        .flat_map(<[_; 2]>::from);
    let all: Vec<_> = texts.chain([&binary.name, toolchain]).collect();
    disk::hash(all.join("\0").as_bytes())
}

/// Returns whether the executable exists.
fn mark_used(executable: &Path) -> bool {
    let file = File::open(executable);
    file.map(|file| file.set_modified(SystemTime::now()))
        .is_ok()
}

/// Held until the file is dropped, or the process ends in any way.
fn lock(root: &Path) -> Result<File> {
    let path = root.join("lock");
    let locked = (fs::create_dir_all(root).and_then(|()| File::create(&path))).and_then(|file| {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                with_progress("waiting for another build", || file.lock())?;
            }
            result => result?,
        }
        Ok(file)
    });
    locked.map_err(|error| {
        Failure::Refused(format!(
            "cannot use the build cache `{}`: {error}; name another folder in CUF2RS_CACHE",
            root.display()
        ))
    })
}

fn prepare(workspace: &Path, project: &Project) -> Result<()> {
    let target = workspace.join("target");
    let used: u64 = disk::walk(&target).iter().map(|(_, it)| it.len()).sum();
    if used > MAX_TARGET_BYTES {
        fs::remove_dir_all(&target).map_err(|error| Failure::io("remove", &target, &error))?;
    }
    // As a member, the runtime has all its optional dependencies in the lock file from the start.
    let manifest =
        format!("[workspace]\nresolver = \"3\"\nmembers = [\"{SLOT}\", \"runtime\"]\n\n{PROFILES}");
    disk::write(&workspace.join("Cargo.toml"), &manifest)?;
    mirror(&workspace.join("runtime"), RUNTIME)?;
    let files = project.files.iter().map(|(path, text)| (&**path, &**text));
    mirror(&workspace.join(SLOT), &Vec::from_iter(files))
}

/// Makes a folder of the cache hold exactly `files`.
fn mirror(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    let wanted: Vec<_> = files.iter().map(|(path, _)| folder.join(path)).collect();
    for (path, _) in disk::walk(folder) {
        if !wanted.contains(&path) {
            disk::remove(folder, &path)?;
        }
    }
    (wanted.iter().zip(files)).try_for_each(|(path, (_, text))| disk::write(path, text))
}

fn compile(workspace: &Path, binary: &Binary, backend: Backend, native: bool) -> Result<PathBuf> {
    let flavour = format!(
        "{}{}",
        backend.feature(),
        if native { "-native" } else { "" }
    );
    let target = workspace.join("target").join(flavour);
    let doing = match target.exists() {
        true => "compiling",
        false => "compiling, with the runtime that later builds will reuse",
    };
    let features = RUNTIME_FEATURES.iter().copied().chain([backend.feature()]);
    let features: Vec<_> = features.map(|it| format!("cuf-runtime/{it}")).collect();
    let attempt = |offline: bool| {
        let mut cargo = Command::new("cargo");
        cargo.current_dir(workspace).stdin(Stdio::null());
        cargo.args(["build", "--release", "--quiet", "--color=never"]);
        cargo.args(["--package", SLOT, "--bin", &binary.name]);
        cargo.args(["--features", &features.join(",")]);
        cargo.args(offline.then_some("--offline"));
        cargo.arg("--target-dir").arg(&target);
        cargo.env_remove("CARGO_BUILD_TARGET");
        if native {
            toolchain::tune_for_this_processor(&mut cargo);
        }
        let output = with_progress(doing, || cargo.output());
        let output = output.map_err(|error| toolchain::no_cargo(&error))?;
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        Ok((!output.status.success()).then_some(messages))
    };
    let mut errors = attempt(true)?;
    if errors.as_ref().is_some_and(|it| it.contains("offline")) {
        errors = attempt(false)?;
    }
    match errors {
        None => Ok(target.join(format!(
            "release/{}{}",
            binary.name,
            env::consts::EXE_SUFFIX
        ))),
        Some(messages) => Err(blame(&messages)),
    }
}

/// Tells a fault of the translation from one of the machine.
fn blame(messages: &str) -> Failure {
    say(&format!("{messages}\n"));
    let says = |text: &str| messages.contains(text);
    let rejected = says(&format!("could not compile `{SLOT}`"))
        || says(&format!("custom build command for `{SLOT} "));
    if says("undefined symbol") || says("undefined reference") {
        let message = "the program calls a procedure that nothing defines; add its source, \
                       or name its library with `-l`";
        Failure::Refused(message.into())
    } else if says("error: this program needs") {
        Failure::Refused("the build lacks something; the message above says what".into())
    } else if says("Unable to find libclang") {
        let message = "binding MPI needs libclang: install it (`apt install libclang-dev`), or \
                       name its folder in the variable LIBCLANG_PATH";
        Failure::Refused(message.into())
    } else if rejected && !says("No space left") && !says("SIGKILL") {
        Failure::Bug("the translated program does not compile".into())
    } else {
        Failure::Refused("cargo could not build the program; its messages are above".into())
    }
}

/// Removes the least recently used executables beyond the limit.
fn evict(programs: &Path) {
    let mut files = disk::walk(programs);
    files.sort_by_key(|(_, metadata)| std::cmp::Reverse(metadata.modified().ok()));
    let mut total = 0;
    for (path, metadata) in files {
        total += metadata.len();
        if total > MAX_PROGRAM_BYTES {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_programs_used_longest_ago_make_room() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [("new", 1), ("oldest", 3), ("old", 2)] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(MAX_PROGRAM_BYTES / 2).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_hours(age))
                .unwrap();
        }
        evict(folder.path());
        let kept = ["new", "old", "oldest"].map(|it| folder.path().join(it).exists());
        assert_eq!(kept, [true, true, false]);
    }
}

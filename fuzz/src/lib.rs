//! What the fuzz targets share.

use cuf_runtime::prelude::*;
use cuf2rs::pipeline::Input;

/// A source file, in fixed form if it starts like a card.
pub fn source(bytes: &[u8]) -> Input {
    let is_fixed = bytes.starts_with(b"      ") || bytes.starts_with(b"C");
    Input {
        path: if is_fixed { "main.F" } else { "main.CUF" }.into(),
        bytes: bytes.to_vec(),
        optional: false,
        options: None,
    }
}

/// Variables of each type, to be read.
#[derive(Default)]
pub struct Variables {
    pub small: i8,
    pub counts: [i32; 3],
    pub single: f32,
    pub grid: Fixed2<f64, 2, 3>,
    pub complex: Complex<f64>,
    pub flag: bool,
    pub title: Text<9>,
}

impl Variables {
    /// Reads all of them. Failing is fine; panicking is not.
    pub fn read(&mut self, statement: io::Transfer) {
        let Self {
            small,
            counts,
            single,
            grid,
            complex,
            flag,
            title,
        } = self;
        let _ = statement.try_read((small, single, title, counts, flag, complex, grid));
    }
}

/// Runs `work` on a unit that holds these bytes.
pub fn with_file(bytes: &[u8], work: impl FnOnce(i32)) {
    const UNIT: i32 = 10;
    let path = std::env::temp_dir().join(format!("cuf2rs-fuzz-{}", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    io::open().unit(UNIT).file(path.to_str().unwrap()).run();
    work(UNIT);
    io::close().unit(UNIT).status("delete").run();
}

//! A format on the first line, and records to read by it.
#![no_main]

use cuf_runtime::prelude::*;
use cuf2rs_fuzz::{Variables, with_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let end = bytes.iter().position(|&it| it == b'\n');
    let (format, records) = bytes.split_at(end.map_or(bytes.len(), |it| it + 1));
    let (format, mut all) = (format.trim_ascii_end(), Variables::default());
    with_file(records, |unit| all.read(io::unit(unit).format(format)));
    let items = (all.small, all.single, &all.title, all.flag, -1.5e300);
    let mut line = Text::<200>::default();
    let _ = io::internal_mut(&mut line).format(format).try_write(items);
});

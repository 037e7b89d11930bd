//! List-directed input.
#![no_main]

use cuf_runtime::prelude::*;
use cuf2rs_fuzz::{Variables, with_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    with_file(bytes, |unit| Variables::default().read(io::unit(unit)));
});

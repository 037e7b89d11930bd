//! The checker, and every later stage for what it accepts.
#![no_main]

use cuf2rs::pipeline;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let inputs = [cuf2rs_fuzz::source(bytes)];
    pipeline::translate(&inputs, &[], &Default::default(), &Default::default());
});

//! The grammar, and the rendering of its errors.
#![no_main]

use cuf2rs::{diagnostic, pipeline, threads};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    threads::with_big_stack(|| {
        let parsed = pipeline::parse(&[cuf2rs_fuzz::source(bytes)], &[], &Default::default());
        diagnostic::render(&parsed.diagnostics, &parsed.map, false);
    });
});

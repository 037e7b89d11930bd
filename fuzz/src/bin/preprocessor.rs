//! Decoding, macros and both source forms.
#![no_main]

use cuf2rs::source::{self, SourceMap};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (input, mut map) = (cuf2rs_fuzz::source(bytes), SourceMap::default());
    let file = map.add(&input.path, bytes);
    source::read(&mut map, file, &[], &Default::default(), &mut Vec::new());
});

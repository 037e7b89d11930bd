//! Namelist input.
#![no_main]

use cuf_runtime::prelude::*;
use cuf2rs_fuzz::{Variables, with_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut all, mut walls) = (Variables::default(), [0.0_f32; 3]);
    with_file(bytes, |unit| {
        let _ = io::unit(unit).try_read_namelist("run", |group| {
            group.item("nx", &mut all.small);
            group.item("lev", &mut all.counts);
            group.item("g", &mut all.grid);
            group.item("z", &mut all.complex);
            group.item("restart", &mut all.flag);
            group.item("title", &mut all.title);
            group.structures("bc", [0..=2], |group, [i]| {
                group.item("temp", &mut walls[i as usize]);
            });
        });
    });
});

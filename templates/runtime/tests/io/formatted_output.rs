//! Output under a format.

use cuf_runtime::prelude::*;

use crate::written;

#[track_caller]
fn check(format: &str, items: impl io::Item, expected: &str) {
    let text = written(|unit| io::unit(unit).format(format).write(items));
    assert_eq!(text.strip_suffix('\n'), Some(expected), "{format}");
}

#[test]
fn integers() {
    let format = r#"(i4,"|",i6.3,"|",i3.0,"|",i0,"|",sp,i7,ss,"|",z6.4,"|",o7)"#;
    for (k, expected) in [
        (0i32, "   0|   000|   |0|     +0|  0000|      0"),
        (-42, " -42|  -042|-42|-42|    -42|  002A|     52"),
        (123456, "****|123456|***|123456|+123456| 1E240| 361100"),
    ] {
        check(format, ([k; 5], [k.abs(); 2]), expected);
    }
    check(
        "(i0,1x,z0,1x,b0,1x,z8)",
        (i64::MIN, -1i16, 5i8, 1f32),
        "-9223372036854775808 FFFF 101 3F800000",
    );
}

#[test]
fn reals() {
    for (x, expected) in [
        (
            0.0,
            "     0.0  0.0000E+00   0.000E+00     0.00E+00   0.000       0.000D+00",
        ),
        (
            0.0999996,
            "     0.1  0.1000E+00   1.000E-01   100.00E-03  0.1000       0.100D+00",
        ),
        (
            999.96,
            "  1000.0  0.1000E+04   1.000E+03   999.96E+00   1000.       0.100D+04",
        ),
        (
            12345.678,
            " 12345.7  0.1235E+05   1.235E+04    12.35E+03  0.1235E+05   0.123D+05",
        ),
        (
            -2.5e-7,
            "    -0.0 -0.2500E-06  -2.500E-07  -250.00E-09 -0.2500E-06  -0.250D-06",
        ),
        (
            6.02e123,
            "********  0.6020+124   6.020+123     6.02+123  0.6020+124   0.602+124",
        ),
    ] {
        check(
            "(f8.1, e12.4, es12.3, en13.2, g12.4, d12.3)",
            [x; 6],
            expected,
        );
    }
    check(
        "(e14.4e3,es12.2e1,e8.4)",
        (6.02e123, -2.5e-7, -1.5),
        "   0.6020E+124    -2.50E-7********",
    );
    check(
        "(f4.3,1x,f5.3,1x,f3.1,1x,f5.0,1x,f0.2)",
        [0.25, 0.25, -12.0, 37.2, 123.456],
        ".250 0.250 ***   37. 123.46",
    );
}

#[test]
fn scale_rounding_and_decimal_comma() {
    let (big, small) = (12345.678, -1.5);
    check(
        "(1p,e12.3,f10.2,g12.3,0p,f10.2,-2p,f8.3)",
        (big, small, big, small, big),
        "   1.235E+04    -15.00   1.235E+04     -1.50 123.457",
    );
    check(
        "(f5.1,ru,f5.1,rd,f5.1,rz,f5.1,rc,f5.1,dc,f5.1)",
        [-0.25; 6],
        " -0.2 -0.2 -0.3 -0.2 -0.3 -0,3",
    );
}

#[test]
fn seventeen_digits_where_the_quick_conversion_ends() {
    let x = f64::from_bits(4357645603418933257);
    check("(es22.16)", x, "2.2089225094289092E-17");
}

#[test]
fn forms_of_nvfortran() {
    check(
        "(i,i,f,e)",
        (1, 2i16, 0.5f32, 0.5),
        "           1      2      0.5000000   0.5000000000000000E+00",
    );
    check(
        "(f5.1,e5.1,g5.1,f2.0)",
        [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::NAN],
        "  NaN  Inf -Inf**",
    );
    check(
        "(*(g0,:,' '))",
        (7, 1.5f32, 0.0, 1e-3f32, true, "a"),
        "7 1.500000 0. 0.1000000E-02 T a",
    );
    check("(f0.2,1x,g0.3)", (0.25, 12.345), "0.25 12.3");
}

#[test]
fn text_and_tabs() {
    check(
        "(a,'|',a3,'|',a8,'|',l1,l4)",
        (["plasma"; 3], true, false),
        "plasma|pla|  plasma|T   F",
    );
    check(
        "(t10,a,t2,a,tr2,a,tl3,a,t20,i2,5x)",
        ("ten", "two", "xx", "Y", 20),
        " two Yxx ten       20",
    );
    check(
        "( 4H a,b 2 X'it''s'I 2a4)  ignored",
        (7, i32::from_ne_bytes(*b"text")),
        " a,b  it's 7text",
    );
}

#[test]
fn groups_colons_and_reversion() {
    check(
        "(a/2(i3,1x)//1x,'end')",
        ("head", 1, 2),
        "head\n  1   2\n\n end",
    );
    check("(5(i2,:,','))", [0, 7], " 0, 7");
    check("(5(i2,','))", [0, 7], " 0, 7,");
    check(
        "('row',i2,2(' (',i1,')'))",
        [1, 2, 3, 4, 5, 6],
        "row 1 (2) (3)\n (4) (5)\n (6) (",
    );
    check(
        "(a,(t6,3i3))",
        ("list", [1, 2, 3, 4]),
        "list   1  2  3\n       4",
    );
    check(
        "(1p,2e10.2)",
        [-1.5, 999.96, 12345.678],
        " -1.50E+00  1.00E+03\n  1.23E+04",
    );
    check("()", (), "");
}

#[test]
fn lines_can_be_built_in_parts() {
    let text = written(|unit| {
        for i in range(1, 2) {
            io::unit(unit)
                .format("(a,i0)")
                .advance("no")
                .write((" step", i));
        }
        io::unit(unit).format("(t3,a)").write("done");
        io::unit(unit).format("(a,1x,$)").write("name?");
        io::unit(unit).format("(a)").advance("NO").write("unended");
    });
    assert_eq!(text, " step1 step2  done\nname? unended\n");
}

#[test]
fn arrays_sections_and_implied_loops() {
    let a = Array::from_fn([1..=2, 1..=3], |[i, j]| 10 * i + j);
    check(
        "(*(i3))",
        (&a, a.section((2, ..)), Fixed1::<_, 1>::new([7])),
        " 11 21 12 22 13 23 21 22 23  7",
    );
    check(
        "(*(i3))",
        (
            &SharedArray::<_, 2>::copy_of(&a).section((.., 3)),
            &Shared::new(5),
        ),
        " 13 23  5",
    );
    let text = written(|unit| {
        io::unit(unit).format("(i1,':',3i3)").write_with(|out| {
            for i in range(1, 2) {
                out.put((i, a.section((i, ..))));
            }
        });
    });
    assert_eq!(text, "1: 11 12 13\n2: 21 22 23\n");
}

#[test]
fn a_function_in_the_list_may_write_too() {
    let text = written(|unit| {
        io::unit(unit).format("(a)").write_with(|out| {
            io::unit(unit).format("(a)").write("inner");
            out.put("outer");
        });
    });
    assert_eq!(text, "inner\nouter\n");
}

#[test]
fn internal_files() {
    let mut lines = Array::filled(1..=3, Text::<4>::new("old"));
    io::internal_array_mut(&mut lines)
        .format("(i2)")
        .write((1, 2));
    assert_eq!(lines.as_slice(), [" 1", " 2", "old"].map(Text::new));
    let mut numbers = [0; 2];
    io::internal_array(&lines).read(&mut numbers);
    assert_eq!(numbers, [1, 2]);
}

#[test]
fn failures_have_codes() {
    let status = |format: &str| {
        io::internal_mut(&mut [0; 4][..])
            .format(format)
            .try_write((1, 2))
            .iostat()
    };
    assert_eq!(status("(2i2)"), 0);
    assert_eq!(status("(2i3)"), 219);
    assert_eq!(status("(i2)"), 220);
    assert_eq!(status("(2f2.0)"), 235);
    assert_eq!(
        written(|unit| assert_eq!(io::unit(unit).format("(*(:))").try_write(1).iostat(), 246)),
        "\n"
    );
    for bad in [
        "",
        "i2",
        "(i2",
        "(y)",
        "('a)",
        "(9h)",
        "(t)",
        "(-i2)",
        "(p)",
        "(i99999999999)",
    ] {
        assert_eq!(status(bad), 221, "{bad}");
    }
}

#[test]
fn a_format_that_would_fill_memory_or_never_end_is_an_error() {
    for format in [
        "(l1111111111)",
        "(6666666(6666666(ss)), l1)",
        "(2000000000'ab', l1)",
    ] {
        let mut line = Text::<9>::default();
        let error = io::internal_mut(&mut line)
            .format(format)
            .try_write(true)
            .unwrap_err();
        assert!(
            error.to_string().contains("limit of 16777216"),
            "{format}: {error}"
        );
    }
    let mut line = Text::<9>::default();
    io::internal_mut(&mut line)
        .format("(2000000000(2000000000l2))")
        .write((true, false));
    assert_eq!(text::trim(&line), b" T F");
}

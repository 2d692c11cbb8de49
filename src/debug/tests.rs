use proptest::prelude::*;

use super::*;
use crate::basic::variables;
use crate::testing::{Spectrum, seeded};

#[test]
fn expressions_bind_and_read_as_documented() {
    let mut spectrum = Spectrum::new();
    spectrum.run("type LET total=2.5: LET a=7; set hl 0x9000; set a 200; set cf 1; poke hl 52 18");
    let machine = spectrum.emulator().machine();
    let labels = Labels::default();
    let value = |scope: Scope, text| scope.value(&Expression::parse(text).unwrap()).unwrap();
    for (text, expected) in [
        ("1+2*3", 7.0),
        ("10-3-2", 5.0),
        ("-2*-(3)", 6.0),
        ("6 & 3 == 2", 1.0),
        ("1 << 4 | 1", 17.0),
        ("not 1 = 2 AND 3 <> 3 or 7 % 4 >= 3", 1.0),
        ("$10+0x10+0b11+'A'", 100.0),
        ("[HL] + peek (hl+1)", 70.0),
        ("dpeek hl", f64::from(0x1234)),
        ("h + a + cf", f64::from(0x90 + 201)),
        ("LD-BYTES - ld_bytes + ld-edge-1-1", f64::from(0x05E6)),
        ("FRAMES-SEED", 2.0),
        ("Total*2", 5.0),
    ] {
        assert_eq!(value(Scope::new(machine, &labels), text), Value::Number(expected), "{text}");
    }
    assert_eq!(value(Scope::new(machine, &labels).of_basic(), "a"), Value::Number(7.0));
}

#[test]
fn each_assemblers_file_is_read() {
    let mut labels = Labels::default();
    let files = "00000000\tEQU 08000H\r\nstart\t\tEQU 08000H\r\nLIVES\t\tEQU 00003H\r\n\
                 ; sjasmplus\rgfx.plot: EQU 0x0000A00B\rminus: EQU 0xFFFFFFFF\n\n\
                 _main   = $9F48 ; addr, public, , main_c, code_compiler, main.c:7\n\
                 __tail  = $9F50 ; const, public, def, , ,\nld a,2\n";
    assert_eq!(symbols::read("a.sym", files, &mut labels).unwrap(), [10]);
    let values = ["start", "lives", "gfx.plot", "_main", "main", "__tail"]
        .map(|name| Some(labels.address_of(name)?.value));
    assert_eq!(values, [0x8000, 3, 0xA00B, 0x9F48, 0x9F48, 0x9F50].map(Some));
    let names = [0x8001, 3, 0x9F51, 0x7FFF, 23673]
        .map(|address| Some(labels.before(Address::of_basic(address), true)?.0));
    assert_eq!(names, [Some("start"), Some("START"), Some("_main"), None, Some("FRAMES")]);
}

#[test]
fn the_built_in_names_are_in_order_and_agree_with_the_rom() {
    use crate::firmware::names::{ROUTINES, SYSTEM_VARIABLES, address_of};

    assert!(ROUTINES.is_sorted_by_key(|it| it.1) && SYSTEM_VARIABLES.is_sorted_by_key(|it| it.1));
    assert!(
        ROUTINES.iter().chain(&SYSTEM_VARIABLES).all(|&(name, it)| address_of(name) == Some(it))
    );
    // The ROM's own table of the commands' routines.
    let table = &crate::firmware::rom::AMSTRAD_48[0x1A7A..0x1B17];
    for name in
        "GO-TO IF GO-SUB RETURN FOR NEXT PRINT INPUT DIM NEW RUN LIST POKE CLS PLOT BEEP DRAW"
            .split(' ')
    {
        assert!(
            table.windows(2).any(|word| word == address_of(name).unwrap().to_le_bytes()),
            "{name}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_number_is_shown_as_the_rom_prints_it(digits in -99_999_999..99_999_999, power in -30..25) {
        let mut spectrum = Spectrum::new();
        let shown = spectrum.run(&format!("type LET x={digits}e{power}: PRINT x; wait-for 0 OK; vars"));
        let ours: f64 = shown.trim().strip_prefix("x = ").unwrap().parse().unwrap();
        let theirs: f64 = spectrum.rows()[0].parse().unwrap();
        // The ROM's last digit is not always right.
        prop_assert!((ours - theirs).abs() <= 1.1e-7 * theirs.abs(), "{ours} {theirs}");
    }
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn no_expression_or_label_file_panics(text in "([-+*/%<>=!&|^()\\[\\]' :;$]|0x|[0-9]{1,12}|hl|peek|LD-|equ|a\\$|\"|,|TO|len|var:|DEF|é|\n){0,24}") {
        let mut labels = Labels::default();
        let machine = crate::hardware::machine::Machine::new(
            crate::hardware::machine::Model::SPECTRUM_48K,
            &[],
        );
        prop_assert!(symbols::read("a", &text, &mut labels).ok().is_none_or(|it| it.len() <= text.lines().count()));
        let outcome = Expression::parse(&text).and_then(|it| Scope::new(&machine, &labels).address(&it, 1));
        prop_assert!(outcome.is_ok() || !outcome.unwrap_err().to_string().is_empty());
    }

    #[test]
    fn a_number_is_stored_to_within_its_32_bits(digits in any::<i32>(), power in -25..25) {
        let value = f64::from(digits) * 10f64.powi(power);
        let back = variables::number(&variables::stored(value).unwrap());
        prop_assert!((back - value).abs() <= value.abs() / 2f64.powi(32));
    }

    #[test]
    fn any_bytes_give_variables_of_one_line_each(bytes in prop::collection::vec(prop_oneof![0u8..3, any::<u8>()], 0..60)) {
        prop_assert!(variables::all(&bytes).all(|variable| variable.to_string().lines().count() == 1));
    }
}

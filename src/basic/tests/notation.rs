use super::*;

fn in_string(text: &str) -> Vec<u8> {
    let bytes = stored(&format!("PRINT \"{text}\""));
    bytes[2..bytes.len() - 1].to_vec()
}

#[test]
fn escapes_and_unicode_give_the_codes_of_the_manual() {
    let cases: [(&str, &[u8]); 7] = [
        (r"\a\U\*\\\@`\`", &[144, 164, 127, b'\\', b'@', 96, 96]),
        (r"\  \ '\' \ .\. \:'\::", &[128, 129, 130, 132, 136, 139, 143]),
        (r"\{42}\{0x2a}\{052}\#042\{0}", &[42, 42, 42, 42, 0]),
        (r"\{i2p7b1f0o1}\{vi}\{vn}", &[16, 2, 17, 7, 19, 1, 18, 0, 21, 1, 20, 1, 20, 0]),
        (r"\{a1,10}\{t5}", &[22, 1, 10, 23, 5, 0]),
        ("£©↑▝▚█", &[96, 127, 94, 129, 134, 143]),
        (r"/\z{A}a@b\", b"/\\z{A}a@b\\"),
    ];
    for (text, codes) in cases {
        assert_eq!(in_string(text), codes, "{text}");
    }
}

#[test]
fn bas2taps_braces_are_read_only_when_asked_for() {
    let line = "1 PRINT \"{A}{-1}{-8}{+1}{+8}{INK 2}{AT 1,10}{2A}{(C)}\\\"";
    let codes = [144, 129, 128, 142, 143, 16, 2, 22, 1, 10, 42, 127, b'\\'];
    assert_eq!(program(&format!("#notation bas2tap\n{line}")).lines[6..][..13], codes);
    assert!(listing::read(line).unwrap().1[0].text.contains("#notation bas2tap"));
}

#[test]
fn layout_and_order_make_no_difference() {
    let clean = program("0 REM a\n10 PRINT \"b\";1\n20 IF a<=1 THEN GO TO 10\n");
    for text in [
        "0 REM a\r\n10 PRINT \"b\";1\r\n20 IF a<=1 THEN GO TO 10\r\n\x1A",
        "0 REM a\r10 PRINT \"b\";1\r20 IF a<=1 THEN GO TO 10",
        "# note\n\n  20  IF a <= 1 THEN GO TO 10  \n\t0010\tPRINT \\\n \"b\" ; 1\n ; note\n0REM a \n",
        "0 REM a\n10\u{A0}PRINT “b”;1\n20 IF a≤1 THEN GO TO 10",
        "Check 1A2B3C4D\nAuto 8224\n0 REM a\n10 CLS\n15 CLS\n10 PRINT \"b\";1\n15\n20 IF a<=1 THEN GO TO 10",
    ] {
        assert_eq!(program(text), clean, "{text}");
    }
}

#[test]
fn labels_are_numbered_as_zmakebas_numbers_them() {
    let labelled = "#autostart @go-on\n@a: DATA @a,@a-1\n@go-on:\nGO TO VAL \"@go-on\"\n100 @b: GO SUB @end\nRUN @b\n@end:";
    let numbered = "Auto 12\n10 DATA 10,10-1\n12 GO TO VAL \"12\"\n100 GO SUB 104\n102 RUN 100";
    assert_eq!(program(labelled), program(numbered));
    assert_eq!(program(numbered).autostart, Some(12));
    assert_eq!(
        program("#autoline 100,5\nCLS\nSTOP\n9000+3 CLS\nNEW"),
        program("100 CLS\n105 STOP\n9000 CLS\n9003 NEW")
    );
    assert_eq!(mistakes("@a: CLS\n@a: CLS"), ["2:1: the label @a is defined twice"]);
}

#[test]
fn what_is_lost_is_warned_of() {
    let (_, warnings) = listing::read("Var a: Num = 1\n1 REM José\n1 CLS").unwrap();
    assert_eq!(
        warnings[1..].iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["2:10: a Spectrum has no é, so it is stored as ?", "3:1: this replaces an earlier line 1"]
    );
    assert!(warnings[0].text.contains("BASin"));
    assert!(warnings[0].to_string().starts_with("the variables"));
    assert!(warnings[2].to_string().starts_with("3:1: this replaces"));
}

#[test]
fn a_web_pages_typography_is_read_as_its_plain_form() {
    for (fancy, plain) in [
        ("1 PRINT “Wait…”;\u{202F}“Level 1″", "1 PRINT \"Wait...\";\"Level 1\""),
        ("1 PRINT „a‟;1′‘2;«b»", "1 PRINT \"a\";1''2;\"b\""),
        ("1 PRINT 1–2—3‑4−5;\"a\u{2003}b\"", "1 PRINT 1-2-3-4-5;\"a b\""),
        ("1 PRINT \"ﬁre ©\u{FE0F}\"；（２）", "1 PRINT \"fire ©\";(2)"),
        ("1 PRINT \"\\’.\\…\"", "1 PRINT \"\\'.\\...\""),
        ("1 REM a\u{2028}2 CLS\u{85}3 CLS", "1 REM a\n2 CLS\n3 CLS"),
    ] {
        assert_eq!(program(fancy), program(plain), "{fancy}");
    }
}

#[test]
fn an_invisible_character_changes_nothing_wherever_it_is() {
    let text = "#autostart 10\n\n@top: PRINT \"a\\b\"; \\\n 1.5\n20 GO TO @top: REM end\n";
    for invisible in ["\u{200B}", "\u{200E}", "\u{2060}", "\u{FEFF}", "\u{AD}"] {
        for place in 0..=text.len() {
            let changed = [&text[..place], invisible, &text[place..]].concat();
            assert_eq!(program(&changed), program(text), "{changed:?}");
        }
    }
}

#[test]
fn a_character_with_no_safe_plain_form_is_a_mistake_at_its_own_column() {
    assert_eq!(mistakes("1 PRINT\u{200B} \"…\";x²"), ["1:15: a Spectrum has no '²'"]);
    assert_eq!(mistakes("1 PRINT 2×3"), ["1:10: a Spectrum has no '×'"]);
}

//! Tests of telling a keyword from a name.

use super::*;

/// The first line with each token in braces, and no hidden numbers.
fn shown(statements: &str) -> String {
    let mut bytes = stored(statements);
    while let Some(marker) = bytes.iter().position(|&code| code == 0x0E) {
        bytes.drain(marker..marker + 6);
    }
    let show = |code| {
        keywords::name(code).map_or(char::from(code).to_string(), |name| format!("{{{name}}}"))
    };
    bytes.into_iter().map(show).collect()
}

#[test]
fn a_name_stays_a_name_where_the_grammar_wants_one() {
    for (text, expected) in [
        ("print total+in1+to1+score+order+tangent", "{PRINT}total+in1+to1+score+order+tangent"),
        ("LET DIM=1000: IF DIM=250 THEN GOTO DIM", "{LET}DIM=1000:{IF}DIM=250{THEN}{GO TO}DIM"),
        ("GOTO DIM\n2 IF DIM THEN LET DIM=3", "{GO TO}DIM"),
        ("let len=len a$: print len+1;len", "{LET}len={LEN}a$:{PRINT}len+1;len"),
        ("let ink=2: print ink ink;ink;at ink,ink", "{LET}ink=2:{PRINT}{INK}ink;ink;{AT}ink,ink"),
        ("LET pi=PI: PRINT pi*PI", "{LET}pi={PI}:{PRINT}pi*{PI}"),
        (
            "LET sinx=SIN x: LET cost=1: LET t=COSt+cost",
            "{LET}sinx={SIN}x:{LET}cost=1:{LET}t={COS}t+cost",
        ),
        (
            "LET time to go=5: FOR i=1 TO time to go STEP 2",
            "{LET}time to go=5:{FOR}i=1{TO}time to go{STEP}2",
        ),
        (
            "INPUT line,code,tab5;LINE a$: READ to: PRINT a$(to TO to)",
            "{INPUT}line,code,{TAB}5;{LINE}a$:{READ}to:{PRINT}a$(to{TO}to)",
        ),
        (
            "LET TAB1=1: LET top=2: PRINT TAB1;a$(top);attr(1,1);atn 1",
            "{LET}TAB1=1:{LET}top=2:{PRINT}TAB1;a$(top);{ATTR}(1,1);{ATN}1",
        ),
        (
            "LET INK =0: INPUT INK : IF INK <0 OR INK >7 THEN PRINT INK INK ; INK",
            "{LET}INK=0:{INPUT}INK:{IF}INK<0{OR}INK>7{THEN}{PRINT}{INK}INK;INK",
        ),
        ("LET s=1: PRINT story", "{LET}s=1:{PRINT}story"),
    ] {
        assert_eq!(shown(text), expected);
    }
}

#[test]
fn keywords_need_no_spaces_and_no_capitals() {
    for (text, expected) in [
        (
            "GOTO10:gosub 20:Go  Sub30:randomise:open#4,\"s\"",
            "{GO TO}10:{GO SUB}20:{GO SUB}30:{RANDOMIZE}:{OPEN #}4,\"s\"",
        ),
        (
            "print chr$a;val$a$;lena$;peek23672;at0,0",
            "{PRINT}{CHR$}a;{VAL$}a$;{LEN}a$;{PEEK}23672;{AT}0,0",
        ),
        (
            "LETB=1:FORA=BTOBSTEPB:IFAANDNOTBTHENPRINTINTRND",
            "{LET}B=1:{FOR}A=B{TO}B{STEP}B:{IF}A{AND}{NOT}B{THEN}{PRINT}{INT}{RND}",
        ),
        ("deffnf(x)=x:ifx=ythenprintfnf(1)", "{DEF FN}f(x)=x:{IF}x=y{THEN}{PRINT}{FN}f(1)"),
        ("PRINT \"CHR$ 8 TO\": rem  GOTO: 1", "{PRINT}\"CHR$ 8 TO\":{REM} GOTO: 1"),
        ("PRINT BIN 1111 0000; BIN 0x1F", "{PRINT}{BIN}11110000;{BIN}11111"),
    ] {
        assert_eq!(shown(text), expected);
    }
}

#[test]
fn a_mistake_has_its_place_and_its_cause() {
    for (line, expected) in [
        ("10 IF a GOTO 10", "1:9: expected THEN"),
        ("10 LET a=b PRINT a", "1:12: expected `:` or the end of the line"),
        ("10 FOR i=1 TO STEP 2", "1:15: expected an expression, but this is a keyword"),
        ("10 PRINT \"£\";a+\"b\"", "1:16: expected a number, but this is a string"),
        ("10 PRINT (1", "1:12: expected `)` before the end of the line"),
        ("10 PRINT \"a", "1:10: this string has no closing quote"),
        ("10 LET name$=\"a\"", "1:8: the name of a string is a single letter"),
        ("10 PRINT 1 order", "1:12: expected `;`"),
        ("10 a=1", "1:4: an assignment starts with LET"),
        ("10 PRNT 1", "1:4: PRNT is not a statement"),
        ("10 CLS: fast", "1:9: FAST is a ZX81 statement"),
        ("10 SLOW", "1:4: SLOW is a ZX81 statement"),
        ("10 IF 1 THEN SCROLL", "1:14: SCROLL is a ZX81 statement"),
        ("10 UNPLOT 1,2", "1:4: UNPLOT is a ZX81 statement"),
        ("10 RAND USR 16514", "1:4: RAND is the ZX81's word"),
        ("10 PRINT 2**3", "1:12: ** is the ZX81's sign"),
        ("10 player=1", "1:4: an assignment starts with LET"),
        ("10 PRINT \"é\"", "1:11: a Spectrum has no 'é'"),
        ("10 PRINT \"\\{256}\"", "1:11: this is not an escape"),
        ("10 GO TO @x", "1:10: there is no such label"),
        ("10 PRINT 1e39", "1:10: the number is too big"),
        ("10000 CLS", "1:1: line numbers go up to 9999"),
        ("10 PRINT \\\n  1 2", "2:5: expected `;`"),
        ("10 PRINT 1;\n   \"wrapped\"", "2:4: this has no line number"),
    ] {
        let found = mistakes(line);
        assert!(found.len() == 1 && found[0].starts_with(expected), "{found:?}");
    }
}

#[test]
fn a_program_that_is_too_big_is_refused_with_both_sizes() {
    let text: String =
        (1..=500).map(|number| format!("{number} REM {}\n", "x".repeat(94))).collect();
    assert_eq!(
        mistakes(&text),
        [format!(
            "415:1: the program takes 50000 bytes, and a 48K has room for {}",
            program::LARGEST
        )]
    );
}

#[test]
fn no_depth_of_brackets_overflows_our_stack() {
    assert!(mistakes(&format!("1 PRINT {}", "(-SIN ".repeat(50_000)))[0].contains("nested"));
}

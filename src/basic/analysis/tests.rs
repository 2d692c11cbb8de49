use proptest::prelude::*;

use super::edits::{applied, rename, renumber};
use super::*;
use crate::testing::seeded;

fn analysed(text: &str) -> Analysis {
    Analysis::of(text.to_owned())
}

fn renumbered(text: &str) -> (String, Vec<u16>) {
    let done = renumber(&analysed(text), 0..=9999, None, None).unwrap();
    (applied(text, &done.edits), done.computed)
}

/// Renames what is at the first `at`.
fn renamed(text: &str, at: &str, new: &str) -> Result<String, String> {
    let analysis = analysed(text);
    let symbol = &analysis.occurrence_at(text.find(at).unwrap()).unwrap().symbol;
    rename(&analysis, symbol, new).map(|it| applied(text, &it.edits)).map_err(|it| it.to_string())
}

#[test]
fn words_are_found_however_they_are_written() {
    let text = "10 FORi=1TOhi score:PRINT \"\\::£\";BIN 11≤1e2,\\\n  a$: REM to \"x\n20 LET hi score=(: goto 10";
    let analysis = analysed(text);
    let words = |line: &Line| -> Vec<&str> {
        line.statements.iter().flatten().map(|word| &text[word.range.clone()]).collect()
    };
    assert_eq!(
        words(&analysis.lines[0]).join("|"),
        "FOR|i|=|1|TO|hi score|PRINT|\"\\::£\"|;|BIN|11|≤|1e2|,|a$|REM"
    );
    assert_eq!(&text[analysis.lines[0].remark.clone().unwrap()], "to \"x");
    assert_eq!(words(&analysis.lines[1]).join("|"), "LET|hi score|=|(|goto|10");
}

#[test]
fn renumbering_mends_every_kind_of_jump_and_names_the_computed_ones() {
    let old = "#autostart 7\n   3 GO TO 7: GO SUB VAL \"8\": RESTORE 4: RUN 1: GO TO 9999: GO TO 12\n\
        7 SAVE \"7\" LINE 8: LIST #3,7: PRINT 7: REM GO TO 7\n8 GO TO 3+x: IF x THEN RUN";
    let new = "#autostart 20\n  10 GO TO 20: GO SUB VAL \"30\": RESTORE 20: RUN 1: GO TO 9999: GO TO 31\n\
        20 SAVE \"7\" LINE 30: LIST #3,20: PRINT 7: REM GO TO 7\n30 GO TO 3+x: IF x THEN RUN";
    assert_eq!(renumbered(old), (new.to_owned(), vec![30]));

    let many: String = (1..=1200).map(|number| format!("{number} CLS\n")).collect();
    assert!(renumbered(&many).0.ends_with("\n6000 CLS\n"));
    assert!(renumber(&analysed("10 PRINT (\n"), 0..=9999, None, None).is_err());
}

#[test]
fn a_rename_takes_only_its_own_symbol_and_keeps_the_programs_meaning() {
    let text = "10 LET a=1: DIM a(2): LET a$=\"a\": DEF FN a(a)=a+b\n@top: 20 FOR b=A TO a(1): NEXT b: GO TO @top";
    let changed = |at, new| renamed(text, at, new).unwrap();
    assert_eq!(changed("a=1", "lives"), text.replace("a=1", "lives=1").replace("A TO", "lives TO"));
    assert_eq!(changed("a$", "z"), text.replace("a$", "z$"));
    assert_eq!(changed("a)=", "n"), text.replace("(a)=a+", "(n)=n+"));
    assert_eq!(changed("top", "again"), text.replace("top", "again"));
    assert_eq!(changed("20", "15"), text.replace("20", "15"));
    for (at, new, reason) in [
        ("a(2)", "grid", "single letter"),
        ("b=A", "row", "single letter"),
        ("a=1", "b", "already in use"),
        ("a)=", "b", "already in use"),
        ("a=1", "x=2: LET y", "`x=2: LET y`"),
        ("20", "5", "from 11 to 9999"),
    ] {
        let refusal = renamed(text, at, new).unwrap_err();
        assert!(refusal.contains(reason), "{new}: {refusal}");
    }
}

fn listing_like() -> impl Strategy<Value = String> {
    let pieces = "10 |\n20 |\r\n|\r|\u{2028}|\\\n|:| |\"|(|)|=|,|$|a|1|.|e|@x|@x:|£|🬀|≤|ﬁ|\u{200B}|\\{14}|\\a|\\{raw}|\
        GO TO |REM |VAL |DEF FN |BIN |LET |IF |THEN |LIST #|\n#autostart |\n#notation bas2tap\n|{7F}";
    let piece = prop::sample::select(Vec::from_iter(pieces.split('|')));
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_text_has_ranges_that_are_in_it_and_that_an_editor_can_name(text in listing_like()) {
        let analysis = analysed(&text);
        let words = analysis.lines.iter().flat_map(|line| line.statements.iter().flatten());
        let ranges = words.map(|it| &it.range).chain(analysis.occurrences.iter().map(|it| &it.range));
        for range in ranges {
            prop_assert!(text.get(range.clone()).is_some());
            for offset in [range.start, range.end] {
                prop_assert_eq!(analysis.line_index.offset(analysis.line_index.place(offset)), offset);
            }
        }
        for occurrence in &analysis.occurrences {
            let _ = rename(&analysis, &occurrence.symbol, "15");
            let _ = rename(&analysis, &occurrence.symbol, "q");
        }
    }

    #[test]
    fn renumbering_keeps_where_each_jump_goes(lines in prop::collection::btree_map(1..300u16, 0..320u16, 1..12)) {
        let text: String = lines.iter().map(|(number, to)| format!("{number} GO TO {to}\n")).collect();
        let reached = |text: &str| {
            let pair = |line: &str| line.split_once(" GO TO ").map(|it| [it.0, it.1].map(|it| it.parse::<u16>().unwrap()));
            let pairs: Vec<_> = text.lines().filter_map(pair).collect();
            Vec::from_iter(pairs.iter().map(|[_, to]| pairs.iter().position(|[number, _]| number >= to)))
        };
        prop_assert_eq!(reached(&renumbered(&text).0), reached(&text));
    }
}

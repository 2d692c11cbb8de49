//! `spectris lsp`, spoken to as an editor would.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::peer::Peer;

const URI: &str = "file:///game.bas";
const GAME: &str = "\
# A game
10 DEF FN d(x)=x*lives: DIM m(3)
20 LET lives=3: GO SUB 95
30 PRINT \"£©▞\";lives;FN d(m(1)): GO TO @again
@again: 40 GO TO 20+lives
100 REM ** Lose one **
110 LET lives=lives-1: RETURN
";

struct Editor {
    peer: Peer,
    text: String,
    capabilities: Value,
    _folder: Folder,
}

impl Editor {
    fn with(text: &str) -> Self {
        let folder = Folder::new();
        let peer = Peer::start(folder.command(&["lsp"], ""));
        let mut editor =
            Self { peer, text: text.to_owned(), capabilities: Value::Null, _folder: folder };
        editor.capabilities =
            editor.call("initialize", json!({ "capabilities": {} }))["result"]["capabilities"]
                .take();
        editor.notify("initialized", json!({}));
        let document = json!({ "uri": URI, "languageId": "basic", "version": 1, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        editor
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.peer.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.peer.next_number();
        self.peer.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        self.peer.take(|it| it["id"] == id && it["method"].is_null())
    }

    /// Asks about the place of the `|` in `near`, which is otherwise some of the text.
    fn ask(&mut self, method: &str, near: &str, mut params: Value) -> Value {
        let before =
            &self.text[..self.text.find(&near.replace('|', "")).unwrap() + near.find('|').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] =
            json!({ "line": before.matches('\n').count(), "character": character });
        params["textDocument"] = json!({ "uri": URI });
        let mut response = self.call(&format!("textDocument/{method}"), params);
        if response["error"].is_null() {
            response["result"].take()
        } else {
            response["error"]["message"].take()
        }
    }

    fn told(&mut self, method: &str) -> Value {
        self.peer.take(|it| it["method"] == method)["params"].take()
    }

    fn offsets(&self, range: &Value) -> std::ops::Range<usize> {
        let offset = |position: &Value| {
            let mut lines = self.text.split_inclusive('\n');
            let start: usize = lines
                .by_ref()
                .take(position["line"].as_u64().unwrap() as usize)
                .map(str::len)
                .sum();
            let units = lines
                .next()
                .unwrap_or("")
                .encode_utf16()
                .take(position["character"].as_u64().unwrap() as usize);
            start + String::from_utf16(&Vec::from_iter(units)).unwrap().len()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// Each thing's range, as its line, counted from 1, and its text.
    fn places(&self, things: &Value) -> Vec<String> {
        let place = |it: &Value| {
            format!(
                "{}:{}",
                it["range"]["start"]["line"].as_u64().unwrap() + 1,
                &self.text[self.offsets(&it["range"])]
            )
        };
        things.as_array().map_or_else(|| vec![place(things)], |all| all.iter().map(place).collect())
    }

    fn edited(&self, edit: &Value) -> String {
        let mut text = self.text.clone();
        for change in edit["changes"][URI].as_array().unwrap().iter().rev() {
            text.replace_range(self.offsets(&change["range"]), change["newText"].as_str().unwrap());
        }
        text
    }

    fn change(&mut self, text: &str) -> Value {
        self.peer.unread.clear();
        let version = self.peer.next_number();
        text.clone_into(&mut self.text);
        self.notify("textDocument/didChange", json!({ "textDocument": { "uri": URI, "version": version }, "contentChanges": [{ "text": text }] }));
        self.peer.take(|it| it["params"]["version"] == version)["params"]["diagnostics"].take()
    }

    fn renumber(&mut self, action: &Value) -> String {
        assert!(
            self.call("workspace/executeCommand", action["command"].clone())["error"].is_null()
        );
        let edit = self.told("workspace/applyEdit")["edit"].take();
        self.edited(&edit)
    }

    fn actions(&mut self, [start, end]: [u32; 2]) -> Value {
        let range = json!({ "start": { "line": start, "character": 0 }, "end": { "line": end, "character": 0 } });
        self.ask("codeAction", "|", json!({ "range": range }))
    }
}

fn each(things: &Value, field: &str) -> Vec<String> {
    things.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn mistakes_and_warnings_are_marked_at_their_words_whatever_comes_before() {
    let mut editor = Editor::with(GAME);
    let found = editor.told("textDocument/publishDiagnostics")["diagnostics"].take();
    assert_eq!(editor.places(&found), ["3:GO SUB 95"]);

    for line_end in ["\n", "\r\n"] {
        let found = editor
            .change(&"10 REM 🎮\n20 PRINT \"£©▞\\::\";scroe: BORDER 9\n".replace('\n', line_end));
        assert_eq!(editor.places(&found), ["1:🎮", "2:scroe", "2:BORDER 9"]);
        assert_eq!(found[1]["severity"], 2);
    }
    let found = editor.change("\u{FEFF}10 PRINT \"£▞\": PRNT 1\n20 PRINT \"𝐀\": LET =1");
    assert_eq!(editor.places(&found), ["1:PRNT", "2:="]);
    assert_eq!(
        (&found[0]["severity"], &found[0]["message"]),
        (&json!(1), &json!("PRNT is not a statement"))
    );
    assert!(
        editor.change(&"10 CLS\n".repeat(400_000))[0]["message"]
            .as_str()
            .unwrap()
            .contains("limit of 2 MiB")
    );

    editor.change("10 GO TO 5");
    let part = json!({ "range": { "start": { "line": 0, "character": 9 }, "end": { "line": 0, "character": 10 } }, "text": "10" });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": URI, "version": 0 }, "contentChanges": [part] }),
    );
    assert_eq!(editor.told("textDocument/publishDiagnostics")["diagnostics"], json!([]));
    editor.change("10 PRNT");
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.told("textDocument/publishDiagnostics")["diagnostics"], json!([]));
}

#[test]
fn colours_follow_the_tokeniser() {
    let mut editor = Editor::with(
        "# note\n10 FORi=1TOtotal:PRINT \"£\\\n▞\";SIN i: GO TO 10: REM TO x\n20 LET total=(",
    );
    let data = editor.ask("semanticTokens/full", "|", json!({}))["data"].take();
    let mut at = [0, 0];
    let token = |numbers: &[Value]| {
        let [down, right, length, kind] = [0, 1, 2, 3].map(|it| numbers[it].as_u64().unwrap());
        at = [at[0] + down, if down == 0 { at[1] + right } else { right }];
        let [start, end] =
            [0, length].map(|further| json!({ "line": at[0], "character": at[1] + further }));
        let kind = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
            [kind as usize]
            .as_str()
            .unwrap();
        format!(
            "{}:{}",
            &kind[..3],
            &editor.text[editor.offsets(&json!({ "start": start, "end": end }))]
        )
    };
    assert_eq!(
        Vec::from_iter(data.as_array().unwrap().chunks(5).map(token)).join(" "),
        "com:# note lab:10 key:FOR var:i ope:= num:1 key:TO var:total key:PRINT str:\"£\\ str:▞\" fun:SIN var:i \
         key:GO TO lab:10 key:REM com:TO x lab:20 key:LET var:total ope:="
    );
}

#[test]
fn completion_offers_what_the_grammar_allows() {
    let mut editor = Editor::with(&format!(
        "{GAME}120 GO S\n130 PRINT li\n140 PRINT FN \n150 GO TO 1\n160 GO TO @\n170 IF 1 THEN p\n180 "
    ));
    let mut offered = |near| each(&editor.ask("completion", near, json!({})), "label");
    for (near, some, none) in [
        ("120 GO S|", &["GO SUB", "PLAY"][..], &["SIN", "lives"][..]),
        ("THEN p|", &["PRINT"], &["PI"]),
        ("180 |", &["PRINT"], &["PI"]),
        ("130 PRINT li|", &["lives", "m", "INKEY$", "AT"], &["POKE", "x"]),
        ("150 GO TO 1|", &["100", "110"], &["SIN"]),
    ] {
        let all = offered(near);
        let has = |label: &&str| all.iter().any(|it| it == label);
        assert!(some.iter().all(has) && !none.iter().any(has), "{near}: {all:?}");
    }
    assert_eq!([offered("140 PRINT FN |"), offered("160 GO TO @|")], [["d"], ["again"]]);
    assert_eq!([offered("\"£|©"), offered("Lose| one"), offered("# A g|")].concat(), [""; 0]);
    let all = editor.ask("completion", "120 GO S|", json!({}));
    let go_sub = all.as_array().unwrap().iter().find(|it| it["label"] == "GO SUB").unwrap();
    assert_eq!(editor.places(&go_sub["textEdit"]), ["8:GO S"]);
}

#[test]
fn every_keyword_has_a_hover_with_the_keys_that_the_manual_of_1982_gives() {
    let text: String =
        (0xA5..=0xFF).map(|token| format!("{token} \\{{raw}}\\{{{token}}}\n")).collect();
    let mut editor = Editor::with(&format!("{text}300 PLAY \"a\": SPECTRUM"));
    let mut hover = |near: &str| {
        editor.ask("hover", near, json!({}))["contents"]["value"]
            .as_str()
            .unwrap_or_else(|| panic!("{near}"))
            .to_owned()
    };
    let all = Vec::from_iter((0xA5..=0xFF).map(|token| hover(&format!("}}\\|{{{token}}}"))));
    assert!(all.iter().all(|text| text.contains("1982 keys: ")));
    let extended = "**CAPS SHIFT + SYMBOL SHIFT**, then";
    for (token, keys) in [
        (0xF5, "**P**, at the start of a statement".to_owned()),
        (0xCB, "**SYMBOL SHIFT + G**".to_owned()),
        (0xA5, format!("{extended} **T**")),
        (0xD7, format!("{extended} **SYMBOL SHIFT + Z**")),
        (0xCE, format!("{extended} **SYMBOL SHIFT + 1**")),
    ] {
        assert!(all[token - 0xA5].ends_with(&format!("keys: {keys}")), "{}", all[token - 0xA5]);
    }
    assert!(hover("PL|AY").contains("sound chip") && hover("SPEC|TRUM").contains("no key"));
    assert_eq!(
        Editor::with(GAME).ask("hover", "GO SUB 9|5", json!({}))["contents"]["value"],
        "    100 REM ** Lose one **"
    );
}

#[test]
fn lines_labels_functions_and_variables_lead_to_their_definitions_and_uses() {
    let mut editor = Editor::with(GAME);
    for (near, definition, uses) in [
        ("SUB 9|5", "6:100", &["3:95"][..]),
        ("TO @ag|ain", "5:again", &["4:again"]),
        (";FN d|(", "2:d", &["4:d"]),
        ("d(|m(1", "2:m", &["4:m"]),
        ("=|x*", "2:x", &["2:x"]),
        ("▞\";l|ives", "3:lives", &["2:lives", "4:lives", "5:lives", "7:lives", "7:lives"]),
    ] {
        let found = editor.ask("definition", near, json!({}));
        assert_eq!(editor.places(&found), [definition]);
        let found =
            editor.ask("references", near, json!({ "context": { "includeDeclaration": false } }));
        assert_eq!(editor.places(&found), uses);
        assert_eq!(
            editor.ask("documentHighlight", near, json!({})).as_array().unwrap().len(),
            uses.len() + 1
        );
    }
    assert_eq!(editor.ask("definition", "PR|INT", json!({})), Value::Null);
    assert_eq!(
        each(&editor.ask("documentSymbol", "|", json!({})), "name"),
        ["FN d", "m()", "@again", "100 Lose one"]
    );
}

#[test]
fn renaming_and_renumbering_edit_the_text_and_warn_of_computed_jumps() {
    let mut editor = Editor::with(GAME);
    let range = editor.ask("prepareRename", "▞\";l|ives", json!({}));
    assert_eq!(editor.places(&json!({ "range": range })), ["4:lives"]);
    let edit = editor.ask("rename", "▞\";l|ives", json!({ "newName": "tries" }));
    assert_eq!(editor.edited(&edit), GAME.replace("lives", "tries"));
    assert!(
        editor
            .ask("rename", "DIM |m", json!({ "newName": "map" }))
            .as_str()
            .unwrap()
            .contains("single letter")
    );

    let actions = editor.actions([4, 7]);
    assert_eq!(each(&actions, "title"), ["Renumber lines 40 to 110", "Renumber the program"]);
    for action in actions.as_array().unwrap() {
        assert_eq!(
            editor.renumber(action),
            GAME.replace("95", "50").replace("100", "50").replace("110", "60")
        );
        assert_eq!(
            editor.told("window/showMessage")["message"],
            "A computed jump cannot be renumbered. Check line 40."
        );
    }
}

#[test]
fn renumbering_gives_what_the_128ks_own_editor_does() {
    let old = "3 GO SUB 41: RESTORE 8\n8 DATA 1: IF PI THEN GO TO 5\n41 RUN 3: SAVE \"a\" LINE 8\n";
    let folder = Folder::with("old.bas", old);
    // The second row of the opening menu is 128 BASIC. There EDIT shows a menu whose second row is Renumber.
    let second_row = "wait 1s; press caps+6; wait 1s; press enter; wait 2s";
    let steps = &format!("{second_row}; press caps+1; {second_row}; save new.szx");
    folder.headless(&["-m", "128", "old.bas"], steps).quiet();
    let mut editor = Editor::with(old);
    let action = editor.actions([0, 0])[0].take();
    let by_rom = folder.run(&["list", "new.szx"]).quiet();
    assert_eq!(
        Vec::from_iter(editor.renumber(&action).lines()),
        Vec::from_iter(by_rom.lines().map(str::trim))
    );
}

#[test]
fn a_uri_comes_back_exactly_as_the_editor_sent_it() {
    let mut editor = Editor::with(GAME);
    for uri in ["file:///games/Game%20(1984)[a]^|/g.bas", "file:///c%3A/£ é.bas", "untitled:1"] {
        let text = "10 GO TO 10\n20 PRNT 5 5\n";
        let document =
            json!({ "uri": uri, "languageId": "sinclair-basic", "version": 1, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let published = editor.peer.take(|it| it["params"]["uri"] == uri);
        assert_eq!(published["params"]["diagnostics"][0]["range"]["start"]["line"], 1);
        let position = json!({ "line": 0, "character": 9 });
        let params = json!({ "textDocument": { "uri": uri }, "position": position });
        assert_eq!(editor.call("textDocument/definition", params)["result"]["uri"], uri);
    }
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_carries_on_until_the_editor_goes() {
    let mut editor = Editor::with(GAME);
    editor.peer.send("{ not json");
    editor.peer.write("Content-Length: many\r\n\r\n");
    editor.peer.send("[1]");
    editor.notify("textDocument/didOpen", json!(5));
    editor.notify("$/unknown", json!({}));
    for code in [-32700, -32700, -32600] {
        assert_eq!(editor.peer.take(|it| !it["error"].is_null())["error"]["code"], code);
    }
    let far = json!({ "line": u32::MAX, "character": u32::MAX });
    for (method, params, code) in [
        ("textDocument/dance", json!({}), json!(-32601)),
        (
            "textDocument/hover",
            json!({ "textDocument": { "uri": URI }, "position": "here" }),
            json!(-32602),
        ),
        (
            "textDocument/hover",
            json!({ "textDocument": { "uri": "file:///other" }, "position": far }),
            json!(-32803),
        ),
        (
            "textDocument/completion",
            json!({ "textDocument": { "uri": URI }, "position": far }),
            Value::Null,
        ),
    ] {
        assert_eq!(editor.call(method, params)["error"]["code"], code);
    }
    assert_eq!(editor.peer.hang_up(), Some(0));

    let mut editor = Editor::with("");
    assert_eq!(editor.call("shutdown", Value::Null).get("result"), Some(&Value::Null));
    editor.notify("exit", Value::Null);
    assert_eq!(editor.peer.process.wait().unwrap().code(), Some(0));
}

#[test]
fn a_graphic_and_its_data_show_their_shape() {
    let text = "10 READ lives: FOR n=0 TO 7: READ b: POKE USR \"b\"+n,b: NEXT n: PRINT \"x\\b\\c\"\n\
        20 DATA 3\n30 DATA BIN 10000001,66,0,0,0,0,0,255\n";
    let mut editor = Editor::with(text);
    for near in ["x\\|b", "USR \"|b", ",6|6"] {
        let hover = editor.ask("hover", near, json!({}));
        let shown = hover["contents"]["value"].as_str().unwrap();
        assert!(shown.starts_with("```\n██············██ 129\n··██········██··  66\n"), "{shown}");
    }
    for near in ["\\|c", "DATA |3"] {
        assert!(editor.ask("hover", near, json!({})).is_null(), "{near}");
    }
}

#[test]
fn a_quick_fix_mends_a_slip_of_typing() {
    for (text, mended) in [
        ("10 PAUSE 1OO: GO TO 1O\n", "10 PAUSE 100: GO TO 10\n"),
        ("10 PRINT AT lO,5;1\n", "10 PRINT AT 10,5;1\n"),
        ("10 PRINT \"to the\nend\"\n20 CLS\n", "10 PRINT \"to the end\"\n20 CLS\n"),
        // The first row fills the printer's 32 columns, with the two spaces before its number.
        ("10 PRINT \"Welcome to the labyr\ninth\"\n", "10 PRINT \"Welcome to the labyrinth\"\n"),
    ] {
        let mut editor = Editor::with(text);
        let start = json!({ "line": 0, "character": 0 });
        let actions =
            editor.ask("codeAction", "|10", json!({ "range": { "start": start, "end": start } }));
        assert_eq!([&actions[0]["kind"], &actions[1]["kind"]], ["quickfix", "refactor.rewrite"]);
        let edit = &actions[0]["edit"]["changes"][URI][0];
        let mut text = text.to_owned();
        text.replace_range(editor.offsets(&edit["range"]), edit["newText"].as_str().unwrap());
        assert_eq!(text, mended);
    }
}

#[cfg(unix)]
#[test]
fn a_named_file_is_looked_for_beside_a_listing_with_any_path() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("a [b]")).unwrap();
    folder.put("a [b]/here.bin", [0]);
    let mut editor = Editor::with("10 CLS");
    editor.told("textDocument/publishDiagnostics");
    let uri = format!("file://{}a%20[b]/game.bas", folder.path("").display());
    let text = "#code \"here.bin\" 40000\n#code \"gone.bin\" 50000\n10 CLS";
    let document = json!({ "uri": uri, "languageId": "basic", "version": 1, "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let found = editor.told("textDocument/publishDiagnostics")["diagnostics"].take();
    assert_eq!(
        (found.as_array().unwrap().len(), &found[0]["range"]["start"]["line"]),
        (1, &json!(1))
    );
}

// CodeMirror, set up for a listing. It is a file of its own, fetched only when it is first shown.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, placeholder } from "@codemirror/view";
import type { Finding } from "spectris";

/** The milliseconds of quiet after which the listing is checked. */
const CHECKING_DELAY = 200;

export interface Hooks {
  changed(text: string): void;
  check(text: string): Finding[];
  run(): void;
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension[];

  constructor(parent: HTMLElement, hooks: Hooks) {
    const run = (): boolean => {
      hooks.run();
      return true;
    };
    const check = ({ state: { doc } }: EditorView): Diagnostic[] =>
      hooks.check(doc.toString()).map((finding) => diagnostic(doc, finding));
    this.extensions = [
      history(),
      highlightSpecialChars(),
      placeholder('10 PRINT "Hello"'),
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      linter(check, { delay: CHECKING_DELAY }),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "BASIC listing", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && hooks.changed(update.state.doc.toString())),
    ];
    this.view = new EditorView({ parent });
  }

  /** Shows another listing. Undoing does not go back past this. */
  load(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
  }

  goTo(finding: Finding): void {
    this.view.dispatch({ selection: { anchor: diagnostic(this.view.state.doc, finding).from }, scrollIntoView: true });
    this.view.focus();
  }

  focus(): void {
    this.view.focus();
  }
}

/** Marks the word at which a mistake is. One at the end of its line gets a point. */
function diagnostic(doc: Text, { line, column, message, isMistake }: Finding): Diagnostic {
  const row = doc.line(Math.min(line, doc.lines));
  const from = Math.min(row.from + column - 1, row.to);
  const word = /^(?:[\w$]+|.)/u.exec(row.text.slice(from - row.from))?.[0] ?? "";
  return { from, to: from + word.length, message, severity: isMistake ? "error" : "warning" };
}

// Joins VS Code's language features to `spectris lsp`, by turning the protocol's values into VS Code's.
// The protocol counts its kinds and severities from 1, and VS Code counts the same ones from 0.

const vscode = require("vscode");
const { Connection } = require("./connection.js");

const LANGUAGE = "sinclair-basic";
exports.LANGUAGE = LANGUAGE;

/**
 * @typedef {{ line: number, character: number }} Position
 * @typedef {{ start: Position, end: Position }} Range
 * @typedef {{ range: Range, newText: string }} TextEdit
 * @typedef {{ changes: Record<string, TextEdit[]> }} WorkspaceEdit
 */

/** @param {Position} position */
const plain = ({ line, character }) => ({ line, character });
/** @param {Range} range */
const toRange = ({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character);
/** @param {{ uri: string, range: Range }} location */
const toLocation = ({ uri, range }) => new vscode.Location(vscode.Uri.parse(uri), toRange(range));

/** @param {WorkspaceEdit} edit */
function toEdit({ changes }) {
  const edit = new vscode.WorkspaceEdit();
  for (const [uri, edits] of Object.entries(changes)) {
    for (const { range, newText } of edits) edit.replace(vscode.Uri.parse(uri), toRange(range), newText);
  }
  return edit;
}

/**
 * @param {string} program
 * @param {{ dispose(): unknown }[]} subscriptions
 */
exports.startLanguageServer = async (program, subscriptions) => {
  const problems = vscode.languages.createDiagnosticCollection("spectris");
  /** @param {{ range: Range, message: string, severity: number }} found */
  const toDiagnostic = ({ range, message, severity }) => new vscode.Diagnostic(toRange(range), message, severity - 1);
  const server = new Connection(
    program,
    {
      "textDocument/publishDiagnostics": (it) =>
        problems.set(vscode.Uri.parse(it.uri), it.diagnostics.map(toDiagnostic)),
      "window/showMessage": (it) => vscode.window.showWarningMessage(it.message),
      "workspace/applyEdit": async (it) => ({ applied: await vscode.workspace.applyEdit(toEdit(it.edit)) }),
    },
    (error) =>
      vscode.window.showErrorMessage(`spectris: ${error.message}. Set spectris.path to the spectris executable.`),
  );
  subscriptions.push(problems, server);
  const { capabilities } = await server.request("initialize", { processId: process.pid, capabilities: {} });
  server.notify("initialized", {});
  subscriptions.push(...followDocuments(server), ...features(server, capabilities));
};

/** @param {InstanceType<typeof Connection>} server */
function followDocuments(server) {
  /** @type {(method: string, document: vscode.TextDocument) => void} */
  const tell = (method, document) => {
    if (document.languageId !== LANGUAGE) return;
    const [uri, version, text] = [document.uri.toString(), document.version, document.getText()];
    const params =
      method === "didChange"
        ? { textDocument: { uri, version }, contentChanges: [{ text }] }
        : { textDocument: { uri, version, text, languageId: LANGUAGE } };
    server.notify(`textDocument/${method}`, params);
  };
  for (const document of vscode.workspace.textDocuments) tell("didOpen", document);
  return [
    vscode.workspace.onDidOpenTextDocument((document) => tell("didOpen", document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => tell("didChange", document)),
    vscode.workspace.onDidCloseTextDocument((document) => tell("didClose", document)),
  ];
}

/**
 * @param {InstanceType<typeof Connection>} server
 * @param {{ semanticTokensProvider: { legend: { tokenTypes: string[] } }, executeCommandProvider: { commands: string[] } }} capabilities
 */
function features(server, capabilities) {
  const { languages } = vscode;
  /** @type {(method: string, document: vscode.TextDocument, position?: Position, more?: object) => Promise<any>} */
  const ask = (method, document, position, more) =>
    server.request(`textDocument/${method}`, {
      textDocument: { uri: document.uri.toString() },
      position: position && plain(position),
      ...more,
    });
  /** @type {(...question: Parameters<typeof ask>) => Promise<any[]>} */
  const askForList = ask;
  /** @type {(command: string, ...given: unknown[]) => Promise<unknown>} */
  const execute = (command, ...given) => server.request("workspace/executeCommand", { command, arguments: given });

  return [
    ...capabilities.executeCommandProvider.commands.map((command) =>
      vscode.commands.registerCommand(command, (...given) => execute(command, ...given)),
    ),
    languages.registerDocumentSemanticTokensProvider(
      LANGUAGE,
      {
        provideDocumentSemanticTokens: async (document) =>
          new vscode.SemanticTokens(new Uint32Array((await ask("semanticTokens/full", document)).data)),
      },
      new vscode.SemanticTokensLegend(capabilities.semanticTokensProvider.legend.tokenTypes),
    ),
    languages.registerCompletionItemProvider(
      LANGUAGE,
      {
        provideCompletionItems: async (document, position) =>
          (await askForList("completion", document, position)).map(({ textEdit, kind, ...shown }) => ({
            ...shown,
            kind: kind - 1,
            range: toRange(textEdit.range),
          })),
      },
      "@",
    ),
    languages.registerHoverProvider(LANGUAGE, {
      async provideHover(document, position) {
        const hover = await ask("hover", document, position);
        return hover && new vscode.Hover(new vscode.MarkdownString(hover.contents.value), toRange(hover.range));
      },
    }),
    languages.registerDefinitionProvider(LANGUAGE, {
      async provideDefinition(document, position) {
        const location = await ask("definition", document, position);
        return location && toLocation(location);
      },
    }),
    languages.registerReferenceProvider(LANGUAGE, {
      provideReferences: async (document, position, context) =>
        (await askForList("references", document, position, { context })).map(toLocation),
    }),
    languages.registerDocumentHighlightProvider(LANGUAGE, {
      provideDocumentHighlights: async (document, position) =>
        (await askForList("documentHighlight", document, position)).map(
          ({ range, kind }) => new vscode.DocumentHighlight(toRange(range), kind - 1),
        ),
    }),
    languages.registerDocumentSymbolProvider(LANGUAGE, {
      provideDocumentSymbols: async (document) =>
        (await askForList("documentSymbol", document)).map(
          (it) =>
            new vscode.DocumentSymbol(it.name, it.detail, it.kind - 1, toRange(it.range), toRange(it.selectionRange)),
        ),
    }),
    languages.registerRenameProvider(LANGUAGE, {
      prepareRename: async (document, position) => toRange(await ask("prepareRename", document, position)),
      provideRenameEdits: async (document, position, newName) =>
        toEdit(await ask("rename", document, position, { newName })),
    }),
    languages.registerCodeActionsProvider(LANGUAGE, {
      async provideCodeActions(document, { start, end }, { only }) {
        const range = { start: plain(start), end: plain(end) };
        const actions = await askForList("codeAction", document, undefined, { range });
        // Offer renumbering only on request or for a selection of several lines. It is always possible, so VS Code
        // would otherwise show a light bulb on every line.
        return actions
          .filter(({ edit }) => edit || only || start.line !== end.line)
          .map((action) =>
            action.edit
              ? { ...action, kind: vscode.CodeActionKind.QuickFix, edit: toEdit(action.edit) }
              : { ...action, kind: vscode.CodeActionKind.RefactorRewrite },
          );
      },
    }),
  ];
}

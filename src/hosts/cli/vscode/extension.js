// The extension for VS Code. It starts `spectris dap` and `spectris lsp`, which do all the work.

const fs = require("node:fs");
const vscode = require("vscode");
const { LANGUAGE, startLanguageServer } = require("./language.js");

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  /** @type {string} */
  const maker = context.extension.packageJSON.spectrisProgram;
  const program = () =>
    vscode.workspace.getConfiguration("spectris").get("path", "") || (fs.existsSync(maker) ? maker : "spectris");

  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("spectris", {
      createDebugAdapterDescriptor: (session) =>
        new vscode.DebugAdapterExecutable(program(), ["dap"], { cwd: session.workspaceFolder?.uri.fsPath }),
    }),
    vscode.debug.registerDebugConfigurationProvider("spectris", {
      // With no launch.json the configuration is empty, and F5 runs the listing that is on show.
      resolveDebugConfiguration(_, configuration) {
        const document = vscode.window.activeTextEditor?.document;
        if (configuration.request || document?.languageId !== LANGUAGE) return configuration;
        const listing = { type: "spectris", request: "launch", name: "Run this listing", run: true };
        return { ...configuration, ...listing, program: document.uri.fsPath };
      },
    }),
    // By default, VS Code drops the `$` from the name under the pointer, and so shows another variable's value.
    vscode.languages.registerEvaluatableExpressionProvider(LANGUAGE, {
      provideEvaluatableExpression(document, position) {
        const range = document.getWordRangeAtPosition(position, /\b[a-z][a-z\d]*[$(]?/i);
        return range && new vscode.EvaluatableExpression(range, document.getText(range).replace("(", "()"));
      },
    }),
  );
  await startLanguageServer(program(), context.subscriptions);
};

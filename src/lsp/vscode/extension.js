"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function deactivate() {
  const running = client;
  client = undefined;
  if (running && running.needsStop()) await running.dispose();
}

/**
 * @param {vscode.FileSystemWatcher} specs
 * @returns {Promise<void>}
 */
async function restart(specs) {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("pagoda");
  const command = settings.get("path", "pagoda");
  /** @type {string[]} */
  const flags = settings.get("arguments", []);
  client = new LanguageClient(
    "pagoda",
    "Pagoda",
    { command, args: ["lsp", ...flags] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "pagoda" })),
      synchronize: { fileEvents: specs },
    },
  );
  try {
    await client.start();
  } catch (error) {
    vscode.window.showErrorMessage(`Could not start ${command}. Install pagoda, or set pagoda.path. ${error}`);
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  const specs = vscode.workspace.createFileSystemWatcher("**/*.pgd");
  context.subscriptions.push(
    specs,
    vscode.commands.registerCommand("pagoda.restart", () => restart(specs)),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("pagoda") && restart(specs)),
  );
  return restart(specs);
}

module.exports = { activate, deactivate };

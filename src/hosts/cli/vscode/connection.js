// Exchanges JSON-RPC messages with a language server, through its standard input and output.

const { spawn } = require("node:child_process");

const HEADER_END = "\r\n\r\n";

exports.Connection = class Connection {
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #awaited = new Map();
  #requestsSent = 0;
  #unread = Buffer.alloc(0);
  /** @type {Error | undefined} */
  #ending;
  #server;
  #handlers;

  /**
   * @param {string} program
   * @param {Record<string, (params: any) => unknown>} handlers what to do with each of the server's messages
   * @param {(error: Error) => void} onEnd
   */
  constructor(program, handlers, onEnd) {
    this.#handlers = handlers;
    this.#server = spawn(program, ["lsp"], { stdio: ["pipe", "pipe", "ignore"] });
    const end = (/** @type {Error} */ error) => {
      if (!this.#ending) onEnd(error);
      this.#ending = error;
      for (const { reject } of this.#awaited.values()) reject(error);
    };
    this.#server.on("error", end).on("exit", () => end(new Error("the language server has ended")));
    this.#server.stdin.on("error", end);
    this.#server.stdout.on("data", (bytes) => this.#read(bytes));
  }

  /** @type {(method: string, params: object) => Promise<any>} */
  request(method, params) {
    if (this.#ending) return Promise.reject(this.#ending);
    const id = ++this.#requestsSent;
    this.#send({ id, method, params });
    return new Promise((resolve, reject) => this.#awaited.set(id, { resolve, reject }));
  }

  /** @type {(method: string, params: object) => void} */
  notify(method, params) {
    this.#send({ method, params });
  }

  dispose() {
    this.#ending = new Error("the extension has been closed");
    this.#server.stdin.end();
  }

  /** @param {object} message */
  #send(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    if (!this.#ending) this.#server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}${HEADER_END}${body}`);
  }

  /** @param {Buffer} bytes */
  #read(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    for (let header = this.#unread.indexOf(HEADER_END); header >= 0; header = this.#unread.indexOf(HEADER_END)) {
      const start = header + HEADER_END.length;
      const end = start + Number(/\d+/.exec(this.#unread.toString("ascii", 0, header)));
      if (this.#unread.length < end) return;
      this.#receive(JSON.parse(this.#unread.toString("utf8", start, end)));
      this.#unread = this.#unread.subarray(end);
    }
  }

  /** @param {{ id?: number, method?: string, params?: unknown, result?: unknown, error?: { message: string } }} message */
  async #receive({ id, method, params, result, error }) {
    if (method) {
      const answer = await this.#handlers[method]?.(params);
      if (id !== undefined) this.#send({ id, result: answer ?? null });
    } else if (id !== undefined) {
      const awaited = this.#awaited.get(id);
      this.#awaited.delete(id);
      if (error) awaited?.reject(new Error(error.message));
      else awaited?.resolve(result);
    }
  }
};

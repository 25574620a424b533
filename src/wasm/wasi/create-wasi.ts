import type { WasmInstance } from "../api/interface.ts";
import { InstanceBase } from "../api/namespace.ts";
import type { AnyFunction } from "../host-api.ts";
import { checkOptionNames } from "../options.ts";
import { descriptorCalls } from "./descriptor-calls.ts";
import { Errno, Failure } from "./errno.ts";
import { FileType, type Node } from "./file-system.ts";
import { pathCalls } from "./path-calls.ts";
import { type Descriptor, Process } from "./process.ts";
import { ProcessExit, processCalls } from "./process-calls.ts";

type Content = string | Uint8Array;

export interface WasiOptions {
  /** The first is the program's name. */
  args?: readonly string[];
  env?: Readonly<Record<string, string>>;
  /** All of the input, or a function that gives the next piece of it, and null or an empty piece at the end. */
  stdin?: Content | (() => Content | null);
  /** Each receives the bytes as they are written. Without one, they are kept for `wasi.stdout` or `wasi.stderr`. */
  stdout?: (chunk: Uint8Array) => void;
  stderr?: (chunk: Uint8Array) => void;
  /** Contents by path. A path that ends in `/` is an empty directory. */
  files?: Readonly<Record<string, Content>>;
}

export interface Wasi {
  readonly imports: { readonly wasi_snapshot_preview1: Record<string, (...values: never[]) => unknown> };
  /** Runs a command, and returns its exit status. */
  start(instance: WasmInstance): number;
  /** Prepares a reactor, whose exports may then be called. */
  initialize(instance: WasmInstance): void;
  /** A copy of every file, by absolute path. */
  readonly files: Record<string, Uint8Array>;
  /** What was written to a stream that has no function of its own, as text. */
  readonly stdout: string;
  readonly stderr: string;
}

function toBytes(content: unknown, name: string): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  throw new TypeError(`${name} must be a string or a Uint8Array`);
}

function entriesOf(record: unknown, name: string): [string, unknown][] {
  if (typeof record === "object" && record !== null && !(Symbol.iterator in record)) return Object.entries(record);
  throw new TypeError(`${name} must be a plain object`);
}

function checkText(text: unknown, name: string): string {
  if (typeof text === "string" && !text.includes("\0")) return text;
  throw new TypeError(`${name} must be a string without NUL characters`);
}

function addFiles({ files }: Process, contents: unknown): void {
  for (const [path, content] of entriesOf(contents, "files")) {
    const name = `files[${JSON.stringify(path)}]`;
    try {
      files.add(path, path.endsWith("/") ? null : toBytes(content, name));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new TypeError(`${name} is not a valid path, or clashes with another`);
    }
  }
}

function openStream(process: Process, stream: Pick<Descriptor, "readable" | "pull" | "push">): Node {
  const node = process.files.createNode(FileType.Unknown);
  // The host can still read the stream once the guest has closed it.
  node.links = 1;
  process.open({ ...stream, node, writable: !stream.readable, position: 0, flags: 0 });
  return node;
}

function openInput(process: Process, stdin: WasiOptions["stdin"] = ""): void {
  if (typeof stdin === "function") openStream(process, { readable: true, pull: () => toBytes(stdin() ?? "", "stdin") });
  else process.files.write(openStream(process, { readable: true }), 0, toBytes(stdin, "stdin"));
}

function openOutput(process: Process, push: WasiOptions["stdout"], name: string): Node {
  if (push !== undefined && typeof push !== "function") throw new TypeError(`${name} must be a function`);
  return openStream(process, { readable: false, push });
}

/** WASI preview 1 over a file system in memory, for one instance. Nothing of the host is reachable through it. */
export function createWasi(options: WasiOptions = {}): Wasi {
  checkOptionNames(options, ["args", "env", "stdin", "stdout", "stderr", "files"]);
  const { args = [], env = {}, files = {} } = options;
  if (!Array.isArray(args)) throw new TypeError("args must be an array of strings");
  const checkedArgs = args.map((text, index) => checkText(text, `args[${index}]`));
  const environment = entriesOf(env, "env").map(([name, value]) => `${name}=${checkText(value, `env.${name}`)}`);

  const process = new Process();
  openInput(process, options.stdin);
  const stdout = openOutput(process, options.stdout, "stdout");
  const stderr = openOutput(process, options.stderr, "stderr");
  process.open({ node: process.files.root, readable: true, writable: false, position: 0, flags: 0, isPreopen: true });
  addFiles(process, files);

  let exit: ProcessExit | null = null;
  const asImport =
    (call: AnyFunction): AnyFunction =>
    (...values: (number | bigint)[]): Errno => {
      // A handler in the guest may catch the exit. Nothing that it does afterwards has any effect.
      if (exit !== null) throw exit;
      try {
        call(...values.map((value) => (typeof value === "number" ? value >>> 0 : value)));
        return Errno.Success;
      } catch (error) {
        if (error instanceof Failure) return error.errno;
        if (error instanceof ProcessExit) exit = error;
        throw error;
      }
    };
  const calls = {
    ...processCalls(process, checkedArgs, environment),
    ...descriptorCalls(process),
    ...pathCalls(process),
  };
  const imports = Object.entries(calls).map(([name, call]) => [name, asImport(call as AnyFunction)]);

  const bind = (instance: WasmInstance): void => {
    if (process.isBound) throw new Error("A WASI object serves one instance, once: create another");
    const memory = instance?.exports?.memory;
    if (memory?.buffer === undefined) throw new TypeError('Expected an instance that exports its memory as "memory"');
    process.bind(memory, InstanceBase.stateOf(instance));
  };

  return {
    imports: { wasi_snapshot_preview1: Object.fromEntries(imports) },
    start(instance: WasmInstance): number {
      if (typeof instance?.exports?._start !== "function") {
        throw new TypeError('Expected an instance of a WASI command, which exports a function "_start"');
      }
      bind(instance);
      try {
        instance.exports._start();
      } catch (error) {
        if (exit === null) throw error;
      }
      return exit?.status ?? 0;
    },
    initialize(instance: WasmInstance): void {
      bind(instance);
      instance.exports._initialize?.();
    },
    get files(): Record<string, Uint8Array> {
      return process.files.snapshot(process.memoryLimit);
    },
    get stdout(): string {
      return new TextDecoder().decode(stdout.content);
    },
    get stderr(): string {
      return new TextDecoder().decode(stderr.content);
    },
  };
}

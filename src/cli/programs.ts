// `tappet run` and `tappet eval`.
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { compileModule } from "../bytecode/compile.ts";
import { LogBuffer } from "../sandbox/console/log-buffer.ts";
import { languageOf } from "../sandbox/options.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { defaultTick, Script } from "../sandbox/script.ts";
import type { SandboxOptions } from "../sandbox/types.ts";
import { enableCommonJs } from "./commonjs.ts";
import { displayPath, FileModules } from "./file-modules.ts";
import { decodeText, readProgram, realFolder, STANDARD_INPUT } from "./files.ts";
import { type Flags, limitsOf } from "./flags.ts";
import { javaScriptListener } from "./observers.ts";
import { finish, printLine } from "./report.ts";
import type { Status } from "./status.ts";

const WASM_MAGIC = [0x00, 0x61, 0x73, 0x6d];

export function sandboxOptionsOf(flags: Flags, modules: FileModules): SandboxOptions {
  return { limits: limitsOf(flags), tier: flags.tier, modules, compiler: { onEvent: javaScriptListener(flags) } };
}

/** As Node decides for a file with no type of its own: it is a module if it declares an import or an export. */
function isModule(filename: string, text: string): boolean {
  if (/\.m[jt]s$/i.test(filename)) return true;
  if (!/^\s*(?:import|export)\b/m.test(text)) return false;
  try {
    const language = languageOf({ filename }, "ts");
    const { requests, exports } = compileModule(text, { filename, language, tick: defaultTick() });
    return requests.length + exports.size > 0;
  } catch {
    // Running it as a script either works, as with a top-level `return`, or reports the fault.
    return false;
  }
}

async function execute(
  flags: Flags,
  options: SandboxOptions,
  start: (sandbox: Sandbox) => Promise<unknown>,
): Promise<Status> {
  const logs = new LogBuffer();
  const sandbox = new Sandbox({ ...options, console: flags.json ? (level, text) => logs.add(level, text) : printLine });
  const outcome = await start(sandbox).then(
    (value) => ({ ok: true, value, error: undefined }),
    (error: unknown) => ({ ok: false, value: undefined, error }),
  );
  const usage = flags.json || flags.stats ? sandbox.usage : {};
  return finish({ ...outcome, logs: logs.finish(), usage }, flags);
}

function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    // It was read, so it is a pipe such as /dev/fd/63.
    return path;
  }
}

export async function runFile(path: string, args: string[], flags: Flags): Promise<number> {
  const bytes = await readProgram(path);
  const isPiped = path === STANDARD_INPUT;
  if (/\.wasm$/i.test(path) || WASM_MAGIC.every((byte, index) => bytes[index] === byte)) {
    const { runWasm } = await import("./wasm-programs.ts");
    return runWasm(path, bytes, args, flags);
  }
  const filename = isPiped ? "<stdin>" : displayPath(realPathOf(path));
  const text = decodeText(isPiped ? "standard input" : path, bytes);
  const modules = new FileModules(realFolder(flags.root ?? dirname(filename)), { id: filename, text });
  const result = flags.json === true;
  return execute(flags, { ...sandboxOptionsOf(flags, modules), globals: { args } }, async (sandbox) => {
    if (/\.c[jt]s$/i.test(filename)) enableCommonJs(sandbox, modules, filename);
    else if (isModule(filename, text)) return sandbox.import(filename, { result });
    return sandbox.run(text, { filename, result });
  });
}

export function evaluateCode(code: string, flags: Flags): Promise<Status> {
  const modules = new FileModules(realFolder(flags.root ?? "."));
  return execute(flags, sandboxOptionsOf(flags, modules), async (sandbox) => {
    const value = await sandbox.run(asExpression(code), { filename: "<eval>", result: flags.json ? true : "text" });
    if (!flags.json) printLine("log", value);
    return value;
  });
}

/** At a prompt, `{ a: 1 }` means an object and not a block. */
export function asExpression(code: string): string {
  if (!/^\s*\{/.test(code) || !code.trimEnd().endsWith("}")) return code;
  try {
    return new Script(`(${code})`, { language: "ts" }).source;
  } catch {
    return code;
  }
}

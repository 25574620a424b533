import { inspect } from "node:util";
import { decodeModule } from "../../src/wasm/binary/decode-module.ts";
import type { ModuleInfo } from "../../src/wasm/binary/module.ts";
import { TypeRegistry } from "../../src/wasm/binary/type-registry.ts";
import { hostWebAssembly } from "../../src/wasm/host-api.ts";
import {
  type Backend,
  createWebAssembly,
  type WasmInstance,
  type WasmModule,
  type WebAssemblyNamespace,
} from "../../src/wasm.ts";
import { assemble } from "./assemble.ts";
import { Constants, isNumeric } from "./constants.ts";
import { ExactCaller, type ExactValue, toBits } from "./exact-call.ts";
import { type List, lists, parseScript, stringBytes, words } from "./script-text.ts";

export interface ScriptResult {
  total: number;
  readonly failures: { readonly line: number; readonly message: string }[];
  /** Whether the host's own engine refuses a module that the script defines. */
  beyondHost: boolean;
}

interface Definition {
  readonly module: WasmModule;
  readonly info: ModuleInfo;
}

interface Instantiated {
  readonly instance: WasmInstance;
  readonly info: ModuleInfo;
}

const MODULE_FIELDS = /^(type|rec|import|func|table|memory|global|tag|export|start|elem|data)$/;
const LATEST = "";
const SPECTEST = `(module
  (func (export "print")) (func (export "print_i32") (param i32)) (func (export "print_i64") (param i64))
  (func (export "print_f32") (param f32)) (func (export "print_f64") (param f64))
  (func (export "print_i32_f32") (param i32 f32)) (func (export "print_f64_f64") (param f64 f64))
  (global (export "global_i32") i32 (i32.const 666)) (global (export "global_i64") i64 (i64.const 666))
  (global (export "global_f32") f32 (f32.const 666.6)) (global (export "global_f64") f64 (f64.const 666.6))
  (table (export "table") 10 20 funcref) (memory (export "memory") 1 2))`;

function nameIn(list: List): string | undefined {
  return words(list).find((word) => word.startsWith("$"));
}

function stringsIn(list: List): Buffer[] {
  return words(list)
    .filter((word) => word.startsWith('"'))
    .map(stringBytes);
}

async function moduleBytes(module: List): Promise<Uint8Array> {
  if (words(module).includes("binary")) return Buffer.concat(stringsIn(module));
  if (words(module).includes("quote")) return assemble(stringsIn(module).join(" "));
  return assemble(module.text.replace(/^\(module\s+definition/, "(module"));
}

/** Runs one script in a namespace of its own, through the public interface. */
export async function runScript(source: string, backend: Backend): Promise<ScriptResult> {
  let commands = parseScript(source);
  if (commands.length > 0 && MODULE_FIELDS.test(commands[0].head)) commands = parseScript(`(module ${source}\n)`);
  const runner = new ScriptRunner(backend, await Constants.read(commands));
  await runner.defineSpectest();
  const { result } = runner;
  for (const command of commands) {
    // These test the assembler.
    if (command.head === "assert_malformed" && !words(lists(command.items)[0]).includes("binary")) continue;
    result.total++;
    try {
      await runner.run(command);
    } catch (error) {
      result.failures.push({ line: command.line, message: String(error).split("\n")[0] });
    }
  }
  return result;
}

class ScriptRunner {
  readonly result: ScriptResult = { total: 0, failures: [], beyondHost: false };
  private readonly wasm: WebAssemblyNamespace;
  private readonly constants: Constants;
  private readonly registry = new TypeRegistry();
  private readonly caller: ExactCaller;
  private readonly definitions = new Map<string, Definition>();
  private readonly instances = new Map<string, Instantiated>();
  private readonly registered = new Map<string, object>();
  private readonly hostValues = new Map<string, object>();

  constructor(backend: Backend, constants: Constants) {
    this.wasm = createWebAssembly({ backend, limits: { memoryBytes: Infinity, timeoutMs: 60_000 } });
    this.constants = constants;
    this.caller = new ExactCaller(this.wasm, this.registry);
  }

  async defineSpectest(): Promise<void> {
    const { wasm } = this;
    this.registered.set("spectest", {
      ...(await wasm.instantiate(await assemble(SPECTEST))).instance.exports,
      table64: new wasm.Table({ address: "i64", element: "anyfunc", initial: 10n, maximum: 20n }),
      shared_memory: new wasm.Memory({ initial: 1, maximum: 2, shared: true }),
    });
  }

  async run(command: List): Promise<void> {
    const { wasm } = this;
    const [subject, ...expected] = lists(command.items);
    switch (command.head) {
      case "module":
        return this.module(command);
      case "register":
        this.registered.set(stringsIn(command)[0].toString(), this.instanceFor(command).instance.exports);
        return;
      case "invoke":
      case "get":
        await this.perform(command, command.text.includes("nan"));
        return;
      case "assert_return": {
        const values = await this.perform(subject, /const[^)]*nan/.test(command.text));
        const matched = await Promise.all(expected.map((pattern, index) => this.matches(pattern, values[index])));
        if (values.length === expected.length && !matched.includes(false)) return;
        const shown = values.map((value) => (typeof value === "bigint" ? `0x${value.toString(16)}` : inspect(value)));
        throw new Error(`Expected ${expected.map(({ text }) => text).join(" ")}, got ${shown.join(" ")}`);
      }
      case "assert_trap":
      case "assert_uninstantiable":
        return this.expectError(wasm.RuntimeError, () => this.perform(subject, false));
      case "assert_exhaustion":
        return this.expectError(RangeError, () => this.perform(subject, false));
      case "assert_exception":
        return this.expectError(wasm.Exception, () => this.perform(subject, false));
      case "assert_unlinkable":
        return this.expectError(wasm.LinkError, () => this.perform(subject, false));
      case "assert_invalid":
      case "assert_malformed": {
        const bytes = await moduleBytes(subject);
        if (wasm.validate(bytes)) throw new Error(`The module is accepted, despite "${stringsIn(command)[0]}"`);
        return this.expectError(wasm.CompileError, () => wasm.compile(bytes));
      }
      default:
        throw new Error(`The runner has no ${command.head} command`);
    }
  }

  private async expectError(wanted: new (...values: never[]) => object, action: () => Promise<unknown>): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (error instanceof wanted) return;
      throw new Error(`Expected a ${wanted.name}, got ${error}`);
    }
    throw new Error(`Expected a ${wanted.name}, but nothing was thrown`);
  }

  private async module(command: List): Promise<void> {
    const [form, ...names] = words(command);
    const name = nameIn(command) ?? LATEST;
    if (form !== "definition") this.instances.delete(LATEST);
    const definition = form === "instance" ? this.definitions.get(names[1] ?? LATEST) : await this.define(command);
    if (definition === undefined) throw new Error("The module was never defined");
    if (form !== "instance") this.definitions.set(LATEST, definition).set(name, definition);
    if (form === "definition") return;
    const instantiated = this.instantiate(definition);
    this.instances.set(LATEST, instantiated).set(name, instantiated);
  }

  private async define(module: List): Promise<Definition> {
    const bytes = await moduleBytes(module);
    if (hostWebAssembly?.validate(bytes) !== true) this.result.beyondHost = true;
    return { module: new this.wasm.Module(bytes), info: decodeModule(bytes, this.registry) };
  }

  /** An unknown module name is an empty module, so that it fails to link as an unknown field does. */
  private instantiate({ module, info }: Definition): Instantiated {
    const imports = Object.fromEntries(
      info.imports.map((entry) => [entry.module, this.registered.get(entry.module) ?? {}]),
    );
    return { instance: new this.wasm.Instance(module, imports), info };
  }

  private instanceFor(action: List): Instantiated {
    const instantiated = this.instances.get(nameIn(action) ?? LATEST);
    if (instantiated === undefined) throw new Error("The module was never instantiated");
    return instantiated;
  }

  private async perform(action: List, hasNaN: boolean): Promise<ExactValue[]> {
    if (action.head === "module") {
      this.instantiate(await this.define(action));
      return [];
    }
    const { instance, info } = this.instanceFor(action);
    const name = stringsIn(action)[0].toString();
    const index = info.exports.find((entry) => entry.name === name)?.index;
    if (index === undefined) throw new Error(`There is no export named ${name}`);
    if (action.head === "get") return [toBits(instance.exports[name].value, info.globals[index].type)];
    const values = lists(action.items).map((constant) => this.valueOf(constant));
    return this.caller.call(instance.exports[name], info.functions[index], values, hasNaN);
  }

  private valueOf(constant: List): ExactValue {
    if (isNumeric(constant)) return this.constants.bitsOf(constant);
    if (constant.head === "ref.null") return null;
    const [id] = words(constant);
    const value = this.hostValues.get(id) ?? { id };
    this.hostValues.set(id, value);
    return value;
  }

  private async matches(pattern: List, value: ExactValue): Promise<boolean> {
    if (isNumeric(pattern)) return typeof value === "bigint" && this.constants.matches(pattern, value);
    switch (pattern.head) {
      case "either":
        return (await Promise.all(lists(pattern.items).map((choice) => this.matches(choice, value)))).includes(true);
      case "ref.null":
        return value === null;
      case "ref.func":
        return typeof value === "function";
      case "ref.extern":
      case "ref.host":
      case "ref.exn":
        return words(pattern).length === 0 ? value !== null : value === this.valueOf(pattern);
      default: {
        const test = `(ref.test (ref ${pattern.head.slice("ref.".length)}) (local.get 0))`;
        const bytes = await assemble(`(module (func (export "is") (param anyref) (result i32) ${test}))`);
        return (await this.wasm.instantiate(bytes)).instance.exports.is(value) === 1;
      }
    }
  }
}

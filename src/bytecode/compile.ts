// From source text to the template of its top level. Each of these throws a `SourceError` for a fault in the text.
import { analyze, type EvalSite, surroundingsOf } from "../syntax/analyze.ts";
import type { Program } from "../syntax/ast.ts";
import { type ModuleEntries, moduleEntriesOf } from "../syntax/module-entries.ts";
import { parseDirectEval, parseDynamicFunction, parseProgram, type Tree } from "../syntax/parse.ts";
import { createSource, type Goal, type Language, Source, type Tick } from "../syntax/source.ts";
import { guardingHostStack } from "../syntax/syntax-error.ts";
import type { FunctionTemplate } from "./function-code.ts";
import { emitProgram } from "./generator/programs.ts";
import { Template } from "./generator/template.ts";
import { slotOf } from "./generator/variables.ts";

export interface CompileOptions {
  readonly filename?: string;
  /** JavaScript by default. */
  readonly language?: Language;
  /** For `eval` and dynamic functions: what `import()` is relative to. */
  readonly referrer?: string;
  readonly tick?: Tick;
}

/** Immutable, so any number of sandboxes may share it. */
export interface CompiledScript {
  /** Its code returns the completion value. It is async only for the goal `run`, and only where the text needs that. */
  readonly template: FunctionTemplate;
  /** An estimate of the host memory that its text and summaries take. A census finds the same by itself. */
  readonly retainedBytes: number;
}

export interface CompiledModule extends CompiledScript, ModuleEntries {
  /** Where each imported or exported binding is in the module's scope. */
  readonly slots: ReadonlyMap<string, number>;
}

export type DynamicFunctionPrefix = "function" | "function*" | "async function" | "async function*";

function ignoreTicks(): void {}

function generate(
  tree: Tree<Program>,
  source: Source,
  goal: Goal,
  site: EvalSite | null,
  tick: Tick,
): { template: Template; retainedBytes: number } {
  const { top, escaping } = analyze(tree, source, goal, site, tick);
  const template = new Template(top, { tree, emit: (builder) => emitProgram(builder, tree.root, escaping) });
  template.compile(tick);
  return { template, retainedBytes: source.bytes };
}

function compileProgram(source: Source, goal: Goal, options: CompileOptions): CompiledScript {
  const { language = "js", tick = ignoreTicks } = options;
  return guardingHostStack(source, () =>
    generate(parseProgram(source, goal, language, tick), source, goal, null, tick),
  );
}

function sourceOf(text: string, options: CompileOptions): Source {
  return createSource(options.filename ?? "<anonymous>", text);
}

export function compileScript(text: string, options: CompileOptions = {}): CompiledScript {
  return compileProgram(sourceOf(text, options), "script", options);
}

/** A script that may also hold top-level `await`, `return` and `import`, and whose declarations replace earlier ones. */
export function compileRun(text: string, options: CompileOptions = {}): CompiledScript {
  return compileProgram(sourceOf(text, options), "run", options);
}

export function compileModule(text: string, options: CompileOptions = {}): CompiledModule {
  const source = sourceOf(text, options);
  const { language = "js", tick = ignoreTicks } = options;
  return guardingHostStack(source, () => {
    const tree = parseProgram(source, "module", language, tick);
    const { template, retainedBytes } = generate(tree, source, "module", null, tick);
    const slots = new Map<string, number>();
    for (const [name, variable] of template.summary.scope.variables) {
      if (variable.isCaptured) slots.set(name, slotOf(variable));
    }
    return { template, retainedBytes, slots, ...moduleEntriesOf(tree.root) };
  });
}

/** `site` is `null` for an indirect `eval`. The closure of a direct one must capture the scope at its site. */
export function compileEval(text: string, site: EvalSite | null, options: CompileOptions = {}): CompiledScript {
  const source = new Source(options.filename ?? "<eval>", text, options.referrer);
  if (site === null) return compileProgram(source, "eval", options);
  const { tick = ignoreTicks } = options;
  return guardingHostStack(source, () =>
    generate(parseDirectEval(source, surroundingsOf(site), tick), source, "eval", site, tick),
  );
}

/** A script whose completion value is the function. https://tc39.es/ecma262/#sec-createdynamicfunction */
export function compileDynamicFunction(
  prefix: DynamicFunctionPrefix,
  parameters: string,
  body: string,
  options: CompileOptions = {},
): CompiledScript {
  const head = `${prefix} anonymous(${parameters}\n) `;
  const source = new Source(options.filename ?? "<function>", `${head}{\n${body}\n}`, options.referrer);
  const { tick = ignoreTicks } = options;
  return guardingHostStack(source, () =>
    generate(parseDynamicFunction(source, head.length, tick), source, "function", null, tick),
  );
}

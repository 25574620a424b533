// From source text to the template of its top level. Each of these throws a `SourceError` for a fault in the text.

import { sampled } from "../process/samples.ts";
import { Analyzer, type EvalSite, surroundingsOf } from "../syntax/analyze.ts";
import type { Program } from "../syntax/ast.ts";
import { type ModuleEntries, moduleEntriesOf } from "../syntax/module-entries.ts";
import { parseDirectEval, parseDynamicFunction, parseProgram, type Tree } from "../syntax/parse.ts";
import type { Variable } from "../syntax/scopes.ts";
import { createSource, type Goal, type Language, Source, type Tick } from "../syntax/source.ts";
import { guardingHostStack } from "../syntax/syntax-error.ts";
import type { FunctionTemplate } from "./function-code.ts";
import { emitProgram } from "./generator/programs.ts";
import { Template } from "./generator/template.ts";
import { constancyOf, slotOf } from "./generator/variables.ts";
import type { Constancy } from "./opcodes.ts";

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
  readonly source: Source;
}

export interface CompiledModule extends CompiledScript, ModuleEntries {
  /** Where each imported or exported binding is in the module's scope. */
  readonly slots: ReadonlyMap<string, { readonly slot: number; readonly constancy: Constancy | Variable }>;
}

export type DynamicFunctionPrefix = "function" | "function*" | "async function" | "async function*";

function ignoreTicks(): void {}

function generate(tree: Tree<Program>, analyzer: Analyzer): CompiledScript & { template: Template } {
  const { top, escaping } = analyzer.finish(tree);
  const template = new Template(top, { tree, emit: (builder) => emitProgram(builder, tree.root, escaping) });
  template.compile(analyzer.tick);
  return { template, source: analyzer.source };
}

function compileProgram(source: Source, goal: Goal, options: CompileOptions): CompiledScript {
  const { language = "js", tick = ignoreTicks } = options;
  const analyzer = sampled(new Analyzer(source, goal, null, tick));
  return guardingHostStack(source, () => generate(parseProgram(analyzer, goal, language), analyzer));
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
    const analyzer = new Analyzer(source, "module", null, tick);
    const tree = parseProgram(analyzer, "module", language);
    const { template } = generate(tree, analyzer);
    const slots = new Map<string, { slot: number; constancy: Constancy | Variable }>();
    for (const variable of template.summary.scope.variables.values()) {
      if (variable.isCaptured) slots.set(variable.name, { slot: slotOf(variable), constancy: constancyOf(variable) });
    }
    return { template, source, slots, ...moduleEntriesOf(tree.root) };
  });
}

/** `site` is `null` for an indirect `eval`. The closure of a direct one must capture the scope at its site. */
export function compileEval(text: string, site: EvalSite | null, options: CompileOptions = {}): CompiledScript {
  const source = new Source(options.filename ?? "<eval>", text, options.referrer);
  if (site === null) return compileProgram(source, "eval", options);
  const analyzer = new Analyzer(source, "eval", site, options.tick ?? ignoreTicks);
  return guardingHostStack(source, () => generate(parseDirectEval(analyzer, surroundingsOf(site)), analyzer));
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
  const analyzer = new Analyzer(source, "function", null, options.tick ?? ignoreTicks);
  return guardingHostStack(source, () => generate(parseDynamicFunction(analyzer, head.length), analyzer));
}

import { sampled } from "../../process/samples.ts";
import type { Origin } from "../../syntax/parse.ts";
import { reparseFunction } from "../../syntax/reparse.ts";
import { FunctionForm, type FunctionSummary } from "../../syntax/scopes.ts";
import type { Tick } from "../../syntax/source.ts";
import { type FunctionCode, FunctionKind, type FunctionTemplate, type SourceFile } from "../function-code.ts";
import { fuelWeight } from "./assembler.ts";
import { Builder } from "./builder.ts";
import { recipeFor } from "./functions.ts";

const KINDS: Readonly<Record<FunctionForm, FunctionKind>> = {
  [FunctionForm.Normal]: FunctionKind.Normal,
  [FunctionForm.Arrow]: FunctionKind.Arrow,
  [FunctionForm.Method]: FunctionKind.Method,
  [FunctionForm.BaseConstructor]: FunctionKind.BaseConstructor,
  [FunctionForm.DerivedConstructor]: FunctionKind.DerivedConstructor,
  [FunctionForm.TopLevel]: FunctionKind.TopLevel,
  [FunctionForm.InstanceInitializer]: FunctionKind.Method,
  [FunctionForm.StaticInitializer]: FunctionKind.Method,
  [FunctionForm.StaticBlock]: FunctionKind.Method,
};

const UNITS_PER_FUNCTION = 600;

/** The part that sandboxes share. An `Executable` also counts its own tables. */
function bytesOf({ words, positions, registers, constants, sites }: FunctionCode): number {
  return (
    600 + words.byteLength + positions.byteLength + 8 * registers.length + 48 * constants.length + 16 * sites.length
  );
}

/** How to generate a function whose syntax tree is at hand. */
export interface Recipe {
  readonly tree: Origin;
  emit(builder: Builder): void;
}

export class Template implements FunctionTemplate {
  readonly name: string;
  readonly length: number;
  readonly kind: FunctionKind;
  readonly isStrict: boolean;
  readonly isGenerator: boolean;
  readonly isAsync: boolean;
  readonly source: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly summary: FunctionSummary;
  private recipe: Recipe | null;
  private code: FunctionCode | null = null;

  constructor(summary: FunctionSummary, recipe: Recipe | null, kind = KINDS[summary.form]) {
    this.name = summary.name;
    this.length = summary.length;
    this.kind = kind;
    this.isStrict = summary.isStrict;
    this.isGenerator = summary.isGenerator;
    this.isAsync = summary.isAsync;
    this.source = summary.unit.source;
    this.start = summary.start;
    this.end = summary.end;
    this.summary = summary;
    this.recipe = recipe;
  }

  compile(tick: Tick): FunctionCode {
    if (this.code !== null) return this.code;
    const pending: Template[] = [];
    const code = this.generate(tick, pending);
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) next.generate(tick, pending);
    return code;
  }

  /** Adds to `pending` the inner functions that must not keep the tree alive. If `tick` throws, nothing has changed. */
  private generate(tick: Tick, pending: Template[]): FunctionCode {
    const { summary } = this;
    const { tree, emit } = this.recipe ?? this.reparse(tick);
    tick(UNITS_PER_FUNCTION);
    const builder = sampled(new Builder(summary, tree, tick));
    emit(builder);
    builder.countWidth(builder.frameSize);
    const { words, positions, registers } = builder.assemble();
    const code: FunctionCode = {
      template: this,
      words,
      positions,
      registers,
      parameterCount: builder.parameterCount,
      firstConstantRegister: builder.frameSize,
      constants: builder.constants,
      sites: builder.sites,
      children: builder.children,
      handlers: builder.handlers,
      entryWeight: this.kind === FunctionKind.BuiltIn ? 0 : fuelWeight(builder.instructionCount),
      readsArguments: builder.readsArguments,
      hasArgumentsCallee: !summary.isStrict && summary.hasSimpleParameters,
      readsNewTarget: builder.readsNewTarget,
      expectedPropertyCount: (builder.thisProperties?.size ?? 0) + summary.fieldCount,
      sharesThis: builder.sharesThis,
    };
    this.code = code;
    this.recipe = null;
    summary.forgetInnerScopes();
    summary.unit.source.addCode(bytesOf(code));
    if (!tree.isKept) for (const child of builder.children) if (child.recipe !== null) pending.push(child);
    return code;
  }

  private reparse(tick: Tick): Recipe {
    const tree = reparseFunction(this.summary, tick);
    return recipeFor(tree, tree.root);
  }
}

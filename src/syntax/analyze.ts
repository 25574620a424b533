import { hasUseStrict } from "./analyze-functions.ts";
import { visitStatements } from "./analyze-statements.ts";
import type * as Ast from "./ast.ts";
import { Binder, type EscapingNames } from "./binder.ts";
import type { Surroundings, Tree } from "./parse.ts";
import { FunctionForm, FunctionSummary, type Scope, ScopeKind } from "./scopes.ts";
import type { Goal, Source, Tick } from "./source.ts";

/** The place of a direct `eval`. */
export interface EvalSite {
  readonly scope: Scope;
  readonly isStrict: boolean;
}

export interface Analysis {
  readonly top: FunctionSummary;
  readonly escaping: EscapingNames;
}

const BYTES_PER_KEPT_CHARACTER = 40;
const BYTES_PER_SCOPE = 350;
const BYTES_PER_VARIABLE = 170;
/** One that is generated with its parent has bytecode whether or not it ever runs. */
const BYTES_PER_EAGER_FUNCTION = 1200;
const BYTES_PER_FUNCTION = 500;

function isModuleItem({ type }: Ast.BodyItem): boolean {
  return type === "ImportDeclaration" || type.startsWith("Export");
}

/** Finds every scope and variable of a program, inner functions included, and the errors that the parser leaves. */
export function analyze(
  tree: Tree<Ast.Program>,
  source: Source,
  goal: Goal,
  site: EvalSite | null,
  tick: Tick,
): Analysis {
  const { body, sourceType } = tree.root;
  const unit = { source, goal, hasModuleSyntax: sourceType === "module" };
  const isModule = goal === "module" || (goal === "run" && body.some(isModuleItem));
  const isStrict = isModule || site?.isStrict === true || hasUseStrict(body);
  const top = new FunctionSummary(unit, FunctionForm.TopLevel, site === null ? null : site.scope, isStrict);
  top.end = source.text.length;
  const binder = new Binder(tree, top, tick);
  if (goal === "function") binder.calledAtOnce = (body[0] as Ast.ExpressionStatement).expression;
  visitStatements(binder, body);
  if (goal === "function") top.children[0].name = "anonymous";
  binder.finish();

  let bytes = tree.isKept ? source.text.length * BYTES_PER_KEPT_CHARACTER : 0;
  for (const { variables, kind, owner } of binder.scopes) {
    bytes += BYTES_PER_SCOPE + variables.size * BYTES_PER_VARIABLE;
    if (kind === ScopeKind.Function) bytes += owner.isEager ? BYTES_PER_EAGER_FUNCTION : BYTES_PER_FUNCTION;
  }
  source.summaryBytes = bytes;
  return { top, escaping: binder.escaping };
}

export function surroundingsOf({ scope, isStrict }: EvalSite): Surroundings {
  const { form, home } = scope.owner.thisOwner;
  const privateNames = new Set<string>();
  for (let outer: Scope | null = scope; outer !== null; outer = outer.parent) {
    if (outer.classFunctions === null) continue;
    for (const name of outer.variables.keys()) if (name.startsWith("#")) privateNames.add(name);
  }
  return {
    isStrict,
    inFunction: form !== FunctionForm.TopLevel,
    inMethod: home !== null,
    inDerivedConstructor: form === FunctionForm.DerivedConstructor,
    privateNames: [...privateNames],
  };
}

import { hasUseStrict } from "./analyze-functions.ts";
import { visitStatement } from "./analyze-statements.ts";
import type * as Ast from "./ast.ts";
import { Binder, type EscapingNames } from "./binder.ts";
import type { Listener, Origin, Surroundings, Tree } from "./parse.ts";
import { FunctionForm, FunctionSummary, type Scope, ScopeKind } from "./scopes.ts";
import type { Goal, Source, Tick } from "./source.ts";
import { SourceError } from "./syntax-error.ts";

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

/** How far the analysis has got in one reading of the text. */
interface Progress {
  readonly body: readonly Ast.BodyItem[];
  readonly binder: Binder;
  visited: number;
  /** It waits until the text has parsed, since the parser's own errors come first. */
  fault: SourceError | null;
}

/**
 * Finds every scope and variable of a program, inner functions included, and the errors that the parser leaves. It takes
 * each statement as soon as that is parsed, and drops the bodies of its functions, so a large tree never exists whole.
 */
export class Analyzer implements Listener {
  readonly source: Source;
  readonly tick: Tick;
  private readonly goal: Goal;
  private readonly site: EvalSite | null;
  private progress: Progress | null = null;

  constructor(source: Source, goal: Goal, site: EvalSite | null, tick: Tick) {
    this.source = source;
    this.goal = goal;
    this.site = site;
    this.tick = tick;
  }

  onStatements(body: readonly Ast.BodyItem[], origin: Origin): void {
    this.advance(body, origin, this.goal === "module");
  }

  finish(tree: Tree<Ast.Program>): Analysis {
    const { binder, fault } = this.advance(tree.root.body, tree, tree.root.sourceType === "module");
    if (fault !== null) throw fault;
    const { top, scopes, escaping } = binder;
    if (this.goal === "function") top.children[0].name = "anonymous";
    binder.finish();

    let bytes = tree.isKept ? this.source.text.length * BYTES_PER_KEPT_CHARACTER : 0;
    for (const { variables, kind, owner } of scopes) {
      bytes += BYTES_PER_SCOPE + variables.size * BYTES_PER_VARIABLE;
      if (kind === ScopeKind.Function) bytes += owner.isEager ? BYTES_PER_EAGER_FUNCTION : BYTES_PER_FUNCTION;
    }
    this.source.summaryBytes = bytes;
    return { top, escaping };
  }

  /** Another list of statements means that the parser has started over. */
  private advance(body: readonly Ast.BodyItem[], origin: Origin, hasModuleSyntax: boolean): Progress {
    if (this.progress?.body !== body) {
      this.progress = { body, binder: this.createBinder(body, origin, hasModuleSyntax), visited: 0, fault: null };
    }
    const { progress } = this;
    try {
      while (progress.fault === null && progress.visited < body.length) {
        visitStatement(progress.binder, body[progress.visited++]);
      }
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      progress.fault = error;
    }
    return progress;
  }

  private createBinder(body: readonly Ast.BodyItem[], origin: Origin, hasModuleSyntax: boolean): Binder {
    const { source, goal, site } = this;
    const isModule = goal === "module" || (goal === "run" && body.some(isModuleItem));
    const isStrict = isModule || site?.isStrict === true || hasUseStrict(body);
    const outer = site === null ? null : site.scope;
    const unit = { source, goal, hasModuleSyntax, names: new Map<string, string>() };
    const top = new FunctionSummary(unit, FunctionForm.TopLevel, outer, isStrict);
    top.end = source.text.length;
    const binder = new Binder(origin, top, this.tick);
    if (goal === "function") binder.calledAtOnce = (body[0] as Ast.ExpressionStatement).expression;
    return binder;
  }
}

export function surroundingsOf({ scope, isStrict }: EvalSite): Surroundings {
  const { form, home } = scope.owner.thisOwner;
  const privateNames = new Set<string>();
  for (let outer: Scope | null = scope; outer !== null; outer = outer.parent) {
    if (outer.classFunctions === null) continue;
    for (const { name } of outer.variables.values()) if (name.startsWith("#")) privateNames.add(name);
  }
  return {
    isStrict,
    inFunction: form !== FunctionForm.TopLevel,
    inMethod: home !== null,
    inDerivedConstructor: form === FunctionForm.DerivedConstructor,
    privateNames: [...privateNames],
  };
}

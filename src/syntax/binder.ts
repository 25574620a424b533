import type * as Ast from "./ast.ts";
import type { Origin } from "./parse.ts";
import { PatternChecker } from "./pattern-checker.ts";
import {
  FunctionForm,
  FunctionSummary,
  Hidden,
  isArgumentsAlias,
  keyOf,
  MANY_WRITES,
  Scope,
  ScopeKind,
  type Variable,
  VariableKind,
} from "./scopes.ts";
import { MAX_NESTING, type Tick } from "./source.ts";
import { SourceError } from "./syntax-error.ts";

/** How a name is used. Bits above these hold the loop depth. */
export const enum Use {
  Read = 0,
  Write = 1,
  InExpression = 2,
  /** What is written is surely a primitive. */
  Primitive = 4,
  /** One of the forms of `arguments` that need no object. */
  ArgumentOp = 8,
  /** The write of a function declaration, which is needless if nothing else names the function. */
  Hoisted = 16,
  Exported = 32,
}
const LOOP_DEPTH_SHIFT = 6;
const NODES_PER_TICK = 256;
const UNITS_PER_NODE = 16;
const NODES_PER_SCOPE = 20;

/** The `var`-like names of a top level. A script or a sloppy `eval` declares them outside its own code. */
export interface EscapingNames {
  readonly variables: Set<string>;
  readonly functions: Set<string>;
  /** Functions in blocks, which become variables only where nothing is in the way. */
  readonly blockFunctions: Set<string>;
}

/** `[]` starts as a list of integers, and the host discards the code that first meets one. */
function listOfReferences<Item>(): Item[] {
  return [undefined as Item].slice(1);
}

/** The state of one scope analysis. Names are resolved at the end, when every hoisted declaration is known. */
export class Binder {
  readonly tree: Origin;
  readonly top: FunctionSummary;
  readonly scopes: Scope[];
  readonly escaping: EscapingNames = { variables: new Set(), functions: new Set(), blockFunctions: new Set() };
  scope: Scope;
  /** Class bodies are strict even inside a sloppy function. */
  isStrict: boolean;
  loopDepth = 0;
  /** Advances at each declaration and closure, in the order in which they run. */
  clock = 1;
  /** The node in the place of a callee, or of the `f` in `f.call(…)`. */
  calledAtOnce: Ast.BaseNode | null = null;

  private readonly tick: Tick;
  private nesting = 0;
  private nodesUntilTick = NODES_PER_TICK;
  private patternChecker: PatternChecker | null = null;
  private readonly pendingNames = listOfReferences<string>();
  private readonly pendingScopes = listOfReferences<Scope>();
  private readonly pendingUses: number[] = [];
  private readonly evalScopes: Scope[] = [];
  private readonly sloppyBlockFunctions: Variable[] = [];

  constructor(tree: Origin, top: FunctionSummary, tick: Tick) {
    this.tree = tree;
    this.top = top;
    this.tick = tick;
    this.scope = top.scope;
    this.scopes = [top.scope];
    this.isStrict = top.isStrict;
  }

  checkRegExp(node: Ast.RegExpLiteral): void {
    this.patternChecker ??= new PatternChecker(this.tick);
    const fault = this.patternChecker.faultOf(node.regex.pattern, node.regex.flags);
    if (fault !== null) throw this.error(fault, node);
  }

  error(message: string, node: Ast.BaseNode): SourceError {
    return new SourceError(message, this.top.unit.source, this.tree.offsets.inSource(node.start));
  }

  descend(node: Ast.BaseNode): void {
    if (++this.nesting > MAX_NESTING) throw this.error(`The code is nested more than ${MAX_NESTING} levels deep`, node);
    if (--this.nodesUntilTick <= 0) this.reportWork();
  }

  ascend(): void {
    this.nesting--;
  }

  /** Opens a scope that the generator will find by `node`. */
  openScope(kind: ScopeKind, node: Ast.BaseNode | null): Scope {
    const scope = new Scope(kind, this.scope, this.scope.owner);
    if (node !== null) scope.owner.addInnerScope(keyOf(this.tree, node), scope);
    this.enter(scope);
    return scope;
  }

  closeScope(scope: Scope): void {
    if (scope.parent !== null) this.scope = scope.parent;
  }

  createFunction(form: FunctionForm, node: Ast.BaseNode): FunctionSummary {
    const summary = new FunctionSummary(this.top.unit, form, this.scope, this.isStrict);
    summary.createdAt = this.clock++;
    summary.start = this.tree.offsets.inSource(node.start);
    summary.end = this.tree.offsets.inSource(node.end);
    this.scope.owner.children.push(summary);
    return summary;
  }

  /** The caller puts `scope`, `isStrict` and `loopDepth` back afterwards. */
  enterFunction(summary: FunctionSummary): void {
    this.isStrict = summary.isStrict;
    this.loopDepth = 0;
    this.enter(summary.scope);
  }

  inside(summary: FunctionSummary, visit: () => void): void {
    const { scope, isStrict, loopDepth } = this;
    this.enterFunction(summary);
    visit();
    this.scope = scope;
    this.isStrict = isStrict;
    this.loopDepth = loopDepth;
  }

  declareLexical(name: string, kind: VariableKind): Variable {
    const variable = this.scope.declare(name, kind);
    const isLocal = kind >= VariableKind.Using;
    variable.isGlobal = !isLocal && this.isGlobalScope(this.scope);
    if (kind === VariableKind.Using || kind === VariableKind.AwaitUsing) this.scope.hasResources = true;
    if (kind === VariableKind.Let) variable.mayHoldObject = false;
    return variable;
  }

  /** Declares a `var`, or a function at the top of a body. */
  declareVar(identifier: Ast.Identifier, isFunction: boolean): void {
    const { name } = identifier;
    const { owner } = this.scope;
    this.scope.checkName(name);
    if (owner === this.top) (isFunction ? this.escaping.functions : this.escaping.variables).add(name);
    if (this.leaksVariables(owner)) {
      if (this.blocksVar(name, owner.scope.parent)) {
        throw this.error(`Identifier '${name}' has already been declared`, identifier);
      }
      return;
    }
    if (name === "arguments") this.argumentsOf(owner, Use.Read);
    this.addVar(owner, name);
  }

  declareBlockFunction(name: string, isCoroutine: boolean): void {
    const variable = this.scope.declare(name, VariableKind.BlockFunction);
    if (!this.isStrict && !isCoroutine) this.sloppyBlockFunctions.push(variable);
  }

  reference(name: string, use: Use): void {
    const { scope } = this;
    const detail = use | (this.loopDepth << LOOP_DEPTH_SHIFT);
    const variable = scope.variables.get(name);
    if (variable !== undefined) {
      this.recordUse(variable, scope, detail);
      return;
    }
    this.pendingNames.push(name);
    this.pendingScopes.push(scope);
    this.pendingUses.push(detail);
  }

  /** Declares a hidden variable at its first use. */
  useHidden(scope: Scope, name: string, from = this.scope): Variable {
    const variable = scope.declare(name, VariableKind.Hidden);
    if (name === Hidden.This) variable.hasDeadZone = scope.owner.form === FunctionForm.DerivedConstructor;
    this.recordUse(variable, from, Use.Read);
    return variable;
  }

  noteDirectEval(): void {
    this.evalScopes.push(this.scope);
    const target = this.isStrict ? null : this.scope.variableScope();
    if (target !== null) target.dynamicObject = this.useHidden(target, Hidden.DynamicObject);
  }

  /** Resolves every name, and lays out the scopes. */
  finish(): void {
    for (const variable of this.sloppyBlockFunctions) this.hoistBlockFunction(variable);
    const { pendingNames, pendingScopes, pendingUses } = this;
    for (let index = 0; index < pendingNames.length; index++) {
      this.countWork();
      const name = pendingNames[index];
      const from = pendingScopes[index];
      const variable = name === "arguments" ? this.lookupArguments(from) : from.lookup(name);
      if (variable !== null) this.recordUse(variable, from, pendingUses[index]);
    }
    for (const scope of this.evalScopes) this.declareForEval(scope);
    for (const scope of this.evalScopes) expose(scope);
    for (const scope of this.scopes) {
      this.countWork();
      if (scope.kind === ScopeKind.Function) decideArguments(scope.owner);
      layOut(scope);
    }
  }

  countWork(): void {
    if (--this.nodesUntilTick <= 0) this.reportWork();
  }

  private reportWork(): void {
    this.nodesUntilTick += NODES_PER_TICK;
    this.tick(NODES_PER_TICK * UNITS_PER_NODE);
  }

  private enter(scope: Scope): void {
    this.nodesUntilTick -= NODES_PER_SCOPE;
    this.countWork();
    scope.enteredAt = this.clock++;
    scope.loopDepth = this.loopDepth;
    this.scopes.push(scope);
    this.scope = scope;
  }

  private isGlobalScope(scope: Scope): boolean {
    const { goal } = this.top.unit;
    return scope === this.top.scope && (goal === "script" || goal === "run");
  }

  private leaksVariables(owner: FunctionSummary): boolean {
    return owner === this.top && owner.unit.goal === "eval" && !owner.isStrict;
  }

  private addVar(owner: FunctionSummary, name: string): Variable {
    const scope = owner.bodyScope;
    const existing = scope.variables.get(name);
    if (existing !== undefined) return existing;
    const variable = scope.declare(name, VariableKind.Var);
    variable.isGlobal = this.isGlobalScope(scope);
    // It starts with the value of the parameter that it shadows.
    const shadowsParameter = scope !== owner.scope && owner.scope.variables.get(name) !== undefined;
    variable.mayHoldObject = shadowsParameter;
    variable.writes = shadowsParameter ? 1 : 0;
    return variable;
  }

  /** Whether a lexical declaration lies between `from` and the scope where a `var` there would land. */
  private blocksVar(name: string, from: Scope | null): boolean {
    const target = from === null ? null : from.variableScope();
    for (let scope = from; scope !== null; scope = scope.parent) {
      const kind = scope.variables.get(name)?.kind;
      if (kind !== undefined && kind >= VariableKind.BlockFunction) return true;
      if (scope !== target) continue;
      const isAmongParameters = scope !== scope.owner.bodyScope;
      return isAmongParameters && (kind === VariableKind.Parameter || kind === VariableKind.Arguments);
    }
    return false;
  }

  /** https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics */
  private hoistBlockFunction(variable: Variable): void {
    const { name, scope } = variable;
    const { owner } = scope;
    if (this.blocksVar(name, scope.parent)) return;
    if (
      owner !== this.top &&
      (name === "arguments" || owner.scope.variables.get(name)?.kind === VariableKind.Parameter)
    ) {
      return;
    }
    variable.isAlsoVar = true;
    variable.isReferenced = true;
    if (owner === this.top) {
      this.escaping.blockFunctions.add(name);
      return;
    }
    removeOwnName(owner.bodyScope, name);
    const target = this.addVar(owner, name);
    target.writes = MANY_WRITES;
    target.mayHoldObject = true;
    owner.needsArgumentsObject ||= isArgumentsAlias(target);
  }

  private argumentsOf(owner: FunctionSummary, use: Use): Variable | null {
    if (owner.form === FunctionForm.Arrow || owner.form >= FunctionForm.TopLevel) return null;
    removeOwnName(owner.scope, "arguments");
    const variable = owner.scope.declare("arguments", VariableKind.Arguments);
    variable.writes ||= 1;
    if (use !== Use.ArgumentOp) owner.needsArgumentsObject = true;
    return variable;
  }

  private lookupArguments(from: Scope): Variable | null {
    for (let scope: Scope | null = from; scope !== null; scope = scope.parent) {
      const variable = scope.variables.get("arguments");
      if (variable !== undefined && variable.kind !== VariableKind.OwnName) return variable;
      const own = scope.kind === ScopeKind.Function ? this.argumentsOf(scope.owner, Use.ArgumentOp) : null;
      if (own !== null) return own;
    }
    return null;
  }

  private recordUse(variable: Variable, from: Scope, detail: number): void {
    const { scope } = variable;
    const isForeign = scope.owner !== from.owner;
    if ((detail & Use.Hoisted) === 0) variable.isReferenced = true;
    if (isForeign || (detail & Use.Exported) !== 0) variable.isCaptured = true;
    if (variable.kind === VariableKind.Arguments || isArgumentsAlias(variable)) {
      scope.owner.needsArgumentsObject ||= isForeign || (detail & Use.ArgumentOp) === 0 || isInsideWith(from);
    }
    if ((detail & Use.Write) === 0) return;
    const mayRepeat = isForeign || detail >> LOOP_DEPTH_SHIFT !== scope.loopDepth;
    variable.writes = mayRepeat || variable.writes > 0 ? MANY_WRITES : 1;
    if ((detail & Use.InExpression) !== 0) variable.isWrittenInExpression = true;
    if ((detail & Use.Primitive) === 0) variable.mayHoldObject = true;
  }

  /** The code that `eval` is given may use anything that code written in its place could. */
  private declareForEval(from: Scope): void {
    const owner = from.owner.thisOwner;
    this.lookupArguments(from);
    this.useHidden(owner.scope, Hidden.This, from);
    if (owner.form !== FunctionForm.TopLevel) this.useHidden(owner.scope, Hidden.NewTarget, from);
    if (owner.form === FunctionForm.DerivedConstructor) this.useHidden(owner.scope, Hidden.Callee, from);
    if (owner.home !== null) this.useHidden(owner.home.scope, owner.home.name, from);
  }
}

function removeOwnName({ variables }: Scope, name: string): void {
  const variable = variables.get(name);
  if (variable?.kind === VariableKind.OwnName) variables.remove(variable);
}

function isInsideWith(from: Scope): boolean {
  for (let scope: Scope | null = from; scope?.owner === from.owner; scope = scope.parent) {
    if (scope.kind === ScopeKind.With) return true;
  }
  return false;
}

function expose(from: Scope): void {
  for (let scope: Scope | null = from; scope !== null && !scope.isExposed; scope = scope.parent) {
    scope.isExposed = true;
    for (const variable of scope.variables.values()) {
      variable.isCaptured = true;
      variable.isReferenced = true;
      variable.mayHoldObject = true;
      variable.writes = MANY_WRITES;
      if (variable.kind === VariableKind.Arguments) scope.owner.needsArgumentsObject = true;
    }
  }
}

function decideArguments(owner: FunctionSummary): void {
  const { variables } = owner.scope;
  if (variables.get("arguments")?.kind !== VariableKind.Arguments) return;
  if (owner.isStrict || !owner.hasSimpleParameters) return;
  const parameters = variables.values().filter((variable) => variable.kind === VariableKind.Parameter);
  const { mayLendArguments } = owner;
  if (parameters.some(({ isFixed, isCaptured }) => !isFixed || (isCaptured && mayLendArguments)))
    owner.needsArgumentsObject = true;
  owner.aliasesParameters = mayLendArguments && !owner.needsArgumentsObject;
  if (!owner.needsArgumentsObject || parameters.length === 0) return;
  owner.mapsArguments = true;
  for (const parameter of parameters) {
    parameter.isCaptured = true;
    parameter.isReferenced = true;
    parameter.writes = MANY_WRITES;
  }
}

/** Its parent has been laid out already. */
function layOut(scope: Scope): void {
  const { parent, dynamicObject } = scope;
  if (dynamicObject !== null) dynamicObject.isCaptured = true;
  for (let variable = scope.variables.first; variable !== null; variable = variable.next) {
    if (variable.isCaptured && !variable.isGlobal) variable.index = scope.capturedCount++;
  }
  scope.depth = (parent === null ? 0 : parent.depth) + (scope.capturedCount > 0 ? 1 : 0);
  scope.dynamicDepth = (parent === null ? 0 : parent.dynamicDepth) + (dynamicObject === null ? 0 : 1);
}

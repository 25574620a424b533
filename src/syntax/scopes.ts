// What scope analysis keeps once the syntax tree is gone.
import type * as Ast from "./ast.ts";
import type { Origin } from "./parse.ts";
import { type Goal, MAX_NAME_LENGTH, type Source } from "./source.ts";
import { SourceError } from "./syntax-error.ts";
import { VariableList } from "./variable-list.ts";

export const enum VariableKind {
  Var,
  Parameter,
  Arguments,
  /** A catch parameter that is a plain name, which `var` may declare again. */
  Caught,
  /** A function expression's own name. */
  OwnName,
  /** `this`, a home object, a private name and their like. No identifier can name it, and it is written once. */
  Hidden,
  /** From here on the kinds are lexical: a `var` of the same name cannot pass them. */
  BlockFunction,
  Let,
  /** From here on they cannot be assigned. */
  Const,
  Using,
  AwaitUsing,
  Import,
}

/** What the generator knows of a variable at the point that it has reached in the variable's own function. */
export const enum Readiness {
  Dead,
  Unknown,
  Ready,
}

/** Stands for any number of writes above one. */
export const MANY_WRITES = 2;

export class Variable {
  readonly name: string;
  readonly kind: VariableKind;
  readonly scope: Scope;
  hasDeadZone: boolean;
  /** It lives in the global object or among the global lexicals. */
  isGlobal = false;
  /** It lives in a slot of its scope rather than in a register. */
  isCaptured = false;
  isReferenced = false;
  /** How often it may be given a value in one instance of its scope. */
  writes = 0;
  /** Some write is an operand of a larger expression, so an earlier operand may need a copy. */
  isWrittenInExpression = false;
  mayHoldObject = true;
  /** For a function in a sloppy block: it is also copied to a `var` of its name. */
  isAlsoVar = false;
  /** On the analysis clock. A closure created later never sees the dead zone. */
  initializedAt = Infinity;
  /** Among the captured variables of its scope. */
  index = -1;
  /** These two belong to the generator, while it works on the variable's function. */
  register = -1;
  readiness = Readiness.Dead;
  /** In the list of its scope. */
  next: Variable | null = null;

  constructor(name: string, kind: VariableKind, scope: Scope) {
    this.name = name;
    this.kind = kind;
    this.scope = scope;
    this.hasDeadZone = kind >= VariableKind.Let;
  }

  get isImmutable(): boolean {
    return this.kind >= VariableKind.Const || this.kind === VariableKind.OwnName;
  }

  /** Once it holds something other than `undefined`, it keeps that. */
  get isFixed(): boolean {
    return this.writes < MANY_WRITES || this.isImmutable || this.kind === VariableKind.Hidden;
  }
}

export const enum ScopeKind {
  /** The outermost scope of a function or a program. It holds the body's declarations too, unless a `Body` follows. */
  Function,
  /** The body of a function whose parameters are not plain names. */
  Body,
  Block,
  /** A jump to a later case can skip a declaration. */
  Switch,
  With,
}

export class Scope {
  readonly kind: ScopeKind;
  readonly parent: Scope | null;
  readonly owner: FunctionSummary;
  readonly variables = new VariableList();
  /** Holds the object of a `with`, or the one that takes the `var`s of a sloppy direct `eval`. */
  dynamicObject: Variable | null = null;
  /** How many scopes have a dynamic object, from this one outwards. */
  dynamicDepth = 0;
  /** A direct `eval` can see it. */
  isExposed = false;
  /** It declares a `using` or an `await using`. */
  hasResources = false;
  /** The scope exists at run time only if this is above 0. */
  capturedCount = 0;
  /** How many scopes exist at run time, from this one outwards. */
  depth = 0;
  enteredAt = 0;
  /** The loops of its function that lie around it. */
  loopDepth = 0;
  classFunctions: ClassFunctions | null = null;
  /** Belongs to the generator: where the innermost run-time scope is, seen from here. */
  register = -1;

  constructor(kind: ScopeKind, parent: Scope | null, owner: FunctionSummary) {
    this.kind = kind;
    this.parent = parent;
    this.owner = owner;
  }

  /** Finds a declaration, whatever dynamic objects lie on the way. */
  lookup(name: string): Variable | null {
    for (let scope: Scope | null = this; scope !== null; scope = scope.parent) {
      const variable = scope.variables.get(name);
      if (variable !== undefined) return variable;
    }
    return null;
  }

  checkName(name: string): void {
    if (name.length <= MAX_NAME_LENGTH) return;
    const { unit, start } = this.owner;
    throw new SourceError(`A name may have at most ${MAX_NAME_LENGTH} characters`, unit.source, start);
  }

  declare(name: string, kind: VariableKind): Variable {
    this.checkName(name);
    let variable = this.variables.get(name);
    if (variable === undefined) {
      variable = new Variable(name, kind, this);
      this.variables.add(variable);
    }
    return variable;
  }

  /** Where a `var` in this scope lands. For a sloppy `eval` that is outside its own code; `null` is the global object. */
  variableScope(): Scope | null {
    for (let scope: Scope | null = this; scope !== null; scope = scope.parent) {
      if (scope.kind > ScopeKind.Body) continue;
      const { form, unit, isStrict } = scope.owner;
      if (form !== FunctionForm.TopLevel || unit.goal === "module") return scope;
      if (unit.goal !== "eval") return null;
      if (isStrict) return scope;
    }
    return null;
  }
}

/** The names of hidden variables. */
export const enum Hidden {
  This = "this",
  NewTarget = "new.target",
  Callee = "%callee",
  Home = "%home",
  StaticHome = "%staticHome",
  Fields = "%fields",
  DynamicObject = "%object",
}

/** The hidden variable for a class element's computed key or private method. */
export function elementVariableName(index: number): string {
  return `%element${index}`;
}

/** Where a method's home object is kept, if anything uses it. */
export interface Home {
  readonly scope: Scope;
  readonly name: Hidden;
}

export interface ClassFunctions {
  readonly classConstructor: FunctionSummary;
  readonly instanceInitializer: FunctionSummary | null;
  readonly staticInitializer: FunctionSummary | null;
}

export const enum FunctionForm {
  Normal,
  Arrow,
  Method,
  BaseConstructor,
  DerivedConstructor,
  TopLevel,
  InstanceInitializer,
  StaticInitializer,
  StaticBlock,
}

/** What all the functions of one text share. */
export interface Unit {
  readonly source: Source;
  readonly goal: Goal;
  readonly hasModuleSyntax: boolean;
  /** Belongs to the generator: the names that its sites have so far, each in the form that the host compares fastest. */
  readonly names: Map<string, string>;
}

/** Ties a summary to a node: the node itself in a kept tree, and otherwise its offset in the source. */
export type NodeKey = number | object;

export function keyOf(tree: Origin, node: Ast.BaseNode): NodeKey {
  return tree.isKept ? node : tree.offsets.inSource(node.start);
}

export class FunctionSummary {
  readonly unit: Unit;
  readonly form: FunctionForm;
  readonly parent: FunctionSummary | null;
  /** The function whose `this`, `new.target` and `super` it uses. */
  readonly thisOwner: FunctionSummary;
  readonly scope: Scope;
  bodyScope: Scope;
  readonly children: FunctionSummary[] = [];
  private inner: Map<NodeKey, Scope> | null = null;

  name = "";
  length = 0;
  isStrict: boolean;
  isAsync = false;
  isGenerator = false;
  /** Its bytecode is generated along with its parent's, from the same tree. */
  isEager = false;
  hasSimpleParameters = true;
  /** Its arguments object is used in some way that the argument ops cannot stand for. */
  needsArgumentsObject = false;
  /** The variable of a `var name = arguments` that runs before all else that names it. The ops may stand for that too. */
  argumentsAlias = "";
  mapsArguments = false;
  /** One of its argument ops may yet have to hand the object to other code. */
  mayLendArguments = false;
  /** That code could then write to the parameters, so each read of one is an argument op too. */
  aliasesParameters = false;
  home: Home | null = null;
  /** For a constructor: the variable that holds the method that adds the fields. */
  fields: Variable | null = null;
  fieldCount = 0;
  /** The earliest time on the analysis clock at which its closure exists. */
  createdAt = 0;
  /** The text that `toString` shows. */
  start = 0;
  end = 0;
  /** The text that is parsed again. */
  parametersStart = 0;
  parametersEnd = 0;
  bodyStart = 0;
  bodyEnd = 0;

  constructor(unit: Unit, form: FunctionForm, outer: Scope | null, isStrict: boolean) {
    this.unit = unit;
    this.form = form;
    this.parent = outer === null ? null : outer.owner;
    const borrowsThis = form === FunctionForm.Arrow || form === FunctionForm.TopLevel;
    this.thisOwner = borrowsThis && outer !== null ? outer.owner.thisOwner : this;
    this.scope = new Scope(ScopeKind.Function, outer, this);
    this.bodyScope = this.scope;
    this.isStrict = isStrict;
  }

  /** Records a block's scope, or the outermost scope of an inner function. */
  addInnerScope(key: NodeKey, scope: Scope): void {
    this.inner ??= new Map();
    this.inner.set(key, scope);
  }

  innerScope(tree: Origin, node: Ast.BaseNode): Scope | undefined {
    return this.inner?.get(keyOf(tree, node));
  }

  /** Once the function has bytecode, only the scopes that closures and `eval` reach need to stay. */
  forgetInnerScopes(): void {
    this.inner = null;
    this.children.length = 0;
  }
}

export function isArgumentsAlias({ name, scope }: Variable): boolean {
  return name === scope.owner.argumentsAlias && scope === scope.owner.bodyScope;
}

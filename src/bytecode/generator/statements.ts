import type * as Ast from "../../syntax/ast.ts";
import { boundIdentifiers, unwrapDeclaration } from "../../syntax/ast.ts";
import { Readiness, type Scope } from "../../syntax/scopes.ts";
import { interned } from "../canonical.ts";
import { Op } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { SwitchTable } from "../switch-table.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { directLabel, emitFinally, emitJump, findTarget, withTarget } from "./control.ts";
import {
  emitBlock,
  emitClassDeclaration,
  emitFunctionInPlace,
  emitLexical,
  emitStatements,
  emitVariables,
  hoistFunctions,
} from "./declarations.ts";
import { emitDestructuring } from "./destructuring.ts";
import { withDisposal } from "./disposal.ts";
import { emitInto, emitOperand, emitValue } from "./expressions.ts";
import { emitLoop, type Loop } from "./loops.ts";
import { constantOf } from "./node-facts.ts";
import { emitBranch } from "./operators.ts";
import { emitReturnStatement } from "./returns.ts";
import { initialize, withScope } from "./variables.ts";

/** An empty case emits nothing, and so would never have the clock read. */
const UNITS_PER_CASE = 32;
const MIN_TABLE_CASES = 4;
/** The compilers read a table in one step. */
const MAX_TABLE_CASES = 2 ** 16;

/** A compound statement's value is `undefined` unless a statement inside it has one. */
export function resetCompletion(builder: Builder): void {
  if (builder.completion !== DISCARD) builder.load(builder.completion, undefined);
}

export function emitStatement(builder: Builder, node: Ast.Declared): void {
  const { top } = builder;
  builder.at(node);
  switch (node.type) {
    case "ExpressionStatement":
      emitInto(builder, node.expression, builder.completion);
      break;
    case "VariableDeclaration":
      emitVariables(builder, node);
      break;
    case "IfStatement":
      emitIf(builder, node);
      break;
    case "BlockStatement":
      emitBlock(builder, node, node.body);
      break;
    case "ReturnStatement":
      emitReturnStatement(builder, node.argument);
      break;
    case "ForStatement":
    case "WhileStatement":
    case "DoWhileStatement":
    case "ForInStatement":
    case "ForOfStatement":
      emitLoop(builder, node, []);
      break;
    case "BreakStatement":
    case "ContinueStatement":
      emitJump(builder, findTarget(builder, node.type === "BreakStatement" ? "break" : "continue", node.label?.name));
      break;
    case "FunctionDeclaration":
      emitFunctionInPlace(builder, node);
      break;
    case "ThrowStatement": {
      const value = emitValue(builder, node.argument);
      builder.at(node);
      builder.emit(Op.Throw, value);
      break;
    }
    case "SwitchStatement":
      emitSwitch(builder, node);
      break;
    case "TryStatement":
      emitTry(builder, node);
      break;
    case "LabeledStatement":
      emitLabeled(builder, node);
      break;
    case "ClassDeclaration":
      emitClassDeclaration(builder, node);
      break;
    case "WithStatement":
      emitWith(builder, node);
      break;
    case "ExportNamedDeclaration":
    case "ExportDefaultDeclaration": {
      const declaration = unwrapDeclaration(node);
      if (declaration !== node) emitStatement(builder, declaration);
      else if (node.type === "ExportDefaultDeclaration") emitLexical(builder, null, node.declaration as Ast.Expression);
      break;
    }
  }
  builder.top = top;
}

function emitArm(builder: Builder, node: Ast.Statement): void {
  if (node.type === "FunctionDeclaration") emitBlock(builder, node.id, [node]);
  else emitStatement(builder, node);
}

/** Where the statement goes, if it is only a `break` or `continue` with nothing to clean up on the way. */
function plainJumpOf(builder: Builder, statement: Ast.Statement): Label | null {
  const node = statement.type === "BlockStatement" && statement.body.length === 1 ? statement.body[0] : statement;
  if (node.type !== "BreakStatement" && node.type !== "ContinueStatement") return null;
  return directLabel(
    builder,
    findTarget(builder, node.type === "BreakStatement" ? "break" : "continue", node.label?.name),
  );
}

function emitIf(builder: Builder, first: Ast.IfStatement): void {
  const done = new Label();
  resetCompletion(builder);
  let node: Ast.Statement | null | undefined = first;
  for (; node?.type === "IfStatement"; node = node.alternate) {
    const target = plainJumpOf(builder, node.consequent);
    if (target !== null) {
      emitBranch(builder, node.test, true, target);
      continue;
    }
    const otherwise = new Label();
    emitBranch(builder, node.test, false, otherwise);
    emitArm(builder, node.consequent);
    if (node.alternate) builder.jump(done);
    builder.bind(otherwise);
  }
  if (node) emitArm(builder, node);
  builder.bind(done);
}

function emitLabeled(builder: Builder, first: Ast.LabeledStatement): void {
  const names: string[] = [];
  let node: Ast.Statement = first;
  for (; node.type === "LabeledStatement"; node = node.body) names.push(node.label.name);
  const body = node;
  withTarget(builder, "break", names, false, () => {
    if (isLoop(body)) emitLoop(builder, body, names);
    else emitStatement(builder, body);
  });
}

function isLoop(node: Ast.Statement): node is Loop {
  return node.type.startsWith("For") || node.type.endsWith("WhileStatement");
}

/** The key of each case that has a test, if all are constants that a table can hold. */
function tableKeys(builder: Builder, cases: readonly Ast.SwitchCase[]): (number | string | null)[] | null {
  if (cases.length > MAX_TABLE_CASES) return null;
  const keys: (number | string | null)[] = [];
  for (const { test } of cases) {
    builder.tick(UNITS_PER_CASE);
    if (!test) {
      keys.push(null);
      continue;
    }
    const key = constantOf(test, builder.scope);
    if (typeof key === "string") keys.push(interned(key));
    else if (typeof key === "number" && key === (key | 0)) keys.push(key | 0);
    else return null;
  }
  return cases.filter(({ test }) => test).length >= MIN_TABLE_CASES ? keys : null;
}

function emitSwitch(builder: Builder, node: Ast.SwitchStatement): void {
  const { cases } = node;
  const tests = cases.flatMap(({ test }) => (test && test.type !== "Literal" ? [test] : []));
  const subject = emitOperand(builder, node.discriminant, tests);
  const scope = builder.summary.innerScope(builder.tree, node);
  const labels = cases.map(() => new Label());
  const table = new SwitchTable();
  resetCompletion(builder);

  const emitCases = (exit: Label): void => {
    const keys = builder.isReachable ? tableKeys(builder, cases) : null;
    if (keys !== null) {
      builder.emit(Op.Switch, subject, builder.pool(table));
      builder.countWidth(keys.length);
    }
    const { top } = builder;
    for (const [index, { test }] of cases.entries()) {
      if (!test) continue;
      if (keys !== null) labels[index].isUsed = true;
      else builder.jumpIfCompared(Op.JumpIfStrictEqual, subject, emitValue(builder, test), true, labels[index]);
      builder.top = top;
    }
    const defaultIndex = cases.findIndex(({ test }) => !test);
    builder.jump(defaultIndex < 0 ? exit : labels[defaultIndex]);

    for (const [index, { consequent }] of cases.entries()) {
      const key = keys === null ? null : keys[index];
      builder.bind(labels[index]);
      if (key !== null) table.add(key, labels[index].offset);
      emitStatements(builder, consequent);
      if (scope !== undefined) forgetInitializations(scope, consequent);
    }
  };
  withScope(builder, scope, () => {
    if (scope !== undefined) for (const { consequent } of cases) hoistFunctions(builder, consequent);
    withDisposal(builder, scope, () => withTarget(builder, "break", [], true, emitCases));
  });
}

/** The next case can be reached without the declarations of this one having run. */
function forgetInitializations(scope: Scope, body: readonly Ast.Statement[]): void {
  for (const node of body) {
    const targets =
      node.type === "VariableDeclaration" ? node.declarations : node.type === "ClassDeclaration" ? [node] : [];
    for (const { name } of targets.flatMap(({ id }) => boundIdentifiers(id))) {
      const variable = scope.variables.get(name);
      if (variable?.hasDeadZone) variable.readiness = Readiness.Unknown;
    }
  }
}

function emitTryCatch(builder: Builder, { block, handler }: Ast.TryStatement): void {
  if (!handler) {
    emitStatement(builder, block);
    return;
  }
  const done = new Label();
  const region = builder.region(() => emitStatement(builder, block));
  builder.jump(done);
  const thrown = builder.temporary();
  builder.catchInto(thrown, region);
  resetCompletion(builder);
  const { param } = handler;
  withScope(builder, param ? builder.scopeOf(handler) : undefined, () => {
    if (param) emitDestructuring(builder, param, thrown, "initialize", "");
    emitStatement(builder, handler.body);
  });
  builder.bind(done);
  builder.top = thrown;
}

function emitTry(builder: Builder, node: Ast.TryStatement): void {
  const { finalizer } = node;
  resetCompletion(builder);
  if (!finalizer) {
    emitTryCatch(builder, node);
    return;
  }
  emitFinally(
    builder,
    () => emitTryCatch(builder, node),
    () => {
      // A finalizer's own value counts only if it jumps out.
      const { completion } = builder;
      const saved = completion === DISCARD ? DISCARD : builder.copy(completion);
      resetCompletion(builder);
      emitStatement(builder, finalizer);
      builder.deliver(completion, saved);
    },
  );
}

function emitWith(builder: Builder, node: Ast.WithStatement): void {
  const value = emitValue(builder, node.object);
  builder.at(node);
  const object = builder.callRuntime(DISCARD, RuntimeCall.ToObject, value);
  const scope = builder.scopeOf(node);
  resetCompletion(builder);
  withScope(builder, scope, () => {
    if (scope.dynamicObject !== null) initialize(builder, scope.dynamicObject, object);
    emitStatement(builder, node.body);
  });
}

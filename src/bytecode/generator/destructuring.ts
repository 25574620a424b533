import type * as Ast from "../../syntax/ast.ts";
import { staticKey } from "../../syntax/ast.ts";
import type { Variable } from "../../syntax/scopes.ts";
import { HOLE, type ObjectCopy } from "../function-code.ts";
import { Op } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitLandings, guard } from "./control.ts";
import { emitInto } from "./expressions.ts";
import { emitKey } from "./literals.ts";
import { ANYTHING, propertyName } from "./node-facts.ts";
import { resolve, writableRegister, write } from "./references.ts";
import { declared, homeFor, initialize } from "./variables.ts";

/** A declaration initializes its names. An assignment or a `var` assigns them. */
export type BindingMode = "initialize" | "assign";

function isPattern(node: Ast.Target): node is Ast.ObjectPattern | Ast.ArrayPattern {
  return node.type === "ObjectPattern" || node.type === "ArrayPattern";
}

export function emitDefault(builder: Builder, register: number, fallback: Ast.Expression): void {
  const given = new Label();
  builder.jumpIfIs(register, undefined, false, given);
  emitInto(builder, fallback, register);
  builder.bind(given);
}

/**
 * Binds one element of a pattern. Its target is evaluated first, then `fetch` puts the value in the register that it
 * is given, then any default applies.
 */
function emitElement(builder: Builder, node: Ast.Target, mode: BindingMode, fetch: (register: number) => void): void {
  const { top } = builder;
  const target = node.type === "AssignmentPattern" ? node.left : node;
  const isDeclared = mode === "initialize" && target.type === "Identifier";
  const variable = isDeclared ? declared(builder.scope, target.name) : null;
  const reference = isDeclared || isPattern(target) ? null : resolve(builder, target, ANYTHING);
  const value = variable === null ? builder.temporary() : builder.scratch(homeFor(builder, variable));
  fetch(value);
  if (node.type === "AssignmentPattern") emitDefault(builder, value, node.right);
  builder.at(target);
  if (variable !== null) initialize(builder, variable, value);
  else if (reference !== null) write(builder, reference, value);
  else emitDestructuring(builder, target, value, mode, "");
  builder.top = top;
}

/** Binds a target of any form to a value, which must stay in its register meanwhile. `text` names the value in errors. */
export function emitDestructuring(
  builder: Builder,
  node: Ast.Target,
  value: number,
  mode: BindingMode,
  text: string,
): void {
  const { top } = builder;
  if (node.type === "ObjectPattern") emitObjectPattern(builder, node, value, mode, text);
  else if (node.type === "ArrayPattern") emitArrayPattern(builder, node, value, mode, text);
  else if (mode === "initialize" && node.type === "Identifier")
    initialize(builder, declared(builder.scope, node.name), value);
  else {
    const reference = resolve(builder, node, null);
    builder.at(node);
    write(builder, reference, value);
  }
  builder.top = top;
}

function emitNullishCheck(builder: Builder, node: Ast.ObjectPattern, source: number, text: string): void {
  const { top } = builder;
  const first = node.properties.at(0);
  const property = first?.type === "Property" && !first.computed ? `property '${staticKey(first.key)}' of ` : "";
  const present = new Label();
  builder.at(first ?? node);
  builder.jumpIf(Op.JumpIfNullish, source, false, present);
  const message = builder.data(`Cannot destructure ${property}${text === "" ? "a value" : `'${text}'`}`);
  builder.emit(Op.Throw, builder.callRuntime(message, RuntimeCall.NewDestructuringError, source, message));
  builder.bind(present);
  builder.top = top;
}

function emitObjectPattern(
  builder: Builder,
  node: Ast.ObjectPattern,
  source: number,
  mode: BindingMode,
  text: string,
): void {
  emitNullishCheck(builder, node, source, text);
  const hasRest = node.properties.at(-1)?.type === "RestElement";
  const taken: number[] = [];
  const takenNames: string[] = [];
  for (const part of node.properties) {
    if (part.type === "RestElement") {
      emitElement(builder, part.argument, mode, (rest) => {
        builder.at(part);
        if (takenNames.length === taken.length) {
          const copy: ObjectCopy = { excludedKeys: takenNames, laterKeys: [], laterCount: 0 };
          builder.emit(Op.CreateCopy, rest, builder.site(""), source, builder.pool(copy));
          return;
        }
        const excluded = builder.temporary();
        builder.emit(Op.CreateArray, excluded, builder.site(""));
        builder.list(taken);
        builder.callRuntime(rest, RuntimeCall.CopyRest, source, excluded);
      });
      continue;
    }
    const { top } = builder;
    const name = propertyName(part.key, part.computed);
    const key = name === null || hasRest ? emitKey(builder, part.key, part.computed) : DISCARD;
    emitElement(builder, part.value, mode, (value) => {
      builder.at(part);
      if (name !== null) builder.emit(Op.GetNamed, value, source, builder.site(name));
      else builder.emit(Op.GetKeyed, value, source, key, builder.site(""));
    });
    if (name !== null) takenNames.push(name);
    if (hasRest) taken.push(key);
    else builder.top = top;
  }
}

/** The variables of a pattern that has only names, where giving them values can neither throw nor run code. */
function quietTargets(builder: Builder, node: Ast.ArrayPattern, mode: BindingMode): Variable[] | null {
  const variables: Variable[] = [];
  for (const element of node.elements) {
    if (element?.type !== "Identifier") return null;
    const variable = builder.scope.lookup(element.name);
    if (variable === null) return null;
    const reference = { kind: "name", node: element, variable, base: DISCARD } as const;
    if (mode === "assign" && (builder.scope.dynamicDepth > 0 || writableRegister(reference) === null)) return null;
    variables.push(variable);
  }
  return variables;
}

/** With no exception to close the iterator for, the place in the code is enough to tell whether it is done. */
function emitQuietArrayPattern(
  builder: Builder,
  variables: readonly Variable[],
  iterable: number,
  cursor: number,
): void {
  const { top } = builder;
  const done = new Label();
  const exhausted = variables.map((variable) => {
    const label = new Label();
    const value = builder.scratch(homeFor(builder, variable));
    builder.emit(Op.IteratorStep, value, iterable, cursor, builder.site(""));
    builder.jumpIfIs(value, HOLE, true, label);
    builder.emit(Op.IteratorAdvance, cursor, cursor);
    initialize(builder, variable, value);
    builder.top = top;
    return label;
  });
  builder.perform(RuntimeCall.IteratorClose, iterable, cursor);
  builder.jump(done);
  for (const [index, variable] of variables.entries()) {
    builder.bind(exhausted[index]);
    initialize(builder, variable, builder.constant(undefined));
  }
  builder.bind(done);
}

function emitArrayPattern(
  builder: Builder,
  node: Ast.ArrayPattern,
  iterable: number,
  mode: BindingMode,
  text: string,
): void {
  const cursor = builder.temporary();
  builder.at(node);
  builder.emit(Op.IteratorOpen, cursor, iterable, builder.describedSite(text));
  const variables = quietTargets(builder, node, mode);
  if (variables !== null) {
    emitQuietArrayPattern(builder, variables, iterable, cursor);
    return;
  }

  // An iterator whose own step throws is done too, so the flag is up during each step.
  const isDone = builder.copy(builder.constant(false));
  const pending = builder.temporary();
  const step = (value: number, readsValue: boolean): void => {
    const exhausted = new Label();
    const next = new Label();
    builder.jumpIf(Op.JumpIfTruthy, isDone, true, exhausted);
    builder.load(isDone, true);
    if (readsValue) builder.emit(Op.IteratorStep, value, iterable, cursor, builder.site(""));
    else builder.callRuntime(value, RuntimeCall.IteratorSkip, iterable, cursor);
    builder.jumpIfIs(value, HOLE, true, exhausted);
    builder.emit(Op.IteratorAdvance, cursor, cursor);
    builder.load(isDone, false);
    builder.jump(next);
    builder.bind(exhausted);
    builder.load(value, undefined);
    builder.bind(next);
  };
  const takeRest = (rest: number): void => {
    const exhausted = new Label();
    const next = new Label();
    builder.jumpIf(Op.JumpIfTruthy, isDone, true, exhausted);
    builder.load(isDone, true);
    builder.callRuntime(rest, RuntimeCall.IteratorRest, iterable, cursor);
    builder.jump(next);
    builder.bind(exhausted);
    builder.emit(Op.CreateArray, rest, builder.site(""));
    builder.list([]);
    builder.bind(next);
  };
  const close = (call: RuntimeCall): void => {
    const closed = new Label();
    builder.jumpIf(Op.JumpIfTruthy, isDone, true, closed);
    builder.at(node);
    builder.perform(call, iterable, cursor);
    builder.bind(closed);
  };

  const guarded = guard(builder, pending, () => {
    for (const element of node.elements) {
      if (element === null) step(pending, false);
      else if (element.type === "RestElement") emitElement(builder, element.argument, mode, takeRest);
      else emitElement(builder, element, mode, (value) => step(value, true));
    }
  });
  const done = new Label();
  close(RuntimeCall.IteratorClose);
  builder.jump(done);
  builder.catchInto(pending, guarded.region);
  close(RuntimeCall.IteratorAbort);
  builder.emit(Op.Throw, pending);
  emitLandings(builder, guarded, () => close(RuntimeCall.IteratorClose));
  builder.bind(done);
}

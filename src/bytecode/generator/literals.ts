// Array, object and template literals.
import type * as Ast from "../../syntax/ast.ts";
import { isAnonymousDefinition, setsPrototype, staticKey } from "../../syntax/ast.ts";
import { Hidden } from "../../syntax/scopes.ts";
import { MAX_NAME_LENGTH } from "../../syntax/source.ts";
import { canonical } from "../canonical.ts";
import { HOLE, type Immediate, type ObjectCopy, type ObjectLiteral } from "../function-code.ts";
import { Op, Register } from "../opcodes.ts";
import { type ConstantList, MethodFlag, RuntimeCall } from "../runtime-calls.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitOperands } from "./calls.ts";
import { emitClass } from "./classes.ts";
import { emitValue, isVirtualArguments } from "./expressions.ts";
import { constantOf, describe, NOT_CONSTANT, propertyName } from "./node-facts.ts";
import { initialize, withScope } from "./variables.ts";

type Element = Ast.Expression | Ast.SpreadElement | null;

/** Each value waits in a register, so this many at most are gathered for one instruction. */
const CHUNK_LENGTH = 32;
/** From this length an array of constants is copied from the constant pool. */
const POOLED_LENGTH = 12;
const UNITS_PER_CONSTANT = 16;

function constantElements(builder: Builder, elements: readonly Element[]): ConstantList | null {
  if (elements.length < POOLED_LENGTH) return null;
  // Its copies become elements, so the host must store it as a list of anything.
  const values: Immediate[] = [HOLE];
  values.pop();
  let hasFraction = false;
  for (const element of elements) {
    const value = element === null ? HOLE : constantOf(element, builder.scope);
    if (value === NOT_CONSTANT) return null;
    builder.tick(UNITS_PER_CONSTANT);
    hasFraction ||= typeof value === "number" && (value | 0) !== value;
    values.push(canonical(value));
  }
  return { values, hasFraction };
}

/** Where the run of plain elements that starts at `start` ends. */
function chunkEnd(elements: readonly Element[], start: number): number {
  const limit = Math.min(elements.length, start + CHUNK_LENGTH);
  let end = start;
  while (end < limit && elements[end]?.type !== "SpreadElement") end++;
  return end;
}

function emitChunk(builder: Builder, op: Op, array: number, siteName: string, chunk: readonly Element[]): void {
  const { top } = builder;
  const operands = emitOperands(builder, chunk as (Ast.Expression | null)[]);
  builder.emit(op, array, builder.site(siteName));
  builder.list(operands);
  builder.top = top;
}

function emitIterable(builder: Builder, node: Ast.Expression): number {
  if (!isVirtualArguments(builder, node)) return emitValue(builder, node);
  const iterable = builder.temporary();
  builder.emit(Op.IterableArguments, iterable, Register.Arguments);
  return iterable;
}

export function emitArray(builder: Builder, elements: readonly Element[], destination: number, siteName = ""): void {
  const constants = constantElements(builder, elements);
  if (constants !== null) {
    builder.callRuntime(destination, RuntimeCall.ArrayFromConstants, builder.data(constants));
    builder.countWidth(elements.length);
    return;
  }
  let index = chunkEnd(elements, 0);
  const array = index === elements.length ? builder.sink(destination) : builder.scratch(destination);
  emitChunk(builder, Op.CreateArray, array, siteName, elements.slice(0, index));
  const { top } = builder;
  while (index < elements.length) {
    const element = elements[index];
    if (element?.type === "SpreadElement") {
      const iterable = emitIterable(builder, element.argument);
      builder.at(element.argument);
      builder.emit(Op.AppendSpread, array, builder.describedSite(describe(element.argument)), iterable);
      index++;
    } else {
      const end = chunkEnd(elements, index);
      emitChunk(builder, Op.AppendElements, array, "", elements.slice(index, end));
      index = end;
    }
    builder.top = top;
  }
  builder.deliver(destination, array);
}

/** A register that holds the key of a property or a class element, with any object already converted. */
export function emitKey(builder: Builder, key: Ast.MemberKey, isComputed: boolean): number {
  if (!isComputed) return key.type === "Literal" ? emitValue(builder, key) : builder.string(staticKey(key));
  const result = builder.temporary();
  const value = emitValue(builder, key as Ast.Expression);
  builder.at(key);
  builder.emit(Op.ToPropertyKey, result, value);
  return result;
}

/** Evaluates a value that takes its name from a computed key, if it is an anonymous function or class. */
export function emitNamedByKey(builder: Builder, node: Ast.Expression, key: number): number {
  if (!isAnonymousDefinition(node)) return emitValue(builder, node);
  if (node.type === "ClassExpression") {
    const result = builder.temporary();
    emitClass(builder, node, result, key);
    return result;
  }
  const closure = emitValue(builder, node);
  builder.perform(RuntimeCall.SetFunctionName, closure, key);
  return closure;
}

export function methodFlags({ kind, computed }: Ast.Property | Ast.MethodDefinition): number {
  const accessor = kind === "get" ? MethodFlag.Getter : kind === "set" ? MethodFlag.Setter : 0;
  return accessor | (computed ? MethodFlag.Unnamed : 0);
}

/** The name of a data property that a named op can define. */
function plainName(part: Ast.Property | Ast.SpreadElement): string | null {
  if (part.type === "SpreadElement" || part.kind !== "init" || part.computed || setsPrototype(part)) return null;
  return propertyName(part.key, false);
}

function emitProperty(builder: Builder, object: number, part: Ast.Property | Ast.SpreadElement): void {
  if (part.type === "SpreadElement") {
    const source = emitValue(builder, part.argument);
    builder.at(part);
    builder.emit(Op.CopyProperties, object, builder.site(""), source, builder.site(""));
    return;
  }
  const node = part.value as Ast.Expression;
  const name = plainName(part);
  if (name !== null) {
    const value = emitValue(builder, node);
    builder.emit(Op.DefineNamed, object, builder.site(name), value);
  } else if (setsPrototype(part)) {
    builder.perform(RuntimeCall.SetLiteralPrototype, object, emitValue(builder, node));
  } else if (part.kind === "init") {
    const key = emitKey(builder, part.key, part.computed);
    const value = part.computed ? emitNamedByKey(builder, node, key) : emitValue(builder, node);
    builder.emit(Op.DefineKeyed, object, key, builder.site(""), value);
  } else {
    const key = emitKey(builder, part.key, part.computed);
    const flags = methodFlags(part) | MethodFlag.Enumerable;
    builder.perform(RuntimeCall.DefineMethod, object, key, emitValue(builder, node), builder.constant(flags));
  }
}

type Parts = Ast.ObjectExpression["properties"];

/** The data properties that one instruction can create the object with. */
function leadingKeys(parts: Parts): string[] {
  const keys: string[] = [];
  for (const part of parts) {
    const name = plainName(part);
    if (name === null || name.length > MAX_NAME_LENGTH || keys.length === CHUNK_LENGTH || keys.includes(name)) break;
    keys.push(name);
  }
  return keys;
}

function emitCreateObject(builder: Builder, parts: Parts, keys: string[], object: number): void {
  const literal: ObjectLiteral = { keys, expectedPropertyCount: parts.length };
  const values = parts.slice(0, keys.length).map((part) => (part as Ast.Property).value as Ast.Expression);
  const operands = emitOperands(builder, values);
  builder.emit(Op.CreateObject, object, builder.site(""), builder.pool(literal));
  builder.list(operands);
}

function emitCreateCopy(builder: Builder, spread: Ast.SpreadElement, later: Parts, object: number): void {
  const laterKeys = later.slice(0, CHUNK_LENGTH).flatMap((part) => plainName(part) ?? []);
  const copy: ObjectCopy = { excludedKeys: [], laterKeys, laterCount: later.length };
  const source = emitValue(builder, spread.argument);
  builder.at(spread);
  builder.emit(Op.CreateCopy, object, builder.site(""), source, builder.pool(copy));
}

export function emitObject(builder: Builder, node: Ast.ObjectExpression, destination: number): void {
  const { properties } = node;
  const first = properties.at(0);
  const keys = leadingKeys(properties);
  const createdCount = first?.type === "SpreadElement" ? 1 : keys.length;
  const object = createdCount === properties.length ? builder.sink(destination) : builder.scratch(destination);
  const scope = builder.summary.innerScope(builder.tree, node);
  withScope(builder, scope, () => {
    const { top } = builder;
    if (first?.type === "SpreadElement") emitCreateCopy(builder, first, properties.slice(1), object);
    else emitCreateObject(builder, properties, keys, object);
    const home = scope?.variables.get(Hidden.Home);
    if (home !== undefined) initialize(builder, home, object);
    for (let index = createdCount; index < properties.length; index++) {
      builder.top = top;
      emitProperty(builder, object, properties[index]);
    }
  });
  builder.deliver(destination, object);
}

export function emitTemplate(builder: Builder, node: Ast.TemplateLiteral, destination: number): void {
  const result = builder.scratch(destination);
  const { top } = builder;
  const textAt = (index: number): string => node.quasis[index].value.cooked ?? "";
  let sofar = textAt(0) === "" && node.expressions.length > 0 ? DISCARD : builder.string(textAt(0));
  for (const [index, expression] of node.expressions.entries()) {
    const part = sofar === DISCARD ? result : builder.temporary();
    const value = emitValue(builder, expression);
    builder.at(expression);
    builder.emit(Op.ToString, part, value);
    if (sofar !== DISCARD) builder.emit(Op.Add, result, sofar, part);
    if (textAt(index + 1) !== "") builder.emit(Op.Add, result, result, builder.string(textAt(index + 1)));
    sofar = result;
    builder.top = top;
  }
  builder.deliver(destination, sofar);
}

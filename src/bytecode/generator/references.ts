// Whatever can be assigned: its parts are evaluated once, and it can then be read and written.
import type * as Ast from "../../syntax/ast.ts";
import { staticKey, yieldsPrimitive } from "../../syntax/ast.ts";
import { Hidden, type Variable, VariableKind } from "../../syntax/scopes.ts";
import { Op } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitEffect, emitOperand, emitValue } from "./expressions.ts";
import { type Later, propertyName } from "./node-facts.ts";
import { assign, declared, ownerVariable, read, readableRegister } from "./variables.ts";

export interface NameReference {
  readonly kind: "name";
  readonly node: Ast.Identifier;
  /** `null` for a global. */
  readonly variable: Variable | null;
  /** Holds the dynamic object that binds the name, or `undefined`. `DISCARD` where there is no such object on the way. */
  readonly base: number;
}

export interface MemberReference {
  readonly kind: "named" | "keyed" | "private" | "super";
  readonly node: Ast.MemberExpression;
  readonly object: number;
  /** For `super` the object is the home object's prototype, and this is `this`. */
  readonly receiver: number;
  readonly name: string;
  key: number;
}

export type Reference = NameReference | MemberReference;

/** How many dynamic objects may bind a name before `variable` does. */
function dynamicObjectCount({ scope }: Builder, variable: Variable | null): number {
  if (variable === null) return scope.dynamicDepth;
  // A function's own name lies outside the variables that an `eval` adds to it.
  const home = variable.kind === VariableKind.OwnName ? variable.scope.parent : variable.scope;
  return scope.dynamicDepth - (home === null ? 0 : home.dynamicDepth);
}

export function resolveName(builder: Builder, node: Ast.Identifier): NameReference {
  const found = builder.scope.lookup(node.name);
  const variable = found === null || found.isGlobal ? null : found;
  const count = dynamicObjectCount(builder, found);
  if (count === 0) return { kind: "name", node, variable, base: DISCARD };
  const base = builder.temporary();
  builder.at(node);
  builder.callRuntime(
    base,
    RuntimeCall.FindBinding,
    builder.scope.register,
    builder.constant(count),
    builder.string(node.name),
  );
  builder.top = base + 1;
  return { kind: "name", node, variable, base };
}

/** Emits one way for a name that a dynamic object binds, and one for its static meaning. */
export function eitherBinding(
  builder: Builder,
  { base, node }: NameReference,
  emitDynamic: (name: number) => void,
  emitStatic: () => void,
): void {
  const isStatic = new Label();
  const done = new Label();
  if (base !== DISCARD) {
    builder.jumpIf(Op.JumpIfNullish, base, true, isStatic);
    emitDynamic(builder.string(node.name));
    builder.jump(done);
    builder.bind(isStatic);
  }
  emitStatic();
  builder.bind(done);
}

function readStatic(
  builder: Builder,
  { node, variable }: NameReference,
  destination: number,
  isLenient: boolean,
): number {
  if (variable !== null) return read(builder, variable, destination);
  const result = builder.sink(destination);
  builder.emit(Op.GetGlobal, result, builder.site(node.name), isLenient ? 1 : 0);
  return result;
}

/** Gives the register that holds the value, which may not be `destination`. Under `typeof` it is lenient. */
export function readName(builder: Builder, reference: NameReference, destination: number, isLenient = false): number {
  builder.at(reference.node);
  if (reference.base === DISCARD) return readStatic(builder, reference, destination, isLenient);
  return readDynamic(builder, reference, destination, isLenient);
}

function readDynamic(builder: Builder, reference: NameReference, destination: number, isLenient: boolean): number {
  const result = builder.sink(destination);
  eitherBinding(
    builder,
    reference,
    (name) =>
      builder.callRuntime(result, RuntimeCall.GetBinding, reference.base, name, builder.constant(builder.isStrict)),
    () => builder.move(result, readStatic(builder, reference, result, isLenient)),
  );
  return result;
}

/** The head of a class in a sloppy function. The store ops take their strictness from the function. */
function isStrictIsland(builder: Builder): boolean {
  return builder.isStrict && !builder.summary.isStrict;
}

function writeStatic(builder: Builder, { node, variable }: NameReference, value: number): void {
  if (variable !== null) assign(builder, variable, value);
  else if (isStrictIsland(builder)) builder.perform(RuntimeCall.SetGlobalStrictly, builder.string(node.name), value);
  else builder.emit(Op.SetGlobal, builder.site(node.name), value);
}

/** The register that an assignment may compute straight into. */
export function writableRegister(reference: Reference): number | null {
  if (reference.kind !== "name" || reference.base !== DISCARD) return null;
  const { variable } = reference;
  return variable === null || variable.isImmutable ? null : readableRegister(variable);
}

export function emitThis(builder: Builder, node: Ast.BaseNode, destination = DISCARD): number {
  builder.at(node);
  return read(builder, ownerVariable(builder, Hidden.This), destination);
}

function resolveSuper(builder: Builder, node: Ast.MemberExpression, later: Later): MemberReference {
  const { home } = builder.summary.thisOwner;
  if (home === null) throw new Error("The scope analysis let `super` through outside a method");
  const receiver = emitThis(builder, node);
  const property = node.property as Ast.Expression;
  const key = node.computed ? emitOperand(builder, property, later) : builder.string(staticKey(property));
  const object = builder.temporary();
  builder.emit(Op.GetPrototype, object, read(builder, declared(home.scope, home.name), object), builder.site(""));
  return { kind: "super", node, object, receiver, name: "", key };
}

/** `later` is what will be evaluated before the reference is used for the last time. */
export function resolveMember(builder: Builder, node: Ast.MemberExpression, later: Later): MemberReference {
  if (node.object.type === "Super") return resolveSuper(builder, node, later);
  const { property } = node;
  const name = propertyName(property, node.computed);
  const isKeyed = name === null && property.type !== "PrivateIdentifier";
  const object = emitOperand(builder, node.object, later, isKeyed ? property : null);
  if (node.optional && builder.chainExit !== null) builder.jumpIf(Op.JumpIfNullish, object, true, builder.chainExit);
  if (name !== null) return { kind: "named", node, object, receiver: object, name, key: DISCARD };
  if (isKeyed)
    return { kind: "keyed", node, object, receiver: object, name: "", key: emitOperand(builder, property, later) };
  const key = read(builder, declared(builder.scope, staticKey(property)));
  return { kind: "private", node, object, receiver: object, name: staticKey(property), key };
}

export function resolve(builder: Builder, node: Ast.Target, later: Later): Reference {
  if (node.type === "Identifier") return resolveName(builder, node);
  if (node.type === "MemberExpression") return resolveMember(builder, node, later);
  emitEffect(builder, node as Ast.Expression);
  builder.at(node);
  builder.throwError(RuntimeCall.NewReferenceError, "Invalid left-hand side in assignment");
  return { kind: "name", node: { ...node, type: "Identifier", name: "" }, variable: null, base: DISCARD };
}

/** `object.name`, which is common enough to be read without a `Reference`. */
type PlainMember = Ast.MemberExpression & { readonly object: Ast.Expression; readonly property: Ast.Identifier };

export function isPlainMember(node: Ast.MemberExpression): node is PlainMember {
  return !node.computed && !node.optional && node.property.type === "Identifier" && node.object.type !== "Super";
}

export function readPlainMember(builder: Builder, node: PlainMember, object: number, destination: number): number {
  const result = builder.sink(destination);
  builder.at(node.property);
  builder.emit(Op.GetNamed, result, object, builder.site(node.property.name));
  return result;
}

export function atMember(builder: Builder, node: Ast.MemberExpression): void {
  if (node.computed) builder.after(node.object);
  else builder.at(node.property);
}

export function readMember(builder: Builder, reference: MemberReference, destination: number): number {
  const { kind, object, key, name } = reference;
  const result = builder.sink(destination);
  atMember(builder, reference.node);
  if (kind === "named") builder.emit(Op.GetNamed, result, object, builder.site(name));
  else if (kind === "super") builder.callRuntime(result, RuntimeCall.GetSuper, object, key, reference.receiver);
  else builder.emit(kind === "keyed" ? Op.GetKeyed : Op.GetPrivate, result, object, key, builder.site(name));
  return result;
}

function mayBeObject(builder: Builder, node: Ast.Expression, register: number): boolean {
  return register >= 0 && !yieldsPrimitive(node) && builder.residentOf(register)?.mayHoldObject !== false;
}

/** Reads a reference that will be written next. A key is converted only once, and after the object is checked. */
export function readForUpdate(builder: Builder, reference: Reference): number {
  if (reference.kind === "name") return readName(builder, reference, DISCARD);
  const { node } = reference;
  if (
    node.computed &&
    reference.kind !== "named" &&
    mayBeObject(builder, node.property as Ast.Expression, reference.key)
  ) {
    const key = builder.temporary();
    const hasObject = new Label();
    builder.jumpIf(Op.JumpIfNullish, reference.object, false, hasObject);
    readMember(builder, reference, key);
    builder.bind(hasObject);
    builder.emit(Op.ToPropertyKey, key, reference.key);
    reference.key = key;
  }
  return readMember(builder, reference, DISCARD);
}

/** The source position is the caller's to set. */
export function write(builder: Builder, reference: Reference, value: number): void {
  if (reference.kind === "name") {
    if (reference.base === DISCARD) writeStatic(builder, reference, value);
    else writeDynamic(builder, reference, value);
    return;
  }
  const { kind, object, key, name } = reference;
  if (isStrictIsland(builder) && (kind === "named" || kind === "keyed")) {
    builder.perform(RuntimeCall.SetStrictly, object, kind === "named" ? builder.string(name) : key, value);
  } else if (kind === "named") {
    if (reference.node.object.type === "ThisExpression") {
      builder.thisProperties ??= new Set();
      builder.thisProperties.add(name);
    }
    builder.emit(Op.SetNamed, object, builder.site(name), value);
  } else if (kind === "super") {
    builder.perform(RuntimeCall.SetSuper, object, key, reference.receiver, value, builder.constant(builder.isStrict));
  } else {
    builder.emit(kind === "keyed" ? Op.SetKeyed : Op.SetPrivate, object, key, builder.site(name), value);
  }
}

function writeDynamic(builder: Builder, reference: NameReference, value: number): void {
  eitherBinding(
    builder,
    reference,
    (name) => builder.perform(RuntimeCall.SetBinding, reference.base, name, value, builder.constant(builder.isStrict)),
    () => writeStatic(builder, reference, value),
  );
}

export function emitDelete(builder: Builder, node: Ast.Expression, destination: number): void {
  const result = builder.sink(destination);
  if (node.type === "Identifier") {
    const reference = resolveName(builder, node);
    eitherBinding(
      builder,
      reference,
      (name) => builder.callRuntime(result, RuntimeCall.Delete, reference.base, name, builder.constant(false)),
      () => {
        if (reference.variable !== null) builder.load(result, false);
        else builder.callRuntime(result, RuntimeCall.DeleteGlobal, builder.string(node.name));
      },
    );
  } else if (node.type === "MemberExpression") {
    const { kind, object, name, key } = resolveMember(builder, node, null);
    atMember(builder, node);
    if (kind === "super") builder.throwError(RuntimeCall.NewReferenceError, "Unsupported reference to 'super'");
    const keyRegister = kind === "named" ? builder.string(name) : key;
    builder.callRuntime(result, RuntimeCall.Delete, object, keyRegister, builder.constant(builder.isStrict));
  } else if (node.type === "ChainExpression") {
    emitChain(builder, result, true, () => emitDelete(builder, node.expression, result));
  } else {
    emitValue(builder, node);
    builder.load(result, true);
  }
}

/** Emits an optional chain, whose result is `fallback` where it is cut short. */
export function emitChain(
  builder: Builder,
  destination: number,
  fallback: true | undefined,
  emitBody: () => void,
): void {
  const outer = builder.chainExit;
  const exit = new Label();
  const done = new Label();
  builder.chainExit = exit;
  emitBody();
  builder.chainExit = outer;
  if (destination !== DISCARD) builder.jump(done);
  builder.bind(exit);
  if (destination !== DISCARD) builder.load(destination, fallback);
  builder.bind(done);
}

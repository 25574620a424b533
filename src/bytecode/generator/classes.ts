import type * as Ast from "../../syntax/ast.ts";
import { constructorOf, isInitialized, staticKey } from "../../syntax/ast.ts";
import { elementVariableName, FunctionForm, type FunctionSummary, Hidden, type Scope } from "../../syntax/scopes.ts";
import { HOLE } from "../function-code.ts";
import { Op, Register } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { hoistFunctions } from "./declarations.ts";
import { emitInto, emitValue } from "./expressions.ts";
import { createClosure, emitBodyStatements, emitClosure, emitEntry } from "./functions.ts";
import { emitKey, emitNamedByKey, methodFlags } from "./literals.ts";
import { propertyName } from "./node-facts.ts";
import { declared, initialize, read, withScope } from "./variables.ts";

/** `nameKey` holds the computed key from which an anonymous class takes its name. */
export function emitClass(builder: Builder, node: Ast.ClassNode, destination: number, nameKey = DISCARD): void {
  const { isStrict } = builder;
  const result = builder.scratch(destination);
  const nameScope = builder.scopeOf(node);
  const scope = builder.scopeOf(node.body);
  if (scope.classFunctions === null) throw new Error("The scope analysis left a class without its functions");
  const { classConstructor, instanceInitializer, staticInitializer } = scope.classFunctions;
  builder.isStrict = true;
  withScope(builder, nameScope, () => {
    const prototype = builder.temporary();
    if (node.superClass) emitInto(builder, node.superClass, prototype);
    else builder.load(prototype, HOLE);
    withScope(builder, scope, () => {
      createPrivateNames(builder, scope);
      const definition = constructorOf(node);
      if (definition !== undefined) emitClosure(builder, definition, result);
      else createClosure(builder, classConstructor, result, (inner) => emitDefaultConstructor(inner));
      if (nameKey !== DISCARD) builder.perform(RuntimeCall.SetFunctionName, result, nameKey);
      builder.at(node.superClass ?? node);
      builder.callRuntime(prototype, RuntimeCall.CreateClass, result, prototype);
      initializeIfUsed(builder, scope, Hidden.Home, prototype);
      initializeIfUsed(builder, scope, Hidden.StaticHome, result);
      defineElements(builder, node, result, prototype);

      if (instanceInitializer !== null) {
        initializeIfUsed(builder, scope, Hidden.Fields, createInitializer(builder, instanceInitializer, node));
      }
      if (node.id) initializeIfUsed(builder, nameScope, node.id.name, result);
      if (staticInitializer !== null)
        builder.call(DISCARD, "", createInitializer(builder, staticInitializer, node), result, []);
    });
  });
  builder.isStrict = isStrict;
  builder.deliver(destination, result);
}

function initializeIfUsed(builder: Builder, scope: Scope, name: string, value: number): void {
  const variable = scope.variables.get(name);
  if (variable?.isReferenced) initialize(builder, variable, value);
}

function createPrivateNames(builder: Builder, scope: Scope): void {
  const { top } = builder;
  for (const variable of scope.variables.values()) {
    const { name } = variable;
    if (!name.startsWith("#")) continue;
    const register = builder.data(name);
    initialize(builder, variable, builder.callRuntime(register, RuntimeCall.CreatePrivateName, register));
    builder.top = top;
  }
}

/** Defines the public methods, and keeps computed keys and private methods for the initializers. */
function defineElements(builder: Builder, node: Ast.ClassNode, classConstructor: number, prototype: number): void {
  const { top, scope } = builder;
  for (const [index, element] of node.body.body.entries()) {
    if (element.type === "StaticBlock") continue;
    const kept = elementVariableName(index);
    if (element.type === "PropertyDefinition") {
      if (element.computed) initializeIfUsed(builder, scope, kept, emitKey(builder, element.key, true));
    } else if (element.key.type === "PrivateIdentifier") {
      initializeIfUsed(builder, scope, kept, emitValue(builder, element.value));
    } else if (element.kind !== "constructor") {
      const key = emitKey(builder, element.key, element.computed);
      const method = emitValue(builder, element.value);
      const target = element.static ? classConstructor : prototype;
      builder.at(element);
      builder.perform(RuntimeCall.DefineMethod, target, key, method, builder.constant(methodFlags(element)));
    }
    builder.top = top;
  }
}

/** Gives the object the fields and private methods of the class whose constructor this code is in. */
export function emitFieldInitialization(builder: Builder, object: number): void {
  const { top } = builder;
  const { fields } = builder.summary.thisOwner;
  if (fields !== null) builder.call(DISCARD, "", read(builder, fields), object, []);
  builder.top = top;
}

function emitDefaultConstructor(builder: Builder): void {
  emitEntry(builder);
  if (builder.summary.form === FunctionForm.BaseConstructor) {
    builder.emit(Op.Return, builder.constant(undefined));
    return;
  }
  const result = builder.temporary();
  const list = builder.temporary();
  builder.readsArguments = true;
  builder.emit(Op.GetPrototype, result, Register.Callee, builder.site(""));
  builder.emit(Op.CreateRest, list, Register.Arguments, 0);
  builder.emit(Op.ConstructSpread, result, builder.site("Super constructor"), result, Register.NewTarget, list);
  emitFieldInitialization(builder, result);
  builder.emit(Op.Return, result);
}

function createInitializer(builder: Builder, summary: FunctionSummary, node: Ast.ClassNode): number {
  const closure = builder.temporary();
  createClosure(builder, summary, closure, (inner) => emitInitializer(inner, node));
  return closure;
}

function readHidden(builder: Builder, name: string): number {
  return read(builder, declared(builder.scope, name));
}

function definePrivateMethods(builder: Builder, node: Ast.ClassNode, isStatic: boolean): void {
  const methods = new Map<string, Map<Ast.MethodDefinition["kind"], number>>();
  for (const [index, element] of node.body.body.entries()) {
    if (element.type !== "MethodDefinition" || !isInitialized(element, isStatic)) continue;
    const name = staticKey(element.key);
    methods.set(name, (methods.get(name) ?? new Map()).set(element.kind, index));
  }
  const { top } = builder;
  for (const [name, parts] of methods) {
    const partOf = (kind: Ast.MethodDefinition["kind"]): number => {
      const index = parts.get(kind);
      return index === undefined ? builder.constant(undefined) : readHidden(builder, elementVariableName(index));
    };
    const key = readHidden(builder, name);
    if (parts.has("method")) builder.perform(RuntimeCall.DefinePrivateMethod, Register.This, key, partOf("method"));
    else builder.perform(RuntimeCall.DefinePrivateAccessor, Register.This, key, partOf("get"), partOf("set"));
    builder.top = top;
  }
}

function defineField(builder: Builder, element: Ast.PropertyDefinition, index: number): void {
  const { key, computed, value: init } = element;
  const name = computed ? null : propertyName(key, false);
  let keyRegister = DISCARD;
  if (computed) keyRegister = readHidden(builder, elementVariableName(index));
  else if (key.type === "PrivateIdentifier") keyRegister = readHidden(builder, staticKey(key));
  else if (name === null) keyRegister = emitKey(builder, key, false);
  let value = builder.constant(undefined);
  if (init) value = computed ? emitNamedByKey(builder, init, keyRegister) : emitValue(builder, init);

  builder.at(element);
  if (name !== null) builder.emit(Op.DefineNamed, Register.This, builder.site(name), value);
  else if (key.type !== "PrivateIdentifier")
    builder.emit(Op.DefineKeyed, Register.This, keyRegister, builder.site(""), value);
  else builder.emit(Op.DefinePrivate, Register.This, keyRegister, builder.site(staticKey(key)), value);
}

function runStaticBlock(builder: Builder, node: Ast.StaticBlock): void {
  const closure = builder.temporary();
  createClosure(builder, builder.scopeOf(node).owner, closure, (inner) => {
    emitEntry(inner);
    hoistFunctions(inner, node.body);
    emitBodyStatements(inner, node.body);
    inner.emit(Op.Return, inner.constant(undefined));
  });
  builder.at(node);
  builder.call(closure, "", closure, Register.This, []);
}

function emitInitializer(builder: Builder, node: Ast.ClassNode): void {
  const isStatic = builder.summary.form === FunctionForm.StaticInitializer;
  emitEntry(builder);
  definePrivateMethods(builder, node, isStatic);
  const { top } = builder;
  for (const [index, element] of node.body.body.entries()) {
    if (!isInitialized(element, isStatic)) continue;
    if (element.type === "StaticBlock") runStaticBlock(builder, element);
    else if (element.type === "PropertyDefinition") defineField(builder, element, index);
    builder.top = top;
  }
  builder.emit(Op.Return, builder.constant(undefined));
}

// The top level of a script, a module or an `eval`.
import type * as Ast from "../../syntax/ast.ts";
import type { EscapingNames } from "../../syntax/binder.ts";
import { type ModuleRequest, moduleEntriesOf } from "../../syntax/module-entries.ts";
import { VariableKind } from "../../syntax/scopes.ts";
import { Op, Suspension } from "../opcodes.ts";
import { type GlobalDeclarations, RuntimeCall } from "../runtime-calls.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitAwait } from "./coroutines.ts";
import { hoistFunctions, ownVariable } from "./declarations.ts";
import { emitBodyStatements, emitEntry } from "./functions.ts";
import { declared, initialize, read } from "./variables.ts";

/** Creates the variables that outlive the program: globals, or those that a sloppy `eval` adds to its caller. */
function declareEscaping(builder: Builder, names: EscapingNames, goal: GlobalDeclarations["goal"]): void {
  const { top, scope } = builder;
  const target = scope.variableScope();
  const { blockFunctions, functions, variables } = names;
  const all = [...blockFunctions, ...functions, ...variables];
  if (target === null) {
    const lexicals = scope.variables
      .values()
      .filter(({ isGlobal, kind }) => isGlobal && kind >= VariableKind.Let)
      .map(({ name, isImmutable }) => ({ name, isConstant: isImmutable }));
    const declarations: GlobalDeclarations = { blockFunctions, functions, variables, lexicals, goal };
    if (all.length + lexicals.length > 0) builder.perform(RuntimeCall.DeclareGlobals, builder.data(declarations));
  } else if (target !== scope && target.dynamicObject !== null) {
    const object = read(builder, target.dynamicObject);
    for (const name of all) {
      if (ownVariable(target, name) !== null) continue;
      builder.perform(RuntimeCall.DeclareEvalVariable, object, builder.data(name));
      builder.top = object + 1;
    }
  }
  builder.top = top;
}

/** Outside a module nothing links ahead of time, so each module is awaited in turn before the first statement. */
function emitImports(builder: Builder, program: Ast.Program): void {
  const { top, scope, summary } = builder;
  const { requests, imports } = moduleEntriesOf(program);
  const modules = new Map<ModuleRequest, number>();
  for (const request of requests) {
    const module = builder.data(request);
    builder.position = request.offset;
    builder.callRuntime(module, RuntimeCall.ImportRequest, module, builder.data(summary.unit.source));
    modules.set(request, emitAwait(builder, module, module));
    builder.top = module + 1;
  }
  const { top: afterModules } = builder;
  for (const [local, { request, name, offset }] of imports) {
    const module = modules.get(request) ?? DISCARD;
    builder.position = offset;
    const binding = builder.callRuntime(
      DISCARD,
      RuntimeCall.BindImport,
      module,
      builder.data(name),
      builder.data(local),
    );
    initialize(builder, declared(scope, local), binding);
    builder.top = afterModules;
  }
  builder.top = top;
}

export function emitProgram(builder: Builder, program: Ast.Program, names: EscapingNames): void {
  const { goal } = builder.summary.unit;
  emitEntry(builder);
  const result = builder.copy(builder.constant(undefined));
  if (goal === "run") emitImports(builder, program);
  if (goal !== "module" && goal !== "function") declareEscaping(builder, names, goal);
  hoistFunctions(builder, program.body);
  if (goal === "module") builder.emit(Op.Suspend, result, Suspension.Start, builder.scope.register);
  else builder.completion = result;
  emitBodyStatements(builder, program.body);
  builder.emit(Op.Return, result);
}

// https://tc39.es/ecma262/#sec-moduledeclarationlinking, in three passes over the unlinked modules, which cycles allow.
import { Resumption } from "../../bytecode/opcodes.ts";
import { createClosure, GLOBAL_SCOPE } from "../../runtime/closures.ts";
import { Executable } from "../../runtime/executable.ts";
import { createFrame } from "../../runtime/frame.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Scope, Value } from "../../runtime/values.ts";
import type { ForeignName } from "../../syntax/module-entries.ts";
import { syntaxErrorAt } from "../scripts.ts";
import { bindingOf } from "./namespace.ts";
import { type ModuleRecord, ModuleStatus } from "./records.ts";
import { type Resolution, resolveForeign } from "./resolution.ts";

export function missingExportMessage(specifier: string, name: string): string {
  return `The requested module '${specifier}' does not provide an export named '${name}'`;
}

function resolveOrThrow(realm: Realm, module: ModuleRecord, foreign: ForeignName): Resolution {
  const outcome = resolveForeign(realm, module, foreign);
  if (typeof outcome !== "string") return outcome;
  const { specifier } = foreign.request;
  const message =
    outcome === "missing"
      ? missingExportMessage(specifier, String(foreign.name))
      : `The requested module '${specifier}' contains conflicting star exports for name '${foreign.name}'`;
  throw syntaxErrorAt(realm, message, module.source, foreign.offset);
}

/** Runs the module's code up to its first statement, which makes its scope and hoists its functions. */
function instantiate(realm: Realm, module: ModuleRecord): Scope {
  const closure = createClosure(new Executable(realm, module.compiled.template), GLOBAL_SCOPE);
  module.frame = createFrame(closure, undefined, []);
  const scope = realm.agent.interpreter.resume(module.frame, Resumption.Next, undefined) as unknown as Scope;
  if (module.data !== null) for (const { slot } of module.compiled.slots.values()) scope[slot] = module.data.value;
  return scope;
}

/** The module and all that it needs must be loaded. If this throws, they stay unlinked and can be linked again. */
export function link(realm: Realm, root: ModuleRecord): void {
  const modules = new Set(root.status === ModuleStatus.Unlinked ? [root] : []);
  const imports: [ModuleRecord, string, Resolution][] = [];
  for (const module of modules) {
    for (const needed of module.dependencies.values()) if (needed.status === ModuleStatus.Unlinked) modules.add(needed);
    for (const entry of module.compiled.exports.values())
      if (typeof entry !== "string") resolveOrThrow(realm, module, entry);
    for (const [local, foreign] of module.compiled.imports)
      imports.push([module, local, resolveOrThrow(realm, module, foreign)]);
  }
  for (const module of modules) module.scope ??= instantiate(realm, module);
  for (const [module, local, resolution] of imports) {
    const { scope, slot } = bindingOf(realm, { module, local });
    scope[slot] = bindingOf(realm, resolution) as unknown as Value;
  }
  for (const module of modules) module.status = ModuleStatus.Linked;
}

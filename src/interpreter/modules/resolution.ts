// Which variable an exported name stands for.
import type { Realm } from "../../runtime/realm.ts";
import type { ForeignName } from "../../syntax/module-entries.ts";
import type { ModuleRecord } from "./records.ts";

export interface Resolution {
  readonly module: ModuleRecord;
  /** `null` stands for the module's namespace object. */
  readonly local: string | null;
}

type Outcome = Resolution | "missing" | "ambiguous";

const FUEL_PER_LOOKUP = 8;

/** https://tc39.es/ecma262/#sec-resolveexport. Every path is followed, so two different ends make it ambiguous. */
export function resolveExport(realm: Realm, start: ModuleRecord, exportName: string): Outcome {
  const asked = new Map<ModuleRecord, Set<string>>();
  const pending: [ModuleRecord, string][] = [[start, exportName]];
  let found: Resolution | null = null;
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [module, name] = next;
    realm.meter.charge(FUEL_PER_LOOKUP);
    const names = asked.get(module) ?? new Set();
    if (names.has(name)) continue;
    asked.set(module, names.add(name));
    const { exports, starExports } = module.compiled;
    const entry = exports.get(name);
    if (entry === undefined) {
      if (name !== "default") for (const request of starExports) pending.push([module.dependency(request), name]);
    } else if (typeof entry !== "string" && entry.name !== null) {
      pending.push([module.dependency(entry.request), entry.name]);
    } else {
      const end =
        typeof entry === "string"
          ? { module, local: entry }
          : { module: module.dependency(entry.request), local: null };
      if (found !== null && (found.module !== end.module || found.local !== end.local)) return "ambiguous";
      found = end;
    }
  }
  return found ?? "missing";
}

export function resolveForeign(realm: Realm, importer: ModuleRecord, { request, name }: ForeignName): Outcome {
  const module = importer.dependency(request);
  return name === null ? { module, local: null } : resolveExport(realm, module, name);
}

/** https://tc39.es/ecma262/#sec-getexportednames */
export function exportedNames(realm: Realm, start: ModuleRecord): Set<string> {
  const names = new Set<string>();
  const modules = new Set([start]);
  for (const module of modules) {
    const { exports, starExports } = module.compiled;
    realm.meter.charge(FUEL_PER_LOOKUP + exports.size + starExports.length);
    for (const name of exports.keys()) if (module === start || name !== "default") names.add(name);
    for (const request of starExports) modules.add(module.dependency(request));
  }
  return names;
}

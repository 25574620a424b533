import { locallyExportedNames } from "./analyze-statements.ts";
import type * as Ast from "./ast.ts";
import { DEFAULT_EXPORT, staticKey } from "./ast.ts";

export interface ModuleRequest {
  readonly specifier: string;
  readonly attributes: ReadonlyMap<string, string>;
  /** Where the specifier is in the source. */
  readonly offset: number;
}

/** A binding of another module. */
export interface ForeignName {
  readonly request: ModuleRequest;
  /** `null` stands for its namespace object. */
  readonly name: string | null;
  readonly offset: number;
}

/** https://tc39.es/ecma262/#sec-parsemodule */
export interface ModuleEntries {
  /** In the order of the text. One module may be requested several times. */
  readonly requests: readonly ModuleRequest[];
  /** By local name. */
  readonly imports: ReadonlyMap<string, ForeignName>;
  /** By exported name: a local name, or what is passed on. */
  readonly exports: ReadonlyMap<string, string | ForeignName>;
  readonly starExports: readonly ModuleRequest[];
}

function requestOf(source: Ast.Literal, attributes: readonly Ast.ImportAttribute[] = []): ModuleRequest {
  const pairs = attributes.map(({ key, value }): [string, string] => [staticKey(key), staticKey(value)]);
  return { specifier: staticKey(source), attributes: new Map(pairs), offset: source.start };
}

function importedName(specifier: Ast.ImportDeclaration["specifiers"][number]): string | null {
  if (specifier.type === "ImportSpecifier") return staticKey(specifier.imported);
  return specifier.type === "ImportDefaultSpecifier" ? "default" : null;
}

export function moduleEntriesOf(program: Ast.Program): ModuleEntries {
  const requests: ModuleRequest[] = [];
  const imports = new Map<string, ForeignName>();
  const exports = new Map<string, string | ForeignName>();
  const starExports: ModuleRequest[] = [];
  for (const node of program.body) {
    if (node.type === "ExportDefaultDeclaration") {
      exports.set("default", locallyExportedNames(node)[0] ?? DEFAULT_EXPORT);
    } else if (node.type === "ExportNamedDeclaration" && !node.source) {
      if (node.declaration) for (const name of locallyExportedNames(node)) exports.set(name, name);
      for (const { exported, local } of node.specifiers) exports.set(staticKey(exported), staticKey(local));
    } else if ("source" in node && node.source) {
      const request = requestOf(node.source, node.attributes);
      requests.push(request);
      if (node.type === "ImportDeclaration") {
        for (const part of node.specifiers) {
          imports.set(part.local.name, { request, name: importedName(part), offset: part.start });
        }
      } else if (node.type === "ExportNamedDeclaration") {
        for (const { exported, local, start } of node.specifiers) {
          exports.set(staticKey(exported), { request, name: staticKey(local), offset: start });
        }
      } else if (node.exported) {
        exports.set(staticKey(node.exported), { request, name: null, offset: node.start });
      } else {
        starExports.push(request);
      }
    }
  }
  for (const [name, local] of exports) {
    const imported = typeof local === "string" ? imports.get(local) : undefined;
    if (imported !== undefined) exports.set(name, imported);
  }
  return { requests, imports, exports, starExports };
}

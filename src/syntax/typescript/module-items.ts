// Imports and exports that turn out to name only types.
import type { Goal, Tick } from "../source.ts";
import { declarationOf, declaredNames, mentionedNames } from "./names.ts";
import { child, children, type Node, NodeMaker, nameOf, optionalChild } from "./nodes.ts";

export function isModuleItem({ type }: Node): boolean {
  return type === "ImportDeclaration" || (type.startsWith("Export") && type !== "ExportSpecifier");
}

function hasImportedNames(program: Node): boolean {
  return children(program, "body").some((item) => item.type === "ImportDeclaration" && declaredNames(item).length > 0);
}

/** Keeps the specifiers whose local name passes, and says whether the statement is still needed. */
function keepSpecifiers(item: Node, isValue: (name: string) => boolean): boolean {
  const specifiers = children(item, "specifiers");
  item.specifiers = specifiers.filter((specifier) => isValue(nameOf(child(specifier, "local"))));
  return specifiers.length === 0 || children(item, "specifiers").length > 0;
}

/** `export { T }` and `export default T`, where `T` is a type. */
export function dropTypeExports(program: Node, erasedNames: ReadonlySet<string>): void {
  const values = new Set(children(program, "body").map(declarationOf).flatMap(declaredNames));
  const isValue = (name: string): boolean => values.has(name) || !erasedNames.has(name);
  program.body = children(program, "body").filter((item) => {
    if (item.type === "ExportNamedDeclaration" && optionalChild(item, "source") === null)
      return keepSpecifiers(item, isValue);
    const exported = item.type === "ExportDefaultDeclaration" ? child(item, "declaration") : null;
    return exported?.type !== "Identifier" || isValue(nameOf(exported));
  });
}

/**
 * Call it before erasing types, and its result after. An imported name that no value uses may be a type, so it goes.
 * The names that a `run` imports serve later runs too: there, one goes only if it was used, and only as a type.
 */
export function prepareImportElision(program: Node, goal: Goal, tick: Tick): () => void {
  const wasModule = children(program, "body").some(isModuleItem);
  const mentioned = goal === "run" && hasImportedNames(program) ? mentionedNames(program, tick) : null;
  return () => {
    if (hasImportedNames(program)) {
      const used = mentionedNames(program, tick);
      const isValue = (name: string): boolean => used.has(name) || mentioned?.has(name) === false;
      program.body = children(program, "body").filter(
        (item) => item.type !== "ImportDeclaration" || keepSpecifiers(item, isValue),
      );
    }
    // A module stays strict when nothing is left of what made it one.
    const body = children(program, "body");
    if (wasModule && !body.some(isModuleItem)) body.push(new NodeMaker(program).exported(null));
  };
}

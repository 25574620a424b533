// The host takes every top-level function and `var` of a module for one that may be assigned, so optimized code reads and
// checks it at each call. Inside a function it sees that none is, and calls them directly.
import { type ExportNamedDeclaration, type Identifier, parse } from "acorn";

/** Puts all of a bundle but its imports and exports into one function. Every line keeps its number, for the source map. */
export function enclose(code: string): string {
  const { body } = parse(code, { ecmaVersion: "latest", sourceType: "module" });
  const links = body.filter(({ type }) => type === "ImportDeclaration" || type === "ExportNamedDeclaration");
  const exported = links
    .flatMap((link) => (link.type === "ExportNamedDeclaration" ? (link as ExportNamedDeclaration).specifiers : []))
    .map(({ local }) => (local as Identifier).name);
  const imported = links.flatMap((link) => (link.type === "ImportDeclaration" ? link.specifiers : []));
  const own = [...new Set(exported)].filter((name) => !imported.some(({ local }) => local.name === name)).join(", ");

  let inner = code;
  for (const { start, end } of links.toReversed())
    inner = inner.slice(0, start) + code.slice(start, end).replaceAll(/./g, "") + inner.slice(end);
  const start = code.startsWith("#!") ? code.indexOf("\n") + 1 : 0;
  // Only a program awaits at its top level. A library that did could not be loaded by `require`.
  const opening = exported.length === 0 ? "await (async function () {" : `const { ${own} } = (function () {`;
  const moved = links.map((link) => code.slice(link.start, link.end)).join("\n");
  return `${inner.slice(0, start)}${opening}${inner.slice(start)}\nreturn { ${own} };\n})();\n${moved}\n`;
}

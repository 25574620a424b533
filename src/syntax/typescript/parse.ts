import type { Program } from "../ast.ts";
import type { Goal, Language, Source, Tick } from "../source.ts";
import { SourceError } from "../syntax-error.ts";

/**
 * Gives plain ESTree whose offsets are those of the source. Scopes are tied to the nodes of this tree by identity, so
 * a node that opens a scope must appear once. It also serves JavaScript whose goal is `run` and that has both a
 * top-level `return` and an `import` or `export`, which the JavaScript parser cannot read.
 */
export function parseTypeScript(source: Source, _goal: Goal, _language: Language, _tick: Tick): Program {
  throw new SourceError("TypeScript is not supported yet", source, 0);
}

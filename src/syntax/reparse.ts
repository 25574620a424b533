import type * as Ast from "./ast.ts";
import { Offsets } from "./offsets.ts";
import {
  CONSTRUCTOR_WRAPPER,
  METHOD_WRAPPER,
  Mode,
  parseText,
  type Tree,
  treeOf,
  type Wrapper,
  wrappedFunction,
} from "./parse.ts";
import { FunctionForm, type FunctionSummary } from "./scopes.ts";
import type { Tick } from "./source.ts";

/** Text put together from ranges of the source. */
class Excerpt {
  text = "";
  readonly offsets = new Offsets();

  copy(source: string, start: number, end: number): void {
    this.offsets.addRange(this.text.length, start);
    this.text += source.slice(start, end);
  }
}

function collectLazyFunctions(summary: FunctionSummary, found: FunctionSummary[]): FunctionSummary[] {
  for (const child of summary.children) {
    if (child.isEager) collectLazyFunctions(child, found);
    else found.push(child);
  }
  return found;
}

/** Leaves out the bodies of the inner functions, so that no text is parsed more than twice however deep it lies. */
function copyWithoutBodies(excerpt: Excerpt, text: string, start: number, end: number, lazy: FunctionSummary[]): void {
  let from = start;
  for (const inner of lazy) {
    if (inner.bodyStart < from || inner.bodyEnd > end) continue;
    excerpt.copy(text, from, inner.bodyStart + 1);
    from = inner.bodyEnd - 1;
  }
  excerpt.copy(text, from, end);
}

/** What stands before the parameters and after the body, so that the function may use all that it did in place. */
function frameOf(summary: FunctionSummary): Wrapper {
  const modifier = summary.isAsync ? "async " : "";
  const star = summary.isGenerator ? "*" : "";
  switch (summary.form) {
    case FunctionForm.Normal:
      return [`(${modifier}function${star}(`, ")"];
    case FunctionForm.DerivedConstructor:
      return ["(class extends B{constructor(", "})"];
    case FunctionForm.Arrow: {
      const inConstructor = summary.thisOwner.form === FunctionForm.DerivedConstructor;
      const [before, after] = inConstructor ? CONSTRUCTOR_WRAPPER : METHOD_WRAPPER;
      return [`${before}${modifier}(`, after];
    }
    default:
      return [`({${modifier}${star}m(`, "})"];
  }
}

/** Parses one function again, at its first call. Its text has passed every check already. */
export function reparseFunction(summary: FunctionSummary, tick: Tick): Tree<Ast.Function> {
  const { text } = summary.unit.source;
  const isArrow = summary.form === FunctionForm.Arrow;
  const lazy = collectLazyFunctions(summary, []);
  if (lazy.length > 1) lazy.sort((first, second) => first.bodyStart - second.bodyStart);
  const [before, after] = frameOf(summary);
  const excerpt = new Excerpt();
  excerpt.text = before;
  copyWithoutBodies(excerpt, text, summary.parametersStart, summary.parametersEnd, lazy);
  excerpt.text += isArrow ? ")=>" : ")";
  copyWithoutBodies(excerpt, text, summary.bodyStart, summary.bodyEnd, lazy);

  const mode = Mode.Checked | (summary.unit.hasModuleSyntax ? Mode.Module : Mode.Script);
  let root = wrappedFunction(parseText(excerpt.text + after, mode, tick).body);
  if (isArrow && root?.body.type === "BlockStatement") root = wrappedFunction(root.body.body);
  if (root === undefined) throw new Error(`The function at offset ${summary.start} did not parse as it did before`);
  return treeOf(root, false, excerpt.offsets);
}

// Corrections to the JavaScript parser, where it refuses a valid program or gives a tree that means nothing. Its tokens
// and flags are plain numbers: 14 is `...`, 16 is `)`, 18 is `,`, and 1024 in a context marks a generator.
import type { Patch } from "./patched-parsers.ts";

/** `m(= 1) {}` would have `null` for a parameter. */
const METHOD_PARAMETER_NEEDS_NAME: Patch = [
  "left = parseSpreadOrRestElement(parser, context, scope, privateScope, 16, type, 0, inGroup, 1);\n            }",
  "$& else parser.report(30, KeywordDescTable[parser.getToken() & 255]);",
];

/** A call of a function named `async` may spread, and may end in a comma. */
const CALL_OF_ASYNC: Patch = [
  "while (consumeOpt(parser, context | 32, 18)) {\n                params.push(parseExpression(parser, context, privateScope, 1, 0, tokenStart));",
  `while (consumeOpt(parser, context | 32, 18) && parser.getToken() !== 16) {
    params.push(parser.getToken() === 14 ? parseSpreadElement(parser, context, privateScope)
      : parseExpression(parser, context, privateScope, 1, 0, parser.tokenStart));`,
];

/** A pattern's key may be a reserved word with an escape in it. A shorthand has a check of its own. */
const ESCAPED_KEY: Patch = [/if \(parser\.getToken\(\) === -2147483526\)\n +destructible \|= 16;/g, ""];

/** In a generator, `yield` with an escape in it is no name. */
const ESCAPED_YIELD: Patch = [
  "if (token === 241771) {\n            return context & 262144",
  "$& && !(context & 1024)",
];

/** `in` is allowed inside `import(…)`, in the head of a `for` too. */
const IN_WITHIN_IMPORT: Patch = [
  "parser.report(145);\n    const source = parseExpression(parser, context,",
  "parser.report(145);\n    const source = parseExpression(parser, context & ~131072,",
];

export const MERIYAH_FIXES: readonly Patch[] = [
  METHOD_PARAMETER_NEEDS_NAME,
  CALL_OF_ASYNC,
  ESCAPED_KEY,
  ESCAPED_YIELD,
  IN_WITHIN_IMPORT,
];

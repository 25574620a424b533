// Changes that make the JavaScript parser do less. None touches its grammar or its checks.
import type { Patch } from "./patched-parsers.ts";

/** It copies a flat node, once for each shorthand property. Some hosts lack the function, and it is slow in the rest. */
const NO_STRUCTURED_CLONE: Patch = ["structuredClone(original)", "Object.assign({}, original)"];

/** The engine passes every option in its final form, and never wants these. Knowing that drops a fifth of the parser. */
const FIXED_OPTIONS: readonly Patch[] = [
  ["normalizeOptions(rawOptions);", "rawOptions;"],
  [/(?:parser|this)\.options\.(?:jsx|loc|raw|preserveParens|onComment)(?=\)| &&| \?)/g, "false"],
  [/parser\.options\.onInsertedSemicolon\?\..*/g, ""],
  [/^const entities = new Map\([\s\S]*?^\}\)\);$/gm, ""],
  ["parser.options.webcompat", "true"],
];

/** A position is an object with a line and a column, made several times for each token. An offset is all that is read. */
const POSITIONS_AS_OFFSETS: readonly Patch[] = [
  [/^ {4}get (?:tokenStart|startPosition|currentLocation)\(\) \{$[\s\S]*?^ {4}\}$/gm, ""],
  [/(?<=(?:parser|this)\.)tokenStart\b/g, "tokenIndex"],
  [/(?<=(?:parser|this)\.)startPosition\b/g, "startIndex"],
  [/(?<=(?:parser|this)\.)currentLocation\b/g, "index"],
  [/\btokenStart(?=(?:,[\w,: ]*)? \} = parser;)/g, "tokenIndex: tokenStart"],
  [/\btokenStart(?=:[\w,: ]* \} = parser;)/g, "tokenIndex"],
  [/\bcurrentLocation(?=(?:,[\w,: ]*)? \} = parser;)/g, "index: currentLocation"],
  [/^ *parser\.(?:column|(?:token|start)(?:Line|Column))(?:\+\+|--| \+?= .*);$/gm, ";"],
  ["const { index, line, column } = this.refs[name][0];", "const index = this.refs[name][0];"],
  ["{ index, line, column }", "{ index, line }"],
  ["ParseError({ index, line }", "ParseError(index"],
  [/\{ index: ([^,}]+), line\b[^}]*\}/g, "$1"],
  [/\b(start|end|strictReservedRange\[0\])\.index\b/g, "$1"],
];

/** Each node is made whole by one literal. Adding its range afterwards costs a second allocation and two generic stores. */
const WHOLE_NODES: readonly Patch[] = [
  [
    /^ {4}finishNode\(node, start, end\) \{$[\s\S]*?^ {4}\}$/gm,
    "finishNode(node, start, end = this.startIndex) { node.start = start; node.end = end; return node; }",
  ],
  [
    /^( +)(.*)parser\.finishNode\(\{\n((?:\1 .*\n)+)\1\}, (\w+)\)/gm,
    "$1$2({\n$3$1start: $4, end: parser.startIndex })",
  ],
  [
    /(?<=const node = \{\n +type: 'Literal',\n.*\n)|(?<=type: 'AssignmentExpression',\n(?:.*\n){2} +right,\n)/g,
    "start: 0, end: 0,\n",
  ],
];

/**
 * `onTokens` gets a count of tokens, each time that passes `tokensPerCall`. A long token counts as several, and so does a
 * `var`, which is entered in every block around it.
 */
const CHEAP_TOKENS: readonly Patch[] = [
  ["lastOnToken = null;\n    options;", "tokensLeft = 0;\n    options;"],
  [
    /^ {4}setToken\(value, replaceLast = false\) \{$[\s\S]*?^ {4}\}$/gm,
    "setToken(value) { return (this.token = value); }",
  ],
  [
    "parser.setToken(scanSingleToken(parser, context, 0));",
    `parser.tokensLeft -= 1 + ((parser.index - parser.tokenIndex) >> 8);
    if (parser.tokensLeft < 0) {
      parser.options.onTokens(parser.options.tokensPerCall - parser.tokensLeft);
      parser.tokensLeft = parser.options.tokensPerCall;
    }
    parser.token = scanSingleToken(parser, context, 0);`,
  ],
  ["currentScope.variableBindings.set(name, kind);", "parser.tokensLeft--; $&"],
  ["parser.getToken()", "parser.token"],
];

/**
 * It reads past the end of each text. The host then stops inlining those reads, and keeps the character as a double.
 * A zero does as well there, and spares a `RangeError` for a last backslash in a string.
 */
const NO_READ_PAST_END: Patch = [
  /parser\.currentChar = (?:parser\.)?source\.charCodeAt\((\+\+parser\.index|parser\.index|\(parser\.index \+= \d\))\)/g,
  "parser.currentChar = $1 < parser.end ? parser.source.charCodeAt(parser.index) : 0",
];

/** Most scopes declare nothing, and a function opens three or four. */
const LAZY_BINDINGS: readonly Patch[] = [
  ["variableBindings = new Map();", "variableBindings;"],
  [/variableBindings\.(?=get|has)/g, "variableBindings?."],
  [/(\w+\.variableBindings)\.set/g, "($1 ??= new Map()).set"],
];

/** Most of a text is identifiers. Their loop keeps its place in variables, and not in the parser's fields. */
const TIGHT_IDENTIFIERS: Patch = [
  "while (isIdPart[advanceChar(parser)])\n        ;\n    parser.tokenValue = parser.source.slice(parser.tokenIndex, parser.index);",
  `const { source, end } = parser;
  let { index } = parser;
  let char;
  do char = ++index < end ? source.charCodeAt(index) : 0;
  while (isIdPart[char]);
  parser.index = index;
  parser.currentChar = char;
  parser.tokenValue = source.slice(parser.tokenIndex, index);`,
];

/** `onStatements` sees a list grow, and its scope: the program's, or that of the function body at `watchedBody`. */
const STATEMENT_HOOK: readonly Patch[] = [
  [
    /^ {8}statements\.push\(parse(?:StatementListItem|ModuleItem)\(.*$/gm,
    "$& if (parser.options.watchedBody < 0) parser.options.onStatements(statements, scope);",
  ],
  [
    "    }\n    context = (context & -2) | enclosingStrict;",
    "if (tokenStart === parser.options.watchedBody) parser.options.onStatements(body, scope); $&",
  ],
];

export const MERIYAH_PATCHES: readonly Patch[] = [
  NO_STRUCTURED_CLONE,
  ...FIXED_OPTIONS,
  ...POSITIONS_AS_OFFSETS,
  ...WHOLE_NODES,
  ...CHEAP_TOKENS,
  NO_READ_PAST_END,
  ...LAZY_BINDINGS,
  TIGHT_IDENTIFIERS,
  ...STATEMENT_HOOK,
];

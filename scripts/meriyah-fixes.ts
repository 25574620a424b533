// Corrections to the JavaScript parser, where it refuses a valid program or gives a wrong tree.
import type { Patch } from "./patched-parsers.ts";

// Its tokens and flags are plain numbers.
const ARROW = 10;
const ELLIPSIS = 14;
const CLOSE_PAREN = 16;
const COMMA = 18;
const PRIVATE_NAME = 131;
const ASSIGN = 1077936155;
const ASYNC = 209005;
const GET = 209008;
const SET = 209009;
const OF = 471156;
const IN = 8673330;
const ESCAPED_RESERVED = -2147483527;
const ESCAPED_STRICT_RESERVED = -2147483526;
const IS_NAME = 143360;
const ENDS_STATEMENT = 1048576;
const AFTER_LINE_BREAK = "(parser.flags & 1)";
const ALLOW_REGEXP = 32;
const IN_GENERATOR = 1024;
const DISALLOW_IN = 131072;
const FOR_HEAD = 32;
const SAW_AWAIT = 128;
const SAW_SLOPPY_NAME = 256 | 512;

const UNEXPECTED = "parser.report(30, KeywordDescTable[parser.getToken() & 255])";

/** `m(= 1) {}` would have `null` for a parameter. */
const METHOD_PARAMETER_NEEDS_NAME: Patch = [
  "left = parseSpreadOrRestElement(parser, context, scope, privateScope, 16, type, 0, inGroup, 1);\n            }",
  `$& else ${UNEXPECTED};`,
];

/** A call of a function named `async` may spread, and may end in a comma. */
const CALL_OF_ASYNC: Patch = [
  "while (consumeOpt(parser, context | 32, 18)) {\n                params.push(parseExpression(parser, context, privateScope, 1, 0, tokenStart));",
  `while (consumeOpt(parser, context | ${ALLOW_REGEXP}, ${COMMA}) && parser.getToken() !== ${CLOSE_PAREN}) {
    params.push(parser.getToken() === ${ELLIPSIS} ? parseSpreadElement(parser, context, privateScope)
      : parseExpression(parser, context, privateScope, 1, 0, parser.tokenStart));`,
];

/** Its argument may start with an array or an object, and go on as any expression does. */
const LITERAL_IN_CALL_OF_ASYNC: Patch = [
  /if \(\(parser\.getToken\(\) & 8388608\) === 8388608\) \{\n +expr = parseBinaryExpression\(parser, context, privateScope, 1, start, [^}]*\}[^}]*\}/g,
  "expr = parseAssignmentExpression(parser, context, privateScope, 1, 0, tokenStart, expr);",
];

/** A pattern's key may be a reserved word with an escape in it. A shorthand has a check of its own. */
const ESCAPED_KEY: Patch = [/if \(parser\.getToken\(\) === -2147483526\)\n +destructible \|= 16;/g, ""];

/** In a generator, `yield` with an escape in it is no name. */
const ESCAPED_YIELD: Patch = [
  "if (token === 241771) {\n            return context & 262144",
  `$& && !(context & ${IN_GENERATOR})`,
];

/** `in` is allowed inside `import(…)`, in the head of a `for` too. */
const IN_WITHIN_IMPORT: Patch = [
  "parser.report(145);\n    const source = parseExpression(parser, context,",
  `parser.report(145);\n    const source = parseExpression(parser, context & ~${DISALLOW_IN},`,
];

/** The second argument of `import` may start with a regular expression. */
const PATTERN_WITHIN_IMPORT: Patch = [
  `let options = null;\n    if (parser.getToken() === ${COMMA}) {\n        consume(parser, context`,
  `$& | ${ALLOW_REGEXP}`,
];

/**
 * No call or member follows `a++`, and no operator at all follows an arrow function or a `yield`. On a new line, such a
 * token starts the next statement. So it must end every expression that is open, and not only the innermost.
 */
const CLOSED_EXPRESSIONS: readonly Patch[] = [
  ["    destructible = 0;\n    strictReservedRange", "operandEnd = -1; expressionEnd = -1; $&"],
  [/^function parseUpdateExpression\([\s\S]*?nextToken\(.*$/gm, "$& parser.operandEnd = parser.startIndex;"],
  [
    /(?=^ +return parser\.finishNode\(\{\n +type: '(?:ArrowFunction|Yield)Expression')/gm,
    "parser.operandEnd = parser.expressionEnd = parser.startIndex;\n",
  ],
  [
    "else if ((parser.getToken() & 67108864) === 67108864) {\n        if ((parser.flags & 16384)",
    "else if ((parser.getToken() & 67108864) === 67108864 && parser.startIndex !== parser.operandEnd) {\n if ((parser.flags & 16384)",
  ],
  [/^function parseBinaryExpression\(.*$/gm, "$& if (parser.startIndex === parser.expressionEnd) return left;"],
  // Flags did that, for one level.
  [/if \(\(parser\.flags & (1024|8192|16384)\) === \1\) \{[^}]*\}|parser\.flags \|= (?:1024|8192|16384);/g, ""],
  [
    /case 67174409:\s+case 67174408:\s+(?=case 22:)/g,
    `case 67174409: case 67174408: if (${AFTER_LINE_BREAK}) break;\n`,
  ],
  [/if \(parser\.getToken\(\) !== 8673330 \|\| origin !== 32\)/g, `if (parser.getToken() !== ${IN})`],
];

/** In the head of a `for`, `in` ends an arrow function's body, though it may stand among the parameters. */
const IN_AFTER_ARROW: readonly Patch[] = [
  [/^function parse(?:ParenthesizedExpression|AsyncArrowOrCallExpression)\(.*$/gm, "$& const outerContext = context;"],
  ["return parseParenthesizedArrow(parser, context", "return parseParenthesizedArrow(parser, outerContext"],
];

/** A label is one name, and not whatever starts with one. */
const LABEL_IS_NAME: Patch = [
  `if (token & ${IS_NAME} && parser.getToken() === 21`,
  "$& && initialExpression.type === 'Identifier'",
];

/** A function's first statement may start with a string, and go on to use a private name. */
const PRIVATE_NAME_AFTER_STRING: readonly Patch[] = [
  ["function parseDirective(parser, context, expression, token, start", "$&, privateScope"],
  [/(?<=expression = parse\w+\(parser, context, )undefined(?=, (?:expression|0), (?:0|start))/g, "privateScope"],
  ["            const statement = parseDirective(parser, context, expr, token, tokenStart", "$&, privateScope"],
];

/** The operand of `yield` may start with a private name, as in `#a in b`. */
const PRIVATE_NAME_AFTER_YIELD: Patch = [
  "if (parser.getToken() & (12288 | 65536) || delegate",
  `$& || parser.getToken() === ${PRIVATE_NAME}`,
];

/** `a.super.#b` is no use of `super`. */
const PRIVATE_NAME_AFTER_SUPER: Patch = ["parser.tokenValue === 'super'", "expr.type === 'Super'"];

/** Only `get`, `set` and `async` stand before a key in an object literal. That key may be a reserved word with an escape. */
const METHOD_MODIFIERS: readonly Patch[] = [
  [`else if (token !== ${ASYNC}`, `$& || ${AFTER_LINE_BREAK}`],
  [
    /^ {16}else if \(.* === (?:69271571|134217728)\) \{\n(?=(?:.*\n)?.*token === 209005\))/gm,
    `$& if (token !== ${GET} && token !== ${SET} && (token !== ${ASYNC} || ${AFTER_LINE_BREAK})) ${UNEXPECTED};\n`,
  ],
  [
    /(?<=if \(parser\.getToken\(\) & 143360)(?=\) \{\n(?:.*\n.*token === -2147483527|(?: +const token = .*\n)? +key = parseIdentifier))/g,
    ` || parser.getToken() === ${ESCAPED_RESERVED} || parser.getToken() === ${ESCAPED_STRICT_RESERVED}`,
  ],
];

/** A line that starts with `of` does not excuse the declaration before it from having a value. */
const DECLARATION_NEEDS_VALUE: Patch = [
  "(parser.getToken() & 262144) !== 262144) {\n        parser.report(59",
  `((parser.getToken() & 262144) !== 262144 || !(origin & ${FOR_HEAD}))) { parser.report(59`,
];

/** Only `=` assigns to a pattern, in the head of a `for` too. */
const PATTERN_NEEDS_PLAIN_ASSIGNMENT: Patch = [
  `if ((!isPattern && token === ${ASSIGN} && left.type === 'ArrayExpression') ||`,
  `if (token !== ${ASSIGN} && (left.type === 'ArrayExpression' || left.type === 'ObjectExpression'))
    throw new ParseError(start, parser.startPosition, 26);\n$&`,
];

/** `in` is no operand of `yield`, and may follow one in the head of a `for`. */
const YIELD_BEFORE_IN: Patch = [
  /\(parser\.flags & 1\) === 0(?=\) \{\n +delegate = )|argument === null(?= && \(parser\.flags)/g,
  `$& && parser.getToken() !== ${IN}`,
];

/** `let` and `using` may name the parameter of an arrow function in the head of a `for`. */
const ARROW_IN_FOR_HEAD: Patch = [
  /(?<=init = )parseMemberOrUpdateExpression\(parser, context, privateScope, (init|usingIdentifier),/g,
  `parser.getToken() === ${ARROW}
    ? parseArrowFromIdentifier(parser, context | ${DISALLOW_IN}, privateScope, $1.name, $1, 0, 1, 0, tokenStart) : $&`,
];

/** A line break does not let `async of` start the head of a `for`. */
const ASYNC_BEFORE_OF: Patch = [
  `init = parseLeftHandSideExpression(parser, context | ${DISALLOW_IN}, privateScope, 1, 0, 1);`,
  `$& if (token === ${ASYNC} && init.type === 'Identifier' && parser.getToken() === ${OF}) ${UNEXPECTED};`,
];

/** After `extends`, `a++` and `await a` need parentheses. */
const OPERATOR_IN_HERITAGE: Patch = [
  /superClass = parseLeftHandSideExpression\(.*$/gm,
  `$& if ((superClass.type === 'UpdateExpression' || superClass.type === 'AwaitExpression') &&
    superClass.end === parser.startIndex) ${UNEXPECTED};`,
];

/** A literal in its default value would hide that an async arrow function's parameter is named `await`. */
const AWAIT_WITH_DEFAULT: Patch = [
  "expr = parsePrimaryExpression(parser, context, privateScope, kind, 0, 1, 1, 1, tokenStart);",
  `$& destructible |= parser.destructible & ${SAW_AWAIT};`,
];

/** A method that turns strict answers for its own parameters, and not for names that came before it. */
const METHOD_FORGETS_NAMES: Patch = [/^function parseMethodFormals\(.*$/gm, `$& parser.flags &= ~${SAW_SLOPPY_NAME};`];

/** With no semicolon after "use strict", the next token has been read by sloppy rules. So it is read again. */
const TOKEN_AFTER_USE_STRICT: Patch = [
  /if \(isValidStrictMode\(.*\n +context \|= 1;/g,
  `$& if (!(parser.getToken() & ${ENDS_STATEMENT})) {
    parser.index = parser.tokenIndex;
    parser.currentChar = parser.source.charCodeAt(parser.index);
    parser.token = scanSingleToken(parser, context, 0);
  }`,
];

export const MERIYAH_FIXES: readonly Patch[] = [
  METHOD_PARAMETER_NEEDS_NAME,
  CALL_OF_ASYNC,
  LITERAL_IN_CALL_OF_ASYNC,
  ESCAPED_KEY,
  ESCAPED_YIELD,
  IN_WITHIN_IMPORT,
  PATTERN_WITHIN_IMPORT,
  ...CLOSED_EXPRESSIONS,
  ...IN_AFTER_ARROW,
  LABEL_IS_NAME,
  ...PRIVATE_NAME_AFTER_STRING,
  PRIVATE_NAME_AFTER_YIELD,
  PRIVATE_NAME_AFTER_SUPER,
  ...METHOD_MODIFIERS,
  DECLARATION_NEEDS_VALUE,
  PATTERN_NEEDS_PLAIN_ASSIGNMENT,
  YIELD_BEFORE_IN,
  ARROW_IN_FOR_HEAD,
  ASYNC_BEFORE_OF,
  OPERATOR_IN_HERITAGE,
  AWAIT_WITH_DEFAULT,
  METHOD_FORGETS_NAMES,
  TOKEN_AFTER_USE_STRICT,
];

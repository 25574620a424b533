import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { Plugin } from "esbuild";
import { MERIYAH_FIXES } from "./meriyah-fixes.ts";
import { MERIYAH_PATCHES } from "./meriyah-patches.ts";
import { TOKEN_TEXT } from "./token-text.ts";

export type Patch = readonly [original: string | RegExp, replacement: string];

/**
 * Both parsers hand each regular expression literal to the host's `RegExp`, for a value that the engine never reads.
 * No deadline can interrupt that, and it takes seconds for a few kilobytes of `\p{RGI_Emoji}`.
 */
const NO_HOST_REGEXP: Patch = ["new RegExp(pattern, flags)", "null"];

/** Babel's plugins for Flow, JSX and the like are never turned on, and are a quarter of its text. */
const NO_OTHER_DIALECTS: readonly Patch[] = [
  [/^var (?:flow|jsx|placeholders|v8intrinsic) = superClass => [\s\S]*?^\};$/gm, ""],
  [/^const (?:FlowErrors|JsxErrors|entities) = [\s\S]*?^\}\)?;$/gm, ""],
  [/^const mixinPlugins = [^;]*;/gm, "const mixinPlugins = { estree, typescript };"],
];

/** With no name after `namespace` and its kin, Babel would leave a hole among the statements, or export an expression. */
const DECLARATIONS_NEED_NAMES: readonly Patch[] = [
  [/return this\.tsParseDeclaration\(node, \d+, false, decorators\)/g, "$& ?? this.unexpected()"],
  [
    "return this.tsParseDeclaration(this.startNode(), this.state.type, true, null)",
    "const { start } = this.state; $& ?? (this.state.start === start ? null : this.unexpected())",
  ],
];

/** The host reads and writes the digits of a BigInt in one step, which takes a second for a few million. */
const MAX_BIGINT_LENGTH = 320_000;
const BIGINT_TOO_LONG = `The BigInt is too long (at most ${MAX_BIGINT_LENGTH} characters)`;
const BOUNDED_BIGINTS = {
  meriyah: [
    ["[0]: 'Unexpected token',", `$& bigInt: '${BIGINT_TOO_LONG}',`],
    ["parser.tokenValue = BigInt(", `if (parser.tokenRaw.length > ${MAX_BIGINT_LENGTH}) parser.report('bigInt'); $&`],
  ],
  babel: [
    [
      "parseBigIntLiteral(value) {\n    let bigInt;",
      `$& if (value.length > ${MAX_BIGINT_LENGTH}) throw Object.assign(new SyntaxError('${BIGINT_TOO_LONG}'), { pos: this.state.start });`,
    ],
  ],
} satisfies Record<string, Patch[]>;

const PATCHES = new Map<string, readonly Patch[]>([
  [
    "meriyah",
    [NO_HOST_REGEXP, ...BOUNDED_BIGINTS.meriyah, ...MERIYAH_FIXES, ...MERIYAH_PATCHES, ...TOKEN_TEXT.meriyah],
  ],
  [
    "@babel/parser",
    [NO_HOST_REGEXP, ...BOUNDED_BIGINTS.babel, ...DECLARATIONS_NEED_NAMES, ...NO_OTHER_DIALECTS, ...TOKEN_TEXT.babel],
  ],
]);

/** Bundles the parsers, in tests too, with changes that they have no option for. Fails if a change no longer applies. */
export const PATCHED_PARSERS: Plugin = {
  name: "patched-parsers",
  setup(build) {
    for (const [name, patches] of PATCHES) {
      const path = fileURLToPath(import.meta.resolve(name));
      build.onResolve({ filter: new RegExp(`^${name}$`) }, () => ({ path }));
      build.onLoad({ filter: new RegExp(`${name.replace("/", ".")}.*js$`) }, async (file) => {
        if (file.path !== path) return undefined;
        let contents = await readFile(path, "utf8");
        for (const [original, replacement] of patches) {
          const patched = contents.replaceAll(original, replacement);
          if (patched === contents) throw new Error(`${name} no longer contains ${original}`);
          contents = patched;
        }
        return { contents };
      });
    }
  },
};

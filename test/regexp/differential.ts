import assert from "node:assert/strict";
import { Translation } from "../../src/regexp/matcher.ts";
import { compile, search } from "./harness.ts";

const LETTERS = [..."aaaabbbcAB1 \n_éÉſK😀", "\ud83d", "\ude00"];
const ATOMS = [
  ..."a a a b b c A ab abc 1 é k s 😀 . . \\w \\W \\d \\s \\S \\n [ab] [^a] [^] [] [a-c1] [^\\s] [é-ſ] [\\Wa]".split(
    " ",
  ),
  "\\ud83d",
  "\\ude00",
];
const WORD_PARTS = [..."aaaabbbcAék😀", "[ab]", "[bc]", "\\ud83d"];
const UNICODE_ATOMS = ["\\p{Lu}", "\\P{Ll}", "[\\p{L}1]", "[^\\p{Ll}😀]"];
const ASSERTIONS = ["^", "$", "\\b", "\\B"];
const QUANTIFIERS = ["*", "*", "+", "+", "?", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}", "{1}"];

function generator(seed) {
  let state = seed;
  const below = (bound) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % bound;
  };
  const pick = (choices) => choices[below(choices.length)];
  const several = (count, make) => Array.from({ length: count }, make);

  function pattern(unicode) {
    let groups = 0;
    const disjunction = (depth) => several(pick([1, 1, 1, 2, 2, 3]), () => alternative(depth)).join("|");
    const alternative = (depth) => several(pick([0, 1, 1, 2, 2, 3, 4]), () => term(depth)).join("");
    const wordPart = (depth) => (below(8) === 0 ? term(depth - 1) : pick(WORD_PARTS));
    const word = (depth) => several(below(16) === 0 ? 0 : 2 + below(3), () => wordPart(depth)).join("");
    const wordList = (depth) => several(depth < 1 ? 2 : 8 + below(24), () => word(depth)).join("|");
    const term = (depth) => {
      const roll = below(20);
      if (roll < 2) return pick(ASSERTIONS);
      if (roll < 4 && depth > 0) return `(?${pick(["=", "!", "<=", "<!"])}${disjunction(depth - 1)})`;
      return atom(depth) + (below(2) === 0 ? "" : pick(QUANTIFIERS) + pick(["", "", "?"]));
    };
    const atom = (depth) => {
      const roll = below(20);
      if (roll < 4 && depth > 0) {
        groups++;
        return `(${disjunction(depth - 1)})`;
      }
      if (roll < 6 && depth > 0) return `(?:${disjunction(depth - 1)})`;
      if (roll === 8) return `(?:${wordList(depth)})`;
      if (roll === 6 && groups > 0) return `(?:\\${1 + below(groups)})`;
      return pick(roll === 7 && unicode ? UNICODE_ATOMS : ATOMS);
    };
    return disjunction(below(3));
  }

  return { below, pick, pattern, input: () => several(below(10), () => pick(LETTERS)).join("") };
}

const splitsPair = (input, index) => index > 0 && input.codePointAt(index - 1) > 0xffff;

/** Tries each start itself, because V8's own scan also tries the middle of a pair. */
function hostIndices(source, flags, input, from, sticky) {
  const host = new RegExp(source, `${flags}dy`);
  for (let start = from; start <= (sticky ? from : input.length); start++) {
    if (host.unicode && splitsPair(input, start)) continue;
    host.lastIndex = start;
    const match = host.exec(input);
    if (match !== null) return [...match.indices];
  }
  return null;
}

/** Compares both tiers with the host on random patterns. Returns how many searches matched, and how many did not. */
export function compareWithHost(seed, patternCount) {
  const { below, pick, pattern, input: randomInput } = generator(seed);
  const counts = { matched: 0, unmatched: 0 };
  for (let i = 0; i < patternCount; i++) {
    const flags = pick(["", "", "i"]) + pick(["", "", "m"]) + pick(["", "", "s"]) + pick(["", "", "u"]);
    const source = pattern(flags.includes("u"));
    const program = compile(source, flags);
    for (let j = 0; j < 8; j++) {
      const input = randomInput();
      const options = { from: below(4) === 0 ? below(input.length + 1) : 0, sticky: below(5) === 0 };
      if (splitsPair(input, options.from)) options.from--;
      const label = `/${source}/${flags} on ${JSON.stringify(input)} with ${JSON.stringify(options)}`;
      const interpreted = search(program, input, Translation.Never, options);
      assert.deepEqual(interpreted.indices, hostIndices(source, flags, input, options.from, options.sticky), label);
      assert.deepEqual(search(program, input, Translation.AtOnce, options), interpreted, label);
      counts[interpreted.indices === null ? "unmatched" : "matched"]++;
    }
  }
  return counts;
}

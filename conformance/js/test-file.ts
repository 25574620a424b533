// One test262 file: its text, and what its front matter says about how to run it.
import { readFileSync } from "node:fs";
import { parse } from "yaml";

interface FrontMatter {
  readonly flags: readonly string[];
  readonly features: readonly string[];
  readonly includes: readonly string[];
  readonly negative: { readonly phase: string; readonly type: string } | null;
}

export interface TestFile extends FrontMatter {
  readonly path: string;
  readonly text: string;
}

const FRONT_MATTER = /\/\*---(.*?)---\*\//s;
/** The descriptions are most of the YAML, and parsing them would take longer than running the tests. */
const NEEDED_ENTRY = /^(?:flags|features|includes|negative):.*(?:\n[ \t\]-].*)*/gm;
const parsedEntries = new Map<string, FrontMatter>();

export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

export function readTestFile(path: string): TestFile {
  const text = readText(path);
  const yaml = FRONT_MATTER.exec(text)?.[1].replaceAll(/\r\n?/g, "\n") ?? "";
  const indent = /^([ \t]*)\S/m.exec(yaml)?.[1] ?? "";
  const entries = yaml.replaceAll(`\n${indent}`, "\n").match(NEEDED_ENTRY)?.join("\n") ?? "";
  const frontMatter: FrontMatter = parsedEntries.get(entries) ?? {
    flags: [],
    features: [],
    includes: [],
    negative: null,
    ...parse(entries),
  };
  parsedEntries.set(entries, frontMatter);
  return { ...frontMatter, path, text };
}

import type { Emission } from "../ir/op-info.ts";

/** A constant whose fields or elements the text reaches. */
const RECEIVER = /\bk\d+(?=[.[])/g;
/** Each takes a word of the host's stack, until the host optimizes the function. */
export const MAX_LOCAL_CONSTANTS = 32;

/** Takes the constants, and gives the function that uses them. */
export type Factory = (...constants: unknown[]) => unknown;

export interface FactorySource {
  readonly parameters: string;
  readonly body: string;
}

/** The host shares feedback between functions with the same source, so each source is made unique. */
export function compileFactory({ parameters, body }: FactorySource): Factory {
  return new Function(parameters, `${body}// ${Math.random()}`) as Factory;
}

/** Everything that emitted code refers to. Its text has no free identifier, and nothing that a guest wrote. */
export class ConstantTable implements Emission {
  private readonly names = new Map<unknown, string>();
  private readonly numbers: number[] = [];
  private readonly computed: string[] = [];
  private readonly shadowed = new Set<string>();

  get values(): unknown[] {
    return [...this.names.keys()];
  }

  constant(value: unknown): string {
    if (typeof value === "number") return numberText(value);
    if (value === undefined) return "(void 0)";
    if (value === null || typeof value === "boolean") return String(value);
    let name = this.names.get(value);
    if (name === undefined) {
      name = `k${this.names.size}`;
      this.names.set(value, name);
    }
    return name;
  }

  /** For a number that would keep two sandboxes from emitting the same text. */
  passed(value: number): string {
    return `n${this.numbers.push(value) - 1}`;
  }

  once(text: string): string {
    return `c${this.computed.push(text) - 1}`;
  }

  /**
   * Declarations that copy into variables the constants that a function's loops reach into. In a loop the host finds out
   * too late that a captured value is constant, and checks its class, and a typed array's length and address, at each use.
   */
  localsFor(body: string): string[] {
    const firstLoop = body.indexOf("for (;;)");
    if (firstLoop < 0) return [];
    const names = [...new Set(body.slice(firstLoop).match(RECEIVER))].slice(0, MAX_LOCAL_CONSTANTS);
    for (const name of names) this.shadowed.add(name);
    return names.map((name) => `${name} = _${name}`);
  }

  /** `text` is a function expression, and `parts` what it calls by name. The constants are parameters that nothing assigns, which the host folds. */
  instantiate<Made>(text: string, parts = "", factoryFor = compileFactory): Made {
    const aliases = [...this.shadowed].map((name) => `var _${name} = ${name}; `).join("");
    const computed = this.computed.map((expression, index) => `var c${index} = ${expression}; `).join("");
    const parameters = [...this.names.values(), ...this.numbers.map((_, index) => `n${index}`)].join();
    const body = `"use strict"; ${aliases}${computed}return (${text}); ${parts}`;
    return factoryFor({ parameters, body })(...this.names.keys(), ...this.numbers) as Made;
  }
}

function numberText(value: number): string {
  if (Number.isNaN(value)) return "(0 / 0)";
  if (!Number.isFinite(value)) return value > 0 ? "(1 / 0)" : "(-1 / 0)";
  if (Object.is(value, -0)) return "(-0)";
  return value < 0 ? `(${value})` : String(value);
}

import type { Emission } from "../ir/op-info.ts";

/** Everything that emitted code refers to. Its text has no free identifier, and nothing that a guest wrote. */
export class ConstantTable implements Emission {
  private readonly names = new Map<unknown, string>();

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

  /** `text` is a function expression, and `parts` what it calls by name. The constants are parameters that nothing assigns, which the host folds. */
  instantiate<Made>(text: string, parts = ""): Made {
    // The host shares feedback between functions with the same source, so each source is made unique.
    const body = `"use strict"; return (${text}); ${parts}// ${Math.random()}`;
    return new Function([...this.names.values()].join(), body)(...this.names.keys());
  }
}

function numberText(value: number): string {
  if (Number.isNaN(value)) return "(0 / 0)";
  if (!Number.isFinite(value)) return value > 0 ? "(1 / 0)" : "(-1 / 0)";
  if (Object.is(value, -0)) return "(-0)";
  return value < 0 ? `(${value})` : String(value);
}

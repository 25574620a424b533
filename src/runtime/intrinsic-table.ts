import { constant, type IntrinsicDefinition, intrinsic, reference } from "./definitions.ts";

/** Definitions that are made together, when a guest first needs one. Their names must be known before that. */
export interface Family {
  readonly globals: readonly string[];
  /** What stands before the first dot in its other names. */
  readonly hidden: readonly string[];
  readonly definitions: () => readonly IntrinsicDefinition[];
}

export function family(definitions: Family["definitions"], globals: string[], hidden: string[] = []): Family {
  return { globals, hidden, definitions };
}

/** Every intrinsic by its name, the global object included. Any number of sandboxes may share it. */
export class IntrinsicTable {
  readonly families: readonly Family[];
  private readonly owners = new Map<string, Family>();
  private readonly known = new Map<string, IntrinsicDefinition>();

  constructor(families: readonly Family[]) {
    this.families = families;
    const properties = [
      reference("globalThis", "globalThis"),
      constant("undefined", undefined),
      constant("NaN", NaN),
      constant("Infinity", Infinity),
    ];
    for (const owner of families) {
      for (const name of owner.globals) properties.push(reference(name, name));
      for (const name of owner.globals.concat(owner.hidden)) this.owners.set(name, owner);
    }
    this.known.set("globalThis", intrinsic("globalThis", properties));
  }

  get(name: string): IntrinsicDefinition | undefined {
    const known = this.known.get(name);
    if (known !== undefined) return known;
    const definitions = this.owners.get(name.split(".")[0])?.definitions() ?? [];
    for (const definition of definitions) this.known.set(definition.name, definition);
    return this.known.get(name);
  }

  values(): IntrinsicDefinition[] {
    return this.families.flatMap(({ definitions }) => definitions());
  }
}

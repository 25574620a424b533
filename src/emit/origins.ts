// Finds which nodes each line of emitted code came from, for the inspector.
import type { Node } from "../ir/graph.ts";

/** For each line, the origins of its nodes. Empty where nobody asked. */
export type LineOrigins = readonly (readonly unknown[])[];

const MARK = /#(\d+)#/g;

/** Marks travel inside the text while it is put together, and are taken out at the end. Emitted code has no `#`. */
export class OriginMarks {
  private readonly origins: unknown[] = [];

  mark(node: Node): string {
    return `#${this.origins.push(node.origin) - 1}#`;
  }

  extract(marked: string): { text: string; origins: LineOrigins } {
    const origins = marked
      .split("\n")
      .map((line) => [...line.matchAll(MARK)].map(([, at]) => this.origins[Number(at)]));
    return { text: marked.replace(MARK, ""), origins };
  }
}

/** For when `heading` is put before the text. */
export function originsAfter(heading: string, origins: LineOrigins): LineOrigins {
  return origins.length === 0
    ? origins
    : [
        ...heading
          .split("\n")
          .slice(1)
          .map(() => []),
        ...origins,
      ];
}

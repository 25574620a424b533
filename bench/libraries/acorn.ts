import { type Node, parse } from "acorn";

function countNodes(value: unknown, counts: Map<string, number>): void {
  if (typeof value !== "object" || value === null) return;
  const { type, start, end } = value as Node;
  if (typeof type === "string") counts.set(type, (counts.get(type) ?? 0) + end - start);
  for (const child of Object.values(value)) countNodes(child, counts);
}

/** Parses real programs, and sums the text that each kind of node covers. */
export function run(round: number, documents: string[]): string {
  const counts = new Map<string, number>();
  countNodes(parse(documents[round % documents.length], { ecmaVersion: "latest", locations: round % 2 === 0 }), counts);
  return JSON.stringify([...counts]);
}

import { marked } from "marked";

/** Renders real Markdown. */
export function run(round: number, documents: string[]): string {
  return marked.parse(documents[round % documents.length], { async: false, gfm: true });
}

import type { Place, Row } from "../report.ts";
import { element } from "./dom.ts";

const TOKENS =
  /("(?:[^"\\]|\\.)*")|(\b\d[\d.]*\b)|(\b(?:[A-Z]\w+|function|return|const|let|var|if|else|for|while|class|new|break|continue|loop|block|end)\b)/g;
const TOKEN_CLASSES = ["string", "number", "word"];

/** Colours by the look of each word alone, which serves all the views. */
function coloured(text: string): HTMLElement {
  const code = element("code", "");
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = TOKEN_CLASSES[match.slice(1).indexOf(match[0])];
    code.append(text.slice(end, match.index), element("span", kind, match[0]));
    end = match.index + match[0].length;
  }
  code.append(text.slice(end));
  return code;
}

/** Makes the rows of every view, and lights up those that share a source position. */
export class Linker {
  private readonly root: HTMLElement;
  private readonly places: readonly Place[];
  private readonly placesByRow = new WeakMap<Element, readonly number[]>();
  private selection: readonly number[] = [];

  constructor(root: HTMLElement, places: readonly Place[]) {
    this.root = root;
    this.places = places;
  }

  row({ text, places, label, note }: Row): HTMLElement {
    const gutter = label === undefined ? null : element("span", "label", label);
    const row = element("div", "row", gutter, coloured(text), note ? element("span", "note", note) : null);
    if (places.length === 0) return row;
    row.classList.add("linked");
    row.addEventListener("click", () => this.select(places, row));
    this.placesByRow.set(row, places);
    return row;
  }

  /** The view that holds `from` stays where it is, and the others scroll to their first match. */
  select(places: readonly number[], from: Element | null = null): void {
    this.selection = places;
    this.paint();
    for (const scroller of this.root.querySelectorAll(".scroller")) {
      const first = scroller.querySelector(".exact") ?? scroller.querySelector(".related");
      if (first === null || scroller.contains(from)) continue;
      const [inner, outer] = [first.getBoundingClientRect(), scroller.getBoundingClientRect()];
      const isAside = inner.left < outer.left || inner.left > outer.right - 100;
      scroller.scrollBy(isAside ? inner.left - outer.left - 16 : 0, inner.top - outer.top - outer.height / 3);
    }
  }

  paint(): void {
    const lineOf = (place: number): string => `${this.places[place].file}:${this.places[place].line}`;
    const lines = new Set(this.selection.map(lineOf));
    for (const row of this.root.querySelectorAll(".linked")) {
      const places = this.placesByRow.get(row) ?? [];
      row.classList.toggle(
        "related",
        places.some((place) => lines.has(lineOf(place))),
      );
      row.classList.toggle(
        "exact",
        places.some((place) => this.selection.includes(place)),
      );
    }
  }
}

import type { Report, TimelineEntry } from "../report.ts";
import { button, element, list, pane } from "./dom.ts";

function entryButton(entry: TimelineEntry, onPick: () => void): HTMLButtonElement {
  const { kind, id, name, location, reason, atMs, count } = entry;
  return button(
    `event ${kind}`,
    onPick,
    element(
      "span",
      "what",
      element("span", "kind", count > 1 ? `${kind} ×${count}` : kind),
      element("strong", "", name),
      element("time", "", `${atMs.toFixed(0)} ms`),
    ),
    element("span", "why", reason),
    element("span", "where", id === null ? location : `#${id} · ${location}`),
  );
}

/** A strip with a mark for each event at its time, over the list of them. */
export function timelinePane(report: Report, onPick: (entry: TimelineEntry) => void): HTMLElement {
  const viewable = new Set<number | null>(report.compilations.map(({ id }) => id));
  const marks = report.timeline.map(({ kind, atMs }) => {
    const mark = element("i", kind);
    mark.style.left = `${(100 * atMs) / report.durationMs}%`;
    return mark;
  });
  const entries = report.timeline.map((entry) =>
    Object.assign(
      entryButton(entry, () => onPick(entry)),
      { disabled: !viewable.has(entry.id) },
    ),
  );
  const body = list("", entries);
  const made = pane("timeline", "Timeline", body, element("span", "hint", `${report.durationMs.toFixed(0)} ms`));
  body.before(list("strip", marks));
  return made;
}

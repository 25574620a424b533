// Which tests are about something that Tappet does not set out to do.
import type { TestFile } from "./test-file.ts";

/** What the suite's features.txt lists as proposed. */
const PROPOSALS = new Set([
  "Intl.Era-monthcode",
  "Intl.Locale-info",
  "Intl.NumberFormat-v3",
  "Iterator.prototype.join",
  "ShadowRealm",
  "await-dictionary",
  "decorators",
  "error-stack-accessor",
  "export-defer",
  "immutable-arraybuffer",
  "import-bytes",
  "import-defer",
  "import-text",
  "legacy-regexp",
  "nonextensible-applies-to-private",
  "source-phase-imports",
  "source-phase-imports-module-source",
]);

const UNSUPPORTED_FEATURES = new Map([
  ["Temporal", "Temporal"],
  ["tail-call-optimization", "tail calls"],
  ["IsHTMLDDA", "document.all"],
]);

export function reasonToLeaveOut({ features, flags, text }: TestFile): string | null {
  for (const feature of features) {
    const reason = PROPOSALS.has(feature) ? `proposal: ${feature}` : UNSUPPORTED_FEATURES.get(feature);
    if (reason !== undefined) return reason;
  }
  if (/\$262\.agent\.start\b/.test(text)) return "needs a second agent";
  return flags.includes("CanBlockIsTrue") ? "needs an agent that may block" : null;
}

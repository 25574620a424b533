import { javascript } from "@codemirror/lang-javascript";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";

function tint(percent: number): string {
  return `color-mix(in srgb, var(--accent) ${percent}%, transparent)`;
}

/** Colours come from the page's own variables, so the editor follows its light and dark themes. */
const THEME = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--mono)", fontSize: "13px", lineHeight: "20px" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--faint)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: tint(7) },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-selectionBackground": { background: `${tint(28)} !important` },
  ".cm-tooltip, .cm-panels": { background: "var(--surface)", color: "var(--text)", borderColor: "var(--line)" },
});

const HIGHLIGHTS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--violet)" },
  { tag: [tags.string, tags.regexp], color: "var(--green)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--blue)" },
  { tag: [tags.typeName, tags.className], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--faint)" },
]);

export interface Editor {
  text: string;
}

export function createEditor(parent: HTMLElement, onRun: () => void): Editor {
  const run = (): boolean => {
    onRun();
    return true;
  };
  const extensions = [
    keymap.of([{ key: "Mod-Enter", run }]),
    basicSetup,
    javascript({ typescript: true }),
    syntaxHighlighting(HIGHLIGHTS),
    EditorView.contentAttributes.of({ "aria-label": "Program" }),
    EditorView.lineWrapping,
    THEME,
  ];
  const view = new EditorView({ parent, extensions });
  return {
    get text(): string {
      return view.state.doc.toString();
    },
    set text(insert: string) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
  };
}

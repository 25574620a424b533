// https://tc39.es/ecma262/#sec-createhtml
import { method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { concatenate } from "../../runtime/strings.ts";
import type { JSString } from "../../runtime/values.ts";
import { betweenCodePoints, convertInPieces } from "./pieces.ts";
import { thisString, toRootedText } from "./receiver.ts";

function escapeQuotes(text: string): string {
  return text.replaceAll('"', "&quot;");
}

function htmlMethod(name: string, tag: string, attribute = ""): PropertyDefinition {
  return method(name, attribute === "" ? 0 : 1, (realm, receiver, value) => {
    const content = thisString(realm, receiver, name);
    const parts: JSString[] = realm.root([`<${tag}`]);
    if (attribute !== "") {
      parts.push(
        ` ${attribute}="`,
        convertInPieces(realm, toRootedText(realm, value), betweenCodePoints, escapeQuotes),
        '"',
      );
    }
    parts.push(">", content, `</${tag}>`);
    return parts.reduce((left, right) => concatenate(realm, left, right));
  });
}

export const HTML_METHODS: readonly PropertyDefinition[] = [
  htmlMethod("anchor", "a", "name"),
  htmlMethod("big", "big"),
  htmlMethod("blink", "blink"),
  htmlMethod("bold", "b"),
  htmlMethod("fixed", "tt"),
  htmlMethod("fontcolor", "font", "color"),
  htmlMethod("fontsize", "font", "size"),
  htmlMethod("italics", "i"),
  htmlMethod("link", "a", "href"),
  htmlMethod("small", "small"),
  htmlMethod("strike", "strike"),
  htmlMethod("sub", "sub"),
  htmlMethod("sup", "sup"),
];

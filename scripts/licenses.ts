import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence texts of the packages that these files belong to. Fails if a package has none. */
export function licensesOf(bundledFiles: Iterable<string>): string {
  const folders = new Set<string>();
  for (const file of bundledFiles) {
    const folder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"));
    if (folder !== null) folders.add(folder[0]);
  }
  const sections = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
    if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file`);
    const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
    return `## ${name} ${version} (${license})\n\n${texts.join("\n\n")}\n`;
  });
  return ["# Libraries in this bundle\n", ...new Set(sections.sort())].join("\n");
}

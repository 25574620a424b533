import { realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { ModuleLoader } from "../sandbox/types.ts";
import { decodeText, readBytes } from "./files.ts";

/** Nothing else is read: a syntax error would show the guest a line of any file. */
const MODULE_EXTENSION = /\.([cm]?[jt]s|json)$/i;

function candidatesFor(path: string): string[] {
  // TypeScript imports a file by the name that it will have once compiled.
  if (MODULE_EXTENSION.test(path)) return [path, path.replace(/js$/, "ts")];
  return [".ts", ".js", `${sep}index.ts`, `${sep}index.js`].map((suffix) => path + suffix);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** What errors call a file, and its id as a module. */
export function displayPath(realPath: string): string {
  const path = relative(process.cwd(), realPath);
  return path.startsWith("..") ? realPath : path;
}

/** Modules from the files in one folder and below it. */
export class FileModules implements ModuleLoader {
  private readonly root: string;
  /** The program was read already, and the user chose it: it may have any name and lie anywhere. */
  private readonly program: { readonly id: string; readonly text: string } | null;

  constructor(root: string, program: FileModules["program"] = null) {
    this.root = root;
    this.program = program;
  }

  resolve(specifier: string, referrer: string): string {
    if (specifier === this.program?.id) return specifier;
    if (!/^\.\.?(\/|$)/.test(specifier) && !isAbsolute(specifier)) {
      throw new Error(
        `Cannot import '${specifier}': only files can be imported, by a path such as './${specifier}.js'`,
      );
    }
    const wanted = this.confined(specifier, resolve(dirname(referrer), specifier));
    const found = candidatesFor(wanted).find((path) => this.isInside(path) && isFile(path));
    if (found === undefined) throw new Error(`Cannot find module '${specifier}', imported from ${referrer}`);
    const real = this.confined(specifier, realpathSync(found));
    if (!MODULE_EXTENSION.test(real)) throw new Error(`Cannot import '${specifier}': it links to no module`);
    return displayPath(real);
  }

  load(id: string): string {
    return id === this.program?.id ? this.program.text : decodeText(id, readBytes(id));
  }

  private isInside(path: string): boolean {
    const route = relative(this.root, path);
    return route.split(sep)[0] !== ".." && !isAbsolute(route);
  }

  private confined(specifier: string, path: string): string {
    if (this.isInside(path)) return path;
    throw new Error(`Cannot import '${specifier}': it is outside the program's folder. Use --root to widen that.`);
  }
}

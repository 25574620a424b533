import { runInNewContext, runInThisContext } from "node:vm";
import type { Engine } from "./engine.ts";

export async function load(): Promise<Engine> {
  return {
    main: () => ({
      load: (source, filename) => runInThisContext(source, { filename }),
      evaluate: (source) => runInThisContext(source),
      define: (name, operation) => Object.assign(globalThis, { [name]: operation }),
      compileRule: (source) => runInThisContext(source),
      remark: () => "",
    }),
    evaluateFresh: (source) => runInNewContext(source),
  };
}

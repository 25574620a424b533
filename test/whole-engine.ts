// `scripts/test.ts` puts this before every test, so that all of the engine lands in one shared chunk. The host cannot fold
// what one chunk imports from another.
import "../src/index.ts";
import "../src/wasm.ts";

// Real modules, driven through their own glue, which finds its engine in the global `WebAssembly`.
import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { createWasi, type WebAssemblyNamespace } from "../../src/wasm.ts";
import { buildForWasi } from "./build-c.ts";

/**
 * Makes the input, or returns null if it cannot. What it returns loads the module, and gives one round of work, whose
 * result says what was computed.
 */
export type Workload = (scale: number) => (() => Promise<() => string>) | null;

const require = createRequire(`${process.cwd()}/`);

/** Runs a package's glue afresh, so that it sees the current engine. */
export function load<Package>(name: string): Package {
  for (const path of Object.keys(require.cache)) if (path.includes(name)) delete require.cache[path];
  return require(name);
}

function digest(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

/** Made-up words, a few of them common and most of them rare. */
export function sampleText(length: number): string {
  const syllables = "ka lo mi ne su ta ver ion pre dor an el is um ob fy".split(" ");
  let state = 1;
  const next = (): number => {
    state = (Math.imul(state, 1_103_515_245) + 12_345) >>> 0;
    return state / 2 ** 32;
  };
  let text = "";
  while (text.length < length) {
    const digits = Math.floor(20_000 ** next()).toString(16);
    text += [...digits].map((digit) => syllables[Number.parseInt(digit, 16)]).join("") + (next() < 0.1 ? ".\n" : " ");
  }
  return text;
}

const sql: Workload = (scale) => async () => {
  const { Database } = await load<typeof import("sql.js")>("sql.js")();
  const words = sampleText(20_000).split(/[ .\n]+/);
  return () => {
    const database = new Database();
    database.run(`CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, region INTEGER);
      CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, item TEXT, total REAL); BEGIN`);
    for (let id = 0; id < 500; id++) database.run("INSERT INTO customers VALUES (?, ?, ?)", [id, words[id], id % 17]);
    const insert = database.prepare("INSERT INTO orders VALUES (?, ?, ?, ?)");
    for (let id = 0; id < 20_000 * scale; id++) {
      insert.run([id, (id * 7919) % 500, words[id % words.length], ((id * 31) % 1000) / 4]);
    }
    insert.free();
    const results = database.exec(`COMMIT; CREATE INDEX by_customer ON orders (customer, total);
      SELECT region, count(*), round(avg(total), 2) FROM orders JOIN customers c ON c.id = customer GROUP BY region;
      SELECT item, sum(total) AS sum FROM orders WHERE item LIKE '%o%' GROUP BY item ORDER BY sum DESC, item LIMIT 20;
      UPDATE orders SET total = total * 1.1 WHERE customer % 3 = 0; DELETE FROM orders WHERE total < 20;
      SELECT id, rank() OVER (PARTITION BY customer ORDER BY total) FROM orders ORDER BY 2 DESC, 1 LIMIT 20;
      SELECT substr(name, 1, 1), count(*) FROM customers GROUP BY 1`);
    database.close();
    return digest(JSON.stringify(results));
  };
};

const xxhash: Workload = (scale) => {
  const text = sampleText(2 ** 20 * scale);
  const bytes = Buffer.from(text);
  const lines = text.split("\n");
  return async () => {
    const { h32Raw, h64Raw, h32, h64 } = await load<typeof import("xxhash-wasm").default>("xxhash-wasm")();
    return () => {
      let sum = 0n;
      for (let seed = 0; seed < 40 * scale; seed++) sum += BigInt(h32Raw(bytes, seed)) + h64Raw(bytes, BigInt(seed));
      for (const line of lines) sum += BigInt(h32(line)) + h64(line);
      return String(sum);
    };
  };
};

const brotli: Workload = (scale) => {
  const bytes = Buffer.from(sampleText(500_000 * scale));
  return async () => {
    const { compress, decompress } = load<Awaited<typeof import("brotli-wasm").default>>("brotli-wasm");
    return () => {
      const packed = [compress(bytes, { quality: 5 }), compress(bytes.subarray(0, 30_000 * scale), { quality: 11 })];
      return digest(...packed, ...packed.map((part) => decompress(part)));
    };
  };
};

const wordIndex: Workload = (scale) => {
  const bytes = buildForWasi("bench/wasm/word-index.c");
  if (bytes === null) return null;
  const files = { "/in.txt": Buffer.from(sampleText(3_000_000 * scale)) };
  return async () => {
    const wasm = Reflect.get(globalThis, "WebAssembly") as WebAssemblyNamespace;
    const module = new wasm.Module(bytes);
    return () => {
      const wasi = createWasi({ args: ["word-index", "/in.txt", "/out"], env: { READER: "Ada" }, files });
      const status = wasi.start(new wasm.Instance(module, wasi.imports));
      return digest(`${status}`, wasi.stdout, wasi.files["/out/report.txt"]);
    };
  };
};

function hashing(create: "createSHA256" | "createSHA512" | "createBLAKE3" | "createMD5"): Workload {
  return (scale) => {
    const bytes = Buffer.from(sampleText(2 ** 20 * scale));
    return async () => {
      const hasher = await load<typeof import("hash-wasm")>("hash-wasm")[create]();
      return () => {
        hasher.init();
        for (let round = 0; round < 8 * scale; round++) hasher.update(bytes);
        return hasher.digest();
      };
    };
  };
}

/** The geometric mean is over these. */
export const MAIN_WORKLOADS: Record<string, Workload> = {
  "sql.js": sql,
  "xxhash-wasm": xxhash,
  "brotli-wasm": brotli,
  "word-index (C, WASI)": wordIndex,
};

export const WORKLOADS: Record<string, Workload> = {
  ...MAIN_WORKLOADS,
  "hash-wasm MD5": hashing("createMD5"),
  "hash-wasm SHA-256": hashing("createSHA256"),
  "hash-wasm SHA-512": hashing("createSHA512"),
  "hash-wasm BLAKE3": hashing("createBLAKE3"),
};

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInThisContext } from "node:vm";
import { LimitError, Sandbox } from "../../src/index.ts";

// The host's own zone is an odd one, so that a guest which saw it would be caught.
const HOST_ZONE = "Pacific/Chatham";
process.env.TZ = HOST_ZONE;

function program(body) {
  return `(() => {
    const attempt = (run) => { try { return run(); } catch (error) { return error.name; } };
    return JSON.stringify((() => { ${body} })());
  })()`;
}

function evaluate(body, options = {}) {
  return JSON.parse(new Sandbox({ tier: "interpreter", ...options }).evaluate(program(body)));
}

function onHost(body, timeZone) {
  process.env.TZ = timeZone;
  try {
    return JSON.parse(runInThisContext(program(body)));
  } finally {
    process.env.TZ = HOST_ZONE;
  }
}

/** Each body returns something that JSON can write, and the host's engine gives the expected value. */
function agreesWithHost(cases, timeZone = "UTC") {
  for (const [name, body] of Object.entries(cases)) {
    test(name, () => assert.deepEqual(evaluate(body, { timeZone }), onHost(body, timeZone)));
  }
}

const SPELLINGS = [
  ...[
    "2021",
    "2021-03",
    "2021-03-14",
    "2021-02-30",
    "2021-13-01",
    "+012021-03-14",
    "-000001-01-01T00:00Z",
    "-000000-01-01T00:00Z",
  ],
  ...["2021-02-31T23:59:59.999Z", "0001-01-01T00:00:00Z", "2021-03-14T24:00:00Z", "2021-03-14T10:60:00Z"],
  ...["2021-03-14T02:30", "2021-11-07T01:30:15.98765", "2021-03-14T24:00", "2021-03-14T24:01", "2021-03-14T10:00+0530"],
  ...[
    "2021-03-14T10",
    "2021-03-14 10:00",
    "2021-03-14 10:00:00.5Z",
    "2021-03-14 10:00 +02:00",
    "2021-3-4",
    "2021/03/14",
  ],
  ...[
    "3/14/2021",
    "3/14/21",
    "3/14/99 4:05 PM",
    "14/3/2021",
    "March 14, 2021",
    "14 mar 2021 12:00 am",
    "14-Mar-2021 13:00 pm",
  ],
  ...["Sun, 14 Mar 2021 10:00:00 GMT", "Sun Mar 14 2021 10:00:00 GMT-0700 (a (nested) name)", "Mar 14 2021 10:00 PST"],
  ...["Mar 14 2021 noon", "March", "12", "", "soon", "+275760-09-13T00:00:00.001Z"],
];

for (const timeZone of ["UTC", "America/New_York", "Australia/Lord_Howe"]) {
  describe(`Date in ${timeZone}`, () => {
    const cases = {
      "reads the spellings that V8 reads": `return ${JSON.stringify(SPELLINGS)}.map((text) => [text, Date.parse(text)]);`,
      "reads timestamps with any fraction and offset": `
        const days = ["1000-01-01", "2021-02-31", "2021-03-14", "2021-11-07", "9999-12-31"];
        const fractions = ["", ".007", ".9999", ".012345", ".123456789"], zones = ["", "Z", "+05:45", "-23:59", "-00:00"];
        return days.map((day) => ["T00:00:00", " 01:30:59", "T02:30:00", " 23:59:59", "T02:30", " 01:05"].map((time) =>
          fractions.map((fraction) => zones.map((zone) => Date.parse(day + time + fraction + zone)))));`,
      "reads what is one character away from a timestamp": `
        const text = "2021-03-14T02:30:59.007+05:45";
        return [...text].map((_, at) => ["", "9", " ", "Z"].map((mark) => Date.parse(text.slice(0, at) + mark + text.slice(at + 1))));`,
      "has the right fields across the calendar": `
        return Array.from({ length: 60 }, (_, step) => new Date((step - 30) * 7.77e10 * (step % 7 ? 1 : 997))).map((date) =>
          [date.getFullYear(), date.getMonth(), date.getDate(), date.getDay(), date.getHours(), date.getMinutes(),
            date.getSeconds(), date.toISOString(), date.toUTCString(), date.toDateString()]);`,
      "resolves skipped and repeated hours": `
        return [[2, 14], [3, 4], [9, 3], [10, 7]].flatMap(([month, day]) =>
          [60, 90, 105, 120, 135, 150, 180].map((minutes) => new Date(2021, month, day, 0, minutes))
            .map((date) => [+date, date.getTimezoneOffset(), String(date)]));`,
      "carries fields over when they are set": `
        const date = new Date(2020, 0, 31, 12);
        return [date.setMonth(1), date.setHours(-1, 90), date.setUTCDate(400), date.setYear(99), date.getYear(),
          date.setTime(NaN), date.setDate(1), String(date), attempt(() => date.toISOString()), date.setFullYear(2000)];`,
      "words dates for a locale": `
        const date = new Date(1.6e12);
        return [date.toLocaleString("en-US"), date.toLocaleDateString("de"), date.toLocaleTimeString("en-GB"),
          date.toLocaleDateString("en-US", { hour: "numeric" }), date.toLocaleString("fr", { month: "long" }),
          date.toLocaleString("ja", { timeZone: "Asia/Tokyo", dateStyle: "full" }),
          attempt(() => date.toLocaleDateString("en", { timeStyle: "short" }))];`,
    };
    agreesWithHost(cases, timeZone);
  });
}

describe("the host's settings", () => {
  test("never show", () => {
    const body = `const { locale, timeZone } = new Intl.DateTimeFormat("zz").resolvedOptions();
      return [new Date(0).getHours(), locale, timeZone, (1234.5).toLocaleString()];`;
    assert.deepEqual(evaluate(body), [0, "en-US", "UTC", "1,234.5"]);
    assert.deepEqual(evaluate(body, { locale: "de-DE", timeZone: "Asia/Tokyo" }), [
      9,
      "de-DE",
      "Asia/Tokyo",
      "1.234,5",
    ]);
  });

  test("what a date prints, it reads back, in any year", () => {
    const body = `return [-1e15, -6.2e13, 0, 1e15].map((time) => Date.parse(new Date(time).toUTCString()));`;
    assert.deepEqual(evaluate(body), [-1e15, -6.2e13, 0, 1e15]);
  });
});

describe("Intl", () => {
  agreesWithHost({
    numbers: `const euros = new Intl.NumberFormat("de", { style: "currency", currency: "EUR" });
      return [[1, -2.345].map(euros.format), euros.format === euros.format, euros.formatToParts(1e6), euros.formatRange(1, 5),
        euros.format("12345678901234567890.12"), euros.resolvedOptions(), (10n ** 30n).toLocaleString("en-IN"),
        Intl.NumberFormat("en", { notation: "compact", useGrouping: false, maximumFractionDigits: "1" }).format(1234567)];`,
    dates: `const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short", hour12: true });
      return [format.format(new Date(1e12)), format.formatToParts(0), format.formatRange(0, 1e9), attempt(() => format.format(NaN))];`,
    words: `return [["a10", "ä1", "a2", "Z"].sort(new Intl.Collator("sv", { numeric: true }).compare),
      [1, 2, 3, 11].map((count) => new Intl.PluralRules("en", { type: "ordinal" }).select(count)),
      new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(-1, "day"),
      new Intl.ListFormat("en", { type: "disjunction" }).format(new Set(["a", "b", "c"])),
      new Intl.DisplayNames("fr", { type: "region" }).of("NO")];`,
    segments: `const segments = new Intl.Segmenter("en", { granularity: "word" }).segment("Hi, 👩‍👩‍👧 you");
      return [[...segments], segments.containing(1), segments.containing(99), [...new Intl.Segmenter().segment("e\\u0301x")]];`,
    locales: `const locale = new Intl.Locale("zh-tw", { hourCycle: "h12" });
      return [String(locale.maximize()), locale.region, locale.numeric, locale.script, (1e4).toLocaleString(locale),
        Intl.getCanonicalLocales(["EN-us", locale]), Intl.Collator.supportedLocalesOf(["zz", "de"]),
        Intl.supportedValuesOf("unit").slice(0, 3), String(Intl), Intl.ListFormat.name];`,
    "options of other types": `return [0, 1, NaN, "", "false", "auto", ["auto"], null, false, true, 0n, {}, Symbol()].map((value) => [
      () => Intl.NumberFormat("en", { useGrouping: value }).format(1234), () => Intl.Collator("en", { numeric: value }).compare("10", "9"),
      () => new Intl.RelativeTimeFormat("en", { numeric: value }).format(1, "day"), () => new Intl.Locale("en", { numeric: value }).numeric,
      () => new Intl.ListFormat("en", value).format(["a"]), () => new Intl.Segmenter("en", value).resolvedOptions(),
      () => Intl.NumberFormat("en", value).format(1)].map(attempt));`,
    "bad arguments": `return [() => new Intl.NumberFormat("not a tag"), () => new Intl.NumberFormat("en", { style: "currency" }),
      () => Intl.ListFormat(), () => new Intl.ListFormat().format([1]), () => new Intl.Collator([1]), () => new Intl.Collator("en", null),
      () => Intl.PluralRules.prototype.select.call({}, 1), () => new Intl.DateTimeFormat("en", { timeZone: "Mars" })].map(attempt);`,
  });

  agreesWithHost({
    "parts of dates, in each calendar and where weekdays are numbered": `return [
      ...Intl.supportedValuesOf("calendar").map((calendar) => ["en", { calendar, dateStyle: "long" }]),
      ...["vi", "haw", "de-CH", "ar-EG"].map((locale) => [locale, { weekday: "short", day: "numeric", month: "numeric", year: "2-digit" }]),
      ...["coptic", "ethiopic"].flatMap((calendar) => ["vi", "haw"].map((locale) => [locale, { calendar, weekday: "short", day: "numeric", month: "numeric" }])),
    ].map(([locale, options]) => {
      const format = new Intl.DateTimeFormat(locale, options);
      return [format.formatToParts(1e12), format.formatRangeToParts(1e12, 11e11)];
    });`,
  });

  test("a pattern with the year of the week is refused its parts, which V8 would end the process for", () => {
    const body = `return [["gd", { year: "numeric", month: "short" }], ["ksh", { year: "numeric", month: "numeric" }],
      ["my", { calendar: "hebrew" }], ["te", { calendar: "roc", year: "numeric", month: "long" }], ["kok", { calendar: "japanese" }]]
      .map(([locale, options]) => {
        const format = new Intl.DateTimeFormat(locale, options), join = (parts) => parts.map(({ value }) => value).join("");
        return [attempt(() => format.formatToParts(0).length > 0), attempt(() => join(format.formatRangeToParts(0, 1e12)) === format.formatRange(0, 1e12))];
      }).flat();`;
    // Which of them are faulty depends on the host's locale data.
    for (const outcome of evaluate(body)) assert.ok(outcome === "RangeError" || outcome === true, String(outcome));
  });

  test("refuses arguments that the host would be long in reading", () => {
    const body = `return [() => new Intl.Locale("en-x" + "-abc".repeat(1e3)), () => new Intl.Collator({ length: 2 ** 40 }),
      () => new Intl.Segmenter().segment("a".repeat(1e6)), () => (1n << 500000n).toLocaleString(),
      () => new Intl.ListFormat().format(Array(1e4).fill("a"))].map(attempt);`;
    assert.deepEqual(evaluate(body), Array(5).fill("RangeError"));
  });
});

describe("web globals", () => {
  agreesWithHost({
    base64: `const long = "\\xff\\0ab".repeat(1e5) + "z";
      return [btoa("hé"), atob(" aO\\nk "), atob("aOk="), atob(btoa(long).replace(/.{76}/g, "$&\\n")) === long,
        ...["a", "aOk=aOk=", "a*Ok"].map((text) => attempt(() => atob(text))), attempt(() => btoa("€")), attempt(() => btoa())];`,
    "encoding text": `const encoder = new TextEncoder(), room = new Uint8Array(6), long = "a" + "😀".repeat(15e4);
      return [[...encoder.encode("é😀\\ud800")], encoder.encode().length, encoder.encodeInto("abc😀", room), [...room],
        encoder.encode(long).length, new TextDecoder().decode(encoder.encode(long)) === long];`,
    "decoding text": `const decoder = new TextDecoder(), bytes = Uint8Array.of(0xef, 0xbb, 0xbf, 0xe2, 0x82, 0xac, 0xff);
      return [decoder.decode(bytes.buffer), decoder.decode(bytes.subarray(3, 5), { stream: true }), decoder.decode(bytes.subarray(5)),
        new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes), new TextDecoder("utf-16le").decode(new DataView(bytes.buffer, 3, 2)),
        attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes)), attempt(() => new TextDecoder("x")), attempt(() => decoder.decode("text"))];`,
    URL: `const url = new URL("../a b?x=1&y=é#top", "https://me:pw@Bücher.example:443/c/d/e"), seen = [url.href, url.origin, url.pathname];
      url.searchParams.append("z", "a b&c"); seen.push(url.search);
      url.port = 8080; url.hash = ""; url.search = "?q=1"; seen.push(url.searchParams.get("q"), url.searchParams.size, String(url));
      url.searchParams.delete("q"); seen.push(url.href);
      url.href = "http://other.example/?k=v"; seen.push([...url.searchParams]);
      return [seen, url, URL.canParse("nothing"), URL.canParse("/x", url), attempt(() => new URL("/x"))];`,
    URLSearchParams: `const query = new URLSearchParams("?b=2&a=1&b=3&c&d=%zz+%C3%A9"), seen = [];
      query.set("b", "9"); query.append("a", "0"); query.sort(); query.delete("a", "1");
      query.forEach((value, name) => { seen.push(name + value); query.delete("c"); });
      return [seen, String(query), query.getAll("a"), query.get("none"), query.has("b", "9"), [...query.keys()], [...query.values()],
        String(new URLSearchParams({ 1: "\\ud800", "k k": [1, 2] })), String(new URLSearchParams(new Map([[1, 2]]))),
        String(new URLSearchParams(query)), attempt(() => new URLSearchParams([["a"]])), attempt(() => query.set("a"))];`,
    structuredClone: `const bytes = new Uint16Array([1, 2, 3]), shared = { n: 1 };
      const original = { shared, list: Object.assign([shared, , 3], { extra: 1 }), map: new Map([[shared, new Set([shared])]]),
        date: new Date(5), pattern: /a/gi, bytes, view: new DataView(bytes.buffer, 2), error: new RangeError("no", { cause: shared }),
        boxed: Object("s"), instance: new (class { own = 1; get inherited() { return 2; } })(), get got() { return 7; }, [Symbol()]: 1 };
      original.self = original;
      const copy = structuredClone(original);
      return [copy.self === copy, copy.shared === shared, copy.list[0] === copy.shared, Object.keys(copy.list), copy.map.get(copy.shared).has(copy.shared),
        +copy.date, String(copy.pattern), copy.view.buffer === copy.bytes.buffer, copy.bytes.buffer === bytes.buffer, copy.view.getUint8(0),
        copy.error instanceof RangeError, copy.error.message, copy.error.cause, typeof copy.boxed, copy.instance.inherited, Reflect.ownKeys(copy),
        ...[() => {}, Symbol(), new WeakMap(), new Proxy({}, {}), Promise.resolve()].map((value) => attempt(() => structuredClone([value])))];`,
    transfer: `const bytes = Uint8Array.of(1, 2), copy = structuredClone(bytes, { transfer: [bytes.buffer] });
      return [[...copy], bytes.length];`,
    "a transfer that is no list": `return ["", "a", 1].map((transfer) => attempt(() => structuredClone(1, { transfer })));`,
    "a missing URL": `return [attempt(() => URL.canParse()), attempt(() => URL.parse()), URL.canParse(undefined, "http://a.example")];`,
  });

  test("structuredClone needs no stack for depth", () => {
    const body = `let list = null, depth = 0; for (let n = 0; n < 3e4; n++) list = { list };
      for (let copy = structuredClone(list); copy; copy = copy.list) depth++; return depth;`;
    assert.equal(evaluate(body), 3e4);
  });

  test("a change that would leave a URL invalid does nothing, and later ones work", () => {
    const body = `const url = new URL("app://a/b"); url.host = ":80"; url.hash = "c"; url.searchParams.set("d", 1); return url.href;`;
    assert.equal(evaluate(body), "app://a/b?d=1#c");
  });

  test("a URL's text and host name are bounded", () => {
    const body = `return [() => new URL("data:," + "a".repeat(1e6)), () => new URL("ht\\ntps://" + "é".repeat(3e3)),
      () => { new URL("http://a").host = "é".repeat(3e3); }].map(attempt);`;
    assert.deepEqual(evaluate(body), Array(3).fill("RangeError"));
  });
});

describe("what the host holds for a guest counts as its memory", () => {
  const hoards = {
    formatters: 'new Intl.NumberFormat("en", { currency: "AA" + String.fromCharCode(65 + (n % 26)) })',
    segments: "new Intl.Segmenter().segment(text)",
    URLs: 'new URL("http://a/" + text)',
    "search parameters": "new URLSearchParams({ text })",
    "encoded text": "new TextEncoder().encode(text)",
  };
  for (const [name, make] of Object.entries(hoards)) {
    test(name, () => {
      const body = `const kept = [], text = "x".repeat(4e4); for (let n = 0; n < 400; n++) kept.push(${make}); return 0;`;
      const isMemoryError = (error) => error instanceof LimitError && error.limit === "memory";
      assert.throws(() => evaluate(body, { limits: { memoryBytes: 4 * 2 ** 20 } }), isMemoryError);
    });
  }
});

// Seeded programs that mix assignments into operands, and jumps into loops, `try` and closures.

const NAMES = ["a", "b", "c", "d"];
const BINARY = ["+", "-", "*", "&", "<", ">=", "===", "!=", "&&", "||", "??", ","];
const ASSIGNMENT = ["=", "=", "+=", "-=", "||=", "&&=", "??="];

export function generateProgram(seed) {
  let state = seed * 2654435761 + 1;
  let labels = 0;
  const below = (bound) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % bound;
  };
  const pick = (list) => list[below(list.length)];
  const choose = (...makers) => pick(makers)();
  const name = () => pick(NAMES);
  const isGenerator = below(2) === 0;

  function expression(depth, inClosure = false) {
    if (depth === 0) return choose(name, name, name, () => pick(["0", "1", "2", "null", "undefined", "'s'"]));
    const inner = () => expression(below(depth), inClosure);
    const member = () =>
      choose(
        () => `o.${name()}`,
        () => `o[${inner()}]`,
      );
    return choose(
      () => `(${inner()} ${pick(BINARY)} ${inner()})`,
      () => `(${inner()} + ${inner()} - ${inner()})`,
      () => `(${name()} ${pick(ASSIGNMENT)} ${inner()})`,
      () => `(${member()} ${pick(ASSIGNMENT)} ${inner()})`,
      () =>
        choose(
          () => `(${name()}++)`,
          () => `(--${name()})`,
          () => `(${member()}--)`,
        ),
      () => `(${inner()} ? ${inner()} : ${inner()})`,
      () => `(${pick(["!", "-", "typeof ", "void "])}${inner()})`,
      () => `log(${inner()}, ${inner()}, ${inner()})`,
      () => `log(...[${inner()}], ${inner()})`,
      () => `[${inner()}].concat(${inner()})${pick([".", "?."])}concat(${inner()}).join()`,
      () => `risky(${inner()})`,
      () => `[${inner()}, ${inner()}][${below(2)}]`,
      () => `({ x: ${inner()}, [${inner()}]: ${inner()}, y: ${inner()} }).${pick(["x", "y"])}`,
      () => `\`\${${inner()}}-\${${inner()}}\`.length`,
      () => `${name()}?.[${inner()}]`,
      () => `([${name()}, ${name()}${pick(["", ` = ${inner()}`])}] = [${inner()}, ${inner()}].slice(${below(2)}))[0]`,
      () => `({ x: ${name()} = ${inner()}, y: ${name()} } = { y: ${inner()} }).y`,
      () => (below(4) === 0 ? `(() => { return ${expression(depth - 1, true)}; })()` : inner()),
      () => (isGenerator && !inClosure ? `(yield ${inner()})` : inner()),
    );
  }

  function statement(depth, targets) {
    const value = () => expression(3);
    if (depth === 0) {
      return choose(
        () => `${name()} ${pick(ASSIGNMENT)} ${value()};`,
        () => `${name()} = ${value()};`,
        () => `log(${value()});`,
        () => `if (${value()}) ${pick([...targets, `if (++calls % 8 === 0) return ${name()}`, `throw ${name()}`])};`,
      );
    }
    const list = (more = []) =>
      Array.from({ length: 1 + below(3) }, () => statement(below(depth), [...targets, ...more])).join(" ");
    const label = `l${labels++}`;
    const loopBody = () => `{ ${list(["break", "continue", `break ${label}`, `continue ${label}`])} }`;
    const declaration = () => `${pick(["let", "let", "const"])} ${name()} = ${expression(1)};`;
    return choose(
      () => `if (${value()}) { ${list()} } else { ${list()} }`,
      () => `${label}: { ${declaration()} ${list([`break ${label}`])} }`,
      () => `${label}: for (let i = 0; i < 2; i++) ${loopBody()}`,
      () => `${label}: for (let i = 0; later(() => i) && i < 2; i++) ${loopBody()}`,
      () => `${label}: for (${pick(["", "let "])}${name()} of items(${expression(1)})) ${loopBody()}`,
      () => `${label}: for (${name()} in { p: 1, q: 2 }) ${loopBody()}`,
      () => `try { ${list()} } catch { ${list()} }`,
      () => `try { ${list()} } finally { ${list()} }`,
      () => `try { ${list()} } catch (e) { log(e?.name ?? e); } finally { log(a, b, c, d); }`,
      () => `switch (${value()}) { case ${expression(2)}: ${list(["break"])} default: ${list()} case 1: ${list()} }`,
      () => `switch (${name()}) { case 0: ${declaration()} case 1: case 2: ${list(["break"])} case 's': ${list()} }`,
    );
  }

  const body = Array.from(
    { length: 4 },
    () => `try { ${statement(1 + below(3), [])} } catch (e) { log(e?.name ?? e); } log(a, b, c, d);`,
  ).join("\n");
  return `(function () {
    var trace = [], closures = [], o = {}, calls = 0;
    function log() { trace.push(Array.from(arguments, String).join()); return arguments[1]; }
    function risky(value) { if (++calls % 3 === 0) throw "risky"; return value; }
    function later(closure) { return closures.push(closure); }
    function* items(first) { try { yield first; yield 2; } finally { log("closed"); } }
    function${isGenerator ? "*" : ""} subject(a, b${pick(["", " = a"])}) {
      var c = 2; let d;
      ${body}
    }
    try {
      var result = subject(1);
      for (var turn = 0; ${isGenerator} && turn < 42; turn++) {
        log(result[turn === 39 ? "return" : turn === 5 ? "throw" : "next"](turn).value);
      }
      if (${!isGenerator}) log(result);
    } catch (e) { log("threw", e?.name ?? e); }
    return trace.join("|") + closures.map((closure) => closure()) + JSON.stringify(o);
  })()`;
}

import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten";
import { type Engine, type Guest, MEMORY_BYTES, type Order, TIMEOUT_MS } from "./engine.ts";

/** Setting each property is quicker than a trip through JSON, for an object this small. */
function copyOrder(context: QuickJSContext, order: Order): QuickJSHandle {
  const copy = context.newObject();
  context.newNumber(order.id).consume((id) => context.setProp(copy, "id", id));
  context.newNumber(order.total).consume((total) => context.setProp(copy, "total", total));
  context.newString(order.country).consume((country) => context.setProp(copy, "country", country));
  context.setProp(copy, "isMember", order.isMember ? context.true : context.false);
  return copy;
}

function guestOf(context: QuickJSContext): Guest {
  const run = (source: string, filename: string): QuickJSHandle =>
    context.unwrapResult(context.evalCode(source, filename, { type: "global" }));
  return {
    load: (source, filename) => run(source, filename).dispose(),
    evaluate: (source) => run(source, "script.js").consume(context.dump),
    define(name, operation) {
      context
        .newFunction(name, (left, right) =>
          context.newNumber(operation(context.getNumber(left), context.getNumber(right))),
        )
        .consume((handle) => context.setProp(context.global, name, handle));
    },
    compileRule(source) {
      const rule = run(source, "rule.js");
      return (order) =>
        copyOrder(context, order)
          .consume((copy) => context.unwrapResult(context.callFunction(rule, context.undefined, copy)))
          .consume(context.getNumber);
    },
    remark: () => "",
  };
}

export async function load(): Promise<Engine> {
  const { getQuickJS, shouldInterruptAfterDeadline } = await import("quickjs-emscripten");
  const quickJs = await getQuickJS();
  const interruptHandler = shouldInterruptAfterDeadline(Date.now() + TIMEOUT_MS);
  return {
    main: () => guestOf(quickJs.newRuntime({ memoryLimitBytes: MEMORY_BYTES, interruptHandler }).newContext()),
    evaluateFresh: (source) =>
      quickJs.evalCode(source, { memoryLimitBytes: MEMORY_BYTES, shouldInterrupt: interruptHandler }),
  };
}

// https://tc39.es/ecma262/#sec-moduleevaluation
import { startAsyncFunction } from "../../builtins/control/async-frames.ts";
import {
  createPromise,
  type JSPromise,
  Reaction,
  rejectPromise,
  resolvePromise,
  subscribe,
} from "../../builtins/control/promises.ts";
import { Resumption } from "../../bytecode/opcodes.ts";
import { isHostStackOverflow } from "../../process/host-stack.ts";
import { caught, GuestThrow } from "../../runtime/errors.ts";
import type { Frame } from "../../runtime/frame.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import { registryOf } from "./loading.ts";
import { type Failure, type ModuleRecord, ModuleStatus } from "./records.ts";

const FUEL_PER_VISIT = 8;
const STOPPED: Failure = { error: undefined, wasStopped: true };

function errorOf(realm: Realm, module: ModuleRecord, { error, wasStopped }: Failure): Value {
  return wasStopped
    ? realm.error("Error", `The module '${module.id}' was stopped by a limit while it ran`).value
    : error;
}

function takeFrame(module: ModuleRecord): Frame {
  const { frame } = module;
  if (frame === null) throw new Error(`The module ${module.id} was run twice`);
  module.frame = null;
  return frame;
}

function execute(realm: Realm, module: ModuleRecord): void {
  realm.agent.interpreter.resume(takeFrame(module), Resumption.Next, undefined);
}

class ModuleCompletion extends Reaction {
  private readonly module: ModuleRecord;

  constructor(realm: Realm, module: ModuleRecord) {
    super(realm);
    this.module = module;
  }

  protected override react(isRejection: boolean, value: Value): void {
    if (isRejection) failAsync(this.realm, this.module, value);
    else finishAsync(this.realm, this.module);
  }
}

function executeAsync(realm: Realm, module: ModuleRecord): void {
  subscribe(startAsyncFunction(realm, takeFrame(module)), new ModuleCompletion(realm, module));
}

/** One walk of the graph, which finds its cycles by Tarjan's method. */
class Walk {
  readonly stack: ModuleRecord[] = [];
  private readonly realm: Realm;
  private count = 0;

  constructor(realm: Realm) {
    this.realm = realm;
  }

  /** https://tc39.es/ecma262/#sec-innermoduleevaluation */
  visit(module: ModuleRecord): void {
    const { realm, stack } = this;
    realm.meter.charge(FUEL_PER_VISIT);
    if (module.failure !== null) throw new GuestThrow(errorOf(realm, module, module.failure));
    if (module.status !== ModuleStatus.Linked) return;
    const index = this.count++;
    module.status = ModuleStatus.Evaluating;
    module.ancestorIndex = index;
    stack.push(module);
    for (const needed of new Set(module.compiled.requests.map((request) => module.dependency(request)))) {
      this.visit(needed);
      const isInCycle = needed.status === ModuleStatus.Evaluating;
      const awaited = isInCycle ? needed : needed.cycleRoot;
      if (isInCycle) module.ancestorIndex = Math.min(module.ancestorIndex, needed.ancestorIndex);
      else if (awaited.failure !== null) throw new GuestThrow(errorOf(realm, awaited, awaited.failure));
      if (awaited.asyncOrder === 0) continue;
      module.pendingDependencies++;
      awaited.asyncParents.push(module);
    }

    if (module.pendingDependencies > 0 || module.compiled.template.isAsync) {
      module.asyncOrder = ++registryOf(realm).asyncCount;
      if (module.pendingDependencies === 0) executeAsync(realm, module);
    } else {
      execute(realm, module);
    }
    if (module.ancestorIndex !== index) return;
    for (const member of stack.splice(stack.lastIndexOf(module))) {
      member.status = member.asyncOrder === 0 ? ModuleStatus.Evaluated : ModuleStatus.EvaluatingAsync;
      member.cycleRoot = module;
    }
  }
}

function markFailed(module: ModuleRecord, failure: Failure): void {
  module.status = ModuleStatus.Evaluated;
  module.failure = failure;
  module.asyncOrder = 0;
  module.frame = null;
}

/** The module must be linked, and no module may be running. */
export function evaluate(realm: Realm, start: ModuleRecord): JSPromise {
  const module = start.cycleRoot;
  if (module.promise !== null) return module.promise;
  const promise = createPromise(realm);
  const walk = new Walk(realm);
  module.promise = promise;
  try {
    walk.visit(module);
  } catch (thrown) {
    if (!(thrown instanceof GuestThrow) && !isHostStackOverflow(thrown)) {
      // A later import must fail, and not wait for a module that will never finish.
      for (const member of walk.stack) markFailed(member, STOPPED);
      module.promise = null;
    }
    const error = caught(realm, thrown);
    for (const member of walk.stack) markFailed(member, { error, wasStopped: false });
    rejectPromise(realm, promise, error);
    return promise;
  }
  if (module.status === ModuleStatus.Evaluated) resolvePromise(realm, promise, undefined);
  return promise;
}

function markFinished(realm: Realm, module: ModuleRecord): void {
  module.status = ModuleStatus.Evaluated;
  module.asyncOrder = 0;
  if (module.promise !== null) resolvePromise(realm, module.promise, undefined);
}

/** https://tc39.es/ecma262/#sec-gather-available-ancestors, in the order in which they are to run. */
function availableAncestors(realm: Realm, finished: ModuleRecord): ModuleRecord[] {
  const available: ModuleRecord[] = [];
  const pending = [finished];
  for (let module = pending.pop(); module !== undefined; module = pending.pop()) {
    for (const parent of module.asyncParents) {
      realm.meter.charge(FUEL_PER_VISIT);
      if (parent.failure !== null || parent.cycleRoot.failure !== null || --parent.pendingDependencies > 0) continue;
      available.push(parent);
      if (!parent.compiled.template.isAsync) pending.push(parent);
    }
  }
  return available.sort((first, second) => first.asyncOrder - second.asyncOrder);
}

/** https://tc39.es/ecma262/#sec-async-module-execution-fulfilled */
function finishAsync(realm: Realm, finished: ModuleRecord): void {
  if (finished.status === ModuleStatus.Evaluated) return;
  markFinished(realm, finished);
  for (const module of availableAncestors(realm, finished)) {
    if (module.status === ModuleStatus.Evaluated) continue;
    if (module.compiled.template.isAsync) {
      executeAsync(realm, module);
      continue;
    }
    try {
      execute(realm, module);
    } catch (thrown) {
      failAsync(realm, module, caught(realm, thrown));
      continue;
    }
    markFinished(realm, module);
  }
}

/** https://tc39.es/ecma262/#sec-async-module-execution-rejected */
function failAsync(realm: Realm, failed: ModuleRecord, error: Value): void {
  const pending = [failed];
  for (let module = pending.pop(); module !== undefined; module = pending.pop()) {
    if (module.status === ModuleStatus.Evaluated) continue;
    realm.meter.charge(FUEL_PER_VISIT + module.asyncParents.length);
    markFailed(module, { error, wasStopped: false });
    if (module.promise !== null) rejectPromise(realm, module.promise, error);
    for (const parent of module.asyncParents.toReversed()) pending.push(parent);
  }
}

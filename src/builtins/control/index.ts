import { ASYNC_GENERATOR_PROTOTYPE } from "./async-generators.ts";
import { ASYNC_ITERATOR_INTRINSICS } from "./async-iterators.ts";
import { COROUTINE_FUNCTION_INTRINSICS } from "./coroutine-functions.ts";
import { DISPOSABLE_STACK_INTRINSICS } from "./disposable-stacks.ts";
import { GENERATOR_PROTOTYPE } from "./generators.ts";
import { PROMISE_INTRINSICS } from "./promise-class.ts";

export const CONTROL_INTRINSICS = [
  ...PROMISE_INTRINSICS,
  ...COROUTINE_FUNCTION_INTRINSICS,
  ...ASYNC_ITERATOR_INTRINSICS,
  ...DISPOSABLE_STACK_INTRINSICS,
  GENERATOR_PROTOTYPE,
  ASYNC_GENERATOR_PROTOTYPE,
];

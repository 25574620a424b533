// The system calls for arguments, the environment, clocks, randomness and exiting.
import { readClock } from "../../limits/clock.ts";
import { Errno, fail } from "./errno.ts";
import { realTime } from "./file-system.ts";
import type { Process, SystemCalls } from "./process.ts";

const REAL_TIME_CLOCK = 0;
const LAST_CLOCK = 3;
const CLOCK_EVENT = 0;
const SUBSCRIPTION_BYTES = 48;
const EVENT_BYTES = 32;
const MOST_SUBSCRIPTIONS = 1_024;
/** What `getRandomValues` gives at once. */
const RANDOM_CHUNK = 65_536;

/** Unwinds the guest from `proc_exit`. */
export class ProcessExit extends Error {
  override readonly name = "ProcessExit";
  readonly status: number;

  constructor(status: number) {
    super(`The program exited with status ${status}`);
    this.status = status;
  }
}

interface Subscription {
  readonly userData: bigint;
  readonly type: number;
  readonly errno: Errno;
  readonly delayMs: number;
}

function stringListCalls(process: Process, prefix: string, strings: readonly string[]): SystemCalls {
  const encoded = strings.map((text) => new TextEncoder().encode(`${text}\0`));
  return {
    [`${prefix}_sizes_get`](count: number, size: number): void {
      const total = encoded.reduce((sum, bytes) => sum + bytes.length, 0);
      process.setU32(count, encoded.length);
      process.setU32(size, total);
    },
    [`${prefix}_get`](pointers: number, buffer: number): void {
      let address = buffer;
      for (const [index, bytes] of encoded.entries()) {
        process.setU32(pointers + 4 * index, address);
        process.bytes(address, bytes.length).set(bytes);
        address += bytes.length;
      }
    },
  };
}

export function processCalls(process: Process, args: readonly string[], environment: readonly string[]): SystemCalls {
  const startedMs = readClock();
  const now = (clock: number): bigint => {
    if (clock > LAST_CLOCK) fail(Errno.Invalid);
    return clock === REAL_TIME_CLOCK ? realTime() : BigInt(Math.floor((readClock() - startedMs) * 1e3)) * 1_000n;
  };

  /** Files and streams are always ready. */
  const readSubscription = (address: number): Subscription => {
    const view = process.view(address, SUBSCRIPTION_BYTES);
    const userData = view.getBigUint64(address, true);
    const type = view.getUint8(address + 8);
    const subject = view.getUint32(address + 16, true);
    if (type !== CLOCK_EVENT) {
      return {
        userData,
        type,
        errno: process.descriptors.has(subject) ? Errno.Success : Errno.BadDescriptor,
        delayMs: 0,
      };
    }
    const isAbsolute = (view.getUint16(address + 40, true) & 1) === 1;
    const delay = view.getBigUint64(address + 24, true) - (isAbsolute ? now(subject) : 0n);
    return { userData, type, errno: Errno.Success, delayMs: Math.max(0, Number(delay) / 1e6) };
  };

  const notSocket = (number: number): void => {
    process.descriptor(number);
    fail(Errno.NotSocket);
  };

  return {
    ...stringListCalls(process, "args", args),
    ...stringListCalls(process, "environ", environment),
    sock_accept: notSocket,
    sock_recv: notSocket,
    sock_send: notSocket,
    sock_shutdown: notSocket,
    sched_yield: (): void => undefined,
    proc_raise: (): void => fail(Errno.NotSupported),

    proc_exit(status: number): void {
      throw new ProcessExit(status);
    },
    clock_res_get(clock: number, result: number): void {
      if (clock > LAST_CLOCK) fail(Errno.Invalid);
      process.setU64(result, clock === REAL_TIME_CLOCK ? 1_000_000 : 1_000);
    },
    clock_time_get(clock: number, _precision: bigint, result: number): void {
      process.setU64(result, now(clock));
    },
    random_get(address: number, length: number): void {
      process.view(address, length);
      for (let done = 0; done < length; done += RANDOM_CHUNK) {
        const chunk = process.bytes(address + done, Math.min(RANDOM_CHUNK, length - done));
        chunk.set(crypto.getRandomValues(new Uint8Array(chunk.length)));
      }
    },
    poll_oneoff(input: number, output: number, count: number, result: number): void {
      if (count === 0 || count > MOST_SUBSCRIPTIONS) fail(Errno.Invalid);
      const subscriptions = Array.from({ length: count }, (_, index) =>
        readSubscription(input + index * SUBSCRIPTION_BYTES),
      );
      const soonest = Math.min(...subscriptions.map(({ delayMs }) => delayMs));
      process.sleep(soonest);
      const ready = subscriptions.filter(({ delayMs }) => delayMs === soonest);
      for (const [index, { userData, type, errno }] of ready.entries()) {
        const event = output + index * EVENT_BYTES;
        process.bytes(event, EVENT_BYTES).fill(0);
        process.setU64(event, userData);
        process.setU32(event + 8, errno | (type << 16));
      }
      process.setU32(result, ready.length);
    },
  };
}

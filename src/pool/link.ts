// One end of a job's line between two threads. Either end may call the functions that the other has sent it.
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import { disposedError } from "../sandbox/errors.ts";
import { type Callable, type Packet, pack, type Reference, type References, unpack } from "./packet.ts";

type Message =
  | { readonly kind: "call"; readonly callId: number; readonly target: number; readonly values: Packet }
  | { readonly kind: "reply"; readonly callId: number; readonly ok: boolean; readonly value: Packet }
  | { readonly kind: "notice"; readonly name: string; readonly values: Packet };

export interface LinkOwner {
  readonly sendsWholeErrors: boolean;
  /** Makes a call that the other end asked for. */
  invoke(target: Callable, receiver: unknown, values: unknown[]): unknown;
  onNotice(name: string, values: unknown[]): void;
  beforeSend?(): void;
  afterReceive?(): void;
}

/** A remote promise that nobody awaits must not end the process: the guest decides when it rejects. */
function handled(promise: Promise<unknown>): Promise<unknown> {
  promise.catch(() => undefined);
  return promise;
}

export class Link implements References {
  readonly sendsWholeErrors: boolean;
  private readonly owner: LinkOwner;
  private port: MessagePort | null = null;
  private readonly sent: { readonly target: object; readonly holder: unknown }[] = [];
  private readonly references = new Map<object, Reference>();
  private readonly proxies = new Map<number, object>();
  private readonly pending = new Map<number, { resolve(value: unknown): void; reject(reason: unknown): void }>();
  private calls = 0;

  constructor(owner: LinkOwner) {
    this.owner = owner;
    this.sendsWholeErrors = owner.sendsWholeErrors;
  }

  connect(port: MessagePort): void {
    this.port = port.on("message", (message: Message) => this.receive(message));
  }

  /** Handles what has arrived, without waiting for the event loop. */
  drain(): void {
    while (this.port !== null) {
      const next = receiveMessageOnPort(this.port);
      if (next === undefined) return;
      this.receive(next.message);
    }
  }

  close(): void {
    this.port?.close();
    this.port = null;
    for (const { reject } of this.pending.values()) reject(disposedError());
    this.pending.clear();
  }

  /** A call with no reply. */
  notify(name: string, ...values: unknown[]): void {
    this.send({ kind: "notice", name, values: pack(values, "arguments", this) });
  }

  refer(target: object, holder: unknown): Reference {
    let reference = this.references.get(target);
    if (reference === undefined) {
      const kind = typeof target === "function" ? "function" : "promise";
      reference = { kind, id: this.sent.push({ target, holder }) - 1, isReturning: false };
      this.references.set(target, reference);
    }
    return reference;
  }

  follow({ kind, id, isReturning }: Reference): unknown {
    if (isReturning) return this.sent[id].target;
    let proxy = this.proxies.get(id);
    if (proxy === undefined) {
      proxy = kind === "promise" ? this.call(id, []) : (...values: unknown[]) => this.call(id, values);
      this.proxies.set(id, proxy);
      this.references.set(proxy, { kind, id, isReturning: true });
    }
    return proxy;
  }

  private call(target: number, values: unknown[]): Promise<unknown> {
    const reply = new Promise((resolve, reject) => {
      if (this.port === null) throw disposedError();
      const callId = this.calls++;
      this.send({ kind: "call", callId, target, values: pack(values, "arguments", this) });
      this.pending.set(callId, { resolve, reject });
    });
    return handled(reply);
  }

  private send(message: Message): void {
    this.owner.beforeSend?.();
    this.port?.postMessage(message);
  }

  private receive(message: Message): void {
    this.owner.afterReceive?.();
    if (this.port === null) return;
    if (message.kind === "call") {
      handled(this.answer(message.callId, message.target, message.values));
    } else if (message.kind === "notice") {
      this.owner.onNotice(message.name, unpack(message.values, this) as unknown[]);
    } else {
      this.pending.get(message.callId)?.[message.ok ? "resolve" : "reject"](unpack(message.value, this));
      this.pending.delete(message.callId);
    }
  }

  private async answer(callId: number, id: number, values: Packet): Promise<void> {
    const reply = (ok: boolean, value: unknown): void =>
      this.send({ kind: "reply", callId, ok, value: pack(value, ok ? "result" : "error", this) });
    const { target, holder } = this.sent[id];
    try {
      const isCall = typeof target === "function";
      reply(
        true,
        await (isCall ? this.owner.invoke(target as Callable, holder, unpack(values, this) as unknown[]) : target),
      );
    } catch (thrown) {
      try {
        reply(false, thrown);
      } catch (crossingFault) {
        reply(false, crossingFault);
      }
    }
  }
}

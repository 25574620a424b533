import { LimitError } from "../../limits/limit-error.ts";
import { Errno, fail } from "./errno.ts";

export const enum FileType {
  Unknown = 0,
  Directory = 3,
  Regular = 4,
  Link = 7,
}

const NODE_BYTES = 512;
const ENTRY_BYTES = 64;
const LONGEST_NAME = 255;
const LARGEST_FILE = 2 ** 31 - 1;
const MOST_LINK_HOPS = 32;
const NO_BYTES = new Uint8Array(0);

/** Where the file system's size is counted. `charge` throws at the memory limit. */
export interface Ledger {
  charge(bytes: number): void;
  add(bytes: number): void;
}

export class Node {
  readonly type: FileType;
  readonly id: number;
  /** Its names, and its open descriptors. It is released when both are 0. */
  links = 0;
  opens = 0;
  accessed: bigint;
  modified: bigint;
  /** A file's content or a link's target. Bytes past `size` are zero. */
  data = NO_BYTES;
  size = 0;
  /** A directory's. */
  readonly entries = new Map<string, Node>();
  parent: Node | null = null;

  constructor(type: FileType, id: number) {
    this.type = type;
    this.id = id;
    this.accessed = this.modified = realTime();
  }

  get content(): Uint8Array {
    return this.data.subarray(0, this.size);
  }
}

/** The directory that a path ends in, its last name, and what has that name. */
export interface Location {
  readonly directory: Node;
  readonly name: string;
  readonly node: Node | undefined;
  /** A slash follows the name. */
  readonly wantsDirectory: boolean;
}

/** When a symbolic link at the end of a path is followed. A call that adds or removes a name never does. */
export const enum Follow {
  Never,
  BeforeSlash,
  Always,
}

export function entryBytes(name: string): number {
  return ENTRY_BYTES + 2 * name.length;
}

export function realTime(): bigint {
  return BigInt(Date.now()) * 1_000_000n;
}

/** Files, directories and links, all in memory. */
export class FileSystem {
  readonly root = new Node(FileType.Directory, 1);
  /** Everything charged so far. */
  bytes = 0;
  ledger: Ledger | null = null;
  private nextId = 2;

  constructor() {
    this.root.links = 1;
  }

  charge(bytes: number): void {
    if (bytes > 0) this.ledger?.charge(bytes);
    else this.ledger?.add(bytes);
    this.bytes += bytes;
  }

  /** A node with no name yet. */
  createNode(type: FileType): Node {
    this.charge(NODE_BYTES);
    return new Node(type, this.nextId++);
  }

  /** Never leaves `base`, as WASI requires. An absolute link leads to the root, which holds nothing of the host. */
  locate(base: Node, path: string, follow: Follow): Location {
    if (path === "") fail(Errno.NoEntry);
    if (path.startsWith("/")) fail(Errno.NotCapable);
    const pending = path.split("/").filter((name) => name !== "");
    let wantsDirectory = path.endsWith("/");
    pending.reverse();
    let directory = base;
    for (let hops = 0; ; ) {
      const name = pending.pop() ?? ".";
      if (name.length > LONGEST_NAME) fail(Errno.NameTooLong);
      if (name === ".." && directory === base && base !== this.root) fail(Errno.NotCapable);
      const node =
        name === "." ? directory : name === ".." ? (directory.parent ?? directory) : directory.entries.get(name);
      const isLast = pending.length === 0;
      const followsLast = follow === Follow.Always || (follow === Follow.BeforeSlash && wantsDirectory);
      if (node?.type === FileType.Link && (!isLast || followsLast)) {
        if (++hops > MOST_LINK_HOPS) fail(Errno.Loop);
        const names = new TextDecoder().decode(node.content).split("/");
        if (names[0] === "") directory = this.root;
        wantsDirectory ||= isLast && names.at(-1) === "";
        pending.push(...names.filter((part) => part !== "").reverse());
        continue;
      }
      if (node !== undefined && node.type !== FileType.Directory && (wantsDirectory || !isLast))
        fail(Errno.NotDirectory);
      if (isLast) return { directory, name, node, wantsDirectory };
      directory = node ?? fail(Errno.NoEntry);
    }
  }

  create(location: Location, type: FileType): Node {
    this.checkFree(location, type);
    const node = this.createNode(type);
    this.link(location, node);
    return node;
  }

  link(location: Location, node: Node): void {
    this.checkFree(location, node.type);
    const { directory, name } = location;
    this.charge(entryBytes(name));
    // A copy, since a slice would keep the whole of its path alive.
    directory.entries.set([...name].join(""), node);
    directory.modified = realTime();
    node.links++;
    if (node.type === FileType.Directory) node.parent = directory;
  }

  unlink({ directory, name, node }: Location): void {
    if (node === undefined) fail(Errno.NoEntry);
    if (!directory.entries.delete(name)) fail(Errno.Invalid);
    this.charge(-entryBytes(name));
    directory.modified = realTime();
    node.links--;
    this.releaseIfUnused(node);
  }

  rename(from: Location, to: Location): void {
    const node = from.node ?? fail(Errno.NoEntry);
    if ([from.name, to.name].some((name) => name === "." || name === "..")) fail(Errno.Invalid);
    if (to.wantsDirectory && node.type !== FileType.Directory) fail(Errno.NotDirectory);
    if (node === to.node) return;
    for (let outer: Node | null = to.directory; outer !== null; outer = outer.parent) {
      if (outer === node) fail(Errno.Invalid);
    }
    if (to.node !== undefined) {
      const replacesDirectory = to.node.type === FileType.Directory;
      if (replacesDirectory !== (node.type === FileType.Directory)) {
        fail(replacesDirectory ? Errno.IsDirectory : Errno.NotDirectory);
      }
      if (to.node.entries.size > 0) fail(Errno.NotEmpty);
      this.unlink(to);
    }
    this.link({ ...to, node: undefined }, node);
    this.unlink(from);
  }

  releaseIfUnused(node: Node): void {
    if (node.links > 0 || node.opens > 0) return;
    this.charge(-NODE_BYTES - node.size);
    node.parent = null;
  }

  resize(node: Node, size: number): void {
    this.charge(size - node.size);
    if (size > LARGEST_FILE) {
      this.charge(node.size - size);
      fail(Errno.FileTooLarge);
    }
    if (size > node.data.length || size < node.data.length / 2) {
      const data = new Uint8Array(Math.min(LARGEST_FILE, size + (size >> 1)));
      data.set(node.data.subarray(0, Math.min(size, node.size)));
      node.data = data;
    } else {
      node.data.fill(0, size, node.size);
    }
    node.size = size;
  }

  write(node: Node, position: number, bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    if (position + bytes.length > node.size) this.resize(node, position + bytes.length);
    node.data.set(bytes, position);
  }

  /** Adds a file, or a directory where there is no content, with the directories above it. */
  add(path: string, content: Uint8Array | null): void {
    const names = path.split("/").filter((name) => name !== "");
    let node = this.root;
    for (const [index, name] of names.entries()) {
      const type = content !== null && index === names.length - 1 ? FileType.Regular : FileType.Directory;
      const location = this.locate(node, name, Follow.Always);
      node =
        location.node?.type === FileType.Directory && type === FileType.Directory
          ? location.node
          : this.create(location, type);
    }
    if (content !== null && node === this.root) fail(Errno.IsDirectory);
    if (content !== null) this.write(node, 0, content);
  }

  /** A copy of every regular file, by absolute path. Paths repeat their directories, so they get only `room` bytes. */
  snapshot(room: number): Record<string, Uint8Array> {
    const files: [string, Uint8Array][] = [];
    const copies = new Map<Node, Uint8Array>();
    const pending: [string, Node][] = [["", this.root]];
    let pathBytes = 0;
    for (const [path, node] of pending) {
      for (const [name, child] of node.entries) pending.push([`${path}/${name}`, child]);
      if (node.type !== FileType.Regular) continue;
      pathBytes += 2 * path.length;
      if (pathBytes > room) throw new LimitError(`The paths of the files need more than ${room} bytes`, "memory");
      const copy = copies.get(node) ?? node.content.slice();
      copies.set(node, copy);
      files.push([path, copy]);
    }
    return Object.fromEntries(files);
  }

  private checkFree({ directory, node, wantsDirectory }: Location, type: FileType): void {
    if (node !== undefined) fail(Errno.Exists);
    if (directory.links === 0 || (wantsDirectory && type !== FileType.Directory)) fail(Errno.NoEntry);
  }
}

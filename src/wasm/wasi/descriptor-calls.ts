// The system calls on open descriptors.
import { Errno, fail } from "./errno.ts";
import { FileType, type Node, realTime } from "./file-system.ts";
import { type Descriptor, DescriptorFlag, type ListedEntry, type Process, type SystemCalls } from "./process.ts";

export const READ_RIGHT = 1n << 1n;
export const WRITE_RIGHT = 1n << 6n;
const SEEK_RIGHTS = (1n << 2n) | (1n << 5n);
const ALL_RIGHTS = (1n << 30n) - 1n;
const ROOT_NAME = [0x2f];

const enum TimeFlag {
  Accessed = 1,
  AccessedNow = 2,
  Modified = 4,
  ModifiedNow = 8,
}

export function writeFileStatus(process: Process, node: Node, address: number): void {
  const fields = [0, node.id, node.type, node.links, node.size, node.accessed, node.modified, node.modified];
  for (const [index, value] of fields.entries()) process.setU64(address + 8 * index, value);
}

export function setTimes(node: Node, accessed: bigint, modified: bigint, flags: number): void {
  if (flags & (flags >> 1) & (TimeFlag.Accessed | TimeFlag.Modified)) fail(Errno.Invalid);
  if (flags & TimeFlag.Accessed) node.accessed = accessed;
  if (flags & TimeFlag.AccessedNow) node.accessed = realTime();
  if (flags & TimeFlag.Modified) node.modified = modified;
  if (flags & TimeFlag.ModifiedNow) node.modified = realTime();
}

function toPosition(value: bigint): number {
  return value < 0n || value > Number.MAX_SAFE_INTEGER ? fail(Errno.Invalid) : Number(value);
}

function directoryEntry({ name, id, type }: ListedEntry, next: number): Uint8Array {
  const encoded = new TextEncoder().encode(name);
  const entry = new Uint8Array(24 + encoded.length);
  const view = new DataView(entry.buffer);
  view.setUint32(0, next, true);
  view.setUint32(8, id, true);
  view.setUint32(16, encoded.length, true);
  view.setUint8(20, type);
  entry.set(encoded, 24);
  return entry;
}

export function descriptorCalls(process: Process): SystemCalls {
  const { files } = process;

  const seekable = (number: number): Descriptor => {
    const descriptor = process.descriptor(number);
    if (descriptor.node.type === FileType.Directory) fail(Errno.BadDescriptor);
    return descriptor.node.type === FileType.Regular ? descriptor : fail(Errno.IllegalSeek);
  };

  const preopen = (number: number): void => {
    if (process.descriptor(number).isPreopen !== true) fail(Errno.BadDescriptor);
  };

  const resize = (number: number, size: (old: number) => number): void => {
    const { node, writable } = seekable(number);
    if (!writable) fail(Errno.BadDescriptor);
    files.resize(node, size(node.size));
    node.modified = realTime();
  };

  const read = ({ node, readable }: Descriptor, vectors: number, count: number, position: number): number => {
    if (node.type === FileType.Directory) fail(Errno.IsDirectory);
    if (!readable) fail(Errno.BadDescriptor);
    let total = 0;
    for (const buffer of process.buffers(vectors, count)) {
      const chunk = node.content.subarray(position + total, position + total + buffer.length);
      buffer.set(chunk);
      total += chunk.length;
      if (chunk.length < buffer.length) break;
    }
    return total;
  };

  const write = ({ node, writable, push }: Descriptor, vectors: number, count: number, position: number): number => {
    if (!writable || node.type === FileType.Directory) fail(Errno.BadDescriptor);
    let total = 0;
    for (const buffer of process.buffers(vectors, count)) {
      if (push === undefined) files.write(node, position + total, buffer);
      else if (buffer.length > 0) push(buffer.slice());
      total += buffer.length;
    }
    node.modified = realTime();
    return total;
  };

  const checkOpen = (number: number): void => void process.descriptor(number);

  return {
    fd_advise: (number: number): void => void seekable(number),
    fd_datasync: checkOpen,
    fd_sync: checkOpen,
    fd_close: (number: number): void => process.close(number),
    fd_renumber: (from: number, to: number): void => process.renumber(from, to),
    fd_fdstat_set_rights: (): void => fail(Errno.NotSupported),

    fd_allocate(number: number, offset: bigint, length: bigint): void {
      resize(number, (old) => Math.max(old, toPosition(offset) + toPosition(length)));
    },
    fd_fdstat_get(number: number, address: number): void {
      const { node, flags, readable, writable } = process.descriptor(number);
      const lacking = (readable ? 0n : READ_RIGHT) | (writable ? 0n : WRITE_RIGHT);
      process.setU64(address, node.type | (flags << 16));
      process.setU64(address + 8, ALL_RIGHTS & ~lacking & ~(node.type === FileType.Regular ? 0n : SEEK_RIGHTS));
      process.setU64(address + 16, ALL_RIGHTS);
    },
    fd_fdstat_set_flags(number: number, flags: number): void {
      process.descriptor(number).flags = flags & 0x1f;
    },
    fd_filestat_get(number: number, address: number): void {
      writeFileStatus(process, process.descriptor(number).node, address);
    },
    fd_filestat_set_size(number: number, size: bigint): void {
      resize(number, () => toPosition(size));
    },
    fd_filestat_set_times(number: number, accessed: bigint, modified: bigint, flags: number): void {
      setTimes(process.descriptor(number).node, accessed, modified, flags);
    },
    fd_prestat_get(number: number, address: number): void {
      preopen(number);
      process.setU32(address, 0);
      process.setU32(address + 4, ROOT_NAME.length);
    },
    fd_prestat_dir_name(number: number, address: number, length: number): void {
      preopen(number);
      if (length < ROOT_NAME.length) fail(Errno.NameTooLong);
      process.bytes(address, ROOT_NAME.length).set(ROOT_NAME);
    },
    fd_pread(number: number, vectors: number, count: number, offset: bigint, result: number): void {
      process.setU32(result, read(seekable(number), vectors, count, toPosition(offset)));
    },
    fd_pwrite(number: number, vectors: number, count: number, offset: bigint, result: number): void {
      process.setU32(result, write(seekable(number), vectors, count, toPosition(offset)));
    },
    fd_read(number: number, vectors: number, count: number, result: number): void {
      const descriptor = process.descriptor(number);
      const { node, pull } = descriptor;
      if (pull !== undefined && descriptor.position === node.size) {
        const chunk = pull();
        files.resize(node, 0);
        descriptor.position = 0;
        files.write(node, 0, chunk);
      }
      const total = read(descriptor, vectors, count, descriptor.position);
      descriptor.position += total;
      process.setU32(result, total);
    },
    fd_write(number: number, vectors: number, count: number, result: number): void {
      const descriptor = process.descriptor(number);
      const position = descriptor.flags & DescriptorFlag.Append ? descriptor.node.size : descriptor.position;
      const total = write(descriptor, vectors, count, position);
      if (total > 0) descriptor.position = position + total;
      process.setU32(result, total);
    },
    fd_seek(number: number, offset: bigint, whence: number, result: number): void {
      const descriptor = seekable(number);
      if (whence > 2) fail(Errno.Invalid);
      descriptor.position = toPosition(BigInt([0, descriptor.position, descriptor.node.size][whence]) + offset);
      process.setU64(result, descriptor.position);
    },
    fd_tell(number: number, result: number): void {
      process.setU64(result, seekable(number).position);
    },
    fd_readdir(number: number, address: number, length: number, cookie: bigint, result: number): void {
      const directory = process.directory(number);
      const descriptor = process.descriptor(number);
      if (cookie === 0n || descriptor.listing === undefined) {
        const nodes = [[".", directory], ["..", directory.parent ?? directory], ...directory.entries] as const;
        process.setListing(
          descriptor,
          nodes.map(([name, { id, type }]) => ({ name, id, type })),
        );
      }
      const { listing = [] } = descriptor;
      const buffer = process.bytes(address, length);
      let used = 0;
      for (let index = toPosition(cookie); index < listing.length && used < length; index++) {
        const entry = directoryEntry(listing[index], index + 1).subarray(0, length - used);
        buffer.set(entry, used);
        used += entry.length;
      }
      process.setU32(result, used);
    },
  };
}

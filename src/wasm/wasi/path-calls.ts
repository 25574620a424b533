// The system calls that take a path, relative to an open directory.
import { READ_RIGHT, setTimes, WRITE_RIGHT, writeFileStatus } from "./descriptor-calls.ts";
import { Errno, fail } from "./errno.ts";
import { FileType, Follow, type Location, type Node } from "./file-system.ts";
import type { Process, SystemCalls } from "./process.ts";

const FOLLOW_LINKS = 1;

const enum OpenFlag {
  Create = 1,
  Directory = 2,
  Exclusive = 4,
  Truncate = 8,
}

function existing({ node }: Location): Node {
  return node ?? fail(Errno.NoEntry);
}

export function pathCalls(process: Process): SystemCalls {
  const { files } = process;
  const locate = (base: number, path: number, length: number, follow = Follow.Never): Location =>
    files.locate(process.directory(base), process.path(path, length), follow);
  const lookUp = (base: number, path: number, length: number, lookup: number): Location =>
    locate(base, path, length, lookup & FOLLOW_LINKS ? Follow.Always : Follow.BeforeSlash);

  return {
    path_open(
      base: number,
      lookup: number,
      path: number,
      length: number,
      openFlags: number,
      rights: bigint,
      _inheritedRights: bigint,
      flags: number,
      result: number,
    ): void {
      const mustCreate = openFlags & OpenFlag.Create && openFlags & OpenFlag.Exclusive;
      const location = mustCreate ? locate(base, path, length) : lookUp(base, path, length, lookup);
      const creates = mustCreate || (openFlags & OpenFlag.Create && location.node === undefined);
      if (creates && openFlags & OpenFlag.Directory) fail(Errno.Invalid);
      if (creates && location.wantsDirectory) fail(Errno.IsDirectory);
      const node = creates ? files.create(location, FileType.Regular) : existing(location);
      const writable = (rights & WRITE_RIGHT) !== 0n;
      if (node.type === FileType.Link) fail(Errno.Loop);
      if (node.type === FileType.Directory) {
        const wantsFile = (writable || openFlags & OpenFlag.Create) && !(openFlags & OpenFlag.Directory);
        if (openFlags & OpenFlag.Truncate || wantsFile) fail(Errno.IsDirectory);
      } else if (openFlags & OpenFlag.Directory) {
        fail(Errno.NotDirectory);
      }
      if (openFlags & OpenFlag.Truncate) files.resize(node, 0);
      const readable = (rights & READ_RIGHT) !== 0n;
      process.setU32(result, process.open({ node, readable, writable, position: 0, flags: flags & 0x1f }));
    },
    path_create_directory(base: number, path: number, length: number): void {
      files.create(locate(base, path, length), FileType.Directory);
    },
    path_remove_directory(base: number, path: number, length: number): void {
      const location = locate(base, path, length);
      if (existing(location).type !== FileType.Directory) fail(Errno.NotDirectory);
      if (existing(location).entries.size > 0) fail(Errno.NotEmpty);
      files.unlink(location);
    },
    path_unlink_file(base: number, path: number, length: number): void {
      const location = locate(base, path, length);
      if (existing(location).type === FileType.Directory) fail(Errno.IsDirectory);
      files.unlink(location);
    },
    path_filestat_get(base: number, lookup: number, path: number, length: number, address: number): void {
      writeFileStatus(process, existing(lookUp(base, path, length, lookup)), address);
    },
    path_filestat_set_times(
      base: number,
      lookup: number,
      path: number,
      length: number,
      accessed: bigint,
      modified: bigint,
      flags: number,
    ): void {
      setTimes(existing(lookUp(base, path, length, lookup)), accessed, modified, flags);
    },
    path_link(base: number, lookup: number, path: number, length: number, ...target: [number, number, number]): void {
      const node = existing(lookUp(base, path, length, lookup));
      if (node.type === FileType.Directory) fail(Errno.NotPermitted);
      files.link(locate(...target), node);
    },
    path_rename(base: number, path: number, length: number, ...target: [number, number, number]): void {
      files.rename(locate(base, path, length), locate(...target));
    },
    path_symlink(target: number, targetLength: number, base: number, path: number, length: number): void {
      const text = process.path(target, targetLength);
      if (text === "") fail(Errno.NoEntry);
      files.write(files.create(locate(base, path, length), FileType.Link), 0, new TextEncoder().encode(text));
    },
    path_readlink(base: number, path: number, length: number, address: number, room: number, result: number): void {
      const node = existing(lookUp(base, path, length, 0));
      if (node.type !== FileType.Link) fail(Errno.Invalid);
      const target = node.content.subarray(0, room);
      process.bytes(address, target.length).set(target);
      process.setU32(result, target.length);
    },
  };
}

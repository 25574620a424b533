export const enum Errno {
  Success = 0,
  BadDescriptor = 8,
  Exists = 20,
  Fault = 21,
  FileTooLarge = 22,
  IllegalBytes = 25,
  Invalid = 28,
  IsDirectory = 31,
  Loop = 32,
  NameTooLong = 37,
  NoEntry = 44,
  NotDirectory = 54,
  NotEmpty = 55,
  NotSocket = 57,
  NotSupported = 58,
  NotPermitted = 63,
  IllegalSeek = 70,
  NotCapable = 76,
}

/** Ends a system call with an error number. Not an `Error`: programs fail calls often, and a stack is slow to take. */
export class Failure {
  readonly errno: Errno;

  constructor(errno: Errno) {
    this.errno = errno;
  }
}

export function fail(errno: Errno): never {
  throw new Failure(errno);
}

export interface Dependent {
  readonly isValid: boolean;
  invalidate(): void;
}

/** A fact that caches and compiled code rely on without checking it. It fires once, and takes them with it. */
export class Watchpoint implements Dependent {
  isValid = true;
  private dependents: Dependent[] | null = null;

  get isWatched(): boolean {
    return this.dependents !== null && this.dependents.length > 0;
  }

  watch(dependent: Dependent): void {
    this.dependents ??= [];
    this.dependents.push(dependent);
  }

  invalidate(): void {
    // A chain of dependents is as long as a prototype chain, so this must not recurse.
    const pending: Dependent[] = [this];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      if (!next.isValid) continue;
      if (next instanceof Watchpoint) {
        next.expire();
        for (const dependent of next.dependents ?? []) pending.push(dependent);
        next.dependents = null;
      } else {
        next.invalidate();
      }
    }
  }

  /** Dependents are held weakly: a census drops those that nothing else reached. */
  sweep(isLive: (dependent: Dependent) => boolean): void {
    if (this.dependents === null) return;
    const dead = this.dependents.filter((dependent) => !isLive(dependent));
    for (const dependent of dead) dependent.invalidate();
    this.dependents = this.dependents.filter((dependent) => dependent.isValid);
  }

  protected expire(): void {
    this.isValid = false;
  }
}

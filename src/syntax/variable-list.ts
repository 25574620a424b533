import type { Variable } from "./scopes.ts";

const MAX_SEARCHED = 8;

/** The variables of one scope, linked in the order of their declarations. Most scopes have too few to be worth a `Map`. */
export class VariableList {
  first: Variable | null = null;
  size = 0;
  private last: Variable | null = null;
  private index: Map<string, Variable> | null = null;

  get(name: string): Variable | undefined {
    if (this.index !== null) return this.index.get(name);
    for (let variable = this.first; variable !== null; variable = variable.next) {
      if (variable.name === name) return variable;
    }
    return undefined;
  }

  /** No other has its name. */
  add(variable: Variable): void {
    if (this.last === null) this.first = variable;
    else this.last.next = variable;
    this.last = variable;
    this.size++;
    if (this.index !== null) this.index.set(variable.name, variable);
    else if (this.size > MAX_SEARCHED) this.createIndex();
  }

  remove(removed: Variable): void {
    let previous: Variable | null = null;
    for (let variable = this.first; variable !== null && variable !== removed; variable = variable.next) {
      previous = variable;
    }
    if (previous === null) this.first = removed.next;
    else previous.next = removed.next;
    if (this.last === removed) this.last = previous;
    this.size--;
    this.index?.delete(removed.name);
  }

  values(): Variable[] {
    const variables: Variable[] = [];
    for (let variable = this.first; variable !== null; variable = variable.next) variables.push(variable);
    return variables;
  }

  private createIndex(): void {
    this.index = new Map();
    for (let variable = this.first; variable !== null; variable = variable.next)
      this.index.set(variable.name, variable);
  }
}

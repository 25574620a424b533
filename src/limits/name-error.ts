/** Names an error class. Assigning `this.name` would throw in a host that has frozen `Error.prototype`. */
export function nameErrorClass(errorClass: { readonly prototype: Error }, name: string): void {
  Object.defineProperty(errorClass.prototype, "name", { value: name, writable: true, configurable: true });
}

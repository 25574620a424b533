// The host assumes that a field is constant, and of one representation, until a write shows otherwise. It then discards
// all its code that reads the field. So each field that hot code reads and that can change is changed once, up front.
import { ABSENT, Access, AccessKind } from "./access.ts";
import { ArrayOrigin } from "./array-storage.ts";
import { Decoded, Form, NOWHERE } from "./decoded.ts";
import { Descriptor } from "./descriptor.ts";
import { emptyList } from "./host-lists.ts";
import { allocatePlain, allocateSpecial, CAPACITIES, Capacity } from "./layouts.ts";
import { PLAIN } from "./object-class.ts";
import { Flags, Property } from "./property.ts";
import { ElementsKind, PropertyList, Shape } from "./shape.ts";
import { Site } from "./site.ts";
import { Watchpoint } from "./watchpoint.ts";

/** Changes and restores each field that holds a primitive, but for the `fixed` ones. `undefined` stands for anything. */
export function unfix<Sample extends object>(sample: Sample, ...fixed: (keyof Sample)[]): Sample {
  const fields = sample as Record<string, unknown>;
  for (const [name, value] of Object.entries(fields)) {
    if (fixed.includes(name as keyof Sample)) continue;
    if (value === undefined || typeof value === "number") fields[name] = (value ?? 0) + 1;
    else if (value === null || typeof value === "boolean") fields[name] = !value;
    if (fields[name] !== value) fields[name] = value;
  }
  return sample;
}

/** With no cell of a class alive the host would forget its layout, and with it what was settled here. */
const settledCells: object[] = [];

export function settleFields(): void {
  const newShape = (capacity: Capacity): Shape => new Shape(PLAIN, null, capacity, ElementsKind.None);
  const newProperty = (): Property => new Property("", 0, Flags.None, false);
  for (const capacity of CAPACITIES) {
    const shape = newShape(capacity);
    const cell = capacity === Capacity.Special ? allocateSpecial(shape, undefined, undefined) : allocatePlain(shape);
    settledCells.push(Object.assign(unfix(cell), { shape: newShape(capacity), spill: emptyList() }));
  }
  const shape = unfix(newShape(Capacity.Small), "kind", "exotic");
  Object.assign(shape, { list: new PropertyList([]), root: newShape(Capacity.Small) });
  unfix(new PropertyList([]));
  unfix(newProperty(), "slot");
  unfix(new Watchpoint());
  const access = unfix(new Access(null, "", AccessKind.Slot, ABSENT), "kind", "slot");
  access.property = newProperty();
  const site = Object.assign(unfix(new Site("")), { access });
  const decoded = unfix(new Decoded(Form.Dropped, 0, NOWHERE), "pc");
  Object.assign(decoded, { next: decoded, target: decoded, shape, site, held: 0 });
  unfix(new ArrayOrigin(false));
  unfix(new Descriptor());
}

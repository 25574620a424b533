import { applyPatches, enableMapSet, enablePatches, type Patch, produceWithPatches } from "immer";
import { makePurchases, type Purchase } from "./shop.ts";

interface Store {
  purchases: Purchase[];
  stock: Map<string, number>;
  log: { step: number; text: string }[];
}

enablePatches();
enableMapSet();

function edit(draft: Store, step: number): void {
  const purchase = draft.purchases[(step * 7) % draft.purchases.length];
  if (step % 3 === 0) {
    purchase.status = "shipped";
    for (const { sku, quantity } of purchase.items) draft.stock.set(sku, (draft.stock.get(sku) ?? 50) - quantity);
  } else if (step % 3 === 1) {
    purchase.items.push({ sku: `GIFT-${step}`, title: "gift", price: 0, quantity: 1 });
    delete purchase.note;
  } else {
    const open = draft.purchases.slice(0, 10).find(({ status }) => status === "open");
    open?.customer.tags.splice(0, 1, `step ${step}`);
  }
  if (draft.log.push({ step, text: purchase.customer.name }) > 8) draft.log.shift();
}

/** Edits a store step by step, then undoes the later half. */
export function run(round: number): string {
  let store: Store = { purchases: makePurchases(round, 40), stock: new Map(), log: [] };
  const undoing: Patch[][] = [];
  for (let step = 0; step < 200; step++) {
    const [next, , inverse] = produceWithPatches(store, (draft) => edit(draft, step));
    store = next;
    undoing.push(inverse);
  }
  for (const patches of undoing.slice(100).reverse()) store = applyPatches(store, patches);
  return JSON.stringify({ ...store, stock: [...store.stock] });
}

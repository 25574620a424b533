// Made-up shop records for the jobs to work on. The same seed gives the same records on every engine.

export interface Item {
  sku: string;
  title: string;
  price: number;
  quantity: number;
}

export interface Purchase {
  id: number;
  status: string;
  placedAt: string;
  customer: { name: string; email: string; country: string; tags: string[] };
  items: Item[];
  note?: string;
}

export const STATUSES = ["open", "paid", "shipped", "returned"] as const;
const NAMES = ["Ada", "Bo", "Chidi", "Dagny", "Émile", "Farah", "Goro", "Hana", "Ivo", "Juno", "Kai"];
const COUNTRIES = ["NO", "SE", "DE", "FR", "JP", "BR", "US"];
const WORDS = ["brass", "valve", "spring", "oil", "cam", "shaft", "gasket", "<b>", "R&D", "piston", "ring", "belt"];

export function makePurchases(seed: number, count: number): Purchase[] {
  let state = seed + 1;
  const below = (bound: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
  const pick = (choices: readonly string[]): string => choices[below(choices.length)];
  const makeItem = (): Item => ({
    sku: `SKU-${below(300)}`,
    title: `${pick(WORDS)} ${pick(WORDS)}`,
    price: (100 + below(20_000)) / 100,
    quantity: 1 + below(5),
  });
  return Array.from({ length: count }, (_, id) => {
    const name = pick(NAMES);
    const purchase: Purchase = {
      id,
      status: pick(STATUSES),
      placedAt: new Date(Date.UTC(2023, 0, 1 + below(700), below(24), below(60))).toISOString(),
      customer: {
        name,
        email: `user${below(90)}@example.com`,
        country: pick(COUNTRIES),
        tags: [pick(WORDS), pick(WORDS)],
      },
      items: Array.from({ length: 1 + below(5) }, makeItem),
    };
    if (below(3) === 0) purchase.note = `Leave the ${pick(WORDS)} with ${name}`;
    return purchase;
  });
}

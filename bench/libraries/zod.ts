import * as z from "zod";
import { makePurchases, STATUSES } from "./shop.ts";

const ITEM = z.object({
  sku: z.string().regex(/^SKU-\d+$/),
  title: z.string().trim().min(3).max(40),
  price: z.number().positive().max(195),
  quantity: z.number().int().min(1),
});

const PURCHASE = z
  .object({
    id: z.union([z.number().int().nonnegative(), z.uuid()]),
    status: z.enum(STATUSES),
    placedAt: z.iso.datetime(),
    customer: z.strictObject({
      name: z.string().min(2),
      email: z.email(),
      country: z.string().length(2).toLowerCase(),
      tags: z.array(z.string()).max(5),
    }),
    items: z.array(ITEM).nonempty(),
    note: z.string().default(""),
  })
  .refine(({ status, note }) => status !== "returned" || note !== "", "A return needs a note")
  .transform(({ id, customer, items }) => `${id}:${customer.country}:${items.length}`);

/** Validates records, about a quarter of which have a fault. */
export function run(round: number): string {
  return makePurchases(round, 500)
    .map((purchase) => {
      const { data, error } = PURCHASE.safeParse(purchase);
      return data ?? error?.issues.map(({ path, message }) => `${path.join(".")} ${message}`).join(";");
    })
    .join();
}

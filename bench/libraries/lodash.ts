import _ from "lodash";
import { makePurchases, type Purchase } from "./shop.ts";

function totalOf(purchase: Purchase): number {
  return _.sumBy(purchase.items, (item) => item.price * item.quantity);
}

/** Makes a sales report. */
export function run(round: number): string {
  const purchases = makePurchases(round, 500);
  const edited = _.cloneDeep(purchases);
  for (const purchase of _.filter(edited, { status: "open" })) _.set(purchase, "customer.tags[1]", "reminded");
  const byCountry = _.mapValues(_.groupBy(purchases, "customer.country"), (group) => ({
    revenue: _.round(_.sumBy(group, totalOf), 2),
    statuses: _.countBy(group, "status"),
    best: _.pick(_.maxBy(group, totalOf), ["id", "customer.name"]),
  }));
  const products = _(purchases)
    .flatMap("items")
    .orderBy(["price", "sku"], ["desc", "asc"])
    .uniqBy("sku")
    .map((item) => _.camelCase(`${item.title} ${item.sku}`))
    .chunk(10)
    .value();
  const changed = _.zip(purchases, edited).filter(([before, after]) => !_.isEqual(before, after)).length;
  const customers = _.merge({}, ..._.map(edited, ({ customer }) => ({ [customer.email]: customer })));
  const names = _.sortBy(_.uniq(_.map(customers, ({ name }) => _.deburr(name))));
  return JSON.stringify({ byCountry, products, changed, names });
}

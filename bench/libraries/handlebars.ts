import Handlebars from "handlebars";
import { type Item, makePurchases } from "./shop.ts";

const ROW = `<tr class="{{#if @first}}first{{else if @last}}last{{/if}}">
  <td>{{@index}}</td><td>{{title}}</td><td>{{quantity}} × {{money price}}</td>
</tr>`;

const PAGE = `<h1>{{heading}}</h1>
{{#each purchases as |purchase|}}
  <section id="purchase-{{id}}">
    {{#with customer}}<a href="mailto:{{email}}">{{name}}</a> ({{lookup ../../countries country}}){{/with}}
    <ul>{{#each customer.tags}}<li>{{this}}</li>{{/each}}</ul>
    <table>{{#each items}}{{> row}}{{/each}}</table>
    {{#unless note}}<p>No note</p>{{else}}<p>{{purchase.note}}</p>{{/unless}}
    <strong>{{money (total items)}}</strong> {{! the status is shown as it is stored }} {{status}}
  </section>
{{/each}}`;

/** Compiles a page's templates, and renders it for several lists. */
export function run(round: number): string {
  const engine = Handlebars.create();
  engine.registerPartial("row", ROW);
  engine.registerHelper("money", (amount: number) => `€${amount.toFixed(2)}`);
  engine.registerHelper("total", (items: Item[]) => items.reduce((sum, item) => sum + item.price * item.quantity, 0));
  const render = engine.compile(PAGE);
  const countries = { NO: "Norway", SE: "Sweden", DE: "Germany", FR: "France", JP: "Japan" };
  return [0, 1, 2, 3]
    .map((page) => render({ heading: `Page ${page}`, countries, purchases: makePurchases(4 * round + page, 25) }))
    .join("");
}

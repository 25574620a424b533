import {
  addBusinessDays,
  addMonths,
  differenceInCalendarDays,
  eachDayOfInterval,
  endOfMonth,
  format,
  formatDistance,
  formatDuration,
  getISOWeek,
  intervalToDuration,
  isWeekend,
  parse,
  parseISO,
  startOfWeek,
} from "date-fns";
import { makePurchases } from "./shop.ts";

/** Works out and words the dates of delivery and billing. */
export function run(round: number): string {
  const today = new Date(2025, 5, 15, 12);
  return makePurchases(round, 100)
    .map(({ placedAt, items }) => {
      const placed = parseISO(placedAt);
      const delivery = addBusinessDays(placed, 2 * items.length);
      const due = endOfMonth(addMonths(placed, 1));
      const typed = parse(format(delivery, "dd/MM/yyyy HH:mm"), "dd/MM/yyyy HH:mm", today);
      return [
        format(typed, "EEEE, MMMM do yyyy 'at' h:mm a"),
        getISOWeek(startOfWeek(delivery, { weekStartsOn: 1 })),
        differenceInCalendarDays(due, placed),
        eachDayOfInterval({ start: placed, end: delivery }).filter((day) => isWeekend(day)).length,
        formatDistance(placed, today, { addSuffix: true }),
        formatDuration(intervalToDuration({ start: placed, end: due })),
      ].join("|");
    })
    .join();
}

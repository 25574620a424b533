// Queues the script in the first argument, with the JSON in the second as its `input`, and prints its outcome.
import { Queue, QueueEvents } from "bullmq";
import { connect, type Outcome, QUEUE, type Task } from "./shared.ts";

const [source = "6 * 7", input = "null"] = process.argv.slice(2);
const connection = connect();
const queue = new Queue<Task, Outcome>(QUEUE, { connection });
const events = new QueueEvents(QUEUE, { connection });
await events.waitUntilReady();

const job = await queue.add("script", { source, input: JSON.parse(input) }, { attempts: 3 });
const { ok, text } = await job.waitUntilFinished(events);
console.log(text);
process.exitCode = ok ? 0 : 1;

await Promise.all([events.close(), queue.close()]);
await connection.quit();

import { KERNELS } from "../kernels/kernels.ts";
import { type Program, type Suite, scaled } from "../task.ts";
import { bundleJob } from "./libraries.ts";

const ROUNDS = 100;

function kernels(name: string, names: readonly string[], rounds: number): Program {
  return {
    name,
    async prepare(scale) {
      const file = await bundleJob("bench/kernels/kernels.ts", "kernels");
      const call = `${JSON.stringify(names)}.map((name) => Array.from({ length: ${scaled(rounds, scale)} }, job.KERNELS[name])).join()`;
      return { kind: "program", files: [file], call };
    },
  };
}

export const KERNEL_SUITE: Suite = {
  name: "kernels",
  repeats: 1,
  comparesInterpreter: false,
  hasMean: true,
  programs: Object.keys(KERNELS).map((name) => kernels(name, [name], ROUNDS)),
};

export const ALL_KERNELS = kernels("all-kernels", Object.keys(KERNELS), ROUNDS / 2);

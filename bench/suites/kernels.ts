import { KERNELS } from "../kernels/kernels.ts";
import { type Program, type Suite, scaled } from "../task.ts";
import { bundleJob } from "./libraries.ts";

const ROUNDS = 100;

function kernel(name: string): Program {
  return {
    name,
    async prepare(scale, isWarm) {
      const files = [await bundleJob("bench/kernels/kernels.ts", "kernels")];
      const call = `Array.from({ length: ${scaled(ROUNDS, scale)} }, job.KERNELS.${name}).join()`;
      return isWarm ? { kind: "program", files, warmUp: call, call } : { kind: "program", files, call };
    },
  };
}

export const KERNEL_SUITE: Suite = {
  name: "kernels",
  repeats: 1,
  comparesInterpreter: false,
  hasMean: true,
  programs: Object.keys(KERNELS).map(kernel),
};

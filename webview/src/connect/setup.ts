import { type Problem, type Setup, toProblem } from "@wavedeck/protocol";
import { atom } from "jotai/vanilla";
import { perHost } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

/** A host's providers and defaults; null until they have loaded. */
export const setupAtomOf = perHost((host) => {
  const setupAtom = atom<Setup | null>(null);
  const showFailure = (problem: Problem): void => {
    if (problem.code === "disconnected") return;
    store.set(setupAtom, {
      providers: [],
      agents: [],
      lackingAdapter: [],
      model: null,
      mode: "default",
      problems: [problem],
    });
  };
  host.on("setup/changed", (setup) => store.set(setupAtom, setup));
  host.whenConnected(() => {
    host.request("setup/get", {}).then(
      (setup) => store.set(setupAtom, setup),
      (error: unknown) => showFailure(toProblem(error)),
    );
  });
  return setupAtom;
});

import { ProblemError, type remoteRequests } from "@wavedeck/protocol";
import type { Handlers } from "./handler.ts";

function unknownHost({ host }: { host: string }): never {
  throw new ProblemError("notFound", `There is no host ${host}.`);
}

export const remoteHandlers: Pick<Handlers, keyof typeof remoteRequests> = {
  "host/list": () => [],
  "host/add": unknownHost,
  "host/forget": unknownHost,
  "host/connect": unknownHost,
  "host/disconnect": unknownHost,
  "host/answer": unknownHost,
  "host/replace": unknownHost,
  "host/copyProvider": unknownHost,
};

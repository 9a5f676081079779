import { toProblem } from "@wavedeck/protocol";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter, ResponseError } from "vscode-jsonrpc/node";
import { type Job, jobs } from "./jobs.ts";

// The entry of the process that reads histories.
process.on("disconnect", () => process.exit());

const connection = createMessageConnection(new IPCMessageReader(process), new IPCMessageWriter(process));
connection.onRequest(async (name, request, token) => {
  const { id, params } = request as { id: number; params: never };
  const cancelled = new AbortController();
  if (token.isCancellationRequested) cancelled.abort();
  token.onCancellationRequested(() => cancelled.abort());
  const job: Job<unknown> = {
    signal: cancelled.signal,
    report: (progress) => void connection.sendNotification("progress", { id, progress }).catch(() => {}),
  };
  try {
    return await jobs[name as keyof typeof jobs](params, job);
  } catch (error) {
    const { code, message } = toProblem(error);
    throw new ResponseError(0, message, code);
  }
});
connection.listen();

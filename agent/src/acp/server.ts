import { randomUUID } from "node:crypto";
import { isAbsolute } from "node:path";
import * as acp from "@agentclientprotocol/sdk";
import { Id, ProblemError, toProblem } from "@wavedeck/protocol";
import { realFolder } from "../system/folder.ts";
import { version } from "../system/version.ts";
import { Transcript } from "../transcripts/transcript.ts";
import { listSessions } from "./listing.ts";
import { ServedSession } from "./served-session.ts";

type Opening = Pick<acp.ResumeSessionRequest, "cwd" | "mcpServers">;

const agentCapabilities: acp.AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { list: {}, resume: {}, close: {} },
};

/** Serves one editor until it hangs up or `ended` resolves, and then ends what its sessions started. */
export async function serveAcp(stream: acp.Stream, ended: Promise<unknown>): Promise<void> {
  const sessions = new Map<string, ServedSession>();
  let capabilities: acp.ClientCapabilities = {};

  function opened(id: string): ServedSession {
    const session = sessions.get(id);
    if (!session) throw acp.RequestError.sessionNotFound(id);
    return session;
  }

  async function close(id: string): Promise<void> {
    const session = sessions.get(id);
    sessions.delete(id);
    await session?.dispose();
  }

  async function open(transcript: Transcript, { mcpServers = [] }: Opening): Promise<ServedSession> {
    // First, so that a turn that is still running there has ended before this one reads the transcript.
    await close(transcript.id);
    const session = await ServedSession.open(transcript, mcpServers, { peer: connection.client, capabilities });
    sessions.set(transcript.id, session);
    return session;
  }

  const connection: acp.AgentConnection = acp
    .agent({ name: "wavedeck" })
    .onRequest("initialize", ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      const agentInfo = { name: "wavedeck", title: "Wavedeck", version };
      return { protocolVersion: acp.PROTOCOL_VERSION, agentCapabilities, agentInfo, authMethods: [] };
    })
    .onRequest("session/new", ({ params }) =>
      explained(async () => {
        const transcript = Transcript.create(randomUUID(), folderOf(params), {});
        return { sessionId: transcript.id, ...(await open(transcript, params)).greet() };
      }),
    )
    .onRequest("session/load", ({ params }) =>
      explained(async () => {
        const session = await open(stored(params), params);
        await session.replay();
        return session.greet();
      }),
    )
    .onRequest("session/resume", ({ params }) => explained(async () => (await open(stored(params), params)).greet()))
    .onRequest("session/close", ({ params }) => close(params.sessionId))
    .onRequest("session/list", ({ params }) => explained(async () => listSessions(params)))
    .onRequest("session/prompt", ({ params, signal }) =>
      explained(() => opened(params.sessionId).prompt(params.prompt, signal)),
    )
    .onRequest("session/set_mode", ({ params }) =>
      explained(async () => void (await opened(params.sessionId).choose("mode", params.modeId))),
    )
    .onRequest("session/set_config_option", ({ params }) =>
      explained(() => opened(params.sessionId).choose(params.configId, params.value)),
    )
    .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.cancel())
    .connect(stream);

  await Promise.race([connection.closed, ended]);
  await Promise.all([...sessions.keys()].map(close));
}

function folderOf({ cwd }: Opening): string {
  if (!isAbsolute(cwd)) throw new ProblemError("invalid", `cwd must be an absolute path, and is "${cwd}".`);
  return realFolder(cwd);
}

function stored({ sessionId, ...opening }: Opening & { sessionId: string }): Transcript {
  if (!Id.safeParse(sessionId).success) throw new ProblemError("notFound", `"${sessionId}" is not a session id.`);
  const transcript = Transcript.open(sessionId);
  if (![transcript.cwd, transcript.state.worktree?.checkout].includes(folderOf(opening)))
    throw new ProblemError("invalid", `The session ${sessionId} works in ${transcript.cwd}, not in ${opening.cwd}.`);
  return transcript;
}

const errorCodes: Partial<Record<ProblemError["code"], number>> = {
  noModel: acp.RequestError.authRequired().code,
  notFound: acp.RequestError.resourceNotFound().code,
  invalid: acp.RequestError.invalidParams().code,
};

/** Editors show an error's message, where the SDK would put "Internal error". */
async function explained<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof acp.RequestError) throw error;
    const { code, message } = toProblem(error);
    throw new acp.RequestError(errorCodes[code] ?? acp.RequestError.internalError().code, message, { problem: code });
  }
}

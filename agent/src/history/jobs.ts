import {
  type HistoryDetail,
  type HistoryHit,
  type HistoryRef,
  type HistorySession,
  historySourceNames,
  type ItemPage,
  type Params,
  type Payload,
  type Result,
} from "@wavedeck/protocol";
import { Settings } from "../settings/settings.ts";
import { isFolder, realFolder } from "../system/folder.ts";
import { hasDesktop } from "../terminal/system-terminal.ts";
import { Catalog } from "./catalog.ts";
import { follow } from "./follow.ts";
import { Reader } from "./reader.ts";
import { spoken } from "./rows.ts";
import { type SearchParams, search } from "./search/search.ts";
import { summarize, summaryOf } from "./summaries.ts";

export interface Job<Progress = never> {
  signal: AbortSignal;
  report(progress: Progress): void;
}

const catalog = new Catalog();
const reader = new Reader(catalog);

/** What the worker does. */
export const jobs = {
  search: (params: SearchParams, { signal, report }: Job<HistoryHit>): Promise<Result<"history/search">> =>
    search(params, report, signal),

  follow: (_: object, { signal, report }: Job<Payload<"history/changed">>): Promise<void> =>
    follow(catalog, report, signal).finally(() => {
      catalog.followed = [];
      catalog.save();
    }),

  session: async (ref: HistoryRef, _: Job): Promise<HistorySession> => (await catalog.find(ref)).session,

  async detail(ref: HistoryRef, _: Job): Promise<HistoryDetail> {
    const opened = await reader.open(ref);
    const { items, partial, session } = opened;
    return {
      messages: items.filter(spoken).length,
      summary: summaryOf(ref, opened),
      partial,
      folderExists: isFolder(session.cwd),
      systemTerminal: hasDesktop(),
    };
  },

  items: (params: Params<"history/items">, _: Job): Promise<ItemPage> => reader.page(params, params.cursor),

  summarize: async (ref: HistoryRef, { signal }: Job): Promise<string> =>
    summarize(ref, (await reader.open(ref)).items, new Settings(), signal),

  async continue({ cwd, inPlace, ...ref }: Params<"history/continue">, _: Job): Promise<string> {
    const folder = realFolder(cwd);
    const { session, items } = await reader.open(ref);
    // Each program loads a conversation by the name that it resumes it by, which for OpenClaw is not its id.
    const link = inPlace ? { agent: ref.source, sessionId: session.resume?.at(-1) ?? ref.id } : undefined;
    const handover = { title: session.title, program: historySourceNames[ref.source], items, link };
    return (await import("./continue.ts")).continueHere(handover, folder, new Settings(folder).secrets);
  },
};

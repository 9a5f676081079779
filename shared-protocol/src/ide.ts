import * as z from "zod/mini";
import { Diff } from "./items.ts";
import { done, request } from "./request.ts";

const text = z.string();
/** Absolute. */
const path = text;
/** Counted from one. */
const line = z.int().check(z.gte(1));

const passedOn = {
  "ide/openFile": { path, line: z.optional(line) },
  "ide/openLink": { url: text.check(z.regex(/^(https?:\/\/|mailto:)/i)) },
  /** Opens a folder, such as a worktree, as a project of its own. */
  "ide/openProject": { path },
  /** Opens or focuses the project's one settings tab. */
  "ide/openSettings": {},
  /** Opens a Terminal tab in `cwd` and runs the line, which the user has seen and chosen to run. */
  "ide/terminal": { cwd: path, command: text },
};

/** What a view asks of its project's IDE, through the agent. */
export const ideRequests = {
  "ide/openFile": request(passedOn["ide/openFile"], done),
  "ide/openLink": request(passedOn["ide/openLink"], done),
  "ide/openProject": request(passedOn["ide/openProject"], done),
  "ide/openSettings": request(passedOn["ide/openSettings"], done),
  "ide/terminal": request(passedOn["ide/terminal"], done),
  /** `applied`: the file already has the change. */
  "ide/showDiff": request({ diff: Diff, applied: z.boolean() }, done),
};

/** The channel of the view that asked, by which a host with several remote clients finds the right one. */
const view = z.optional(text);
const answered = z.unknown();

export const Diagnostic = z.object({ line, severity: z.enum(["error", "warning"]), message: text });
export type Diagnostic = z.infer<typeof Diagnostic>;

/** What the agent asks of a host, on a project's channel. */
export const hostRequests = {
  "ide/openFile": request({ ...passedOn["ide/openFile"], view }, answered),
  "ide/openLink": request({ ...passedOn["ide/openLink"], view }, answered),
  "ide/openProject": request({ ...passedOn["ide/openProject"], view }, answered),
  "ide/openSettings": request({ view }, answered),
  "ide/terminal": request({ ...passedOn["ide/terminal"], view }, answered),
  "ide/showDiff": request({ path, before: text, after: text, view }, answered),
  /** Answered once every unsaved document is on disk. */
  "ide/save": request({}, answered),
  /** Files or folders that changed on disk. Answered once the editors have caught up. */
  "ide/refresh": request({ paths: z.array(path) }, answered),
  /** Null if the IDE has not analysed the file, as with one that no editor shows. */
  "ide/diagnostics": request({ path }, z.nullable(z.array(Diagnostic))),
  /** A session waits for an answer. The host tells the user unless one of its views is showing. */
  "ide/attention": request({ sessionId: text, title: text }, answered),
};

/** What a host tells the agent, on a project's channel. The agent passes all but the first on to the project's views. */
export const hostNotifications = {
  /** Makes the channel a project's. Sent again when the trust changes, and after a restart of the agent. */
  "ide/project": z.object({ folder: path, trusted: z.boolean() }),
  "ide/activeFile": z.object({ path: z.nullable(path) }),
  /** Kept until the project's tool window is there to take it. */
  "ide/addToChat": z.object({ path, lines: z.optional(z.object({ first: line, last: line })) }),
  /** The user clicked an `ide/attention` notification. Kept likewise. */
  "ide/showSession": z.object({ sessionId: text }),
};

export const IdeView = z.object({ project: path, kind: z.enum(["toolWindow", "workbench", "settings"]) });
export type IdeView = z.infer<typeof IdeView>;

export type HostMethod = keyof typeof hostRequests;
export type HostParams<M extends HostMethod> = z.infer<(typeof hostRequests)[M]["params"]>;
export type HostResult<M extends HostMethod> = z.infer<(typeof hostRequests)[M]["result"]>;

import { ide } from "../ide/ide.ts";

export const digest = (text: string): number =>
  [...text].reduce((sum, each) => (sum * 31 + each.charCodeAt(0)) >>> 0, 0);

/** An IDE's projects share one agent and one browser, so the name of what each keeps there ends in this. */
export const PROJECT_SUFFIX = ide ? `-${digest(ide.view.project)}` : "";

import type { HistorySource } from "@wavedeck/protocol";
import type { Source } from "../source.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import { grok } from "./grok.ts";
import { hermes } from "./hermes.ts";
import { openclaw } from "./openclaw.ts";
import { opencode } from "./opencode.ts";
import { wave } from "./wave.ts";
import { wavedeck } from "./wavedeck.ts";

export const sources: Record<HistorySource, Source> = {
  wavedeck,
  "claude-code": claudeCode,
  codex,
  gemini,
  opencode,
  openclaw,
  grok,
  hermes,
  wave,
};

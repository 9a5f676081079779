import { rmSync } from "node:fs";
import { Prompt } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { readCache, writePrivate } from "../system/files.ts";
import { deckPath } from "../system/paths.ts";

const draftPath = (key: string): string => deckPath("drafts", `${key}.json`);
const preferencesPath = (): string => deckPath("preferences.json");

export const readDraft = (key: string): Prompt | null => readCache(draftPath(key), Prompt) ?? null;

export function saveDraft(key: string, prompt: Prompt): void {
  if (prompt.text || prompt.files?.length || prompt.attachments?.length)
    writePrivate(draftPath(key), JSON.stringify(prompt));
  else rmSync(draftPath(key), { force: true });
}

export const readPreferences = (): Record<string, string> =>
  readCache(preferencesPath(), z.record(z.string(), z.string())) ?? {};

export function savePreference(key: string, value: string): void {
  writePrivate(preferencesPath(), JSON.stringify({ ...readPreferences(), [key]: value }));
}

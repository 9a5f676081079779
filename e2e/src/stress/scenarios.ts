import { deletedFolder, fullDisk, readOnlyHome } from "./disk.ts";
import { hostedKills } from "./hosted.ts";
import { mutatedFrames, mutatedSettings, mutatedTranscripts } from "./mutations.ts";
import { soak } from "./soak.ts";
import { badModel, stalledView } from "./streams.ts";
import type { Scenario } from "./trial.ts";
import { kills, twoAgents } from "./writers.ts";

export const scenarios: Record<string, Scenario> = {
  kills,
  twoAgents,
  hostedKills,
  fullDisk,
  readOnlyHome,
  deletedFolder,
  badModel,
  stalledView,
  mutatedTranscripts,
  mutatedSettings,
  mutatedFrames,
  soak,
};

import { manySessions, oneTurn, startUp, streaming } from "./agent.ts";
import { liveBoard } from "./board.ts";
import { checkpoints } from "./checkpoints.ts";
import { largeDiff } from "./diffs.ts";
import { acp, library } from "./faces.ts";
import { manyFiles } from "./files.ts";
import { history } from "./history.ts";
import { largeOutput, longTurn } from "./long-turns.ts";
import type { Suite } from "./measure.ts";
import { largePaste } from "./paste.ts";
import { relay } from "./relay.ts";
import { warmHost } from "./remote.ts";
import { sessionTree, switching } from "./sessions.ts";
import { firstLoad, longTranscripts, streamingInView } from "./webview.ts";

/** A table for each group. A suite runs once at each of its sizes, or just once if it has none. */
const groups: Record<string, Record<string, [Suite, ...sizes: number[]]>> = {
  "The agent": {
    startUp: [startUp],
    oneTurn: [oneTurn],
    manySessions: [manySessions, 20, 200],
    streaming: [streaming, 5000, 50_000],
  },
  "The interface": {
    firstLoad: [firstLoad],
    streamingInView: [streamingInView, 5000, 50_000],
    longTranscripts: [longTranscripts],
    sessionTree: [sessionTree, 2000, 20_000],
    switching: [switching],
    liveBoard: [liveBoard, 50, 500],
  },
  "Large inputs": {
    largePaste: [largePaste, 100, 1000],
    largeDiff: [largeDiff, 1, 10],
    largeOutput: [largeOutput, 50, 500],
    longTurn: [longTurn, 50, 500],
  },
  "Large repositories": {
    manyFiles: [manyFiles, 10_000, 100_000],
    checkpoints: [checkpoints, 5000, 50_000],
  },
  History: {
    history: [history, 2000, 20_000],
  },
  "Other ways in": {
    library: [library],
    acp: [acp],
    warmHost: [warmHost],
    relay: [relay],
  },
};

/** These start other people's programs, and so run where there is no network but loopback. */
export const withPeers = [startUp, oneTurn, history];

export const runs = Object.entries(groups).flatMap(([group, suites]) =>
  Object.entries(suites).flatMap(([name, [suite, ...sizes]]) =>
    sizes.length === 0
      ? [{ group, name, label: name, suite, size: 1, scale: 1 }]
      : sizes.map((size) => ({ group, name, label: `${name}:${size}`, suite, size, scale: size / Math.min(...sizes) })),
  ),
);

import { warmUpParser } from "../markdown/block-stream.ts";

export { AskCard } from "../asks/AskCard.tsx";
export { Transcript } from "./Transcript.tsx";

window.requestIdleCallback?.(warmUpParser);

import { parentPort, workerData } from "node:worker_threads";
import { NodeHtmlMarkdown } from "node-html-markdown";

const ignore = ["nav", "svg", "iframe", "template"];

parentPort?.postMessage(NodeHtmlMarkdown.translate(workerData, { ignore, maxConsecutiveNewlines: 2 }));
